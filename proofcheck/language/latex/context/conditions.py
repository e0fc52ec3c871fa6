"""The facts that an assumed or defining chain gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.language.latex.context.facts import Fact, Origin, Role
from proofcheck.language.latex.context.mentions import (
    bound_by,
    family,
    filled,
    head_of,
    is_constant,
    is_name,
    is_zero,
    key,
    keys_in,
    parameters_of,
    slot,
)
from proofcheck.language.latex.formulas import (
    EMPTY,
    Chain,
    Declared,
    Definition,
    Kind,
    Node,
    Sort,
    call,
    declarations,
    relation,
)
from proofcheck.language.latex.formulas.knowledge import is_interval, range_of, space_of
from proofcheck.language.latex.formulas.survey import INEQUALITIES, USUAL_INDICES, is_brackets

CLASSES = ("convex", "concave", "strongly_convex", "smooth", "lipschitz")
_COUNTS = ("m", "n", "N", "T")
EQUALS = ("=", ":=", "=:")
MATRIX_ORDERS = (r"\succ", r"\succeq", r"\prec", r"\preceq")
_STATING = (*EQUALS, *INEQUALITIES, *MATRIX_ORDERS, r"\ne", r"\in")


def relations_of(chain: Chain) -> list[Node]:
    r"""Its links, but `f : X \to Y` is one relation, and `f : x \mapsto y` defines `f(x)`."""
    if [sign.text for sign in chain.signs[:2]] == [":", r"\to"]:
        return [relation(chain.sides[0], ":", relation(chain.sides[1], r"\to", chain.sides[2]))]
    if [sign.text for sign in chain.signs] == [":", r"\mapsto"] and chain.sides[1].kind is Kind.LETTER:
        return [relation(filled("f(x)", f=chain.sides[0], x=chain.sides[1]), ":=", chain.sides[2])]
    if [sign.text for sign in chain.signs] == [r"\gets"] and _sets_a_new_member(*chain.sides):
        return [relation(chain.sides[0], "=", chain.sides[1])]
    return chain.links()


def _sets_a_new_member(left: Node, right: Node) -> bool:
    r"""`x_{k+1} \gets x_k - g` is an equation. A letter that is overwritten, or has no index, changes its value."""
    return left.kind is not Kind.LETTER and all(part.outline != left.outline for part in right.walk())


def declared_by(statement: Node, origin: Origin) -> list[Fact]:
    found = declarations(statement)
    if statement.text in (r"\subseteq", r"\subset") and is_name(statement.parts[0]):
        return [Fact(Role.DOUBT, keys_in(statement.parts[0]), origin)] if not space_of(statement.parts[1]) else []
    domain = statement.parts[1].parts[0] if found and statement.text == ":" else EMPTY
    domain = domain if is_name(domain) and not space_of(domain) else EMPTY
    letters = [item for item in statement.parts[0].items if is_name(item)] if found else []
    subjects = {name: key(x) for name in found for x in letters if name.startswith(key(x).rstrip("_"))}
    return [
        Fact(Role.DECLARATION, frozenset([subjects.get(name, name)]), origin, domain, declared, name)
        for name, declared in found.items()
    ]


def only_declares(statement: Node) -> bool:
    right = statement.parts[1]
    if statement.text == r"\in":
        is_plain = right.below is EMPTY and not right.above.is_word("+") and not right.base.text.startswith("S")
        return space_of(right) is not None and is_plain and not is_interval(right)
    return statement.text == ":" or (statement.text == "=" and right.text != "[]" and range_of(right) is not None)


def is_bound(statement: Node) -> bool:
    r"""Whether it only says where a letter lies, as `t > 0`, `A \succ 0` and `x \in C` do."""
    left, right = statement.parts
    is_plain = all(is_name(item) or item.is_word(r"\dots") for item in left.items) or (
        is_constant(left) and is_name(right)
    )
    return is_plain and statement.text in _STATING and statement.text not in EQUALS


def is_sign_bound(statement: Node) -> bool:
    r"""Whether it compares a letter with numbers only, as `t > 0`, `A \succ 0` and `p \in (0, 1)` do."""
    return statement.kind is Kind.RELATION and is_bound(statement) and any(map(is_constant, statement.parts))


def arbitrary(letters: Node, origin: Origin) -> Iterator[Fact]:
    r"""For the `x, y` or the `x, y \in C` after "for all"."""
    for letter in (letters.parts[0] if letters.kind is Kind.RELATION else letters).items:
        if letter.kind is Kind.LETTER and letter.text not in USUAL_INDICES:
            yield Fact(Role.ARBITRARY, frozenset([letter.text]), origin)


def least_value(value: Node, function: Node, origin: Origin) -> list[Fact]:
    below = replace(bounded_below(value, function, origin), is_naming=True)
    return [below, Fact(Role.LEAST_VALUE, frozenset([key(function)]), origin, value)]


def bounded_below(bound: Node, function: Node, origin: Origin) -> Fact:
    statement = for_every_point(r"f(x) \ge c", f=function, c=bound)
    return Fact(Role.HYPOTHESIS, keys_in(bound) or keys_in(function), origin, statement)


def for_every_point(latex: str, **letters: Node) -> Node:
    """A statement of ours, for all values of its x."""
    point = Node(Kind.LETTER, "point")
    return Node(Kind.QUANTIFIED, r"\forall", (point, filled(latex, x=point, **letters)))


def minimised_in(side: Node) -> Node | None:
    r"""The f of `\inf_x f(x)` and of `\min f`."""
    operator, *rest = side.factors or (EMPTY,)
    is_free = operator.below.kind is not Kind.RELATION or only_declares(operator.below)
    if not (operator.base.is_word("min", "inf") and is_free and rest and is_name(rest[0])):
        return None
    is_applied = len(rest) == 2 and is_brackets(rest[1]) and all(x.kind is Kind.LETTER for x in rest[1].base.parts)
    return rest[0] if is_applied or (len(rest) == 1 and operator.below is EMPTY) else None


def definition(left: Node, right: Node, origin: Origin) -> Fact:
    subjects = frozenset([key(head_of(left))])
    equation = relation(left, "=", right)
    return Fact(Role.DEFINITION, subjects, origin, equation, name=slot(left), definition=Definition(left, right))


def subjects_of(statement: Node) -> frozenset[str]:
    r"""`\eta \le 1/L` is about eta alone. An equation that is no definition is about all its letters."""
    if statement.kind is Kind.CALL:
        return keys_in(statement.parts[0]) if statement.parts else frozenset()
    letters = keys_in(statement)
    if statement.kind is Kind.RELATION:
        named = next((side for side in statement.parts if keys_in(side)), EMPTY)
        if (statement.text != "=" or is_minimiser(statement)) and all(map(is_name, named.items)):
            return frozenset(map(key, named.items))
        if named.base.kind is Kind.FENCE and len(named.below.letters) == 2 and all(map(is_name, named.base.parts)):
            return keys_in(named.base)  # Of the entry `[K]_{ij}`.
        if head_of(named) is not named and is_name(head_of(named)):
            # What is said of `f(x + h)` is about f, and of `f(x^*)` also about that point.
            points = [x for x in parameters_of(named) if is_name(x) and x.kind is not Kind.LETTER]
            return frozenset(map(key, [head_of(named), *points]))
    # `Ax = b` says little of A alone.
    vectors = frozenset(name for name in letters if len(family(name)) == 1 and name[0].islower()) - USUAL_INDICES
    return (vectors if statement.text == "=" else None) or letters - USUAL_INDICES or letters


def assumed(statement: Node, origin: Origin, for_all: Sequence[Node] = ()) -> Iterator[Fact]:
    """Without its declarations. `for_all` are the letters that the words or the display quantify."""
    if statement.kind is Kind.RELATION and only_declares(statement):
        return
    if statement.kind is Kind.RELATION and any(x.is_word(r"\infty") for x in statement.parts):
        return  # Whatever is checked is finite.
    if classes := _classes(statement, origin):
        yield from classes
        return
    if minimiser := _minimiser(statement):
        statement = minimiser
    elif statement.kind is Kind.RELATION and statement.text not in _STATING and not statement.text.startswith("is "):
        if statement.text not in (r"\subseteq", r"\to", r"\mapsto"):
            yield Fact(Role.DOUBT, subjects_of(statement), origin)
        return
    elif of_class := _lipschitz(statement) or _curvature(statement, for_all):
        statement = of_class
    elif statement.text in MATRIX_ORDERS and is_name(statement.parts[0]) and is_constant(statement.parts[1]):
        name = key(statement.parts[0])
        yield Fact(Role.DECLARATION, frozenset([name]), origin, declared=Declared(Sort.SQUARE), name=name)
    elif statement.text == r"\ge" and statement.parts[0].is_letter(*_COUNTS) and statement.parts[1].text in ("1", "2"):
        name = statement.parts[0].text
        yield Fact(Role.DECLARATION, frozenset([name]), origin, declared=Declared(Sort.SIZE), name=name)
    subjects = subjects_of(statement)
    for letters in reversed(for_all if statement.kind is not Kind.CALL else ()):
        bound = keys_in(letters.parts[0] if letters.kind is Kind.RELATION else letters)
        is_range = keys_in(statement) <= bound or (statement.kind is Kind.RELATION and is_bound(statement))
        if bound & keys_in(statement) and not is_range and not bound <= USUAL_INDICES:
            statement = Node(Kind.QUANTIFIED, r"\forall", (letters, statement), statement.tokens)
            subjects = subjects - bound or keys_in(statement) - bound
    is_naming = minimiser is not None or _is_subgradient(statement)
    yield Fact(Role.HYPOTHESIS, subjects, origin, statement, is_naming=is_naming)


def _is_subgradient(statement: Node) -> bool:
    return statement.text == r"\in" and any(x.is_word(r"\partial") for x in statement.parts[1].factors[:1])


def _classes(statement: Node, origin: Origin) -> list[Fact]:
    r"""For `f \in C^2`, and for Nesterov's `\mathcal{F}_L^{1,1}` and `\mathcal{S}_{\mu,L}^{1,1}`."""
    if statement.text != r"\in" or not is_name(function := statement.parts[0]) or not statement.parts[1].factors:
        return []
    space = statement.parts[1].factors[0]
    letter, constants = space.base.text, space.below.items
    is_lipschitz = [order.text for order in space.above.items] == ["1", "1"]
    words: tuple[str, ...] = ()
    if letter in ("F_cal", "S_cal") and len(constants) == 2 and all(map(is_name, constants)):
        words = ("strongly_convex", "smooth")
    elif letter in ("F_cal", "C_cal", "C") and is_lipschitz and len(constants) == 1:
        words = ("smooth",)
    elif letter not in ("C", "C_cal") or constants or space.above.text not in ("1", "2", "3", r"\infty"):
        return []
    statements = [call(word, function, constant) for word, constant in zip(words, constants, strict=True)]
    statements += [call("convex", function)] if letter == "F_cal" and len(words) == 1 else []
    subjects = frozenset([key(function)])
    declared = Fact(Role.DECLARATION, subjects, origin, declared=Declared(Sort.FUNCTION), name=key(function))
    return [declared, *[Fact(Role.HYPOTHESIS, subjects, origin, own) for own in statements]]


def _minimiser(statement: Node) -> Node | None:
    r"""From `x^* \in \arg\min_{x \in C} f(x)`."""
    if statement.kind is not Kind.RELATION or statement.text not in (*EQUALS, r"\in"):
        return None
    point, factors = statement.parts[0], statement.parts[1].factors
    start = 1 if factors[:1] and factors[0].is_word("arg") else 0
    if len(factors) < start + 2 or factors[start].base.text != ("argmin", "min")[start] or not is_name(point):
        return None
    below, body = factors[start].below, factors[start + 1 :]
    variable, home = below.parts if below.kind is Kind.RELATION and below.text == r"\in" else (below, EMPTY)
    over = [] if home is EMPTY or (space_of(home) and only_declares(below)) else [home]
    if len(body) != 2 or not is_name(body[0]) or body[1].kind is not Kind.FENCE or len(body[1].parts) != 1:
        return None
    is_over_its_argument = variable is EMPTY or body[1].parts[0].outline == variable.outline
    return call("minimizer", point, body[0], *over) if is_over_its_argument else None


def is_argmin(side: Node) -> bool:
    return any(factor.base.is_word("arg", "argmin", "argmax") for factor in side.factors[:1])


def is_minimiser(statement: Node) -> bool:
    return statement.text in (*EQUALS, r"\in") and is_name(statement.parts[0]) and is_argmin(statement.parts[1])


def _lipschitz(statement: Node) -> Node | None:
    """The class that this is the defining inequality of. The engines know classes better than quantifiers."""
    if statement.text != r"\le" or len(statement.parts[1].factors) != 2:
        return None
    change, (constant, distance) = statement.parts[0], statement.parts[1].factors
    if any(
        x.base.kind is not Kind.FENCE or x.above is not EMPTY or x.below.text not in ("", "2")
        for x in (change, distance)
    ):
        return None
    points = [x for x in distance.base.walk() if x.kind is Kind.LETTER]
    functions = [x for x in change.base.walk() if x.kind is Kind.LETTER][:1]
    if len(points) != 2 or not functions or len(change.base.parts) != 1:
        return None
    for word, pattern in (("smooth", r"\nabla f(x) - \nabla f(y)"), ("lipschitz", "f(x) - f(y)")):
        for x, y in (points, points[::-1]):
            is_change = filled(pattern, f=functions[0], x=x, y=y).outline == change.base.parts[0].outline
            if is_change and filled("x - y", x=points[0], y=points[1]).outline == distance.base.parts[0].outline:
                return call(word, functions[0], constant)
    return None


def _curvature(statement: Node, for_all: Sequence[Node]) -> Node | None:
    r"""`\nabla^2 f(x) \succeq \mu I` for all x says that f is strongly convex."""
    if statement.text not in (r"\succeq", r"\preceq") or not for_all:
        return None
    hessian, bound = statement.parts[:: 1 if statement.text == r"\succeq" else -1]
    if len(hessian.factors) != 3 or hessian.factors[0].outline != filled(r"\nabla^2 f").factors[0].outline:
        return None
    _, function, brackets = hessian.factors
    if not keys_in(brackets) <= frozenset().union(*map(bound_by, for_all)):
        return None
    if is_zero(bound):
        return call("convex", function)
    is_multiple = len(bound.factors) == 2 and is_name(bound.factors[0]) and bound.factors[1].base.is_letter("I", "I_bf")
    return call("strongly_convex", function, bound.factors[0]) if is_multiple else None
