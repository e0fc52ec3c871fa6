"""From a claim as it was written to the formula that the kernel must see proved.

The formula says: if the hypotheses are true and the statement's side conditions hold, then its shapes fit, its indices
are in range, the matrices that must be symmetric are, and it holds. So what would make a claim malformed is proved,
never assumed. The kernel has two truth values and a value for every term; `read` accounts for the third, undefined.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import Flag, auto
from typing import NamedTuple

from proofcheck.core.conditions import AT_ZERO, stated_conditions
from proofcheck.core.kernel.formulas import TRUE, Meter, all_of, conjuncts, eq, for_all, implies, invertible
from proofcheck.core.kernel.formulas import le, lt, nonzero, not_, or_
from proofcheck.core.kernel.size_solver import SizeSolver, clause_of
from proofcheck.core.lowering import Sequent, completed, resized
from proofcheck.core.meaning.logic import GUARDS, SIGNS
from proofcheck.core.signature import OPS, Unsupported, lower, shape, unfold
from proofcheck.core.sizes import known_nonnegative, same_size
from proofcheck.core.symbols import KINDS, OUTCOME, index, kind_of
from proofcheck.core.terms import ONE, SYMBOLS, Term, bind, free_symbols, memoised, names_in, node, subterms
from proofcheck.core.terms import unused


class Need(Flag):
    """Which conditions of a term are asked for."""

    SHAPES = auto()
    REQUIRED = auto()
    DOMAIN = auto()
    RULES = auto()
    """That the rules of its derivatives apply. A derivative may exist without that, so this is never assumed."""

    OWED = SHAPES | REQUIRED
    """What a claim that is well formed implies."""
    NECESSARY = OWED | DOMAIN
    """These follow from the term's being defined."""
    SUFFICIENT = NECESSARY | RULES
    """These make it defined, and equal to its translation."""


class Reading(NamedTuple):
    conditions: list[Term]
    formula: Term


class _Connective(NamedTuple):
    """Either side settles the whole if it has the truth value named for it, even if the other is undefined."""

    left: bool
    right: bool
    whole: bool
    join: Callable[[Term, Term], Term]

    def reaches_right(self, left: Term) -> Term:
        return not_(left) if self.left else left


CONNECTIVES = {
    "and": _Connective(False, False, False, all_of),
    "or": _Connective(True, True, True, or_),
    "implies": _Connective(False, True, True, implies),
}
_OF_ENTRIES: dict[str, Callable[[Term], Term]] = {
    "entries_positive": lambda entry: lt(0, entry),
    "entries_nonnegative": lambda entry: le(0, entry),
    "entries_nonzero": nonzero,
}
_WORK_ON_A_RANGE = 100_000
"""Far more than a claim needs. Past it, a certificate is refused."""
OPAQUE = frozenset({"least_nearby", "greatest_nearby", "no_extremum"})
"""Until `by_balls` has opened these, the kernel knows nothing of them, not even where they are defined."""
_BEYOND_THE_KERNEL = {
    "exchanged": "a derivative passes under the expectation of a polynomial, and may not under this one",
    "of_order": "the kernel knows an order only as a conclusion of its own",
    **dict.fromkeys(("sup", "inf"), "an extremum may be infinite, so it is a whole side of a relation"),
}


def formula_of(goal: Sequent, *, with_derivatives: bool = True, with_balls: bool = True) -> Term:
    """A formula that holds for all values only if the claim is well formed and true. Raises `Unsupported`.

    Without `with_derivatives` it is no weaker: a derivative under a quantifier of a hypothesis is not assumed to exist.
    Nor is it without `with_balls`: then nothing is known of a local extremum.
    """
    written = [resized(part) for part in (*goal.given, goal.statement)]
    statement, given = completed(lower(written[-1]), [lower(hypothesis) for hypothesis in written[:-1]])
    words = {part.op for part in subterms(statement, *given)}
    if "of_order" in words:
        from proofcheck.core.meaning.orders import by_taylor

        statement = by_taylor(statement)
    if with_balls and words & OPAQUE:
        from proofcheck.core.meaning.balls import by_balls

        statement, *given = map(by_balls, (statement, *given))
    sides = [side for symbol in free_symbols(statement, *given) for side in kind_of(symbol).sides(symbol)]
    known = [le(0, side) for side in sides if not known_nonnegative(side)]
    for hypothesis in given:
        true = read(hypothesis, True, Need.REQUIRED | Need.DOMAIN)
        known += _almost_surely([*true.conditions, true.formula])
    for hypothesis in given if with_derivatives else ():
        known += _derivatives_exist(hypothesis)
    if any(word == "outcome" or (word in KINDS and KINDS[word].is_random) for word in words):
        from proofcheck.core.convergence import convergence

        known += convergence([*given, statement])
    false = read(statement, False, Need.DOMAIN, frozenset(part for each in known for part in conjuncts(each)))
    owed = [fit for part in written for fit in _written_fits(part)] + conditions(statement, Need.OWED)
    return implies(joined([*known, *false.conditions]), joined([*owed, false.formula]))


def _almost_surely(formulas: list[Term]) -> list[Term]:
    """A hypothesis holds at every outcome. The statement is proved at any one, which is left free."""
    return at_each(
        OUTCOME, [part for each in formulas for part in (conjuncts(each) if OUTCOME in each.free else [each])]
    )


@memoised
def _derivatives_exist(term: Term) -> list[Term]:
    """That each unknown function has the derivatives that a lowered term takes of it, under a quantifier too."""
    if term.op in (*SYMBOLS, *OPAQUE, *AT_ZERO, "witnessed"):
        return []
    found = distinct(each for arg in term.args for each in _derivatives_exist(arg))
    if term.op in ("gradient_of", "jacobian_of") and all(part.op != "function_of" for part in subterms(term)):
        return [*found, node("differentiable", term.args[0])]
    if term.op == "bind":
        symbol = term.args[0]
        return at_each(symbol, found) if symbol.op == "index" else [each for each in found if symbol not in each.free]
    if term.op in ("implies", "or", "not", "iff", "cases"):
        # A condition on the index may leave some members of a family out.
        return [each for each in found if all(part.op != "nth_function" for part in subterms(each))]
    return found


def distinct(formulas: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(formula for formula in formulas if formula is not TRUE))


def joined(formulas: Iterable[Term]) -> Term:
    return all_of(*distinct(formulas))


def provided(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise is TRUE or conclusion is TRUE else implies(premise, conclusion)


def _opened(term: Term) -> Term:
    return lower(unfold(term))


# Statements.


def read(statement: Term, truth: bool, need: Need = Need.NECESSARY, known: frozenset[Term] = frozenset()) -> Reading:
    """Wherever the known formulas hold and the lowered statement has that truth value, the conditions hold and the
    formula has that truth value."""
    key = (read, truth, need, known)
    if key not in statement.memo:
        found, formula = _read(statement, truth, need, known)
        statement.memo[key] = Reading(distinct(found), formula)
    reading: Reading = statement.memo[key]
    return reading


def _read(statement: Term, truth: bool, need: Need, known: frozenset[Term]) -> Reading:
    op, args = statement.op, statement.args
    if op == "not":
        inner = read(args[0], not truth, need, known)
        return Reading(inner.conditions, not_(inner.formula))
    if op in CONNECTIVES:
        return _read_connective(statement, truth, need, known)
    if op == "for_all":
        return _read_for_all(args[0], truth, need, known)
    if op == "iff":
        (p, not_p), (q, not_q) = ([read(arg, value, need, known) for value in (True, False)] for arg in args)
        if p != not_p or q != not_q:
            return read(all_of(implies(*args), implies(*args[::-1])), truth, need, known)
        return Reading(
            p.conditions + q.conditions, all_of(implies(p.formula, q.formula), implies(q.formula, p.formula))
        )
    if OPS[op].abbreviates:
        inner = read(_opened(statement), truth, need, known)
        return Reading([*_of_own_parts(statement, need), *inner.conditions], inner.formula)
    # Where a rule does not apply, the translation says nothing: then a hypothesis gives nothing, and a goal is open.
    rules = conditions(statement, Need.RULES)
    return Reading(conditions(statement, need), _only_under(rules, translated(statement), not truth))


def _only_under(premises: list[Term], formula: Term, truth: bool) -> Term:
    """A formula that has that truth value just where the premises hold and this one has it."""
    return joined([*premises, formula]) if truth and premises else provided(joined(premises), formula)


def _read_connective(statement: Term, truth: bool, need: Need, known: frozenset[Term]) -> Reading:
    connective = CONNECTIVES[statement.op]
    one_is_enough = truth == connective.whole
    left = read(statement.args[0], connective.left == one_is_enough, need, known)
    right = read(statement.args[1], connective.right == one_is_enough, need, known)
    shared = [each for each in left.conditions if _follows(each, known.union(right.conditions))]
    if not one_is_enough or shared == left.conditions:
        later = provided(connective.reaches_right(left.formula), joined(right.conditions))
        return Reading([*left.conditions, later], connective.join(left.formula, right.formula))
    # The right side may settle it where the left is undefined, so each side keeps the conditions that are its own.
    first, second = (
        _only_under([each for each in side.conditions if each not in shared], side.formula, settles)
        for side, settles in ((left, connective.left), (right, connective.right))
    )
    return Reading(shared, connective.join(first, second))


def _follows(formula: Term, facts: frozenset[Term]) -> bool:
    """Whether it is plain that the formula follows from the facts and the ranges of its indices."""
    if formula in facts:
        return True
    if formula.op == "and":
        return all(_follows(part, facts) for part in formula.args)
    if formula.op == "for_all":
        return _follows(formula.args[0].args[1], frozenset())
    if formula.op == "implies" and _follows(formula.args[1], facts):
        return True
    return clause_of(formula) is not None and SizeSolver((), Meter(_WORK_ON_A_RANGE)).decide(formula) is True


def _read_for_all(binder: Term, truth: bool, need: Need, known: frozenset[Term]) -> Reading:
    symbol, body = binder.args
    outside = frozenset(each for each in known if symbol not in each.free)
    inner = read(body, truth, need if symbol.op == "index" else Need.NECESSARY, outside)
    if symbol.op != "index":
        # It speaks of the points where its body is defined: of at least these if true, and at most these if false.
        points = conditions(body, Need.SUFFICIENT) if truth else inner.conditions
        return Reading([], for_all(bind(symbol, provided(joined(points), inner.formula))))
    # One index makes it false, and there may be others at which the body is undefined.
    varying = [] if truth else [each for each in inner.conditions if symbol in each.free]
    own = [each for each in varying if not _follows(for_all(bind(symbol, each)), known)]
    common = at_each(symbol, [each for each in inner.conditions if each not in own])
    return Reading(common, for_all(bind(symbol, provided(joined(own), inner.formula))))


def at_each(position: Term, formulas: list[Term]) -> list[Term]:
    """That the formulas hold at each value of an index, or at each outcome."""
    inhabited = position.op == "outcome" or known_nonnegative(position.args[1] - position.args[0])
    return [each if inhabited and position not in each.free else for_all(bind(position, each)) for each in formulas]


# Values.


@memoised
def translated(term: Term) -> Term:
    """A lowered term or relation in the kernel's words. It has the same value wherever the term is defined and the
    `RULES` among its conditions hold."""
    op, args = term.op, term.args
    if op in SYMBOLS or op in OPAQUE:
        return term
    if op in _BEYOND_THE_KERNEL:
        raise Unsupported(_BEYOND_THE_KERNEL[op])
    if op in GUARDS or op in AT_ZERO:
        return translated(args[0])
    if op in ("within", "same_space"):
        from proofcheck.core.meaning.subspaces import as_equations

        return as_equations(term, translated)
    if op in _OF_ENTRIES:
        return _every_entry(args[0], _OF_ENTRIES[op])
    if op == "invertible":
        return invertible(translated(args[0]))
    if op == "symmetric":
        return eq(translated(args[0]), translated(args[0]).T)
    if op == "not":
        return not_(translated(args[0]))
    if OPS[op].abbreviates:
        return translated(_opened(term))
    if op == "iff" or (op == "for_all" and args[0].args[0].op != "index"):
        raise Unsupported(f"the kernel knows no statement {op}")
    return term.with_args(*map(translated, args))


def _every_entry(matrix: Term, statement: Callable[[Term], Term]) -> Term:
    names = unused("~", names_in(translated(matrix), *shape(matrix)))
    places = [ONE if side is ONE else index(next(names), ONE, side) for side in shape(matrix)]
    formula = statement(node("entry", translated(matrix), *places))
    for place in reversed(places):
        formula = formula if place is ONE else for_all(bind(place, formula))
    return formula


# Conditions.


def conditions(term: Term, need: Need) -> list[Term]:
    """Those conditions of a lowered term, each under what must hold for its part to be reached. For a statement with
    connectives they are read from the left, which asks for more than is necessary: use `read` to assume anything."""
    key = (conditions, need)
    if key not in term.memo:
        term.memo[key] = distinct(_each_condition(term, need))
    found: list[Term] = term.memo[key]
    return found


def _each_condition(term: Term, need: Need) -> Iterator[Term]:
    op, args = term.op, term.args
    if op in SYMBOLS or op == "number":
        return
    if op == "bind":
        yield from _under(term, need)
    elif op in CONNECTIVES:
        yield from conditions(args[0], need)
        yield _if_reached(term, conditions(args[1], need))
    elif op == "cases":
        yield provided(translated(args[0]), joined(conditions(args[1], need)))
        yield provided(not_(translated(args[0])), joined(conditions(args[2], need)))
    elif op in OPAQUE:
        yield TRUE if need is Need.RULES else node("defined", term)
    elif op == "function_of":
        yield from _of_function(term, need)
    elif op in AT_ZERO:
        yield from _of_closed_form(args[0], need)
    elif op == "indicator" and Need.DOMAIN in need and Need.RULES not in need and args[0].op not in SIGNS:
        return  # A statement with connectives may have a truth value though a part of it has none.
    else:
        yield from _of_own_parts(term, need)
        yield from conditions(_opened(term), need) if OPS[op].abbreviates else ()


def _if_reached(connected: Term, formulas: list[Term]) -> Term:
    """That the formulas hold wherever the left side of a connective leaves the matter to the right."""
    if not distinct(formulas):
        return TRUE
    connective = CONNECTIVES[connected.op]
    left = read(lower(connected.args[0]), not connective.left).formula
    return provided(connective.reaches_right(left), joined(formulas))


def _of_closed_form(closed: Term, need: Need) -> list[Term]:
    """A derivative may exist where its closed form does not, so no condition of that is necessary."""
    if need is Need.RULES:
        return conditions(closed, Need.RULES if closed.op == "through_kinks" else Need.SUFFICIENT)
    return conditions(closed, need) if need in (Need.OWED, Need.SUFFICIENT) else []


def _of_function(function: Term, need: Need) -> Iterator[Term]:
    """The kernel's functions have a value everywhere, so nothing is known of one that may not be defined there."""
    x, body = function.args[0].args
    if need in (Need.RULES, Need.SUFFICIENT):
        everywhere = [each for each in conditions(body, Need.SUFFICIENT) if x in each.free]
        yield for_all(bind(x, joined(everywhere))) if everywhere else TRUE
    yield from (each for each in conditions(body, need) if x not in each.free)
    yield from _of_own_parts(function, need)


def _under(binder: Term, need: Need) -> list[Term]:
    symbol, body = binder.args
    if symbol.op in ("index", "outcome"):
        return at_each(symbol, conditions(body, need))
    owed = conditions(body, need) if need is Need.OWED else []
    return [for_all(bind(symbol, provided(joined(conditions(body, Need.DOMAIN)), joined(owed))))] if owed else []


def _of_own_parts(term: Term, need: Need) -> Iterator[Term]:
    """The conditions of the arguments and of the outermost operation, without those of its definition."""
    if term.op in ("witnessed", "linear_map"):
        return  # A witness only guides the search, and a linear map's body is evaluated where its definition says.
    for arg in term.args:
        if not (arg.op == "bind" and OPS[term.op].abbreviates):
            yield from conditions(arg, need)
    yield from _fits(term) if Need.SHAPES in need else ()
    is_assumed = Need.DOMAIN in need and Need.RULES not in need
    for condition in stated_conditions(term):
        statement = _without_symmetry(condition.statement) if need is Need.DOMAIN else condition.statement
        # What may be assumed follows from the condition's being true; what must be shown rules out its being false.
        inner, formula = read(statement, is_assumed, need if is_assumed else Need.NECESSARY)
        yield from inner if is_assumed else conditions(statement, need)
        asked_for = Need.REQUIRED if condition.required else Need.DOMAIN
        if asked_for in need and not (condition.required and condition.always_holds):
            yield formula
    if is_assumed and (facts := OPS[term.op].facts):
        yield from facts(term)


def _without_symmetry(condition: Term) -> Term:
    """That a matrix is symmetric is owed, so it must not come in with the side condition that it is definite."""
    if condition.op == "or":
        return condition.with_args(*map(_without_symmetry, condition.args))
    if condition.op not in ("psd", "pd"):
        return condition
    return condition.with_args((condition.args[0] + condition.args[0].T) / 2)


def _fits(term: Term) -> list[Term]:
    """The equations between sizes that the outermost operation needs, but for those that the ranges show."""
    fits = OPS[term.op].fits
    pairs = [(left, right) for left, right in (fits(*term.args) if fits else ()) if left is not right]
    if any(side.op == "widths" for pair in pairs for side in pair):
        raise Unsupported("it swaps chains of unrelated widths")
    return [eq(left, right) for left, right in pairs if not same_size(left, right)]


@memoised
def _written_fits(term: Term) -> list[Term]:
    """The same for all parts of a term as it was written, since lowering may drop some."""
    if term.op in SYMBOLS:
        return []
    if term.op == "bind":
        return [for_all(bind(term.args[0], fit)) for fit in distinct([*_written_fits(term.args[1]), *_fits(term)])]
    if term.op in CONNECTIVES:
        return distinct([*_written_fits(term.args[0]), _if_reached(term, _written_fits(term.args[1]))])
    return distinct([*[fit for arg in term.args for fit in _written_fits(arg)], *_fits(term)])
