"""The rule `at`, for a family that a formula gives and for a chain with a layer replaced."""

import numpy as np
import pytest
from kernel_oracle import World

from proofcheck.core.kernel.formulas import Meter, eq, for_all, le, maker
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import Context
from proofcheck.core.terms import ONE, ZERO, Rejected, bind, node, number

by = type("Nodes", (), {"__getattr__": lambda self, name: maker(name)})()
k, n = (node("dim", data=name) for name in "kn")
i, j = (node("index", ONE, k, data=name) for name in "ij")
F, G = (node("family", k, n, n, data=name) for name in "FG")
widths = node("widths", k + 2, data="d")
V, W = (node("chain", k + 2, widths, data=name) for name in "VW")
A = node("var", n, n, data="A")


def taken(symbol, statement, value, *assumptions):
    universal = for_all(bind(symbol, statement))
    context = Context((), Algebra((), Meter(100_000)))
    for assumption in (universal, *assumptions):
        context = context.assuming(assumption)
    return context.proves(by.at(by.assumed(universal), value))


def layer(name, position):
    return node("var", by.width(widths, position), by.width(widths, position - 1), data=name)


def test_a_table_keeps_its_own_free_index():
    table = by.tabulated(bind(j, by.member(G, j) @ by.member(G, i)))
    total = taken(F, eq(by.sum(bind(i, by.member(F, i))), A), table).args[0]
    for seed in range(10):
        world = World(seed)
        assert np.array_equal(world(total), world(by.sum(bind(j, by.member(G, j))) @ by.member(G, i)))


def test_the_last_replacement_of_a_layer_counts():
    first, last, lost = layer("Z1", ONE), layer("Z2", k + 2), layer("Z3", ONE)
    value = by.with_member(by.with_member(by.with_member(W, 1, lost), k + 2, last), 1, first)
    product = taken(V, le(by.fro(by.chain_product(V, k + 2, 1)), 1), value).args[0]
    for seed in range(10):
        world = World(seed)
        assert np.allclose(world(product), world(by.fro(last @ by.chain_product(W, k + 1, 2) @ first)))


@pytest.mark.parametrize(
    ("symbol", "statement", "value"),
    [
        (A, eq(A, A), by.tabulated(bind(i, A))),
        (F, eq(by.member(F, 1), A), by.tabulated(bind(i, ONE))),
        (F, eq(by.member(F, 1), A), by.tabulated(bind(node("index", ZERO, k, data="t"), A))),
        (F, eq(by.member(F, 1), A), by.tabulated(bind(i, by.member(G, i + 1)))),
        (F, eq(by.member(F, k + 1), A), by.tabulated(bind(i, A))),
        (F, eq(by.member(F, 1), A), by.with_member(G, k + 1, A)),
        (F, eq(by.member(F, 1), A), by.with_member(node("family", k + 1, n, n, data="L"), 1, A)),
        (V, le(by.fro(by.member(V, 1)), 1), by.with_member(W, 1, layer("Z", number(2)))),
        (node("chain", k, n, data="S"), eq(A, A), by.tabulated(bind(i, A))),
    ],
)
def test_a_value_that_does_not_fit_is_refused(symbol, statement, value):
    with pytest.raises(Rejected):
        taken(symbol, statement, value)


def test_a_bound_index_is_not_the_one_that_an_assumption_is_about():
    with pytest.raises(Rejected):
        taken(F, for_all(bind(i, eq(by.member(F, i + 1), A))), by.tabulated(bind(j, A)), le(i + 1, k))
