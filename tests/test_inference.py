"""Shape inference as a front end other than `try` uses it."""

from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck import Slip, det, trace
from proofcheck.core.printing import text
from proofcheck.core.signature import is_scalar
from proofcheck.language.inference import MATRIX, SCALAR, VECTOR, infer


def juxtaposed(words, symbols):
    """A product as papers write it, in which `'` transposes."""

    def times(left, right):
        return left * right if is_scalar(left.term) or is_scalar(right.term) else left @ right

    return reduce(times, [symbols[word[0]].T if word.endswith("'") else symbols[word] for word in words.split()])


def equation(left, right, forms):
    return infer(lambda symbols: [(juxtaposed(left, symbols) == juxtaposed(right, symbols)).term], forms)


def test_an_ambiguous_product_is_read_by_the_shapes_that_fit():
    found = equation("A x", "l x", {"A": [MATRIX], "x": [VECTOR], "l": [VECTOR, SCALAR]})
    assert found.symbols.shapes() == ["A: n x n", "x: n x 1", "l: scalar"]
    assert (text(found.terms[0]), found.misfit) == ("A @ x == l * x", None)


def test_a_misfit_names_the_part_and_the_two_sizes():
    found = equation("A x", "x'", {"A": [MATRIX], "x": [VECTOR]})
    assert found.misfit.term is found.terms[0] and found.needs_size_one
    assert {text(found.misfit.left), text(found.misfit.right)} == {"m", "1"}


def test_stated_sides_can_misfit_without_a_size_of_one():
    two, three = (VECTOR.declare("v", size).term.args[0] for size in (2, 3))
    found = infer(lambda symbols: [det(symbols["A"]).term], {"A": [MATRIX]}, {"A": [two, three]})
    assert (text(found.misfit.term), found.needs_size_one) == ("det(A)", False)


def test_if_every_choice_is_rejected_the_likeliest_one_says_why():
    with pytest.raises(Slip, match="cannot be added to the matrix x"):
        infer(lambda symbols: [(symbols["x"] + 1).term], {"x": [VECTOR, MATRIX]})


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["A", "B", "C", "A'", "B'", "C'"]), min_size=1, max_size=6))
def test_two_sides_are_one_size_just_if_a_product_joins_them(words):
    ends = [[(word[0], 1), (word[0], 0)] if word.endswith("'") else [(word[0], 0), (word[0], 1)] for word in words]
    joined = {side: {side} for pair in ends for side in pair}
    for (_, columns), (rows, _) in zip(ends, ends[1:] + ends[:1], strict=True):
        both = joined[columns] | joined[rows]
        joined |= dict.fromkeys(both, both)

    found = infer(lambda symbols: [trace(juxtaposed(" ".join(words), symbols)).term], {w[0]: [MATRIX] for w in words})
    size = {(name, side): found.symbols[name].term.args[side] for name, side in joined}
    assert found.misfit is None
    assert all((size[one] is size[other]) == (other in joined[one]) for one in joined for other in joined)
