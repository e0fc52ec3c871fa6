"""What a mark means throughout one paper, where a single formula cannot tell: `x^k`, a prime, `E(...)`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.language.latex.formulas.chains import chains_of
from proofcheck.language.latex.formulas.names import NAMING_PRIME, is_capital
from proofcheck.language.latex.formulas.notations import is_transpose
from proofcheck.language.latex.formulas.respelling import PRIME, TWO_OR_E, as_position, named_gradient
from proofcheck.language.latex.formulas.survey import is_brackets
from proofcheck.language.latex.formulas.syntax import EMPTY, Chain, Kind, Node, is_step_from, joined
from proofcheck.language.latex.model import Display, Document, Formula, Prose, Words, as_written

_COUNTERS = frozenset([*"ijklmnrst", "ell", "tau", "nu"])
_LAST_STEPS = frozenset("KNT")
_USUAL_EXPONENTS = frozenset([*"abcdijklmnpqstHKNT", "alpha", "beta", "gamma", "ell"])
_USUAL_RATES = frozenset([*"acqrt", "beta", "gamma", "delta", "epsilon", "kappa", "rho", "omega"])
_USUAL_ITERATES = frozenset("dfgsuvwxyz")
_USUAL_FUNCTIONS = frozenset([*"fghFG", "phi", "varphi", "psi", "sigma", "ell", "Phi"])
_TOP = Node(Kind.WORD, r"\top")
# A display is parsed ahead of its turn only if its text may show a habit.
_TELLING = re.compile(r"\^\{?(?:[A-SU-Za-z]|\\(?!top|ast|star|dag|math|text|infty|frac))|'|\\prime|\\nabla|E")
_TRANSPOSE = re.compile(r"\\top|\\intercal|(?<![}\d])\^\{?T(?![-+])")
_BASE_TWO = re.compile(r"log[^.]*\bbase[- ]*(?:2|two)\b|\bbase[- ]*(?:2|two) log|\bmeasured in bits\b")
_TEXTS = (Words, Formula)


class Habits:
    """It rewrites the paper's formulas to a spelling that is not ambiguous. They keep their tokens."""

    def __init__(self, document: Document) -> None:
        texts = {x: "".join([token.text for row in x.rows for token in row.tokens]) for x in document.displays()}
        self._parsed = {display: chains_of(display) for display, text in texts.items() if _TELLING.search(text)}
        seen = _Evidence()
        for chains in self._parsed.values():
            seen.take(chains)
        self._raised = seen.raised()
        """Each letter that is numbered or labelled from above, with the letters that do so."""
        self._gradients = {name for name, count in seen.gradients.items() if count > 1}
        transposes = sum(len(_TRANSPOSE.findall(text)) for text in texts.values())
        self._prime = PRIME
        if seen.transposing_primes > max(transposes, 1):
            self._prime = _TOP.text
        elif transposes > 1 and seen.has_primed_capitals and not seen.transposing_primes:
            self._prime = NAMING_PRIME
        self._has_plain_expectation = seen.is_e_an_operator and not seen.is_e_a_letter
        self._counts_bits = any(map(_speaks_of_base_two, document.root.walk()))
        self._has_any = any(
            (self._raised, self._gradients, self._prime != PRIME, self._has_plain_expectation, self._counts_bits)
        )

    def chains(self, display: Display) -> list[Chain]:
        """In place of `chains_of(display)`."""
        return self.rewritten(self._parsed.pop(display, []) or chains_of(display))

    def rewritten(self, chains: Sequence[Chain]) -> list[Chain]:
        if not self._has_any:
            return list(chains)
        return [
            replace(chain, sides=list(map(self._node, chain.sides)), conditions=self.rewritten(chain.conditions))
            for chain in chains
        ]

    def _node(self, node: Node, after: Node = EMPTY) -> Node:
        if node.kind is Kind.PRODUCT:
            parts = self._factors(node.parts)
            if len(parts) == 1:
                return parts[0]
        elif node.kind is Kind.SCRIPTED:
            below = self._node(node.below) if node.base.kind is not Kind.LETTER else node.below
            parts = (
                node.base if node.base.is_word("log") else self._node(node.base, after),
                below,
                self._above(node, after),
            )
        elif node.parts:
            parts = tuple(map(self._node, node.parts))
        elif node.is_letter("E") and self._has_plain_expectation and is_brackets(after):
            return Node(Kind.LETTER, "E_bb", (), node.tokens)
        elif node.is_word("log") and self._counts_bits and after is not EMPTY:
            return Node(Kind.SCRIPTED, "", (node, TWO_OR_E, EMPTY), node.tokens)
        else:
            return node
        return node if parts == node.parts else Node(node.kind, node.text, parts, node.tokens)

    def _factors(self, factors: Sequence[Node]) -> tuple[Node, ...]:
        found: list[Node] = []
        for factor, after in zip(factors, (*factors[1:], EMPTY), strict=True):
            factor = self._node(factor, after)
            is_named = factor.base.text in self._gradients and _is_numbered(factor) and not _is_a_point(after)
            if is_named and found and found[-1].is_word(r"\nabla"):
                found[-1] = named_gradient(found[-1], factor)
            else:
                found.append(factor)
        return tuple(found)

    def _above(self, node: Node, after: Node) -> Node:
        base, above = node.base, node.above
        if base.kind is not Kind.LETTER or above is EMPTY:
            return above
        *before, last = above.factors
        if last.is_word(PRIME) and self._prime != PRIME and self._is_prime_as_usual(base, before, after):
            last = Node(Kind.WORD, self._prime, (), last.tokens)
            above = joined(Kind.PRODUCT, [*before, last])
        numbering = self._raised.get(base.text)
        if numbering is None:
            return above if base.text != "e" else self._node(above)
        is_transposed = len(before) == 1 and is_transpose(last)
        position = before[0] if is_transposed else above
        if not _is_position(position, numbering):
            return above
        return joined(Kind.PRODUCT, [as_position(position), *[last] * is_transposed])

    def _is_prime_as_usual(self, letter: Node, before: Sequence[Node], after: Node) -> bool:
        is_derivative = letter.text in _USUAL_FUNCTIONS and is_brackets(after) and len(after.base.parts) == 1
        if (is_derivative and not is_capital(letter.text)) or any(mark.is_word(PRIME) for mark in before):
            return False
        return (
            is_capital(letter.text) and not is_derivative
            if self._prime == NAMING_PRIME
            else letter.text not in "ijklst"
        )


def _speaks_of_base_two(block: object) -> bool:
    pieces = block.pieces if isinstance(block, Prose) else ()
    if not any(isinstance(x, Words) and ("base" in x.text or "bits" in x.text) for x in pieces):
        return False
    text = "".join(x.text if isinstance(x, Words) else as_written(x.tokens) for x in pieces if isinstance(x, _TEXTS))
    return bool(_BASE_TWO.search(text))


def _is_numbered(letter: Node) -> bool:
    return letter.base.kind is Kind.LETTER and letter.below is not EMPTY


def _is_a_point(brackets: Node) -> bool:
    return is_brackets(brackets) and all(
        x.base.kind is Kind.LETTER and not is_capital(x.base.text) for x in brackets.base.parts
    )


def _is_position(above: Node, numbering: frozenset[str]) -> bool:
    if above.kind is Kind.NUMBER:
        return above.text in ("0", "1") and not numbering.isdisjoint(_COUNTERS)
    if above.kind not in (Kind.LETTER, Kind.SUM, Kind.SCRIPTED, Kind.PRODUCT) or above.is_letter("T", "H"):
        return False
    is_whole = all(part.kind not in (Kind.FRACTION, Kind.SLASH, Kind.WORD) for part in above.walk())
    return is_whole and not above.letters.isdisjoint(numbering)


def _counter_above(letter: Node) -> str:
    """The k of `x^k` and `x^{k+1}`."""
    above = letter.above
    if letter.base.kind is not Kind.LETTER or letter.base.text == "e":
        return ""
    if above.kind is Kind.LETTER:
        return above.text if above.text in _COUNTERS else ""
    return above.parts[0].text if is_step_from(above, *_COUNTERS) else ""


def _summands(node: Node) -> Iterator[Node]:
    for part in node.parts if node.kind is Kind.SUM else (node,):
        yield part.parts[0] if part.kind is Kind.NEGATED else part


class _Evidence:
    def __init__(self) -> None:
        self._iterates: set[tuple[str, str]] = set()
        """Each letter with a counter above it that can be no exponent."""
        self._labels: set[tuple[str, str]] = set()
        self._counted: set[tuple[str, str]] = set()
        """Each letter with any counter above it."""
        self._plain: set[str] = set()
        """The letters that also stand without a superscript."""
        self.gradients: Counter[str] = Counter()
        r"""For each numbered letter after `\nabla`: how much more often it has no point than it has one."""
        self.transposing_primes = 0
        self.has_primed_capitals = self.is_e_an_operator = self.is_e_a_letter = False

    def take(self, chains: Sequence[Chain]) -> None:
        for chain in chains:
            if chain.signs and chain.sides[0].factors:
                self._left_side(chain.sides[0], chain.signs[0].text, chain.sides[1])
            for side in chain.sides:
                self._visit(side, EMPTY, EMPTY)

    def raised(self) -> dict[str, frozenset[str]]:
        counters = frozenset(counter for _, counter in self._iterates)
        names = {name for name, _ in self._iterates}
        for name, counter in self._counted:
            is_usual = name in _USUAL_ITERATES or not (name in self._plain or name in _USUAL_RATES)
            if counter in counters and is_usual:
                names.add(name)
        found = {name: _COUNTERS | _LAST_STEPS for name in names}
        for name, label in self._labels:
            found[name] = found.get(name, frozenset()) | {label}
        return found

    def _left_side(self, left: Node, sign: str, right: Node) -> None:
        """An update such as `x^{k+1} = x^k - g`, or a name that is defined, as in `V^\\pi(s) = ...`."""
        head, *rest = left.factors
        if (
            head.base.kind is not Kind.LETTER
            or not all(map(is_brackets, rest))
            or sign not in ("=", ":=", r"\gets", r"\in")
        ):
            return
        name, counter = head.base.text, _counter_above(head)
        if counter and head.above.kind is Kind.SUM and not rest:
            is_update = any(_counter_above(x) for x in _summands(right)) and right.kind is Kind.SUM
            if not (is_capital(name) or name in _USUAL_RATES) or (is_update and len(right.letters) > 2):
                self._iterates.add((name, counter))
        elif (
            head.above.kind is Kind.LETTER and name != "e" and (head.above.text not in _USUAL_EXPONENTS or sign == ":=")
        ):
            self._labels |= set() if head.above.is_letter("T", "H") else {(name, head.above.text)}

    def _visit(self, node: Node, before: Node, after: Node) -> None:
        base = node.base
        if base.kind is Kind.LETTER:
            self._letter(node, before, after)
        elif base.kind is Kind.PRODUCT:
            factors = (EMPTY, *base.parts, EMPTY)
            for place, factor in enumerate(base.parts):
                self._visit(factor, factors[place], factors[place + 2])
        else:
            self.is_e_an_operator |= base.text in ("Var", "Cov")
            if base.kind is Kind.FENCE or base.kind is Kind.GRID:
                self._fence(node, after)
            for part in base.parts:
                self._visit(part, EMPTY, EMPTY)

    def _letter(self, letter: Node, before: Node, after: Node) -> None:
        name = letter.base.text
        if letter.above is EMPTY:
            self._plain.add(name)
        elif counter := _counter_above(letter):
            self._counted.add((name, counter))
        elif letter.above.factors[-1].text == PRIME:
            self.has_primed_capitals |= is_capital(name)
            self.transposing_primes += after.base.text == name or (is_capital(name) and before.base.text == name)
        if before.text == r"\nabla" and letter.below is not EMPTY:
            self.gradients[name] += -1 if _is_a_point(after) else 0 if is_brackets(after) else 1
        if name == "E" and letter.below is EMPTY:
            is_conditional = any(part.text == r"\mid" for part in after.base.parts)
            self.is_e_an_operator |= after.base.text in ("[]", "{}") or is_conditional
            self.is_e_a_letter |= after.base.kind is not Kind.FENCE and after.base.kind is not Kind.GRID

    def _fence(self, fence: Node, after: Node) -> None:
        base = fence.base
        self.transposing_primes += fence.above.text == PRIME and base.text in ("()", "[]", "") and after is not EMPTY
        is_of_vectors = base.text in ("‖‖", "⟨⟩")
        if not is_of_vectors and (fence.above is EMPTY or base.text != "()"):
            return
        for part in base.parts:
            summands = list(_summands(part))
            for letter in summands:
                name, counter = letter.base.text, _counter_above(letter)
                if not counter or name in _USUAL_RATES and not (is_of_vectors and len(summands) == 1):
                    continue
                if is_capital(name):
                    is_iterate = is_of_vectors and any(
                        x.base.text == name and x.above.kind is Kind.WORD for x in summands
                    )
                else:
                    is_iterate = (
                        is_of_vectors or is_transpose(fence.above) or (len(summands) == 1 and fence.above.text == "2")
                    )
                if is_iterate:
                    self._iterates.add((name, counter))
