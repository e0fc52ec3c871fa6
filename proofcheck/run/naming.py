"""A name for every claim of a file: its variable's, else its place in a list or dictionary, else its line."""

from __future__ import annotations

import ast
from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from proofcheck.language.claims import Claim
from proofcheck.language.python.claims import section_of
from proofcheck.language.spans import Span

_LOOPS = (ast.For, ast.While)
_DEEPEST_CONTAINER = 3
"""A bound, since a list may hold itself."""


class Namer:
    """Follows a file statement by statement, since a variable may later be given to another claim."""

    def __init__(self, file: str, variables: dict[str, Any]) -> None:
        self._file, self._variables = file, variables
        self._claims: list[Claim] = []
        self._first_variable: dict[Claim, str] = {}
        self._loop_variable: dict[Claim, str] = {}

    def note(self, statement: ast.stmt, made: list[Claim]) -> None:
        """Take the claims that a statement has just made."""
        self._claims += made
        span = Span(self._file, statement.lineno, statement.end_lineno or statement.lineno)
        by_line = defaultdict(list)
        for claim in made:
            # The line inside a helper function is the same for all that it makes; the call tells them apart.
            if not span.contains(claim.span):
                claim.span, claim.section = span, section_of(self._variables)
            by_line[claim.line].append(claim)
        parts, new = list(ast.walk(statement)), set(made)
        loops = any(isinstance(part, _LOOPS) for part in parts)
        for part in parts:
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                value = self._variables.get(part.id)
                if not isinstance(value, Claim) or value not in new or part.id == "_":
                    continue
                if loops and len(by_line[value.line]) > 1:
                    self._loop_variable.update(dict.fromkeys(by_line[value.line], part.id))
                else:
                    self._first_variable.setdefault(value, part.id)

    def names(self) -> dict[Claim, str]:
        """Distinct names, in the order in which the claims were made."""
        return _numbered(self._with_lines(self._best_names()))

    def _best_names(self) -> dict[Claim, str]:
        """Of several names of one kind, the first that the file has defined."""
        in_loops = {"_", *self._loop_variable.values()}
        variable: dict[Claim, str] = {}
        place: dict[Claim, str] = {}
        for name, value in self._variables.items():
            if name.startswith("__"):
                continue
            if isinstance(value, Claim) and name not in in_loops:
                variable.setdefault(value, name)
            for member_name, claim in _members(name, value, _DEEPEST_CONTAINER):
                place.setdefault(claim, member_name)
        best = ChainMap(self._first_variable, place, variable, self._loop_variable)
        return {claim: best.get(claim, f"line_{claim.line}") for claim in self._claims}

    def _with_lines(self, names: dict[Claim, str]) -> dict[Claim, str]:
        """A name that several lines use stays with the claim that has it in the end; the others get their line."""
        lines = defaultdict(set)
        for claim, name in names.items():
            lines[name].add(claim.line)

        def keeps(claim: Claim, name: str) -> bool:
            return len(lines[name]) == 1 or (claim in self._first_variable and self._variables.get(name) is claim)

        return {claim: name if keeps(claim, name) else f"{name}@{claim.line}" for claim, name in names.items()}


def _numbered(names: dict[Claim, str]) -> dict[Claim, str]:
    """Claims that still share a name, as those of one loop do, are counted off."""
    bearers, counted = Counter(names.values()), Counter[str]()
    numbered = {}
    for claim, name in names.items():
        counted[name] += 1
        numbered[claim] = name if bearers[name] == 1 else f"{name}#{counted[name]}"
    return numbered


def _members(name: str, value: Any, depth: int) -> Iterator[tuple[str, Claim]]:
    if not depth or not isinstance(value, list | tuple | dict):
        return
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        # Any other key may print with its address, and a name must be the same in every process.
        if isinstance(member, Claim | list | tuple | dict) and _is_plain(key):
            place = f"{name}[{key!r}]"
            yield from [(place, member)] if isinstance(member, Claim) else _members(place, member, depth - 1)


def _is_plain(key: Any) -> bool:
    return all(map(_is_plain, key)) if isinstance(key, tuple) else isinstance(key, str | int | float)
