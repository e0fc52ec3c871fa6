"""A list of assumptions, with all that the search has found out under them. Every method works on a scope."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import TypeVar

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import Exhausted, gap, le, lt, nonzero
from proofcheck.core.kernel.normal import Algebra, Undecided
from proofcheck.core.kernel.rules import Context
from proofcheck.core.kernel.words import Poly
from proofcheck.core.terms import Rejected, Term
from proofcheck.prove.facts import Fact, assumed, cited, combined
from proofcheck.prove.notation import eye, inner, sandwich, trace
from proofcheck.prove.rewriting.completion import Completion
from proofcheck.prove.rewriting.rewriter import Reduced, Rewriter
from proofcheck.prove.scope.claim_terms import ClaimTerms
from proofcheck.prove.scope.knowledge import Bound, Knowledge
from proofcheck.prove.scope.letters import Letters
from proofcheck.prove.scope.progress import Progress
from proofcheck.prove.scope.search import Effort, Search, Unavailable

Result = TypeVar("Result")


class Scope:
    """Its own fields are fixed. What changes is in its parts: `known`, `rewriter`, `letters`, `claim`, `progress`."""

    def __init__(
        self,
        search: Search,
        context: Context,
        symbols: frozenset[Term],
        given: list[Fact],
        targets: list[Term],
        counters: frozenset[Term] = frozenset(),
    ) -> None:
        self.search, self.context = search, context
        self.algebra, self.sizes = context.algebra, context.algebra.sizes
        self.symbols = symbols
        """The symbols that a proof may mention here."""
        self.counters = counters
        """Those among them that an induction runs on."""
        self.known = Knowledge(self, given)
        self.rewriter = Rewriter(self.algebra, symbols)
        self.completion = Completion(self.rewriter)
        self.letters = Letters(self)
        self.claim = ClaimTerms(self, targets)
        self.progress = Progress()
        self.bound_forms: dict[Hashable, list[Bound]] = {}
        """What `squares.weights` has made of each bound."""
        self.inner: dict[Term, Scope] = {}
        """The inner scopes that `reductions` comes back to, by their index or their assumption."""

    @staticmethod
    def root(search: Search, symbols: frozenset[Term], targets: list[Term]) -> Scope:
        """The scope without assumptions."""
        return Scope(search, Context((), Algebra((), search.meter)), symbols, [], targets)

    # Inner scopes. Each starts from the given facts again, since an assumption may change the normal form.

    def assuming(self, formula: Term) -> Scope:
        """With one more assumption."""
        context, given = self.context.assuming(formula), [*self.known.given, assumed(formula)]
        return Scope(self.search, context, self.symbols, given, self.claim.targets[:], self.counters)

    def with_symbol(self, symbol: Term, *, is_counter: bool = False) -> Scope:
        """With one more symbol, about which nothing is assumed."""
        counters = self.counters | {symbol} if is_counter else self.counters
        given, targets = self.known.given[:], self.claim.targets[:]
        return Scope(self.search, self.context, self.symbols | {symbol}, given, targets, counters)

    def afresh(self) -> Scope:
        """With the same assumptions, and nothing derived yet. What is tried there leaves no trace here."""
        return Scope(self.search, self.context, self.symbols, self.known.given[:], self.claim.targets[:], self.counters)

    # Showing things.

    def show(self, formula: Term, effort: Effort = Effort.LOOK) -> Fact | None:
        """A proof of the formula, if this effort finds one."""
        return self.search.show(self, formula, effort)

    def show_nonzero(self, scalar: Term) -> Fact | None:
        """That a scalar is not zero, if a look shows it."""
        return self.show(nonzero(scalar))

    def show_positive(self, scalar: Term) -> Fact | None:
        """That a scalar is positive, if a look shows it."""
        return self.show(lt(0, scalar))

    def discharged(self, implication: Fact, effort: Effort = Effort.LOOK) -> Fact | None:
        """The conclusion of an implication, if its premise can be shown."""
        premise = self.show(implication.formula.args[0], effort)
        return None if premise is None else implication.applied(premise)

    def simplify(self, poly: Poly) -> Reduced:
        """The polynomial rewritten, once the facts about all letters on the way are in."""
        self.letters.meet(poly)
        while True:
            rules_before = len(self.rewriter.rules)
            reduced = self.rewriter.reduce(poly)
            self.letters.meet(reduced.poly)
            if len(self.rewriter.rules) == rules_before:
                return reduced

    def replay(self, fact: Fact) -> None:
        """Raises `Rejected` unless the kernel accepts the proof here."""
        # The earlier parts of a conjunction are given as assumptions that the context does not have yet.
        pending = [given.formula for given in self.known.given if given.proof.op == "assumed"]
        pending = [formula for formula in pending if formula not in self.context.parts]
        reduce(Context.assuming, pending, self.context).proves(fact.proof)

    def unbound_indices(self, term: Term) -> frozenset[Term]:
        """The indices that only a sum around the term could give a meaning. A proof may not leave them free."""
        return self.rewriter.unbound_indices(term)

    # Citing axioms and shipped lemmas. Their arguments are the matrices in alphabetical order, then the integers.

    def may_cite(self, name: str) -> bool:
        """Whether this search may use the theorem."""
        return self.search.theorems is None or name in self.search.theorems

    def theorem(self, name: str, *args: Term) -> Fact:
        """A theorem at these arguments, with its premises. Raises `Rejected` if they do not fit it."""
        if not self.may_cite(name):
            raise Unavailable(f"the theorem {name} may not be used")
        return cited(self.context, name, *args)

    def conclude(self, name: str, *args: Term, effort: Effort = Effort.LOOK) -> Fact | None:
        """The conclusion of a theorem, if the arguments fit it and this effort shows its premises."""
        with self.tentatively():
            fact = self.theorem(name, *args)
            return self.discharged(fact, effort) if fact.formula.op == "implies" else fact
        return None

    def norm_laws(self, matrix: Term) -> Fact:
        """That the square of its Frobenius norm is its inner product with itself, and that the norm is nonnegative."""
        square = inner(matrix, matrix)
        nonnegative = combined(le(0, square), trace(sandwich(matrix, eye(self.algebra.shape(matrix)[0]))))
        return self.theorem("sqrt", square).applied(nonnegative)

    # Taking things in. Each accepts None, for a fact that was looked for and not found.

    def add(self, fact: Fact | None) -> None:
        """Take a fact in."""
        if fact is not None:
            self.known.add(fact)

    def learn(self, name: str, *args: Term, effort: Effort = Effort.LOOK) -> bool:
        """Take in what `conclude` gives, and say whether there was anything."""
        fact = self.conclude(name, *args, effort=effort)
        self.add(fact)
        return fact is not None

    def define(self, letter: Term, equation: Fact | None) -> bool:
        """Take in an equation as the rule that rewrites the letter away, and say whether there was one."""
        if equation is None:
            return False
        self.rewriter.add(equation, next(iter(self.algebra.normal(letter).terms)))
        self.letters.meet_later(self.algebra.normal(gap(equation.formula)))
        return True

    # Keeping the search within bounds.

    def first_time(self, *step: Hashable) -> bool:
        """True when a step is first asked about in this scope, and False ever after."""
        return self.progress.first_time(*step)

    def spend(self, work: int) -> None:
        """Count work against the budget. Raises `Exhausted` at its end."""
        self.search.meter.spend(work)

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """Run a step that is only a guess: if the kernel says that its shapes or ranges do not fit, it is left out.

        If whether they fit depends on a comparison of sizes, that is suggested as a case to split on.
        """
        try:
            yield
        except Exhausted:
            raise
        except Undecided as undecided:
            if not self.unbound_indices(undecided.condition):
                self.progress.suggest_case(undecided.condition)
        except Rejected:
            return

    def with_share(self, share: float, attempt: Callable[[], Result | None]) -> Result | None:
        """Make an attempt that may use only this share of the work that is left. It gives None if that runs out."""
        meter = self.search.meter
        reserve = int(meter.left * (1 - share))
        meter.left -= reserve
        try:
            with self.tentatively():
                return attempt()
        except Exhausted:
            self.search.cut_short = True
        finally:
            meter.left += reserve
        # The attempt may have overdrawn by more than the reserve, and then the caller's budget is spent too.
        meter.spend(0)
        return None

    def with_extra_work(self, attempt: Callable[[], Result | None]) -> Result | None:
        """Make an attempt that costs the other methods nothing. Inside another such attempt, it gets a share."""
        search = self.search
        if search.extra_work is None:
            return self.with_share(Reductions.NESTED_SHARE, attempt)
        usual, search.meter.left, search.extra_work = search.meter.left, search.extra_work, None
        try:
            with self.tentatively():
                return attempt()
        except Exhausted:
            search.cut_short = True
        finally:
            search.meter.left, search.extra_work = usual, max(search.meter.left, 0)
        return None
