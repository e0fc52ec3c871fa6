"""A claim as plain data, whichever front end has read it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import Any

from proofcheck.core.meaning.extrema import EXTREMA
from proofcheck.core.meaning.logic import SIGNS
from proofcheck.core.printing import text
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import is_random, kind_of
from proofcheck.core.terms import SYMBOLS, Term, free_symbols, subterms
from proofcheck.language.expressions import Statement
from proofcheck.language.notebook import claim_markdown
from proofcheck.language.slips import Slip
from proofcheck.language.spans import Span
from proofcheck.semantics.goal import Goal


@dataclass(frozen=True, repr=False)
class Citation:
    """An axiom or a shipped lemma that a proof should try, and what some of its letters stand for."""

    name: str
    values: tuple[tuple[Term, Term], ...] = ()

    def __repr__(self) -> str:
        values = "".join(f", {letter.data}={text(value)}" for letter, value in self.values)
        return f'lemma("{self.name}"{values})'


@dataclass(eq=False, repr=False)
class Claim:
    """A goal, where it is written, and what a reader should know about it. `docs/language.md` explains the options.

    Raises Slip if the goal is one that no front end may state.
    """

    goal: Goal
    span: Span
    _: KW_ONLY
    parts: Mapping[str, Term] = field(default_factory=dict)
    """The author's names for parts of the goal. Of two names for one part, the first is shown."""
    section: str = ""
    """The heading under which reports show the claim."""
    title: str = ""
    source: str = ""
    note: str = ""
    covers: str = ""
    printed: str = ""
    role: str = ""
    uses: tuple[Claim, ...] = ()
    citations: tuple[Citation, ...] = ()
    expect: str | None = None
    corrects: Claim | None = None
    instances: Callable[..., Any] | None = None
    probability: Fraction | None = None

    def __post_init__(self) -> None:
        self._refuse_namesakes()
        self._refuse_loose_indices()
        self._refuse_foreign_values()
        self._refuse_arithmetic_on_extrema()

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.first_line

    @property
    def statement(self) -> Statement:
        return Statement(self.goal.statement)

    @property
    def given(self) -> list[Statement]:
        return [Statement(hypothesis) for hypothesis in self.goal.given]

    def names(self) -> dict[Term, str]:
        """The names by which a hint shows the parts, so that it can be pasted beside the claim."""
        named: dict[Term, str] = {}
        for name, part in self.parts.items():
            is_clearer_written_out = not part.free or (is_size(part) and part.op not in SYMBOLS)
            if not is_clearer_written_out and (part not in named or name == part.data):
                named[part] = name
        return named

    def _refuse_namesakes(self) -> None:
        seen: dict[str, Term] = {}
        for part in subterms(self.goal.statement, *self.goal.given):
            if part.op in SYMBOLS and seen.setdefault(part.data, part) is not part:
                both = " and ".join(map(_declaration, (seen[part.data], part)))
                raise Slip(f"two different symbols are named {part.data} in this claim, {both}; rename one", self.span)

    def _refuse_loose_indices(self) -> None:
        in_statement = set(free_symbols(self.goal.statement))
        for hypothesis in self.goal.given:
            for symbol in free_symbols(hypothesis):
                if symbol.op == "index" and symbol not in in_statement:
                    raise Slip(
                        f"the index {symbol.data} is free only in a hypothesis, which would then hold for just one "
                        f"{symbol.data}; write for_all({symbol.data}, {text(hypothesis)})",
                        self.span,
                    )

    def _refuse_arithmetic_on_extrema(self) -> None:
        """An extremum is a side of a relation, or the whole value of another. `subs` and a name change nothing."""
        extrema: set[Term] = set()
        for part in subterms(self.goal.statement, *self.goal.given):
            inside = [arg for arg in part.args if arg in extrema]
            is_wrapper = part.op in ("subs", "named", "bind") and inside == [part.args[int(part.op == "bind")]]
            if part.op in EXTREMA or is_wrapper:
                extrema.add(part)
            elif inside and part.op not in SIGNS:
                raise Slip(
                    f"{text(inside[0])} may be infinite, so it must be a whole side of a relation; "
                    "move the rest inside it, or to the other side",
                    self.span,
                )

    def _refuse_foreign_values(self) -> None:
        own = free_symbols(self.goal.statement, *self.goal.given)
        for citation in self.citations:
            for symbol in free_symbols(*[value for _, value in citation.values]):
                if symbol not in own:
                    raise Slip(f"{citation} mentions {symbol.data}, which is no free symbol of this claim", self.span)

    def _repr_markdown_(self) -> str:
        return claim_markdown(self)

    def __repr__(self) -> str:
        return f"Claim({self.statement}{f', given={self.given}' if self.given else ''})"


def _declaration(symbol: Term) -> str:
    arguments = [*map(text, symbol.args), *(["random=True"] if is_random(symbol) else [])]
    return f"{kind_of(symbol).declared}({', '.join(arguments)})"
