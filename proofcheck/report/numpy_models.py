"""NumPy source for a counterexample whose functions and sets are formulas. Each becomes a Python function."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from textwrap import indent

from proofcheck.core.printing import Printed
from proofcheck.core.signature import shape, sort_of
from proofcheck.core.symbols import index, var
from proofcheck.core.terms import ONE, Term
from proofcheck.report.numpy_source import NumpySource
from proofcheck.semantics.models.model import SEPARATOR
from proofcheck.semantics.models.translation import Modelled, symbol_of, underived

_SUFFIXES = {"gradient_of": "grad", "jacobian_of": "jacobian"}


class ModelSource(NumpySource):
    def __init__(self, roots: Iterable[Term], labels: Mapping[Term, str], modelled: Modelled | None) -> None:
        super().__init__(roots, labels)
        self._modelled = modelled
        translations = modelled.translations if modelled else {}
        self._calls = {opened: term for term, opened in translations.items() if _is_of_a_model(term)}
        self._defined: set[str] = set()

    def _expression(self, term: Term) -> Printed:
        if term not in self._calls:
            return super()._expression(term)
        call = self._calls[term]
        base, derivatives = underived(call.args[0])
        words = [f"{_SUFFIXES[step.op]}{'' if step.args[1] is ONE else step.args[1].data}" for step in derivatives]
        words += [call.op] if call.op != "call" else []
        name = self.name("_".join([symbol_of(base).data, *words]) + SEPARATOR)
        if name not in self._defined:
            self._defined.add(name)
            self.helpers[self._definition(name, call)] = None
        arguments = [*base.args[1:2]] if base.op == "nth_function" else []
        arguments += map(self._opened, call.args[1:])
        return f"{name}({', '.join(map(self, arguments))})", "a"

    def _opened(self, term: Term) -> Term:
        assert self._modelled is not None, "only a model has calls"
        return self._modelled.opened(term)

    def _definition(self, name: str, call: Term) -> str:
        """A member of a family takes its position first."""
        function, derivatives = underived(call.args[0])
        points = [var(f"u{place}{SEPARATOR}", *shape(point)) for place, point in enumerate(call.args[1:], 1)]
        positions = []
        if function.op == "nth_function":
            positions = [index(f"k{SEPARATOR}", ONE, function.args[0].args[0])]
            function = function.with_args(function.args[0], *positions)
        for derivative in derivatives:
            function = derivative.with_args(function, derivative.args[1])
        body = self._opened(call.with_args(function, *points))
        inner = self.for_a_function(body)
        header, result = f"def {name}({', '.join(map(inner, (*positions, *points)))}):", inner(body)
        return header + "\n" + indent("\n".join([*inner.assignments, f"return {result}"]), "    ")


def _is_of_a_model(term: Term) -> bool:
    is_value = term.op in ("call", "project", "prox") and sort_of(term) == "matrix"
    return is_value and underived(term.args[0])[0].op != "function_of"
