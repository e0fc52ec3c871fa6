"""From a file or a text to a `Document`, and from one formula to its tokens."""

from __future__ import annotations

import posixpath
import re
from functools import cache
from pathlib import Path

from proofcheck.language.latex import kinds, limits
from proofcheck.language.latex.files.archives import unpack
from proofcheck.language.latex.files.folders import DiskFolder, Folder, plain_spaces
from proofcheck.language.latex.limits import Broken, Refusal
from proofcheck.language.latex.model import Document, Source, Token, Tokens
from proofcheck.language.latex.structure.building import Builder
from proofcheck.language.latex.structure.displays import tidied
from proofcheck.language.latex.tex import definitions, inputs, programming, typesetting
from proofcheck.language.latex.tex.expansion import Expander, Meaning
from proofcheck.language.latex.tex.lexing import Feed, Lexer, placed
from proofcheck.language.latex.tex.stream import Level

_NAMES_ITS_ROOT = re.compile(r"\A(?:%.*\n|\n){0,10}?% *! *TEX +root *= *(.+)", re.IGNORECASE)
"""The comment by which editors find the main file of a chapter."""


def read_document(path: Path, root: Path | None = None) -> Document:
    """No file outside `root` is read, which by default is the paper's own folder. Raises Refusal."""
    return read_from(DiskFolder(path.parent, root or path.parent), path)


def read_from(folder: Folder, path: Path) -> Document:
    name = path.name
    if path.suffix.lower() in kinds.ARCHIVE:
        folder, name = unpack(path)
    document = _document(_main_source(folder, name), folder)
    return _document(_main_source(folder, name), folder) if folder.start_over() else document


def document_of(text: str, name: str = "main.tex") -> Document:
    """A paper that is in no file, and so can input none. The name says whether it is LaTeX or Markdown."""
    return _document(Source(name, plain_spaces(text)), Folder())


def tokens_of(text: str) -> Tokens:
    """The tokens of one formula, given without its dollar signs. Raises Broken or Refusal."""
    expander = Expander(Level(Lexer(Source("<formula>", plain_spaces(text)))), _standard_meanings(), Folder())
    with expander.formula():
        return tidied(list(iter(expander.next, None)))


def _main_source(folder: Folder, name: str) -> Source:
    try:
        main = _notebook(folder, name) if name.lower().endswith(kinds.NOTEBOOK) else folder.read(name)
    except Broken as broken:
        raise Refusal(str(broken)) from broken
    if main is None:
        raise Refusal("there is no such file")
    if "\0" in main.text:
        raise Refusal("it is no text file")
    return main


def _notebook(folder: Folder, name: str) -> Source | None:
    from proofcheck.language.latex.markdown import notebook_source

    content = folder.content(name, limits.MOST_NOTEBOOK_BYTES)
    if content is None:
        return None
    if len(content) > limits.MOST_NOTEBOOK_BYTES:
        raise Refusal(f"it is larger than {limits.MOST_NOTEBOOK_BYTES // limits.MEGABYTE} MB, which is the limit")
    source = notebook_source(name, folder.decoded(content))
    if len(source.text) > limits.MOST_TEXT_BYTES:
        raise Refusal(f"it has more than {limits.MOST_TEXT_BYTES // limits.MEGABYTE} MB of text, which is the limit")
    return source


def _document(main: Source, folder: Folder) -> Document:
    feed: Feed = Lexer(main)
    if posixpath.splitext(main.file)[1].lower() in (*kinds.MARKDOWN, *kinds.NOTEBOOK):
        from proofcheck.language.latex.markdown import MarkdownFeed

        feed = MarkdownFeed(main)
    expander = Expander(Level(feed, main.file), _standard_meanings(), folder)
    if (named := _NAMES_ITS_ROOT.match(main.text)) and "\\documentclass" not in main.text:
        place = Token("", main, 1 + named[0].count("\n"), *named.span(1))
        expander.stream.put_back(placed((inputs.PREAMBLE_OF, "{", *named[1].strip(), "}"), place))
    return Builder(expander, main).document()


@cache
def _standard_meanings() -> dict[str, Meaning]:
    primitives = definitions.PRIMITIVES | programming.PRIMITIVES | inputs.PRIMITIVES | typesetting.PRIMITIVES
    expander = Expander(Level(Lexer(inputs.described("latex"))), primitives, Folder())
    while expander.next():
        pass
    return expander.meanings
