"""Trying the forms that the names may have, the likeliest first, until the shapes fit."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, count, islice, product

from proofcheck.core.sizes import canonical
from proofcheck.core.terms import Term, node, substitute, subterms
from proofcheck.language.inference.forms import Form, Symbols, without_unknowns
from proofcheck.language.inference.solving import Solution, first_misfit
from proofcheck.language.slips import Slip
from proofcheck.semantics.shapes import Misfit

_MOST_CHOICES = 256
"""All choices for eight names with two forms each."""
_USUAL_SIZES = "mnpqrdkh"


@dataclass(frozen=True)
class Inferred:
    terms: Sequence[Term]
    """What `build` made of the solved sizes."""
    symbols: Symbols
    misfit: Misfit | None
    """If no choice fits, the terms are those of the likeliest, and this is the first of their parts that does not."""
    needs_size_one: bool
    """Whether it does not fit, and a size of 1 would have helped."""


def infer(
    build: Callable[[Symbols], Sequence[Term]],
    forms: Mapping[str, Sequence[Form]],
    stated: Mapping[str, Sequence[Term]] | None = None,
    side_names: Collection[str] = (),
) -> Inferred:
    """Raises the slip of the likeliest choice, if `build` rejects them all.

    `forms` has the likeliest form of each name first. `stated` gives the sides of those names that have known ones.
    `side_names` are those of the names that are sizes and may also name an inferred side, as `n` does in `a ** n`.
    """
    stated = stated or {}
    slips: list[Slip] = []
    attempts: list[tuple[Symbols, Solution, Sequence[Term]]] = []
    is_complete = False
    for choice in islice(_choices(forms), _MOST_CHOICES):
        try:
            symbols = Symbols(choice, stated, {})
            terms = build(symbols)
        except Slip as slip:
            slips.append(slip)
            continue
        solution = Solution(list(symbols.sizes.values()))
        attempts.append((symbols, solution, terms))
        if is_complete := solution.fit(terms):
            del attempts[:-1]
            break
    if not attempts:
        raise Slip(without_unknowns(slips[0].cause), slips[0].span)

    symbols, solution, built = attempts[0]
    ends = {solution.value_of(x.args[0]) for x in subterms(*built) if x.op in ("sequence", "random_sequence")}
    sides = [unknown for unknown in solution.still_free if unknown not in ends]
    horizons = [unknown for unknown in solution.still_free if unknown in ends]
    names = [
        *zip(sides, size_names(len(sides), forms.keys() - side_names, side_names), strict=False),
        *zip(horizons, horizon_names(forms), strict=False),
    ]
    named = {unknown: node("dim", data=name) for unknown, name in names}
    sizes = {key: canonical(substitute(solution.value_of(size), named)) for key, size in symbols.sizes.items()}
    solved = Symbols(symbols.forms, stated, sizes)
    terms = build(solved)
    if is_complete:
        return Inferred(terms, solved, None, needs_size_one=False)
    return Inferred(terms, solved, first_misfit(terms), needs_size_one=solution.met_size_one)


def _choices(forms: Mapping[str, Sequence[Form]]) -> Iterator[dict[str, Form]]:
    """By the number of names that do not have their likeliest form."""
    likeliest = {name: options[0] for name, options in forms.items()}
    doubtful = [name for name, options in forms.items() if len(options) > 1]
    for departures in range(len(doubtful) + 1):
        for names in combinations(doubtful, departures):
            for others in product(*[forms[name][1:] for name in names]):
                yield likeliest | dict(zip(names, others, strict=True))


def horizon_names(taken: Collection[str]) -> Iterator[str]:
    """For the last positions of sequences."""
    return (name for name in chain("TKN", (f"T{number}" for number in count(1))) if name not in taken)


def size_names(wanted: int, taken: Collection[str], mentioned: Collection[str]) -> Iterator[str]:
    """As in papers: `m x n`, but a single size is `n`, unless the formula mentions only `m`."""
    first = "n" if wanted == 1 and set(mentioned) != {"m"} else "m"
    names = chain(first, _USUAL_SIZES.replace(first, ""), (f"n{number}" for number in count(1)))
    return (name for name in names if name not in taken)
