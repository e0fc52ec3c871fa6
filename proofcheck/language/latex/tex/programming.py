r"""As much of TeX's programming as papers use for their notation: conditionals, `\csname` and loops over lists."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from proofcheck.language.latex.limits import Broken
from proofcheck.language.latex.model import Token
from proofcheck.language.latex.tex.expansion import Expander, Meaning, Original, Primitive
from proofcheck.language.latex.tex.lexing import joined, placed, texts_of
from proofcheck.language.latex.tex.macros import NO_VALUE, TRUE, Macro, whole_call

Test = Callable[[Expander, Token], bool]
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_LONGEST_NUMBER = 10
_UNKNOWN = "\\csname..."


@dataclass(frozen=True)
class Conditional:
    r"""One that `\fi` closes."""

    test: Test

    def __call__(self, expander: Expander, call: Token) -> None:
        if not self.test(expander, call):
            _skip_branch(expander, call)


def _skip_branch(expander: Expander, call: Token) -> None:
    depth = 0
    while token := expander.stream.next():
        if token.text == "\\newif":
            expander.stream.next()
        elif isinstance(expander.meanings.get(token.text), Conditional) or token.text.startswith("\\if@"):
            depth += 1
        elif token.text == "\\fi" and depth:
            depth -= 1
        elif token.text in ("\\fi", "\\else") and not depth:
            return
    raise Broken(f"{call.text} is not closed by \\fi, so the rest of its file is not read")


_TRUE, _FALSE = Conditional(lambda expander, call: True), Conditional(lambda expander, call: False)


def _new_if(expander: Expander, call: Token) -> None:
    name = joined(expander.stream.argument(call))
    expander.assign(name, _FALSE, everywhere=True)
    for value in ("true", "false"):
        setter = Macro(("\\let", name, f"\\if{value}"))
        expander.assign("\\" + name.removeprefix("\\if") + value, setter, everywhere=True)


def _meaning(expander: Expander, token: Token | None) -> Meaning | None:
    """None for a command that has no definition here."""
    if token is None or token.text == "\\relax":
        return None
    return expander.meanings.get(token.text, None if token.text.startswith("\\") else Original(token.text))


def _same_meaning(expander: Expander, call: Token) -> bool:
    return _meaning(expander, expander.stream.next()) == _meaning(expander, expander.stream.next())


def _same_character(expander: Expander, call: Token) -> bool:
    """To TeX, all commands are the same character."""
    first, second = (token.text[0] if token else "" for token in (expander.next(), expander.next()))
    return first == second


def _number(expander: Expander) -> int:
    """A counter or a length counts as 0."""
    digits = ""
    while token := expander.next():
        if token.text == " " and not digits:
            continue
        if not re.fullmatch(r"-?[0-9]*", digits + token.text) or len(digits) > _LONGEST_NUMBER:
            if digits and token.text != " ":
                expander.stream.put_back([token])
            elif token.text == "\\value":
                expander.stream.argument(token)
            break
        digits += token.text
    return int(digits) if digits.strip("-") else 0


def _compares(expander: Expander, call: Token) -> bool:
    left, sign = _number(expander), expander.stream.visible()
    return sign is not None and sign.text in _COMPARISONS and _COMPARISONS[sign.text](left, _number(expander))


def _spelled_name(expander: Expander, call: Token) -> Token:
    name = []
    while (token := expander.next()) and not token.text.startswith("\\"):
        name.append(token)
    if token is None or token.text != "\\endcsname":  # It holds a counter, or some other code for the page.
        expander.stream.put_back([token] if token else [])
        return call._replace(text=_UNKNOWN)
    expander.stream.last = token
    return whole_call(expander.stream, call)._replace(text=f"\\{joined(name) or 'relax'}")


def _csname(expander: Expander, call: Token) -> None:
    expander.stream.insert([_spelled_name(expander, call)], call)


def _expand_after(expander: Expander, call: Token) -> None:
    first, second = expander.stream.next(), expander.stream.next()
    result = second and expander.expand(second)
    expander.stream.insert([token for token in (first, result) if token], call)


def _detokenize(expander: Expander, call: Token) -> None:
    characters = "".join(token.text for token in expander.stream.argument(call)).replace("\\", "/")
    expander.stream.insert(placed(characters, call), call)


def _choice(test: Test, branches: str = "TF") -> Primitive:
    """A conditional that takes its branches as arguments."""

    def choose(expander: Expander, call: Token) -> None:
        wanted = "T" if test(expander, call) else "F"
        taken = {branch: expander.stream.argument(call) for branch in branches}
        expander.stream.insert(taken.get(wanted, []), call)

    return choose


def _argument_is(*texts: str) -> Test:
    return lambda expander, call: joined(expander.stream.argument(call)) in texts


def _has_value(expander: Expander, call: Token) -> bool:
    return joined(expander.stream.argument(call)) != NO_VALUE


def _is_next(expander: Expander, call: Token) -> None:
    stream = expander.stream
    wanted = "*" if call.text == "\\@ifstar" else joined(stream.argument(call))
    if_so, if_not = stream.argument(call), stream.argument(call)
    found = stream.take(wanted)
    if found and call.text != "\\@ifstar":
        stream.put_back([found])
    stream.insert(if_so if found else if_not, call)


def _is_switched_on(expander: Expander, call: Token) -> bool:
    return expander.meanings.get(f"\\if{expander.name(call)}") is _TRUE


def _are_equal(expander: Expander, call: Token) -> bool:
    return expander.name(call) == expander.name(call)


def _if_then(expander: Expander, call: Token) -> bool:
    r"""The first test of `\ifthenelse`."""
    with expander.stream.only(expander.stream.argument(call)):
        is_negated = bool(expander.stream.take("\\not") or expander.stream.take("\\NOT"))
        test = next((test for name, test in _THEN_TESTS.items() if expander.stream.take(name)), _compares)
        return test(expander, call) != is_negated


def _is_defined(expander: Expander, call: Token) -> bool:
    return expander.is_authors(joined(expander.stream.argument(call)))


_THEN_TESTS: dict[str, Test] = {
    "\\equal": _are_equal,
    "\\boolean": _is_switched_on,
    "\\isempty": _argument_is(""),
    "\\isundefined": lambda expander, call: not _is_defined(expander, call),
}


def _members(tokens: list[Token]) -> list[tuple[str, ...]]:
    """Of a list such as `a, b` or `A,...,Z`."""
    members: list[tuple[str, ...]] = []
    parts = [part.strip() for part in joined(tokens).split(",")]
    for before, part, after in zip(["", *parts], parts, [*parts[1:], ""], strict=False):
        if part == "..." and len(before) == len(after) == 1 and (before + after).isascii():
            members += [(chr(code),) for code in range(ord(before) + 1, ord(after))]
        elif part:
            members.append(texts_of(part))
    return members


def _loop(expander: Expander, call: Token) -> None:
    r"""`\foreach \x in {list} {body}`, `\@for \x := list \do {body}`, and `\@tfor` over single tokens."""
    stream = expander.stream
    variable = joined(stream.argument(call))
    if call.text == "\\foreach":
        stream.until(("i", "n"), call)
        listed = stream.argument(call)
    else:
        stream.until((":", "="), call)
        listed = stream.until(("\\do",), call)
    body = stream.argument(call)
    if not any(token.text == "\\csname" for token in body):
        return  # It draws something, and defines nothing.
    members = [(token.text,) for token in listed if token.text != " "] if call.text == "\\@tfor" else _members(listed)
    for member in reversed(members):
        texts = [text for token in body for text in (member if token.text == variable else (token.text,))]
        stream.insert(placed(texts, call), call)


def _for_each_listed(expander: Expander, call: Token) -> None:
    handler = [token.text for token in expander.stream.argument(call)]
    for member in reversed(_members(expander.stream.argument(call))):
        expander.stream.insert(placed((*handler, "{", *member, "}"), call), call)


_ABOUT_THE_PAGE = r"\ifdim\ifodd\ifcat\ifcase\ifvmode\ifhmode\ifinner\ifvoid\ifhbox\ifvbox\ifeof\ifxetex\ifluatex"
"""These ask about the page or the engine, and count as false."""

PRIMITIVES: dict[str, Primitive] = {
    "\\iftrue": _TRUE,
    "\\ifpdf": _TRUE,
    **dict.fromkeys(texts_of(r"\iffalse" + _ABOUT_THE_PAGE), _FALSE),
    "\\ifx": Conditional(_same_meaning),
    "\\if": Conditional(_same_character),
    "\\ifnum": Conditional(_compares),
    "\\ifmmode": Conditional(lambda expander, call: expander.stream.in_formula),
    "\\ifdefined": Conditional(_is_defined),
    "\\ifcsname": Conditional(lambda expander, call: expander.is_authors(_spelled_name(expander, call).text)),
    "\\else": _skip_branch,
    "\\fi": lambda expander, call: None,
    "\\newif": _new_if,
    "\\csname": _csname,
    "\\expandafter": _expand_after,
    "\\noexpand": lambda expander, call: expander.stream.next(),
    "\\detokenize": _detokenize,
    "\\string": _detokenize,
    **dict.fromkeys(texts_of(r"\@ifstar\@ifnextchar"), _is_next),
    "\\@ifundefined": _choice(lambda expander, call: not expander.is_authors(f"\\{expander.name(call)}")),
    "\\@ifpackageloaded": _choice(lambda expander, call: expander.name(call) in expander.packages),
    "\\ifdef": _choice(_is_defined),
    "\\ifthenelse": _choice(_if_then),
    "\\ifstrequal": _choice(_are_equal),
    **dict.fromkeys(texts_of(r"\iftoggle\ifbool"), _choice(_is_switched_on)),
    **dict.fromkeys(texts_of(r"\ifblank\ifstrempty"), _choice(_argument_is(""))),
    **{
        f"\\{name}{branches}": _choice(test, branches)
        for name, test in {
            "IfBoolean": _argument_is(TRUE),
            "IfNoValue": _argument_is(NO_VALUE),
            "IfValue": _has_value,
            "IfBlank": _argument_is(""),
        }.items()
        for branches in ("TF", "T", "F")
    },
    **dict.fromkeys(texts_of(r"\foreach\@for\@tfor"), _loop),
    "\\forcsvlist": _for_each_listed,
}
