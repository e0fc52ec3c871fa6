"""Taking in one formula: its context goes into the memory, and its links into the paper."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from proofcheck.core.printing import text
from proofcheck.language.latex.context.chance import defined_history, drawn
from proofcheck.language.latex.context.clauses import APPEALING, CONSTRAINING, Cue, Mood, cue_of
from proofcheck.language.latex.context.conditions import (
    CLASSES,
    MATRIX_ORDERS,
    arbitrary,
    assumed,
    declared_by,
    definition,
    is_minimiser,
    least_value,
    minimised_in,
    only_declares,
    relations_of,
    subjects_of,
)
from proofcheck.language.latex.context.facts import Fact, Origin, Role
from proofcheck.language.latex.context.memberships import spelled_out
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import (
    head_of,
    is_constant,
    is_definable,
    is_differential,
    is_name,
    is_order_of_magnitude,
    is_recurrence,
    key,
    keys_in,
    parameters_of,
    replaced,
)
from proofcheck.language.latex.context.paper import Link, NotRead, Paper, Taken, Trial, fits, trials_of
from proofcheck.language.latex.context.reshaping import (
    is_a_problem,
    objective_in,
    of_all_members,
    one_by_one,
    without_dots,
)
from proofcheck.language.latex.context.roles import Part, Place, part_of
from proofcheck.language.latex.context.selection import reached, setting_of, shapes_for
from proofcheck.language.latex.context.setting import Setting
from proofcheck.language.latex.formulas import EMPTY, Chain, Kind, Node, Sign, Sort, Unread, Why, name_of, relation
from proofcheck.language.latex.formulas.names import without_bold
from proofcheck.language.latex.formulas.reading import UNCERTAIN_MISFIT
from proofcheck.language.latex.formulas.survey import INEQUALITIES, USUAL_INDICES, survey_of
from proofcheck.language.latex.model import as_written

_ARROWS = (r"\implies", r"\iff")
_NAMING = ("defin", "denot", "writ", "abbreviat", "where", "here", "call", "introduc", "notation", "put")
_INSTANCE = re.compile(r"\b(?:recovers?|reduces|special case|for (?:example|instance)|e\.g\.|such as)")
_CHOOSING = ("with", "set", "take", "choose", "pick", "fix")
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
    _links: list[Link] = field(default_factory=list)

    def take(self, chains: Sequence[Chain]) -> None:
        """What follows "since" or "where" is taken first."""
        chains = [own for chain in chains for own in one_by_one(chain)]
        for chain in (x for x in chains[1:] if x.lead in APPEALING):
            self._chain(chain, replace(self.place, cue=Cue(Mood.CLAIM, chain.lead), is_display=False, in_theorem=False))
        chains = [*chains[:1], *[x for x in chains[1:] if x.lead not in APPEALING]]
        explained = next((k for k, chain in enumerate(chains) if k and chain.lead in ("where", "with")), len(chains))
        for chain in chains[explained:]:
            self._chain(chain, replace(self.place, cue=Cue(Mood.DEFINE, "where")))
        premise, ruling = EMPTY, self.place.cue
        for position, chain in enumerate(chains[:explained]):
            cue = cue_of(chain.lead, ruling)
            if cue.word in CONSTRAINING or is_a_problem(chain):
                ruling = Cue(Mood.ASSUME, CONSTRAINING[0], is_lasting=True)
            leads_on = position + 1 < len(chains) and chains[position + 1].lead in _ARROWS
            premise = self._chain(chain, replace(self.place, cue=cue), premise, leads_on)
        if self._links:
            self._respell(chains)

    def _respell(self, chains: Sequence[Chain]) -> None:
        """A letter that is defined for a display which has it only in another font is likely to be meant there."""
        lately, self.memory.lately_defined = self.memory.lately_defined, []
        used = {name for chain in chains for side in chain.sides for name in keys_in(side)}
        letters = [fact.node.parts[0] for fact in lately if fact.sentence == self.memory.sentence]
        for meant in (x for x in letters if x.kind is Kind.LETTER and x.text not in used):
            for link in self._links:
                stem = meant.text.partition("_")[0]
                for name in sorted(x for x in link.formula.letters if x.partition("_")[0] == stem):
                    formula = replaced(link.formula, {name: meant})
                    link.respellings.append((formula, meant.latex, setting_of(self.memory, formula)))

    def _chain(self, chain: Chain, place: Place, premise: Node = EMPTY, leads_on: bool = False) -> Node:
        """Gives its last relation, if an arrow after it could take that as a premise."""
        chain = without_dots(chain)
        for side in chain.sides:
            self._braces(side)
        if objective := objective_in(chain):
            chain, place = objective, replace(place, cue=Cue(Mood.DEFINE, "define"))
        relations = relations_of(chain)
        quantified = [x for own in chain.conditions if own.lead.endswith(("all", "every", "any")) for x in _runs(own)]
        place = replace(place, for_all=(*place.for_all, *quantified))
        for letters in quantified if chain.signs else ():
            for fact in arbitrary(letters, Origin(_written(letters), chain.signs[0].token.span)):
                self.keep(fact, Cue())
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
            if history := defined_history(statement, origin):
                self._add(history, sign, place)
                if place.is_display:
                    self._list(Part.RECALLED, EMPTY, EMPTY, statement, origin)
                continue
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
        meanings = spelled_out(of_all_members(statement), self.memory) if part is Part.ASSUMED else []
        for fact in (x for own in dict.fromkeys([statement, *meanings]) for x in declared_by(own, origin)):
            self._add(fact, sign, place)
        left, right = statement.parts[:: -1 if part is Part.DEFINES_RIGHT else 1]
        if part is Part.ASIDE:
            if fact_or_none := _aside(statement, origin):
                self._add(fact_or_none, sign, place)
            return
        is_definition = part in (Part.DEFINES_LEFT, Part.DEFINES_RIGHT)
        if place.is_display:
            self._list(part, left, right, statement, origin)
        facts: Iterable[Fact] = ()
        if is_definition and is_name(left) and (function := minimised_in(right)):
            facts = least_value(left, function, origin)
        elif is_definition:
            facts = [self._definition(left, right, statement, origin, place)]
        elif statement.text == r"\sim":
            facts = drawn(statement, origin, f"{self.nearby_words} {''.join(x.text for x in sign.note).lower()}")
        elif part is Part.ASSUMED:
            for_all = place.for_all or self._any_point(statement, place)
            facts = [fact for own in meanings for fact in assumed(own, origin, for_all)]
        for fact in facts:
            self._add(fact, sign, place)

    def _definition(self, left: Node, right: Node, statement: Node, origin: Origin, place: Place) -> Fact:
        """It names something, or gives a free letter a value for a while, or only for a moment."""
        memory, cue = self.memory, place.cue
        fact = definition(left, right, origin)
        (own,) = fact.subjects
        earlier = memory.definitions(own)
        is_free = own in memory.seen and not earlier
        is_value = is_name(right) or is_constant(right)
        is_local = cue.is_passing and is_free or is_value and cue.mood is not Mood.DEFINE
        is_start = left.below.kind is Kind.NUMBER and not cue.is_passing
        fact.is_special_case = (is_local or (is_value and is_free)) and not is_start or is_differential(left)
        is_an_instance = not place.is_display and cue.mood is Mood.NONE and _INSTANCE.search(self.nearby_words)
        fact.is_special_case |= bool(is_an_instance) and any(map(memory.is_near, earlier))
        fact.is_special_case |= own in USUAL_INDICES and right.text in ("0", "1")  # The start of a loop.
        is_named = statement.text != "=" or cue.word.startswith(_NAMING)
        was_free = memory.was_mentioned(own) and all(x.is_choice for x in earlier) and head_of(left).kind is Kind.LETTER
        is_chosen = cue.word in _CHOOSING or cue.mood is Mood.ASSUME or is_constant(right) and not is_start
        fact.is_choice = not is_recurrence(left) and (
            (is_chosen and statement.text == "=" and (was_free or cue.word != "with" or place.in_theorem or is_value))
            or (was_free and not is_named and (not place.is_display or self._is_any_function(own)))
        )
        fact.is_fresh = not fact.is_choice and any(x.name == fact.name == own for x in earlier)
        return fact

    def _is_any_function(self, name: str) -> bool:
        """Whether the text has spoken of it as any member of a class."""
        classes = [fact for fact in self.memory.recent(Role.HYPOTHESIS, name) if fact.node.text in CLASSES]
        return bool(classes) and classes[-1].section != self.memory.section

    def _any_point(self, statement: Node, place: Place) -> list[Node]:
        r"""A numbered assumption such as `\|\nabla f(x)\| \le G` is meant for all x."""
        if not place.in_assumption or statement.text not in (*INEQUALITIES, *MATRIX_ORDERS):
            return []
        points = sorted({letter for _, letter in survey_of(statement).calls} - {""})
        return [
            Node(Kind.LETTER, name)
            for name in points
            if name not in USUAL_INDICES and not self.memory.definitions(name)
        ]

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
        if hedge := self.place.hedge:
            setting = replace(setting, doubts=(Fact(Role.DOUBT, frozenset(), hedge), *setting.doubts))
        link = None
        if isinstance(found, Unread):
            if self.place.is_display:
                self.paper.unread.append(NotRead(sign.token.span, found.reason))
        else:
            cited = tuple(fact.link for fact in self.memory.cited if fact.link and not fact.link.is_being_proved)
            link = Link(sign.token, formula, setting, found, self.is_strict, is_asserted)
            link.cited, link.nearby_words = cited, self.nearby_words
            self.paper.links.append(link)
            self._links.append(link)
            if fits(found):
                guessed = found[0].reading.guessed
                self.memory.usual |= {name: sort for name, sort in guessed.items() if sort in _GUESSES_WORTH_KEEPING}
        if formula.kind is Kind.RELATION and (fact := _aside(formula, origin)):
            fact.link = link
            self._add(fact, sign, self.place)
        return link


def _first_that_fits(formula: Node, setting: Setting, sign: Sign) -> tuple[Setting, list[Trial] | Unread]:
    """If a definition or an inherited shape keeps it from being read, it is read without."""
    span = sign.token.span
    first = trials_of(formula, setting.without_hypotheses(), span, most=1)
    if fits(first):
        return setting, first
    for less in _retreats(setting, first):
        if fits(found := trials_of(formula, less.without_hypotheses(), span, most=1)):
            return less, found
    return setting, first


def _retreats(setting: Setting, first: list[Trial] | Unread) -> Iterator[Setting]:
    """Less and less of the context, for a formula whose `first` reading does not fit."""
    yield from setting.retreats(is_misfit=not isinstance(first, Unread) or first.why is Why.MISFIT)
    is_a_guess = first.why is Why.MISFIT if isinstance(first, Unread) else UNCERTAIN_MISFIT in first[0].reading.caveats
    if not is_a_guess:
        return
    if faulty := setting.faulty_definitions():
        yield setting.dropping(faulty)
    bare = setting.dropping([fact for fact in setting.facts if fact.definition])
    if bare.facts != setting.facts:
        yield bare


def _aside(statement: Node, origin: Origin) -> Fact | None:
    """An equation for a letter would take the place of that letter's definition."""
    left, right = statement.parts
    if statement.text in (r"\to", r"\mapsto", ":") or EMPTY in statement.parts and statement.text == "=":
        return None
    if is_order_of_magnitude(right):
        return Fact(Role.DOUBT, keys_in(left), origin) if is_name(left) else None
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
