"""The inequalities among the axioms, taken at the terms of a claim."""

from __future__ import annotations

from itertools import combinations, permutations, product

from proofcheck.core.kernel.formulas import eq, le, lt, maker, psd
from proofcheck.core.kernel.words import SCALAR, UNIT, Poly
from proofcheck.core.sizes import ATOMS
from proofcheck.core.terms import ONE, Term, node
from proofcheck.prove.facts import by_sizes, combined
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.signs import product_of
from proofcheck.prove.theories.entries import gather_entries
from proofcheck.prove.theories.norms import gather_norms
from proofcheck.prove.theories.ranks import gather_ranks
from proofcheck.prove.theories.spectra import gather_spectra

inner, eye, pinv, polar = map(maker, ("inner", "eye", "pinv", "polar"))
_MOST_NORMS = 6


def gather(scope: Scope, goal: Poly, effort: Effort) -> None:
    for method in (gather_spectra, gather_ranks, _sizes, _transcendental) + (
        gather_norms,
        gather_entries,
        _norms,
        _loewner,
    ) * (effort is Effort.ALL):
        with scope.trying():
            method(scope, goal)
    scope.visit(goal)
    _sizes(scope, goal)


def _sizes(scope: Scope, goal: Poly) -> None:
    for atom in scope.named(*ATOMS):
        if scope.once("range", atom):
            low, *high = atom.args if atom.op == "index" else (ONE,)
            for formula in (
                le(low, atom),
                *[le(atom, bound) for bound in high],
                lt(0, atom),
                *([le(0, atom)] if atom.op == "integer" else []),
            ):
                if scope.sizes.decide(formula):
                    scope.add(by_sizes(formula))
    free = [place for place in scope.places if not scope.rewriter.loose(place)]
    for monomial in goal.terms:
        for first, second in [*combinations(monomial.bound, 2), *product(monomial.bound, free)]:
            if scope.sizes.rising(ONE, second, first.args[1]) and (second in monomial.bound or second.op == "index"):
                scope.visit(scope.algebra.normal(node("delta", first - second)))
    for atom in scope.named("delta"):
        # It is its own square.
        scope.add(combined(le(0, atom), node("sandwich", atom, ONE)))
        scope.add(combined(le(atom, 1), node("sandwich", 1 - atom, ONE)))


def _transcendental(scope: Scope, goal: Poly) -> None:
    algebra = scope.algebra
    if not scope.named("exp", "log") or not scope.once("tangents", algebra.term(goal)):
        return
    logs = scope.named("log")[:4]
    points = [x for x in logs if not scope.matrices("det")] + [letter.args[0] for letter in scope.named("exp")][:4]
    points += [a - b for a, b in combinations(points, 2)][:10]
    for point in points:
        for side in (point, -point):
            scope.add(scope.theorem("exp", side).part(1))
    matrices = [term.args[0] for term in scope.matrices("det") if logs and scope.show(node("pd", term.args[0]))][:3]
    for a in matrices:
        size = algebra.shape(a)[0]
        for b in [eye(size), *matrices]:
            if a is not b and algebra.shape(b)[0] is size:
                scope.learn("log_det_tangent", a, b)
                if b.op == "eye":
                    scope.learn("log_det_tangent", b, a)


def _norms(scope: Scope, goal: Poly) -> None:
    algebra = scope.algebra
    lengths = [term.args[0] for term in scope.matrices("fro")]
    lengths += [term.args[0] for term in scope.matrices("inner") if term.args[0] is term.args[1]]
    lengths += [t.args[1] for t in scope.matrices("matmul") if t.args[0].T is t.args[1] and algebra.shape(t) == SCALAR]
    nuclears = [letter for letter in scope.named("norm_nuclear") if scope.once("nuclear", letter)]
    for first, second in permutations(nuclears, 2):
        for a in (second.args[0], -second.args[0], second.args[0].T, -second.args[0].T):
            rest = first.args[0] - a
            if (
                algebra.shape(a) == algebra.shape(first.args[0])
                and algebra.tidy(node("norm_nuclear", rest)) in nuclears
            ):
                scope.learn("nuclear_sum", a, rest)
    for letter in nuclears:
        a = letter.args[0]
        for other in scope.named("sigma"):
            for b, form in product((other.args[0], other.args[0].T), (a, -a)):
                if other.args[1] is ONE and algebra.shape(b) == algebra.shape(a):
                    scope.learn("nuclear_dual", form, b)
        scope.learn("polar", a)
        scope.add(scope.axiom("rank_trace", a) if scope.named("rank") else None)
        scope.learn("cauchy_schwarz", eye(algebra.shape(a)[0]), polar(a), a)
        for u in (polar(a), polar(a).T):
            _projector(scope, eye(algebra.shape(u)[0]) - u @ u.T)
    lengths = list({algebra.tidy(inner(a, a)): a for a in lengths[::-1]}.values())[:_MOST_NORMS]
    _cauchy_schwarz(scope, goal, lengths)
    for a in lengths + [letter for letter in scope.named("unit") if not scope.rewriter.loose(letter)]:
        rows, columns = algebra.shape(a)
        for gram in [a @ a.T] * (rows is not ONE) + [a.T @ a] * (columns is not ONE):
            scope.learn("psd_trace", gram)
    for a in [term.args[0] for term in scope.matrices("trace")] + scope.named("sqrtm") * bool(nuclears):
        if (below := scope.axiom("psd_trace", a)) and (sign := scope.show(psd(a))):
            scope.add(below)
            scope.add(
                combined(
                    le(node("trace", a @ a), node("trace", a) * node("trace", a)), node("pairing", below.gap, sign.gap)
                )
            )


def _forms(scope: Scope, square: Term, lengths: list[Term]) -> list[tuple[Term, Term | None]]:
    """The ways in which a scalar is trace(W' S W), with S semidefinite or, if None, the identity."""
    algebra = scope.algebra
    found: list[tuple[Term, Term | None]] = [
        (a, None) for a in lengths if algebra.normal(inner(a, a)) == algebra.normal(square)
    ]
    if square.op in ATOMS:
        found += [(eye(square), None), (node("ones", square, ONE), None)]
    elif square.op == "rank":
        a = square.args[0]
        scope.learn("rank_trace", a)
        found += [(pinv(a) @ a, None), (a @ pinv(a), None)]
        for projector, _ in found:
            _projector(scope, projector)
    elif square.op == "loop":
        word = square.args
        for turn in [word[k:] + word[:k] for k in range(len(word))]:
            size, rows = len(turn) // 2, algebra.shapes[turn[0]][0]
            outer, middle = turn[len(turn) - size :], turn[size : len(turn) - size]
            if algebra.reversed(turn[:size]) == outer and (not middle or scope.show(psd(middle[0]))):
                found.append((product_of(outer, rows), middle[0] if middle else None))
    return found


def _cauchy_schwarz(scope: Scope, goal: Poly, lengths: list[Term]) -> None:
    """For each product of two squared lengths, or of two lengths, in the goal or in a hypothesis."""
    algebra = scope.algebra
    stated = [bound.poly for bound in scope.bounds if bound.poly.shape == SCALAR][:6]
    for monomial in [monomial for poly in (goal, *stated) for monomial in poly.terms]:
        atoms = [atom for atom, exponent in monomial.scalars for _ in range(1 + (exponent > 1))]
        forms = [
            _forms(scope, atom.args[0] if atom.op == "sqrt" else atom, lengths) if len(atoms) > 1 else []
            for atom in atoms
        ]
        for (first, own), (second, others) in combinations(zip(atoms, forms, strict=True), 2):
            for (u, s), (v, t) in product(own, others) if scope.once("cauchy", first, second) else ():
                if algebra.shape(u) != algebra.shape(v) or first is second:
                    continue
                if first.op == second.op == "sqrt" and s is t is None:
                    scope.learn("inner_bound", u, v)
                    scope.learn("inner_bound", u, -v)
                elif s is t:
                    scope.learn("cauchy_schwarz", s or eye(algebra.shape(u)[0]), u, v)
                elif s and t and (s.op == "inv" and s.args[0] is t or t.op == "inv" and t.args[0] is s):
                    scope.learn("cauchy_schwarz", s, u, t @ v)
    roots = [a for a in lengths if algebra.tidy(node("fro", a)) in scope.letters]
    for a, b in combinations(roots[:4], 2):
        if algebra.shape(a) == algebra.shape(b):
            scope.learn("inner_bound", a, b)
            scope.learn("inner_bound", a, -b)


def _projector(scope: Scope, matrix: Term) -> None:
    if same := scope.show(eq(matrix, matrix.T @ matrix), Effort.TRY):
        scope.add(combined(psd(matrix), node("sandwich", matrix, eye(scope.algebra.shape(matrix)[0])) + same.gap))


def _loewner(scope: Scope, goal: Poly) -> None:
    algebra = scope.algebra
    for term in scope.matrices("hadamard", "kron"):
        if all(len(set(algebra.shape(arg))) == 1 for arg in term.args) and scope.once("product", term):
            scope.learn("schur_product" if term.op == "hadamard" else "psd_kron", *term.args)
    for op, name in (("sqrtm", "sqrtm_monotone"), ("logm", "logm_monotone"), ("det", "det_sum")):
        matrices = [term.args[0] for term in scope.matrices(op)][:3]
        matrices += [eye(algebra.shape(a)[0]) for a in matrices[:1]]
        for a, b in permutations(matrices, 2):
            if (
                algebra.shape(a) == algebra.shape(b)
                and algebra.normal(a) == algebra.normal(a.T)
                and scope.once(name, a, b)
            ):
                scope.learn(name, a - b if op == "det" else a, b, premises=Effort.TRY)
    for term in scope.matrices("expm"):
        scope.learn("expm_tangent", *term.args)
    for word in [monomial.word for monomial in goal.terms if len(monomial.word) == 2 and len(goal.terms) == 1]:
        scope.learn("psd_commuting", *word)
    inverted = [term.args[0] for term in scope.matrices("inv") if algebra.shape(term) != SCALAR]
    for a, b in permutations(inverted[:3], 2):
        if algebra.shape(a) == algebra.shape(b) and len(algebra.normal(a).terms) > 1:
            scope.learn("inverse_order", a, b)
    for letter in scope.named("pinv"):
        a = letter.args[0]
        if scope.once("projectors", letter):
            for projector in (a @ letter, letter @ a):
                _projector(scope, eye(algebra.shape(projector)[0]) - projector)


def commuting_products(scope: Scope) -> None:
    """Of semidefinite polynomials in one matrix, such as (λ I - A)(A - μ I) / A."""
    algebra = scope.algebra
    weights = [algebra.term(b.poly) for b in scope.bounds if b.poly.shape != SCALAR and b.poly.terms.keys() != {UNIT}]
    shifted = [a for a in dict.fromkeys(weights) if any(not m.word for m in algebra.normal(a).terms)][:4]
    plain = [a for a in dict.fromkeys(weights) if len(algebra.normal(a).terms) == 1][:3]
    pairs = [(a, b) for k, a in enumerate(shifted) for b in shifted[k + 1 :] + plain]
    for a, b in pairs:
        if (
            algebra.shape(a) == algebra.shape(b)
            and scope.once("commuting", a, b)
            and scope.learn("psd_commuting", a, b)
        ):
            for c in plain if b in shifted else ():
                if algebra.shape(c) == algebra.shape(a) and c.op == "inv":
                    scope.learn("psd_commuting", a @ b, c)
