"""The distribution of a stored counterexample: tables of outcomes and probabilities, and normal vectors."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from proofcheck.display import entries
from proofcheck.display.entries import GAP, LATEX_GAPS, TEXT_GAPS, Rows, latex_entry, shown_places, text_entry
from proofcheck.display.markup import matrix_latex, verbatim

Stored = Mapping[str, Any]

_MOST_IN_WORDS = 200
"""Characters for a table within one line."""
_POSITION = re.compile(r"\[(\d+)\]$")


def constants(found: Stored) -> dict[str, Rows]:
    """The random slots that have one value. They are shown among the fixed ones."""
    sure = [table for table in found.get("distribution", []) if len(table["probabilities"]) == 1]
    return {slot: values[0] for table in sure for slot, values in table["values"].items()}


def _varying(found: Stored) -> list[list[Stored]]:
    """The other tables, each with those that differ from it only in the position of their members."""
    groups = defaultdict(list)
    for table in found.get("distribution", []):
        if len(table["probabilities"]) > 1:
            columns = [(_POSITION.sub("", slot), values) for slot, values in table["values"].items()]
            groups[repr((table["probabilities"], columns))].append(table)
    return list(groups.values())


def _shown(items: list[Any]) -> list[Any]:
    return [items[place] for place in shown_places(len(items)) if place is not None]


def _tables(found: Stored, word: str, name: Callable[[str], str], cell: Callable[[Rows], str], gap: str) -> list[Rows]:
    """Each with its headings as its first row."""
    shown = []
    for table, *_ in _shown(_varying(found)):
        columns = [(word, [[[chance]] for chance in table["probabilities"]])]
        columns += [(name(slot), values) for slot, values in _shown(list(table["values"].items()))]
        places = shown_places(len(table["probabilities"]))
        body = [[gap if place is None else cell(values[place]) for _, values in columns] for place in places]
        shown.append([[heading for heading, _ in columns], *body])
    return shown


def _text(rows: Rows) -> str:
    """A column is written as a tuple, so that an outcome takes one line."""
    if len(rows[0]) == 1:
        return entries.as_tuple([entry for (entry,) in rows], text_entry, GAP)
    return entries.in_brackets(entries.cut(rows, text_entry, {}, TEXT_GAPS))


def _latex(rows: Rows) -> str:
    if len(rows[0]) == 1:
        return entries.as_tuple([entry for (entry,) in rows], latex_entry, r"\ldots")
    return matrix_latex(entries.cut(rows, latex_entry, {}, LATEX_GAPS), typeset=True)


def as_text(found: Stored) -> list[str]:
    """The lines of the tables."""
    lines = []
    for rows in _tables(found, "probability", str, _text, GAP):
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += ["  ".join(map(str.rjust, row, widths)) for row in rows]
    return lines


def in_words(found: Stored) -> Iterator[str]:
    """A phrase for each table."""
    for headings, *rows in _tables(found, "", str, _text, GAP):
        cases = " or ".join(f"{_together(row[1:])} with probability {row[0]}" for row in rows)
        is_short = len(cases) <= _MOST_IN_WORDS and all(row[0] != GAP for row in rows)
        yield f"{_together(headings[1:])} = {cases if is_short else '(a table of outcomes, in the report)'}"
    yield from _copies(found)


def as_latex(found: Stored, name: Callable[[str], str]) -> list[Rows]:
    """`name` typesets a slot."""
    return _tables(found, verbatim("probability"), name, _latex, r"\vdots")


def as_array(table: Rows) -> str:
    """One formula for a table of `as_latex`."""
    headings, *rows = map(" & ".join, table)
    body = r" \\ ".join(rows)
    return rf"\begin{{array}}{{r|{'r' * (len(table[0]) - 1)}}} {headings} \\ \hline {body} \end{{array}}"


# Normal vectors.


def _normals(found: Stored) -> dict[str, Stored]:
    normals: dict[str, Stored] = found.get("gaussians", {}).get("normals", {})
    return normals


def _stacked(name: str, normal: Stored, vec: str = "vec") -> str:
    return f"{vec}({name})" if normal.get("is_stacked") else name


def normals_as_text(found: Stored) -> list[str]:
    return [
        f"{_stacked(name, normal)} ~ N({_text(normal['mean'])}, {_text(normal['covariance'])})"
        for name, normal in _normals(found).items()
    ]


def normals_as_latex(found: Stored, name: Callable[[str], str]) -> list[str]:
    return [
        _stacked(name(slot), normal, r"\operatorname{vec}")
        + rf" \sim \mathcal{{N}}\left({_latex(normal['mean'])}, {_latex(normal['covariance'])}\right)"
        for slot, normal in _normals(found).items()
    ]


# What the tables do not say.


def remarks(found: Stored) -> Iterator[str]:
    groups = _varying(found)
    yield from (f"{phrase}." for phrase in _copies(found))
    if len(groups) > 1:
        yield "The tables are independent of each other."
    yield from on_normals(found)
    if outcome := {slot: rows for slot, rows in found.get("outcome", {}).items() if slot not in constants(found)}:
        values = _listed(f"{slot} = {_text(rows)}" for slot, rows in outcome.items())
        yield f"The statement fails at the outcome {values}."
    counts = [len(groups), *[len(table[key]) for table, *_ in groups for key in ("probabilities", "values")]]
    if max(counts) > entries.LONGEST_SIDE or len(constants(found)) > entries.MOST_MEMBERS:
        yield "report.json holds every outcome."


def on_normals(found: Stored) -> Iterator[str]:
    normals = _normals(found)
    others = ["each other"] * (len(normals) > 1) + ["the outcomes"] * bool(_varying(found))
    if normals and others:
        yield f"{_listed(normals)} {'are' if len(normals) > 1 else 'is'} independent of {' and of '.join(others)}."
    yield from (f"{slot} is {formula}." for slot, formula in found.get("gaussians", {}).get("formulas", {}).items())
    if points := [f"{_stacked(name, each)} = {_text(each['at'])}" for name, each in normals.items() if "at" in each]:
        yield f"The statement fails at {_listed(points)} and near it, so with a positive probability."


def _copies(found: Stored) -> Iterator[str]:
    for group in _shown(_varying(found)):
        original, *copies = (_together(list(table["values"])) for table in group)
        if copies:
            are = "are independent copies" if len(copies) > 1 else "is an independent copy"
            yield f"{_listed(copies)} {are} of {original}"


def _together(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({_listed(parts)})"


def _listed(parts: Iterable[str]) -> str:
    listed = list(parts)
    return ", ".join(GAP if place is None else listed[place] for place in shown_places(len(listed)))
