"""A term and its normal form have the same value, whatever the sizes and under whatever is assumed about them."""

from random import Random

import numpy as np
from kernel_oracle import Unclear, World, cases

from proofcheck.core.kernel.formulas import Meter, eq, le, lt, maker, not_
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.size_solver import SizeSolver
from proofcheck.core.terms import ONE, ZERO, Rejected, bind, node, number

m, n, k, depth = (node("dim", data=name) for name in ("m", "n", "k", "H"))
WIDTHS = node("widths", depth, data="d")
CHAIN, SQUARE_CHAIN = node("chain", depth, WIDTHS, data="W"), node("chain", k, n, data="K")
S = node("var", n, n, data="S")
FREE = [node("index", ONE, n, data="i"), node("index", ONE, k, data="h"), node("index", ONE, depth, data="l")]
SIDES = [ONE, m, n, n, number(2)]
op = type("Operations", (), {"__getattr__": lambda self, name: maker(name)})()


class Terms:
    """Random terms of a given shape."""

    def __init__(self, random):
        self.random, self.indices = random, list(FREE)

    def place(self, size):
        own = [index for index in self.indices if index.args == (ONE, size)]
        return self.random.choice([*own, *own, *[size + 1 - index for index in own], ONE, size])

    def under(self, name, rows, columns, level):
        outer = self.random.choice(self.indices)
        low, high = self.random.choice(
            [(ONE, n), (ONE, n), (ONE, k), (ONE, m), (ZERO, k - 1), (ONE, outer), (ONE, depth), (number(2), n)]
        )
        # Names repeat, and look like the kernel's own, to tempt it into capturing one.
        names = {"a", "b", "#1", "#2", "%1"} - {index.data for index in self.indices}
        self.indices.append(node("index", low, high, data=self.random.choice(sorted(names))))
        body = self(rows, columns, level)
        return node(name, bind(self.indices.pop(), body))

    def leaf(self, rows, columns):
        pick, name = self.random.choice, f"{self.random.choice('AB')}{rows}{columns}"
        choices = [node("var", rows, columns, data=name)] * 2 + [op.ones(rows, columns)]
        choices += [op.member(node("family", k, rows, columns, data=f"F{name}"), self.place(k))]
        choices += [op.unit(rows, self.place(rows)) @ op.unit(columns, self.place(columns)).T]
        if rows is columns:
            choices += [op.eye(rows)]
        if rows is columns is n:
            cut = self.place(k)
            choices += [S, S, op.chain_product(SQUARE_CHAIN, k, cut), op.chain_product(SQUARE_CHAIN, cut - 1, 1)]
            choices += [op.member(SQUARE_CHAIN, cut)]
        if rows is columns is ONE:
            choices += [
                number(pick([-2, -1, 0, 1, 3])),
                pick(self.indices),
                pick([m, n, op.minimum(m, n), op.min_width(WIDTHS)]),
            ]
        return pick(choices)

    def __call__(self, rows, columns, level):
        if not level:
            return self.leaf(rows, columns)
        pick, side, other = self.random.choice, self.random.choice(SIDES), self.random.choice(SIDES)

        def sub(height=rows, width=columns):
            return self(height, width, self.random.randrange(level))

        def through_chain():
            cut = self.place(depth)
            ends = (
                node("var", rows, op.width(WIDTHS, depth), data=f"L{rows}"),
                node("var", op.width(WIDTHS, 0), columns, data=f"R{columns}"),
            )
            return (
                ends[0]
                @ op.chain_product(CHAIN, depth, cut + 1)
                @ op.member(CHAIN, cut)
                @ op.chain_product(CHAIN, cut - 1, 1)
                @ ends[1]
            )

        forms = [
            lambda: sub() + sub(),
            lambda: sub() - sub(),
            lambda: sub(rows, side) @ sub(side, columns),
            lambda: sub(rows, side) @ sub(side, other) @ sub(other, columns),
            lambda: sub(ONE, ONE) * sub(),
            lambda: sub() / sub(ONE, ONE),
            lambda: sub(columns, rows).T,
            lambda: op.hadamard(sub(), sub()),
            lambda: self.under("sum", rows, columns, level - 1),
            lambda: self.under("sum", rows, columns, level - 1),
            lambda: node(
                pick(["exp", "abs", "sign", "sqrt", "log", "sin", "cos", "tanh", "reciprocal", "polar"]), sub()
            ),
            lambda: op.maximum(sub(), sub()),
            lambda: op.pinv(sub(columns, rows)),
            lambda: op.unvec(op.kron(sub(columns, side), sub(rows, other)) @ op.vec(sub(other, side)), rows, columns),
            lambda: op.unvec(op.commutation(columns, rows) @ op.vec(sub(columns, rows)), rows, columns),
            lambda: op.beside(sub(rows, side), sub(rows, other)) @ op.above(sub(side, columns), sub(other, columns)),
            lambda: op.rows(op.above(sub(side, columns), sub(), sub(other, columns)), side + 1, side + rows),
            lambda: op.cases(pick([eq(self.place(n), self.place(n)), le(m, n)]), sub(), sub()),
            through_chain,
        ]
        if rows is columns:
            exponent = pick([number(2), number(-1), ZERO, k, k - 1, self.place(k), k - self.place(k), m - n, 2 * k + 1])
            forms += [lambda: op.power(sub(), exponent)] * 3 + [lambda: op.diag(sub(rows, ONE))]
            forms += [lambda: node(pick(["inv", "inv", "expm", "sqrtm", "logm", "adjugate"]), sub())]
            forms += [lambda: self.under("product", rows, rows, level - 1), lambda: op.lyapunov(sub() / 16, sub())]
        if columns is ONE:
            forms += [lambda: op.diagonal(sub(rows, rows))]
        if rows is columns is ONE:
            forms += [lambda: node(pick(["trace", "trace", "det", "spectral_radius"]), sub(side, side))] * 3
            forms += [lambda: node(pick(["rank", "fro", "norm_nuclear"]), sub(side, other))]
            forms += [lambda: op.entry(sub(side, other), self.place(side), self.place(other))] * 2
            forms += [lambda: op.sigma(sub(side, other), 1), lambda: op.eigenvalue(sub(side, side), self.place(side))]
            forms += [lambda: op.trace(op.kron(op.kron(sub(side, side), sub(other, other)), sub(n, n)))]
            forms += [lambda: op.inner(op.vec(sub(side, other)), op.vec(sub(other, side)))]
        return pick(forms)()


def assumptions(random):
    i, h, layer = FREE
    pool = [eq(m, n), le(m, n), lt(n, m), eq(n, 1), eq(k, 2), eq(i, n), not_(eq(i, 1)), eq(h, 1), eq(layer, depth)]
    pool += [eq(S, S.T), eq(op.min_width(WIDTHS), op.width(WIDTHS, 0)), eq(op.width(WIDTHS, layer), 1), le(k, 1)]
    return random.sample(pool, random.choice([0, 0, 1, 2]))


def worlds(random, given):
    for _ in range(40):
        world = World(random.randrange(2**30))
        if eq(S, S.T) in given:
            world = world.with_value(S, world(S) + world(S).T)
        if all(map(world.holds, given)):
            yield world


def test_a_term_has_the_value_of_its_normal_form():
    compared, seed = 0, 0
    while compared < cases(400):
        seed += 1
        random = Random(seed)
        term, given = Terms(random)(random.choice(SIDES), random.choice(SIDES), 3), assumptions(random)
        try:
            algebra = Algebra(given, Meter(20_000))
            normal = algebra.tidy(term)
            for world, _ in zip(worlds(random, given), range(2), strict=False):
                assert world(term).shape == tuple(map(world.size, algebra.shape(term))), (seed, term)
                assert world.holds(eq(term, normal)), (seed, given, term, normal)
            compared += 1
        except (Rejected, Unclear):
            assert seed < 3 * compared + 100


def test_what_follows_by_sizes_is_true():
    atoms = [m, n, k, *FREE, op.width(WIDTHS, FREE[2]), op.width(WIDTHS, depth + 1), op.min_width(WIDTHS), m * n]
    atoms += [op.minimum(m, n), op.maximum(k, FREE[0])]
    decided = 0
    for seed in range(cases(600)):
        random = Random(seed)

        def comparison(random=random):
            sides = [random.choice([1, 1, 2]) * random.choice(atoms) + random.choice([0, 0, 1, -1]) for _ in range(2)]
            relation = random.choice([le, le, lt, eq])(*sides)
            return not_(relation) if random.random() < 0.2 else relation

        given, claim = [comparison() for _ in range(random.randrange(3))], comparison()
        truth = SizeSolver(given, Meter(10**6)).decide(claim)
        decided += truth is not None
        for world, _ in zip(worlds(random, given), range(4), strict=False) if truth is not None else ():
            assert world.holds(claim) == truth, (given, claim)
    assert decided > cases(600) // 10


def test_words_have_types():
    algebra = Algebra((), Meter(10**5))
    x, a, b = node("var", n, ONE, data="x"), node("var", n, n, data="A"), node("var", n, n, data="B")
    assert algebra.normal(x.T @ a @ x @ x.T @ b @ x) == algebra.normal(x.T @ b @ x @ x.T @ a.T @ x)
    assert algebra.normal(a @ b) != algebra.normal(b @ a)
    assert algebra.normal(op.trace(op.eye(n))) == algebra.normal(n)
    assert np.array_equal(World(0)(algebra.tidy(op.chain_product(SQUARE_CHAIN, 0, 1))), World(0)(op.eye(n)))
