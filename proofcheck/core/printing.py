"""Terms as the text that a user would type, by the notation in each operation's record."""

import re
from collections.abc import Mapping
from fractions import Fraction

from proofcheck.core.signature import OPS
from proofcheck.core.terms import SYMBOLS, Term

_LEVELS = "lrspuea"
_PLACE = re.compile(r"<(\d+(?:\.\d+)*)(?::([lrspuea]))?>")
_LONGEST = 20_000

Printed = tuple[str, str]
"""A string, and how tightly it binds."""


class Printer:
    """Text. A term among the names is shown by its name."""

    def __init__(self, names: Mapping[Term, str] | None = None) -> None:
        self.names = names or {}
        self._done: dict[Term, Printed] = {}

    def __call__(self, term: Term, level: str = "l") -> str:
        """The text, bracketed unless it binds at least that tightly."""
        if term not in self._done:
            string, own = self.print(term)
            # Shared subterms can make the text exponentially longer than the term.
            self._done[term] = (string, own) if len(string) <= _LONGEST else (self.elided(), "a")
        string, own = self._done[term]
        return self.bracketed(string) if _LEVELS.index(own) < _LEVELS.index(level) else string

    def print(self, term: Term) -> Printed:
        if term in self.names or term.op in SYMBOLS:
            return self.name(self.names.get(term, term.data)), "a"
        if term.op == "number":
            return self.number(term)
        if term.op == "min_width":
            return self.name(term.args[0].data.removesuffix(".width")) + ".min_width", "a"
        return self.fill(self.template(term), term)

    def fill(self, template: str, term: Term) -> Printed:
        """The template, with the parts of the term in its places."""

        def argument(match: re.Match[str]) -> str:
            part = term
            for position in match[1].split("."):
                part = part.args[int(position)]
            return self(part, match[2] or "l")

        level, template = (template[0], template[2:]) if template[1:2] == ";" else ("a", template)
        return _PLACE.sub(argument, template), level

    def template(self, term: Term) -> str:
        if term.op.startswith("named"):
            return f"{term.data[0]}({places(term, 1)})"
        notation = OPS[term.op].text or f"{term.op}({places(term)})"
        return notation(*term.args) if callable(notation) else notation

    def name(self, name: str) -> str:
        return name

    def number(self, term: Term) -> Printed:
        """Exactly: as a decimal only if that is the number, and as a quotient only if a claim file reads it so."""
        value = term.data
        decimal = f"{float(value):.12g}" if abs(value) < 10**12 else ""
        if value.denominator > 12 and decimal and Fraction(decimal) == value:
            return decimal, "u" if value < 0 else "a"
        if value.denominator > 10_000:
            return f"Fraction({value.numerator}, {value.denominator})", "a"
        return str(value).replace("/", " / "), "p" if value.denominator != 1 else "u" if value < 0 else "a"

    def bracketed(self, string: str) -> str:
        return f"({string})"

    def elided(self) -> str:
        return "..."


def places(term: Term, first: int = 0) -> str:
    """A template that lists the arguments from that one on."""
    return ", ".join(f"<{k}>" for k in range(first, len(term.args)))


def text(term: Term, names: Mapping[Term, str] | None = None) -> str:
    return Printer(names)(term)
