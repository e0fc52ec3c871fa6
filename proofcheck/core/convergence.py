"""What a claim about random quantities assumes without saying so: that the expectations that it writes converge."""

from proofcheck.core.conditions import AT_ZERO
from proofcheck.core.elaboration import CONNECTIVES, OPAQUE, Need, at_each, conditions, distinct, joined, read
from proofcheck.core.elaboration import provided, translated
from proofcheck.core.kernel.formulas import conjuncts, for_all, not_
from proofcheck.core.meaning.chance import NOTHING, converges
from proofcheck.core.signature import Unsupported
from proofcheck.core.symbols import OUTCOME, has_matrices, is_random
from proofcheck.core.terms import SYMBOLS, Term, bind, node, subterms

_ANYTHING_KNOWN = node("information", data="(known)")


def convergence(statements: list[Term]) -> list[Term]:
    """Formulas of the kernel, for lowered statements. Raises `Unsupported` for those that its model cannot hold."""
    parts = list(subterms(*statements))
    walk = _Walk({part.args[0] for part in parts if part.op == "bind" and has_matrices(part.args[0])})
    for part in parts:
        walk.refuse_outside_the_model(part)
    found = [fact for statement in statements for part in conjuncts(statement) for fact in walk.facts(part)]
    return distinct(at_each(OUTCOME, found))


class _Walk:
    """The kernel reads "almost surely" as "at every outcome", since countably many null sets can be left out.

    So it may not be told such a thing at each value of a symbol that has uncountably many.
    """

    def __init__(self, bound_matrices: set[Term]) -> None:
        self.bound_matrices = bound_matrices
        self._facts: dict[Term, list[Term]] = {}

    def is_uncountable(self, term: Term) -> bool:
        return any(symbol in self.bound_matrices or symbol.op == "outcome" for symbol in term.free)

    def refuse_outside_the_model(self, part: Term) -> None:
        if part.op == "chosen" and any(map(is_random, part.free)):
            raise Unsupported("the kernel knows no choice of a basis that depends on the outcome")
        if part.op in ("for_all", "exists", "witnessed"):
            symbol = part.args[0].args[0]
            if is_random(symbol) or symbol.op == "outcome":
                raise Unsupported("the kernel knows no quantifier over a random symbol")
        if part.op == "bind" and part.args[0].op == "outcome":
            outcome, body = part.args
            needed = [bind(outcome, each) for each in conditions(body, Need.DOMAIN) if outcome in each.free]
            if any(map(self.is_uncountable, needed)):
                raise Unsupported("the outcomes at which an integrand is defined depend on a quantified symbol")

    def facts(self, term: Term) -> list[Term]:
        if term not in self._facts:
            self._facts[term] = distinct(self._found(term))
        return self._facts[term]

    def _found(self, term: Term) -> list[Term]:
        op, args = term.op, term.args
        if op in (*SYMBOLS, *OPAQUE, *AT_ZERO):
            return []
        if op == "bind":
            return self._under(*args)
        if op in CONNECTIVES:
            return self._of_sides(term)
        if op == "cases":
            chosen = translated(args[0])
            branches = ((chosen, args[1]), (not_(chosen), args[2]))
            return [provided(case, fact) for case, branch in branches for fact in self.facts(branch)]
        inside = [fact for arg in args for fact in self.facts(arg)]
        return inside + self._of_expectation(translated(args[0]), args[1]) if op == "expectation" else inside

    def _of_expectation(self, integrand: Term, known: Term) -> list[Term]:
        """What converges outright converges almost surely whatever is known."""
        if self.is_uncountable(integrand):
            return [converges(integrand, known), converges(integrand, NOTHING)]
        return [for_all(bind(_ANYTHING_KNOWN, converges(integrand, _ANYTHING_KNOWN)))]

    def _under(self, symbol: Term, body: Term) -> list[Term]:
        facts = self.facts(body)
        if not facts or not has_matrices(symbol):
            return at_each(symbol, facts)
        defined = joined(conditions(body, Need.SUFFICIENT))
        return [
            for_all(bind(symbol, provided(defined, fact)))
            if symbol in defined.free | fact.free
            else provided(defined, fact)
            for fact in facts
        ]

    def _of_sides(self, statement: Term) -> list[Term]:
        """A side with no expectation guards the other, as `abs(s) <= 1` does for a bound on `Expect(exp(s * X))`."""
        connective, (left, right) = CONNECTIVES[statement.op], statement.args
        if bool(self.facts(left)) == bool(self.facts(right)):
            return self.facts(left) + self.facts(right)
        guard, settling, other = (right, connective.right, left) if self.facts(left) else (left, connective.left, right)
        reading = read(guard, not settling, Need.SUFFICIENT)
        reached = joined([*reading.conditions, not_(reading.formula) if settling else reading.formula])
        return [provided(reached, fact) for fact in self.facts(other)]
