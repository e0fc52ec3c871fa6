"""NumPy source for a counterexample whose functions and sets are tables.

The program checks the interpolation conditions itself, and then reads the functions off their rows.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from proofcheck.core.printing import Printed
from proofcheck.core.signature import Unsupported, is_scalar, shape
from proofcheck.core.terms import Term
from proofcheck.report.numpy_source import NumpySource
from proofcheck.report.numpy_values import listed, written_number
from proofcheck.semantics.tables.statements import as_objective, bound_everywhere, table_names

_NEAR = """def near(a, b):
    return np.allclose(np.ravel(a), np.ravel(b), rtol=TOL, atol=TOL)

def about_positive(*terms):
    return sum(terms) >= -TOL * (1 + sum(map(abs, terms)))"""
_FUNCTION = '''class FunctionTable:
    """Rows (point, value, slope) of a function whose curvature lies between low and high."""

    def __init__(self, low, high, lipschitz, rows):
        self.low, self.high, self.lipschitz = low, high, lipschitz
        self.rows = [(np.array(x, dtype=float), f, np.array(g, dtype=float)) for x, f, g in rows]
        for x, f, g in self.rows:  # The interpolation conditions: some function of the class has these rows.
            assert about_positive(lipschitz**2, -g @ g) and (low == 0 or lipschitz == np.inf)
            for y, h, s in self.rows:
                turn = g - s - low * (x - y)
                bend = turn @ turn / (2 * (high - low)) if high > low else 0
                assert about_positive(f, -h, -s @ (x - y), -low / 2 * (x - y) @ (x - y), -bend)
                assert high > low or near(turn, 0)

    def __call__(self, x):
        return next(f for point, f, g in self.rows if near(point, x))

    def slopes(self, x):
        return [g for point, f, g in self.rows if near(point, x)]

    def grad(self, x):
        return self.slopes(x)[0].reshape(np.shape(x))

    def stays_above(self, floor):
        if self.low >= 0:
            return any(near(g, 0) and about_positive(f, -floor) for x, f, g in self.rows)
        return all(about_positive(f, -g @ g / (2 * self.high), -floor) for x, f, g in self.rows)'''
_MAP = '''class MapTable:
    """Rows (point, image) of a Lipschitz map, which exists by Kirszbraun's theorem."""

    def __init__(self, lipschitz, rows):
        self.lipschitz, self.rows = lipschitz, [(np.array(x, dtype=float), np.array(y, dtype=float)) for x, y in rows]
        for x, y in self.rows:
            for u, v in self.rows:
                assert about_positive(lipschitz * np.linalg.norm(x - u), -np.linalg.norm(y - v))

    def __call__(self, x):
        return next(image for point, image in self.rows if near(point, x))'''
_SET = '''class Hull:
    """The convex hull of the corners."""

    def __init__(self, corners):
        self.corners = np.array(corners, dtype=float)

    def is_normal(self, direction, x):
        direction, x = np.ravel(direction), np.ravel(x)
        is_farthest = all(about_positive(direction @ x, -direction @ corner) for corner in self.corners)
        return is_farthest and any(near(corner, x) for corner in self.corners)

    def project(self, x):
        return next(p for p in self.corners if self.is_normal(np.ravel(x) - p, p)).reshape(np.shape(x))'''
_SUMS = '''def subgradients(weighted, gradients, x):
    """Of a weighted sum of convex tables, plus parts with these gradients."""
    found = [sum(map(np.ravel, gradients), np.zeros(np.size(x)))]
    for weight, table in weighted:
        assert weight >= 0 and table.low >= 0
        found = [total + weight * slope for total in found for slope in table.slopes(x)]
    return found

def proximal_point(weighted, x, step):
    points = [point for point, _, _ in weighted[0][1].rows]
    solves = (p for p in points for slope in subgradients(weighted, [], p) if near(p + step * slope, x))
    return next(solves).reshape(np.shape(x))'''
_NAMES = ("near", "about_positive", "FunctionTable", "MapTable", "Hull", "subgradients", "proximal_point", "slope")
_TEMPLATES = {
    "nth_function": "<0>[<1>]",
    "gradient_of": "<0>.grad",
    "project": "<0>.project(<1>)",
    "contains": "<0>.is_normal(0 * <1:u>, <1>)",
    "convex": "r;<0>.low >= 0",
    "concave": "r;<0>.high <= 0",
    "differentiable": "r;<0>.high < np.inf",
    "strongly_convex": "r;0 <= <1:s> <= <0>.low",
    "smooth": "r;max(<0>.high, -<0>.low) <= <1:s>",
    "lipschitz": "r;<0>.lipschitz <= <1:s>",
}


class TableSource(NumpySource):
    def __init__(self, roots: Iterable[Term], labels: Mapping[Term, str], counterexample: Mapping[str, Any]) -> None:
        super().__init__(roots, labels)
        self._tables, self._sizes = counterexample["tables"], counterexample["sizes"]
        self._taken.update(_NAMES)
        self.helpers[_NEAR] = None

    def table_assignment(self, symbol: Term) -> str:
        tables = [self._table(self._tables[name]) for name in table_names(symbol, self._sizes)]
        if symbol.op != "functions":
            return f"{self(symbol)} = {tables[0]}"
        members = [f"{self(symbol)}[{k}] = {table}" for k, table in enumerate(tables, 1)]
        return "\n".join([f"{self(symbol)} = {{}}", *members])

    def _table(self, table: Mapping[str, Any]) -> str:
        def bound(key: str) -> str:
            return written_number(table[key]) if key in table else "np.inf"

        def cells(row: Mapping[str, Any]) -> str:
            entries = [row[key] for key in ("point", "value", "slope", "image") if key in row]
            return ", ".join(written_number(entry) if isinstance(entry, str) else listed(entry) for entry in entries)

        kind = table["kind"]
        self.helpers[{"set": _SET, "map": _MAP, "function": _FUNCTION}[kind]] = None
        rows = "".join(f"    {cells(row) if kind == 'set' else f'({cells(row)})'},\n" for row in table["rows"])
        if kind == "set":
            return f"Hull([\n{rows}])"
        if kind == "map":
            return f"MapTable({bound('lipschitz')}, [\n{rows}])"
        bounds = ", ".join(map(bound, ("least_curvature", "greatest_curvature", "lipschitz")))
        return f"FunctionTable({bounds}, [\n{rows}])"

    def _expression(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op in _TEMPLATES:
            return self.fill(_TEMPLATES[op], term)
        if op == "call":
            is_map = args[0].op != "gradient_of" and not is_scalar(term)
            reshaped = f".reshape({', '.join(map(self, shape(term)))})" if is_map else ""
            return f"{self(args[0])}({self(args[1])}){reshaped}", "a"
        if op == "prox":
            return f"proximal_point({self._weighted(args[0])}, {self(args[1])}, {self(args[2])})", "a"
        if op == "subgradient":
            return self._some_slope(args[1], args[2], f"near(slope, {self(args[0])})")
        if op == "minimizer" and args[1].op != "function_of":
            return self.fill("<1>.stays_above(<1>(<0>))", term)
        if op == "minimizer":
            return self._some_slope(args[1], args[0], "near(slope, 0)")
        if op == "minimizer_over":
            return self._some_slope(args[1], args[0], f"{self(args[2])}.is_normal(-slope, {self(args[0])})")
        if op == "for_all" and (found := bound_everywhere(term)):
            function, bound = self(found.function), self(found.bound, "s")
            return (
                (f"{function}.stays_above({bound})", "a")
                if found.is_floor
                else (f"{function}.lipschitz <= {bound}", "r")
            )
        return super()._expression(term)

    def _weighted(self, function: Term) -> str:
        if (objective := as_objective(function)) is None:
            raise Unsupported("no table gives the subgradients of this function")
        self.helpers[_SUMS] = None
        return f"[{', '.join(f'({self(weight)}, {self(part)})' for weight, part in objective.unknowns)}]"

    def _some_slope(self, function: Term, x: Term, condition: str) -> Printed:
        weighted, objective = self._weighted(function), as_objective(function)
        gradients = ", ".join(map(self, objective.gradients_at(x) if objective else []))
        return f"any({condition} for slope in subgradients({weighted}, [{gradients}], {self(x)}))", "a"
