"""One record as text for a terminal."""

from __future__ import annotations

from proofcheck.display import counterexamples, distributions, proof_lines
from proofcheck.display.markup import listed
from proofcheck.display.printable import printable
from proofcheck.report import wording
from proofcheck.report.fields import Record
from proofcheck.report.findings import comment_line

__all__ = ["caveats", "describe", "printable"]


def caveats(record: Record) -> list[str]:
    """What must stand beside the verdict."""
    conditions = [condition["text"] for condition in record["side_conditions"]]
    found = [f"where {listed(conditions)}"] if conditions else []
    found += record["held_fixed"]
    if premises := record.get("follows_from"):
        found.append(f"follows from {listed([premise.rpartition('::')[2] for premise in premises])}")
    if record.get("covers"):
        found.append(f"covers: {' '.join(record['covers'].split())}")
    return found


def describe(record: Record) -> str:
    standing = wording.standing(record)
    lines = [f"{record['name']}: {record['verdict']}{f' ({standing})' if standing else ''}".removeprefix(": ")]
    place = f"{record['file']}:{record['line']}" if record["file"] and record["line"] else record["file"]

    def add(label: str, *entries: str) -> None:
        for position, entry in enumerate(filter(None, entries)):
            lines.append(f"  {'' if position else label:<15} {entry}")

    lines += [f"  {caveat}" for caveat in caveats(record)]
    lines.append("")
    for key in ("title", "source", "printed"):
        add(key, " ".join(record[key].split()))
    add("statement", record["statement"]["text"] if record["statement"] else "")
    for label, key in (("given", "given"), ("with", "definitions"), ("shapes", "symbols")):
        add(label, *[formula["text"] for formula in record[key]])
    add("context", *[f"{used['file']}:{used['line']}: {used['text']}" for used in record.get("context", ())])
    add("why", *dict.fromkeys([record.get("why", ""), record["reason"]]))
    add("mend", record.get("mend", ""))
    add("to settle it", comment_line(record) if record.get("comment") else "")
    for position, step in enumerate(record["steps"], 1):
        add(wording.step_label(record, position), f"{step['verdict']}: {step['statement']['text']}", *caveats(step))
    if found := record["counterexample"]:
        values = [line for name, rows in counterexamples.as_text(found).items() for line in _matrix(f"{name} = ", rows)]
        tables = counterexamples.tables_as_text(found).items()
        values += [line for name, rows in tables for line in _matrix(f"{name} = ", rows)]
        values += counterexamples.formulas_as_text(found)
        values += [*distributions.normals_as_text(found), *distributions.as_text(found)]
        remarks = counterexamples.remarks(found)
        add("counterexample", wording.sizes(counterexamples.few(found["sizes"])), *values, *remarks)
        for side in ("left", "right") if found.get("sides") else ():
            add(f"{side} side", *_matrix("", counterexamples.cut_to_size(found["sides"][side])))
        add("in general", *counterexamples.difference_as_text(found))
    add("hints", *record["hints"])
    if proof := record["proof"] or record["conditional_proof"]:
        add("proof", wording.proof(proof), *proof_lines.as_text(proof["lines"]))
    if record["derivation"]:
        add("derivation", wording.derivation(record["derivation"]))
    if not record["counterexample"]:
        add("instances", *wording.instances(record["instances"]), wording.margins(record))
    add("uses", *record["uses"], *record["lemmas"])
    add("corrects", record["corrects"] or "")
    add("note", " ".join(record["note"].split()))
    add("file", "" if "paper" in record else place)  # A link is named by its place.
    return "\n".join(map(printable, lines)).rstrip()


def _matrix(name: str, rows: list[list[str]]) -> list[str]:
    if len(rows) == 1 and len(rows[0]) == 1:
        return [name + rows[0][0]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [f"[{'  '.join(map(str.rjust, row, widths))}]" for row in rows] or ["[]"]
    return [name + lines[0], *[" " * len(name) + line for line in lines[1:]]]
