"""A stored counterexample as text and as LaTeX: exact where a closed form says it, and short however large it is.

It works on the JSON alone, so the command line can use it without loading NumPy.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from proofcheck.display import distributions
from proofcheck.display.differing import on_differences
from proofcheck.display.entries import (
    CORNER,
    GAP,
    LATEX_GAPS,
    LONGEST_ENTRY,
    LONGEST_SIDE,
    MOST_MEMBERS,
    TEXT_GAPS,
    Rows,
    as_tuple,
    cut,
    in_brackets,
    is_large,
    is_scalar,
    latex_entry,
    shortened,
    shown_places,
    text_entry,
)
from proofcheck.display.markup import matrix_latex, verbatim
from proofcheck.display.tables import headings, on_tables

Stored = Mapping[str, Any]

_LONGEST_IN_LINE, _LONGEST_FORMULA_IN_LINE = 120, 240
_LONGEST_TYPESET_FORMULA = 1500


def in_one_line(found: Stored, with_outcomes: bool = True) -> str:
    assigned = [f"{name} = {size}" for name, size in few(found["sizes"]).items()]
    for slot, rows in as_text(found).items():
        written = in_brackets(rows)
        whole = _shown_values(found)[slot]
        short = len(written) <= _LONGEST_IN_LINE and not is_large(whole)
        assigned.append(f"{slot} = {written if short else f'({len(whole)} x {len(whole[0])}, in the report)'}")
    for name, formula in zip(few(found.get("functions", {})), formulas_as_text(found), strict=True):
        assigned.append(formula if len(formula) <= _LONGEST_FORMULA_IN_LINE else f"{name} = (a formula, in the report)")
    assigned += distributions.normals_as_text(found)
    assigned += distributions.in_words(found) if with_outcomes else []
    tables = few(found.get("tables", {})).items()
    return ", ".join([*assigned, *[f"{name} = (a table of {len(table['rows'])} rows)" for name, table in tables]])


def _shown_values(found: Stored) -> dict[str, Rows]:
    """A matrix that only picks among the factors of another is shown as the factors that it picks."""
    factors = found.get("factors", {})
    return {
        name: rows
        for slot, own in few(found["values"] | distributions.constants(found)).items()
        for name, rows in factors.get(slot, {slot: own}).items()
    }


def as_text(found: Stored) -> dict[str, Rows]:
    """The matrices that are shown, by slot."""
    exact = _closed_forms(found, latex=False)
    return {slot: cut(rows, text_entry, exact[slot], TEXT_GAPS) for slot, rows in _shown_values(found).items()}


def as_latex(found: Stored) -> dict[str, str]:
    """A formula for each size and each matrix that is shown."""
    exact = _closed_forms(found, latex=True)
    cells = {slot: cut(rows, latex_entry, exact[slot], LATEX_GAPS) for slot, rows in _shown_values(found).items()}
    values = {slot: matrix_latex(rows, typeset=True) for slot, rows in cells.items()}
    functions = {name: _formula_as_latex(model) for name, model in few(found.get("functions", {})).items()}
    return (
        {name: str(size) for name, size in few(found["sizes"]).items()} | values | functions | _tables_as_latex(found)
    )


def formulas_as_text(found: Stored) -> list[str]:
    """An equation for each function and set that is a formula and is shown."""
    equations = []
    for name, model in few(found.get("functions", {})).items():
        point, formula = ", ".join(model["arguments"]), model["text"]
        equations.append(f"{name} = {{{point}: {formula}}}" if model["is_set"] else f"{name}({point}) = {formula}")
    return equations


def _formula_as_latex(model: Stored) -> str:
    if len(model["latex"]) > _LONGEST_TYPESET_FORMULA:
        return verbatim(f"({model['kind']}, in the report)")
    point, formula = ", ".join(model["arguments"]), model["latex"]
    if model["is_set"]:
        return rf"\left\{{ {point} : {formula} \right\}}"
    return rf"\left({point if len(model['arguments']) == 1 else f'({point})'} \mapsto {formula}\right)"


def tables_as_text(found: Stored) -> dict[str, Rows]:
    """The tables that are shown, each with its headings as its first row."""
    return _tables(found, str, lambda entries: as_tuple(entries, text_entry, GAP), GAP)


def _tables_as_latex(found: Stored) -> dict[str, str]:
    tables = _tables(found, verbatim, lambda entries: as_tuple(entries, latex_entry, r"\ldots"), r"\vdots")
    return {name: matrix_latex(rows, typeset=True) for name, rows in tables.items()}


def _tables(found: Stored, word: Callable[[str], str], cell: Callable[[list[str]], str], gap: str) -> dict[str, Rows]:
    shown = {}
    for name, table in few(found.get("tables", {})).items():
        columns = headings(name, table)
        shown[name] = [list(map(word, columns.values()))]
        for place in shown_places(len(table["rows"])):
            row = {} if place is None else table["rows"][place]
            entries = [[row[key]] if key == "value" else row[key] for key in columns if row]
            shown[name].append(list(map(cell, entries)) or [gap for _ in columns])
    return shown


def typeset(rows: Rows) -> str:
    """A side of the statement in LaTeX."""
    return matrix_latex(cut(rows, lambda entry: matrix_latex([[shortened(entry)]]), {}, LATEX_GAPS), typeset=True)


def cut_to_size(rows: Rows) -> Rows:
    """A side of the statement as text."""
    return cut(rows, shortened, {}, TEXT_GAPS)


def few(by_slot: Mapping[str, Any]) -> dict[str, Any]:
    """Of the members of a long family, or the widths of a long chain, only the first few and the last."""
    groups = _by_owner(by_slot)
    kept = (slots if len(slots) <= MOST_MEMBERS else [*slots[:CORNER], slots[-1]] for slots in groups.values())
    return {slot: by_slot[slot] for slots in kept for slot in slots}


def remarks(found: Stored) -> list[str]:
    """The sentences that go beside the values in every view."""
    return [
        *on_exactness(found),
        *on_tables(few(found.get("tables", {}))),
        *distributions.remarks(found),
        *_on_omissions(found),
        *on_differences(found.get("sides")),
    ]


def difference_as_text(found: Stored) -> list[str]:
    """A line, if left minus right has a short closed form."""
    return [f"left minus right is {found['difference']['text']}"] if "difference" in found else []


def on_exactness(found: Stored) -> list[str]:
    """Which number each decimal stands for, and why there is such a number."""
    definitions = found.get("defined", {}).items()
    return [*_on_numbers(found), *[f"{slot} is exactly {term}, as a hypothesis says." for slot, term in definitions]]


def _by_owner(by_slot: Mapping[str, Any]) -> dict[str, list[str]]:
    """Slots such as `W[2]` and `W.width(2)` under their symbol's name."""
    groups = defaultdict(list)
    for slot in by_slot:
        groups[slot[:-1].rstrip("0123456789")[:-1] if slot.endswith(("]", ")")) else slot].append(slot)
    return groups


# Irrational entries


def _closed_forms(found: Stored, latex: bool) -> dict[str, dict[tuple[int, int], str]]:
    """By slot and place, the entries that have one."""
    forms: dict[str, dict[tuple[int, int], str]] = defaultdict(dict)
    point = found.get("irrational") or {"entries": []}
    for entry in point["entries"]:
        if name := _name(point["numbers"][entry["number"]], latex):
            forms[entry["slot"]][entry["row"] - 1, entry["column"] - 1] = _linear(entry, name, latex)
    return forms


def _name(number: Stored, latex: bool) -> str | None:
    kind = number["kind"]
    if kind == "pi":
        return r"\pi" if latex else "pi"
    if kind == "pi squared":
        return r"\pi^2" if latex else "pi**2"
    if kind in ("exp", "log"):
        argument = Fraction(number["argument"])
        return rf"\{kind}({argument})" if latex else f"{kind}({argument})"
    if kind == "root" and number["polynomial"][1:] == ["0", "1"] and Fraction(number["interval"][0]) >= 0:
        radicand = -int(number["polynomial"][0])
        return rf"\sqrt{{{radicand}}}" if latex else f"sqrt({radicand})"
    return None


def _linear(entry: Stored, name: str, latex: bool = False) -> str:
    """The entry's offset plus its factor times the named number."""
    offset, factor = Fraction(entry["offset"]), Fraction(entry["factor"])
    multiple = name if abs(factor.numerator) == 1 else f"{abs(factor.numerator)}{'' if latex else '*'}{name}"
    if factor.denominator > 1:
        multiple += f"/{factor.denominator}"
    if not offset:
        return multiple if factor > 0 else f"-{multiple}"
    return f"{offset} {'+' if factor > 0 else '-'} {multiple}"


def _on_numbers(found: Stored) -> Iterator[str]:
    """A number without a closed form is called by the first entry that equals it."""
    point = found.get("irrational")
    if not point:
        return
    names: dict[int, str] = {}
    derived = []
    for entry in point["entries"]:
        if _name(point["numbers"][entry["number"]], latex=False) is None:
            place = _place(entry, found["values"][entry["slot"]])
            if entry["number"] not in names and (entry["offset"], entry["factor"]) == ("0", "1"):
                names[entry["number"]] = place
            else:
                derived.append((place, entry))
    bounds = []
    for k, number in enumerate(point["numbers"]):
        if _name(number, latex=False) is None:
            name = names.setdefault(k, f"c{k + 1}")
            between = " and ".join(map(_decimal, number["interval"]))
            if number["kind"] == "root":
                yield f"{name} is the only root of {_polynomial(number['polynomial'])} between {between}."
            else:
                bounds.append(f"{name} between {between}")
    if bounds:
        yield (
            f"The point is the only solution of {' and '.join(point['equations'])} with {', '.join(bounds)}; "
            "the interval Newton method proves that there is exactly one."
        )
    if derived:
        yield "Also, " + ", ".join(f"{at} = {_linear(entry, names[entry['number']])}" for at, entry in derived) + "."


def _place(entry: Stored, rows: Rows) -> str:
    if is_scalar(rows):
        return str(entry["slot"])
    return f"{entry['slot']}[{entry['row']}" + ("]" if len(rows[0]) == 1 else f", {entry['column']}]")


def _decimal(fraction: str) -> str:
    """The end of an interval, as a decimal if it is one."""
    value = Fraction(fraction)
    decimal = Context(prec=LONGEST_ENTRY).divide(Decimal(value.numerator), Decimal(value.denominator))
    return f"{decimal:g}" if Fraction(decimal) == value else str(value)


def _polynomial(rising: list[str]) -> str:
    written = ""
    for power, coefficient in reversed(list(enumerate(map(int, rising)))):
        if coefficient:
            variable = {0: "", 1: "z"}.get(power, f"z^{power}")
            size = "" if abs(coefficient) == 1 and power else str(abs(coefficient))
            written += f" {'+' if coefficient > 0 else '-'} {size} {variable}"
    return " ".join(written.split()).removeprefix("+ ")


# Large instances


def _on_omissions(found: Stored) -> Iterator[str]:
    parts = []
    for name, slots in _by_owner(found["values"]).items():
        first = found["values"][slots[0]]
        if len(slots) > MOST_MEMBERS:
            same = all(found["values"][slot] == first for slot in slots)
            parts.append(f"{name} has {len(slots):,} members{', all equal' if same else ''}")
        elif is_large(first):
            parts.append(f"{slots[0]} is {len(first):,} x {len(first[0]):,}{_pattern(first)}")
    is_cut = any(map(is_large, few(found["values"]).values()))
    tables = found.get("tables", {})
    is_cut |= len(few(found.get("functions", {}))) < len(found.get("functions", {}))
    is_cut |= len(few(tables)) < len(tables) or any(map(_is_long_table, tables.values()))
    if parts or is_cut or len(few(found["sizes"])) < len(found["sizes"]):
        yield "; ".join([*parts, "report.json holds every entry."])


def _is_long_table(table: Stored) -> bool:
    return len(table["rows"]) > LONGEST_SIDE or len(table["rows"][0]["point"]) > CORNER + 1


def _pattern(rows: Rows) -> str:
    corner = rows[0][0]
    if all(row.count(corner) == len(row) for row in rows):
        return ", with all entries equal"
    if len(rows) == len(rows[0]) and all(
        row[k] == corner and row.count("0") == len(row) - 1 for k, row in enumerate(rows)
    ):
        return ", a multiple of the identity"
    return ""
