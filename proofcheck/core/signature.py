"""The signature: one record for each operation, and the sort and shape of a term. Rules take the arguments in order."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from importlib import import_module

from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import ONE, SYMBOLS, Operand, Term, memoised, node, substitute, term_of

Shape = tuple[Term, Term]
Rule = Callable[..., Term]
Notation = str | Callable[..., str]
"""A template, or a function from the arguments to one.

`<0>` is the first argument, and `<0:p>` the same, bracketed unless it binds at least as tightly as a product.
A prefix such as `s;` says how tightly the whole binds; without one it is an atom. From loose to tight:
l (logic), r (relation), s (sum), p (product), u (unary), e (exponent), a (atom).
For a binder, `<0.0>` is its symbol and `<0.1>` its body; `<0.0.1>` is the upper bound of its index.
"""

FAMILIES = {
    "calculus": """diff grad symmetric_grad hessian jacobian linear_map probe through_kinks
        derivative_at_zero gradient_at_zero jacobian_at_zero""",
    "substitution": "subs",
    "spectra": """eigenvalue eigenvalues eigenvectors sigma singular_values lambda_max lambda_min sigma_max sigma_min
        spectral_radius polar symmetric_change top_left""",
    "bases": "left_singular basis_choice free_choice chosen",
    "factors": """eigenbasis left_factor right_factor eigh_vectors eigh_values svd_left svd_values svd_right
        tril triu cholesky qr_triangle qr_basis norm_p""",
    "extrema": "sup inf bounded approached",
    "orders": "order_equation of_order",
    "norms": "norm_1 norm_2 norm_inf norm_nuclear",
    "matrix_functions": "real_power any_power nearest_integer whole logm sqrtm expm expm_slope lyapunov",
    "subspaces": "col row null perp within same_space",
    "expectation": "expect covariance",
    "chance": """random random_family random_sequence information nth_random upto jointly drawn some_outcome nothing
        knowing expectation variance covariance_of probability indicator exchanged converges agrees as_one
        independent independent_members iid gaussian standard_normal rademacher""",
    "information": "distribution entropy kl erf normal_cdf normal_density",
    "isometry": "rip",
    "functions": """function functions set function_of nth_function gradient_of jacobian_of
        applied applied_on_entries call call_on_entries differentiable convex concave strongly_convex smooth lipschitz
        subgradient minimizer minimizer_over contains project prox some_subgradient""",
    "landscape": """critical local_minimum local_maximum global_minimum saddle path
        least_nearby greatest_nearby least_anywhere no_extremum""",
    "balls": "least_in_a_ball",
}
"""The modules of `meaning` that load when one of their operations is first met, so that a certificate trusts only
the families that it uses."""
_FAMILY_OF = {name: family for family, names in FAMILIES.items() for name in names.split()}
_COMPARISONS = frozenset({"eq", "ne", "le", "lt", "ge", "gt"})


class _Signature(dict[str, "Op"]):
    def __missing__(self, name: str) -> Op:
        import_module(f"proofcheck.core.meaning.{_FAMILY_OF[name]}")
        return dict(self)[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in _FAMILY_OF


OPS = _Signature()


class Unsupported(Exception):
    """The claim means something, but no engine here can compute it."""


class Kink(Enum):
    """What an operation's derivative rule is worth at the points where the operation has no derivative."""

    EVEN = auto()
    """It bends alike both ways, as `abs` does. In a smooth function that has a derivative all the same, the bends
    cancel, so the rule is still right with the kernel's values sign(0) = 0 and 1 / 0 = 0."""
    ROUGH = auto()
    """The rule says nothing there."""


@dataclass(frozen=True, eq=False)
class Op:
    """What an operation means. How it is computed and typeset is the untrusted record of the same name in `ops`."""

    name: str
    takes: str = "matrix"
    """The sorts of its arguments, from `_SORTS`. `index:matrix` is a binder, and a last `*` allows any number."""
    text: Notation = ""
    """As a user would type it; by default a call of the name."""
    sort: str = "matrix"
    internal: bool = False
    """Whether only lowering and proofs bring it in. No stored statement may have it."""
    written: Callable[..., bool] | None = None
    """Whether the claim language makes it with these arguments, where their sorts do not say all."""
    order: Callable[..., int] | None = None
    """How many derivatives it takes to lower it. Each may double the size of a term."""

    shape: Callable[..., Shape] | None = None
    """By default, the shape of the definition."""
    fits: Callable[..., list[tuple[Term, Term]]] | None = None
    """Pairs of sizes that must be equal."""
    requires: Callable[..., list[Term]] | None = None
    """Statements that the hypotheses must imply, or the claim is malformed."""
    domain: Callable[..., list[Term]] | None = None
    """Side conditions, read from the left."""

    define: Rule | None = None
    """The same in other operations. It stands in for every rule that the record leaves out."""
    lowered: bool = False
    """Whether `lower` replaces it by its definition, as it must where substitution would change the meaning."""
    compared: Callable[[Term], Term] | None = None
    """For a value that may be infinite: from a lowered relation that it is a side of, to the same without it."""
    primitive: bool = False
    """Whether, though it has a definition, it reaches the kernel as it is and has only its own side conditions."""
    in_entries: Rule | None = None
    """The same in sums over basis vectors, for the kernel's normal form. Without it, it is a letter there."""
    facts: Callable[[Term], list[Term]] | None = None
    """From the whole term to formulas of the kernel that are always true of it, and that a proof may assume."""

    linear: tuple[int, ...] = ()
    """The arguments that it is linear in, one at a time. The others are constant unless `derivative` has them."""
    additive: bool = False
    """Whether it is linear in all its matrix arguments together."""
    derivative: Mapping[int, Rule] = field(default_factory=dict)
    """By argument: from that argument's change and the arguments to the change of the result. It is right wherever
    it is defined."""
    kink: Callable[..., Kink | None] | None = None
    """Needed if `derivative` may be undefined at a point where the operation is defined."""
    adjoint: Mapping[int, Rule] | Rule = field(default_factory=dict)
    """By linear argument: from the result's gradient and the arguments to that argument's gradient.
    An additive operation has one rule, which gets the position first."""
    pull: Rule | None = None
    """For a gradient that must stay inside a binder or a branch: from the means to pull back, the gradient
    and the arguments to the gradient in the variable."""

    def __post_init__(self) -> None:
        OPS[self.name] = self

    def __call__(self, *args: Operand) -> Term:
        return node(self.name, *map(term_of, args))

    @property
    def abbreviates(self) -> bool:
        """Whether it means just its definition, side conditions included."""
        return self.define is not None and not self.primitive


def sort_of(term: Term) -> str:
    """`matrix`, `statement`, `subspace`, `function`, `proof`, `binder`, or the kind of a symbol that is no matrix."""
    sort = OPS[term.op].sort
    return sort_of(term.args[0]) if sort == "first" else sort


def _binds_matrix(term: Term) -> bool:
    return term.op == "bind" and (sort_of(term.args[1]) == "matrix" or _binds_matrix(term.args[1]))


_SORTS: dict[str, Callable[[Term], bool]] = {
    "size": is_size,
    "symbol": lambda term: term.op in SYMBOLS,
    "var": lambda term: term.op == "var",
    "index": lambda term: term.op == "index",
    "number": lambda term: term.op == "number",
    "variable": lambda term: term.op in ("var", "member"),
    "binders": _binds_matrix,
    "collection": lambda term: sort_of(term) in ("family", "sequence", "chain"),
    "any": lambda term: sort_of(term) != "proof",
}
"""The sorts of arguments that are not just the `sort` of an operation. `a|b` is either."""


def has_sort(term: Term, sort: str) -> bool:
    """Whether a term, whose own arguments are well sorted, may stand where that sort is taken."""
    if ":" in sort:
        symbol, _, body = sort.partition(":")
        return term.op == "bind" and has_sort(term.args[0], symbol) and has_sort(term.args[1], body)
    return any(_SORTS[one](term) if one in _SORTS else sort_of(term) == one for one in sort.split("|"))


def has_sorts(args: tuple[Term, ...], takes: str) -> bool:
    """Whether these are as many arguments as `takes` names, and of its sorts."""
    sorts = takes.split()
    if sorts and sorts[-1].endswith("*"):
        repeated = sorts.pop().removesuffix("*").split(",")
        sorts += repeated * max((len(args) - len(sorts)) // len(repeated), 0)
    return len(args) == len(sorts) and all(map(has_sort, args, sorts))


@memoised
def shape(term: Term) -> Shape:
    """Rows and columns, if the parts fit. It follows from the form alone, and never from a range or a hypothesis."""
    op = OPS[term.op]
    if op.sort == "statement":
        return ONE, ONE
    if op.shape is None:
        return shape(unfold(term))
    height, width = op.shape(*term.args)
    return canonical(height), canonical(width)


def rows(term: Term) -> Term:
    return shape(term)[0]


def columns(term: Term) -> Term:
    return shape(term)[1]


def is_scalar(term: Term) -> bool:
    return shape(term) == (ONE, ONE)


@memoised
def unfold(term: Term) -> Term:
    """One step of the definition."""
    define = OPS[term.op].define
    if define is None:
        raise Unsupported(f"{term.op} has no definition in other operations")
    return define(*term.args)


@memoised
def lower(term: Term) -> Term:
    """The same without derivatives, `subs`, `Expect` and notation. Substitution in it is safe."""
    if OPS[term.op].lowered:
        return lower(unfold(term))
    term = term.with_args(*[lower(arg) for arg in term.args])
    rules = [OPS[side.op].compared for side in term.args] if term.op in _COMPARISONS else []
    return next((rule(term) for rule in rules if rule), term)


def _shape_of_body(symbol: Term, body: Term) -> Shape:
    """Under an index, the shape at its first value: so a sum has one shape, even if its range is empty."""
    first = {symbol: symbol.args[0]} if symbol.op == "index" else {}
    return substitute(rows(body), first), substitute(columns(body), first)


Op(
    "bind",
    "symbol any|proof",
    "l;<0> -> <1>",
    "binder",
    shape=_shape_of_body,
    # Unlike other pairs, these must be equal at each value of the index.
    fits=lambda symbol, body: list(zip(shape(body), _shape_of_body(symbol, body), strict=True)),
)


# Rules that many records share.


def scalar(*args: Term) -> Shape:
    return ONE, ONE


def like_first(first: Term, *args: Term) -> Shape:
    return shape(first)


def flipped(first: Term, *args: Term) -> Shape:
    return columns(first), rows(first)


def square(first: Term, *args: Term) -> list[tuple[Term, Term]]:
    return [shape(first)]


def alike(first: Term, *args: Term) -> list[tuple[Term, Term]]:
    return [pair for other in args for pair in zip(shape(first), shape(other), strict=True)]


def scalars(*args: Term) -> list[tuple[Term, Term]]:
    return alike(ONE, *args)


def between(*sizes: Operand) -> list[Term]:
    """That the sizes rise, as statements."""
    return [node("le", term_of(low), term_of(high)) for low, high in zip(sizes, sizes[1:], strict=False)]


def even_kink(*args: Term) -> Kink:
    return Kink.EVEN


def rough_kink(*args: Term) -> Kink:
    return Kink.ROUGH
