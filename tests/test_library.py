"""The library's claims can fail: each is broken on purpose. `test_report_committed.py` sees them pass."""

from collections import Counter

import numpy as np
import pytest
from library import claims, module

from proofcheck import Claim, check, col, fro, grad, rank, row, sigma, sigma_max, sigma_min, sqrt
from proofcheck.numbers.forms import negative_direction

CLAIMS = claims()
net, lemmas, sensing = module("network_notation"), module("networks_b_1_products"), module("sensing_notation")
main, bottleneck = module("sensing_4_main_lemma"), module("networks_3_4_bottleneck")


def verdict(claim, statement=None, given=None):
    changed = Claim(
        claim.statement if statement is None else statement,
        claim.given if given is None else given,
        instances=claim.instances,
    )
    return check(changed, engines="test", hints=False).verdict


def broken_statements():
    A, B, E, L, P, W, X, Y, i, j = net.A, net.B, net.E, net.L, net.P, net.W, net.X, net.Y, net.i, bottleneck.j
    yield "lemma_3_2", "sign", grad(L, W[i]) == A(i) @ (P @ X + Y) @ X.T @ B(i), "refuted"
    yield "lemma_3_2", "factor", grad(L, W[i]) == 2 * A(i) @ E @ B(i), "refuted"
    yield "lemma_3_2", "transpose", grad(L, W[i]) == A(i).T @ E @ B(i), "malformed"
    yield "product_rank", "sign", rank(P) >= net.k, "refuted"
    yield "product_rank", "strict", rank(P) < net.k, "refuted"
    yield "nested_spaces", "rows reversed", row(A(j + 1)) <= row(A(j)), "refuted"
    yield "nested_spaces", "columns reversed", col(B(j)) <= col(B(j + 1)), "refuted"
    yield "nested_spaces", "transpose", col(A(j)) <= col(A(j + 1)), "malformed"

    A, B = lemmas.A, lemmas.B
    yield "lemma_b_1", "largest value", fro(A @ B) ** 2 >= sigma_max(A) ** 2 * fro(B) ** 2, "refuted"
    yield "lemma_b_1", "factor", fro(A @ B) ** 2 >= 1.001 * sigma_min(A) ** 2 * fro(B) ** 2, "refuted"
    yield "lemma_b_2", "lost square", fro(A @ B) ** 2 >= sigma_min(B) * fro(A) ** 2, "refuted"
    yield "lemma_b_2", "sign", fro(A @ B) ** 2 <= sigma_min(B) ** 2 * fro(A) ** 2, "refuted"

    b, H1, H2, V, Z, D, E, G = (getattr(sensing, name) for name in ("b", "H1", "H2", "V", "Z", "Delta", "E", "G"))
    moved, start, ZZ = sensing.f1.subs({V: V + Z}), sensing.f1 + main.t1 + main.t2, Z @ Z.T
    yield "f1_expansion", "sign", moved == start - b(main.S, ZZ) + b(ZZ, ZZ) / 2, "refuted"
    yield "f1_expansion", "factor", moved == start + b(main.S, ZZ) + b(ZZ, ZZ), "refuted"
    yield "f1_expansion", "transpose", moved == start + b(2 * V @ Z.T, ZZ) + b(ZZ, ZZ) / 2, "refuted"
    yield "main_lemma", "sign", H1(D) == H2(D @ D.T) + 3 * H2(E) + 4 * G, "refuted"
    yield "main_lemma", "factor", H1(D) == H2(D @ D.T) - 3 * H2(E) + 2 * G, "refuted"
    D_turned = V - sensing.U @ sensing.R.T
    yield "main_lemma", "transpose", H1(D) == H2(D_turned @ D_turned.T) - 3 * H2(E) + 4 * G, "refuted"
    yield "helper_lemma_1", "factor", fro(D @ D.T) ** 2 <= 1.99 * fro(E) ** 2, "refuted"
    yield "helper_lemma_2", "factor", sigma(sensing.M, sensing.r) * fro(D) ** 2 <= 1.2 * fro(E) ** 2, "refuted"
    yield "helper_lemma_2", "largest value", sigma_max(sensing.M) * fro(D) ** 2 <= 2 * fro(E) ** 2, "refuted"
    sharper = 2.02 * (sqrt(2) - 1) * sigma(sensing.M, sensing.r) * fro(D) ** 2 <= fro(E) ** 2
    yield "helper_lemma_2_sharp", "factor", sharper, "refuted"


@pytest.mark.parametrize(
    ("name", "statement", "expected"),
    [
        pytest.param(name, statement, expected, id=f"{name}-{slip}")
        for name, slip, statement, expected in broken_statements()
    ],
)
def test_a_slip_in_the_statement_is_caught(name, statement, expected):
    assert verdict(CLAIMS[name], statement) == expected


@pytest.mark.parametrize(
    ("name", "hypothesis"),
    [
        ("lemma_b_1", "m >= n"),
        ("lemma_b_2", "n <= q"),
        ("main_lemma", "orthogonal"),
        ("helper_lemma_1", "psd"),
        ("helper_lemma_2", "psd"),
        ("strict_saddle_bound", "psd"),
        ("strict_saddle_bound", "rip"),
        ("negative_curvature", "rip"),
        ("no_spurious_minima", "rip"),
        ("no_spurious_minima", "local_minimum"),
        ("theorem_2_1_global", "rank(W"),
        ("theorem_2_1_global", "critical"),
        ("theorem_2_1_saddle", "rank(W"),
        ("theorem_2_2_global", "col("),
        ("theorem_2_2_global", "rank(W"),
        ("corollary_2_3", "sigma_max"),
        ("theorem_4_1", "sigma_min"),
        ("theorem_4_2", "sigma_min"),
        ("proposition_4_3", "implies"),
    ],
)
def test_a_dropped_hypothesis_refutes(name, hypothesis):
    claim = CLAIMS[name]
    kept = [statement for statement in claim.given if hypothesis not in str(statement)]
    assert len(kept) == len(claim.given) - 1
    assert verdict(claim, given=kept) == "refuted"


def test_theorem_4_2_needs_layers_below_that_keep_points_apart():
    claim = CLAIMS["theorem_4_2"]
    kept = [statement for statement in claim.given if not any(x in str(statement) for x in ("invertible", "epsilon_1"))]
    assert verdict(claim, given=kept) == "refuted"


SHAPES, SOLVED = {"dx < dy", "dx = dy", "dx > dy"}, {"found by a solver"}


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("theorem_2_1_global", {"global minimum"} | SOLVED | SHAPES),
        ("theorem_2_2_global", {"global minimum"} | SOLVED | SHAPES),
        ("theorem_2_1_saddle", {"strict saddle", "flat saddle"} | SOLVED | SHAPES),
        ("theorem_2_2_saddle", {"strict saddle", "flat saddle"} | SOLVED | SHAPES),
        ("corollary_2_3", {"invertible covariance", "singular covariance"}),
        ("theorem_4_1", {"global minimum", "dx = dy", "dx > dy"} | SOLVED),
        ("theorem_4_2", {"global minimum", "dx = dy", "dx < dy"} | SOLVED),
        (
            "negative_curvature",
            {"global minimum", "V = 0", "saddle, exact isometry", "saddle, inexact isometry"} | SOLVED,
        ),
    ],
)
def test_a_theorem_meets_every_kind_of_instance(name, kinds):
    result = check(CLAIMS[name], engines="test")
    assert result.verdict == "tested"
    assert set(Counter(result.instances["kinds"]).elements()) == kinds


def exact_hessian(layers, X, Y):
    """The gradient is quadratic in each single entry, so a central difference is exact."""
    gradient, columns = module("network_instances").loss_gradient, []
    for place, layer in enumerate(layers):
        for unit in np.eye(layer.size, dtype=int).astype(object).reshape(-1, *layer.shape):
            sides = [gradient([*layers[:place], layer + s * unit, *layers[place + 1 :]], X, Y) for s in (1, -1)]
            columns.append(np.hstack([(high - low).ravel() / 2 for high, low in zip(*sides, strict=True)]))
    return np.array(columns)


@pytest.mark.parametrize("bottleneck", [False, True])
@pytest.mark.parametrize("kind", ["global minimum", "strict saddle", "flat saddle"])
def test_generated_points_are_what_their_labels_say(kind, bottleneck):
    instances, rng = module("network_instances"), np.random.default_rng(0)
    for _ in range(12):
        point = instances.critical_points(kind, bottleneck=bottleneck)(rng)
        network = point["W"], point["X"], point["Y"]
        assert not any(slope.any() for slope in instances.loss_gradient(*network))
        assert (negative_direction(exact_hessian(*network)) is not None) == (kind == "strict saddle")


def test_every_erratum_says_what_is_printed_and_has_a_mend():
    errata = [claim for claim in CLAIMS.values() if claim.expect or claim.printed]
    assert all(claim.printed and claim.note for claim in errata)
    assert set(errata) == {claim.corrects for claim in CLAIMS.values()} - {None}


def test_every_claim_has_a_title_and_a_place_in_one_of_the_two_texts_or_among_the_rates():
    assert all(claim.title for claim in CLAIMS.values())
    assert len({claim.source.split(": ")[0] for claim in CLAIMS.values()}) == 3
