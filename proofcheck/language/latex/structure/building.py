"""From expanded tokens to a `Document`."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.language.latex.limits import Broken
from proofcheck.language.latex.model import (
    Comment,
    Display,
    Document,
    Formula,
    Notice,
    Prose,
    Reference,
    Row,
    Scope,
    ScopeKind,
    Source,
    Token,
    Words,
)
from proofcheck.language.latex.structure.displays import RowReader, lone_formula, tidied
from proofcheck.language.latex.structure.enclosed import Enclosed, enclosed
from proofcheck.language.latex.structure.prose import Gatherer, span_of
from proofcheck.language.latex.structure.scopes import Tree
from proofcheck.language.latex.tex import vocabulary
from proofcheck.language.latex.tex.expansion import Expander
from proofcheck.language.latex.tex.lexing import COMMENT, PARAGRAPH, UNCLOSED_VERBATIM, Lexer, lexed, placed, texts_of
from proofcheck.language.latex.tex.numbering import Theorem
from proofcheck.language.spans import Span

_NUMBERED_SECTIONS = ("chapter", "section", "subsection", "subsubsection")
_ONLY_IN_FORMULAS = frozenset(texts_of(r"\frac\sum\left\nabla\partial\top\le\leq\ge\geq\|"))
_STYLE_FILES = (".sty", ".cls")
_NO_TEXT_FOLLOWS = {"tabular": 1, "minipage": 1, "multicols": 1, "subfigure": 1, "wrapfigure": 2, "list": 2}
"""The arguments of environments that would otherwise be taken for words."""


class Builder:
    def __init__(self, expander: Expander, main: Source) -> None:
        self._expander, self._stream, self._main = expander, expander.stream, main
        self._root = Scope(ScopeKind.DOCUMENT, "document", Span(main.file, 1, 1))
        self._tree = Tree(self._root)
        self._prose = Gatherer()
        self._notices: dict[Notice, None] = {}
        self._hidden: list[Token] = []
        """The openings of the pictures that are being passed over."""
        self._restatable: dict[str, Scope] = {}
        """The theorems of thm-restate, by the command that prints one again."""
        self._restated: Scope | None = None
        """The one that the next proof is about."""
        self._open_documents = 0
        self._has_ended = False
        self._has_stray_mathematics = False
        """Whether this paragraph has its notice on that already."""

    def document(self) -> Document:
        self._read_all()
        self._close_prose()
        if self._expander.in_preamble:
            self._notices[Notice(self._root.span, "there is no \\begin{document}, so nothing is read")] = None
        for opening in self._hidden[:1]:
            self._notice(opening, f"{opening.text} is not closed, so the rest is not read")
        others = (source for source in self._expander.folder.sources.values() if source.file != self._main.file)
        return Document(self._root, (self._main, *others), tuple(self._notices))

    def _read_all(self) -> None:
        expander, token = self._expander, None
        while not self._has_ended:
            try:
                is_shown = not (expander.in_preamble or self._hidden)
                if (words := self._stream.words()) and is_shown:
                    self._prose.add_words(words)
                token = expander.next()
                if token is None:
                    return
                if expander.in_preamble or self._hidden:
                    self._pass_over(token)
                else:
                    self._read(token)
            except Broken as broken:
                place = broken.place or token
                # A style file is full of code for the page, which need not be understood.
                if place and not self._hidden and not place.file.endswith(_STYLE_FILES):
                    self._notice(place, str(broken))

    def _notice(self, place: Token, message: str) -> None:
        self._notices[Notice(place.span, message)] = None

    def _pass_over(self, token: Token) -> None:
        if self._hidden:
            if token.text == self._hidden[0].text:
                self._hidden.append(token)
            elif vocabulary.closed(token.text) == vocabulary.opened(self._hidden[0].text):
                self._hidden.pop()
                if not self._hidden:
                    self._expander.close_group()
            elif token.text == "\\end{algorithmic}":  # With the option noend, authors leave a branch unclosed.
                self._hidden.clear()
                self._expander.close_group()
                self._read(token)
        elif token.text == "\\begin{document}":
            self._begin_document()
        elif token.text.startswith(COMMENT):
            self._comment(token)

    def _begin_document(self) -> None:
        if self._stream.level.only_preamble:
            self._stream.end_file()
            self._expander.in_preamble = self._stream.levels[0].file in self._expander.files_with_class
        else:
            self._expander.in_preamble = False
            self._open_documents += 1

    def _read(self, token: Token) -> None:
        text, expander = token.text, self._expander
        if text in ("{", "\\begingroup", "\\bgroup"):
            expander.open_group()
        elif text in ("}", "\\endgroup", "\\egroup"):
            expander.close_group()
        elif text == "$":
            self._dollar(token)
        elif text.startswith(COMMENT):
            self._comment(token)
        elif text.startswith("\\"):
            self._command(token)
        else:
            self._prose.add_text(token)

    def _command(self, token: Token) -> None:
        text, stream = token.text, self._stream
        if text == PARAGRAPH:
            self._close_paragraph()
        elif (environment := vocabulary.opened(text)) is not None:
            self._begin(environment, token)
        elif (environment := vocabulary.closed(text)) is not None:
            self._end(environment, token)
        elif text == "\\(":
            self._formula(token, "\\)")
        elif text == "\\[":
            self._display(token, "displaymath", "\\]")
        elif text[1:] in vocabulary.SECTIONS:
            self._section(token)
        elif text in vocabulary.ITEMS:
            self._close_paragraph()
            self._tree.open_item(Scope(ScopeKind.ITEM, "item", token.span, self._prose_of(stream.optional(token))))
        elif text in vocabulary.REFERENCES:
            stream.take("*")
            self._prose.add(Reference(tuple(map(str.strip, self._expander.name(token).split(","))), token.span))
        elif text == "\\label":
            stream.optional(token)
            self._tree.innermost.labels.append(self._expander.name(token))
        elif text == "\\appendix":
            self._expander.numbering.start_appendix()
        elif text in self._restatable:
            stream.take("*")
            self._restated = self._restatable[text]
        elif text in _ONLY_IN_FORMULAS and not self._has_stray_mathematics:
            self._has_stray_mathematics = True
            raise Broken(f"{text} stands outside any formula that is known, so the mathematics here is not read")
        elif text == UNCLOSED_VERBATIM:
            raise Broken("this verbatim text is not closed, so the rest of its file is not read")
        else:
            self._prose.add_text(token)

    def _close_prose(self) -> None:
        if prose := self._prose.take():
            may_be_a_display = not self._tree.is_in_algorithm and self._tree.innermost.kind is not ScopeKind.ITEM
            self._tree.add((may_be_a_display and lone_formula(prose)) or prose)

    def _close_paragraph(self) -> None:
        self._close_prose()
        self._prose.opens_paragraph = True
        self._has_stray_mathematics = False

    def _prose_of(self, tokens: list[Token] | None) -> Prose | None:
        """An argument as running text, apart from that around it."""
        if not tokens:
            return None
        around, self._prose = self._prose, Gatherer()
        try:
            with self._stream.only(tokens):
                self._read_all()
            return self._prose.take()
        finally:
            self._prose = around

    def _section(self, token: Token) -> None:
        self._close_paragraph()
        name = token.text[1:]
        is_numbered = not self._stream.take("*") and name in _NUMBERED_SECTIONS
        self._stream.optional(token)
        heading = self._stream.argument(token)
        section = Scope(ScopeKind.SECTION, name, token.span)
        section.number = self._expander.numbering.step(name) if is_numbered else ""
        self._tree.open_section(section)
        section.title = self._prose_of(heading)

    def _begin(self, environment: str, token: Token) -> None:
        expander, stream, name = self._expander, self._stream, environment.rstrip("*")
        if name in vocabulary.DISPLAYS:
            self._display(token, environment, f"\\end{{{environment}}}")
            return
        if name == "document":
            self._begin_document()
            return
        expander.open_group()
        if name in vocabulary.PICTURES or environment in expander.hidden_environments:
            self._hidden.append(token)
            return
        if name in vocabulary.ALGORITHMS:
            self._algorithm(environment, token)
            return
        if name == "center":
            self._close_prose()
        if name == "subequations":
            expander.numbering.start_subequations()
        option = stream.optional(token)
        for _ in range(_NO_TEXT_FOLLOWS.get(name, 0)):
            stream.argument(token)
        scope = self._restatable_scope(token) if name == "restatable" else self._scope(environment, token)
        if scope or vocabulary.is_list(name):
            self._close_paragraph()
            self._tree.begin(environment, scope)
        if scope:
            scope.title = self._prose_of(option)
            restated, self._restated = self._restated, None
            if restated and restated.labels and scope.kind is ScopeKind.PROOF and not scope.title:
                pieces = Words("Proof of ", token.span), Reference((restated.labels[0],), token.span)
                scope.title = Prose(pieces, token.span)

    def _algorithm(self, environment: str, token: Token) -> None:
        """The lines of `algorithmic` have a scope of their own only outside a box."""
        self._stream.optional(token)
        self._close_paragraph()
        scope = None
        if not self._tree.is_in_algorithm:
            number = "" if environment == "algorithmic" else self._expander.numbering.step("algorithm")
            scope = Scope(ScopeKind.THEOREM, "algorithm", token.span, number=number)
        self._tree.begin(environment, scope)
        commands = "\\@algorithmic" if environment == "algorithmic" else "\\@algorithm"
        self._stream.put_back(placed((commands,), token))

    def _restatable_scope(self, token: Token) -> Scope | None:
        scope, command = self._scope(self._expander.name(token), token), self._expander.name(token)
        if scope:
            self._restatable[f"\\{command}"] = scope
        return scope

    def _scope(self, environment: str, token: Token) -> Scope | None:
        numbering = self._expander.numbering
        theorem = numbering.theorems.get(environment)
        if vocabulary.is_proof(theorem.word if theorem else environment):
            return Scope(ScopeKind.PROOF, "proof", token.span)
        if theorem is None and (word := vocabulary.THEOREMS.get(environment.rstrip("*").lower())):
            theorem = Theorem(word, None if environment.endswith("*") else word)
        if theorem is None:
            return None
        number = numbering.step(theorem.counter) if theorem.counter else ""
        return Scope(ScopeKind.THEOREM, theorem.word, token.span, number=number)

    def _end(self, environment: str, token: Token) -> None:
        if environment == "document":
            self._open_documents -= 1
            self._has_ended = self._open_documents <= 0
            self._stream.end_file()
            return
        if environment.rstrip("*") in vocabulary.DISPLAYS:
            raise Broken(f"{token.text} closes nothing")
        self._expander.close_group()
        if environment == "center":
            self._close_prose()
        if environment == "subequations":
            self._expander.numbering.end_subequations()
        if self._tree.holds(environment):
            self._close_paragraph()
            self._tree.end(environment)

    def _comment(self, token: Token) -> None:
        self._close_prose()
        text = token.text.removeprefix(COMMENT)
        written = [part._replace(line=token.line) for part in lexed(Lexer(token.source, text, token.start))]
        with self._expander.formula():
            tokens = tidied(self._expander.expanded(written), keeps_spaces=True)
        self._tree.add(Comment(text.strip(), _stripped(tokens), token.span))

    def _dollar(self, token: Token) -> None:
        following = self._stream.next()
        if following and following.text == "$":
            self._display(token, "displaymath", "$$")
        else:
            self._stream.put_back([following] if following else [])
            self._formula(token, "$")

    def _formula(self, opening: Token, closing: str) -> None:
        found = enclosed(self._expander, opening, closing)
        if found.problem:
            raise Broken(f"a formula in the text is not read: {found.problem}")
        if tokens := tidied(found.tokens):
            self._prose.add(Formula(tokens, span_of(opening, found.last)))

    def _display(self, opening: Token, environment: str, closing: str) -> None:
        self._close_prose()
        if environment.rstrip("*") in vocabulary.TAKES_COLUMNS | vocabulary.TAKES_OPTIONS:
            self._stream.optional(opening)
        if environment.rstrip("*") in vocabulary.TAKES_COLUMNS:
            self._stream.optional(opening, "{", "}")
        found = enclosed(self._expander, opening, closing)
        for token in found.tokens:
            if token.text.startswith(COMMENT):
                self._comment(token)
        rows, problem = self._rows(found, environment)
        if rows or problem:
            self._tree.add(Display(rows, span_of(opening, found.last), environment.rstrip("*"), problem))
            self._prose.opens_paragraph = False

    def _rows(self, found: Enclosed, environment: str) -> tuple[tuple[Row, ...], str]:
        """The rows, or why there are none."""
        if found.problem:
            return (), found.problem
        try:
            return RowReader(found.tokens, self._intertext).rows(environment, self._expander.numbering), ""
        except Broken as broken:
            return (), str(broken)

    def _intertext(self, tokens: list[Token]) -> Prose | None:
        prose = self._prose_of(tokens)
        return prose and replace(prose, opens_paragraph=False)


def _stripped(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    visible = [position for position, token in enumerate(tokens) if token.text != " "]
    return tokens[visible[0] : visible[-1] + 1] if visible else ()
