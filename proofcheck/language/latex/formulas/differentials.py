r"""Changes such as `dA` and `\delta A`, and the differential of an expression."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, Term, node
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.letters import letter_value, spelling, unfolded
from proofcheck.language.latex.formulas.names import name_of, without_bold
from proofcheck.language.latex.formulas.notations import is_transpose
from proofcheck.language.latex.formulas.opaque import require_open
from proofcheck.language.latex.formulas.operations import raised
from proofcheck.language.latex.formulas.superscripts import head_of
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why

TIMES = ("t", "tau")


def increment(attempt: Attempt, prefix: Node, changed: Node) -> Term:
    r"""`dA` and `\delta A` are new symbols shaped like A. `d(AB)` is the differential in all letters that have one."""
    is_letter = changed.base.kind is Kind.LETTER
    letter, operation = head_of(attempt, changed) if is_letter else (changed.base, changed.above)
    name = f"{prefix.text}{name_of(letter)}"
    if is_letter and (meaning := attempt.problem.by_name.get(name)):
        return raised(attempt, unfolded(attempt, meaning, {}), operation)
    is_inside = prefix.text == "d" and operation is not EMPTY and not is_transpose(operation)
    term = (
        attempt.value(changed) if is_inside else letter_value(attempt, letter) if is_letter else attempt.value(letter)
    )
    if prefix.text == "d" and term.op != "var":
        term = differential(attempt, term, changed)
    elif term.op == "member" and term.args[0].op == "sequence":
        changes = node("sequence", *term.args[0].args, data=f"{prefix.text}{term.args[0].data}")
        attempt.spellings.setdefault(changes.data, f"{prefix.latex} {letter.base.latex}")
        attempt.ranges.members.append((changes, term.args[1]))
        term = attempt.make("member", changes, term.args[1])
    elif any(symbol.op == "index" for symbol in term.free):
        raise Unreadable(Why.BEYOND, f"{prefix.latex} stands before a part of an array")
    else:
        attempt.spellings.setdefault(name, f"{prefix.latex} {spelling(letter)}")
        term = var(name, *shape(term))
    return term if is_inside else raised(attempt, term, operation)


def differential(attempt: Attempt, term: Term, written: Node) -> Term:
    require_open(attempt, term)
    changing = {stem for prefix, stem in attempt.problem.survey.increments if prefix == "d"}
    variables = sorted((x for x in term.free if x.op == "var" and x.data in changing), key=lambda x: x.data)
    if not variables:
        raise Unreadable(Why.UNRESOLVED, f"which letters vary in the differential of {written.latex} is not known")
    changes = [attempt.make("diff", term, x, var(f"d{x.data}", *x.args), ONE) for x in variables]
    return reduce(Term.__add__, changes)


def rate_of_change(attempt: Attempt, body: Node, time: Node, derivative: Callable[[Term, Term], Term]) -> Term | None:
    r"""`\frac{d}{dt}` of what does not show the time. The letters with a dot move, or else all arrays."""
    if time.text in body.letters or time.text in attempt.bound:
        return None
    term = require_open(attempt, attempt.value(body))
    is_first_order = derivative(ONE, var(time.text, ONE, ONE)).args[-1] is ONE
    if not is_first_order or any(symbol.data == time.text for symbol in term.free):
        return None
    letters = sorted((x for x in term.free if x.op == "var"), key=lambda x: x.data)
    dotted = [x for x in letters if _with_a_dot(x.data) in attempt.problem.survey.stems]
    moving = dotted or [x for x in letters if not is_scalar(x)]
    if not moving:
        return None
    attempt.caveats[f"which letters change with {time.latex} was not found"] = None
    rates = [letter_value(attempt, Node(Kind.LETTER, _with_a_dot(x.data))) if dotted else _new_rate(x) for x in moving]
    return reduce(
        Term.__add__, [attempt.make("diff", term, x, rate, ONE) for x, rate in zip(moving, rates, strict=True)]
    )


def _with_a_dot(name: str) -> str:
    return f"{without_bold(name)}_dot{'_bf' * (without_bold(name) != name)}"


def _new_rate(symbol: Term) -> Term:
    return var(_with_a_dot(symbol.data), *symbol.args)
