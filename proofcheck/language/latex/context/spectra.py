"""Phrases about eigenvalues, singular values, bases and factorisations."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck.language.latex.context.adjectives import DIAGONAL, statement_of
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.mentions import family, filled, is_name, key, keys_in, positions_in
from proofcheck.language.latex.context.sentences import IS, NAMED, Found, Sentence, matches, subject_of
from proofcheck.language.latex.formulas import EMPTY, Kind, Node, call, relation
from proofcheck.language.latex.formulas.knowledge import is_interval, space_of
from proofcheck.language.latex.formulas.names import is_capital
from proofcheck.language.latex.formulas.survey import is_transposed
from proofcheck.language.latex.formulas.syntax import scripted

_ITS = r",? (?:with|for|corresponding to|associated (?:with|to)) (?:the |an? |corresponding |associated |distinct )*"
_OF = r"of (?:the |matrix )*#(?P<matrix>\d+)"
_UNIT = r"(?P<unit>unit |normali[sz]ed )?"
_EIGENPAIRS = (
    re.compile(rf"#(?P<vectors>\d+) (?:is|be) an? {_UNIT}eigenvector {_OF}{_ITS}eigenvalue #(?P<values>\d+)"),
    re.compile(rf"{_UNIT}eigenvector #(?P<vectors>\d+) {_OF}{_ITS}eigenvalue #(?P<values>\d+)"),
    re.compile(rf"#(?P<values>\d+) (?:is|be) an eigenvalue {_OF}{_ITS}{_UNIT}eigenvector #(?P<vectors>\d+)"),
    re.compile(
        rf"#(?P<vectors>\d+ and #\d+) (?:are|be) (?:two )?{_UNIT}eigenvectors {_OF}{_ITS}"
        r"eigenvalues #(?P<values>\d+ and #\d+)"
    ),
)
_EXTREME = r"(?P<end>smallest|least|minimum|minimal|largest|maximum|maximal|top) (?P<of>eigenvalue|singular value)"
_EXTREMES = (
    re.compile(rf"#(?P<value>\d+){IS}the {_EXTREME} of #(?P<matrix>\d+)"),
    re.compile(rf"{_EXTREME} of #(?P<matrix>\d+) (?:by|is) #(?P<value>\d+)"),
)
_BOTH_EXTREMES = re.compile(
    r"#(\d+) and #(\d+) (?:are|be|denote) the (smallest|largest) and (?:the )?\w+ "
    r"(eigenvalue|singular value)s? of #(\d+)"
)
_SPECTRUM = re.compile(r"#(\d+)[^#.]*\b(?:eigenvalues|spectrum) (?:\w+ ){0,2}in #(\d+)")
_SPECTRUM_OF = re.compile(r"\b(?:eigenvalues|spectrum) of #(\d+) (?:\w+ ){0,2}in #(\d+)")
FACTORS = re.compile(r"\bsvd\b|singular[- ]value decomposition|(?P<eigen>eigen(?:value)?[- ]?|spectral )decomposition")
_VALUES = r"(?P<of>eigenvalue|singular value)s?"
_MATRIX = r"(?:[a-z-]+ ){0,4}#(?P<matrix>\d+)"
_ALL_VALUES = (
    re.compile(rf"(?:{NAMED}|#(?P<are>\d+) are) the (?:#\d+[- ]*(?:th )?(?:largest )?)?{_VALUES} of {_MATRIX}"),
    re.compile(rf"{_VALUES} of {_MATRIX} (?:by|are) #(?P<X>\d+)"),
    re.compile(rf"#(?P<matrix>\d+)[^#.]*\b(?:with|has|have) {_VALUES} #(?P<X>\d+)"),
)
_THEIR_VECTORS = re.compile(
    r"(?:\band|,|\bwith) (?:(?:the|their|corresponding|associated|orthonormal|unit|normali[sz]ed) )*"
    r"eigenvectors (?:by |are )?#(?P<X>\d+)"
    r"|#(?P<are>\d+) (?:be |are )?(?:the|their) (?:(?:corresponding|associated|orthonormal|unit) )+eigenvectors?"
)
_BASIS = re.compile(
    r"#(?P<X>\d+)(?:'s)? (?:is|be|are|forms?) (?:an? )?orthonormal\b(?P<basis> basis (?:of|for) #(?P<space>\d+))?"
    r"|orthonormal (?:basis|vectors) #(?P<are>\d+)"
)


def eigenvectors(sentence: Sentence) -> Found:
    for match in matches(sentence, *_EIGENPAIRS):
        matrix = sentence.value(match["matrix"])
        vectors, values = ([*map(sentence.value, match[name].split(" and #"))] for name in ("vectors", "values"))
        for vector, value in zip(vectors, values, strict=True):
            if all(map(is_name, (matrix, vector, value))):
                sentence.explained |= {key(vector), key(value)}
                for meaning in ("A x = c x", r"\|x\| = 1" if match["unit"] else r"x \ne 0"):
                    statement = filled(meaning, A=matrix, x=vector, c=value)
                    yield match.start(), sentence.hypothesis(statement, vector, is_naming=True)


def extremes(sentence: Sentence) -> Found:
    found = [(x.start(), x["value"], x["end"], x["of"], x["matrix"]) for x in matches(sentence, *_EXTREMES)]
    for both in matches(sentence, _BOTH_EXTREMES):
        ends = ("smallest", "largest")[:: 1 if both[3] == "smallest" else -1]
        found += [(both.start(), both[k], end, both[4], both[5]) for k, end in zip((1, 2), ends, strict=True)]
    for place, number, end, kind, matrix in found:
        if is_name(value := sentence.value(number)) and value.below.text not in ("min", "max"):
            sentence.explained.add(key(value))
            yield place, _extreme(sentence, value, end.startswith(("s", "le", "mi")), kind, matrix)


def _extreme(sentence: Sentence, value: Node, is_least: bool, kind: str, matrix: str) -> Fact:
    word = ("lambda" if kind == "eigenvalue" else "sigma") + ("_min" if is_least else "_max")
    return sentence.hypothesis(relation(value, "=", call(word, sentence.value(matrix))), value, is_naming=True)


def spectra(sentence: Sentence) -> Found:
    for match in matches(sentence, _SPECTRUM, _SPECTRUM_OF):
        interval = sentence.value(match[2])
        for matrix in sentence.letters(match[1]) if is_interval(interval) else ():
            for meaning, end in zip((r"X \succeq c I", r"X \preceq c I"), interval.parts, strict=True):
                yield match.start(), sentence.hypothesis(filled(meaning, X=matrix, c=end), matrix)


def factors(sentence: Sentence) -> Found:
    r"""The factors of `U \Sigma V^\top`, or of that as a sum. The order and the signs of the values stay a doubt."""
    is_eigen = any(match["eigen"] for match in matches(sentence, FACTORS))
    for side in (side for chains in sentence.clause.chains for chain in chains for side in chain.sides[1:]):
        if len(side.factors) == 4 and side.factors[0].base.is_word(r"\sum") and is_transposed(side.factors[3]):
            members = {key(x): scripted(x.base, x.below, EMPTY) for x in side.factors[2:]}
            for member in (x for x in members.values() if is_name(x) and x.below.kind is Kind.LETTER):
                yield from ((0, fact) for fact in _orthonormal(sentence, member, is_square=False))
                yield 0, sentence.about(side.factors[1], Role.DOUBT)
        if len(side.factors) == 3 and is_transposed(side.factors[2]) and is_name(side.factors[0]):
            left, middle, right = side.factors[0], side.factors[1], side.factors[2].base
            for outer in {key(x): x for x in (left, right) if is_name(x)}.values():
                statement = call("orthogonal", outer) if is_eigen else filled(r"X^\top X = I", X=outer)
                yield 0, sentence.hypothesis(statement, outer, is_naming=True)
            if is_name(middle):
                yield 0, sentence.hypothesis(statement_of(DIAGONAL, middle), middle, is_naming=True)
                yield 0, sentence.about(middle, Role.DOUBT)


def all_values(sentence: Sentence) -> Found:
    r"""`\lambda_i` is eigenvalue i, counted from the largest unless the list rises, and `v_i` is its vector."""
    for match in matches(sentence, *_ALL_VALUES):
        number, matrix = subject_of(match), sentence.value(match["matrix"])
        chain = sentence.clause.chains[int(number)][0]
        member = _member(sentence, number)
        if member is None or sentence.is_equation(number) or key(member) in keys_in(matrix):
            continue
        position, is_rising = member.below, any(sign.text in ("<", r"\le") for sign in chain.signs)
        last = next((side.below for side in chain.sides[::-1] if key(side) == key(member)), EMPTY)
        if is_rising and not is_name(last):
            continue
        position = filled("n + 1 - i", n=last, i=position) if is_rising else position
        word = "eigenvalue" if match["of"] == "eigenvalue" else "sigma"
        yield match.start(), sentence.gloss(member, call(word, matrix, position))
        for theirs in matches(sentence, _THEIR_VECTORS) if word == "eigenvalue" else ():
            if vector := _member(sentence, subject_of(theirs)):
                column = call("matmul", call("eigh_vectors", matrix), filled("e_i", i=position))
                yield match.start(), sentence.gloss(scripted(vector.base, member.below, EMPTY), column)


def _member(sentence: Sentence, number: str) -> Node | None:
    r"""The `x_i` of a list `x_1, \dots, x_n` or of a chain `x_1 \ge \dots \ge x_n`, or that letter as it stands."""
    letters = sentence.letters(number)
    if len(letters) != 1 or letters[0].above is not EMPTY or len(positions_in(letters[0])) != 1:
        return None
    if letters[0].below.kind is Kind.LETTER:
        return letters[0]
    is_a_run = any(side.is_word(r"\dots") for side in sentence.clause.chains[int(number)][0].sides)
    return scripted(letters[0].base, Node(Kind.LETTER, "i"), EMPTY) if is_a_run else None


def bases(sentence: Sentence) -> Found:
    """Orthonormal vectors are the columns of a matrix, which is square if they span the whole space."""
    for match in matches(sentence, _BASIS):
        member = _member(sentence, subject_of(match))
        if member is None or is_capital(key(member)) or "eigenv" in sentence.text or FACTORS.search(sentence.text):
            continue
        is_square = bool(match["basis"] and space_of(sentence.value(match["space"])))
        yield from ((match.start(), fact) for fact in _orthonormal(sentence, member, is_square))


def _orthonormal(sentence: Sentence, member: Node, is_square: bool) -> Iterator[Fact]:
    whole = Node(Kind.LETTER, f"{family(key(member)).capitalize()}_basis")
    statement = call("orthogonal", whole) if is_square else filled(r"X^\top X = I", X=whole)
    yield sentence.gloss(member, filled("X e_i", X=whole, i=member.below))
    yield sentence.hypothesis(statement, whole, is_naming=True)


def triangular_factors(sentence: Sentence) -> Found:
    r"""Of `A = QR` and `A = L L^\top`."""
    for side in (side for chains in sentence.clause.chains for chain in chains for side in chain.sides[1:]):
        if len(side.factors) != 2 or not is_name(first := side.factors[0]):
            continue
        second = side.factors[1]
        if "cholesky" in sentence.text and is_transposed(second) and key(second) == key(first):
            yield 0, sentence.hypothesis(statement_of("X == tril(X)", first), first, is_naming=True)
            yield 0, sentence.about(first, Role.DOUBT)  # Its diagonal is positive.
        elif "cholesky" not in sentence.text and is_name(second):
            yield 0, sentence.hypothesis(filled(r"X^\top X = I", X=first), first, is_naming=True)
            yield 0, sentence.hypothesis(statement_of("X == triu(X)", second), second, is_naming=True)
            yield 0, sentence.about(first, Role.DOUBT)  # It may be square.
