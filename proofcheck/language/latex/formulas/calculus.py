r"""Derivatives: `\nabla`, quotients of `\partial` and of `d`, primes on functions, and differentials."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.signature import columns, is_scalar, rows, shape
from proofcheck.core.symbols import owner, var
from proofcheck.core.terms import ONE, Term, node, number, substitute, subterms
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.differentials import TIMES, rate_of_change
from proofcheck.language.latex.formulas.functions import call, drawn_label, function_term, is_function
from proofcheck.language.latex.formulas.letters import meaning_of, part_of, spelling
from proofcheck.language.latex.formulas.names import name_of, split_superscript, stem_of
from proofcheck.language.latex.formulas.notations import is_transpose
from proofcheck.language.latex.formulas.opaque import require_open
from proofcheck.language.latex.formulas.operations import like, raised, with_scripts
from proofcheck.language.latex.formulas.superscripts import head_of
from proofcheck.language.latex.formulas.survey import is_brackets, is_point_of, is_transposed
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, scripted

Derivative = Callable[[Term, Term], Term]
"""From an expression and a variable."""
_PARTIAL = r"\partial"
_WHOLE, _FIRST = "the whole product", "the next factor"
_HIGHEST_ORDER = 4


def nabla(attempt: Attempt, factors: Sequence[Node]) -> tuple[Term, int]:
    """The term, and how many factors it takes up."""
    operator, rest = factors[0], factors[1:]
    if not rest:
        raise Unreadable(Why.BROKEN, r"nothing follows \nabla")
    variables = operator.below.factors if len(operator.below.factors) == 2 else operator.below.items
    is_second = (operator.above.kind is Kind.NUMBER and operator.above.text == "2") or len(variables) == 2
    is_symmetric = operator.above.is_word("sym")
    if len({variable.outline for variable in variables}) > 1:
        raise Unreadable(Why.BEYOND, f"{operator.latex} is taken in several variables")
    after = EMPTY if is_second or is_symmetric else operator.above
    is_in_transpose = len(variables) == 1 and is_transpose(variables[0].above)
    variables = (scripted(variables[0].base, variables[0].below, EMPTY),) if is_in_transpose else variables

    def derivative(body: Term, variable: Term) -> Term:
        if is_second or is_symmetric or is_scalar(body):
            return attempt.make(
                "hessian" if is_second else "symmetric_grad" if is_symmetric else "grad", body, variable
            )
        return _in_layout(attempt, body, variable)

    if len(variables) == 1 and variables[0].kind is Kind.NUMBER:
        term, taken = _in_numbered_argument(attempt, rest, variables[0], derivative)
    elif not variables:
        term, taken = _of_function(attempt, rest, derivative, is_second)
    else:
        term, taken = _in_variable(attempt, rest, variables[0], derivative, [_FIRST, _WHOLE])
    return raised(attempt, term.T if is_in_transpose else term, after), taken + 1


def _of_function(attempt: Attempt, rest: Sequence[Node], derivative: Derivative, is_second: bool) -> tuple[Term, int]:
    r"""`\nabla f(x)`, with no variable named."""
    head = rest[0]
    letter, operation = head_of(attempt, head) if name_of(head.base) else (head, EMPTY)
    has_point = len(rest) > 1 and is_point_of(head, rest[1])
    found = meaning_of(attempt, letter) if name_of(letter) else None
    if has_point and name_of(letter) and (len(rest[1].base.parts) > 1 or drawn_label(attempt, letter)):
        term = _in_first_argument(attempt, letter, rest[1], derivative)
        return with_scripts(attempt, raised(attempt, term, operation), rest[1]), 2
    if has_point and len(rest[1].base.parts) == 1:
        point = attempt.value(rest[1].base.parts[0])
    elif not has_point and found and len(found[0].parameters) == 1:
        point = attempt.value(found[0].definition.left.parts[1].parts[0])
    else:
        raise Unreadable(Why.UNRESOLVED, rf"\nabla {head.latex} names no variable, or no single one")
    term = raised(
        attempt, _at_point(attempt, function_term(attempt, letter, point), point, derivative, is_second), operation
    )
    return (with_scripts(attempt, term, rest[1]), 2) if has_point else (term, 1)


def partial_in_entry(attempt: Attempt, factors: Sequence[Node]) -> tuple[Term, int] | None:
    r"""`\partial_i f(x)` and `\partial_{x_i} f(x)` are entries of the gradient, and `\partial_x` is `\nabla_x`."""
    operator = factors[0]
    if operator.below is EMPTY or operator.above is not EMPTY or len(factors) < 2:
        return None
    position = operator.below.below if operator.below.base.is_letter("x", "w", "theta") else operator.below
    if not position.is_letter("i", "j", "k") or operator.below.below.is_letter("k"):
        return nabla(attempt, factors) if operator.below.letters.isdisjoint("ij") else None
    if len(factors) < 3 or not is_brackets(factors[2]) or len(factors[2].base.parts) != 1:
        return None
    gradient, taken = nabla(attempt, [operator.base, factors[1], factors[2].base])
    return raised(attempt, part_of(attempt, gradient, position), factors[2].above), taken


def _in_numbered_argument(
    attempt: Attempt, rest: Sequence[Node], number: Node, derivative: Derivative
) -> tuple[Term, int]:
    r"""`\nabla_2 f(x, y)`."""
    arguments = rest[1].base.parts if len(rest) > 1 and is_brackets(rest[1]) else ()
    if number.text not in map(str, range(1, len(arguments) + 1)):
        raise Unreadable(Why.UNRESOLVED, f"a derivative is taken in argument {number.text}, and there is none")
    place = int(number.text) - 1
    term = _through_stand_in(attempt, rest[0], arguments, place, attempt.value(arguments[place]), derivative)
    return with_scripts(attempt, term, rest[1]), 2


def _in_first_argument(attempt: Attempt, letter: Node, brackets: Node, derivative: Derivative) -> Term:
    r"""The others are parameters, as in `\nabla f(x; \xi)`. Between commas, they may be variables too."""
    arguments = brackets.base.parts
    is_parameter = any(token.text == ";" for token in brackets.tokens) or attempt.problem.survey.averages
    if len(arguments) > 1 and not is_parameter:
        attempt.caveats[f"the gradient of {spelling(letter)} is taken in its first argument"] = None
    return _through_stand_in(attempt, letter, arguments, 0, attempt.value(arguments[0]), derivative)


def _at_point(attempt: Attempt, function: Term, point: Term, derivative: Derivative, is_second: bool = False) -> Term:
    if function.op == "function_of":
        variable, body = function.args[0].args
        if is_scalar(body) and any(part.op == "expectation" for part in subterms(body)):
            return _of_unknown(attempt, function, point, is_second)
        if point.op == "var" and point not in function.free and not _has_derivatives(body):
            return derivative(substitute(body, {variable: point}), point)
        return attempt.make("subs", derivative(body, variable), variable, point)
    if not is_scalar(function):
        jacobian = call(attempt, attempt.make("jacobian_of", function, ONE), [point])
        return (
            jacobian if is_scalar(point) or not _is_transposed_layout(attempt, False) else node("transpose", jacobian)
        )
    return _of_unknown(attempt, function, point, is_second)


def _of_unknown(attempt: Attempt, function: Term, point: Term, is_second: bool) -> Term:
    gradient = attempt.make("gradient_of", function, ONE)
    return call(attempt, attempt.make("jacobian_of", gradient, ONE) if is_second else gradient, [point])


def _has_derivatives(term: Term) -> bool:
    return any(part.op in ("grad", "diff", "jacobian", "hessian", "subs") for part in subterms(term))


def _in_variable(
    attempt: Attempt, rest: Sequence[Node], variable: Node, derivative: Derivative, reaches: list[str]
) -> tuple[Term, int]:
    """The derivative of what follows an operator: of all of it, or of its first factor."""
    head = rest[0]
    is_call = len(rest) > 1 and is_brackets(rest[1]) and name_of(head.base) is not None and not is_transposed(head)
    length = 2 if is_call else 1
    may_depend = variable.base.text in head.letters or not head.letters.isdisjoint(attempt.problem.defined_letters)
    is_defined_word = head.base.text in attempt.problem.defined_letters
    stands_alone = is_call or is_defined_word or (may_depend and head.base.kind in (Kind.FENCE, Kind.FRACTION))
    if len(rest) > length and (
        not stands_alone or attempt.pick(("reach", *reaches), reaches, "the reach of a derivative") == _WHOLE
    ):
        return _derivative_of(attempt, joined(Kind.PRODUCT, rest), variable, derivative), len(rest)
    last = rest[length - 1]
    if is_transposed(last) and (is_call or name_of(last.base)) and reaches[0] == _FIRST and last.below is EMPTY:
        body = joined(Kind.PRODUCT, [*rest[: length - 1], last.base])
        return raised(attempt, _derivative_of(attempt, body, variable, derivative), last.above), length
    return _derivative_of(attempt, joined(Kind.PRODUCT, rest[:length]), variable, derivative), length


def _derivative_of(attempt: Attempt, body: Node, variable: Node, derivative: Derivative) -> Term:
    name = name_of(variable)
    if name is None:
        raise Unreadable(Why.BEYOND, f"a derivative is taken in {variable.latex}, which is no variable")
    if at_point := _in_parameter(attempt, body, variable, derivative):
        return at_point
    if variable.is_letter(*TIMES) and (rate := rate_of_change(attempt, body, variable, derivative)):
        return rate
    target = attempt.value(variable)
    if target.op == "entry" and target.args[0].op in ("var", "member"):
        return _in_entry(
            attempt,
            _depending(require_open(attempt, attempt.value(body)), target.args[0], body, variable),
            target,
            derivative,
        )
    if target.op in ("var", "member"):
        return derivative(_depending(require_open(attempt, attempt.value(body)), target, body, variable), target)
    if name not in attempt.bound and not meaning_of(attempt, variable):
        raise attempt.conflict(lambda: f"{variable.latex} is no variable")
    stand_in = var(attempt.unique(name), *shape(target))
    with attempt.binding({name: stand_in}):
        term = derivative(_depending(require_open(attempt, attempt.value(body)), stand_in, body, variable), stand_in)
    return attempt.make("subs", term, stand_in, target)


def _in_entry(attempt: Attempt, body: Term, entry: Term, derivative: Derivative) -> Term:
    whole, row, column = entry.args
    in_a_scalar = derivative(body, var("scalar", ONE, ONE))
    order = in_a_scalar.args[3] if in_a_scalar.op == "diff" else number(2 if in_a_scalar.op == "hessian" else 1)
    if order is ONE and is_scalar(body):
        return attempt.make("entry", attempt.make("grad", body, whole), row, column)
    direction = attempt.make("unit", rows(whole), row)
    if columns(whole) is not ONE:
        direction @= attempt.make("unit", columns(whole), column).T
    return attempt.make("diff", body, whole, direction, order)


def _in_parameter(attempt: Attempt, body: Node, variable: Node, derivative: Derivative) -> Term | None:
    r"""`\nabla_x L(x^*, y)`: the variable names an argument, and the derivative is taken at what stands there."""
    if len(body.factors) != 2 or body.parts[1].kind is not Kind.FENCE or not is_brackets(body.parts[1]):
        return None
    head, arguments, name = body.parts[0], body.parts[1].parts, name_of(variable) or ""
    is_named = name_of(head) and (head.base.kind is Kind.LETTER or is_function(attempt, head))
    if not is_named or any(name_of(part) == name for argument in arguments for part in _whole_letters(argument)):
        return None
    found = meaning_of(attempt, head)
    places = [
        k
        for k, argument in enumerate(arguments)
        if variable.base.text.split("_")[0] == argument.base.text.split("_")[0]
    ]
    if found and name in found[0].parameters:
        places = [found[0].parameters.index(name)]
    if len(places) != 1 or places[0] >= len(arguments):
        return None
    if variable.below is not EMPTY and arguments[places[0]].below is EMPTY and attempt.value(variable).op == "entry":
        return None
    point = attempt.value(arguments[places[0]])
    return _through_stand_in(attempt, head, arguments, places[0], point, derivative)


def _through_stand_in(
    attempt: Attempt, head: Node, arguments: Sequence[Node], place: int, point: Term, derivative: Derivative
) -> Term:
    stand_in = var(attempt.unique("z"), *shape(point))
    moved = [Node(Kind.LETTER, stand_in.data) if k == place else part for k, part in enumerate(arguments)]
    with attempt.binding({stand_in.data: stand_in}):
        body = attempt.value(Node(Kind.PRODUCT, "", (head, Node(Kind.FENCE, "()", tuple(moved)))))
    term = derivative(require_open(attempt, body), stand_in)
    return attempt.make("subs", term, stand_in, point)


def _whole_letters(written: Node) -> list[Node]:
    """Each letter with its scripts, and none of those within scripts."""
    if written.base.kind is Kind.LETTER:
        return [written, scripted(written.base, written.below, EMPTY)] if not name_of(written) else [written]
    return [
        letter
        for part in (written.parts[:1] if written.kind is Kind.SCRIPTED else written.parts)
        for letter in _whole_letters(part)
    ]


def _depending(term: Term, target: Term, body: Node, variable: Node) -> Term:
    """A derivative of what does not have the variable would be 0, which is never what is meant."""
    uses = [part for part in subterms(term) if part.args[:1] == (owner(target),)] if target.op == "member" else []
    may_be_it = any(part is target or not part.free <= term.free or part.op != "member" for part in uses)
    if not (may_be_it if target.op == "member" else target in term.free):
        raise Unreadable(Why.UNRESOLVED, f"how {body.latex} depends on {spelling(variable)} is not known")
    return term


def _is_transposed_layout(attempt: Attempt, of_scalar: bool) -> bool:
    if of_scalar:
        options = ["shaped like its variable", "transposed"]
        return attempt.pick("layout of a gradient", options, "the layout of a gradient") == "transposed"
    options = ["a row for each value", "transposed"]
    return attempt.pick("layout of a Jacobian", options, "the layout of a Jacobian") == "transposed"


def _in_layout(attempt: Attempt, body: Term, variable: Term) -> Term:
    if is_scalar(variable):
        return attempt.make("diff", body, variable, ONE, ONE)
    if not is_scalar(body) and (columns(body) is not ONE or columns(variable) is not ONE):
        raise attempt.conflict(lambda: "a derivative with three or four indices is no matrix")
    term = attempt.make("grad" if is_scalar(body) else "jacobian", body, variable)
    return node("transpose", term) if _is_transposed_layout(attempt, is_scalar(body)) else term


def by_letter(attempt: Attempt, factors: Sequence[Node]) -> tuple[Term, int] | None:
    """`J_x (Ax)` is a Jacobian, and `D_X F[Z]` a derivative along Z, if what follows has that variable."""
    operator, variable, rest = factors[0], factors[0].below, factors[1:]
    if not operator.base.is_letter("D", "J") or not name_of(variable) or attempt.problem.is_position(variable):
        return None
    if operator.base.text == "J" and is_function(attempt, variable) and rest and is_brackets(rest[0]):
        points = [attempt.value(part) for part in rest[0].base.parts]
        jacobian = attempt.make("jacobian_of", function_term(attempt, variable, points[0]), ONE)
        term = raised(attempt, call(attempt, jacobian, points), operator.above)
        return with_scripts(attempt, term, rest[0]), 2
    if not any(variable.base.text in factor.letters for factor in rest):
        return None
    if operator.base.text == "J":
        if operator.above is not EMPTY or attempt.pick("J", ["a Jacobian", "a letter"]) == "a letter":
            return None
        term, taken = _in_variable(attempt, rest, variable, partial(attempt.make, "jacobian"), [_FIRST, _WHOLE])
        return term, taken + 1
    end = next((k for k, factor in enumerate(rest) if k and factor.kind is Kind.FENCE and factor.text == "[]"), None)
    if end is None or operator.above.text not in ("", *map(str, range(2, _HIGHEST_ORDER + 1))) or operator.above.parts:
        return None
    body, target = require_open(attempt, attempt.value(joined(Kind.PRODUCT, rest[:end]))), attempt.value(variable)
    if target.op not in ("var", "member"):
        raise Unreadable(Why.UNRESOLVED, f"{variable.latex} is no variable")
    direction = like(attempt.value(rest[end]), target)
    return attempt.make("diff", body, target, direction, number(int(operator.above.text or 1))), end + 2


def is_derivative(fraction: Node) -> bool:
    above, below = (part.factors[0].base for part in fraction.parts)
    if len(fraction.parts[1].factors) < 2:
        return False
    return above.text == below.text and (above.is_word(_PARTIAL) or above.is_letter("d"))


def quotient_derivative(attempt: Attempt, factors: Sequence[Node]) -> tuple[Term, int]:
    r"""`\frac{\partial f}{\partial x}`, or `\frac{d}{dt}` with what follows it."""
    fraction, rest = factors[0], factors[1:]
    above, below = fraction.base.parts
    variables = _variables(below, above.factors[0].base.text)
    body = joined(Kind.PRODUCT, above.factors[1:])
    last = variables[-1]
    is_repeated = len({name_of(variable) for variable, _ in variables}) == 1

    def derivative(term: Term, target: Term) -> Term:
        order = len(variables) if is_repeated else 1
        if is_scalar(target):
            return attempt.make("diff", term, target, ONE, number(order))
        if order == 2:
            return attempt.make("hessian", term, target)
        if order > 2:
            raise attempt.conflict(lambda: "a derivative with three or four indices is no matrix")
        if last[1] and is_scalar(term):
            return node("transpose", attempt.make("grad", term, target))
        return _in_layout(attempt, term, target)

    if not is_repeated:
        inner = [part for variable, _ in variables[:-1] for part in (Node(Kind.WORD, _PARTIAL), variable)]
        first = Node(Kind.FRACTION, "", (Node(Kind.WORD, _PARTIAL), Node(Kind.PRODUCT, "", tuple(inner))))
        operand = body.factors or tuple(rest)
        nested = Node(
            Kind.PRODUCT, "", (first, Node(Kind.FENCE, "[]", (joined(Kind.PRODUCT, operand),))), fraction.tokens
        )
        if not operand:
            raise Unreadable(Why.BROKEN, f"nothing follows {fraction.latex}")
        return _derivative_of(attempt, nested, last[0], derivative), 1 if body.factors else len(factors)
    if body is EMPTY:
        if not rest:
            raise Unreadable(Why.BROKEN, f"nothing follows {fraction.latex}")
        term, taken = _in_variable(attempt, rest, last[0], derivative, [_WHOLE, _FIRST])
        return term, taken + 1
    if rest and is_brackets(rest[0]) and name_of(body) and _is_applied_here(attempt, body, rest[0]):
        called = Node(Kind.PRODUCT, "", (body, rest[0].base), body.tokens + rest[0].tokens)
        return with_scripts(attempt, _derivative_of(attempt, called, last[0], derivative), rest[0]), 2
    return with_scripts(attempt, _derivative_of(attempt, body, last[0], derivative), fraction), 1


def _is_applied_here(attempt: Attempt, letter: Node, brackets: Node) -> bool:
    if all(map(name_of, brackets.base.parts)):
        return is_function(attempt, letter) or not attempt.problem.is_known(name_of(letter) or "")
    return False


def _variables(below: Node, mark: str) -> list[tuple[Node, bool]]:
    """One for each order, with whether it is transposed."""
    found: list[tuple[Node, bool]] = []
    for before, factor in pairwise(below.factors):
        if factor.base.text == mark:
            continue
        if before.base.text != mark:
            raise Unreadable(Why.BEYOND, f"a derivative is taken in {below.latex}, which is no variable")
        above = split_superscript(factor.above)[1]
        is_operation = above.kind is Kind.NUMBER or is_transpose(above)
        variable = scripted(factor.base, factor.below, EMPTY) if is_operation else factor
        order = int(above.text[0]) if above.kind is Kind.NUMBER else 1
        found += [(variable, is_transpose(above))] * order
    if not 1 <= len(found) <= _HIGHEST_ORDER:
        raise Unreadable(Why.BEYOND, f"a derivative in {below.latex} is not read")
    return found


def primed(attempt: Attempt, letter: Node, order: int, argument: Node) -> Term:
    """`f'(x)`. Of a function of a vector, it is a row or the gradient."""
    point = attempt.value(argument)
    is_entrywise = attempt.choices.settled.get(("applied", name_of(letter))) is not None
    function = function_term(attempt, letter, ONE if is_entrywise else point)
    if order > 2 or (not is_scalar(point) and columns(point) is not ONE and argument_shapes(function) != [(ONE, ONE)]):
        raise Unreadable(Why.BEYOND, f"this derivative of {spelling(letter)} is a linear map, and no matrix")
    if argument_shapes(function) == [(ONE, ONE)] and is_scalar(function):
        for _ in range(order):
            function = attempt.make("gradient_of", function, ONE)
        return call(attempt, function, [point])
    term = _at_point(
        attempt,
        function,
        point,
        lambda body, x: attempt.make("hessian" if order == 2 else "grad" if is_scalar(body) else "jacobian", body, x),
        order == 2,
    )
    is_gradient = order == 1 and is_scalar(function) and not is_scalar(point)
    return node("transpose", term) if is_gradient and _is_transposed_layout(attempt, True) else term


def evaluated_at(attempt: Attempt, body: Node, assignments: Node) -> Term:
    """`f|_{x = a}`."""
    term, pairs = require_open(attempt, attempt.value(body)), []
    for assignment in assignments.items:
        if assignment.kind is not Kind.RELATION or assignment.text != "=" or not stem_of(assignment.parts[0]):
            raise Unreadable(Why.UNRESOLVED, f"{assignments.latex} does not say which variable gets a value")
        target, value = map(attempt.value, assignment.parts)
        if target.op not in ("var", "member"):
            raise Unreadable(Why.UNRESOLVED, f"{assignment.parts[0].latex} is no variable that could get a value")
        pairs += [target, node("zeros", *shape(target)) if value.data == 0 and not is_scalar(target) else value]
    if not pairs:
        raise Unreadable(Why.BROKEN, "a bar of evaluation has an empty subscript")
    return attempt.make("subs", term, *pairs)
