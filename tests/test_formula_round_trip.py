"""Whatever is typeset is read back as the same term, up to how its sums and products are grouped."""

from pathlib import Path

import pytest
from every_operation import EXPRESSIONS, QUANTIFIED, STATEMENTS
from round_trip import outline, read_back

from proofcheck.core.terms import subterms
from proofcheck.run.loading import Loader

LIBRARY = Path(__file__).parent.parent / "identities"
NOT_READ = {"named", "named_statement", "expect", "width", "min_width", "witnessed", "path", "subs", "nth_function"}
"""Their notation is the user's own, is random, is carried out in print, or needs more than a formula carries."""


def is_read(term):
    parts = list(subterms(term))
    in_several = any(part.op == "saddle" and (len(part.args) > 2 or part.args[1].op == "chain") for part in parts)
    in_any_member = term.op == "grad" and term.args[1].op == "member" and term.args[0].op == "inner"
    applies_a_map = any(part.op == "applied" and part.args[0].op == "function_of" for part in parts)
    return not (in_several or in_any_member or applies_a_map) and NOT_READ.isdisjoint(part.op for part in parts)


@pytest.mark.parametrize("written", [x for x in EXPRESSIONS + STATEMENTS + QUANTIFIED if is_read(x.term)], ids=repr)
def test_every_operation_is_read_back(written):
    latex, readings = read_back(written.term)
    assert not isinstance(readings, str), f"{latex}: {readings}"
    assert outline(written.term) in readings, latex


@pytest.mark.parametrize("path", sorted(LIBRARY.rglob("*.py")), ids=lambda path: path.name)
def test_the_library_is_read_back(path):
    for claim in Loader(LIBRARY).claims(path).values():
        for term in filter(is_read, (claim.goal.statement, *claim.goal.given)):
            latex, readings = read_back(term)
            assert not isinstance(readings, str) and outline(term) in readings, latex
