"""The commands that define macros, environments and theorems."""

from __future__ import annotations

import sys
from dataclasses import replace
from functools import partial

from proofcheck.language.latex.limits import Broken
from proofcheck.language.latex.model import Token
from proofcheck.language.latex.tex import vocabulary
from proofcheck.language.latex.tex.expansion import Expander, Meaning, Original, Primitive
from proofcheck.language.latex.tex.lexing import joined, placed, texts_of
from proofcheck.language.latex.tex.macros import (
    OPTIONAL,
    STAR,
    Body,
    Macro,
    Parameter,
    Taken,
    body_of,
    delimited,
    specified,
    whole_call,
)
from proofcheck.language.latex.tex.numbering import Theorem
from proofcheck.language.latex.tex.programming import Conditional

_STRUCTURE = {
    *(f"\\{name}" for name in vocabulary.SECTIONS if name != "part"),  # \part is a favourite name for a derivative.
    *vocabulary.REFERENCES,
    *vocabulary.ITEMS,
    *texts_of(r"\begin\end\label\tag\par\\\appendix\intertext\nonumber\notag\left\right\input\include\newtheorem"),
    *texts_of(r"\frac\sqrt\stackrel\overset\underset\underbrace\overbrace"),
}
"""A paper redefines these to change their look, and their meaning stays."""
_DRAWING = frozenset(texts_of(r"\mathpalette\ooalign\mathaccent\mathchar\tikz\setbox\sbox"))
"""A macro that draws its own symbol is better known by its name."""
_TRANSPOSE_MARKS = frozenset(texts_of(r"\top\intercal"))


def _define(expander: Expander, name: str, meaning: Meaning | None, everywhere: bool = False) -> None:
    body = meaning.body if isinstance(meaning, Macro) else ()
    if not _DRAWING.isdisjoint(body) and _draws_transpose(expander, body):
        body = ("^", "\\top") if "^" in body else ("\\top",)
        meaning = Macro(body)
    is_restyled = (name in expander.meanings or name in ("\\[", "\\]", "\\part")) and any(
        _is_internal(part) and part not in expander.meanings for part in body
    )
    is_a_name = name.startswith("\\") or not name.isascii()
    if is_a_name and name not in _STRUCTURE and not is_restyled and _DRAWING.isdisjoint(body):
        expander.assign(name, meaning, everywhere)
    expander.next_is_global = False


def _draws_transpose(expander: Expander, body: Body) -> bool:
    r"""As `^{\mathpalette\raised{}}` does, if the mark is there or in `\raised`. One with arguments is more."""
    helpers = [expander.meanings.get(part) for part in body if isinstance(part, str)]
    parts = [*body, *[part for helper in helpers if isinstance(helper, Macro) for part in helper.body]]
    return not _TRANSPOSE_MARKS.isdisjoint(parts) and all(isinstance(part, str) for part in body)


def _is_internal(part: str | int) -> bool:
    return isinstance(part, str) and part.startswith("\\") and "@" in part


def _command_name(expander: Expander, call: Token) -> str:
    expander.stream.take("*")
    return joined(expander.stream.argument(call))


def _counted_parameters(expander: Expander, call: Token) -> tuple[Parameter, ...]:
    """From `[2][default]`."""
    count = joined(expander.stream.optional(call)) or "0"
    if count not in tuple("0123456789"):
        raise Broken(f"{call.text} gives {count} as the number of arguments")
    parameters = [Parameter()] * int(count)
    if parameters and (default := expander.stream.optional(call)) is not None:
        parameters[0] = replace(OPTIONAL, default=tuple(token.text for token in default))
    return tuple(parameters)


def _specified_parameters(expander: Expander, call: Token) -> tuple[Parameter, ...]:
    return specified(expander.stream, expander.stream.argument(call), call)


def _body(expander: Expander, call: Token, first: int = 0) -> Body:
    return body_of(expander.stream.argument(call), first)


def _new_command(expander: Expander, call: Token) -> None:
    name = _command_name(expander, call)
    parameters = (_specified_parameters if "Document" in call.text else _counted_parameters)(expander, call)
    macro = Macro(_body(expander, call), parameters)
    if not (call.text.lower().startswith("\\provide") and expander.is_authors(name)):
        _define(expander, name, macro)


def _def(expander: Expander, call: Token, *, expands: bool, everywhere: bool) -> None:
    stream = expander.stream
    name = joined(stream.argument(call))
    pattern, body = stream.until(("{",), call), stream.until(("}",), call)
    everywhere |= expander.next_is_global
    _define(expander, name, delimited(pattern, body_of(expander.expanded(body) if expands else body)), everywhere)


def _let(expander: Expander, call: Token) -> None:
    stream = expander.stream
    name = joined(stream.argument(call))
    stream.take("=")
    other = stream.visible() if call.text == "\\let" else next(iter(stream.argument(call)), None)
    if other is None or other.text in ("\\relax", "\\undefined", "\\@undefined"):
        _define(expander, name, None)
    elif other.text in expander.meanings or not _is_internal(other.text):
        meaning = expander.meanings.get(other.text)
        if not isinstance(meaning, Macro | Original | Conditional):
            meaning = Original(other.text, meaning)
        _define(expander, name, meaning)


def _global(expander: Expander, call: Token) -> None:
    following = expander.stream.next()
    expander.next_is_global = following is not None and following.text.endswith(("def", "let", "expandafter", "long"))
    expander.stream.put_back([following] if following else [])


def _operator(expander: Expander, call: Token) -> None:
    name = _command_name(expander, call)
    _define(expander, name, Macro(("\\operatorname", "{", *_body(expander, call), "}")))


def _paired_delimiter(expander: Expander, call: Token) -> None:
    """The X form has a body of its own, and the XPP form also code before and after."""
    name, has_body, has_code = _command_name(expander, call), "DelimiterX" in call.text, call.text.endswith("XPP")
    sizing = (STAR, OPTIONAL)
    parameters = _counted_parameters(expander, call) if has_body else (Parameter(),)
    part = partial(_body, expander, call, len(sizing))
    before = part() if has_code else ()
    left, right = part() or (".",), part() or (".",)
    after = part() if has_code else ()
    inside = part() if has_body else (len(sizing),)
    _define(expander, name, Macro((*before, "\\left", *left, *inside, "\\right", *right, *after), sizing + parameters))


def _unicode_character(expander: Expander, call: Token) -> None:
    code, body = expander.name(call), _body(expander, call)
    if code and set(code.lower()) <= set("0123456789abcdef") and int(code, 16) <= sys.maxunicode:
        _define(expander, chr(int(code, 16)), Macro(body))


def _new_environment(expander: Expander, call: Token) -> None:
    expander.stream.take("*")
    name = expander.name(call)
    parameters = (_specified_parameters if "Document" in call.text else _counted_parameters)(expander, call)
    opening = _body(expander, call)
    if call.text.endswith("Environ"):
        opening = tuple(len(parameters) if part == "\\BODY" else part for part in opening)
        parameters += (Parameter(Taken.DELIMITED, texts_of(f"\\end{{{name}}}")),)
        closing: Body = ()
    else:
        closing = _body(expander, call)
    if not vocabulary.is_structural(name):
        expander.assign(_opening(name), Macro(opening, parameters))
        expander.assign(_closing(name), Macro(closing))


def _opening(environment: str) -> str:
    """The name under which its macro is kept. No author can write it."""
    return f"begin {environment}"


def _closing(environment: str) -> str:
    return f"end {environment}"


def _begin_or_end(expander: Expander, call: Token) -> Token | None:
    """One token for a standard environment, or the code of the author's own."""
    name = expander.name(call)
    call = whole_call(expander.stream, call)
    macro = expander.meanings.get(_opening(name) if call.text == "\\begin" else _closing(name))
    call = call._replace(text=f"{call.text}{{{name}}}")
    if isinstance(macro, Macro) and name not in expander.numbering.theorems:
        macro.expand(expander.stream, call)
        return None
    return call


def _new_theorem(expander: Expander, call: Token) -> None:
    stream = expander.stream
    is_numbered = not stream.take("*")
    stream.optional(call)  # The frame, in mdframed's command.
    name, shared = expander.name(call), joined(stream.optional(call))
    heading = expander.expanded(stream.argument(call))
    word = joined([token for token in heading if token.text.isalpha() or token.text == " "])
    _declare(expander, name, word, (shared or name) if is_numbered else None, joined(stream.optional(call)))


def _declare_theorem(expander: Expander, call: Token) -> None:
    """The command of thmtools, whose options stand before or after the name."""
    before, name, after = expander.stream.optional(call), expander.name(call), expander.stream.optional(call)
    pairs = (option.partition("=") for option in joined(before or after).split(","))
    options = {key.strip(): value.strip("{ }") for key, _, value in pairs}
    counter = options.get("sibling") or options.get("numberlike") or name
    within = options.get("numberwithin") or options.get("within") or options.get("parent") or ""
    word = options.get("name") or options.get("title") or ""
    _declare(expander, name, word, None if options.get("numbered") == "no" else counter, within)


def _declare(expander: Expander, name: str, word: str, counter: str | None, within: str) -> None:
    numbering = expander.numbering
    if counter in numbering.theorems and counter != name:
        counter = numbering.theorems[counter].counter
    numbering.theorems[name] = Theorem(vocabulary.theorem_word(word or name), counter)
    # The code of another environment opens and closes it with these commands.
    for command, marker in ((f"\\{name}", "\\begin"), (f"\\end{name}", "\\end")):
        if name.isalpha() and command not in expander.meanings:
            _define(expander, command, Macro((marker, "{", *name, "}")))
    if counter and within:
        numbering.within[counter] = within


def _glossary_entry(expander: Expander, call: Token) -> None:
    r"""Each field becomes a macro, which `\gls` and its like look up. A symbol is often kept there."""
    label, stream = expander.name(call), expander.stream
    with stream.only([*stream.argument(call), *placed(",", call)]):
        while token := stream.visible():
            stream.put_back([token])
            entry = stream.until((",",), call)
            texts = [part.text for part in entry]
            if "=" in texts:
                field, value = joined(entry[: texts.index("=")]), entry[texts.index("=") + 1 :]
                expander.assign(f"\\gls@{field}@{label}", Macro(body_of(value)), everywhere=True)


def _number_within(expander: Expander, call: Token) -> None:
    counter, outer = expander.name(call), expander.name(call)
    expander.numbering.within[counter] = outer


def _hidden_environment(expander: Expander, call: Token) -> None:
    expander.hidden_environments.add(expander.name(call))


def _named_def(expander: Expander, call: Token) -> None:
    expander.stream.insert(placed(("\\def", f"\\{expander.name(call)}"), call), call)


def _each(names: str, primitive: Primitive) -> dict[str, Primitive]:
    return dict.fromkeys(texts_of(names), primitive)


PRIMITIVES: dict[str, Primitive] = {
    **_each(r"\newcommand\renewcommand\providecommand\DeclareRobustCommand\newrobustcmd\newunicodechar", _new_command),
    **_each(r"\NewDocumentCommand\RenewDocumentCommand\ProvideDocumentCommand\DeclareDocumentCommand", _new_command),
    "\\def": partial(_def, expands=False, everywhere=False),
    "\\gdef": partial(_def, expands=False, everywhere=True),
    "\\edef": partial(_def, expands=True, everywhere=False),
    "\\xdef": partial(_def, expands=True, everywhere=True),
    **_each(r"\@namedef\csdef", _named_def),
    **_each(r"\let\LetLtxMacro\NewCommandCopy", _let),
    "\\global": _global,
    "\\DeclareMathOperator": _operator,
    **_each(r"\DeclarePairedDelimiter\DeclarePairedDelimiterX\DeclarePairedDelimiterXPP", _paired_delimiter),
    "\\DeclareUnicodeCharacter": _unicode_character,
    **_each(r"\newenvironment\renewenvironment\NewEnviron\RenewEnviron", _new_environment),
    **_each(r"\NewDocumentEnvironment\RenewDocumentEnvironment", _new_environment),
    **_each(r"\begin\end", _begin_or_end),
    **_each(r"\newtheorem\spnewtheorem\newmdtheoremenv\newtheoremrep", _new_theorem),
    "\\newglossaryentry": _glossary_entry,
    "\\declaretheorem": _declare_theorem,
    **_each(r"\numberwithin\counterwithin", _number_within),
    **_each(r"\excludecomment\excludeversion", _hidden_environment),
}
