"""Numbers, symbols, and the members and products of families and chains."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, reduce

from proofcheck.numbers.values import Value
from proofcheck.ops.registry import Evaluation, Op, Shape, scalar
from proofcheck.terms import Term, node, number


def _size(evaluate: Evaluation, term: Term) -> Value:
    return Value(evaluate.system.scalar(evaluate.size(term)))


def between(*sizes: Term | int) -> list[Term]:
    """That the sizes rise, as statements."""
    terms = [number(size) if isinstance(size, int) else size for size in sizes]
    return [node("le", low, high) for low, high in zip(terms, terms[1:], strict=False)]


def depth_of(collection: Term) -> Term:
    """The number of members of a family or a chain."""
    return collection.args[0]


def width_of(chain: Term, layer: Term) -> Term:
    widths = chain.args[1]
    return width(widths, layer) if widths.op == "widths" else widths


def _member_shape(collection: Term, position: Term) -> Shape:
    if collection.op == "family":
        return collection.args[1], collection.args[2]
    return width_of(collection, position), width_of(collection, position - 1)


@lru_cache(maxsize=1024)
def layers_multiplied(chain: Term, top: int, bottom: int) -> Term:
    if top < bottom:
        return node("eye", width_of(chain, number(top)))
    return reduce(lambda below, layer: layer @ below, [member(chain, layer) for layer in range(bottom, top + 1)])


def _chain_product(evaluate: Evaluation, term: Term) -> Value:
    chain, top, bottom = term.args
    return evaluate(layers_multiplied(chain, evaluate.size(top), evaluate.size(bottom)))


def var(name: str, rows: Term, columns: Term) -> Term:
    return node("var", rows, columns, data=name)


def index(name: str, low: Term, high: Term) -> Term:
    return node("index", low, high, data=name)


def constant(entries: tuple[tuple[Fraction, ...], ...]) -> Term:
    return node("above", *[node("beside", *map(number, row)) for row in entries])


Op("number", shape=scalar, evaluate=lambda evaluate, term: Value(evaluate.system.scalar(term.data)))
Op("dim", shape=scalar, evaluate=_size)
Op("integer", shape=scalar, evaluate=_size)
Op("index", shape=scalar, evaluate=_size)
Op("var", shape=lambda rows, columns: (rows, columns))
Op("family", shape=scalar)
Op("chain", shape=scalar)
Op("widths", shape=scalar)

pi = Op(
    "pi",
    "pi",
    r"\pi",
    irrational=True,
    shape=scalar,
    value=lambda system: system.full(1, 1, 1) * system.pi(),
    numpy="np.pi",
)

width = Op(
    "width",
    "<0>(<1>)",
    "<0>_{<1>}",
    shape=scalar,
    requires=lambda widths, layer: between(0, layer, depth_of(widths)),
    evaluate=_size,
)

min_width = Op(
    "min_width",
    lambda widths: widths.data.removesuffix("width") + "min_width",
    r"\min_\ell <0>_\ell",
    shape=scalar,
    evaluate=_size,
)

member = Op(
    "member",
    "<0>[<1>]",
    "<0>_{<1>}",
    shape=_member_shape,
    requires=lambda collection, position: between(1, position, depth_of(collection)),
)

chain_product = Op(
    "chain_product",
    "<0>.product(<1>, <2>)",
    "<0>_{<1>:<2>}",
    shape=lambda chain, top, bottom: (width_of(chain, top), width_of(chain, bottom - 1)),
    requires=lambda chain, top, bottom: between(0, bottom - 1, top, depth_of(chain)),
    evaluate=_chain_product,
    loops=lambda chain, top, bottom: [depth_of(chain)],
)
