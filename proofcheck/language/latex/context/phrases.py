"""Phrases that relate several letters: "x minimises f", "with rows x_i", "R bounds the distance"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck.language.latex.context import relatives, spectra
from proofcheck.language.latex.context.adjectives import CLASSES, CONSTANT, WITH_CONSTANT
from proofcheck.language.latex.context.conditions import bounded_below, definition, for_every_point, least_value
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.mentions import filled, is_name, key, keys_in
from proofcheck.language.latex.context.sentences import IS, Found, Said, Sentence, matches
from proofcheck.language.latex.formulas import EMPTY, Declared, Kind, Node, Sort, call, relation
from proofcheck.language.latex.formulas.names import is_capital

_MINIMUM = (
    r"(?:(?:global|unique) )*(?:minimi[sz]er|optimi[sz]er|minimum|optimum|(?:optimal|minimum) (?:point|solution))"
)
_OVER = r"(?: (?:over|on|in) #(?P<set>\d+))?"
_MINIMISERS = (
    re.compile(
        rf"#(?P<point>\d+){IS}(?:an?|the|any|its|some) {_MINIMUM}(?! value)(?: (?:of|for) #(?P<function>\d+))?{_OVER}"
    ),
    re.compile(
        rf"(?<!local ){_MINIMUM}(?: at(?: (?:a|the|some) point)?| by| as| is)?"
        r" #(?P<point>\d+)(?: of #(?P<function>\d+))?"
    ),
    re.compile(rf"(?<!local ){_MINIMUM} of #(?P<function>\d+){_OVER} by #(?P<point>\d+)"),
    re.compile(rf"#(?P<point>\d+) minimi[sz]es? #(?P<function>\d+){_OVER}"),
)
_LEAST = r"(?:(?:optimal|minimum|minimal|least) (?:\w+ )?value|infimum)"
_LEAST_VALUE = re.compile(rf"#(\d+){IS}(?:the|its) {_LEAST}|{_LEAST} (?:by |is )?#(\d+)")
_SUBGRADIENT = re.compile(rf"#(\d+){IS}(?:an?|any) subgradient(?: of #(\d+) at #(\d+))?")
_PROJECTION = re.compile(
    rf"#(\d+){IS}the (?:euclidean |orthogonal )?projection (?:operator )?on(?:to)? (?:\w+ ){{0,3}}#(\d+)"
)
_CITED_CLASS = re.compile(
    r"\b(?:by|from|using) (?:the )?((?:#\d+[- ]+)?(?:strong )?(?:convexity|smoothness)) of #(\d+)"
)
_PROPERTIES = {"symmetry": "symmetric", "orthogonality": "orthogonal", "positive definiteness": "pd"}
_CITED_PROPERTY = re.compile(rf"\b(?:by|from|using|used?) (?:the )?({'|'.join(_PROPERTIES)}) of #(\d+)(?! and #)")
_LINES = (
    re.compile(
        r"#(?P<whole>\d+)[^#.]*?\b(?:with|whose|has) (?:#\d+[- ]?th )?"
        r"(?P<way>row|column)s? (?:\w+ ){0,3}#(?P<line>\d+)"
    ),
    re.compile(
        rf"#(?P<line>\d+)(?:{IS}| are )the (?:#\d+[- ]*(?:th )?)?(?P<way>row|column)s?(?: vectors?)? of "
        r"(?:the |matrix )*#(?P<whole>\d+)"
    ),
    re.compile(r"\b(?P<way>row|column)s? of (?:the |matrix )*#(?P<whole>\d+) (?:by|as|are|is) #(?P<line>\d+)"),
)
_LIPSCHITZ_GRADIENT = re.compile(
    rf"gradients? (?:of #(\d+) )?(?:is|are) (?:{CONSTANT}lipschitz|lipschitz{WITH_CONSTANT})"
)
_BOUNDED_BELOW = re.compile(r"(?:bounded (?:from )?below|lower[- ]bounded) by #(\d+)")
_BOUNDED_GRADIENT = re.compile(
    r"(?<!stochastic )\bgradients? (?:of #\d+ )?(?:is |are )?(?:uniformly )?bounded (?:in norm )?by #(\d+)"
)
_UPPER_BOUNDS = (
    re.compile(rf"#(?P<bound>\d+){IS}(?:an|the|any) upper bound (?:on|for|of) (?:[a-z]+ ){{0,2}}#(?P<value>\d+)"),
    re.compile(r"#(?P<value>\d+) (?:is|are|be) (?:at most|(?:upper[- ])?bounded (?:above )?by) #(?P<bound>\d+)"),
)
_CONFIDENCE = re.compile(r"probability (?:of )?(?:at least |greater than |exceeding )?#(\d+)")
_DIAMETERS = (
    re.compile(rf"#(?P<bound>\d+){IS}the diameter of #(?P<set>\d+)"),
    re.compile(r"#(?P<set>\d+)[^#.]* diameter (?:at most |bounded by )?#(?P<bound>\d+)"),
)


def phrases_in(sentence: Sentence) -> Iterator[Said]:
    for words, reader in _READERS:
        if words.search(sentence.text):
            yield from (Said(fact, place, is_predicate=True) for place, fact in reader(sentence))


def _minimisers(sentence: Sentence) -> Found:
    for match in matches(sentence, *_MINIMISERS):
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
    for match in matches(sentence, _LEAST_VALUE) if function is not EMPTY else ():
        for value in sentence.letters(match[1] or match[2])[:1]:
            sentence.explained.add(key(value))
            if key(value).startswith(f"{key(function)}_"):
                yield from ((match.start(), x) for x in least_value(value, function, sentence.clause.origin))


def _subgradients(sentence: Sentence) -> Found:
    for match in matches(sentence, _SUBGRADIENT):
        is_stated = any(sign.text == r"\in" for chain in sentence.clause.chains[int(match[1])] for sign in chain.signs)
        for slope in sentence.letters(match[1]) if match[2] or is_stated else ():
            sentence.explained.add(key(slope))
            if match[2]:
                statement = call("subgradient", slope, sentence.value(match[2]), sentence.value(match[3]))
                yield match.start(), sentence.hypothesis(statement, slope, is_naming=True)


def _projections(sentence: Sentence) -> Found:
    """A name that does not show the set."""
    for match in matches(sentence, _PROJECTION):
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
    for match in matches(sentence, _CITED_CLASS):
        for function in sentence.letters(match[2]):
            facts = [*sentence.memory.hypotheses(key(function)), *sentence.memory.definitions(key(function))]
            if not facts and match[1] == "convexity":
                yield match.start(), sentence.hypothesis(call("convex", function), function)
            for word, wording in () if facts else CLASSES:
                if found := re.search(wording, match[1]):
                    yield match.start(), sentence.hypothesis(call(word, function, sentence.value(found[1])), function)


def _cited_properties(sentence: Sentence) -> Found:
    """ "By the symmetry of A" counts on the same terms."""
    for match in matches(sentence, _CITED_PROPERTY):
        for matrix in sentence.letters(match[2]):
            facts = [*sentence.memory.hypotheses(key(matrix)), *sentence.memory.definitions(key(matrix))]
            if is_capital(key(matrix)) and not facts and is_name(sentence.value(match[2])):
                yield match.start(), sentence.hypothesis(call(_PROPERTIES[match[1]], matrix), matrix)


def _lines(sentence: Sentence) -> Found:
    for match in matches(sentence, *_LINES):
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
    for match in matches(sentence, _LIPSCHITZ_GRADIENT):
        for own in sentence.letters(match[1]) or [function] * (function is not EMPTY):
            yield match.start(), sentence.hypothesis(call("smooth", own, sentence.value(match[2] or match[3])), own)
    if function is EMPTY:
        return
    for match in matches(sentence, _BOUNDED_GRADIENT):
        statement = for_every_point(r"\|\nabla f(x)\| \le c", f=function, c=sentence.value(match[1]))
        yield match.start(), sentence.hypothesis(statement, function)
    for match in matches(sentence, _BOUNDED_BELOW):
        bound = sentence.value(match[1])
        sentence.explained |= {key(function), *keys_in(bound)}
        yield match.start(), bounded_below(bound, function, sentence.clause.origin)


def _upper_bounds(sentence: Sentence) -> Found:
    """Only of a norm or an absolute value: a vector or a function is "bounded" in other senses."""
    for match in matches(sentence, *_UPPER_BOUNDS):
        value, bound = sentence.value(match["value"]), sentence.value(match["bound"])
        if value.base.kind is Kind.FENCE and value.base.text in ("||", "‖‖"):
            sentence.explained |= keys_in(bound)
            statement = relation(value, r"\le", bound)
            yield match.start(), sentence.hypothesis(statement, statement)


def _confidences(sentence: Sentence) -> Found:
    r"""The delta of "with probability at least `1 - \delta`" is one itself."""
    for match in matches(sentence, _CONFIDENCE):
        value = sentence.value(match[1])
        if value.kind is Kind.SUM and len(value.parts) == 2 and value.parts[0].text == "1":
            risk = value.parts[1].parts[0] if value.parts[1].kind is Kind.NEGATED else EMPTY
            if risk.kind is Kind.LETTER and not sentence.memory.definitions(risk.text):
                yield match.start(), sentence.hypothesis(filled(r"p \in (0, 1)", p=risk), risk)


def _diameters(sentence: Sentence) -> Found:
    for match in matches(sentence, *_DIAMETERS):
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
        ("eigenvector", spectra.eigenvectors),
        ("eigenvalue|singular value", spectra.extremes),
        ("eigenvalue|singular value", spectra.all_values),
        (spectra.FACTORS.pattern, spectra.factors),
        (r"\b(?:cholesky|qr)[- ](?:decomposition|factori)", spectra.triangular_factors),
        ("eigenvalues|spectrum", spectra.spectra),
        ("orthonormal", spectra.bases),
        (r"(?:\bis|\bbe|denote|\bwrite|stand)[^.]* of\b", relatives.relatives),
        ("denote|abbreviate|stand|write|use| be |define|given|short|where", relatives.abbreviations),
        ("mean of|average of", relatives.averages),
        ("solution", relatives.solutions),
        ("relu|rectified|sigmoid|logistic", relatives.activations),
        ("commute|orthogonal to|perpendicular|rank|norm ", relatives.relations),
        ("to one|to 1|simplex|distribution", relatives.weights),
        ("creasing", relatives.monotone),
        ("matrices|simplex", relatives.sets),
        ("projection", _projections),
        ("convexity|smoothness", _cited_classes),
        ("symmetry|orthogonality|definiteness", _cited_properties),
        ("row|column", _lines),
        ("gradient|bounded", _of_the_function),
        ("bound|at most", _upper_bounds),
        ("probability", _confidences),
        ("diameter", _diameters),
    )
]
"""Each with words that it needs, which are quicker to look for."""
