"""Which random symbols a term draws from, and the premises under which sources contain each other or lie apart."""

from collections.abc import Iterable
from functools import reduce
from itertools import permutations
from typing import NamedTuple

from proofcheck.core.kernel.formulas import FALSE, TRUE, all_of, conjuncts, eq, for_all, le, lt, not_, or_
from proofcheck.core.meaning.chance import NOTHING, leaves
from proofcheck.core.symbols import depth_of, first_of
from proofcheck.core.terms import Term, apart, bind, require

_OF_MEMBERS = ("independent_members", "iid")


class Use(NamedTuple):
    source: Term
    indices: tuple[Term, ...] = ()
    """The bound indices above it, from the outermost."""


def uses(binder: Term, *avoid: Term) -> list[Use]:
    """The sources that settle the value of the body at its outcome. No index is named as a symbol of `avoid` is."""
    outcome, body = binder.args
    found: dict[Use, None] = {}
    seen: set[tuple[Term, tuple[Term, ...]]] = set()

    def visit(term: Term, indices: tuple[Term, ...]) -> None:
        if outcome not in term.free or (term, indices) in seen:
            return
        seen.add((term, indices))
        require(term is not outcome, "an outcome stands where nothing is drawn")
        if term.op in ("drawn", "knowing"):
            sources = term.args[:1] if term.op == "drawn" else term.args[1:]
            found.update({Use(source, indices): None for source in leaves(*sources)})
        elif term.op == "bind":
            symbol, inside = apart(term, binder, *indices, *avoid)
            visit(inside, (*indices, symbol) if symbol.op == "index" else indices)
        else:
            for arg in term.args:
                visit(arg, indices)

    visit(body, ())
    return list(found)


def known_sources(known: Term) -> list[Term]:
    require(known is NOTHING or known.op == "knowing", "an axiom needs to see what is known")
    return list(leaves(*known.args[1:]))


def contained(used: Iterable[Use], sources: list[Term]) -> list[Term]:
    """Premises under which each use is among the sources."""
    return _needed(_at_each(use.indices, _among(use.source, sources)) for use in used)


def separated(law: Term, left: list[Use], right: list[Use]) -> list[Term]:
    """Premises under which the law makes all on the left independent of all on the right. Their indices must differ.

    The law may be a conjunction: `independent(...)`, and then that the members of some of its families are.
    """
    first, *finer = conjuncts(law)
    require(first.op in ("independent", *_OF_MEMBERS), "a statement says nothing of independence")
    for other in finer:
        splits_a_group = first.op == "independent" and other.op in _OF_MEMBERS and other.args[0] in leaves(*first.args)
        require(splits_a_group, "a further law must be about the members of a family that the first one names")

    def lie_apart(a: Term, b: Term) -> Term:
        return _any_of(
            (_other_members if each.op in _OF_MEMBERS else _in_two_groups)(each, a, b) for each in (first, *finer)
        )

    return _needed(_at_each(a.indices + b.indices, lie_apart(a.source, b.source)) for a in left for b in right)


def _owner(source: Term) -> Term:
    return source.args[0] if source.op in ("nth_random", "upto") else source


def _last(source: Term) -> Term:
    """The last position among the members that the source has."""
    return depth_of(source) if source is _owner(source) else source.args[1]


def _within(small: Term, large: Term) -> Term:
    if small is large or _owner(small) is large:
        return TRUE
    if _owner(small) is not _owner(large):
        return FALSE
    if large.op == "upto":
        return le(_last(small), _last(large))
    if small.op == "nth_random":
        return eq(_last(small), _last(large))
    return all_of(le(_last(small), _last(large)), eq(_last(large), first_of(_owner(large))))


def _among(source: Term, sources: Iterable[Term]) -> Term:
    return _any_of(_within(source, other) for other in sources)


def _in_two_groups(law: Term, a: Term, b: Term) -> Term:
    """A source in two groups is constant, so it is enough to set the uses apart pair by pair."""
    ways = [(_among(a, leaves(first)), _among(b, leaves(second))) for first, second in permutations(law.args, 2)]
    return _any_of(all_of(*[part for part in way if part is not TRUE]) for way in ways if FALSE not in way)


def _other_members(law: Term, a: Term, b: Term) -> Term:
    if not (_owner(a) is _owner(b) is law.args[0]):
        return FALSE
    if a.op == b.op == "nth_random":
        return not_(eq(_last(a), _last(b)))
    earlier, later = (b, a) if a.op == "nth_random" else (a, b)
    return lt(_last(earlier), _last(later)) if later.op == "nth_random" else FALSE


def _any_of(formulas: Iterable[Term]) -> Term:
    ways = [formula for formula in dict.fromkeys(formulas) if formula is not FALSE]
    return TRUE if TRUE in ways else reduce(lambda rest, way: or_(way, rest), reversed(ways)) if ways else FALSE


def _at_each(indices: tuple[Term, ...], formula: Term) -> Term:
    for index in reversed(indices):
        formula = for_all(bind(index, formula)) if index in formula.free else formula
    return formula


def _needed(premises: Iterable[Term]) -> list[Term]:
    found = [premise for premise in dict.fromkeys(premises) if premise is not TRUE]
    require(FALSE not in found, "a term draws from a source that the step does not allow")
    return found
