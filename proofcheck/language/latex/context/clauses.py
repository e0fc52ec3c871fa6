"""Running text as clauses, and whether its words define, assume or claim a formula."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from proofcheck.language.latex.context.facts import Origin
from proofcheck.language.latex.formulas import Chain, chains_of
from proofcheck.language.latex.model import Formula, Prose, Reference, Words, as_written
from proofcheck.language.latex.quick import cached_property
from proofcheck.language.spans import Span

FORMULA = re.compile(r"#(\d+)")
"""In the text of a clause, a formula is this mark with its number, and a reference is `@`."""


class Mood(Enum):
    NONE = auto()
    DEFINE = auto()
    ASSUME = auto()
    CLAIM = auto()


class Cue(NamedTuple):
    mood: Mood = Mood.NONE
    word: str = ""
    is_lasting: bool = False
    """Whether it governs the whole sentence, as "suppose" does, and not only the formulas that follow at once."""
    is_passing: bool = False
    """Whether what it assumes ends with the paragraph, as after "if" and "taking"."""


_CUES = {
    "claim": (
        Cue(Mood.CLAIM, is_lasting=True),
        r"""then|so|hence|thus|therefore|consequently|get|gets|obtain(?:s|ed)?|have(?!\ \#\d+\ [a-z]+s\b)|gives?|giving
        |yield(?:s|ing)?|shows?|shown|follows(?:\ from)?|due\ to|uses
        |impl(?:y|ies|ying)|find|found|becomes?|since|because|observ(?:e|ing)
        |not(?:e|ice|ing)|see|claim|prove[sd]?|verify|check|conclude|deduce|derive|arrive|leads?|leaves|equals?
        |reduces?|simplif\w+|results?\ in|know|recall|holds?|expand\w*|rearrang\w+|re-?writ\w+|can\ (?:be\ )?writ\w+
        |(?:may|can)\ (?:be\ )?express\w*|using|used?|apply(?:ing)?|by|bound(?:ed)?|identity|inequality|fact
        |substitut\w+|plug\w*|multiply\w*|differentiat(?:e|ing)|summing|combining|adding|equivalently|alternatively""",
    ),
    "assume": (
        Cue(Mood.ASSUME, is_lasting=True),
        r"""assumes?|assumed|suppose|such\ that|s\.t\.?|satisf(?:y|ies|ying)|subject\ to|impose
        |requires?(?!\ \w+ing)|(?<!the\ )required|following\ assumptions?|assumption\ that
        |constraints?|conditions?(?!\ number|\ on)|hypothesis|chosen\ so\ that|ensures?|must
        |without\ loss\ of\ generality|w\.?l\.?o\.?g|(?:normali[sz]|(?:re)?scal)\w+\ [^.]{0,40}so\ that
        |solv(?:es|e)|solutions?\ (?:of|to)
        |(?:set|sets|setting|equat\w+)\ [^.]{0,40}to\ (?:zero|\#\d+(?=[\ ,:]*$))""",
    ),
    "case": (
        Cue(Mood.ASSUME, is_passing=True),
        r"""if|iff|when|whenever|(?<!the\ )provided|unless|as\ long\ as|assuming|for|taking|setting
        |conditioned\ on(?=\ \#\d+,)|choosing|picking
        |(?<!our\ )(?<!this\ )(?<!that\ )(?<!which\ )case""",
    ),
    "define": (
        Cue(Mood.DEFINE),
        r"""let|letting|defin(?:e|es|ed|ing)(?:\ (?:by|as))?|denot(?:e|es|ed|ing)(?:\ by)?|write|writing|put|set|take
        |abbreviat\w+|where|whereas|with|here|call|introduc\w+|consider|fix|choose|pick|given(?!\ by)|in\ terms\ of
        |iterat(?:e|es|ion)|updates?|repeat|initiali[sz]\w+|model|dynamics|recursion\ as|throughout|notation""",
    ),
    "neutral": (Cue(), r"given\ by"),
    "restate": (Cue(), r"that\ is|i\.e\.|meaning|which\ means|in\ other\ words|in\ the\ sense"),
}
APPEALING = ("since", "because", "using", "use", "used", "uses", "fact", "recall", "due to", "follows from")
"""What follows them is given as the reason for a step."""
CONSTRAINING = ("subject to", "s.t.", "s.t")
_ORDER = ("neutral", "restate", "assume", "define", "case", "claim")
_CUE = re.compile(
    "|".join(rf"(?<![\w-])(?P<{name}>{_CUES[name][1]})(?![\w-])" for name in _ORDER),
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?<=[.?!])[)\"']*\s+(?=[A-Z#(@])")
_ABBREVIATION = re.compile(r"\b(?:\w\.\w|eqs?|eqn|cf|resp|fig|sec|thm|lem|prop|al|vs)\.$", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(
    r"[\s,(]*(?:where|with|in which|here|for|provided|if|when|whenever|assuming|as long as|holds? (?:for|if|when)"
    r"|since|because|due to|thanks to|by(?! \w+ing)|using"
    r"|(?:by |upon |after )?(?:defining|denoting|letting|writing|introducing)|using the (?:notation|shorthand))\b"
)
_OF_THE_LAST_DISPLAY = re.compile(
    r"(?:in the (?:last|above|final|second|previous) \w+|above|here),? we (?:have )?"
    r"(?:set|put|let|wr[io]te|define|denote|introduce|use[d]? the (?:notation|shorthand))"
    r"|the (?:(?:last|first|second|third|final|above) )?(?:(?:in)?equality|step|line) (?:above )?"
    r"(?:follows|holds|uses|is due to)"
)
_ONLY_FORMULAS = re.compile(r"(?:[\s,:(]|#\d+|and\b|that\b|also\b|both\b|we\b|from @|\(@\)|@)*")
_GOES_ON = re.compile(r"(?:\band|\bby|\bas|\bis|\bare|\bbe|\bto|\bvia|\bform|:)\s*$")
_SENSE_OF_A_WORD = re.compile(
    r"\b(?:is|are) (?:called|said)|\bwe (?:say|call)\b|\bfollowing (?:\w+ )?are equivalent"
    r"|^(?:recall that )?an? (?:[\w-]+ ){1,3}#\d+ (?:is|has) [^,.]{1,50},? (?:if|iff|when|whenever)\b"
)
_HEDGE = re.compile(
    r"\bwith (?:\w+ )?probability|\bw\.h\.p|\bon (?:the|this|that) event|\bfor some (?:\w+ ){0,3}#"
    r"|\bthere (?:exists?\b|(?:is|are) [^.]*such that)"
    r"|\b(?:sufficiently|approximately|roughly|asymptotically)\b|\b(?:large|small) enough"
)
_MAIN_CLAUSE = re.compile(r"(?:,|^) *(?:we|it|one|the following(?: \w+)?) (?:\w+ )?$")
_PROPERTY = re.compile(
    r"\b(?:is|are|has|have) [^,]*\b(?:unbiased|smooth|convex|lipschitz|bounded|uncorrelated|normali[sz]ed|mean|white)\b"
)
_DISOWNING = re.compile(
    r"(?:\b(?:not|without|no longer|no need|rather than|instead of)|n't) (?:\w+ ){0,2}(?:assum|requir|impos)\w+"
    r"|\b(?:relax|remov|drop|avoid)\w* the (?:\w+ )?(?:assumption|requirement)"
    r"|\b(?P<others>prior|previous|earlier|existing|related) (?:\w+ )?(?:works?|analys[ei]s|papers?|literature)\b"
    r"[^.;]*?\b(?:assum|requir|impos)\w+"
)
_OWNING = re.compile(r"\b(?:but|instead|only|just|whereas|we|our|here)\b|;")
_AGREEING = re.compile(r"\b(?:as in|like|following|as is|similar|in line with|we)\b")
_ANOTHER_CASE = re.compile(r"\W*(?:otherwise|if not|if instead|in general|conversely|on the other hand, if|case\b)")
_KNOWN_SUBJECT = re.compile(r" *(?:it|they|this(?: \w+)?|these(?: \w+)?) (?:also )?")
_OF_A_CONDITION = re.compile(r"\b(?:that|which|to|must|should) $")


@dataclass(eq=False)
class Clause:
    """A sentence, or the part of one that stands between its displays."""

    written: str
    formulas: list[Formula]
    labels: list[str]
    span: Span
    opens_paragraph: bool = False
    opens_sentence: bool = True
    before: Cue = field(default_factory=Cue)
    """The cue that it starts under."""
    is_in_argument: bool = False
    """Whether it is in a theorem or a proof, where "the iterates satisfy" claims something."""

    def place(self, before: Cue, is_in_argument: bool) -> None:
        """Its cues depend on both, and are found anew."""
        self.before, self.is_in_argument = before, is_in_argument
        for found in ("_cues", "last_cue"):
            vars(self).pop(found, None)

    @cached_property
    def text(self) -> str:
        return self.written.lower()

    @cached_property
    def chains(self) -> list[list[Chain]]:
        return [chains_of(formula.tokens) for formula in self.formulas]

    @property
    def ends_sentence(self) -> bool:
        return self.text.rstrip(" )").endswith((".", "?", "!")) and not _ABBREVIATION.search(self.text.rstrip())

    @property
    def is_afterthought(self) -> bool:
        """Whether it speaks of the display before it, as "where ..." does."""
        found = _AFTERTHOUGHT.match(self.text)
        if _OF_THE_LAST_DISPLAY.match(self.text.lstrip()):
            return True
        return found is not None and (not self.opens_sentence or "here" in found[0])

    @cached_property
    def hedge(self) -> Origin | None:
        """Itself, if it says that its formulas hold only with some probability, or for some value of a letter."""
        return self.origin if _HEDGE.search(self.text) else None

    @cached_property
    def explains_a_word(self) -> bool:
        """As in "f is called convex if ...", which assumes nothing."""
        return bool(_SENSE_OF_A_WORD.search(self.text))

    @property
    def leaves_a_case(self) -> bool:
        return self.opens_sentence and bool(_ANOTHER_CASE.match(self.text))

    def disowns(self, place: int) -> bool:
        """Whether what stands there is said not to be assumed, or to be assumed by others."""
        words = self._disowning
        return words is not None and words.end() <= place and not _OWNING.search(self.text[words.end() : place])

    @cached_property
    def _disowning(self) -> re.Match[str] | None:
        words = _DISOWNING.search(self.text) if "assum" in self.text or re.search("requir|impos", self.text) else None
        return None if words and words["others"] and _AGREEING.search(self.text[: words.end()]) else words

    @cached_property
    def _cues(self) -> list[tuple[int, int, Cue]]:
        found, ruling = [(0, 0, self.before)], self.before
        for match in _CUE.finditer(self.text):
            kind = match.lastgroup or ""
            cue = _CUES[kind][0]._replace(word=match[0])
            if kind == "restate":
                earlier = [own for _, _, own in found if own.mood is not Mood.NONE]
                spells_out = not self.is_in_argument and _PROPERTY.search(self.text[: match.start()])
                is_assumed = bool(earlier or spells_out) and ruling.mood is not Mood.CLAIM
                cue = Cue(Mood.ASSUME if is_assumed else Mood.CLAIM, "that is", is_lasting=True)
            elif cue.word in _PREMISES and _is_appealed_to(self.text, match):
                continue  # "By the induction hypothesis" assumes nothing new.
            elif ruling.mood is Mood.ASSUME and cue.mood is Mood.CLAIM and not self._turns(match, ruling):
                continue  # "Suppose that we have ..." still assumes.
            elif cue.word in _GIVE_A_REASON and not _STARTS_A_PHRASE.search(self.text[: match.start()]):
                continue  # "We abbreviate it by ..." gives no reason.
            elif cue.word.startswith("satisf") and self._concludes(match, ruling, found[-1]):
                cue = Cue(Mood.CLAIM, "holds", is_lasting=True)
            ruling = cue if cue.is_lasting else ruling
            found.append((match.start(), match.end(), cue))
        return found

    def _turns(self, verb: re.Match[str], ruling: Cue) -> bool:
        """ "For x such that ..., we have" ends what is assumed, and "suppose that for all x, we have" does not."""
        before = self.text[: verb.start()]
        assumed = before.rpartition(ruling.word)[2] if ruling.word else ""
        goes_on = ruling.word.startswith(("assume", "supp")) and ("for " in assumed or "#" not in assumed)
        return verb[0] in _TURNS or (bool(_MAIN_CLAUSE.search(before)) and not goes_on)

    def _concludes(self, verb: re.Match[str], ruling: Cue, last: tuple[int, int, Cue]) -> bool:
        """ "Then x satisfies" and "It satisfies" do, and "let x satisfy" and "an x that satisfies" do not."""
        before = self.text[: verb.start()]
        if verb[0] == "satisfying" or _OF_A_CONDITION.search(before):
            return False
        is_governed = (
            last[2].word in ("let", "if", "when", "where", "whenever", "provided") and "," not in before[last[1] :]
        )
        is_of_the_known = self.is_in_argument or bool(_KNOWN_SUBJECT.fullmatch(before))
        return not is_governed and (ruling.mood is Mood.CLAIM or (is_of_the_known and ruling.mood is Mood.NONE))

    def cue_at(self, place: int) -> Cue:
        """Of what stands there in the text. A claim reaches only the formulas that follow it at once."""
        _, end, cue = next(own for own in reversed(self._cues) if own[1] <= place)
        between = self.text[end:place]
        if cue.mood is Mood.CLAIM:
            return cue if _ONLY_FORMULAS.fullmatch(between) or between.rstrip().endswith((",", "that")) else Cue()
        if cue.is_passing and re.search(r"#\d+[^#]*, *$", between) and not self._list_goes_on(place):
            return Cue(Mood.CLAIM)
        return cue

    def _list_goes_on(self, place: int) -> bool:
        return bool(re.match(r"#\d+(?:,| and)", self.text[place:]))

    def ruling_cue(self, place: int) -> Cue:
        """The last one before that place which governs its sentence."""
        return next((cue for _, end, cue in reversed(self._cues) if end <= place and cue.is_lasting), Cue())

    @cached_property
    def last_cue(self) -> Cue:
        """Of the display or the list that follows."""
        if self.ends_sentence:
            return Cue()
        _, end, cue = self._cues[-1]
        rest = self.text[end:]
        if cue.is_lasting or cue.mood is Mood.NONE:
            return cue
        is_spent = bool(FORMULA.search(rest)) and not _GOES_ON.search(rest)
        if cue.is_passing:
            is_spent |= cue.word == "for" or "," in rest or len(rest.split()) > _LONGEST_CONDITION
        if cue.word in ("with", "where") and cue is not self.before:
            is_spent |= "," in rest or (bool(FORMULA.search(rest)) and rest.rstrip().endswith(":"))
        return self.ruling_cue(len(self.text)) if is_spent else cue

    @cached_property
    def origin(self) -> Origin:
        written = FORMULA.sub(lambda mark: f"${as_written(self.formulas[int(mark[1])].tokens)}$", self.written)
        return Origin(" ".join(written.split()), self.span)


_TURNS = frozenset(
    [
        "then",
        "so",
        "hence",
        "thus",
        "therefore",
        "consequently",
        "get",
        "obtain",
        "gives",
        "yields",
        "implies",
        "follows",
        "follows from",
        "since",
        "because",
        "find",
    ]
)
_PREMISES = ("condition", "conditions", "constraint", "constraints", "hypothesis")
_APPEAL = re.compile(r"\b(?:by|us(?:e|ed|ing)|from|apply(?:ing)?|due to|combin\w+|plugging|substituting) [^,.]{0,40}$")
_GIVE_A_REASON = ("by", "using")
_STARTS_A_PHRASE = re.compile(r"(?:^|[,;(]|\b(?:and|but|now|first|next))\s*$")
_LONGEST_CONDITION = 4
"""In words, between "if" and a display that is its condition."""


def _is_appealed_to(text: str, premise: re.Match[str]) -> bool:
    """Whether it is given as a reason, and is not about to be stated."""
    is_stated_next = re.match(r" *(?:that\b|#)", text[premise.end() :])
    return not is_stated_next and bool(_APPEAL.search(text[: premise.start()]))


def clauses_of(prose: Prose) -> Iterator[Clause]:
    clause = Clause("", [], [], prose.span, prose.opens_paragraph)
    for piece in prose.pieces:
        if not clause.written:
            clause.span = piece.span
        if isinstance(piece, Reference):
            clause.written += "@"
            clause.labels += piece.labels
        elif isinstance(piece, Formula):
            if clause.written.endswith(" ") and _ends(clause.written.rstrip()):
                yield clause
                clause = Clause("", [], [], piece.span)
            punctuation = [token.text for token in piece.tokens[-1:] if token.text in (".", ",")]
            clause.written += f"#{len(clause.formulas)}{''.join(punctuation)}"
            clause.formulas.append(piece)
        else:
            for place, part in enumerate(_sentences(piece, clause.written[-1:])):
                if place:
                    yield clause
                    clause = Clause("", [], [], Span(piece.span.file, piece.span.last_line, piece.span.last_line))
                clause.written += part
    if clause.written.strip():
        yield clause


def _ends(text: str) -> bool:
    return text.endswith((".", "?", "!")) and not _ABBREVIATION.search(text)


def _sentences(words: Words, before: str) -> list[str]:
    gap = " " if words.text[:1].isdigit() else ""  # A digit would lengthen the number of a formula before it.
    text = before + gap + words.text.replace("#", " ").replace("@", " ")
    ends = [x for x in _SENTENCE_END.finditer(text) if _ends(text[max(x.start() - 8, 0) : x.start()])]
    starts = [len(before), *[end.end() for end in ends]]
    return [text[start:end] for start, end in zip(starts, [*[x.start() for x in ends], None], strict=True)]


def cue_of(words: str, otherwise: Cue) -> Cue:
    """Of the words that lead to a formula within a display."""
    if words in (r"\implies", r"\iff"):
        return Cue(Mood.CLAIM)
    return Clause(words, [], [], Span("", 1, 1), before=otherwise).last_cue if words else otherwise
