"""Bases that are not unique. A claim must hold for each choice, and one expression has one choice throughout."""

from proofcheck.core.lowering import CHOICES
from proofcheck.core.meaning.indexed import over
from proofcheck.core.meaning.logic import for_all, orthogonal
from proofcheck.core.meaning.spectra import top_left
from proofcheck.core.signature import Op, Unsupported, like_first, rows
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.symbols import depth_of, first_of, has_members, member, var
from proofcheck.core.terms import ONE, SYMBOLS, Term, bind, fingerprint, fresh, instantiate, node, rewrite
from proofcheck.core.terms import subterms

left_singular = Op(
    "left_singular",
    "matrix size",
    shape=lambda a, count: (rows(a), count),
    define=lambda a, count: top_left(a, count) @ basis_choice(a, count),
    lowered=True,
)
basis_choice = Op("basis_choice", "matrix size", internal=True, shape=lambda a, count: (count, count))
"""That turn. Once all substitutions are made, `turns` gives each expression a symbol of its own for it."""
free_choice = Op("free_choice", "matrix size size", internal=True, shape=lambda a, height, width: (height, width))
"""The same for the guide of a factor, which may be any matrix."""
chosen = Op("chosen", "variable", internal=True, shape=like_first, define=lambda turn: turn)
"""Such a symbol, which the user did not write."""


def _spelled_alike(term: Term) -> Term:
    """One term for all that differ only in how sizes are written and bound symbols named."""

    def rule(part: Term) -> Term:
        if part.op == "bind":
            symbol = fresh(node(part.args[0].op, *part.args[0].args, data=f"#{part.depth}"), part)
            return bind(symbol, instantiate(part, symbol))
        return canonical(part) if is_size(part) else part

    return rewrite(rewrite(term, lambda part: canonical(part) if is_size(part) else part), rule)


def _pattern(choice: Term) -> tuple[Term, Term] | None:
    """If just one member of a family or chain occurs: the term with a hole for its position, and that member."""
    users = [part for part in subterms(choice) if any(map(has_members, part.args)) or part.op == "nth_function"]
    if len(users) != 1 or users[0].op != "member":
        return None
    hole = member(users[0].args[0], -ONE)
    return rewrite(choice, lambda part: hole if part is users[0] else part), users[0]


def _patterns_under_binders(choices: dict[Term, Term], parts: list[Term]) -> set[Term]:
    """The patterns of the choices that vary with a bound symbol. Raises `Unsupported` if one has none."""
    patterns = set()
    for binder in (part for part in parts if part.op == "bind"):
        for choice in (part for part in subterms(binder) if part in choices and binder.args[0] in part.free):
            pattern = _pattern(choices[choice])
            if pattern is None or binder.args[0] in pattern[0].free:
                raise Unsupported(
                    "under a sum or a quantifier, a basis or a factor may vary only through one member F[i]"
                )
            patterns.add(pattern[0])
    return patterns


def _symbol_for(key: Term, like: Term | None, taken: list[Term]) -> tuple[Term, Term]:
    """A new matrix, or a family numbered like another, whose name no symbol has; and that it is orthogonal."""
    name, sides = f"basis_{fingerprint(top_left(*key.args))[:6]}", (key.args[1], key.args[-1])
    if like is None:
        matrix = fresh(var(name, *sides), *taken)
        return matrix, orthogonal(matrix)
    family = fresh(node("sequence" if like.op == "sequence" else "family", depth_of(like), *sides, data=name), *taken)
    return family, for_all(over("l", first_of(like), depth_of(like), lambda at: orthogonal(member(family, at)), *taken))


def turns(parts: list[Term]) -> tuple[dict[Term, Term], list[Term]]:
    """For each choice among all the parts of a claim, a matrix that only the same expression shares; and that the
    turns are orthogonal. Under a sum, the expression is another at each index, and so gets a family."""
    choices = {part: _spelled_alike(part) for part in parts if part.op in CHOICES}
    patterns, taken = _patterns_under_binders(choices, parts), [part for part in parts if part.op in SYMBOLS]
    symbols: dict[Term, tuple[Term, Term]] = {}
    found = {}
    for choice, key in choices.items():
        pattern = _pattern(key)
        key, varying = pattern if pattern and pattern[0] in patterns else (key, None)
        if key not in symbols:
            symbols[key] = _symbol_for(key, varying and varying.args[0], taken)
            taken.append(symbols[key][0])
        found[choice] = chosen(member(symbols[key][0], varying.args[1]) if varying else symbols[key][0])
    return found, [orthogonality for key, (_, orthogonality) in symbols.items() if key.op == "basis_choice"]
