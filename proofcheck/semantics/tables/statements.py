"""The forms in which a lowered statement speaks of a function that a table can stand for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from proofcheck.core.meaning.algebra import smoothed
from proofcheck.core.signature import is_scalar
from proofcheck.core.symbols import has_model
from proofcheck.core.terms import ONE, Term, substitute
from proofcheck.ops.sizes import Sizes, size_value


def is_unknown(function: Term) -> bool:
    """Whether it is a symbol, or one of a numbered family, so that it has a table of its own."""
    return has_model(function) or function.op == "nth_function"


def table_name(unknown: Term, sizes: Sizes) -> str:
    """Such as `"f"` or `"ell[2]"`."""
    if unknown.op == "nth_function":
        return f"{unknown.args[0].data}[{size_value(unknown.args[1], sizes)}]"
    return str(unknown.data)


def table_names(symbol: Term, sizes: Sizes) -> list[str]:
    if symbol.op == "functions":
        return [f"{symbol.data}[{k}]" for k in range(1, size_value(symbol.args[0], sizes) + 1)]
    return [symbol.data]


class Everywhere(NamedTuple):
    """That at all points a function is at least the bound, or else that its gradient is no longer than that."""

    function: Term
    bound: Term
    is_floor: bool


def bound_everywhere(statement: Term) -> Everywhere | None:
    """For `for_all(y, f(y) >= c)` and `for_all(y, norm(f.grad(y)) <= G)`."""
    y, body = statement.args[0].args
    if body.op not in ("le", "ge"):
        return None
    low, high = body.args if body.op == "le" else body.args[::-1]
    if y not in low.free and (function := _called_at(high, y)) is not None and is_unknown(function):
        return Everywhere(function, low, is_floor=True) if is_scalar(function) else None
    gradient = _called_at(low.args[0], y) if low.op == "fro" and y not in high.free else None
    if gradient is not None and gradient.op == "gradient_of" and is_unknown(gradient.args[0]):
        return Everywhere(gradient.args[0], high, is_floor=False)
    return None


def _called_at(term: Term, point: Term) -> Term | None:
    is_call = term.op == "call" and term.args[1:] == (point,) and point not in term.args[0].free
    return term.args[0] if is_call else None


@dataclass
class Objective:
    """A weighted sum of unknown functions, linear functions and squared distances, plus a constant."""

    variable: Term | None = None
    unknowns: list[tuple[Term, Term]] = field(default_factory=list)
    """Each weight with its function."""
    gradients: list[Term] = field(default_factory=list)
    """Of the other parts, in terms of the variable."""
    weights: list[Term] = field(default_factory=list)
    """If none of these is negative, and the unknown functions are convex, then so is the sum."""

    def gradients_at(self, point: Term) -> list[Term]:
        return [substitute(gradient, {self.variable: point}) for gradient in self.gradients if self.variable]

    def _add(self, weight: Term, part: Term, x: Term) -> bool:
        """Whether the part has such a form."""
        part = smoothed(part)
        moving = [arg for arg in part.args if x in arg.free]
        fixed = [arg for arg in part.args if x not in arg.free]
        if x not in part.free:
            return True
        if part.op in ("add", "neg"):
            return all(self._add(weight if part.op == "add" else -weight, arg, x) for arg in part.args)
        if part.op == "mul" and fixed:
            return self._add(weight * fixed[0], moving[0], x)
        if part.op == "div" and x not in part.args[1].free:
            return self._add(weight / part.args[1], part.args[0], x)
        if (function := _called_at(part, x)) is not None and is_unknown(function):
            self.unknowns.append((weight, function))
            self.weights.append(weight)
            return True
        sign = _sign_in(moving[0], x) if part.op == "inner" else 0
        if sign and fixed:
            self.gradients.append(sign * weight * fixed[0])
        elif sign and moving[0] is moving[1]:
            self.gradients.append(2 * sign * weight * moving[0])
            self.weights.append(weight)
        else:
            return False
        return True


def as_objective(function: Term) -> Objective | None:
    if not is_scalar(function):
        return None
    if is_unknown(function):
        return Objective(unknowns=[(ONE, function)])
    if function.op != "function_of":
        return None
    x, body = function.args[0].args
    objective = Objective(x)
    return objective if objective._add(ONE, body, x) else None


def _sign_in(term: Term, x: Term) -> int:
    """1 or -1 if the term is plus or minus x, and a constant; else 0."""
    moving = [arg for arg in term.args if x in arg.free]
    if term.op in ("add", "neg") and len(moving) == 1:
        return _sign_in(moving[0], x) * (1 if term.op == "add" else -1)
    return int(term is x)
