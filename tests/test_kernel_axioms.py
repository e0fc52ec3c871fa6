"""Every axiom and lemma holds on random instances: rectangular, 1 x 1, empty and singular ones among them."""

from fractions import Fraction
from zlib import crc32

import numpy as np
import pytest
from function_oracle import is_about_functions
from kernel_oracle import MEANINGS, Unclear, World, cases, singular_values

from proofcheck.core.kernel.axioms import AXIOMS, LATER_AXIOMS, theorem
from proofcheck.core.kernel.formulas import Meter
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import Context
from proofcheck.core.signature import OPS
from proofcheck.core.terms import ONE, Rejected, Term, bind, node, number
from proofcheck.lemmas.scripts import lemmas

# The others are tried in test_function_axioms.py and test_chance_axioms.py.
LATER = " ".join(LATER_AXIOMS.values()).split()
NAMES = [name for name in (*AXIOMS, *lemmas()) if not is_about_functions(name) and name not in LATER]
NAMES += LATER_AXIOMS["factor_axioms"].split()
# These assume something of every point of a ball, which no finite trial can confirm.
NAMES = [name for name in NAMES if name not in ("lowest_term", "local_flat", "local_global")]
TEMPLATES = [name for name in NAMES if isinstance(theorem(name).statement, Term)]


def matrix(rng, shape, earlier):
    """Often special, and often made of the earlier ones, so that premises are met."""
    rows, columns = shape
    plain = rng.integers(-2, 3, shape) / rng.choice([1, 1, 2, 8])
    thin = rng.integers(-2, 3, (rows, 1)) @ rng.integers(-2, 3, (1, columns))
    choices = [plain, plain, thin, 0 * plain]
    if rows == columns:
        gram, eye = plain @ plain.T, np.eye(rows)
        choices += [gram, gram + eye, gram + eye, thin @ thin.T, plain + plain.T, eye, thin @ MEANINGS["pinv"](thin)]
    for a in earlier[-2:]:
        made = [a, MEANINGS["pinv"](a), a.T @ a]
        if a.shape[0] == a.shape[1]:
            made += [MEANINGS["sqrtm"](a), a @ a + a]
            made += [MEANINGS["eigenvectors"](a)[:, :columns]] * 2 * (columns < rows)
        choices += [x for x in made if x.shape == tuple(shape)]
    if len(earlier) == 2 and earlier[0].shape == earlier[1].shape == tuple(shape) and rows == columns:
        choices += [MEANINGS["lyapunov"](*earlier)] * 4
    chosen = choices[rng.integers(len(choices))]
    # In floats, a power of an ill-conditioned matrix cannot be told from a singular one.
    values = singular_values(chosen)
    if values[values > 0].min(initial=np.inf) < 0.02 * (1 + values.max(initial=0)):
        raise Unclear
    return chosen


def holds_with_premises(world, formula):
    """Whether it holds, and whether that is for more than a false premise."""
    parts = formula.args if formula.op == "and" else [formula]
    return world.holds(formula), any(part.op != "implies" or world.holds(part.args[0]) for part in parts)


def instance_of_template(name, rng):
    values, args, sizes = {}, [], {ONE: 1}
    parameters = theorem(name).parameters
    # Beside an `i`, the other integers are places and sizes, which a negative value would only waste.
    has_places = any(symbol.data == "i" for symbol in parameters)
    for symbol in parameters:
        if symbol.op == "integer":
            signed = symbol.data in "jk" and not has_places
            sizes[symbol] = int(rng.integers(-2, 5) if signed else rng.choice([0, 1, 1, 2, 2, 2, 3, 3]))
    for symbol in parameters:
        if symbol.op == "var":
            shape = [World(0, sizes).size(side) for side in symbol.args]
            args.append(node("var", *map(number, shape), data=symbol.data))
            values[args[-1]] = matrix(rng, shape, list(values.values()))
        else:
            args.append(number(sizes[symbol]))
    return args, values


def instance_of_schema(name, rng):
    n, k = (number(int(rng.integers(0, 4))) for _ in range(2))
    a = node("var", n, n, data="A")
    low = number(int(rng.integers(0, 3)))
    index = node("index", low, k, data="i")
    family = node("family", number(4), n, n, data="F")
    member = node("member", family, index + 1)
    scalar, square = bind(index, node("trace", member) + index), bind(index, member + index * a)
    args = {
        "log_of_product": [scalar],
        "last_term": [node(rng.choice(["sum", "product"]), square)],
        "empty_product": [square, n],
        "largest": [scalar],
        "min_width": [node("widths", k, data="d")],
        "integers": [node("rank", a), k + number(Fraction(int(rng.integers(3)), int(rng.integers(1, 3))))],
    }[name]
    return args, {a: matrix(rng, [int(n.data)] * 2, [])}


@pytest.mark.parametrize("name", NAMES)
def test_an_axiom_or_a_lemma_holds(name):
    rng, met, tried = np.random.default_rng(crc32(name.encode())), 0, 0
    # A lemma has its proof, so its trials are a second opinion on the kernel, and can be few.
    usual, least_met = (60, 15) if name in AXIOMS else (10, 2)
    wanted = cases(usual * len(NAMES)) // len(NAMES) + 1
    context = Context((), Algebra((), Meter(10**9)))
    while tried < wanted or met < least_met:
        assert tried < 400 * wanted, "its premises are hardly ever met"
        try:
            args, values = (instance_of_template if name in TEMPLATES else instance_of_schema)(name, rng)
            formula = context.proves(node("axiom", *args, data=name))
            holds, informative = holds_with_premises(World(int(rng.integers(2**30)), values), formula)
        except (Rejected, Unclear):
            continue
        assert holds, (formula, values)
        met, tried = met + informative, tried + 1


def test_the_trials_would_notice_a_missing_premise():
    rng, failures = np.random.default_rng(0), 0
    context = Context((), Algebra((), Meter(10**9)))
    for _ in range(100):
        try:
            args, values = instance_of_template("inverse", rng)
            failures += not World(0, values).holds(context.proves(node("axiom", *args, data="inverse")).args[1])
        except Unclear:
            continue
    assert failures > 5


def test_no_statement_may_have_an_operation_that_only_proofs_have():
    names = ("slot", "digits", "delta", "loop", "defined", "fact", "sandwich", "pairing", "eigenvectors", "integer")
    assert [name for name in names if not OPS[name].internal] == []
