"""The normal form of a term. Computing it also checks shapes and the ranges of indices."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from proofcheck.kernel.definitions import DEFINITIONS, ENTRYWISE, OF_SCALARS
from proofcheck.kernel.formulas import Meter, Rejected, conjuncts, extent, names_in, not_, require, unused
from proofcheck.kernel.sizes import ATOMS, EXTREMES, is_size, size_term
from proofcheck.kernel.sums import Sums
from proofcheck.kernel.words import (
    SCALAR,
    UNIT,
    Monomial,
    Number,
    Poly,
    Terms,
    add_to,
    atom_terms,
    digits_of,
    magnitude,
    spelling,
)
from proofcheck.terms import ONE, ZERO, Term, bind, fingerprint, instantiate, node, number, substitute

_LARGEST_POWER, _MOST_BITS = 10_000, 50_000

SQUARE_FUNCTIONS = frozenset({"expm", "sqrtm", "logm", "real_power", "adjugate", "expm_slope", "lyapunov"})
INVARIANTS = frozenset({"det", "rank", "sigma", "eigenvalue", "norm_nuclear", "spectral_radius"})
"""Scalars that a matrix shares with its transpose."""


class Undecided(Rejected):
    """A term depends on a comparison of sizes that the assumptions leave open."""

    def __init__(self, condition: Term) -> None:
        super().__init__("a term depends on a comparison of sizes that is left open")
        self.condition = condition


class Algebra(Sums):
    def __init__(self, assumptions: Sequence[Term], meter: Meter) -> None:
        super().__init__(assumptions, meter)
        self._normal: dict[Term, Poly] = {}

    def shape(self, term: Term) -> tuple[Term, Term]:
        return self.normal(term).shape

    def normal(self, term: Term) -> Poly:
        poly = self._normal.get(term)
        if poly is None:
            rule = getattr(self, f"_of_{term.op}", None)
            poly = self._normal[term] = rule(*term.args) if rule else self._other(term)
            self.meter.spend(1 + len(poly.terms) // 4)
            for value in poly.terms.values():
                require(value.numerator.bit_length() + value.denominator.bit_length() < _MOST_BITS, "a number is huge")
        return poly

    def tidy(self, term: Term) -> Term:
        return self.term(self.normal(term))

    def _side(self, term: Term) -> Term:
        require(self.sizes.nonnegative(term), "a matrix may have a negative size")
        return self.sizes.canonical(term)

    def _scalar(self, term: Term) -> Terms:
        require(self.shape(term) == SCALAR, "a matrix stands where a scalar is needed")
        return self.normal(term).terms

    def _square(self, term: Term) -> Poly:
        poly = self.normal(term)
        require(poly.rows is poly.columns, "a matrix that must be square is not")
        return poly

    def _other(self, term: Term) -> Poly:
        op, args = term.op, term.args
        if op == "number":
            return Poly({UNIT: term.data.numerator if term.data.denominator == 1 else term.data} if term.data else {})
        if op in (*ATOMS, "digits", *EXTREMES) and is_size(term):
            size = self.sizes.canonical(term)
            if size is not term:
                return self.normal(size)
            if op in ATOMS:
                return Poly(atom_terms(term))
        if op in ("var", "probe"):
            return self.letter(term, *map(self._side, args))
        if op == "pi":
            return Poly(atom_terms(term))
        if op in DEFINITIONS:
            return self.normal(DEFINITIONS[op](self.shape, *args))
        if op in ENTRYWISE:
            (arg,) = args
            scalar = self.shape(arg) == SCALAR
            return self._function(op, self.normal(arg).terms) if scalar else self.normal(ENTRYWISE[op](self.shape, arg))
        if op in OF_SCALARS and len(args) == 1 + (op == "real_power") and self.shape(args[0]) == SCALAR:
            return self.normal(OF_SCALARS[op](*args))
        return self._matrix_function(op, *args)

    def _matrix_function(self, op: str, matrix: Term, *others: Term) -> Poly:
        poly = self._square(matrix) if op in ("det", "eigenvalue", "spectral_radius") else self.normal(matrix)
        if op in INVARIANTS:
            forms = [poly, self.transposed(poly)]
            if op in ("rank", "sigma", "norm_nuclear"):
                forms += [form._replace(terms=add_to({}, form.terms, -1)) for form in forms]
            require(len(others) == (op in ("sigma", "eigenvalue")), f"{op} has the wrong number of arguments")
            inside = all(self.sizes.rising(ONE, place, side) for place in others for side in poly.shape)
            require(inside, "a singular value or an eigenvalue may be out of range")
            chosen = self.term(min(forms, key=lambda form: (-sum(form.terms.values()), fingerprint(self.term(form)))))
            return Poly(atom_terms(node(op, chosen, *map(self.sizes.canonical, others))))
        if op in SQUARE_FUNCTIONS:
            shapes = [self.shape(other) for other in others]
            expected = [SCALAR] * (op == "real_power") + [poly.shape] * (len(others) - (op == "real_power"))
            require(poly.rows is poly.columns and shapes == expected, f"the arguments of {op} do not fit")
            return self.letter(node(op, self.term(poly), *map(self.tidy, others)), *poly.shape)
        if op == "top_left":
            (count,) = map(self._side, others)
            return self.letter(node(op, self.term(poly), count), poly.rows, count)
        require(op in ("pinv", "polar") and not others, f"the kernel knows no operation {op}")
        return self.letter(node(op, self.term(poly)), *(poly.shape[::-1] if op == "pinv" else poly.shape))

    # The ring.

    def _of_add(self, first: Term, *others: Term) -> Poly:
        total = dict(self.normal(first).terms)
        for other in others:
            require(self.shape(other) == self.shape(first), "the shapes in a sum differ")
            add_to(total, self.normal(other).terms)
        return Poly(total, *self.shape(first))

    def _of_neg(self, a: Term) -> Poly:
        return Poly(add_to({}, self.normal(a).terms, -1), *self.shape(a))

    def _of_mul(self, factor: Term, a: Term) -> Poly:
        return Poly(self.times(self._scalar(factor), self.normal(a).terms), *self.shape(a))

    def _of_matmul(self, a: Term, b: Term) -> Poly:
        left, right = self.normal(a), self.normal(b)
        require(left.columns is right.rows, "the shapes in a product do not fit")
        return Poly(self.times(left.terms, right.terms), left.rows, right.columns)

    def _of_transpose(self, a: Term) -> Poly:
        return self.transposed(self.normal(a))

    def _of_trace(self, a: Term) -> Poly:
        return Poly(self.trace(self._square(a)))

    def _of_loop(self, *letters: Term) -> Poly:
        return self._of_trace(reduce(Term.__matmul__, letters))

    def _of_eye(self, size: Term) -> Poly:
        return Poly({UNIT: 1}, self._side(size), self._side(size))

    def _of_zeros(self, rows: Term, columns: Term) -> Poly:
        return Poly({}, self._side(rows), self._side(columns))

    # Positions.

    def _of_unit(self, size: Term, place: Term) -> Poly:
        digits, pending = [], [(size, place)]
        while pending:
            base, digit = pending.pop()
            if digit.op == "digits":
                whole = reduce(Term.__mul__, digit.args[::2])
                require(self.sizes.canonical(whole - base) is ZERO, "the digits of a position do not fit")
                pending += digits_of(node("unit", base, digit))[::-1]
                continue
            require(self.sizes.rising(ONE, digit, base), "a position may be out of range")
            if self._side(base) is not ONE:
                digits += [self._side(base), self.sizes.canonical(digit)]
        if not digits:
            return Poly({UNIT: 1})
        size = self.sizes.canonical(size)
        return self.letter(node("unit", size, node("digits", *digits) if len(digits) > 2 else digits[1]), size, ONE)

    def _of_slot(self, total: Term, offset: Term, size: Term) -> Poly:
        total, offset, size, _ = map(self._side, (total, offset, size, total - offset - size))
        if size is total or size is ONE:
            return self._of_eye(size) if size is total else self._of_unit(total, offset + 1)
        return self.letter(node("slot", total, offset, size), total, size)

    def _of_delta(self, difference: Term) -> Poly:
        """1 if the size is zero, else 0."""
        zero = self.sizes.decide(node("eq", difference, ZERO))
        if zero is not None:
            return Poly({UNIT: 1} if zero else {})
        either = [self.sizes.canonical(sign * difference) for sign in (1, -1)]
        return Poly(atom_terms(node("delta", min(either, key=fingerprint))))

    def _of_member(self, collection: Term, place: Term) -> Poly:
        if collection.op != "family":
            return self._of_chain_product(collection, place, place)
        count, rows, columns = collection.args
        require(self.sizes.rising(ONE, place, count), "a member may be out of range")
        return self.letter(node("member", collection, self.sizes.canonical(place)), *map(self._side, (rows, columns)))

    def _of_chain_product(self, chain: Term, top: Term, bottom: Term) -> Poly:
        require(chain.op == "chain", "only a chain has layers")
        depth, widths = chain.args
        require(self.sizes.rising(ZERO, bottom - 1, top, depth), "a layer may be out of range")
        shape = [self._side(node("width", widths, k) if widths.op == "widths" else widths) for k in (top, bottom - 1)]
        top, bottom, length = map(self.sizes.canonical, (top, bottom, top - bottom + 1))
        if length is ZERO:
            return self._of_eye(shape[0])
        return self.letter(
            node("member", chain, top) if top is bottom else node("chain_product", chain, top, bottom), *shape
        )

    def _of_cases(self, condition: Term, then: Term, otherwise: Term) -> Poly:
        truths = {part: self.sizes.decide(part) for part in conjuncts(condition)}
        if False in truths.values() or None not in truths.values():
            return self.normal(otherwise if False in truths.values() else then)
        raise Undecided(next(part for part, truth in truths.items() if truth is None))

    # Binders.

    def _entered(self, binder: Term, prefix: str) -> tuple[Term, Term]:
        """A new index that runs from 1, and the body."""
        require(binder.op == "bind" and binder.args[0].op == "index", "a sum or a product needs an index")
        self.meter.spend(extent(binder) // 4)
        low, high = binder.args[0].args
        name = next(unused(prefix, self.taken | names_in(binder)))
        index = node("index", ONE, self.sizes.canonical(high - low + 1), data=name)
        return index, instantiate(binder, index if low is ONE else index + low - 1)

    def _of_sum(self, binder: Term) -> Poly:
        index, body = self._entered(binder, "%")
        if index.args[1] is ONE:
            return self.normal(substitute(body, {index: ONE}))
        try:
            poly = self.normal(body)
        except Undecided as undecided:
            condition = undecided.condition
            if condition.op != "eq" or not (value := self.pinned(index, node("delta", Term.__sub__(*condition.args)))):
                raise
            # All terms but one follow one formula; that one is exchanged.
            usual = Algebra([*self.assumptions, not_(condition)], self.meter).tidy(body)
            return self.normal(node("sum", bind(index, usual)) + substitute(body - usual, {index: value}))
        require(not any(index in side.free for side in poly.shape), "the shape of a summand depends on the index")
        return Poly(self.summed((index,), poly.terms), *map(self._side, poly.shape))

    def _folded(self, op: str, binder: Term) -> Poly:
        index, body = self._entered(binder, "#")
        poly = self._square(body)
        require(index not in poly.rows.free and (op == "product" or poly.rows is ONE), f"the body of {op} does not fit")
        return self.letter(node(op, bind(index, self.term(poly))), *map(self._side, poly.shape))

    def _of_product(self, binder: Term) -> Poly:
        return self._folded("product", binder)

    def _of_max(self, binder: Term) -> Poly:
        return self._folded("max", binder)

    # Powers and functions of scalars.

    def _of_power(self, base: Term, exponent: Term) -> Poly:
        poly, exponent = self._square(base), self.sizes.canonical(exponent)
        if exponent.op != "number":
            return self._free_power(poly, exponent)
        count = int(exponent.data)
        require(abs(count) <= _LARGEST_POWER, "an exponent is huge")
        if count < 0:
            return self._of_power(node("inv", base), -exponent)
        if count < 2:
            return poly if count else self._of_eye(poly.rows)
        if base.op == "fro" and count % 2 == 0:
            return self._of_power(node("inner", base.args[0], base.args[0]), number(count // 2))
        half = node("power", base, number(count // 2))
        return self.normal(half @ half @ base if count % 2 else half @ half)

    def _free_power(self, poly: Poly, exponent: Term) -> Poly:
        base, size = self.term(poly), self.sizes.expanded(exponent)
        if poly.terms == {UNIT: 1}:
            return poly
        if len(poly.terms) == 1:
            (((bound, scalars, word), value),) = poly.terms.items()
            factors = [number(value)] * (value != 1) + [atom for atom, e in scalars if e == 1]
            if not bound and all(e == 1 for _, e in scalars) and factors and len(factors) + (poly.rows is not ONE) > 1:
                factors.append(self.monomial_term(Monomial(word=word), poly.rows))
                return self.normal(reduce(Term.__mul__, [node("power", factor, exponent) for factor in factors]))
        # B^(2k + 1) is (B^(k - 1))^2 B^3. A single letter keeps its exponent whole, and swallows its neighbours.
        parts = [(size_term({atoms: 1, (): -1}), count) for atoms, count in size.items() if atoms]
        splits = all(count > 0 and self.sizes.nonnegative(part) for part, count in parts) and sum(size.values()) >= 0
        if splits and (poly.rows is ONE or base not in self.shapes):
            total = self._of_power(base, number(sum(size.values()))).terms
            for part, count in sorted(parts, key=lambda pair: fingerprint(pair[0])):
                require(count <= _LARGEST_POWER, "an exponent is huge")
                for _ in range(count):
                    total = self.times(self.letter(node("power", base, part), *poly.shape).terms, total)
            return Poly(total, *poly.shape)
        return self.letter(node("power", base, exponent), *poly.shape)

    def _of_inv(self, a: Term) -> Poly:
        poly = self._square(a)
        if poly.rows is not ONE:
            return self.letter(node("inv", self.term(poly)), *poly.shape)
        if a.op == "mul":
            return self._of_mul(*[node("inv", arg) for arg in a.args])
        if a.op == "power" and a.args[0].op != "fro" and a.args[1].op == "number":
            return self._of_power(a.args[0], -a.args[1])
        if not poly.terms:
            return poly
        value, common, rest = self.content(poly.terms)
        total: Terms = {UNIT: value if abs(value) == 1 else 1 / Fraction(value)}
        for atom, exponent in common.scalars:
            if atom.op == "inv":
                factor = self._of_power(atom.args[0], number(exponent)).terms
            else:
                factor = atom_terms(atom, -exponent) if atom.op == "exp" else atom_terms(node("inv", atom), exponent)
            total = self.times(total, factor)
        return Poly(total if rest == {UNIT: 1} else self.times(total, atom_terms(node("inv", self.term(Poly(rest))))))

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
        lead = rest[min(rest, key=spelling)]
        return lead, Monomial((), tuple(common.items())), rest if lead == 1 else add_to({}, rest, 1 / Fraction(lead))

    def _function(self, op: str, terms: Terms) -> Poly:
        if op == "exp":
            factors = [atom_terms(node(op, self.monomial_term(m, ONE)), value) for m, value in terms.items()]
            return Poly(reduce(self.times, factors, {UNIT: 1}))
        if not terms or (op in ("log", "sqrt", "abs", "sign") and terms == {UNIT: 1}):
            return Poly({UNIT: 1} if op == "cos" or (terms and op != "log") else {})
        lead = terms[min(terms, key=spelling)]
        if lead != 1 and (op in ("abs", "sign") or (op in ("sin", "cos") and lead < 0)):
            inside = self._function(op, add_to({}, terms, 1 / Fraction(lead) if op in ("abs", "sign") else -1)).terms
            return Poly(add_to({}, inside, {"abs": magnitude(lead), "cos": 1}.get(op, 1 if lead > 0 else -1)))
        return Poly(atom_terms(node(op, self.term(Poly(terms)))))
