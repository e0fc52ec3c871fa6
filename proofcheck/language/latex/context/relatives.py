"""Letters that words define by others: "H is the Hessian of f at x", "we write M for A^T A", "A and B commute"."""

from __future__ import annotations

import re

from proofcheck.language.latex.context.adjectives import PROPERTY_PATTERNS, statement_of
from proofcheck.language.latex.context.clauses import Clause
from proofcheck.language.latex.context.conditions import definition
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.memberships import MEMBER, SIMPLEX
from proofcheck.language.latex.context.mentions import (
    filled,
    is_name,
    is_order_of_magnitude,
    key,
    keys_in,
    positions_in,
    replaced,
)
from proofcheck.language.latex.context.sentences import IS, NAMED, Found, Sentence, matches, subject_of
from proofcheck.language.latex.formulas import EMPTY, Declared, Kind, Node, Sort, relation
from proofcheck.language.latex.formulas.knowledge import range_of, sides_of
from proofcheck.language.latex.formulas.syntax import scripted

_FILLER = r"(?:(?:the|an?|matrix|vector|function|point|closed|convex|set|random|variable|symmetric) )*"
_A = rf"{_FILLER}#(?P<A>\d+)"
_B = rf"{_FILLER}#(?P<B>\d+)"
_ONTO = r"(?:orthogonal )?project(?:ion|or)(?: matrix)? on(?:to)? the"
_MEANINGS = {
    # What the letter X is called, and what that says. One that starts with `X = ` is a definition.
    rf"inverse of {_A}": "X = A^{-1}",
    rf"(?:moore\W+penrose )?pseudo-?inverse of {_A}": r"X = A^\dagger",
    rf"transpose of {_A}": r"X = A^\top",
    rf"(?:(?:symmetric|positive|psd|matrix|principal) )*square[- ]root of {_A}": "X = A^{1/2}",
    rf"cholesky factor of {_A}": r"X = \operatorname{cholesky}(A)",
    rf"trace of {_A}": r"X = \operatorname{tr}(A)",
    rf"determinant of {_A}": r"X = \det(A)",
    rf"rank of {_A}": r"\operatorname{rank}(A) = X",
    rf"(?:spectral|operator) norm of {_A}": r"X = \|A\|_2",
    rf"frobenius norm of {_A}": r"X = \|A\|_F",
    rf"gradient of {_A} at {_B}": r"X = \nabla A(B)",
    rf"hessian(?: matrix)? of {_A} at {_B}": r"X = \nabla^2 A(B)",
    rf"(?:stationary|critical) point of {_A}": r"\nabla A(X) = 0",
    rf"fixed[- ]point of {_A}": "A(X) = X",
    rf"(?:euclidean |orthogonal )?projection of {_A} on(?:to)? (?=(?:\w+ )*convex){_B}": r"X = \Pi_B(A)",
    rf"{_ONTO} (?:column space|column span|range|span of the columns) of {_A}": r"X = A A^\dagger",
    rf"{_ONTO} (?:row space|row span|span of the rows) of {_A}": r"X = A^\dagger A",
    rf"{_ONTO} (?:null[- ]?space|kernel) of {_A}": r"X = I - A^\dagger A",
    rf"(?:expectation|expected value) of {_A}": r"\mathbb{E}[A] = X",
    r"covariance(?: matrix)? of (?:[a-z-]+ ){0,4}#(?P<A>\d+)(?! and #| given)": r"\mathrm{Cov}(A) = X",
    rf"variance of {_A}(?! given)": r"\mathrm{Var}(A) = X",
}
_RELATIVES = [
    (re.compile(wording), meaning)
    for noun, meaning in _MEANINGS.items()
    for wording in (rf"{NAMED} (?:the|an?|any) {noun}", rf"\bdenote the {noun} (?:by|as) #(?P<X>\d+)")
]
_NOUNS = r"(?:the (?:[a-z]+ ){1,2})?"
_STANDS_FOR = r"(?:denotes?|stands? for|be(?: equal to)?|is (?:defined as|defined by|given by|short(?:hand)? for))"
_ABBREVIATIONS = (
    re.compile(rf"#(?P<X>\d+) (?:to )?{_STANDS_FOR} {_NOUNS}#(?P<A>\d+)(?=[.,;]| and\b| *$)"),
    re.compile(r"\bdefine #(?P<X>\d+) (?:as|to be|by) #(?P<A>\d+)(?=[.,;]| and\b| *$)"),
    re.compile(r"\bwhere #(?P<X>\d+) is #(?P<A>\d+)(?=[.,;]| and\b| *$)"),
    re.compile(rf"\b(?:write|use) #(?P<X>\d+) for {_NOUNS}#(?P<A>\d+)"),
    re.compile(rf"\bdenote by #(?P<X>\d+) {_NOUNS}#(?P<A>\d+)(?=[.,;]| and\b| *$)"),
    re.compile(rf"\b(?:denote|abbreviate) {_NOUNS}#(?P<A>\d+) (?:by|as) #(?P<X>\d+)"),
)
_AVERAGE = re.compile(rf"{NAMED} the (?:sample |empirical )?(?:mean|average) of (?:the )?(?:\w+ )?#(?P<A>\d+)")
_SOLUTION = re.compile(rf"#(?P<X>\d+){IS}(?:an?|the|any) (?:unique )?solution (?:of|to) (?:\w+ ){{0,3}}#(?P<A>\d+)")
_ACTIVATIONS = {"relu": "relu|rectified linear", "sigmoid": "(?:logistic )?sigmoid|logistic function"}
_AT_MOST = r"(?:at most|(?:is |are )?bounded by|no (?:larger|greater|more) than)"
_RELATIONS = {
    r"#(?P<X>\d+) and #(?P<A>\d+) commute\b": "X A = A X",
    r"#(?P<X>\d+) commutes with #(?P<A>\d+)": "X A = A X",
    rf"#(?P<X>\d+) (?:is |be |are )?(?:orthogonal|perpendicular) to {_A}": r"A^\top X = 0",
    r"#(?P<X>\d+)[^#.]*\b(?:has|have|of|with) rank #(?P<A>\d+)": r"\operatorname{rank}(X) = A",
    r"#(?P<X>\d+)[^#.]*\b(?:has|have|of|with) rank at most #(?P<A>\d+)": r"\operatorname{rank}(X) \le A",
    rf"#(?P<X>\d+)[^#.]*\b(?:has|have|of|with) (?:(?:euclidean|spectral|operator) )?norm {_AT_MOST} #(?P<A>\d+)": (
        r"\|X\| \le A"
    ),
    rf"#(?P<X>\d+)[^#.]*\b(?:has|have|of|with) frobenius norm {_AT_MOST} #(?P<A>\d+)": r"\|X\|_F \le A",
}
_RELATION_PATTERNS = [(re.compile(wording), meaning) for wording, meaning in _RELATIONS.items()]
_SUM_TO_ONE = re.compile(r"#(\d+)[^#.]*\b(?:sum|add)(?:s|ming|ing)? (?:up )?to (?:one|1\b)")
_MONOTONE = re.compile(
    r"#(?P<X>\d+) (?:is |be |are )(?:an? )?(?:positive,? (?:and )?)?(?:monotonically )?"
    r"(?:(?P<falls>non-?increasing|decreasing)|non-?decreasing|increasing)\b(?! (?:in|with)\b)"
)
_SETS = re.compile(
    rf"{NAMED} the (?:(?:set|cone|space|manifold|group) of (?P<words>(?:[a-z-]+,? |#\d+ )*?)matrices"
    r"(?! (?:with|whose|that|such|of|in|satisfying|which)\b)|(?:probability |unit |standard )?simplex)"
)
_IN_SIMPLEX = re.compile(r"#(\d+)(?:,| is in| lies in| be in| in) the (?:probability |unit |standard )?simplex")
_DISTRIBUTIONS = (
    re.compile(r"\bdistributions? #(\d+(?: and #\d+)?) (?:on|over) #(\d+)"),
    re.compile(r"#(\d+(?: and #\d+)?) (?:is|be|are) (?:\w+ ){0,2}distributions? (?:on|over) #(\d+)"),
)


def relatives(sentence: Sentence) -> Found:
    for pattern, meaning in _RELATIVES:
        for match in matches(sentence, pattern):
            others = {name: sentence.value(match[name]) for name in "AB" if name in pattern.groupindex}
            for letter in sentence.undefined(subject_of(match)):
                if all(keys_in(x) and key(letter) not in keys_in(x) and len(x.items) == 1 for x in others.values()):
                    statement = filled(meaning, X=letter, **others)
                    sentence.explained.add(key(letter))
                    if meaning.startswith("X = "):
                        yield match.start(), sentence.gloss(letter, statement.parts[1])
                    else:
                        yield match.start(), sentence.hypothesis(statement, letter, is_naming=True)


def abbreviations(sentence: Sentence) -> Found:
    for match in matches(sentence, *_ABBREVIATIONS):
        chains, value = sentence.clause.chains[int(match["A"])], sentence.value(match["A"])
        is_expression = not (len(sides_of(value)) > 1 or is_order_of_magnitude(value))
        is_expression &= len(chains) == 1 and not chains[0].signs and len(value.items) == 1 and not is_name(value)
        for letter in sentence.undefined(match["X"]) if is_expression and keys_in(value) else ():
            if key(letter) not in keys_in(value) and value.base.text != "{}":
                yield match.start("X"), sentence.gloss(letter, value)


def averages(sentence: Sentence) -> Found:
    r"""Of `x_1, \dots, x_n`."""
    for match in matches(sentence, _AVERAGE):
        listed, members = sentence.value(match["A"]).items, sentence.letters(match["A"])
        is_a_run = len(listed) > 2 and len(members) == 1 and listed[0].below.text == "1" and is_name(listed[-1].below)
        for letter in sentence.undefined(subject_of(match)) if is_a_run else ():
            mean = filled(r"\frac{1}{n} \sum_{i=1}^n x", n=listed[-1].below, x=members[0])
            yield match.start(), sentence.gloss(letter, mean)


def solutions(sentence: Sentence) -> Found:
    """The equation is written for the plain letter, and holds of the marked one."""
    for match in matches(sentence, _SOLUTION):
        equations = [x for chain in sentence.clause.chains[int(match["A"])] for x in chain.links() if x.text == "="]
        for letter in sentence.undefined(match["X"]) if len(equations) == 1 else ():
            plain = re.sub("_(?:hat|bar|tilde)", "", letter.base.text)
            if key(letter) != plain and plain in keys_in(equations[0]):
                sentence.explained.add(key(letter))
                yield match.start(), sentence.hypothesis(replaced(equations[0], {plain: letter}), letter, True)


def is_solved_by_another(clause: Clause, number: str) -> bool:
    """Whether this formula is an equation in an unknown, and the words give its solution another name."""
    match = _SOLUTION.search(clause.text) if "solution" in clause.text else None
    if match is None or match["A"] != number:
        return False
    solution, equation = ([x for chain in clause.chains[int(match[name])] for x in chain.sides] for name in "XA")
    return bool(solution) and all(keys_in(solution[0]).isdisjoint(keys_in(side)) for side in equation)


def activations(sentence: Sentence) -> Found:
    point = Node(Kind.LETTER, "point")
    for word, wording in _ACTIVATIONS.items():
        for match in matches(sentence, re.compile(rf"{NAMED} (?:the|an?) (?:{wording})\b(?! (?:net|layer|loss))")):
            number = subject_of(match)
            for name in [] if sentence.is_equation(number) else sentence.letters(number):
                sentence.explained.add(key(name))
                value = filled(rf"\operatorname{{{word}}}(x)", x=point)
                yield match.start(), definition(filled("s(x)", s=name, x=point), value, sentence.clause.origin)


def relations(sentence: Sentence) -> Found:
    for pattern, meaning in _RELATION_PATTERNS:
        for match in matches(sentence, pattern):
            other = sentence.value(match["A"])
            for letter in sentence.letters(match["X"]) if len(other.items) == 1 else ():
                if is_name(sentence.value(match["X"])):
                    sentence.explained |= {key(letter), *keys_in(other)}
                    yield match.start(), sentence.hypothesis(filled(meaning, X=letter, A=other), letter)


def weights(sentence: Sentence) -> Found:
    for match in matches(sentence, _SUM_TO_ONE):
        for letter in sentence.letters(match[1]) if not re.search("row|column", match[0]) else ():
            if [position.kind for position in positions_in(letter)] == [Kind.LETTER]:
                total = filled(r"\sum_i w = 1", i=letter.below, w=letter)
                yield match.start(), sentence.hypothesis(total, letter)
    finite = [x for x in matches(sentence, *_DISTRIBUTIONS) if range_of(sentence.value(x[2]))]
    for match in (*matches(sentence, _IN_SIMPLEX), *finite):
        for letter in (x for number in re.findall(r"\d+", match[1]) for x in sentence.letters(number)):
            sentence.explained.add(key(letter))
            yield from ((match.start(), x) for x in sentence.declarations(letter, Declared(Sort.VECTOR)))
            yield from ((match.start(), sentence.hypothesis(filled(x, X=letter), letter)) for x in SIMPLEX)


def monotone(sentence: Sentence) -> Found:
    """Of a sequence. "Increasing" is taken in its weak sense."""
    for match in matches(sentence, _MONOTONE):
        sign = r"\ge" if match["falls"] else r"\le"
        for letter in sentence.letters(match["X"]):
            if letter.below.kind is Kind.LETTER and "function" not in sentence.text:
                sentence.explained.add(key(letter))
                following = scripted(letter.base, filled("t + 1", t=letter.below), EMPTY)
                yield match.start(), sentence.hypothesis(relation(letter, sign, following), letter)


def sets(sentence: Sentence) -> Found:
    """ "The set of symmetric matrices" says nothing of the set's letter, and much of its members."""
    for match in matches(sentence, _SETS):
        words, statements = match["words"], []
        if words is None:
            statements = [filled(meaning, X=MEMBER) for meaning in SIMPLEX]
        for pattern, _, meaning in PROPERTY_PATTERNS if words else ():
            if pattern.search(f"{words}matrices"):
                words = pattern.sub("", f"{words}matrices").removesuffix("matrices")
                statements.append(statement_of(meaning, MEMBER))
        is_understood = not re.sub(r"#\d+|\b(?:all|real|square|and)\b|\W", "", words or "")
        for home in sentence.letters(subject_of(match)) if statements and is_understood else ():
            subjects, origin = frozenset([home.base.text]), sentence.clause.origin
            sentence.explained.add(key(home))
            yield match.start(), Fact(Role.MEMBERS, subjects, origin, Node(Kind.LIST, "", tuple(statements)))
