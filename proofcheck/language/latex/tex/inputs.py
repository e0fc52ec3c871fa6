"""The commands that read another file."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files

from proofcheck.language.latex.limits import Broken
from proofcheck.language.latex.model import Source, Token
from proofcheck.language.latex.tex.expansion import Expander, Primitive
from proofcheck.language.latex.tex.lexing import Lexer, joined, texts_of
from proofcheck.language.latex.tex.stream import Level
from proofcheck.language.latex.tex.vocabulary import PICTURE_FILES

PREAMBLE_OF = "\\proofcheck preamble"
"""A command that no author can write. It reads the preamble of the main file, for a chapter that is run alone."""
_DESCRIBED = ("physics", "commath")
"""The packages whose macros are in `packages/`."""
_STANDARD = frozenset(
    "amsmath amssymb amsthm amsfonts amsopn mathtools bm natbib hyperref cleveref fancyhdr algorithm algorithmic "  # noqa: SIM905
    "algorithm2e algorithmicx algpseudocode xcolor color graphicx url subfigure caption enumitem lineno".split()
)
"""Papers often bring copies of these. Their commands are known, and their code would only hide that."""


@cache
def described(package: str) -> Source:
    """Our own account of a package's macros."""
    text = (files(__package__) / "packages" / f"{package}.tex").read_text(encoding="utf-8")
    return Source(f"{package}.sty", text)


def _find(expander: Expander, names: Sequence[str], call: Token) -> Source | None:
    r"""LaTeX looks where `\import` says and beside the main file. Authors also mean the folder of the calling file."""
    folders = dict.fromkeys((expander.stream.level.folder, "", posixpath.dirname(call.file)))
    refusal = None
    for path in (posixpath.join(folder, name) for folder in folders for name in names):
        try:
            if source := expander.folder.read(path):
                return source
        except Broken as broken:
            refusal = refusal or broken
    if refusal:
        raise refusal
    return None


def _open_file(
    expander: Expander, name: str, call: Token, folder: str | None = None, *, only_preamble: bool = False
) -> None:
    name = name.strip('"')
    if name.endswith(PICTURE_FILES):
        return
    if name.startswith("|"):
        raise Broken("this input is the output of a program, and nothing in a paper is run")
    source = _find(expander, [name] if name.endswith(".tex") else [f"{name}.tex", name], call)
    if source is None:
        raise Broken(f"the input {name} is missing; the rest is read without it")
    chain = [level.file for level in expander.stream.levels if level.file]
    if source.file in chain:
        raise Broken(f"the inputs form a cycle, which is not followed: {' -> '.join([*chain, source.file])}")
    folder = expander.stream.level.folder if folder is None else folder
    expander.stream.open(Level(Lexer(source), source.file, folder, only_preamble))


def _input(expander: Expander, call: Token) -> None:
    stream = expander.stream
    name = stream.optional(call, "{", "}")
    if name is None:  # As plain TeX writes it: up to the next space.
        name = []
        while (token := stream.next()) and token.text not in (" ", "\\par", "\\relax"):
            name.append(token)
    file = joined(expander.expanded(name))
    if file not in ("glyphtounicode", "epsf", "xy"):  # These come with TeX.
        _open_file(expander, file, call, posixpath.dirname(file) if call.text == "\\subfile" else None)


def _import(expander: Expander, call: Token) -> None:
    expander.stream.take("*")
    folder, name = expander.name(call), expander.name(call)
    if call.text.startswith("\\sub"):
        folder = posixpath.join(expander.stream.level.folder, folder)
    _open_file(expander, posixpath.join(folder, name), call, folder)


def _if_file_exists(expander: Expander, call: Token) -> None:
    stream = expander.stream
    name, if_so, if_not = expander.name(call), stream.argument(call), stream.argument(call)
    source = None
    with suppress(Broken):  # A file that may not be read is not there.
        source = _find(expander, [name, f"{name}.tex"], call)
    stream.insert(if_so if source else if_not, call)
    if source and call.text == "\\InputIfFileExists":
        _open_file(expander, name, call)


def _load(expander: Expander, names: str, suffix: str, call: Token) -> None:
    """A package that is not beside the paper is one of TeX's own."""
    sources, refusal = [], None
    for name in map(str.strip, names.split(",")):
        if name not in expander.packages and name not in _STANDARD:
            try:
                sources.append(described(name) if name in _DESCRIBED else _find(expander, [name + suffix], call))
            except Broken as broken:
                refusal = broken
        expander.packages.add(name)
    for source in filter(None, reversed(sources)):
        expander.stream.open(Level(Lexer(source), source.file, expander.stream.level.folder))
    if refusal:
        raise refusal


def _use_package(expander: Expander, call: Token) -> None:
    expander.stream.optional(call)
    _load(expander, expander.name(call), ".cls" if call.text == "\\LoadClass" else ".sty", call)


def _document_class(expander: Expander, call: Token) -> None:
    options, name = joined(expander.stream.optional(call)), expander.name(call)
    expander.in_preamble = True
    expander.files_with_class.add(call.file)
    if name != "subfiles":
        _load(expander, name, ".cls", call)
    elif len(expander.stream.levels) == 1:
        _open_file(expander, options, call, posixpath.dirname(options), only_preamble=True)


def _preamble_of(expander: Expander, call: Token) -> None:
    name = expander.name(call)
    _open_file(expander, name, call, posixpath.dirname(name), only_preamble=True)


PRIMITIVES: dict[str, Primitive] = {
    **dict.fromkeys(texts_of(r"\input\include\subfile"), _input),
    **dict.fromkeys(texts_of(r"\import\subimport\inputfrom\subinputfrom\includefrom\subincludefrom"), _import),
    **dict.fromkeys(texts_of(r"\IfFileExists\InputIfFileExists"), _if_file_exists),
    **dict.fromkeys(texts_of(r"\usepackage\RequirePackage\LoadClass"), _use_package),
    "\\documentclass": _document_class,
    PREAMBLE_OF: _preamble_of,
    "\\endinput": lambda expander, call: expander.stream.end_file(),
}
