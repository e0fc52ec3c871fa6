"""Lowered terms as NumPy source. A scalar is a Python number, and anything else a two-dimensional array.

An operation's record may give its `numpy` form: a template, in which a capital level as in `<0:L>` or `<0:A>` asks
for an array even if the argument is a scalar; or the source of functions, of which the last is called on arrays.
Without one, an operation is the NumPy ufunc of its name, or else is unfolded.
"""

from __future__ import annotations

import builtins
import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count

import numpy as np

from proofcheck.core.printing import Printed, Printer, places
from proofcheck.core.signature import OPS, Op, Unsupported, is_scalar, lower, rows, scalar, shape, unfold
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import var, width_of
from proofcheck.core.terms import SYMBOLS, Term
from proofcheck.ops import IMPLEMENTATIONS
from proofcheck.semantics.models.model import SEPARATOR

_SYNTAX = {
    "not": "l;not <0:a>",
    "and": "l;<0:r> and <1:r>",
    "or": "l;<0:r> or <1:r>",
    "implies": "l;not <0:a> or <1:r>",
    "iff": "r;<0:a> == <1:a>",
    "cases": "l;<1:r> if <0:r> else <2:r>",
    "member": "<0>[<1>]",
    "width": "<0>[<1>]",
    "min_width": "min(<0>)",
    "max": "max(<0.1> for <0.0> in range(<0.0.0>, <0.0.1:s> + 1))",
}
_AS_TYPED = ("add", "neg", "mul", "div")
COMPARISONS = ("eq", "ne", "le", "lt", "ge", "gt")
_GUARDING = ("and", "or", "implies", "cases")
_ORDERED_PRODUCT = """def ordered_product(factors, size):
    result = np.eye(size)
    for factor in factors:
        result = np.atleast_2d(factor) @ result
    return result"""
_LINEAR_MAP = """def matrix_of(function, rows, columns):
    basis = [unit.reshape(columns, rows).T for unit in np.eye(rows * columns)]
    return np.column_stack([np.ravel(function(unit), order="F") for unit in basis])"""
_DEFINED = re.compile(r"^def (\w+)", re.MULTILINE)
_ARRAY = re.compile(r"<(\d+):[A-Z]>")
_WORTH_A_LINE, _LONG = 24, 72


class NumpySource(Printer):
    """Prints expressions, and collects the `helpers` and the `assignments` that must come before them."""

    def __init__(self, roots: Iterable[Term], labels: Mapping[Term, str]) -> None:
        super().__init__()
        self.helpers: dict[str, None] = {}
        self.assignments: list[str] = []
        self._labels = labels
        self._identifiers: dict[str, str] = {}
        self._taken = {"np", "TOL", "left", "right", "holds", "ordered_product", "matrix_of", *dir(builtins)}
        self._taken.update(["json", "Fraction", "file", "STORED", "stored"])  # for values read from the report
        self._taken.update(name for record in IMPLEMENTATIONS.values() for name in _DEFINED.findall(str(record.numpy)))
        self._numbers = count(1)
        self._uses = _sure_uses(roots)

    def for_a_function(self, body: Term) -> NumpySource:
        """A source with assignments of its own, and the same names and helpers."""
        inner = NumpySource([body], {})
        inner.helpers, inner._identifiers, inner._taken = self.helpers, self._identifiers, self._taken
        inner._numbers = self._numbers
        return inner

    def name(self, name: str) -> str:
        if name not in self._identifiers:
            self._identifiers[name] = self._new_identifier(name)
        return self._identifiers[name]

    def _new_identifier(self, name: str) -> str:
        # Python compares identifiers in this normal form.
        kept = "".join(c if f"x{c}".isidentifier() else " " for c in unicodedata.normalize("NFKC", name))
        kept = kept.replace(SEPARATOR, " ")
        word = unicodedata.normalize("NFKC", "_".join(kept.split())).strip("_")
        word = word if word.isidentifier() else f"x{word}"
        while word in self._taken or keyword.iskeyword(word):
            word += "_"
        self._taken.add(word)
        return word

    def stand_in(self, variable: str, term: Term) -> Term:
        """A symbol that prints as the variable which the caller has set to the term."""
        symbol = var(f"\0{variable}", *shape(term))
        self._identifiers[symbol.data] = variable
        return symbol

    def elided(self) -> str:
        raise Unsupported("the expression is too long to write out")

    def print(self, term: Term) -> Printed:
        if term.op in SYMBOLS or term.op == "number":
            return super().print(term)
        string, level = self._expression(term)
        uses = self._uses[term]
        worthwhile = term in self._labels or len(string) > (_WORTH_A_LINE if uses > 1 else _LONG)
        if not uses or not worthwhile or string.isidentifier() or OPS[term.op].sort == "statement":
            return string, level
        variable = self._new_identifier(self._labels.get(term) or f"t{next(self._numbers)}")
        self.assignments.append(f"{variable} = {string}")
        return variable, "a"

    def _expression(self, term: Term) -> Printed:
        template, args = IMPLEMENTATIONS[term.op].numpy, term.args
        if term.op in _AS_TYPED or (term.op in COMPARISONS and all(map(is_size, args))):
            return self.fill(self.template(term), term)
        if term.op in ("matmul", "transpose", "power", "real_power") and all(map(is_scalar, args)):
            return self._of_scalars(term)
        if is_size(term) and term.op in ("minimum", "maximum"):
            return self.fill(f"{term.op[:3]}(<0>, <1>)", term)
        if term.op in _SYNTAX:
            return self.fill(_SYNTAX[term.op], term)
        if hasattr(self, f"_loop_{term.op}"):
            return getattr(self, f"_loop_{term.op}")(term)
        if template:
            return self._by_record(term, template(*args) if callable(template) else template)
        if _is_ufunc(term.op):
            return self.fill(f"np.{term.op}({places(term)})", term)
        return self._same_as(lower(unfold(term)))

    def _same_as(self, term: Term) -> Printed:
        return self(term), self._done[term][1]

    def _of_scalars(self, term: Term) -> Printed:
        if term.op == "transpose":
            return self._same_as(term.args[0])
        if len(term.args) > 2:
            return self._by_record(term, str(IMPLEMENTATIONS[term.op].numpy))
        return self.fill("p;<0:p> * <1:u>" if term.op == "matmul" else "e;<0:a> ** <1:u>", term)

    def _by_record(self, term: Term, template: str) -> Printed:
        op, sizes = OPS[term.op], IMPLEMENTATIONS[term.op].sizes
        if template.startswith("def "):
            self.helpers.update(dict.fromkeys(template.strip().split("\n\n")))
            plain = range(len(term.args)) if term.op in COMPARISONS else sizes
            arguments = [f"<{k}>" if k in plain else f"<{k}:L>" for k in range(len(term.args))]
            template = f"{_DEFINED.findall(template)[-1]}({', '.join(arguments)})"
        makes_array = sizes or _ARRAY.search(template)

        def array(match: re.Match[str]) -> str:
            return f"np.array([[<{match[1]}>]])" if is_scalar(term.args[int(match[1])]) else match[0].lower()

        printed = self.fill(_ARRAY.sub(array, template), term)
        return self._item(term, printed) if makes_array and op.shape is not scalar and op.sort == "matrix" else printed

    def _item(self, term: Term, printed: Printed) -> Printed:
        string, level = printed
        return (f"{string if level == 'a' else self.bracketed(string)}.item()", "a") if is_scalar(term) else printed

    def _generator(self, binder: Term) -> str:
        index, body = binder.args
        return f"{self(body)} for {self(index)} in range({self(index.args[0])}, {self(index.args[1], 's')} + 1)"

    def _loop_sum(self, term: Term) -> Printed:
        values = self._generator(term.args[0])
        if is_scalar(term):
            return f"sum({values})", "a"
        return f"sum(({values}), np.zeros(({', '.join(map(self, shape(term)))})))", "a"

    def _loop_product(self, term: Term) -> Printed:
        self.helpers[_ORDERED_PRODUCT] = None
        return self._item(term, (f"ordered_product(({self._generator(term.args[0])}), {self(rows(term))})", "a"))

    def _loop_chain_product(self, term: Term) -> Printed:
        chain, top, bottom = term.args
        self.helpers[_ORDERED_PRODUCT] = None
        layers = f"map({self(chain)}.get, range({self(bottom)}, {self(top, 's')} + 1))"
        size = self(shape(OPS["eye"](width_of(chain, bottom - 1)))[0])
        return self._item(term, (f"ordered_product({layers}, {size})", "a"))

    def _loop_for_all(self, term: Term) -> Printed:
        if term.args[0].args[0].op != "index":
            raise Unsupported("no program can try every matrix")
        return f"all({self._generator(term.args[0])})", "a"

    def _loop_linear_map(self, term: Term) -> Printed:
        direction, body = term.args[0].args
        self.helpers[_LINEAR_MAP] = None
        function = f"lambda {self(direction)}: {self(body)}"
        if is_scalar(direction):
            return self._item(term, (f'np.reshape(({function})(1), (-1, 1), order="F")', "a"))
        return self._item(term, (f"matrix_of({function}, {', '.join(map(self, shape(direction)))})", "a"))


def can_write(op: Op) -> bool:
    known = op.name in (*SYMBOLS, "number", *_AS_TYPED, *_SYNTAX) or hasattr(NumpySource, f"_loop_{op.name}")
    return known or bool(IMPLEMENTATIONS[op.name].numpy or op.define or _is_ufunc(op.name))


def _is_ufunc(name: str) -> bool:
    return isinstance(getattr(np, name, None), np.ufunc)


def _sure_uses(roots: Iterable[Term]) -> Counter[Term]:
    """How often each term is used outside loops and guards. Only such a term may be computed ahead of its use."""
    uses: Counter[Term] = Counter()
    pending = list(roots)
    while pending:
        term = pending.pop()
        if term.op == "bind" or is_size(term):
            continue
        uses[term] += 1
        if uses[term] > 1:
            continue
        op = OPS[term.op]
        if op.define and not (IMPLEMENTATIONS[op.name].numpy or _is_ufunc(op.name) or op.name in _SYNTAX):
            pending.append(lower(unfold(term)))
        else:
            pending += term.args[: 1 if term.op in _GUARDING else None]
    return uses
