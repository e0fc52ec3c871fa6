"""`subs`: values in the place of symbols, or of members of a family or a chain."""

from __future__ import annotations

from proofcheck.ops.calculus import direction_like
from proofcheck.ops.derivatives import at_member, is_occurrence, owner
from proofcheck.ops.registry import (
    Op,
    Shape,
    alike,
    columns,
    lower,
    rows,
)
from proofcheck.terms import (
    Term,
    apart,
    bind,
    is_size,
    rewrite,
    substitute,
)


def _sizes_replaced(term: Term) -> Term:
    """Sizes go in before derivatives are taken, since the rules rely on the ranges of the old ones."""
    if term.op != "subs":
        return term
    pairs = list(zip(term.args[1::2], term.args[2::2], strict=True))
    body = substitute(term.args[0], {old: new for old, new in pairs if is_size(old)})
    rest = [part for old, new in pairs if not is_size(old) for part in (old, new)]
    return subs(body, *rest) if rest else body


def _subs(body: Term, *pairs: Term) -> Term:
    """Members are first replaced by new symbols, so that all replacements happen at once."""
    whole = rewrite(subs(body, *pairs), _sizes_replaced)
    if whole.op != "subs":
        return whole
    body, pairs = lower(whole.args[0]), whole.args[1:]
    values = [lower(value) for value in pairs[1::2]]
    replacements: dict[Term, Term] = {}
    for target, value in zip(pairs[::2], values, strict=True):
        if target.op == "member":
            stand_in = direction_like(target, body, *replacements, *pairs)
            body, target = _replace_member(body, target, stand_in), stand_in
        replacements[target] = value
    return substitute(body, replacements)


def _replace_member(term: Term, target: Term, value: Term) -> Term:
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


def _subs_fit(body: Term, *pairs: Term) -> list[tuple[Term, Term]]:
    fits = []
    for target, value in zip(pairs[::2], pairs[1::2], strict=True):
        collections = target.op in ("family", "chain")
        fits += list(zip(target.args, value.args, strict=True)) if collections else alike(target, value)
    return [(left, right) for left, right in fits if left is not right]


def _subs_shape(body: Term, *pairs: Term) -> Shape:
    sizes = {old: new for old, new in zip(pairs[::2], pairs[1::2], strict=True) if old.op in ("dim", "index")}
    return substitute(rows(body), sizes), substitute(columns(body), sizes)


def _listed_pairs(template: str, separator: str, count: int) -> str:
    return separator.join(template.replace("K", str(k)).replace("V", str(k + 1)) for k in range(1, count, 2))


subs = Op(
    "subs",
    text=lambda *args: "<0:a>.subs({" + _listed_pairs("<K>: <V>", ", ", len(args)) + "})",
    latex=lambda *args: r"e;\left.<0:p>\right|_{" + _listed_pairs("<K> = <V>", r",\ ", len(args)) + "}",
    shape=_subs_shape,
    fits=_subs_fit,
    define=_subs,
    lowered=True,
)
"""The body, then each target followed by its value."""
