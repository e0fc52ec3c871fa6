"""The set-up of Section 4, for a distribution on S points and layers z -> W (z + z / (2 + 2 z²)).

Layer j, in which the risk is differentiated, is any function: on finitely many points, that is any choice of values.
"""

from proofcheck import (
    Family,
    Index,
    Matrix,
    Scalar,
    Sum,
    Vector,
    diag,
    dims,
    for_all,
    hadamard,
    implies,
    inv,
    jacobian,
    norm,
    ones,
    operation,
    sigma_min,
    sign,
)

SUPPORT = "distributions on finitely many points, and one family of nonlinear layers around a free layer j"

S, dx, dj, dh, dy = dims("S dx dj dh dy")
s, t = Index("s", 1, S), Index("t", 1, S)
p = Family("p", S, 1, 1)
x = Family("x", S, dx, 1)
y = Family("y", S, dy, 1)  # h*(x[s])
noise = Family("noise", S, dy, 1)  # the label is y[s] + noise[s] or y[s] - noise[s], with equal chances
z = Family("z", S, dj, 1)  # the output of layer j at x[s]
W1, W2, W3 = Matrix("W1", dx, dx), Matrix("W2", dh, dj), Matrix("W3", dy, dh)
epsilon_1, epsilon_2 = Scalar("epsilon_1"), Scalar("epsilon_2")


@operation(latex=r"\varphi\left(#1\right)")
def phi(v):
    """v + v / (2 + 2 v²) in each entry: rational, with a slope above 1/2."""
    return v + inv(diag(ones(*v.shape) + hadamard(v, v))) @ v / 2


@operation(latex=r"g\left(#1\right)")
def below(v):
    """The layers below j."""
    return W1 @ phi(v)


@operation(latex=r"h_{H+1:j+1}\left(#1\right)")
def above(v):
    """The layers above j."""
    return W3 @ phi(W2 @ v)


@operation(latex=r"\left[#1 = #2\right]")
def same(a, b):
    """1 if the two are equal and not zero, else 0. Every layer takes 0 to 0."""
    return (1 - sign(norm(a - b) ** 2)) * sign(norm(a) ** 2)


def risk(output):
    """The population risk, given the output of layer j at x[s]."""
    errors = [norm(above(output) - (y[s] + side)) ** 2 for side in (noise[s], -noise[s])]
    return Sum(p[s] * (errors[0] + errors[1]), s) / 4


def slope_above(output):
    """The Jacobian of the layers above j."""
    v = Vector("v", dj)
    return jacobian(above(v), v).subs({v: output})


def passed_back(output):
    """The error at x[s], pulled back to the output of layer j."""
    return slope_above(output).T @ (above(output) - y[s])


J = slope_above(z[s])
r = above(z[s]) - y[s]
L = risk(z[s])
# A function takes one value at one point: the values z are free only as far as the inputs of layer j differ.
L_first = risk(Sum(same(x[s], x[t]) * z[t], t))
L_j = risk(Sum(same(below(x[s]), below(x[t])) * z[t], t))
L_star = Sum(p[s] * norm(noise[s]) ** 2, s) / 2

WEIGHTS = for_all(s, p[s] > 0)
DISTINCT = for_all(s, (x[s] != 0) & for_all(t, implies(t < s, x[s] != x[t])))
ONTO = [dy <= dj, epsilon_2 > 0, for_all(s, sigma_min(J) >= epsilon_2)]
EXPANDING = [epsilon_1 > 0, for_all(s, norm(below(x[s])) >= epsilon_1 * norm(x[s]))]
