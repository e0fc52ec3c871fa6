"""Reading by the operations' own notation, and the superscripts and products that they are joined by."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from proofcheck.core.signature import Op, columns, is_scalar, rows, shape, sort_of
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.functions import convex_set
from proofcheck.language.latex.formulas.letters import part_of
from proofcheck.language.latex.formulas.notations import Arguments, Notation, is_transpose, notations_above
from proofcheck.language.latex.formulas.symbols import member, side
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined
from proofcheck.language.slips import LARGEST_EXPONENT

Candidate = tuple[Notation, Arguments]
_HALF = Fraction(1, 2)
_ALSO_OF_ALL_ENTRIES = ("norm_1", "norm_inf")
_ALWAYS_SCALAR = frozenset(["fro", "norm_1", "norm_2", "norm_inf", "norm_nuclear", "trace", "det", "inner", "rank"])


def by_notation(attempt: Attempt, candidates: Sequence[Candidate], written: str) -> Term:
    """One of the operations that are written so. Several that apply are a doubt."""
    start = len(attempt.choices.trail)
    values: dict[tuple[Node, str], Term] = {}
    with_arguments = [(notation, arguments_of(attempt, notation.op, found, values)) for notation, found in candidates]
    term = _chosen(attempt, with_arguments, written)
    if term.op in _ALWAYS_SCALAR:
        del attempt.choices.trail[start:]
    return term


def _chosen(attempt: Attempt, candidates: list[tuple[Notation, list[Term]]], written: str) -> Term:
    """A spelling with a condition that holds displaces those without one."""
    special = [(own, args) for own, args in candidates if own.spelling.when and own.spelling.when(*args)]
    special = [(own, args) for own, args in special if own.op.name != "det" or not _is_outer_product(args[0])]
    options = {
        own.op.name: args for own, args in reversed(special or [x for x in candidates if not x[0].spelling.when])
    }
    if not options:
        raise attempt.conflict(lambda: f"{written} does not apply to an argument of that shape")
    names = list(dict.fromkeys(own.op.name for own, _ in special or candidates if own.op.name in options))
    name = attempt.pick(("notation", *names), names, written)
    if name in _ALSO_OF_ALL_ENTRIES and ONE not in shape(matrix := options[name][0]):
        ways = ["the norm of the operator", "the norm of all entries"]
        if attempt.pick(("norm of a matrix", name), ways, written) == ways[1]:
            return attempt.make(name, attempt.make("vec", matrix))
    return attempt.make(name, *options[name])


def _is_outer_product(term: Term) -> bool:
    """Its determinant is 0, so bars around it are a slip for those around an inner product."""
    return term.op == "matmul" and (columns(term.args[0]) is ONE or any(map(_is_outer_product, term.args)))


def arguments_of(attempt: Attempt, op: Op, written: Arguments, values: dict[tuple[Node, str], Term]) -> list[Term]:
    """A size that is not written is inferred, and a factor that is not written is 1."""
    sorts = [sort for sort in op.takes.split() if not sort.endswith("*")]
    args = []
    for place, sort in enumerate(sorts):
        part = written.get(place)
        if part is None:
            args.append(attempt.unknown() if sort == "size" else ONE)
            continue
        if (part, sort) not in values:
            values[part, sort] = _argument(attempt, part, sort, is_side=op.name in ("commutation", "unvec"))
        args.append(values[part, sort])
    return args


def _argument(attempt: Attempt, written: Node, sort: str, is_side: bool) -> Term:
    if sort == "size":
        return side(attempt, written) if is_side else attempt.integer(written)
    if sort == "function":
        return attempt.function(written)
    if sort == "set":
        return convex_set(attempt, written)
    if sort == "family" and written.kind is Kind.LETTER:
        return member(attempt, f"{written.text}_", ONE).args[0]
    if sort == "variable" or sort.endswith("|path"):
        if (variable := attempt.value(written)).op not in ("var", "member"):
            raise attempt.conflict(lambda: f"{written.latex} is no variable")
        return variable
    if sort not in ("matrix", "statement", "subspace"):
        raise Unreadable(Why.BEYOND, f"{written.latex} is not read as a whole {sort}")
    return attempt.value(written, sort)


def with_scripts(attempt: Attempt, term: Term, factor: Node) -> Term:
    """The scripts of brackets, on what they hold. A transpose or an inverse is taken before an entry is."""
    if factor.below is EMPTY:
        return raised(attempt, term, factor.above)
    if sort_of(term) != "matrix":
        raise Unreadable(Why.BEYOND, f"{factor.latex} has a subscript on what is no value")
    if factor.below.is_word("+"):
        return raised(attempt, attempt.make("relu", term), factor.above)
    is_first = is_transpose(factor.above) or factor.above.kind is Kind.NEGATED
    if (
        is_first
        and attempt.pick("entry of inverse", ["of the inverse", "inverted"], "an entry with a superscript")
        != "inverted"
    ):
        return part_of(attempt, raised(attempt, term, factor.above), factor.below)
    return raised(attempt, part_of(attempt, term, factor.below), factor.above)


def raised(attempt: Attempt, base: Term, above: Node) -> Term:
    if above is EMPTY:
        return base
    if sort_of(base) != "matrix":
        fitting = [own.op.name for own in notations_above(above) if own.op.takes == sort_of(base)]
        if not fitting:
            raise Unreadable(Why.BEYOND, f"the superscript {above.latex} stands on what is no value")
        return attempt.make(fitting[0], base)
    if above.is_letter("T") and attempt.problem.counts_with_t and _is_power_of(attempt, base):
        return power(attempt, base, attempt.value(above))
    if above.is_word("+") and columns(base) is ONE:
        options = ["the positive part", "the pseudo-inverse"]
        if attempt.pick("plus", options, "the superscript +") == options[0]:
            return attempt.make("relu", base)
    if base.op == "transpose" and base.args[0].op == "rows" and is_transpose(above):
        return base.args[0]
    if notations := [own for own in notations_above(above) if own.op.takes == "matrix"]:
        return _chosen(attempt, [(notation, [base]) for notation in notations], f"the superscript {above.latex}")
    if above.kind is Kind.NEGATED and is_transpose(above.parts[0]) and not (is_scalar(base) and above.letters):
        return attempt.make("transpose", attempt.make("inv", base))
    if len(above.factors) > 1 and (notations_above(above.parts[0]) and not above.parts[0].letters):
        return raised(attempt, raised(attempt, base, above.parts[0]), joined(Kind.PRODUCT, above.parts[1:]))
    if above.kind is Kind.FENCE and above.text == "()" and above.parts[0].kind in (Kind.LETTER, Kind.NUMBER):
        raise Unreadable(Why.BEYOND, f"the superscript {above.latex} has no meaning on an expression")
    return power(attempt, base, attempt.scalar(above))


def _is_power_of(attempt: Attempt, base: Term) -> bool:
    """Where T counts steps, `^T` is a power of a scalar, and may be one of a square matrix."""
    if is_scalar(base):
        may_be_vector = base.op == "matmul" or (base.op == "var" and len(base.data.split("_")[0]) == 1)
        options = ["a transpose", "a power"] if may_be_vector else ["a power", "a transpose"]
        return attempt.pick(("T", *options), options, "the superscript T" if may_be_vector else "") == "a power"
    if ONE in shape(base):
        return False
    return attempt.pick("T on a matrix", ["a transpose", "a power"], "the superscript T") == "a power"


def power(attempt: Attempt, base: Term, exponent: Term) -> Term:
    exponent = as_number(exponent)
    if exponent.op == "number" and abs(exponent.data) > LARGEST_EXPONENT:
        raise Unreadable(Why.BEYOND, "an exponent is too large")
    if is_size(exponent):
        return attempt.make("power", base, canonical(exponent))
    if exponent.op == "number" and exponent.data == _HALF:
        return attempt.make("sqrt" if is_scalar(base) else "sqrtm", base)
    return attempt.make("real_power" if exponent.op == "number" else "any_power", base, exponent)


def as_number(term: Term) -> Term:
    return -as_number(term.args[0]) if term.op == "neg" and as_number(term.args[0]).op == "number" else term


def quotient(attempt: Attempt, above: Term, below: Term) -> Term:
    if above.op == below.op == "number" and below.data:
        return number(above.data / below.data)
    return attempt.make("div", above, below)


def product(attempt: Attempt, factors: Sequence[Term]) -> Term:
    """In the order written. A run such as `x^T A y` that follows a matrix is a scalar that multiplies it."""
    runs = [factors[0]]
    for factor in factors[1:]:
        starts_a_scalar = rows(factor) is ONE and columns(factor) is not ONE and columns(runs[-1]) is not ONE
        if starts_a_scalar:
            runs.append(factor)
            continue
        runs[-1] = _times(attempt, runs[-1], factor)
        while len(runs) > 1 and is_scalar(runs[-1]):
            runs[-2:] = [_times(attempt, *runs[-2:])]
    while len(runs) > 1:
        runs[-2:] = [attempt.make("matmul", *runs[-2:])]
    return runs[0]


def _times(attempt: Attempt, left: Term, right: Term) -> Term:
    if is_scalar(left):
        return node("mul", left, right)
    return node("mul", right, left) if is_scalar(right) else attempt.make("matmul", left, right)


def like(term: Term, model: Term) -> Term:
    """A plain 0 takes the model's shape."""
    return node("zeros", *shape(model)) if term is ZERO and not is_scalar(model) else term
