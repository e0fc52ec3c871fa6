"""Lyapunov's theorem: for a stable A, a matrix G is semidefinite if G - A G A' is."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import lt, psd
from proofcheck.core.terms import Term, node, subterms
from proofcheck.prove.facts import Fact
from proofcheck.prove.polynomials import same_shape
from proofcheck.prove.reductions.goals import briefly
from proofcheck.prove.scope import Effort, Scope


def by_lyapunov(scope: Scope, goal: Term) -> Fact | None:
    """With each stable matrix of the claim. The solutions of its equation cancel in G - A G A'."""
    if goal.op != "psd" or not scope.claim.mentions("lyapunov", "spectral_radius"):
        return None
    (matrix,) = goal.args
    if goal in scope.claim.targets[1:]:
        # It is such a difference already.
        return None
    solved = [part.args[0] for part in subterms(goal) if part.op == "lyapunov" and part.free <= scope.symbols]
    stated = scope.claim.arguments("spectral_radius")
    for a in dict.fromkeys(solved or [*stated, *[a.T for a in stated]]):
        is_stable = same_shape(scope.algebra, a, matrix) and briefly(scope, lt(node("spectral_radius", a), 1))
        if is_stable:
            step = psd(matrix - a @ matrix @ a.T)
            inner = scope.afresh()
            inner.claim.targets.append(step)
            if shown := inner.show(step, Effort.ALL):
                return scope.theorem("stein", a, matrix).applied(is_stable, shown)
    return None
