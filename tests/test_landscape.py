"""Critical points, extrema and saddles, on functions that need no generator."""

import pytest

from proofcheck import (
    Chain,
    Matrix,
    Scalar,
    Slip,
    Vector,
    check,
    constant,
    cos,
    critical,
    det,
    dims,
    exp,
    eye,
    fro,
    global_minimum,
    inv,
    local_maximum,
    local_minimum,
    log,
    logsumexp,
    norm,
    pd,
    psd,
    relu,
    saddle,
    sin,
    sqrt,
    tanh,
    trace,
)

m, n = dims("m n")
x, y, z, c = Scalar("x"), Scalar("y"), Scalar("z"), Scalar("c")
u, v, b = Vector("u", n), Vector("v", n), Vector("b", m)
A, S = Matrix("A", m, n), Matrix("S", n, n)
ORIGIN = {x: 0, y: 0}


def verdict(statement, given=()):
    found = check(statement, given, engines="test", hints=False, instances=8)
    assert "broke" not in found.reason and "disagree" not in found.reason, found.reason
    return found.verdict


KINDS = {
    "minimum": [
        x**2 + y**2,
        x**4 + y**4,
        x**2 + y**4 - y**5,
        x**4 + y**6 - x**3 * y**3,
        (y - x**2) ** 2 + x**6 - x**7,
        x**4 - x**2 * y**2 + y**4 + x**5,
        (x * y) ** 2,
        (x - y) ** 2,
        exp(x) - x - cos(y),
        sqrt(2 + x**2) + x**3 + log(3 + y**2),
        x * sin(x) + tanh(y) ** 2,
        x**2 + 1e-30 * y**2 + y**3,
    ],
    "maximum": [-(x**2) - y**4, cos(x) * cos(y), 1 / (1 + x**2 + y**2)],
    "saddle": [
        x**2 - y**2,
        x * y,
        x**3 + y**2,
        x**3 - 3 * x * y**2,
        (y - x**2) * (y - 2 * x**2),
        (y - x**3) ** 2 - x**8,
        x**4 - y**6,
        x**2 * y**2 * (x**2 - y**2),
        x**4 - 2.01 * x**2 * y**2 + y**4,
        x**2 - 1e-30 * y**2,
        sin(x) - x + y**2,
        exp(1 + x * y),
    ],
    "slope": [x + y**2, 1e-30 * x + x**2 + y**2, sin(x + 1) + y],
}


@pytest.mark.parametrize(("kind", "f"), [(kind, f) for kind, fs in KINDS.items() for f in fs], ids=str)
def test_each_word_holds_at_its_own_kind_of_point_only(kind, f):
    for name, word in (("minimum", local_minimum), ("maximum", local_maximum), ("saddle", saddle)):
        assert verdict(word(f, [x, y]).subs(ORIGIN)) == ("tested" if name == kind else "refuted"), name


@pytest.mark.parametrize(
    ("f", "expected"),
    [(abs(x), "tested"), (abs(x) + x / 2, "tested"), (abs(x) + 2 * x, "refuted"), (relu(x) - x**2, "refuted")],
    ids=str,
)
def test_a_minimum_may_lie_on_a_kink(f, expected):
    assert verdict(local_minimum(f, x), [x == 0]) == expected


def test_a_norm_is_least_at_zero():
    assert verdict(local_minimum(norm(u), u), [u == 0]) == "tested"
    assert verdict(local_minimum(-norm(u), u), [u == 0]) == "refuted"


def test_what_no_curve_and_no_bound_shows_is_left_open_until_a_witness_does():
    f = (y - 7 * x / 5) ** 2 * (x**2 + y**2) ** 4 - x**20
    found = check(saddle(f, [x, y]).subs(ORIGIN), engines="test")
    assert found.verdict == "undecided" and "witness=" in found.reason
    assert verdict(saddle(f, [x, y], witness=[5, 7]).subs(ORIGIN)) == "tested"
    assert verdict(saddle(f, [x, y], witness=[5, 8]).subs(ORIGIN)) == "undecided"
    assert verdict(c == 0, [local_minimum(f, [x, y]).subs(ORIGIN)]) == "undecided"


def test_a_witness_may_be_a_curve():
    f = (y - 3 * x**2 / 7) ** 2 * (x**2 + y**2) ** 4 - x**20
    assert verdict(local_minimum(f, [x, y], witness=[[1, 0], [0, 3 / 7]]).subs(ORIGIN)) == "refuted"


def test_substitution_moves_the_point_and_not_the_function():
    f = (x - 1) ** 2
    assert verdict(local_minimum(f, x).subs({x: 1})) == "tested"
    assert verdict(local_minimum(f, x).subs({x: 2})) == "refuted"
    assert verdict(global_minimum((x - y) ** 2, x).subs({y: x})) != "refuted"
    assert verdict(global_minimum((x - y) ** 2, x).subs({y: 2 * x})) == "refuted"


LEAST_SQUARES, QUADRATIC = norm(A @ u - b) ** 2, u.T @ S @ u / 2 - v.T @ u
WELLS = 3 * x**4 - 4 * x**3 - 12 * x**2


@pytest.mark.parametrize(
    ("statement", "given", "expected"),
    [
        (global_minimum(LEAST_SQUARES, u), [critical(LEAST_SQUARES, u)], "tested"),
        (local_minimum(LEAST_SQUARES, u), [critical(LEAST_SQUARES, u)], "tested"),
        (global_minimum(LEAST_SQUARES, u), [], "refuted"),
        (A.T @ (A @ u - b) == 0, [global_minimum(LEAST_SQUARES, u)], "tested"),
        (A @ u == b, [global_minimum(LEAST_SQUARES, u)], "refuted"),
        (global_minimum(QUADRATIC, u), [pd(S), u == inv(S) @ v], "tested"),
        (local_minimum(QUADRATIC, u), [critical(QUADRATIC, u)], "refuted"),
        (psd(S + S.T), [local_minimum(QUADRATIC, u)], "tested"),
        (pd(S + S.T), [local_minimum(QUADRATIC, u)], "refuted"),
        (~psd(S + S.T), [saddle(QUADRATIC, u)], "tested"),
        ((x == 2) | (x == -1), [local_minimum(WELLS, x)], "tested"),
        (x == 2, [local_minimum(WELLS, x)], "refuted"),
        (x == 2, [global_minimum(WELLS, x)], "tested"),
        (global_minimum(WELLS, x), [local_minimum(WELLS, x)], "refuted"),
        (global_minimum(x - log(x), x), [x == 1], "tested"),
        (x == 1, [global_minimum(x - log(x), x)], "tested"),
        (local_minimum(c * x**2 + x**3, x), [x == 0, c > 0], "tested"),
        (local_minimum(c * x**2 + x**3, x), [x == 0, c >= 0], "refuted"),
        (local_maximum(log(det(S)) - fro(S) ** 2 / 2, S), [n == 1, eye(n) == S], "tested"),
        (~global_minimum(logsumexp(u), u), [n <= 4], "tested"),
        (local_minimum((x**2 + 2 * y**2) / (x**2 + y**2), [x, y]), [x != 0, y == 0], "tested"),
        (local_minimum((x**2 + 2 * y**2) / (x**2 + y**2), [x, y]), [y != 0, x == 0], "refuted"),
        (saddle(trace(S @ S), S), [S == 0, n >= 2], "tested"),
        (saddle(trace(S @ S), S), [S == 0], "refuted"),
    ],
    ids=str,
)
def test_as_hypotheses_and_as_conclusions(statement, given, expected):
    assert verdict(statement, given) == expected


@pytest.mark.parametrize("depth", [2, 3, 4, 6])
def test_a_whole_chain_or_one_of_its_layers(depth):
    W = Chain("W", depth, width=2)
    f = fro(W.product(depth, 1) - eye(2)) ** 2
    half = [layer == constant([[1, 0], [0, 0]]) for layer in W]
    assert verdict(saddle(f, W) & local_minimum(f, W[1]), half) == "tested"
    assert verdict(local_minimum(f, W), half) == "refuted"


def test_the_well_known_point_at_constant_one_half_is_no_local_minimum():
    def f(delta):
        first, second = x**2 - 1, c * y**2
        return first**2 + second**2 + 2 * delta * first * second + 2 * (1 + delta) * c * (x * y) ** 2

    assert verdict(local_minimum(f(9 / 16), [x, y]).subs({x: 0, y: 1, c: 9 / 16})) == "tested"
    assert verdict(saddle(f(1 / 2), [x, y]).subs({x: 0, y: 1, c: 1 / 2})) == "tested"


def test_a_function_must_be_a_scalar():
    assert verdict(local_minimum(A @ u, u)) == "malformed"
    assert verdict(saddle(norm(u) ** 2, u, witness=b)) == "malformed"


@pytest.mark.parametrize(
    ("write", "mend"),
    [
        (lambda: critical(x**2, 0), "subs"),
        (lambda: saddle(x**2, 2 * x), "a symbol"),
        (lambda: saddle(x * y, [x, x]), "twice"),
        (lambda: saddle(x * y * z, [x, y, z], witness=[1, 2]), "shaped like"),
        (lambda: saddle(x, Chain("W", 2), witness=A), "another chain"),
    ],
)
def test_slips(write, mend):
    with pytest.raises(Slip, match=mend):
        write()
