"""Certificates: a claim as it was written and a proof of it, their stored form, and their acceptance."""

from contextlib import suppress
from typing import Any, NamedTuple

from proofcheck.core.elaboration import formula_of
from proofcheck.core.kernel.lemmas import confirm
from proofcheck.core.kernel.nodes import MOST_NODES, term_at, terms_of
from proofcheck.core.kernel.rules import AnotherStatement, Context, check
from proofcheck.core.lowering import Sequent
from proofcheck.core.signature import Unsupported
from proofcheck.core.statement import statement_text
from proofcheck.core.terms import Rejected, Term, node, require

KIND, FORMAT = "proofcheck certificate", 2
PREMISE = "\nfrom this premise, which it does not prove:\n"
_MOST_PREMISES = 100


class Certificate(NamedTuple):
    goal: Sequent
    proof: Term
    premises: tuple[Sequent, ...] = ()
    """Other claims that the proof takes for true. With any, it shows only that the goal follows from them."""


def replay(certificate: Certificate) -> Context:
    """Raises `Rejected` unless the proof, and each lemma that it cites, shows the claim. The formula is made anew."""
    try:
        context = _checked(*certificate)
    except Unsupported as error:
        raise Rejected(str(error)) from None
    confirm(context.cited)
    return context


def _checked(goal: Sequent, proof: Term, premises: tuple[Sequent, ...]) -> Context:
    if premises:
        from proofcheck.core.premises import assumption

        return check(node("implies", assumption(premises), formula_of(goal)), proof)
    # A stored proof may show the claim from less than the kernel is told.
    with suppress(AnotherStatement, Unsupported):
        return check(formula_of(goal), proof)
    with suppress(AnotherStatement):
        return check(formula_of(goal, with_balls=False), proof)
    return check(formula_of(goal, with_derivatives=False, with_balls=False), proof)


def verify(certificate: Certificate) -> str:
    """The whole text of the claim that a certificate from anywhere proves. Raises `Rejected`."""
    try:
        text = PREMISE.join(map(statement_text, (certificate.goal, *certificate.premises)))
        replay(certificate)
    except Unsupported as error:
        raise Rejected(str(error)) from None
    except RecursionError:
        raise Rejected("its terms nest too deeply") from None
    return text


def decode(stored: Any) -> Certificate:
    """From any JSON, a certificate within the limits whose terms are all well sorted. Raises `Rejected`."""
    require(isinstance(stored, dict) and stored.get("kind") == KIND, "it is no certificate of proofcheck")
    version = stored.get("format")
    require(
        type(version) is int and version == FORMAT, f"its format is not one of 1 to {FORMAT}, which this release reads"
    )
    terms, premises = terms_of(stored.get("nodes")), stored.get("premises", [])
    require(isinstance(premises, list) and len(premises) <= _MOST_PREMISES, "its premises are no list, or too many")
    goal, *others = (_claim_in(terms, part) for part in (stored, *premises))
    return Certificate(goal, term_at(terms, stored.get("proof")), tuple(others))


def _claim_in(terms: list[Term], stored: Any) -> Sequent:
    given = stored.get("given") if isinstance(stored, dict) else None
    if not isinstance(given, list) or len(given) > MOST_NODES:
        raise Rejected("its list of hypotheses is missing or too long")
    return Sequent(term_at(terms, stored.get("statement")), tuple(term_at(terms, place) for place in given))
