"""What has been said so far, and which part of it bears on a formula."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from proofcheck.language.latex.context.conditions import CLASSES, is_bound, is_minimiser
from proofcheck.language.latex.context.facts import Fact, Frame, Role
from proofcheck.language.latex.context.mentions import family, is_constant, is_name, keys_in, owners, parameters_of
from proofcheck.language.latex.context.setting import Setting
from proofcheck.language.latex.formulas import Declared, Kind, Node, Sort, call

_LOOK_BACK = 40
"""So many facts of each role are kept in view for each letter, which keeps the work linear."""
_MOST_HYPOTHESES = 16
_MOST_ASIDES = 5
_MOST_LETTERS = 80
_FEW_LETTERS = 2
_STRONGER = {"symmetric": ("psd", "pd"), "psd": ("pd",), "invertible": ("pd",)}


class Memory:
    def __init__(self) -> None:
        self.section = self.paragraph = self._count = 0
        self.cited: list[Fact] = []
        """What the sentence at hand refers to. It is in force whatever its scope."""
        self.assumptions_cited: set[Frame] = set()
        self.prime_is_transpose = False
        self.usual: dict[str, Sort] = {}
        self.seen: set[str] = set()
        """The keys of the letters that have occurred in this section."""
        self._about: dict[tuple[Role, str], list[Fact]] = defaultdict(list)
        self._fresh: dict[str, list[Fact]] = defaultdict(list)
        self._sizes: dict[str, Fact] = {}
        """The letters that the shapes of this section are stated with."""
        self._said_in: dict[Frame, list[Fact]] = defaultdict(list)
        self._declared_in: dict[str, dict[str, None]] = defaultdict(dict)

    def forget(self) -> None:
        """A new chapter starts with new letters. What comments have said stays."""
        for facts in self._about.values():
            facts[:] = [fact for fact in facts if fact.frame and fact.frame.is_binding and fact.frame.is_open]
        self._fresh.clear()

    def start_section(self) -> None:
        self.section += 1
        self.usual, self.seen, self._sizes = {}, set(), {}

    def add(self, fact: Fact, frame: Frame) -> None:
        self._count += 1
        fact.frame, fact.order, fact.paragraph, fact.section = frame, self._count, self.paragraph, self.section
        self._said_in[frame].append(fact)
        for subject in fact.subjects:
            self._about[fact.role, subject].append(fact)
            if fact.is_fresh or _introduces(fact):
                self._fresh[subject].append(fact)
        if fact.role is Role.DECLARATION:
            self._about[Role.DECLARATION, f"={fact.name}"].append(fact)
            self._declared_in[family(fact.name)][fact.name] = None
            is_array = fact.declared and fact.declared.sort in (Sort.VECTOR, Sort.MATRIX)
            for side in fact.declared.sides if fact.declared and is_array else ():
                if side.kind is Kind.LETTER:
                    name = side.text
                    self._sizes[name] = replace(
                        fact, subjects=frozenset([name]), declared=Declared(Sort.SIZE), name=name
                    )

    def said_in(self, frame: Frame) -> list[Fact]:
        return list(self._said_in.get(frame, ()))

    def letters(self) -> set[str]:
        return self.seen | {subject for _, subject in self._about}

    def _recent(self, role: Role, subject: str) -> Sequence[Fact]:
        return self._about.get((role, subject), ())[-_LOOK_BACK:]

    def _is_open(self, fact: Fact) -> bool:
        frame = fact.frame
        assert frame is not None
        if frame.is_assumption and not frame.is_open:
            return not self.assumptions_cited or frame in self.assumptions_cited
        return frame.is_open or fact in self.cited

    def is_near(self, fact: Fact) -> bool:
        """Whether it was said for the text at hand, and is not inherited from another section or a closed scope."""
        assert fact.frame is not None
        is_elsewhere = fact.frame.is_running_text and fact.section != self.section
        return self._is_open(fact) and (not is_elsewhere or fact in self.cited)

    def _is_superseded(self, fact: Fact) -> bool:
        assert fact.frame is not None
        if fact in self.cited or fact.frame.is_binding or (fact.frame.is_assumption and self._is_open(fact)):
            return False
        for subject in fact.subjects:
            for fresh in reversed(self._fresh.get(subject, ())[-_LOOK_BACK:]):
                if fresh.paragraph <= fact.paragraph:
                    break
                if fresh.role is Role.HYPOTHESIS and not (fact.definition and parameters_of(fact.definition.left)):
                    continue  # A class ends only a formula for its function.
                is_restated = fresh.section == fact.section or fresh.role is fact.role is Role.DECLARATION
                if is_restated and not fresh.is_fresh:
                    continue
                if self._is_open(fresh) or not self._is_open(fact):
                    is_same_scope = fresh.frame is fact.frame and fresh.section == fact.section
                    if not (is_same_scope and fresh.role is Role.DEFINITION):
                        return True
        return False

    def _best(self, facts: Iterable[Fact]) -> Fact | None:
        """A declaration or a definition outlives its scope, until there is one that is nearer."""
        alive = []
        for fact in facts:
            assert fact.frame is not None
            has_ended = fact.is_special_case or fact.frame.is_binding
            has_ended |= fact.section != self.section and not fact.frame.is_public
            if self._is_open(fact) or not has_ended:
                alive.append(fact)
        best = max(alive, key=lambda fact: (self.is_near(fact), fact.order), default=None)
        return None if best is None or self._is_superseded(best) else best

    def declaration(self, name: str) -> Fact | None:
        return self._best(self._recent(Role.DECLARATION, f"={name}"))

    def definitions(self, subject: str) -> list[Fact]:
        """One for each slot."""
        slots = defaultdict(list)
        for fact in self._recent(Role.DEFINITION, subject):
            slots[fact.name].append(fact)
        return [best for facts in slots.values() if (best := self._best(facts))]

    def hypotheses(self, subject: str) -> list[Fact]:
        in_scope = [x for x in self._recent(Role.HYPOTHESIS, subject) if self._is_open(x)]
        return [x for x in in_scope if (self.is_near(x) or _travels(x)) and not self._is_superseded(x)]

    def is_function(self, name: str) -> bool:
        declared = self.declaration(name)
        if declared and declared.declared and declared.declared.sort is Sort.FUNCTION:
            return True
        return any(fact.definition and parameters_of(fact.definition.left) for fact in self.definitions(name))

    def primitives(self, formula: Node) -> set[str]:
        """The letters that are left when its definitions are written out."""
        return {name for name in self.reached(formula) if not self.definitions(name)}

    def reached(self, formula: Node) -> set[str]:
        """Its letters, and those of their definitions."""
        reach = _Reach()
        self._follow(keys_in(formula), reach, with_hypotheses=False)
        return reach.written

    def _follow(self, start: Iterable[str], reach: _Reach, with_hypotheses: bool) -> None:
        pending = sorted(start)
        reach.written.update(pending)
        while pending and len(reach.letters) < _MOST_LETTERS:
            name = pending.pop()
            if name in reach.letters:
                continue
            reach.letters.add(name)
            definitions = self.definitions(name)
            found = [*definitions, *(self.hypotheses(name) if with_hypotheses else ())]
            declared = self.declaration(name)
            if declared and declared.declared and declared.declared.sort in (Sort.ROWS, Sort.COLUMNS):
                found.append(declared)
            elif not definitions and not declared:
                pending += owners(name)
            for fact in found:
                reach.facts[fact] = None
                letters = keys_in(fact.node)
                if fact.definition:
                    parameters = {own for x in parameters_of(fact.definition.left) for own in keys_in(x)}
                    letters = frozenset(x for x in letters if x.removesuffix("_prime") not in parameters)
                reach.written |= letters
                pending += sorted(letters)

    def setting(self, formula: Node, conditions: Sequence[Fact] = ()) -> Setting:
        """`conditions` are those that its own display states."""
        reach = _Reach()
        self._follow(keys_in(formula).union(*[keys_in(x.node) for x in conditions]), reach, with_hypotheses=True)
        letters = reach.letters
        names = [name for own in sorted(set(map(family, letters))) for name in self._declared_in.get(own, ())]
        declarations = [fact for name in names if (fact := self.declaration(name))]
        for fact in declarations:
            sides = fact.declared.sides if fact.declared and fact.subjects & letters else ()
            self._follow({own for side in sides for own in keys_in(side)}, reach, with_hypotheses=True)
        sizes = [
            self._sizes[name] for name in sorted(letters & self._sizes.keys()) if self._is_only_a_size(name, letters)
        ]
        facts = sorted(dict.fromkeys([*reach.facts, *declarations, *sizes]), key=lambda fact: fact.order)
        facts = _without_weaker(facts)
        hypotheses = [fact for fact in facts if fact.role is Role.HYPOTHESIS]
        surplus = hypotheses[:-_MOST_HYPOTHESES]
        return Setting(
            facts=(*[fact for fact in facts if fact not in surplus], *conditions),
            letters=frozenset(letters),
            inherited=frozenset(fact for fact in facts if not self.is_near(fact)),
            doubts=(*surplus, *self._doubts(letters)),
            asides=self._asides(letters, facts),
            usual={name: sort for name, sort in self.usual.items() if family(name) in map(family, letters)},
            prime_is_transpose=self.prime_is_transpose,
        )

    def _is_only_a_size(self, name: str, letters: set[str]) -> bool:
        """A size d is not the d of `dA`."""
        is_increment = name == "d" and any(other[0] == "d" and other[1:2].isupper() for other in letters)
        return not (is_increment or self.declaration(name) or self.definitions(name))

    def _doubts(self, letters: set[str]) -> list[Fact]:
        found = {
            fact
            for name in letters
            if not self.definitions(name)
            for fact in self._recent(Role.DOUBT, name)
            if (self._is_open(fact) or fact.section == self.section) and not self._is_superseded(fact)
        }
        return sorted(found, key=lambda fact: -fact.order)

    def _asides(self, letters: set[str], in_force: Sequence[Fact]) -> tuple[Fact, ...]:
        """What is cited comes first, and then the latest. Hypotheses whose scope has ended are among them."""
        found = {
            fact
            for name in letters
            for role in (Role.ASIDE, Role.HYPOTHESIS, Role.DEFINITION)
            for fact in self._recent(role, name)
            if fact.section == self.section or role is Role.HYPOTHESIS or fact.definition
        }
        found.update(fact for fact in self.cited if fact.role is Role.ASIDE and fact.subjects & letters)
        found.difference_update(in_force)
        # A theorem is never used in its own proof.
        usable = [fact for fact in found if not (fact.link and fact.link.is_being_proved)]
        # Nearly anything holds where a letter is 0.
        usable = [x for x in usable if not _sets_a_constant(x) or x.paragraph >= self.paragraph - 1 or x in self.cited]
        usable.sort(key=lambda x: (x not in self.cited, not x.subjects <= letters, -x.order))
        return tuple(usable[:_MOST_ASIDES])


def _introduces(fact: Fact) -> bool:
    """A shape or a definition ends what other sections have said of its letter, even without a word such as "let"."""
    if "recall" in fact.origin.text.lower() or (fact.frame and fact.frame.is_binding):
        return False
    if fact.role is Role.DEFINITION:
        return not fact.is_special_case and fact.name in fact.subjects
    if fact.role is Role.HYPOTHESIS:
        return fact.node.kind is Kind.CALL and fact.node.text in CLASSES
    if fact.declared is None or (fact.frame and fact.frame.is_assumption):
        return False
    return bool(fact.declared.values or (fact.declared.sides and fact.declared.sort in (Sort.VECTOR, Sort.MATRIX)))


def _sets_a_constant(fact: Fact) -> bool:
    return fact.node.text == "=" and is_name(fact.node.parts[0]) and is_constant(fact.node.parts[1])


def _travels(hypothesis: Fact) -> bool:
    """Whether it still holds in a later section. A relation between several letters is mostly a step of its own one."""
    statement = hypothesis.node
    is_general = statement.kind is not Kind.RELATION or any(name.endswith("_") for name in hypothesis.subjects)
    return is_general or is_bound(statement) or is_minimiser(statement) or len(keys_in(statement)) <= _FEW_LETTERS


def _without_weaker(facts: list[Fact]) -> list[Fact]:
    """A hypothesis is given once, and a definite matrix is not called symmetric too."""
    latest = {fact.node.outline: fact for fact in facts if fact.role is Role.HYPOTHESIS}

    def is_implied(node: Node) -> bool:
        stronger = _STRONGER.get(node.text, ()) if node.kind is Kind.CALL else ()
        return any(call(word, *node.parts).outline in latest for word in stronger)

    return [
        x for x in facts if x.role is not Role.HYPOTHESIS or (latest[x.node.outline] is x and not is_implied(x.node))
    ]


@dataclass
class _Reach:
    letters: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    """Those of the letters that occur as they are, and not only as the owner of an entry."""
    facts: dict[Fact, None] = field(default_factory=dict)
