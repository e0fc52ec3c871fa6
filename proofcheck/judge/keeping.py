"""Results as the cache holds them: JSON, with a table for their terms."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import fields
from fractions import Fraction
from typing import Any

from proofcheck.cache.store import Store
from proofcheck.core.terms import Term, node, subterms
from proofcheck.errors import OUR_FAULT
from proofcheck.judge.result import Result
from proofcheck.semantics.goal import Goal

_NOT_JSON = ("goal", "mended", "missing", "conditions", "steps", "follows_from")


def keep(store: Store, key: str, value: Any) -> None:
    """What tells of a crash is not kept, since the next try may not crash."""
    with suppress(TypeError, ValueError):  # A value that JSON cannot hold is still a result.
        if OUR_FAULT not in (written := json.dumps(value)):
            store.put(key, written)


def packed(result: Result) -> dict[str, Any]:
    """Without `follows_from`, which names other claims."""
    goal, mended = result.goal, [] if result.mended is None else [result.mended]
    return {
        "terms": _table([goal.statement], goal.given, mended, result.missing, result.conditions),
        "keeps_quantifiers": goal.keeps_quantifiers,
        "steps": list(map(packed, result.steps)),
        "fields": {x.name: getattr(result, x.name) for x in fields(result) if x.name not in _NOT_JSON},
    }


def unpacked(kept: dict[str, Any]) -> Result:
    (statement,), given, mended, missing, conditions = _groups(kept["terms"])
    return Result(
        Goal(statement, given, kept["keeps_quantifiers"]),
        mended=mended[0] if mended else None,
        missing=missing,
        conditions=list(conditions),
        steps=list(map(unpacked, kept["steps"])),
        **kept["fields"],
    )


def _table(*groups: Any) -> dict[str, Any]:
    """Unlike that of a certificate, it holds a user's own operations as they were written."""
    places = {term: place for place, term in enumerate(subterms(*[term for group in groups for term in group]))}
    rows = [
        [term.op, _parts(term.data) if term.op == "number" else term.data, [places[arg] for arg in term.args]]
        for term in places
    ]
    return {"rows": rows, "groups": [[places[term] for term in group] for group in groups]}


def _parts(number: Fraction) -> list[str]:
    """Python refuses to write a very long integer in decimals."""
    return [hex(number.numerator), hex(number.denominator)]


def _groups(table: dict[str, Any]) -> list[tuple[Term, ...]]:
    terms: list[Term] = []
    for op, data, places in table["rows"]:
        if op == "number":
            data = Fraction(*[int(part, 16) for part in data])
        terms.append(node(op, *[terms[place] for place in places], data=tuple(data) if type(data) is list else data))
    return [tuple(terms[place] for place in group) for group in table["groups"]]
