"""Numbers, sizes, and the members and products of families and chains."""

from __future__ import annotations

from functools import lru_cache, reduce

from proofcheck.core.symbols import member, width_of
from proofcheck.core.terms import Term, node, number
from proofcheck.numbers.values import Value
from proofcheck.ops.registry import Evaluation, implement


def _size(evaluate: Evaluation, term: Term) -> Value:
    return Value(evaluate.system.scalar(evaluate.size(term)))


@lru_cache(maxsize=1024)
def layers_multiplied(chain: Term, top: int, bottom: int) -> Term:
    if top < bottom:
        return node("eye", width_of(chain, number(top)))
    return reduce(lambda below, layer: layer @ below, [member(chain, layer) for layer in range(bottom, top + 1)])


def _chain_product(evaluate: Evaluation, term: Term) -> Value:
    chain, top, bottom = term.args
    return evaluate(layers_multiplied(chain, evaluate.size(top), evaluate.size(bottom)))


implement("number", evaluate=lambda evaluate, term: Value(evaluate.system.scalar(term.data)))
implement("dim", evaluate=_size)
implement("index", evaluate=_size)
implement("pi", r"\pi", irrational=True, value=lambda system: system.full(1, 1, 1) * system.pi(), numpy="np.pi")
implement("width", "<0>_{<1>}", evaluate=_size)
implement("min_width", r"\min_\ell <0>_\ell", evaluate=_size)
implement("member", "<0>_{<1>}")
implement("chain_product", "<0>_{<1>:<2>}", evaluate=_chain_product, loops=lambda chain, top, bottom: [chain.args[0]])
