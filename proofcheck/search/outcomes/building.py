"""Writing a plan: which dice each slot depends on, and in which order the slots are built.

Slots that must be independent share no die, and identically distributed members are copies on dice of their own.
Everything else is chosen at random, since each choice excludes distributions that another finds.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from enum import Enum
from functools import partial
from math import log2

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.terms import ONE, Term, number, rewrite
from proofcheck.ops.sizes import Sizes
from proofcheck.search.hypotheses.forms import atoms
from proofcheck.search.hypotheses.plans import Plan, Planner
from proofcheck.search.outcomes import supports
from proofcheck.search.outcomes.combs import Comb
from proofcheck.search.outcomes.constants import Constants
from proofcheck.search.outcomes.demands import (
    Demands,
    as_symbol,
    has_expectation,
    position,
    replaced,
    slots_in,
    with_symbols,
)
from proofcheck.search.outcomes.moments import Moment, Noise, as_moment, meet_by_scaling, meet_linear, signs_needed
from proofcheck.search.outcomes.plans import DistributionPlan, name_of
from proofcheck.semantics.outcomes.layout import Dice


class Style(Enum):
    """How slots depend on each other where the hypotheses leave that open, with its chance."""

    APART = 0.25
    """Each has a die of its own."""
    TOGETHER = 0.28
    """They share their dice."""
    ADAPTED = 0.32
    """Each has a die of its own, and depends on the earlier ones too."""
    MIXED = 0.15
    PARITY = 0.0
    """Each is a function of the parity of its own set of fair coins, so that any two are independent."""
    COMB = -1
    """All share one die, which picks the one step at which a long run has noise. It is only taken on request."""


class _Chance:
    PARITY = 0.5
    """Where the hypotheses ask only for independence in pairs."""
    FAIR = 0.3
    COPIES = 0.3
    """The members of a family are copies of one, though nothing says that they are identically distributed."""
    BY_A_CONSTANT = 0.5
    """A hypothesis that a fixed symbol can meet is left to it."""
    TIGHT = 0.5
    """A bound on a second moment is met with equality."""
    GATE = 0.5
    FROM_ZERO = 0.4
    """Noise is all that a slot has, beside what its mean needs."""
    BY_PROBABILITIES, BY_SCALING = 0.5, 0.4
    """For the mean of a slot whose values are restricted, which a shift would take out of their range."""
    ON_A_SPHERE = 0.7
    """An equation for a whole vector, such as `norm(x) == 1`, is not met by patterns of zeros and signs."""


_FACES = (2, 2, 2, 3, 3, 4)
_SHARED_FACES = (2, 3, 3, 4, 4, 5, 6)


class Builder:
    """Makes one plan. `slots` are the random ones by name, and `used` those that the claim mentions."""

    def __init__(
        self, demands: Demands, used: set[str], sizes: Sizes, rng: Generator, most_cells: int, is_comb: bool = False
    ) -> None:
        self.demands, self.slots, self.used, self.sizes = demands, demands.slots, used, sizes
        plan = self.plan = DistributionPlan(rng, most_cells)
        styles = [style for style in Style if style.value > 0]
        self.style = styles[rng.choice(len(styles), p=[style.value for style in styles])]
        if demands.is_only_pairwise() and plan.happens(_Chance.PARITY):
            self.style = Style.PARITY
        self.style = Style.COMB if is_comb else self.style
        self.is_fair, self.is_tight = plan.happens(_Chance.FAIR), plan.happens(_Chance.TIGHT) or is_comb
        self.by_a_constant = plan.happens(_Chance.BY_A_CONSTANT) and not is_comb
        self._comb = Comb(plan, steps=max(map(position, self.slots), default=0) + 1)
        self.left: list[Term] = []
        """The hypotheses that no slot has met."""
        self._copied_dice: dict[tuple[int, int], int] = {}
        self._parities: dict[str, int] = {}
        self._fair_coins: list[int] = []

    def __call__(
        self, fixed_names: set[str], plan_fixed: Callable[[list[Term]], Plan], copies: bool = False
    ) -> DistributionPlan:
        """`plan_fixed` meets statements about fixed symbols. With `copies`, all independent members are alike."""
        demands, plan = self.demands, self.plan
        self._take(plan_fixed([*demands.fixed, *[need for atom in demands.others for need in signs_needed(atom)]]))
        self.constants = Constants(plan, fixed_names)
        self.discrete = self._discrete()
        demands.take_definitions(self.discrete)
        self.strangers = demands.strangers()
        self.originals = self._originals(copies)
        order = demands.in_order(name for name in self.slots if name not in demands.definitions)
        self.due = self._by_last_slot(order)
        self.noisy = self._noisy([name for name in order if name in self.used and name not in self.originals])
        self._define_what_is_ready()
        for name in order:
            if name not in plan.dice:
                self._build(self.slots[name])
            self.left += self.due.pop(name, [])
            self._define_what_is_ready()
        self.constants.meet(self.left)
        return plan

    def _take(self, found: Plan, slot: Term | None = None, others: Mapping[Term, Term] = {}) -> None:
        """The steps of an ordinary plan. For a slot, they are taken at each outcome, with draws of their own."""
        plan = self.plan
        extras = {
            name: plan.new_slot([number(side) for side in sides], plan.dice[name_of(slot)])
            if slot
            else plan.draw(*sides)
            for name, sides in found.extras.items()
        }

        def own(part: Term) -> Term:
            return extras.get(part.data, others.get(part, part)) if part.op == "var" else part

        for step in found.steps:
            plan.assign([(own(symbol), rewrite(value, own) if extras or others else value) for symbol, value in step])

    # Sorting the slots and the hypotheses.

    def _discrete(self) -> set[str]:
        found = set()
        on_a_sphere = self.plan.happens(_Chance.ON_A_SPHERE)
        for atom in self.demands.others:
            if len(slots_in(atom)) == 1:
                slot = self.slots[min(slots_in(atom))]
                is_whole = not is_scalar(slot) and any(part.op in ("fro", "inner", "matmul") for part in _tops(atom))
                if supports.leaves_few_values(atom, slot) and not (is_whole and on_a_sphere):
                    found.add(name_of(slot))
        return found

    def _originals(self, copies: bool) -> dict[str, str]:
        """For each member that is to be a copy, the one that it copies."""
        demands = self.demands
        families = list(demands.alike)
        if copies or self.plan.happens(_Chance.COPIES):
            members: dict[str, list[str]] = defaultdict(list)
            for name in self.slots:
                if position(name) >= 0 and name in self.used:
                    members[name.rpartition("[")[0]].append(name)
            families += [each for each in members.values() if self._are_alike(each, copies)]
        free = [[name for name in family if name not in demands.definitions] for family in families]
        return {name: family[0] for family in free for name in family[1:]}

    def _are_alike(self, members: list[str], in_any_case: bool) -> bool:
        """Whether no hypothesis ties one of them to another slot, and copies would be more than `APART` gives."""
        tied = any(len(slots_in(atom)) > 1 and not slots_in(atom).isdisjoint(members) for atom in self.demands.others)
        return not tied and (in_any_case or members[-1] in self.strangers[members[0]])

    def _by_last_slot(self, order: list[str]) -> dict[str, list[Term]]:
        """What is said of a copy alone is asked of its original."""
        place = {name: k for k, name in enumerate(order)}
        due: dict[str, list[Term]] = defaultdict(list)
        for atom in self.demands.others:
            last = max(self.demands.behind(slots_in(atom)), key=place.__getitem__, default=None)
            if last in self.originals and slots_in(atom) == {last}:
                said = replaced(atom, {self.slots[last]: self.slots[self.originals[last]]})
                if said not in self.demands.others and not self.constants.can_meet(said):
                    due[self.originals[last]].append(said)
            (self.left if last is None else due[last]).append(atom)
        return due

    def _noisy(self, names: list[str]) -> set[str]:
        """Those that may get a die of their own. If not all can, the first, the last or any."""
        if self.style is Style.COMB:
            return set(names)
        count = max(1, int(log2(self.plan.most_cells)))
        shuffled = [names[k] for k in self.plan.rng.permutation(len(names))]
        return set(self.plan.one_of([names, names[::-1], names[::-1], shuffled])[:count])

    def _define_what_is_ready(self) -> None:
        plan, definitions = self.plan, self.demands.definitions
        while ready := [
            name for name in definitions if name not in plan.dice and slots_in(definitions[name]) <= plan.dice.keys()
        ]:
            plan.assign([(self.slots[name], definitions[name]) for name in ready])

    # One slot.

    def _build(self, slot: Term) -> None:
        plan, name = self.plan, name_of(slot)
        if name in self.originals and self.originals[name] in plan.dice:
            self._copy(slot, self.slots[self.originals[name]])
        elif name not in self.used and name not in self.originals.values():
            plan.assign([(slot, zeros_like(slot))])
        elif not (name in self.discrete and self._from_patterns(slot)):
            self._from_draws(slot, [self.demands.opened(atom, plan.dice) for atom in self.due.pop(name, [])])

    def _copy(self, slot: Term, original: Term) -> None:
        """Members of different families that have one position share the copies of their dice."""
        plan, dice = self.plan, list[int]()
        for die in plan.dice[name_of(original)]:
            key = die, position(name_of(slot))
            # The table keeps its order only if the copies keep that of the dice.
            if key not in self._copied_dice or self._copied_dice[key] < max(dice, default=0):
                self._copied_dice[key] = plan.new_die(plan.faces[die], plan.die(die))
            dice.append(self._copied_dice[key])
        plan.tabulate(slot, dice, plan.table_of(original))

    def _allowed_dice(self, name: str) -> list[int]:
        """Those of earlier slots that this one need not be independent of, the latest first."""
        dice = self.plan.dice
        forbidden = {die for other in self.strangers[name] for die in dice.get(other, ())}
        return sorted({die for other in self.slots for die in dice.get(other, ())} - forbidden, reverse=True)

    def _new_die(self, faces: int) -> int:
        return self.plan.fair_die(faces) if self.is_fair else self.plan.new_die(faces)

    def _chosen_dice(self, name: str, needs_its_own: bool = False) -> list[int]:
        """The last is its own, if it has one."""
        plan, style = self.plan, self.style
        allowed = [] if style is Style.APART else self._allowed_dice(name)
        allowed = [die for die in allowed if style is not Style.MIXED or plan.happens(0.5)]
        wants_one = style is not Style.TOGETHER or not allowed or needs_its_own
        faces = min(plan.one_of(_SHARED_FACES if style is Style.TOGETHER and not allowed else _FACES), plan.room())
        if wants_one and name in self.noisy and faces > 1:
            left = sum(other not in plan.dice for other in self.noisy) - 1
            own = [self._new_die(faces if style is Style.TOGETHER or plan.room() >= faces * 2**left else 2)]
        else:
            own, allowed = [], allowed or self._allowed_dice(name)[:1]
        while plan.cells([*allowed, *own]) > Outcomes.CELLS_OF_A_DRAW and len(allowed) + len(own) > 1:
            allowed.pop()
        return [*allowed, *own]

    def _of_parity(self, name: str, slot: Term | None, values: Term) -> Term:
        """A slot with one of the two columns, by the parity of the coins that belong to that name."""
        plan = self.plan
        mask = self._parities.setdefault(name, len(self._parities) + 1)
        while len(self._fair_coins) < mask.bit_length():
            self._fair_coins.append(plan.fair_die(2))
        dice = [die for bit, die in enumerate(self._fair_coins) if mask >> bit & 1]
        odd = np.array([cell.bit_count() % 2 for cell in range(2 ** len(dice))])
        table = values @ plan.constant(np.array([1 - odd, odd]))
        return plan.tabulate(slot, dice, table) if slot else plan.new_slot((ONE, ONE), dice, table)

    def _from_patterns(self, slot: Term) -> bool:
        """Together with the other discrete slots that it shares a die with."""
        plan, name = self.plan, name_of(slot)
        names = self._partners(name)
        own = [atom for each in names for atom in self.due[each] if slots_in(atom) <= set(names)]
        about_values = [atom for atom in own if supports.is_about_values(atom) or atom.op == "rademacher"]
        slots = tuple(self.slots[each] for each in names)
        rows = supports.patterns(slots, tuple(about_values))
        if rows is None:
            return False
        are_fair = any(atom.op == "rademacher" for atom in own)
        rows = rows if are_fair else supports.some_of(plan, rows, list(self.sizes.values()))
        shared = [die for die in self._allowed_dice(name) if plan.faces[die] == len(rows)]
        if self.style is Style.PARITY and len(rows) == 2 and len(names) == 1:
            self._of_parity(name, slot, plan.constant(rows.T))
        elif self.style is Style.TOGETHER and shared:
            supports.tabulate_patterns(plan, slots, plan.rng.permutation(rows), shared[0])
        else:
            is_even = are_fair or len(rows) > Outcomes.MOST_UNKNOWNS or plan.happens(_Chance.FAIR)
            die = plan.fair_die(len(rows)) if is_even else self._new_die(len(rows))
            supports.tabulate_patterns(plan, slots, rows, die)
            means = [atom for each in names for atom in self.due[each] if has_expectation(atom)]
            if not are_fair and len(rows) <= Outcomes.MOST_UNKNOWNS:
                self._weigh(die, self._not_by_a_constant(means))
        return True

    def _partners(self, name: str) -> list[str]:
        """It and the discrete slots that a hypothesis ties to it, or that happen to depend on it."""
        waiting = [each for each in self.slots if each in self.discrete and each not in self.plan.dice]
        waiting = [each for each in waiting if each not in self.strangers[name] and each not in self.originals]
        found = {name}
        for atom in self.demands.others * 2:
            if slots_in(atom) & found and slots_in(atom) <= {name, *waiting}:
                found |= slots_in(atom)
        return [each for each in self.slots if each in found]

    def _weigh(self, die: int, atoms: list[Term]) -> None:
        if linear := list(filter(supports.is_linear_in_probabilities, atoms)):
            supports.by_probabilities(self.plan, die, linear)

    def _not_by_a_constant(self, atoms: list[Term]) -> list[Term]:
        """The others are left for later. Only one equation can be left to the same symbols."""
        kept = []
        for atom in atoms:
            rivals = [
                each for each in self.demands.others if each.op == "eq" and each.free & self.constants.unread(atom)
            ]
            if not (self.by_a_constant and self.constants.can_meet(atom)) or (atom.op == "eq" and len(rivals) > 1):
                kept.append(atom)
            else:
                self.left.append(atom)
        return kept

    def _from_draws(self, slot: Term, due: list[Term]) -> None:
        plan, name = self.plan, name_of(slot)
        due = self._not_by_a_constant(due)
        on_values = [atom for atom in due if not has_expectation(atom)]
        moments = [moment for atom in due if (moment := as_moment(atom, slot))]
        linear = [moment for moment in moments if moment.degree == 1 and moment.is_equation]
        quadratic = [m for m in moments if m.degree == 2 and (m.is_equation or (self.is_tight and name in self.noisy))]
        quadratic.sort(key=lambda moment: not moment.is_equation)
        met: list[Moment] = []
        if on_values and (
            values := next(filter(None, (supports.choices(a, slot) for a in on_values if a.op == "or")), None)
        ):
            self._weigh(supports.among_choices(plan, slot, values), [moment.atom for moment in moments])
        elif quadratic and not on_values:
            met = linear + self._with_noise(slot, linear, quadratic)
        else:
            own = self._draw(slot, needs_its_own=any(moment.is_conditional for moment in linear))
            self._restrict(slot, on_values)
            equations = [moment for moment in moments if moment.is_equation]
            met = self._with_means(slot, equations, own if on_values or equations != linear else None, bool(on_values))
        self.left += [atom for atom in due if atom not in [moment.atom for moment in met]]

    def _draw(self, slot: Term, needs_its_own: bool) -> int | None:
        """Its own die, if it got one."""
        plan, name = self.plan, name_of(slot)
        if self.style is Style.PARITY:
            self._of_parity(name, slot, plan.draw(int(shape(slot)[0].data * shape(slot)[1].data), 2))
            return None
        before = len(plan.faces)
        plan.tabulate(slot, self._chosen_dice(name, needs_its_own))
        return before if len(plan.faces) > before else None

    def _restrict(self, slot: Term, on_values: list[Term]) -> None:
        """The ordinary planner meets them, at each outcome."""
        simple = [with_symbols(part) for atom in on_values for part in atoms(atom, self.plan.rng)]
        if simple:
            mentioned = [self.slots[name] for atom in on_values for name in slots_in(atom)]
            found = Planner({name_of(slot)}, self.plan.rng)(simple)
            self._take(found, slot, {as_symbol(each): each for each in mentioned})

    def _with_means(self, slot: Term, equations: list[Moment], die: int | None, is_restricted: bool) -> list[Moment]:
        plan, linear = self.plan, [moment for moment in equations if moment.degree == 1]
        if equations and die is not None and plan.happens(_Chance.BY_PROBABILITIES):
            self._weigh(die, [moment.atom for moment in equations])
            return []
        if is_restricted and len(linear) == 1 and is_scalar(linear[0].side) and plan.happens(_Chance.BY_SCALING):
            meet_by_scaling(plan, slot, linear[0])
        elif linear:
            meet_linear(plan, slot, linear)
        return linear

    def _with_noise(self, slot: Term, linear: list[Moment], quadratic: list[Moment]) -> list[Moment]:
        plan, name = self.plan, name_of(slot)
        if self.style is Style.COMB and position(name) >= 0:
            plan.assign([(slot, zeros_like(slot))])
            if linear:
                meet_linear(plan, slot, linear)
            return Noise(plan, slot, (), partial(self._comb.tooth, position(name))).meet(quadratic)
        is_conditional = any(moment.is_conditional for moment in quadratic)
        others = {
            die
            for moment in linear
            if not moment.is_conditional
            for each in slots_in(moment.side)
            for die in plan.dice.get(each, ())
        }
        tied = [die for die in self._allowed_dice(name) if die in others]
        if tied or is_conditional or self.style is Style.PARITY or plan.happens(_Chance.FROM_ZERO):
            plan.tabulate(slot, tied)
            if plan.happens(_Chance.FROM_ZERO) or tied:
                plan.assign([(plan.table_of(slot), zeros_like(plan.table_of(slot)))])
        else:
            plan.tabulate(slot, [] if self.style is Style.APART else self._allowed_dice(name)[:1])
        if linear:
            meet_linear(plan, slot, linear)
        sign = partial(self._of_parity, name, None, plan.constant(np.array([[1, -1]])))
        return Noise(plan, slot, self._gate(name, is_conditional), sign if self.style is Style.PARITY else None).meet(
            quadratic
        )

    def _gate(self, name: str, is_conditional: bool) -> Dice:
        plan = self.plan
        if self.style is Style.PARITY or not plan.happens(_Chance.GATE):
            return ()
        if not is_conditional and self.style is not Style.APART and (allowed := self._allowed_dice(name)):
            return (plan.one_of(allowed),)
        return (plan.new_die(2),) if plan.room() >= 2 * 2 ** sum(other not in plan.dice for other in self.noisy) else ()


def _tops(atom: Term) -> list[Term]:
    """Its sides, without their powers."""
    return [side.args[0] if side.op == "power" else side for side in atom.args]
