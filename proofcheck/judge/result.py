"""The options of a check, and its result."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from proofcheck.core.terms import Term
    from proofcheck.language.claims import Claim
    from proofcheck.semantics.goal import Goal

Verdict = Literal["proved", "derived", "tested", "refuted", "malformed", "undecided"]
PASSES = ("proved", "derived", "tested")
ENGINES = ("prove", "derive", "test")


@dataclass(frozen=True)
class Options:
    seed: int = 0
    digits: int = 50
    instances: int | None = None
    """How many instances of each claim are decided at full precision or exactly; by default, what it needs."""
    engines: tuple[str, ...] = ENGINES
    effort: int = 1
    hints: bool = True
    replay: tuple[dict[str, Any], ...] = ()
    """Stored counterexamples, to try first."""


@dataclass
class Result:
    """Apart from `goal`, `steps`, `conditions` and `follows_from`, the fields are the JSON that
    `docs/report-format.md` describes."""

    goal: Goal
    verdict: Verdict
    reason: str = ""
    """One sentence on why, in the paper's language."""
    counterexample: dict[str, Any] | None = None
    """`sizes`, `values`, `arithmetic` ("exact" or "interval") and, for a relation, `sides`: `left` and `right`,
    each a matrix of text (fractions if exact, else decimals), and the `relation` between them as Python writes it."""
    hints: list[str] = field(default_factory=list)
    typeset_hints: list[list[str]] = field(default_factory=list)
    """Each hint again, as words and LaTeX in turn."""
    mended: Term | None = None
    """The statement that a hint offers in the place of this one; failing that, the opposite bound if it holds."""
    missing: tuple[Term, ...] = ()
    """The hypotheses under which a hint says that it holds."""
    instances: dict[str, Any] = field(default_factory=lambda: {"screened": 0, "precise": 0, "mpmath": 0})
    """`screened`, `precise`, `mpmath`, `digits`, `nontrivial`, `undefined_share`, `sizes` (name: [least, greatest]),
    `ranks` (symbol: sorted list), `kinds` (label: count), `margins` (21 quantiles, rising; empty for an equation),
    and for `probability=`, `probability`: `draws`, `held`, `claimed`, `error`."""
    derivation: dict[str, Any] | None = None
    """`sizes` (a list of name: value), `residual` ("0") and, if there was one to take, `derivative`:
    `of` (text), `of_latex`, `sizes`, `entries` (a matrix of text) and `latex` (the same)."""
    proof: dict[str, Any] | None = None
    """`certificate` (versioned JSON), `lines` (see `docs/report-format.md`), `hypotheses`, `hypotheses_latex` and
    `seconds`. A line cites another claim by its place, `lemma`, among the lines of `uses` and then the claim's own."""
    conditional_proof: dict[str, Any] | None = None
    """The same for a claim that is not proved, and is shown to follow from the claims in `follows_from`."""
    follows_from: tuple[Claim, ...] = ()
    held_fixed: list[str] = field(default_factory=list)
    """Sentences such as "Y was held fixed while X varied"."""
    steps: list[Result] = field(default_factory=list)
    """For `Steps`: each line, and last the relation between the two ends."""
    conditions: list[Any] = field(default_factory=list)
    """The side conditions as terms, with those that the hypotheses imply and `side_conditions` leaves out."""
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        return self.verdict in PASSES

    # The command line imports this module, and must not wait for NumPy.

    @property
    def side_conditions(self) -> list[str]:
        from proofcheck.language.notation import Notation
        from proofcheck.language.side_conditions import shown_conditions

        return [formula["text"] for formula in shown_conditions(self.goal, self.conditions, Notation(self.goal))]

    def _repr_markdown_(self) -> str:
        from proofcheck.language.notebook import result_markdown

        return result_markdown(self)

    def __repr__(self) -> str:
        where = f" where {', '.join(shown)}" if (shown := self.side_conditions) else ""
        return f"<{self.verdict}{where}: {'; '.join([self.reason, *self.held_fixed, *self.hints])}>"
