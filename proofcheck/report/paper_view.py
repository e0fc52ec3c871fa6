"""What the pages of a paper show: each display with its links, and how far it was checked."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from proofcheck.display.markup import listed
from proofcheck.report.fields import Record
from proofcheck.report.wording import counted

STANDINGS = {
    "fail": "with a likely slip",
    "open": "open",
    "partly": "partly checked",
    "pass": "passed",
    "unread": "not read",
    "context": "taken as context",
    "skipped": "left out",
}
"""Of a display, which has the first that fits any part of it."""
MARKS = {"fail": "✗", "open": "?", "partly": "◐", "pass": "✓", "unread": "∅", "context": "≔", "skipped": "–"}

MEANINGS = {
    "pass": "the reading is proved, derived or tested",
    "fail": "every reading is refuted or malformed under all the context found, and it looks like a slip",
    "open": "it holds under a hypothesis that was not found, rests on something unresolved, or is undecided",
    "partly": "its links pass, and another part of the display was not read",
    "unread": "the display gave neither a link nor context, and nothing in it was checked",
    "context": "the display was taken as a definition or an assumption, and is not checked",
}


@dataclass
class Shown:
    """A display, or a formula in the text that holds a link."""

    part: Record
    links: list[Record]
    unread: list[Record] = field(default_factory=list)
    context: list[Record] = field(default_factory=list)

    @property
    def standing(self) -> str:
        fitting = {link["status"] for link in self.links} | {key for key in ("unread", "context") if getattr(self, key)}
        fitting |= {"partly"} if {"pass", "unread"} <= fitting else set()
        return next((standing for standing in STANDINGS if standing in fitting), "skipped")


class PaperView:
    def __init__(self, document: Record) -> None:
        self.links = [claim for claim in document["claims"] if "paper" in claim]
        self.others = [claim for claim in document["claims"] if "paper" not in claim]
        self.slips = [link for link in self.links if link["status"] == "fail"]
        self.settleable = [link for link in self.links if link["status"] == "open" and link.get("comment")]
        self._by_id = {link["id"]: link for link in self.links}
        self._shown: dict[int, Shown] = {}
        by_line: dict[tuple[str, str, int], list[Shown]] = defaultdict(list)
        for paper in document["papers"]:
            for part in _mathematics(paper["outline"]):
                links = [link for row in part["rows"] for piece in row["pieces"] for link in self.links_of(piece)]
                shown = self._shown[id(part)] = Shown(part, links)
                for line in range(part["line"], part["last_line"] + 1):
                    by_line[paper["file"], part["file"], line].append(shown)
        self.unplaced: list[Record] = []
        """What was not read, and stands in no display."""
        for key in ("unread", "context"):
            for entry in document[key]:
                holders = by_line[entry["paper"], entry["file"], entry["line"]]
                if holders:  # Of two displays on one line, it belongs to the one with least to show.
                    getattr(min(holders, key=lambda x: len(x.links + x.unread + x.context)), key).append(entry)
                elif key == "unread":
                    self.unplaced.append(entry)
        standings = Counter(shown.standing for shown in self._shown.values())
        self._inline = sum(shown.part["kind"] != "display" for shown in self._shown.values())
        self.counts = {standing: standings[standing] for standing in STANDINGS}

    def shown(self, part: Record) -> Shown:
        return self._shown[id(part)]

    def links_of(self, piece: Record) -> list[Record]:
        """A partial run has no record of some."""
        return [self._by_id[link] for link in piece["links"] if link in self._by_id]

    @staticmethod
    def by_place(context: list[Record]) -> dict[str, list[str]]:
        """The texts of a link's context, under the line that each came from."""
        texts = defaultdict(list)
        for used in context:
            texts[f"{used['file']}:{used['line']}"].append(used["text"])
        return texts

    def has_mathematics(self, part: Record) -> bool:
        return any(_mathematics(part["parts"]))

    def summary(self) -> str:
        counts = self.counts
        parts = [f"{counts['pass'] + counts['fail']:,} checked"]
        keys = ("partly", "open", "unread", "context", "skipped")
        parts += [f"{counts[key]:,} {STANDINGS[key]}" for key in keys if counts[key] or key in ("open", "unread")]
        nothing = "No slip found" if any(link["status"] == "pass" for link in self.links) else "Nothing was settled"
        slips = counted(len(self.slips), "likely slip") if self.slips else nothing
        inline = f" and {counted(self._inline, 'formula')} in the text" if self._inline else ""
        return f"{slips}. {counted(sum(counts.values()) - self._inline, 'display')}{inline}: {listed(parts)}."


def _mathematics(parts: list[Record]) -> Iterator[Record]:
    for part in parts:
        yield from _mathematics(part["parts"]) if "parts" in part else [part]


def heading(part: Record) -> str:
    """Without its title."""
    word = "" if part["kind"] == "section" else part["name"].capitalize()
    return f"{word} {part['number']}".strip()
