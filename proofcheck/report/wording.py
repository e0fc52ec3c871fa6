"""The evidence of a record in plain words, the same in every view."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby

from proofcheck.display.markup import listed
from proofcheck.judge.result import PASSES
from proofcheck.report.fields import Record

MARKS = {"proved": "■", "derived": "✓", "tested": "≈", "refuted": "✗", "malformed": "⊘", "undecided": "?"}
MEANINGS = {
    "proved": "for all sizes, by a certificate that the kernel checked",
    "derived": "exactly, for all values at small sizes",
    "tested": "no counterexample on the counted instances",
    "refuted": "by a certified counterexample",
    "malformed": "it means nothing as written",
    "undecided": "the evidence settles nothing",
}
_MOST_SIZES = 3
"""Of those at which a derivation was made, so many are named."""
_ROUNDING = 1e-9
"""A smaller margin counts as equality."""
_OPENERS = ("a", "an", "the", "for", "no", "it", "every", "step", "time", "memory", "whether", "holds")
"""First words of a reason that are surely English, and so may be capitalised."""


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def sentence(words: str) -> str:
    """A reason as a sentence. It may start with a symbol, whose case matters."""
    first = words.split(" ", 1)[0]
    opening = words[0].upper() + words[1:] if first in _OPENERS else words
    return opening if words[-1:] in ".?!" else f"{opening}."


def sizes(values: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in gathered(values).items())


def gathered(values: Mapping[str, int]) -> dict[str, str]:
    """Sizes, with all the widths of a chain as one."""
    groups: dict[str, list[str]] = defaultdict(list)
    for name, value in values.items():
        groups[re.sub(r"\.width\(\d+\)$", ".width", name)].append(str(value))
    return {name: f"({', '.join(group)})" if group[1:] else group[0] for name, group in groups.items()}


def summary(document: Record) -> str:
    statuses = document["counts"]["statuses"]
    passing, known, failing = (statuses[status] for status in ("pass", "known-false", "fail"))
    parts = ["1 passes" if passing == 1 else f"{passing:,} pass"]
    if known:
        parts.append(f"{known:,} {'is' if known == 1 else 'are'} known to be wrong")
    parts.append({0: "none fails", 1: "1 fails"}.get(failing, f"{failing:,} fail"))
    unloaded = f" {counted(len(document['errors']), 'file')} did not load." if document["errors"] else ""
    return f"{counted(len(document['claims']), 'claim')}: {listed(parts)}.{unloaded}"


def tally(records: Iterable[Record]) -> str:
    verdicts = Counter(record["verdict"] for record in records)
    return listed(f"{verdicts[verdict]:,} {verdict}" for verdict in MEANINGS if verdicts[verdict])


def rests_on(beneath: list[Record]) -> str:
    if not beneath:
        return "It uses no other claim of this report."
    verdict, *others = {record["verdict"] for record in beneath}
    verdicts = tally(beneath) if others else f"all {verdict}" if beneath[1:] else verdict
    return f"It rests on {counted(len(beneath), 'claim')}: {verdicts}."


def standing(record: Record) -> str:
    """What the status adds to the verdict."""
    if record["status"] == "known-false" or "paper" in record:
        return record["status"]
    return f"fails: expected {record['expect']}" if record["expect"] else ""


def settings(document: Record) -> str:
    """The options that verdicts depend on."""
    options = document["options"]
    parts = [
        f"Seed {document['seed']}",
        *[f"{key} {options[key]}" for key in ("digits", "instances") if options.get(key)],
    ]
    if options.get("effort", 1) != 1:
        parts.append(f"effort {options['effort']}")
    if options.get("engines"):
        parts.append(f"engines: {listed(options['engines'])}")
    return ", ".join(parts) + "."


def proof(found: Record, *, with_hypotheses: bool = True) -> str:
    used = f"It uses {listed(found['hypotheses'])}." if found["hypotheses"] else "It uses no hypothesis."
    used = f" {used}" if with_hypotheses else ""
    if found["certificate"].get("premises"):
        return f"The kernel replayed a certificate that it follows from claims that are not proved.{used}"
    return f"The kernel replayed a certificate for all sizes, in exact arithmetic.{used}"


def derivation(found: Record, *, with_sizes: bool = True) -> str:
    tried = [f"[{sizes(values)}]" for values in found["sizes"] if values]
    where = f", at {counted(len(tried), 'choice')} of sizes" if tried else ""
    if with_sizes and tried:
        where += f"{', among them' if len(tried) > _MOST_SIZES else ':'} {listed(tried[-_MOST_SIZES:])}"
    if outcomes := found.get("outcomes"):
        where += f", on distributions with {outcomes} outcomes in each independent part"
    return f"SymPy reduced left minus right to {found['residual']}, exactly and for all values{where}."


def derivative(found: Record) -> str:
    """What the entries shown are: the whole derivative, or a corner of it."""
    shown = [len(found["latex"]), len(found["latex"][0])]
    shape = found.get("shape", shown)
    corner = "first entry" if shown == [1, 1] else "top left corner"
    part = "" if shape == shown else f"the {corner} of the {shape[0]} × {shape[1]} matrix "
    at = f" at {sizes(found['sizes'])}" if found["sizes"] else ""
    return f"Differentiating entry by entry{at}, it found {part}"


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
        sentences.append(
            f"{found['nontrivial']:,} of these {'was' if found['nontrivial'] == 1 else 'were'} not trivial."
        )
    if "undefined_share" in found:
        share = found["undefined_share"]
        percent = "none" if not share else "under 1%" if share < 0.01 else f"{share:.0%}"
        sentences.append(f"A term was undefined in {percent} of those tried.")
    for label, ranges in (("Sizes", found.get("sizes")), ("Ranks", found.get("ranks"))):
        if ranges:
            shown = [
                f"{name} = {_span(range(values[0], values[-1] + 1) if label == 'Sizes' else values)}"
                for name, values in ranges.items()
                if values
            ]
            sentences.append(f"{label}: {'; '.join(shown)}.")
    if found.get("kinds"):
        sentences.append(f"By kind: {'; '.join(f'{kind} ({count:,})' for kind, count in found['kinds'].items())}.")
    if chance := found.get("probability"):
        sentences.append(
            f"It held in {chance['held']:,} of {counted(chance['draws'], 'draw')}. The share claimed is "
            f"{chance['claimed']}, tested with error probability {chance['error']}."
        )
    return sentences


def _span(values: Iterable[int]) -> str:
    runs = [[value for _, value in run] for _, run in groupby(enumerate(values), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def margins(found: Record) -> str:
    """The margins are floats. Where precise arithmetic found no violation, one below zero is rounding."""
    quantiles = found["instances"].get("margins")
    if not quantiles:
        return ""
    least, median = quantiles[0], quantiles[len(quantiles) // 2]
    if least < -_ROUNDING and found["verdict"] not in PASSES:
        return f"The margin falls to {least:.2g}; its median is {median:.2g}."
    tightest = "equality is reached, to rounding" if least < _ROUNDING else f"the least seen is {least:.2g}"
    return f"The median margin is {median if median > _ROUNDING else 0:.2g}; {tightest}."


def is_rounded(number: str) -> bool:
    """Whether a side of a counterexample is in decimals, and not in exact fractions."""
    return "." in number or "10^" in number


def step_label(record: Record, position: int) -> str:
    """Steps count from 1; the last of several is the relation between the two ends."""
    return "ends" if 1 < position == len(record["steps"]) else f"step {position}"


def errata(count: int, witnesses: int) -> str:
    """A witness passes, so the summary counts fewer claims as known to be wrong than there are errata."""
    opening = f"{counted(count, 'statement')} {'does' if count == 1 else 'do'} not hold as transcribed"
    if not witnesses:
        return f"{opening}; a slip may be the transcription's own."
    known = [f"the {count - witnesses:,} known to be wrong"] if count > witnesses else []
    witness = "a witness, which counts" if witnesses == 1 else "witnesses, which count"
    kinds = ", and ".join([*known, f"{witnesses:,} contradicted by {witness} among the claims that pass"])
    return f"{opening}: {kinds}. A slip may be the transcription's own."


def is_witness(record: Record) -> bool:
    """Whether the claim speaks against a printed sentence, and is not that sentence itself."""
    return bool(record["printed"]) and not record["expect"]


def as_printed(original: Record) -> str:
    """What became of a statement that another claim corrects."""
    if not is_witness(original):
        return f"{original['verdict']} as printed"
    if original["verdict"] in PASSES:
        return f"contradicted as printed, by a {original['verdict']} witness"
    return f"the witness against the printed form is {original['verdict']}"
