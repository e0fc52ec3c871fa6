"""`Claim(...)` as it is written in Python: its arguments are checked, and its place and names come from the caller."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from inspect import signature
from typing import Any

from proofcheck.core.terms import Term, subterms
from proofcheck.language import claims
from proofcheck.language.expressions import Expr, statement_term
from proofcheck.language.literals import exact
from proofcheck.language.python.frames import caller, module_being_imported, span_of
from proofcheck.language.slips import Slip
from proofcheck.language.symbols import Collection
from proofcheck.semantics.goal import Goal

_collection: ContextVar[tuple[list[claims.Claim], str | None] | None] = ContextVar("collection", default=None)
"""The list and the module of the innermost `collecting`."""


class Claim(claims.Claim):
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
        corrects: claims.Claim | None = None,
        instances: Callable[..., Any] | None = None,
        probability: Any = None,
        **unknown: Any,
    ) -> None:
        for name in unknown:
            options = signature(Claim).parameters.keys() - {"statement", "unknown"}
            raise Slip(f"Claim has no argument {name}=; did you mean {get_close_matches(name, options, 1, 0)[0]}=?")
        hypotheses = tuple(statement_term(part, "a hypothesis") for part in _flat(given))
        goal = Goal(statement_term(statement, "the statement"), hypotheses, probability is not None)

        texts: dict[str, Any] = {"title": title, "source": source, "note": note, "covers": covers, "printed": printed}
        for name, words in texts.items():
            if not isinstance(words, str):
                raise Slip(f"{name}= is text, not {words!r}")
        if role not in ("", "headline", "theorem"):
            raise Slip(f'role= is "headline" or "theorem", not {role!r}')
        uses = _flat(uses)
        citations = tuple(other for other in uses if isinstance(other, claims.Citation))
        uses = tuple(other for other in uses if not isinstance(other, claims.Citation))
        if not all(isinstance(other, claims.Claim) for other in (*uses, corrects or self)):
            raise Slip(
                "uses= and corrects= take claims themselves, as in uses=[first], not their names or statements; "
                'uses= also takes a lemma of proofcheck, as in uses=[lemma("weyl")]'
            )
        if expect not in (None, "refuted", "malformed"):
            raise Slip(f'expect= is "refuted" or "malformed", not {expect!r}; a claim that should pass needs none')
        if instances is not None and not callable(instances):
            raise Slip("instances= is a function that takes a NumPy random generator and returns {symbol: value}")
        share = None if probability is None else exact(probability)
        if share is not None and (instances is None or not 0 < share < 1):
            raise Slip("probability= is a share strictly between 0 and 1 of the draws of instances=, which it needs")

        frame = caller()
        super().__init__(
            goal,
            span_of(frame),
            parts=_named_parts(goal, frame.f_globals),
            section=section_of(frame.f_globals),
            role=role,
            uses=uses,
            citations=citations,
            expect=expect,
            corrects=corrects,
            instances=instances,
            probability=share,
            **texts,
        )
        if collection := _collection.get():
            made, module = collection
            if module is None or module == module_being_imported():
                made.append(self)


@contextmanager
def collecting(module: str | None = None) -> Iterator[list[claims.Claim]]:
    """A list that receives every claim made inside the block, but not those of a block within it.

    With the name of the module that runs in the block, it leaves out the claims of the modules that this one imports.
    """
    made: list[claims.Claim] = []
    token = _collection.set((made, module))
    try:
        yield made
    finally:
        _collection.reset(token)


def section_of(variables: Mapping[str, Any]) -> str:
    """The first line of a file's docstring."""
    docstring = variables.get("__doc__") if "__file__" in variables else None
    lines = docstring.strip().splitlines() if isinstance(docstring, str) else []
    return lines[0].removesuffix(".") if lines else ""


def _named_parts(goal: Goal, variables: Mapping[str, Any]) -> dict[str, Term]:
    parts = set(subterms(goal.statement, *goal.given))
    return {
        name: value.term
        for name, value in list(variables.items())
        if isinstance(value, (Expr, Collection)) and value.term in parts and not name.startswith("_")
    }


def _flat(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | Iterator):
        return [leaf for part in value for leaf in _flat(part)]
    return [] if value is None else [value]
