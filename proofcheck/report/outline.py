"""How the claims of a report hang together: sections, errata, and what rests on what."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from graphlib import TopologicalSorter

from proofcheck.display.markup import listed
from proofcheck.judge.result import PASSES
from proofcheck.report.fields import VERDICTS, Record
from proofcheck.report.wording import as_printed, counted, is_witness, tally

_LONGEST_SLUG = 80


def slugs(claims: list[Record]) -> list[str]:
    """For each claim a word that serves as a file name on any system and as an anchor."""
    names = Counter(claim["name"] for claim in claims)
    found: dict[str, str] = {}
    for claim in claims:
        words = claim["name"] if names[claim["name"]] == 1 else claim["id"].replace(".py::", " ")
        slug = "-".join(re.findall(r"\w+", words, re.ASCII))[-_LONGEST_SLUG:].strip("-") or "claim"
        if slug.lower() in found or re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", slug):
            slug = f"{slug}--{len(found) + 1}"
        found[slug.lower()] = slug
    return list(found.values())


def split_source(source: str) -> tuple[str, str]:
    """The work, and the place in it."""
    work, colon, place = source.partition(": ")
    return (work, place) if colon else ("", source)


class Outline:
    def __init__(self, document: Record) -> None:
        self.claims: list[Record] = document["claims"]
        self._partial = bool(document["partial"])
        self._unloaded = bool(document["errors"])
        self.by_id = {claim["id"]: claim for claim in self.claims}
        self._slugs = {id(claim): slug for claim, slug in zip(self.claims, slugs(self.claims), strict=True)}

        self.failures = [claim for claim in self.claims if claim["status"] == "fail"]
        self.headlines = [claim for claim in self.claims if claim["role"] == "headline"]
        self.theorems = [claim for claim in self.claims if claim["role"] == "theorem"]
        self.fallen = [claim for claim in self.theorems if claim["verdict"] not in PASSES]

        self.works: dict[str, dict[str, list[Record]]] = {}
        self.mends: dict[str, list[Record]] = defaultdict(list)
        for claim in self.claims:
            sections = self.works.setdefault(split_source(claim["source"])[0], {})
            sections.setdefault(claim["file"], []).append(claim)
            self.mends[claim["corrects"]].append(claim)
        in_order = [claim for sections in self.works.values() for claims in sections.values() for claim in claims]
        # An erratum that did not get its verdict is not established, and stands among the failures.
        self.errata = [
            claim for claim in in_order if (claim["expect"] or claim["printed"]) and claim["status"] != "fail"
        ]
        self.witnesses = [claim for claim in self.errata if is_witness(claim)]

        self.uses = {key: [used for used in claim["uses"] if used in self.by_id] for key, claim in self.by_id.items()}
        self.order = list(TopologicalSorter(self.uses).static_order())
        self._weakest: dict[str, Record] = {}
        for key in self.order:
            below = [found for used in self.uses[key] for found in (self.by_id[used], self._weakest.get(used)) if found]
            if below:
                self._weakest[key] = max(below, key=_weakness)

    def anchor(self, claim: Record, kind: str = "claim") -> str:
        """Of the claim's own entry, of its `erratum`, or of its `node` in the graph."""
        return f"{kind}-{self._slugs[id(claim)]}"

    def original(self, claim: Record) -> Record | None:
        """The claim that this one corrects, if it is in this run."""
        return self.by_id.get(claim["corrects"])

    def full_verdict(self, claim: Record) -> str:
        """Such as "proved in mended form; refuted as printed": a mend's verdict is not that of the source."""
        if not claim["corrects"]:
            return claim["verdict"]
        original = self.original(claim)
        return f"{claim['verdict']} in mended form" + (f"; {as_printed(original)}" if original else "")

    def beneath(self, claim: Record) -> list[Record]:
        """The claims that this one rests on, at any depth."""
        found: dict[str, Record] = {}
        waiting = list(self.uses[claim["id"]])
        for key in waiting:
            if key not in found:
                found[key] = self.by_id[key]
                waiting += self.uses[key]
        return list(found.values())

    def rests_on_failed(self, claim: Record) -> Record | None:
        """A claim under this one, at any depth, that does not pass."""
        weakest = self._weakest.get(claim["id"])
        return weakest if weakest and weakest["verdict"] not in PASSES else None

    def survival(self) -> str:
        """Whether the main theorems stand."""
        if self.fallen:
            count = len(self.fallen)
            which = f"{count} of {counted(len(self.theorems), 'main theorem')}" if self.theorems[1:] else ""
            fates = listed(f"{claim['name']} is {self.full_verdict(claim)}" for claim in self.fallen)
            return f"{which or 'The main theorem'} {'does' if count == 1 else 'do'} not pass: {fates}."
        if not self.theorems:
            return ""
        remarks = [tally(self.theorems)]
        for words, holds in (
            ("in mended form", lambda claim: claim["corrects"]),
            ("in a narrower form", lambda claim: claim["covers"]),
            ("resting on a claim that does not pass", self.rests_on_failed),
        ):
            if count := sum(1 for claim in self.theorems if holds(claim)):
                remarks.append(f"{count} {words}")
        reach = " in this partial run" if self._partial else " in the files that loaded" if self._unloaded else ""
        return f"The main theorems{reach} {'survive' if self.errata else 'pass'}: {'; '.join(remarks)}."


def _weakness(claim: Record) -> tuple[bool, int]:
    return claim["verdict"] == "refuted", VERDICTS.index(claim["verdict"])
