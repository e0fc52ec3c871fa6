"""Expectations, ranges, extremes and opaque parts in LaTeX."""

import pytest
from test_formula_reading import node, readings, table

from proofcheck.core.printing import text
from proofcheck.core.symbols import is_random
from proofcheck.judge.checking import examine
from proofcheck.judge.result import Options
from proofcheck.language.claims import Claim
from proofcheck.language.latex.formulas import Definition, Known, Unread, call, read
from proofcheck.language.spans import Span

STEP = r"x_{t+1} := x_t - \eta g_t"


def verdict(reading):
    claim = Claim(reading.goal, Span("main.tex", 1, 1))
    return examine(claim, Options(hints=False, engines=("test",), instances=4)).verdict


def random_in(reading):
    return " ".join(sorted(symbol.data for symbol in reading.goal.statement.free if is_random(symbol)))


@pytest.mark.parametrize(
    "formula, expected, random",
    table(r"""
    \mathrm{Var}(X) = \mathbb{E}[X^2] - E[X]^2   => Var(X) == Expect(X ** 2) - Expect(X) ** 2                 => X
    \mathbb{E}(X-\mu)^2 \ge 0                    => Expect((X - mu) ** 2) >= 0                                => X
    \mathbb{E}[aX] = a\,\mathbb{E}X              => Expect(a * X) == a * Expect(X)                            => X
    \mathbb{E}XY = \mathbb{E}X\,\mathbb{E}Y      => Expect(X * Y) == Expect(X) * Expect(Y)                    => X Y
    \mathbf{E}\|x\|^2 \ge \|\mathbf{E}x\|^2      => Expect(norm(x) ** 2) >= norm(Expect(x)) ** 2              => x
    \mathrm{Var}(Ax+b) = A\,\mathrm{Cov}(x)A^T   => Cov(A @ x + b) == A @ Cov(x) @ A.T                        => x
    \mathbb{E}[\mathbb{E}[X|Y]] = 0              => Expect(Expect(X, given=[Y])) == 0                         => X Y
    \mathbb{E}_y[x^Ty] = \mathbb{E}_x[x^Ty]      => Expect(x.T @ y, given=[x]) == Expect(x.T @ y, given=[y])  => x y
    \mathbb{E}[g_t \mid x_0,\dots,x_t] = 0       => Expect(g_t, given=[x.upto(t)]) == 0                       => g_t x
    \Pr(|X| \ge t) \le 1                         => Prob(abs(X) >= t) <= 1                                    => X
    P(X > 1 \mid X > 0) \le 1                    => Prob((X > 1) & (X > 0)) / Prob(X > 0) <= 1                => X
    \mathbb{E}\mathbf{1}\{X > t\} \le 1          => Expect(indicator(X > t)) <= 1                             => X
    X \sim \mathcal{N}(\mu, \sigma^2)            => gaussian(X, mu, sigma_ ** 2)                              => X
    """),
)
def test_an_expectation_and_its_random_letters(formula, expected, random):
    reading = readings(formula)[0]
    assert (text(reading.goal.statement), random_in(reading)) == (expected, random)


@pytest.mark.parametrize(
    "mean", [r"\mathbb{E}_t[#]", r"\mathbb{E}[#]", r"\mathbb{E}[# | \mathcal{F}_{t-1}]", r"\mathbb{E}_{g_t} #"]
)
def test_the_past_is_the_iterates_that_stand_outside(mean):
    reading = readings(mean.replace("#", "f(x_{t+1})") + r"\le f(x_t)", STEP)[0]
    assert text(reading.goal.statement) == "Expect(f(x[t + 1]), given=[x.upto(t)]) <= f(x[t])"


def test_a_stated_history_needs_no_caveat():
    step = Definition(*node(STEP).parts)
    known = Known(definitions=[step], random=frozenset(["g_"]), history={"E_": (node("t"), node("x_t"))})
    (reading,) = read(node(r"\mathbb{E}_k f(x_{k+1}) \le f(x_k)"), known)
    assert text(reading.goal.statement) == "Expect(f(x[k + 1]), given=[x.upto(k)]) <= f(x[k])"
    assert not reading.caveats


def test_a_start_outside_every_expectation_is_fixed():
    reading = readings(r"\mathbb{E} f(x_T) \le f(x_0)", STEP)[0]
    assert text(reading.goal.given[-1]) == "x[0] == x_0"


def test_a_law_in_words():
    reading = readings(r"\mathbb{E}\|\sum_{i=1}^n z_i\|^2 \ge 0", call("iid", node("z_i")))[0]
    assert [*map(text, reading.goal.given), random_in(reading)] == ["iid(z)", "z"]


def test_a_random_argument_is_not_averaged_within_a_definition():
    reading = readings(r"\mathbb{E} F(w) \ge 0", r"F(x) := \mathbb{E}\|x - \xi\|^2")[0]
    assert text(reading.goal.statement) == "Expect(function_of(x, Expect(norm(x - xi) ** 2))(w)) >= 0"


def test_an_expectation_of_nothing_random_is_idle():
    assert readings(r"\mathbb{E}[X^2] = X^2")[0].idle


@pytest.mark.parametrize(
    "formula, slip",
    table(r"""
    \cosh^2 x - \sinh^2 x = 1                                           => - ~ +
    1 + \tan^2 x = \sec^2 x                                             => + ~ -
    \log_2 8 = 3                                                        => 3 ~ 4
    \binom{n+1}{2} \, 2! = n(n+1)                                       => 2! ~ 3!
    \|x\|_p \le \|x\|_1                                                 => \le ~ \ge
    \|x\|_4^4 = \sum x_i^4                                              => x_i^4 ~ x_i^2
    (a \wedge b) \le (a \vee b)                                         => \le ~ \ge
    |x| = \begin{cases} x & x \ge 0 \\ -x & \text{else} \end{cases}     => -x ~ x
    \sum_{j \ne i} x_j + x_i = \sum_j x_j                               => + ~ -
    (\sum_i a_i)^2 = \sum_i a_i^2 + \sum_{i \ne j} a_i a_j              => + ~ + 2
    (\sum_{i=1}^n a_i)^2 = \sum_{i=1}^n a_i^2 + 2 \sum_{i<j} a_i a_j    => + 2 ~ +
    (\sum_{i=1}^n a_i)^2 = \sum_{1 \le i, j \le n} a_i a_j              => a_j ~ a_i
    \sum_{t<T} a_t = \sum_{t=0}^{T-1} a_t                               => t=0 ~ t=1
    \sum_{i \in S} (a_i + b_i) = \sum_{i \in S} a_i + \sum_{i \in S} b_i => (a_i + ~ (a_i -
    \mathrm{diag}(a_1,\dots,a_n)^2 = \mathrm{diag}(a_1^2,\dots,a_n^2)   => )^2 ~ )^3
    \partial_i f(x)^2 \le \|\nabla f(x)\|^2                             => \le ~ \ge
    \sup_{\|x\| \le 1} \langle x, y \rangle \le \|y\|                   => \le 1 ~ \le 2
    \min_y \{ 2 \langle g, y \rangle + \|y\|^2 \} = -\|g\|^2            => = - ~ =
    D(\frac12 + x \| \frac12) \ge 2 x^2                                 => 2 x ~ 3 x
    2 \log \mathcal{N}(x; 0, 1) = -\log(2\pi) - x^2                     => - x ~ + x
    \mathbb{E}_{x \sim \mathcal{N}(\mu, 1)}[x^2] = \mu^2 + 1            => + 1 ~ - 1
    """),
)
def test_what_is_written_out_holds_and_a_slip_in_it_does_not(formula, slip):
    old, new = (part.strip() for part in slip.split("~"))
    assert verdict(readings(formula)[0]) == "tested"
    assert verdict(readings(formula.replace(old, new, 1))[0]) == "refuted"


@pytest.mark.parametrize(
    "formula",
    [
        r"2 \operatorname{vol}(K) = \operatorname{vol}(K) + \operatorname{vol}(K)",
        r"a \int f(x) dx + \int f(x) dx = (a + 1) \int f(x) dx",
        r"\sum_{k=0}^\infty 2 a_k = 2 \sum_{k=0}^\infty a_k",
    ],
)
def test_a_link_holds_whatever_its_opaque_part_is(formula):
    reading = readings(formula)[0]
    assert reading.caveats and verdict(reading) == "tested"


def test_an_opaque_part_varies_with_its_index():
    formula = r"\sum_{i=1}^n \lfloor a_i \rfloor b_i = \sum_{i=1}^n \sum_{j=1}^n \lfloor a_i \rfloor b_j / n"
    assert verdict(readings(formula)[0]) == "refuted"


@pytest.mark.parametrize(
    "formula",
    [
        r"\operatorname{vol}(K) = 1",
        r"O(h) + a = a + O(h)",
        r"\nabla_x (x^T x \operatorname{vol}(x)) = 2 x \operatorname{vol}(x)",
        r"\prod_{i \in S} a_i \le \prod_{i=1}^n a_i",
    ],
)
def test_what_cannot_be_an_unknown_is_not_read(formula):
    assert isinstance(readings(formula), Unread)


def test_only_the_definition_that_cannot_be_read_is_left_out():
    reading = readings(r"B^T = B", r"A := \int M(t) dt", "B := A + A^T")[0]
    assert verdict(reading) == "tested" and "definition of A" in reading.caveats[0]
