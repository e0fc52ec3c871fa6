"""Unknown functions and convex sets: their notation. They have values only once the search has given them a model."""

from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.printing import places
from proofcheck.core.signature import is_scalar
from proofcheck.core.terms import ONE, Term, node
from proofcheck.ops.registry import implement


def _call(function: Term, *points: Term) -> str:
    return rf"<0:a>\left({places(node('call', function, *points), 1)}\right)"


def _gradient(function: Term, place: Term) -> str:
    if len(argument_shapes(function)) > 1:
        return r"\nabla_{<1>} <0:a>"
    return "<0:a>'" if argument_shapes(function) == [(ONE, ONE)] else r"\nabla <0:a>"


def _jacobian(function: Term, place: Term) -> str:
    if len(argument_shapes(function)) > 1:
        return r"J_{<1>} <0:a>"
    return r"\nabla^2 <0.0:a>" if function.op == "gradient_of" and is_scalar(function.args[0]) else "J_{<0>}"


for name in ("applied", "applied_on_entries", "call", "call_on_entries"):
    implement(name, _call)
implement("function_of", r"l;<0.0> \mapsto <0.1>")
implement("nth_function", "<0>_{<1>}")
implement("gradient_of", _gradient)
implement("jacobian_of", _jacobian)
implement("differentiable", r"r;<0:a> \in C^1")
implement("convex", r"r;<0:a> \text{ is convex}")
implement("concave", r"r;<0:a> \text{ is concave}")
implement("strongly_convex", r"r;<0:a> \text{ is } <1:e>\text{-strongly convex}")
implement("smooth", r"r;<0:a> \text{ is } <1:e>\text{-smooth}")
implement("lipschitz", r"r;<0:a> \text{ is } <1:e>\text{-Lipschitz}")
implement("subgradient", r"r;<0:s> \in \partial <1:a>\left(<2>\right)")
implement("minimizer", r"r;<0:s> \in \operatorname*{argmin} <1:a>")
implement("minimizer_over", r"r;<0:s> \in \operatorname*{argmin}_{<2>} <1:a>")
implement("contains", r"r;<1:s> \in <0>")
implement(
    "project",
    r"\Pi_{<0>}\left(<1>\right)",
    reads=[r"\operatorname{proj}_{<0>}(<1>)", r"P_{<0>}(<1>)", r"\mathcal{P}_{<0>}(<1>)"],
)
implement(
    "prox",
    r"\operatorname{prox}_{<2:p> <0:a>}\left(<1>\right)",
    reads=[r"\operatorname{prox}_{<0>}(<1>)", r"\operatorname{prox}_{<0>, <2>}(<1>)"],
)
