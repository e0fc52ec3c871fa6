"""Integer arithmetic on sizes and indices, under assumptions, by Fourier-Motzkin elimination."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import product
from math import gcd

from proofcheck.kernel.formulas import Meter, Rejected, gap, is_negation, require
from proofcheck.terms import ONE, ZERO, Term, fingerprint, node, number, subterms
from proofcheck.terms.node import memoised

Size = dict[tuple[Term, ...], int]
"""From products of atoms to their coefficients."""
Clause = list[list[Term]]
"""Alternatives, of which one holds. In each, every term is at least 0."""

ATOMS = ("index", "integer", "min_width", "width", "dim")
"""In the order in which an equation eliminates them."""
EXTREMES = ("minimum", "maximum")
_HIGHEST_POWER = 16


@memoised
def is_size(term: Term) -> bool:
    if term.op == "number":
        return bool(term.data.denominator == 1)
    if term.op == "power" and not (term.args[1].op == "number" and 0 <= term.args[1].data <= _HIGHEST_POWER):
        return False
    joins = term.op in ("add", "neg", "mul", "power", "digits", *EXTREMES)
    return term.op in ATOMS or (joins and all([is_size(arg) for arg in term.args]))


def clause_of(formula: Term) -> Clause | None:
    """A comparison of sizes, or its negation, as a clause."""
    relation = formula.args[0] if is_negation(formula) else formula
    if relation.op not in ("eq", "le", "lt") or not all(map(is_size, relation.args)):
        return None
    d = gap(relation)
    holds = {"eq": [[d, -d]], "le": [[d]], "lt": [[d - 1]]}
    fails = {"eq": [[d - 1], [-d - 1]], "le": [[-d - 1]], "lt": [[-d]]}
    return (holds if relation is formula else fails)[relation.op]


def size_term(size: Size) -> Term:
    summands = []
    for atoms in sorted(size, key=lambda atoms: (not atoms, size[atoms] < 0, [fingerprint(atom) for atom in atoms])):
        summand = reduce(Term.__mul__, [number(abs(size[atoms]))] * (abs(size[atoms]) != 1 or not atoms) + [*atoms])
        summands.append(summand if size[atoms] > 0 else -summand)
    return reduce(Term.__add__, summands) if summands else ZERO


class Sizes:
    """An index lies in its range wherever it is mentioned; sizes and widths are at least 1."""

    def __init__(self, assumptions: Sequence[Term], meter: Meter) -> None:
        self.meter = meter
        self.clauses = [clause for formula in assumptions if (clause := clause_of(formula))]
        self._least = [part for part in subterms(*assumptions) if part.op == "min_width"]
        self._unassuming = Sizes((), meter) if self._least else self
        self.solved: dict[Term, Term] = {}
        self._expanded: dict[Term, Size] = {}
        self._canonical: dict[Term, Term] = {}
        self._signs: dict[Term, bool] = {}
        bounds = [term for clause in self.clauses if len(clause) == 1 for term in clause[0]]
        # Layers first, since the widths depend on them.
        for bound in sorted(bounds, key=lambda term: any(symbol.op == "widths" for symbol in term.free)):
            if self.nonnegative(-bound):
                self._solve(self.expanded(bound))

    def _solve(self, zero: Size) -> None:
        for atom in sorted(
            (atoms[0] for atoms in zero if len(atoms) == 1 and abs(zero[atoms]) == 1 and atoms[0].op in ATOMS),
            key=lambda atom: (ATOMS.index(atom.op), -len(atom.free), fingerprint(atom)),
        ):
            rest = {atoms: -value * zero[(atom,)] for atoms, value in zero.items() if atoms != (atom,)}
            if not any(_mentions(other, atom) for atoms in rest for other in atoms):
                self.clauses += self._bounds((atom,))
                self.solved[atom] = size_term(rest)
                self._expanded, self._canonical, self._signs = {}, {}, {}
                return

    def expanded(self, term: Term) -> Size:
        if term not in self._expanded:
            require(is_size(term), "a size or an index is no integer")
            self._expanded[term] = {atoms: value for atoms, value in self._expand(term).items() if value}
        return self._expanded[term]

    def _expand(self, term: Term) -> Size:
        op, args = term.op, term.args
        if op == "number":
            return {(): int(term.data)}
        if op == "add":
            total: Counter[tuple[Term, ...]] = Counter()
            for arg in args:
                total.update(self.expanded(arg))
            return total
        if op in ("neg", "mul", "power"):
            factors = [number(-1), *args] if op == "neg" else args if op == "mul" else [args[0]] * int(args[1].data)
            return reduce(self._times, map(self.expanded, factors), {(): 1})
        if op == "digits":
            place = ZERO
            for base, digit in zip(args[::2], args[1::2], strict=True):
                place = place * base + digit - 1
            return self.expanded(place + 1)
        if op == "width":
            term = node(op, args[0], size_term(self.expanded(args[1])))
        elif op in EXTREMES:
            term = node(op, *sorted((size_term(self.expanded(arg)) for arg in args), key=fingerprint))
        return self.expanded(self.solved[term]) if term in self.solved else {(term,): 1}

    def _times(self, left: Size, right: Size) -> Size:
        result: Counter[tuple[Term, ...]] = Counter()
        for (first, a), (second, b) in product(left.items(), right.items()):
            self.meter.spend(1 + len(first + second) // 8 + (a * b).bit_length() // 64)
            result[tuple(sorted(first + second, key=fingerprint))] += a * b
        return result

    def canonical(self, term: Term) -> Term:
        """One term for sizes that the assumptions make equal as polynomials."""
        if term not in self._canonical:
            size = self.expanded(term)
            summands = [reduce(Term.__mul__, map(self._settled, atoms), number(size[atoms])) for atoms in size]
            self._canonical[term] = size_term(self.expanded(node("add", ZERO, *summands)))
        return self._canonical[term]

    def _settled(self, atom: Term) -> Term:
        if atom.op in EXTREMES:
            for low, high in (atom.args, atom.args[::-1]):
                if self.nonnegative(high - low):
                    return self.canonical(low if atom.op == "minimum" else high)
        return atom

    def rising(self, *terms: Term) -> bool:
        return all(self.nonnegative(high - low) for low, high in zip(terms, terms[1:], strict=False))

    def nonnegative(self, term: Term) -> bool:
        if term not in self._signs:
            size = self.expanded(term)
            evident = not size.keys() - {()} and size.get((), 0) >= 0
            self._signs[term] = evident or self.impossible([[-term - 1]])
        return self._signs[term]

    def decide(self, formula: Term) -> bool | None:
        """The truth of a comparison of sizes, if the assumptions settle it."""
        fails = clause_of(node("implies", formula, node("lt", ZERO, ZERO))) or clause_of(formula.args[0])
        holds = clause_of(formula)
        if holds is None or fails is None:
            raise Rejected("a step by the arithmetic of sizes is about something else")
        return True if self.impossible(fails) else False if self.impossible(holds) else None

    def impossible(self, clause: Clause) -> bool:
        clauses, seen = [clause, *self.clauses], {()}
        for current in clauses:
            for atoms in [atoms for choice in current for term in choice for atoms in self.expanded(term)]:
                if atoms not in seen:
                    seen.add(atoms)  # type: ignore[arg-type]
                    clauses += self._bounds(atoms)
        return all(
            self._infeasible([self.expanded(term) for choice in choices for term in choice])
            for choices in product(*clauses)
        )

    def nonnegative_as_stated(self, atom: Term) -> bool:
        """Whether a size is positive by its kind, or an assumption bounds it below by a number from 0."""
        stated = [self.expanded(term) for clause in self.clauses if len(clause) == 1 for term in clause[0]]
        return atom.op in ATOMS[2:] or any(
            size.keys() <= {(atom,), ()} and size.get((atom,)) == 1 and size.get((), 0) <= 0 for size in stated
        )

    def _bounds(self, atoms: tuple[Term, ...]) -> list[Clause]:
        atom, whole = atoms[0], size_term({atoms: 1})
        if len(atoms) > 1:
            if not all(factor.op in ATOMS[2:] for factor in atoms):
                signed = all(factor.op != "index" and self.nonnegative_as_stated(factor) for factor in atoms)
                return [[[whole]]] if signed else []
            return [[[whole - size_term({atoms[:k] + atoms[k + 1 :]: 1}) for k in range(len(atoms))]]]
        if atom.op == "integer":
            return []
        if atom.op == "index":
            return [[[atom - atom.args[0], atom.args[1] - atom]]]
        if atom.op in EXTREMES:
            side = 1 if atom.op == "minimum" else -1
            return [[[atom - a, a - atom, side * (b - a)] for a, b in (atom.args, atom.args[::-1])]]
        least = node("min_width", *atom.args[:1])
        if (
            atom.op == "width"
            and least in self._least
            and self._unassuming.rising(ZERO, atom.args[1], atom.args[0].args[0])
        ):
            return [[[atom - ONE, atom - least]]]
        return [[[atom - ONE]]]

    def _infeasible(self, rows: list[Size]) -> bool:
        while True:
            self.meter.spend(1 + len(rows) // 4)
            rows = list({frozenset(row.items()): row for row in map(_tightened, rows)}.values())
            if any(row.keys() == {()} and row[()] < 0 for row in rows):
                return True
            signs = Counter((atoms, value > 0) for row in rows for atoms, value in row.items() if atoms)
            if not signs:
                return False
            pivot = min(signs, key=lambda key: signs[key[0], True] * signs[key[0], False])[0]
            below, above = ([row for row in rows if side * row.get(pivot, 0) > 0] for side in (1, -1))
            self.meter.spend(len(below) * len(above))
            rows = [row for row in rows if pivot not in row] + [
                {atoms: b[pivot] * -a.get(atoms, 0) + a[pivot] * b.get(atoms, 0) for atoms in a | b}
                for a, b in product(below, above)
            ]


def _tightened(row: Size) -> Size:
    """Over the integers, the constant may be rounded down after dividing."""
    divisor = gcd(*[value for atoms, value in row.items() if atoms]) or 1
    return {atoms: value // divisor for atoms, value in row.items() if value // divisor}


def _mentions(size: Term, atom: Term) -> bool:
    return size is atom or (size.op != "index" and any(_mentions(arg, atom) for arg in size.args))
