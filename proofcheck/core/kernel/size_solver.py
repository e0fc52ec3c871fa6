"""What follows about sizes from the assumptions, by Fourier-Motzkin elimination over the integers."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import gcd, prod

from proofcheck.core.kernel.formulas import Meter, gap, is_negation, not_
from proofcheck.core.sizes import ATOMS, EXTREMES, POSITIVE_ATOMS, SizePolynomial, is_size, replace_atoms
from proofcheck.core.sizes import size_polynomial, size_term, without_extremes
from proofcheck.core.terms import ONE, ZERO, Rejected, Term, fingerprint, memoised, node, require, subterms

Atoms = tuple[Term, ...]
Rows = list[SizePolynomial]
Clause = list[list[Term]]
"""Alternatives, of which one holds. In each, every term is at least 0."""


@memoised
def clause_of(formula: Term) -> Clause | None:
    """A comparison of sizes, or its negation, as a clause; None for any other formula."""
    relation = formula.args[0] if is_negation(formula) else formula
    if relation.op not in ("eq", "le", "lt") or not all(map(is_size, relation.args)):
        return None
    d = gap(relation)
    holds = {"eq": [[d, -d]], "le": [[d]], "lt": [[d - 1]]}
    fails = {"eq": [[d - 1], [-d - 1]], "le": [[-d - 1]], "lt": [[-d]]}
    return (holds if relation is formula else fails)[relation.op]


class SizeSolver:
    """Its answers hold wherever the assumptions do and each index that is mentioned lies in its range."""

    def __init__(self, assumptions: Sequence[Term], meter: Meter) -> None:
        self.meter = meter
        self.clauses = [clause for formula in assumptions if (clause := clause_of(formula))]
        self._least = [part for part in subterms(*assumptions) if part.op == "min_width"]
        self._unassuming = SizeSolver((), meter) if self._least else self
        self.solved: dict[Term, Term] = {}
        """The atoms that an equation gives in terms of others."""
        self._expanded: dict[Term, SizePolynomial] = {}
        self._canonical: dict[Term, Term] = {}
        self._signs: dict[Term, bool] = {}
        self._truths: dict[Term, bool | None] = {}
        self._by_kind: dict[Atoms, list[Clause]] = {}
        # Layers first, since the widths depend on them.
        for bound in sorted(self._stated(), key=lambda term: any(symbol.op == "widths" for symbol in term.free)):
            if self.nonnegative(-bound):
                self._solve(self.expanded(bound))

    def _stated(self) -> list[Term]:
        """The sizes that are assumed outright to be at least 0."""
        return [term for clause in self.clauses if len(clause) == 1 for term in clause[0]]

    def _solve(self, zero: SizePolynomial) -> None:
        """Eliminates one atom of a size that is zero, and keeps what its kind said of it."""
        for atom in sorted(
            (atoms[0] for atoms in zero if len(atoms) == 1 and abs(zero[atoms]) == 1 and atoms[0].op in ATOMS),
            key=lambda atom: (ATOMS.index(atom.op), -len(atom.free), fingerprint(atom)),
        ):
            rest = {atoms: -value * zero[(atom,)] for atoms, value in zero.items() if atoms != (atom,)}
            if not any(_mentions(other, atom) for atoms in rest for other in atoms):
                self.clauses += self._bounds((atom,))
                self.solved[atom] = size_term(rest)
                self._expanded, self._canonical, self._signs, self._by_kind = {}, {}, {}, {}
                return

    def expanded(self, term: Term) -> SizePolynomial:
        """An equal polynomial, without the atoms that are solved."""
        if term not in self._expanded:
            require(is_size(term), "a size or an index is no integer")
            size = size_polynomial(term)
            self.meter.spend(1 + len(size) // 4)
            self._expanded[term] = replace_atoms(size, self._value) if self.solved else size
        return self._expanded[term]

    def _value(self, atom: Term) -> SizePolynomial:
        if atom.op in ("width", *EXTREMES):
            args = [size_term(self.expanded(arg)) if is_size(arg) else arg for arg in atom.args]
            simpler = size_term(size_polynomial(atom.with_args(*args)))
            if simpler is not atom:
                return self.expanded(simpler)
        return self.expanded(self.solved[atom]) if atom in self.solved else {(atom,): 1}

    def canonical(self, term: Term) -> Term:
        """An equal size, the same for all that the assumptions make equal as polynomials."""
        found = self._canonical.get(term)
        if found is None:
            plain = without_extremes(self.expanded(term), self.nonnegative, self.canonical)
            found = self._canonical[term] = size_term(self.expanded(plain)) if self.solved else plain
        return found

    def rising(self, *terms: Term) -> bool:
        """Whether it is shown that each is at most the next."""
        return all(self.nonnegative(high - low) for low, high in zip(terms, terms[1:], strict=False))

    def nonnegative(self, term: Term) -> bool:
        """Whether it is shown that the size is at least 0."""
        if term not in self._signs:
            size = self.expanded(term)
            evident = not size.keys() - {()} and size.get((), 0) >= 0
            self._signs[term] = evident or self.impossible([[-term - 1]])
        return self._signs[term]

    def decide(self, formula: Term) -> bool | None:
        """The truth of a comparison of sizes, if the assumptions settle it."""
        if formula not in self._truths:
            holds, fails = clause_of(formula), clause_of(formula.args[0] if is_negation(formula) else not_(formula))
            if holds is None or fails is None:
                raise Rejected("a step by the arithmetic of sizes is about something else")
            self._truths[formula] = True if self.impossible(fails) else False if self.impossible(holds) else None
        return self._truths[formula]

    def impossible(self, clause: Clause) -> bool:
        """Whether it is shown that the clause contradicts the assumptions. Products count as unknowns of their own."""
        clauses, seen = [clause, *self.clauses], set[Atoms]()
        for current in clauses:
            for atoms in [atoms for choice in current for term in choice for atoms in self.expanded(term)]:
                if atoms and atoms not in seen:
                    seen.add(atoms)
                    if atoms not in self._by_kind:
                        self._by_kind[atoms] = self._bounds(atoms)
                    clauses += self._by_kind[atoms]
        return all(
            self._infeasible([self.expanded(term) for choice in choices for term in choice])
            for choices in product(*clauses)
        )

    def _bounds(self, atoms: Atoms) -> list[Clause]:
        """What is true of a product of atoms by their kinds."""
        atom, whole = atoms[0], size_term({atoms: 1})
        if len(atoms) > 1:
            if all(factor.op in POSITIVE_ATOMS for factor in atoms):
                return [[[whole - size_term({atoms[:k] + atoms[k + 1 :]: 1}) for k in range(len(atoms))]]]
            return [[[whole]]] if all(map(self._is_stated_nonnegative, atoms)) else []
        if atom.op == "integer":
            return []
        if atom.op == "index":
            return [[[atom - atom.args[0], atom.args[1] - atom]]]
        if atom.op in EXTREMES:
            side = 1 if atom.op == "minimum" else -1
            return [[[atom - a, a - atom, side * (b - a)] for a, b in (atom.args, atom.args[::-1])]]
        if atom.op == "width" and (least := node("min_width", atom.args[0])) in self._least:
            inside = self._unassuming.rising(ZERO, atom.args[1], atom.args[0].args[0])
            return [[[atom - ONE, atom - least] if inside else [atom - ONE]]]
        return [[[atom - ONE]]]

    def _is_stated_nonnegative(self, atom: Term) -> bool:
        """Whether its kind makes an atom positive, or one assumption bounds it below by a number from 0."""
        return atom.op in POSITIVE_ATOMS or any(
            size.keys() <= {(atom,), ()} and size.get((atom,)) == 1 and size.get((), 0) <= 0
            for size in map(self.expanded, self._stated())
        )

    def _infeasible(self, rows: Rows) -> bool:
        """Whether eliminating one unknown after another shows that no integers make all rows nonnegative."""
        self.meter.spend(1 + len(rows) // 4)
        rows = list(map(_tightened, rows))
        while True:
            rows = list({frozenset(row.items()): row for row in rows}.values())
            bounds: defaultdict[Atoms, tuple[Rows, Rows]] = defaultdict(lambda: ([], []))
            for row in rows:
                if len(row) == 1 and row.get((), 0) < 0:
                    return True
                for atoms in filter(None, row):
                    bounds[atoms][row[atoms] < 0].append(row)
            # An unknown with bounds on one side only can meet them all, so all such go at once.
            if one_sided := {atoms for atoms, sides in bounds.items() if not all(sides)}:
                rows = [row for row in rows if one_sided.isdisjoint(row)]
            elif bounds:
                pivot, (below, above) = min(bounds.items(), key=lambda item: prod(map(len, item[1])))
                self.meter.spend(len(below) * len(above))
                pairs = product(below, above)
                rows = [row for row in rows if pivot not in row] + [_without(pivot, a, b) for a, b in pairs]
            else:
                return False
            self.meter.spend(1 + len(rows) // 4)


def _without(pivot: Atoms, a: SizePolynomial, b: SizePolynomial) -> SizePolynomial:
    """The sum of positive multiples of two rows in which the pivot cancels."""
    return _tightened({atoms: -b[pivot] * a.get(atoms, 0) + a[pivot] * b.get(atoms, 0) for atoms in a | b})


def _tightened(row: SizePolynomial) -> SizePolynomial:
    """Over the integers, the constant may be rounded down after dividing."""
    divisor = gcd(*[value for atoms, value in row.items() if atoms]) or 1
    return {atoms: value // divisor for atoms, value in row.items() if value // divisor}


def _mentions(size: Term, atom: Term) -> bool:
    """Whether the value of a size depends on the atom. The range of an index does not count."""
    return size is atom or (size.op != "index" and any(_mentions(arg, atom) for arg in size.args))
