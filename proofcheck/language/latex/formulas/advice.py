"""Sorts for all the letters of a problem at once, for when their first guesses do not fit together.

The search changes one guess at a time, and so gets lost where several are wrong. This looks at sums, products and
transposes alone, and takes no notice of sizes or of what it does not know. An attempt still decides what fits.
"""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.language.latex.formulas.calculus import is_derivative
from proofcheck.language.latex.formulas.chance_marks import operator_of
from proofcheck.language.latex.formulas.functions import is_usual_function
from proofcheck.language.latex.formulas.knowledge import Sort
from proofcheck.language.latex.formulas.names import (
    INCREMENTS,
    iterate_in,
    name_of,
    split_superscript,
    without_transpose,
)
from proofcheck.language.latex.formulas.network import (
    ANY,
    COLUMN,
    DOT,
    MATRIX,
    ROW,
    SAME,
    SCALAR,
    TIMES,
    TRANSPOSED,
    UNFINISHED,
    Network,
)
from proofcheck.language.latex.formulas.notations import CALL_BRACKETS, is_transpose
from proofcheck.language.latex.formulas.problem import Problem
from proofcheck.language.latex.formulas.survey import INEQUALITIES, OVER_AN_INDEX, is_brackets, is_transposed, key_of
from proofcheck.language.latex.formulas.symbols import IDENTITIES, firmness, likely_sorts
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, joined, scripted

_BITS = {Sort.SCALAR: SCALAR, Sort.SIZE: SCALAR, Sort.INDEX: SCALAR, Sort.VECTOR: COLUMN, Sort.ONES: COLUMN}
_BITS |= {Sort.ROWS: COLUMN, Sort.COLUMNS: COLUMN, Sort.ROW: ROW, Sort.MATRIX: MATRIX, Sort.SQUARE: MATRIX}
_BITS |= {Sort.IDENTITY: MATRIX}
_VALUES = {SCALAR: Sort.SCALAR, COLUMN: Sort.VECTOR, MATRIX: Sort.MATRIX}
_RARITY = {Sort.MATRIX: 4, Sort.ROW: 4, Sort.SCALAR: 2}
_SHOWN = 3
"""The firmness of a letter that is set or used as a vector or a matrix."""
_TO_SCALARS = frozenset(["tr", "trace", "det", "rank"])
_OF_SCALARS = frozenset(["log", "ln", "exp", "sin", "cos", "max", "min"])


def advice_for(problem: Problem) -> dict[str, Sort]:
    """By name or key, with `()` after that of a function. It is empty if it has nothing new to say."""
    return _Adviser(problem).advice()


class _Adviser:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._network = problem, Network()
        self._numbered = {stem for stem, _ in problem.survey.positions}
        self._parts: dict[str, int] = {}
        self._guesses: dict[str, tuple[int, Sequence[Sort]]] = {}
        """How firm each is, and its options."""
        self._usually_scalar: list[int] = []

    def advice(self) -> dict[str, Sort]:
        network, problem = self._network, self._problem
        self._of(problem.formula)
        if not network.settle():
            return {}
        for meaning in problem.by_name.values():
            left = meaning.definition.left
            own = self._part(self._name(left.factors[0]) + "()" * bool(meaning.parameters))
            network.require(SAME, own, self._of(meaning.definition.right))
            network.settle()
        for hypothesis in problem.given:
            self._of(hypothesis)
            network.settle()
        ranked = sorted(self._guesses, key=lambda name: -self._guesses[name][0])
        found = self._chosen([name for name in ranked if self._guesses[name][0] >= _SHOWN])
        for part in self._usually_scalar:
            network.choose(part, SCALAR)
        others, before = [name for name in ranked if name not in found], network.sorts
        outcomes = []
        for order in (others, others[::-1]):  # One capital must not make matrices of many small letters.
            network.sorts = before
            outcomes.append((self._chosen(order), network.sorts))
        chosen, network.sorts = min(outcomes, key=lambda outcome: self._price(outcome[0]))
        found |= chosen
        changed = {name for name, sort in found.items() if sort is not self._guesses[name][1][0]}
        flattens = any(self._guesses[name][0] >= _SHOWN and _BITS[found[name]] == SCALAR for name in changed)
        values = {name: _VALUES.get(network.sorts[part]) for name, part in self._parts.items() if name.endswith("()")}
        found |= {name: sort for name, sort in values.items() if sort}
        return found if (changed or any(values.values())) and not flattens else {}

    def _chosen(self, names: list[str]) -> dict[str, Sort]:
        found = {}
        for name in names:
            options = self._guesses[name][1]
            fitting = (sort for sort in options if self._network.choose(self._parts[name], _BITS[sort]))
            found[name] = next(fitting, options[0])
        return found

    def _price(self, sorts: dict[str, Sort]) -> int:
        """Small letters are often vectors, and seldom matrices or rows."""
        guesses = [(sort, *self._guesses[name]) for name, sort in sorts.items()]
        return sum(firm * _RARITY.get(sort, 1) for sort, firm, options in guesses if sort is not options[0])

    def _part(self, name: str, sorts: int = ANY) -> int:
        if name not in self._parts:
            self._parts[name] = self._network.part(sorts)
        return self._parts[name]

    def _name(self, letter: Node) -> str:
        key, name = key_of(letter), name_of(letter) or ""
        is_its_own = key not in self._numbered or (
            name in self._problem.known.declared and key not in self._problem.known.declared
        )
        return name if is_its_own or name in self._problem.sizes else key

    def _restricted(self, part: int, sorts: int) -> int:
        self._network.require(SAME, part, self._network.part(sorts))
        return part

    def _alike(self, nodes: Sequence[Node]) -> int:
        first, *others = [self._of(node) for node in nodes] or [self._network.part()]
        for other in others:
            self._network.require(SAME, first, other)
        return first

    def _of(self, node: Node) -> int:
        """The part that it is."""
        network = self._network
        if node.kind is Kind.SUM or (node.kind is Kind.RELATION and node.text in ("=", ":=", r"\succeq", r"\preceq")):
            return self._alike(node.parts)
        if node.kind in (Kind.NEGATED, Kind.BRACED):
            return self._of(node.parts[0])
        if node.kind is Kind.RELATION and node.text in INEQUALITIES:
            self._usually_scalar.append(part := self._alike(node.parts))
            return part if any(side.text == "0" for side in node.parts) else self._restricted(part, SCALAR)
        if node.kind in (Kind.RELATION, Kind.CONNECTIVE, Kind.QUANTIFIED, Kind.CALL, Kind.LIST, Kind.EMPTY):
            for inner in node.parts[:1] if node.text == r"\in" else node.parts if node.kind is not Kind.CALL else ():
                self._of(inner)
            return network.part()
        whole, place, rule = None, 0, TIMES
        while place < len(node.factors):
            factor = node.factors[place]
            if factor.kind is Kind.TIMES:
                place, rule = place + 1, DOT
                continue
            own, taken = self._factor(node.factors[place:])
            if whole is not None:
                network.require(rule, whole, own, own := network.part(UNFINISHED))
            whole, place, rule = own, place + taken, TIMES
        return network.part() if whole is None else self._restricted(whole, ANY) if node.parts else whole

    def _factor(self, factors: Sequence[Node]) -> tuple[int, int]:
        """The part, and how many factors it takes up."""
        network, factor = self._network, factors[0]
        base, after = factor.base, factors[1] if len(factors) > 1 else EMPTY
        has_brackets = after.base.kind is Kind.FENCE and after.base.text in CALL_BRACKETS
        if factor.kind is Kind.SLASH:
            self._usually_scalar.append(divisor := self._of(after))
            return divisor, 2
        operator = operator_of(factor, after)
        if operator == "expectation" or (base.text in OVER_AN_INDEX and factor.below is not EMPTY):
            return network.part(SCALAR), 1
        if base.text.lower() in _TO_SCALARS and has_brackets or operator in ("probability", "indicator"):
            self._of(after.base)
            return network.part(SCALAR), 1 + has_brackets
        if base.text in _OF_SCALARS and after is not EMPTY:
            self._usually_scalar.append(part := self._alike(after.base.parts if has_brackets else [after]))
            return part, 2
        if factor.is_word(r"\nabla") and len(factors) > 2 and is_brackets(factors[2]) and factors[2].base.parts:
            gradient = self._of(factors[2].base.parts[0])
            return self._raised(self._raised(gradient, after.above), factors[2].above), 3
        if (
            operator
            or (base.kind is Kind.WORD and not base.text.isalnum())
            or (base.kind is Kind.FRACTION and is_derivative(base))
        ):
            return network.part(), len(factors)
        if base.kind in (Kind.LETTER, Kind.WORD):
            return self._named(factor, after)
        if factor.below is not EMPTY and base.text not in ("‖‖", "⟨⟩"):
            return network.part(), 1
        return self._raised(self._unnamed(base), factor.above), 1

    def _unnamed(self, base: Node) -> int:
        network = self._network
        if base.kind is Kind.NUMBER:
            return network.part(ANY if base.text == "0" else SCALAR)
        if base.kind is Kind.FRACTION:
            self._restricted(self._of(base.parts[1]), SCALAR)
            return self._of(base.parts[0])
        if base.kind is Kind.ROOT:
            self._usually_scalar.append(part := self._of(base.parts[0]))
            return part
        if base.kind is Kind.FENCE and base.text not in CALL_BRACKETS:
            self._alike(base.parts)
            return network.part(SCALAR)
        if base.kind in (Kind.FENCE, Kind.SUM, Kind.NEGATED) and (base.kind is not Kind.FENCE or len(base.parts) == 1):
            return self._of(base.parts[0] if base.kind is Kind.FENCE else base)
        return network.part(ANY - SCALAR if base.kind is Kind.GRID else ANY)

    def _raised(self, part: int, above: Node) -> int:
        if above is EMPTY:
            return part
        if is_transpose(above):
            self._network.require(TRANSPOSED, part, transposed := self._network.part())
            return transposed
        is_power = above.kind in (Kind.NUMBER, Kind.NEGATED, Kind.FRACTION)
        return self._restricted(part, SCALAR | MATRIX) if is_power else part if above.letters else self._network.part()

    def _named(self, factor: Node, after: Node) -> tuple[int, int]:
        problem, network = self._problem, self._network
        labels, operation = split_superscript(factor.above)
        marks = factor.above.factors[: len(labels)]
        if labels and labels[-1] in ("prime", "dagger") and not problem.is_known(name_of(factor) or ""):
            return network.part(), 1 + (is_usual_function(factor.base.text) and is_brackets(after))
        if iterate_in(position := without_transpose(operation)):
            marks, operation = (*marks, position), EMPTY if position is operation else operation.parts[1]
        letter = scripted(factor.base, factor.below, joined(Kind.PRODUCT, marks))
        name, key = self._name(letter), key_of(letter)
        declared, meaning = problem.declared(name_of(letter) or "", key), problem.by_name.get(name_of(letter) or "")
        meaning = meaning or problem.by_stem.get(key[:-1])
        if (
            factor.base.text in INCREMENTS
            and not declared
            or factor.base.text == "e"
            and operation is not EMPTY
            and not is_transposed(factor)
        ):
            return network.part(SCALAR if factor.base.text != "Delta" else ANY), 1
        if is_brackets(after) and self._is_applied(letter, after, bool(meaning and meaning.parameters)):
            for argument, parameter in zip(after.base.parts, meaning.parameters if meaning else (), strict=False):
                network.require(SAME, self._of(argument), self._part(parameter))
            if not meaning:
                self._of(joined(Kind.LIST, after.base.parts))
                stated = declared and (declared.values if declared.sort is Sort.FUNCTION else declared)
                self._part(f"{name}()", _BITS.get(stated.sort, ANY) if stated else ANY)
            return self._raised(self._raised(self._part(f"{name}()"), operation), after.above), 2
        is_identity = factor.base.text in IDENTITIES and not problem.has_scalar_capitals
        is_counted = name in problem.sizes or name in problem.survey.bound
        sorts = _BITS.get(declared.sort, ANY) if declared else MATRIX if is_identity else SCALAR if is_counted else ANY
        part = self._part(name, ANY if meaning else sorts)
        if sorts == ANY and not meaning and not declared and name not in self._guesses:
            options = likely_sorts(problem, name, key, may_count=not key.endswith("_"))
            is_entry = key.endswith("_") and key[:-1] in problem.survey.stems and key not in problem.survey.arrays
            self._guesses[name] = firmness(problem, name, key, options[0]), [Sort.SCALAR] * is_entry + options
        return self._raised(part, operation), 1

    def _is_applied(self, letter: Node, brackets: Node, has_parameters: bool) -> bool:
        problem, inside = self._problem, brackets.base.parts
        declared = problem.declared(name_of(letter) or "", key_of(letter))
        if has_parameters or len(inside) != 1 or name_of(inside[0]) or inside[0].kind is Kind.NUMBER:
            return True
        if declared:
            return declared.sort is Sort.FUNCTION
        is_usual = (
            is_usual_function(letter.base.text) or letter.base.kind is Kind.WORD or letter.below.kind is Kind.WORD
        )
        return is_usual and key_of(letter) not in problem.survey.uncalled
