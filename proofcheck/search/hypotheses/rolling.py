"""Plans for claims whose values follow from one another: recurrences, definitions, and the parameters of models.

The ordinary planner meets hypotheses in random order, which undoes a recurrence. This one first meets those that
mention no defined symbol, and then computes each defined symbol after all that it depends on.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from proofcheck.budgets.search import Planning
from proofcheck.core.meaning.entrywise import maximum, minimum, sqrt
from proofcheck.core.signature import is_scalar
from proofcheck.core.terms import ONE, Term, free_symbols, subterms
from proofcheck.search.hypotheses.forms import atoms, is_grounded
from proofcheck.search.hypotheses.isolation import Update, isolate
from proofcheck.search.hypotheses.plans import Plan, Planner
from proofcheck.search.large.definitions import solutions
from proofcheck.semantics.conditions import may_be_irrational
from proofcheck.semantics.evaluator import is_one_matrix
from proofcheck.semantics.models.model import always_true, is_parameter

steer = always_true("steer")
"""Symbols, each followed by a value for it. It says nothing, and only asks a plan for that step."""


@dataclass(eq=False)
class _Step:
    updates: list[Update]
    is_bound: bool = False
    """Whether it only meets an inequality, which a later step may well leave intact."""

    def __post_init__(self) -> None:
        self.writes = {symbol for symbol, _ in self.updates}
        self.reads = frozenset[Term]().union(*[value.free for _, value in self.updates]) - self.writes


def _position(symbol: Term) -> int:
    """Of a member such as `x[3]`; -1 for any other symbol."""
    name = symbol.data
    digits = name[name.rfind("[") + 1 : -1]
    return int(digits) if name.endswith("]") and digits.isdecimal() and not is_parameter(name) else -1


def _is_recurrence(atom: Term) -> bool:
    owners = Counter(symbol.data.rpartition("[")[0] for symbol in atom.free if _position(symbol) >= 0)
    return max(owners.values(), default=0) > 1


class RollingPlanner(Planner):
    def __call__(self, statements: list[Term]) -> Plan:
        simple = list(dict.fromkeys(atom for statement in statements for atom in atoms(statement, self.rng)))
        simple = [atom for atom in simple if atom.op != "mentions" and (atom.op == "steer" or is_grounded(atom))]
        movable = {s for s in free_symbols(*simple) if is_one_matrix(s) and s.data in self.changeable}
        steps = [_Step(updates) for atom in simple if atom.op == "steer" and (updates := _asked(atom, movable))]
        definitions = dict(self._definitions([atom for atom in simple if atom.op == "eq"], movable))
        steps += definitions.values()
        defined = set[Term]().union(*[step.writes for step in steps])
        rest = [atom for atom in simple if atom.op != "steer" and atom not in definitions]
        late = [atom for atom in rest if len(atom.free) > 1 and (_is_recurrence(atom) or atom.free & defined)]
        super().__call__([atom for atom in rest if atom not in late or (atom.op == "eq" and not atom.free & defined)])
        self._make_roots_rational(list(definitions), movable - defined)
        bounds = [self._bound(atom, movable - defined) for atom in late if atom.op in ("le", "lt")]
        self.plan.steps += [step.updates for step in _in_order([*steps, *filter(None, bounds)])]
        return self.plan

    def _definitions(self, equations: list[Term], movable: set[Term]) -> Iterator[tuple[Term, _Step]]:
        """An equation defines its latest member, or else a symbol that is one of its sides. Recurrences go first."""
        taken: set[Term] = set()
        for atom in sorted(equations, key=lambda atom: not _is_recurrence(atom)):
            left, right = atom.args
            options = [
                (target, value)
                for target, value in (*solutions(left, right), *solutions(right, left))
                if target in movable and target not in taken and target not in value.free
                if _position(target) >= 0 or (target in atom.args and not is_parameter(target.data))
            ]
            if options:
                target, value = max(options, key=lambda option: (_position(option[0]), option[0] in atom.args))
                taken.add(target)
                yield atom, _Step([(target, value)])

    def _make_roots_rational(self, equations: list[Term], free: set[Term]) -> None:
        """Make each radicand the square of a float. That keeps its place among the bounds, but for ties."""
        for root in [part for part in subterms(*equations) if part.op == "sqrt" and is_scalar(part)]:
            if root.free and root.free <= free:
                rounded = self._extra(ONE, ONE)
                if updates := isolate(root.args[0], rounded * rounded, free, self.rng):
                    self.plan.steps += [[(rounded, sqrt(root.args[0]))], updates]

    def _bound(self, atom: Term, free: set[Term]) -> _Step | None:
        """Move the latest member, or else a symbol of the shorter side, or else the constant term of a function."""
        low, high = atom.args
        moves = [
            (symbol, side, bound)
            for side, bound in ((low, high), (high, low))
            for symbol in free_symbols(side)
            if symbol in free and symbol not in bound.free
            if not is_parameter(symbol.data) or "offset" in symbol.data
        ]
        moves.sort(key=lambda move: (-_position(move[0]) if _is_recurrence(atom) else 0, move[1].depth))
        for symbol, side, bound in moves[: Planning.SYMBOLS_TRIED_FOR_A_BOUND]:
            if _position(symbol) >= 0:
                wanted = self.moved_inside(side, bound, side is low, atom.op == "lt")
            else:
                # One symbol may bound many terms, so it only ever gives way.
                is_reachable = atom.op == "le" and not may_be_irrational(atom)
                edge = bound if is_reachable else self.just_inside(bound, side is low)
                wanted = (minimum if side is low else maximum)(side, edge)
            if updates := isolate(side, wanted, {symbol}, self.rng):
                return _Step(updates, is_bound=True)
        return None


def _asked(request: Term, movable: set[Term]) -> list[Update]:
    pairs = zip(request.args[::2], request.args[1::2], strict=True)
    return [(symbol, value) for symbol, value in pairs if symbol in movable]


def _in_order(steps: list[_Step]) -> Iterator[_Step]:
    """Each after those that write what it reads. In a cycle, the first goes first, and bounds are waited for least."""
    pending = list(steps)
    while pending:
        ready = _first_ready(pending, pending) or _first_ready(pending, [s for s in pending if not s.is_bound])
        pending.remove(step := ready or pending[0])
        yield step


def _first_ready(pending: list[_Step], awaited: list[_Step]) -> _Step | None:
    unwritten = set[Term]().union(*[step.writes for step in awaited])
    earlier: set[Term] = set()
    for step in pending:
        if unwritten.isdisjoint(step.reads) and earlier.isdisjoint(step.writes):
            return step
        earlier |= step.writes
    return None
