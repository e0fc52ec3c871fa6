"""Gaussian and Rademacher symbols: the exact value of an expectation that draws from one of them."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq
from proofcheck.core.kernel.law_axioms import LAWS
from proofcheck.core.meaning.chance import NOTHING
from proofcheck.core.signature import OPS, Unsupported, shape
from proofcheck.core.symbols import OUTCOME, var
from proofcheck.core.terms import Term, apart, bind, fresh, instantiate, rewrite
from proofcheck.prove.chance.linear import Evaluated, equal_integrands, multiplied_out
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, drawn_sources
from proofcheck.prove.facts import Fact, both, combined, generalised
from proofcheck.prove.scope import Effort, Scope


def by_law(chance: Chance, integral: Integral) -> Evaluated | None:
    """For a body in normal form."""
    laws = [schema for schema in chance.schemas if schema.body.op in LAWS]
    if not laws or integral.known is not NOTHING:
        return None

    def found() -> Evaluated | None:
        facts = chance.instances(laws, integral.term)
        return next(filter(None, (_evaluated(chance, integral, law) for law in facts)), None)

    return chance.remembered(("law", integral), found)


def signs(scope: Scope, hypothesis: Fact) -> list[Fact]:
    """That each entry has the square 1, for each law of fair signs in the hypothesis."""
    formula = hypothesis.formula
    if formula.op == "rademacher":
        return [scope.theorem("signs", formula).applied(hypothesis)]
    if formula.op == "and":
        return [fact for part in hypothesis.parts() for fact in signs(scope, part)]
    if formula.op == "for_all" and formula.args[0].args[0].op == "index":
        index, _ = apart(formula.args[0], *scope.symbols)
        # The outcome goes outermost, as in any hypothesis that holds almost surely.
        inside = signs(scope, hypothesis.at(index))
        return [generalised(OUTCOME, generalised(index, fact.at(OUTCOME))) for fact in inside]
    return []


def convergence_by_law(chance: Chance, integral: Integral) -> Fact | None:
    found = by_law(chance, integral)
    return found and found.convergence


def value_by_law(chance: Chance, integral: Integral) -> Fact | None:
    found = by_law(chance, integral)
    return found and found.equation


def _evaluated(chance: Chance, integral: Integral, law: Fact) -> Evaluated | None:
    value = instantiate(law.formula.args[0], integral.outcome)
    function = _as_function_of(chance.algebra.tidy(value), fresh(var("z", *shape(value)), integral.body), integral)
    if function is None:
        return None
    try:
        rule = chance.scope.theorem("moments", law.formula, function)
    except Unsupported:
        return None
    premise = rule.formula.args[0]
    conditions = [_condition(chance, part) for part in (premise.args[1:] if premise.op == "and" else ())]
    if None in conditions:
        return None
    converges, equation = rule.applied(both(law, *filter(None, conditions))).parts()
    equal = equal_integrands(chance, integral, multiplied_out(chance, integral.body, instantiate(function, value)))
    closed_form = equation.formula.args[1]
    return Evaluated(
        equal.back.applied(converges), combined(eq(integral.term, closed_form), equal.equation.gap + equation.gap)
    )


def _as_function_of(value: Term, hole: Term, integral: Integral) -> Term | None:
    """The body as a function of the value, if nothing else in it varies. The axiom knows no `loop`."""
    if drawn_sources(integral.body, integral.outcome) != drawn_sources(value, integral.outcome):
        return None

    def opened(part: Term) -> Term:
        as_trace = OPS["loop"].in_entries
        return hole if part is value else as_trace(*part.args) if part.op == "loop" and as_trace else part

    body = rewrite(integral.body, opened)
    return None if integral.varies(body) else bind(hole, body)


def _condition(chance: Chance, formula: Term) -> Fact | None:
    """That a closed form is defined. It may follow from the law itself, which makes a covariance semidefinite."""
    return chance.shown(formula) or chance.remembered("plain scope", chance.plain_scope).show(formula, Effort.TRY)
