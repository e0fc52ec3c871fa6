"""Which superscripts of a letter are part of its name, and which operate on it."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.knowledge import Sort
from proofcheck.language.latex.formulas.names import (
    INCREMENTS,
    NAMING_PRIME,
    is_capital,
    is_set_as_array,
    is_upright,
    iterate_in,
    name_of,
    split_superscript,
    stem_of,
)
from proofcheck.language.latex.formulas.notations import is_transpose
from proofcheck.language.latex.formulas.respelling import as_position
from proofcheck.language.latex.formulas.survey import is_arithmetic, is_brackets, key_of
from proofcheck.language.latex.formulas.symbols import IDENTITIES, USUAL_SIZES
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, joined, scripted

_USUAL_ITERATES = frozenset([*"uvwyzWX", "theta", "Theta", "phi", "W_bf", "X_bf"])
_OF_EXPONENTS = (Kind.FRACTION, Kind.SLASH, Kind.ROOT, Kind.WORD, Kind.TIMES)
AS_NAME, AS_OPERATION = "part of a name", "an operation"


class Head(NamedTuple):
    """A letter with the scripts that are part of its name, and the superscript that operates on it."""

    letter: Node
    operation: Node


def head_of(attempt: Attempt, factor: Node) -> Head:
    if factor.above is EMPTY:
        return Head(factor, EMPTY)
    labels, rest = split_superscript(factor.above)
    marks = factor.above.factors[: len(labels)]

    def with_marks(count: int, *more: Node) -> Node:
        return scripted(factor.base, factor.below, joined(Kind.PRODUCT, [*marks[:count], *more]))

    kept = 0
    while kept < len(marks) and (
        marks[kept].text == NAMING_PRIME or _is_part_of_name(attempt, with_marks(kept + 1), labels[kept])
    ):
        kept += 1
    if kept < len(marks):
        return Head(with_marks(kept), joined(Kind.PRODUCT, factor.above.factors[kept:]))
    if rest is EMPTY or iterate_in(rest):
        return Head(factor, EMPTY)
    if iterate_in(rest.factors[0]) and is_transpose(rest.factors[-1]):
        return Head(with_marks(kept, rest.factors[0]), joined(Kind.PRODUCT, rest.factors[1:]))
    if rest.kind is Kind.NEGATED and is_transpose(rest.parts[0]):
        prior = with_marks(kept, Node(Kind.WORD, "-"))
        if key_of(prior) in attempt.problem.survey.stems:
            return Head(prior, rest.parts[0])
    if _is_iterate(attempt, with_marks(kept), rest):
        return Head(with_marks(kept, as_position(rest)), EMPTY)
    return Head(with_marks(kept), rest)


def _is_part_of_name(attempt: Attempt, letter: Node, label: str) -> bool:
    problem, name, stem = attempt.problem, name_of(letter) or "", stem_of(letter) or ""
    if name in attempt.bound or problem.is_known(name) or problem.is_known(f"{stem}_") or stem in problem.by_stem:
        return True
    capital = is_capital(stem)
    if label == "prime" and problem.known.prime_is_transpose:
        return False
    if label not in ("prime", "dagger") and not (capital and label in ("plus", "star")):
        return True
    bare = stem.removesuffix(f"_{label}")
    stands_alone = problem.is_known(bare) or not problem.survey.stems.isdisjoint([bare, f"{bare}_"])
    operates_first = (capital and label != "star" and (stands_alone or label != "plus")) or label == "dagger"
    options = [AS_OPERATION, AS_NAME] if operates_first else [AS_NAME, AS_OPERATION]
    # What holds of a new name holds of the operation too, so the name is no second reading.
    doubt = "" if operates_first else f"the {label} on {'a capital' if capital else 'a small letter'}"
    return attempt.pick((label, capital), options, doubt) == AS_NAME


def _is_iterate(attempt: Attempt, letter: Node, exponent: Node) -> bool:
    """`x^k` is a member of a sequence if x is a vector, and may be one if other letters are numbered so."""
    problem, stem = attempt.problem, stem_of(letter) or ""
    if is_transpose(exponent) or stem in attempt.bound or stem == "e":
        return False
    is_bold_vector = is_set_as_array(stem) and not is_capital(stem) and exponent.kind is not Kind.NEGATED
    if is_bold_vector and exponent.letters and is_arithmetic(exponent):
        return True
    if not problem.is_position(exponent) or letter.below is not EMPTY or f"{stem}_" not in problem.superscripted:
        return _is_a_label(attempt, letter, exponent)
    declared = problem.declared(f"{stem}_", stem)
    is_used_so = is_bold_vector or (stem in problem.survey.arrays and not is_capital(stem))
    is_vector = declared.sort is Sort.VECTOR if declared else is_used_so
    if exponent.kind is Kind.NUMBER and exponent.text not in ("0", "1") and not is_vector:
        return False
    is_likely = is_vector or (stem in ("x", "x_bf") and bool(problem.survey.calls))
    is_likely = is_likely or stem in problem.survey.points & _USUAL_ITERATES
    options = ["a position", "a power"] if is_likely else ["a power", "a position"]
    has_iterates = any(f"{other}_" in problem.superscripted for other in problem.survey.arrays if not is_capital(other))
    doubt = f"the superscript of {stem}" if has_iterates and not is_vector else ""
    return attempt.pick(("superscript", stem), options, doubt) == "a position"


def _is_a_label(attempt: Attempt, letter: Node, exponent: Node) -> bool:
    """Letters in a superscript are part of the name where they can be no exponent, as in `x_i^k` for a vector."""
    if not exponent.letters or exponent.kind is Kind.NEGATED or any(x.kind in _OF_EXPONENTS for x in exponent.walk()):
        return False
    problem, stem = attempt.problem, stem_of(letter) or ""
    is_likely = (not is_capital(stem) and _is_array(attempt, letter)) or (
        exponent.base.kind is Kind.LETTER
        and (_is_array(attempt, exponent) or key_of(exponent) in dict(problem.survey.calls))
    )
    is_likely = is_likely or (
        len(exponent.factors) == 2
        and is_brackets(exponent.parts[1])
        and all(map(name_of, exponent.parts[1].base.parts))
    )
    options = [AS_NAME, "a power"] if is_likely else ["a power", AS_NAME]
    return attempt.pick(("label", stem), options, price=2) == AS_NAME


def _is_array(attempt: Attempt, letter: Node) -> bool:
    key = key_of(letter)
    if declared := attempt.problem.declared(name_of(letter) or "", key):
        return declared.sort in (Sort.VECTOR, Sort.ROW, Sort.MATRIX, Sort.SET, Sort.FUNCTION)
    return key in attempt.problem.survey.arrays - attempt.problem.survey.scalars or is_set_as_array(key)


def is_increment(attempt: Attempt, prefix: Node, after: Node) -> bool:
    r"""Whether `d`, `\delta` or `\Delta` makes a change of what follows it, and is no factor."""
    problem, name = attempt.problem, prefix.text
    if prefix.kind is not Kind.LETTER or name not in INCREMENTS or name in attempt.bound:
        return False
    if after.base.kind is Kind.LETTER and problem.is_known(f"{name}{after.base.text}"):
        return True
    if name == "d" and is_upright(prefix) and after is not EMPTY:
        return True
    if problem.is_known(name) or name in problem.survey.alone or name in problem.survey.sizes:
        return False
    changed = {stem for own, stem in problem.survey.increments if own == name}
    if name == "d" and "d" in problem.survey.divisors:
        return False
    if name == "d":
        is_likely = len(changed) > 1 or prefix.tokens[:1] and prefix.tokens[0].text != "d"
        is_likely = is_likely or any(map(is_capital, changed - {""})) or ("" in changed and len(after.base.parts) == 1)
    else:
        is_likely = "" not in changed and not changed & {*IDENTITIES, *USUAL_SIZES}
    return bool(is_likely) and attempt.pick(("increment", name), [AS_NAME, "a factor"], price=4) == AS_NAME
