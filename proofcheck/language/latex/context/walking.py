"""Going through a document in reading order, scope by scope."""

from __future__ import annotations

import gc
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from proofcheck.language.latex.context import comments
from proofcheck.language.latex.context.blocks import FOR_ALL, afterthoughts, blocks_of, lead_of, opening_of, quantified
from proofcheck.language.latex.context.citations import Citations, Theorem
from proofcheck.language.latex.context.clauses import APPEALING, FORMULA, Clause, Cue, Mood, clauses_of
from proofcheck.language.latex.context.conditions import arbitrary, is_sign_bound
from proofcheck.language.latex.context.consequences import consequences_of
from proofcheck.language.latex.context.descriptions import OBJECTIVE, PRIME_IS_TRANSPOSE, Describer, is_introduction
from proofcheck.language.latex.context.facts import Fact, Frame, Role
from proofcheck.language.latex.context.intake import Intake
from proofcheck.language.latex.context.lifetimes import Heading, Lifetime, heading_of, is_of_the_setup, lifetime_of
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.paper import NotRead, Paper
from proofcheck.language.latex.context.relatives import is_solved_by_another
from proofcheck.language.latex.context.roles import Place
from proofcheck.language.latex.context.selection import facts_about
from proofcheck.language.latex.context.timed import Timed
from proofcheck.language.latex.context.typed import Block, TypedScope
from proofcheck.language.latex.formulas import EMPTY, Chain, Habits, Kind, Node, Unread
from proofcheck.language.latex.model import Comment, Display, Document, Scope, ScopeKind, as_expanded

_ASSUMPTIONS = ("assumption", "condition", "hypothesis", "assumptions", "setting", "axiom")
_RESULTS = ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "observation")
_NEW_LETTERS = ("part", "chapter")
_SMALL_HEADINGS = ("paragraph", "subparagraph")
_STANDS_ALONE = re.compile(r"(?:problem|exercise|question|homework) *(?:$|[\d:(.])")
_OF_A_PROOF = re.compile(r"\bproofs? (?:of|for)\b|^(?:proving )?(?:theorem|lemma|proposition|corollary) [@\d.]+$")
_OF_ASSUMPTIONS = re.compile(r"(?:(?:standing|main|our|regularity|technical) )?assumptions\W*")
_LABEL_OF_AN_ASSUMPTION = re.compile(r"\W*(?:a|h|assumption )\.?\d+\W*")
_RELATION_SIGN = re.compile(r"[=<>]|\\(?:[lg]eq?|in|succ|prec)")
_REFERENCE = re.compile(r"\\(?:eq|c|C|auto)?ref *\{([^}]*)\}")
_EVERY_STEP = re.compile(r"\b(?:all|every|any|each|always)\b")
_A_QUESTION = re.compile(r"\bwhether (?:or not )?(?:#\d+,? (?:or )?)*$")
_INDUCTION = re.compile(r"\binduct|\bup to\b")
_LEAD_TO_HYPOTHESES = ("assume", "suppose", "where", "let", "such that", "satisfy", "satisfies", "satisfying", "define")
_NARROWING = ("such that", "with", "satisfying", "if")
"""After "for all x", they say which x are meant."""
_OF_A_CASE = ("if", "when", "case")
_RECALLING = (*APPEALING, "by")


def find_links(document: Document) -> Paper:
    """It checks nothing, and gives the same links in the same order every time."""
    walker = _Walker(Timed(document), Habits(document))
    was_collecting = gc.isenabled()
    gc.disable()  # Nearly all that is made here stays, and looking through it for garbage takes a tenth of the time.
    try:
        walker.scope(document.root, _Surroundings(Frame(is_running_text=True)))
    finally:
        if was_collecting:
            gc.enable()
    return walker.paper


@dataclass
class _Surroundings:
    frame: Frame
    """Where what is said here holds, at the most."""
    section: Frame = field(default_factory=lambda: Frame(is_running_text=True))
    comments: Frame = field(default_factory=lambda: Frame(is_binding=True))
    heading: Heading = Heading.NONE
    in_theorem: bool = False
    in_proof: bool = False
    in_assumption: bool = False
    explains_words: bool = False
    """In a definition or a list of equivalent conditions, which are neither assumed nor claimed."""
    lists_assumptions: bool = False
    """Under a heading such as "Assumptions", each item is one."""
    is_strict: bool = False
    cue: Cue = field(default_factory=Cue)
    """Of the words that lead to it, for an item of a list."""


class _Walker:
    def __init__(self, timed: Timed, habits: Habits) -> None:
        self.paper, self._memory, self._timed, self._habits = Paper(), Memory(), timed, habits
        self._citations = Citations(self._memory)
        self._here = _Surroundings(Frame())
        self._paragraph, self._case = Frame(), Frame()
        self._unproved: Theorem | None = None
        """The latest theorem, until its proof comes."""
        self._last_side = self._last_function = EMPTY
        self._last_class: Clause | None = None
        """The latest one that gave a class in words, which a display after "that is" only spells out."""
        self._is_skipping = False

    def scope(self, scope: Scope, here: _Surroundings) -> None:
        outer, self._here = self._here, here
        self._start_paragraph()
        blocks = blocks_of(scope, here.cue, here.in_theorem or here.in_proof)
        done: set[int] = set()
        for position, block in enumerate(blocks):
            try:
                self._block(blocks, position, done)
            except Exception as error:  # It costs this block, and not the paper.
                reason = f"reading it broke, which is a fault of proofcheck: {error!r}"
                self.paper.unread.append(NotRead(block.span, reason))
        here.comments.is_open = False
        self._start_paragraph()
        self._here = outer

    def _block(self, blocks: Sequence[Block], position: int, done: set[int]) -> None:
        if position in done:
            return
        done.add(position)
        block = blocks[position]
        if isinstance(block, Comment):
            self._comment(block)
        elif isinstance(block, Clause):
            self._clause(block)
        elif isinstance(block, Scope):
            self._nested(block, lead_of(blocks, position))
        else:
            is_skipped, self._is_skipping = self._is_skipping, False
            for later in afterthoughts(blocks, position):
                self._block(blocks, later, done)
            after = next((x for x in blocks[position + 1 : position + 2] if isinstance(x, Clause)), None)
            if is_skipped or block.problem:
                self.paper.unread.append(NotRead(block.span, block.problem or "a comment says to skip it"))
            else:
                self._display(block, lead_of(blocks, position), after, is_last=len(done) == len(blocks))

    def _start_paragraph(self) -> None:
        self._paragraph.is_open, self._paragraph = False, Frame()
        self._memory.start_paragraph()
        self._start_case()

    def _start_case(self) -> None:
        self._case.is_open, self._case = False, Frame()

    def _nested(self, scope: Scope, lead: Clause | None) -> None:
        here = replace(self._here, comments=Frame(is_binding=True), cue=Cue())
        cue = lead.last_cue if lead else Cue()
        if scope.kind is ScopeKind.SECTION:
            self._section(scope, here)
        elif scope.name == "algorithm":
            self._algorithm(scope, here)
        elif scope.kind is ScopeKind.THEOREM:
            self._theorem(scope, here)
        elif scope.kind is ScopeKind.PROOF:
            theorem, is_typed = self._cited_in_title(scope) or self._unproved, isinstance(scope, TypedScope)
            self._proof(scope, here, theorem, Frame(is_public=is_typed))
            self._unproved = theorem if is_typed else None  # "We now prove Lemma 2" may announce a proof.
        elif _LABEL_OF_AN_ASSUMPTION.fullmatch(_title(scope)) or (here.lists_assumptions and not here.in_proof):
            self.scope(scope, replace(here, cue=Cue(Mood.ASSUME, "assume", is_lasting=True), in_assumption=True))
        elif here.in_assumption or cue.mood in (Mood.ASSUME, Mood.DEFINE) and cue.word in _LEAD_TO_HYPOTHESES:
            self.scope(scope, replace(here, cue=cue))
        else:
            frame = Frame()
            here.explains_words |= bool(lead and lead.explains_a_word)
            self.scope(scope, replace(here, frame=frame, cue=cue if cue.mood is Mood.CLAIM else Cue()))
            frame.is_open = False

    def _section(self, scope: Scope, here: _Surroundings) -> None:
        title = _title(scope)
        here.lists_assumptions = bool(_OF_ASSUMPTIONS.fullmatch(title))
        if scope.name in _NEW_LETTERS or _STANDS_ALONE.match(title):
            self._memory.forget()
        is_section = scope.name not in _SMALL_HEADINGS and here.frame.is_running_text
        here.heading = heading_of(title, here.heading)
        is_stretch = is_section or here.heading is not self._here.heading
        here.section = Frame(is_running_text=True) if is_stretch else here.section
        if is_section:
            self._memory.start_section(is_topic=not scope.name.startswith("sub"))
        if theorem := _OF_A_PROOF.search(title) and self._cited_in_title(scope):
            self._proof(scope, here, theorem, Frame(is_public=True))
        else:
            self.scope(scope, here)
        here.section.is_open = not is_stretch
        if is_section:
            self._memory.end_section()

    def _cited_in_title(self, scope: Scope) -> Theorem | None:
        clauses = opening_of(scope)
        cited = (theorem for clause in clauses for theorem in self._citations.theorems(clause.labels, clause.text))
        return next((theorem for theorem in cited if not theorem.frame.is_assumption), None)

    def _algorithm(self, scope: Scope, here: _Surroundings) -> None:
        """Its updates hold from there on as if the text had them, and again wherever it is cited."""
        box = Theorem(Frame(), scope.name)
        self.scope(scope, replace(here, frame=box.frame, cue=Cue(Mood.DEFINE, "define")))
        box.frame.is_open = False
        self._memory.repeat(self._memory.said_in(box.frame), here.frame)
        self._citations.add(box, scope)

    def _theorem(self, scope: Scope, here: _Surroundings) -> None:
        memory, is_assumption = self._memory, scope.name in _ASSUMPTIONS
        is_public = is_assumption or scope.name in (*_RESULTS, "definition", "notation")
        outer, count = memory.assumptions_cited, len(self.paper.links)
        frame = Frame(is_assumption=is_assumption, is_public=is_public, is_example=scope.name == "example")
        theorem = Theorem(frame, scope.name, set(outer))
        memory.assumptions_cited = theorem.assumptions
        here = replace(here, frame=frame, in_theorem=scope.name in _RESULTS, in_assumption=is_assumption)
        here.lists_assumptions = False
        self.scope(scope, replace(here, in_proof=False, explains_words=scope.name == "definition"))
        if here.in_theorem:
            theorem.context = facts_about(memory, memory.said_in(frame))
        frame.is_open, memory.assumptions_cited = False, outer
        theorem.links, theorem.section, theorem.sentence = self.paper.links[count:], memory.section, memory.sentence
        self._citations.add(theorem, scope)
        if scope.name not in (*_ASSUMPTIONS, "remark"):
            self._unproved = theorem

    def _proof(self, scope: Scope, here: _Surroundings, theorem: Theorem | None, frame: Frame) -> None:
        memory = self._memory
        theorem = theorem or Theorem(Frame(is_open=False))
        outer, was_open = memory.assumptions_cited, theorem.frame.is_open
        theorem.frame.is_open, memory.assumptions_cited = True, theorem.assumptions or outer
        skipped = memory.skipped
        if theorem.context and (theorem is not self._unproved or theorem.section != memory.section):
            memory.skipped = range(theorem.sentence + 1, memory.sentence + 1)
            memory.repeat(theorem.context, frame)
        self._unproved = None
        for link in theorem.links:
            link.is_being_proved = True
        self.scope(
            scope,
            replace(here, frame=frame, in_theorem=False, in_assumption=False, in_proof=True, explains_words=False),
        )
        for link in theorem.links:
            link.is_being_proved = False
        frame.is_open, theorem.frame.is_open, memory.assumptions_cited = False, was_open, outer
        memory.skipped = skipped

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
                if not self._memory.knows_more_than(fact):
                    self._memory.add(fact, self._here.comments)

    def _keep(self, fact: Fact, cue: Cue, words: str) -> None:
        """`words` are those of its sentence."""
        here, memory = self._here, self._memory
        if memory.knows_more_than(fact):
            return
        lifetime = lifetime_of(fact, cue, words, here.heading, memory.is_new(fact.subjects))
        if here.in_theorem or here.in_assumption:
            frame = here.frame
        elif lifetime is Lifetime.PARAGRAPH:
            frame = self._case if cue.word in _OF_A_CASE else self._paragraph
        else:
            frame = here.section if lifetime is Lifetime.SECTION and here.frame.is_running_text else here.frame
        if fact.role is Role.HYPOTHESIS and fact.node.kind is Kind.RELATION and cue.mood is Mood.ASSUME:
            # Otherwise the step of an induction would follow from its hypothesis at once.
            is_of_one_step = (here.in_proof or cue.is_passing and cue.word != "for") and not _EVERY_STEP.search(words)
            fact.is_pointwise |= (is_of_one_step or bool(_INDUCTION.search(words))) and not here.in_assumption
        fact.is_of_the_setup = here.frame.is_running_text and is_of_the_setup(
            words, here.heading, memory.topic_of_chapter
        )
        for own in (fact, *consequences_of(fact, memory)):
            memory.add(own, frame)

    def _clause(self, clause: Clause) -> None:
        here, memory = self._here, self._memory
        if clause.opens_paragraph and clause.opens_sentence:
            self._start_paragraph()
        if clause.leaves_a_case:
            self._start_case()
        memory.sentence += clause.opens_sentence
        self._citations.cite(clause.labels, clause.text, here.frame, here.in_theorem)
        memory.prime_is_transpose |= "transpos" in clause.text and bool(PRIME_IS_TRANSPOSE.search(clause.text))
        if not (clause.formulas or OBJECTIVE.search(clause.text)):
            return
        clause.chains = [self._timed.rewritten(self._habits.rewritten(chains)) for chains in clause.chains]
        for_all = quantified([clause])
        for fact in (fact for letters in for_all for fact in arbitrary(letters, clause.origin)):
            self._keep(fact, Cue(), clause.text)
        for mark in FORMULA.finditer(clause.text):
            self._inline(clause, mark, for_all)
        describer = Describer(clause, memory, self._last_function)
        for said in describer.said():
            fact, cue = said.fact, clause.cue_at(said.place)
            is_concluded = said.is_predicate and cue.mood is Mood.CLAIM and cue.word not in _RECALLING
            is_concluded |= said.is_predicate and here.in_theorem and cue.mood is Mood.NONE
            is_assumed = fact.role is Role.HYPOTHESIS or (fact.is_gloss and cue.mood is Mood.CLAIM)
            if is_assumed and (
                clause.explains_a_word or clause.disowns(said.place) or is_concluded and not here.in_assumption
            ):
                fact.role = Role.ASIDE
            if fact.role in (Role.DECLARATION, Role.ASIDE) or not clause.explains_a_word:
                self._keep(fact, cue if cue.mood is not Mood.NONE else Cue(Mood.DEFINE), clause.text)
            if fact.node.kind is Kind.CALL:
                self._last_class = clause
        self._last_function = describer.last_function

    def _inline(self, clause: Clause, mark: re.Match[str], for_all: Sequence[Node]) -> None:
        chains = clause.chains[int(mark[1])]
        if not any(chain.signs for chain in chains):
            for side in (side for chain in chains for side in chain.sides):
                self._memory.see(side)
            return
        here, cue, before = self._here, clause.cue_at(mark.start()), clause.text[: mark.start()]
        if (clause.explains_a_word and cue.is_passing) or (here.explains_words and here.in_theorem):
            return
        if is_solved_by_another(clause, mark[1]) or _A_QUESTION.search(before) or clause.disowns(mark.start()):
            return
        is_fresh = is_introduction(before, clause.text[mark.end() :])

        def keep(fact: Fact, own: Cue) -> None:
            fact.is_fresh |= is_fresh and fact.role is Role.DECLARATION
            if is_fresh and fact.role is Role.HYPOTHESIS and fact.node.text == r"\in":
                for free in arbitrary(fact.node, fact.origin):
                    self._keep(free, own, clause.text)
            fact.is_recalled = own.word in APPEALING and fact.role is Role.HYPOTHESIS and not is_sign_bound(fact.node)
            self._keep(fact, own, clause.text)

        narrows = cue.word in _NARROWING and bool(FOR_ALL.search(before))
        place = Place(
            cue,
            False,
            here.in_theorem,
            here.in_assumption,
            [] if narrows else for_all,
            clause.hedge,
            clause.is_in_argument,
        )
        Intake(self._memory, self.paper, keep, place, here.is_strict, clause.text).take(chains)

    def _display(self, display: Display, lead: Clause | None, after: Clause | None, is_last: bool) -> None:
        here = self._here
        for clause in (x for row in display.rows if row.intertext for x in clauses_of(row.intertext)):
            clause.opens_paragraph = False
            self._clause(clause)
        chains = self._timed.rewritten(self._habits.chains(display))
        if chains and chains[0].signs and chains[0].sides[0] is EMPTY:
            chains[0].sides[0] = self._last_side
        self._last_side = chains[-1].sides[-1] if chains else EMPTY
        notes = _notes(chains)
        labels = [label.strip() for labels in _REFERENCE.findall(notes) for label in labels.split(",")]
        self._citations.cite(labels, "", here.frame, in_theorem=False)
        cue = lead.last_cue if lead else here.cue
        is_conclusion = is_last and cue.mood is Mood.ASSUME and not cue.is_passing and cue.word != "such that"
        if here.in_theorem and (cue.mood is Mood.NONE or (is_conclusion and not here.cue.word)):
            cue = Cue(Mood.CLAIM)
        explains = here.explains_words or bool(
            lead and (lead.explains_a_word or lead.disowns(len(lead.text)) and not lead.ends_sentence)
        )
        if explains and cue.mood is not Mood.DEFINE:
            cue = Cue(Mood.ASSUME, is_passing=True)
        restates_class = cue.word == "that is" and self._last_class is lead
        own = [
            *([lead] if lead and not lead.ends_sentence else []),
            *([after] if after and after.is_afterthought else []),
        ]
        sentence = " ".join(clause.text for clause in own)

        def keep(fact: Fact, cue: Cue) -> None:
            fact.role = Role.ASIDE if explains and fact.role is Role.HYPOTHESIS else fact.role
            if not (restates_class and fact.role is Role.HYPOTHESIS):
                self._keep(fact, cue, sentence)

        around = [clause.text for clause in (lead, after) if clause]
        words = " ".join([*around, notes.lower(), *[row.number for row in display.rows]])
        hedge = next((clause.hedge for clause in own if clause.hedge), None)
        place = Place(
            cue, True, here.in_theorem, here.in_assumption, quantified(own), hedge, here.in_theorem or here.in_proof
        )
        reasons = _rows_with_reasons(display, chains)
        intake = Intake(self._memory, self.paper, keep, place, here.is_strict, words, reasons)
        intake.take(chains)
        if not intake.is_accounted_for:
            self.paper.unread.append(NotRead(display.span, _why_no_relation(chains)))
        for label in (label for row in display.rows for label in row.labels):
            self._citations.equations[label] = [fact for _, fact in intake.facts]


def _title(scope: Scope) -> str:
    return "".join(clause.text for clause in clauses_of(scope.title)).strip() if scope.title else ""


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
