"""The meaning of relations, connectives and quantifiers."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from proofcheck.core.meaning.extrema import EXTREMA
from proofcheck.core.signature import OPS, columns, is_scalar, rows, shape, sort_of
from proofcheck.core.symbols import index
from proofcheck.core.terms import ONE, ZERO, Term, bind, node, number
from proofcheck.language.inference.searching import LAST_RESORT
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.chance import LAWS, LAWS_BY_SIGN, normal_law, stated_law
from proofcheck.language.latex.formulas.chance_marks import is_event
from proofcheck.language.latex.formulas.expressions import matching, spread
from proofcheck.language.latex.formulas.extremes import (
    extremum,
    for_all_that_meet,
    is_extreme,
    is_whole_extreme,
    running,
    with_whole_objective,
)
from proofcheck.language.latex.formulas.functions import convex_set
from proofcheck.language.latex.formulas.indexed import bound_index
from proofcheck.language.latex.formulas.knowledge import Sort, is_interval, is_sphere, range_of, space_of
from proofcheck.language.latex.formulas.names import name_of
from proofcheck.language.latex.formulas.operations import arguments_of, by_notation, like
from proofcheck.language.latex.formulas.orders import expansion
from proofcheck.language.latex.formulas.problem import optimisation_in
from proofcheck.language.latex.formulas.survey import INEQUALITIES, USUAL_INDICES
from proofcheck.language.latex.formulas.symbols import new_index, sides_of
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, relation

_EQUATIONS = {"=": "eq", ":=": "eq", "=:": "eq", r"\ne": "ne"}
_LOEWNER = {r"\succeq": r"\ge", r"\succ": ">", r"\preceq": r"\le", r"\prec": "<"}
_CONNECTIVES = {"and": "and", "or": "or", r"\implies": "implies", r"\iff": "iff"}
_NO_CLAIMS = {r"\approx": "an approximation", r"\propto": "a proportionality"}
_NO_CLAIMS |= {r"\mid": "a conditional", r"\to": "a limit or a map", r"\gets": "an assignment", "!=": "a demand"}
_NO_CLAIMS |= {"d=": "an equality in distribution"}
_NO_CLAIMS |= {sign: "a bound up to a constant" for sign in (r"\lesssim", r"\gtrsim", r"\ll", r"\gg", r"\asymp")}
_NEGATED = {rf"\not{sign}": sign for sign in (*INEQUALITIES, *_LOEWNER)}
_OF_MATRICES = "the order of matrices"
_LARGEST_SET = 8
TRUE = node("eq", ZERO, ZERO)
"""What a bare declaration says."""


def statement_value(attempt: Attempt, written: Node) -> Term:
    if written.kind is Kind.CALL and written.text in LAWS:
        return stated_law(attempt, written.text, written.parts)
    if written.kind is Kind.CALL:
        name = "minimizer_over" if written.text == "minimizer" and len(written.parts) == 3 else written.text
        return attempt.make(name, *arguments_of(attempt, OPS[name], dict(enumerate(written.parts)), {}))
    if written.kind is Kind.QUANTIFIED:
        return _quantified(attempt, written)
    if written.kind is Kind.CONNECTIVE:
        if written.text in ("and", "or") and not any(map(is_event, written.parts)) and written.tokens:  # `a \wedge b`
            return attempt.make("minimum" if written.text == "and" else "maximum", *map(attempt.value, written.parts))
        parts = [attempt.value(part, "statement") for part in written.parts]
        if written.text == r"\impliedby":
            return node("implies", *parts[::-1])
        return all_of(parts) if written.text == "and" else node(_CONNECTIVES[written.text], *parts)
    if written.text in LAWS_BY_SIGN:
        return stated_law(attempt, LAWS_BY_SIGN[written.text], [x for side in written.parts for x in side.items])
    left, right = map(with_whole_objective, written.parts)
    written = written if (left, right) == written.parts else relation(left, written.text, right)
    if left.kind is Kind.LIST or (right.kind is Kind.LIST and not range_of(right)):
        lefts, rights = ([item for item in side.items if not item.is_word(r"\dots")] for side in (left, right))
        has_numbers = any(item.kind is Kind.NUMBER for items in (lefts, rights) if items[1:] for item in items)
        if (
            min(len(lefts), len(rights)) > 1
            or has_numbers
            or any(item.is_word(r"\dots") for item in left.items + right.items)
        ):
            if written.text == r"\in" and space_of(right) and right.below is EMPTY and not is_interval(right):
                return TRUE
            raise Unreadable(Why.BEYOND, f"{written.latex} relates lists")
        return all_of([attempt.value(relation(a, written.text, b), "statement") for a in lefts for b in rights])
    return _relation(attempt, written)


def all_of(statements: list[Term]) -> Term:
    return reduce(OPS["and"], [statement for statement in statements if statement is not TRUE] or [TRUE])


def _relation(attempt: Attempt, written: Node) -> Term:
    sign, (left, right) = written.text, written.parts
    if sign in _NO_CLAIMS:
        raise Unreadable(Why.BEYOND, f"it is {_NO_CLAIMS[sign]}")
    if sign == r"\sim":
        return normal_law(attempt, left, right)
    if Kind.CASES in (left.kind, right.kind):
        return _by_cases(attempt, written)
    if sign in ("=", r"\le", r"\ge") and (pointwise := _between_extremes(attempt, written)):
        return pointwise
    if (sign == "=" or sign in INEQUALITIES) and (compared := _with_extremum(attempt, written)):
        return compared
    if sign == "=" and (expanded := expansion(attempt, written)):
        return expanded
    if sign in _NEGATED:
        return node("not", _relation(attempt, relation(left, _NEGATED[sign], right)))
    if sign in (r"\le", r"\ge") and (bound := _bound_on_extreme(attempt, written)):
        return bound
    if sign == "=" and right.text != "[]" and range_of(right) or sign == ":":
        return TRUE
    if sign in ("=", ":=", r"\in") and (optimisation := optimisation_in(right)):
        return _minimiser(attempt, left, *optimisation)
    if sign in _EQUATIONS:
        return _equation(attempt, _EQUATIONS[sign], left, right)
    if sign in INEQUALITIES or sign in _LOEWNER:
        return _order(attempt, sign, left, right)
    if sign == r"\supseteq":
        return _relation(attempt, relation(right, r"\subseteq", left))
    if sign == r"\in" and (membership := _membership(attempt, left, right)):
        return membership
    candidates = matching(written)
    if not candidates:
        raise Unreadable(Why.BEYOND, f"no statement is written with {sign}")
    # The most explicit notation is meant: `x \in \partial f(y)` is no membership of an unknown set.
    size = max(len(list(notation.pattern.walk())) for notation, _ in candidates)
    return by_notation(attempt, [x for x in candidates if len(list(x[0].pattern.walk())) == size], sign)


def _by_cases(attempt: Attempt, written: Node) -> Term:
    """The relation holds with each value, where the condition of that value does."""
    place = int(written.parts[1].kind is Kind.CASES)
    rows = [row.parts for row in written.parts[place].parts]
    conditions = [attempt.value(condition, "statement") for _, condition in rows if condition is not EMPTY]
    if not conditions or any(condition is EMPTY for _, condition in rows[:-1]):
        raise Unreadable(Why.BROKEN, "a case lacks its condition")
    conditions.append(all_of([node("not", condition) for condition in conditions]))
    other = written.parts[1 - place]
    links = [
        relation(other, written.text, value) if place else relation(value, written.text, other) for value, _ in rows
    ]
    return all_of(
        [node("implies", x, attempt.value(link, "statement")) for x, link in zip(conditions, links, strict=False)]
    )


def _between_extremes(attempt: Attempt, written: Node) -> Term | None:
    """Two extremes over the same values are related if their objectives are, at each of those."""
    left, right = (side.factors for side in written.parts)
    if min(len(left), len(right)) < 2 or not is_extreme(left[0]) or left[0].outline != right[0].outline:
        return None
    options = ["at each point", "between the extremes"]
    if attempt.pick("extremes", options, f"the relation of {left[0].latex}") != options[0]:
        return None
    objectives = [joined(Kind.PRODUCT, side[1:]) for side in (left, right)]
    attempt.caveats[f"{left[0].latex} may hold by more than its objectives at each point"] = None
    with running(attempt, left[0], objectives[0]) as (symbol, constraints):
        related = attempt.value(relation(objectives[0], written.text, objectives[1]), "statement")
    return for_all_that_meet(symbol, constraints, related)


def _with_extremum(attempt: Attempt, written: Node) -> Term | None:
    """None where no side is an extreme, and for unknown functions and chance, whose engines do better with points."""
    if not any(map(is_whole_extreme, written.parts)) or attempt.problem.survey.averages:
        return None
    try:
        sides = [extremum(attempt, side) if is_whole_extreme(side) else attempt.scalar(side) for side in written.parts]
    except Unreadable:
        return None  # It may yet be an unknown that both sides share.
    has_function = any(symbol.op in ("function", "functions", "set") for side in sides for symbol in side.free)
    is_nested = any(side.op in EXTREMA and side.args[0].args[1].op in EXTREMA for side in sides)
    if (has_function or attempt.extremes) and not is_nested:
        return None
    return node(INEQUALITIES.get(written.text, "eq"), *sides)


def _bound_on_extreme(attempt: Attempt, written: Node) -> Term | None:
    """A bound above a supremum, or below an infimum, is one on all the values."""
    low, high = written.parts[:: 1 if written.text == r"\le" else -1]
    for side, other, words in ((low, high, ("sup", "max")), (high, low, ("inf", "min"))):
        if len(side.factors) > 1 and is_extreme(side.parts[0]) and side.parts[0].base.text in words:
            objective, bound = joined(Kind.PRODUCT, side.parts[1:]), attempt.scalar(other)
            with running(attempt, side.parts[0], objective) as (symbol, constraints):
                value = attempt.scalar(objective)
            sides = (value, bound) if side is written.parts[0] else (bound, value)
            return for_all_that_meet(symbol, constraints, node(INEQUALITIES[written.text], *sides))
    return None


def _minimiser(attempt: Attempt, point: Node, operator: Node, objective: Node) -> Term:
    r"""`x^* = \arg\min_{x \in C} f(x)` says that it is one minimiser, and not that it is the only one."""
    below = attempt.problem.declared(name_of(operator.below) or "")
    if below and below.sort is Sort.SET and operator.base.text.endswith("min"):
        # `\argmin_C f` names the set and the function, and no variable.
        call = Node(Kind.CALL, "minimizer", (point, objective, operator.below))
        return statement_value(attempt, call)
    variable, home = operator.below.parts if operator.below.text == r"\in" else (operator.below, EMPTY)
    if name_of(variable) is None:
        raise Unreadable(
            Why.BEYOND, f"{operator.latex} is an optimisation problem in several variables, or with constraints"
        )
    objective = Node(Kind.NEGATED, "", (objective,)) if operator.base.text.endswith("max") else objective
    value = attempt.value(point)
    function = attempt.function(relation(variable, r"\mapsto", objective), value)
    bound, body = function.args[0].args
    if body.op == "applied" and body.args[1:] == (bound,) and bound not in body.args[0].free:
        function = body.args[0]
    space = space_of(home) if home is not EMPTY else None
    if home is EMPTY or (
        space and space.sort is not Sort.INDEX and home.base.text.startswith("R") and home.below is EMPTY
    ):
        return attempt.make("minimizer", value, function)
    return attempt.make("minimizer_over", value, function, convex_set(attempt, home))


def _equation(attempt: Attempt, name: str, left: Node, right: Node) -> Term:
    first, second = attempt.value(left, "matrix|subspace"), attempt.value(right, "matrix|subspace")
    if "subspace" in (sort_of(first), sort_of(second)):
        if sort_of(first) != sort_of(second):
            raise Unreadable(Why.BEYOND, "a subspace is compared with a value")
        same = attempt.make("same_space", first, second)
        return same if name == "eq" else node("not", same)
    if name == "eq" and not first.free and is_scalar(first) and (unit := _unit_of_rounding(attempt, right)):
        return node("lt", node("abs", attempt.make("add", first, -second)), unit)
    first, second = like(first, second), like(second, first)
    if second is ONE and not is_scalar(first):
        second = spread(attempt, second, first)
    return attempt.make(name, first, second)


def _unit_of_rounding(attempt: Attempt, written: Node) -> Term | None:
    """0.001 for 0.333, in the reading that takes it for rounded."""
    digits = written.parts[0] if written.kind is Kind.NEGATED else written
    places = len(digits.text.partition(".")[2]) if digits.kind is Kind.NUMBER else 0
    if places < 2 or attempt.pick("decimals", ["exact", "rounded"], digits.text) == "exact":
        return None
    return number(Fraction(1, 10**places))


def _order(attempt: Attempt, sign: str, left: Node, right: Node) -> Term:
    name = INEQUALITIES[_LOEWNER.get(sign, sign)]
    sides = []
    for written in (left, right):
        start = len(attempt.choices.trail)
        sides.append(attempt.value(written))
        is_plain = sign in _LOEWNER or is_scalar(sides[-1]) or "0" in (left.text, right.text)
        if not is_plain and attempt.pick("order", ["of scalars", "of arrays"], price=LAST_RESORT) == "of scalars":
            attempt.misfit(lambda: f"{sign} compares scalars, and {written.latex} is none", start)  # noqa: B023
            return node(name, *[*sides, attempt.value(right)][:2])
    first, second = sides
    if is_scalar(first) and is_scalar(second):
        return node(name, first, second)
    model = second if is_scalar(first) else first
    first, second = (side if side is ZERO or not is_scalar(side) else spread(attempt, side, model) for side in sides)
    low, high = (first, second) if name in ("le", "lt") else (second, first)
    gap = high if low is ZERO else -low if high is ZERO else attempt.make("add", high, -low)
    is_strict = name in ("lt", "gt")
    options = ["entry by entry"] if ONE in shape(gap) else [_OF_MATRICES, "entry by entry"]
    if attempt.pick("kind of order", options[:1] if sign in _LOEWNER else options, sign) == _OF_MATRICES:
        return attempt.make("pd" if is_strict else "psd", gap)
    return _of_entries(attempt, "gt" if is_strict else "ge", gap)


def _of_entries(attempt: Attempt, name: str, matrix: Term) -> Term:
    i, j = (
        ONE if size is ONE else index(attempt.unique(letter), ONE, size)
        for letter, size in (("i", rows(matrix)), ("j", columns(matrix)))
    )
    statement = node(name, node("entry", matrix, i, j), ZERO)
    for position in (j, i):
        statement = statement if position is ONE else node("for_all", bind(position, statement))
    return statement


def _membership(attempt: Attempt, left: Node, right: Node) -> Term | None:
    if is_interval(right):
        low, high = right.parts
        signs = ["<" if bracket in "()" else r"\le" for bracket in right.text]
        bounds = [relation(low, signs[0], left), relation(left, signs[1], high)]
        finite = [bound for bound, end in zip(bounds, right.parts, strict=True) if not _is_infinite(end)]
        return all_of([attempt.value(bound, "statement") for bound in finite])
    if right.kind is Kind.INFIX and right.text == r"\setminus" and _is_finite_set(right.parts[1]):
        demands = [relation(left, r"\in", right.parts[0]), *[relation(left, r"\ne", x) for x in right.parts[1].parts]]
        return all_of([attempt.value(demand, "statement") for demand in demands])
    if _is_finite_set(right):
        return reduce(OPS["or"], [node("eq", attempt.scalar(left), attempt.scalar(x)) for x in right.parts])
    if is_sphere(right):
        return node("eq", attempt.make("fro", attempt.value(left)), ONE)
    space = space_of(right)
    if space is None:
        return None
    if space.sort in (Sort.INDEX, Sort.SIZE):
        return TRUE
    marks = "".join(token.text for script in (right.below, right.above) for token in script.tokens)
    is_symmetric = right.base.text.startswith("S")
    is_positive, is_not_negative = (
        "++" in marks or marks.startswith(">"),
        "+" in marks[:1] + marks[-1:] or r"\ge" in marks,
    )
    if not (is_symmetric or is_positive or is_not_negative):
        return TRUE
    term = attempt.value(left)
    if is_symmetric:
        return attempt.make("pd" if is_positive else "psd" if is_not_negative else "symmetric", term)
    return (
        _of_entries(attempt, "gt" if is_positive else "ge", term)
        if not is_scalar(term)
        else node("gt" if is_positive else "ge", term, ZERO)
    )


def _is_finite_set(written: Node) -> bool:
    r"""As `\{-1, 1\}` is."""
    is_listed = written.kind is Kind.FENCE and written.text == "{}" and 0 < len(written.parts) <= _LARGEST_SET
    return is_listed and all(x.kind in (Kind.NUMBER, Kind.NEGATED) for item in written.parts for x in item.walk())


def _is_infinite(end: Node) -> bool:
    return any(part.is_word(r"\infty") for part in end.walk())


def _quantified(attempt: Attempt, written: Node) -> Term:
    letters, body = written.parts
    condition = letters if letters.kind is Kind.RELATION else EMPTY
    symbols = {}
    for letter in (letters.parts[0] if condition is not EMPTY else letters).items:
        name = name_of(letter)
        if name is None:
            raise Unreadable(Why.BEYOND, f"{written.text} runs over {letter.latex}, which is no letter")
        symbols[name] = _bound_symbol(attempt, name, letter, condition)
    is_universal = written.text == r"\forall"
    with attempt.binding(symbols):
        statement = attempt.value(body, "statement")
        guard = TRUE if condition is EMPTY else attempt.value(condition, "statement")
    if guard is not TRUE:
        statement = node("implies" if is_universal else "and", guard, statement)
    for symbol in reversed(symbols.values()):
        if symbol in statement.free:
            statement = node("for_all" if is_universal else "exists", bind(symbol, statement))
    return statement


def _bound_symbol(attempt: Attempt, name: str, letter: Node, condition: Node) -> Term:
    home = condition.parts[1] if condition.text in (r"\in", "=") else EMPTY
    space = space_of(home) if home is not EMPTY else None
    if space and space.sort is Sort.INDEX and space.sides[1] is not EMPTY:
        return bound_index(attempt, name, *map(attempt.integer, space.sides))
    problem = attempt.problem
    is_position = any(own == name for _, own in problem.survey.positions)
    if name in USUAL_INDICES and is_position and problem.is_integer(name):
        return new_index(attempt, attempt.unique(name), name, is_of_hypothesis=True)
    if space and space.sort in (Sort.SCALAR, Sort.VECTOR, Sort.MATRIX):
        return node("var", *sides_of(attempt, space.sort, space.sides), data=attempt.unique(name))
    if name in problem.by_name or name in attempt.bound:
        sort = attempt.pick(("point", name), [Sort.VECTOR, Sort.SCALAR, Sort.MATRIX])
        return node("var", *sides_of(attempt, sort, ()), data=attempt.unique(name))
    was_guessed = name in attempt.guessed
    symbol = attempt.value(letter)
    if not was_guessed:
        attempt.guessed.pop(name, None)
    if symbol.op != "var":
        raise Unreadable(Why.BEYOND, f"a quantifier runs over {letter.latex}, which is no variable")
    return symbol
