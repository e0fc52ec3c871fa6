"""Norms other than that of Euclid and Frobenius."""

from proofcheck.core.meaning.algebra import least_side
from proofcheck.core.meaning.arithmetic import inner, ones
from proofcheck.core.meaning.entrywise import abs_, fro
from proofcheck.core.meaning.indexed import max_, over, sum_
from proofcheck.core.meaning.spectra import polar, sigma, sigma_max
from proofcheck.core.meaning.structure import entry
from proofcheck.core.signature import Op, between, columns, rough_kink, rows, scalar
from proofcheck.core.terms import ONE, Term


def _largest_column(a: Term) -> Term:
    sums = ones(1, rows(a)) @ abs_(a)
    return sums if columns(a) is ONE else max_(over("j", ONE, columns(a), lambda j: entry(sums, 1, j), a))


norm_1 = Op(
    "norm_1",
    text="norm(<0>, 1)",
    shape=scalar,
    domain=lambda a: [] if columns(a) is ONE else between(1, columns(a)),
    define=_largest_column,
)
norm_inf = Op("norm_inf", text='norm(<0>, "inf")', define=lambda a: norm_1(a.T))
norm_2 = Op("norm_2", text="norm(<0>, 2)", define=lambda a: fro(a) if columns(a) is ONE else sigma_max(a), lowered=True)
norm_nuclear = Op(
    "norm_nuclear",
    text='norm(<0>, "nuc")',
    shape=scalar,
    define=lambda a: sum_(over("i", ONE, least_side(a), lambda i: sigma(a, i), a)),
    primitive=True,
    derivative={0: lambda change, a: inner(polar(a), change)},
    kink=rough_kink,
)
