"""Section 2.1: the set-up."""

from citations import paper
from network_notation import DATA, P, Yp, dx, dy, k, m

from proofcheck import Claim, minimum, rank, sigma, zeros

SOURCE = paper("Section 2.1")

product_rank = Claim(rank(P) <= k, title="The product has rank at most the least width", source=SOURCE)

projection_shape_as_printed = Claim(
    Yp + zeros(dy, dx) == Yp,
    given=DATA,
    title="The shape of the projected outputs, as printed",
    source=SOURCE,
    expect="malformed",
    printed="YX'(XX')⁻¹X is a dy × dx matrix.",
    note="It is dy × m, like Y. The basis Û must come from this matrix, and not from the dy × dx matrix YX'(XX')⁻¹. "
    "The theorems survive.",
)

projection_shape = Claim(
    Yp + zeros(dy, m) == Yp,
    given=DATA,
    title="The projected outputs have the shape of Y",
    source=SOURCE,
    corrects=projection_shape_as_printed,
)

distinct_values_witness = Claim(
    sigma(Yp, dy - 1) == sigma(Yp, dy),
    given=[*DATA, dy >= dx + 2],
    title="With dy ≥ dx + 2, a singular value repeats for all data",
    source=SOURCE,
    printed="The singular values of YX'(XX')⁻¹X are assumed to be all distinct.",
    note="No data meet this when dy ≥ dx + 2, as zero repeats. Ask only that the k-th singular value exceed the next. "
    "The theorems survive, and are checked here under that weaker assumption.",
)

projection_rank = Claim(
    rank(Yp) == minimum(dx, dy),
    given=DATA,
    title="Only min(dx, dy) singular values are not zero",
    source=SOURCE,
    corrects=distinct_values_witness,
)
