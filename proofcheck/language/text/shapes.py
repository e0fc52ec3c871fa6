"""Shapes as `--shape` states them."""

from __future__ import annotations

import ast
import re

from proofcheck.language.slips import Slip
from proofcheck.language.text.parsing import TYPED, parsed

_BETWEEN_SIDES = re.compile(
    r"""\s+x\s+ | \s*[×,]\s*
      | (?<=\b\w)x(?=\w\b)  # mxn
      | (?<=\d)x(?=\d)      # 10x3""",
    re.VERBOSE,
)
_RANDOM = re.compile(r"(?<=[:=])\s*random\b")


def is_stated_random(option: str) -> bool:
    return bool(_RANDOM.search(option))


def stated_shape(option: str) -> tuple[str, list[ast.expr]]:
    found = re.fullmatch(r"\s*(\w+)\s*[:=]\s*(\S.*?)\s*", _RANDOM.sub("", option))
    sides = _BETWEEN_SIDES.split(found[2].strip("()")) if found else []
    if not found or len(sides) > 2 or not all(re.fullmatch(r"[\w\s+*-]+", side) for side in sides):
        raise Slip(f'--shape is written as "A: m x n", "x: n" or "t: scalar", not "{option}"', TYPED)
    return found[1], [] if sides == ["scalar"] else [parsed(side) for side in sides]
