"""What a fact implies of other letters than its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofcheck.language.latex.context.conditions import CLASSES, definition
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import filled, is_name, key, keys_in
from proofcheck.language.latex.formulas import Declared, Kind, Node, Sort

_WITH_A_CONSTANT = ("smooth", "strongly_convex", "lipschitz")


def consequences_of(fact: Fact, memory: Memory) -> Iterator[Fact]:
    statement = fact.node
    if fact.role is Role.LEAST_VALUE:
        yield from _attained(fact, memory.latest(min(fact.subjects), Role.LEAST_POINT))
    if fact.role is Role.HYPOTHESIS and (bound := _bound_on_a_size(statement)):
        yield Fact(Role.HYPOTHESIS, keys_in(bound), fact.origin, filled(r"c \ge 0", c=bound), source=fact)
    if fact.role is not Role.HYPOTHESIS or statement.kind is not Kind.CALL:
        return
    if (
        statement.text in CLASSES
        and is_name(statement.parts[0])
        and not memory.is_function(name := key(statement.parts[0]))
    ):
        yield Fact(Role.DECLARATION, frozenset([name]), fact.origin, declared=Declared(Sort.FUNCTION), name=name)
    if statement.text in _WITH_A_CONSTANT and is_name(statement.parts[1]):
        yield from _of_constants(fact, memory)
    if statement.text == "minimizer" and is_name(function := statement.parts[1]):
        yield (point := Fact(Role.LEAST_POINT, frozenset([key(function)]), fact.origin, statement))
        yield from _attained(memory.latest(key(function), Role.LEAST_VALUE), point)


def _bound_on_a_size(statement: Node) -> Node | None:
    r"""The B of `\|x\| \le B`, which is not negative also in a step that has no x."""
    while statement.kind is Kind.QUANTIFIED:
        statement = statement.parts[1]
    if statement.kind is not Kind.RELATION or statement.text not in ("<", r"\le"):
        return None
    size, bound = statement.parts
    is_a_size = size.base.kind is Kind.FENCE and size.base.text in ("||", "‖‖")
    return bound if is_a_size and is_name(bound) else None


def _of_constants(of_class: Fact, memory: Memory) -> Iterator[Fact]:
    """A step about the constants alone is much quicker to check without the function."""

    def implied(statement: Node) -> Fact:
        return Fact(Role.HYPOTHESIS, keys_in(statement.parts[0]), of_class.origin, statement, source=of_class)

    function, constant = of_class.node.parts
    if memory.declaration(name := key(constant)) is None:  # Or else L may be taken for a matrix, and m for a size.
        scalar = Declared(Sort.SCALAR, is_presumed=True)
        yield Fact(Role.DECLARATION, frozenset([name]), of_class.origin, declared=scalar, name=name)
    yield implied(filled(r"c \ge 0", c=constant))
    stated = [fact.node for fact in (*memory.hypotheses(key(function)), of_class) if fact.node.kind is Kind.CALL]
    constants = {x.text: x.parts[1] for x in stated if x.text in _WITH_A_CONSTANT and is_name(x.parts[1])}
    if of_class.node.text != "lipschitz" and {"smooth", "strongly_convex"} <= constants.keys():
        yield implied(filled(r"m \le L", m=constants["strongly_convex"], L=constants["smooth"]))


def _attained(value: Fact | None, point: Fact | None) -> Iterator[Fact]:
    """The least value of a function is its value at a minimiser."""
    if value and point:
        minimiser, function = point.node.parts[:2]
        at_minimiser = filled("f(x)", f=function, x=minimiser)
        yield replace(definition(value.node, at_minimiser, value.origin), is_choice=True)
