"""The tree of scopes, as it grows."""

from __future__ import annotations

from dataclasses import dataclass

from proofcheck.language.latex import limits
from proofcheck.language.latex.limits import Refusal
from proofcheck.language.latex.model import Comment, Display, Prose, Scope, ScopeKind
from proofcheck.language.latex.tex import vocabulary


@dataclass
class _Environment:
    name: str
    depth: int
    """How many scopes were open before it."""
    items: int = 0


class Tree:
    def __init__(self, root: Scope) -> None:
        self._scopes = [root]
        self._environments: list[_Environment] = []

    @property
    def innermost(self) -> Scope:
        return self._scopes[-1]

    @property
    def is_in_algorithm(self) -> bool:
        return any(scope.name == "algorithm" for scope in self._scopes)

    def add(self, block: Prose | Display | Comment) -> None:
        self.innermost.children.append(block)

    def open(self, scope: Scope) -> None:
        self._refuse_deep(len(self._scopes), scope)
        self.innermost.children.append(scope)
        self._scopes.append(scope)

    def open_section(self, section: Scope) -> None:
        """It ends the sections of its rank and below. Only a small heading may stand within a proof."""
        rank = vocabulary.SECTIONS.index(section.name)
        is_small = rank > vocabulary.SECTIONS.index("subsection")
        while len(self._scopes) > 1:
            scope = self.innermost
            if is_small if scope.kind is not ScopeKind.SECTION else vocabulary.SECTIONS.index(scope.name) < rank:
                break
            self._scopes.pop()
        self.open(section)
        for environment in self._environments:
            if environment.depth >= len(self._scopes):
                environment.depth = len(self._scopes)

    def open_item(self, item: Scope) -> None:
        """Outside a list it opens nothing."""
        for environment in reversed(self._environments):
            if vocabulary.is_list(environment.name):
                del self._scopes[environment.depth :]
                environment.items += 1
                item.number = str(environment.items) if "enum" in environment.name else ""
                self.open(item)
                return

    def begin(self, name: str, scope: Scope | None = None) -> None:
        """An environment that is a scope or a list."""
        self._refuse_deep(len(self._environments), scope or self.innermost)
        self._environments.append(_Environment(name, len(self._scopes)))
        if scope:
            self.open(scope)

    def holds(self, name: str) -> bool:
        return any(environment.name == name for environment in self._environments)

    def end(self, name: str) -> None:
        """Whatever was left open inside it ends too."""
        while (environment := self._environments.pop()).name != name:
            pass
        del self._scopes[environment.depth :]

    @staticmethod
    def _refuse_deep(depth: int, scope: Scope) -> None:
        if depth > limits.MOST_NESTING:
            cause = f"environments are nested more than {limits.MOST_NESTING} deep; is an \\end missing?"
            raise Refusal(cause, scope.span.file, scope.span.first_line)
