"""Random proofs, with indices in shapes and with empty ranges. Whatever the kernel accepts must be true."""

from random import Random

from kernel_oracle import Unclear, World, cases

from proofcheck.core.kernel.formulas import FALSE, Meter, conjuncts, eq, gap, le, lt, maker, not_
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import Context, check
from proofcheck.core.terms import ONE, ZERO, Rejected, bind, node, number

by = type("Nodes", (), {"__getattr__": lambda self, name: maker(name)})()
DIMS = [node("dim", data=name) for name in "kn"]
WORLDS = 6


class Writer:
    """Writes terms at random, and proofs that follow the rules' form. Most are about sizes that only just fit."""

    def __init__(self, seed):
        self.random, self.names = Random(seed), iter(f"i{count}" for count in range(10**6))

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def small(self):
        return number(self.random.randint(0, 3))

    def size(self, indices):
        atom = self.random.choice([*DIMS, *indices, *indices])
        return self.one_of(
            self.small,
            lambda: atom,
            lambda: atom - 1,
            lambda: atom + self.small(),
            lambda: by.minimum(atom, self.small()),
            lambda: by.minimum(by.maximum(atom, self.small()), self.small() + 1),
        )

    def index(self, indices):
        low = self.one_of(lambda: ONE, lambda: ONE, self.small, lambda: self.size(indices))
        high = self.one_of(lambda: self.random.choice(DIMS) - 1, lambda: self.size(indices))
        return node("index", low, high, data=next(self.names))

    def comparison(self, indices):
        atom = self.random.choice([*DIMS, *indices, *indices])
        sides = self.random.sample([atom, self.one_of(self.small, self.small, lambda: self.size(indices))], 2)
        return self.random.choice([le, le, lt, eq])(*sides)

    def square(self, indices, depth):
        """A square matrix, whose size may well depend on an index."""
        side = self.size(indices)
        leaves = [lambda: by.eye(side), lambda: by.zeros(side, side), lambda: by.ones(side, side)]
        if not depth:
            return self.one_of(*leaves)
        index, fixed = self.index(indices), self.random.choice(DIMS)
        member = by.member(node("family", DIMS[0], DIMS[1], DIMS[1], data="F"), self.size(indices))
        return self.one_of(
            *leaves,
            lambda: member,
            lambda: node("var", fixed, fixed, data=f"A_{fixed.data}"),
            lambda: by.cases(self.comparison(indices), self.square(indices, 0), self.square(indices, 0)),
            lambda: self.scalar(indices, depth - 1) * self.square(indices, depth - 1),
            lambda: by.power(self.square(indices, depth - 1), self.size(indices)),
            *[lambda: by.sum(bind(index, self.square([*indices, index], depth - 1)))] * 3,
            lambda: by.product(bind(index, self.square([*indices, index], depth - 1))),
        )

    def scalar(self, indices, depth):
        if not depth:
            return self.size(indices)
        index, fixed = self.index(indices), self.random.choice(DIMS)
        return self.one_of(
            lambda: by.trace(self.square(indices, depth)),
            *[lambda: by.trace(by.power(self.square(indices, depth), 0))] * 2,
            lambda: by.sum(bind(index, self.scalar([*indices, index], depth - 1))),
            lambda: by.entry(node("var", fixed, ONE, data=f"x_{fixed.data}"), self.size(indices), 1),
            lambda: by.unit(fixed, self.size(indices)).T @ by.unit(fixed, self.size(indices)),
        )

    def proof(self, context, indices, depth):
        """A proof that the kernel accepts in this context. Raises `Rejected` if a few tries give none."""
        leaves = [self.multiplied_out, self.multiplied_out, self.multiplied_out, self.by_sizes, self.schema]
        steps = [self.supposed, self.supposed, self.for_each, self.specialised, self.summed, self.split, self.absurd]
        for _ in range(4):
            try:
                proof = self.random.choice(steps if depth else leaves)(context, indices, depth - 1)
                context.proves(proof)
                return proof
            except Rejected:
                continue
        raise Rejected("no step fits")

    def multiplied_out(self, context, indices, depth):
        term = self.scalar(indices, self.random.randint(1, 2))
        return by.combine(eq(term, context.algebra.tidy(term)), ZERO)

    def by_sizes(self, context, indices, depth):
        formula = self.comparison(indices)
        return by.by_sizes(formula if context.algebra.sizes.decide(formula) else not_(formula))

    def schema(self, context, indices, depth):
        index = self.index(indices)
        body = self.square([*indices, index], 1)
        return self.one_of(
            lambda: node("axiom", by.sum(bind(index, body)), data="last_term"),
            lambda: node("axiom", bind(index, body), self.size(indices), data="empty_product"),
            lambda: node("axiom", bind(index, by.trace(body)), data="largest"),
            lambda: by.induction(bind(index, self.comparison([*indices, index]))),
        )

    def supposed(self, context, indices, depth):
        case = self.one_of(lambda: self.comparison(indices), lambda: le(self.random.choice(DIMS), self.small()))
        return by.suppose(case, self.proof(context.assuming(case), indices, depth))

    def for_each(self, context, indices, depth):
        index = self.index(indices)
        return by.any(bind(index, self.proof(context, [*indices, index], depth)))

    def specialised(self, context, indices, depth):
        if context.assumptions or indices or self.random.random() < 0.5:
            return by.at(self.for_each(context, indices, depth), self.size(indices))
        return by.at(by.any(bind(DIMS[0], self.proof(context, indices, depth))), self.size([]))

    def summed(self, context, indices, depth):
        """A sum of relations over an index, which may have no value at all."""
        index = self.index(indices)
        inner = self.proof(context, [*indices, index], 0)
        relation = conjuncts(context.proves(inner))[0]
        if relation.op not in ("eq", "le", "lt"):
            raise Rejected("it is no relation")
        total = by.sum(bind(index, gap(relation)))
        return by.combine(self.random.choice([eq, le, lt])(ZERO, total), by.sum(bind(index, by.fact(inner))))

    def split(self, context, indices, depth):
        """One case's result, claimed in both."""
        case = self.comparison(indices)
        first = self.proof(context.assuming(case), indices, 0)
        return by.split(by.suppose(case, first), by.suppose(not_(case), first))

    def absurd(self, context, indices, depth):
        """From a comparison and its negation, of which the ranges may give both."""
        case = self.comparison(indices)
        return by.absurd(FALSE, by.apply(by.by_sizes(not_(case)), by.by_sizes(case)))


def test_no_random_proof_shows_a_falsehood():
    accepted = confirmed = 0
    for seed in range(cases(350)):
        writer, context = Writer(seed), Context((), Algebra((), Meter(10**6)))
        try:
            proof = writer.proof(context, [], writer.random.randint(0, 3))
            formula = context.proves(proof)
            check(formula, proof)
        except Rejected:
            continue
        accepted += 1
        for world in range(WORLDS):
            try:
                assert World(world).holds(formula), (seed, world, formula)
                confirmed += 1
            except Unclear:
                continue
    print(f"{accepted} proofs were accepted, and confirmed {confirmed} times")
    assert accepted > cases(350) / 2 and confirmed > WORLDS * accepted / 2
