"""What has been said so far, and how much of it still holds."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from proofcheck.language.latex.context.conditions import CLASSES, is_bound, is_sign_bound
from proofcheck.language.latex.context.facts import Fact, Frame, Role
from proofcheck.language.latex.context.mentions import family, is_constant, is_step, keys_in, parameters_of
from proofcheck.language.latex.formulas import Declared, Kind, Node, Sort
from proofcheck.language.latex.formulas.names import without_bold

_LOOK_BACK = 24
"""So many facts of each role are kept in view for each letter, which keeps the work linear."""
_FEW_LETTERS = 2
_TOPICS_OF_A_NAME = 6
_TOPICS_OF_A_HYPOTHESIS = 3
_FRONT_MATTER = -1
"""What is said before the first section is not said for any one of them."""


class Memory:
    def __init__(self) -> None:
        self.sentence = self.paragraph = self.section = self.topic = self._count = 0
        self.cited: dict[Fact, None] = {}
        """What the paragraph at hand refers to. It is in force whatever its scope."""
        self.assumptions_cited: set[Frame] = set()
        self.skipped = range(0)
        """In a proof that was put off, the sentences since its theorem. What other sections assume there ends."""
        self.prime_is_transpose = False
        self.usual: dict[str, Sort] = {}
        self.seen: set[str] = set()
        """The keys of the letters that have occurred in this section."""
        self.brought_in: dict[str, tuple[int, int]] = {}
        """For each letter of this chapter, the section and the sentence that first had it, or brought it in again."""
        self.lately_defined: list[Fact] = []
        """The definitions since the last display."""
        self.sizes: dict[str, Fact] = {}
        """The letters that the shapes of this section are stated with."""
        self._sections_around: list[int] = []
        self._sections = self._first_topic = 0
        self._about: dict[tuple[Role, str], list[Fact]] = defaultdict(list)
        self._endings: dict[str, list[Fact]] = defaultdict(list)
        """The facts that may end earlier ones about a letter."""
        self._said_in: dict[Frame, list[Fact]] = defaultdict(list)
        self._declared_in: dict[str, dict[str, None]] = defaultdict(dict)

    def forget(self) -> None:
        """A new chapter starts with new letters. What comments have said stays."""
        for facts in self._about.values():
            facts[:] = [fact for fact in facts if fact.frame and fact.frame.is_binding and fact.frame.is_open]
        self._endings.clear()
        self._declared_in = defaultdict(dict, {own: self._still_declared(own) for own in self._declared_in})
        self.brought_in, self._first_topic = {}, self.topic

    def _still_declared(self, own: str) -> dict[str, None]:
        return {name: None for name in self._declared_in[own] if self._about[Role.DECLARATION, f"={name}"]}

    def start_section(self, is_topic: bool) -> None:
        self._sections_around.append(self.section or _FRONT_MATTER)
        self.section = self._sections = self._sections + 1
        self.topic += is_topic
        self.usual, self.seen, self.sizes = {}, set(), {}

    @property
    def topic_of_chapter(self) -> int:
        return self.topic - self._first_topic

    def start_paragraph(self) -> None:
        self.paragraph += 1
        self.cited = {}

    def end_section(self) -> None:
        self.section = self._sections_around.pop()

    def see(self, formula: Node) -> None:
        self.seen |= keys_in(formula)
        for name in keys_in(formula):
            self.brought_in.setdefault(name, (self.section, self.sentence))

    def is_new(self, letters: Iterable[str]) -> bool:
        """Whether one of them was brought in by this section."""
        return any(name not in self.brought_in or self.brought_in[name][0] == self.section for name in letters)

    def was_mentioned(self, name: str) -> bool:
        """Before the sentence at hand."""
        return name in self.brought_in and self.brought_in[name][1] < self.sentence

    def knows_more_than(self, fact: Fact) -> bool:
        """Whether it declares less than is known already, as "the matrix A" does after its shape was given."""
        if fact.declared is None or fact.declared.sides or fact.declared.values:
            return False
        known = self.declaration(fact.name)
        if known is None or known.declared is None or (fact.is_fresh and known.paragraph != self.paragraph):
            return False
        kinds = {known.declared.sort, fact.declared.sort}
        if kinds == {Sort.MATRIX, Sort.SQUARE}:
            return bool(known.declared.sides) or known.declared.sort is Sort.SQUARE
        return len(kinds) == 1 or self.is_near(known)

    def add(self, fact: Fact, frame: Frame) -> None:
        self._count += 1
        fact.frame, fact.order, fact.sentence, fact.paragraph = frame, self._count, self.sentence, self.paragraph
        fact.section, fact.topic = self.section, self.topic
        self._said_in[frame].append(fact)
        for subject in fact.subjects:
            self._about[fact.role, subject].append(fact)
            if fact.is_fresh or fact.is_naming or fact.role is Role.ARBITRARY or _introduces(fact) or _restricts(fact):
                self._endings[subject].append(fact)
            if fact.is_fresh and frame.is_running_text:
                self.brought_in[subject] = (self.section, self.sentence)
        if fact.role is Role.DEFINITION:
            self.lately_defined.append(fact)
        if fact.role is Role.DECLARATION:
            self._about[Role.DECLARATION, f"={fact.name}"].append(fact)
            self._declared_in[family(fact.name)][fact.name] = None
            is_array = fact.declared and fact.declared.sort in (Sort.VECTOR, Sort.MATRIX)
            for side in fact.declared.sides if fact.declared and is_array else ():
                if side.kind is Kind.LETTER:
                    name = side.text
                    size = Declared(Sort.SIZE)
                    self.sizes[name] = replace(fact, subjects=frozenset([name]), declared=size, name=name)

    def repeat(self, facts: Iterable[Fact], frame: Frame) -> None:
        """As if they were said again here, as the hypotheses of a theorem are where its proof is put off."""
        self.sentence += 1
        for fact in sorted(dict.fromkeys(facts), key=lambda fact: fact.order):
            if not (fact.frame and fact.frame.is_binding) and fact.role is not Role.ARBITRARY:
                self.add(replace(fact, is_fresh=False, is_special_case=False), frame)

    def said_in(self, frame: Frame) -> list[Fact]:
        return list(self._said_in.get(frame, ()))

    def letters(self) -> set[str]:
        return self.seen | {subject for _, subject in self._about}

    def names_declared_like(self, name: str) -> Iterable[str]:
        """Those of the same letter in any font and with any marks."""
        return self._declared_in.get(family(name), ())

    def recent(self, role: Role, subject: str) -> Sequence[Fact]:
        return self._about.get((role, subject), ())[-_LOOK_BACK:]

    def _is_open(self, fact: Fact) -> bool:
        frame = fact.frame
        assert frame is not None
        if frame.is_assumption and not frame.is_open:
            return not self.assumptions_cited or frame in self.assumptions_cited or fact in self.cited
        return frame.is_open or fact in self.cited

    def is_near(self, fact: Fact) -> bool:
        """Whether it was said for the text at hand, and is not inherited from another section or a closed scope."""
        assert fact.frame is not None
        is_here = fact.section == self.section or fact.section in self._sections_around
        return self._is_open(fact) and (is_here or not fact.frame.is_running_text or fact in self.cited)

    def may_be_stale(self, fact: Fact) -> bool:
        """Whether it may be of another use of its letter.

        The only definition in the running text is not, if it is from the setup or this section, or of a rare name.
        """
        is_running_text = fact.frame is not None and fact.frame.is_running_text and fact.frame.is_open
        if fact.definition and is_running_text and (fact.topic == self.topic or _topics_reached(fact) == math.inf):
            others = [x for subject in fact.subjects for x in self.recent(Role.DEFINITION, subject)]
            if all(x.name != fact.name or x.is_special_case or x.node.outline == fact.node.outline for x in others):
                return False
        return not self.is_near(fact)

    def _is_superseded(self, fact: Fact) -> bool:
        assert fact.frame is not None
        if fact.frame.is_binding or (fact.frame.is_assumption and self._is_open(fact)) or fact in self.cited:
            return False
        if self.topic != fact.topic and self.topic - fact.topic > _topics_reached(fact):
            return True
        # A closed scope that brings a letter in anew leaves the running text alone, but for the numbers of an example.
        yields_to_any = not self._is_open(fact) or _gives_numbers(fact)
        for subject in fact.subjects:
            for later in reversed(self._endings.get(subject, ())[-_LOOK_BACK:]):
                if later.sentence <= fact.sentence:
                    break
                if _ends(later, fact) and (yields_to_any or self._is_open(later)):
                    return True
        return False

    def _outlives_its_scope(self, fact: Fact) -> bool:
        """A shape or a name does, to the end of the section. That of a theorem or a definition does for good."""
        assert fact.frame is not None
        if fact.is_special_case or fact.is_choice or fact.frame.is_binding or fact.frame.is_example:
            return False
        return fact.section == self.section or fact.frame.is_public

    def _best(self, facts: Sequence[Fact]) -> Fact | None:
        """The latest of those that are near, unless a later one has ended it; or else of those that are inherited."""
        best = None
        for fact in reversed(facts):
            if self.is_near(fact):
                best = best if best is not None and self._is_superseded(fact) else fact
                break
            if best is None and (self._is_open(fact) or self._outlives_its_scope(fact)):
                best = fact
        return None if best is None or self._is_superseded(best) else best

    def declaration(self, name: str) -> Fact | None:
        return self._best(self.recent(Role.DECLARATION, f"={name}"))

    def definitions(self, subject: str) -> list[Fact]:
        """One for each slot."""
        if (Role.DEFINITION, subject) not in self._about:
            return []
        slots = defaultdict(list)
        for fact in self.recent(Role.DEFINITION, subject):
            slots[fact.name].append(fact)
        return [best for facts in slots.values() if (best := self._best(facts)) and not self._is_reused(best, facts)]

    def _is_reused(self, best: Fact, others: Sequence[Fact]) -> bool:
        """A letter that has meant different things in different sections takes no meaning into a further one."""
        if best.topic == self.topic or self.is_near(best):
            return False
        rivals = {fact.topic for fact in others if not fact.is_choice and fact.node.outline != best.node.outline}
        return len(rivals - {best.topic}) > 1

    def hypotheses(self, subject: str) -> list[Fact]:
        return [
            fact
            for fact in self.in_force(Role.HYPOTHESIS, subject)
            if self.is_near(fact) or fact.is_naming or (_travels(fact) and fact.sentence not in self.skipped)
        ]

    def in_force(self, role: Role, subject: str) -> list[Fact]:
        if not (facts := self.recent(role, subject)):
            return []
        name = self._best([fact for fact in facts if fact.is_naming])
        return [
            fact
            for fact in facts
            if (name is not None and fact.is_naming and fact.sentence == name.sentence)
            or (not fact.is_naming and self._is_open(fact) and not self._is_superseded(fact))
        ]

    def latest(self, subject: str, *roles: Role) -> Fact | None:
        """Of facts that take each other's place, as a letter's being random or fixed does."""
        return self._best(sorted((x for role in roles for x in self.recent(role, subject)), key=lambda x: x.order))

    def is_function(self, name: str) -> bool:
        declared = self.declaration(name)
        if declared and declared.declared and declared.declared.sort is Sort.FUNCTION:
            return True
        return any(fact.definition and parameters_of(fact.definition.left) for fact in self.definitions(name))


def _topics_reached(fact: Fact) -> float:
    """How many later sections it lasts through. A long text uses its common letters for ever new things."""
    is_common = all("_" not in without_bold(name).removesuffix("_star").rstrip("_") for name in fact.subjects)
    if fact.is_of_the_setup or not is_common or fact.role in (Role.DECLARATION, Role.HISTORY):
        return math.inf
    return _TOPICS_OF_A_NAME if fact.definition or fact.is_naming else _TOPICS_OF_A_HYPOTHESIS


def _gives_numbers(fact: Fact) -> bool:
    return fact.definition is not None and fact.role is Role.DEFINITION and is_constant(fact.definition.right)


def _ends(later: Fact, fact: Fact) -> bool:
    """Whether a later fact about one of its letters puts an end to it."""
    is_of_this_argument = bool(fact.frame and fact.frame.is_open and not fact.frame.is_running_text)
    is_replaceable = (fact.is_choice and not is_of_this_argument) or (fact.is_special_case and later.is_special_case)
    if is_replaceable and _restricts(later):
        return True  # "For any step size below 1/L" ends a choice, and one case ends another.
    if later.paragraph <= fact.paragraph:
        return False
    if fact.definition and is_step(fact.definition) and later.role is not Role.DEFINITION:
        return False  # "Let x_k be the iterates" and "let x_0 be any vector" speak of the same sequence.
    if later.role is Role.HYPOTHESIS and later.is_naming:
        return fact.role is Role.DEFINITION and fact.name in later.subjects and later.section != fact.section
    if later.role is Role.ARBITRARY:
        if later.is_fresh:
            return fact.role is not Role.DECLARATION and not fact.is_naming
        is_restriction = (
            fact.role is Role.HYPOTHESIS and fact.node.kind is Kind.RELATION and not is_sign_bound(fact.node)
        )
        return not is_of_this_argument and (is_restriction or fact.role is Role.DEFINITION or fact.is_naming)
    if later.role is Role.HYPOTHESIS:
        # A class ends only a formula for its function, from another section.
        is_formula = fact.definition is not None and bool(parameters_of(fact.definition.left))
        return is_formula and _introduces(later) and later.section != fact.section
    if later.role is Role.DEFINITION and later.frame is fact.frame and later.section == fact.section:
        return False
    if later.is_fresh:
        return True
    return _introduces(later) and later.section != fact.section and not (later.role is fact.role is Role.DECLARATION)


def _introduces(fact: Fact) -> bool:
    """A shape or a definition ends what other sections have said of its letter, even without a word such as "let"."""
    if fact.frame and fact.frame.is_binding:
        return False
    if fact.role is Role.DEFINITION:
        return not (fact.is_special_case or fact.is_choice) and fact.name in fact.subjects
    if fact.role is Role.HYPOTHESIS:
        return fact.node.kind is Kind.CALL and fact.node.text in CLASSES
    if fact.declared is None or (fact.frame and fact.frame.is_assumption):
        return False
    return bool(fact.declared.values or (fact.declared.sides and fact.declared.sort in (Sort.VECTOR, Sort.MATRIX)))


def _restricts(fact: Fact) -> bool:
    """Whether it says anew where its letter lies. That a letter is positive fits any choice of it."""
    if fact.role not in (Role.HYPOTHESIS, Role.DEFINITION) or fact.node.kind is not Kind.RELATION:
        return False
    is_range = fact.role is Role.HYPOTHESIS and is_bound(fact.node) and not is_sign_bound(fact.node)
    return fact.is_special_case or (is_range and not fact.source)


def _travels(hypothesis: Fact) -> bool:
    """Whether it still holds in a later section. A relation between several letters is mostly a step of its own one."""
    statement = hypothesis.node
    is_general = statement.kind is not Kind.RELATION or any(name.endswith("_") for name in hypothesis.subjects)
    return is_general or is_bound(statement) or len(keys_in(statement)) <= _FEW_LETTERS
