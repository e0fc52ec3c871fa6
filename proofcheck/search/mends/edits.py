"""Small edits of a statement, and hypotheses that it may lack: what a slip of the pen would have changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations, islice, permutations, product

from proofcheck.budgets.hints import Edits
from proofcheck.core.meaning.algebra import full_rank, inv, invertible
from proofcheck.core.meaning.arithmetic import eye, total, zeros_like
from proofcheck.core.meaning.entrywise import abs_, sqrt
from proofcheck.core.meaning.logic import eq, ge, gt, le, ne, orthogonal, pd, psd, symmetric
from proofcheck.core.signature import OPS, Op, is_scalar, shape, sort_of
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import Chain, Dim, depth_of, first_of, has_matrices, has_members, index, kind_of, member
from proofcheck.core.terms import ONE, SYMBOLS, ZERO, Term, bind, fresh, node, number, rewrite, subterms
from proofcheck.semantics.goal import Goal

Rebuild = Callable[[Term], Term]
ORDERS = ("le", "lt", "ge", "gt")
_CALLS = ("applied", "applied_on_entries")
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
    "sin": ("cos",),
    "cos": ("sin",),
}


def _is_dim(term: Term) -> bool:
    return term.op in SYMBOLS and isinstance(kind_of(term), Dim)


def _is_matrix_symbol(term: Term) -> bool:
    return has_matrices(term) and not has_members(term)


def _places(term: Term, rebuild: Rebuild, parent: str = "") -> Iterator[tuple[Term, Rebuild, str]]:
    """Each occurrence outside a derivative, the means to put something else there, and the operation above it."""
    yield term, rebuild, parent
    is_opaque = OPS[term.op].lowered and term.op not in ("norm_2", *_CALLS)
    if term.op in SYMBOLS or term.op in ("member", "width") or is_opaque or not term.free:
        return
    for k in reversed(range(1 if term.op in ("bind", *_CALLS) else 0, len(term.args))):

        def put(new: Term, k: int = k) -> Term:
            if is_size(term.args[k]) and term.op not in _TAKE_ANY_SCALAR and not is_size(new):
                new = term.args[k]
            return rebuild(term.with_args(*term.args[:k], new, *term.args[k + 1 :]))

        yield from _places(term.args[k], put, term.op)


def _factors(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "matmul" else [term]


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def _product(factors: list[Term] | tuple[Term, ...]) -> Term:
    return reduce(Term.__matmul__, factors)


def _plain(term: Term, parent: str) -> Iterator[Term]:
    """A transpose, a sign, an order of factors, or a kindred operation."""
    for other in _INSTEAD.get(term.op, ()):
        if term.op != "eq" or is_scalar(term.args[0]):
            yield node(other, *term.args)
    if term.op in ("within", "kron", "implies", "iff"):
        yield node("implies" if term.op == "iff" else term.op, *term.args[::-1])
    if sort_of(term) != "matrix" or term.op == "zeros":
        return
    if term.op == "matmul" and not is_scalar(term) and parent not in ("matmul", "transpose"):
        yield _product([factor if is_scalar(factor) else factor.T for factor in reversed(_factors(term))])
    elif not is_scalar(term) and parent != "transpose" and term.op not in ("eye", "neg"):
        yield term.T
    if parent in ("add", "eq", "beside") and term is not ZERO:
        yield _negated(term)
    if term.op == "matmul" and parent != "matmul":
        factors = _factors(term)
        yield _product(factors[::-1])
        yield _product([factor.T for factor in factors])
        for a, b in islice(combinations(range(len(factors)), 2), Edits.SWAPS_OF_FACTORS):
            swapped = list(factors)
            swapped[a], swapped[b] = factors[b], factors[a]
            yield _product(swapped)
        yield from map(_product, permutations(factors) if len(factors) == 3 else ())


def _bolder(term: Term, parent: str, symbols: list[Term]) -> Iterator[Term]:
    """Another number, size or symbol; an inverse, a symmetric part or a square; a factor or a term less."""
    dims = list(filter(_is_dim, symbols))
    if term.op == "number" and term.data:
        value = term.data
        yield from map(number, dict.fromkeys([2 * value, value / 2, value + 1, value - 1, Fraction(round(value))]))
        yield from [*dims, *map(sqrt, dims)] if parent in ("mul", "le", "ge", "eq") else ()
    elif term.op in SYMBOLS and is_size(term):
        yield from [*dims, term + 1, term - 1]
    elif _is_matrix_symbol(term):
        yield from (other for other in symbols if _is_matrix_symbol(other) and shape(other) == shape(term))
    if term.op in ("inv", "power", "sqrt", "abs", "div"):
        yield term.args[0]
    if term.op == "mul":
        yield term.args[1]
    if term.op in ("add", "matmul", "hadamard") and len(term.args) == 2:
        yield from term.args
    if sort_of(term) != "matrix" or term.op == "number":
        return
    if is_scalar(term):
        yield from [node("power", term, number(2))] if term.op in ("fro", "norm_2") or _is_matrix_symbol(term) else ()
        yield from [abs_(term)] if term.op == "det" or _is_matrix_symbol(term) else ()
        yield from (node("power", -ONE, size) * term.args[0] for size in dims if term.op == "neg")
        if parent in ("le", "ge", "eq", "add"):
            yield from (scaled for size in dims for scaled in (size * term, term / size, sqrt(size) * term))
    elif shape(term)[0] is shape(term)[1] and term.op not in ("eye", "inv"):
        yield inv(term)
        doubled = term.op == "mul" and term.args[0] is number(2)
        yield term.args[1] + term.args[1].T if doubled else term + term.T
        yield (term + term.T) / 2


def edits(goal: Goal, bold: bool) -> Iterator[Term]:
    """The right side first, since that is where a paper's result stands."""
    statement, symbols = goal.statement, goal.symbols if bold else []
    for term, put, parent in islice(_places(statement, lambda new: new), Edits.PLACES):
        for new in _bolder(term, parent, symbols) if bold else _plain(term, parent):
            if new is not term:
                yield put(new)
    if bold and len(statement.args) == 2:
        written = [part for part in subterms(statement.args[1]) if _is_dim(part) or _is_matrix_symbol(part)]
        for a, b in combinations(written[: Edits.SYMBOLS_SWAPPED], 2):
            if a.op == b.op and shape(a) == shape(b):
                yield statement.with_args(statement.args[0], _swapped(statement.args[1], a, b))


def _swapped(term: Term, a: Term, b: Term) -> Term:
    """Where they are written, and not in the shapes of other symbols."""
    if term.op in SYMBOLS:
        return {a: b, b: a}.get(term, term)
    return term.with_args(*[_swapped(arg, a, b) for arg in term.args]) if term.depth < Edits.DEEPEST_SWAP else term


def numbers_changed(hypothesis: Term) -> Iterator[Term]:
    for term, put, _ in islice(_places(hypothesis, lambda new: new), Edits.PLACES):
        if term.op == "number" and term.data:
            values = [term.data - 1, term.data + 1, term.data / 2, term.data * 2]
            yield from (put(number(value)) for value in [*values, round(term.data)] if value != term.data)


def constants_changed(statement: Term) -> list[Term]:
    """The least change of a factor or a summand first. An exponent stays, since another makes another result."""
    found = []
    for term, put, parent in islice(_places(statement, lambda new: new), Edits.PLACES):
        if term.op == "number" and term.data and parent in ("add", "neg", "mul", "div", *ORDERS):
            old = term.data
            values = {old - 1, old + 1, old / 2, old * 2, Fraction(round(old))} - {old}
            found += [((abs(new - old) / (abs(new) + abs(old)), new), put(number(new))) for new in values]
    return [new for _, new in sorted(found, key=lambda pair: pair[0])]


def nearest_constants(statement: Term) -> list[Term]:
    """With a neighbour or a usual constant in the place of a number, the nearest in ratio first."""
    found = []
    for term, put, parent in islice(_places(statement, lambda new: new), Edits.PLACES):
        if term.op == "number" and (old := term.data) and parent in ("add", "neg", "mul", "div", "eq", *ORDERS):
            sizes = {abs(old) - 1, abs(old) + 1, abs(old) / 2, abs(old) * 2, *_USUAL_CONSTANTS} - {abs(old)}
            ratios = [size / abs(old) for size in sorted(sizes) if size > 0]
            found += [(max(ratio, 1 / ratio), put(number(ratio * old))) for ratio in ratios]
    return [new for _, new in sorted(found, key=lambda pair: pair[0])]


def counts_changed(goal: Goal) -> Iterator[Term]:
    """With another count, as `k - 1` for `k` or `m - n` for `m - 1`, or with a side that is scaled by one."""
    statement, dims = goal.statement, list(filter(_is_dim, goal.symbols))
    for term, put, parent in islice(_places(statement, lambda new: new), Edits.PLACES):
        if parent not in _TAKE_ANY_SCALAR and parent != "power":
            continue
        if _is_dim(term):
            yield from map(put, [term - 1, term + 1, *dims, node("power", term, number(2)), sqrt(term)])
        elif term.op in ("power", "sqrt") and _is_dim(term.args[0]) or term.op == "div" and _is_dim(term.args[1]):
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
    for term, put, _ in islice(_places(statement, lambda new: new), Edits.PLACES):
        parts = [part for _, part in summands(term)] if term.op == "add" else []
        if len(parts) == len(term.args) == 2 and all(_is_matrix_symbol(part) and is_scalar(part) for part in parts):
            yield from map(put, term.args)
        elif term.op in _CALLS and len(term.args) == 2 and shape(term) == shape(term.args[1]):
            yield put(term.args[1])


def times_a_size(goal: Goal) -> Iterator[Term]:
    """A summand of a bound that holds only in one variable."""
    sides = [side for symbol in goal.symbols if has_matrices(symbol) for side in kind_of(symbol).sides(symbol)]
    for term, put, parent in islice(_places(goal.statement, lambda new: new), Edits.PLACES):
        if parent in ("add", *ORDERS) and term.op in ("mul", "div") and is_scalar(term):
            yield from (put(with_coefficient(size, term)) for size in dict.fromkeys(filter(_is_dim, sides)))


def tidied(statement: Term) -> Term:
    """Without the factors 1 and the summands 0 that an edit has left."""

    def tidy(term: Term) -> Term:
        neutral = {"mul": ONE, "div": ONE, "add": ZERO}.get(term.op)
        if len(term.args) == 2 and term.args[1] is neutral:
            return term.args[0]
        return term.args[1] if len(term.args) == 2 and term.args[0] is neutral and term.op != "div" else term

    return rewrite(statement, tidy)


def bounds_a_run(goal: Goal) -> bool:
    """For every number of steps. A larger constant then often just puts off the first failure."""
    has_a_horizon = any(s.op in ("sequence", "random_sequence") and depth_of(s).free for s in goal.symbols)
    return has_a_horizon and goal.statement.op in ORDERS


def is_idle(statement: Term) -> bool:
    """Whether an edit has set a term against itself."""
    for part in subterms(statement):
        if part.op == "div" and part.free and part.args[0] is part.args[1]:
            return True
        if part.op in ("eq", "le", "ge", "within", "add"):
            cores = [core for arg in part.args for _, core in summands(arg) if core.free]
            if len(cores) == 2 and cores[0] is cores[1]:
                return True
    return False


def scalars_exchanged(goal: Goal) -> Iterator[Term]:
    """The statement with one scalar symbol in the place of another, as `mu` for `L`."""
    scalars = [symbol for symbol in goal.symbols if _is_matrix_symbol(symbol) and is_scalar(symbol)]
    for term, put, _ in islice(_places(goal.statement, lambda new: new), Edits.PLACES):
        yield from (put(other) for other in scalars if term in scalars and other is not term)


def halved_or_doubled(statement: Term) -> Iterator[Term]:
    """A product among the summands, which may lack a factor that is not written at all."""
    for term, put, parent in islice(_places(statement, lambda new: new), Edits.PLACES):
        if parent in ("add", "neg", *ORDERS) and term.op in ("mul", "div", "power", "inner") and not is_size(term):
            halved = term.args[0] / (2 * term.args[1]) if term.op == "div" else term / 2
            yield from (put(halved), put(with_coefficient(number(2), term)))


def summands(term: Term, factor: Fraction = Fraction(1)) -> list[tuple[Fraction, Term]]:
    """The term as a sum, each part with its written coefficient."""
    op, args = term.op, term.args
    if op == "add":
        return [part for arg in args for part in summands(arg, factor)]
    if op == "neg":
        return summands(args[0], -factor)
    if op == "number":
        return [(factor * term.data, ONE)] if term.data else []
    if op == "mul" and args[1].op == "number":
        args = args[::-1]
    if op in ("mul", "matmul", "div") and not (op == "div" and args[1].op == "number"):
        first = summands(args[0])
        if len(first) == 1 and args[0].op != "add":
            coefficient, rest = first[0]
            return [(factor * coefficient, args[1] if rest is ONE and op == "mul" else term.with_args(rest, args[1]))]
    elif op == "div" and args[1].data:
        inner = summands(args[0]) if args[0].op != "add" else [(Fraction(1), args[0])]
        return [(factor * coefficient / args[1].data, part) for coefficient, part in inner]
    return [] if op == "zeros" else [(factor, term)]


def combination(parts: list[tuple[Fraction, Term]]) -> Term:
    def scaled(size: Fraction, part: Term) -> Term:
        if part is ONE or size == 1:
            return number(size) if part is ONE else part
        return part / (1 / size) if size.numerator == 1 else with_coefficient(number(size), part)

    signed = [scaled(size, part) if size > 0 else -scaled(-size, part) for size, part in parts if size]
    return total(signed) if signed else ZERO


def with_coefficient(coefficient: Term, term: Term) -> Term:
    """Written without brackets around a product."""
    if term.op in ("mul", "matmul", "div"):
        return term.with_args(with_coefficient(coefficient, term.args[0]), term.args[1])
    return coefficient if term is ONE else coefficient * term


def _against_zero(relation: Op) -> Callable[[Term], Term]:
    return lambda term: relation(term, zeros_like(term))


def hypotheses(goal: Goal) -> Iterator[list[list[Term]]]:
    """Ladders of hypotheses, each from weak to strong. A rung is a list of statements to assume together."""
    statement, symbols = goal.statement, [symbol for symbol in goal.symbols if symbol in goal.statement.free]
    dims = list(filter(_is_dim, symbols))
    for a, b in combinations(dims, 2):
        yield from ([[ge(a, b)]], [[le(a, b)]])
    for a, b in combinations(dims, 2):
        yield [[eq(a, b)]]
    yield from ([[ge(size, 2)], [ge(size, 3)]] for size in dims)

    def everywhere(symbol: Term, make: Callable[[Term], Term]) -> Term:
        if _is_matrix_symbol(symbol):
            return make(symbol)
        position = fresh(index("i", first_of(symbol), depth_of(symbol)), statement)
        written = [part for part in subterms(statement) if part.op == "index" and part.args == position.args]
        position = written[0] if written else position
        return node("for_all", bind(position, make(member(symbol, position))))

    sides = {symbol: found for symbol in symbols if has_matrices(symbol) and (found := kind_of(symbol).sides(symbol))}
    matrices = list(sides)
    squares = [symbol for symbol in matrices if sides[symbol][0] is sides[symbol][1] is not ONE]
    oblongs = [symbol for symbol in matrices if symbol not in squares and ONE not in sides[symbol]]
    for symbol in matrices:
        if sides[symbol] == (ONE, ONE):
            yield [[everywhere(symbol, _against_zero(sign))] for sign in (ne, ge, gt)]
        elif symbol in squares:
            yield [[everywhere(symbol, make)] for make in (symmetric, psd)]
    for a, b in combinations([symbol for symbol in squares if _is_matrix_symbol(symbol)], 2):
        if shape(a) == shape(b):
            yield [[eq(a @ b, b @ a)]]
    for symbol in matrices:
        ladder = (invertible, pd) if symbol in squares else (full_rank if symbol in oblongs else _against_zero(ne),)
        yield [[everywhere(symbol, make)] for make in ladder]
    if len(squares) > 1:
        yield [[everywhere(symbol, invertible) for symbol in squares]]
        yield [[everywhere(symbol, make) for symbol in squares] for make in (symmetric, psd, pd)]
    for symbol in symbols:
        if isinstance(kind_of(symbol), Chain) and not is_size(symbol.args[1]):
            yield [[everywhere(symbol, lambda layer: eq(*shape(layer)))]]
    if 0 < len(oblongs) <= 2:
        ranks = [everywhere(symbol, full_rank) for symbol in oblongs]
        for ways in product((ge, le), repeat=len(oblongs)):
            yield [[*ranks, *[way(*sides[symbol]) for way, symbol in zip(ways, oblongs, strict=True)]]]
    yield from ([[everywhere(symbol, orthogonal)]] for symbol in squares)
    for symbol in oblongs:
        yield [[everywhere(symbol, lambda a: eq(a.T @ a, eye(shape(a)[1])))]]
        yield [[everywhere(symbol, lambda a: eq(a @ a.T, eye(shape(a)[0])))]]
    for size in dims:
        yield [[le(size, bound)] for bound in (4, 3, 2)]
