"""The words by which the page's search finds an entry. A formula is found as it is typed, and as it is typeset."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from proofcheck.report.fields import Record
from proofcheck.report.mathml import as_read
from proofcheck.report.paper_view import Shown

_TEXTS = ("id", "verdict", "status", "title", "source", "section", "note", "covers", "printed", "role")
_TEXTS_OF_LINKS = ("reading", "mend", "comment")


def of_claim(claim: Record, *, is_erratum: bool = False) -> str:
    return _joined([*_of_claim(claim), "erratum errata" if is_erratum else "", "mended" if claim["corrects"] else ""])


def of_display(shown: Shown) -> str:
    words = [f"{shown.part['file']}:{shown.part['line']}"]
    for row in shown.part["rows"]:
        words += [row["number"], *row["labels"], "".join(piece["latex"] for piece in row["pieces"])]
        words.append("".join(as_read(piece["latex"], True) for piece in row["pieces"]))
    words += [entry["reason"] for entry in shown.unread] + [entry["reading"] for entry in shown.context]
    return _joined(words + [word for link in shown.links for word in _of_claim(link)])


def _of_claim(claim: Record) -> Iterator[str]:
    yield from (claim.get(key, "") for key in (*_TEXTS, *_TEXTS_OF_LINKS))
    yield from (*claim["hints"], *claim["lemmas"], *claim["held_fixed"])
    yield from (used["text"] for used in claim.get("context", ()))
    if claim["status"] != "pass":
        yield claim.get("why") or claim["reason"]
    statements = [part["statement"] for part in (claim, *claim["steps"]) if part["statement"]]
    for formula in (*statements, *claim["given"], *claim["side_conditions"], *claim["definitions"]):
        yield from (formula["text"], as_read(formula["latex"]))


def _joined(words: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, words)))
