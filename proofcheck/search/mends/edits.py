"""Small edits of a statement: a transpose, a sign, an order of factors, a kindred operation, another number."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, islice, permutations

from proofcheck.budgets.hints import Edits
from proofcheck.core.meaning.algebra import inv
from proofcheck.core.meaning.entrywise import abs_, sqrt
from proofcheck.core.signature import is_scalar, shape, sort_of
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import depth_of, has_matrices, kind_of
from proofcheck.core.terms import ONE, SYMBOLS, ZERO, Term, node, number, rewrite, subterms
from proofcheck.search.mends.places import CALLS, ORDERS, Edit, Place, is_dim, is_matrix_symbol, operands, places
from proofcheck.search.mends.sums import summands, with_coefficient
from proofcheck.semantics.goal import Goal

_TAKE_ANY_SCALAR = {
    "add",
    "neg",
    "mul",
    "div",
    "sqrt",
    "log",
    "real_power",
    "any_power",
    "eq",
    "ne",
    "le",
    "lt",
    "ge",
    "gt",
}
_USUAL_CONSTANTS = (*map(Fraction, (1, 2, 3, 4, 6, 8)), Fraction(1, 2), Fraction(1, 4))
_MAGNITUDES = (
    "fro",
    "norm_2",
    "norm_1",
    "norm_inf",
    "abs",
    "sigma",
    "sigma_max",
    "sigma_min",
    "lambda_max",
    "lambda_min",
)
_SIGNED = ("det", "inner", "trace", "eigenvalue")
SIGN, LESS = "sign", "a part less"
_INSTEAD = {
    "eq": ("le", "ge"),
    "le": ("ge",),
    "ge": ("le",),
    "lt": ("le", "gt"),
    "gt": ("ge", "lt"),
    "pd": ("psd",),
    "iff": ("implies",),
    "same_space": ("within",),
    "col": ("row",),
    "row": ("col",),
    "sigma_max": ("sigma_min",),
    "sigma_min": ("sigma_max",),
    "lambda_max": ("lambda_min", "sigma_max"),
    "lambda_min": ("lambda_max",),
    "norm_2": ("fro",),
    "fro": ("norm_2",),
    "norm_1": ("norm_inf",),
    "norm_inf": ("norm_1",),
    "minimum": ("maximum",),
    "maximum": ("minimum",),
    "spectral_radius": ("norm_2",),
    "min": ("max",),
    "max": ("min",),
    "sum": ("mean",),
    "mean": ("sum",),
    "convex": ("concave",),
    "concave": ("convex",),
    "sin": ("cos",),
    "cos": ("sin",),
}


def _parts(statement: Term) -> Iterator[tuple[Term, Callable[[Term], Term], str]]:
    return ((place.term, place.put, place.parent) for place in places(statement) if not place.is_an_index)


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def _product(factors: Sequence[Term]) -> Term:
    return reduce(Term.__matmul__, factors)


def _turned(term: Term) -> Term:
    """Its transpose, as an author would write it."""
    if term.op == "mul":
        return term.args[0] * _turned(term.args[1])
    if term.op == "matmul":
        first, *others = operands(term, "matmul")
        if first.op == "mul":
            return with_coefficient(first.args[0], _turned(_product([first.args[1], *others])))
        return _product([factor if is_scalar(factor) else factor.T for factor in reversed([first, *others])])
    return term.T


def _plain(term: Term, parent: str) -> Iterator[tuple[str, Term]]:
    for other in _INSTEAD.get(term.op, ()):
        if term.op != "eq" or is_scalar(term.args[0]):
            yield f"{other} for {term.op}", node(other, *term.args)
    if term.op in ("within", "kron", "implies", "iff"):
        yield "order", node("implies" if term.op == "iff" else term.op, *term.args[::-1])
    if sort_of(term) != "matrix" or term.op == "zeros":
        return
    is_inner_product = term.op == "matmul" and parent == "matmul"
    # The transpose of a sum over an index is written inside it.
    if not is_scalar(term) and parent != "transpose" and term.op not in ("eye", "neg", "sum", "mean"):
        yield "transpose", _turned(term) if term.op == "matmul" and not is_inner_product else term.T
    if parent in ("add", "eq", "beside", "exp", "expm", "sigmoid") and term is not ZERO:
        yield SIGN, _negated(term)
    if term.op == "matmul" and parent != "matmul":
        yield from (("order", _product(factors)) for factors in _reordered(operands(term, "matmul")))


def _reordered(factors: list[Term]) -> Iterator[Sequence[Term]]:
    yield factors[::-1]
    yield [factor.T for factor in factors]
    for a, b in islice(combinations(range(len(factors)), 2), Edits.SWAPS_OF_FACTORS):
        swapped = list(factors)
        swapped[a], swapped[b] = factors[b], factors[a]
        yield swapped
    yield from permutations(factors) if len(factors) == 3 else ()


def plain(root: Term) -> Iterator[Edit]:
    """Those that keep every letter and number. The right side first, since that is where a paper's result stands."""
    for place in places(root):
        if not place.is_an_index:
            yield from (Edit(kind, place, new) for kind, new in _plain(place.term, place.parent))


def _bolder(place: Place, dims: list[Term]) -> Iterator[tuple[str, Term]]:
    term = place.term
    if term.op == "number" and (value := term.data):
        values = dict.fromkeys([2 * value, value / 2, value + 1, value - 1, Fraction(round(value))])
        sizes = [*dims, *map(sqrt, dims)] if place.parent in ("mul", "div", "le", "ge", "eq") else []
        yield from ((f"{new} for {term}", new) for new in [*map(number, values), *sizes])
    if term.op in ("inv", "power", "sqrt", "abs"):
        yield f"no {term.op}", term.args[0]
    if term.op in ("mul", "div"):
        yield f"no factor {term.args[term.op == 'div']}", term.args[term.op == "mul"]
    if term.op in ("add", "matmul", "hadamard") and len(term.args) == 2:
        yield from ((LESS, arg) for arg in term.args)
    if term.op in ("matmul", "hadamard") and not is_scalar(term):
        yield "product", node("hadamard" if term.op == "matmul" else "matmul", *term.args)
    if sort_of(term) != "matrix" or term.op in ("number", "zeros"):
        return
    if is_scalar(term):
        is_letter = is_matrix_symbol(term) or is_dim(term)
        if place.parent != "power" and (is_letter or term.op in _MAGNITUDES):
            yield from [("square", node("power", term, number(2))), ("root", sqrt(term))]
        if term.op in _SIGNED or is_matrix_symbol(term):
            yield "abs", abs_(term)
        if is_letter and place.parent == "mul" or term.op == "div":
            yield "reciprocal", term.with_args(*term.args[::-1]) if term.op == "div" else ONE / term
        yield from (("parity", node("power", -ONE, size) * term.args[0]) for size in dims if term.op == "neg")
    elif shape(term)[0] is shape(term)[1] and term.op not in ("eye", "inv"):
        yield "inverse", inv(term)
        doubled = term.op == "mul" and term.args[0] is number(2)
        yield "symmetric", term.args[1] + term.args[1].T if doubled else term + term.T
        yield "symmetric part", (term + term.T) / 2


def bolder(root: Term, symbols: list[Term]) -> Iterator[Edit]:
    """Another number; an inverse, a symmetric part or a square; a factor or a term less."""
    dims = list(filter(is_dim, symbols))
    for place in places(root):
        if not place.is_an_index:
            yield from (Edit(kind, place, new) for kind, new in _bolder(place, dims))


def exchanges(root: Term, given: Sequence[Term]) -> Iterator[Edit]:
    """Of two letters, all over the right side. One that a hypothesis singles out is not mistaken for a free one."""
    described = {symbol for hypothesis in given for symbol in hypothesis.free}
    for place in places(root):
        if place.path == (1,):
            written = [part for part in subterms(place.term) if is_dim(part) or is_matrix_symbol(part)]
            for a, b in combinations(written[: Edits.SYMBOLS_SWAPPED], 2):
                if a.op == b.op and shape(a) == shape(b) and (is_dim(a) or (a in described) == (b in described)):
                    yield Edit("exchange", place, _swapped(place.term, a, b))


def _swapped(term: Term, a: Term, b: Term) -> Term:
    """Where they are written, and not in the shapes of other symbols."""
    if term.op in SYMBOLS:
        return {a: b, b: a}.get(term, term)
    return term.with_args(*[_swapped(arg, a, b) for arg in term.args]) if term.depth < Edits.DEEPEST_SWAP else term


def constants_changed(statement: Term) -> list[Term]:
    """The least change of a factor or a summand first. An exponent stays, since another makes another result."""
    found = []
    for term, put, parent in _parts(statement):
        if term.op == "number" and term.data and parent in ("add", "neg", "mul", "div", *ORDERS):
            old = term.data
            values = {old - 1, old + 1, old / 2, old * 2, Fraction(round(old))} - {old}
            found += [((abs(new - old) / (abs(new) + abs(old)), new), put(number(new))) for new in values]
    return [new for _, new in sorted(found, key=lambda pair: pair[0])]


def nearest_constants(statement: Term) -> list[Term]:
    """With a neighbour or a usual constant in the place of a number, the nearest in ratio first."""
    found = []
    for term, put, parent in _parts(statement):
        if term.op == "number" and (old := term.data) and parent in ("add", "neg", "mul", "div", "eq", *ORDERS):
            sizes = {abs(old) - 1, abs(old) + 1, abs(old) / 2, abs(old) * 2, *_USUAL_CONSTANTS} - {abs(old)}
            ratios = [size / abs(old) for size in sorted(sizes) if size > 0]
            found += [(max(ratio, 1 / ratio), put(number(ratio * old))) for ratio in ratios]
    return [new for _, new in sorted(found, key=lambda pair: pair[0])]


def counts_changed(goal: Goal) -> Iterator[Term]:
    """With another count, as `k - 1` for `k` or `m - n` for `m - 1`, or with a side that is scaled by one."""
    statement, dims = goal.statement, list(filter(is_dim, goal.symbols))
    for term, put, parent in _parts(statement):
        if parent not in _TAKE_ANY_SCALAR and parent != "power":
            continue
        if is_dim(term):
            yield from map(put, [term - 1, term + 1, *dims, node("power", term, number(2)), sqrt(term)])
        elif term.op in ("power", "sqrt") and is_dim(term.args[0]) or term.op == "div" and is_dim(term.args[1]):
            yield put(term.args[0])
        elif term.op == "number" and parent in ("add", "neg"):
            yield from (put(size if term.data > 0 else -size) for size in dims)
    if statement.op in ("eq", *ORDERS):
        left, right = statement.args
        for k in dims:
            factors = [(k - 1) / k, k / (k - 1), k]
            yield from (
                statement.with_args(left, new) for new in (right / k, *[with_coefficient(c, right) for c in factors])
            )


def shortened(statement: Term) -> Iterator[Term]:
    """Without one of two scalar symbols in a sum, or with a function's argument in the place of its value."""
    for term, put, _ in _parts(statement):
        parts = [part for _, part in summands(term)] if term.op == "add" else []
        if len(parts) == len(term.args) == 2 and all(is_matrix_symbol(part) and is_scalar(part) for part in parts):
            yield from map(put, term.args)
        elif term.op in CALLS and len(term.args) == 2 and shape(term) == shape(term.args[1]):
            yield put(term.args[1])


def times_a_size(goal: Goal) -> Iterator[Term]:
    """A summand of a bound that holds only in one variable."""
    sides = [side for symbol in goal.symbols if has_matrices(symbol) for side in kind_of(symbol).sides(symbol)]
    for term, put, parent in _parts(goal.statement):
        if parent in ("add", *ORDERS) and term.op in ("mul", "div") and is_scalar(term):
            yield from (put(with_coefficient(size, term)) for size in dict.fromkeys(filter(is_dim, sides)))


def tidied(statement: Term) -> Term:
    """Without the factors 1 and the summands 0 that an edit has left."""

    def tidy(term: Term) -> Term:
        neutral = {"mul": ONE, "div": ONE, "add": ZERO}.get(term.op)
        if len(term.args) == 2 and term.args[1] is neutral:
            return term.args[0]
        if term.op == "power" and term.args[1] is ONE:
            return term.args[0]
        return term.args[1] if len(term.args) == 2 and term.args[0] is neutral and term.op != "div" else term

    return rewrite(statement, tidy)


def bounds_a_run(goal: Goal) -> bool:
    """For every number of steps. A larger constant then often just puts off the first failure."""
    has_a_horizon = any(s.op in ("sequence", "random_sequence") and depth_of(s).free for s in goal.symbols)
    return has_a_horizon and goal.statement.op in ORDERS


def scalars_exchanged(goal: Goal) -> Iterator[Term]:
    """The statement with one scalar symbol in the place of another, as `mu` for `L`."""
    scalars = [symbol for symbol in goal.symbols if is_matrix_symbol(symbol) and is_scalar(symbol)]
    for term, put, _ in _parts(goal.statement):
        yield from (put(other) for other in scalars if term in scalars and other is not term)


def halved_or_doubled(statement: Term) -> Iterator[Term]:
    """A product among the summands, which may lack a factor that is not written at all."""
    for term, put, parent in _parts(statement):
        if parent in ("add", "neg", *ORDERS) and term.op in ("mul", "div", "power", "inner") and not is_size(term):
            halved = term.args[0] / (2 * term.args[1]) if term.op == "div" else term / 2
            yield from (put(halved), put(with_coefficient(number(2), term)))
