"""The restricted isometry property, and which measurements have it."""

from citations import lecture
from sensing_instances import gaussian_operators, isometries, single_entries, vector_isometries

from proofcheck import (
    Claim,
    Expect,
    Family,
    Index,
    Matrix,
    Mean,
    Scalar,
    Sum,
    Vector,
    diag,
    dims,
    exists,
    eye,
    for_all,
    fro,
    inner,
    lemma,
    norm,
    rank,
    rip,
    sign,
    unit,
    unvec,
)

SOURCE = lecture("Restricted isometry")

m, n, n1, n2, r = dims("m n n1 n2 r")
A, a = Family("A", m, n, n), Family("a", m, n, 1)
x, delta = Vector("x", n), Scalar("delta")
i, j, k = Index("i", 1, m), Index("j", 1, n), Index("k", 1, n)

diagonal_rip_as_printed = Claim(
    rip(A, 1, delta),
    given=[for_all(i, A[i] == diag(a[i])), delta >= 0, delta < 1, Mean(a[i] @ a[i].T, i) == eye(n)],
    title="Diagonal measurements, as printed",
    source=SOURCE,
    expect="refuted",
    printed="When A_i = diag(a_i), the matrix RIP is equivalent to the vector RIP of the a_i.",
    note="Even if the a_i keep every length, diagonal matrices measure e1 e2' as zero. The equivalence holds for "
    "diagonal M only. The theorem does not use the remark.",
    instances=vector_isometries,
)

diagonal_rip = Claim(
    (inner(diag(a[i]), diag(x)) == a[i].T @ x) & (fro(diag(x)) == norm(x)) & (rank(diag(x)) == Sum(sign(x[j]) ** 2, j)),
    title="On diagonal matrices, measurements, norm and rank are those of sparse vectors",
    source=SOURCE,
    uses=[lemma("rank_diagonal")],
    corrects=diagonal_rip_as_printed,
)

_entry = unit(n, j) @ unit(n, k).T

entry_is_seen = Claim(
    Mean(inner(A[i], _entry) ** 2, i) >= 1 - delta,
    given=[rip(A, 1, delta)],
    title="Under the RIP, the measurements see each entry",
    source=SOURCE,
    instances=isometries,
)

completion_not_rip = Claim(
    ~rip(A, 1, delta),
    given=[exists(j, exists(k, for_all(i, A[i][j, k] == 0))), delta < 1],
    title="Measurements that never see one entry, as in matrix completion, have no RIP",
    source=SOURCE,
    uses=[entry_is_seen],
    instances=single_entries,
)

g, X = Vector("g", n1 * n2), Matrix("X", n1, n2)
_measured = inner(unvec(g, n1, n2), X)

gaussian_moments = Claim(
    (Expect(_measured**2, g, 0, eye(n1 * n2)) == fro(X) ** 2)
    & (Expect(_measured**4, g, 0, eye(n1 * n2)) == 3 * fro(X) ** 4),
    title="A squared Gaussian measurement has the mean and the variance of ‖X‖² χ²",
    source=lecture("Candès and Plan"),
)

_GAUSSIAN_RIP = rip(Family("A", m, n1, n2), 2 * r, 1 / 20)

candes_plan = Claim(
    _GAUSSIAN_RIP,
    title="Candès and Plan: enough Gaussian measurements have the (2r, 1/20)-RIP",
    source=lecture("Candès and Plan"),
    covers="c = 6000, r = 1, n1 and n2 from 2 to 3, and a probability of 0.9",
    note="The lecture names neither c nor the probability, so no run can prove or refute it. Each draw of "
    "c (n1 + n2) r matrices is checked through n1 n2 matrices with the same Gram matrix, rounded to 30 bits.",
    uses=[gaussian_moments],
    instances=gaussian_operators(c=6000, smallest=2),
    probability=0.9,
)

candes_plan_constant = Claim(
    ~_GAUSSIAN_RIP,
    title="For a constant of 1/20, c must be large",
    source=lecture("Candès and Plan"),
    covers="c = 500, r = 1, n1 = n2 = 3, and a probability of 0.9",
    note="Not in the lecture. At each draw, a matrix of rank 2 is found whose length is not kept.",
    instances=gaussian_operators(c=500, smallest=3),
    probability=0.9,
)
