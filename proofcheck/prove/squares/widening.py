"""More monomials to square, forwards: those of the claim and their products, wherever their degree fits."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import combinations_with_replacement, product

from proofcheck.budgets.prover import ProofPrices, SquareSearch
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly
from proofcheck.core.sizes import ATOMS
from proofcheck.core.terms import ONE, fingerprint
from proofcheck.prove.polynomials import Shape, is_scalar, length
from proofcheck.prove.scope import Scope
from proofcheck.prove.squares.grading import Grading, degree_key
from proofcheck.prove.squares.gram import Block, GramProblem

Shaped = tuple[Monomial, Shape]


def widen(problem: GramProblem) -> None:
    """Add blocks, and fill all blocks up, the simplest first, while there is room."""
    scope = problem.scope
    rules = [rule.poly for rule in scope.rewriter.current_rules()]
    grading = Grading([problem.goal, *[weight.poly for weight in problem.weights], *rules])
    candidates = _Candidates(scope).by_shape()
    _add_blocks(problem, list(candidates))
    by_square_degree: dict[Hashable, list[Monomial]] = {}
    for shape, monomials in candidates.items():
        scope.spend(ProofPrices.CANDIDATE * len(monomials))
        for monomial in monomials:
            by_square_degree.setdefault((shape, degree_key(2 * grading.degree(monomial))), []).append(monomial)
    scope.spend(ProofPrices.BLOCK * len(problem.bases))
    room = SquareSearch.MOST_ENTRIES
    for block in sorted(problem.bases, key=_multipliers):
        basis = problem.bases[block]
        if room > 0 and not block.bound:
            widest = SquareSearch.WIDEST_BLOCK if _multipliers(block) < 2 else SquareSearch.WIDEST_PRODUCT_BLOCK
            for monomial in by_square_degree.get((block.shape, _degree_to_fill(problem, grading, block)), []):
                if len(basis) < widest:
                    basis[monomial] = None
        room -= len(basis) ** 2 // 2


def _multipliers(block: Block) -> int:
    """How many weights and atoms its squares are multiplied by."""
    return len(block.weights) + len(block.atoms)


def _degree_to_fill(problem: GramProblem, grading: Grading, block: Block) -> Hashable:
    """That of the goal, less that of what the block multiplies its squares by."""
    degree = grading.degree(next(iter(problem.goal.terms))) - grading.degree(Monomial((), block.atoms))
    for weight in block.weights:
        degree = degree - grading.degree(next(iter(problem.weights[weight].poly.terms)))
    return degree_key(degree)


def _add_blocks(problem: GramProblem, shapes: list[Shape]) -> None:
    """Empty blocks: for each shape with no weight or one, for each pair of weights, and times a scalar symbol."""
    goal, weights = problem.goal, problem.weights
    matrices = [k for k, weight in enumerate(weights) if weight.poly.shape != SCALAR and not problem.unbound[k]]
    for rows, columns in shapes:
        if goal.rows not in (ONE, columns):
            continue
        # trace(W' W) is also trace(W W'), so one of the two shapes is enough.
        if goal.rows is not ONE or fingerprint(rows) >= fingerprint(columns):
            problem.bases.setdefault(Block((rows, columns)), {})
        for inner in matrices:
            if weights[inner].poly.rows is rows:
                problem.bases.setdefault(Block((rows, columns), inner), {})
    if goal.shape == SCALAR:
        for inner, outer in combinations_with_replacement(matrices, 2):
            if weights[inner].poly.shape == weights[outer].poly.shape:
                problem.bases.setdefault(Block(weights[inner].poly.shape, inner, outer), {})
    symbols = problem.scope.letters.symbols()
    nonnegative = [t for t in symbols if is_scalar(problem.algebra, t) and problem.atom_witness(t, 1)]
    plain = [block for block in problem.bases if block == Block(block.shape, block.inner)]
    for block, t in product(plain, nonnegative[: SquareSearch.MOST_SYMBOL_FACTORS]):
        problem.bases.setdefault(block._replace(atoms=((t, 1),)), {})


class _Candidates:
    """The monomials of the claim's subterms; products of two; a letter times such a vector; each times a scalar."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._algebra = scope, scope.algebra
        self._steps: dict[Shaped, int] = {}
        """How many multiplications each is away from the claim."""
        self._add_subterms()
        words, atoms = self._words(), self._atoms()
        for _, shape in words:
            for side in shape:
                self._steps.setdefault((UNIT, (side, side)), 0)
        self._add_products(words[: SquareSearch.MOST_WORDS])
        self._add_multiples(atoms[: SquareSearch.MOST_ATOMS])

    def by_shape(self) -> dict[Shape, list[Monomial]]:
        """The nearest to the claim first, and then the lightest."""
        order, found = self._scope.rewriter.order, dict[Shape, list[Monomial]]()
        for monomial, shape in sorted(self._steps, key=lambda shaped: (self._steps[shaped], order(shaped[0]))):
            found.setdefault(shape, []).append(monomial)
        return found

    def _add(self, poly: Poly, steps: int) -> None:
        """The rewritten monomials of a polynomial and of its transpose."""
        for form in (poly, self._algebra.transposed(poly)):
            for monomial in self._scope.rewriter.reduce(form).poly.terms:
                self._steps.setdefault((monomial, form.shape), steps)

    def _add_subterms(self) -> None:
        """The matrix letters that have come up, and the claim's short subterms."""
        scope, algebra = self._scope, self._algebra
        letters = [x for x in scope.letters.seen if x in algebra.shapes and not scope.unbound_indices(x)]
        for term in [*letters, *scope.claim.matrices()]:
            if length(algebra, term) <= SquareSearch.LONGEST_SUBTERM:
                self._add(algebra.normal(term), steps=0)

    def _words(self) -> list[Shaped]:
        """Those so far that are words without scalars, the lightest first."""
        words = [(monomial, shape) for monomial, shape in self._steps if monomial.word and not monomial.scalars]
        return sorted(words, key=lambda shaped: self._scope.rewriter.order(shaped[0]))

    def _atoms(self) -> list[Monomial]:
        """The single scalars so far that are neither traces nor sizes, and the roots and spectral values."""
        scalars = [monomial for monomial, shape in self._steps if shape == SCALAR and not monomial.bound]
        powers = [monomial.scalars[0] for monomial in scalars if len(monomial.scalars) == 1]
        atoms = [atom for atom, exponent in powers if exponent == 1 and atom.op not in ("loop", *ATOMS)]
        atoms += self._scope.letters.named("eigenvalue", "sigma", "sqrt")
        return [Monomial((), ((atom, 1),)) for atom in dict.fromkeys(atoms)]

    def _add_products(self, words: list[Shaped]) -> None:
        """Of two words, but an outer product only of two letters; and of a matrix letter with a new vector."""
        times = self._algebra.times
        for (first, (rows, middle)), (second, (second_rows, columns)) in product(words, repeat=2):
            if second_rows is middle and (middle is not ONE or len(first.word + second.word) == 2):
                self._add(Poly(times({first: 1}, {second: 1}), rows, columns), steps=1)
        new = [(monomial, shape) for (monomial, shape), steps in self._steps.items() if steps == 1 and monomial.word]
        vectors = [(monomial, rows) for monomial, (rows, columns) in new if columns is ONE]
        for (vector, size), (letter, (rows, columns)) in product(vectors[: SquareSearch.MOST_WORDS], words):
            if len(letter.word) == 1 and columns is size and rows is not ONE:
                self._add(Poly(times({letter: 1}, {vector: 1}), rows), steps=2)

    def _add_multiples(self, atoms: list[Monomial]) -> None:
        """Of each short candidate, by each of the atoms."""
        for (monomial, shape), steps in list(self._steps.items()):
            if len(monomial.word) <= SquareSearch.LONGEST_SCALED_WORD:
                for atom in atoms:
                    for multiple in self._algebra.times({atom: 1}, {monomial: 1}):
                        self._steps.setdefault((multiple, shape), steps + 1)
