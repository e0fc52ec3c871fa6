"""What a glance at a formula tells of its letters. It orders the guesses, and says which letters count things."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import auto

from proofcheck.language.latex.formulas.chance_marks import FILTRATIONS, MARKS, NORMAL, operator_of
from proofcheck.language.latex.formulas.dots import general_item
from proofcheck.language.latex.formulas.knowledge import is_interval, range_of
from proofcheck.language.latex.formulas.names import (
    INCREMENTS,
    is_capital,
    is_set_as_array,
    iterate_in,
    name_of,
    split_superscript,
    stem_of,
    without_transpose,
)
from proofcheck.language.latex.formulas.notations import is_transpose, notations_for
from proofcheck.language.latex.formulas.selections import Selection, selection_of
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, is_step_from, memoised
from proofcheck.language.latex.formulas.vocabulary import WHOLE_SIDE
from proofcheck.language.latex.quick import Enumeration

OVER_AN_INDEX = {r"\sum": "sum", r"\prod": "product", "max": "max", "min": "min", "mean": "mean"}
OVER_AN_INDEX |= {"sup": "max", "inf": "min"}
USUAL_INDICES = frozenset(["i", "j", "k", "l", "ell", "s", "t", "tau"])
REMAINDERS = ("O", "O_cal", "o")
INEQUALITIES = {"<": "lt", ">": "gt", r"\le": "le", r"\ge": "ge"}
_OF_MATRICES = frozenset(["tr", "trace", "det", "rank", "diag", "vec"])
_EXTREMES = ("min", "max")
_STEPS = USUAL_INDICES | {"n"}
_USUAL_DRAWS = ("xi", "zeta", "omega")
_USUAL_SHARES = frozenset(["alpha", "beta", "gamma", "delta", "epsilon", "eta", "lam", "rho"])
_ARITHMETIC = (Kind.NUMBER, Kind.LETTER, Kind.SUM, Kind.NEGATED, Kind.PRODUCT, Kind.LIST)


class Want(Enumeration):
    ANYTHING = auto()
    SCALAR = auto()
    ARRAY = auto()


@dataclass
class Survey:
    """Letters are named by their stems, with an underscore at the end where they are numbered."""

    scalars: set[str] = field(default_factory=set)
    arrays: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)
    """The plain small letters that are squared, or stand in an exponent or as in `1 - alpha`."""
    divisors: set[str] = field(default_factory=set)
    """The letters in its denominators."""
    stems: set[str] = field(default_factory=set)
    """All that occur."""
    sizes: set[str] = field(default_factory=set)
    """The letters in the ends of ranges, and in the sides of identity matrices."""
    exponents: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    """The letters that sums and their like run over."""
    positions: set[tuple[str, str]] = field(default_factory=set)
    """Each numbered stem with each letter that numbers it."""
    subscripts: set[str] = field(default_factory=set)
    """The letters in positions that cannot be exponents."""
    entries: set[str] = field(default_factory=set)
    """The letters in the subscripts of brackets, as in `(AB)_{pq}`."""
    stepped: set[str] = field(default_factory=set)
    """The letters that stand in a sum within a position, as `k` does in `x_{k+1}`."""
    calls: set[tuple[str, str]] = field(default_factory=set)
    """Each stem that brackets follow, with the one letter that they hold, or else an empty text."""
    points: set[str] = field(default_factory=set)
    """The letters that have a step for their superscript as an argument or a variable, as w has in `f(w^t)`."""
    uncalled: set[str] = field(default_factory=set)
    increments: set[tuple[str, str]] = field(default_factory=set)
    r"""Each `d`, `\delta` and `\Delta` with the stem that follows it; an empty text for brackets."""
    alone: set[str] = field(default_factory=set)
    """Those of the three that also occur otherwise."""
    words: set[str] = field(default_factory=set)
    """With the kinds of fence."""
    chains: set[str] = field(default_factory=set)
    """The stems whose members are multiplied with dots between."""
    variables: set[str] = field(default_factory=set)
    """The letters that derivatives are taken in."""
    numbered_once: set[str] = field(default_factory=set)
    """The stems that occur with one position alone."""
    forms: set[str] = field(default_factory=set)
    """The capitals that stand as A does in `x^T A y`."""
    gradients: set[str] = field(default_factory=set)
    """The stems that follow a nabla."""
    ranges: set[str] = field(default_factory=set)
    """The outline of each named set that an index runs through, and an empty text for any other range."""
    supports: set[str] = field(default_factory=set)
    """The capitals that stand as S does in `x_S`, with a c after those that also stand as in `x_{S^c}`."""
    metrics: set[str] = field(default_factory=set)
    """The outlines of the subscripts of its norms and inner products."""
    barred: set[str] = field(default_factory=set)
    """The outline of all that stands between single bars, as a set does that is counted."""
    averages: set[str] = field(default_factory=set)
    """Its operators of probability."""
    drawn: set[str] = field(default_factory=set)
    r"""The letters that label a function and may be drawn at random, as in `f_{i_t}` and `f_\xi`."""


@memoised
def survey_of(node: Node) -> Survey:
    survey = Survey()
    _Surveyor(survey).visit(node, Want.ANYTHING)
    return survey


def merged(surveys: Iterable[Survey]) -> Survey:
    first, *others = surveys
    if not others:
        return first
    return Survey(*map(set.union, vars(first).values(), *[vars(survey).values() for survey in others]))


@memoised
def is_arithmetic(script: Node) -> bool:
    """Whether it is made of letters and whole numbers by sums and products, as a position is."""
    if script.kind is Kind.NEGATED and script.parts[0].kind is Kind.LETTER:
        return False  # `A_{-i}` is A without i.
    return all(part.kind in _ARITHMETIC and "." not in part.text for part in script.walk())


@memoised
def key_of(letter: Node) -> str:
    if letter.below.text in _EXTREMES:
        return f"{stem_of(letter)}_{letter.below.text}"
    is_numbered = letter.below is not EMPTY and is_arithmetic(letter.below)
    is_numbered = is_numbered or bool(iterate_in(without_transpose(letter.above)))
    return f"{stem_of(letter)}_" if is_numbered else stem_of(letter) or ""


@memoised
def is_transposed(factor: Node) -> bool:
    if factor.above is EMPTY:
        return False
    return is_transpose(split_superscript(factor.above)[1]) or without_transpose(factor.above) is not factor.above


def is_brackets(factor: Node) -> bool:
    return factor.base.kind is Kind.FENCE and factor.base.text == "()"


def is_point_of(function: Node, after: Node) -> bool:
    r"""Whether the brackets hold its argument. Those in `\nabla f^T (x - y)` are a factor."""
    return is_brackets(after) and not (is_transposed(function) and after.base.parts[0].kind is Kind.SUM)


def is_weight(below: Node) -> bool:
    """Whether the subscript of a norm is the matrix of a quadratic form."""
    first = (below.parts[0] if below.kind in (Kind.SUM, Kind.FENCE) and below.parts else below).factors[:1]
    if not first or below.kind is Kind.LIST:
        return False
    letter = first[0].base
    if letter.is_word(r"\nabla") or letter.kind is Kind.FENCE:
        return True
    is_matrix = letter.kind is Kind.LETTER and is_capital(letter.text) and not letter.text.endswith("_cal")
    return is_matrix and not letter.is_letter("F", "L", "S", "TV")


def is_bracketed_index(factor: Node) -> bool:
    base = factor.base
    if base.kind is not Kind.FENCE or base.text != "[]":
        return False
    return all(part.is_letter("i", "j") or is_step_from(part, "i", "j") for part in base.parts)


@memoised
def is_over_values(operator: Node) -> bool:
    r"""Whether a maximum or a minimum runs over something other than an index, as `\min_{x \in C}` does."""
    if operator.base.text not in ("max", "min", "sup", "inf"):
        return False
    below = operator.below
    first = next((part for part in below.walk() if part.kind is Kind.LETTER), EMPTY)
    if below.text == r"\in" and is_interval(below.parts[1]):
        return True
    if operator.base.text in ("sup", "inf"):
        return first.text not in ("i", "j")
    is_listed = any(item.is_word(r"\dots") for item in below.items) and below.items[0].text == "="
    is_counted = operator.above is not EMPTY or is_listed or (below.text == r"\in" and range_of(below.parts[1]))
    is_counted = is_counted or (below.kind is Kind.CONNECTIVE and not below.letters.isdisjoint(USUAL_INDICES))
    return not is_counted and first.text not in _STEPS


def running_letters(operator: Node) -> list[str]:
    below = operator.below
    if selection := selection_of(operator):
        return [*selection.letters, *[point.text for point in selection.points]]
    if below.kind is Kind.CONNECTIVE:
        return [item.text for link in below.parts[:-1] for item in link.parts[1].items]
    items = [item.parts[0] if item.kind is Kind.RELATION else item for item in below.items]
    listed = next((k for k, item in enumerate(items) if item.kind is Kind.NUMBER or item.is_word(r"\dots")), len(items))
    return list(dict.fromkeys(x.text for item in items[:listed] for x in item.factors if x.kind is Kind.LETTER))


def _is_at_a_time(letter: Node, brackets: Node) -> bool:
    """As `x(t + 1)` and `x(0)` are."""
    if letter.base.kind is not Kind.LETTER or not is_brackets(brackets) or len(brackets.base.parts) != 1:
        return False
    return is_arithmetic(brackets.base.parts[0]) and brackets.base.letters <= _STEPS


def _is_capital_letter(factor: Node) -> bool:
    return factor.base.kind is Kind.LETTER and is_capital(factor.base.text)


def _is_plainly_scalar(node: Node) -> bool:
    base = node.base
    if base.kind is Kind.NUMBER:
        return base.text != "0"
    if base.kind in (Kind.SUM, Kind.NEGATED):
        return any(map(_is_plainly_scalar, base.parts))
    return base.kind is Kind.FENCE and base.text in ("‖‖", "⟨⟩")


def _is_plain_and_small(name: str) -> bool:
    return not is_capital(name) and not is_set_as_array(name)


def _plain_summands(node: Node) -> set[str]:
    """Those that are plain small letters with no subscript."""
    summands = [x.parts[0] if x.kind is Kind.NEGATED else x for x in (node.parts if node.kind is Kind.SUM else [node])]
    letters = {x.base.text for x in summands if x.base.kind is Kind.LETTER and x.below is EMPTY}
    return set(filter(_is_plain_and_small, letters))


def _with_step_above(points: Sequence[Node]) -> set[str]:
    return {point.base.text for point in points if point.above.letters and point.above.letters <= _STEPS}


class _Surveyor:
    def __init__(self, survey: Survey) -> None:
        self._found = survey

    def visit(self, node: Node, want: Want) -> None:
        match node.kind:
            case Kind.LETTER | Kind.WORD | Kind.SCRIPTED | Kind.PRODUCT:
                self._product(node.factors, want)
            case Kind.RELATION if node.text in INEQUALITIES:
                self._all(node.parts, Want.SCALAR)
            case Kind.RELATION if node.text == r"\in":
                self._product(node.parts[0].items[:1], Want.ANYTHING)
                self.visit(node.parts[1], Want.SCALAR if node.parts[1].kind is Kind.FENCE else Want.ANYTHING)
            case Kind.RELATION if node.text == r"\parallel":
                self._all(node.parts, Want.ARRAY if all(map(name_of, node.parts)) else Want.ANYTHING)
            case Kind.RELATION if node.text in (r"\mid", r"\sim"):
                self.visit(node.parts[0], want)
                self.visit(node.parts[1], Want.ANYTHING)
            case Kind.RELATION | Kind.SUM:
                if node.kind is Kind.SUM and node.parts[0].text == "1":
                    self._found.numbers |= _plain_summands(node) & _USUAL_SHARES
                self._all(node.parts, Want.SCALAR if any(map(_is_plainly_scalar, node.parts)) else want)
            case Kind.FENCE | Kind.GRID if found := general_item([x for part in node.parts for x in part.items]):
                self._found.bound.add(found[0])
                self._found.sizes |= _counts_in(found[2])
                self.visit(found[1], Want.ANYTHING)
            case Kind.FENCE:
                self._found.words.add(node.text)
                if node.text == "||":
                    self._found.barred.add(node.parts[0].outline)
                self._all(node.parts, {"‖‖": Want.ARRAY, "⟨⟩": Want.ARRAY, "||": Want.ANYTHING}.get(node.text, want))
            case Kind.FRACTION:
                is_derivative = node.parts[1].factors[0].base.text in (r"\partial", "d") and node.parts[1].parts
                if is_derivative:
                    self._found.variables |= {factor.base.text for factor in node.parts[1].factors}
                else:
                    self._found.divisors.update(name_of(x) or x.text for x in node.parts[1].walk() if x.letters)
                self.visit(node.parts[0], Want.ANYTHING if is_derivative else want)
                self.visit(node.parts[1], Want.ANYTHING if is_derivative else Want.SCALAR)
            case Kind.QUANTIFIED if node.parts[0].text == r"\in" and range_of(node.parts[0].parts[1]):
                self._found.bound |= node.parts[0].parts[0].letters
                self._all(node.parts, Want.ANYTHING)
            case Kind.LAYERS:
                self._found.chains.add(key_of(node.parts[0]))
                self._all(node.parts, Want.ARRAY)
            case Kind.BINOMIAL:
                self._found.sizes |= _counts_in(node.parts[1])
                self._all(node.parts, Want.SCALAR)
            case Kind.ROOT:
                self._all(node.parts, Want.SCALAR)
            case Kind.INFIX:
                self._all(node.parts, Want.ARRAY)
            case Kind.BRACED:
                self.visit(node.parts[0], want)
            case Kind.CALL:
                self._all(node.parts[:1], Want.ANYTHING)
                has_points = node.text.startswith(("minim", "subgr", "gaussian", "independent"))
                self._all(node.parts[1:], Want.ANYTHING if has_points else Want.SCALAR)
            case _:
                self._all(node.parts, want if node.kind is Kind.NEGATED else Want.ANYTHING)

    def _all(self, nodes: Sequence[Node], want: Want) -> None:
        for node in nodes:
            self.visit(node, want)

    def _product(self, factors: Sequence[Node], want: Want) -> None:
        transposed = [is_transposed(factor) for factor in factors]
        has_words = any(factor.base.kind is Kind.WORD and factor.base.text not in OVER_AN_INDEX for factor in factors)
        is_all_scalars = want is Want.SCALAR and not any(transposed) and not has_words
        for place, factor in enumerate(factors):
            before = factors[place - 1] if place else EMPTY
            after = factors[place + 1] if place + 1 < len(factors) else EMPTY
            if after is not EMPTY and transposed[place + 1] and _is_at_a_time(factor, after):
                own = Want.ARRAY
            elif transposed[place] and _is_at_a_time(before, factor):
                own = Want.SCALAR
            elif transposed[place] or before.base.text.lower() in _OF_MATRICES:
                own = Want.ARRAY
            elif place and transposed[place - 1] and after.base.kind is Kind.LETTER and _is_capital_letter(factor):
                self._found.forms.add(key_of(factor))
                own = Want.ANYTHING
            elif before.kind is Kind.SLASH:
                own = Want.SCALAR
            elif before.base.text in MARKS and operator_of(before, factor):
                own = Want.SCALAR if is_all_scalars else Want.ANYTHING
            elif is_brackets(factor) and before.base.kind is Kind.LETTER and not transposed[place - 1]:
                own = Want.ANYTHING
            elif is_all_scalars or (after is not EMPTY and factor.kind is Kind.FRACTION):
                own = Want.SCALAR
            elif after is EMPTY and place and factor.base.text in _USUAL_SHARES and factor.below is EMPTY:
                own = Want.ANYTHING
            elif after is EMPTY:
                own = want if want is Want.ARRAY or len(factors) == 1 else Want.ANYTHING
            else:
                is_small = factor.base.kind is Kind.LETTER and not is_capital(factor.base.text)
                is_coefficient = is_small and not any(transposed[: place + 2]) and not is_set_as_array(factor.base.text)
                is_called = is_brackets(after) and all(part.kind is Kind.LETTER for part in after.base.parts)
                is_coefficient = is_coefficient and not is_called and after.kind not in (Kind.SLASH, Kind.TIMES)
                own = Want.SCALAR if is_coefficient else Want.ANYTHING
            self._factor(factor, own, after)

    def _factor(self, factor: Node, want: Want, after: Node) -> None:
        found, base = self._found, factor.base
        if base.text in MARKS and operator_of(factor, after):
            found.averages.add(base.text)
            self._steps(factor.below)
            return
        if base.text in FILTRATIONS and found.averages and not is_brackets(after) and factor.below is not EMPTY:
            self._steps(factor.below)
            return
        if base.text == NORMAL[0] and is_brackets(after):
            return
        if after.text == "!":
            found.sizes |= _counts_in(factor)
        if base.kind is Kind.WORD:
            found.words.add(base.text)
        if base.kind is Kind.WORD and base.text in OVER_AN_INDEX and not is_over_values(factor):
            self._range(factor)
            return
        exponent = without_transpose(split_superscript(factor.above)[1])
        if exponent is not EMPTY and not is_transpose(exponent) and not iterate_in(exponent):
            if is_arithmetic(exponent):
                found.exponents |= exponent.letters - {"t"} if base.is_letter("e") else exponent.letters
            self.visit(exponent, Want.ANYTHING if base.is_letter("e") else Want.SCALAR)
            if exponent.kind is Kind.NUMBER and base.kind is Kind.LETTER and not is_capital(base.text):
                want = Want.SCALAR
            if exponent.text == "2":
                found.numbers |= _plain_summands(base.parts[0] if is_brackets(factor) and base.parts else factor)
            elif not base.is_letter("e") and any(x.kind in (Kind.FRACTION, Kind.SLASH) for x in exponent.walk()):
                found.numbers |= {x for x in exponent.letters if _is_plain_and_small(x)}
        if exponent.is_letter("T") and _is_plainly_scalar(
            base.parts[0] if is_brackets(factor) and base.parts else base
        ):
            found.exponents.add("T")
        if base.kind is Kind.LETTER or (base.kind is Kind.WORD and base.text.isalnum()):
            self._letter(factor, exponent, want, after)
        elif base.kind is not Kind.WORD:
            if base.text in ("‖‖", "⟨⟩"):
                self._metric(factor.below)
            is_entry = base.text in ("()", "[]") and factor.below is not EMPTY and is_arithmetic(factor.below)
            found.entries |= {x for x in factor.below.letters if is_entry and len(x) == 1 and x.islower()}
            self.visit(base, Want.ANYTHING if factor.below is not EMPTY else want)
        elif base.text == r"\partial" and factor.below.is_letter("i", "j", "k"):
            found.entries.add(factor.below.text)
        elif base.text == r"\nabla":
            found.variables |= {r"\nabla", *[item.base.text for item in factor.below.items]}
            found.gradients.add(key_of(after))
            found.points |= _with_step_above(factor.below.items)
            self.visit(factor.below, Want.ANYTHING)

    def _metric(self, below: Node) -> None:
        """The subscript of a norm or an inner product."""
        found = self._found
        found.metrics.add(below.outline)
        if below.text in ("F", "op"):
            found.words.add("F")
        elif is_weight(below):
            weights = survey_of(below)
            found.positions |= weights.positions
            found.subscripts |= weights.subscripts
            found.arrays.update(filter(is_capital, weights.stems))

    def _steps(self, below: Node) -> None:
        """The subscript of an expectation or a filtration."""
        if is_arithmetic(below) and below.letters <= _STEPS:
            self._found.subscripts |= below.letters
        elif below.kind is Kind.RELATION and below.text != r"\in":
            self.visit(below, Want.ANYTHING)

    def _letter(self, factor: Node, exponent: Node, want: Want, after: Node) -> None:
        found, key = self._found, key_of(factor)
        found.stems.add(key)
        if _is_capital_letter(factor.below) and factor.below.below is EMPTY and factor.below.above.text in ("", "c"):
            found.supports.add(factor.below.base.text + factor.below.above.text)
        if want is not Want.ANYTHING:
            (found.scalars if want is Want.SCALAR else found.arrays).add(key)
        if factor.above.is_word(r"\prime") and _is_capital_letter(factor) and after.base.kind is Kind.LETTER:
            found.arrays.add(key.replace("_prime", ""))
        if factor.base.text in ("I", "I_bf", "ones"):
            found.sizes |= factor.below.letters
        elif factor.base.kind is Kind.WORD:
            self.visit(factor.below, Want.ANYTHING)
        is_operation = factor.base.kind is Kind.WORD and bool(notations_for(factor))
        for position in (factor.below, iterate_in(exponent) or (EMPTY if is_transpose(exponent) else exponent)):
            if position.letters and is_arithmetic(position) and not is_operation:
                found.positions |= {(f"{stem_of(factor)}_", letter) for letter in position.letters}
                found.subscripts |= position.letters if position is not exponent else set()
                found.stepped |= position.letters if position.kind is Kind.SUM and position is not exponent else set()
        has_subscript = factor.below.kind in (Kind.LETTER, Kind.SUM) and is_arithmetic(factor.below)
        if has_subscript != bool(iterate_in(exponent)) and (has_subscript or factor.below is EMPTY):
            found.numbered_once.add(key)
        if len(factor.below.items) == 2 and any(item.is_word(*WHOLE_SIDE) for item in factor.below.items):
            found.entries |= factor.below.letters & USUAL_INDICES
        if is_bracketed_index(after):
            found.arrays.add(key)
            found.entries |= after.base.letters
        if is_brackets(after):
            inside = after.base.parts
            found.points |= _with_step_above(inside if factor.base.kind is Kind.LETTER else ())
            found.entries |= after.base.letters if after.base.letters <= {"i", "j"} else set()
            label = factor.below
            if (label.base.is_letter("i", "j") and label.below is not EMPTY) or label.base.is_letter(*_USUAL_DRAWS):
                found.drawn.add(label.base.text)
                self.visit(label, Want.SCALAR)
            argument = inside[0].text if len(inside) == 1 and inside[0].kind is Kind.LETTER else ""
            found.calls |= set() if key in REMAINDERS else {(key, argument)}
        else:
            found.uncalled.add(key)
        if factor.base.text in INCREMENTS:
            is_operand = factor.text == "d" and after.base.kind is Kind.WORD and bool(notations_for(after))
            if factor.kind is Kind.LETTER and (after.base.kind is Kind.LETTER or is_brackets(after) or is_operand):
                found.increments.add((factor.text, after.base.text if after.base.kind is Kind.LETTER else ""))
            else:
                found.alone.add(factor.base.text)

    def _range(self, operator: Node) -> None:
        below = operator.below
        if selection := selection_of(operator):
            self._selection(selection)
            return
        running = set(running_letters(operator))
        for item in below.items:
            if item.kind is Kind.RELATION and item.parts[1].is_letter(*USUAL_INDICES) and item.text != "=":
                self._found.subscripts |= item.letters  # In `j < i`, i is an index too.
                running |= {"j"} & item.letters if item.parts[0].is_letter("i") else set()
        self._found.bound |= running
        sets = [item.parts[1] for item in below.items if item.text == r"\in" and name_of(item.parts[1])]
        self._found.sizes |= (_counts_in(below) | _counts_in(operator.above)) - running - set(map(name_of, sets))
        self._found.ranges.add(sets[0].outline if sets else "")

    def _selection(self, selection: Selection) -> None:
        found = self._found
        found.bound.update(selection.letters)
        found.sizes.update(*map(_counts_in, selection.ends))
        found.ranges.update(home.outline for home, _ in selection.homes)
        if selection.conditions or selection.ends != (EMPTY, EMPTY) or not all(x for _, x in selection.homes):
            found.ranges.add("")
        self._all(selection.conditions, Want.ANYTHING)


def _counts_in(end: Node) -> frozenset[str]:
    """`n_A` and `T_1` are one size each, and A is none."""
    if end.kind is Kind.SCRIPTED and end.base.kind is Kind.LETTER and (name := name_of(end)):
        return frozenset([name])
    return frozenset().union(*map(_counts_in, end.parts)) if end.parts else end.letters
