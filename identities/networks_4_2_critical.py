"""Section 4.2: what a critical point in function space is, at finitely many points."""

from citations import paper
from networks_4_1_function_space import risk_split
from networks_a_3_any_layers import no_error_where_critical
from networks_a_3_descent import inverse_growth
from nonlinear_instances import critical_networks, networks
from nonlinear_notation import (
    DISTINCT,
    EXPANDING,
    ONTO,
    SUPPORT,
    W1,
    WEIGHTS,
    L,
    L_first,
    L_star,
    S,
    below,
    dj,
    dx,
    epsilon_1,
    p,
    passed_back,
    phi,
    risk,
    s,
    same,
    t,
    x,
    z,
)

from proofcheck import (
    Claim,
    Family,
    Index,
    Steps,
    Sum,
    Vector,
    critical,
    eye,
    for_all,
    grad,
    implies,
    inner,
    invertible,
    norm,
)

SOURCE = paper("Section 4.2")

u, v = Vector("u", dx), Vector("v", dx)
w = Family("w", S, dj, 1)
q = Index("q", 1, S)

points_differ = Claim(
    (same(u, v) == 0) & (same(v, u) == 0),
    given=[u != v],
    title="Two different inputs share no value of a layer",
    source=SOURCE,
)

only_itself = Claim(
    implies(t < s, same(x[s], x[t]) == 0) & implies(s < t, same(x[s], x[t]) == 0) & (same(x[s], x[t]) == eye(S)[s, t]),
    given=[DISTINCT],
    title="Each of the distinct points shares its value with itself alone",
    source=SOURCE,
    uses=[points_differ],
)

_value = Sum(same(x[s], x[t]) * z[t], t)

values_are_free = Claim(
    _value == z[s],
    given=[DISTINCT],
    title="At distinct points, a layer takes any values",
    source=SOURCE,
    uses=[only_itself],
)

one_point_feels_it = Claim(
    Sum(same(x[s], x[q]) * w[s], s) == w[q],
    given=[DISTINCT],
    title="A change of one value reaches one point",
    source=SOURCE,
    uses=[only_itself],
)

same_risk = Claim(
    risk(w[s]) == L,
    given=[for_all(s, w[s] == z[s])],
    title="The risk depends on the values of the layer alone",
    source=SOURCE,
)

_this, _that = Vector("this", dj), Vector("that", dj)

same_derivative = Claim(
    p[s] * passed_back(_this) == p[s] * passed_back(_that),
    given=[_this == _that],
    title="The error that is passed back depends on the value of the layer alone",
    source=SOURCE,
)

derivative_in_a_value = Claim(
    Steps(
        grad(L_first, z[q]),
        "==",
        Sum(same(x[s], x[q]) * (p[s] * passed_back(_value)), s),
        "==",
        (p[s] * passed_back(_value)).subs({s: q}),
        "==",
        (p[s] * passed_back(z[s])).subs({s: q}),
    ),
    given=[DISTINCT],
    title="The derivative in one value of the layer is the error there, passed back",
    source=SOURCE,
    covers=SUPPORT,
    uses=[one_point_feels_it, values_are_free, same_derivative],
)

critical_at_each_point = Claim(
    p[s] * passed_back(z[s]) == 0,
    given=[DISTINCT, critical(L_first, z)],
    title="At a critical point, no error is passed back at any point",
    source=SOURCE,
    covers=SUPPORT,
    uses=[derivative_in_a_value],
    instances=critical_networks(wide_input=True),
)

critical_is_optimal = Claim(
    L_first == L_star,
    given=[WEIGHTS, DISTINCT, *ONTO, critical(L_first, z)],
    title="If the inputs of a layer differ and the layers above are onto, a critical point has the least risk",
    source=SOURCE,
    covers=SUPPORT,
    uses=[critical_at_each_point, no_error_where_critical, values_are_free, same_risk, risk_split],
    instances=critical_networks(wide_input=True),
)

a = Index("a", 1, dx)

activation_rises = Claim(
    (phi(u)[a] - phi(v)[a]) * (u[a] - v[a]) >= (u[a] - v[a]) ** 2 / 2,
    title="The activation has a slope of at least 1/2",
    source=SOURCE,
)

activation_separates = Claim(
    inner(phi(u) - phi(v), u - v) >= norm(u - v) ** 2 / 2,
    title="The activation is strongly monotone",
    source=SOURCE,
    uses=[activation_rises],
)

_left, _right = Vector("left", dx), Vector("right", dx)

monotone_separates = Claim(
    implies(W1 @ _left == W1 @ _right, (_left == _right) & (u == v)),
    given=[invertible(W1), inner(_left - _right, u - v) >= norm(u - v) ** 2 / 2],
    title="A strongly monotone map, and an invertible one after it, keep two points apart",
    source=SOURCE,
)

below_is_injective = Claim(
    below(u) != below(v),
    given=[invertible(W1), u != v],
    title="The layers below j are one to one",
    source=SOURCE,
    uses=[activation_separates, monotone_separates],
)

only_zero_vanishes = Claim(
    (norm(u) ** 2 <= norm(v) ** 2 / epsilon_1**2) & implies(v == 0, u == 0),
    given=[epsilon_1 > 0, norm(v) >= epsilon_1 * norm(u)],
    title="Layers that keep a share of each length take only 0 to 0",
    source=SOURCE,
    uses=[inverse_growth],
)

inputs_are_not_zero = Claim(
    below(x[s]) != 0,
    given=[DISTINCT, *EXPANDING],
    title="No point of the support gives layer j the input 0",
    source=SOURCE,
    uses=[only_zero_vanishes],
    instances=networks,
)

inputs_stay_apart = Claim(
    implies(t < s, below(x[s]) != below(x[t])),
    given=[DISTINCT, invertible(W1)],
    title="Distinct points give layer j distinct inputs",
    source=SOURCE,
    uses=[below_is_injective],
    instances=networks,
)
