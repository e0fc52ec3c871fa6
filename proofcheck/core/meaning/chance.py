"""Random quantities, expectations and independence.

A random symbol is a function of the outcome, and `drawn` is its value there. A written claim has the one outcome
`OUTCOME`, which an expectation binds. A *source* is what one can condition on: a random symbol, a member, a whole
family, its members `upto` a position, or several `jointly`. `docs/proofs.md` has the model that the kernel speaks of.
"""

from collections.abc import Callable, Iterator, Mapping

from proofcheck.core.meaning.algebra import power
from proofcheck.core.meaning.entrywise import is_column
from proofcheck.core.meaning.expectation import degree
from proofcheck.core.meaning.logic import guard, psd, statement
from proofcheck.core.printing import places
from proofcheck.core.signature import Op, Shape, Unsupported, alike, between, like_first, rows, scalar, scalars, shape
from proofcheck.core.symbols import OUTCOME, Family, Kind, Matrix, depth_of, first_of, has_matrices
from proofcheck.core.terms import Term, apart, bind, instantiate, node, substitute, subterms

_MEMBERS = "random_family|random_sequence"
SOURCE = f"random|{_MEMBERS}|sources"
_JUMPS = ("sign", "rank")


class _Random(Kind):
    """The symbol itself is no matrix. Its shape is that of what is drawn from it."""

    name = "random"
    declared, takes, sort, is_random = Matrix.declared, Matrix.takes, "random", True

    def shape(self, *args: Term) -> Shape:
        return args[-2], args[-1]

    def sides(self, symbol: Term) -> tuple[Term, ...]:
        return symbol.args[-2:]

    def declaration(self, symbol: Term) -> str:
        return f"{super().declaration(symbol)}, random=True"

    def fits(self, symbol: Term, value: Term) -> list[tuple[Term, Term]]:
        return alike(symbol, value)


class _RandomFamily(_Random):
    name, declared, takes, sort = "random_family", Family.declared, Family.takes, "random_family"
    fits = Kind.fits


class _RandomSequence(_RandomFamily):
    name, declared, sort, first = "random_sequence", "Sequence", "random_sequence", 0


class _Information(Kind):
    """Anything that an expectation can be conditional on. Only the kernel has one, to say "whatever is known"."""

    name, sort = "information", "information"

    def fits(self, symbol: Term, value: Term) -> list[tuple[Term, Term]]:
        return []


def _listed(*args: Term, first: int = 0) -> str:
    return f"[{places(node('jointly', *args), first)}]"


nth_random = Op(
    "nth_random",
    f"{_MEMBERS} size",
    "<0>[<1>]",
    "random",
    shape=like_first,
    requires=lambda members, position: between(first_of(members), position, depth_of(members)),
)
upto = Op(
    "upto",
    f"{_MEMBERS} size",
    "<0>.upto(<1>)",
    "sources",
    shape=scalar,
    requires=lambda members, position: between(first_of(members) - 1, position, depth_of(members)),
)
"""The members from the first to that one. Before the first, there are none."""
jointly = Op("jointly", f"{SOURCE} {SOURCE}*", _listed, "sources", shape=scalar)
drawn = Op("drawn", "random outcome", "<0>", shape=like_first)
SOME_OUTCOME = Op("some_outcome", "", sort="outcome", internal=True, shape=scalar)()
"""There is an outcome. A proof needs it where the claim has no free one."""

NOTHING = Op("nothing", "", "[]", "information", shape=scalar)()
knowing = Op(
    "knowing", f"outcome {SOURCE} {SOURCE}*", lambda *args: _listed(*args, first=1), "information", shape=scalar
)
"""That the sources have the values that they have at this outcome."""


def leaves(*sources: Term) -> Iterator[Term]:
    """The sources, with those that stand `jointly` listed one by one."""
    for source in sources:
        yield from leaves(*source.args) if source.op == "jointly" else [source]


# Expectations.


def _call_text(word: str, arguments: str = "<0.1>") -> Callable[..., str]:
    return lambda *args: f"{word}({arguments}{'' if args[-1] is NOTHING else f', given=<{len(args) - 1}>'})"


def _expectation_change(change: Term, binder: Term, known: Term) -> Term:
    """A derivative passes under the expectation of a polynomial. Under another, it does if the outcomes are few."""
    body = binder.args[1]
    if any(part.op in _JUMPS and any(map(has_matrices, part.free)) for part in subterms(body)):
        raise Unsupported("there is no rule for the derivative of an expectation whose integrand jumps")
    is_polynomial = all(degree(body, symbol) is not None for symbol in body.free if has_matrices(symbol))
    return expectation(change, known) if is_polynomial else exchanged(expectation(change, known))


def _pull_expectation(pull: Callable[[Term, Term], Term], gradient: Term, binder: Term, known: Term) -> Term:
    outcome, body = apart(binder, gradient)
    return expectation(bind(outcome, pull(body, gradient)), known)


def _centred(binder: Term, known: Term, outcome: Term) -> Term:
    return instantiate(binder, outcome) - expectation(binder, known)


def _variance(binder: Term, known: Term) -> Term:
    outcome = binder.args[0]
    return expectation(bind(outcome, power(_centred(binder, known, outcome), 2)), known)


def _covariance(first: Term, second: Term, known: Term) -> Term:
    outcome, _ = apart(first, second)
    return expectation(bind(outcome, _centred(first, known, outcome) @ _centred(second, known, outcome).T), known)


def _probability(binder: Term, known: Term) -> Term:
    outcome, event = binder.args
    return expectation(bind(outcome, indicator(event)), known)


expectation = Op(
    "expectation",
    "outcome:matrix information",
    _call_text("Expect"),
    shape=like_first,
    derivative={0: _expectation_change},
    pull=_pull_expectation,
)
"""Conditional or not, it is defined where the integrand is defined at every outcome."""
variance = Op(
    "variance",
    "outcome:matrix information",
    _call_text("Var"),
    shape=scalar,
    fits=lambda binder, known: scalars(binder),
    define=_variance,
    lowered=True,
)
covariance_of = Op(
    "covariance_of",
    "outcome:matrix outcome:matrix information",
    lambda x, y, known: _call_text("Cov", "<0.1>" if x is y else "<0.1>, <1.1>")(x, y, known),
    shape=lambda x, y, known: (rows(x), rows(y)),
    fits=lambda x, y, known: is_column(x) + is_column(y),
    define=_covariance,
    lowered=True,
)
probability = Op(
    "probability", "outcome:statement information", _call_text("Prob"), shape=scalar, define=_probability, lowered=True
)
indicator = Op("indicator", "statement", shape=scalar)
"""1 where the statement is true, and 0 where it is false."""
exchanged = guard("exchanged")
"""The expectation of a derivative, standing for the derivative of an expectation. No proof may take it for that."""

converges = statement("converges", "outcome:matrix information", _call_text("converges"), internal=True)
"""That the expectation converges absolutely. Where it does not, the kernel's value for it is 0."""
agrees = statement("agrees", "outcome information", "r;<0> agrees on <1>", internal=True)
"""That what is known is true of the outcome."""
as_one = Op("as_one", text="(<0>)", internal=True, shape=like_first, in_entries=lambda a: a)
"""Its argument, which the axiom `linearity` then leaves in one piece."""


# Laws.

independent = statement("independent", f"{SOURCE} {SOURCE} {SOURCE}*")
independent_members = statement("independent_members", _MEMBERS, "independent(<0>)")
iid = statement("iid", _MEMBERS)
gaussian = statement(
    "gaussian",
    "outcome:matrix matrix matrix",
    "gaussian(<0.1>, <1>, <2>)",
    fits=lambda x, mean, cov: [*is_column(x), *alike(x, mean), *[(side, rows(x)) for side in shape(cov)]],
    domain=lambda x, mean, cov: [psd(cov)],
)
standard_normal = statement("standard_normal", "outcome:matrix", "gaussian(<0.1>)")
"""The entries are independent, with mean 0 and variance 1."""
rademacher = statement("rademacher", "outcome:matrix", "rademacher(<0.1>)")
"""The entries are independent fair signs."""


# Substitution.


def substituted_textually(term: Term, values: Mapping[Term, Term], outcome: Term = OUTCOME) -> Term:
    """As `substitute`, where symbols or values are random: a value that lands under an expectation is averaged too."""
    done: dict[Term, Term] = {}

    def visit(current: Term) -> Term:
        if current not in done:
            done[current] = current if current.free.isdisjoint(values) else replaced(current)
        return done[current]

    def replaced(current: Term) -> Term:
        if current.op == "drawn" and current.args[0] in values:
            return substitute(values[current.args[0]], {OUTCOME: current.args[1]})
        if current in values:
            value = values[current]
            return _source_of(current, value) if current.op == "random" else substitute(value, {OUTCOME: outcome})
        if current.op != "bind":
            return current.with_args(*map(visit, current.args))
        if current.args[0].op == "outcome":
            return bind(current.args[0], substituted_textually(current.args[1], values, current.args[0]))
        symbol, body = apart(current, *values, *values.values())
        return bind(symbol, visit(body))

    return visit(term)


def _source_of(symbol: Term, value: Term) -> Term:
    if value.op != "drawn":
        raise Unsupported(f"subs replaces {symbol.data} where it is conditioned on or independent, by no random symbol")
    return value.args[0]
