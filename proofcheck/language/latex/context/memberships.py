r"""What lying in a set says of a letter, for sets that the language has no word for: `\{-1, 1\}`, a sphere, a ball."""

from __future__ import annotations

import re

from proofcheck.language.latex.context.facts import Role
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import filled, is_name, is_zero, key, keys_in, replaced
from proofcheck.language.latex.formulas import EMPTY, Declared, Kind, Node, Sort
from proofcheck.language.latex.formulas.knowledge import is_interval, space_of
from proofcheck.language.latex.formulas.survey import is_brackets

MEMBER = Node(Kind.LETTER, "member")
"""It stands for any member in what the words say of a set."""
SIGNS = r"\\\{(?:-1,\+?1|\+?1,-1|\\pm1)\\\}"
_BITS = r"\\\{(?:0,1|1,0)\\\}"
_SCALAR = r"X \in \mathbb{R}"
_VECTOR = r"X \in \mathbb{R}^n"
SIMPLEX = (r"X \succeq 0", r"\mathbf{1}^\top X = 1")
_SIZE = r"\{?(?P<n>[a-zA-Z])\}?"
_SETS = {
    # The LaTeX of a set without its fonts, and what holds of a member X.
    SIGNS: (_SCALAR, "X^2 = 1"),
    _BITS: (_SCALAR, "X^2 = X"),
    rf"{SIGNS}\^{_SIZE}": (_VECTOR, r"X \odot X = \mathbf{1}"),
    rf"{_BITS}\^{_SIZE}": (_VECTOR, r"X \odot X = X"),
    r"S\^\{(?P<n>[a-zA-Z])-1\}": (_VECTOR, r"\|X\| = 1"),
    rf"\\Delta[_^]{_SIZE}": (_VECTOR, *SIMPLEX),
    r"\\Delta[_^]\{(?P<n>[a-zA-Z])-1\}": (_VECTOR, *SIMPLEX),
    r"O\((?P<n>[a-zA-Z])\)": (r"X \in \mathbb{R}^{n \times n}", r"X^\top X = I"),
    r"(?:St|Stiefel)\(.*\)": (r"X^\top X = I",),
    r"Z(?:\^\{?\+\}?|_\{?(?:\+\+?|>0|\\geq?1)\}?)": (r"X \in \mathbb{N}",),
}
_SET_PATTERNS = [(re.compile(latex), meanings) for latex, meanings in _SETS.items()]
_FONT = re.compile(r"\\(?:math(?:bb|cal|rm|bf|sf)|operatorname|text)(?:\{(\w+)\}| ?(\w))")


def spelling(written: Node) -> str:
    """Its LaTeX without fonts, spaces and sizes of brackets."""
    return re.sub(r"\\left|\\right|\\[,;!]|\s", "", _FONT.sub(r"\1\2", written.latex))


def spelled_out(statement: Node, memory: Memory) -> list[Node]:
    """Statements that say the same. It is its own answer if it is no membership, or nothing is known of the set."""
    members, home = statement.parts
    if statement.text != r"\in" or not all(map(is_name, members.items)):
        return [statement]
    meanings = _of_a_named_set(home, memory) or _of_a_usual_set(home)
    found = [replaced(meaning, {MEMBER.text: member}) for member in members.items for meaning in meanings]
    declared = memory.declaration(key(home)) if meanings and is_name(home) else None
    is_convex = declared is not None and declared.declared == Declared(Sort.SET)
    return [statement, *found] if is_convex or not found else found


def _of_a_usual_set(home: Node) -> list[Node]:
    written = spelling(home)
    for pattern, meanings in _SET_PATTERNS:
        if match := pattern.fullmatch(written):
            size = Node(Kind.LETTER, match.groupdict().get("n", "n"))
            return [filled(meaning, X=MEMBER, n=size) for meaning in meanings]
    if re.match(r"B(?:_\{?2\}?)?\(", written) and is_brackets(home.factors[-1]) and len(home.factors) == 2:
        centre, *radius = home.factors[1].base.parts
        if len(radius) == 1:
            return [filled(r"\|X\| \le r" if is_zero(centre) else r"\|X - c\| \le r", X=MEMBER, c=centre, r=radius[0])]
    return _of_a_box(home) or _of_a_builder(home)


def _of_a_box(home: Node) -> list[Node]:
    """Of `[0, 1]^n`."""
    if not is_interval(home.base) or home.below is not EMPTY or not is_name(home.above):
        return []
    bounds = [
        filled(rf"X {sign}{'eq' * (bracket in '[]')} c \mathbf{{1}}", X=MEMBER, c=end)
        for end, bracket, sign in zip(home.base.parts, home.base.text, (r"\succ", r"\prec"), strict=True)
        if r"\infty" not in end.latex
    ]
    return [filled(_VECTOR, X=MEMBER, n=home.above), *bounds]


def _of_a_named_set(home: Node, memory: Memory) -> list[Node]:
    if not is_name(home.base):
        return []
    if described := memory.latest(home.base.text, Role.MEMBERS):
        return list(described.node.parts)
    definitions = [fact.definition for fact in memory.definitions(key(home)) if fact.definition]
    return [own for x in definitions if x.left.outline == home.outline for own in _of_a_usual_set(x.right)]


def _of_a_builder(home: Node) -> list[Node]:
    r"""Of `\{w \in \mathbb{R}^d : \|w\| \le R\}`. A list of conditions is not read."""
    inside = home.parts[0] if home.kind is Kind.FENCE and home.text == "{}" and len(home.parts) == 1 else EMPTY
    if inside.text == r"\mid":
        variable, condition = inside.parts
        relations = [variable, *(condition.parts if condition.text == "and" else [condition])]
    elif inside.text == "and" and any(part.text == ":" for part in inside.parts[:2]):
        first = inside.parts[0]
        relations = [first.parts[0] if first.text == ":" else first, *[x for x in inside.parts[1:] if x.text != ":"]]
    else:
        return []
    variable, *conditions = relations
    if variable.text == r"\in":
        variable, conditions = variable.parts[0], relations
    is_plain = all(x.kind is Kind.RELATION and all(side.kind is not Kind.LIST for side in x.parts) for x in conditions)
    if variable.kind is not Kind.LETTER or not is_plain:
        return []
    if any(x.text == r"\in" and not space_of(x.parts[1]) or variable.text not in keys_in(x) for x in conditions):
        return []
    return [replaced(condition, {variable.text: MEMBER}) for condition in conditions]
