"""Claims that a conditional certificate rests on without a proof of them.

The formula of a claim is made to imply the claim. Here it is the other way round: a formula that the claim implies.
"""

from proofcheck.core.conditions import is_total
from proofcheck.core.elaboration import OPAQUE, Need, conditions, joined, read
from proofcheck.core.kernel.formulas import all_of, for_all, implies, le
from proofcheck.core.lowering import Sequent, completed, resized
from proofcheck.core.signature import OPS, Unsupported, lower, unfold
from proofcheck.core.sizes import known_nonnegative
from proofcheck.core.symbols import is_random, kind_of
from proofcheck.core.terms import Term, bind, free_symbols, memoised, subterms


def consequence(premise: Sequent) -> Term:
    """A formula that holds at all values of its symbols if the claim is true. Raises `Unsupported`."""
    written = [lower(resized(part)) for part in (*premise.given, premise.statement)]
    statement, given = completed(written[-1], written[:-1])
    parts = list(subterms(statement, *given))
    if any(part.op == "outcome" or is_random(part) for part in parts):
        raise Unsupported("a claim about random quantities is no premise of a certificate")
    if any(part.op in OPAQUE for part in parts):
        from proofcheck.core.meaning.balls import by_balls

        statement, *given = map(by_balls, (statement, *given))
    if any(map(_may_lack_points, (statement, *given))):
        raise Unsupported("a premise has a quantifier whose body may be defined nowhere, and says nothing then")
    sides = [side for symbol in free_symbols(statement, *given) for side in kind_of(symbol).sides(symbol)]
    needed = [le(0, side) for side in sides if not known_nonnegative(side)]
    for hypothesis in given:
        # Where it is defined it is true or false, and if it were false, this formula would be.
        needed += [*conditions(hypothesis, Need.SUFFICIENT), read(hypothesis, False).formula]
    return implies(joined([*needed, *conditions(statement, Need.SUFFICIENT)]), read(statement, True).formula)


@memoised
def _may_lack_points(term: Term) -> bool:
    if term.op == "bind" and term.args[0].op != "index" and not is_total(term.args[1]):
        return True
    parts = (*term.args, lower(unfold(term))) if OPS[term.op].abbreviates else term.args
    return any(map(_may_lack_points, parts))


def for_all_values(formula: Term) -> Term:
    for symbol in reversed(free_symbols(formula)):
        formula = for_all(bind(symbol, formula))
    return formula


def assumption(premises: tuple[Sequent, ...]) -> Term:
    """What a proof may assume of the premises."""
    return all_of(*[for_all_values(consequence(premise)) for premise in premises])
