"""A claim as lines of a claim file. That file will be run, so no name of the author's enters it unchanged."""

from __future__ import annotations

import builtins
import re
import unicodedata
from itertools import count
from keyword import iskeyword

import proofcheck
from proofcheck.core.printing import Printed, Printer
from proofcheck.core.symbols import kind_of
from proofcheck.core.terms import ONE, SYMBOLS, Term, node, subterms
from proofcheck.language.claims import Claim

_LONGEST_LINE = 120


class TooLong(Exception):
    """The statement cannot be written out."""


class _ExactPrinter(Printer):
    def print(self, term: Term) -> Printed:
        if term.op == "min_width":
            return f"{self(term.args[0]).removesuffix('.width')}.min_width", "a"
        is_operator = term.op not in SYMBOLS and bool(term.args) and self.template(term)[1:2] == ";"
        if term in self.names or not is_operator or any(part.op != "number" for part in term.args):
            return super().print(term)
        # Python would work out an operator between plain numbers by itself, in floats or as a truth value.
        return self.fill(re.sub(r"<0(:.)?>", "constant([[<0>]])", self.template(term)), term)

    def elided(self) -> str:
        raise TooLong


def python_source(claim: Claim, name: str, **words: str) -> str:
    """The claim's symbols, its named parts and then itself. `words` are its `title` and the like. Raises TooLong."""
    terms = list(subterms(claim.goal.statement, *claim.goal.given))
    named = {term: term.data for term in terms if term.op in SYMBOLS}
    named |= {part: word for part, word in claim.names().items() if part in terms and part not in named}
    variables: dict[Term, str] = {}
    lines = []
    for term in (term for term in terms if term in named):
        variable = _identifier(named[term].removesuffix(".width"), set(variables.values()))
        text = _ExactPrinter(variables)
        if term.op == "widths":  # They are declared with the chain that they are named after.
            chain = term.data.removesuffix(".width")
            lines.append(f"{variable} = Chain({chain!r}, {text(term.args[0])})")
            variables |= {node("chain", term.args[0], term, data=chain): variable, term: f"{variable}.width"}
        elif term not in variables:
            lines.append(f"{variable} = {_declaration(term, text) if term.op in SYMBOLS else text(term)}")
            variables[term] = variable
    text = _ExactPrinter(variables)
    arguments = [text(claim.goal.statement)]
    if claim.goal.given:
        arguments.append(f"given=[{', '.join(map(text, claim.goal.given))}]")
    arguments += [f"{key}={value!r}" for key, value in words.items() if value]
    opening = f"{_identifier(name, set(variables.values()))} = Claim("
    whole = f"{opening}{', '.join(arguments)})"
    if len(whole) > _LONGEST_LINE:
        whole = "\n".join([opening, *[f"    {argument}," for argument in arguments], ")"])
    return "\n".join([*lines, whole])


def _identifier(name: str, taken: set[str]) -> str:
    plain = unicodedata.normalize("NFKC", name.replace("'", "_prime"))
    word = "_".join(re.findall(r"[^\W_]+", "".join(x if f"_{x}".isidentifier() else " " for x in plain)))
    word = word if word.isidentifier() else f"x_{word}"

    def is_free(word: str) -> bool:
        is_reserved = iskeyword(word) or word in proofcheck.__all__ or word == "Fraction" or hasattr(builtins, word)
        return word not in taken and not is_reserved

    return next(filter(is_free, (word + "_" * extra for extra in count())))


def _declaration(symbol: Term, text: Printer) -> str:
    kind, name = kind_of(symbol), repr(symbol.data)
    if symbol.op == "var" and symbol.args[1] is ONE:
        return f"Scalar({name})" if symbol.args[0] is ONE else f"Vector({name}, {text(symbol.args[0])})"
    if symbol.op == "chain":
        depth, widths = symbol.args
        option = f"like={text(widths).removesuffix('.width')}" if widths.op == "widths" else f"width={text(widths)}"
        return f"Chain({name}, {text(depth)}, {option})"
    return f"{kind.declared}({name}{text.fill(kind.declaration(symbol), symbol)[0]})"
