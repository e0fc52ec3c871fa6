"""The restricted isometry property of a family of matrices."""

from proofcheck.core.meaning.algebra import power, rank
from proofcheck.core.meaning.arithmetic import inner
from proofcheck.core.meaning.entrywise import fro
from proofcheck.core.meaning.indexed import over, sum_
from proofcheck.core.meaning.logic import and_, for_all, implies, le, statement
from proofcheck.core.signature import scalars
from proofcheck.core.symbols import depth_of, member, var
from proofcheck.core.terms import ONE, Term, bind, fresh


def measured_symbol(family: Term, *others: Term) -> Term:
    """A new symbol of the shape of the family's members."""
    return fresh(var("X", *family.args[1:]), family, *others)


def keeps_length(family: Term, x: Term, delta: Term) -> Term:
    """That the mean square of the measurements of x is within 1 ± delta times its squared norm."""
    count, length = depth_of(family), power(fro(x), 2)
    mean = sum_(over("i", ONE, count, lambda i: power(inner(member(family, i), x), 2), family, x)) / count
    return and_(le((1 - delta) * length, mean), le(mean, (1 + delta) * length))


def _definition(family: Term, order: Term, delta: Term) -> Term:
    x = measured_symbol(family, order, delta)
    return for_all(bind(x, implies(le(rank(x), order), keeps_length(family, x, delta))))


rip = statement("rip", "family size matrix", fits=lambda family, order, delta: scalars(delta), define=_definition)
