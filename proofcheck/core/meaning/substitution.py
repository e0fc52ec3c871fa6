"""`subs`: values in the place of symbols, or of members of a family or a chain. It is textual."""

from proofcheck.core.lowering import resized, subs_pairs
from proofcheck.core.meaning.calculus import direction_like
from proofcheck.core.meaning.derivatives import at_member, is_occurrence
from proofcheck.core.signature import Op, Shape, Unsupported, lower, shape
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import OUTCOME, fits_as_value, is_random, is_value_for, owner
from proofcheck.core.terms import Term, apart, bind, substitute


def _subs(*args: Term) -> Term:
    """Members are first replaced by new symbols, so that all replacements happen at once."""
    whole = resized(subs(*args))
    if whole.op != "subs":
        return whole
    body, pairs = whole.args[0], subs_pairs(whole.args[1:])
    written_out = {old: new for old, new in pairs.items() if old.op == "function" and new.op != "function"}
    if written_out:
        # The derivatives of such a function are taken in lowering, so it goes in before that, and by itself.
        if any(owner(old) in new.free for old in pairs for new in written_out.values()):
            raise Unsupported("a function that replaces another mentions what the same subs replaces; use two")
        body = substitute(body, written_out)
    body, replacements = lower(body), dict[Term, Term]()
    for target, value in pairs.items():
        if target.op == "member":
            stand_in = direction_like(target, body, *replacements, *whole.args[1:])
            body, target = _replace_member(body, target, stand_in), stand_in
        replacements[target] = lower(value)
    if any(is_random(target) or OUTCOME in value.free for target, value in replacements.items()):
        from proofcheck.core.meaning.chance import substituted_textually

        return substituted_textually(body, replacements)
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
    sizes = {old: new for old, new in subs_pairs(args).items() if is_size(old)}
    kept = {symbol: symbol for side in shape(body) for symbol in side.free if symbol.op == "index"}
    height, width = (substitute(side, kept | sizes) for side in shape(body))
    return height, width


def listed_pairs(template: str, separator: str, count: int) -> str:
    """A template that shows each target in the place of K, and its value in the place of V."""
    return separator.join(template.replace("K", str(k)).replace("V", str(k + 1)) for k in range(1, count, 2))


subs = Op(
    "subs",
    "matrix|statement|subspace symbol|variable,any*",
    lambda *args: "<0:a>.subs({" + listed_pairs("<K>: <V>", ", ", len(args)) + "})",
    sort="first",
    written=lambda body, *args: all(map(is_value_for, args[::2], args[1::2])),
    shape=_subs_shape,
    fits=lambda body, *args: [pair for old, new in subs_pairs(args).items() for pair in fits_as_value(old, new)],
    define=_subs,
    lowered=True,
)
"""The body, then each target followed by its value."""
