"""A claim: a statement, its hypotheses, and what a reader should know about it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

from proofcheck.language.expressions import Expr, Statement, statement_term
from proofcheck.language.literals import exact
from proofcheck.language.notebook import claim_markdown
from proofcheck.language.slips import Slip, caller
from proofcheck.language.symbols import Collection
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.printing import text
from proofcheck.terms import Term, free_symbols, is_size, subterms
from proofcheck.terms.node import SYMBOLS

_created: ContextVar[list[Claim] | None] = ContextVar("created", default=None)
_OPTIONS = (
    "given",
    "title",
    "source",
    "note",
    "covers",
    "printed",
    "role",
    "uses",
    "expect",
    "corrects",
    "instances",
    "probability",
)


class Claim:
    """For all sizes and values, where the hypotheses hold and every term is defined, the statement holds.

    `covers` says in what way the claim is narrower than the source's sentence; it stands beside the verdict.
    `printed` is a sentence of the source that the claim is a witness against, which makes it an erratum.
    `role` is "headline" or "theorem", for the report's first screen.
    """

    def __init__(
        self,
        statement: Any,
        given: Any = (),
        *,
        title: str = "",
        source: str = "",
        note: str = "",
        covers: str = "",
        printed: str = "",
        role: str = "",
        uses: Any = (),
        expect: str | None = None,
        corrects: Claim | None = None,
        instances: Callable[..., Any] | None = None,
        probability: Any = None,
        **unknown: Any,
    ) -> None:
        for name in unknown:
            nearest = get_close_matches(name, _OPTIONS, 1, 0)[0]
            raise Slip(f"Claim has no argument {name}=; did you mean {nearest}=?")
        hypotheses = tuple(statement_term(part, "a hypothesis") for part in _flat(given))
        self.goal = Goal(statement_term(statement, "the statement"), hypotheses, probability is not None)
        _refuse_namesakes(self.goal)
        _refuse_loose_indices(self.goal)

        for name, words in (
            ("title", title),
            ("source", source),
            ("note", note),
            ("covers", covers),
            ("printed", printed),
        ):
            if not isinstance(words, str):
                raise Slip(f"{name}= is text, not {words!r}")
        self.title, self.source, self.note, self.covers = title, source, note, covers
        if role not in ("", "headline", "theorem"):
            raise Slip(f'role= is "headline" or "theorem", not {role!r}')
        self.printed, self.role = printed, role
        self.uses: tuple[Claim, ...] = tuple(_flat(uses))
        self.corrects = corrects
        if not all(isinstance(other, Claim) for other in (*self.uses, corrects or self)):
            raise Slip("uses= and corrects= take claims themselves, as in uses=[lemma], not their names or statements")
        if expect not in (None, "refuted", "malformed"):
            raise Slip(f'expect= is "refuted" or "malformed", not {expect!r}; a claim that should pass needs none')
        self.expect = expect
        if instances is not None and not callable(instances):
            raise Slip("instances= is a function that takes a NumPy random generator and returns {symbol: value}")
        self.instances = instances
        self.probability: Fraction | None = None if probability is None else exact(probability)
        if self.probability is not None and (instances is None or not 0 < self.probability < 1):
            raise Slip("probability= is a share strictly between 0 and 1 of the draws of instances=, which it needs")

        frame = caller()
        self.file, self.line = frame.f_code.co_filename, frame.f_lineno
        self.scope: dict[str, Any] = frame.f_globals
        """The variables beside the claim, by whose names its parts can be shown."""
        created = _created.get()
        if created is not None:
            created.append(self)

    @property
    def statement(self) -> Statement:
        return Statement(self.goal.statement)

    @property
    def given(self) -> list[Statement]:
        return [Statement(hypothesis) for hypothesis in self.goal.given]

    def names(self) -> dict[Term, str]:
        """The first variable beside the claim that holds each expression, so that hints can be pasted there."""
        named: dict[Term, str] = {}
        for name, value in list(self.scope.items()):
            if isinstance(value, Expr | Collection) and value.term.free and not name.startswith("_"):
                plain = is_size(value.term) and value.term.op not in SYMBOLS
                if not plain and (value.term not in named or name == value.term.data):
                    named[value.term] = name
        return named

    def _repr_markdown_(self) -> str:
        return claim_markdown(self)

    def __repr__(self) -> str:
        return f"Claim({self.statement}{f', given={self.given}' if self.given else ''})"


@contextmanager
def collecting() -> Iterator[list[Claim]]:
    """A list that receives every claim made inside the block, but not those of a block within it."""
    claims: list[Claim] = []
    token = _created.set(claims)
    try:
        yield claims
    finally:
        _created.reset(token)


def _flat(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | Iterator):
        return [leaf for part in value for leaf in _flat(part)]
    return [] if value is None else [value]


def _refuse_namesakes(goal: Goal) -> None:
    seen: dict[str, Term] = {}
    for part in subterms(goal.statement, *goal.given):
        if part.op in SYMBOLS and seen.setdefault(part.data, part) is not part:
            kinds = " and ".join(f"{_KINDS[x.op]}({', '.join(map(text, x.args))})" for x in (seen[part.data], part))
            raise Slip(f"two different symbols are named {part.data} in this claim, {kinds}; rename one")


_KINDS = {"dim": "dims", "index": "Index", "var": "Matrix", "family": "Family", "chain": "Chain", "widths": "Chain"}


def _refuse_loose_indices(goal: Goal) -> None:
    in_statement = set(free_symbols(goal.statement))
    for hypothesis in goal.given:
        for symbol in free_symbols(hypothesis):
            if symbol.op == "index" and symbol not in in_statement:
                raise Slip(
                    f"the index {symbol.data} is free only in a hypothesis, which would then hold for just one "
                    f"{symbol.data}; write for_all({symbol.data}, {text(hypothesis)})"
                )
