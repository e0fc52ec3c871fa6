"""A letter before brackets: a function that is applied, a quantity at a time, or a factor."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.signature import Shape, is_scalar, shape
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, ZERO, Term, bind, node
from proofcheck.language.latex.formulas.attempt import SERIAL, Attempt
from proofcheck.language.latex.formulas.knowledge import Declared, Sort
from proofcheck.language.latex.formulas.letters import meaning_of, spelling, unfolded
from proofcheck.language.latex.formulas.names import is_capital, is_set_as_array, name_of, stem_of
from proofcheck.language.latex.formulas.problem import Meaning, positions_of
from proofcheck.language.latex.formulas.survey import key_of, survey_of
from proofcheck.language.latex.formulas.symbols import sides_of, symbol
from proofcheck.language.latex.formulas.syntax import Kind, Node, Unreadable, Why, joined

AS_FUNCTION, AS_FACTOR, AS_LABEL = "a function", "a factor", "one quantity"
_USUAL_FUNCTIONS = frozenset(["f", "g", "h", "F", "J", "ell", "phi", "varphi", "psi", "Phi", "Psi"])
_ACTIVATIONS = frozenset(["sigma", "phi", "varphi", "psi"])
_TIMES = frozenset(["t", "k", "s", "n", "tau"])
_PATHS = frozenset("euvwxyz")
_ENTRYWISE = "entrywise"
_POINT = "point"
_MOST_ARGUMENTS = 8


def is_function(attempt: Attempt, letter: Node) -> bool:
    """Whether it is known to be one."""
    problem, name = attempt.problem, name_of(letter) or ""
    if name in attempt.bound:
        return False
    meaning = problem.by_name.get(name) or (
        problem.by_stem.get(stem_of(letter) or "") if positions_of(letter) else None
    )
    if meaning:
        return bool(meaning.parameters) or _is_made_of_functions(attempt, meaning)
    declared = problem.declared(name, key_of(letter))
    return declared.sort is Sort.FUNCTION if declared else f"{name}()" in attempt.symbols


def _is_made_of_functions(attempt: Attempt, meaning: Meaning) -> bool:
    r"""As in `F = g + h` and `f = \sum_i f_i`."""
    right = meaning.definition.right
    if any(part.kind is Kind.FENCE for part in right.walk()):
        return False
    if f"{meaning.name}_" in survey_of(right).stems and is_usual_function(meaning.name):
        return any(key == meaning.name for key, _ in attempt.problem.survey.calls)
    return any(_is_function_letter(attempt, letter) for letter in right.letters if letter != meaning.name)


def _is_function_letter(attempt: Attempt, letter: str) -> bool:
    problem = attempt.problem
    declared, meaning = problem.declared(letter, f"{letter}_"), problem.by_name.get(letter)
    if declared or meaning:
        return bool(meaning and meaning.parameters) or bool(declared and declared.sort is Sort.FUNCTION)
    return letter in ("f", "g", "h") and any(key.rstrip("_") in (letter, "F") for key, _ in problem.survey.calls)


def role_before_brackets(attempt: Attempt, letter: Node, brackets: Node) -> str:
    arguments = brackets.base.parts
    if is_function(attempt, letter):
        return AS_FUNCTION
    problem, name, key = attempt.problem, name_of(letter) or "", key_of(letter)
    survey = problem.survey
    is_one_letter = len(arguments) == 1 and (name_of(arguments[0]) or arguments[0].kind is Kind.NUMBER)
    is_no_factor = bool(is_one_letter) or len(arguments) != 1
    inside = {argument for own, argument in survey.calls if own == key}
    is_no_factor = is_no_factor or (_is_next_time(arguments[0]) and _is_timed(attempt, key, inside))
    if name in attempt.bound or (problem.is_known(name) and not is_no_factor):
        return AS_FACTOR
    is_at_one_time = len(inside) == 1 and inside <= _TIMES
    is_at_one_time = is_at_one_time and not survey.variables and inside.isdisjoint(attempt.bound)
    is_at_one_time = is_at_one_time and all(inside.isdisjoint(x.parameters) for x in problem.by_name.values())
    is_at_one_time = is_at_one_time and inside.isdisjoint(survey.bound)
    if is_at_one_time and letter.base.text not in _USUAL_FUNCTIONS:
        return AS_LABEL
    if name in problem.by_name:
        reason = f"{spelling(letter)} is defined as a value, and is used as a function"
        raise Unreadable(Why.UNRESOLVED, reason, problem.by_name[name].definition)
    if is_no_factor:
        return AS_FUNCTION
    is_likely = key not in survey.uncalled and (is_usual_function(letter.base.text) or inside != {""})
    is_inverted = brackets.above.kind is Kind.NEGATED and any(map(is_capital, brackets.base.letters))
    is_likely = is_likely and not (is_inverted and inside == {""})  # As in `\sigma (A + B)^{-1}`.
    options = [AS_FUNCTION, AS_FACTOR] if is_likely else [AS_FACTOR, AS_FUNCTION]
    is_doubtful = is_likely and inside == {""} and f"{key}_prime" not in survey.stems
    return attempt.pick(
        ("brackets", key), options, f"{spelling(letter)} before brackets" if is_doubtful else "", price=3
    )


def is_usual_function(name: str) -> bool:
    return name.split("_")[0] in _USUAL_FUNCTIONS or name.endswith("_cal") or name == "sigma"


def _is_next_time(argument: Node) -> bool:
    """As `t + 1` is."""
    return argument.kind is Kind.SUM and argument.parts[0].is_letter(*_TIMES) and len(argument.letters) == 1


def _is_timed(attempt: Attempt, key: str, arguments: set[str]) -> bool:
    """Whether `W(t + 1)` is an iterate: `W(t)` is there too, or W is a matrix, which no scalar is set after."""
    declared = attempt.problem.declared(key)
    return not arguments.isdisjoint(_TIMES) or bool(declared and declared.sort in (Sort.VECTOR, Sort.MATRIX))


def applied(attempt: Attempt, letter: Node, arguments: Sequence[Node]) -> Term:
    start = len(attempt.choices.trail)
    points = [attempt.value(argument) for argument in (*arguments, *drawn_label(attempt, letter))]
    if found := meaning_of(attempt, letter):
        may_spread = len(points) == 1 == len(found[0].parameters) and not is_scalar(points[0])
        if may_spread and attempt.pick(("applied", found[0].name), ["to the whole", _ENTRYWISE], price=2) == _ENTRYWISE:
            return call(attempt, function_term(attempt, letter, ONE), points)
        return _at(attempt, *found, points)
    function = unknown_function(attempt, letter, points)
    term = call(attempt, function, points)
    if is_scalar(term):  # Its shape rests on the function alone.
        own = attempt.symbols[_entry_of(attempt, letter)][1]
        attempt.choices.trail[start:] = own
    return term


def drawn_label(attempt: Attempt, letter: Node) -> list[Node]:
    """The subscript of `f_{i_t}`, which is a further argument, so that the function can vary with a random draw."""
    is_drawn = letter.below.base.text in attempt.problem.drawn_labels and not meaning_of(attempt, letter)
    return [letter.below] if is_drawn else []


def call(attempt: Attempt, function: Term, points: list[Term]) -> Term:
    shapes = argument_shapes(function)
    if len(shapes) != len(points):
        raise Unreadable(Why.BEYOND, "one function is applied to different numbers of arguments")
    points = [node("zeros", *s) if p is ZERO and s != (ONE, ONE) else p for p, s in zip(points, shapes, strict=True)]
    on_entries = shapes == [(ONE, ONE)] and is_scalar(function) and not is_scalar(points[0])
    return attempt.make("applied_on_entries" if on_entries else "applied", function, *points)


def _at(attempt: Attempt, meaning: Meaning, positions: dict[str, Term], points: list[Term]) -> Term:
    if not meaning.parameters and len(points) == 1:
        return unfolded(
            attempt, meaning, positions | {_POINT: points[0]}, _applied_throughout(attempt, meaning.definition.right)
        )
    if len(points) not in (meaning.fewest_arguments, len(meaning.parameters)):
        reason = f"{meaning.definition.left.latex} is used with another number of arguments"
        raise Unreadable(Why.UNRESOLVED, reason, meaning.definition)
    if survey_of(meaning.definition.right).averages and not _is_bound(points):
        # A random argument is not averaged over by an expectation within the definition.
        if len(points) > 1:
            reason = f"{meaning.definition.left.latex} is an expectation with several arguments"
            raise Unreadable(Why.BEYOND, reason, meaning.definition)
        point = var(attempt.unique(meaning.parameters[0]), *shape(points[0]))
        body = unfolded(attempt, meaning, positions | {meaning.parameters[0]: point})
        return attempt.make("applied", node("function_of", bind(point, body)), points[0])
    return unfolded(attempt, meaning, positions | dict(zip(meaning.parameters, points, strict=False)))


def _is_bound(points: list[Term]) -> bool:
    return all(point.op == "var" and SERIAL in point.data for point in points)


def _applied_throughout(attempt: Attempt, written: Node) -> Node:
    """`g(point) + h(point)` for `g + h`."""
    if written.base.kind is Kind.LETTER and _is_function_letter(attempt, written.base.text):
        return Node(Kind.PRODUCT, "", (written, Node(Kind.FENCE, "()", (Node(Kind.LETTER, _POINT),))))
    if written.kind in (Kind.SUM, Kind.NEGATED, Kind.PRODUCT, Kind.FRACTION, Kind.FENCE):
        parts = [_applied_throughout(attempt, part) for part in written.parts]
        if written.kind is Kind.PRODUCT:
            return joined(Kind.PRODUCT, [factor for part in parts for factor in part.factors])
        return Node(written.kind, written.text, tuple(parts), written.tokens)
    return written


def is_map(written: Node) -> bool:
    return written.text == "()" and len(written.parts) == 1 and written.parts[0].text == r"\mapsto"


def applied_map(attempt: Attempt, written: Node, point: Term) -> Term:
    options = ["to the whole", _ENTRYWISE]
    is_whole = is_scalar(point) or attempt.pick(("applied", written), options, "a map on a matrix") != _ENTRYWISE
    return call(attempt, function_term(attempt, written, point if is_whole else ONE), [point])


def function_term(attempt: Attempt, written: Node, like: Term | None) -> Term:
    """A function's letter, a sum of such, or a map such as `x \\mapsto f(Ax)`."""
    if written.kind is Kind.FENCE and written.text == "()" and len(written.parts) == 1:
        return function_term(attempt, written.parts[0], like)
    if written.kind is Kind.RELATION and written.text == r"\mapsto" and (name := name_of(written.parts[0])):
        point = _point(attempt, name, like)
        with attempt.binding({name: point}):
            return node("function_of", bind(point, attempt.value(written.parts[1])))
    if len(written.factors) == 2 and written.parts[0].is_word(r"\nabla"):
        return attempt.make("gradient_of", function_term(attempt, written.parts[1], like), ONE)
    if name_of(written) is None:
        point = _point(attempt, "x", like)
        with attempt.binding({_POINT: point}):
            body = attempt.value(_applied_throughout(attempt, written))
        if point not in body.free:
            raise Unreadable(Why.UNRESOLVED, f"{written.latex} is not known to be a function")
        return node("function_of", bind(point, body))
    found = meaning_of(attempt, written)
    if found is None:
        return unknown_function(attempt, written, [like] if like else [])
    if found[0].fewest_arguments > 1 or not is_function(attempt, written):
        reason = f"{written.latex} is not defined as a function of one argument"
        raise Unreadable(Why.UNRESOLVED, reason, found[0].definition)
    point = _point(attempt, (*found[0].parameters, "x")[0], like)
    return node("function_of", bind(point, _at(attempt, *found, [point])))


def _point(attempt: Attempt, name: str, like: Term | None) -> Term:
    return var(
        attempt.unique(name), *(shape(like) if like else some_shape(attempt, name, attempt.problem.declared(name)))
    )


def some_shape(attempt: Attempt, name: str, declared: Declared | None) -> Shape:
    if declared and declared.sort in (Sort.VECTOR, Sort.MATRIX, Sort.SCALAR):
        return sides_of(attempt, declared.sort, declared.sides)
    sorts = [Sort.MATRIX, Sort.VECTOR, Sort.SCALAR] if is_capital(name) else [Sort.VECTOR, Sort.SCALAR, Sort.MATRIX]
    return sides_of(attempt, attempt.pick(("point", name), sorts), ())


def _entry_of(attempt: Attempt, letter: Node) -> str:
    """Its name among the attempt's symbols."""
    if drawn_label(attempt, letter):
        return f"{stem_of(letter)}_drawn()"
    is_numbered = key_of(letter) in attempt.problem.numbered and len(positions_of(letter)) == 1
    is_numbered = is_numbered and attempt.problem.is_position(positions_of(letter)[0])
    return f"{key_of(letter) if is_numbered else name_of(letter)}()"


def unknown_function(attempt: Attempt, letter: Node, points: Sequence[Term]) -> Term:
    """It takes what it is first applied to, unless it is declared."""
    if len(points) > _MOST_ARGUMENTS:
        raise Unreadable(Why.BEYOND, f"{spelling(letter)} has more than {_MOST_ARGUMENTS} arguments")
    entry = _entry_of(attempt, letter)
    name, is_numbered = entry.removesuffix("()"), entry.endswith("_()")
    declared = attempt.problem.declared(name_of(letter) or "", key_of(letter))
    start = len(attempt.choices.trail)

    def new() -> Term:
        attempt.spellings.setdefault(name, spelling(letter.base if is_numbered else letter))
        if declared is None or declared.sort is not Sort.FUNCTION:
            attempt.guessed[name] = Sort.FUNCTION
        sides = _signature(attempt, letter, declared, points)
        return (
            node("functions", attempt.unknown(), *sides, data=name)
            if is_numbered
            else node("function", *sides, data=name)
        )

    is_new = entry not in attempt.symbols
    found = attempt.remembered(entry, new)
    if is_new and points:  # Its shape rests on that of its first argument too.
        attempt.symbols[f"{entry} at"] = (
            found,
            list(dict.fromkeys(attempt.choices.trail[max(start - _MOST_ARGUMENTS, 0) :])),
        )
    elif f"{entry} at" in attempt.symbols:
        attempt.choices.trail += attempt.symbols[f"{entry} at"][1]
    if not is_numbered:
        return found
    return attempt.make("nth_function", found, attempt.integer(positions_of(letter)[0]))


def _signature(attempt: Attempt, letter: Node, declared: Declared | None, points: Sequence[Term]) -> list[Term]:
    key, base = key_of(letter), letter.base.text
    is_declared = declared is not None and declared.sort is Sort.FUNCTION
    if declared and is_declared and declared.argument and len(points) <= 1:
        takes = [sides_of(attempt, declared.argument, declared.sides)]
    elif points and ZERO not in points:
        takes = [shape(point) for point in points]
    elif len(points) == 1 and not _takes_arrays(attempt, key):
        takes = [sides_of(attempt, attempt.pick(("point", key), [Sort.SCALAR, Sort.VECTOR, Sort.MATRIX]), ())]
    else:
        takes = [some_shape(attempt, f"{key}{place}".lower(), None) for place in range(max(len(points), 1))]
    stated = declared.values if declared and is_declared else declared
    if stated:
        values = sides_of(attempt, stated.sort, stated.sides)
    else:
        advised = attempt.problem.advice.get(f"{name_of(letter)}()") or attempt.problem.advice.get(f"{key}()")
        first = advised or _likeliest_values(attempt, letter, is_of_scalar=takes == [(ONE, ONE)])
        options: list[Sort | str] = list(dict.fromkeys([first, Sort.SCALAR, Sort.VECTOR, Sort.MATRIX]))
        if len(takes) == 1 and takes != [(ONE, ONE)]:
            options.insert(0 if base == "sigma" else 1 if base in _ACTIVATIONS else len(options), _ENTRYWISE)
        picked = attempt.pick(("values", key), options, price=5)
        if not isinstance(picked, Sort):
            return [ONE] * 4
        values = sides_of(attempt, picked, ())
    return [*values, *[size for sides in takes for size in sides]]


def _takes_arrays(attempt: Attempt, key: str) -> bool:
    """For a function that is first met at 0: whether it has a gradient, or an argument that looks like an array."""
    problem, survey = attempt.problem, attempt.problem.survey
    points = [point for function, point in survey.calls if function == key and point]
    is_declared = any((declared := problem.declared(x)) and declared.sort is not Sort.SCALAR for x in points)
    return key in survey.gradients or is_declared or any(x in survey.arrays or is_set_as_array(x) for x in points)


def _likeliest_values(attempt: Attempt, letter: Node, is_of_scalar: bool) -> Sort:
    base, arrays = letter.base.text, attempt.problem.survey.arrays
    is_a_path = (
        is_of_scalar
        and key_of(letter) not in attempt.problem.survey.scalars - arrays
        and base not in _USUAL_FUNCTIONS
        and ((is_capital(base) and "_cal" not in base) or (base in _PATHS and arrays))
    )
    if is_a_path or "_bf" in base or key_of(letter) in arrays - attempt.problem.survey.gradients:
        return Sort.MATRIX if is_capital(base) else Sort.VECTOR
    return Sort.SCALAR


def at_one_time(attempt: Attempt, letter: Node) -> Term:
    """`A(t)`, where every A is at that t, is one matrix."""
    if found := meaning_of(attempt, letter):
        return unfolded(attempt, *found)
    name = name_of(letter) or ""
    attempt.spellings.setdefault(name, spelling(letter))
    return symbol(attempt, name, key_of(letter))


def convex_set(attempt: Attempt, written: Node) -> Term:
    name = name_of(written) or ""
    declared = attempt.problem.declared(name)
    if (
        not name
        or written.base.text.endswith("_bb")
        or name in attempt.problem.by_name
        or (declared and declared.sort is not Sort.SET)
    ):
        raise Unreadable(Why.BEYOND, f"{written.latex} is not known to be a convex set")

    def new() -> Term:
        attempt.spellings.setdefault(name, written.latex)
        if declared is None:
            attempt.guessed[name] = Sort.SET
        stated = (
            declared
            and declared.sides
            and Declared(Sort.VECTOR if len(declared.sides) == 1 else Sort.MATRIX, declared.sides)
        )
        return node("set", *some_shape(attempt, f"in {name}", stated or None), data=name)

    return attempt.remembered(f"{{{name}}}", new)
