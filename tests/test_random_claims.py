"""A naive oracle confirms the verdicts on random claims. PROOFCHECK_CASES sets how many, and -s prints the counts."""

import os
from collections import Counter
from fractions import Fraction
from random import Random

from claim_oracle import MALFORMED, UNDEFINED, UNSURE, VECTORS, meaning, names, reshapes
from random_claims import FREE_INDICES, Generator, Unwritable, symbols, written

from proofcheck import Claim, Slip, check

CASES = int(os.environ.get("PROOFCHECK_CASES", 60))
PLAIN = [Fraction(value) for value in ("-2", "-1", "-1/2", "0", "0", "1/2", "1", "1", "2", "3")]
"""With every kink that the generator makes."""


def point_at(rng, sizes, real):
    point = sizes | {
        index: rng.choice([1, sizes[size], rng.randint(1, sizes[size])]) for index, size in FREE_INDICES.items()
    }
    return point | {name: real() for name in "st"} | {name: [real() for _ in range(sizes["n"])] for name in "xy"}


def plain_points(rng, count, largest):
    for _ in range(count):
        sizes = {name: rng.choice([1, 2, rng.randint(1, largest)]) for name in "nmk"}
        yield point_at(rng, sizes, lambda: rng.choice(PLAIN))


def point_of(counterexample):
    """A symbol that it leaves out must not matter."""
    point = dict.fromkeys(["n", "m", "k", "s", "t", *FREE_INDICES], 1) | counterexample["sizes"]
    point |= {name: [Fraction(1)] * point["n"] for name in VECTORS}
    for name, rows in counterexample["values"].items():
        column = [Fraction(row[0]) for row in rows]
        point[name] = column if name in VECTORS else column[0]
    return point


def violation(statement, given, rng):
    """A point that meets the hypotheses, at which the statement is false or malformed."""
    for point in plain_points(rng, 300, 5):
        if all(meaning(hypothesis, point) is True for hypothesis in given):
            outcome = meaning(statement, point)
            if outcome is False or outcome is MALFORMED:
                return point
    return None


def is_malformed(statement, given, rng):
    """Whether an index can leave its range, or the statement has no value at points in general position."""
    on_sizes = [hypothesis for hypothesis in given if not names(hypothesis) & {"s", "t"}]
    for point in plain_points(rng, 3000, 12):
        allowed = all(meaning(hypothesis, point) is True for hypothesis in on_sizes)
        if allowed and meaning(statement, point, real_guards=False) in (MALFORMED, UNSURE):
            return True
    general = [
        point_at(rng, dict(zip("nmk", rng.sample(range(5, 12), 3), strict=True)), lambda: Fraction(rng.uniform(-3, 3)))
        for _ in range(20)
    ]
    return all(meaning(statement, p) is UNDEFINED for p in general if all(meaning(h, p) is True for h in given))


def objection(statement, given, result, rng):
    """Why the verdict is wrong, if it is."""
    if "proofcheck" in result.reason or "disagree" in result.reason:
        return "an engine is at fault"
    if reshapes(statement):
        return None if result.verdict == "malformed" else "it replaces the size of a vector"
    if result.verdict in ("proved", "derived") and (point := violation(statement, given, rng)):
        return f"it fails at {point}"
    if result.verdict == "refuted" and "irrational" not in result.counterexample:
        point = point_of(result.counterexample)
        outcome, met = meaning(statement, point), [meaning(hypothesis, point) for hypothesis in given]
        if not (outcome is False or outcome is UNSURE) or not all(one is True or one is UNSURE for one in met):
            return f"at {point} it is {outcome}, and the hypotheses are {met}"
    if result.verdict == "malformed" and not is_malformed(statement, given, rng):
        return "it is well formed"
    return None


def test_the_oracle_confirms_every_verdict():
    counts, wrong = Counter(), []
    for case in range(CASES):
        rng = Random(case)
        statement, given = Generator(rng).claim()
        try:
            known = symbols()
            claim = Claim(written(statement, known), [written(hypothesis, known) for hypothesis in given])
        except (Slip, Unwritable):
            counts["not written"] += 1
            continue
        result = check(claim, seed=case, instances=6, hints=False)
        counts[result.verdict] += 1
        if why := objection(statement, given, result, rng):
            wrong.append(f"case {case}: {claim.statement!r} given {claim.given} is {result!r}, but {why}")
            print(wrong[-1], flush=True)
        elif result.verdict == "tested" and violation(statement, given, rng):
            # That is no wrong verdict, but it measures the search.
            counts["tested, though false"] += 1
            print(f"case {case}: {claim.statement!r} given {claim.given} is false")
    print(dict(counts))
    assert not wrong
    assert min(counts["proved"], counts["refuted"], counts["malformed"]) >= CASES // 30
