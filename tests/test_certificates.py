"""Stored certificates: what `verify` accepts and prints, and all that it must refuse."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path
from random import Random

import pytest
from kernel_oracle import Unclear, World, cases
from proof_examples import PAIRS, A, B, n, t

from proofcheck import Claim, operation, trace
from proofcheck.certificates.acceptance import accept
from proofcheck.certificates.reading import MOST_BYTES, verify_file
from proofcheck.core.certificates import Certificate, decode
from proofcheck.core.elaboration import formula_of
from proofcheck.core.kernel.formulas import FALSE, eq, for_all, implies, le, lt, maker, not_, pd, psd
from proofcheck.core.kernel.rules import check
from proofcheck.core.terms import ONE, ZERO, Rejected, bind, node, number
from proofcheck.judge.checking import working
from proofcheck.prove.entry import prove
from proofcheck.prove.storing import encode
from proofcheck.semantics.goal import Goal

STORED = Path(__file__).parent / "stored" / "certificates-format-1.json"
SAMPLES = ["woodbury", "layer", "geometric", "square_only", "least_singular", "sylvester", "strict", "member", "cases"]


@cache
def certificate(name):
    return prove(PAIRS[name][0].goal).certificate


@pytest.fixture
def verify(tmp_path):
    def verified(content):
        path = tmp_path / "certificate.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return verify_file(path)

    return verified


def test_verify_prints_the_whole_claim(verify):
    assert verify(certificate("least_singular")).splitlines() == [
        "norm(M @ x) >= sigma_min(M) * norm(x)",
        "given m >= n",
        "for all dims(m), dims(n), Matrix(x, n, 1), Matrix(M, m, n)",
        "wherever every term is defined",
    ]
    assert "  invertible(A)" in verify(certificate("woodbury")).splitlines()


@pytest.mark.parametrize("name", PAIRS)
def test_a_stored_certificate_verifies(verify, name):
    assert verify(certificate(name)).splitlines()[0] == str(PAIRS[name][0].statement)


def test_a_users_operation_is_printed_by_its_definition(verify):
    @operation
    def harmless(a):
        return 0 * a

    assert verify(prove(Claim(trace(harmless(A)) == 0).goal).certificate).startswith("trace(0 * A) == 0")


def test_certificates_of_format_1_still_verify(verify):
    for statement, stored in json.loads(STORED.read_text(encoding="utf-8")).items():
        assert verify(stored).splitlines()[0] == statement


def test_a_file_with_a_byte_order_mark_verifies(verify):
    assert verify(json.dumps(certificate("cases"), indent=1).replace("\n", "\r\n").encode("utf-8-sig"))


def test_a_deeply_nested_claim_verifies(verify):
    deep = A
    for _ in range(400):
        deep = (deep + B).T
    with working():
        found = prove(Claim(deep == A + 200 * (B + B.T)).goal).certificate
    assert verify(found)


def test_a_certificate_is_accepted_for_its_own_claim_only():
    with pytest.raises(Rejected, match="another claim"):
        accept(certificate("woodbury"), PAIRS["woodbury"][1].goal)


by = type("Rules", (), {"__getattr__": lambda self, name: maker(name)})()
a, b, s, size = A.term, B.term, t.term, n.term
i, empty = node("index", ONE, size, data="i"), node("index", ONE, ZERO, data="z")
late = node("index", number(2), size, data="j")
wide = node("var", ONE, number(2), data="w")
positive, truth = lt(0, s), by.by_sizes(le(0, 1))
each = by.any(bind(late, by.by_sizes(le(2, late))))


def axiom(name, *args):
    return node("axiom", *args, data=name)


def given(formula, conclusion, proof):
    return implies(formula, conclusion), by.suppose(formula, proof)


FORGERIES = {
    "assumed": (positive, by.assumed(positive), "no hypothesis"),
    "apply": (positive, by.apply(by.suppose(positive, by.assumed(positive)), truth), "do not match"),
    "part": (positive, by.part(by.suppose(positive, by.assumed(positive)), 1), "needs a formula"),
    "any": (*given(positive, for_all(bind(s, positive)), by.any(bind(s, by.assumed(positive)))), "no hypothesis"),
    "at": (le(2, size), by.at(each, size), "outside the range"),
    "at_shape": (psd(a), by.at(by.any(bind(s, by.combine(psd(s * s), by.sandwich(s, 1)))), a), "outside the range"),
    "split": (positive, by.split(*[by.suppose(positive, by.assumed(positive))] * 2), "do not match"),
    "absurd": (positive, by.absurd(positive, truth), "do not match"),
    "induction": (for_all(bind(i, FALSE)), by.apply(by.induction(bind(i, FALSE)), truth), "do not match"),
    "replace": (eq(a, b), by.replace(bind(a, a), by.combine(le(0, 0), 0)), "needs a formula"),
    "closed": (*given(FALSE, FALSE, by.closed(by.assumed(FALSE))), "no hypothesis"),
    "by_sizes": (le(2, size), by.by_sizes(le(2, size)), "does not follow"),
    "scalar_as_size": (le(0, s * s - s), by.by_sizes(le(0, s * s - s)), "something else"),
    "empty_index": (
        FALSE,
        by.absurd(FALSE, by.apply(by.by_sizes(not_(le(1, empty))), by.by_sizes(le(1, empty)))),
        "mentions a symbol",
    ),
    "empty_sum": (lt(0, size - 1), by.combine(lt(0, size - 1), by.sum(bind(late, ONE))), "wrong sign"),
    "empty_trace": (lt(0, size - 1), by.combine(lt(0, size - 1), by.trace(by.eye(size - 1))), "wrong sign"),
    "negative_size": (le(0, size - 2), by.combine(le(0, size - 2), by.trace(by.eye(size - 2))), "out of range"),
    "no_axiom": (FALSE, axiom("choice"), "no axiom"),
    "axiom_shape": (eq(wide, wide), axiom("adjugate", wide, ONE), "do not fit"),
    "axiom_integer": (eq(s, s), axiom("exp_power", s, s), "kind of arguments"),
    "fraction": (eq(a, a), axiom("integers", ZERO, number(1) / 2), "no integer"),
    "commuting": (eq(a @ b, b @ a), by.combine(eq(a @ b, b @ a), by.zeros(size, size)), "multiply out"),
    "own_witness": (le(0, s), by.combine(le(0, s), s), "wrong sign"),
    "negated": (le(1, 0), by.combine(le(1, 0), by.neg(1)), "wrong sign"),
    "weak": (pd(a.T @ a), by.combine(pd(a.T @ a), by.sandwich(a, by.eye(size))), "wrong sign"),
    "square": (psd(a @ a), by.combine(psd(a @ a), by.matmul(a, a)), "wrong sign"),
    "cancelled": (eq(s / s, 1), by.combine(eq(s / s, 1), 0), "multiply out"),
    "captured": (
        *given(eq(i, 1), eq(by.sum(bind(i, i)), size), by.combine(eq(by.sum(bind(i, i)), size), 0)),
        "multiply out",
    ),
    "another": (le(1, 0), truth, "another statement"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_the_kernel_refuses_a_forgery(name):
    formula, proof, reason = FORGERIES[name]
    with pytest.raises(Rejected, match=reason):
        check(formula, proof)


def stored(statement):
    """With the proof that the prover finds, or none."""
    goal = Goal(statement)
    return prove(goal).certificate or encode(Certificate(goal, truth))


@pytest.mark.parametrize(
    "statement",
    [
        eq(node("where", s, eq(s, 0)), 0),
        eq(node("grad", node("trace", a), a.T), 0 * a),
        eq(node("subs", a @ b, a @ b, a), a @ b),
        eq(node("var", size, size, data="A") - node("var", size + 0, size, data="A"), 0 * a),
    ],
)
def test_a_statement_that_would_print_as_something_else_is_refused(verify, statement):
    with pytest.raises(Rejected):
        verify(stored(statement))


def test_a_name_stays_a_name(verify):
    odd = node("var", ONE, ONE, data="1 == 0\n\x1b[2J")
    assert verify(stored(eq(odd, odd))).splitlines()[0] == r"'1 == 0\n\x1b[2J' == '1 == 0\n\x1b[2J'"


def doubled(term, times, function):
    for _ in range(times):
        term = function(term, term)
    return term


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: b"", "no JSON"),
        (lambda: b"[" * 100_000, "no JSON"),
        (lambda: b"\xff\xfe\xfa", "no JSON"),
        (lambda: b" " * (MOST_BYTES + 1), "larger than"),
        (lambda: [], "no certificate"),
        (lambda: certificate("cases") | {"format": 3}, "format"),
        (lambda: certificate("cases") | {"proof": -1}, "no earlier node"),
        (lambda: certificate("cases") | {"nodes": [["number", "1e999999999"]]}, "node 0: a number"),
        (lambda: certificate("cases") | {"nodes": [["pi", None]] * 300_000}, "more than"),
        (lambda: certificate("cases") | {"nodes": [["pi", None]] + [["neg", None, k] for k in range(5_000)]}, "deep"),
        (lambda: encode(Certificate(Goal(le(0, 1)), by.combine(le(0, 1), doubled(number(3), 60, by.mul)))), "huge"),
        (
            lambda: encode(Certificate(Goal(eq(a, a)), by.combine(eq(doubled(a + a.T, 40, by.matmul), a), 0))),
            "more work",
        ),
        (lambda: encode(Certificate(Goal(eq(doubled(a, 60, by.add), a)), truth)), "too long"),
        (
            lambda: encode(Certificate(Goal(eq(doubled(by.inv(a), 30, lambda f, _: by.diff(f, a, b, 6)), a)), truth)),
            "order",
        ),
    ],
)
def test_a_damaged_or_oversized_file_is_refused(verify, content, reason):
    with pytest.raises(Rejected, match=reason):
        verify(content())


def changed(random, original):
    """With one field changed."""
    copy = deepcopy(original)
    nodes = copy["nodes"]
    place = random.randrange(len(nodes))
    row, field = nodes[place], random.randrange(len(nodes[place]))
    if random.random() < 0.05:
        copy["given"] = copy["given"][1:] if copy["given"] else [place]
    elif field > 1:
        row[field] = random.randrange(max(0, place - random.choice([6, place])), place)
    elif field == 0:
        row[0] = random.choice([other for other in nodes if len(other) == len(row)])[0]
    elif row[0] == "number":
        row[1] = random.choice(["0", "1", "-1", "2", "1/2"])
    else:
        row[1] = random.choice([other for other in nodes if other[0] == row[0]])[1]
    return copy


def test_a_changed_certificate_is_refused_unless_it_still_proves_something_true(verify):
    refused = 0
    for seed in range(cases(1_200)):
        random = Random(seed)
        original = certificate(random.choice(SAMPLES))
        while (copy := changed(random, original)) == original:
            pass
        try:
            verify(copy)
        except Rejected:
            refused += 1
            continue
        formula = formula_of(decode(copy).goal)
        for trial in range(8):
            try:
                assert World(trial).holds(formula), (seed, formula)
            except Unclear:
                continue
    print(f"refused {refused} of {cases(1_200)}")
    assert refused > 0.9 * cases(1_200)


def test_the_reader_refuses_damage_and_never_breaks(verify):
    junk = [None, True, -1, 1.5, 10**30, "", "x" * 300, "1/0", [], {}, [[]], ["bind", None], "axiom", "\ud800"]
    refused = 0
    for seed in range(cases(1_200)):
        random = Random(seed)
        copy = deepcopy(certificate(random.choice(SAMPLES)))
        for _ in range(random.randrange(3)):
            holder = (
                random.choice([copy, copy["nodes"], *[random.choice(copy["nodes"])] * 6])
                if isinstance(copy["nodes"], list) and copy["nodes"]
                else copy
            )
            if isinstance(holder, dict):
                holder[random.choice(list(holder))] = deepcopy(random.choice(junk))
            elif isinstance(holder, list) and holder:
                start = random.randrange(len(holder))
                holder[start : start + random.randrange(2)] = deepcopy(
                    random.sample([*junk, 0, 1, 2, 3], random.randrange(2))
                )
        content = bytearray(json.dumps(copy).encode())
        for _ in range(random.choice([0, 0, 1, 3])):
            start = random.randrange(len(content))
            content[start : start + random.choice([0, 1, 1, 40])] = random.choice(
                [b"", b"7", b",0", random.randbytes(1)]
            )
        try:
            assert verify(bytes(content))
        except Rejected:
            refused += 1
    print(f"refused {refused} of {cases(1_200)}")
    assert refused > cases(1_200) // 2
