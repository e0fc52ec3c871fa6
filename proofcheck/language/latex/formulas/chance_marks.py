"""Which letters and words are operators of probability, as far as the page tells."""

from __future__ import annotations

from proofcheck.language.latex.formulas.names import is_set_as_array, is_upright, name_of
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node

_CERTAIN = {"E_bb": "expectation", "Ex": "expectation", "P_bb": "probability", "Pr": "probability"}
_CERTAIN |= {"Prob": "probability", "V_bb": "variance", "Var": "variance", "var": "variance"}
_CERTAIN |= {"Cov": "covariance_of", "cov": "covariance_of"}
_EXPECTATIONS, _PROBABILITIES = ("E", "E_bf", "E_sf", "E_cal"), ("P", "P_bf", "P_sf", "P_cal")
_INDICATORS = ("ones", "1", "I", "I_bb", "I_bf", "chi", "Ind")
_EVENTS = (Kind.RELATION, Kind.CONNECTIVE, Kind.QUANTIFIED)
MARKS = frozenset([*_CERTAIN, *_EXPECTATIONS, *_PROBABILITIES, *_INDICATORS])
"""All that may be one."""
NORMAL = ("N_cal", "N", "N_sf", "N_bf", "Normal")
FILTRATIONS = ("F_cal", "G_cal", "H_cal", "F_frak", "F_bb", "A_cal")


def is_certain(operator: Node) -> bool:
    """Whether it is one even where the paper defines it, as a paper that recalls the variance does."""
    return operator.base.text in _CERTAIN


def operator_of(factor: Node, after: Node) -> str:
    """The name of the operation, or an empty text. `after` is the next factor."""
    text = factor.base.text
    if text in _CERTAIN:
        return _CERTAIN[text] if text not in ("var", "cov") or after.base.text in ("()", "[]") else ""
    if text in _EXPECTATIONS:
        return "expectation" if after is not EMPTY and _is_expectation(factor, after) else ""
    if text in _PROBABILITIES and (is_event(after.base) or _holds_events(after.base)):
        return "probability"
    is_indicator = text in _INDICATORS and (is_event(factor.below) or is_event(after.base))
    return "indicator" if is_indicator else ""


def _is_expectation(letter: Node, after: Node) -> bool:
    is_bracketed = after.base.kind is Kind.FENCE and after.base.text in ("[]", "{}")
    if is_bracketed or letter.below.text == r"\sim" or is_upright(letter):
        return True
    # A bold E is a matrix only beside other bold letters.
    is_set_apart = letter.base.text in ("E_bf", "E_sf") and letter.above is EMPTY and after.text != "diag"
    return is_set_apart and not any(map(is_set_as_array, after.letters - {letter.base.text}))


def is_named_event(written: Node) -> bool:
    r"""As `A` and `\mathcal{E}_1` may be. `P(x)` and `P(Y)` are densities."""
    name = name_of(written) or "x"
    return (name[0] in "ABCDEFG" or "_cal" in name or name.startswith("Omega")) and "_bf" not in name


def _holds_events(brackets: Node) -> bool:
    """Whether they show that the P before them is a probability."""
    inside = brackets.parts[0] if brackets.text in ("()", "[]") and len(brackets.parts) == 1 else EMPTY
    is_complement = inside.above.text == "c" and is_named_event(inside.base)
    return inside.text in (r"\cap", r"\cup") or is_complement or inside.base.text == "E_cal"


def is_event(written: Node) -> bool:
    """Whether it is a statement, with or without brackets."""
    while written.kind is Kind.FENCE and len(written.parts) == 1 or written.text == r"\mid":
        written = written.parts[0]
    return written.kind in _EVENTS and written.text not in (r"\parallel", ":", r"\to")
