"""Sorting the relations of a formula into definitions, hypotheses and links."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from proofcheck.language.latex.context.clauses import APPEALING, Cue, Mood
from proofcheck.language.latex.context.conditions import EQUALS, is_argmin, is_bound, is_minimiser, only_declares
from proofcheck.language.latex.context.facts import Origin
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import (
    head_of,
    is_constant,
    is_definable,
    is_differential,
    is_name,
    is_operator,
    is_order_of_magnitude,
    is_recurrence,
    is_step,
    is_zero,
    key,
    keys_in,
    members_of,
    owners,
    parameters_of,
    slot,
    speaks_of_chance,
)
from proofcheck.language.latex.context.selection import primitives, reached
from proofcheck.language.latex.formulas import Definition, Kind, Node, Sort, can_be_defined
from proofcheck.language.latex.formulas.notations import notations_for
from proofcheck.language.latex.formulas.survey import INEQUALITIES, USUAL_INDICES


class Part(Enum):
    """The part that a relation plays."""

    DEFINES_LEFT = auto()
    DEFINES_RIGHT = auto()
    ASSUMED = auto()
    LINK = auto()
    TENTATIVE_LINK = auto()
    """It may as well be a condition, or give a letter a new meaning."""
    ASIDE = auto()
    RECALLED = auto()
    """It says nothing new: it defines a word that the language has, such as prox, or shows a dependence."""


@dataclass(frozen=True)
class Place:
    """Where a formula stands."""

    cue: Cue
    is_display: bool
    in_theorem: bool = False
    """In the statement of a theorem, a lemma or their like."""
    in_assumption: bool = False
    for_all: Sequence[Node] = field(default_factory=tuple)
    hedge: Origin | None = None
    """The words by which it holds only with some probability, or for some value of a letter."""
    in_argument: bool = False
    """In a theorem or a proof."""


def part_of(relations: Sequence[Node], position: int, place: Place, memory: Memory) -> Part:
    """Of one relation of a chain, when those before it have been taken in."""
    statement, mood = relations[position], place.cue.mood
    left, right = statement.parts
    if only_declares(statement) or is_minimiser(statement):
        return Part.ASSUMED
    is_a_rotation = statement.text == r"\in" and left.base.text[:1] in tuple("QRUVW")  # As in `Q \in O(n)`.
    if is_order_of_magnitude(right) and not is_a_rotation:
        return Part.LINK if place.is_display else Part.ASIDE
    if statement.text == r"\sim" and mood is not Mood.CLAIM and all(map(is_name, members_of(left))):
        return Part.ASSUMED
    if _shows_a_dependence(statement) or (
        statement.text in EQUALS and is_argmin(right) and notations_for(head_of(left))
    ):
        return Part.RECALLED
    if statement.text in EQUALS and (part := _defining(relations, position, place, memory)):
        return part
    if statement.text in (":=", "=:"):
        if position > 0 and place.is_display:
            return Part.TENTATIVE_LINK  # A step that holds by a definition made elsewhere.
        is_notation = left.base.kind is Kind.FENCE and left.base.text not in ("()", "[]")
        return Part.RECALLED if is_notation or is_operator(left.factors[0] if left.factors else left) else Part.ASSUMED
    if place.in_theorem and place.hedge and place.cue.word == "such that" and not is_bound(statement):
        return Part.TENTATIVE_LINK  # "Then there is a constant such that" must not be assumed in the proof.
    is_brought_in = all(map(is_name, left.items)) and not any(map(memory.was_mentioned, keys_in(left)))
    if statement.text == r"\in" and is_brought_in and not place.is_display:
        return Part.ASSUMED  # Nothing can be claimed of a letter where it first occurs.
    if mood is not Mood.CLAIM and _restricts_new_letters(relations, place, memory):
        return Part.ASSUMED
    is_assumed = place.in_assumption or mood is Mood.ASSUME
    if not place.is_display:
        return _inline(statement, place)
    if left.base.kind is Kind.LETTER and is_zero(left.above) and not is_assumed:
        return Part.TENTATIVE_LINK  # `x^0 = ...` gives a start, and speaks of no power.
    if statement.text == "=" and len(relations) > 1 and position < len(relations) - 1:
        return Part.TENTATIVE_LINK if is_assumed else Part.LINK
    if is_assumed and (place.in_assumption or position == 0 or relations[0].text != "=" or is_constant(right)):
        is_about_defined = is_name(left) and memory.definitions(key(left)) and statement.text == "="
        return Part.TENTATIVE_LINK if is_about_defined and not place.in_assumption else Part.ASSUMED
    if len(relations) == 1 and is_bound(statement) and mood is not Mood.CLAIM and not place.in_theorem:
        return Part.LINK if any(memory.definitions(name) for name in keys_in(left)) else Part.ASSUMED
    if mood is Mood.DEFINE and len(relations) == 1 and place.cue.word in ("where", "with", "let"):
        return Part.TENTATIVE_LINK
    is_to_be_solved = statement.text == "=" and (is_zero(left) or is_zero(right))
    is_to_be_solved &= not (place.in_theorem or speaks_of_chance(statement))
    return Part.TENTATIVE_LINK if is_to_be_solved or is_assumed else Part.LINK


def _shows_a_dependence(statement: Node) -> bool:
    """As `r = r(s)` does, which claims nothing."""
    left, right = statement.parts
    is_the_same_name = is_name(left) and bool(parameters_of(right)) and head_of(right).outline == left.outline
    return statement.text == "=" and is_the_same_name and all(map(is_name, parameters_of(right)))


def _restricts_new_letters(relations: Sequence[Node], place: Place, memory: Memory) -> bool:
    r"""As `U^\top U = I` does after "where", or beside the definition that brings U in."""
    letters = {name for statement in relations for name in keys_in(statement)} - USUAL_INDICES - memory.sizes.keys()
    if not letters or not is_constant(relations[-1].parts[1]) or any(map(memory.was_mentioned, letters)):
        return False
    if any(map(memory.definitions, letters)):
        return False
    beside = [fact.node for fact in memory.lately_defined if fact.sentence == memory.sentence]
    return place.cue.word == "where" or letters <= {name for equation in beside for name in keys_in(equation)}


def _inline(statement: Node, place: Place) -> Part:
    mood = place.cue.mood
    if place.in_assumption or mood is Mood.ASSUME:
        return Part.ASSUMED
    if mood is Mood.CLAIM:
        if place.cue.word in APPEALING and _is_a_restriction(statement) and not place.in_theorem:
            return Part.ASSUMED
        is_range = statement.text == r"\in" and all(x.kind is Kind.LETTER for x in statement.parts[0].items)
        return Part.LINK if place.in_theorem and not is_range else Part.ASSUMED if place.in_theorem else Part.ASIDE
    if is_bound(statement) or statement.text == r"\sim":
        return Part.ASSUMED
    if mood is Mood.DEFINE:
        return Part.ASSUMED if place.in_theorem or place.cue.word in ("let", "with", "fix", "given") else Part.ASIDE
    return Part.TENTATIVE_LINK if place.in_theorem else Part.ASIDE


def _is_a_restriction(statement: Node) -> bool:
    r"""As `\eta \le 1/L` and `\|x\| = 1` are. An identity that is given as a reason may be the very slip."""
    left, right = statement.parts
    if statement.text == "=":
        return is_constant(right) and not is_name(left) and len(keys_in(left) - USUAL_INDICES) == 1
    return (
        is_bound(statement)
        and keys_in(left).isdisjoint(keys_in(right))
        or (statement.text in INEQUALITIES and right.kind is Kind.NUMBER and not is_zero(right))
    )


def _defining(relations: Sequence[Node], position: int, place: Place, memory: Memory) -> Part | None:
    statement = relations[position]
    left, right = statement.parts
    if statement.text == "=:" or (statement.text == ":=" and not is_definable(left)):
        return Part.DEFINES_RIGHT if is_definable(right) else None
    is_new_function = bool(parameters_of(left)) and can_be_defined(left) and is_name(head_of(left))
    is_new_function = is_new_function and not memory.was_mentioned(key(head_of(left)))
    is_new_function &= place.cue.mood is Mood.DEFINE or (place.is_display and len(parameters_of(left)) > 1)
    is_first = position == 0 or (relations[position - 1].text == r"\approx" and is_new_function)
    is_first = is_first or _shows_a_dependence(relations[position - 1])
    may_define = (is_definable(left) or (is_new_function and _are_used(parameters_of(left), right))) and (
        is_first or statement.text == ":="
    )
    if may_define and not _mentions_itself(left, right, memory):
        return Part.DEFINES_LEFT if statement.text == ":=" else _for_a_name(relations[position:], place, memory)
    if position == 0 and is_recurrence(left) and left.base.kind is Kind.LETTER and not is_name(left):
        return None if place.cue.mood is Mood.CLAIM and memory.hypotheses(key(left)) else Part.ASSUMED
    if position == len(relations) - 1 and is_name(right) and not is_constant(left):
        own = key(right)
        is_new = own not in memory.seen and not memory.declaration(own) and not memory.definitions(own)
        if is_new and own not in reached(memory, left) and not own.endswith("_") and position > 0:
            return Part.DEFINES_RIGHT
    return None


def _are_used(parameters: Sequence[Node], right: Node) -> bool:
    return all(keys_in(parameter) & keys_in(right) for parameter in parameters)


def _mentions_itself(left: Node, right: Node, memory: Memory) -> bool:
    head = head_of(left)
    own = key(head)
    if own.endswith("_") and not parameters_of(left):
        return any(part.outline == head.outline for part in right.walk())
    if own.endswith(("_prime", "_dagger")) and not memory.definitions(own):
        # A transpose, a derivative or a pseudo-inverse.
        plain = own.rpartition("_")[0]
        if memory.prime_is_transpose or own.endswith("_dagger") or memory.is_function(plain) or parameters_of(left):
            return True
    return own in reached(memory, right) and (own in keys_in(right) or not memory.definitions(own))


def _for_a_name(relations: Sequence[Node], place: Place, memory: Memory) -> Part:
    """An equation for a letter that has a meaning is a link, unless it plainly gives it a new one."""
    (left, right), mood = relations[0].parts, place.cue.mood
    own = key(head_of(left))
    link = Part.LINK if place.is_display or (place.in_theorem and mood is Mood.CLAIM) else Part.ASIDE
    if is_differential(left) and memory.definitions(own.removeprefix("d")):
        return link
    meanings = memory.definitions(own)
    earlier = next((fact for fact in meanings if fact.name == slot(left)), None)
    if earlier is None and mood is Mood.CLAIM:
        earlier = next((fact for fact in meanings if fact.name == own and memory.is_near(fact)), None)
        earlier = earlier or next((x for x in meanings if x.name == own and left.below.kind is not Kind.NUMBER), None)
    if earlier is None or earlier.definition is None:
        is_constrained = any(x.node.text in ("=", "minimizer") for x in memory.hypotheses(own) if memory.is_near(x))
        declared = memory.declaration(own)
        is_a_line = declared and declared.declared and declared.declared.sort in (Sort.ROWS, Sort.COLUMNS)
        is_entry = any(memory.is_near(fact) for name in owners(own) for fact in memory.definitions(name))

        is_constrained &= not parameters_of(left)
        if (is_constrained or is_a_line or is_entry) and mood is Mood.CLAIM:
            return link
        is_deduced = mood is Mood.CLAIM and not place.is_display and own in memory.seen
        return link if is_deduced else Part.DEFINES_LEFT
    if own in reached(memory, right) and not own.endswith("_"):
        return link
    if any(memory.definitions(key(x)) for x in parameters_of(left)):
        return link
    if mood in (Mood.DEFINE, Mood.ASSUME) or (not place.is_display and mood is Mood.NONE):
        is_recalled = right.outline == earlier.definition.right.outline and memory.is_near(earlier)
        return Part.RECALLED if is_recalled and place.is_display else Part.DEFINES_LEFT
    old = reached(memory, earlier.node) | USUAL_INDICES | {name for x in parameters_of(left) for name in keys_in(x)}
    has_new_letters = any(not _is_among(name, old) for name in primitives(memory, right))
    is_alone = mood is Mood.NONE and len(relations) == 1
    if not memory.is_near(earlier) and (has_new_letters or is_alone):
        return Part.DEFINES_LEFT
    is_update = is_step(Definition(left, right))
    is_another = has_new_letters and is_alone and (is_update or earlier.is_choice)
    if is_another or (is_update and len(relations) == 1 and not memory.is_near(earlier) and not place.in_argument):
        return Part.DEFINES_LEFT
    is_plain = mood is Mood.CLAIM or len(relations) > 1 or not has_new_letters
    return link if is_plain or link is Part.ASIDE else Part.TENTATIVE_LINK


def _is_among(name: str, letters: set[str]) -> bool:
    """Also as a transpose or an entry of one of them, or as a size."""
    stem = name.removesuffix("_prime").rstrip("_")
    return name in ("n", "m", "d", "N") or not letters.isdisjoint([name, stem, f"{stem}_bf", f"{stem}_"])
