"""A goal that is not linear in eigenvalues and norms, from the few bounds between them that can matter.

The theorems bring in many values that nothing bounds, and they would swamp a search for products.
"""

from __future__ import annotations

from functools import partial

from proofcheck.budgets.spectra import SpectralValues
from proofcheck.core.kernel.formulas import gap, le, lt
from proofcheck.core.kernel.words import SCALAR, Poly
from proofcheck.core.terms import Term, rewrite, subterms
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.polynomials import atoms_of, has_sums, only_monomial, written_summands
from proofcheck.prove.reductions.goals import within
from proofcheck.prove.rewriting.rewriter import Rewriter, Rule
from proofcheck.prove.scope import Bound, Effort, Scope
from proofcheck.prove.strategy.signs import evident_inequality
from proofcheck.prove.strategy.skeleton import by_skeleton
from proofcheck.prove.theories.bounds import gather_bounds
from proofcheck.prove.theories.spectral_calculus import by_each_eigenvector

_VALUES = ("eigenvalue", "sigma", "norm_nuclear")


def by_spectral_values(scope: Scope, goal: Term) -> Fact | None:
    """Take all theorems in, in a scope of its own; then forget the matrices."""
    if goal.op == "psd":
        return _by_one_eigenvalue(scope, goal)
    if goal.op not in ("le", "lt") or not any(part.op in _VALUES for part in subterms(goal)):
        return None
    scope = scope.afresh()
    scope.progress.active.add(goal)
    if fact := within(scope, SpectralValues.GATHERING, partial(_gather, scope, goal)):
        return fact
    # Other rules would multiply the values into the matrices, and not the same way in each bound.
    definitions = Rewriter(scope.algebra, scope.symbols)
    definitions.rules = list(filter(_replaces_a_value, scope.rewriter.rules))
    rest = definitions.reduce(scope.algebra.normal(gap(goal)))
    bounds = []
    for poly, witness, strict in scope.known.bounds:
        if poly.shape == SCALAR and not has_sums(poly) and witness.free <= scope.symbols:
            reduced = definitions.reduce(poly)
            bounds.append(Bound(reduced.poly, witness - reduced.witness, strict))
    given = [combined(_relation(scope, each.poly, each.strict), each.witness) for each in _useful(bounds, rest.poly)]
    narrow = Scope(scope.search, scope.context, scope.symbols, given, [goal], scope.counters)
    wanted = _relation(scope, rest.poly, goal.op == "lt")
    shown = within(scope, SpectralValues.SOLVING, partial(by_skeleton, narrow, wanted))
    return None if shown is None else combined(goal, shown.gap + rest.witness)


def _by_one_eigenvalue(scope: Scope, goal: Term) -> Fact | None:
    """A function of one matrix. The scalar that it comes to may need the other reductions, so it is tried here too."""
    witness = by_each_eigenvector(scope, scope.algebra.normal(gap(goal)), gap(goal))
    return None if witness is None else combined(goal, witness)


def _gather(scope: Scope, goal: Term) -> Fact | None:
    """The goal, if a theorem gives just that."""
    scope.known.draw_conclusions(Effort.LOOK)
    gather_bounds(scope, scope.simplify(scope.algebra.normal(gap(goal))).poly, Effort.ALL)
    return evident_inequality(scope, goal)


def _replaces_a_value(rule: Rule) -> bool:
    atom = _only_atom(Poly({rule.lead: 1}))
    return rule.is_definition or (atom is not None and atom.op in _VALUES)


def _relation(scope: Scope, poly: Poly, strict: bool) -> Term:
    """Lengths are written as the claim has them, so that they stay whole."""
    lengths = {scope.algebra.tidy(length): length for length in scope.claim.terms("fro")}
    value = rewrite(scope.algebra.term(poly), lambda part: lengths.get(part, part))
    return (lt if strict else le)(0, value)


def _values_in(poly: Poly) -> set[Term]:
    """Its atoms, where a reciprocal, and the root of a rank or a size, count as the atoms inside."""
    inside = [atom.args[0] if _is_opened(atom) else atom for atom in atoms_of(poly)]
    parts = [part for atom in inside for part in written_summands(atom)]
    return {part.args[-1] if part.op == "mul" else part for part in parts if part.op != "number"}


def _is_opened(atom: Term) -> bool:
    return atom.op == "inv" or (atom.op == "sqrt" and all(part.op != "loop" for part in subterms(atom)))


def _useful(bounds: list[Bound], goal: Poly) -> list[Bound]:
    """Without those that a value can meet by growing; the nearest to the goal first; and the signs of their values."""
    distinct = {frozenset(bound.poly.terms.items()): bound for bound in sorted(bounds, key=lambda bound: bound.strict)}
    links = [bound for bound in distinct.values() if len(bound.poly.terms) > 1]
    while True:
        limited = _values_in(goal).union(*[_limited_by(bound.poly) for bound in links])
        kept = [bound for bound in links if _values_in(bound.poly) <= limited]
        if len(kept) == len(links):
            break
        links = kept
    reached, chosen = _values_in(goal), list[Bound]()
    while links and len(chosen) < SpectralValues.BOUNDS:
        nearest = min(
            links, key=lambda bound: (reached.isdisjoint(_values_in(bound.poly)), len(_values_in(bound.poly) - reached))
        )
        links.remove(nearest)
        chosen.append(nearest)
        reached |= _values_in(nearest.poly)
    return chosen + [bound for bound in distinct.values() if _only_atom(bound.poly) in reached]


def _only_atom(poly: Poly) -> Term | None:
    """The atom that the polynomial is a multiple of, if there is one."""
    monomial = only_monomial(poly)
    is_one_atom = monomial is not None and not monomial.word and [power for _, power in monomial.scalars] == [1]
    return atoms_of(poly)[0] if is_one_atom else None


def _limited_by(poly: Poly) -> set[Term]:
    """The values that may have to stay small for it to be nonnegative."""
    falling = {
        m: value for m, value in poly.terms.items() if value < 0 or any(atom.op == "inv" for atom, _ in m.scalars)
    }
    return _values_in(Poly(falling))
