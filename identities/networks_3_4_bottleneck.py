"""Section 3.4: the proof of Theorem 2.2, where a hidden layer p is narrower than both input and output."""

from citations import paper
from network_notation import A, B, H, P, k

from proofcheck import Claim, Index, col, rank, row

SOURCE = paper("Section 3.4")
j = Index("j", 1, H)

product_rank = Claim(rank(P) <= k, title="The product has rank at most the least width", source=paper("Section 2.1"))

nested_spaces = Claim(
    (row(A(j)) <= row(A(j + 1))) & (col(B(j + 1)) <= col(B(j))) & (rank(A(j)) >= rank(P)) & (rank(B(j + 1)) >= rank(P)),
    title="The row spaces of A_i rise, the column spaces of B_i fall, and no rank is below that of the product",
    source=SOURCE,
)
