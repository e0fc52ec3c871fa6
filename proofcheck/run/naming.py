"""A name for every claim of a file: its variable's, else its place in a list or dictionary, else its line."""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from proofcheck.language.claims import Claim

_LOOPS = (ast.For, ast.While)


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
        by_line = defaultdict(list)
        for claim in made:
            # The line inside a helper function is the same for all that it makes; the call tells them apart.
            if claim.file != self._file or not statement.lineno <= claim.line <= (statement.end_lineno or 0):
                claim.file, claim.line = self._file, statement.lineno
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
        in_loops = {"_", *self._loop_variable.values()}
        variables = [(name, value) for name, value in self._variables.items() if not name.startswith("__")]
        held = {value: name for name, value in variables[::-1] if isinstance(value, Claim) and name not in in_loops}
        contained = {claim: place for name, value in variables[::-1] for place, claim in _members(name, value, 3)}
        best = self._loop_variable | held | contained
        best |= {claim: name for claim, name in held.items() if claim not in contained}
        best |= self._first_variable
        names = {claim: best.get(claim, f"line_{claim.line}") for claim in self._claims}

        lines = defaultdict(set)
        for claim, name in names.items():
            lines[name].add(claim.line)
        for claim, name in names.items():
            keeps_it = claim in self._first_variable and self._variables.get(name) is claim
            if len(lines[name]) > 1 and not keeps_it:
                names[claim] = f"{name}@{claim.line}"

        bearers, counted = Counter(names.values()), Counter[str]()
        for claim, name in names.items():
            if bearers[name] > 1:
                counted[name] += 1
                names[claim] = f"{name}#{counted[name]}"
        return names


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
