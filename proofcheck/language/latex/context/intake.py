"""Taking in one formula: its context goes into the memory, and its links into the paper."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from proofcheck.core.printing import text
from proofcheck.language.latex.context.clauses import Cue, Mood, cue_of
from proofcheck.language.latex.context.conditions import (
    assumed,
    declared_by,
    definition,
    is_minimiser,
    only_declares,
    relations_of,
    subjects_of,
)
from proofcheck.language.latex.context.facts import Fact, Origin, Role
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import (
    head_of,
    is_constant,
    is_definable,
    is_differential,
    is_name,
    key,
    keys_in,
    parameters_of,
)
from proofcheck.language.latex.context.paper import Link, NotRead, Paper, Taken, Trial, fits, trials_of
from proofcheck.language.latex.context.roles import Part, Place, part_of
from proofcheck.language.latex.context.selection import reached, setting_of, shapes_for
from proofcheck.language.latex.context.setting import Setting
from proofcheck.language.latex.formulas import EMPTY, Chain, Kind, Node, Sign, Sort, Unread, Why, name_of, relation
from proofcheck.language.latex.formulas.names import without_bold
from proofcheck.language.latex.model import as_written

_ARROWS = (r"\implies", r"\iff")
_GUESSES_WORTH_KEEPING = (Sort.VECTOR, Sort.ROW, Sort.MATRIX)


@dataclass
class Intake:
    """One display, or one formula in a line of text."""

    memory: Memory
    paper: Paper
    keep: Callable[[Fact, Cue], None]
    place: Place
    is_strict: bool = False
    nearby_words: str = ""
    rows_with_reasons: Collection[int] = ()
    """Those with a relation in the margin, such as "since t < 1", which a link may rest on."""
    facts: list[tuple[int, Fact]] = field(default_factory=list)
    """What it has given, each with its row."""
    is_accounted_for: bool = False
    """Whether it has given a link, context or a reason for having none."""

    def take(self, chains: Sequence[Chain]) -> None:
        """What follows "where" is taken first."""
        explained = next((k for k, chain in enumerate(chains) if k and chain.lead in ("where", "with")), len(chains))
        for chain in chains[explained:]:
            self._chain(chain, replace(self.place, cue=Cue(Mood.DEFINE, "where")))
        premise = EMPTY
        for position, chain in enumerate(chains[:explained]):
            cue = cue_of(chain.lead, self.place.cue)
            leads_on = position + 1 < len(chains) and chains[position + 1].lead in _ARROWS
            premise = self._chain(chain, replace(self.place, cue=cue), premise, leads_on)

    def _chain(self, chain: Chain, place: Place, premise: Node = EMPTY, leads_on: bool = False) -> Node:
        """Gives its last relation, if an arrow after it could take that as a premise."""
        relations = relations_of(chain)
        for side in chain.sides:
            self._braces(side)
        quantified = [x for own in chain.conditions if own.lead.endswith(("all", "every", "any")) for x in _runs(own)]
        place = replace(place, for_all=(*place.for_all, *quantified))
        conditions = self._conditions(chain)
        last, previous = EMPTY, None
        for position, (statement, sign) in enumerate(zip(relations, chain.signs, strict=False)):
            origin = Origin(_written(statement), sign.token.span)
            if chain.lead in _ARROWS and premise is not EMPTY and len(relations) == 1 and place.is_display:
                implication = Node(Kind.CONNECTIVE, chain.lead, (premise, statement), statement.tokens)
                self._link(implication, sign, conditions, origin, is_asserted=False)
                if is_definable(statement.parts[0]) and statement.text == "=":
                    self._add(definition(statement.parts[0], statement.parts[1], origin), sign, place)
                return statement
            part = part_of(relations, position, place, self.memory)
            link = None
            if part in (Part.LINK, Part.TENTATIVE_LINK):
                is_premise = leads_on and position == len(relations) - 1
                link = self._link(statement, sign, conditions, origin, part is Part.LINK and not is_premise)
            else:
                self._context(part, statement, sign, origin, place)
            if link:
                link.is_step = len(relations) > 1
            if link and previous and statement.text == previous.formula.text == "=":
                bridge = relation(previous.formula.parts[0], "=", statement.parts[1])
                previous.bridges.append(bridge)
                link.bridges.append(bridge)
            previous = link
            last = EMPTY if part in (Part.DEFINES_LEFT, Part.DEFINES_RIGHT) else statement
        for side in chain.sides:
            self.memory.see(side)
        return last if len(relations) == 1 else EMPTY

    def _conditions(self, chain: Chain) -> list[Fact]:
        found: list[Fact] = []
        for condition in chain.conditions:
            for statement, sign in zip(relations_of(condition), condition.signs, strict=False):
                origin = Origin(_written(statement), sign.token.span)
                for fact in declared_by(statement, origin):
                    self.keep(fact, Cue(Mood.ASSUME, is_passing=True))
                found += [fact for fact in assumed(statement, origin) if fact.role is Role.HYPOTHESIS]
        return found

    def _braces(self, side: Node) -> None:
        r"""A new name under a brace is defined by it."""
        if not any(token.text.endswith("brace") for token in side.tokens):
            return
        for braced in side.walk():
            if braced.kind is Kind.BRACED:
                value, label = braced.parts
                if label.kind is Kind.RELATION and label.text in ("=", ":=", "=:"):
                    label = next((part for part in label.parts if part is not EMPTY), EMPTY)
                if (
                    label.base.kind is not Kind.LETTER
                    or not is_name(label)
                    or key(label) in reached(self.memory, value)
                ):
                    continue
                if not any(map(self.memory.is_near, self.memory.definitions(key(label)))):
                    origin = Origin(_written(braced), side.tokens[0].span)
                    self.keep(definition(label, value, origin), Cue())

    def _add(self, fact: Fact, sign: Sign, place: Place) -> None:
        self.facts.append((sign.row, fact))
        self.keep(fact, place.cue)

    def _context(self, part: Part, statement: Node, sign: Sign, origin: Origin, place: Place) -> None:
        for fact in declared_by(statement, origin):
            self._add(fact, sign, place)
        left, right = statement.parts[:: -1 if part is Part.DEFINES_RIGHT else 1]
        if part is Part.ASIDE:
            if fact_or_none := _aside(statement, origin):
                self._add(fact_or_none, sign, place)
            return
        is_definition = part in (Part.DEFINES_LEFT, Part.DEFINES_RIGHT)
        if place.is_display:
            self._list(part, left, right, statement, origin)
        if is_definition:
            fact = definition(left, right, origin)
            (own,) = fact.subjects
            is_free = own in self.memory.seen and not self.memory.definitions(own)
            is_value = is_name(right) or is_constant(right)
            is_local = place.cue.is_passing and is_free or is_value and place.cue.mood is not Mood.DEFINE
            fact.is_special_case = is_local or (is_value and is_free) or is_differential(left)
            fact.is_fresh = any(earlier.name == fact.name == own for earlier in self.memory.definitions(own))
            self._add(fact, sign, place)
        elif part is Part.ASSUMED:
            for fact in assumed(statement, origin, place.for_all):
                self._add(fact, sign, place)

    def _list(self, part: Part, left: Node, right: Node, statement: Node, origin: Origin) -> None:
        """A display that is context is listed with its reading, or with the reason why it has none."""
        self.is_accounted_for = True
        role: Literal["definition", "assumption"] = "assumption" if part is Part.ASSUMED else "definition"
        is_plain = part is Part.RECALLED or only_declares(statement) or is_minimiser(statement)
        formula, sort = (statement, "statement") if part is Part.ASSUMED else (right, "matrix")
        found = [] if is_plain else shapes_for(self.memory, formula).read(formula, sort, most=1)
        if isinstance(found, Unread) and found.why not in (Why.MISFIT, Why.UNRESOLVED):
            reason = f"it is taken for {'an' if part is Part.ASSUMED else 'a'} {role}, and {found.reason}"
            self.paper.unread.append(NotRead(origin.span, reason))
        elif isinstance(found, Unread) or not found:
            self.paper.context.append(Taken(origin.span, role, origin.text))
        else:
            reading = text(found[0].goal.statement, {term: name for name, term in found[0].parts.items() if term.free})
            named = "" if part is Part.ASSUMED else f"{_plain(left)} = "
            self.paper.context.append(Taken(origin.span, role, named + reading))

    def _link(
        self, formula: Node, sign: Sign, conditions: Sequence[Fact], origin: Origin, is_asserted: bool
    ) -> Link | None:
        self.is_accounted_for = True
        setting, found = _first_that_fits(formula, setting_of(self.memory, formula, conditions), sign)
        if sign.row in self.rows_with_reasons:
            margin = Origin("the note in the margin", sign.token.span)
            setting = replace(setting, doubts=(Fact(Role.DOUBT, frozenset(), margin), *setting.doubts))
        link = None
        if isinstance(found, Unread):
            if self.place.is_display:
                self.paper.unread.append(NotRead(sign.token.span, found.reason))
        else:
            cited = tuple(fact.link for fact in self.memory.cited if fact.link and not fact.link.is_being_proved)
            link = Link(sign.token, formula, setting, found, self.is_strict, is_asserted)
            link.cited, link.nearby_words = cited, self.nearby_words
            self.paper.links.append(link)
            if fits(found):
                guessed = found[0].reading.guessed
                self.memory.usual |= {name: sort for name, sort in guessed.items() if sort in _GUESSES_WORTH_KEEPING}
        if formula.kind is Kind.RELATION and (fact := _aside(formula, origin)):
            fact.link = link
            self._add(fact, sign, self.place)
        return link


def _first_that_fits(formula: Node, setting: Setting, sign: Sign) -> tuple[Setting, list[Trial] | Unread]:
    """If a definition or an inherited shape keeps it from being read, it is read without."""
    first = trials_of(formula, setting.without_hypotheses(), sign.token.span, most=1)
    if fits(first):
        return setting, first
    for less in setting.retreats(is_misfit=not isinstance(first, Unread) or first.why is Why.MISFIT):
        found = trials_of(formula, less.without_hypotheses(), sign.token.span, most=1)
        if fits(found):
            return less, found
    return setting, first


def _aside(statement: Node, origin: Origin) -> Fact | None:
    """An equation for a letter would take the place of that letter's definition."""
    left, right = statement.parts
    if statement.text in (r"\to", r"\mapsto", ":") or EMPTY in statement.parts and statement.text == "=":
        return None
    if statement.text == "=" and is_definable(left):
        fact = definition(left, right, origin)
        if fact.subjects.isdisjoint(keys_in(right)) or fact.name.endswith("_"):
            fact.role = Role.ASIDE
            return fact
    return Fact(Role.ASIDE, subjects_of(statement), origin, statement)


def _written(formula: Node) -> str:
    """On one line. The brace that closes its last argument is no token of it."""
    source = " ".join(as_written(formula.tokens).replace("&", "").split())
    bare = source.replace(r"\{", "").replace(r"\}", "")
    return source + "}" * (bare.count("{") - bare.count("}"))


def _plain(left: Node) -> str:
    parameters = ", ".join(name_of(parameter) or "" for parameter in parameters_of(left))
    return without_bold((name_of(head_of(left)) or "") + (f"({parameters})" if parameters else ""))


def _runs(condition: Chain) -> list[Node]:
    r"""The letters of `\forall x, y` or of `\forall x \in C`."""
    return condition.links()[:1] if condition.signs else condition.sides[:1]
