"""Whether a refutation is the author's slip, or may be ours to blame. Nothing here checks a claim."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from proofcheck.core.meaning.calculus import DERIVATIVES
from proofcheck.core.printing import text
from proofcheck.core.signature import is_scalar, sort_of
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import SYMBOLS, ZERO, Term, free_symbols, subterms
from proofcheck.language.latex.context.facts import Fact
from proofcheck.language.latex.context.generalising import barest
from proofcheck.language.latex.context.generality import is_shown_as_a_matrix, is_transposed_elsewhere, may_be_special
from proofcheck.language.latex.context.mentions import family, has_derivative, is_name, key, keys_in, prefixes_in
from proofcheck.language.latex.context.paper import Link, Trial
from proofcheck.language.latex.formulas import Kind, Sort
from proofcheck.language.latex.formulas.names import without_bold
from proofcheck.language.latex.formulas.reading import UNCERTAIN_MISFIT
from proofcheck.semantics.goal import about_sizes

_MAY_BE_NO_CLAIM = "it does not hold in general, and may be a condition or a new definition"
_WORDS_FOR_A_PROPERTY = re.compile(r"symmetr|commut|orthogonal|orthonormal|definite|diagonal|scalar")
_WORDS_FOR_A_LOOSE_BOUND = re.compile(
    r"with (?:high )?probability|(?:large|small) enough|sufficiently (?:large|small|close)"
    r"|for some|there (?:is|exists?)|contradict\w+"
)
_WORDS_FOR_AN_INEXACT_STEP = re.compile(
    r"\b(?:up to|ignor\w+|neglect\w+|absorb\w+|omitt?\w*|dropp?\w*) (?:[\w-]+ ){0,3}"
    r"(?:constants?|log\w* (?:factors?|terms?)|(?:higher|lower|second)[- ]order)\b"
    r"|\b(?:to|at) (?:first|second|leading)[- ]order|\bmodulo\b|\babus\w+ (?:of |the )?notation"
)
_WORDS_FOR_ENTRYWISE = re.compile(r"\b(?:entry|element|coordinate|component)-? ?wise")
_ORDERS = ("le", "lt", "ge", "gt")
_WITH_TIES = (("lt", "le"), ("gt", "ge"))
_FEW_HYPOTHESES = 5
"""Under more, the mends of a bound take many seconds to seek, and seldom tell."""
_LONGEST_QUOTATION = 100
_MOST_LETTERS = 100_000
"""With its definitions written out, a statement can be exponentially long."""


def standing_excuse(link: Link, trial: Trial) -> str:
    """One that no mend is likely to overturn, so that none need be sought."""
    reading = trial.reading
    if differential := _differential(link, trial, [reading.goal.statement]):
        return differential
    if not link.is_asserted and not (link.is_step and link.formula.text == "="):
        return _MAY_BE_NO_CLAIM
    if words := _excusing_words(link, trial):
        return f'it does not hold in general, and the text says "{words[0]}"'
    for constant in _vague_constants(trial) if link.formula.text != "=" else ():
        return f"it does not hold for every {reading.spellings.get(constant, constant)}, which may be some constant"
    is_dear_bound = link.formula.text != "=" and len(reading.goal.given) > _FEW_HYPOTHESES
    has_no_mend = has_a_lone_letter(trial) and has_a_lone_letter(barest(link)) and not reading.misfit
    return unresolved(trial) if is_dear_bound or has_no_mend else ""


def _excusing_words(link: Link, trial: Trial) -> re.Match[str] | None:
    patterns = [_WORDS_FOR_AN_INEXACT_STEP]
    patterns += [_WORDS_FOR_A_LOOSE_BOUND] if link.formula.text != "=" else []
    patterns += [_WORDS_FOR_ENTRYWISE] if trial.reading.misfit else []
    return next(filter(None, (pattern.search(link.nearby_words) for pattern in patterns)), None)


def hollowness(link: Link, trial: Trial) -> str:
    """Why a pass would say nothing of the link. Equations for a differential that is read as a factor make it zero."""
    return trial.reading.idle or _differential(link, trial, [x for x in trial.reading.goal.given if x.op == "eq"])


def _differential(link: Link, trial: Trial, terms: Sequence[Term]) -> str:
    declared = {name for fact in trial.setting.facts for name in fact.subjects if fact.declared}
    described = {name for fact in trial.setting.facts for name in fact.subjects if name not in prefixes_in(fact.node)}
    letters = {symbol.data for term in terms for symbol in term.free if not is_size(symbol)}
    for prefix in sorted(prefixes_in(link.formula) & letters - declared - described):
        return f"{trial.reading.spellings.get(prefix, prefix)} is read as a factor, and may be a differential"
    return ""


def _vague_constants(trial: Trial) -> list[str]:
    """A scalar c or C that is not defined often stands for a number that may change from line to line."""
    return sorted(x.data for x in trial.reading.goal.statement.free if _has_scalar([x]) and family(x.data) == "c")


def has_a_lone_letter(trial: Trial) -> bool:
    """One that stands once, and in no hypothesis, cannot cancel, whatever sign or number is changed."""
    goal = trial.reading.goal
    if any(part.op in DERIVATIVES for part in subterms(goal.statement)):
        return False
    counts = Counter(symbol for symbol, _ in _letters(goal.statement))
    return any(counts[x] == 1 and not any(x in given.free for given in goal.given) for x in goal.statement.free)


@dataclass
class Refutation:
    """Of the likeliest reading of a link, with its hints."""

    link: Link
    trial: Trial
    result: Any
    is_bridged: bool
    """Whether its chain holds without one of its two sides, which is then the wrong one."""

    def excuse(self) -> str:
        """An empty text if the link looks like a slip."""
        link, trial, result = self.link, self.trial, self.result
        condition = conditions(trial, result.missing)
        if trial.reading.misfit or result.verdict == "malformed":
            is_mended = result.mended is not None and not self._may_be_a_layout()
            if is_mended and self._mends_the_shapes_alone():
                return self._inherited()
            if not is_mended or _undescribed(trial):
                return f"it holds if {condition}" if condition else f"it is malformed as it is read: {result.reason}"
            return unresolved(trial) or self._inherited()
        if result.missing and not (result.mended is not None and self._is_far_fetched()):
            return f"it holds if {condition}, which was not found"
        if result.mended is not None and (trial.reading.goal.statement.op, result.mended.op) in _WITH_TIES:
            return "it holds unless its two sides are equal, which they can be"
        if self._gives_a_new_value():
            return _MAY_BE_NO_CLAIM
        if self._has_a_telling_mend():
            return ""
        if not link.is_asserted:
            return _MAY_BE_NO_CLAIM
        if self.is_bridged:
            return ""
        is_mended = result.mended is not None and not is_weakened(trial.reading.goal.statement, result.mended)
        return unresolved(trial) or self._inherited() or ("" if is_mended else self._unintroduced())

    def _mends_the_shapes_alone(self) -> bool:
        """Whether the mend of an equation only reorders it, or turns letters whose shapes are not guessed.

        No hypothesis that was missed makes shapes fit, but a vector of which nothing is said may be a row.
        """
        reading = self.trial.reading
        old, new = Counter(_names(reading.goal.statement)), Counter(_names(self.result.mended))
        turned = {name for name, _ in (old - new) + (new - old)}
        is_equation = reading.goal.statement.op == self.result.mended.op == "eq"
        is_sure = set(reading.caveats) <= {UNCERTAIN_MISFIT} and turned.isdisjoint(
            map(_as_symbol, _undescribed(self.trial))
        )
        return is_equation and is_sure and old.total() == new.total()

    def _has_a_telling_mend(self) -> bool:
        """Whether no missing hypothesis is likely to look like it. One may let factors commute, or loosen a bound."""
        statement, mend = self.trial.reading.goal.statement, self.result.mended
        if mend is None or mend.op != statement.op:
            return False
        if statement.op != "eq" and not _changes_an_array(statement, mend):
            return False
        old, new = _names(statement), _names(mend)
        is_reordered = Counter(symbol for symbol, _ in old) == Counter(symbol for symbol, _ in new)
        is_beyond_doubt = not self.trial.setting.doubts or self._moves_general_matrices()
        return old == new or (is_reordered and statement.op == "eq" and is_beyond_doubt)

    def _moves_general_matrices(self) -> bool:
        """Whether the mend only turns or swaps letters that the paper shows to be matrices with no symmetry."""
        statement, mend = self.trial.reading.goal.statement, self.result.mended
        old, new = _names(statement), _names(mend)
        if mend.op != statement.op or Counter(x for x, _ in old) != Counter(x for x, _ in new):
            return False
        moved = {x[0] for pair in zip(old, new, strict=True) if pair[0] != pair[1] for x in pair}
        turned = {x for x, is_turned in old if is_turned} & {x for x, is_turned in new if is_turned}
        is_swap = [x for x, _ in old] != [x for x, _ in new]
        link, trial = self.link, self.trial
        turned |= {name for name in moved if is_transposed_elsewhere(name, link, trial)}
        general = {name for name in moved if not may_be_special(name, link, trial)}
        general |= moved.intersection(*[{x for x, is_turned in _names(side) if is_turned} for side in statement.args])
        if not is_swap:
            return bool(moved) and moved <= turned & general
        # A general matrix commutes with scalars alone.
        return bool(general) and all(name in turned or is_shown_as_a_matrix(name, link, trial) for name in moved)

    def _may_be_a_layout(self) -> bool:
        """Of derivatives, which is a convention. No layout turns just one letter of a product around."""
        statement = self.trial.reading.goal.statement
        if not has_derivative(self.link.formula):
            return False
        old, new = _names(statement.args[-1]), _names(self.result.mended.args[-1])
        turns_one = len(old) == len(new) > 1 and sum(x != y for x, y in zip(old, new, strict=True)) == 1
        return not turns_one or any(part.op in DERIVATIVES for part in subterms(statement.args[-1]))

    def _gives_a_new_value(self) -> bool:
        """Whether it is a lone equation for a letter whose definition is from elsewhere."""
        left = self.link.formula.parts[0]
        is_lone = self.link.formula.text == "=" and is_name(left) and not self.link.is_step
        return is_lone and any(key(left) in fact.subjects for fact in self._inherited_definitions())

    def _inherited_definitions(self) -> list[Fact]:
        setting = self.trial.setting
        return [fact for fact in setting.used_by(self.trial.reading) if fact.definition and fact in setting.inherited]

    def _inherited(self) -> str:
        """A step of a calculation seldom brings in a new use of a letter."""
        is_calculation = self.link.is_step and self.link.formula.text == "="
        for fact in [] if is_calculation else self._inherited_definitions():
            return f"it is refuted with {quoted(fact)}, which may not be meant here"
        return ""

    def _is_far_fetched(self) -> bool:
        """Whether the author is unlikely to have assumed the missing hypotheses in silence."""
        trial, missing = self.trial, self.result.missing
        if _WORDS_FOR_A_PROPERTY.search(self.link.nearby_words):
            return False
        if all(_tightens(bound, trial.reading.goal.given) for bound in missing):
            return True
        if self.is_bridged or (not any(map(about_sizes, missing)) and self._moves_general_matrices()):
            return True
        symbols = free_symbols(*missing)
        if all(map(about_sizes, missing)):
            return all(symbol.data in trial.setting.letters for symbol in symbols) or not unresolved(trial)
        vague = [*_undescribed(trial), *[name for doubt in trial.setting.doubts for name in doubt.subjects]]
        is_described = {symbol.data for symbol in symbols}.isdisjoint(map(_as_symbol, vague))
        return is_described and not trial.reading.left_out and not _has_scalar(symbols)

    def _unintroduced(self) -> str:
        """With no mend, only a link all of whose letters are accounted for is a slip."""
        reading = self.trial.reading
        statement = reading.goal.statement
        if statement.op == "eq":
            left, right = ({x for x in side.free if not is_size(x)} for side in statement.args)
            if left != right:
                names = ", ".join(sorted(symbol.data for symbol in left ^ right))
                return f"only one side has {names}, so it may rest on a relation that was not found"
        bounded = {name for term in reading.goal.given for name in term.free}
        loose = sorted(x.data for x in statement.free if _has_scalar([x]) and x not in bounded)
        if loose and statement.op != "eq":
            return f"it is refuted, no small edit mends it, and no bound on {', '.join(loose)} was found"
        if undescribed := _undescribed(self.trial):
            names = ", ".join(_spelled(self.trial, name) for name in undescribed)
            return f"it is refuted, no small edit mends it, and nothing was found about {names}"
        return ""


def conditions(trial: Trial, hypotheses: Sequence[Term]) -> str:
    return ", ".join(text(hypothesis, trial.claim.names()) for hypothesis in hypotheses)


def _tightens(bound: Term, given: Sequence[Term]) -> bool:
    """Whether the author has chosen another bound on the same letters, such as a step size. A sign is no choice."""

    def is_a_choice(term: Term) -> bool:
        return term.op in _ORDERS and ZERO not in term.args and not about_sizes(term)

    chosen = [part for own in given for part in (own.args if own.op == "and" else [own]) if is_a_choice(part)]
    return is_a_choice(bound) and any(own.free == bound.free for own in chosen)


def _changes_an_array(statement: Term, mend: Term) -> bool:
    """Whether it is a bound on a scalar, and the edit lies in a vector or a matrix, as a sign under a norm does."""
    edited = set(subterms(statement)) ^ set(subterms(mend))
    is_bound = statement.op in _ORDERS and is_scalar(statement.args[0])
    return is_bound and any(sort_of(part) == "matrix" and not is_scalar(part) for part in edited)


def _has_scalar(symbols: Sequence[Term]) -> bool:
    """Authors leave it unsaid that a step size or a variance is positive."""
    return any(
        symbol.args and all(side.op == "number" and side.data == 1 for side in symbol.args) for symbol in symbols
    )


def _as_symbol(letter: str) -> str:
    """A symbol's name has no font, unless the formula needs that to tell two letters apart."""
    return without_bold(letter).rstrip("_")


def _spelled(trial: Trial, letter: str) -> str:
    spellings = trial.reading.spellings
    return spellings.get(letter) or spellings.get(_as_symbol(letter), letter)


def _undescribed(trial: Trial) -> list[str]:
    """The letters of which nothing is said: no shape, no hypothesis and no recurrence."""
    described = {name for fact in trial.setting.facts if not fact.declared for name in fact.subjects}
    described.update(*[keys_in(fact.node) for fact in trial.setting.facts if fact.node.kind is Kind.CALL])
    return sorted(name for name in trial.reading.guessed if name not in described)


def unresolved(trial: Trial) -> str:
    """The first thing that the reading lacks, or an empty text."""
    reading = trial.reading
    for caveat in reading.caveats:
        return caveat
    for hypothesis, unread in reading.left_out.items():
        fact = next((fact for fact in trial.setting.facts if fact.node is hypothesis), None)
        return f"it may rest on {quoted(fact) if fact else hypothesis.latex}, which was not read: {unread.reason}"
    for doubt in trial.setting.doubts:
        return f"it may rest on {quoted(doubt)}, which could not be used"
    for name, sort in reading.guessed.items():
        if sort in (Sort.FUNCTION, Sort.SET):
            return f"nothing was found about {_spelled(trial, name)}"
    return ""


def quoted(fact: Fact) -> str:
    words = fact.origin.text
    short = words if len(words) <= _LONGEST_QUOTATION else f"{words[:_LONGEST_QUOTATION]}..."
    return f'"{short}" ({fact.origin.span})'


def is_weakened(statement: Term, mend: Term) -> bool:
    return statement.op == "eq" and mend.op != "eq"


def _names(term: Term) -> list[tuple[str, bool]]:
    """As `_letters`, for comparing two readings, whose shapes may differ."""
    return [(symbol.data, is_transposed) for symbol, is_transposed in _letters(term)]


def _letters(term: Term) -> list[tuple[Term, bool]]:
    """Each occurrence of a symbol that is no size, from the left, with whether it is transposed."""
    found: list[tuple[Term, bool]] = []
    pending = [(term, False)]
    while pending and len(found) < _MOST_LETTERS:
        part, is_transposed = pending.pop()
        if part.op not in SYMBOLS:
            pending += [(arg, is_transposed != (part.op == "transpose")) for arg in part.args[::-1] if arg.free]
        elif not is_size(part):
            found.append((part, is_transposed))
    return found
