"""Terms as a paper would print them."""

from __future__ import annotations

from collections.abc import Mapping

from proofcheck.semantics.printing import text
from proofcheck.terms import Term


def latex(term: Term, names: Mapping[Term, str] | None = None) -> str:
    return rf"\text{{{text(term, names)}}}"
