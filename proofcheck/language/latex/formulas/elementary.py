"""Functions and norms that are no words of the language, and are written out in those that are."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from proofcheck.core.signature import columns, is_scalar
from proofcheck.core.symbols import index, var
from proofcheck.core.terms import ONE, Term, bind, node
from proofcheck.language.latex.formulas.attempt import SERIAL, Attempt
from proofcheck.language.latex.formulas.knowledge import Sort
from proofcheck.language.latex.formulas.operations import product, raised
from proofcheck.language.latex.formulas.respelling import TWO_OR_E
from proofcheck.language.latex.formulas.survey import is_weight
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why


def _cosh(x: Term) -> Term:
    return (node("exp", x) + node("exp", -x)) / 2


def _sinh(x: Term) -> Term:
    return (node("exp", x) - node("exp", -x)) / 2


OF_A_SCALAR: dict[str, Callable[[Term], Term]] = {
    "tan": lambda x: node("sin", x) / node("cos", x),
    "cot": lambda x: node("cos", x) / node("sin", x),
    "sec": lambda x: ONE / node("cos", x),
    "csc": lambda x: ONE / node("sin", x),
    "cosh": _cosh,
    "sinh": _sinh,
    "coth": lambda x: ONE / node("tanh", x),
    "sech": lambda x: ONE / _cosh(x),
    "softplus": lambda x: node("log", 1 + node("exp", x)),
    "logit": lambda x: node("log", x / (1 - x)),
}


def logarithm(attempt: Attempt, base: Node, x: Term) -> Term:
    if base is TWO_OR_E:
        is_in_bits = attempt.pick("base", ["2", "e"], "the base of the logarithm") == "2"
        return node("log", x) / node("log", ONE + ONE) if is_in_bits else node("log", x)
    return node("log", x) if base.is_letter("e") else node("log", x) / node("log", attempt.scalar(base))


def factorial(attempt: Attempt, count: Term) -> Term:
    k = index(attempt.unique("j"), ONE, count)
    return attempt.make("product", bind(k, k))


def binomial(attempt: Attempt, above: Node, below: Node) -> Term:
    k = index(attempt.unique("j"), ONE, attempt.integer(below))
    return attempt.make("product", bind(k, (attempt.scalar(above) + 1 - k) / k))


def other_norm(attempt: Attempt, factor: Node) -> Term:
    r"""`\|x\|_A` is the root of `\langle x, x \rangle_A`, which is `x^T A x`. `\|x\|_p` is the p-norm."""
    fence, below = factor.base, factor.below
    is_space = below.base.is_letter("ell", "l") and below.kind is Kind.SCRIPTED
    order = (below.above if below.below is EMPTY else below.below) if is_space else below
    if fence.text == "‖‖" and len(fence.parts) == 1 and (order.kind is Kind.NUMBER or _is_order(attempt, order)):
        return _p_norm(attempt, attempt.value(fence.parts[0]), order, factor.above)
    if fence.text in ("⌊⌋", "⌈⌉") and len(fence.parts) == 1 and below is EMPTY:
        return raised(attempt, _rounded(attempt, fence), factor.above)
    is_euclidean = _is_euclidean(attempt, below)
    if len(fence.parts) != {"‖‖": 1, "⟨⟩": 2}.get(fence.text) or not (is_euclidean or is_weight(below)):
        raise Unreadable(Why.BEYOND, f"no operation is written as {factor.latex}")
    vectors: Sequence[Term] = [attempt.value(part) for part in fence.parts]
    if is_euclidean:
        attempt.caveats[f"{below.latex} is taken for a Euclidean space"] = None
        return raised(attempt, attempt.make("inner" if vectors[1:] else "fro", *vectors), factor.above)
    weight = attempt.value(below)
    form = attempt.make("inner", vectors[0], product(attempt, [weight, vectors[-1]]))
    attempt.presuppose("pd", weight)
    if fence.text == "⟨⟩" or below.letters.isdisjoint(attempt.problem.survey.uncalled):
        attempt.caveats[f"the subscript of {factor.latex} is taken for the matrix of a quadratic form"] = None
    if fence.text == "⟨⟩":
        return raised(attempt, form, factor.above)
    return form if factor.above.text == "2" else raised(attempt, attempt.make("sqrt", form), factor.above)


def _rounded(attempt: Attempt, brackets: Node) -> Term:
    """Of a floor or a ceiling, only its two bounds are used."""
    value = attempt.scalar(brackets.parts[0])
    if any(SERIAL in symbol.data for symbol in value.free) or attempt.hypothesis is not None:
        raise Unreadable(Why.BEYOND, f"no operation is written as {brackets.latex}")
    name = "floor" if brackets.text == "⌊⌋" else "ceiling"
    rounded = attempt.remembered(brackets.outline, lambda: var(attempt.unique(name).replace(SERIAL, "_"), ONE, ONE))
    attempt.spellings.setdefault(rounded.data, brackets.latex)
    low, high = (rounded, value) if name == "floor" else (value, rounded)
    attempt.assumed |= dict.fromkeys([node("le", low, high), node("lt", high, low + 1)])
    attempt.caveats[f"of {brackets.latex}, only that it is within 1 of its argument is used"] = None
    return rounded


def _is_euclidean(attempt: Attempt, space: Node) -> bool:
    r"""Whether it names a Hilbert space, as in `\|f\|_{\mathcal{H}}`, and the formula has no norm of another kind."""
    head = space.factors[0] if space.factors else EMPTY
    is_of_squares = head.base.is_letter("L", "ell") and "2" in (head.below.text, head.above.text)
    is_hilbert = is_of_squares or head.base.is_letter("H_cal", "H_bb", "F_cal") or head.is_word("HS", "Fro", "Frob")
    return is_hilbert and attempt.problem.survey.metrics == {space.outline}


def _is_order(attempt: Attempt, below: Node) -> bool:
    declared = attempt.problem.declared(below.text)
    is_number = declared is not None and declared.sort in (Sort.SCALAR, Sort.SIZE) and below.text not in ("t", "k")
    return below.is_letter("p", "q") or below.kind is Kind.FRACTION or is_number


def _p_norm(attempt: Attempt, x: Term, written: Node, above: Node) -> Term:
    p = attempt.scalar(written)
    if is_scalar(x) or columns(x) is not ONE or (p.op == "number" and p.data < 1):
        raise Unreadable(Why.BEYOND, f"the norm of order {written.latex} is read for vectors and from order 1")
    if p.op != "number":
        attempt.assumed[node("ge", p, ONE)] = None
    return raised(attempt, attempt.make("norm_p", x, p), above)
