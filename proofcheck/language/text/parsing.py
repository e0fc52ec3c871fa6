"""A typed statement as Python's syntax tree, or the mend for what keeps it from being one."""

from __future__ import annotations

import ast
import re

from proofcheck.language.python.causes import cause
from proofcheck.language.slips import Slip
from proofcheck.language.spans import Span
from proofcheck.language.text.interpreter import PRODUCTS_ARE_WRITTEN_OUT

TYPED = Span("<statement>", 1, 1)


def is_latex(text: str) -> bool:
    return text.lstrip().startswith("$") or "\\" in text


def parsed(source: str) -> ast.expr:
    try:
        return ast.parse(f"({source.strip()}\n)", mode="eval").body  # In brackets, it may run over several lines.
    except (SyntaxError, ValueError) as error:
        raise Slip(f"in {source}: {_mend_of_syntax(source, error)}", TYPED) from None


def _mend_of_syntax(source: str, error: Exception) -> str:
    """For the habits of papers and of MATLAB; otherwise what Python says."""
    if re.search(r"[^=<>!]=[^=]", source) and "==" not in source:
        return "= assigns in Python; write == for an equation"
    without_strings = re.sub(r"""(?<![\w)])(['"]).*?\1""", "''", source)
    if re.search(r"[\w)]'", without_strings):
        return "write A.T for a transpose"
    if re.search(r"\blambda\b", source):
        return "lambda is a word of Python's own; write lam or λ"
    has_only_known_characters = all(character.isascii() or character.isidentifier() for character in source)
    brackets_match = all(source.count(left) == source.count(right) for left, right in ("()", "[]", "{}"))
    if has_only_known_characters and brackets_match and re.search(r"\w\s+\w|\b\d+[A-Za-z]|\)\s*\w", without_strings):
        return PRODUCTS_ARE_WRITTEN_OUT
    return cause(error)
