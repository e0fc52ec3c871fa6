"""The normal form of a term. Computing it also checks shapes and the ranges of indices.

A term and its normal form have the same value wherever the assumptions hold and its free indices are in range. Its
shape is always that of `signature.shape`, which no range enters: under a sum whose range is empty, the solver can
show anything, and that must not decide the shape of the sum.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

from proofcheck.core.conditions import conditions_of
from proofcheck.core.kernel.formulas import Meter, conjuncts, extent, not_
from proofcheck.core.kernel.sums import Sums
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Number, Poly, Terms, add_to, atom_terms, digits_of
from proofcheck.core.kernel.words import magnitude, spelling
from proofcheck.core.signature import OPS, Op, Shape, scalar, shape, sort_of, unfold
from proofcheck.core.sizes import ATOMS, EXTREMES, is_size, size_term
from proofcheck.core.symbols import kind_of
from proofcheck.core.terms import ONE, SYMBOLS, ZERO, Rejected, Term, bind, fingerprint, instantiate, memoised, names_in
from proofcheck.core.terms import node
from proofcheck.core.terms import number, require, substitute, unused

_LARGEST_POWER, _MOST_BITS = 10_000, 50_000

SCALAR_FUNCTIONS = frozenset({"sqrt", "exp", "log", "sin", "cos", "erfc", "abs", "sign"})
INVARIANTS = frozenset({"det", "rank", "sigma", "eigenvalue", "norm_nuclear", "spectral_radius"})
"""Scalars that a matrix shares with its transpose."""
_BY_DEFINITION = frozenset({"inner", "fro", "entry", "minimum", "maximum"})
_OF_SCALARS: dict[tuple[str, int], Callable[..., Term]] = {
    ("pinv", 1): OPS["inv"],
    ("det", 1): lambda t: t,
    ("expm", 1): OPS["exp"],
    ("sqrtm", 1): OPS["sqrt"],
    ("logm", 1): OPS["log"],
    ("real_power", 2): lambda t, p: node("exp", p * node("log", t)),
}
"""What a matrix function with that many arguments comes to on a 1 x 1 matrix."""

Op("delta", "size", internal=True, shape=scalar)
"""1 if the size is zero, else 0."""
Op(
    "loop",
    "matrix matrix*",
    internal=True,
    shape=scalar,
    in_entries=lambda *letters: node("trace", reduce(Term.__matmul__, letters)),
)
"""The trace of the product."""


class Undecided(Rejected):
    """A term depends on a comparison of sizes that the assumptions leave open."""

    def __init__(self, condition: Term) -> None:
        super().__init__("a term depends on a comparison of sizes that is left open")
        self.condition = condition


@memoised
def _obligations(term: Term) -> tuple[list[tuple[Term, Term]], list[Term]]:
    """From the record of the outermost operation: the sizes that must be equal, and those that must be at least 0."""
    op = OPS[term.op]
    require(op.sort != "proof" and not op.lowered, f"the kernel knows no operation {op.name}")
    pairs = [(left, right) for left, right in (op.fits(*term.args) if op.fits else ()) if left is not right]
    # A unit's position is checked digit by digit. Widths and `top_left` have values beyond a claim's ranges.
    ranged = op.requires and op.name not in ("unit", "width", "top_left")
    return pairs, [each.slack for each in (conditions_of(term) if ranged else ()) if each.required and each.slack]


@memoised
def _spelled_out(term: Term) -> Term:
    """An equal term, in operations that the normal form knows better."""
    rule = OPS[term.op].in_entries
    return rule(*term.args) if rule else unfold(term)


class Algebra(Sums):
    """Normal forms under one list of assumptions. The method `_of_x` gives the terms of the operation x."""

    def __init__(self, assumptions: Sequence[Term], meter: Meter) -> None:
        super().__init__(assumptions, meter)
        self._normal: dict[Term, Poly] = {}

    def normal(self, term: Term) -> Poly:
        """Raises `Rejected` unless the assumptions show that the shapes fit and the indices are in range."""
        poly = self._normal.get(term)
        if poly is None:
            require(OPS[term.op].sort == "matrix", f"the kernel knows no matrix {term.op}")
            self._check(term)
            rule = getattr(self, f"_of_{term.op}", None)
            terms = rule(*term.args) if rule else self._other(term)
            poly = self._normal[term] = Poly(terms, *self.judged_shape(term))
            self.meter.spend(1 + len(terms) // 4)
            for value in terms.values():
                require(value.numerator.bit_length() + value.denominator.bit_length() < _MOST_BITS, "a number is huge")
        return poly

    def _check(self, term: Term) -> None:
        """Rejects a term unless the assumptions show what the record of its outermost operation demands of sizes."""
        equal, nonnegative = _obligations(term)
        for left, right in equal:
            require(self.sizes.canonical(left) is self.sizes.canonical(right), f"the shapes in {term.op} do not fit")
        for size in nonnegative:
            require(self.sizes.nonnegative(size), f"an index or a size in {term.op} may be out of range")

    def tidy_any(self, term: Term) -> Term:
        """An equal term with its matrices in normal form, for a well-formed term of any sort, such as a function."""
        if is_size(term):
            return self.sizes.canonical(term)
        if OPS[term.op].sort == "matrix":
            return self.tidy(term)
        if term.op in SYMBOLS:
            require(all(map(self.sizes.nonnegative, kind_of(term).sides(term))), "a matrix may have a negative size")
            return term
        if term.op == "for_all" and term.args[0].args[0].op == "index":
            index, body = self._entered(term.args[0], "#")
            return node("for_all", bind(index, self.tidy_any(body)))
        if term.op == "bind" and term.args[0].op == "outcome":
            # Its new name is in no assumption: what is assumed of one outcome does not hold under an expectation.
            outcome = node("outcome", data=next(unused("@", self.taken | names_in(term))))
            self.meter.spend(extent(term) // 4)
            return bind(outcome, self.tidy(instantiate(term, outcome)))
        if term.op == "bind":
            require(term.args[0].op == "var", "only a sum or a product binds an index")
            self.normal(term.args[1])
            return term
        self._check(term)
        return term.with_args(*map(self.tidy_any, term.args))

    def may_stand_for(self, symbol: Term, value: Term) -> bool:
        """Whether the assumptions show that the value is one of those that the symbol ranges over."""
        kind, sizes = kind_of(symbol), self.sizes
        if kind.is_random or not (is_size(value) if is_size(symbol) else sort_of(value) == kind.sort):
            return False
        if symbol.op == "var":
            self.normal(value)
        elif kind.has_model:
            self.tidy_any(value)
        equal = all(is_size(a) and is_size(b) and sizes.canonical(a - b) is ZERO for a, b in kind.fits(symbol, value))
        return equal and all(sizes.rising(*bound.args) for bound in kind.range(symbol, value))

    def shape(self, term: Term) -> Shape:
        """The shape of a term that is well formed."""
        return self.normal(term).shape

    def tidy(self, term: Term) -> Term:
        """The normal form, as a term."""
        return self.term(self.normal(term))

    def judged_shape(self, term: Term) -> Shape:
        height, width = shape(term)
        return self.sizes.canonical(height), self.sizes.canonical(width)

    def _terms(self, term: Term) -> Terms:
        return self.normal(term).terms

    def _letter(self, term: Term) -> Terms:
        """A term whose arguments are in normal form, as a word of one letter."""
        sides = self.judged_shape(term)
        require(all(map(self.sizes.nonnegative, sides)), "a matrix may have a negative size")
        return self.letter(term, *sides).terms

    def _other(self, term: Term) -> Terms:
        op, args = term.op, term.args
        if op == "number":
            return {UNIT: term.data.numerator if term.data.denominator == 1 else term.data} if term.data else {}
        if op in (*ATOMS, "digits", *EXTREMES) and is_size(term):
            size = self.sizes.canonical(term)
            if size is not term:
                return self._terms(size)
            if op in ATOMS:
                return atom_terms(term)
        if op in SCALAR_FUNCTIONS and self.shape(args[0]) == SCALAR:
            return self._function(op, self._terms(args[0]))
        if (op, len(args)) in _OF_SCALARS and self.shape(args[0]) == SCALAR:
            return self._terms(_OF_SCALARS[op, len(args)](*args))
        if op in INVARIANTS:
            return self._invariant(op, *args)
        if op in _BY_DEFINITION or OPS[op].in_entries:
            return self._terms(_spelled_out(term))
        if op == "call" and args[0].op == "function_of":
            self.normal(args[1])
            return self._terms(instantiate(args[0].args[0], args[1]))
        # Any other operation is a function of its arguments' values, which only the axioms look into.
        return self._letter(term if op in SYMBOLS else node(op, *map(self.tidy_any, args)))

    def _invariant(self, op: str, matrix: Term, *places: Term) -> Terms:
        """The same atom for a matrix and its transpose, and for its negative where the sign does not matter."""
        forms = [self.normal(matrix), self.transposed(self.normal(matrix))]
        if op in ("rank", "sigma", "norm_nuclear"):
            forms += [form._replace(terms=add_to({}, form.terms, -1)) for form in forms]
        chosen = self.term(min(forms, key=lambda form: (-sum(form.terms.values()), fingerprint(self.term(form)))))
        return atom_terms(node(op, chosen, *map(self.sizes.canonical, places)))

    # The ring.

    def _of_add(self, first: Term, *others: Term) -> Terms:
        total = dict(self._terms(first))
        for other in others:
            add_to(total, self._terms(other))
        return total

    def _of_neg(self, a: Term) -> Terms:
        return add_to({}, self._terms(a), -1)

    def _of_mul(self, left: Term, right: Term) -> Terms:
        return self.times(self._terms(left), self._terms(right))

    _of_matmul = _of_mul

    def _of_transpose(self, a: Term) -> Terms:
        return self.transposed(self.normal(a)).terms

    def _of_trace(self, a: Term) -> Terms:
        return self.trace(self.normal(a))

    def _of_eye(self, size: Term) -> Terms:
        return {UNIT: 1}

    def _of_zeros(self, rows: Term, columns: Term) -> Terms:
        return {}

    # Positions.

    def _of_unit(self, size: Term, place: Term) -> Terms:
        """A Kronecker product of basis vectors, without the factors of length 1."""
        digits, pending = [], [(size, place)]
        while pending:
            base, digit = pending.pop()
            if digit.op == "digits":
                whole = reduce(Term.__mul__, digit.args[::2])
                require(self.sizes.canonical(whole - base) is ZERO, "the digits of a position do not fit")
                pending += digits_of(node("unit", base, digit))[::-1]
                continue
            inside = self.sizes.rising(ONE, digit, base) and self.sizes.nonnegative(base)
            require(inside, "a position may be out of range")
            if self.sizes.canonical(base) is not ONE:
                digits += [self.sizes.canonical(base), self.sizes.canonical(digit)]
        if not digits:
            return {UNIT: 1}
        size = self.sizes.canonical(size)
        position = node("digits", *digits) if len(digits) > 2 else digits[1]
        return self.letter(node("unit", size, position), size, ONE).terms

    def _of_slot(self, total: Term, offset: Term, size: Term) -> Terms:
        total, offset, size = map(self.sizes.canonical, (total, offset, size))
        if size is total:
            return {UNIT: 1}
        return self._of_unit(total, offset + 1) if size is ONE else self._letter(node("slot", total, offset, size))

    def _of_delta(self, difference: Term) -> Terms:
        zero = self.sizes.decide(node("eq", difference, ZERO))
        if zero is not None:
            return {UNIT: 1} if zero else {}
        either = [self.sizes.canonical(sign * difference) for sign in (1, -1)]
        return atom_terms(node("delta", min(either, key=fingerprint)))

    def _of_member(self, collection: Term, place: Term) -> Terms:
        return self._letter(node("member", collection, self.sizes.canonical(place)))

    def _of_chain_product(self, chain: Term, top: Term, bottom: Term) -> Terms:
        top, bottom, length = map(self.sizes.canonical, (top, bottom, top - bottom + 1))
        if length is ZERO:
            return self._terms(node("eye", shape(node("chain_product", chain, top, bottom))[0]))
        return self._letter(node("member", chain, top) if top is bottom else node("chain_product", chain, top, bottom))

    def _of_cases(self, condition: Term, then: Term, otherwise: Term) -> Terms:
        truths = {part: self.sizes.decide(part) for part in conjuncts(condition)}
        if False in truths.values():
            return self._terms(otherwise)
        if None in truths.values():
            raise Undecided(next(part for part, truth in truths.items() if truth is None))
        require(self.shape(then) == self.judged_shape(otherwise), "the shapes in cases do not fit")
        return self._terms(then)

    # Binders.

    def _entered(self, binder: Term, prefix: str) -> tuple[Term, Term]:
        """A new index that runs from 1, and the body."""
        self.meter.spend(extent(binder) // 4)
        low, high = binder.args[0].args
        name = next(unused(prefix, self.taken | names_in(binder)))
        index = node("index", ONE, self.sizes.canonical(high - low + 1), data=name)
        return index, instantiate(binder, index if low is ONE else index + low - 1)

    def _body(self, binder: Term, body: Term) -> Poly:
        """The normal form of a body, which must have the binder's shape at every index."""
        poly = self.normal(body)
        require(poly.shape == self.judged_shape(binder), "the shape of a term depends on the index that it is under")
        require(all(map(self.sizes.nonnegative, poly.shape)), "a matrix may have a negative size")
        return poly

    def _of_sum(self, binder: Term) -> Terms:
        index, body = self._entered(binder, "%")
        if index.args[1] is ONE:
            return self._body(binder, substitute(body, {index: ONE})).terms
        try:
            return self.summed((index,), self._body(binder, body).terms)
        except Undecided as undecided:
            condition = undecided.condition
            if condition.op != "eq" or not (value := self.pinned(index, node("delta", Term.__sub__(*condition.args)))):
                raise
        # All terms but one follow one formula; that one is exchanged.
        usual = Algebra([*self.assumptions, not_(condition)], self.meter).tidy(body)
        return self._body(binder, node("sum", bind(index, usual)) + substitute(body - usual, {index: value})).terms

    def _folded(self, op: str, binder: Term) -> Terms:
        index, body = self._entered(binder, "#")
        return self._letter(node(op, bind(index, self.term(self._body(binder, body)))))

    def _of_product(self, binder: Term) -> Terms:
        return self._folded("product", binder)

    def _of_max(self, binder: Term) -> Terms:
        return self._folded("max", binder)

    # Powers and functions of scalars.

    def _of_power(self, base: Term, exponent: Term) -> Terms:
        poly, exponent = self.normal(base), self.sizes.canonical(exponent)
        if exponent.op != "number":
            return self._free_power(poly, exponent)
        count = int(exponent.data)
        require(abs(count) <= _LARGEST_POWER, "an exponent is huge")
        if count < 0:
            return self._of_power(node("inv", base), -exponent)
        if count < 2:
            return poly.terms if count else {UNIT: 1}
        if base.op == "fro" and count % 2 == 0:
            return self._of_power(node("inner", base.args[0], base.args[0]), number(count // 2))
        half = node("power", base, number(count // 2))
        return self._terms(half @ half @ base if count % 2 else half @ half)

    def _free_power(self, poly: Poly, exponent: Term) -> Terms:
        """A power whose exponent is no number: scalar factors are split off, and then the summands of the exponent."""
        base, size = self.term(poly), self.sizes.expanded(exponent)
        if poly.terms == {UNIT: 1}:
            return poly.terms
        if len(factors := self._commuting_factors(poly)) > 1:
            return self._terms(reduce(Term.__mul__, [node("power", factor, exponent) for factor in factors]))
        # B^(2k + 1) is (B^(k - 1))^2 B^3. A single letter keeps its exponent whole, and swallows its neighbours.
        parts = [(size_term({atoms: 1, (): -1}), count) for atoms, count in size.items() if atoms]
        splits = all(count > 0 and self.sizes.nonnegative(part) for part, count in parts) and sum(size.values()) >= 0
        if not splits or (poly.rows is not ONE and base in self.shapes):
            return self.letter(node("power", base, exponent), *poly.shape).terms
        total = self._of_power(base, number(sum(size.values())))
        for part, count in sorted(parts, key=lambda pair: fingerprint(pair[0])):
            require(count <= _LARGEST_POWER, "an exponent is huge")
            for _ in range(count):
                total = self.times(self.letter(node("power", base, part), *poly.shape).terms, total)
        return total

    def _commuting_factors(self, poly: Poly) -> list[Term]:
        """Distinct scalars, and last a word, whose product is the polynomial; none if it is no such product."""
        if len(poly.terms) != 1:
            return []
        (((bound, scalars, word), value),) = poly.terms.items()
        if bound or any(exponent != 1 for _, exponent in scalars):
            return []
        factors = ([] if value == 1 else [number(value)]) + [atom for atom, _ in scalars]
        return factors if poly.rows is ONE else [*factors, self.monomial_term(Monomial(word=word), poly.rows)]

    def _of_inv(self, a: Term) -> Terms:
        """With 1 / 0 = 0, the inverse of a product of scalars is the product of their inverses."""
        poly = self.normal(a)
        if poly.rows is not ONE:
            return self.letter(node("inv", self.term(poly)), *poly.shape).terms
        if a.op == "mul":
            return self._of_mul(*[node("inv", arg) for arg in a.args])
        if a.op == "power" and a.args[0].op != "fro" and a.args[1].op == "number":
            return self._of_power(a.args[0], -a.args[1])
        if not poly.terms:
            return {}
        value, common, rest = self.content(poly.terms)
        total: Terms = {UNIT: value if abs(value) == 1 else 1 / Fraction(value)}
        for atom, exponent in common.scalars:
            if atom.op == "inv":
                factor = self._of_power(atom.args[0], number(exponent))
            else:
                factor = atom_terms(atom, -exponent) if atom.op == "exp" else atom_terms(node("inv", atom), exponent)
            total = self.times(total, factor)
        return total if rest == {UNIT: 1} else self.times(total, atom_terms(node("inv", self.term(Poly(rest)))))

    def content(self, terms: Terms) -> tuple[Number, Monomial, Terms]:
        """A scalar that is not zero, as a number times a monomial times the rest."""
        powers = [{a: e for a, e in m.scalars if a.free.isdisjoint(m.bound)} for m in terms]
        least = {atom: min(each.get(atom, 0) for each in powers) for known in powers for atom in known}
        common = {atom: least[atom] for atom in sorted(least, key=fingerprint) if least[atom]}
        rest: Terms = {}
        for monomial, value in terms.items():
            bound, body = self.opened(monomial, names_in(*common))
            for part, factor in body.items():
                own = dict(part.scalars)
                left = {atom: own.get(atom, 0) - common.get(atom, 0) for atom in sorted(own | common, key=fingerprint)}
                require(all(e >= 0 or atom.op == "exp" for atom, e in left.items()), "a common factor went missing")
                scalars = tuple((atom, exponent) for atom, exponent in left.items() if exponent)
                add_to(rest, self.summed(bound, {part._replace(scalars=scalars): value * factor}))
        require(rest, "a common factor went missing")
        lead = rest[min(rest, key=spelling)]
        return lead, Monomial((), tuple(common.items())), rest if lead == 1 else add_to({}, rest, 1 / Fraction(lead))

    def _function(self, op: str, terms: Terms) -> Terms:
        """A function of a scalar: `exp` turns sums into products, and the others know 0, 1 and their symmetry."""
        if op == "exp":
            factors = [atom_terms(node(op, self.monomial_term(m, ONE)), value) for m, value in terms.items()]
            return reduce(self.times, factors, {UNIT: 1})
        if not terms:
            return {UNIT: 1} if op in ("cos", "erfc") else {}
        if terms == {UNIT: 1} and op in ("log", "sqrt", "abs", "sign"):
            return {} if op == "log" else {UNIT: 1}
        lead = terms[min(terms, key=spelling)]
        if op in ("abs", "sign") and lead != 1:
            inside = self._function(op, add_to({}, terms, 1 / Fraction(lead)))
            return add_to({}, inside, magnitude(lead) if op == "abs" else 1 if lead > 0 else -1)
        if op == "erfc" and lead < 0:
            return add_to({UNIT: 2}, self._function(op, add_to({}, terms, -1)), -1)
        if op in ("sin", "cos") and lead < 0:
            return add_to({}, self._function(op, add_to({}, terms, -1)), 1 if op == "cos" else -1)
        return atom_terms(node(op, self.term(Poly(terms))))
