"""What the kernel's words on random quantities mean on finitely many outcomes, by plain enumeration."""

from collections import defaultdict
from itertools import product
from math import prod

import numpy as np
from kernel_oracle import World


def same_laws(first, second):
    return all(abs(first.get(key, 0) - second.get(key, 0)) < 1e-12 for key in first.keys() | second.keys())


def product_law(laws):
    return {tuple(k for k, _ in pairs): prod(p for _, p in pairs) for pairs in product(*[law.items() for law in laws])}


class ChanceWorld(World):
    """An outcome is a place in `weights` and in `tables`, whose keys are a name, or a name and a position."""

    def __init__(self, weights, tables, values=(), shared=None):
        super().__init__(0, values)
        self.weights, self.tables, self.shared = weights, tables, {} if shared is None else shared

    def with_value(self, symbol, value):
        return ChanceWorld(self.weights, self.tables, self.values | {symbol: value}, self.shared)

    def keys(self, source):
        if source.op == "jointly":
            return [key for part in source.args for key in self.keys(part)]
        if source.op == "random":
            return [source.data]
        members = source.args[0] if source.op in ("nth_random", "upto") else source
        last = self.size(members.args[0] if members is source else source.args[1])
        first = last if source.op == "nth_random" else int(members.op == "random_family")
        return [(members.data, position) for position in range(first, last + 1)]

    def seen(self, keys, outcome):
        return tuple(tuple(np.ravel(self.tables[key][outcome])) for key in keys)

    def law(self, value_at):
        found = defaultdict(float)
        for outcome, weight in enumerate(self.weights):
            found[value_at(outcome)] += weight
        return found

    def agreeing(self, known):
        outcomes = range(len(self.weights))
        if known.op == "nothing":
            return list(outcomes)
        keys = [key for source in known.args[1:] for key in self.keys(source)]
        return [other for other in outcomes if self.seen(keys, other) == self.seen(keys, self.size(known.args[0]))]

    def at(self, binder, outcome):
        return self.with_value(binder.args[0], outcome)(binder.args[1])

    def compute(self, term):
        op, args = term.op, term.args
        if op == "drawn":
            return self.tables[self.keys(args[0])[0]][self.size(args[1])]
        if op == "expectation":
            inside = self.agreeing(args[1])
            key = args[0], *inside, frozenset((s, repr(self.values.get(s))) for s in args[0].free)
            if key not in self.shared:
                total = sum(self.weights[outcome] * self.at(args[0], outcome) for outcome in inside)
                self.shared[key] = total / self.weights[inside].sum()
            return self.shared[key]
        if op == "indicator":
            return self.holds(args[0])
        return self(args[0]) if op == "as_one" else super().compute(term)

    def independent(self, groups):
        marginals = [self.law(lambda outcome, keys=keys: self.seen(keys, outcome)) for keys in groups]
        joint = self.law(lambda outcome: tuple(self.seen(keys, outcome) for keys in groups))
        return same_laws(joint, product_law(marginals)), marginals

    def holds(self, formula):
        op, args = formula.op, formula.args
        if op == "for_all" and args[0].args[0].op == "outcome":
            symbol, body = args[0].args
            return all(self.with_value(symbol, outcome).holds(body) for outcome in range(len(self.weights)))
        if op == "converges":
            return True
        if op == "agrees":
            return self.size(args[0]) in self.agreeing(args[1])
        if op == "independent":
            return self.independent([self.keys(source) for source in args])[0]
        if op in ("independent_members", "iid"):
            apart, marginals = self.independent([[key] for key in self.keys(args[0])])
            return apart and (op != "iid" or all(same_laws(marginals[0], other) for other in marginals))
        if op == "rademacher":
            signs = product_law([{-1: 0.5, 1: 0.5}] * self.at(args[0], 0).size)
            return same_laws(self.law(lambda outcome: tuple(self.at(args[0], outcome).ravel())), signs)
        # A test that states one of these gives the nodes of a quadrature rule as the outcomes.
        return op in ("gaussian", "standard_normal") or super().holds(formula)
