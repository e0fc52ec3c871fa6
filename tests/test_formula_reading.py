"""What formulas in LaTeX are read as."""

import pytest

from proofcheck import Slip, check, from_latex
from proofcheck.core.printing import text
from proofcheck.language.claims import Claim
from proofcheck.language.inference.forms import shapes_in
from proofcheck.language.latex.formulas import (
    Definition,
    Known,
    Sort,
    Why,
    call,
    chains_of,
    declarations,
    mended,
    node_of,
    read,
)
from proofcheck.language.latex.reading import document_of, tokens_of
from proofcheck.language.spans import Span
from proofcheck.language.text.reading import readings as typed_readings


def node(latex):
    return node_of(tokens_of(latex))


def readings(formula, *context):
    said = [node(part) if isinstance(part, str) else part for part in context]
    declared = {name: found for part in said for name, found in declarations(part).items()}
    definitions = [Definition(*part.parts) for part in said if part.text == ":="]
    return read(node(formula), Known(declared, definitions, [part for part in said if part.text != ":="]))


def texts(formula, *context):
    return [text(reading.goal.statement) for reading in readings(formula, *context)]


def table(rows):
    """Each line has a formula, `=>`, and what it is read as."""
    return [tuple(part.strip() for part in line.split("=>")) for line in rows.strip().splitlines()]


@pytest.mark.parametrize(
    "formula, expected",
    table(r"""
    AB - BA = 0                                     => A @ B - B @ A == zeros(n, n)
    (AB)^T = B^\top A^{\mathsf T}                   => (A @ B).T == B.T @ A.T
    \mathbf{AB}^T = {\nabla f}(X)                   => A @ B.T == f.grad(X)
    \nabla_x \frac12 (x-y)^T(x-y) = x              => grad(1 / 2 * (x - y).T @ (x - y), x) == x
    \delta_{ij} = e_i^T e_j                         => eye(n)[i, j] == unit(n, i).T @ unit(n, j)
    A^k (I - A) = A^K                               => A ** k @ (eye(n) - A) == A ** K
    (AB)' = B'A'                                    => (A @ B).T == B.T @ A.T
    A^{-T} = (A^{-1})^\intercal                     => inv(A).T == inv(A).T
    \mathop{\rm Tr} AB = tr(BA)                     => trace(A @ B) == trace(B @ A)
    \log\det(AB) = \log\det A + \ln|B|              => log(det(A @ B)) == log(det(A)) + log(det(B))
    ||x||_2 \leq \lVert x\rVert_1                   => norm(x) <= norm(x, 1)
    \big\|A\big\|_{op} \le \left\Vert A\right\Vert_F => norm(A, 2) <= fro(A)
    ||a|-|b|| \le |a||b|                            => abs(abs(a) - abs(b)) <= abs(a) * abs(b)
    \|x\|_A^2 = \left<x, Ax\right>                  => inner(x, A @ x) == inner(x, A @ x)
    A x^Ty = 2A                                     => x.T @ y * A == 2 * A
    \mathbf{x}\cdot\mathbf{y} = 0                   => inner(x, y) == 0
    ‖Ax‖² ≤ σ_{\max}(A)²‖x‖²                        => norm(A @ x) ** 2 <= sigma_max(A) ** 2 * norm(x) ** 2
    \lambda_{min}(A) I \preceq A                    => psd(A - lambda_min(A) * eye(n))
    \mathbf{Q} = \mathcal{Q} + \hat{\mathbf{Q}}     => Q == Q_cal + Q_hat
    \mathrm{vec}(AXB) = (B^T\otimes A)\mathrm{vec}X => vec(A @ X @ B) == kron(B.T, A) @ vec(X)
    \begin{vmatrix}1&2\\3&4\end{vmatrix} = -2       => det(constant([[1, 2], [3, 4]])) == -2
    \begin{pmatrix}A&B\\&A\end{pmatrix} = M         => block([[A, B], [zeros(m, n), A]]) == M
    (AB)_{ij} = \sum_k a_{ik}b_{kj}                 => (A @ B)[i, j] == Sum(A[i, k] * B[k, j], k)
    x_1^2 + \dots + x_n^2 = \|x\|^2                 => Sum(x[i] ** 2, i) == norm(x) ** 2
    \sum_i a_i + b_i = 0                            => Sum(a[i] + b[i], i) == 0
    \prod_i a_i \prod_j b_j = 1                     => Product(a[i], i) * Product(b[j], j) == 1
    \|W_H \cdots W_1\|_F = 1                        => fro(W.product(H, 1)) == 1
    \|x^{k+1} - x^*\| \le \rho^k                    => norm(x_at_kp1 - x_star) <= rho ** k
    (1-\mu)^T \le e^{-\mu T}                        => (1 - mu) ** T <= exp(-(mu * T))
    \det(cA) = c^n \det A                           => det(c * A) == c ** n * det(A)
    \nabla_x x^TAx = 2Ax                            => grad(x.T @ A @ x, x) == 2 * A @ x
    \|\nabla f(x)\|^2 \le L (f(x) - f(y))           => norm(f.grad(x)) ** 2 <= L * (f(x) - f(y))
    {d \over dt} t^2 e^t = 0                        => diff(t ** 2 * exp(t), t) == 0
    \frac{\partial^2 \|x\|}{\partial x_i^2} = 0     => diff(norm(x), x, unit(n, i), order=2) == 0
    d(A^{-1}) = -A^{-1}\,dA\,A^{-1}                 => diff(inv(A), A, dA) == -(inv(A) @ dA @ inv(A))
    A\,\delta A = \delta A\,A                       => A @ deltaA == deltaA @ A
    \Pi_C(x) = \mathrm{prox}_{\eta h}(x)            => C.project(x) == prox(h, x, eta)
    g \in \partial h(x)                             => subgradient(g, h, x)
    y = \arg\min_{x \in C} f(x)                     => minimizer(y, f, over=C)
    \underbrace{A + B}_{=:M} x(t) = 0               => (A + B) @ x == zeros(m, 1)
    V = \frac{R}{K} I_a + L J                       => V == R / K * I_a + L * J
    """),
)
def test_the_likeliest_reading(formula, expected):
    assert texts(formula)[0] == expected


@pytest.mark.parametrize(
    "formula, sides",
    table(r"""
    a/bc = 0                                => a / (b * c); a / b * c
    \|A\| = 0                               => norm(A, 2); fro(A)
    \exp(A) = 0                             => expm(A); exp(A)
    A^\dagger = 0                           => pinv(A); A.T
    \operatorname{tr}(A)^2 = 0              => trace(A) ** 2
    \operatorname{tr}(AB)^2 = 0             => trace(A @ B) ** 2; trace((A @ B) ** 2)
    \frac{\partial x^Ty}{\partial x} = 0    => grad(x.T @ y, x); grad(x.T @ y, x).T
    \sum_k f(x_k) - c = 0                   => Sum(f(x[k]), k) - c; Sum(f(x[k]) - c, k)
    A x \odot y = 0                         => hadamard(A @ x, y); A @ hadamard(x, y)
    """),
)
def test_an_ambiguous_mark_gives_each_reading(formula, sides):
    assert [reading.split(" == ")[0] for reading in texts(formula)] == sides.split("; ")


def test_no_further_reading_makes_a_matrix_a_scalar():
    assert texts(r"\mathrm{Tr} BA = 1") == ["trace(B @ A) == 1"]


def test_shapes_are_the_most_general():
    (reading,) = readings(r"\|AXb\|^2 \le \frac{L}{2}")
    assert shapes_in(reading.goal.statement) == ["A: m x n", "X: n x p", "b: p x 1", "L: scalar"]
    assert reading.guessed == {"A": Sort.MATRIX, "X": Sort.MATRIX, "b": Sort.VECTOR, "L": Sort.SCALAR}


def test_declared_shapes_that_do_not_fit_are_malformed():
    (reading,) = readings("AB = BA", r"A \in \mathbb{R}^{m \times n}", r"B \in \mathbb{R}^{n \times p}")
    assert reading.misfit and check(Claim(reading.goal, Span("", 1, 1))).verdict == "malformed"


def test_a_derivative_sees_through_definitions():
    context = r"\ell := \operatorname{tr}(G^T Z)", "Z := XW"
    assert texts(r"\nabla_W \ell = X^T G", *context) == ["grad(trace(G.T @ (X @ W)), W) == X.T @ G"]


def test_a_definition_takes_arguments_and_positions():
    context = r"\delta_k := J(x_k) - 1", r"J(w) := \|w\|"
    assert texts(r"\delta_T \le \delta_0", *context) == ["norm(x_T) - 1 <= norm(x_0) - 1"]


def test_an_index_within_a_definition_captures_no_other():
    (found,) = texts(r"\sum_j m_j = 0", r"m_i := \sum_j A_{ij}")
    assert found in ("Sum(Sum(A[j, j2], j2), j) == 0", "Sum(Sum(A[j2, j], j), j2) == 0")


def test_a_recurrence_holds_at_every_step_that_the_formula_reaches():
    formula = r"f(x_T) \le \sum_{k=0}^{T-1} f(x_k)"
    (reading,) = readings(formula, r"x_{t+1} := x_t - \eta \nabla f(x_t)", call("convex", node("f")))
    convexity, recurrence = reading.goal.given
    assert (text(convexity), text(recurrence)) == ("convex(f)", "for_all(t, x[t + 1] == x[t] - eta * f.grad(x[t]))")
    assert [text(end) for end in recurrence.args[0].args[0].args] == ["0", "T - 1"]
    assert "x: sequence from 0 to T, each n x 1" in shapes_in(reading.goal.statement)


def test_a_free_index_starts_where_the_recurrence_does():
    (reading,) = readings(r"\|x_{t+1}\| \le \|x_t\|", "x_{t+1} = x_t - x_{t-1}")
    assert "t: index from 1 to (T - 1)" in shapes_in(reading.goal.statement)


def test_a_power_in_a_hypothesis_is_not_assumed_for_every_exponent():
    (reading,) = readings(r"\rho^k \le 1", r"\rho^k \le \epsilon")
    assert [text(hypothesis) for hypothesis in reading.goal.given] == ["rho ** k <= epsilon"]


def test_hypotheses_that_do_not_fit_never_make_the_formula_malformed():
    misfits = [rf"\|\mathbf{{v}}\| + {k} = \mathbf{{A}}" for k in range(1, 7)]
    (reading,) = readings(r"\mathbf{A} \mathbf{v} = 0", *misfits)
    assert not reading.misfit and len(reading.left_out) == len(misfits)


def test_a_projection_that_the_paper_defines_is_the_usual_one():
    assert texts(r"\Pi_C(x) = x", r"\Pi_C(y) := \arg\min_{z \in C} \|z - y\|") == ["C.project(x) == x"]


def test_a_hypothesis_that_is_not_read_is_named():
    (reading,) = readings("a > 0", r"a \approx 1", "a > 2")
    assert [unread.why for unread in reading.left_out.values()] == [Why.BEYOND] and len(reading.goal.given) == 1


@pytest.mark.parametrize(
    "formula, why",
    [
        (r"\frac{\partial L}{\partial W} = G", Why.UNRESOLVED),
        (r"d(\det A) = \det A", Why.UNRESOLVED),
        (r"\nabla g = v", Why.UNRESOLVED),
        (r"\sum_k \nabla_{x_k} \|x_{k+1}\| = v", Why.UNRESOLVED),
        (r"\mathbb{E}_p[x] = \mathbb{E}_q[x]", Why.BEYOND),
        (r"\min_{x,y} f(x,y) = 0", Why.BEYOND),
        (r"p(x \mid y) = 1", Why.BEYOND),
        (r"a = b + O(1/n)", Why.BEYOND),
        (r"x_1 + x_3 + \dots + x_n = 0", Why.BEYOND),
        (r"\operatorname{sinc}(x) = 1", Why.UNKNOWN_WORD),
        ("1,000 = 1000", Why.BEYOND),
        (r"(a + b = c", Why.BROKEN),
        ("A + B", Why.NO_STATEMENT),
    ],
)
def test_what_is_not_read_has_a_reason(formula, why):
    assert readings(formula).why is why


def chains(body, environment="align"):
    (display,) = document_of(rf"\begin{{{environment}}}{body}\end{{{environment}}}").displays()
    return chains_of(display)


@pytest.mark.parametrize(
    "body, expected",
    table(r"""
    a &= b \\ &\le c \\ &\quad + d                      => a = b \le c+d
    a &= b & c &= d \\ &= e & &= f                      => a = b = e; c = d = f
    a &= b, \quad c = d.                                => a = b; c = d
    a &= b \\ -c &= d                                   => a = b; -c = d
    a &= \left( b \right. \\ &\left. + c \right) d      => a = (b+c\right)d
    a &\overset{(i)}{=} b && \text{by (3)} \\ &= c      => a = b = c
    a &= (b \\ &= c \\ &= d                             => a = (b = c = d
    & a b \\ &\quad = c \implies d \stackrel{def}{=} e  => ab = c; d := e
    """),
)
def test_a_display_is_split_into_chains(body, expected):
    def shown(chain):
        rest = [f" {sign.text} {side.latex}" for sign, side in zip(chain.signs, chain.sides[1:], strict=True)]
        return "".join([chain.sides[0].latex, *rest]).replace(r"\left", "")

    assert "; ".join(map(shown, chains(body))) == expected


@pytest.mark.parametrize(
    "condition", [r", \quad i = 1, \dots, n", r"\quad \forall i \in [n]", r"\text{ for } t > 0", r"\qquad (t > 0)"]
)
def test_a_trailing_condition_is_no_link(condition):
    (chain,) = chains(f"a_i = b_i {condition}")
    assert len(chain.signs) == len(chain.conditions) == 1


@pytest.mark.parametrize(
    "slip, mend",
    table(r"""
    (AB)^{-1} = A^{-1} B^{-1}                           => (AB)^{-1} = B^{-1} A^{-1}
    (A+B)\T C = A\T C + B C                             => (A+B)\T C = A\T C + B\T C
    \sq{x-y} = \sq x + 2\langle x, y\rangle + \sq y     => \sq{x-y} = \sq x - 2\langle x, y\rangle + \sq y
    \sq{x-y} = \sq x + 2 x\T y + \sq{y}                 => \sq{x-y} = \sq x - 2 x\T y + \sq{y}
    \frac1a + \frac12 = \frac{2 - a}{2a}                => \frac1a + \frac12 = \frac{2 + a}{2a}
    """),
)
def test_a_mend_keeps_the_authors_macros(slip, mend):
    (display,) = document_of(rf"\def\T{{^\mathsf{{T}}}} \def\sq#1{{\|#1\|^2}} \[ {slip} \]").displays()
    reading = read(chains_of(display)[0].links()[0])[0]
    assert mended(reading, check(Claim(reading.goal, Span("", 1, 1))).mended) == mend


def test_from_latex():
    assert repr(from_latex(r"$A^\top B$")) == "A.T @ B"
    assert repr(from_latex(r"a \le b = c")) == 'Steps(a, "<=", b, "==", c)'
    assert repr(from_latex(r"\det \mathbf{A} > 0", given=["pd(A)"])) == "implies(pd(A), det(A) > 0)"
    assert from_latex("Ax", shapes=["A: 2 x 3"]).shape == (2, 1)
    assert check(from_latex(r"\nabla J(w) = 2w, \text{ where } J(w) = w^T w")).verdict == "proved"
    with pytest.raises(Slip, match="integral"):
        from_latex(r"\int f = 1")
    with pytest.raises(Slip, match="hypothesis"):
        from_latex("a = b", given=[r"a \approx b"])


@pytest.mark.parametrize(
    "statement, given, shapes",
    [
        ("f(y) >= f(x) + inner(f.grad(x), y - x)", ["convex(f)"], ["f: function from n x 1 to scalar"]),
        ("grad(h(A @ X), X) == A.T @ h.grad(A @ X)", [], ["h: function from m x p to scalar"]),
        ("jacobian(phi(x), x) == diag(phi.prime(x))", [], ["phi: function from scalar to scalar"]),
        ("norm(C.project(x) - y) <= L", ["C.contains(y)"], ["C: convex set of n x 1", "L: scalar"]),
        ("Sum(f[i](x), i) >= 0", [], ["f: n functions from m x 1 to scalar"]),
        ("a[T] <= a[0]", ["for_all(t, a[t + 1] <= a[t])"], ["a: sequence from 0 to T, each scalar"]),
        ("x[t + 1] == x[t] - x[t - 1]", [], ["t: index from 1 to (T - 1)"]),
        (r"$x^T A x \ge 0$", ["psd(A)"], ["A: n x n", "x: n x 1"]),
    ],
)
def test_try_infers_functions_sets_and_sequences(statement, given, shapes):
    assert set(shapes) <= set(typed_readings(statement, given)[0].shapes)


def test_a_hypothesis_at_one_step_is_not_assumed_at_all():
    step = node(r"a_t \le 1")
    (reading,) = read(node(r"a_t \le 2"), Known(given=[step], pointwise=frozenset([step])))
    assert [text(hypothesis) for hypothesis in reading.goal.given] == ["a_t <= 1"]


@pytest.mark.parametrize(
    "body, signs",
    [
        (r"a \mathop{\le}^{(i)} b", [r"\le"]),
        (r"a \overset{(i)}&{\le} b", [r"\le"]),
        (r"a \overset{d}{=} b", ["d="]),
        (r"\begin{cases} a = b \\ c < d \end{cases}", ["=", "<"]),
        (r"x \leftarrow x - g", [r"\gets"]),
    ],
)
def test_signs_as_authors_set_them(body, signs):
    assert [sign.text for chain in chains(body) for sign in chain.signs] == signs


def test_a_condition_may_stand_within_text():
    (chain,) = chains(r"a = b \quad \text{if $t > 0$}")
    assert [sign.text for sign in chain.conditions[0].signs] == [">"]


def test_a_word_in_italics_is_no_product():
    assert texts(r"Regret_T \le 2 loss") == ["Regret_T <= 2 * loss"]
