"""Habits of real papers: extrema, remainders, dots, and the many ways to number a letter."""

import pytest
from test_formula_reading import node, readings, table, texts
from test_formula_words import verdict

from proofcheck.language.latex.formulas import Known, Sort, Unread, read


@pytest.mark.parametrize(
    "formula, expected",
    table(r"""
    \max_{x : \|x\| = 1} \|Ax\| = c                       => Sup(norm(A @ x), x, where=norm(x) == 1) == c
    \sup_{\{x \mid \|x\| = 1\}} a^T x < c                 => Sup(a.T @ x, x, where=norm(x) == 1) < c
    \sup_{x \in \mathbb{S}^{n-1}} a^T x = c               => Sup(a.T @ x, x, where=norm(x) == 1) == c
    \sup\{a^T x \mid \|Ax\| \le 1\} \ge 0                 => Sup(a.T @ x, x, where=norm(A @ x) <= 1) >= 0
    \inf\{u^2 : u > 1, u < c\} = 1                        => Inf(u ** 2, u, where=(u > 1) & (u < c)) == 1
    \inf_{u \in \mathbb{R} \setminus \{0\}} u^2 = 0       => Inf(u ** 2, u, where=u != 0) == 0
    \min_{t > 0} a/t + b t = c                            => Inf(a / t + b * t, t, where=t > 0) == c
    \min_{r \in \{-1, 1\}} r c = -|c|                     => Inf(r * c, r, where=(r == -1) | (r == 1)) == -abs(c)
    \min_u \max_v \|u + v\| \ge 0                         => Inf(Sup(norm(u + v), v), u) >= 0
    \sup_{i \in [n]} |x_i| \le \|x\|                      => Max(abs(x[i]), i) <= norm(x)
    \max_{t \ge 1} c_t \le 1                              => Max(c[t], t) <= 1
    \log(1 + x) = x - \mathcal{O}(x^2)                    => log(1 + x) == x + O(x ** 2)
    e^h + O(h^2) = 1 + h + O(h^2)                         => exp(h) == 1 + h + O(h ** 2)
    \sin h = h + o(h)                                     => sin(h) == h + O(h ** 2)
    1 + q + \dots + q^{n-1} = c                           => 1 + Sum(q ** i, i) == c
    1 + \frac12 + \dots + \frac1n \le c                   => 1 + Sum(1 / i, i) <= c
    \lambda_{k+1} + \cdots + \lambda_n \ge 0              => Sum(lam[i], i) >= 0
    a_{i1} x_1 + \dots + a_{in} x_n = (Ax)_i              => Sum(A[i, j] * x[j], j) == (A @ x)[i]
    \sum_{i \in [k, n]} c_i \ge 0                         => Sum(c[i], i) >= 0
    x[k+1] = A x[k]                                       => x_kp1 == A @ x_k
    \|x\| \ge x[1] + x[i+1]                               => norm(x) >= x[1] + x[i + 1]
    A_{:j} = A_{*,j}                                      => columns(A, j, j) == columns(A, j, j)
    L_{:p}^T = L_p^T                                      => L_colonp.T == L_p.T
    [A \quad B] \begin{bmatrix} &x& \\ &y& \end{bmatrix} = z => block([[A, B]]) @ block([[x], [y]]) == z
    \operatorname{\mathbb{V}ar}[X] \ge -\mathbb{E}^2[X]   => Var(X) >= -Expect(X) ** 2
    \mathbb{D}_{KL}(p \| q) \le \operatorname{logdet} B   => kl(p, q) <= log(det(B))
    c \not\leq 1                                          => ~(c <= 1)
    \mathbf{b}^T (\mathbf{X})^{-1} \mathbf{b} \ge 0       => b.T @ inv(X) @ b >= 0
    \partial_{x_i} f(y) = \partial_i f(y)                 => f.grad(y)[i] == f.grad(y)[i]
    \sum_i \lambda_i (c_i - 1) \le 0                      => Sum(lam[i] * (c[i] - 1), i) <= 0
    \sum_{k=1}^n \sum_{k'=1}^n c_k c_{k'} \ge 0           => Sum(Sum(c[k] * c[k_prime], k_prime), k) >= 0
    c - c_1^2 - \dots - c_n^2 \le 1                       => c + Sum(-c_[i] ** 2, i) <= 1
    [V_1, V_2]^T x = y                                    => block([[V_1, V_2]]).T @ x == y
    \max_u -(u + c)^2 = \max_u -u^2 + u                   => for_all(u, -(u + c) ** 2 == -u ** 2 + u)
    [c]^+ \ge \langle x | y \rangle                       => relu(c) >= inner(x, y)
    \|x\|_{\ell^3} \le s_{\max}(A)                        => norm(x, 3) <= sigma_max(A)
    \hat\beta - \beta = (X'X)^{-1} X'u                    => beta_hat - beta == inv(X.T @ X) @ X.T @ u
    w^{t+1} - w^t = -\nabla L(w^t)                        => w_at_tp1 - w_at_t == -L.grad(w_at_t)
    \nabla_W \mathrm{tr}(W^k) = 0                         => grad(trace(W ** k), W) == zeros(n, n)
    \nabla_t^\top x \le \|\nabla_t\| \|x\|                => nabla_t.T @ x <= norm(nabla_t) * norm(x)
    c = [u + v]                                           => c == u + v
    \frac{\partial f(\mathbf w)}{\partial w_j} = 0        => grad(f(w), w)[j] == 0
    \mathrm{d} A^{-1} = d \cdot \mathrm{d} A              => diff(inv(A), A, dA) == d * dA
    \operatorname{logm}(A) = \operatorname{expm}(B)       => logm(A) == expm(B)
    """),
)
def test_a_habit_is_read(formula, expected):
    assert texts(formula)[0] == expected


@pytest.mark.parametrize(
    "formula",
    [
        "n^2 + n = n^2 + O(n)",
        "x^2 + 3x = O(x^2)",
        r"c/\epsilon = O(1/\epsilon)",
        "h + O(h) = h + O(h^2)",
        r"1 + 3 + \dots + n = c",
        r"1 + 2 + 4 + \dots + n = c",
        r"2 + 4 + \dots + 2n = c",
        "x_{t+1)} = x_t",
        r"\min_{p(1) = 1} |p(c)| \le 1",
        r"\sum_{k \ge 0} q^k = 1/(1 - q)",
        r"\frac{\partial \sqrt{w^T w}}{\partial w^T w} = c",
    ],
)
def test_what_would_be_misread_is_not_read(formula):
    assert isinstance(readings(formula), Unread)


@pytest.mark.parametrize(
    "formula, right, wrong",
    [
        (r"\max_{t \in [0, 1]} t(1 - t) = #", r"\frac14", r"\frac15"),
        (r"(I + hB)^{-1} = I # hB + O(h^2)", "-", "+"),
        (r"\sum_{j=1, j \ne i}^n c_j = (\sum_{j=1}^n c_j) # c_i", "-", "+"),
        (r"1 + 2 + \dots + n = n(n # 1)/2", "+", "-"),
    ],
)
def test_the_reading_tells_right_from_wrong(formula, right, wrong):
    assert [verdict(readings(formula.replace("#", part))[0]) for part in (right, wrong)] == ["tested", "refuted"]


def test_a_bold_subscript_makes_no_vector():
    assert not readings(r"\frac{1}{n_{\mathbf{W}}} \le 1")[0].idle


def test_a_squared_letter_is_a_number_whatever_it_was_before():
    (reading,) = readings(r"x^2 \ge 2x - 1", r"x \in \mathbb{R}^n")
    assert not reading.misfit and reading.caveats
    assert readings(r"x^2 = x^T x", r"x \in \mathbb{R}^n")[0].misfit


def test_a_letter_that_divides_is_no_longer_the_matrix_that_it_was():
    (reading,) = read(node(r"\frac{G}{J} J = G"), Known(usual={"G": Sort.MATRIX, "J": Sort.MATRIX}))
    assert not reading.idle


def test_round_brackets_pick_an_entry_of_what_is_declared_a_matrix():
    assert texts("A(i, j) = A^T(j, i)", r"A \in \mathbb{R}^{n \times n}") == ["A[i, j] == A.T[j, i]"]


def test_an_equation_to_solve_does_not_make_its_function_zero():
    (reading,) = readings("F(y) = 2 F(z)", "F(x) := 0")
    assert not reading.definitions and reading.caveats


def test_a_start_at_zero_keeps_its_shape():
    assert texts(r"x_0^T A x_0 = 0", "x_0 := 0") == ["zeros(n, 1).T @ A @ zeros(n, 1) == 0"]


def test_a_definition_by_cases_is_used_unless_a_case_may_be_undefined():
    cases = r"h(x) := \begin{cases} # & \text{if } x > 1 \\ 1 & \text{otherwise} \end{cases}"
    bounds = [verdict(readings(rf"h(c) \ge {low}", cases.replace("#", "x^2"))[0]) for low in (1, 2)]
    assert bounds == ["tested", "refuted"]
    assert texts(r"h(c) \ge 0", cases.replace("#", r"\log x")) == ["h(c) >= 0"]
