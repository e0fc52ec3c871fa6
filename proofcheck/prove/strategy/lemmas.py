"""What a claim names in `uses`: proved claims and shipped lemmas, taken where their terms match those of the goal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from proofcheck.budgets.guided import Guidance
from proofcheck.budgets.prover import LemmaMatching
from proofcheck.core.elaboration import translated
from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.kernel.formulas import RELATIONS, TRUE, conjuncts, extent, implies, is_negation, same
from proofcheck.core.kernel.members import at_members
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.lowering import Sequent, resized
from proofcheck.core.signature import Unsupported, lower, sort_of
from proofcheck.core.sizes import is_size
from proofcheck.core.spelling_out import spelled_out
from proofcheck.core.symbols import has_matrices, has_model, kind_of
from proofcheck.core.terms import (
    ONE,
    SYMBOLS,
    ZERO,
    Term,
    bind,
    free_symbols,
    fresh,
    instantiate,
    memoised,
    node,
    require,
    substitute,
    subterms,
)
from proofcheck.language.claims import Citation
from proofcheck.prove.facts import Fact, generalised, total
from proofcheck.prove.kinds import is_free_size, is_index, is_matrix_symbol
from proofcheck.prove.scope import Scope

Values = dict[Term, Term]
"""What stands for each symbol of a lemma."""

_TOO_COMMON = frozenset({*SYMBOLS, "bind", "add", "neg", "mul"})
"""A term with one of these on top would match almost anywhere."""


class Lemma(NamedTuple):
    formula: Term
    closed: Fact
    """That it holds for all values of its free symbols, in the order of `free_symbols`."""

    @staticmethod
    @lru_cache(maxsize=256)  # While its proof lives, the kernel remembers that it has checked it.
    def proved(fact: Fact) -> Lemma:
        closed = fact
        for symbol in reversed(free_symbols(fact.formula)):
            closed = generalised(symbol, closed)
        return Lemma(fact.formula, Fact(closed.formula, node("closed", closed.proof)))


class _Patterns(NamedTuple):
    """What to look for in a claim."""

    main: list[Term]
    spare: list[Term]
    """These are looked for only to give a value to a matrix that has none yet."""


class _Match(NamedTuple):
    score: int
    """The depths of the lemma's terms that were matched, added up."""
    values: Values


def instances(scope: Scope, lemma: Lemma, claim: Term, *, as_it_stands: bool) -> list[Fact]:
    """The lemma at its own symbols, if the scope has them, and at its best matches with the claim."""
    symbols = free_symbols(lemma.formula)
    closed = lemma.closed
    most = LemmaMatching.MOST_INSTANCES
    if as_it_stands:
        most = 1 if lemma.formula.free <= scope.symbols else LemmaMatching.INSTANCES_AT_FIRST
    matches = [{}, *best_matches(scope, lemma.formula, claim)]

    def first(count: int, points: list[Term]) -> list[Fact]:
        found: dict[Term, Fact] = {}
        for values in matches:
            with scope.tentatively():
                if len(found) < count and (fact := _at_values(scope, closed, symbols, values, points)):
                    found.setdefault(fact.formula, fact)
        return list(found.values())

    points = [] if as_it_stands else _points(lemma.formula)
    return first(most, []) + (first(LemmaMatching.INSTANCES_AT_ALL_POINTS, points) if points else [])


def instances_toward(scope: Scope, claim: Term, lemma: Lemma) -> list[Fact]:
    """For a goal and what is known, as one conjunction: first the instances that conclude the goal, then the others.

    They may match under a sum or a quantifier, and then hold at each value of its index.
    """
    symbols, patterns = free_symbols(lemma.formula), _patterns_with_spares(lemma.formula)
    found, matches = dict[Term, Fact](), list[Values]()
    for conclusion in conjuncts(lemma.formula.args[1]):
        values = Values()
        if not clause_of(conclusion) and _match(scope, conclusion, claim.args[0], values):
            is_complete = values.keys() >= set(filter(has_matrices, symbols))
            matches += [values] if is_complete else _good_matches(scope, patterns, claim, values)
    matches += [{}] if lemma.formula.free <= scope.symbols else []
    matches += _good_matches(scope, patterns, claim, {})
    for values in matches or [{}]:
        if len(found) == LemmaMatching.MOST_INSTANCES:
            break
        with scope.tentatively():
            if fact := _at_values(scope, lemma.closed, symbols, values, []):
                found.setdefault(fact.formula, fact)
    return list(found.values())


def _good_matches(scope: Scope, patterns: _Patterns, claim: Term, given: Values) -> list[Values]:
    """The matches that are nearly as good as the best. Those that give two symbols one value mostly say nothing."""

    def repeats(values: Values) -> int:
        own = [value for symbol, value in values.items() if is_index(symbol) or has_matrices(symbol)]
        return len(own) - len(set(own))

    scored = _matches(scope, patterns, claim, given, is_guided=True)
    return sorted((values for score, values in scored if score >= Guidance.LEAST_SCORE * scored[0].score), key=repeats)


def taken_at(scope: Scope, universal: Fact, value: Term) -> Fact:
    """A universal statement at a value. Raises `Rejected` unless that fits, without replaying the fact's proof."""
    (binder,) = universal.formula.args
    if sort_of(value) == "members":
        formula = at_members(scope.algebra, scope.context.assumptions, binder, value)
        return Fact(formula, node("at", universal.proof, value))
    require(scope.algebra.may_stand_for(binder.args[0], value), "a value does not fit its symbol")
    scope.spend(extent(binder) // 16)
    return universal.at(value)


def _points(lemma: Term) -> list[Term]:
    """The few vectors at which it applies a function or a set, unless it says more of them, as of a minimiser."""
    maps = [term for term in subterms(lemma) if term.op in ("call", "project", "prox")]
    singled_out = [part for part in conjuncts(lemma.args[0]) if part.op == "for_all"]
    points = [
        symbol
        for symbol in free_symbols(lemma)
        if is_matrix_symbol(symbol) and symbol.args != (ONE, ONE) and any(symbol in term.free for term in maps)
    ]
    points = [point for point in points if all(point not in part.free for part in singled_out)]
    return points if len(points) <= LemmaMatching.MOST_POINTS else []


def _at_values(scope: Scope, closed: Fact, symbols: list[Term], values: Values, points: list[Term]) -> Fact | None:
    """A symbol without a value stands for itself. The points, and indices that the goal lacks, stay quantified."""
    used = [value for symbol, value in values.items() if symbol in symbols and symbol not in points]
    fact, quantified = closed, _bound_indices(scope, *used)
    for symbol in symbols:
        value = values.get(symbol, symbol)
        if symbol in points or (symbol not in values and is_index(symbol) and symbol not in scope.symbols):
            value = fresh(fact.formula.args[0].args[0], *scope.symbols, *quantified)
            quantified.append(value)
        elif not value.free <= scope.symbols.union(quantified):
            return None
        fact = taken_at(scope, fact, value)
    for index in reversed(quantified):
        fact = generalised(index, fact)
    return fact


def _bound_indices(scope: Scope, *terms: Term) -> list[Term]:
    return [symbol for symbol in free_symbols(*terms) if is_index(symbol) and symbol not in scope.symbols]


def cited_instances(scope: Scope, claim: Term, citation: Citation) -> list[Fact]:
    """An axiom or a shipped lemma at the values that the citation gives, and its best matches for the other letters."""
    cited, given = theorem(citation.name), Values()
    assert isinstance(cited.statement, Term)
    for letter, value in citation.values:
        try:
            term = translated(lower(resized(spelled_out(Sequent(value)).statement)))
        except Unsupported:
            return []
        # One line of a derivation may lack a symbol that the whole claim has.
        if not (term.free <= scope.symbols and _match(scope, letter, term, given)):
            return []
    has_premises = cited.statement.op == "implies" and not is_negation(cited.statement)
    known, wanted = cited.statement.args if has_premises else (TRUE, cited.statement)
    patterns = dict.fromkeys(pattern for part in conjuncts(wanted) for pattern in _patterns(implies(known, part)).main)
    found: dict[Term, Fact] = {}
    for values in [given, *[match.values for match in _matches(scope, _Patterns(list(patterns), []), claim, given)]]:
        if len(found) < LemmaMatching.MOST_INSTANCES and values.keys() >= set(cited.parameters):
            with scope.tentatively():
                arguments = [values[letter] for letter in cited.parameters]
                fact = scope.theorem(citation.name, *arguments)
                for index in reversed(_bound_indices(scope, *arguments)):
                    fact = generalised(index, fact)
                found.setdefault(fact.formula, fact)
    return list(found.values())


def best_matches(scope: Scope, lemma: Term, claim: Term) -> list[Values]:
    """Values for the symbols of a lemma's formula that make its terms those of the claim; the best first."""
    return [match.values for match in _matches(scope, _patterns(lemma), claim, {})]


def _matches(scope: Scope, patterns: _Patterns, claim: Term, given: Values, *, is_guided: bool = False) -> list[_Match]:
    """The given values and more, that make as many of the patterns as possible terms of the claim; the best first."""
    most = Guidance.MOST_PARTIAL_MATCHES if is_guided else LemmaMatching.MOST_PARTIAL_MATCHES
    # A lemma about a function serves each step of a method, and each function of a family.
    any_index = is_guided or any(map(has_model, free_symbols(*patterns.main)))
    symbols = scope.symbols.union(_bound_indices(scope, *subterms(claim)) if any_index else [])
    targets: dict[str, list[Term]] = defaultdict(list)
    for term in subterms(claim):
        if term.free <= symbols:
            targets[term.op].append(term)
    matches = [_Match(0, given)]
    for pattern in [*patterns.main, *patterns.spare]:
        matrices = set(filter(has_matrices, pattern.free))
        is_spare = pattern in patterns.spare
        lacking = [match for match in matches if not is_spare or (match.score and not matrices <= match.values.keys())]
        alike = dict.fromkeys(targets[pattern.op], Values())
        if len(lacking) > 1:
            scope.spend(len(alike))
            alike = _with_their_matrices(scope, pattern, alike)
        for score, values in lacking:
            scope.spend(len(alike))
            for target, own in alike.items():
                agrees = all(values.get(symbol, value) is value for symbol, value in own.items())
                if agrees and _may_match(pattern, target) and _match(scope, pattern, target, more := dict(values)):
                    matches.append(_Match(score + pattern.depth, more))
        best: dict[frozenset[tuple[Term, Term]], _Match] = {}
        for match in sorted(matches, key=lambda match: -match.score):
            best.setdefault(frozenset(match.values.items()), match)
        matches = list(best.values())[:most]
    return [match for match in matches if match.score]


def _with_their_matrices(scope: Scope, pattern: Term, targets: Iterable[Term]) -> dict[Term, Values]:
    """The targets that the pattern matches by itself, each with the values that any such match gives its matrices."""
    found = {}
    for target in targets:
        if _may_match(pattern, target) and _match(scope, pattern, target, values := Values()):
            found[target] = {x: value for x, value in values.items() if is_matrix_symbol(x) and not is_size(value)}
    return found


@lru_cache(maxsize=65536)
def _may_match(pattern: Term, target: Term) -> bool:
    """By their operations alone, which is quick, and the same in every scope."""
    if pattern.op in SYMBOLS or pattern.op == "member" or (pattern.op == "neg" and target.op == "number"):
        return True
    if pattern.op == "number" or (pattern.op == "add" and is_size(pattern) and is_size(target)):
        return pattern.op == "add" or pattern is target
    is_alike = pattern.op == target.op and len(pattern.args) == len(target.args)
    return is_alike and all(map(_may_match, pattern.args, target.args))


@memoised
def _patterns_with_spares(lemma: Term) -> _Patterns:
    return _patterns(lemma, with_spares=True)


def _patterns(lemma: Term, *, with_spares: bool = False) -> _Patterns:
    """The lemma's hypotheses, and the deepest terms of its statement."""
    known, wanted = lemma.args
    hypotheses = [part for part in conjuncts(known) if part.free]
    relations = [part for part in subterms(conjuncts(wanted)[-1]) if part.op in RELATIONS]
    terms = [term for term in subterms(*relations) if term.op not in _TOO_COMMON and not is_size(term) and term.free]
    terms.sort(key=lambda term: -term.depth)
    main = hypotheses[: LemmaMatching.MOST_HYPOTHESES] + terms[: LemmaMatching.MOST_TERMS]
    return _Patterns(main, [part for part in (*hypotheses, *terms) if with_spares and part not in main])


def _match(scope: Scope, pattern: Term, target: Term, values: Values) -> bool:
    """Whether the pattern becomes the target, as written, for some values of its symbols. Those are added."""
    if pattern in values:
        value = values[pattern]
        return value is target or (is_size(target) and is_size(value) and scope.sizes.canonical(value - target) is ZERO)
    if is_free_size(pattern) or is_index(pattern):
        values[pattern] = target
        return is_size(target)
    if pattern.op == "add" and is_size(pattern) and is_size(target):
        return _match_size(scope, pattern, target, values)
    if is_matrix_symbol(pattern):
        values[pattern] = target
        return _match_shape(scope, pattern, target, values)
    if pattern.op == "function":
        values[pattern] = target
        return sort_of(target) == "function" and _match_sides(scope, kind_of(pattern).fits(pattern, target), values)
    if pattern.op == "neg" and target.op == "number":
        return _match(scope, pattern.args[0], -target, values)
    if pattern.op == "member" and (fits := _match_table(scope, pattern, target, values)) is not None:
        return fits
    if pattern.op != target.op or len(pattern.args) != len(target.args):
        return False
    if pattern.op == "number":
        return pattern is target
    if pattern.op == "bind":
        return _match_binder(scope, pattern, target, values)
    if pattern.op in SYMBOLS:
        values[pattern] = target
    return all(_match(scope, part, other, values) for part, other in zip(pattern.args, target.args, strict=True))


def _match_size(scope: Scope, pattern: Term, target: Term, values: Values) -> bool:
    """A sum of sizes is matched by its value. It is solved for one unknown summand, and leaves more to other terms."""
    unknown = [term for term in pattern.args if not term.free <= values.keys()]
    if len(unknown) > 1:
        return True
    known = [substitute(term, values) for term in pattern.args if term not in unknown]
    rest = scope.sizes.canonical(target - total([ZERO, *known]))
    return _match(scope, unknown[0], rest, values) if unknown else rest is ZERO


def _match_table(scope: Scope, pattern: Term, target: Term, values: Values) -> bool | None:
    """A member F[i] matches any term of the index that i stands for. None where that is no more than a member."""
    family, position = pattern.args
    index, table = values.get(position), values.get(family)
    if family.op == "chain" or index is None:
        return None
    if table is not None:
        return same(instantiate(table.args[0], index), target, scope.search.meter) if table.op == "tabulated" else None
    if not is_index(index) or index not in target.free or (target.op == "member" and target.args[1] is index):
        return None
    values[family] = node("tabulated", bind(index, target))
    return _match_sides(
        scope, zip(family.args, (index.args[1], *scope.algebra.judged_shape(target)), strict=True), values
    )


def _match_shape(scope: Scope, symbol: Term, target: Term, values: Values) -> bool:
    """Match those sides of a matrix symbol that are plain sizes. The kernel checks the others later."""
    with scope.tentatively():
        return _match_sides(scope, zip(symbol.args, scope.algebra.shape(target), strict=True), values)
    return False


def _match_sides(scope: Scope, sides: Iterable[tuple[Term, Term]], values: Values) -> bool:
    return all(_match(scope, side, found, values) for side, found in sides if is_free_size(side))


def _match_binder(scope: Scope, pattern: Term, target: Term, values: Values) -> bool:
    """Match the ranges, and then the bodies with one bound symbol for the other."""
    (own, body), (other, other_body) = pattern.args, target.args
    if not all(_match(scope, end, other_end, values) for end, other_end in zip(own.args, other.args, strict=False)):
        return False
    inner = values | {own: other}
    is_match = _match(scope, body, other_body, inner)
    values |= {symbol: value for symbol, value in inner.items() if symbol is not own}
    return is_match
