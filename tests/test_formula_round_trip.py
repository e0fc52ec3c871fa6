"""Whatever is typeset is read back as the same term, up to how its sums and products are grouped."""

import pytest
from every_operation import EXPRESSIONS, QUANTIFIED, STATEMENTS
from round_trip import outline, read_back

from proofcheck.core.terms import subterms

NOT_READ = {"named", "named_statement", "expect", "width", "min_width", "witnessed", "path"}
"""Their notation is the user's own, is random, or needs a declaration or a remark that a formula does not carry."""


def is_read(term):
    parts = list(subterms(term))
    in_several = any(part.op == "saddle" and (len(part.args) > 2 or part.args[1].op == "chain") for part in parts)
    in_any_member = term.op == "grad" and term.args[1].op == "member" and term.args[0].op == "inner"
    return not (in_several or in_any_member) and term.op != "subs" and NOT_READ.isdisjoint(part.op for part in parts)


@pytest.mark.parametrize("written", [x for x in EXPRESSIONS + STATEMENTS + QUANTIFIED if is_read(x.term)], ids=repr)
def test_every_operation_is_read_back(written):
    latex, readings = read_back(written.term)
    assert not isinstance(readings, str), f"{latex}: {readings}"
    assert outline(written.term) in readings, latex
