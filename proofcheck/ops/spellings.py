"""The ways in which papers write an operation, beside the one in which it is typeset."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from proofcheck.core.signature import columns, is_scalar, shape
from proofcheck.core.terms import ONE, Term


class Spelling(NamedTuple):
    """Where several operations are written alike, each is a reading, in the order of their ranks."""

    template: str
    when: Callable[..., bool] | None = None
    """Of the arguments. A spelling whose condition holds displaces those that have none."""
    rank: int = 0


def called(word: str) -> list[str]:
    """Another name for an operation of one argument."""
    return [rf"\operatorname{{{word}}}(<0>)"]


def is_matrix(a: Term) -> bool:
    return ONE not in shape(a)


def is_array(a: Term) -> bool:
    return not is_scalar(a)


def is_vector(a: Term) -> bool:
    return is_array(a) and not is_matrix(a)


def is_column(a: Term) -> bool:
    return columns(a) is ONE
