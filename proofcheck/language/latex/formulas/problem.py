"""A formula with the part of its context that bears on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from proofcheck.language.latex.formulas.chance_marks import is_certain
from proofcheck.language.latex.formulas.knowledge import Declared, Definition, Known, Sort
from proofcheck.language.latex.formulas.names import (
    is_capital,
    is_set_as_array,
    iterate_in,
    name_of,
    split_superscript,
    stem_of,
    without_bold,
)
from proofcheck.language.latex.formulas.survey import (
    USUAL_INDICES,
    is_arithmetic,
    is_brackets,
    key_of,
    merged,
    survey_of,
)
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, is_step_from, joined, memoised, relation
from proofcheck.language.latex.quick import cached_property

_OF_ARRAYS = ("‖‖", "⟨⟩", r"\nabla")
_NUMBERS = (Sort.SCALAR, Sort.SIZE, Sort.INDEX)
_OTHER_COUNTERS = ("m", "n", "r")
_USUAL_LAST_POSITIONS = frozenset(["m", "n", "H", "K", "N", "T"])


@dataclass(frozen=True)
class Meaning:
    """A definition, taken apart."""

    definition: Definition
    name: str
    stem: str
    positions: tuple[str, ...]
    """The letters that number it, as in `h_i`."""
    parameters: tuple[str, ...]
    is_recurrence: bool

    @property
    def fewest_arguments(self) -> int:
        """Those after a semicolon, as in `f(w; X)`, may be left out."""
        texts = [token.text for token in self.definition.left.tokens]
        return texts[: texts.index(";")].count(",") + 1 if ";" in texts else len(self.parameters)


_MEANINGS: WeakKeyDictionary[Definition, tuple[str, str, tuple[str, ...], tuple[str, ...], bool] | None]
_MEANINGS = WeakKeyDictionary()


def can_be_defined(left: Node) -> bool:
    """Whether this may be the left side of a `Definition`."""
    return _head_and_parameters(left) is not None


def _head_and_parameters(left: Node) -> tuple[Node, tuple[str, ...]] | None:
    head, parameters = left, []
    if len(left.factors) == 2 and is_brackets(left.parts[1]) and left.parts[1].kind is Kind.FENCE:
        head, parameters = left.parts[0], [name_of(part) or "" for part in left.parts[1].parts]
    is_distinct = len(set(parameters)) == len(parameters)
    return (head, tuple(parameters)) if name_of(head) and all(parameters) and is_distinct else None


@memoised
def positions_of(letter: Node) -> list[Node]:
    """What may number it: `i` and `j` in `A_{ij}`, `k + 1` in `x^{(k+1)}`."""
    below = letter.below
    is_run_together = below.kind is Kind.PRODUCT and len(below.parts) <= 3 and below.parts[0].kind is Kind.LETTER
    iterate = iterate_in(split_superscript(letter.above)[1])
    return [*(below.parts if is_run_together else below.items), *(iterate.items if iterate else ())]


def _meaning(definition: Definition) -> Meaning | None:
    if definition not in _MEANINGS:
        _MEANINGS[definition] = None
        if found := _head_and_parameters(definition.left):
            head, right = found[0], survey_of(definition.right)
            positions = positions_of(head)
            counted = {letter for _, letter in right.positions} | (definition.right.letters & USUAL_INDICES)
            is_general = all(position.kind is Kind.LETTER and position.text in counted for position in positions)
            is_numbered = any(is_arithmetic(position) and position.letters & USUAL_INDICES for position in positions)
            is_numbered |= any(is_step_from(position, *_OTHER_COUNTERS) for position in positions)
            is_recurrence = is_numbered and (not is_general or key_of(head) in right.stems)
            is_recurrence &= any(position.kind is Kind.SUM for position in positions) or key_of(head) in right.stems
            letters = tuple(position.text for position in positions) if is_general else ()
            _MEANINGS[definition] = name_of(head) or "", stem_of(head) or "", letters, found[1], is_recurrence
    parts = _MEANINGS[definition]
    return parts and Meaning(definition, *parts)


class Problem:
    def __init__(self, formula: Node, known: Known) -> None:
        self.formula, self.known = formula, known
        self.given = list(known.given)
        self.advice: Mapping[str, Sort] = {}
        """Sorts to try before the first guesses."""
        meanings = _reachable([formula, *self.given], known.definitions)
        # A paper that spells out a projection or a proximal map means the usual one.
        meanings = [x for x in meanings if not (x.parameters and optimisation_in(x.definition.right))]
        meanings = [x for x in meanings if not is_certain(x.definition.left.factors[0]) and not _names_its_entries(x)]
        self.survey = merged(map(survey_of, [formula, *self.given, *[x.definition.right for x in meanings]]))
        self._valued = {meaning.name for meaning in meanings}
        self._forget_misdeclared()
        self.as_hypotheses: dict[Node, Definition] = {}
        """The definitions that speak of members of a sequence, and so cannot be put in the place of a name."""
        self._assume([meaning for meaning in meanings if meaning.is_recurrence or _is_minimiser(meaning)])
        self._assume([x for x in meanings if self._is_a_count(x)])
        self.numbered = self._numbered(meanings)
        """The stems whose members must be one sequence, since an index runs through them."""
        self._assume([x for x in meanings if self._is_one_member(x)])
        kept = [meaning for meaning in meanings if meaning.definition not in self.as_hypotheses.values()]
        self.by_name = {meaning.name: meaning for meaning in kept}
        self.defined_letters = {meaning.definition.left.factors[0].base.text for meaning in kept}
        self.by_stem = {meaning.stem: meaning for meaning in kept if meaning.positions}

    def _forget_misdeclared(self) -> None:
        """A letter that counts here is not the vector or the function that it is elsewhere."""
        survey = self.survey
        counting = survey.stepped.union((survey.bound | survey.subscripts) & USUAL_INDICES, survey.sizes)
        counting -= survey.subscripts & (survey.arrays | dict(survey.calls).keys()) - survey.stepped - survey.bound
        declared = self.known.declared
        if wrong := {name for name in counting & declared.keys() if declared[name].sort not in _NUMBERS}:
            self.known = replace(self.known, declared={x: declared[x] for x in declared if x not in wrong})

    def _assume(self, meanings: list[Meaning]) -> None:
        for meaning in meanings:
            equation = relation(meaning.definition.left, "=", meaning.definition.right)
            self.as_hypotheses[equation] = meaning.definition
            self.given.append(equation)
        if meanings:
            self.survey = merged([self.survey, *map(survey_of, self.as_hypotheses)])

    def _is_a_count(self, meaning: Meaning) -> bool:
        """Whether a size is set to what is no sum or product of sizes, as in `T = 1/\\epsilon`."""
        right = meaning.definition.right
        is_whole = is_arithmetic(right) and right.letters <= self.survey.sizes | _USUAL_LAST_POSITIONS
        return meaning.name in self.survey.sizes and not is_whole and not meaning.parameters

    def _is_one_member(self, meaning: Meaning) -> bool:
        if (
            meaning.is_recurrence
            or _is_minimiser(meaning)
            or meaning.positions
            or meaning.parameters
            or f"{meaning.stem}_" not in self.numbered
        ):
            return False
        positions = positions_of(meaning.definition.left)
        return bool(positions) and all(map(self.is_position, positions))

    def _numbered(self, meanings: list[Meaning]) -> set[str]:
        running = self.survey.bound.union(*map(self.closed_over, self.given))
        if running:
            running = running.union(*[meaning.positions for meaning in meanings])
        found = {stem for stem, letter in self.survey.positions if letter in running} | self.survey.chains
        if self.survey.averages:
            found.update(key_of(x) for history in self.known.history.values() for x in history[1:])
            found.update(f"{stem_of(x.parts[0])}_" for x in self.given if x.text in ("iid", "independent_members"))
            found.update(*map(_listed_in_conditions, [self.formula, *self.given]))
        return found

    @property
    def drawn_labels(self) -> set[str]:
        return self.survey.drawn if self.survey.averages else set()

    def closed_over(self, hypothesis: Node) -> list[str]:
        """The indices for all of whose values a hypothesis is meant."""
        if hypothesis in self.known.pointwise:
            return []
        survey = survey_of(hypothesis)
        iterates = {letter for stem, letter in survey.positions if self._may_be_vector(stem.removesuffix("_"))}
        letters = {letter for letter in survey.subscripts | iterates if self.is_integer(letter)} - survey.bound
        letters = {x for x in letters if x in USUAL_INDICES or self._is_declared(x, Sort.INDEX) or x in survey.stepped}
        if hypothesis.text == r"\ne" and len(letters) > 1:
            return []
        is_general = hypothesis.text == "="
        return sorted(x for x in letters if x not in self.sizes or x in survey.stepped or is_general)

    @cached_property
    def sizes(self) -> set[str]:
        """The letters that the formulas or the declarations use as sizes."""
        sides = [
            side
            for declared in self.known.declared.values()
            if declared.sort not in (Sort.ROWS, Sort.COLUMNS)
            for side in (*declared.sides, *(declared.values.sides if declared.values else ()))
        ]
        stated = {name for name, declared in self.known.declared.items() if declared.sort is Sort.SIZE}
        depths = {x for stem, x in self.survey.positions if stem in self.survey.chains and x not in USUAL_INDICES}
        used = self.survey.sizes.union(depths, *[side.base.letters for side in sides])
        return stated | (used - (self.survey.bound & USUAL_INDICES))

    @cached_property
    def superscripted(self) -> set[str]:
        """The stems that an integer letter may number from above, as in `x^k`."""
        return {stem for stem, letter in self.survey.positions if letter in self.survey.exponents}

    @cached_property
    def has_scalar_capitals(self) -> bool:
        """Whether its matrices are bold, or else it divides by a capital and shows no sign of any matrix."""
        survey = self.survey
        marked = [stem for stem in survey.stems if is_set_as_array(stem)]
        if marked:
            return any(map(is_capital, marked))
        if survey.averages and not survey.arrays and survey.words.isdisjoint(_OF_ARRAYS):
            return True
        divisors = survey.scalars - survey.sizes - survey.exponents - {"N", "T"}
        return not survey.arrays and survey.words.isdisjoint(_OF_ARRAYS) and any(map(is_capital, divisors))

    @cached_property
    def usual(self) -> Mapping[str, Sort]:
        """What letters were taken for earlier, unless this formula divides by one of them and shows no array."""
        survey, usual = self.survey, self.known.usual
        shows_arrays = (
            survey.arrays or not survey.words.isdisjoint(_OF_ARRAYS) or any(map(is_set_as_array, survey.stems))
        )
        return usual if shows_arrays or survey.divisors.isdisjoint(usual) else {}

    @cached_property
    def counts_with_t(self) -> bool:
        """Whether T is a letter here, and not only the mark of a transpose."""
        numbers_something = any(letter == "T" for _, letter in self.survey.positions)
        return "T" in self.sizes or "T" in self.survey.stems or numbers_something

    def _may_be_vector(self, stem: str) -> bool:
        is_used_so = stem in self.survey.arrays or is_set_as_array(stem) or stem in ("x", "w")
        return not is_capital(stem) and (is_used_so or self._is_declared(stem, Sort.VECTOR))

    def is_used_as_number(self, name: str) -> bool:
        """Whether it is squared or in an exponent, and nothing shows it as a vector or as a numbered one."""
        return name in self.survey.numbers and name not in self.survey.arrays and f"{name}_" not in self.superscripted

    def _is_declared(self, letter: str, *sorts: Sort) -> bool:
        return letter in self.known.declared and self.known.declared[letter].sort in sorts

    def is_integer(self, letter: str) -> bool:
        """Whether a letter in a script counts something, as in `x_k`, or is a label, as in `L_f`."""
        is_counted = letter in self.survey.bound or letter in self.survey.entries or letter in self.sizes
        if is_counted or self._is_declared(letter, Sort.INDEX):
            return True
        is_usual = letter in USUAL_INDICES or letter in _USUAL_LAST_POSITIONS or letter in self.survey.stepped
        is_other = letter in self.known.declared or letter in self.survey.variables
        return is_usual and not is_other and (letter not in self._valued or letter in _USUAL_LAST_POSITIONS)

    def is_position(self, script: Node) -> bool:
        return script is not EMPTY and is_arithmetic(script) and all(map(self.is_integer, script.letters))

    def declared(self, *names: str) -> Declared | None:
        return next((self.known.declared[name] for name in names if name in self.known.declared), None)

    def is_known(self, name: str) -> bool:
        return name in self.by_name or name in self.known.declared


@memoised
def _listed_in_conditions(formula: Node) -> set[str]:
    r"""The keys in `\mid x_0, \dots, x_t`."""
    lists = [part.parts[1].items for part in formula.walk() if part.kind is Kind.RELATION and part.text == r"\mid"]
    return {key_of(item) for items in lists if any(x.is_word(r"\dots") for x in items) for item in items}


def _names_its_entries(meaning: Meaning) -> bool:
    r"""As `x = (x_1, \dots, x_n)` does, which says nothing of x."""
    left, right = meaning.definition.left, meaning.definition.right.base
    if right.kind not in (Kind.FENCE, Kind.GRID) or left.kind is not Kind.LETTER:
        return False
    items = [item for part in right.parts for item in part.items if not item.is_word(r"\dots")]
    own = (left.text, without_bold(left.text))
    return len(items) > 1 and all(item.base.text in own and item.below is not EMPTY for item in items)


def _is_minimiser(meaning: Meaning) -> bool:
    return not meaning.parameters and optimisation_in(meaning.definition.right) is not None


def optimisation_in(side: Node) -> tuple[Node, Node] | None:
    r"""For `\arg\min_x f(x)` and its like: the operator that has the subscript, and the objective."""
    factors = side.factors[1:] if side.factors and side.factors[0].is_word("arg") else ()
    if not factors or not factors[0].base.is_word("min", "max"):
        factors = side.factors if side.factors and side.factors[0].base.is_word("argmin", "argmax") else ()
    if len(factors) < 2 and side.kind is Kind.SUM and (first := optimisation_in(side.parts[0])):
        return first[0], joined(Kind.SUM, [first[1], *side.parts[1:]])
    return (factors[0], joined(Kind.PRODUCT, factors[1:])) if factors[1:] and factors[0].below is not EMPTY else None


def _reachable(formulas: Sequence[Node], definitions: Sequence[Definition]) -> list[Meaning]:
    """Those for letters of the formulas, and for letters of those, in the order in which they were given."""
    wanted = set().union(*[formula.letters | survey_of(formula).words for formula in formulas])
    waiting: dict[str, list[int]] = {}
    for place, definition in enumerate(definitions):
        waiting.setdefault(definition.left.factors[0].base.text if definition.left.factors else "", []).append(place)
    found: dict[int, Meaning] = {}
    while wanted:
        for place in waiting.pop(wanted.pop(), ()):
            if meaning := _meaning(definitions[place]):
                found[place] = meaning
                right = meaning.definition.right
                wanted |= (right.letters | survey_of(right).words) & waiting.keys()
    latest = {found[place].name: found[place] for place in sorted(found)}
    return list(latest.values())
