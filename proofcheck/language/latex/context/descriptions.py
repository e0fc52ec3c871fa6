"""What words say of letters: "a symmetric matrix A", "f is convex and L-smooth", "with rows x_i"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from proofcheck.language.latex.context.clauses import FORMULA, Clause
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import filled, head_of, is_name, key, keys_in
from proofcheck.language.latex.formulas import EMPTY, Declared, Kind, Node, Sort, call, name_of
from proofcheck.language.latex.formulas.knowledge import sides_of
from proofcheck.language.latex.formulas.notations import notations_for
from proofcheck.language.latex.formulas.survey import is_transposed
from proofcheck.language.latex.formulas.syntax import scripted

_LIST = r"#\d+(?:(?:, #\d+)*,? and #\d+(?![\d-]| ?th\b)|(?:, #\d+)+(?= (?:are|be)\b))?"
_SUBJECTS = re.compile(rf"{_LIST}(?![\d-])")
_VERB = re.compile(
    r"(?:,? (?:(?:which|that) )?(?:is|are|be|being|to be|denotes?|has|have|as)\b|,? (?=an? )| (?=the ))"
    r"(?: ?(?:both|all|also|assumed|taken|supposed|known|to be|further|now|still)\b)* ?"
)
_END_OF_PREDICATE = re.compile(
    rf"[.;:]|\b(?:then|so|if|iff|when|where|since|because|let|we|it|but|while|such|meaning|that|which)\b"
    rf"|(?:,|\band\b) (?:the \w+ )?(?:{_LIST}(?![\d-])(?! (?:strongly|smooth|lipschitz))|the )|, and an? "
)
_SMALL_WORDS = """of for in with from on at to by over under as is are be and or that then if let where since given
    suppose assume than between into about via when but so we not a an the any some every all each two both its this"""
_PREPOSITION = re.compile(r"\b(?:of|for|in|with|from|on|at|to|by|over|under|between|into|whose|along)\b|\((?!#)")
_ATTRIBUTES = re.compile(
    rf"(?:(?:#\d+-\w+|(?!(?:{'|'.join(_SMALL_WORDS.split())})\b)[a-z][\w-]*|#\d+(?= (?:\w+ ){{0,3}}matri))"
    r"(?:,| and(?= [\w#-]+ [\w#-]))? ){1,6}$"
)
_LONGEST_ATTRIBUTES = 90
_INTRODUCTION = re.compile(r"\b(?:let|for (?:all|any|every|each)|given|consider|arbitrary)\b(?: [a-z#\d-]+){0,4} $")
_NAMING = re.compile(r"\bdenote (?:by |by .* and by )$")
_ADDITION = re.compile(r"\b(?:in addition|additionally|further|furthermore|moreover|also|still|same)\b")
_DENIAL = re.compile(r"\b(?:not|no|never|nothing|neither|necessarily|whether)\b|n't")

_CONSTANT = r"#(\d+)[- ]+"
_WITH_CONSTANT = r"[^#]{0,40}?(?:constant|parameter|modulus|coefficient) #(\d+)"
_CLASSES = (
    ("smooth", rf"{_CONSTANT}(?:smooth|lipschitz[- ](?:continuous )?(?:gradients?|smooth)|gradient[- ]lipschitz)"),
    ("smooth", rf"(?:smooth|lipschitz[- ](?:continuous )?gradients?){_WITH_CONSTANT}"),
    ("strongly_convex", rf"{_CONSTANT}strongly[- ]convex"),
    ("strongly_convex", rf"strongly[- ]convex{_WITH_CONSTANT}"),
    ("lipschitz", rf"{_CONSTANT}lipschitz"),
    ("lipschitz", rf"lipschitz{_WITH_CONSTANT}"),
)
_PROPERTIES = {
    # The first that matches a word takes it. Each gives the letter's sort, and a word of the language or a formula.
    r"(?:positive|non-?negative)[- ]semi[- ]?definite|non-?negative[- ]definite|s?psd|p\.s\.d": (Sort.SQUARE, "psd"),
    r"positive[- ]definite|s?pd": (Sort.SQUARE, "pd"),
    r"negative[- ]semi[- ]?definite": (Sort.SQUARE, r"X \preceq 0"),
    r"negative[- ]definite": (Sort.SQUARE, r"X \prec 0"),
    r"(?:skew|anti)[- ]?symmetric": (Sort.SQUARE, r"X^\top = -X"),
    r"symmetric|hermitian": (Sort.SQUARE, "symmetric"),
    r"(?<!cross-)(?<!cross )covariances?": (None, "psd"),
    r"invertible|non-?singular": (None, "invertible"),
    r"orthonormal columns": (Sort.MATRIX, r"X^\top X = I"),
    r"orthonormal rows": (Sort.MATRIX, r"X X^\top = I"),
    r"(?:orthogonal|unitary|rotation)(?= matri| *$|,| and)": (None, "orthogonal"),
    r"full[- ](?:column |row )?rank": (Sort.MATRIX, "full_rank"),
    r"idempotent": (Sort.SQUARE, "X X = X"),
    r"unit(?:[- ]norm|[- ]length)?(?= vectors?\b)|unit[- ](?:norm|length)": (Sort.VECTOR, r"\|X\| = 1"),
    r"non-?zero": (None, r"X \ne 0"),
    r"zero(?= matri| vector| *$)": (None, "X = 0"),
    r"(?<!quasi-)(?<!non-)(?<!log-)convex(?! (?:combination|hull|conjugate))": (Sort.FUNCTION, "convex"),
    r"(?<!quasi-)(?<!non-)(?<!log-)concave": (Sort.FUNCTION, "concave"),
    r"non-?negative": (None, r"X \ge 0"),
    r"(?<!non-)positive": (None, "X > 0"),
}
_PROPERTY_PATTERNS = [(re.compile(rf"\b(?:{words})\b"), *meaning) for words, meaning in _PROPERTIES.items()]
_SORTS = {
    r"identity": Sort.IDENTITY,
    r"all[- ]ones?|ones vector": Sort.ONES,
    r"functions?|differentiable": Sort.FUNCTION,
    r"row vectors?": Sort.ROW,
    r"vectors?": Sort.VECTOR,
    r"square(?= matri| *$|,| and)": Sort.SQUARE,
    r"matrix|matrices": Sort.MATRIX,
    r"scalars?|real numbers?|step[- ]?sizes?|learning rates?": Sort.SCALAR,
}
_SORT_PATTERNS = [(re.compile(rf"\b(?:{words})\b"), sort) for words, sort in _SORTS.items()]
_RESTRICTIONS = re.compile(
    r"\b(?:\w*diagonal|triangular|eigen\w*|singular|ortho\w+|optim\w+|minimi\w+|maximi\w+|minimum|maximum|solution"
    r"|stochastic|project\w+|unit|normali[sz]\w+|lipschitz|smooth|strongly|strictly|independent|gaussian|random|basis"
    r"|permutation|stationary|critical|fixed point|equilibrium|subgradient|hessian|inverse"
    r"|root|factor\w*|decomposition|mean|average|variance|centered|centred|probabilit\w+|distribution|density|binary"
    r"|indicator|one-hot|bounded|sufficiently|enough|smallest|largest|generated|residual"
    r"|linear|affine|quadratic|monotone|increasing|decreasing|commut\w+|zero|rank|norm|sum|product|kernel|gram"
    r"|laplacian|precision|toeplitz|circulant|stable|feasible|complex|integer|cross-covariance"
    r"|column(?! vector)|row(?! vector))\b"
)
_MINIMUM = r"(?:(?:global|unique) )*(?:minimi[sz]er|optimi[sz]er|minimum|optimum|optimal (?:point|solution))"
_MINIMISERS = (
    re.compile(
        rf"#(?P<point>\d+),? (?:is |be |denotes? )?(?:an?|the|any|its) {_MINIMUM}"
        r"(?: (?:of|for) #(?P<function>\d+))?(?: (?:over|on|in) #(?P<set>\d+))?"
    ),
    re.compile(
        rf"(?<!local ){_MINIMUM}(?: at(?: (?:a|the|some) point)?| by| as| is)?"
        r" #(?P<point>\d+)(?: of #(?P<function>\d+))?"
    ),
    re.compile(rf"(?<!local ){_MINIMUM} of #(?P<function>\d+)(?: (?:over|on|in) #(?P<set>\d+))? by #(?P<point>\d+)"),
    re.compile(r"#(?P<point>\d+) minimi[sz]es? #(?P<function>\d+)(?: (?:over|on|in) #(?P<set>\d+))?"),
)
_SUBGRADIENT = re.compile(r"#(\d+),? (?:is |be |denotes? )?(?:an?|any) subgradient(?: of #(\d+) at #(\d+))?")
_EIGENVECTOR = re.compile(
    r"(?:#(?P<before>\d+) (?:is|be) an? (?P<unit>unit )?eigenvector|eigenvector #(?P<after>\d+)) of #(?P<matrix>\d+),? "
    r"(?:with|for|corresponding to) (?:the |a |corresponding |associated )*eigenvalue #(?P<value>\d+)"
)
_LINES = (
    re.compile(
        r"#(?P<whole>\d+)[^#.]*?\b(?:with|whose|has) (?:#\d+[- ]?th )?"
        r"(?P<way>row|column)s? (?:\w+ ){0,3}#(?P<line>\d+)"
    ),
    re.compile(r"#(?P<line>\d+) (?:is |be |denotes? |for )?the #\d+[- ]*th (?P<way>row|column) of #(?P<whole>\d+)"),
)
_LIPSCHITZ_GRADIENT = re.compile(
    rf"gradients? (?:of #\d+ )?(?:is|are) (?:{_CONSTANT}lipschitz|lipschitz{_WITH_CONSTANT})"
)
_BOUNDED_BELOW = re.compile(r"bounded (?:from )?below by #(\d+)")
_SHAPE = re.compile(r"(?:^|\b(?:an?|size|shape|dimensions?|real|symmetric|definite) )#(\d+)")
PRIME_IS_TRANSPOSE = re.compile(r"\b(?:prime|apostrophe)s?\b.{0,40}transpos|transpos.{0,40}\bprime")


@dataclass(frozen=True)
class Said:
    fact: Fact
    place: int
    """Where its subject stands in the clause."""
    is_predicate: bool = False
    """Whether it is stated with a verb, and so may be a conclusion."""


def declaration(letter: Node, declared: Declared, clause: Clause) -> Iterator[Fact]:
    """A numbered letter speaks for all members."""
    own = key(letter)
    for name in dict.fromkeys([name_of(letter) or own, own]):
        if name != own or letter.below.kind is not Kind.NUMBER or declared.sort in (Sort.ROWS, Sort.COLUMNS):
            yield Fact(Role.DECLARATION, frozenset([own]), clause.origin, declared=declared, name=name)


class Describer:
    def __init__(self, clause: Clause, memory: Memory, last_function: Node) -> None:
        self._clause, self._memory, self._text = clause, memory, clause.text
        self.last_function = last_function
        """What "it" and "the minimiser" refer to."""
        self._explained: set[str] = set()

    def said(self) -> Iterator[Said]:
        plain = [said for match in _SUBJECTS.finditer(self._text) for said in self._about(match)]
        special = [
            *self._minimisers(),
            *self._subgradients(),
            *self._eigenvectors(),
            *self._lines(),
            *self._of_the_function(),
        ]
        yield from (x for x in plain if x.fact.role is not Role.DOUBT or not x.fact.subjects <= self._explained)
        yield from special

    def _letters(self, number: str | None) -> list[Node]:
        r"""Those that a formula presents: both of `x, y \in C`, and the middle of `0 < t \le 1`."""
        found = []
        for chain in self._clause.chains[int(number)][:1] if number else ():
            side = next((side for side in chain.sides if keys_in(side)), EMPTY)
            for item in side.items:
                item = scripted(item.base, item.below, EMPTY) if is_transposed(item) else head_of(item)
                found += [item] if is_name(item) else []
        return found

    def _value(self, number: str) -> Node:
        """The `L` of `L > 0`, or a whole expression."""
        chains = self._clause.chains[int(number)]
        return chains[0].sides[0] if chains else EMPTY

    def _hypothesis(self, statement: Node, subject: Node) -> Fact:
        return Fact(Role.HYPOTHESIS, keys_in(subject) - subject.below.letters, self._clause.origin, statement)

    def _about(self, match: re.Match[str]) -> Iterator[Said]:
        before, after = self._text[: match.start()], self._text[match.end() :]
        attributes = _ATTRIBUTES.search(before[-_LONGEST_ATTRIBUTES:])
        verb = _VERB.match(after)
        is_object = re.search(r"\b(?:of|on|at|to|in|over|by|from) $", before) and not _NAMING.search(before)
        predicate = _END_OF_PREDICATE.split(after[verb.end() :], maxsplit=1)[0] if verb and not is_object else ""
        for number in FORMULA.findall(match[0]):
            for letter in self._letters(number):
                if self._memory.is_function(key(letter)) or self._declares_function(number):
                    self.last_function = letter
                for words, is_predicate in ((attributes[0] if attributes else "", False), (predicate, True)):
                    for fact in self._facts(letter, words.strip()) if words else ():
                        is_new_thing = not is_predicate or words.startswith(("a ", "an ", "any ", "the "))
                        fact.is_fresh = fact.role is not Role.HYPOTHESIS and is_new_thing and is_introduction(before)
                        yield Said(fact, match.start(), is_predicate)
            value = self._value(number)
            if value.factors[:1] and value.factors[0].is_word(r"\nabla") and len(value.factors) > 1:
                for word, pattern in _CLASSES:
                    if word == "lipschitz" and (found := re.search(pattern, predicate)):
                        statement = call("smooth", value.factors[1], self._value(found[1]))
                        yield Said(self._hypothesis(statement, value.factors[1]), match.start(), True)
            elif not self._letters(number) and predicate and not _DENIAL.search(predicate):
                yield from (Said(x, match.start(), True) for x in self._of_expression(value, predicate))

    def _declares_function(self, number: str) -> bool:
        return any(sign.text == ":" for chain in self._clause.chains[int(number)] for sign in chain.signs)

    def _of_expression(self, value: Node, words: str) -> Iterator[Fact]:
        """As in "where X^T X is invertible"."""
        for pattern, sort, meaning in _PROPERTY_PATTERNS:
            if meaning.isidentifier() and sort is not Sort.FUNCTION and keys_in(value) and pattern.search(words):
                yield self._hypothesis(call(meaning, value), value)
                return

    def _facts(self, letter: Node, words: str) -> Iterator[Fact]:
        if denial := _DENIAL.search(words):
            words = words[: denial.start()]
        if notations_for(letter) and re.search(r"project|proximal", words):
            return  # The language has it under that name.
        statements, sorts = [], []
        for word, wording in _CLASSES:
            if found := re.search(wording, words):
                statements.append(call(word, letter, self._value(found[1])))
                sorts.append(Sort.FUNCTION)
                words = words.replace(found[0], found[0].partition("convex")[2] if "#" != found[0][0] else "")
        whole = words
        tail = re.search(r"\b(?:with|of) ((?:orthonormal|full|unit)\b.*)", words)
        words = _PREPOSITION.split(words, maxsplit=1)[0].strip() + (f", {tail[1]}" if tail else "")
        noun = Sort.ONES if re.search(r"vector of (?:all )?ones", whole) else None
        noun = noun or next((sort for pattern, sort in _SORT_PATTERNS if pattern.search(words)), None)
        is_set = bool(re.search(r"\b(?:sub)?sets?\b|\b(?:domain|body|cone|region|closed|compact)\b", words))
        is_set |= key(letter).endswith("_cal") or key(letter) == "Omega"
        is_function = noun is Sort.FUNCTION or bool(statements) or self._memory.is_function(key(letter))
        if is_set and not is_function and "convex" in words:
            yield from declaration(letter, Declared(Sort.SET), self._clause)
            return
        for pattern, sort, meaning in _PROPERTY_PATTERNS:
            if pattern.search(words) and _suits(meaning, letter, noun):
                words = pattern.sub("", words)
                statements.append(call(meaning, letter) if meaning.isidentifier() else filled(meaning, X=letter))
                sorts += [sort] if sort else []
        yield from self._declarations(letter, [*sorts, *([noun] if noun else [])], whole)
        yield from (self._hypothesis(statement, letter) for statement in statements)
        if _RESTRICTIONS.search(words) or (re.search(r"\bof (?:\w+ ){0,3}#", whole) and not statements):
            yield Fact(Role.DOUBT, frozenset([key(letter)]), self._clause.origin)

    def _declarations(self, letter: Node, sorts: list[Sort], words: str) -> Iterator[Fact]:
        """Words add nothing to a shape that a formula has stated."""
        shapes = [sides for x in _SHAPE.findall(words) if len(sides := sides_of(self._value(x))) == 2]
        if shapes and Sort.IDENTITY not in sorts:
            yield from declaration(letter, Declared(Sort.MATRIX, shapes[0]), self._clause)
        elif sorts:
            yield from declaration(letter, Declared(sorts[0]), self._clause)
            if self.last_function is not letter and sorts[0] is Sort.FUNCTION:
                self.last_function = letter

    def _minimisers(self) -> Iterator[Said]:
        for match in (match for pattern in _MINIMISERS for match in pattern.finditer(self._text)):
            named = self._letters(match["function"])
            owner = re.search(r"#(\d+) (?:has|attains|admits|achieves) (?:\w+ ){1,2}$", self._text[: match.start()])
            function = [*named, *self._letters(owner and owner[1]), self.last_function][0]
            for point in self._letters(match["point"])[:1] if function is not EMPTY else ():
                if key(point) == key(function) or key(point).startswith(f"{key(function)}_"):
                    continue  # "The minimum f^*" is a value.
                home = self._letters(match.groupdict().get("set")) or self._domain(function)
                self._explained.add(key(point))
                yield Said(self._hypothesis(call("minimizer", point, function, *home), point), match.start(), True)

    def _domain(self, function: Node) -> list[Node]:
        declared = self._memory.declaration(key(function))
        return [declared.node] if declared and declared.node is not EMPTY else []

    def _subgradients(self) -> Iterator[Said]:
        for match in _SUBGRADIENT.finditer(self._text):
            is_stated = any(sign.text == r"\in" for chain in self._clause.chains[int(match[1])] for sign in chain.signs)
            for slope in self._letters(match[1]) if match[2] or is_stated else ():
                self._explained.add(key(slope))
                if match[2]:
                    statement = call("subgradient", slope, self._value(match[2]), self._value(match[3]))
                    yield Said(self._hypothesis(statement, slope), match.start(), True)

    def _eigenvectors(self) -> Iterator[Said]:
        for match in _EIGENVECTOR.finditer(self._text):
            matrix, value = self._value(match["matrix"]), self._value(match["value"])
            vectors = self._letters(match["before"] or match["after"])
            for vector in vectors if is_name(matrix) and is_name(value) else ():
                self._explained |= {key(vector), key(value)}
                for meaning in ("A x = c x", r"\|x\| = 1" if match["unit"] else r"x \ne 0"):
                    statement = filled(meaning, A=matrix, x=vector, c=value)
                    yield Said(self._hypothesis(statement, vector), match.start(), True)

    def _lines(self) -> Iterator[Said]:
        for match in (match for pattern in _LINES for match in pattern.finditer(self._text)):
            for whole, line in zip(self._letters(match["whole"]), self._letters(match["line"]), strict=False):
                if key(line).endswith("_"):
                    self._explained |= {key(line), key(whole)}
                    declared = Declared(Sort.ROWS if match["way"] == "row" else Sort.COLUMNS, (whole,))
                    subjects = frozenset([key(line)])
                    yield Said(Fact(Role.DECLARATION, subjects, self._clause.origin, whole, declared, key(line)), 0)

    def _of_the_function(self) -> Iterator[Said]:
        function = self.last_function
        if function is EMPTY:
            return
        if found := _LIPSCHITZ_GRADIENT.search(self._text):
            statement = call("smooth", function, self._value(found[1] or found[2]))
            yield Said(self._hypothesis(statement, function), found.start(), True)
        if found := _BOUNDED_BELOW.search(self._text):
            bound, point = self._value(found[1]), Node(Kind.LETTER, "point")
            below = filled(r"f(x) \ge c", f=function, x=point, c=bound)
            statement = Node(Kind.QUANTIFIED, r"\forall", (point, below))
            self._explained |= {key(function), *keys_in(bound)}
            yield Said(self._hypothesis(statement, bound if keys_in(bound) else function), found.start(), True)


def is_introduction(before: str) -> bool:
    return bool(_INTRODUCTION.search(before[-_LONGEST_ATTRIBUTES:]) or _NAMING.search(before)) and not _ADDITION.search(
        before
    )


def _suits(meaning: str, letter: Node, noun: Sort | None) -> bool:
    """Orthogonal vectors are no orthogonal matrices, and a positive matrix may be meant in two ways."""
    is_capital = key(letter)[:1].isupper()
    if meaning in ("orthogonal", "invertible", "psd", "symmetric"):
        return noun in (Sort.MATRIX, Sort.SQUARE) or (noun is None and is_capital)
    if meaning in ("X > 0", r"X \ge 0"):
        return noun in (None, Sort.SCALAR)
    return noun is not Sort.FUNCTION or meaning in ("convex", "concave")
