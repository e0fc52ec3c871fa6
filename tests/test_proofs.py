"""What is proved for all sizes, and what must never be."""

import json
import os
import subprocess
import sys
from fractions import Fraction
from functools import reduce
from random import Random

import pytest
from kernel_oracle import Unclear, World, cases
from proof_examples import MALFORMED, PAIRS, SHARP, A, B, In, M, N, S, V, m, n, t, x, y

from proofcheck import (
    Claim,
    Matrix,
    O,
    Steps,
    check,
    det,
    fro,
    hadamard,
    inner,
    inv,
    kron,
    norm,
    psd,
    sigma_min,
    trace,
    vec,
)
from proofcheck.certificates.acceptance import accept
from proofcheck.core.elaboration import formula_of
from proofcheck.core.kernel import formulas
from proofcheck.core.kernel.formulas import Meter
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import Context
from proofcheck.core.kernel.rules import check as kernel_check
from proofcheck.core.signature import lower
from proofcheck.core.terms import node, subterms
from proofcheck.prove.entry import prove, prove_formula
from proofcheck.prove.facts import Fact, supposing
from proofcheck.prove.outcome import Status


def certificate_of(goal, lemmas=()):
    return prove(goal, lemmas).certificate


def proof_of(claim, *lemmas):
    certificate = certificate_of(claim.goal, [certificate_of(lemma.goal) for lemma in lemmas])
    return certificate and accept(json.loads(json.dumps(certificate)), claim.goal, (), [lemma.goal for lemma in lemmas])


@pytest.mark.parametrize("name", PAIRS)
def test_a_true_claim_is_proved_and_its_near_miss_is_not(name):
    true, false = PAIRS[name]
    assert proof_of(true)["lines"]
    assert certificate_of(false.goal) is None


@pytest.mark.parametrize("name", SHARP)
def test_tightening_a_sharp_constant_loses_the_proof(name):
    assert proof_of(SHARP[name](1))
    assert certificate_of(SHARP[name](1 - Fraction(1, 10**12)).goal) is None


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_claim_gets_no_certificate(name):
    assert certificate_of(MALFORMED[name].goal) is None


def rewritten(random, level):
    """Two ways to write one square matrix."""
    if not level:
        return [random.choice([A, B, A.T, B.T, x @ y.T, t * A, In])] * 2
    (a, c), (b, d) = rewritten(random, level - 1), rewritten(random, random.randrange(level))
    laws = [
        lambda: (a + b, d + c),
        lambda: (a @ (b + S), c @ d + c @ S),
        lambda: ((a @ b).T, d.T @ c.T),
        lambda: (trace(a @ b) * S, inner(d.T, c) * S),
        lambda: (fro(a + b) ** 2 * In, (fro(c) ** 2 + 2 * inner(c, d) + fro(d) ** 2) * In),
        lambda: (hadamard(a, b + S), hadamard(d, c) + hadamard(S, c)),
        lambda: (vec(a).T @ kron(B, A) @ vec(b) * In, trace(c.T @ A @ d @ B.T) * In),
        lambda: (inv(S) @ (S @ a + b), c + inv(S) @ d),
        lambda: (a @ inv(In + A @ B) @ A, c @ A @ inv(In + B @ A)),
        lambda: (det(In + A @ B) * a / (1 + t**2), det(In + B @ A) * (c - t**2 * c / (1 + t**2))),
    ]
    return random.choice(laws)()


def differ(claim, seed):
    """Whether the oracle sees a counterexample at which the inverses exist."""
    for trial in range(6):
        world = World(6 * seed + trial)
        try:
            if all(abs(world(det(a).term).item()) > 0.5 for a in (S, In + A @ B)) and not world.holds(
                lower(claim.goal.statement)
            ):
                return True
        except Unclear:
            continue
    return False


def test_random_identities_are_proved_and_their_falsified_variants_are_not():
    falsified = 0
    for seed in range(cases(60) // 2):
        random = Random(seed)
        left, right = rewritten(random, random.choice([1, 2, 2]))
        assert proof_of(Claim(left == right)), (left, right)
        slip = random.choice(
            [right.T, right + (A @ B - B @ A), right.subs({A: B, B: A}), right.subs({x: y}), right @ B]
        )
        if differ(wrong := Claim(left == slip), seed):
            falsified += 1
            assert certificate_of(wrong.goal) is None, wrong
    assert falsified > cases(60) // 6


def test_a_derivation_names_the_hypotheses_that_it_used():
    proof = proof_of(Claim(trace(A @ B) >= 0, given=[psd(A), psd(B), t > 0]))
    assert proof["hypotheses"] == ["psd(A)", "psd(B)"]
    assert proof["lines"][-1]["text"] == "trace(A @ B) >= 0"
    assert [line["why"] for line in proof["lines"][:2]] == ["hypothesis", "hypothesis"]


def test_a_lemma_is_taken_at_the_terms_of_the_claim():
    C, D, E = (Matrix(name, m, n) for name in "CDE")
    triangle = Claim(fro(M + N) <= fro(M) + fro(N))
    proof = proof_of(Claim(fro(C @ A + D) + fro(E) <= fro(C @ A) + fro(D) + fro(E)), triangle)
    assert any(line["why"].startswith("a lemma") for line in proof["lines"])


def test_a_lemma_serves_only_where_its_hypotheses_and_side_conditions_hold():
    tall = Claim(fro(M @ V) ** 2 >= sigma_min(M) ** 2 * fro(V) ** 2, given=[m >= n])
    assert proof_of(Claim(tall.statement), tall) is None
    invertible = Claim(det(A) ** 2 * det(inv(A)) ** 2 == 1)
    assert proof_of(invertible)
    assert proof_of(Claim(det(A) != 0), invertible) is None


def test_each_line_of_a_derivation_is_proved():
    square = Steps(
        norm(x + y) ** 2, "==", norm(x) ** 2 + 2 * inner(x, y) + norm(y) ** 2, "<=", (norm(x) + norm(y)) ** 2
    )
    result = check(square)
    assert [step.verdict for step in result.steps] == ["proved"] * 3


def test_a_long_product_is_proved():
    word = [A, B, A.T, S] * 25
    assert proof_of(Claim(reduce(lambda a, b: a @ b, word).T == reduce(lambda a, b: b @ a, [a.T for a in word])))


def test_certificates_do_not_depend_on_the_hash_seed_and_an_identity_loads_no_solver():
    script = """
import json, sys
from proof_examples import PAIRS
from proofcheck.prove.entry import prove
print(json.dumps([prove(PAIRS[name][0].goal).certificate for name in ("woodbury", "softmax", "block_determinant")]))
assert "clarabel" not in sys.modules
print(json.dumps([prove(PAIRS[name][0].goal).certificate for name in ("step", "sylvester", "inverse_order")]))
"""
    outputs = {
        subprocess.run(
            [sys.executable, "-c", script],
            env=os.environ | {"PYTHONHASHSEED": seed},
            cwd=os.path.dirname(__file__),
            capture_output=True,
            check=True,
        ).stdout
        for seed in "12"
    }
    assert len(outputs) == 1


def test_the_outcome_says_why_there_is_no_proof():
    assert prove(Claim(A + B == B + A).goal).status is Status.FOUND
    assert prove(Claim(t == t + 1).goal).status is Status.NOTHING_FOUND
    assert prove(Claim(t == 0, given=[t == 1 + O(t**2)]).goal).status is Status.UNSUPPORTED
    formula = formula_of(PAIRS["woodbury"][0].goal)
    needed = prove_formula(formula).work
    short = prove_formula(formula, budget=needed // 2)
    assert (short.status, short.fact) == (Status.OUT_OF_BUDGET, None)
    assert short.work <= needed // 2


def test_a_fault_in_a_method_is_raised(monkeypatch):
    monkeypatch.setattr("proofcheck.prove.strategy.relations.show_equation", lambda *args: [][0])
    with pytest.raises(IndexError):
        prove(Claim(A + B == B + A).goal)


def test_a_formula_is_proved_under_assumptions_with_hints_and_at_size_zero():
    size = node("integer", data="k")
    a, c = (node("var", size, size, data=name) for name in "AC")
    known = formulas.all_of(formulas.le(0, size), formulas.psd(a))
    step = formulas.le(0, node("trace", a @ c.T @ c))
    fact = prove_formula(step, assumptions=known.args, theorems=()).fact
    kernel_check(formulas.implies(known, step), supposing(known, fact).proof)

    wanted = formulas.le(0, node("det", a))
    assert prove_formula(wanted, assumptions=known.args, theorems=()).fact is None
    law = node("axiom", a, size, data="psd_det")
    hint = Fact(Context((), Algebra((), Meter(10_000))).assuming(known).proves(law), law)
    fact = prove_formula(wanted, assumptions=known.args, hints=[hint], theorems=()).fact
    kernel_check(formulas.implies(known, wanted), supposing(known, fact).proof)


def cited(fact):
    return {step.data for step in subterms(fact.proof) if step.op == "axiom"}


@pytest.mark.parametrize("name", ["block_determinant", "square_only", "logarithm", "sylvester", "hinge", "cancel"])
def test_a_theorem_that_is_withheld_is_not_cited(name):
    formula = formula_of(PAIRS[name][0].goal)
    used = cited(prove_formula(formula).fact)
    assert used
    for withheld in sorted(used):
        outcome = prove_formula(formula, theorems=used - {withheld}, budget=10_000)
        assert outcome.status is not Status.UNSUPPORTED
        if outcome.fact is not None:
            assert cited(outcome.fact) <= used - {withheld}
            kernel_check(formula, outcome.fact.proof)
