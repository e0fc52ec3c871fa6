"""What a document says of its letters, as the reader of formulas takes it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import auto

from proofcheck.language.latex.formulas.names import name_of
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node
from proofcheck.language.latex.quick import Enumeration


class Sort(Enumeration):
    SCALAR = auto()
    VECTOR = auto()
    ROW = auto()
    MATRIX = auto()
    SQUARE = auto()
    SIZE = auto()
    """An integer from 1."""
    INDEX = auto()
    FUNCTION = auto()
    SET = auto()
    """Closed and convex."""
    IDENTITY = auto()
    ONES = auto()
    ROWS = auto()
    """`x_i` is row i of another matrix, as a column vector."""
    COLUMNS = auto()


@dataclass(frozen=True)
class Declared:
    """What a letter is. For `x_i` or `x^{(k)}`, declare the stem `x_` (with the underscore) to speak of all members."""

    sort: Sort
    sides: tuple[Node, ...] = ()
    """As written, or none if they are not stated. For an index, its two ends; for a function or a set, the sides of
    its argument; for `ROWS` and `COLUMNS`, the matrix."""
    values: Declared | None = None
    """Of a function, if that is stated."""
    argument: Sort | None = None
    """Of a function, if that is stated."""
    is_presumed: bool = False
    """Whether it only follows from one use of the letter, and so yields to a formula that shows another."""


@dataclass(frozen=True, eq=False)
class Definition:
    r"""`left` is a name such as `\hat w` or `A_{-i}`, or has parameters, as `J(w)` and `h_i` do.

    Wherever the name stands, the right side is read in its place, so a derivative sees through it.
    """

    left: Node
    right: Node


@dataclass(frozen=True)
class Known:
    """The context of one formula. Declarations and definitions cost nothing until a formula uses their letters."""

    declared: Mapping[str, Declared] = field(default_factory=dict)
    """By name, as `name_of` gives it."""
    definitions: Sequence[Definition] = ()
    """Of two for one name, the later one counts."""
    given: Sequence[Node] = ()
    """Hypotheses, all of which are read together with the formula. One with a free index, such as a recurrence, holds
    for every value of it, unless that index is declared."""
    usual: Mapping[str, Sort] = field(default_factory=dict)
    """What undeclared letters were taken for earlier, from `Reading.guessed`. It is tried first."""
    prime_is_transpose: bool = False
    random: frozenset[str] = frozenset()
    """The keys of the letters that the words call random, such as `g_` for all of `g_t`."""
    fixed: frozenset[str] = frozenset()
    """The keys of those that they call deterministic."""
    history: Mapping[str, tuple[Node, ...]] = field(default_factory=dict)
    r"""For `E_` and for a filtration such as `F_cal_`: the letter that numbers it, and then what it is conditional on.
    A member such as `w_t` stands for all members up to it."""
    pointwise: frozenset[Node] = frozenset()
    """Those of `given` that hold at the formula's own values of their indices, and not at all values."""


_SPACES = {"R_bb", "R_bf", "R", "R_cal", "R_frak"}
_INTEGERS = {"N_bb", "N_bf", "Z_bb"}
_ALSO_FOR_VECTORS = frozenset("uvwxyz")
_SYMMETRIC = {"S_bb", "S_bf", "S_cal"}


def declarations(statement: Node) -> dict[str, Declared]:
    r"""What a relation declares: `x, y \in \mathbb{R}^n`, `i \in [n]`, `i = 1, \dots, n`, `S \in \mathbb{S}^n_+`.

    For `f : \mathbb{R}^n \to \mathbb{R}`, pass `relation(f, ":", relation(domain, r"\to", values))`.
    What it says beyond a shape, such as that S is semidefinite, is read when the same
    relation is given as a hypothesis.
    """
    if statement.kind is not Kind.RELATION:
        return {}
    left, right = statement.parts
    found = None
    if statement.text == r"\in":
        found = space_of(right)
        if is_interval(right) and left.letters <= _ALSO_FOR_VECTORS:
            found = Declared(Sort.SCALAR, is_presumed=True)
    elif statement.text == "=" and right.text != "[]" and (ends := range_of(right)):
        found = Declared(Sort.INDEX, ends)
    elif statement.text == ":" and right.kind is Kind.RELATION and right.text in (r"\to", r"\mapsto"):
        domain = space_of(right.parts[0])
        values = space_of(right.parts[1])
        found = (
            Declared(Sort.FUNCTION, domain.sides, values, domain.sort)
            if domain
            else Declared(Sort.FUNCTION, (), values)
        )
    if found is None:
        return {}
    return {name: found for item in left.items for name in _names_declared_by(item, len(left.items))}


def _names_declared_by(item: Node, count: int) -> list[str]:
    """`x_i`, and `x_1` in a list, speak of all members too."""
    name = name_of(item)
    if name is None:
        return []
    is_member = item.below.kind is Kind.LETTER or item.above.kind is Kind.FENCE
    is_member |= count > 2 and item.below.kind is Kind.NUMBER
    return [name, f"{name_of(item.base)}_"] if is_member else [name]


def space_of(node: Node) -> Declared | None:
    """What the members of a set are, as far as its spelling tells."""
    base = node.base.text if node.base.kind is Kind.LETTER else ""
    sides = sides_of(node.below if node.above.is_word("+", "++") else node.above)
    if base in _SPACES and len(sides) <= 2:
        return Declared((Sort.SCALAR, Sort.VECTOR, Sort.MATRIX)[len(sides)], sides)
    is_smoothness = node.above.kind is Kind.LIST  # As in `\mathcal{S}^{1,1}_L`.
    if (
        base in _SYMMETRIC
        and sides
        and not is_smoothness
        and not any(part.kind is Kind.NEGATED for part in node.above.parts)
    ):
        return Declared(Sort.MATRIX, (sides[0], sides[0]))
    if base in _INTEGERS and base[0] == "N" and not sides:
        return Declared(Sort.SIZE)
    if ends := range_of(node):
        return Declared(Sort.INDEX, ends)
    if is_interval(node):
        return Declared(Sort.SCALAR)
    return None


def is_interval(node: Node) -> bool:
    return node.kind is Kind.FENCE and node.text in ("()", "(]", "[)", "[]") and len(node.parts) == 2


def is_sphere(node: Node) -> bool:
    r"""As `\mathbb{S}^{n-1}` is."""
    is_one_less = node.above.kind is Kind.SUM and node.above.parts[-1].kind is Kind.NEGATED
    return node.base.is_letter("S", *_SYMMETRIC) and node.below is EMPTY and is_one_less


def sides_of(exponent: Node) -> tuple[Node, ...]:
    r"""The two sides of `m \times n`, or the one of `n`."""
    sides: list[list[Node]] = [[]]
    for factor in exponent.factors:
        if factor.kind is Kind.TIMES and factor.text == r"\times":
            sides.append([])
        else:
            sides[-1].append(factor)
    return tuple(side[0] if len(side) == 1 else Node(Kind.PRODUCT, "", tuple(side)) for side in sides if side)


def _may_be_count(node: Node) -> bool:
    """As `n`, `n_1`, `2n` and `T - 1` may. Other square brackets only group."""
    if node.kind in (Kind.SUM, Kind.PRODUCT, Kind.NEGATED):
        return len(node.letters) <= 1 and all(map(_may_be_count, node.parts))
    return node.kind is Kind.NUMBER or name_of(node) is not None


def range_of(node: Node) -> tuple[Node, Node] | None:
    r"""The ends of `1, \dots, n`, `\{0, 1, \dots, T\}` and `[n]`. If the dots never end, the second is empty."""
    if node.kind is Kind.FENCE and node.text == "[]" and len(node.parts) == 1:
        return (Node(Kind.NUMBER, "1"), node.parts[0]) if _may_be_count(node.parts[0]) else None
    items = node.parts if node.kind is Kind.FENCE and node.text == "{}" else node.items
    if items and len(items[-1].factors) == 2 and items[-1].parts[0].is_word(r"\dots"):  # `1, \dots n`
        items = (*items[:-1], *items[-1].parts)
    if len(items) < 2 or not any(item.is_word(r"\dots") for item in items[-2:]):
        return None
    return items[0], EMPTY if items[-1].is_word(r"\dots") else items[-1]
