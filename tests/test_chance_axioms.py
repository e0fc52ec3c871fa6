"""Each axiom about expectations holds on random finite distributions, and would be caught without its premises."""

from itertools import product
from zlib import crc32

import numpy as np
import pytest
from chance_oracle import ChanceWorld
from kernel_oracle import Unclear, cases

import proofcheck as pc
from proofcheck.core.elaboration import formula_of, translated
from proofcheck.core.kernel.axioms import LATER_AXIOMS
from proofcheck.core.kernel.formulas import Meter, conjuncts, eq, le, lt, psd
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import Context, check
from proofcheck.core.lowering import Sequent
from proofcheck.core.meaning import chance
from proofcheck.core.meaning.chance import NOTHING, converges, drawn, expectation, knowing, nth_random, upto
from proofcheck.core.signature import Unsupported, lower
from proofcheck.core.symbols import OUTCOME, index, var
from proofcheck.core.terms import ONE, ZERO, Rejected, bind, node, number, substitute, subterms

TWO, THREE = number(2), number(3)
X, V = node("random", ONE, ONE, data="X"), node("random", TWO, ONE, data="V")
F = node("random_family", THREE, ONE, ONE, data="F")
HERE, THERE = node("outcome", data="here"), node("outcome", data="there")
A, j = var("A", TWO, TWO), index("j", ONE, THREE)
KEYS = ["X", "V", ("F", 1), ("F", 2), ("F", 3)]


def instance_of(name, *args):
    return Context((), Algebra((), Meter(10**9))).proves(node("axiom", *args, data=name))


class Trial:
    """A small distribution with many ties, and random terms about it."""

    def __init__(self, rng):
        self.rng, self.names = rng, (f"i{k}" for k in range(1000))
        # Each symbol is a function of some coins. Those that share no coin are independent.
        biases = rng.choice([0.5, 0.25], 4) if rng.random() < 0.5 else np.full(4, 0.25)
        coins = np.array(list(product((0, 1), repeat=4)))
        weights = np.where(coins, biases, 1 - biases).prod(axis=1)
        tables, alike, members_apart = {}, rng.integers(-2, 3, 2), rng.random() < 0.7
        for key in KEYS:
            if members_apart and key[0] == "F":
                tables[key] = (alike if rng.random() < 0.8 else alike + 1)[coins[:, key[1]]].reshape(-1, 1, 1)
            else:
                first, second = rng.choice(4, 2, p=[0.7, 0.1, 0.1, 0.1])
                tables[key] = rng.integers(-2, 3, (2, 2, 1 + (key == "V"), 1))[coins[:, first], coins[:, second]]
        here = rng.integers(16)
        values = {HERE: here, THERE: here ^ rng.choice([0, 1, 2, 4, 8]), OUTCOME: rng.integers(16)}
        self.world = ChanceWorld(weights, tables, values | {j: rng.integers(1, 4)})

    def pick(self, *options):
        return options[self.rng.integers(len(options))]

    def position(self, indices=()):
        return self.pick(ONE, TWO, THREE, j, *indices, *indices)

    def source(self):
        member, history = nth_random(F, self.position()), upto(F, self.position() - self.pick(0, 1))
        return self.pick(X, V, F, member, member, history, history, chance.jointly(X, member))

    def sources(self):
        return [self.source() for _ in range(self.pick(1, 1, 2))]

    def known(self, outcome=HERE):
        return self.pick(NOTHING, knowing(outcome, *self.sources()), knowing(outcome, *self.sources()))

    def scalar(self, depth, indices=(), only_members=False):
        outcome = self.pick(OUTCOME, OUTCOME, OUTCOME, OUTCOME, HERE)
        member, vector = drawn(nth_random(F, self.position(indices)), outcome), drawn(V, outcome)
        if not depth:
            return member if only_members else self.pick(member, drawn(X, outcome), vector.T @ A @ vector, THREE)
        i = index(next(self.names), ONE, self.position() - self.pick(0, 1))
        a, b = (self.scalar(self.rng.integers(depth), indices, only_members) for _ in range(2))
        return self.pick(
            *(a + b, a - b, a * b, a / b, chance.as_one(a + b), node("abs", a), chance.indicator(le(a, b))),
            node("sum", bind(i, self.scalar(depth - 1, (*indices, i), only_members))),
            expectation(bind(OUTCOME, a), self.known(outcome)),
        )

    def integrand(self, **options):
        return bind(OUTCOME, self.scalar(self.pick(0, 1, 2), **options))

    def matrix(self):
        factor, vector = self.scalar(1), drawn(V, OUTCOME)
        return bind(OUTCOME, self.pick(factor * A, A @ (factor * vector), vector @ vector.T + A, factor * vector.T @ A))

    def law(self):
        groups = chance.independent(*self.sources(), self.source())
        both = node("and", chance.independent(self.pick(X, V, chance.jointly(X, V)), F), chance.iid(F))
        return self.pick(chance.iid(F), chance.independent_members(F), groups, both)

    def arguments(self, name):
        law = self.law()
        first, second = (self.integrand(only_members=law.op in ("iid", "independent_members")) for _ in range(2))
        a, b, z, vector = self.scalar(1), self.scalar(1), var("z", ONE, ONE), drawn(V, OUTCOME)
        relation = self.pick(eq(a, b), le(a, b), lt(a, b), eq(a, substitute(a, {OUTCOME: HERE})), psd(a * A @ A.T))
        return {
            "linearity": [self.pick(self.integrand(), self.matrix()), self.known(self.pick(HERE, OUTCOME))],
            "averaging": [bind(OUTCOME, relation), self.known()],
            "domination": [first, self.pick(second, bind(OUTCOME, a * vector)), self.known()],
            "known": [first, THERE, knowing(HERE, *self.sources())],
            "tower": [self.pick(first, self.matrix()), self.known(), *self.sources()],
            "tonelli": [first, self.known(), *self.sources()],
            "factoring": [law, first, self.pick(second, second, self.matrix())],
            "irrelevant": [law, first, knowing(HERE, *self.sources())],
            "identical": [F, bind(z, z * z * substitute(a, {OUTCOME: HERE}) + z), self.position(), self.position()],
            "indicator": [substitute(relation, {OUTCOME: HERE})],
        }[name]


def trials(name, count):
    """For each instance: whether its premises hold, and whether its conclusion does."""
    rng = np.random.default_rng(crc32(name.encode()))
    while count:
        trial = Trial(rng)
        try:
            formula = instance_of(name, *trial.arguments(name))
            premises, conclusion = formula.args if formula.op == "implies" else (le(0, 0), formula)
            yield trial.world.holds(premises), trial.world.holds(conclusion)
            count -= 1
        except (Rejected, Unclear):
            continue


@pytest.mark.parametrize("name", LATER_AXIOMS["chance_axioms"].split())
def test_an_axiom_holds_on_finite_distributions(name):
    has_premises = name in ("averaging", "known", "tower", "factoring", "irrelevant", "identical")
    results = list(trials(name, cases(60 if has_premises else 25)))
    assert (True, False) not in results
    assert results.count((True, True)) >= 3
    # On finitely many outcomes all converges, so only these can be seen to need their premises.
    assert ((False, False) in results) == has_premises


def test_the_normal_form_keeps_the_value_of_an_expectation():
    rng = np.random.default_rng(0)
    for _ in range(cases(40)):
        trial = Trial(rng)
        term = expectation(trial.integrand(), trial.known(OUTCOME))
        assert trial.world.holds(eq(term, Algebra((), Meter(10**9)).tidy(term)))


def test_what_is_assumed_of_one_outcome_does_not_enter_an_expectation():
    case = le(0, drawn(X, OUTCOME))
    everywhere = node("any", bind(OUTCOME, node("assumed", case)))
    with pytest.raises(Rejected, match="no hypothesis"):
        Context([case], Algebra((), Meter(10**6))).proves(everywhere)


def test_a_proof_that_splits_an_expectation_needs_both_parts_to_converge():
    x, y = pc.Scalar("x", random=True), pc.Scalar("y", random=True)

    def split(statement):
        formula = formula_of(Sequent(statement.term))
        facts = node("both", *[node("at", node("assumed", fact), NOTHING) for fact in conjuncts(formula.args[0])[1:]])
        rule = node("axiom", bind(OUTCOME, (x + y).term), NOTHING, data="linearity")
        equation = node("fact", node("part", node("apply", rule, facts), ONE))
        check(formula, node("suppose", formula.args[0], node("combine", formula.args[1], equation)))

    split(pc.Expect(x + y) == pc.Expect(x) + pc.Expect(y))
    with pytest.raises(Rejected, match="do not match"):
        split(pc.Expect(x + y) == pc.Expect(x) + 0 * pc.Expect(x * y))


def test_a_guard_keeps_an_expectation_from_being_assumed_to_converge():
    x, s = pc.Scalar("x", random=True), pc.Scalar("s")
    bound = pc.Expect(pc.exp(s * x)) <= 2
    for guarded in (pc.implies(s <= 1, bound), (s > 1) | bound, bound | (s > 1)):
        assumed = conjuncts(formula_of(Sequent((x <= 1).term, (pc.for_all(s, guarded).term,))).args[0])
        facts = [fact.args[0].args[1] for fact in assumed if any(part.op == "converges" for part in subterms(fact))]
        assert facts and all(fact.op == "implies" and s.term in fact.args[0].free for fact in facts)


def test_the_kernel_refuses_what_its_model_cannot_hold():
    x, c = pc.Scalar("x", random=True), pc.Scalar("c")
    for statement in (
        pc.for_all(c, pc.Expect(1 / (x - c) ** 2) >= 0),
        pc.grad(pc.Expect(pc.sin(c * x)), c) == pc.Expect(x * pc.cos(c * x)),
    ):
        with pytest.raises(Unsupported):
            formula_of(Sequent(statement.term))
    everything = node("for_all", bind(X, le(0, expectation(bind(OUTCOME, drawn(X, OUTCOME)), NOTHING))))
    with pytest.raises(Rejected):
        Context([everything], Algebra((), Meter(10**6))).proves(node("at", node("assumed", everything), X))


# Gaussian and Rademacher symbols.


def on_a_grid(points, weights, shape):
    """Independent entries, each with that law."""
    places = np.array(list(product(range(len(points)), repeat=shape[0] * shape[1])))
    return weights[places].prod(axis=1) / weights.sum() ** places.shape[1], points[places].reshape(-1, *shape)


def random_polynomial(rng, z):
    a, b = (pc.constant(rng.integers(-2, 3, z.shape)) for _ in range(2))
    factors = [pc.inner(a, z) + 1, pc.fro(z + b) ** 2, pc.trace(z @ a.T @ z @ b.T), z[1, 1]]
    first, second = rng.integers(len(factors), size=2)
    return factors[first] * factors[second] * [z + a, z @ z.T, 1][rng.integers(3)]


@pytest.mark.parametrize("kind", ["rademacher", "standard_normal"])
@pytest.mark.parametrize("shape", [(1, 1), (2, 1), (1, 2)])
def test_the_moments_of_independent_entries(kind, shape):
    rng = np.random.default_rng([*shape, len(kind)])
    # Gauss and Hermite's rule with four nodes has the normal moments up to the seventh.
    rule = (np.array([-1, 1]), np.ones(2)) if kind == "rademacher" else np.polynomial.hermite_e.hermegauss(4)
    weights, table = on_a_grid(*rule, shape)
    z, law = pc.Matrix("z", *shape), node(kind, bind(OUTCOME, pc.Matrix("Z", *shape, random=True).term))
    world = ChanceWorld(weights, {"Z": table})
    for _ in range(cases(2)):
        premises, conclusion = instance_of(
            "moments", law, bind(z.term, translated(random_polynomial(rng, z).term))
        ).args
        assert world.holds(premises) and world.holds(conclusion)
    if kind == "rademacher":
        assert world.holds(instance_of("signs", law).args[1])


def test_a_gaussian_vector_has_its_moments_even_with_a_singular_covariance():
    weights, noise = on_a_grid(*np.polynomial.hermite_e.hermegauss(4), (2, 1))
    rng, z = np.random.default_rng(1), pc.Vector("z", 2)
    for root in (np.array([[1, 2], [0, 1]]), np.array([[1, 0], [2, 0]])):
        mean = rng.integers(-1, 2, (2, 1))
        law = pc.gaussian(pc.Vector("Z", 2, random=True), pc.constant(mean), pc.constant(root @ root.T)).term
        premises, conclusion = instance_of(
            "moments", law, bind(z.term, translated(random_polynomial(rng, z).term))
        ).args
        world = ChanceWorld(weights, {"Z": mean + root @ noise})
        assert world.holds(premises) and world.holds(conclusion)


def test_a_gaussian_expectation_that_diverges_is_not_said_to_converge():
    z, law = pc.Scalar("z"), pc.gaussian(pc.Scalar("Z", random=True)).term
    for scale, is_finite in ((1 / 4, True), (1 / 2, False), (1, False)):
        premises, conclusion = instance_of("moments", law, bind(z.term, lower(pc.exp(scale * z**2).term))).args
        assert conclusion.args[0].op == converges.name
        assert ChanceWorld(np.ones(1), {"Z": [[0]]}, {OUTCOME: ZERO}).holds(premises) == is_finite
