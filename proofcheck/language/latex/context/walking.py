"""Going through a document in reading order, scope by scope."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from proofcheck.language.latex.context import comments
from proofcheck.language.latex.context.clauses import FORMULA, Clause, Cue, Mood, clauses_of
from proofcheck.language.latex.context.descriptions import PRIME_IS_TRANSPOSE, Describer, is_introduction
from proofcheck.language.latex.context.facts import Fact, Frame, Role
from proofcheck.language.latex.context.intake import Intake
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import is_name
from proofcheck.language.latex.context.paper import Link, NotRead, Paper
from proofcheck.language.latex.context.roles import Place
from proofcheck.language.latex.formulas import EMPTY, Chain, Kind, Node, Sort, Unread, chains_of
from proofcheck.language.latex.model import Comment, Display, Document, Prose, Scope, ScopeKind, as_expanded

Block = Scope | Clause | Display | Comment

_ASSUMPTIONS = ("assumption", "condition", "hypothesis", "assumptions", "setting", "axiom")
_RESULTS = ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "observation")
_NEW_LETTERS = ("part", "chapter")
_STANDS_ALONE = re.compile(r"(?:problem|exercise|question|homework) *(?:$|[\d:(.])")
_FOR_ALL = re.compile(r"\b(?:all|every|any|each) (?:[a-z]+ ){0,2}(#\d+(?:(?:,| and|, and) #\d+)*)")
_SAME_HYPOTHESES = re.compile(r"\b(?:assumptions|conditions|hypotheses|setting|notation|as) (?:of|in|from) \w* ?@")
_RELATION_SIGN = re.compile(r"[=<>]|\\(?:[lg]eq?|in|succ|prec)")
_REFERENCE = re.compile(r"\\(?:eq|c|C|auto)?ref *\{([^}]*)\}")


def find_links(document: Document) -> Paper:
    """It checks nothing, and gives the same links in the same order every time."""
    walker = _Walker()
    walker.scope(document.root, _Surroundings(Frame(is_running_text=True)))
    return walker.paper


@dataclass
class _Surroundings:
    frame: Frame
    """Where what is said here holds."""
    comments: Frame = field(default_factory=lambda: Frame(is_binding=True))
    in_theorem: bool = False
    in_assumption: bool = False
    explains_words: bool = False
    """In a definition, whose conditions are not assumed."""
    is_strict: bool = False
    cue: Cue = field(default_factory=Cue)
    """Of the words that lead to it, for an item of a list."""


@dataclass
class _Theorem:
    frame: Frame
    links: list[Link]
    assumptions: set[Frame]


class _Walker:
    def __init__(self) -> None:
        self.paper, self._memory = Paper(), Memory()
        self._here = _Surroundings(Frame())
        self._paragraph = Frame()
        self._theorems: dict[str, _Theorem] = {}
        self._unproved: _Theorem | None = None
        """The latest theorem, until its proof comes."""
        self._labelled: dict[str, list[Fact]] = defaultdict(list)
        self._last_side = self._last_function = EMPTY
        self._last_class: Clause | None = None
        """The latest one that gave a class in words, which a display after "that is" only spells out."""
        self._is_skipping = False

    def scope(self, scope: Scope, here: _Surroundings) -> None:
        outer, self._here = self._here, here
        self._start_paragraph()
        blocks = list(_blocks(scope))
        _set_cues(blocks, here.cue)
        done: set[int] = set()
        for position, block in enumerate(blocks):
            if position not in done:
                self._block(block, blocks, position, done)
        here.comments.is_open = False
        self._start_paragraph()
        self._here = outer

    def _block(self, block: Block, blocks: Sequence[Block], position: int, done: set[int]) -> None:
        done.add(position)
        before = next(
            (x for x in reversed(blocks[max(position - 3, 0) : position]) if not isinstance(x, Comment)), None
        )
        lead = before if isinstance(before, Clause) else None
        if isinstance(block, Comment):
            self._comment(block)
        elif isinstance(block, Clause):
            self._clause(block)
        elif isinstance(block, Scope):
            self._nested(block, _cue_before(blocks, position))
        else:
            is_skipped, self._is_skipping = self._is_skipping, False
            afterthoughts = _afterthoughts(blocks, position)
            for later in afterthoughts:
                if later not in done:
                    self._block(blocks[later], blocks, later, done)
            after = [x for x in blocks[position + 1 : position + 2] if isinstance(x, Clause)]
            if is_skipped:
                self.paper.unread.append(NotRead(block.span, "a comment says to skip it"))
            else:
                cue = _cue_before(blocks, position, self._here.cue)
                self._display(block, cue, [*([lead] if lead else []), *after])

    def _start_paragraph(self) -> None:
        self._paragraph.is_open, self._paragraph = False, Frame()
        self._memory.paragraph += 1
        self._memory.cited = []

    def _nested(self, scope: Scope, cue: Cue) -> None:
        here = replace(self._here, comments=Frame(is_binding=True), cue=Cue())
        if scope.kind is ScopeKind.SECTION:
            title = "".join(clause.text for clause in clauses_of(scope.title)) if scope.title else ""
            if scope.name in _NEW_LETTERS or _STANDS_ALONE.match(title):
                self._memory.forget()
            is_section = scope.name not in ("paragraph", "subparagraph") and here.frame.is_running_text
            if is_section:
                self._memory.start_section(is_topic=not scope.name.startswith("sub"))
            self.scope(scope, here)
            if is_section:
                self._memory.end_section()
        elif scope.kind is ScopeKind.THEOREM:
            self._theorem(scope, here)
        elif scope.kind is ScopeKind.PROOF:
            self._proof(scope, here)
        elif here.in_assumption or cue.mood in (Mood.ASSUME, Mood.DEFINE) and cue.word in _LEAD_TO_HYPOTHESES:
            self.scope(scope, replace(here, cue=cue))
        else:
            frame = Frame()
            self.scope(scope, replace(here, frame=frame, cue=cue if cue.mood is Mood.CLAIM else Cue()))
            frame.is_open = False

    def _theorem(self, scope: Scope, here: _Surroundings) -> None:
        memory, is_assumption = self._memory, scope.name in _ASSUMPTIONS
        is_public = is_assumption or scope.name in (*_RESULTS, "definition", "notation")
        outer, count = memory.assumptions_cited, len(self.paper.links)
        theorem = _Theorem(Frame(is_assumption=is_assumption, is_public=is_public), [], set(outer))
        memory.assumptions_cited = theorem.assumptions
        here = replace(here, frame=theorem.frame, in_theorem=scope.name in _RESULTS, in_assumption=is_assumption)
        self.scope(scope, replace(here, explains_words=scope.name == "definition"))
        theorem.frame.is_open, memory.assumptions_cited = False, outer
        theorem.links = self.paper.links[count:]
        self._theorems |= dict.fromkeys(scope.labels, theorem)
        self._unproved = None if is_assumption else theorem

    def _proof(self, scope: Scope, here: _Surroundings) -> None:
        labels = [label for clause in clauses_of(scope.title) for label in clause.labels] if scope.title else []
        theorem = next((self._theorems[label] for label in labels if label in self._theorems), self._unproved)
        theorem = theorem or _Theorem(Frame(is_open=False), [], set())
        self._unproved = None
        memory, frame = self._memory, Frame()
        outer, was_open = memory.assumptions_cited, theorem.frame.is_open
        theorem.frame.is_open, memory.assumptions_cited = True, theorem.assumptions or outer
        for link in theorem.links:
            link.is_being_proved = True
        self.scope(scope, replace(here, frame=frame, in_theorem=False, in_assumption=False))
        for link in theorem.links:
            link.is_being_proved = False
        frame.is_open, theorem.frame.is_open, memory.assumptions_cited = False, was_open, outer

    def _comment(self, comment: Comment) -> None:
        word = comment.text.strip()
        if word == "skip":
            self._is_skipping = True
        elif word == "strict":
            self._here.is_strict = True
        elif isinstance(facts := comments.facts_of(comment, self._memory.letters()), Unread):
            self.paper.unread.append(NotRead(comment.span, f"the comment cannot be read: {facts.reason}"))
        else:
            for fact in facts:
                if not self._is_known(fact):
                    self._memory.add(fact, self._here.comments)

    def _is_known(self, fact: Fact) -> bool:
        """Whether it declares less than is known already, as "the matrix A" does after its shape was given."""
        if fact.declared is None or fact.declared.sides or fact.declared.values:
            return False
        known = self._memory.declaration(fact.name)
        if known is None or known.declared is None:
            return False
        if fact.is_fresh and known.paragraph != self._memory.paragraph:
            return False
        kinds = {known.declared.sort, fact.declared.sort}
        if kinds == {Sort.MATRIX, Sort.SQUARE}:
            return bool(known.declared.sides) or known.declared.sort is Sort.SQUARE
        return len(kinds) == 1 or self._memory.is_near(known)

    def _keep(self, fact: Fact, cue: Cue) -> None:
        here = self._here
        if self._is_known(fact):
            return
        is_passing = fact.is_special_case or (cue.is_passing and fact.role is Role.HYPOTHESIS)
        is_in_statement = here.in_theorem or here.in_assumption
        self._memory.add(fact, self._paragraph if is_passing and not is_in_statement else here.frame)

    def _cite(self, labels: Sequence[str], words: str) -> None:
        for label in labels:
            self._memory.cited += self._labelled.get(label, [])
            theorem = self._theorems.get(label)
            if theorem and theorem.frame.is_assumption and self._here.in_theorem:
                self._memory.assumptions_cited.add(theorem.frame)
            elif theorem and theorem.frame.is_assumption and self._memory.assumptions_cited:
                self._memory.cited += self._memory.said_in(theorem.frame)
            elif theorem and _SAME_HYPOTHESES.search(words):
                for fact in self._memory.said_in(theorem.frame):
                    if fact.role is not Role.ASIDE:
                        self._memory.add(replace(fact), self._here.frame)
                self._memory.assumptions_cited |= theorem.assumptions if self._here.in_theorem else set()
            elif theorem:
                self._memory.cited += [fact for fact in self._memory.said_in(theorem.frame) if fact.link]

    def _clause(self, clause: Clause) -> None:
        here, memory = self._here, self._memory
        if clause.opens_paragraph and clause.opens_sentence:
            self._start_paragraph()
        memory.sentence += clause.opens_sentence
        self._cite(clause.labels, clause.text)
        memory.prime_is_transpose |= bool(PRIME_IS_TRANSPOSE.search(clause.text))
        if not clause.formulas:
            return
        for mark in FORMULA.finditer(clause.text):
            self._inline(clause, mark)
        describer = Describer(clause, memory, self._last_function)
        for said in describer.said():
            fact, cue = said.fact, clause.cue_at(said.place)
            is_concluded = said.is_predicate and cue.mood is Mood.CLAIM and cue.word not in _RECALLING
            is_concluded |= said.is_predicate and here.in_theorem and cue.mood is Mood.NONE
            if fact.role is Role.HYPOTHESIS and (clause.explains_a_word or is_concluded and not here.in_assumption):
                fact.role = Role.ASIDE
            self._keep(fact, cue)
            if fact.node.kind is Kind.CALL:
                self._last_class = clause
        self._last_function = describer.last_function

    def _inline(self, clause: Clause, mark: re.Match[str]) -> None:
        chains = clause.chains[int(mark[1])]
        cue = clause.cue_at(mark.start())
        if clause.explains_a_word and cue.is_passing:
            return
        is_fresh = is_introduction(clause.text[: mark.start()])

        def keep(fact: Fact, own: Cue) -> None:
            fact.is_fresh |= is_fresh and fact.role is Role.DECLARATION
            self._keep(fact, own)

        here = self._here
        narrows = cue.word in _NARROWING and bool(_FOR_ALL.search(clause.text[: mark.start()]))
        place = Place(cue, False, here.in_theorem, here.in_assumption, [] if narrows else _quantified([clause]))
        Intake(self._memory, self.paper, keep, place, here.is_strict, clause.text).take(chains)

    def _display(self, display: Display, cue: Cue, around: Sequence[Clause]) -> None:
        here = self._here
        if display.problem:
            self.paper.unread.append(NotRead(display.span, display.problem))
            return
        for clause in (x for row in display.rows if row.intertext for x in clauses_of(row.intertext)):
            clause.opens_paragraph = False
            self._clause(clause)
        chains = chains_of(display)
        if chains and chains[0].signs and chains[0].sides[0] is EMPTY:
            chains[0].sides[0] = self._last_side
        self._last_side = chains[-1].sides[-1] if chains else EMPTY
        notes = _notes(chains)
        self._cite([label.strip() for labels in _REFERENCE.findall(notes) for label in labels.split(",")], "")
        if here.in_theorem and cue.mood is Mood.NONE:
            cue = Cue(Mood.CLAIM)
        explains = here.explains_words or any(clause.explains_a_word for clause in around[:1])
        if explains and cue.mood is not Mood.DEFINE:
            cue = Cue(Mood.ASSUME, is_passing=True)

        restates_class = cue.word == "that is" and self._last_class in around[:1]

        def keep(fact: Fact, own: Cue) -> None:
            fact.role = Role.ASIDE if explains and fact.role is Role.HYPOTHESIS else fact.role
            if not (restates_class and fact.role is Role.HYPOTHESIS):
                self._keep(fact, own)

        own = [
            x
            for x in around
            if x.is_afterthought or not (x.ends_sentence or x.span.first_line > display.span.first_line)
        ]
        words = " ".join([*[clause.text for clause in around], notes.lower(), *[row.number for row in display.rows]])
        place = Place(cue, True, here.in_theorem, here.in_assumption, _quantified(own))
        intake = Intake(
            self._memory, self.paper, keep, place, here.is_strict, words, _rows_with_reasons(display, chains)
        )
        intake.take(chains)
        if not intake.is_accounted_for:
            self.paper.unread.append(NotRead(display.span, _why_no_relation(chains)))
        for row in display.rows:
            for label in row.labels:
                self._labelled[label] = [fact for _, fact in intake.facts]


_LEAD_TO_HYPOTHESES = ("assume", "suppose", "where", "let", "such that", "satisfy", "satisfies", "satisfying", "define")
_NARROWING = ("such that", "with", "satisfying", "if")
"""After "for all x", they say which x are meant."""
_RECALLING = ("since", "because", "recall", "using", "use", "used", "by", "fact")


def _blocks(scope: Scope) -> Iterator[Block]:
    for child in scope.children:
        yield from clauses_of(child) if isinstance(child, Prose) else [child]


def _set_cues(blocks: Sequence[Block], first: Cue) -> None:
    """A sentence may run on through its displays, and keeps its cue then."""
    cue, runs_on = first, first.mood is not Mood.NONE
    for block in blocks:
        if isinstance(block, Clause):
            start = block.written.lstrip(" ,(")[:1]
            block.opens_sentence = not runs_on or (start.isupper() and block is not blocks[0])
            block.before = Cue() if block.opens_sentence else cue
            cue, runs_on = block.last_cue, not block.ends_sentence
        elif isinstance(block, Display):
            tokens = block.rows[-1].tokens if block.rows else ()
            runs_on = not tokens or tokens[-1].text != "."
        elif isinstance(block, Scope):
            cue, runs_on = Cue(), False


def _cue_before(blocks: Sequence[Block], position: int, first: Cue | None = None) -> Cue:
    """The items of a list share the words before it, and so do displays that follow each other."""
    for earlier in range(position - 1, max(position - _LONGEST_LIST, -1), -1):
        block = blocks[earlier]
        if isinstance(block, Clause):
            return block.last_cue
        if isinstance(block, Scope) and block.kind is not ScopeKind.ITEM:
            return Cue()
    return first or Cue()


_LONGEST_LIST = 20


def _afterthoughts(blocks: Sequence[Block], position: int) -> list[int]:
    """The places of what explains a display after it: "where ...", with the displays and the list that it leads to."""
    found: list[int] = []
    for later in range(position + 1, min(position + _LONGEST_LIST, len(blocks))):
        block = blocks[later]
        if isinstance(block, Clause):
            goes_on = bool(found) and not block.opens_sentence and block.text.lstrip(" ,").startswith("and")
            if not (goes_on or (block.is_afterthought and not found)):
                break
        elif (
            isinstance(block, Comment)
            or not found
            or _cue_before(blocks, later).mood is not Mood.DEFINE
            or isinstance(block, Scope)
            and block.kind is not ScopeKind.ITEM
        ):
            break
        found.append(later)
    return found


def _quantified(clauses: Sequence[Clause]) -> list[Node]:
    r"""The letters after "for all", each list alone or with its set, as in `x, y \in C`."""
    found = []
    for clause in clauses:
        for marks in _FOR_ALL.findall(clause.text):
            for chain in (x for number in FORMULA.findall(marks) for x in clause.chains[int(number)][:1]):
                if chain.sides[0].items and all(map(is_name, chain.sides[0].items)):
                    found.append(chain.links()[0] if chain.signs else chain.sides[0])
    return found


def _notes(chains: Sequence[Chain]) -> str:
    """What stands in the margin, and over the signs."""
    notes = [*[tokens for x in chains for _, tokens in x.remarks], *[sign.note for x in chains for sign in x.signs]]
    return " ".join("".join(token.text for token in tokens) for tokens in notes if tokens)


def _rows_with_reasons(display: Display, chains: Sequence[Chain]) -> set[int]:
    remarks = [(row, as_expanded(tokens)) for chain in chains for row, tokens in chain.remarks]
    tags = enumerate(row.number for row in display.rows)
    return {row for row, words in (*remarks, *tags) if _RELATION_SIGN.search(words)}


def _why_no_relation(chains: Sequence[Chain]) -> str:
    sides = [side for chain in chains for side in chain.sides]
    words = " ".join([*[x.lead for x in chains], *[x.text for s in sides for x in s.walk() if x.kind is Kind.WORD]])
    if re.search(r"\b(?:arg)?(?:min|max)(?:imi[sz]e)?\b", words):
        return "it is an optimisation problem"
    return next((side.text for side in sides if side.kind is Kind.UNREAD), "it states nothing")
