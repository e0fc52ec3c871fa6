"""The evidence of a record in plain words, the same in every view."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from proofcheck.report.fields import Record

MARKS = {"proved": "∎", "derived": "✓", "tested": "≈", "refuted": "✗", "malformed": "⊘", "undecided": "?"}
MEANINGS = {
    "proved": "for all sizes, by a certificate that the kernel checked",
    "derived": "exactly, for all values at small sizes",
    "tested": "no counterexample on the counted instances",
    "refuted": "by a certified counterexample",
    "malformed": "it means nothing as written",
    "undecided": "the evidence settles nothing",
}
_MOST_SIZES = 6
_OPENERS = ("a", "an", "the", "for", "no", "it", "every", "step", "time", "memory", "whether", "holds")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(words: Iterable[Any]) -> str:
    *first, last = [str(word) for word in words] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def sentence(words: str) -> str:
    """A reason as a sentence. It may start with a symbol, whose case matters."""
    first = words.split(" ", 1)[0]
    opening = words[0].upper() + words[1:] if first in _OPENERS else words
    return opening + "." * (words[-1:] not in ".?!")


def sizes(values: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def summary(document: Record) -> str:
    statuses = document["counts"]["statuses"]
    passing, known, failing = (statuses[status] for status in ("pass", "known-false", "fail"))
    parts = [f"{passing:,} pass{'es' * (passing == 1)}"]
    parts += [f"{known:,} {'is' if known == 1 else 'are'} known to be wrong"] * bool(known)
    parts.append(f"{failing:,} fail{'s' * (failing == 1)}" if failing else "none fails")
    unloaded = f" {counted(len(document['errors']), 'file')} did not load." if document["errors"] else ""
    return f"{counted(len(document['claims']), 'claim')}: {listed(parts)}.{unloaded}"


def standing(record: Record) -> str:
    """What the status adds to the verdict."""
    if record["status"] == "known-false":
        return "known-false"
    return f"fails: expected {record['expect']}" if record["expect"] else ""


def settings(document: Record) -> str:
    """The options that verdicts depend on."""
    options = document["options"]
    parts = [
        f"Seed {document['seed']}",
        *[f"{key} {options[key]}" for key in ("digits", "instances") if options.get(key)],
    ]
    parts += [f"effort {options['effort']}"] if options.get("effort", 1) != 1 else []
    parts += [f"engines: {listed(options['engines'])}"] if options.get("engines") else []
    return ", ".join(parts) + "."


def proof(found: Record) -> str:
    used = f"It uses {listed(found['hypotheses'])}." if found["hypotheses"] else "It uses no hypothesis."
    return f"The kernel replayed a certificate for all sizes, in exact arithmetic. {used}"


def derivation(found: Record) -> str:
    tried = [f"({sizes(values)})" for values in found["sizes"] if values]
    more = [f"{len(tried) - _MOST_SIZES} more"] if len(tried) > _MOST_SIZES else []
    where = f", at {counted(len(tried), 'choice')} of sizes: {listed(tried[:_MOST_SIZES] + more)}" if tried else ""
    return f"SymPy reduced left minus right to {found['residual']}, exactly and for all values{where}."


def instances(found: Record) -> list[str]:
    """Sentences on what was tried; none if nothing was."""
    sentences = []
    if found.get("screened"):
        sentences.append(f"NumPy screened {counted(found['screened'], 'instance')} in floating point.")
    if found.get("precise"):
        digits = f"at {found['digits']} digits" if found.get("digits") else "at full precision"
        by_mpmath = f", {found['mpmath']:,} of them by mpmath" if found.get("mpmath") else ""
        verb = "was" if found["precise"] == 1 else "were"
        sentences.append(f"{counted(found['precise'], 'instance')} {verb} decided exactly or {digits}{by_mpmath}.")
    if not sentences:
        return []
    if found.get("nontrivial"):
        sentences.append(f"Not trivial: {found['nontrivial']:,}.")
    if "undefined_share" in found:
        share = found["undefined_share"]
        percent = "none" if not share else "under 1%" if share < 0.01 else f"{share:.0%}"
        sentences.append(f"A term was undefined in {percent} of those tried.")
    for label, ranges in (("Sizes", found.get("sizes")), ("Ranks", found.get("ranks"))):
        if ranges:
            shown = [f"{name} {_span(values, label == 'Sizes')}" for name, values in ranges.items() if values]
            sentences.append(f"{label}: {'; '.join(shown)}.")
    if found.get("kinds"):
        sentences.append(f"By kind: {'; '.join(f'{kind} ({count:,})' for kind, count in found['kinds'].items())}.")
    if chance := found.get("probability"):
        sentences.append(
            f"It held in {chance['held']:,} of {counted(chance['draws'], 'draw')}. The share claimed is "
            f"{chance['claimed']}, tested with error probability {chance['error']}."
        )
    return sentences


def _span(values: list[int], unbroken: bool) -> str:
    low, high = min(values), max(values)
    if low == high:
        return str(low)
    return f"{low} to {high}" if unbroken or len(values) == high - low + 1 else ", ".join(map(str, values))


def margins(quantiles: list[float]) -> str:
    least, median = quantiles[0], quantiles[len(quantiles) // 2]
    if least < -1e-9:
        return f"The margin falls to {least:.2g}; its median is {median:.2g}."
    tightest = "equality is reached, to rounding" if least < 1e-9 else f"the least seen is {least:.2g}"
    return f"The median margin is {median if median > 1e-9 else 0:.2g}; {tightest}."


def step_label(record: Record, position: int) -> str:
    """Steps count from 1; the last of several is the relation between the two ends."""
    return "ends" if 1 < position == len(record["steps"]) else f"step {position}"


def errata(count: int) -> str:
    verb = "does" if count == 1 else "do"
    return f"{counted(count, 'statement')} {verb} not hold as transcribed; a slip may be the transcription's own."
