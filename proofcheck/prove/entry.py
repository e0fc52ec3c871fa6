"""The two ways in: from a claim to a certificate, and from a formula of the kernel to its proof."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from proofcheck.budgets.chance import Moments
from proofcheck.budgets.functions import OneStep, Rates
from proofcheck.budgets.guided import Guidance
from proofcheck.budgets.prover import ProofShares, Prover, Reductions
from proofcheck.core.certificates import Certificate, decode
from proofcheck.core.elaboration import OPAQUE, formula_of
from proofcheck.core.kernel.formulas import RELATIONS, Exhausted, Meter, all_of, is_negation
from proofcheck.core.lowering import Sequent
from proofcheck.core.premises import consequence, for_all_values
from proofcheck.core.signature import Unsupported
from proofcheck.core.spelling_out import spelled_out
from proofcheck.core.terms import Rejected, Term, subterms
from proofcheck.language.claims import Citation
from proofcheck.prove.classes.hypotheses import CLASSES, has_unknowns
from proofcheck.prove.facts import Fact, assumed, supposing
from proofcheck.prove.kinds import has_chance, has_sequences
from proofcheck.prove.outcome import Outcome, Status
from proofcheck.prove.scope import Effort, Scope, Search
from proofcheck.prove.storing import encode
from proofcheck.prove.strategy.goals import show
from proofcheck.prove.strategy.guided import Guide, Show, sources_of
from proofcheck.prove.strategy.lemmas import Lemma, cited_instances, instances
from proofcheck.prove.theories.letters import describe
from proofcheck.prove.witnesses import changed_collections, witnesses
from proofcheck.semantics.goal import Goal

_TOO_DEEP = "its terms nest too deeply"
_LOCAL = ("local_minimum", "local_maximum", "saddle", *OPAQUE)


def prove(
    goal: Goal,
    lemmas: Iterable[dict[str, Any]] = (),
    citations: Sequence[Citation] = (),
    premises: Sequence[Goal] = (),
    share: float = 1,
) -> Outcome:
    """Look for a certificate of the goal. The lemmas are certificates too, and the result carries their proofs.

    The premises are taken for true. The certificate is conditional on those that it uses. The search gets
    that `share` of its usual budget.
    """
    try:
        spelled = spelled_out(goal)
        formula, offered, collections = formula_of(spelled), witnesses(spelled), changed_collections(spelled)
    except (Unsupported, Rejected) as error:
        return Outcome(Status.UNSUPPORTED, str(error))
    except RecursionError:
        return Outcome(Status.UNSUPPORTED, _TOO_DEEP)
    known, wanted = formula.args
    if not _is_expressible(wanted):
        return Outcome(Status.UNSUPPORTED, "the kernel knows nothing about a statement of this kind")
    facts = [Fact(formula_of(lemma.goal), lemma.proof) for lemma in map(decode, lemmas)]
    taken = _taken_for_true(premises)
    if premises and not taken:
        return Outcome(Status.UNSUPPORTED, "the kernel can assume none of the premises")
    budget = Prover.WORK_WITH_MANY_HYPOTHESES if len(goal.given) > Prover.MANY_HYPOTHESES else Prover.WORK
    if has_chance(formula):
        budget = Moments.WORK
    if has_sequences(formula.free):
        budget = Rates.WORK

    def start(work: int, way: Show) -> Scope:
        search = Search(Meter(int(share * work)), way, describe, extra_work=int(share * Reductions.WORK))
        root = Scope.root(search, formula.free, [wanted, *offered])
        if not taken:
            return root
        context = root.context.assuming(all_of(*[lemma.closed.formula for lemma in taken.values()]))
        return Scope(root.search, context, root.symbols, [], root.claim.targets)

    root = start(budget, _way_to_show(spelled))
    plain = [*[Lemma.proved(fact) for fact in facts if not has_chance(fact.formula)], *taken.values()]
    outcome = Outcome(Status.NOTHING_FOUND)
    if has_chance(formula):
        random = [fact for fact in facts if has_chance(fact.formula)]
        outcome = _outcome(root, lambda: _show_random_claim(root, formula, plain, random, citations))
    else:
        # The methods for classes of functions and for sequences take their lemmas at every step at once.
        has_own_method = has_sequences(root.symbols) or any(part.op in CLASSES for part in subterms(formula))
        if (plain or citations or collections) and not has_own_method:
            guide = Guide(_way_to_show(spelled), sources_of(plain, citations), collections, formula.free)
            guided = start(Guidance.WORK, guide)
            outcome = _outcome(guided, lambda: _show_guided(guided, formula))
        if outcome.fact is None:
            spent, outcome = outcome.work, _outcome(root, lambda: _show_claim(root, formula, plain, citations))
            outcome = replace(outcome, work=spent + outcome.work)
    if outcome.fact is None:
        return outcome
    steps = set(subterms(outcome.fact.proof)) if taken else set()
    used = {premise: lemma.closed.formula for premise, lemma in taken.items() if lemma.closed.proof in steps}
    whole = supposing(all_of(*used.values()), outcome.fact) if used else outcome.fact
    return replace(outcome, certificate=encode(Certificate(goal, whole.proof, tuple(used))), premises=tuple(used))


def _way_to_show(goal: Sequent) -> Show:
    if all(part.op not in _LOCAL for part in subterms(goal.statement, *goal.given)):
        return show
    # It loads only for such claims.
    from proofcheck.prove.minima.method import WithMinima

    return WithMinima(goal)


def _taken_for_true(premises: Sequence[Goal]) -> dict[Goal, Lemma]:
    taken = {}
    for premise in premises:
        with suppress(Unsupported, Rejected):
            formula = consequence(spelled_out(premise))
            taken[premise] = Lemma(formula, assumed(for_all_values(formula)))
    return taken


def prove_formula(
    formula: Term,
    *,
    assumptions: Sequence[Term] = (),
    hints: Iterable[Fact] = (),
    terms: Sequence[Term] = (),
    theorems: Container[str] | None = None,
    budget: int = Prover.WORK,
) -> Outcome:
    """Look for a proof of a formula of the kernel.

    The proof may use `assumed(p)` for each of the assumptions, so it holds wherever those are supposed. The hints are
    facts that hold there too. Further `terms` suggest where to take theorems, as the formula's own subterms do. If
    `theorems` is given, the search cites no other names.
    """
    facts = list(hints)
    mentioned = [formula, *assumptions, *terms, *[fact.formula for fact in facts]]
    symbols = frozenset[Term]().union(*[term.free for term in mentioned])
    root = Scope.root(Search(Meter(budget), show, describe, theorems), symbols, [formula, *terms])

    def attempt() -> Fact | None:
        scope = root.assuming(all_of(*assumptions)) if assumptions else root
        scope.known.given += facts
        return scope.show(formula, Effort.ALL)

    return _outcome(root, attempt)


def _show_guided(root: Scope, formula: Term) -> Fact | None:
    known, wanted = formula.args
    fact = root.assuming(known).show(wanted, Effort.ALL)
    return None if fact is None else supposing(known, fact)


def _show_claim(root: Scope, formula: Term, lemmas: list[Lemma], citations: Sequence[Citation]) -> Fact | None:
    """That what a claim assumes implies what it wants, with the help of lemmas."""
    known, wanted = formula.args

    def attempt(*, lemmas_as_they_stand: bool) -> Fact | None:
        scope = root.assuming(known)
        for lemma in lemmas:
            scope.known.given += instances(scope, lemma, formula, as_it_stands=lemmas_as_they_stand)
        for citation in citations:
            scope.known.given += cited_instances(scope, formula, citation)
        if has_unknowns(scope):
            # It is slow to load, and most claims have no use for it.
            from proofcheck.prove.classes.recognition import recognised

            scope.known.given += scope.with_share(OneStep.SHARE_OF_RECOGNITION, lambda: recognised(scope, wanted)) or []
        return scope.show(wanted, Effort.ALL)

    fact = None
    # A lemma in the claim's own symbols is most likely meant as it stands.
    if any(lemma.formula.free <= formula.free for lemma in lemmas):
        fact = root.with_share(ProofShares.LEMMAS_AS_THEY_STAND, lambda: attempt(lemmas_as_they_stand=True))
    if fact is None:
        fact = attempt(lemmas_as_they_stand=False)
    return None if fact is None else supposing(known, fact)


def _show_random_claim(
    root: Scope, formula: Term, plain: list[Lemma], random: list[Fact], citations: Sequence[Citation]
) -> Fact | None:
    """The same for a claim about random quantities. The lemmas without any serve each plain goal that it leads to."""
    # It loads only for such claims.
    from proofcheck.prove.chance.method import show_random

    def plain_lemmas(scope: Scope, goal: Term) -> list[Fact]:
        found = [instances(scope, lemma, goal, as_it_stands=False) for lemma in plain]
        found += [cited_instances(scope, goal, citation) for citation in citations]
        return [fact for facts in found for fact in facts]

    fact = show_random(root.assuming(formula.args[0]), formula, random, plain_lemmas)
    return None if fact is None else supposing(formula.args[0], fact)


def _outcome(root: Scope, attempt: Callable[[], Fact | None]) -> Outcome:
    """Run a search, and say how it ended."""
    meter = root.search.meter
    budget = meter.left
    try:
        fact = attempt()
    except Exhausted:
        return Outcome(Status.OUT_OF_BUDGET, "the search used up its budget", budget)
    except Rejected as error:
        # Each guess of the search is made tentatively, so this is about the claim's own terms.
        return Outcome(Status.UNSUPPORTED, str(error), budget - meter.left)
    except RecursionError:
        return Outcome(Status.UNSUPPORTED, _TOO_DEEP, budget - meter.left)
    work = budget - meter.left
    if fact is not None:
        return Outcome(Status.FOUND, work=work, fact=fact)
    if root.search.cut_short:
        return Outcome(Status.OUT_OF_BUDGET, "a method used up its share of the budget", work)
    return Outcome(Status.NOTHING_FOUND, "no method applies", work)


def _is_expressible(formula: Term) -> bool:
    """Whether the kernel knows anything about each part of a conclusion."""
    if formula.op == "and":
        return all(map(_is_expressible, formula.args))
    if formula.op == "for_all":
        return _is_expressible(formula.args[0].args[1])
    if formula.op == "implies":
        return is_negation(formula) or _is_expressible(formula.args[1])
    # That an exponent is whole is a side condition, which is met where it is assumed or not reached.
    return formula.op in RELATIONS or formula.op in ("whole", *CLASSES)
