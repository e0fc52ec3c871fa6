"""Tokens as the parser takes them: with fonts applied, spacing gone, and one spelling for each sign."""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from enum import auto
from functools import partial
from typing import NamedTuple

from proofcheck.language.latex.formulas import vocabulary as tex
from proofcheck.language.latex.model import Tokens
from proofcheck.language.latex.quick import Enumeration


class Class(Enumeration):
    NUMBER = auto()
    LETTER = auto()
    WORD = auto()
    PLACE = auto()
    TEXT = auto()
    SIGN = auto()
    ARROW = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    """One that may open or close."""
    BEGIN = auto()
    END = auto()
    GAP = auto()
    MARK = auto()
    """Anything else that the grammar knows by its text, such as a brace, a script's mark or a comma."""


class Lexeme(NamedTuple):
    kind: Class
    text: str
    tokens: Tokens
    note: Tokens = ()
    """For a sign, what is set over it."""


_new_lexeme: Callable[[tuple[Class, str, Tokens, Tokens]], Lexeme] = partial(tuple.__new__, Lexeme)
_MARKS = {*"{}_^'+-/,;.&", "\\\\", r"\sqrt", r"\over", r"\choose", r"\substack"}
_MARKS |= {*tex.ACCENTS, *tex.INFIXES, *tex.TIMES, *tex.FRACTIONS, *tex.BRACES, *tex.QUANTIFIERS, *tex.STACKS}
_MARKS |= tex.BINOMIALS
_PLAIN = {mark: (Class.MARK, mark) for mark in _MARKS}
for _kind, _table in (
    (Class.SIGN, tex.SIGNS),
    (Class.ARROW, tex.ARROWS),
    (Class.OPEN, tex.OPENING),
    (Class.CLOSE, tex.CLOSING),
    (Class.BAR, tex.BARS),
    (Class.WORD, tex.SYMBOLS),
):
    _PLAIN |= {spelling: (_kind, usual) for spelling, usual in _table.items()}
_PLAIN |= {gap: (Class.GAP, gap) for gap in tex.GAPS} | {r"\cr": (Class.MARK, "\\\\")}

_BY_ITSELF = {text: _PLAIN[text] for text in (*"+-()[],&}", r"\top", r"\|", r"\frac", r"\le", r"\leq", r"\cdot")}
"""The commonest of those whose meaning rests on nothing beside them."""
_TWO_SIGNS = {(":", "="): ":=", ("=", ":"): "=:", ("<", "="): r"\le", (">", "="): r"\ge", ("=", "="): "="}
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(\w+)\*?\}")
_BY_DEFINITION = re.compile(r"def|^\\cdot$|^\.$|\\Delta|\\triangle|\\vartriangle")
_IN_DISTRIBUTION = re.compile(r"[dD]|dist|law")
_LATIN = frozenset(string.ascii_letters)
_STARTS_A_CALL = ("(", "[", r"\{", r"\left", r"\big", r"\Big")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_PRONOUNCEABLE = re.compile(r"(?=.*[aeiou])(?!abc)[A-Za-z][a-z]{4,}")
_INDICES = re.compile(r"i?j?k?l?m?n?s?t?")
_SPLIT_WORDS = {("V_bb", "ar"): "Var", ("C_bb", "ov"): "Cov", ("V_bf", "ar"): "Var", ("P_bb", "r"): "Pr"}
_OF_LETTERS = ("bf", "cal", "bb")
_DEEPEST_FONTS = 40
_NO_DELIMITER = "."


def is_predicate(sign: str) -> bool:
    """Whether a sign in words needs no right side, as `is symmetric` does not and `is a saddle of` does."""
    return " " in sign and not sign.endswith((" of", " the"))


def lexemes(tokens: Tokens) -> list[Lexeme]:
    lexer = _Lexer(tokens)
    lexer.read(0, len(tokens), "", 0)
    return lexer.found


class _Lexer:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self._texts = tokens, [token.text for token in tokens]
        self.found: list[Lexeme] = []
        self._closers: dict[int, int] = {}
        opened = []
        for place, text in enumerate(self._texts):
            if text == "{":
                opened.append(place)
            elif text == "}" and opened:
                self._closers[opened.pop()] = place
        self._stretched: list[tuple[int, str]] = []
        r"""For each `\left` that is open: where its fence starts, and its delimiter."""

    def read(self, place: int, stop: int, font: str, depth: int) -> None:
        while place < stop:
            text = self._texts[place]
            if text in _BY_ITSELF:
                kind, usual = _BY_ITSELF[text]
                place = self._add(kind, usual, place, place + 1)
            elif text in tex.IGNORED:
                place += 1
            elif text in tex.GREEK or (len(text) == 1 and text.isalpha()):
                place = self._letter(place, stop, font)
            elif text.isascii() and text.isdigit():
                place = self._number(place, stop, font)
            elif depth < _DEEPEST_FONTS and (after := self._with_argument(place, stop, font, depth + 1)):
                place = after
            else:
                place = self._single(place, stop)

    def _add(self, kind: Class, text: str, start: int, stop: int) -> int:
        self.found.append(_new_lexeme((kind, text, self._tokens[start:stop], ())))
        return stop

    def _argument(self, place: int, stop: int) -> tuple[int, int, int]:
        """Where its content starts and stops, and the place after it."""
        while place < stop and self._texts[place] in (" ", "*"):
            place += 1
        if place in self._closers:
            return place + 1, self._closers[place], self._closers[place] + 1
        if place < stop and (self._texts[place] in tex.ACCENTS or self._texts[place] in tex.FONTS):
            after = self._closers.get(place + 1, place + 1) + 1
            return place, min(after, stop), min(after, stop)
        return place, min(place + 1, stop), min(place + 1, stop)

    def _follows_script_mark(self) -> bool:
        return bool(self.found) and self.found[-1].kind is Class.MARK and self.found[-1].text in ("_", "^")

    def _follows_sign(self, place: int) -> bool:
        r"""As the script in `\mathop{=}^{(a)}` does, and not those in `\mathbb{R}_>^n` and `= {}^t A`."""
        if not self.found or self.found[-1].kind not in (Class.SIGN, Class.ARROW):
            return False
        is_script = len(self.found) > 1 and self.found[-2].text in ("_", "^")
        return not is_script and self._texts[max(place - 2, 0) : place] != ["{", "}"]

    def _typed_word(self, place: int, stop: int) -> str:
        """The letters from here on, if they are typed without a space and make a word, as `Regret` and `tr(` do."""
        end, texts, tokens = place + 1, self._texts, self._tokens
        while end < stop and texts[end] in _LATIN and tokens[end].start in (tokens[end - 1].start, tokens[end - 1].end):
            end += 1
        if end == place + 1 or self._follows_script_mark():
            return ""
        word = "".join(texts[place:end])
        is_called = word in tex.CALLS_TYPED_AS_LETTERS and end < stop and texts[end] in _STARTS_A_CALL
        return word if is_called or word in tex.WORDS_TYPED_AS_LETTERS or _PRONOUNCEABLE.fullmatch(word) else ""

    def _letter(self, place: int, stop: int, font: str) -> int:
        if self._texts[place] in _LATIN and (word := self._typed_word(place, stop)):
            return self._add(Class.TEXT if word in tex.JOINING_WORDS else Class.WORD, word, place, place + len(word))
        name = tex.GREEK.get(self._texts[place], self._texts[place])
        is_plain = font in ("", tex.UPRIGHT) or self._follows_script_mark()
        return self._add(Class.LETTER, name if is_plain else f"{name}_{font}", place, place + 1)

    def _number(self, place: int, stop: int, font: str) -> int:
        """One digit. TeX takes a single one for a script or an argument, so the parser joins them."""
        digit = self._texts[place]
        if digit == "1" and font in ("bf", "bb") and not self._follows_script_mark():
            return self._add(Class.WORD, "ones", place, place + 1)
        return self._add(Class.NUMBER, digit, place, place + 1)

    def _with_argument(self, place: int, stop: int, font: str, depth: int) -> int:
        """The place after a command that is dealt with here together with its arguments; otherwise 0."""
        text = self._texts[place]
        if text == "{" and place in self._closers:
            return self._group(place, place + 1, self._closers[place], self._closers[place] + 1, font, depth)
        if text in tex.FONT_SWITCHES:
            return self._in_font(place, place + 1, stop, stop, tex.FONT_SWITCHES[text], depth)
        if text in tex.FONTS:
            inner = tex.FONTS[text]
            kept = font if font == "bf" and inner in ("", tex.UPRIGHT) else inner
            return self._in_font(place, *self._argument(place + 1, stop), kept, depth)
        if text in tex.TEXTS:
            start, end, after = self._argument(place + 1, stop)
            return self._condition(place, start, end, after, depth) or self._text(place, start, end, after)
        if text in ("^", "_") and self._follows_sign(place):
            start, end, after = self._argument(place + 1, stop)
            sign = self.found.pop()
            self._add_noted(sign.kind, sign.text, sign.tokens + self._tokens[place:after], self._tokens[start:end])
            return after
        if text in tex.REFERENCES:
            return self._add(Class.TEXT, "", place, self._argument(place + 1, stop)[2])
        if text in tex.STACKS:
            return self._stack(place, stop, font, depth)
        return 0

    def _group(self, place: int, start: int, end: int, after: int, font: str, depth: int) -> int:
        first = len(self.found)
        if self._follows_script_mark():
            font, written = "", self._texts[start:end]
            is_word = len(written) > 2 and all(len(x) == 1 and x.isalpha() for x in written)
            if self.found[-1].text == "_" and is_word and not _INDICES.fullmatch("".join(written)):
                return self._add(Class.WORD, "".join(written), place, after)  # A label in italics, such as `max`.
        self._add(Class.MARK, "{", place, start)
        self.read(start, end, font, depth)
        inside = self.found[first + 1 :]
        is_script = first > 0 and self.found[first - 1].text in ("_", "^")
        if len(inside) == 1 and inside[0].kind is Class.LETTER:
            del self.found[first:]
            return self._add(Class.LETTER, inside[0].text, place, after)
        is_no_operand = len(inside) <= 1 and all(x.kind in _NEVER_GROUPED or x.text in _OPERATORS for x in inside)
        if is_script and self.found[-1].text == "'" and self.found[first - 1].text == "^":
            self._make_primes(first)
        elif not is_script and (is_no_operand or (len(inside) > 1 and self._is_stray_group(first))):
            del self.found[first]
            return after
        elif len(inside) > 1 and self.found[-1][:2] in _PUNCTUATION and not is_script:
            self._add(Class.MARK, "}", end, after)
            self.found[-2:] = self.found[-1:] if self._is_argument(first) else self.found[:-3:-1]
            return after
        return self._add(Class.MARK, "}", end, after)

    def _make_primes(self, first: int) -> None:
        """Of the apostrophes that end a superscript, as in `A^{'}` and `A^{(k)'}`, unless they stand on a letter."""
        start = next(k for k in range(len(self.found), first, -1) if self.found[k - 1].text != "'")
        if self.found[start - 1].kind is not Class.LETTER:
            self.found[start:] = [Lexeme(Class.WORD, r"\prime", mark.tokens) for mark in self.found[start:]]

    def _is_argument(self, first: int) -> bool:
        """Whether the group that starts there may belong to a command."""
        return any(x.kind is Class.MARK and x.text in _TAKE_ARGUMENTS for x in self.found[max(first - 2, 0) : first])

    def _is_stray_group(self, first: int) -> bool:
        """Whether its braces, which are not seen in print, cut across brackets or hold the sign of their chain."""
        kinds = [lexeme.kind for lexeme in self.found[first + 1 :]]
        is_across = kinds.count(Class.OPEN) != kinds.count(Class.CLOSE) and Class.BAR not in kinds
        return (is_across or Class.SIGN in (kinds[0], kinds[-1])) and not self._is_argument(first)

    def _in_font(self, place: int, start: int, end: int, after: int, font: str, depth: int) -> int:
        letter = self._texts[start] if end == start + 1 else ""
        if font in _OF_LETTERS and (letter in _LATIN or letter in tex.GREEK) and not self._follows_script_mark():
            return self._add(Class.LETTER, f"{tex.GREEK.get(letter, letter)}_{font}", place, after)
        written = "".join([text for text in self._texts[start:end] if text not in tex.IGNORED])
        if self._texts[place] == r"\operatorname":  # As in `\operatorname{\mathbb{C}ov}`.
            written = "".join([text for text in self._texts[start:end] if text not in _NOT_PRINTED])
        is_word = font in (tex.UPRIGHT, "sf", "tt", "") or (
            font == "bf" and written.lower() in _BOLD and not written.isupper()
        )
        is_text = self._texts[place].startswith(r"\text")
        if len(written) > 1 and (is_word or is_text) and _NAME.fullmatch(written):
            return self._text(place, start, end, after)
        return self._group(place, start, end, after, font, depth)

    def _condition(self, place: int, start: int, end: int, after: int, depth: int) -> int:
        r"""The formula in `\text{if $t > 0$}` is read as one. The result is 0 for any other text."""
        dollars = [k for k in range(start, end) if self._texts[k] == "$"]
        if len(dollars) != 2 or "".join(self._texts[dollars[1] + 1 : end]).strip(" .,;"):
            return 0
        words = "".join(self._texts[start : dollars[0]]).strip().lower()
        if words.removesuffix(" all") not in tex.CONDITION_WORDS:
            return 0
        self._add(Class.TEXT, words, place, dollars[0])
        self.read(dollars[0] + 1, dollars[1], "", depth)
        return after

    def _text(self, place: int, start: int, end: int, after: int) -> int:
        pieces = [" " if text in tex.IGNORED or text in tex.GAPS else text for text in self._texts[start:end]]
        words = " ".join("".join([x for x in pieces if x not in "{}" and x not in _FONT_COMMANDS]).split())
        if not words:
            return after
        if words in (",", ".", ";"):
            return self._add(Class.MARK, words, place, after)
        if self._follows_script_mark() and not _NAME.fullmatch(words):
            return self._add(Class.WORD, "".join(filter(str.isalnum, words)), place, after)
        if f"{words} ".startswith(("is ", "has ", "are ")):
            return self._add(Class.SIGN, words.rstrip(".,"), place, after)
        if self.found and (whole := _SPLIT_WORDS.get((self.found[-1].text, words))):
            self.found[-1] = Lexeme(Class.WORD, whole, self.found[-1].tokens + self._tokens[place:after])
            return after
        if words.startswith("-"):  # As in `L\text{-smooth}`.
            return self._add(Class.WORD, words, place, after)
        if self._texts[place].startswith(r"\operatorname"):
            words = words.replace(" ", "")
        if words == "logdet":
            self._add(Class.WORD, "log", place, after)
            return self._add(Class.WORD, "det", after, after)
        if _NAME.fullmatch(words) and (words.lower() not in tex.JOINING_WORDS or self._is_in_script()):
            return self._add(Class.LETTER if len(words) == 1 else Class.WORD, words, place, after)
        return self._add(Class.TEXT, words.lower(), place, after)

    def _is_in_script(self) -> bool:
        marks = [lexeme.text for lexeme in self.found[-2:]]
        return self._follows_script_mark() or marks in (["_", "{"], ["^", "{"])

    def _stack(self, place: int, stop: int, font: str, depth: int) -> int:
        r"""`\overset{(a)}{\le}` is a sign with a note. Over anything else, it is left to the parser."""
        note_start, note_end, second = self._argument(place + 1, stop)
        is_aligned = self._texts[second : second + 1] == ["&"]  # As the package aligned-overset has it.
        start, end, after = self._argument(second + is_aligned, stop)
        written = [text for text in self._texts[start:end] if text not in tex.IGNORED and text not in "{}"]
        if len(written) != 1 or _PLAIN.get(written[0], (None,))[0] not in (Class.SIGN, Class.ARROW):
            return 0
        if is_aligned:
            self._add(Class.MARK, "&", second, second + 1)
        # A link is placed by its first token, which must be in the row and the line of the sign.
        first = start if is_aligned else place
        self._add_noted(*_PLAIN[written[0]], self._tokens[first:after], self._tokens[note_start:note_end])
        return after

    def _add_noted(self, kind: Class, sign: str, tokens: Tokens, note: Tokens) -> None:
        words = "".join([token.text for token in note])
        if sign == "=" and _BY_DEFINITION.search(words) and "ref" not in words:
            sign = ":="
        elif sign == "=" and words in ("!", "?"):
            sign = f"{words}="
        elif sign == "=" and _IN_DISTRIBUTION.fullmatch("".join([x.text for x in note if x.text.isalpha()])):
            sign = "d="
        self.found.append(Lexeme(kind, sign, tokens, note))

    def _single(self, place: int, stop: int) -> int:
        text = self._texts[place]
        following = self._texts[place + 1] if place + 1 < stop else ""
        if text in tex.SIZES:
            return self._sized(place, following)
        if text == r"\perp" and self.found and self.found[-1][:2] == (Class.WORD, text):
            self.found[-1] = Lexeme(
                Class.SIGN, tex.INDEPENDENT, self.found[-1].tokens + self._tokens[place : place + 1]
            )
            return place + 1
        if (text, following) in _TWO_SIGNS:
            return self._add(Class.SIGN, _TWO_SIGNS[text, following], place, place + 2)
        if text == r"\not" and following in tex.SIGNS:
            return self._add(
                Class.SIGN, r"\ne" if following == "=" else rf"\not{tex.SIGNS[following]}", place, place + 2
            )
        if text == following == ".":
            end = next((k for k in range(place, stop) if self._texts[k] != "."), stop)
            return self._add(Class.WORD, tex.DOTS, place, end) if end < stop or end > place + 2 else place + 1
        if text == "." and following == "*":  # As Julia and MATLAB have it.
            return self._add(Class.MARK, r"\odot", place, place + 2)
        if text == "." and following in ("(", r"\left") and self.found and self.found[-1].kind is Class.WORD:
            return place + 1
        if text == "#" and following.isdigit():
            return self._add(Class.PLACE, following, place, place + 2)
        if text in _PLAIN:
            return self._add(*_PLAIN[text], place, place + 1)
        if environment := _ENVIRONMENT.fullmatch(text):
            begins = environment[1] == "begin"
            after = self._argument(place + 1, stop)[2] if begins and environment[2] == "array" else place + 1
            return self._add(Class.BEGIN if begins else Class.END, environment[2], place, after)
        return self._add(Class.WORD, text, place, place + 1)

    def _sized(self, place: int, delimiter: str) -> int:
        """A delimiter with its size. An empty one only splits a fence over rows, unless a bar of evaluation ends it."""
        side, stretches = tex.SIZES[self._texts[place]], self._texts[place].endswith(("left", "right"))
        start, opener = 0, ""
        if stretches and side == "l":
            self._stretched.append((len(self.found), delimiter))
        elif stretches and self._stretched:
            start, opener = self._stretched.pop()
        if delimiter == _NO_DELIMITER:
            if opener in (r"\{", r"\lbrace"):
                self._make_cases(start)
            elif opener in ("|", r"\vert") and self._closes_at(place + 2) and start < len(self.found):
                self.found[start] = Lexeme(Class.SIGN, r"\mid", self.found[start].tokens)
            return place + 2
        kind, text = _PLAIN.get({"<": r"\langle", ">": r"\rangle"}.get(delimiter, delimiter), (Class.WORD, ""))
        if kind not in (Class.OPEN, Class.CLOSE, Class.BAR):
            return place + 1
        if text in "|‖" and side == "m":
            return self._add(Class.SIGN, r"\mid" if text == "|" else r"\parallel", place, place + 2)
        if text in "|‖" and side in ("l", "r"):
            kind = Class.OPEN if side == "l" else Class.CLOSE
        if text == "|" and opener == _NO_DELIMITER and self._is_conditional(place + 2):
            return self._add(Class.SIGN, r"\mid", place, place + 2)
        if text == "|" and opener == _NO_DELIMITER and self._texts[place + 2 : place + 3] == ["_"]:
            self.found.insert(start, Lexeme(Class.OPEN, _NO_DELIMITER, ()))
        return self._add(kind, text, place, place + 2)

    def _closes_at(self, place: int) -> bool:
        """Whether a round or a square bracket closes there."""
        texts = [text for text in self._texts[place : place + 3] if text not in tex.SIZES and text not in tex.IGNORED]
        return texts[:1] in (["]"], [")"])

    def _is_conditional(self, after: int) -> bool:
        r"""For `\left. a \right|` with that place after it: whether it is the bar of `P(a \mid b)`."""
        kinds = [lexeme.kind for lexeme in self.found if lexeme.text in "()[]"]
        is_split_modulus = any(lexeme[:2] == (Class.OPEN, "|") for lexeme in self.found)
        is_inside = kinds.count(Class.OPEN) > kinds.count(Class.CLOSE)
        return is_inside and not is_split_modulus and self._texts[after : after + 1] not in (["_"], ["^"])

    def _make_cases(self, start: int) -> None:
        """Of an array that has a brace on its left alone."""
        if len(self.found) > start + 2 and (self.found[start + 1].kind, self.found[-1].kind) == (
            Class.BEGIN,
            Class.END,
        ):
            brace, begin = self.found[start : start + 2]
            self.found[-1] = self.found[-1]._replace(text="cases")
            self.found[start : start + 2] = [Lexeme(Class.BEGIN, "cases", brace.tokens + begin.tokens)]


_NEVER_GROUPED = (Class.SIGN, Class.ARROW, Class.TEXT, Class.OPEN, Class.CLOSE, Class.BAR, Class.GAP)
_TAKE_ARGUMENTS = {"}", r"\sqrt", r"\substack", *tex.ACCENTS, *tex.FRACTIONS, *tex.BINOMIALS, *tex.BRACES, *tex.STACKS}
_PUNCTUATION = ((Class.MARK, "."), (Class.MARK, ","))
_OPERATORS = {"+", "-", ",", ".", *tex.TIMES, *tex.INFIXES}
_BOLD = {"tr", "var", "cov", "diag", "prox", "rank", "vec", "det", "sign", "dom"}
_FONT_COMMANDS = {*tex.FONTS, *tex.FONT_SWITCHES, *tex.TEXTS}
_NOT_PRINTED = {*_FONT_COMMANDS, *tex.IGNORED, "{", "}"}
