"""`subs`: values in the place of symbols, or of members of a family or a chain. It is textual."""

from __future__ import annotations

from proofcheck.core.meaning.calculus import direction_like
from proofcheck.core.meaning.derivatives import at_member, is_occurrence
from proofcheck.core.signature import Op, Shape, Unsupported, lower, shape
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import fits_as_value, owner
from proofcheck.core.terms import SYMBOLS, Term, apart, bind, fresh, memoised, substitute, subterms


class Reshaped(Unsupported):
    """A `subs` replaces a size that still shapes a symbol, which would have two shapes. The claim is malformed."""

    def __init__(self, size: Term, symbol: Term) -> None:
        name = symbol.data.removesuffix(".width")
        super().__init__(
            f"subs replaces the size {size.data}, which still shapes {name}; replace {name} in the same subs, "
            f"or add a hypothesis on {size.data}"
        )


def _pairs(args: tuple[Term, ...]) -> dict[Term, Term]:
    return dict(zip(args[::2], args[1::2], strict=True))


@memoised
def resized(term: Term) -> Term:
    """A written term with each `subs` of a size carried out. Raises `Reshaped`.

    This comes before lowering and before shapes are compared, since both rely on the ranges of the sizes.
    """
    term = term.with_args(*[resized(arg) for arg in term.args])
    if term.op != "subs":
        return term
    body, pairs = term.args[0], _pairs(term.args[1:])
    sizes = {old: new for old, new in pairs.items() if is_size(old) and old is not new}
    others = {old: new for old, new in pairs.items() if not is_size(old)}
    renamed = dict(sizes)
    for symbol in (part for part in subterms(body) if part.op in SYMBOLS and part not in sizes):
        shaping = [size for size in sizes if size in symbol.free and size in body.free]
        if shaping and symbol in others:
            # It goes too, and may take the shape of its value until then.
            renamed[symbol] = fresh(substitute(symbol, sizes), term, *renamed.values())
        elif shaping and symbol.op != "index":
            raise Reshaped(shaping[0], symbol)
        elif shaping and symbol in body.free:
            # A free index is the same index as outside, with the same range.
            renamed[symbol] = symbol
    rest = [part for old, new in others.items() for part in (substitute(old, renamed), new)]
    return subs(substitute(body, renamed), *rest) if rest else substitute(body, renamed)


def _subs(*args: Term) -> Term:
    """Members are first replaced by new symbols, so that all replacements happen at once."""
    whole = resized(subs(*args))
    if whole.op != "subs":
        return whole
    body, replacements = lower(whole.args[0]), dict[Term, Term]()
    for target, value in _pairs(whole.args[1:]).items():
        if target.op == "member":
            stand_in = direction_like(target, body, *replacements, *whole.args[1:])
            body, target = _replace_member(body, target, stand_in), stand_in
        replacements[target] = lower(value)
    return substitute(body, replacements)


def _replace_member(term: Term, target: Term, value: Term) -> Term:
    """The term with the value in the place of a member, also where an index or a product only may reach it."""
    done: dict[Term, Term] = {}

    def visit(current: Term) -> Term:
        if owner(target) not in current.free:
            return current
        if current not in done:
            if is_occurrence(current, target):
                done[current] = at_member(current, target, value, current)
            elif current.op == "bind":
                bound, body = apart(current, target, value)
                done[current] = bind(bound, visit(body))
            else:
                done[current] = current.with_args(*[visit(arg) for arg in current.args])
        return done[current]

    return visit(term)


def _subs_shape(body: Term, *args: Term) -> Shape:
    sizes = {old: new for old, new in _pairs(args).items() if is_size(old)}
    kept = {symbol: symbol for side in shape(body) for symbol in side.free if symbol.op == "index"}
    height, width = (substitute(side, kept | sizes) for side in shape(body))
    return height, width


def listed_pairs(template: str, separator: str, count: int) -> str:
    """A template that shows each target in the place of K, and its value in the place of V."""
    return separator.join(template.replace("K", str(k)).replace("V", str(k + 1)) for k in range(1, count, 2))


subs = Op(
    "subs",
    "matrix|statement|subspace symbol|variable,matrix|family|chain*",
    lambda *args: "<0:a>.subs({" + listed_pairs("<K>: <V>", ", ", len(args)) + "})",
    sort="first",
    shape=_subs_shape,
    fits=lambda body, *args: [pair for old, new in _pairs(args).items() for pair in fits_as_value(old, new)],
    define=_subs,
    lowered=True,
)
"""The body, then each target followed by its value."""
