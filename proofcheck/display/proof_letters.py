"""The formulas of a proof in the claim's own letters and words, without what the prover's substitutions leave."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import chain

from proofcheck.core.kernel.formulas import FALSE, conjuncts, is_negation
from proofcheck.core.lowering import Sequent
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import ONE, SYMBOLS, ZERO, Term, bind, free_symbols, instantiate, node, subterms, unused
from proofcheck.display.by_hand import by_hand, factors_of, is_linear_size
from proofcheck.display.kernel_terms import RangePrinter, as_on_paper
from proofcheck.display.latex import Typesetter
from proofcheck.display.lettering import letter

_INDICES, _SCALARS, _VECTORS, _MATRICES, _SIZES = "ijklsrpq", "stcrab", "vuzwyx", "QZVRSMB", "npqr"


class Letters:
    def __init__(self, goal: Sequent, formula: Term, names: Mapping[Term, str]) -> None:
        """The goal has been proved as that formula. `names` are the author's, for parts of the goal."""
        self._written = dict.fromkeys(subterms(goal.statement, *goal.given))
        self._symbols = [part for part in self._written if part.op in SYMBOLS]
        self._free = {symbol.data for part in (goal.statement, *goal.given) for symbol in part.free}
        self._taken = {*names.values(), *[symbol.data for symbol in self._symbols]}
        self._nonzero = {factor for part in conjuncts(formula.args[0]) for factor in _not_zero(part)}
        self._named = names
        self.choices: dict[Term, Term] = {}
        """A letter for each symbol that lowering has brought in for a choice of basis."""
        for symbol in free_symbols(formula):
            if symbol.data not in self._taken and symbol.op in ("var", "family", "sequence"):
                self.choices[symbol] = self._new(symbol, _MATRICES, ())
                self._taken.add(self.choices[symbol].data)
        self.text, self.latex = RangePrinter(goal, names), Typesetter(names)
        # As in the statement, its symbols have the first right to their letters, and a chain's widths the last.
        for symbol in sorted(self._symbols, key=lambda each: each.op == "widths"):
            self.latex(symbol)
        self.tidy: Callable[[Term], Term] = cache(self._tidy)

    def letter_for(self, symbol: Term, around: Iterable[Term]) -> Term:
        """A symbol like this one that is in none of the terms around it: the claim's own, if one fits."""
        busy = self._free | {each.data for term in around for each in term.free}
        if symbol.op == "index":
            symbol = symbol.with_args(*map(canonical, symbol.args))
        fitting = [each for each in self._symbols if each.data not in busy and _alike(each, symbol)]
        if fitting and (symbol.op == "index" or symbol in fitting):
            return symbol if symbol in fitting else fitting[0]
        is_plain = letter(symbol.data) and "_" not in symbol.data and (symbol.op != "index" or "'" not in symbol.data)
        if is_plain and symbol.data not in busy | self._taken:
            return symbol
        return self._new(symbol, _alphabet(symbol), busy)

    def for_any(self, symbol: Term, around: list[Term]) -> tuple[Term, Term]:
        """The letter that is let, and what the symbol is in terms of it.

        The kernel's induction steps from t - 1 to t, and a recurrence from t to t + 1."""
        own = self.letter_for(symbol, around)
        if symbol.op == "index" and own not in self._written:
            earlier = self.letter_for(symbol.with_args(*[end - 1 for end in symbol.args]), around)
            if earlier in self._written:
                return earlier, earlier + 1
        return own, own

    def _new(self, symbol: Term, alphabet: str, busy: Iterable[str]) -> Term:
        taken = self._taken.union(busy)
        name = next(name for name in chain(alphabet, unused(f"{alphabet[0]}_", taken)) if name not in taken)
        return node(symbol.op, *symbol.args, data=name)

    def _tidy(self, formula: Term) -> Term:
        @cache
        def visit(term: Term) -> Term:
            if term in self._written:
                return term
            if term.op in SYMBOLS:
                return term.with_args(*map(canonical, term.args)) if term.op == "index" else term
            if is_linear_size(term):
                return canonical(term)
            return as_on_paper(term.with_args(*map(visit, term.args)), self._named)

        plain = visit(self._with_bound_letters(formula, [formula]))
        return visit(by_hand(plain, self._written, self._nonzero, self._named))

    def _with_bound_letters(self, formula: Term, around: list[Term]) -> Term:
        @cache
        def visit(term: Term) -> Term:
            if term in self._written or term.op in SYMBOLS:
                return term
            if term.op != "bind" or term.args[0].op == "outcome":
                return term.with_args(*map(visit, term.args))
            own = self.letter_for(term.args[0], [*around, term])
            return bind(own, self._with_bound_letters(instantiate(term, own), [*around, own]))

        return visit(formula)

    def written_out(self, formula: Term) -> dict[str, str]:
        """Its `text` and `latex`. A symbol stands for the statement that it is let."""
        if formula is FALSE:
            return {"text": "contradiction", "latex": r"\text{contradiction}"}
        text, latex = self.text(formula), self.latex(formula)
        if formula.op == "index":
            low, high = formula.args
            text += f" from {self.text(low)} to {self.text(high)}"
            latex += rf" \in \{{{self.latex(low)}, \ldots, {self.latex(high)}\}}"
        return {"text": text, "latex": latex}


def _alike(first: Term, second: Term) -> bool:
    def sides(symbol: Term) -> list[Term]:
        return [canonical(side) if is_size(side) else side for side in symbol.args]

    return first.op == second.op and sides(first) == sides(second)


def _alphabet(symbol: Term) -> str:
    if symbol.op == "index" or is_size(symbol):
        return _INDICES if symbol.op == "index" else _SIZES
    if symbol.op != "var":
        return _MATRICES
    return _SCALARS if is_scalar(symbol) else _VECTORS if shape(symbol)[1] is ONE else _MATRICES


def _not_zero(formula: Term) -> list[Term]:
    """The factors of a scalar that the formula says is not zero."""
    if formula.op == "lt" and formula.args[0] is ZERO:
        return factors_of(formula.args[1])
    if is_negation(formula) and formula.args[0].op == "eq" and formula.args[0].args[1] is ZERO:
        return factors_of(formula.args[0].args[0])
    return []
