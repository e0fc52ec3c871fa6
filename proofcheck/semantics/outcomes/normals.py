"""A goal with its Gaussian symbols integrated out, for one way in which they depend on each other.

Its hypotheses imply the claim's, and the claim's statement implies its statement. So an instance that refutes it
refutes the claim.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from itertools import permutations

from proofcheck.core.conditions import is_total
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.arithmetic import eye, total, zeros
from proofcheck.core.meaning.chance import drawn
from proofcheck.core.meaning.logic import eq, every, has_value, implies, psd
from proofcheck.core.meaning.structure import unvec
from proofcheck.core.printing import text
from proofcheck.core.signature import Unsupported, columns, lower, rows, shape
from proofcheck.core.symbols import (
    OUTCOME,
    depth_of,
    first_of,
    has_matrices,
    has_members,
    is_random,
    kind_of,
    member,
    var,
)
from proofcheck.core.terms import ONE, Term, free_symbols, fresh, instantiate, node, rewrite, subterms
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.models.model import mentions
from proofcheck.semantics.outcomes.integration import LAWS, Integrator, Normal, as_column, members_of, unrolled
from proofcheck.semantics.outcomes.reach import varies
from proofcheck.semantics.shapes import holds_at

_NORMAL = ("gaussian", "standard_normal")
_MOST_PARTNERS = 2


class Coupling(Enum):
    """How a slot depends on the earlier normal vectors that it need not be independent of."""

    NONE = "independent"
    LINEAR = "linear"
    SIGNED = "signed"
    """Linearly, times a random sign. It is then normal, though not jointly with them."""


def assumes_normals(goal: Goal) -> bool:
    return any(part.op in _NORMAL for part in subterms(*goal.hypotheses))


def counting_sizes(goal: Goal) -> list[Term]:
    """The sizes that must be known to list the random members that the goal speaks of."""
    terms = []
    for part in subterms(goal.conclusion, *goal.hypotheses):
        if part.op in ("nth_random", "upto"):
            terms.append(part.args[1])
        elif is_random(part) and part.op != "random":
            terms.append(depth_of(part))
        elif part.op == "bind" and part.args[0].op == "index" and any(s.op.startswith("random_") for s in part.free):
            terms += part.args[0].args
    return [symbol for symbol in free_symbols(*terms) if symbol in goal.symbols]


class Integrated:
    """For a lowered goal, at given `counting_sizes`. It raises `Unsupported` if something has no exact value."""

    def __init__(self, claim: Goal, coupling: Coupling, sizes: Sizes) -> None:
        self.claim, self.coupling = claim, coupling
        self.sizes = {symbol.data: sizes[symbol.data] for symbol in counting_sizes(claim)}
        self.normals: list[Normal] = []
        self.formulas: dict[Term, Term] = {}
        self.shown: dict[Term, Term] = {}
        """The formulas that no equation gives, and that are more than a name."""
        self.may_depend = False
        """Whether the hypotheses leave some dependence open."""
        self.keeps_sides = True
        """Whether the two sides of its statement are those of the claim's."""
        self.is_weaker = False
        """Whether its statement says less than the claim's, so that it can refute and cannot confirm."""
        self._partial: list[Term] = []
        """The definitions that may have no value."""
        self._taken = list(claim.symbols)
        self._users: dict[Normal, set[Term]] = {}
        self._conditions = [eq(symbol, self.sizes[symbol.data]) for symbol in counting_sizes(claim)]
        self._given = [part for hypothesis in claim.given for part in self._parts(unrolled(hypothesis, self.sizes))]
        self.integrator = Integrator(self.normals, self.formulas, self.sizes)
        self._take_normals()
        self.shown |= {slot: value for slot, value in self.formulas.items() if not _is_just_named(slot, value)}
        self._take_definitions()
        self._couple_others()

    def _parts(self, hypothesis: Term) -> Iterator[Term]:
        for part in conjuncts(hypothesis):
            guard = part.args[0] if part.op in ("implies", "or") else None
            if guard is not None and about_sizes(guard) and {symbol.data for symbol in guard.free} <= self.sizes.keys():
                yield from self._parts(part.args[1]) if holds_at(guard, self.sizes) == (part.op == "implies") else ()
            else:
                yield part

    @cached_property
    def goal(self) -> Goal:
        statement = self._concluded(unrolled(self.claim.statement, self.sizes))
        given = [self._assumed(hypothesis) for hypothesis in self._given]
        given += [has_value(self.integrator.mean(self.integrator(value))) for value in self._partial]
        # An instance has all the fixed symbols of the claim, also those that have dropped out.
        present = free_symbols(statement, *self._conditions, *given)
        lost = [s for s in self.claim.symbols if s not in present and (has_matrices(s) or s.op in ("dim", "index"))]
        given += [mentions(member(s, first_of(s)) if has_members(s) else s) for s in lost]
        return Goal(lower(statement), tuple(map(lower, (*self._conditions, *given))))

    def _assumed(self, statement: Term) -> Term:
        if statement.op in ("independent", "independent_members"):
            return self.integrator.sufficient_for_independence(statement)
        return self.integrator.almost_surely(self.integrator(statement))

    def _concluded(self, statement: Term) -> Term:
        integrator = self.integrator
        if statement.op == "and":
            return every(map(self._concluded, statement.args))
        if statement.op == "implies" and not varies(statement.args[0]):
            return implies(integrator(statement.args[0]), self._concluded(statement.args[1]))
        try:
            translated = integrator(statement)
        except Unsupported:
            if statement.op not in LAWS:
                raise
            self.is_weaker, self.keeps_sides = True, False
            return integrator.necessary_for(statement)
        found = integrator.at_any_value(translated)
        self.keeps_sides &= statement.op not in LAWS and (found is not None or not integrator.among(translated))
        return found or integrator.almost_surely(translated)

    # Giving the slots their formulas.

    def _new(self, op: str, name: str, height: Term, width: Term) -> Term:
        self._taken.append(fresh(node(op, height, width, data=name), *self._taken))
        return self._taken[-1]

    def _is_free(self, part: Term) -> bool:
        """Whether it draws a slot that exists and has no formula yet."""
        if part.op != "drawn" or (slot := part.args[0]) in self.formulas:
            return False
        return slot.op == "random" or kind_of(slot.args[0]).first <= slot.args[1].data <= size_value(
            depth_of(slot.args[0]), self.sizes
        )

    def _take_normals(self) -> None:
        for hypothesis in [each for each in self._given if each.op in _NORMAL]:
            value = instantiate(hypothesis.args[0], OUTCOME)
            height = rows(as_column(value))
            mean, cov = hypothesis.args[1:] or (zeros(height, ONE), eye(height))
            signed = [(part, sign) for part, sign in _summands(value) if self._is_free(part)]
            rest = [sign * part for part, sign in _summands(value) if (part, sign) not in signed[:1]]
            if not signed or any(map(_has_chance, (mean, cov))) or signed[0][0] in subterms(*rest):
                continue
            self._given.remove(hypothesis)
            (first, sign), *_ = signed
            for slot in [first.args[0]] if rest else self._alike(first.args[0]):
                normal = self._normal(slot, mean, cov, is_alone=not rest and sign > 0)
                normal = normal if columns(value) is ONE else unvec(normal, *shape(value))
                self.formulas[slot] = (
                    normal if not rest and sign > 0 else sign * (normal - total(rest) if rest else normal)
                )

    def _alike(self, slot: Term) -> list[Term]:
        """It, and the members that are distributed like it and that no hypothesis of their own makes normal."""
        if slot.op != "nth_random" or node("iid", slot.args[0]) not in self._given:
            return [slot]
        later = {
            part.args[0] for each in self._given if each.op in _NORMAL for part in subterms(each) if part.op == "drawn"
        }
        return [
            each
            for each in members_of(slot.args[0], self.sizes)
            if each is slot or each not in {*later, *self.formulas}
        ]

    def _normal(self, slot: Term, mean: Term, cov: Term, is_alone: bool) -> Term:
        """A column with that law."""
        name, height = text(slot), rows(mean)
        partners = self._partners(slot)
        self._conditions += [psd(cov)] if cov.op != "eye" else []
        if not partners:
            symbol = var(name, height, ONE) if is_alone else self._new("var", f"noise_{_plain(name)}", height, ONE)
            return self._add(Normal(symbol, mean, cov), slot)
        gains = [self._new("var", f"gain_{_plain(name)}", height, rows(each.symbol)) for each in partners]
        shared = total([gain @ each.centred for gain, each in zip(gains, partners, strict=True)])
        left = cov - total([gain @ each.cov @ gain.T for gain, each in zip(gains, partners, strict=True)])
        self._conditions.append(psd(left))
        if self.coupling is Coupling.SIGNED:
            sign = drawn(self._new("random", f"sign_{_plain(name)}", ONE, ONE), OUTCOME)
            self._conditions.append(eq(sign * sign, 1))
            shared = sign * shared
        own = self._add(Normal(self._new("var", f"noise_{_plain(name)}", height, ONE), mean, left), slot)
        return own + shared

    def _add(self, normal: Normal, slot: Term) -> Term:
        self.normals.append(normal)
        self._users[normal] = {slot}
        return normal.symbol

    def _partners(self, slot: Term) -> list[Normal]:
        """The first normal vectors that nothing which uses them must be independent of this slot."""
        sources = [
            self.integrator.groups(each)
            for each in self._given
            if each.op in ("independent", "independent_members", "iid")
        ]
        strangers = {other for groups in sources for a, b in permutations(groups, 2) if slot in a for other in b}
        found = [normal for normal in self.normals if self._users[normal].isdisjoint(strangers)][:_MOST_PARTNERS]
        self.may_depend |= bool(found)
        found = [] if self.coupling is Coupling.NONE else found
        for normal in found:
            self._users[normal].add(slot)
        return found

    def _take_definitions(self) -> None:
        """An equation defines its latest member or one of its sides, if that then depends on a normal or on nothing."""
        chosen: dict[Term, tuple[Term, Term]] = {}
        for hypothesis in (each for each in self._given if each.op == "eq"):
            parts = _summands(hypothesis.args[0] - hypothesis.args[1])
            options = [(part, sign) for part, sign in parts if self._is_free(part) and part.args[0] not in chosen]
            if options:
                target, sign = max(options, key=lambda option: (_position(option[0]), option[0] in hypothesis.args))
                rest = [(part, other) for part, other in parts if part is not target]
                value = total([part if other != sign else -part for part, other in rest] or [0 * target])
                if len(rest) == len(parts) - 1 and not self._reaches(value, target.args[0], chosen):
                    chosen[target.args[0]] = value, hypothesis
        while ready := [slot for slot, (value, _) in chosen.items() if self._is_for_normals(value)]:
            for slot in ready:
                self.formulas[slot], hypothesis = chosen.pop(slot)
                self._given.remove(hypothesis)
                self._partial += [] if _is_total(self.formulas[slot]) else [self.formulas[slot]]

    def _reaches(self, value: Term, slot: Term, chosen: dict[Term, tuple[Term, Term]]) -> bool:
        waiting, seen = [value], set[Term]()
        while waiting:
            for each in set(self.integrator.slots_in(waiting.pop())) - seen:
                seen.add(each)
                waiting += (
                    [chosen[each][0]] if each in chosen else [self.formulas[each]] if each in self.formulas else []
                )
        return slot in seen

    def _is_for_normals(self, value: Term) -> bool:
        slots = list(self.integrator.slots_in(value))
        return not slots or any(slot in self.formulas for slot in slots)

    def _couple_others(self) -> None:
        """Each other symbol whose values are not restricted gets a part that is linear in the normal vectors."""
        restricted = [each for each in self._given if varies(each) or each.op == "rademacher"]
        for symbol in self.claim.symbols:
            is_open = symbol.op == "random" and symbol not in self.formulas and columns(symbol) is ONE
            if is_open and not any(symbol in each.free for each in restricted) and (partners := self._partners(symbol)):
                parts = [drawn(self._new("random", f"rest_{symbol.data}", *symbol.args), OUTCOME)]
                for each in partners:
                    gain = self._new("var", f"gain_{symbol.data}", rows(symbol), rows(each.symbol))
                    parts.append(gain @ each.centred)
                self.formulas[symbol] = self.shown[symbol] = total(parts)


def _summands(term: Term, sign: int = 1) -> list[tuple[Term, int]]:
    if term.op == "add":
        return [pair for arg in term.args for pair in _summands(arg, sign)]
    return _summands(term.args[0], -sign) if term.op == "neg" else [(term, sign)]


def _is_just_named(slot: Term, value: Term) -> bool:
    return bool((value.args[0] if value.op == "unvec" else value).data == text(slot))


def _position(value: Term) -> int:
    return int(value.args[0].args[1].data) if value.args[0].op == "nth_random" else -1


def _has_chance(term: Term) -> bool:
    return any(map(is_random, term.free))


def _is_total(value: Term) -> bool:
    """But for its slots, which have values."""
    return is_total(rewrite(value, lambda part: var("slot", *shape(part)) if part.op == "drawn" else part))


def _plain(name: str) -> str:
    return name.replace("[", "").replace("]", "")
