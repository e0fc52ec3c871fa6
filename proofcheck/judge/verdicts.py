"""The only maker of verdicts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from proofcheck.core.printing import text
from proofcheck.judge.malformations import Malformation
from proofcheck.judge.result import PASSES, Result, Verdict
from proofcheck.search.evidence.doubts import Concern, Doubt, disagreement
from proofcheck.search.evidence.findings import Findings
from proofcheck.semantics.evaluator import Cause


@dataclass
class Evidence:
    findings: Findings
    tested: bool
    """Whether the numeric engine ran, so that the instances may carry a verdict."""
    malformation: Malformation | None = None
    derivation: dict[str, Any] | None = None
    proof: dict[str, Any] | None = None
    obstacle: str = ""
    """Why the prover found nothing, if it ran."""
    negation_proved: bool = False
    """Whether it is the kernel, and no evaluation, that shows the statement false at the counterexample."""


def verdict(evidence: Evidence) -> tuple[Verdict, str]:
    """The verdict and its reason. Whatever decides it, a disagreement between engines is part of the reason."""
    found, reason = _weighed(evidence)
    doubt = _gravest(evidence.findings.doubts)
    if doubt is None or doubt.concern is not Concern.DISAGREEMENT:
        return found, reason
    if found in ("malformed", "refuted"):
        return found, f"{reason}; besides, {doubt.sentence}"
    return "undecided", doubt.sentence


def _gravest(doubts: list[Doubt]) -> Doubt | None:
    return min(doubts, key=lambda doubt: doubt.concern.value, default=None)


def _weighed(evidence: Evidence) -> tuple[Verdict, str]:
    findings = evidence.findings
    if evidence.malformation:
        return "malformed", evidence.malformation.message
    if findings.counterexample is not None:
        if evidence.proof:
            return "undecided", disagreement("there is both a proof and a counterexample").sentence
        if evidence.negation_proved:
            return (
                "refuted",
                "an instance meets the hypotheses, and the statement is proved false there",
            )
        return "refuted", "a certified counterexample meets the hypotheses and breaks the statement"
    doubt = _gravest(findings.doubts)
    if not findings.met:
        despite = ", although a proof was found" if evidence.proof else ""
        advice = "they may contradict each other; if they do not, give the claim instances="
        if doubt is not None and doubt.concern is Concern.UNCERTIFIED_VIOLATION:
            advice = doubt.sentence
        return "undecided", f"no instance met the hypotheses{despite}: {advice}"
    if not findings.defined:
        if findings.unable:
            return "undecided", f"the statement could not be evaluated: {_unable(findings.unable)}"
        return "undecided", "the statement was defined at no instance that met the hypotheses"
    if doubt is not None and (doubt.concern.outweighs_proof or not evidence.proof):
        return "undecided", doubt.sentence
    return _pass(evidence)


def _pass(evidence: Evidence) -> tuple[Verdict, str]:
    """The strongest that the evidence allows, when nothing speaks against the claim."""
    findings = evidence.findings
    if evidence.proof:
        return "proved", "for all sizes, by a certificate that the kernel has checked"
    if evidence.derivation:
        count = len(evidence.derivation["sizes"])
        sentence = f"SymPy reduces the difference to zero at {count} {'sets' if count > 1 else 'set'} of sizes"
        if outcomes := evidence.derivation.get("outcomes"):
            sentence += f", for distributions with {outcomes} outcomes in each independent part"
        return "derived", sentence
    if findings.probability:
        sentence = "it held in {held} of {draws} draws, which shows the share {claimed}"
        return "tested", sentence.format(**findings.probability)
    if not evidence.tested:
        why = f" (the prover: {evidence.obstacle})" if evidence.obstacle else ""
        return "undecided", f"the chosen engines found neither a proof nor a derivation{why}"
    if not findings.held:
        return "undecided", "the statement was confirmed at no instance that met the hypotheses"
    trivial = f"; the hypotheses seem to admit only {' and '.join(findings.lacking)}" if findings.lacking else ""
    return "tested", f"no counterexample among the instances that met the hypotheses{trivial}"


def _unable(cause: Any) -> str:
    if not isinstance(cause, Cause):
        return str(cause)
    if isinstance(cause.reason, str):
        return f"{text(cause.term)} needs {cause.reason}"
    return f"whether {text(cause.reason)} holds could not be settled"


def line_name(place: int, lines: int) -> str:
    """Counted from 1."""
    return "the relation between the two ends" if place == lines > 1 else f"step {place}"


def of_steps(lines: list[Result]) -> tuple[Result, str]:
    """The line that decides a derivation, which is the first wrong one or else the weakest, and why."""
    ranking = ("malformed", "refuted", "undecided", *reversed(PASSES))
    wrong = [line for line in lines if line.verdict in ("malformed", "refuted")]
    deciding = wrong[0] if wrong else min(lines, key=lambda line: ranking.index(line.verdict))
    if deciding.passed:
        return deciding, f"every step passes; the weakest is {deciding.verdict}: {deciding.reason}"
    place = next(k for k, line in enumerate(lines, 1) if line is deciding)
    name = line_name(place, len(lines))
    return deciding, f"{name} is {deciding.verdict}: {deciding.reason}"
