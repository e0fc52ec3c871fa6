"""Handing a formula to the rest of the prover, with plain symbols in the place of what is random or averaged."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import RELATIONS, all_of, gap, implies, same
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import Context
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.kernel.words import SCALAR, said_symmetric
from proofcheck.core.symbols import depth_of, first_of, is_random
from proofcheck.core.terms import (
    ONE,
    ZERO,
    Term,
    apart,
    bind,
    instantiate,
    names_in,
    node,
    require,
    rewrite,
    subterms,
    unused,
)
from proofcheck.prove.chance.elimination import by_elimination
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.splitting import is_matrix
from proofcheck.prove.chance.terms import INDEXED, LAWS_OF_INDEPENDENCE, indexed_parts, is_about_chance
from proofcheck.prove.facts import Fact, assumed, both, combined, generalised, supposing
from proofcheck.prove.kinds import is_index
from proofcheck.prove.scope import Effort, Scope

_PREFIX = "moment "
_LETTERED = ("expectation", "drawn", "indicator")


class Letters:
    """A symbol for each random letter, or a family if the letter depends on a position."""

    def __init__(self, chance: Chance, *formulas: Term) -> None:
        self.chance = chance
        self._free = chance.scope.symbols.union(*[formula.free for formula in formulas])
        self._names = unused(_PREFIX, names_in(*self._free))
        positions = [part.args[1] for part in subterms(*formulas) if part.op in INDEXED and is_about_chance(part)]
        self._has_families = any(is_index(symbol) for position in positions for symbol in position.free)
        self.values: dict[Term, Term] = {}
        """What each new symbol stands for. That of a family is a binder over the position."""
        self._symbols: dict[Term, Term] = {}
        self._done: dict[Term, Term] = {}

    def plain(self, term: Term) -> Term:
        """The term with symbols for the letters. One that depends on two bound indices stays as it is."""
        if not is_about_chance(term):
            return term
        if term not in self._done:
            self._done[term] = term
            if term.op not in _LETTERED:
                self._done[term] = term.with_args(*map(self.plain, term.args))
            else:
                with self.chance.scope.tentatively():
                    self._done[term] = self._of_letter(self.chance.algebra.tidy(term))
        return self._done[term]

    def _of_letter(self, letter: Term) -> Term:
        algebra = self.chance.algebra
        members = [part for part in indexed_parts(letter) if part.op != "upto"]
        if self._has_families and members and (member := self._as_member(letter, members)):
            # The normal form may take a bare member for symmetric, which it cannot do for what that stands for.
            return ONE * member if is_matrix(algebra, member) else member
        if not letter.free <= self._free:
            return letter
        return self._symbol(letter, lambda name: node("var", *algebra.shape(letter), data=name))

    def _symbol(self, value: Term, make: Callable[[str], Term]) -> Term:
        if value not in self._symbols:
            self._symbols[value] = symbol = make(next(self._names))
            self.values[symbol] = value
        return self._symbols[value]

    def _as_member(self, letter: Term, members: list[Term]) -> Term | None:
        """If its positions differ by numbers: the member, at the least of them, of a family of such letters."""
        algebra, named = self.chance.algebra, indexed_parts(letter)
        offsets = {part: algebra.sizes.canonical(part.args[1] - members[0].args[1]) for part in named}
        if any(offset.op != "number" for offset in offsets.values()):
            return None
        least = min(members, key=lambda part: offsets[part].data)
        (owner, position), reach = least.args, max(offset.data for offset in offsets.values()) - offsets[least].data
        first, last = first_of(owner), algebra.sizes.canonical(depth_of(owner) - reach)
        index = node("index", first, last, data="(position)")
        moved = {
            part: part.with_args(part.args[0], index + (offsets[part].data - offsets[least].data)) for part in named
        }
        general = rewrite(letter, lambda part: moved.get(part, part))
        if not general.free <= self._free | {index} or any(map(is_index, algebra.shape(letter))):
            return None
        kind, shape = "sequence" if first is ZERO else "family", algebra.shape(letter)
        family = self._symbol(bind(index, algebra.tidy(general)), lambda name: node(kind, last, *shape, data=name))
        return node("member", family, position)

    def restored(self, fact: Fact) -> Fact:
        """A fact about the symbols, on which nothing is assumed, as one about what they stand for."""

        def member(part: Term) -> Term:
            is_new = part.op == "member" and part.args[0] in self.values
            return instantiate(self.values[part.args[0]], part.args[1]) if is_new else part

        fact = Fact(rewrite(fact.formula, member), rewrite(fact.proof, member))
        symbols = [symbol for symbol in self.values if symbol in fact.proof.free and symbol.op == "var"]
        for symbol in reversed(symbols):
            fact = generalised(symbol, fact)
        for symbol in symbols:
            fact = fact.at(self.values[symbol])
        return fact


def show_plainly(chance: Chance, goal: Term, facts: Sequence[Fact], effort: Effort = Effort.ALL) -> Fact | None:
    """The goal from the facts and the hypotheses that are not about chance, with no use of what an expectation is."""

    def method(scope: Scope, plain: Term) -> Fact | None:
        moments = [symbol for symbol in scope.symbols if symbol.data.startswith(_PREFIX) and symbol.args == SCALAR]
        moments.sort(key=lambda symbol: int(symbol.data.removeprefix(_PREFIX)))
        attempt = partial(by_elimination, scope, plain, moments)
        return scope.show(plain) or scope.with_share(Moments.SHARE_OF_ELIMINATION, attempt) or scope.show(plain, effort)

    return with_letters(chance, goal, facts, method)


def with_letters(
    chance: Chance, goal: Term, facts: Sequence[Fact], method: Callable[[Scope, Term], Fact | None]
) -> Fact | None:
    """The same by any method. It gets a scope that assumes the facts, and the goal, both with plain symbols."""
    outer = chance.scope
    parts = [part for fact in [*chance.fixed_facts(), *facts] for part in fact.parts()]
    parts = [part for part in parts if not _says_nothing(chance, part.formula)]
    letters = Letters(chance, goal, *[part.formula for part in parts])
    wanted, premises = letters.plain(goal), {letters.plain(part.formula): part for part in parts}
    # The random symbols stay for their names, which a proof must not bind.
    symbols = wanted.free.union(*[premise.free for premise in premises], filter(is_random, outer.symbols))
    context = Context((), Algebra((), outer.search.meter)).assuming(all_of(*premises))
    scope = Scope(outer.search, context, symbols, list(map(assumed, premises)), [wanted])
    scope.known.given += chance.plain_lemmas(scope, implies(all_of(*premises), wanted))
    shown = method(scope, wanted)
    if shown is None:
        return None
    steps = set(subterms(shown.proof))
    used = [each for each in premises if assumed(each).proof in steps or clause_of(each) or said_symmetric(each)]
    used = [each for each in used if each not in outer.context.parts]
    if not used:
        return _as_stated(chance, letters.restored(shown), goal)
    rule = letters.restored(supposing(all_of(*used), shown))
    needed = rule.formula.args[0].args if len(used) > 1 else rule.formula.args[:1]
    given = [_as_stated(chance, premises[each], formula) for each, formula in zip(used, needed, strict=True)]
    return _as_stated(chance, rule.applied(*given), goal)


def _says_nothing(chance: Chance, formula: Term) -> bool:
    """Whether it is a law of distribution, or an equation or a weak inequality between sides of one normal form."""
    if formula.op == "for_all":
        return _says_nothing(chance, formula.args[0].args[1])
    if formula.op == "implies":
        return _says_nothing(chance, formula.args[1])
    if formula.op in ("eq", "le", "psd") and not said_symmetric(formula) and not clause_of(formula):
        with chance.scope.tentatively():
            return not chance.algebra.normal(gap(formula)).terms
    return formula.op in _LAWS


_LAWS = (*LAWS_OF_INDEPENDENCE, "gaussian", "standard_normal", "rademacher", "converges")


def _as_stated(chance: Chance, fact: Fact, wanted: Term) -> Fact:
    """A formula from one of the same form, whose terms have the same normal forms."""
    formula = fact.formula
    if same(formula, wanted, chance.algebra.meter):
        return Fact(wanted, fact.proof)
    if formula.op == "and":
        return both(*[_as_stated(chance, fact.part(place), part) for place, part in enumerate(wanted.args)])
    if formula.op == "for_all":
        symbol, body = apart(wanted.args[0], formula, fact.proof, *chance.scope.context.assumptions)
        return generalised(symbol, _as_stated(chance, fact.at(symbol), body))
    if formula.op == "implies":
        premise = _as_stated(chance, assumed(wanted.args[0]), formula.args[0])
        return supposing(wanted.args[0], _as_stated(chance, fact.applied(premise), wanted.args[1]))
    require(formula.op in RELATIONS, "a statement about a function has an expectation in it")
    return combined(wanted, fact.gap)
