"""Telling parameters, such as a step size, from unknowns, such as the value of a function or an inner product."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from proofcheck.core.kernel.formulas import RELATIONS, gap
from proofcheck.core.kernel.normal import INVARIANTS, Algebra
from proofcheck.core.kernel.words import SCALAR, Monomial, Number
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.prove.polynomials import base_and_count, product_of
from proofcheck.prove.scope import Scope

_UNKNOWN = frozenset({"loop", "call", "project", "prox", "some_subgradient", "max"})
_SYMBOLS = ("var", "member")


class Product(NamedTuple):
    """A monomial of the kernel, in which each sum counts as an atom or as the vector."""

    coefficient: Number
    atoms: Counter[Term]
    vector: Term | None


def products(algebra: Algebra, term: Term) -> Iterator[Product]:
    """The summands of the normal form."""
    poly = algebra.normal(term)
    for monomial, coefficient in poly.terms.items():
        atoms, vector = Counter[Term](), None
        for part in _independent_parts(monomial):
            if part.word:
                vector = algebra.tidy(algebra.monomial_term(part, poly.rows)) if part.bound else product_of(part.word)
            elif part.bound:
                atoms[algebra.tidy(algebra.monomial_term(part, ONE))] += 1
            else:
                atoms.update(dict([base_and_count(*part.scalars[0])]))
        if vector is None and poly.shape != SCALAR:
            vector = product_of((), poly.rows)
        yield Product(coefficient, atoms, vector)


def _independent_parts(monomial: Monomial) -> list[Monomial]:
    """Factors that share no bound index."""
    parts = [Monomial((), (pair,)) for pair in monomial.scalars]
    parts += [Monomial(word=monomial.word)] if monomial.word else []
    for index in reversed(monomial.bound):
        inside = [part for part in parts if _mentions(part, index)]
        bound = tuple(each for each in monomial.bound if each is index or any(each in part.bound for part in inside))
        scalars = tuple(pair for part in inside for pair in part.scalars)
        word = tuple(letter for part in inside for letter in part.word)
        parts = [*[part for part in parts if part not in inside], Monomial(bound, scalars, word)]
    return parts


def _mentions(monomial: Monomial, index: Term) -> bool:
    return any(index in term.free for term in (*monomial.bound, *monomial.word, *dict(monomial.scalars)))


def is_root(atom: Term) -> bool:
    """Whether it is the nonnegative root of something, as a norm or an absolute value is."""
    return atom.op in ("sqrt", "abs")


class Roles:
    """Which atoms are parameters. Multipliers may depend on those, and on no others."""

    def __init__(self, scope: Scope, formulas: Iterable[Term]) -> None:
        self._algebra = scope.algebra
        self._chosen: dict[Term, bool] = {}
        parts, relations, points = list(subterms(*formulas)), list[list[Product]](), list[Product]()
        for part in parts:
            with scope.tentatively():
                if part.op in RELATIONS:
                    relations.append(list(products(scope.algebra, gap(part))))
                elif part.op in ("call", "project", "prox"):
                    points += products(scope.algebra, part.args[1])
        for point in points:
            if point.vector is None and point.atoms.total() == 1 and next(iter(point.atoms)).op in _SYMBOLS:
                self._chosen[next(iter(point.atoms))] = False
        for summand in [*points, *[summand for relation in relations for summand in relation]]:
            self._choose_coefficients(summand)
        constants = [part.args[-1] for part in parts if part.op in ("smooth", "strongly_convex", "lipschitz", "prox")]
        steps = [atom for point in points if point.vector for atom in point.atoms]
        self._choose_states(relations)
        self._choose_levels(relations, set(subterms(*constants, *steps)))

    def is_parameter(self, atom: Term) -> bool:
        if atom not in self._chosen:
            if atom.op in ("sqrt", "abs", "sign", "exp", "log"):
                inner = [each for summand in products(self._algebra, atom.args[0]) for each in summand.atoms]
                self._chosen[atom] = all(map(self.is_parameter, inner))
            else:
                self._chosen[atom] = atom.op in INVARIANTS or not any(part.op in _UNKNOWN for part in subterms(atom))
        return self._chosen[atom]

    def _choose_coefficients(self, summand: Product) -> None:
        """What divides, or stands before a vector or an inner product, is a parameter: as in a normalised step."""
        scales = summand.vector is not None or any(atom.op == "loop" for atom in summand.atoms)
        for atom in summand.atoms:
            if atom.op == "inv":
                below = [each for part in products(self._algebra, atom.args[0]) for each in part.atoms]
                self._chosen |= dict.fromkeys([atom, *below], True)
            elif scales and atom.op != "loop":
                self._chosen[atom] = True

    def _choose_states(self, relations: list[list[Product]]) -> None:
        """The members of a scalar sequence are unknowns, if a relation has two and all are linear in them."""
        states = set[Term]()
        for relation in relations:
            named = {atom for summand in relation for atom in summand.atoms if atom.op == "member"}
            states |= {sequence for sequence, count in Counter(each.args[0] for each in named).items() if count > 1}
        summands = [summand for relation in relations for summand in relation]
        uses = [[atom for atom in each.atoms.elements() if not states.isdisjoint(atom.free)] for each in summands]
        if all(len(atoms) <= 1 and all(atom.op == "member" for atom in atoms) for atoms in uses):
            self._chosen |= {atom: False for atoms in uses for atom in atoms}

    def _choose_levels(self, relations: list[list[Product]], nonlinear: set[Term]) -> None:
        """A symbol that is only ever added to unknowns, as the least value of a function is, is an unknown too."""
        beside_unknowns = set[Term]()
        for relation in relations:
            unknowns = {atom for summand in relation for atom in summand.atoms if not self.is_parameter(atom)}
            for summand in relation:
                is_linear = summand.vector is None and unknowns.isdisjoint(summand.atoms)
                for atom, count in summand.atoms.items():
                    if atom.op not in _SYMBOLS or count > 1 or not is_linear or any(map(is_root, unknowns)):
                        nonlinear.update(subterms(atom))
                    elif unknowns:
                        beside_unknowns.add(atom)
        levels = beside_unknowns - nonlinear
        shared = [levels.intersection(summand.atoms) for relation in relations for summand in relation]
        self._chosen |= dict.fromkeys(levels.difference(*[group for group in shared if len(group) > 1]), False)
