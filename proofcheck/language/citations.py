"""`lemma("weyl")`: naming a row of `docs/axioms.md` in `uses=`."""

from __future__ import annotations

from difflib import get_close_matches
from typing import Any

from proofcheck.core.kernel.axioms import AXIOMS, LATER_AXIOMS, theorem
from proofcheck.core.kernel.theorems import FOLDER
from proofcheck.core.signature import sort_of
from proofcheck.core.symbols import has_model
from proofcheck.core.terms import Rejected, Term
from proofcheck.language.claims import Citation
from proofcheck.language.expressions import Wrapped, size_term, term_of
from proofcheck.language.slips import Slip


def lemma(name: str, /, **values: Any) -> Citation:
    """An axiom or a lemma that ships with proofcheck, for `uses=`.

    It is taken where its terms match the claim's. Where they do not, say what its letters stand for, as in
    `lemma("psd_trace", A=X.T @ X)`.
    """
    if not isinstance(name, str):
        raise Slip('lemma takes a name, as in lemma("weyl"); a claim of your own goes into uses= as it is')
    letters = {symbol.data: symbol for symbol in _parameters(name)}
    terms = []
    for letter, value in values.items():
        if letter not in letters:
            raise Slip(f"the lemma {name} has no letter {letter}; it has {', '.join(letters) or 'none'}")
        terms.append((letters[letter], _value_of(letters[letter], value, f"{letter} in {name}")))
    return Citation(name, tuple(terms))


def _value_of(letter: Term, value: Any, role: str) -> Term:
    if not has_model(letter):
        return term_of(value) if letter.op == "var" else size_term(value, role)
    if not isinstance(value, Wrapped) or sort_of(value.term) != sort_of(letter):
        raise Slip(f"{role} is a {sort_of(letter)}, and {value} is none")
    return value.term


def _parameters(name: str) -> list[Term]:
    names = [
        *AXIOMS,
        *LATER_AXIOMS["function_axioms"].split(),
        *sorted(path.name.removesuffix(".json") for path in FOLDER.iterdir()),
    ]
    if name not in names:
        (nearest,) = get_close_matches(name.lower(), names, n=1, cutoff=0)
        raise Slip(f'there is no lemma {name!r}; did you mean lemma("{nearest}")?')
    try:
        found = theorem(name)
    except Rejected as error:
        raise Slip(f"{error}; install proofcheck again") from None
    if not isinstance(found.statement, Term):
        raise Slip(f"{name} is about a form of term, and is taken wherever a claim has that form; leave it out")
    return found.parameters
