"""Differentiation of lowered terms, by the rules in each operation's record."""

from collections import defaultdict
from collections.abc import Mapping

from proofcheck.core.meaning.algebra import smoothed
from proofcheck.core.meaning.arithmetic import inner, is_zero, total, zeros_like
from proofcheck.core.meaning.indexed import over_entries
from proofcheck.core.meaning.logic import GUARDS, and_, cases, eq, le
from proofcheck.core.signature import OPS, Kink, Op, Unsupported, lower, unfold
from proofcheck.core.sizes import canonical, is_size, known_nonnegative, same_size
from proofcheck.core.symbols import chain_product, owner
from proofcheck.core.terms import Term, apart, bind, subterms


def is_occurrence(term: Term, target: Term) -> bool:
    """Whether the term is a member or a product of the collection that the target is a member of."""
    return target.op == "member" and term.op in ("member", "chain_product") and term.args[0] is target.args[0]


def at_member(term: Term, target: Term, value: Term, otherwise: Term) -> Term:
    """Such an occurrence with the value in the target's place; where it does not hold the target, `otherwise`."""
    position = target.args[1]
    top, bottom = term.args[1], term.args[-1]
    if known_nonnegative(position - top - 1) or known_nonnegative(bottom - position - 1):
        return otherwise
    if term.op == "member":
        return value if same_size(top, position) else cases(eq(top, position), value, otherwise)
    chain = term.args[0]
    split = chain_product(chain, top, canonical(position + 1)) @ value
    split @= chain_product(chain, canonical(position - 1), bottom)
    if known_nonnegative(top - position) and known_nonnegative(position - bottom):
        return split
    return cases(and_(le(bottom, position), le(position, top)), split, otherwise)


def varying_places(term: Term, symbol: Term | None = None) -> list[int]:
    """The arguments that the value varies with, or those of them that mention the symbol."""
    places = [0] if term.op in GUARDS else [k for k, arg in enumerate(term.args) if OPS[arg.op].sort != "statement"]
    return [k for k in places if symbol is None or symbol in term.args[k].free]


class Derivative:
    """The changes of terms as the target moves in a direction, which must not mention the target.

    A change is right wherever it is defined. `kink` says what it is worth at the other points: it is None if no rule
    with a kink was used, EVEN if all were even and none was inside another, and ROUGH otherwise.
    """

    def __init__(self, target: Term, direction: Term) -> None:
        self.target, self.direction = target, direction
        self.kink: Kink | None = None
        self._changes: dict[Term, Term | None] = {}
        self._bent: set[Term] = set()
        """The terms whose change passes through a kink."""

    def of(self, term: Term) -> Term:
        return self._change(term) or zeros_like(term)

    def _change(self, term: Term) -> Term | None:
        """None for a change that is plainly zero."""
        if owner(self.target) not in term.free or is_size(term):
            return None
        if term not in self._changes:
            change = self._by_rule(term, smoothed(term))
            self._changes[term] = None if change is None or is_zero(change) else change
        return self._changes[term]

    def _of_part(self, whole: Term, part: Term) -> Term | None:
        """The change of an argument or of the definition, whose kinks are then those of the whole."""
        change = self._change(part)
        if part in self._bent:
            self._bent.add(whole)
        return change

    def _by_rule(self, written: Term, term: Term) -> Term | None:
        if term is self.target:
            return self.direction
        if is_occurrence(term, self.target):
            return at_member(term, self.target, self.direction, zeros_like(term))
        if term.op == "indicator":
            raise Unsupported("there is no rule for the derivative of a probability or an indicator")
        if term.op == "bind":
            bound, body = apart(term, self.target, self.direction)
            change = self._of_part(written, body)
            return change and bind(bound, change)
        op, args, places = OPS[term.op], term.args, varying_places(term, owner(self.target))
        if not op.additive and not all(k in op.linear or k in op.derivative for k in places):
            if op.define is None:
                raise Unsupported(f"there is no rule for the derivative of {term.op}")
            return self._of_part(written, lower(unfold(term)))
        changes = {k: change for k in places if (change := self._of_part(written, args[k]))}
        if not changes:
            return None
        if op.kink and (kink := op.kink(*args)):
            self.kink = Kink.ROUGH if written in self._bent or self.kink is Kink.ROUGH else kink
            self._bent.add(written)
        if term.op == "add":
            return total(list(changes.values()))
        if op.additive:
            matrices = varying_places(term)
            return op(*[changes.get(k) or (zeros_like(arg) if k in matrices else arg) for k, arg in enumerate(args)])
        return total(
            [
                op(*args[:k], change, *args[k + 1 :]) if k in op.linear else op.derivative[k](change, *args)
                for k, change in changes.items()
            ]
        )


def derivative(term: Term, target: Term, direction: Term) -> Term:
    """The change of the term as the target moves in the direction. It is right wherever it is defined."""
    return Derivative(target, direction).of(term)


def pull_back(linear: Term, variable: Term, gradient: Term) -> Term:
    """The G with <G, Z> = <gradient, linear>, for a term that is linear in the variable Z."""
    gradients: dict[Term, list[Term]] = defaultdict(list, {linear: [gradient]})

    def pull(part: Term, incoming: Term) -> Term:
        return pull_back(part, variable, incoming)

    for current in reversed(list(subterms(linear))):
        if current is variable or current not in gradients or variable not in current.free:
            continue
        op, incoming, places = OPS[current.op], total(gradients[current]), varying_places(current, variable)
        if op.pull is not None:
            gradients[variable].append(op.pull(pull, incoming, *current.args))
        elif op.additive or all(k in op.linear for k in places):
            for k in places:
                gradients[current.args[k]].append(_adjoint(op, k, incoming, current))
        else:
            gradients[variable].append(pull(lower(unfold(current)), incoming))
    return total(gradients[variable]) if gradients[variable] else zeros_like(variable)


def _adjoint(op: Op, place: int, gradient: Term, term: Term) -> Term:
    """The gradient in one linear argument: by the record's rule, or else coordinate by coordinate."""
    args = term.args
    if not isinstance(op.adjoint, Mapping):
        return op.adjoint(place, gradient, *args)
    if place in op.adjoint:
        return op.adjoint[place](gradient, *args)

    def coordinate(basis: Term) -> Term:
        return inner(gradient, op(*args[:place], basis, *args[place + 1 :])) * basis

    return over_entries(args[place], coordinate, gradient, term)
