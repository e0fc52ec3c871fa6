"""What words say of letters: "a symmetric matrix A", "f is convex and L-smooth", "with rows x_i"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from proofcheck.language.latex.context import chance
from proofcheck.language.latex.context.adjectives import (
    CLASSES,
    POSITIVE,
    PROPERTY_PATTERNS,
    RESTRICTIONS,
    SORT_PATTERNS,
    statement_of,
    suits,
)
from proofcheck.language.latex.context.clauses import FORMULA
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.mentions import family, filled, is_step, key, keys_in
from proofcheck.language.latex.context.phrases import phrases_in
from proofcheck.language.latex.context.sentences import DENIAL, Said, Sentence
from proofcheck.language.latex.formulas import EMPTY, Declared, Kind, Node, Sort, call
from proofcheck.language.latex.formulas.knowledge import sides_of
from proofcheck.language.latex.formulas.names import is_capital
from proofcheck.language.latex.formulas.notations import notations_for

_LIST = r"#\d+(?:(?:, #\d+)*,? and #\d+(?![\d-]| ?th\b)|(?:, #\d+)+(?= (?:are|be)\b))?"
_SUBJECTS = re.compile(rf"{_LIST}(?![\d-])")
_VERB = re.compile(
    r"(?:,? (?:(?:which|that) )?(?:is|are|be|being|to be|denotes?|has|have|as"
    r"|follows?(?= (?:the|an?) \w+ distribution))\b"
    r"|,? (?=an? )| (?=the |with |having |i\.?i\.?d|drawn |sampled |independent"
    r"|from (?:the |an? )?(?:standard|rademacher)))"
    r"(?: ?(?:both|all|also|assumed|taken|supposed|known|to be|further|now|still)\b)* ?"
)
_END_OF_PREDICATE = re.compile(
    r"(?<!\bi)(?<!\.i)(?<!\.d)\.|[;:]"
    r"|\b(?:then|so|if|iff|when|where|since|because|let|we|it|but|while|such|meaning|that|which)\b"
    rf"|(?<!s #\d )(?:,|\band\b) (?:the \w+ )?(?:{_LIST}(?![\d-])(?! (?:strongly|smooth|lipschitz))|the )|, and an? "
)
_SMALL_WORDS = """of for in with from on at to by over under as is are be and or that then if let where since given
    suppose assume than between into about via when but so we not a an the any some every all each two both its this
    onto upon within without against through along across like"""
_PREPOSITION = re.compile(r"\b(?:of|for|in|with|from|on|at|to|by|over|under|between|into|whose|along)\b|\((?!#)")
_ATTRIBUTES = re.compile(
    rf"(?<![\w-])(?:(?:#\d+-\w+|i\.i\.d\.|(?!(?:{'|'.join(_SMALL_WORDS.split())})\b)[a-z][\w-]*"
    r"|#\d+(?= (?:\w+ ){0,3}matri))(?:,| and(?= [\w#-]+ [\w#-]))? ){1,6}$"
)
_LONGEST_ATTRIBUTES = 90
_REACH = 300
"""In characters, how far the words about a letter may stand from it. It keeps a very long sentence quick."""
_INTRODUCTION = re.compile(r"\b(?:let|for (?:all|any|every|each)|given|consider|arbitrary)\b(?: [a-z#\d-]+){0,4} $")
_NAMING = re.compile(r"\bdenote (?:by |by .* and by )$")
_ADDITION = re.compile(r"\b(?:in addition|additionally|further|furthermore|moreover|also|still|same)\b")

_ANY = re.compile(r"\b(?:general|arbitrary|no longer|not necessarily|need not|non-?(?:convex|symmetric|smooth))\b")
"""They end what was assumed of a letter."""
_REFERS_BACK = re.compile(r"[^#.;]*\b(?:as (?:in|above|before)|(?:defined|given) (?:in|by|above)|(?:in|from|of) \(?@)")
_ENDS_NO_DESCRIPTION = re.compile(r"(?:(?<!mapp)(?<!embedd)(?<!weight)ing|\b(?:has|have|gives|yields|and)) $")
"""In "a convex set containing x", nothing is said of x."""
_NOUN_BEFORE_COMMA = re.compile(r"\b(?:matrix|vector|function|scalar|size|rate), $")
_PREDICATE = re.compile(r"#\d+ (?:is|be|are|denotes?) (?:[\w-]+,? |#\d+(?:-\w+)? ){1,8}$")
_SINGULAR = re.compile(r"\b(?:set|function|matrix|vector|scalar) $")
"""In "the set C and x", x is no set."""
_PARTS = re.compile(r"\b(entries|elements|components|coordinates|columns|rows) of (?:the |matrix |vector )*$")
_SIGNED_ENTRIES = re.compile(r"with (non-?negative|positive) (?:entries|elements)")
_FOR = re.compile(r"\b(?:for|if|when|at)(?: all| any| each)? $")
"""In "for x < 0 the function is", a new subject follows."""
_NOUNS = re.compile(r"\b(?:identity|matri(?:x|ces)|vectors?|functions?|scalars?|covariance)\b")
_WITH = re.compile(r"\b(?:with|for|and) $")
_BARE_ADJECTIVES = re.compile(
    r" ((?:(?:convex|concave|symmetric|invertible|non-?singular|orthogonal|diagonal|psd"
    r"|positive(?: (?:semi-?)?definite)?)(?: and)? ?)+)(?=[.,;)]|$|#)"
)
"""As in "with U orthogonal"."""
_COUNTS = frozenset("kmnKMNT")
_COUNTED = re.compile(r"(?: [\w.-]+,?){1,5} (?:vectors|matrices|variables|samples|copies|draws|points|functions)\b")
_ORTHOGONAL = re.compile(r"\bortho(normal|gonal)\b(?! to)")
OBJECTIVE = re.compile(r"\b(?:the|our) (?:objective|loss|cost)(?: function)? (?:is|be|to be) ")
_SHAPE = re.compile(r"(?:^|\b(?:an?|size|shape|dimensions?|real|symmetric|definite) )#(\d+)")
PRIME_IS_TRANSPOSE = re.compile(r"\b(?:prime|apostrophe)s?\b.{0,40}transpos|transpos.{0,40}\bprime")


class Describer(Sentence):
    def said(self) -> Iterator[Said]:
        plain = [said for match in _SUBJECTS.finditer(self.text) for said in self._about(match)]
        special = [*phrases_in(self), *chance.histories(self), *self._of_the_objective()]
        yield from (x for x in plain if x.fact.role is not Role.DOUBT or not x.fact.subjects <= self.explained)
        yield from special

    def _about(self, match: re.Match[str]) -> Iterator[Said]:
        before = self.text[max(match.start() - _REACH, 0) : match.start()]
        after = self.text[match.end() : match.end() + _REACH]
        attributes = _ATTRIBUTES.search(before, max(len(before) - _LONGEST_ATTRIBUTES, 0))
        if _ENDS_NO_DESCRIPTION.search(before[-_LONGEST_ATTRIBUTES:]) or (
            before.endswith(", ") and not _is_an_apposition(before, after)
        ):
            attributes = None
        verb = _VERB.match(after)
        if after.startswith(" as a function of") or (after.startswith(" the ") and _FOR.search(before)):
            verb = None
        if verb and not verb[0].strip() and _COUNTED.match(after) and self._is_a_count(match[0]):
            verb = None
        is_object = re.search(r"\b(?:of|on|at|to|in|over|by|from) $", before) and not _NAMING.search(before)
        predicate = _END_OF_PREDICATE.split(after[verb.end() :], maxsplit=1)[0] if verb and not is_object else ""
        numbers = FORMULA.findall(match[0])
        if verb and (parts := _PARTS.search(before)):
            predicate = f"with {_END_OF_PREDICATE.split(after[verb.end() :], maxsplit=1)[0].strip()} {parts[1]}"
        elif not verb and _WITH.search(before) and (adjectives := _BARE_ADJECTIVES.match(after)):
            predicate = adjectives[1]
        together = f"{attributes[0] if attributes else ''} {predicate}"
        if of_chance := chance.words_about(attributes[0] if attributes else "", predicate):
            sort = next((sort for pattern, sort in SORT_PATTERNS if pattern.search(together)), None)
            letters = [x for number in numbers for x in self.letters(number) if not self.memory.is_function(key(x))]
            yield from (Said(fact, match.start()) for fact in chance.described(self, letters, of_chance, sort))
        if verb and re.search(r"\bha(?:s|ve)\b", verb[0]):
            predicate = _NOUNS.sub(
                "", predicate
            )  # "It has the identity matrix as covariance" says no more of its shape.
        for number, own in zip(numbers, _respectively(predicate, len(numbers)), strict=True):
            for letter in self.letters(number):
                if self.memory.is_function(key(letter)) or self._declares_function(number):
                    self.last_function = letter
                is_meant = attributes and (number == numbers[0] or not _SINGULAR.search(attributes[0]))
                for words, is_predicate in ((attributes[0] if attributes and is_meant else "", False), (own, True)):
                    for fact in self._facts(letter, words.strip()) if words else ():
                        is_new = not is_predicate or words.startswith(("a ", "an ", "any ", "the "))
                        fact.is_fresh |= fact.role is not Role.HYPOTHESIS and is_new and is_introduction(before, after)
                        yield Said(fact, match.start(), is_predicate)
            if own and not self.letters(number) and not DENIAL.search(own):
                yield from (Said(fact, match.start(), True) for fact in self._of_expression(self.value(number), own))
        if "ortho" in together and (said := _ORTHOGONAL.search(DENIAL.split(together)[0])):
            vectors = [letter for number in numbers for letter in self.letters(number)]
            yield from (Said(fact, match.start(), True) for fact in self._orthogonal(vectors, said[1] == "normal"))

    def _is_a_count(self, subjects: str) -> bool:
        """As in "we draw n independent vectors"."""
        return all(self.value(number).base.text in _COUNTS for number in FORMULA.findall(subjects))

    def _orthogonal(self, vectors: list[Node], are_units: bool) -> Iterator[Fact]:
        """Of vectors that are named one by one."""
        if len(vectors) > 1 and not any(is_capital(key(vector)) for vector in vectors):
            self.explained.update(map(key, vectors))
            statements = [filled(r"u^\top v = 0", u=u, v=v) for u, v in combinations(vectors, 2)]
            statements += [filled(r"\|u\| = 1", u=u) for u in vectors if are_units]
            yield from (self.hypothesis(statement, statement) for statement in statements)

    def _of_the_objective(self) -> Iterator[Said]:
        """ "The objective is convex" has no letter."""
        for match in OBJECTIVE.finditer(self.text):
            function = filled("f") if self.last_function is EMPTY else self.last_function
            for fact in self._facts(function, _END_OF_PREDICATE.split(self.text[match.end() :], maxsplit=1)[0]):
                if fact.role is Role.HYPOTHESIS and fact.node.kind is Kind.CALL:
                    yield Said(fact, match.start(), True)

    def _declares_function(self, number: str) -> bool:
        return any(sign.text == ":" for chain in self.clause.chains[int(number)] for sign in chain.signs)

    def _of_expression(self, value: Node, words: str) -> Iterator[Fact]:
        """As in "where X^T X is invertible", and "the gradient of f is L-Lipschitz" with a nabla."""
        if len(value.factors) > 1 and value.factors[0].is_word(r"\nabla"):
            for word, wording in CLASSES:
                if word == "lipschitz" and (found := re.search(wording, words)):
                    yield self.hypothesis(call("smooth", value.factors[1], self.value(found[1])), value.factors[1])
            return
        for pattern, sort, meaning in PROPERTY_PATTERNS:
            if meaning.isidentifier() and sort is not Sort.FUNCTION and keys_in(value) and pattern.search(words):
                yield self.hypothesis(call(meaning, value), value)
                return

    def _facts(self, letter: Node, words: str) -> Iterator[Fact]:
        if _ANY.search(words):
            yield replace(self.about(letter, Role.ARBITRARY), is_fresh=True)
        if denial := DENIAL.search(words):
            words = words[: denial.start()]
        if notations_for(letter) and re.search(r"project(?!or|ion matri)|proximal", words):
            return  # The language has it under that name.
        if family(key(letter)) == "e" and re.search(r"(?:standard|canonical) (?:\w+ )?(?:basis|unit)", words):
            return
        statements: list[Node] = []
        sorts = []
        for word, wording in CLASSES:
            if found := re.search(wording, words):
                statements.append(call(word, letter, self.value(found[1])))
                sorts.append(Sort.FUNCTION)
                words = words.replace(found[0], found[0].partition("convex")[2] if "#" != found[0][0] else "")
        whole = words
        tail = re.search(r"\b(?:with|of) ((?:orthonormal|full|unit)\b.*)", words)
        words = _PREPOSITION.split(words, maxsplit=1)[0].strip() + (f", {tail[1]}" if tail else "")
        noun = Sort.ONES if re.search(r"vector of (?:all )?ones", whole) else None
        noun = noun or next((sort for pattern, sort in SORT_PATTERNS if pattern.search(words)), None)
        is_set = bool(re.search(r"\b(?:sub)?sets?\b|\b(?:domain|body|cone|region|closed|compact)\b", words))
        is_set |= key(letter).endswith("_cal") or key(letter) == "Omega"
        is_function = noun is Sort.FUNCTION or bool(statements) or self.memory.is_function(key(letter))
        if is_set and not is_function and "convex" in words:
            yield from self.declarations(letter, Declared(Sort.SET))
            return
        for pattern, sort, meaning in PROPERTY_PATTERNS:
            if pattern.search(words) and suits(meaning, letter, noun):
                words = pattern.sub("", words)
                statement = statement_of(meaning, letter)
                statements += statement.parts if statement.kind is Kind.CONNECTIVE else [statement]
                sorts += [sort] if sort else []
        if (signs := _SIGNED_ENTRIES.search(whole)) and "diagonal" not in whole:
            entries = "X_{ij}" if is_capital(key(letter)) else "X"
            statements.append(filled(entries + (" > 0" if signs[1] == "positive" else r" \ge 0"), X=letter))
        if re.search(r"diagonal.* positive (?:diagonal )?(?:entries|elements)", whole):
            statements.append(call("pd", letter))
        yield from self._shapes(letter, [*sorts, *([noun] if noun else [])], whole)
        yield from (self.hypothesis(statement, letter) for statement in statements)
        if POSITIVE.search(words) and letter.above is EMPTY:
            yield self.hypothesis(filled("X > 0", X=letter), letter)
        is_of_something = re.search(r"\bof (?:\w+ ){0,3}#", chance.UNDERSTOOD.sub("", whole)) and not statements
        if any(fact.definition and is_step(fact.definition) for fact in self.memory.definitions(key(letter))):
            return  # "The iterates of the method" are what their recurrence says.
        if is_of_something or RESTRICTIONS.search(chance.UNDERSTOOD.sub("", words)):
            yield self.about(letter, Role.DOUBT)

    def _shapes(self, letter: Node, sorts: list[Sort], words: str) -> Iterator[Fact]:
        """Words add nothing to a shape that a formula has stated."""
        shapes = [sides for x in _SHAPE.findall(words) if len(sides := sides_of(self.value(x))) == 2]
        if shapes and Sort.IDENTITY not in sorts:
            yield from self.declarations(letter, Declared(Sort.MATRIX, shapes[0]))
        elif sorts:
            yield from self.declarations(letter, Declared(sorts[0]))
            if self.last_function is not letter and sorts[0] is Sort.FUNCTION:
                self.last_function = letter


def _is_an_apposition(before: str, after: str) -> bool:
    """As in "the symmetric matrix, A." In "A is a symmetric matrix, B = ...", the words are taken by A."""
    return after[:1] in ",." and bool(_NOUN_BEFORE_COMMA.search(before)) and not _PREDICATE.search(before)


def _respectively(predicate: str, count: int) -> list[str]:
    """The words for each of so many subjects."""
    parts = re.split(r",? and |, ", re.sub(r",? respectively.*", "", predicate))
    return parts if "respectively" in predicate and len(parts) == count else [predicate] * count


def is_introduction(before: str, after: str) -> bool:
    """Whether the words around a letter bring it in anew."""
    is_brought_in = _INTRODUCTION.search(before[-_LONGEST_ATTRIBUTES:]) or _NAMING.search(before)
    return bool(is_brought_in) and not _ADDITION.search(before) and not _REFERS_BACK.match(after)
