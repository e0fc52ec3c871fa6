"""Random quantities: their notation. They have values only once the search has given them a distribution."""

from collections.abc import Callable

import numpy as np

from proofcheck.core.meaning.chance import NOTHING
from proofcheck.core.printing import places
from proofcheck.core.terms import Term, node
from proofcheck.numbers.values import FALSE, SOUND, TRUE, UNABLE, Value
from proofcheck.ops.registry import Evaluation, implement


def _operator(word: str, brackets: str, arguments: str = "<0.1>") -> Callable[..., str]:
    def template(*args: Term) -> str:
        condition = "" if args[-1] is NOTHING else rf" \mid <{len(args) - 1}>"
        return rf"{word}\left{brackets[0]}{arguments}{condition}\right{brackets[1]}"

    return template


def _listed(*args: Term, first: int = 0) -> str:
    return places(node("jointly", *args), first)


def _covariance(x: Term, y: Term, known: Term) -> str:
    return _operator(r"\operatorname{Cov}", "()", "<0.1>" if x is y else "<0.1>, <1.1>")(x, y, known)


def _independent(*sources: Term) -> str:
    return r"r;<0> \perp\!\!\!\perp <1>" if len(sources) == 2 else rf"r;{_listed(*sources)} \text{{ are independent}}"


def _indicator(evaluate: Evaluation, term: Term) -> Value:
    """It has no known value where the event only agrees with its boundary to all digits."""
    event = evaluate(term.args[0])
    outcome = event.outcome()
    state = np.where(outcome > TRUE, outcome, np.where((outcome == TRUE) | (outcome == FALSE), SOUND, UNABLE))
    data = evaluate.system.integers(outcome == TRUE)[:, None, None]
    return Value(data, state, cause=event.cause or "an event could not be settled") if state.any() else Value(data)


implement("drawn", "<0>")
implement("nth_random", "<0>_{<1>}")
implement("jointly", lambda *sources: f"({_listed(*sources)})")
implement("knowing", lambda *args: _listed(*args, first=1))
implement("expectation", _operator(r"\mathbb{E}", "[]"))
implement("variance", _operator(r"\operatorname{Var}", "()"))
implement("covariance_of", _covariance)
implement("probability", _operator(r"\Pr", "()"))
implement("indicator", r"\mathbf{1}\left\{<0>\right\}", evaluate=_indicator, numpy="float(<0>)")
implement("as_one", r"\left(<0>\right)")
implement("converges", lambda *args: "r;" + _operator(r"\mathbb{E}", "[]")(*args) + r" \text{ converges}")
implement("agrees", r"r;<0> \text{ agrees on } <1>")
implement("independent", _independent)
implement("independent_members", r"r;<0> \text{ has independent members}")
implement("iid", r"r;<0> \text{ has i.i.d. members}")
implement("gaussian", r"r;<0.1:s> \sim \mathcal{N}\left(<1>, <2>\right)")
implement("standard_normal", r"r;<0.1:s> \text{ has independent standard normal entries}")
implement("rademacher", r"r;<0.1:s> \text{ has independent Rademacher entries}")

implement("distribution", r"r;<0:s> \text{ is a distribution}")
implement("normal_cdf", r"\operatorname{cdf}_{\mathcal{N}}\left(<0>\right)")
implement("entropy", r"\operatorname{H}\left(<0>\right)")
implement("kl", r"\operatorname{KL}\left(<0> \,\|\, <1>\right)")
implement("normal_density", r"\mathcal{N}\left(<0>; <1>, <2>\right)")
