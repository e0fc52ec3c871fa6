"""What a claim means: side conditions, guards, what is malformed, and when no verdict may be given."""

import pytest

import proofcheck as pc
from proofcheck import Claim, Steps, check, eye, fro, grad, implies, inv, log, norm, pd, psd, symmetric, trace

m, n, H = pc.dims("m n H")
A, B, G = pc.Matrix("A", n, n), pc.Matrix("B", n, n), pc.Matrix("G", m, n)
x, y, s, t = pc.Vector("x", n), pc.Vector("y", n), pc.Scalar("s"), pc.Scalar("t")
W, layer, i, j = pc.Chain("W", H), pc.Index("l", 1, H), pc.Index("i", 1, n), pc.Index("j", 1, n)
pair = pc.Index("p", 1, H - 1)


def quickly(statement, given=(), **options):
    return check(statement, given, **{"engines": "test", "instances": 8, "hints": False} | options)


MALFORMED = [
    (G @ G == G, [], "m == n"),
    (trace(G) == 0, [m >= n], "m == n"),
    (trace(pc.sqrtm(A @ B)) >= 0, [pd(A), pd(B)], "symmetric(A @ B)"),
    (pc.lambda_max(A) <= fro(A), [], "symmetric(A)"),
    (A**0.5 @ A**0.5 == A, [], "symmetric(A)"),
    (pc.Expect(x.T @ x, x, 0, A) == trace(A), [], "symmetric(A)"),
    (grad(trace(pc.logm(A)), A) == inv(A), [pd(A)], "symmetric=True"),
    (pc.rank(W[layer] @ W[layer - 1]) <= pc.rank(W[layer]), [], "l >= 2"),
    (grad(fro(W[layer]) ** 2 + fro(W[layer - 1]) ** 2, W[layer]) == 2 * W[layer], [], "l >= 2"),
    (fro(pc.Matrix("Z", W.width(layer + 1), 1)) >= 0, [], "beyond its chain"),
    (pc.sigma(G, i) >= 0, [], "i <= minimum(m, n)"),
    (A[2, 2] == A.T[2, 2], [], "n >= 2"),
    (fro(pc.rows(G, 1, n)) <= fro(G), [], "n <= m"),
    (fro(pc.columns(G, 1, m)) <= fro(G), [], "m <= n"),
    (pc.Sum(x[i + 1], i) == pc.Sum(x[i + 1], i), [], "i + 1 <= n"),
    (pc.Sum(pc.Family("F", 20, 1, 1)[i] ** 2, i) >= 0, [], "i <= 20"),
    (inv(G @ G.T) @ G == G @ inv(G.T @ G), [], "m == n"),
    (log(pc.det(G @ G.T)) == log(pc.det(G.T @ G)), [], "m == n"),
    (trace((G @ G.T) ** -0.5) == trace((G.T @ G) ** -0.5), [], "m == n"),
    (trace(inv(G @ G.T)) == 2 * trace(inv(G.T @ G)), [m >= n], "m == n"),
]


@pytest.mark.parametrize("engines", ["test", "prove", "derive"])
@pytest.mark.parametrize(("statement", "given", "mend"), MALFORMED, ids=repr)
def test_a_malformed_claim_never_passes_and_names_the_missing_hypothesis(statement, given, mend, engines):
    result = quickly(statement, given, engines=engines)
    assert result.verdict == "malformed"
    assert mend in result.reason


@pytest.mark.parametrize("seed", range(1, 6))
def test_rounding_error_does_not_pass_for_a_value_at_unequal_sizes(seed):
    assert quickly(log(pc.det(G @ G.T)) == log(pc.det(G.T @ G)), seed=seed).verdict == "malformed"


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (trace(G) == trace(G.T), [m == n]),
        (implies(m == n, trace(G) == trace(G.T)), []),
        ((m != n) | (trace(G) == trace(G.T)), []),
        (pc.rank(W[layer] @ W[layer - 1]) <= pc.rank(W[layer]), [layer >= 2]),
        (pc.sigma(A, 2) > 0, [pc.rank(A) >= 2]),
        (trace(A) <= n, [pc.lambda_max(A) <= 1]),
        (implies(symmetric(A), pc.lambda_max(A) <= fro(A)), []),
        (pc.lambda_min(pc.sqrtm(A) @ B @ pc.sqrtm(A)) > 0, [pd(A), pd(B)]),
        (pc.rank(G) <= n, [m == 3 * n + 20]),
        (inv(G.T @ G) @ G.T == pc.pinv(G), []),
        (pc.Sum(A, pc.Index("e", 1, n - 1)) == (n - 1) * A, []),
        (W.product(layer - 1, layer) == eye(W.width(layer - 1)), []),
        (pc.Sum(x[i], i) * x[i] == x[i] * pc.Sum(x[j], j), []),
        (pc.Sum(x[i] * y[j], j).subs({i: j}) == x[j] * pc.Sum(y[i], i), []),
        ((A @ B).subs({A: B, B: A}) == B @ A, []),
        (W.product(H, 1).subs({W[layer]: 2 * W[layer]}) == 2 * W.product(H, 1), []),
        (grad(norm(x) ** 2, x).subs({x: y}) == 2 * y, []),
        (grad(fro(W[H]) ** 2, W[pair]).subs({pair: H}) == 2 * W[H], []),
        (grad(x.T @ y, x).subs({y: x}) == x, []),
        (pc.diff(t**2, t, t, order=2) == 2 * t**2, []),
        (pc.diff(log(t), t) > 0, []),
    ],
    ids=repr,
)
def test_these_are_well_formed_and_true(statement, given):
    assert quickly(statement, given).verdict == "tested"


@pytest.mark.parametrize(
    "statement",
    [
        grad(fro(x) ** 2, x) != 0,
        grad(norm(x) ** 3, x) != 0,
        pc.diff(abs(t) ** 2, t) != 0,
        pc.rank(x) == 1,
        (t != 0) & (1 / t != 0),
        psd(A @ A),
        pc.left_singular(G, 1)[1, 1] >= 0,
    ],
    ids=repr,
)
def test_no_domain_shrinks_to_hide_a_counterexample(statement):
    assert check(statement, hints=False).verdict == "refuted"


def test_no_slope_is_invented_at_a_kink():
    assert quickly(pc.diff(abs(t), t) ** 2 == 1).side_conditions == ["diff(abs(t), t) exists"]
    assert quickly(pc.diff(abs(t), t) == 0, [t == 0]).verdict == "undecided"
    assert quickly(grad(pc.Max(x[i], i), x) != 0, [x == 0, n >= 2]).verdict == "undecided"


def test_side_conditions_are_those_that_the_hypotheses_leave():
    assert quickly(inv(A @ B) == inv(B) @ inv(A), [pd(A)]).side_conditions == ["invertible(A @ B)", "invertible(B)"]
    assert quickly(grad(norm(x), x) == x / norm(x)).side_conditions == ["norm(x) != 0"]
    assert quickly(pc.sigmoid(t) + pc.sigmoid(-t) == 1).side_conditions == []


def test_a_symbol_tied_to_the_variable_is_held_fixed_and_the_result_says_so():
    result = quickly(grad(x.T @ y, x) == x, [y == x])
    assert (result.verdict, result.held_fixed) == ("tested", ["y was held fixed while x varied"])


def test_a_counterexample_has_a_value_for_a_symbol_that_differentiation_removes():
    assert set(quickly(grad(trace(A @ B), B) == A).counterexample["values"]) == {"A", "B"}


@pytest.mark.parametrize(
    ("statement", "given", "reason"),
    [
        (t == 5, [t > 1, t < 0], "no instance met the hypotheses"),
        (A == B, [A @ B - B @ A == eye(n)], "no instance met the hypotheses"),
        (t == t, [n < m, m < n, G == G], "no instance met the hypotheses"),
        (t > 0, [log(-(t**2)) > 0], "no instance met the hypotheses"),
        (log(-(t**2)) == 7, [], "defined at no instance"),
        (pc.Expect(pc.tanh(t), t, 1, 1) <= 1, [], "polynomial"),
        (pc.Expect(abs(t) / abs(t), t, 0, 1) == 1, [], "polynomial"),
    ],
    ids=repr,
)
def test_what_cannot_be_tried_is_undecided(statement, given, reason):
    result = check(statement, given)
    assert result.verdict == "undecided"
    assert reason in result.reason


def test_a_claim_that_fails_at_irrational_points_alone_is_refuted():
    assert check(s <= 0.9, [s == pc.sigmoid(t)], hints=False).verdict == "refuted"
    assert check(t == 0, [t * (t**2 - 2) == 0], hints=False).verdict == "refuted"


def test_a_premise_that_never_holds_tests_nothing():
    assert "premise" in quickly(implies(t**2 < 0, t == 5)).reason


def test_trivial_instances_pass_where_there_are_no_others():
    result = quickly(G == 0, [G.T @ G == 0])
    assert result.verdict == "tested"
    assert "only G = 0" in result.reason


def test_the_first_wrong_step_is_named():
    result = quickly(Steps(fro(A + B), "<=", fro(A) + fro(B), "==", fro(A) - fro(B), "<=", -1))
    assert [line.verdict for line in result.steps] == ["tested", "refuted", "refuted", "refuted"]
    assert result.reason.startswith("step 2 is refuted")


def test_the_ends_of_a_derivation_are_checked_without_the_side_conditions_of_its_steps():
    result = quickly(Steps(abs(t), "==", pc.exp(log(t)), "==", t))
    assert [line.verdict for line in result.steps] == ["tested", "tested", "refuted"]
    assert "two ends" in result.reason


def test_a_false_lemma_is_not_assumed():
    lemma = Claim(A @ B == B @ A)
    assert check(Claim(A @ B @ A == A @ A @ B, uses=[lemma]), hints=False).verdict == "refuted"


def test_the_prover_alone_refutes_nothing():
    assert check(A @ B == B @ A, engines="prove").verdict == "undecided"
