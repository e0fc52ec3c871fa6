"""What reading a formula gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from proofcheck.core.terms import Term
from proofcheck.language.latex.formulas.knowledge import Definition, Sort
from proofcheck.language.latex.formulas.syntax import Node, Why
from proofcheck.semantics.goal import Goal


@dataclass(frozen=True)
class Unread:
    why: Why
    reason: str


@dataclass(frozen=True, eq=False)
class Reading:
    formula: Node
    goal: Goal
    """The statement, under the hypotheses that were read and those that keep each index in its range."""
    parts: Mapping[str, Term] = field(default_factory=dict)
    """The defined names with their values, for `Claim.parts`."""
    hypotheses: Mapping[Node, Term] = field(default_factory=dict)
    """From each of `Known.given` that was read to its term. A bare declaration has none."""
    left_out: Mapping[Node, Unread] = field(default_factory=dict)
    """The hypotheses that have no reading beside this formula. A refutation says little while there are any."""
    definitions: tuple[Definition, ...] = ()
    """Those that were used."""
    guessed: Mapping[str, Sort] = field(default_factory=dict)
    """The letters that are neither declared nor defined, with what they are taken for."""
    doubts: tuple[str, ...] = ()
    """How each ambiguous mark is taken, in words."""
    misfit: str = ""
    """If no shapes fit, why not. This is then the only reading, and checking it gives `malformed`, with mends."""
    idle: str = ""
    """If guessed shapes leave a mark of matrices with nothing to do, which one. Its pass would test nothing."""
    caveats: tuple[str, ...] = ()
    """Why a refutation may be the reader's fault: each is something that it had to assume, or to leave unopened."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """From the name of each symbol and part to the author's LaTeX for it."""
    term_at: Callable[[Node], Term | None] = field(default=lambda written: None, repr=False)
    """The term of a part of the formula, if it has one of its own."""
