"""Stating a lemma, and turning its script into the file that the kernel reads."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

from proofcheck.core.kernel.axioms import AXIOMS
from proofcheck.core.kernel.formulas import Meter, all_of, implies, le
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import MOST_WORK, Context, check
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.lemmas import families
from proofcheck.lemmas.tactics import Proof, Script, Stuck
from proofcheck.prove.facts import supposing
from proofcheck.prove.storing import rows_of

_FOUNDATIONS = (
    "order",
    "scalars",
    "inverses",
    "semidefinite",
    "powers",
    "determinants",
    "ranks",
    "analysis",
    "eigenvectors",
    "eigenvalues",
    "singular_values",
    "norms",
    "logarithms",
    "places",
    "traces",
    "singular_vectors",
    "low_rank",
    "volumes",
    "entry_norms",
    "shares",
    "p_norms",
    "extremes",
    "spectral_mapping",
    "spectral_norm",
    "perturbation",
    "spectral_means",
    "slopes",
    "functions",
)
_PRESENT = sorted(module.name for module in iter_modules(families.__path__))
FAMILIES = (*_FOUNDATIONS, *[family for family in _PRESENT if family not in _FOUNDATIONS])
"""The modules of `families/`. A proof may cite the axioms, and the lemmas that come before it. A family needs a place
among the foundations only if another one cites it; the others follow in alphabetical order."""


class Lemma(NamedTuple):
    name: str
    family: str
    words: str
    premises: tuple[Term, ...]
    conclusion: Term
    where: Sequence[Term]
    script: Script

    @property
    def statement(self) -> Term:
        return implies(all_of(*self.premises), self.conclusion) if self.premises else self.conclusion


_stated: dict[str, Lemma] = {}


def lemma(words: str, *formulas: Term, where: Sequence[Term] = ()) -> Callable[[Script], None]:
    """State what a derivation calls it, the premises, and last the conclusion. The script's name is the lemma's.

    It is proved for all sizes from 0, and all places of eigenvalues and singular values that are in range. `where`
    has any further comparisons `a <= b` that its terms need.
    """

    def state(script: Script) -> None:
        # A trailing underscore keeps a name such as `log_` apart from the operation.
        name, family = script.__name__.removesuffix("_"), script.__module__.rpartition(".")[2]
        if name in _stated:
            raise ValueError(f"two lemmas are named {name}")
        _stated[name] = Lemma(name, family, words, formulas[:-1], formulas[-1], where, script)

    return state


def lemmas() -> dict[str, Lemma]:
    """All of them, each after those that it may cite."""
    import_module("proofcheck.core.kernel.function_axioms")
    for family in FAMILIES:
        import_module(f"proofcheck.lemmas.families.{family}")
    return dict(sorted(_stated.items(), key=lambda pair: FAMILIES.index(pair[1].family)))


def conditions(stated: Lemma) -> Term:
    """That no side of a matrix is negative, and that each place is in range."""
    parts = list(subterms(stated.statement))
    sides = [side for part in parts if part.op in ("var", "eye", "zeros") for side in part.args if side is not ONE]
    sides += [side for part in parts if part.op == "function" for side in part.args if side is not ONE]
    found = [*[le(0, side) for side in sides], *stated.where]
    algebra = Algebra(found, Meter(MOST_WORK))
    for part in parts:
        if part.op in ("eigenvalue", "sigma") and part.free <= stated.statement.free:
            matrix, place = part.args
            found += [le(1, place), *[le(place, side) for side in algebra.shape(matrix)]]
            algebra = Algebra(found, Meter(MOST_WORK))
    return all_of(*[condition for condition in dict.fromkeys(found) if condition.args[0] is not condition.args[1]])


def file_text(stated: Lemma) -> str:
    """Run the script. The lemmas that it cites must be stored already."""
    within = conditions(stated)
    context = Context((), Algebra((), Meter(10 * MOST_WORK))).assuming(within)
    context.typed(stated.statement)
    we = Proof(context.assuming(all_of(*stated.premises)) if stated.premises else context, stated.conclusion)
    fact = we.have(stated.conclusion, stated.script(we))
    fact = supposing(within, supposing(all_of(*stated.premises), fact) if stated.premises else fact)
    formula, names = implies(within, stated.statement), list(lemmas())
    if later := check(formula, fact.proof).cited - {*AXIOMS, *names[: names.index(stated.name)]}:
        raise Stuck(f"it cites {', '.join(sorted(later))}, which must come before it")
    fields = {"words": stated.words, "formula": rows_of(formula), "proof": rows_of(fact.proof)}
    lines = [f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in fields.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"
