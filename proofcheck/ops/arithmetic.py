"""Sums, products, quotients, transposes and constant matrices."""

from __future__ import annotations

from functools import reduce

import numpy as np

from proofcheck.core.meaning.arithmetic import summands_notation
from proofcheck.numbers.system import largest, trace, transposed
from proofcheck.ops.registry import carried, implement, multiplied, scaled, summed
from proofcheck.ops.spellings import Spelling, called

implement("add", summands_notation, value=lambda system, *arrays: reduce(np.add, arrays), magnitude=summed)
implement("neg", "s;-<0:p>", value=lambda system, a: -a, magnitude=carried)
implement("mul", r"p;<0:p>\,<1:p>", value=lambda system, factor, a: factor * a, magnitude=scaled)
implement(
    "div",
    r"e;\frac{<0>}{<1>}",
    value=lambda system, a, divisor: a / divisor,
    magnitude=lambda result, a, divisor: a.scale / largest(divisor.data),
)
implement(
    "matmul",
    "p;<0:p> <1:p>",
    value=lambda system, a, b: system.matmul(a, b),
    magnitude=multiplied,
    numpy="p;<0:P> @ <1:U>",
)
implement(
    "transpose",
    r"e;<0:a>^{\top}",
    reads=["<0>^T", r"<0>^\prime", "<0>^H", r"<0>^\ast", r"<0>^{\mathsf{T}}", Spelling(r"<0>^\dagger", rank=1)],
    value=lambda system, a: transposed(a),
    magnitude=carried,
    numpy="<0:A>.T",
)
implement(
    "hadamard",
    r"s;<0:u> \odot <1:u>",
    reads=[r"<0> \circ <1>"],
    value=lambda system, a, b: a * b,
    magnitude=scaled,
    numpy="p;<0:p> * <1:u>",
)
implement(
    "trace",
    r"\operatorname{tr}\left(<0>\right)",
    reads=called("trace"),
    value=lambda system, a: trace(a),
    magnitude=summed,
    numpy="np.trace(<0:L>)",
)
implement(
    "inner",
    r"\left\langle <0>, <1> \right\rangle",
    reads=[r"\langle <0>, <1> \rangle_F", r"\langle <0>, <1> \rangle_2", r"<0> \bullet <1>"],
    value=lambda system, a, b: system.matmul(a.reshape(len(a), 1, -1), b.reshape(len(b), -1, 1)),
    magnitude=multiplied,
    numpy="np.vdot(<0>, <1>)",
)
implement("eye", "I", sizes=(0,), value=lambda system, size: system.eye(size), numpy="np.eye(<0>)")
implement(
    "zeros",
    "0",
    sizes=(0, 1),
    value=lambda system, height, width: system.full(height, width, 0),
    numpy="np.zeros((<0>, <1>))",
)
implement(
    "ones",
    r"\mathbf{1}_{<0> \times <1>}",
    sizes=(0, 1),
    value=lambda system, height, width: system.full(height, width, 1),
    numpy="np.ones((<0>, <1>))",
)
implement(
    "unit",
    "e_{<1>}",
    reads=[r"\mathbf{e}_{<1>}"],
    sizes=(0, 1),
    value=lambda system, size, position: system.integers(np.arange(1, size + 1)[None, :, None] == position),
    numpy="np.eye(<0>)[:, [<1:s> - 1]]",
)
