"""A goal with a model in the place of each unknown function and set, which is a goal about matrices alone.

Its hypotheses imply the claim's, and the claim's statement implies its statement. So an instance that refutes it
refutes the claim, with the functions that its parameters describe.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from proofcheck.core.conditions import AT_ZERO, is_total
from proofcheck.core.meaning.arithmetic import entry_by_entry, eye, zeros, zeros_like
from proofcheck.core.meaning.calculus import grad, jacobian, keeping_domain
from proofcheck.core.meaning.functions import (
    CLASSES,
    argument_shapes,
    call,
    gradient_of,
    lipschitz,
    point_like,
    value_at,
)
from proofcheck.core.meaning.logic import and_, eq, every, for_all, gt, has_value, implies, le, where
from proofcheck.core.printing import text
from proofcheck.core.signature import Op, Unsupported, is_scalar, lower, rows, shape, sort_of, unfold
from proofcheck.core.symbols import has_model, index, owner, var
from proofcheck.core.terms import ONE, SYMBOLS, ZERO, Term, bind, node, substitute, subterms
from proofcheck.semantics.evaluator import is_one_matrix
from proofcheck.semantics.goal import FUNCTION_WORDS, Goal, speaks_of_functions
from proofcheck.semantics.models.calculus import Calculus
from proofcheck.semantics.models.model import SEPARATOR, Curve, Model, Unfit, is_parameter, mentions
from proofcheck.semantics.models.quadratic import by_coefficients, column, quantified_matrices, split
from proofcheck.semantics.models.secants import by_secants
from proofcheck.semantics.recurrences import fixed_point

_DERIVATIVES = ("gradient_of", "jacobian_of")
_OPTIMALITY = ("subgradient", "minimizer", "minimizer_over")
PROPERTIES = (*CLASSES, "concave", *_OPTIMALITY)
"""The statements about a whole function."""


def lowered(goal: Goal) -> Goal:
    """With its premises among the hypotheses."""
    assumed = Goal(goal.conclusion, tuple(goal.hypotheses)).assuming_premises()
    return Goal(assumed.conclusion, tuple(assumed.hypotheses))


def underived(function: Term) -> tuple[Term, list[Term]]:
    """The function that a term of that sort is a derivative of, and the derivatives, the innermost first."""
    steps: list[Term] = []
    while function.op in _DERIVATIVES:
        steps.insert(0, function)
        function = function.args[0]
    return function, steps


def symbol_of(function: Term) -> Term:
    return function.args[0] if function.op == "nth_function" else function


def orders(goal: Goal) -> dict[Term, int]:
    """For each unknown function and set, the highest derivative that the claim takes of it."""
    found = dict.fromkeys(filter(has_model, goal.symbols), 0)
    for part in subterms(goal.conclusion, *goal.hypotheses):
        base, steps = underived(part)
        if steps and (symbol := symbol_of(base)) in found:
            found[symbol] = max(found[symbol], len(steps))
    return found


def as_class(statement: Term) -> Term:
    """A statement in the words of a class that implies this one, if this one spells such a class out; else itself."""
    if statement.op == "lipschitz" and (function := _under_hessian(statement.args[0])):
        return lipschitz_hessian(function, statement.args[1])
    if found := _bound_on_a_hessian(statement):
        return found
    if statement.op == "lipschitz" and statement.args[0].op == "gradient_of":
        return node("smooth", statement.args[0].args[0], statement.args[1])
    bounded = _bound_everywhere(statement)
    if bounded is None:
        return statement
    y, low, high = bounded
    if low.op in ("fro", "abs") and y not in high.free and _is_called_at(low.args[0], y):
        function = low.args[0].args[0]
        return lipschitz(function.args[0], high) if function.op == "gradient_of" else statement
    if low.op in ("norm_2", "sigma_max") and y not in high.free and _is_called_at(low.args[0], y):
        derivative = low.args[0].args[0]
        return as_class(lipschitz(derivative.args[0], high)) if derivative.op == "jacobian_of" else statement
    if _is_called_at(high, y) and y not in low.free and high.args[0].op not in _DERIVATIVES:
        function = high.args[0]
        is_own_value = low.op == "call" and low.args[0] is function
        return node("minimizer", low.args[1], function) if is_own_value else bounded_below(function, low)
    return statement


def _under_hessian(function: Term) -> Term | None:
    base, steps = underived(function)
    return base if [step.op for step in steps] == ["gradient_of", "jacobian_of"] else None


def _bound_on_a_hessian(statement: Term) -> Term | None:
    """For `psd(H)`, `psd(H - c * eye(n))` or `psd(c * eye(n) - H)` at all points."""
    symbols, body = quantified_matrices(statement)
    if len(symbols) != 1 or body.op != "psd":
        return None
    (y,), (matrix,) = symbols, body.args
    is_difference = matrix.op == "add" and len(matrix.args) == 2 and matrix.args[1].op == "neg"
    high, low = (matrix.args[0], matrix.args[1].args[0]) if is_difference else (matrix, ZERO * eye(rows(matrix)))
    for word, hessian, bound in (("strongly_convex", high, low), ("smooth", low, high)):
        factor, identity = bound.args if bound.op == "mul" else (ONE, bound)
        function = _under_hessian(hessian.args[0]) if _is_called_at(hessian, y) else None
        if function and identity.op == "eye" and y not in factor.free:
            return node(word, function, factor)
    return None


def _bound_everywhere(statement: Term) -> tuple[Term, Term, Term] | None:
    """The symbol and the two sides of an inequality for all values of one matrix, the lower side first."""
    symbols, body = quantified_matrices(statement)
    if len(symbols) != 1 or body.op not in ("le", "ge"):
        return None
    low, high = body.args if body.op == "le" else body.args[::-1]
    return symbols[0], low, high


def _monotone_by_its_slope(statement: Term) -> Term:
    """`phi.prime(a) >= 0` for `implies(a <= b, phi(a) <= phi(b))` at all scalars, and the reverse; else the statement.

    Every model is continuous and has finitely many kinks, so that suffices.
    """
    symbols, body = quantified_matrices(statement)
    if len(symbols) != 2 or body.op != "implies" or not all(map(is_scalar, symbols)):
        return statement
    premise, result = body.args
    if premise.op not in ("le", "lt", "ge", "gt") or result.op not in ("le", "ge") or set(premise.args) != set(symbols):
        return statement
    a, b = premise.args if premise.op in ("le", "lt") else premise.args[::-1]
    low, high = result.args if result.op == "le" else result.args[::-1]
    if low.op != "call" or len(low.args) != 2 or (function := low.args[0]).op != "function" or not is_scalar(low):
        return statement
    if {low, high} != {call(function, a), call(function, b)}:
        return statement
    slope = call(gradient_of(function, 1), a)
    return for_all(bind(a, le(ZERO, slope) if low.args[1] is a else le(slope, ZERO)))


def _is_called_at(term: Term, y: Term) -> bool:
    return term.op == "call" and term.args[1:] == (y,) and y not in term.args[0].free


bounded_below = Op("bounded_below", "function matrix", sort="statement", internal=True)
lipschitz_hessian = Op("lipschitz_hessian", "function matrix", sort="statement", internal=True)


def at_some_points(statement: Term) -> Term:
    """The "for all" that a concluded class is tested by.

    A smooth function must meet it at any two points where it has a gradient. Across a kink, it then fails.
    """
    if statement.op == "smooth":
        statement = lipschitz(gradient_of(statement.args[0], 1), statement.args[1])
    while statement.op in PROPERTIES:
        statement = lower(unfold(statement))
    return statement


class Modelled:
    def __init__(self, claim: Goal, models: Mapping[Term, Model]) -> None:
        """Its methods raise `Unfit` if these models cannot serve, and `Unsupported` if none can."""
        self.claim, self.models = lowered(claim), dict(models)
        self.is_on_a_line = any(model.options.get("on_a_line") for model in models.values())
        self._calculus = Calculus(self.model_of, self.opened)
        self.translations: dict[Term, Term] = {}
        """Each term that has been opened, with what it became."""

    @cached_property
    def goal(self) -> Goal:
        self._check_claim()
        conditions = [condition for model in self.models.values() for condition in _conditions(model)]
        given = [self._assumed(hypothesis) for hypothesis in self.claim.given]
        return Goal(self._concluded(self.claim.statement), (*conditions, *given))

    def _check_claim(self) -> None:
        for part in subterms(self.claim.statement, *self.claim.given):
            if part.op in SYMBOLS and is_parameter(part.data):
                raise Unsupported(f"beside a function, no name may contain {SEPARATOR!r}, as {part.data} does")
            if part.op == "bind" and has_model(part.args[0]):
                raise Unsupported(f"no instance settles a statement about some or all functions or sets {part.args[0]}")
            base, steps = underived(part)
            if steps and base.op == "function_of":
                closed = value_at(part, point_like(part, "x"))
                if any(inner.op in AT_ZERO for inner in subterms(closed)):
                    raise Unsupported(f"whether {text(base)} is continuously differentiable is not known")
        for symbol, order in orders(self.claim).items():
            if self.models[symbol].derivatives < order:
                raise Unfit(f"{symbol.data} needs more derivatives")

    def model_of(self, function: Term) -> Model:
        """For a symbol or a member of a family."""
        model = self.models[symbol_of(function)]
        return model.at(function.args[1]) if function.op == "nth_function" else model

    def curve_of(self, function: Term) -> Curve:
        if function.op in _DERIVATIVES or (function.op == "function_of" and not is_scalar(function)):
            raise Unfit("no rule gives the class of this function")
        return self._calculus.written_out(function) if function.op == "function_of" else self.model_of(function)

    def is_assumed_convex(self, function: Term) -> bool:
        """By the look of the hypotheses. It only picks one of two sufficient conditions."""
        classes = [part for part in subterms(*self.claim.given) if part.op in ("convex", "strongly_convex")]
        return any(symbol_of(part.args[0]) is symbol_of(function) for part in classes)

    def narrowed(self) -> list[Term]:
        """The hypotheses that only convex functions are shown to meet, except on a line, though others may too."""
        return [part for part in subterms(*self.claim.given) if self.needs_convexity(as_class(part))]

    def needs_convexity(self, statement: Term) -> bool:
        """Whether its sufficient condition asks for a convexity that the claim does not assume."""
        if statement.op not in (*_OPTIMALITY, "bounded_below"):
            return False
        function = statement.args[0 if statement.op == "bounded_below" else 1]
        if self.is_assumed_convex(function):
            return False
        if function.op != "function_of":
            return statement.op in ("subgradient", "minimizer_over")
        point, body = function.args[0].args
        called = [underived(part.args[0])[0] for part in subterms(body) if part.op == "call" and point in part.free]
        return not all(map(self.is_assumed_convex, called))

    # Statements.

    def _assumed(self, statement: Term) -> Term:
        """A statement that implies this one."""
        op, args = statement.op, statement.args
        if not speaks_of_functions(statement):
            return statement
        if op in ("and", "or"):
            return statement.with_args(*map(self._assumed, args))
        if op == "implies":
            return implies(self.opened(args[0]), self._assumed(args[1]))
        known = as_class(statement)
        by_definition = self.is_on_a_line and self.needs_convexity(known)
        if known.op in (*PROPERTIES, "bounded_below", "lipschitz_hessian") and not by_definition:
            with suppress(Unfit):
                return self._all(known, self._sufficient(known))
        if op in PROPERTIES:
            return self._assumed(self._definition(statement))
        return self._assumed_for_all(statement) if op == "for_all" else self.opened(statement)

    def _assumed_for_all(self, statement: Term) -> Term:
        statement = _monotone_by_its_slope(statement)
        symbol, body = statement.args[0].args
        if symbol.op == "index":
            return for_all(bind(symbol, self._assumed(body)))
        if body.op in PROPERTIES and is_total(stronger := self._assumed(body)):
            return for_all(bind(symbol, stronger)) if symbol in stronger.free else stronger
        whole = for_all(bind(symbol, self.opened(body)))
        if symbol.op == "var" and (found := by_coefficients(whole)):
            return found
        with suppress(Unfit):
            return by_secants(statement, self.model_of)
        return whole

    def _all(self, statement: Term, conditions: list[Term]) -> Term:
        """The conditions, which may have lost parts of the statement, and that those parts have values."""
        parts = [arg for arg in statement.args if sort_of(arg) == "matrix"]
        parts += [self._at_origin(arg) for arg in statement.args if arg.op == "function_of"]
        partial = [part for part in map(self.opened, parts) if not is_total(part)]
        return every([*conditions, *map(has_value, partial)])

    def _at_origin(self, function: Term) -> Term:
        return call(function, zeros(*argument_shapes(function)[0]))

    def _sufficient(self, statement: Term) -> list[Term]:
        op, args = statement.op, statement.args
        if op in _OPTIMALITY:
            return self._optimal(statement)
        curve = self.curve_of(args[0])
        if op in ("convex", "concave"):
            return curve.bends_at_least(ZERO) if op == "convex" else curve.bends_at_most(ZERO)
        constant = self.opened(args[1])
        if op == "bounded_below":
            if curve.anchor is None:
                raise Unfit("its lowest point is not known")
            return [*self._lowest(args[0], curve.anchor), le(constant, curve.value(curve.anchor))]
        if op == "lipschitz_hessian":
            return [le(0, constant), le(curve.twist(), constant)]
        if op == "strongly_convex":
            return [le(0, constant), *curve.bends_at_least(constant)]
        if op == "smooth":
            return [le(0, constant), *curve.bends_at_least(-constant), *curve.bends_at_most(constant)]
        return [le(0, constant), *curve.is_lipschitz(constant)]

    def _lowest(self, function: Term, u: Term) -> list[Term]:
        curve = self.curve_of(function)
        return curve.has_subgradient(zeros_like(u), u) if self.is_assumed_convex(function) else curve.is_lowest_at(u)

    def _optimal(self, statement: Term) -> list[Term]:
        args = statement.args
        curve, first = self.curve_of(args[1]), column(self.opened(args[0]))
        if statement.op == "subgradient":
            point = column(self.opened(args[2]))
            if not is_one_matrix(first) or owner(first) in args[1].free | args[2].free:
                return curve.has_subgradient(first, point)
            return [*curve.bends_at_least(ZERO), fixed_point(first, curve.nearest_subgradient(point, first))]
        if statement.op == "minimizer":
            return self._lowest(args[1], first)
        # A step against a subgradient is projected back to where it started.
        stays = eq(self.model_of(args[2]).project(first - curve.slope(first)), first)
        return [*curve.bends_at_least(ZERO), stays]

    def _concluded(self, statement: Term) -> Term:
        """A statement that this one implies. A premise may become stronger, since the judge sees that each is met."""
        op, args = statement.op, statement.args
        if not any(part.op in PROPERTIES for part in subterms(statement)):
            return self.opened(statement)
        if op in ("and", "or"):
            return statement.with_args(*map(self._concluded, args))
        if op == "implies":
            return implies(self._assumed(args[0]), self._concluded(args[1]))
        if op == "iff":
            return self._concluded(and_(implies(*args), implies(*args[::-1])))
        if op == "for_all":
            symbol, body = args[0].args
            return for_all(bind(symbol, self._concluded(body)))
        if op == "witnessed":
            # It is true where its witness works, and never false.
            symbol, body = args[0].args
            return statement.with_args(bind(symbol, self._assumed(body)), self.opened(args[1]))
        if op == "smooth":
            return self.opened(at_some_points(statement))
        return self.opened(statement)

    def _definition(self, statement: Term) -> Term:
        if statement.op != "smooth":
            return lower(unfold(statement))
        function, constant = statement.args
        slope = self.opened(call(gradient_of(function, 1), point_like(function, "x")))
        if any(part.op in (*AT_ZERO, "where") for part in subterms(slope)):
            raise Unfit(f"whether {text(function)} is differentiable is not known")
        return lipschitz(gradient_of(function, 1), constant)

    # Values.

    def opened(self, term: Term) -> Term:
        """The same, with the models in place."""
        if not speaks_of_functions(term):
            return term
        if term not in self.translations:
            self.translations[term] = self._open(term)
        return self.translations[term]

    def _open(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op in PROPERTIES:
            return self.opened(self._definition(term))
        if op == "call":
            return self._called(args[0], *map(self.opened, args[1:]))
        if op == "call_on_entries":
            return entry_by_entry(lambda entry: self._called(args[0], entry), self.opened(args[1]), avoid=(args[0],))
        if op in ("project", "contains"):
            model, point = self.model_of(args[0]), column(self.opened(args[1]))
            return model.contains(point) if op == "contains" else split(model.project(point), shape(term))[0]
        if op == "prox":
            curve, point, step = self.curve_of(args[0]), column(self.opened(args[1])), self.opened(args[2])
            nearest = curve.prox(point, where(step, gt(step, 0)))
            return where(split(nearest, shape(term))[0], *curve.bends_at_least(ZERO))
        if op in FUNCTION_WORDS:
            raise Unsupported(f"{text(term)} has no value at an instance")
        return term.with_args(*map(self.opened, args))

    def _called(self, function: Term, *points: Term) -> Term:
        base, steps = underived(function)
        if base.op == "function_of":
            return self.opened(value_at(function, *points))
        model, shapes = self.model_of(base), argument_shapes(base)
        stand_ins = [var(f"{SEPARATOR}{place}", *sides) for place, sides in enumerate(shapes, 1)]
        u = column(*stand_ins)
        if steps and steps[0].op == "gradient_of":
            slope = where(model.slope(u), *smooth) if (smooth := model.is_smooth_at(u)) else model.slope(u)
            value, steps = split(slope, *shapes)[int(steps[0].args[1].data) - 1], steps[1:]
        else:
            (value,) = split(model.value(u), shape(base))
        for step in steps:
            derivative = grad if step.op == "gradient_of" else jacobian
            value = lower(derivative(value, stand_ins[int(step.args[1].data) - 1]))
        # A derivative may be constant, and must still be undefined where its point is.
        value = keeping_domain(value, *[each for each in points if steps])
        return substitute(value, dict(zip(stand_ins, points, strict=True)))


def _conditions(model: Model) -> list[Term]:
    """With a mention of each parameter, so that an instance describes the whole function."""
    if model.symbol.op != "functions":
        return [*model.conditions(), mentions(*model.parameters())]
    position = index(f"{SEPARATOR}member", ONE, model.symbol.args[0])
    one = model.at(position)
    return [for_all(bind(position, each)) for each in (*one.conditions(), mentions(*one.parameters()))]
