"""Claims that hold on a share of their generator's draws."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, comb, log

from proofcheck.budgets.evidence import Deciding, Probability
from proofcheck.search.evidence.doubts import Concern, Doubt
from proofcheck.search.hunt import Hunt
from proofcheck.search.sampling.generators import BadGenerator, Draw, drawn
from proofcheck.semantics.certifier import Ruling, settle
from proofcheck.semantics.instance import slots

ERROR = Fraction(1, 10**6)
"""The chance that a claim passes although its true share is below the one claimed."""


def upper_tail(draws: int, held: int, share: Fraction) -> Fraction:
    """The chance of that many successes or more, if the true share were just the claimed one."""
    p, q = share.numerator, share.denominator - share.numerator
    return Fraction(sum(comb(draws, k) * p**k * q ** (draws - k) for k in range(held, draws + 1)), (p + q) ** draws)


def estimate(hunt: Hunt, draw: Draw, share: Fraction) -> None:
    """Looks at the count a few times, and spends an equal part of the error probability on each look."""
    findings, goal, allowed = hunt.findings, hunt.goal, ERROR / len(Probability.LOOKS)
    least = max(Probability.FEWEST_DRAWS, ceil(log(allowed) / log(share)))
    draws = held = 0
    for target in (min(least * factor, Probability.MOST_DRAWS * hunt.effort) for factor in Probability.LOOKS):
        for _ in range(Probability.CALLS_PER_DRAW * (target - draws)):
            instance = drawn(draw, hunt.space, hunt.rng) if draws < target else None
            if instance is None:
                continue
            if missing := slots(goal.symbols, instance.sizes).keys() - instance.values.keys():
                raise BadGenerator(
                    f"with probability=, instances= must give every symbol, and {min(missing)} is missing"
                )
            decision = settle(goal, instance, hunt.digits, exactly=False)
            if decision.ruling is Ruling.MALFORMED:
                findings.malformed = instance, decision
                return
            if decision.ruling is not Ruling.UNMET or not decision.settled:
                # A draw that is undefined or unsettled counts against the claim.
                draws, findings.met, findings.defined = draws + 1, True, True
            if decision.ruling is Ruling.HOLDS:
                held += 1
                findings.held.append(instance)
                if findings.mpmath < Deciding.MPMATH_INSTANCES:
                    hunt.decider.ask_mpmath([instance], [decision])
        if draws == target and upper_tail(draws, held, share) <= allowed:
            break
        if held < share * draws * Probability.HOPELESS or draws < target:
            draws = draws or 1
            break
    if upper_tail(draws, held, share) > allowed:
        sentence = f"it held in {held} of {draws} draws, too few to show the share {share}"
        findings.doubts.append(Doubt(Concern.TOO_FEW_DRAWS, sentence))
    findings.probability = {"draws": draws, "held": held, "claimed": str(share), "error": float(ERROR)}
