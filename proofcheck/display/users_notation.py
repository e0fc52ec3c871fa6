"""The `latex=` of a user's operation as a template for the typesetter, in LaTeX that every view shows alike."""

from __future__ import annotations

import re

from proofcheck.display.markup import verbatim

_GROUP = re.compile(r"\{[^{}]*\}")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\\langle.*?\\rangle|\\\|.*?\\\||\|.*?\||\\lVert.*?\\rVert")
_PLACE = re.compile(r"(?<!\\)#(\d)")
_WORDS = re.compile(r"\\(?:text(bf|it|rm|sf|tt|normal)?|[mh]box)\s*\{((?:\\.|[^{}\\]|\{(?:\\.|[^{}\\])*\})*)\}")
_PIECE_OF_WORDS = re.compile(r"(\$[^$]*\$|(?<!\\)#\d)")
_PLAIN_WORDS = re.compile(r"[^\\#$%&_{}<>|^~`]*")

_FONTS = r"\\(?:math(?:bf|rm|it|sf|tt|cal|scr|bb|frak)|boldsymbol|pmb)"
_TAKING_ONE = rf"[_^]|{_FONTS}|\\(?:sqrt|(?:wide)?hat|(?:wide)?tilde|bar|d?dot|vec|overline|underline)"
_TAKING_TWO = r"\\(?:[dt]?frac|[dt]?binom|overset|underset|stackrel)"
_ARGUMENT = r"\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|[^\s{}\\]"

_SPACE = r"(?:\s|\\[,;:! ]|\\q?quad)*"
_SIZE = r"(?:\\(?:[bB]igg?[lrm]?|left|right|middle)(?![a-zA-Z]))?"
_PARTING = r"[,;|&]|\\\\|\\(?:[vV]ert|mid|choose|over)(?![a-zA-Z])"
_OPENS = re.compile(rf"(?:[(\[{{]|{_PARTING}|\\l(?:angle|[vV]ert|floor|ceil|brace)|\\begin\{{\w+\}}){_SPACE}$")
_CLOSES = re.compile(rf"{_SPACE}{_SIZE}\s*(?:[)\]}}]|\\[|}}]|{_PARTING}|\\r(?:angle|[vV]ert|floor|ceil|brace)|\\end)")
_LOOSE = re.compile(r"[-+/=]|#\d.|.#\d|\\(sum|prod|nabla|o?times|circ|cdot)")


def users_template(notation: str, count: int, is_expression: bool) -> str:
    """With a place for `#1`, whose argument is bracketed unless the notation encloses it."""
    notation = _with_braces(_portable(notation))

    def place(match: re.Match[str]) -> str:
        if not 1 <= int(match[1]) <= count:
            return rf"\#{match[1]}"
        before, after = notation[: match.start()], notation[match.end() :]
        # The braces of a font show nothing, and so enclose nothing.
        if (font := re.search(rf"{_FONTS}\s*\{{$", before)) and after.startswith("}"):
            before, after = before[: font.start()], after[1:]
        if _OPENS.search(before) and _CLOSES.match(after):
            return f"<{match[1]}>"
        return f"<{match[1]}:{'a' if after[:1] in ('^', '_') else 'e' if is_expression else 's'}>"

    outside = _BRACKETS.sub("", outline(notation))
    level = "r" if not is_expression else "s" if _LOOSE.search(re.sub(r"[_^].", "", outside)) else "a"
    return f"{level};" + _PLACE.sub(place, notation)


def outline(string: str) -> str:
    """The string with each group in braces as one character."""
    string, count = re.sub(r"\\[{}_]", "x", string), 1
    while count:
        string, count = _GROUP.subn("x", string)
    return string


def _portable(notation: str) -> str:
    """Without `<` and `>`, which mark a place in a template, and without what only some engines know."""
    notation = _WORDS.sub(_words, " ".join(notation.split()))
    notation = re.sub(r"\\bm(?![a-zA-Z])", r"\\boldsymbol", notation)
    notation = re.sub(r"(\\(?:[bB]igg?[lr]?|left|right))\s*<", r"\1\\langle ", notation)
    notation = re.sub(r"(\\(?:[bB]igg?[lr]?|left|right))\s*>", r"\1\\rangle ", notation)
    return " ".join(notation.replace("<", r"\lt ").replace(">", r"\gt ").split())


def _words(command: re.Match[str]) -> str:
    r"""Engines differ on what `\text` may hold, so signs, maths and places stand between its plain runs."""
    font = command[1] if command[1] in ("bf", "it", "sf", "tt") else ""
    if _PLAIN_WORDS.fullmatch(command[2]):
        return rf"\text{font}{{{command[2]}}}"
    pieces = []
    for piece in filter(None, _PIECE_OF_WORDS.split(command[2])):
        if _PIECE_OF_WORDS.fullmatch(piece):
            pieces.append(piece.strip("$"))
        else:
            shown = re.sub(r"\\([#$%&_{}])|[{}]|(~|\\[ ,;:])", lambda sign: sign[1] or (" " if sign[2] else ""), piece)
            pieces.append(verbatim(shown).replace(r"\text{", rf"\text{font}{{"))
    return " ".join(pieces)


def _with_braces(notation: str) -> str:
    r"""A place is one argument, as in `\frac#1#2` and `x^#1`, whatever is put there."""
    for command in (_TAKING_ONE, _TAKING_TWO, rf"{_TAKING_TWO}\s*(?:{_ARGUMENT})"):
        notation = re.sub(rf"((?<!\\)(?:{command}))\s*(#\d)", r"\1{\2}", notation)
    return notation
