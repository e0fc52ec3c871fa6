"""A link with its defined letters left as letters. Most steps of a long calculation hold whatever those stand for."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.core.meaning.calculus import DERIVATIVES
from proofcheck.core.signature import shape, sort_of
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.language.latex.context.facts import Fact, Origin, Role
from proofcheck.language.latex.context.mentions import (
    is_name,
    key,
    keys_in,
    parameters_of,
    prefixes_in,
    speaks_of_chance,
)
from proofcheck.language.latex.context.setting import Setting
from proofcheck.language.latex.formulas import Declared, Node, Reading, Sort

_ARRAYS = (Sort.VECTOR, Sort.ROW, Sort.MATRIX, Sort.SQUARE)
_LARGE = 60
"""In distinct parts of the statement. A smaller one is quick to check with its definitions written out."""


def unopened(reading: Reading, setting: Setting) -> Setting | None:
    """Each letter keeps the sort that this reading gives it, so that no matrix is taken for a scalar.

    There is none if a derivative or an expectation has to see through the definitions.
    """
    formula, parts = reading.formula, list(subterms(reading.goal.statement))
    if len(parts) < _LARGE or reading.misfit or reading.idle or speaks_of_chance(formula) or prefixes_in(formula):
        return None
    if any(part.op in DERIVATIVES for part in parts):
        return None
    declared: dict[Fact, Fact] = {}
    for fact in setting.facts:
        if fact.definition and not parameters_of(fact.definition.left) and fact.subjects <= keys_in(formula):
            sorts = {_sort_at(reading, x) for x in formula.walk() if is_name(x) and key(x) in fact.subjects} - {None}
            if len(sorts) == 1 and (sort := sorts.pop()):
                declared[fact] = _declaration(min(fact.subjects), sort, fact.origin)
    if not declared:
        return None
    origin = next(iter(declared)).origin
    guesses = [_declaration(name, sort, origin) for name, sort in reading.guessed.items() if sort in _ARRAYS]
    return replace(setting, facts=(*guesses, *[declared.get(fact, fact) for fact in setting.facts]))


def _declaration(name: str, sort: Sort, origin: Origin) -> Fact:
    return Fact(Role.DECLARATION, frozenset([name]), origin, declared=Declared(sort), name=name)


def _sort_at(reading: Reading, letter: Node) -> Sort | None:
    term: Term | None = reading.term_at(letter)
    if term is None or sort_of(term) != "matrix":
        return None
    rows, columns = shape(term)
    if columns is ONE:
        return Sort.SCALAR if rows is ONE else Sort.VECTOR
    return Sort.ROW if rows is ONE else Sort.SQUARE if rows is columns else Sort.MATRIX
