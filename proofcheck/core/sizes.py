"""The arithmetic of sizes: the integer terms that shapes, ranges and positions are made of.

`canonical` assumes nothing, so it is safe before `subs` and under an empty range. `known_nonnegative`, `settled` and
`same_size` assume that each index is in its range and each size at least 1. The kernel's `SizeSolver` adds hypotheses.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import product

from proofcheck.core.terms import SYMBOLS, ZERO, Term, fingerprint, memoised, node, number, require

SizePolynomial = dict[tuple[Term, ...], int]
"""From sorted products of atoms to their nonzero coefficients."""

POSITIVE_ATOMS = ("min_width", "width", "dim")
ATOMS = ("index", "integer", *POSITIVE_ATOMS)
"""In the order in which an equation eliminates them."""
EXTREMES = ("minimum", "maximum")

_HIGHEST_POWER = 16
# No claim comes near these. They keep a hostile certificate from taking long.
_MOST_PRODUCTS, _HIGHEST_DEGREE, _MOST_BITS, _LONGEST_SPELLING = 10_000, 256, 50_000, 1_000


@memoised
def is_size(term: Term) -> bool:
    """Whether the term is an integer by its form."""
    if term.op == "number":
        return bool(term.data.denominator == 1)
    if term.op == "power" and not (term.args[1].op == "number" and 0 <= term.args[1].data <= _HIGHEST_POWER):
        return False
    joins = term.op in ("add", "neg", "mul", "power", "digits", *EXTREMES)
    return term.op in ATOMS or (joins and all([is_size(arg) for arg in term.args]))


@memoised
def _spelling(term: Term) -> str:
    """The start of a term's `repr`, which puts sizes in alphabetical order."""
    if term.op in SYMBOLS or term.op == "number":
        return repr(term)
    return f"{term.op}({', '.join(map(_spelling, term.args))})"[:_LONGEST_SPELLING]


def _sorted(sizes: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(sorted(sizes, key=lambda size: (_spelling(size), fingerprint(size))))


def polynomial_sum(polynomials: Iterable[SizePolynomial]) -> SizePolynomial:
    total: Counter[tuple[Term, ...]] = Counter()
    for polynomial in polynomials:
        total.update(polynomial)
    return {atoms: coefficient for atoms, coefficient in total.items() if coefficient}


def polynomial_product(left: SizePolynomial, right: SizePolynomial) -> SizePolynomial:
    require(len(left) * len(right) <= _MOST_PRODUCTS, "a size is too long to multiply out")
    pairs = [(first + second, a * b) for (first, a), (second, b) in product(left.items(), right.items())]
    require(all(len(atoms) <= _HIGHEST_DEGREE and c.bit_length() <= _MOST_BITS for atoms, c in pairs), "a size is huge")
    return polynomial_sum({_sorted(atoms): coefficient} for atoms, coefficient in pairs)


@memoised
def size_polynomial(term: Term) -> SizePolynomial:
    """The size, multiplied out. It has the same value for all integers in the place of its symbols."""
    op, args = term.op, term.args
    if op == "number":
        return {(): int(term.data)} if term.data else {}
    if op == "add":
        return polynomial_sum(map(size_polynomial, args))
    if op == "neg":
        return {atoms: -coefficient for atoms, coefficient in size_polynomial(args[0]).items()}
    if op in ("mul", "power"):
        factors = args if op == "mul" else [args[0]] * int(args[1].data)
        return reduce(polynomial_product, map(size_polynomial, factors), {(): 1})
    if op == "digits":
        place = ZERO
        for base, digit in zip(args[::2], args[1::2], strict=True):
            place = place * base + digit - 1
        return size_polynomial(place + 1)
    if op == "width":
        term = node(op, args[0], canonical(args[1]))
    elif op in EXTREMES:
        term = node(op, *_sorted(map(canonical, args)))
        if (winner := _winner(term, _is_natural_number)) is not None:
            return size_polynomial(winner)
    return {(term,): 1}


def _is_natural_number(size: Term) -> bool:
    return canonical(size).op == "number" and canonical(size).data >= 0


def _winner(extreme: Term, nonnegative: Callable[[Term], bool]) -> Term | None:
    """The argument that a minimum or maximum equals, if the test shows which."""
    for low, high in (extreme.args, extreme.args[::-1]):
        if nonnegative(high - low):
            return low if extreme.op == "minimum" else high
    return None


def size_term(polynomial: SizePolynomial) -> Term:
    """One term for each polynomial: positive summands first, and numbers last."""

    def place(atoms: tuple[Term, ...]) -> tuple[bool, bool, str, list[str]]:
        spelled = ", ".join(map(_spelling, atoms)) + ("," if len(atoms) == 1 else "")
        return polynomial[atoms] < 0, not atoms, f"({spelled})", [fingerprint(atom) for atom in atoms]

    summands = []
    for atoms in sorted(polynomial, key=place):
        magnitude = abs(polynomial[atoms])
        summand = reduce(Term.__mul__, atoms if magnitude == 1 and atoms else (number(magnitude), *atoms))
        summands.append(summand if polynomial[atoms] > 0 else -summand)
    return reduce(Term.__add__, summands) if summands else ZERO


@memoised
def canonical(term: Term) -> Term:
    """One term for all ways to write a size: `H + 1 - 1` is `H`."""
    return size_term(size_polynomial(term))


def replace_atoms(size: SizePolynomial, value: Callable[[Term], SizePolynomial]) -> SizePolynomial:
    """The polynomial, with another in the place of each atom."""
    return polynomial_sum(reduce(polynomial_product, map(value, atoms), {(): size[atoms]}) for atoms in size)


def without_extremes(size: SizePolynomial, nonnegative: Callable[[Term], bool], inner: Callable[[Term], Term]) -> Term:
    """An equal size, without each minimum and maximum that the test decides. `inner` does the same to arguments."""

    def value(atom: Term) -> SizePolynomial:
        if atom.op == "width":
            return size_polynomial(atom.with_args(atom.args[0], inner(atom.args[1])))
        if atom.op in EXTREMES:
            atom = atom.with_args(*map(inner, atom.args))
            return size_polynomial(_winner(atom, nonnegative) or atom)
        return {(atom,): 1}

    nested = any(atom.op in ("width", *EXTREMES) for atoms in size for atom in atoms)
    return size_term(replace_atoms(size, value) if nested else size)


@memoised
def settled(term: Term) -> Term:
    """As `canonical`, and without each minimum and maximum that the ranges decide."""
    return without_extremes(size_polynomial(term), known_nonnegative, settled)


def same_size(left: Term, right: Term) -> bool:
    """Whether the ranges alone show that two sizes are equal."""
    return left is right or settled(left) is settled(right)


@memoised
def known_nonnegative(term: Term) -> bool:
    """Whether the ranges alone show that a size is never negative. It is quick, and misses some."""
    polynomial = size_polynomial(settled(term))
    indices = [atoms[0] for atoms in polynomial if len(atoms) == 1 and atoms[0].op == "index"]
    if indices:
        # The innermost first, since its bounds may mention the others.
        index = max(indices, key=lambda atom: (len(atom.free), atom.data))
        slope = polynomial[(index,)]
        worst = index.args[0] if slope > 0 else index.args[1]
        return known_nonnegative(canonical(settled(term) + slope * (worst - index)))
    for atoms, coefficient in polynomial.items():
        if atoms and (coefficient < 0 or any(atom.op not in POSITIVE_ATOMS for atom in atoms)):
            return False
    return sum(polynomial.values()) >= 0
