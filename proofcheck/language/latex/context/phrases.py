"""Phrases that relate several letters: "x minimises f", "with rows x_i", "R bounds the distance"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck.language.latex.context.adjectives import CLASSES, CONSTANT, DIAGONAL, WITH_CONSTANT, statement_of
from proofcheck.language.latex.context.conditions import bounded_below, definition, for_every_point, least_value
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.mentions import filled, is_name, key, keys_in
from proofcheck.language.latex.context.sentences import DENIAL, Said, Sentence
from proofcheck.language.latex.formulas import EMPTY, Declared, Kind, Node, Sort, call, relation
from proofcheck.language.latex.formulas.knowledge import is_interval
from proofcheck.language.latex.formulas.survey import INEQUALITIES, is_transposed

_IS = r",? (?:is |be |denotes? |for )?"
_MINIMUM = (
    r"(?:(?:global|unique) )*(?:minimi[sz]er|optimi[sz]er|minimum|optimum|(?:optimal|minimum) (?:point|solution))"
)
_OVER = r"(?: (?:over|on|in) #(?P<set>\d+))?"
_MINIMISERS = (
    re.compile(
        rf"#(?P<point>\d+){_IS}(?:an?|the|any|its|some) {_MINIMUM}(?! value)(?: (?:of|for) #(?P<function>\d+))?{_OVER}"
    ),
    re.compile(
        rf"(?<!local ){_MINIMUM}(?: at(?: (?:a|the|some) point)?| by| as| is)?"
        r" #(?P<point>\d+)(?: of #(?P<function>\d+))?"
    ),
    re.compile(rf"(?<!local ){_MINIMUM} of #(?P<function>\d+){_OVER} by #(?P<point>\d+)"),
    re.compile(rf"#(?P<point>\d+) minimi[sz]es? #(?P<function>\d+){_OVER}"),
)
_LEAST = r"(?:(?:optimal|minimum|minimal|least) (?:\w+ )?value|infimum)"
_LEAST_VALUE = re.compile(rf"#(\d+){_IS}(?:the|its) {_LEAST}|{_LEAST} (?:by |is )?#(\d+)")
_SUBGRADIENT = re.compile(rf"#(\d+){_IS}(?:an?|any) subgradient(?: of #(\d+) at #(\d+))?")
_EIGENVECTOR = re.compile(
    r"(?:#(?P<before>\d+) (?:is|be) an? (?P<unit>unit )?eigenvector|eigenvector #(?P<after>\d+)) of #(?P<matrix>\d+),? "
    r"(?:with|for|corresponding to) (?:the |a |corresponding |associated )*eigenvalue #(?P<value>\d+)"
)
_EXTREME = r"(?P<end>smallest|least|minimum|minimal|largest|maximum|maximal|top) (?P<of>eigenvalue|singular value)"
_EXTREMES = (
    re.compile(rf"#(?P<value>\d+){_IS}the {_EXTREME} of #(?P<matrix>\d+)"),
    re.compile(rf"{_EXTREME} of #(?P<matrix>\d+) (?:by|is) #(?P<value>\d+)"),
)
_BOTH_EXTREMES = re.compile(
    r"#(\d+) and #(\d+) (?:are|be|denote) the (smallest|largest) and (?:the )?\w+ "
    r"(eigenvalue|singular value)s? of #(\d+)"
)
_SPECTRUM = re.compile(r"#(\d+)[^#.]*\b(?:eigenvalues|spectrum) (?:\w+ ){0,2}in #(\d+)")
_SPECTRUM_OF = re.compile(r"\b(?:eigenvalues|spectrum) of #(\d+) (?:\w+ ){0,2}in #(\d+)")
_SORTED = (
    re.compile(
        r"#(?P<values>\d+) (?:are|be|denote) the (?P<of>eigenvalue|singular value)s of (?:\w+ ){0,4}#(?P<matrix>\d+)"
    ),
    re.compile(r"#(?P<matrix>\d+)[^#.]*\b(?:with|has) (?P<of>eigenvalue|singular value)s #(?P<values>\d+)"),
)
_PROJECTION = re.compile(
    rf"#(\d+){_IS}the (?:euclidean |orthogonal )?projection (?:operator )?on(?:to)? (?:\w+ ){{0,3}}#(\d+)"
)
_CITED_CLASS = re.compile(
    r"\b(?:by|from|using) (?:the )?((?:#\d+[- ]+)?(?:strong )?(?:convexity|smoothness)) of #(\d+)"
)
_FACTORS = re.compile(r"\bsvd\b|singular[- ]value decomposition|(?P<eigen>eigen(?:value)?[- ]?|spectral )decomposition")
_LINES = (
    re.compile(
        r"#(?P<whole>\d+)[^#.]*?\b(?:with|whose|has) (?:#\d+[- ]?th )?"
        r"(?P<way>row|column)s? (?:\w+ ){0,3}#(?P<line>\d+)"
    ),
    re.compile(rf"#(?P<line>\d+){_IS}the #\d+[- ]*th (?P<way>row|column) of #(?P<whole>\d+)"),
)
_LIPSCHITZ_GRADIENT = re.compile(
    rf"gradients? (?:of #\d+ )?(?:is|are) (?:{CONSTANT}lipschitz|lipschitz{WITH_CONSTANT})"
)
_BOUNDED_BELOW = re.compile(r"(?:bounded (?:from )?below|lower[- ]bounded) by #(\d+)")
_BOUNDED_GRADIENT = re.compile(
    r"(?<!stochastic )\bgradients? (?:of #\d+ )?(?:is |are )?(?:uniformly )?bounded (?:in norm )?by #(\d+)"
)
_UPPER_BOUNDS = (
    re.compile(rf"#(?P<bound>\d+){_IS}(?:an|the|any) upper bound (?:on|for|of) (?:[a-z]+ ){{0,2}}#(?P<value>\d+)"),
    re.compile(r"#(?P<value>\d+) (?:is|are|be) (?:at most|(?:upper[- ])?bounded (?:above )?by) #(?P<bound>\d+)"),
)
_DIAMETERS = (
    re.compile(rf"#(?P<bound>\d+){_IS}the diameter of #(?P<set>\d+)"),
    re.compile(r"#(?P<set>\d+)[^#.]* diameter (?:at most |bounded by )?#(?P<bound>\d+)"),
)


def phrases_in(sentence: Sentence) -> Iterator[Said]:
    for words, reader in _READERS:
        if words.search(sentence.text):
            yield from (Said(fact, place, is_predicate=True) for place, fact in reader(sentence))


Found = Iterator[tuple[int, Fact]]
"""Each fact with the place of its phrase."""


def _matches(sentence: Sentence, *patterns: re.Pattern[str]) -> Iterator[re.Match[str]]:
    return (match for pattern in patterns for match in pattern.finditer(sentence.text) if not DENIAL.search(match[0]))


def _minimisers(sentence: Sentence) -> Found:
    for match in _matches(sentence, *_MINIMISERS):
        owner = re.search(r"#(\d+) (?:has|attains|admits|achieves) (?:\w+ ){1,2}$", sentence.text[: match.start()])
        named = [*sentence.letters(match["function"]), *sentence.letters(owner and owner[1])]
        function = named[0] if named else sentence.last_function
        for point in sentence.letters(match["point"])[:1] if function is not EMPTY else ():
            sentence.explained.add(key(point))
            if key(point).startswith(f"{key(function)}_"):  # "The minimum f^*" is a value.
                yield from ((match.start(), x) for x in least_value(point, function, sentence.clause.origin))
            elif key(point) != key(function):
                declared = sentence.memory.declaration(key(function))
                domain = [declared.node] if declared and declared.node is not EMPTY else []
                home = sentence.letters(match.groupdict().get("set")) or domain
                yield match.start(), sentence.hypothesis(call("minimizer", point, function, *home), point, True)


def _least_values(sentence: Sentence) -> Found:
    function = sentence.last_function
    for match in _matches(sentence, _LEAST_VALUE) if function is not EMPTY else ():
        for value in sentence.letters(match[1] or match[2])[:1]:
            sentence.explained.add(key(value))
            if key(value).startswith(f"{key(function)}_"):
                yield from ((match.start(), x) for x in least_value(value, function, sentence.clause.origin))


def _subgradients(sentence: Sentence) -> Found:
    for match in _matches(sentence, _SUBGRADIENT):
        is_stated = any(sign.text == r"\in" for chain in sentence.clause.chains[int(match[1])] for sign in chain.signs)
        for slope in sentence.letters(match[1]) if match[2] or is_stated else ():
            sentence.explained.add(key(slope))
            if match[2]:
                statement = call("subgradient", slope, sentence.value(match[2]), sentence.value(match[3]))
                yield match.start(), sentence.hypothesis(statement, slope, is_naming=True)


def _eigenvectors(sentence: Sentence) -> Found:
    for match in _matches(sentence, _EIGENVECTOR):
        matrix, value = sentence.value(match["matrix"]), sentence.value(match["value"])
        for vector in sentence.letters(match["before"] or match["after"]) if is_name(matrix) and is_name(value) else ():
            sentence.explained |= {key(vector), key(value)}
            for meaning in ("A x = c x", r"\|x\| = 1" if match["unit"] else r"x \ne 0"):
                yield match.start(), sentence.hypothesis(filled(meaning, A=matrix, x=vector, c=value), vector, True)


def _extremes(sentence: Sentence) -> Found:
    found = [(x.start(), x["value"], x["end"], x["of"], x["matrix"]) for x in _matches(sentence, *_EXTREMES)]
    for both in _matches(sentence, _BOTH_EXTREMES):
        ends = ("smallest", "largest")[:: 1 if both[3] == "smallest" else -1]
        found += [(both.start(), both[k], end, both[4], both[5]) for k, end in zip((1, 2), ends, strict=True)]
    for place, number, end, kind, matrix in found:
        if is_name(value := sentence.value(number)) and value.below.text not in ("min", "max"):
            sentence.explained.add(key(value))
            yield place, _extreme(sentence, value, end.startswith(("s", "le", "mi")), kind, matrix)
    for match in _matches(sentence, *_SORTED):
        for chain in sentence.clause.chains[int(match["values"])][:1]:
            ends = [side for side in chain.sides if is_name(side)]
            if len(ends) > 1 and chain.signs[0].text in INEQUALITIES:
                is_rising = chain.signs[0].text in ("<", r"\le")
                for value, is_least in ((ends[0], is_rising), (ends[-1], not is_rising)):
                    yield match.start(), _extreme(sentence, value, is_least, match["of"], match["matrix"])


def _extreme(sentence: Sentence, value: Node, is_least: bool, kind: str, matrix: str) -> Fact:
    word = ("lambda" if kind == "eigenvalue" else "sigma") + ("_min" if is_least else "_max")
    return sentence.hypothesis(relation(value, "=", call(word, sentence.value(matrix))), value, is_naming=True)


def _spectra(sentence: Sentence) -> Found:
    for match in _matches(sentence, _SPECTRUM, _SPECTRUM_OF):
        interval = sentence.value(match[2])
        for matrix in sentence.letters(match[1]) if is_interval(interval) else ():
            for meaning, end in zip((r"X \succeq c I", r"X \preceq c I"), interval.parts, strict=True):
                yield match.start(), sentence.hypothesis(filled(meaning, X=matrix, c=end), matrix)


def _projections(sentence: Sentence) -> Found:
    """A name that does not show the set."""
    for match in _matches(sentence, _PROJECTION):
        for name, home in zip(sentence.letters(match[1]), sentence.letters(match[2]), strict=False):
            declared = sentence.memory.declaration(key(home))
            is_convex = "convex" in sentence.text or (declared and declared.declared == Declared(Sort.SET))
            if name.below is EMPTY and is_convex:
                sentence.explained.add(key(name))
                point = Node(Kind.LETTER, "point")
                left, right = filled("P(x)", P=name, x=point), filled(r"\Pi_C(x)", C=home, x=point)
                yield match.start(), definition(left, right, sentence.clause.origin)


def _cited_classes(sentence: Sentence) -> Found:
    """ "By the convexity of f" counts only if nothing else is known of f. It may claim what was never assumed."""
    for match in _matches(sentence, _CITED_CLASS):
        for function in sentence.letters(match[2]):
            facts = [*sentence.memory.hypotheses(key(function)), *sentence.memory.definitions(key(function))]
            if not facts and match[1] == "convexity":
                yield match.start(), sentence.hypothesis(call("convex", function), function)
            for word, wording in () if facts else CLASSES:
                if found := re.search(wording, match[1]):
                    yield match.start(), sentence.hypothesis(call(word, function, sentence.value(found[1])), function)


def _factors(sentence: Sentence) -> Found:
    r"""The factors of `U \Sigma V^\top`. The order and the signs within the middle one stay a doubt."""
    is_eigen = any(match["eigen"] for match in _matches(sentence, _FACTORS))
    for side in (side for chains in sentence.clause.chains for chain in chains for side in chain.sides[1:]):
        if len(side.factors) == 3 and is_transposed(side.factors[2]) and is_name(side.factors[0]):
            left, middle, right = side.factors[0], side.factors[1], side.factors[2].base
            for outer in {key(x): x for x in (left, right) if is_name(x)}.values():
                statement = call("orthogonal", outer) if is_eigen else filled(r"X^\top X = I", X=outer)
                yield 0, sentence.hypothesis(statement, outer, is_naming=True)
            if is_name(middle):
                yield 0, sentence.hypothesis(statement_of(DIAGONAL, middle), middle, is_naming=True)
                yield 0, sentence.about(middle, Role.DOUBT)


def _lines(sentence: Sentence) -> Found:
    for match in _matches(sentence, *_LINES):
        for whole, line in zip(sentence.letters(match["whole"]), sentence.letters(match["line"]), strict=False):
            if key(line).endswith("_"):
                sentence.explained |= {key(line), key(whole)}
                declared = Declared(Sort.ROWS if match["way"] == "row" else Sort.COLUMNS, (whole,))
                yield (
                    0,
                    Fact(Role.DECLARATION, frozenset([key(line)]), sentence.clause.origin, whole, declared, key(line)),
                )


def _of_the_function(sentence: Sentence) -> Found:
    function = sentence.last_function
    if function is EMPTY:
        return
    for match in _matches(sentence, _LIPSCHITZ_GRADIENT):
        yield (
            match.start(),
            sentence.hypothesis(call("smooth", function, sentence.value(match[1] or match[2])), function),
        )
    for match in _matches(sentence, _BOUNDED_GRADIENT):
        statement = for_every_point(r"\|\nabla f(x)\| \le c", f=function, c=sentence.value(match[1]))
        yield match.start(), sentence.hypothesis(statement, function)
    for match in _matches(sentence, _BOUNDED_BELOW):
        bound = sentence.value(match[1])
        sentence.explained |= {key(function), *keys_in(bound)}
        yield match.start(), bounded_below(bound, function, sentence.clause.origin)


def _upper_bounds(sentence: Sentence) -> Found:
    """Only of a norm or an absolute value: a vector or a function is "bounded" in other senses."""
    for match in _matches(sentence, *_UPPER_BOUNDS):
        value, bound = sentence.value(match["value"]), sentence.value(match["bound"])
        if value.base.kind is Kind.FENCE and value.base.text in ("||", "‖‖"):
            sentence.explained |= keys_in(bound)
            statement = relation(value, r"\le", bound)
            yield match.start(), sentence.hypothesis(statement, statement)


def _diameters(sentence: Sentence) -> Found:
    for match in _matches(sentence, *_DIAMETERS):
        for home, bound in zip(sentence.letters(match["set"]), sentence.letters(match["bound"]), strict=False):
            first, second = Node(Kind.LETTER, "point"), Node(Kind.LETTER, "other")
            statement = filled(r"\|x - y\| \le D", x=first, y=second, D=bound)
            for point in (first, second):
                statement = Node(Kind.QUANTIFIED, r"\forall", (relation(point, r"\in", home), statement))
            yield match.start(), sentence.hypothesis(statement, bound, is_naming=True)


_READERS = [
    (re.compile(words), reader)
    for words, reader in (
        ("minim|optim", _minimisers),
        ("value|infimum", _least_values),
        ("subgradient", _subgradients),
        ("eigenvector", _eigenvectors),
        ("eigenvalue|singular value", _extremes),
        (_FACTORS.pattern, _factors),
        ("eigenvalues|spectrum", _spectra),
        ("projection", _projections),
        ("convexity|smoothness", _cited_classes),
        ("row|column", _lines),
        ("gradient|bounded", _of_the_function),
        ("bound|at most", _upper_bounds),
        ("diameter", _diameters),
    )
]
"""Each with words that it needs, which are quicker to look for."""
