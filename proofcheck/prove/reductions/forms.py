"""Between a matrix and its values at all vectors: linear maps by a basis, and quadratic forms by the sphere."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from proofcheck.core.kernel.formulas import FALSE, RELATIONS, eq, gap, le, psd
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import SCALAR, Monomial, Poly, upright
from proofcheck.core.terms import ONE, ZERO, Term, fingerprint, fresh, node, substitute, subterms
from proofcheck.prove.facts import Fact, combined, generalised, inside, supposing, total
from proofcheck.prove.kinds import is_matrix_symbol
from proofcheck.prove.notation import eye, fro, inner, power, sandwich, sum_over, unit, zeros
from proofcheck.prove.polynomials import has_sums, product_of, ratio, same_value, with_value, zero_like
from proofcheck.prove.reductions.goals import Onward, briefly, coefficients, granted, margin, scalars_in, with_margin
from proofcheck.prove.scope import Effort, Scope

_HALF = Fraction(1, 2)
_OF_MATRICES = ("inv", "sqrtm", "logm", "lyapunov")


def by_quadratic_form(scope: Scope, goal: Term) -> Fact | None:
    """That a matrix is semidefinite or definite, from the sign of its form."""
    (matrix,) = goal.args
    symmetric = scope.show(eq(matrix, matrix.T), Effort.TRY)
    if symmetric is None:
        return None
    theorem = scope.theorem("psd_by_forms" if goal.op == "psd" else "pd_on_sphere", matrix)
    forms = scope.show(theorem.formula.args[0].args[1], Effort.ALL)
    return None if forms is None else theorem.applied(symmetric, forms)


def by_entries_of_form(scope: Scope, goal: Term) -> Fact | None:
    """The same for a matrix with diagonal parts, whose form is a sum over the entries of the vector."""
    if goal.op in ("psd", "pd") and (poly := scope.algebra.normal(gap(goal))).shape != SCALAR and has_sums(poly):
        return by_quadratic_form(scope, goal)
    return None


def by_coefficients(scope: Scope, goal: Term) -> Fact | None:
    """The goal, with what each hypothesis that is linear or quadratic in any matrix says of its coefficients."""
    universals = [part for fact in scope.known.given for part in fact.parts() if _is_about_all_matrices(part.formula)]
    found: list[Fact] = []
    for universal in universals:
        with scope.tentatively():
            found += _coefficients(scope, universal)
    found = [fact for fact in found if fact not in scope.known.given]
    if not found:
        return None
    inner_scope = scope.afresh()
    inner_scope.known.given += found
    return inner_scope.show(goal, Effort.ALL)


def _is_about_all_matrices(formula: Term) -> bool:
    if formula.op != "for_all" or not is_matrix_symbol(symbol := formula.args[0].args[0]) or symbol.args == SCALAR:
        return False
    relation = _conclusion(formula.args[0].args[1])
    return relation.op in RELATIONS and relation is not FALSE


def _conclusion(formula: Term) -> Term:
    return _conclusion(formula.args[1]) if formula.op == "implies" else formula


def _coefficients(scope: Scope, universal: Fact) -> Iterator[Fact]:
    """Norms are squared first."""
    symbol, body = universal.formula.args[0].args
    relation = _conclusion(body)
    is_squared = relation.op in ("eq", "le", "lt") and _degree(scope, gap(relation), symbol) is None
    if is_squared and scope.algebra.shape(gap(relation)) != SCALAR:
        return
    value = gap(relation.with_args(*map(_square, relation.args)) if is_squared else relation)
    degree, shape = _degree(scope, value, symbol), scope.algebra.shape(value)
    is_form = degree == 2 and shape == SCALAR and symbol.args[1] is ONE

    at = partial(with_value, value, symbol)

    def zero_at(point: Term) -> Term:
        fact = universal.at(point)
        return (
            inside(lambda side: side * side, fact, SCALAR).gap + _roots_squared(scope, fact) if is_squared else fact.gap
        )

    if relation.op == "eq" and relation is body and degree is not None:
        yield from [_zero(scope, symbol, at, zero_at, _linear_part)] if shape == SCALAR or symbol.args[1] is ONE else []
        yield from [_zero(scope, symbol, at, zero_at, _quadratic_part)] if is_form else []
    elif relation.op in ("le", "lt") and is_form:
        matrix = _quadratic_part(scope, symbol, at) + at(zeros(*symbol.args)) * eye(symbol.args[0])
        yield from filter(None, [_definite(scope, universal, scope.algebra.tidy(matrix), is_squared)])


def _degree(scope: Scope, value: Term, symbol: Term) -> int | None:
    """In the symbol, if that is 1 or 2 and the symbol is inside no function."""
    degrees = [0]
    for monomial in scope.algebra.normal(value).terms:
        letters = [upright(letter) for letter in letters_of(monomial) if symbol in letter.free]
        if any(letter is not symbol for letter in letters):
            return None
        degrees.append(len(letters))
    return max(degrees) if max(degrees) in (1, 2) else None


def _square(term: Term) -> Term:
    """Of a scalar, with the roots of its norms gone."""
    if term.op == "mul":
        return _square(term.args[0]) * _square(term.args[1])
    return power(term, 2)


def _roots_squared(scope: Scope, equation: Fact) -> Term:
    """The witness, zero by its form, for what `_square` changes in the difference of the squares of two sides."""

    def change(term: Term) -> Term:
        if term.op == "mul":
            a, b = term.args
            return change(a) * _square(b) + a * a * change(b)
        return -scope.norm_laws(term.args[0]).part(0).gap if term.op == "fro" else ZERO

    return change(equation.formula.args[0]) - change(equation.formula.args[1])


_Part = Callable[[Scope, Term, Callable[[Term], Term]], Term]


def _zero(scope: Scope, symbol: Term, at: Callable[[Term], Term], zero_at: Callable[[Term], Term], part: _Part) -> Fact:
    poly = scope.algebra.normal(part(scope, symbol, at))
    return combined(eq(scope.algebra.term(poly), zero_like(poly)), part(scope, symbol, zero_at))


def _places(scope: Scope, rows: Term, columns: Term) -> tuple[Term, Term]:
    first = fresh(node("index", ONE, rows, data="~i"), *scope.symbols)
    return first, fresh(node("index", ONE, columns, data="~j"), *scope.symbols)


def _linear_part(scope: Scope, symbol: Term, at: Callable[[Term], Term]) -> Term:
    """The matrix of the odd part of a map: of a vector to a matrix, or of a matrix to a scalar."""
    rows, columns = symbol.args
    i, j = _places(scope, rows, columns)
    if columns is ONE:
        return sum_over(i, (at(unit(rows, i)) - at(-unit(rows, i))) @ unit(rows, i).T)
    place = unit(rows, i) @ unit(columns, j).T
    return sum_over(i, sum_over(j, (at(place) - at(-place)) * place))


def _quadratic_part(scope: Scope, symbol: Term, at: Callable[[Term], Term]) -> Term:
    """The symmetric matrix of a form, by polarisation."""
    size = symbol.args[0]
    i, j = _places(scope, size, size)
    e, f = unit(size, i), unit(size, j)
    return _HALF * sum_over(i, sum_over(j, (at(e + f) - at(e) - at(f) + at(zeros(size, ONE))) * (e @ f.T)))


def _definite(scope: Scope, universal: Fact, matrix: Term, is_squared: bool) -> Fact | None:
    """That the matrix has the sign which the fact gives its form at each vector of length 1."""
    is_strict = _conclusion(universal.formula.args[0].args[1]).op == "lt"
    theorem = scope.theorem("pd_on_sphere" if is_strict else "psd_on_sphere", matrix)
    symmetric, on_sphere = theorem.formula.args[0].args
    vector = fresh(on_sphere.args[0].args[0], on_sphere, *scope.symbols)
    has_length_one, sign = substitute(on_sphere.args[0].args[1], {on_sphere.args[0].args[0]: vector}).args
    there = scope.with_symbol(vector).assuming(has_length_one)
    instance: Fact | None = universal.at(vector)
    while instance is not None and instance.formula.op == "implies":
        instance = there.discharged(instance, Effort.TRY)
    if instance is None:
        return None
    there.known.given.append(instance)
    if is_squared:
        smaller, larger = instance.formula.args
        if nonnegative := briefly(there, le(ZERO, smaller)):
            squares = instance.gap * (instance.gap + 2 * nonnegative.gap)
            there.known.given.append(combined(instance.formula.with_args(smaller * smaller, larger * larger), squares))
    shown = there.show(sign, Effort.TRY)
    if shown is None:
        return None
    return theorem.applied(
        combined(symmetric, zeros(*scope.algebra.shape(matrix))), generalised(vector, supposing(has_length_one, shown))
    )


def by_inner_matrices(scope: Scope, goal: Term) -> Fact | None:
    """A sum of terms u' X v with inverses in X, from the same relation for the matrix between each two vectors.

    Only there can an inverse be multiplied away, or the Loewner order be used.
    """
    if goal.op not in ("eq", "le") or scope.algebra.shape(gap(goal)) != SCALAR:
        return None
    between = _between_vectors(scope, scope.algebra.normal(gap(goal)))
    if not any(part.op in _OF_MATRICES for part in subterms(*between.values())):
        return None
    witnesses = []
    for (u, v), matrix in between.items():
        matrix = scope.algebra.tidy(_HALF * (matrix + matrix.T) if u is v else matrix)
        is_form = goal.op == "le" and u is v
        shown = scope.afresh().show(psd(matrix) if is_form else eq(matrix, 0 * matrix), Effort.ALL)
        if shown is None:
            return None
        witnesses.append(sandwich(u, shown.gap) if is_form else u.T @ shown.gap @ v)
    return combined(goal, total(witnesses))


def _between_vectors(scope: Scope, poly: Poly) -> dict[tuple[Term, Term], Term]:
    """For each two vectors, the matrix between them; nothing, unless each monomial has just one such product."""
    algebra, found = scope.algebra, dict[tuple[Term, Term], Term]()
    for monomial, value in poly.terms.items():
        loops = [atom for atom, _ in monomial.scalars if atom.op == "loop" and algebra.shapes[atom.args[0]][0] is ONE]
        if monomial.bound or len(loops) != 1 or (loops[0], 1) not in monomial.scalars:
            return {}
        word = min(loops[0].args, algebra.reversed(loops[0].args), key=lambda word: fingerprint(word[-1]))
        others = tuple(pair for pair in monomial.scalars if pair[0] is not loops[0])
        middle = product_of(word[1:-1], algebra.shapes[word[0]][1])
        part = algebra.monomial_term(Monomial((), others), ONE, value) * middle
        ends = algebra.reversed(word[:1])[0], word[-1]
        found[ends] = found[ends] + part if ends in found else part
    return found


def by_discriminant(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """Complete the square in a scalar that no hypothesis speaks of, where its factor is positive and no number."""
    spoken = frozenset[Term]().union(*[fact.formula.free for fact in scope.known.given])
    unspoken = [symbol for symbol in goal.free - spoken if is_matrix_symbol(symbol) and symbol.args == SCALAR]
    for symbol in sorted(unspoken, key=lambda symbol: symbol.data):
        polynomial = coefficients(scope, margin(goal), symbol)
        if not polynomial or max(polynomial) != 2 or 1 not in polynomial:
            continue
        c, b, a = (scope.algebra.term(polynomial.get(degree, Poly({}))) for degree in range(3))
        signs = None if a.op == "number" else granted(scope, "pd_det", a)
        if signs and (cancels := granted(scope, "inverse", a)):
            shown = onward(scope, with_margin(goal, 4 * a * c - b * b))
            if shown is None:
                return None
            square = Fraction(1, 4) * signs.part(1).gap * (sandwich(2 * a * symbol + b, ONE) + shown.gap)
            return combined(goal, square - cancels.part(0).gap * margin(goal))
    return None


def by_cauchy_schwarz(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """That c * norm(x) + u' x is nonnegative, from norm(u) <= c. The goal need not show u as one vector."""
    algebra, value = scope.algebra, margin(goal)
    lengths = scalars_in(scope, value, "fro")
    polynomial = coefficients(scope, value, lengths[0]) if len(lengths) == 1 and goal.op == "le" else None
    if not polynomial or polynomial.keys() != {0, 1}:
        return None
    (vector,), rest = lengths[0].args, algebra.term(polynomial[0])
    for monomial, factor in algebra.normal(vector).terms.items():
        symbol = algebra.monomial_term(monomial, algebra.shape(vector)[0])
        if not is_matrix_symbol(symbol) or symbol.args[1] is not ONE or _degree(scope, rest, symbol) != 1:
            continue
        twice = _linear_part(scope, symbol, partial(with_value, rest, symbol))
        slope = algebra.tidy(ratio(1, 2 * factor) * twice.T)
        if same_value(algebra, inner(slope, vector), rest):
            shown = onward(scope, le(fro(slope), algebra.term(polynomial[1])))
            if shown is None:
                return None
            bound = scope.theorem("inner_bound", -slope, vector)
            return combined(goal, bound.gap + shown.gap * scope.norm_laws(vector).part(1).gap)
    return None
