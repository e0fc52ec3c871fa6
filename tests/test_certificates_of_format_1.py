"""Certificates that format 1 stored for statements whose formula is stronger today, and names that look alike."""

import json
from pathlib import Path

import pytest

from proofcheck import Claim, Scalar
from proofcheck.certificates.reading import verify_stored
from proofcheck.core.terms import Rejected
from proofcheck.prove.entry import prove

STORED = json.loads((Path(__file__).parent / "stored" / "certificates-format-1-other-meanings.json").read_bytes())


@pytest.mark.parametrize("name", STORED["true"])
def test_a_true_statement_still_verifies(name):
    assert "wherever every term is defined" in verify_stored(STORED["true"][name])


@pytest.mark.parametrize("name", STORED["false"])
def test_a_false_statement_is_refused(name):
    with pytest.raises(Rejected):
        verify_stored(STORED["false"][name])


def test_a_broken_proof_is_not_replaced_by_a_new_one():
    stored = STORED["true"]["conjunction"]
    with pytest.raises(Rejected):
        verify_stored(stored | {"proof": stored["proof"] - 1})


def test_a_cyrillic_letter_is_not_printed_as_its_latin_twin():
    assert verify_stored(STORED["names that look alike"]).startswith(r"exists('\u0445', '\u0445' > x")


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        ("α", "β", "α + β"),
        ("ν", "v", r"'\u03bd' + v"),
        ("Α", "A", r"'\u0391' + A"),
        ("é", "e\u0301", r"'\xe9' + 'e\u0301'"),
        ("x", "x\u200b", r"x + 'x\u200b'"),
        ("x", "x ", "x + 'x '"),
        ("ｘ", "𝑥", r"'\uff58' + '\U0001d465'"),
    ],
)
def test_two_symbols_never_print_alike(first, second, shown):
    total = Scalar(first) + Scalar(second)
    assert verify_stored(prove(Claim(total == total).goal).certificate).startswith(f"{shown} == ")
