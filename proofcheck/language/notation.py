"""How one claim is written: its formulas, by the names that its author gave to their parts, and its symbols."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from proofcheck.core.meaning.chance import nth_random
from proofcheck.core.meaning.functions import argument_shapes, nth_function
from proofcheck.core.printing import Printer
from proofcheck.core.signature import Unsupported, lower, shape
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import (
    depth_of,
    first_of,
    has_members,
    has_model,
    index,
    is_random,
    is_size_symbol,
    member,
    var,
    width,
)
from proofcheck.core.terms import ONE, SYMBOLS, Term, free_symbols, fresh, substitute, subterms
from proofcheck.display import distributions
from proofcheck.display.counterexamples import as_latex
from proofcheck.display.latex import Typesetter, sign_of
from proofcheck.display.lettering import letter
from proofcheck.display.markup import verbatim
from proofcheck.semantics.goal import Goal

Formula = dict[str, str]
"""`text` and `latex`."""

_WORTH_A_WORD = 12
"""A name such as `residual` replaces an expression of at least so many nodes; a letter replaces any."""
_PLAINER_THAN_A_NAME = ("number", "member", "eye", "pi")
_APPLICATIONS = ("named", "named_statement")
"""The nodes of a user's operation: what it comes to, and then its arguments."""


class Notation:
    def __init__(self, goal: Goal, named: Mapping[str, Term] | None = None) -> None:
        """`named` holds the names that the author gave, as in `Claim.parts`."""
        self.goal = goal
        self._roots = (goal.statement, *goal.given)
        self._parts = list(subterms(*self._roots))
        self.names = self._names(named or {})
        self._shown = _in_reading_order(self._roots)
        self.text, self.latex = Printer(self.names), Typesetter(self.names, self._parameters())
        # Symbols have the first right to their letters, and a chain's widths the last.
        for symbol in sorted((x for x in self._parts if x.op in SYMBOLS), key=_holds_several_sizes):
            self.latex(symbol)

    def formula(self, term: Term) -> Formula:
        return {"text": self.text(term), "latex": self.latex(term)}

    def sides(self, relation: Term) -> dict[str, str]:
        left, right = (self.latex(side, "s") for side in relation.args)
        return {"left": left, "relation": sign_of(relation), "right": right}

    def as_written(self, term: Term) -> Term:
        """A lowered term, such as a side condition, with its parts as the author wrote them."""
        written = {}
        for part in self._shown:
            try:
                written[lower(part)] = part
            except Unsupported:
                continue
        return _replaced(term, written | {part: part for part in self._shown})

    def definitions(self) -> list[Formula]:
        """What each name and each of the user's operations stands for, outermost first."""
        found, applications = [], defaultdict(list)
        for part in self._shown:
            if part.op in _APPLICATIONS:
                applications[_signature(part)].append(part)
        general = {key: _general_form(same, *self._parts) for key, same in applications.items()}
        for part in self._shown:
            if part in self.names:
                spelled = self.text.fill(self.text.template(part), part)[0], self.latex.spelled_out(part)[0]
                found.append(_definition(self.formula(part), *spelled, statement=False))
            if part.op in _APPLICATIONS:
                form = general[_signature(part)] or part
                call = {"text": self.text.fill(self.text.template(form), form)[0]}
                call["latex"] = self.latex.spelled_out(form)[0]
                body = form.args[0]
                found.append(_definition(call, self.text(body), self.latex(body), statement=form.op != "named"))
        return list({formula["latex"]: formula for formula in found}.values())

    def symbols(self) -> list[Formula]:
        """Where each free symbol lives. Those of one shape are listed together."""
        homes: dict[tuple[str, str], list[Formula]] = defaultdict(list)
        for symbol in sorted(free_symbols(*self._roots), key=lambda x: (x.op == "index", x.data)):
            if not is_size_symbol(symbol) or symbol.op == "index":
                shown, home = self._declaration(symbol)
                homes[home].append(shown)
        return [
            {
                "text": f"{', '.join(x['text'] for x in shown)}: {text}",
                "latex": rf"{', '.join(x['latex'] for x in shown)} \in {latex}",
            }
            for (text, latex), shown in homes.items()
        ]

    def assignments(self, counterexample: Mapping[str, Any]) -> list[str]:
        """The sizes and then the values of a counterexample that are shown, each as an equation in LaTeX."""
        equations = [f"{self._slot(slot)} = {value}" for slot, value in as_latex(counterexample).items()]
        return equations + distributions.normals_as_latex(counterexample, self._slot)

    def outcomes(self, counterexample: Mapping[str, Any]) -> list[list[list[str]]]:
        """The tables of its distribution that are shown, in cells of LaTeX, each with its headings first."""
        return distributions.as_latex(counterexample, self._slot)

    def _slot(self, slot: str) -> str:
        symbols = {symbol.data: symbol for symbol in (*self._parts, *self.goal.symbols) if symbol.op in SYMBOLS}
        owner = re.fullmatch(r"(.*)[(\[](\d+)[)\]]", slot, re.DOTALL)
        if slot in symbols:
            return self.latex(symbols[slot])
        if owner and owner[1] in symbols:
            symbol = symbols[owner[1]]
            part = nth_function if symbol.op == "functions" else member if has_members(symbol) else width
            return self.latex((nth_random if is_random(symbol) else part)(symbol, int(owner[2])))
        # Such as a point that only the definition of a class names.
        return verbatim(slot) if owner else self.latex(var(slot, ONE, ONE))

    def _declaration(self, symbol: Term) -> tuple[Formula, tuple[str, str]]:
        """The symbol, and the set that it lies in as text and as LaTeX."""
        if symbol.op == "index":
            low, high = map(self.formula, symbol.args)
            home = f"{low['text']} to {high['text']}", rf"\{{{low['latex']}, \ldots, {high['latex']}\}}"
            return self.formula(symbol), home
        if has_model(symbol):
            return self.formula(symbol), self._signature(symbol)
        if is_random(symbol):
            return self._random_declaration(symbol)
        if not has_members(symbol):
            return self.formula(symbol), self._space(symbol)
        count = depth_of(symbol)
        layer = fresh(index("l", ONE, count), *self._parts)
        if any(layer in side.free for side in shape(member(symbol, layer))):
            text, latex = self._space(member(symbol, layer))
            text += f" for {layer.data} = 1 to {self.text(count)}"
            latex += rf"\ (1 \le {self.latex(layer)} \le {self.latex(count)})"
            return self.formula(member(symbol, layer)), (text, latex)
        return self._members(symbol, member), self._space(member(symbol, ONE))

    def _random_declaration(self, symbol: Term) -> tuple[Formula, tuple[str, str]]:
        text, latex = self._space(symbol)
        shown = self.formula(symbol) if symbol.op == "random" else self._members(symbol, nth_random)
        return shown, (f"random {text}", rf"{latex} \text{{ (random)}}")

    def _members(self, symbol: Term, nth: Callable[[Term, Term], Term]) -> Formula:
        first, last = (self.formula(nth(symbol, position)) for position in (first_of(symbol), depth_of(symbol)))
        shown = {"text": f"{first['text']} to {last['text']}", "latex": rf"{first['latex']}, \ldots, {last['latex']}"}
        return first if depth_of(symbol) is first_of(symbol) else shown

    def _signature(self, symbol: Term) -> tuple[str, str]:
        """The class of all such functions or sets."""
        if symbol.op == "set":
            text, latex = self._space(var("point", *symbol.args))
            return f"a closed convex set of {text}", rf"\{{\text{{closed convex sets in }} {latex}\}}"
        texts, latexes = zip(*[self._space(var("point", *sides)) for sides in argument_shapes(symbol)], strict=True)
        values = self._space(symbol)
        text, latex = f"{', '.join(texts)} -> {values[0]}", "(" + r" \times ".join(latexes) + rf" \to {values[1]})"
        if symbol.op == "functions":
            return f"{self.text(symbol.args[0])} functions {text}", f"{latex}^{{{self.latex(symbol.args[0])}}}"
        return text, latex

    def _space(self, matrix: Term) -> tuple[str, str]:
        rows, columns = shape(matrix)
        if rows is columns is ONE:
            return "scalar", r"\mathbb{R}"
        if columns is ONE:
            exponent = self.latex(rows, "l")
        else:
            exponent = rf"{self.latex(rows, 'p')} \times {self.latex(columns, 'p')}"
        return f"{self.text(rows, 'p')} x {self.text(columns, 'p')}", rf"\mathbb{{R}}^{{{exponent}}}"

    def _names(self, named: Mapping[str, Term]) -> dict[Term, str]:
        parts = set(self._parts)
        taken = {part.data for part in parts if part.op in SYMBOLS}
        sides = {side for goal in self.goal.lines() or [self.goal] for side in goal.statement.args}
        names: dict[Term, str] = {}
        for name, term in named.items():
            if term not in parts or name in taken or term.op in SYMBOLS or term.op in _PLAINER_THAN_A_NAME:
                continue
            is_letter = letter(name) or (is_size(term) and len(name) == 2)  # As in dx.
            # A whole side keeps no word for a name, since `lhs == rhs` would say nothing.
            if is_letter or (term not in sides and len(list(subterms(term))) >= _WORTH_A_WORD):
                names.setdefault(term, name)
        return names

    def _parameters(self) -> dict[Term, tuple[Term, ...]]:
        """A named expression in which the same symbols are always the ones replaced is a function of them."""
        replaced = defaultdict(set)
        for part in self._shown:
            if part.op == "subs" and part.args[0] in self.names:
                replaced[part.args[0]].add(part.args[1::2])
        return {term: ways.pop() for term, ways in replaced.items() if len(ways) == 1}


def plain_names(goal: Goal, named: Mapping[str, Term]) -> dict[Term, str]:
    """The names that the statement is shown in, but for those that it shows as functions."""
    if not named:
        return {}
    notation = Notation(goal, named)
    return {term: name for term, name in notation.names.items() if term not in notation.latex.parameters}


def _holds_several_sizes(symbol: Term) -> bool:
    return is_size_symbol(symbol) and not is_size(symbol)


def _definition(name: Formula, text: str, latex: str, statement: bool) -> Formula:
    signs = (" means ", r" \iff ") if statement else (" = ", " = ")
    return {"text": name["text"] + signs[0] + text, "latex": name["latex"] + signs[1] + latex}


def _in_reading_order(roots: tuple[Term, ...]) -> list[Term]:
    """The parts of the terms, each before its own parts."""
    found: dict[Term, None] = {}
    pending = list(reversed(roots))
    while pending:
        term = pending.pop()
        if term not in found:
            found[term] = None
            pending += reversed(term.args)
    return list(found)


def _replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    done = dict(replacements)

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = part.with_args(*map(visit, part.args))
        return done[part]

    return visit(term)


def _signature(application: Term) -> tuple[Any, ...]:
    return application.data, *map(shape, application.args[1:])


def _general_form(applications: list[Term], *avoid: Term) -> Term | None:
    """An application to new letters from which all these follow by substitution, if there is one."""
    for model in applications if len(applications) > 1 else []:
        arguments = model.args[1:]
        if len(set(arguments)) < len(arguments) or any(map(is_size, arguments)):
            continue
        taken = {symbol.data for term in avoid for symbol in term.free}
        small = all(shape(argument)[1] is ONE for argument in arguments)
        spare = [name for name in ("xyzuvwab" if small else "XYZSTBCFG") if name not in taken]
        letters = [var(name, *shape(argument)) for name, argument in zip(spare, arguments, strict=False)]
        if len(letters) < len(arguments):
            return None
        form = _replaced(model, dict(zip(arguments, letters, strict=True)))
        if all(
            len(other.args) == len(form.args)
            and substitute(form, dict(zip(letters, other.args[1:], strict=True))) is other
            for other in applications
        ):
            return form
    return None
