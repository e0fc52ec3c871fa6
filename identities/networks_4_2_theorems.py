"""Section 4.2: critical points in function space that are global minima."""

from citations import paper
from networks_4_2_critical import critical_is_optimal, inputs_are_not_zero, inputs_stay_apart
from nonlinear_instances import critical_networks, padding_layers
from nonlinear_notation import (
    DISTINCT,
    EXPANDING,
    ONTO,
    SUPPORT,
    W1,
    WEIGHTS,
    L_first,
    L_j,
    L_star,
    dx,
    dy,
    z,
)

from proofcheck import (
    Chain,
    Claim,
    Index,
    Matrix,
    columns,
    critical,
    dims,
    eye,
    for_all,
    implies,
    invertible,
    operation,
    rows,
    sigma_min,
)

theorem_4_1 = Claim(
    L_first == L_star,
    given=[dx >= dy, WEIGHTS, DISTINCT, *ONTO, critical(L_first, z)],
    title="Theorem 4.1: if the layers above the first are onto, a critical point has the least risk",
    source=paper("Theorem 4.1"),
    role="theorem",
    covers=SUPPORT,
    note="Critical is meant in function space, as in the paper: in the values of the layer, not in its parameters.",
    uses=[critical_is_optimal],
    instances=critical_networks(wide_input=True),
)

theorem_4_2 = Claim(
    L_j == L_star,
    given=[dx <= dy, WEIGHTS, DISTINCT, invertible(W1), *EXPANDING, *ONTO, critical(L_j, z)],
    title="Theorem 4.2: the same, with invertible layers below j and layers above it that are onto",
    source=paper("Theorem 4.2"),
    role="theorem",
    covers=SUPPORT,
    uses=[inputs_are_not_zero, inputs_stay_apart, critical_is_optimal],
    instances=critical_networks(wide_input=False),
)

SOURCE = paper("Proposition 4.3")
CONSTRUCTION = "the paper's construction: h* in one layer, and layers that pad or cut coordinates around it"

H = dims("H")
W = Chain("W", H + 1)
i, j = Index("i", 1, H + 1), Index("j", 1, H + 1)
_dx, _dy = W.width(0), W.width(H + 1)


@operation(latex=r"I_{#1 \times #2}")
def cut(height, width):
    """The layer of Equation A.2."""
    return rows(columns(eye(height + width), 1, width), 1, height)


def passes_on(layer):
    """The layers above return the padded h*(x) as it was, and their Jacobian is onto."""
    upper = W.product(H + 1, layer + 1)
    return (upper @ cut(W.width(layer), _dy) == eye(_dy)) & (sigma_min(upper) >= 1)


PADDING = for_all(i, W[i] == cut(W.width(i), W.width(i - 1)))

WIDE = for_all(i, implies(i >= j, W.width(i) >= _dy))
a, b, c = dims("a b c")
M, N = Matrix("M", c, b), Matrix("N", a, b)
low, high, later = Index("low", 0, H + 1), Index("high", j, H + 1), Index("later", j + 1, H + 1)

cuts_compose = Claim(
    N @ cut(b, c) == cut(a, c),
    given=[c <= a, c <= b, N == cut(a, b)],
    title="A layer that pads or cuts keeps the coordinates that fit on both of its sides",
    source=SOURCE,
)

layer_passes_on = Claim(
    W[later] @ cut(W.width(later - 1), _dy) == cut(W.width(later), _dy),
    given=[WIDE, PADDING],
    title="Each layer above j keeps the padded h*(x)",
    source=SOURCE,
    uses=[cuts_compose],
    instances=padding_layers,
)

layers_pass_on = Claim(
    W.product(high, j + 1) @ cut(W.width(j), _dy) == cut(W.width(high), _dy),
    given=[WIDE, PADDING],
    title="The layers above j together keep the padded h*(x)",
    source=SOURCE,
    uses=[layer_passes_on],
    instances=padding_layers,
)

layers_pad_input = Claim(
    W.product(low, 1) == cut(W.width(low), _dx),
    given=[W.min_width == _dx, PADDING],
    title="If no layer is narrower than the input, the first layers only pad it",
    source=SOURCE,
    instances=padding_layers,
)

onto_by_right_inverse = Claim(
    sigma_min(M) >= 1,
    given=[c <= b, M @ cut(b, c) == eye(c)],
    title="A map that undoes the padding has no singular value below 1",
    source=SOURCE,
)

proposition_4_3_first = Claim(
    passes_on(1),
    given=[_dx >= _dy, W.min_width == _dy, PADDING],
    title="Proposition 4.3: some global minimum meets the conditions of Theorem 4.1",
    source=SOURCE,
    covers=CONSTRUCTION,
    uses=[layers_pass_on, onto_by_right_inverse],
    instances=padding_layers,
)

J2, J3 = Matrix("J2", 2, 3), Matrix("J3", 3, 2)

proposition_4_3_witness = Claim(
    sigma_min(J3 @ J2) == 0,
    title="With widths 1, 3, 2, 3, no network meets the conditions of Theorem 4.2",
    source=SOURCE,
    printed="If dx ≤ dy, and some j has d_(j-1) = dx and d_j ≥ dy, a global minimum meets Theorem 4.2's conditions.",
    note="With these widths only j = 1 qualifies, and the Jacobian above it passes through width 2. Ask for d_i ≥ dy "
    "at every i ≥ j. Theorem 4.2 survives; at such widths it says nothing.",
)

proposition_4_3 = Claim(
    (W.product(j - 1, 1) == eye(_dx)) & passes_on(j),
    given=[W.min_width == _dx, W.width(j - 1) == _dx, WIDE, PADDING],
    title="Proposition 4.3: with no width below dy from layer j on, some global minimum meets those of Theorem 4.2",
    source=SOURCE,
    covers=CONSTRUCTION,
    uses=[layers_pad_input, layers_pass_on, onto_by_right_inverse],
    corrects=proposition_4_3_witness,
    instances=padding_layers,
)
