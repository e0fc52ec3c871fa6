"""The standard commands that need more than a macro to be reduced to what they mean."""

from __future__ import annotations

import re

from proofcheck.language.latex.model import Token
from proofcheck.language.latex.tex.expansion import Expander, Primitive
from proofcheck.language.latex.tex.lexing import joined, placed, texts_of
from proofcheck.language.latex.tex.macros import Macro, whole_call

_POINTS = {"pt": 1, "mm": 2.85, "cm": 28.5, "in": 72.3, "em": 10, "ex": 4.3, "mu": 0.56}
_LENGTH = re.compile(rf"(-?[0-9]*\.?[0-9]+) *({'|'.join(_POINTS)})")
_NAMED_LENGTH = re.compile(r"-?[0-9.]*\\[a-z]+")
_LONGEST_LENGTH = 12
_POINTS_OF_A_GAP = 8
"""A space as wide as this parts two statements, and a narrower one is only a matter of looks."""
_SCALED = "\\@scaledbox"
"""A box around a whole display or a whole side, which therefore does not group."""
_SIGN = re.compile(r"[=<>]|\\(?:[lg]eq?(?:slant)?|(?:succ|prec)(?:eq)?|approx|sim|implies|iff|Rightarrow)")
_ONLY_LOOKS = frozenset(texts_of(r"{ }\boldmath\small\footnotesize\scriptsize\tiny\large"))


def _space(length: str, call: Token) -> Token:
    found = _LENGTH.match(length)
    is_gap = found is not None and float(found[1]) * _POINTS[found[2]] >= _POINTS_OF_A_GAP
    return call._replace(text="\\quad" if is_gap else "\\,")


def _braced_space(expander: Expander, call: Token) -> Token:
    expander.stream.take("*")
    length = expander.name(call)
    return _space(length, whole_call(expander.stream, call))


def _bare_space(expander: Expander, call: Token) -> Token:
    r"""As in `\kern-2pt` or `\mkern-\thickmuskip`."""
    seen: list[Token] = []
    while len(seen) < _LONGEST_LENGTH and (token := expander.stream.next()):
        seen.append(token)
        if _LENGTH.fullmatch(length := "".join(part.text for part in seen).strip()):
            expander.stream.last = token
            return _space(length, whole_call(expander.stream, call))
        if _NAMED_LENGTH.fullmatch(length):
            expander.stream.last = token
            return _space("", whole_call(expander.stream, call))
    expander.stream.put_back(seen)
    return call


def _length_setting(expander: Expander, call: Token) -> Token | None:
    r"""As in `\arraycolsep=2pt`."""
    if not expander.stream.take("="):
        return call
    _bare_space(expander, call)
    return None


def _with_arguments(count: int) -> Primitive:
    r"""In `\frac\a\b`, each macro is one argument, however many tokens it becomes."""

    def brace(expander: Expander, call: Token) -> Token:
        stream, tokens = expander.stream, []
        for position in range(count):
            token = stream.visible()
            if token is None:
                break
            meaning = expander.meanings.get(token.text)
            if isinstance(meaning, Macro) and not meaning.parameters:
                tokens += placed(("{", token.text, "}"), token)
            elif token.text == "{" and position < count - 1:
                tokens += [token, *stream.until(("}",), call), stream.last or token]
            else:
                tokens.append(token)
        stream.put_back(tokens)
        return call

    return brace


def _box(expander: Expander, call: Token) -> Token | None:
    r"""A box of text that holds just one formula, as in `\resizebox{..}{..}{$ x $}`, is that formula."""
    stream = expander.stream
    content = stream.optional(call, "{", "}") if stream.in_formula else None
    box = "\\text" if call.text == "\\text" else "\\mbox"
    if content is None:
        return call._replace(text=box)
    call = whole_call(stream, call)
    dollars = [place for place, token in enumerate(content) if token.text in ("$", "\\(", "\\)")]
    around = {token.text for token in content[: dollars[0]] + content[dollars[-1] + 1 :]} if dollars else set()
    if len(dollars) != 2 or not around <= _ONLY_LOOKS:
        stream.put_back([*placed("{", call), *content, *placed("}", call)])
        return call._replace(text=box)
    formula = content[dollars[0] + 1 : dollars[1]]
    if "\\boldmath" in around:
        formula = [*placed(("\\boldsymbol", "{"), call), *formula, *placed("}", call)]
    elif call.text != _SCALED:
        formula = [*placed("{", call), *formula, *placed("}", call)]
    stream.insert(formula, call)
    return None


def _operator(expander: Expander, call: Token) -> Token | None:
    r"""A sign that is made an operator to carry a note, as in `\mathop{=}\limits^{(a)}`, is that sign with its note."""
    stream = expander.stream
    content = stream.optional(call, "{", "}")
    if content is None:
        return call
    stream.take("\\limits")
    sign = [*placed("{", call), *content, *placed("}", call)]
    if _SIGN.fullmatch(joined(expander.expanded(content))) and (stream.take("^") or stream.take("_")):
        note = stream.argument(call)
        stream.insert([*placed(("\\overset", "{"), call), *note, *placed("}", call), *sign], call)
        return None
    stream.put_back(sign)
    return call


def _set_counter(expander: Expander, call: Token) -> None:
    counter, value = expander.name(call), expander.name(call)
    if re.fullmatch("[0-9]{1,9}", value):
        expander.numbering.values[counter] = int(value)


_LENGTHS = r"\arraycolsep\thinmuskip\medmuskip\thickmuskip\jot\abovedisplayskip\belowdisplayskip\nulldelimiterspace"
_ONE_ARGUMENT = (
    r"\sqrt\hat\bar\tilde\dot\ddot\vec\check\widehat\widetilde\overline\mathbf\boldsymbol\bm\mathrm\mathcal\mathbb"
)

PRIMITIVES: dict[str, Primitive] = {
    **dict.fromkeys(("\\mbox", "\\hbox", "\\fbox", _SCALED), _box),
    "\\text": _box,
    **dict.fromkeys(texts_of(_LENGTHS), _length_setting),
    "\\mathop": _operator,
    "\\setcounter": _set_counter,
    **dict.fromkeys(texts_of(r"\hspace\mspace"), _braced_space),
    **dict.fromkeys(texts_of(r"\kern\mkern\hskip\mskip\vskip"), _bare_space),
    **dict.fromkeys(texts_of(r"\frac\dfrac\tfrac\nicefrac\binom"), _with_arguments(2)),
    **dict.fromkeys(texts_of(_ONE_ARGUMENT), _with_arguments(1)),
}
