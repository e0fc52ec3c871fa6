"""The grammar of one side or one statement, by recursive descent. It takes each lexeme once.

From loose to tight: quantifiers, arrows, `and` and `or`, relations, commas, sums, infix commands, products, scripts.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from proofcheck.language.latex.formulas import vocabulary as tex
from proofcheck.language.latex.formulas.cursor import DEEPEST_BRACKETS, END, Cursor
from proofcheck.language.latex.formulas.dots import filled_in
from proofcheck.language.latex.formulas.lexing import Class, Lexeme, is_predicate
from proofcheck.language.latex.formulas.names import is_capital
from proofcheck.language.latex.formulas.respelling import (
    PRIME,
    is_sample,
    usual_scripts,
    with_named_gradients,
    with_primed_indices,
    with_real_times,
)
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, relation

_ATOMS = {Class.LETTER: Kind.LETTER, Class.WORD: Kind.WORD, Class.PLACE: Kind.PLACE, Class.NUMBER: Kind.NUMBER}
_STARTS_A_FACTOR = {"{", r"\sqrt", r"\substack", *tex.ACCENTS, *tex.FRACTIONS, *tex.BINOMIALS, *tex.BRACES, *tex.STACKS}
_SCRIPT_MARKS = ("_", "^", "'")
_SIGNS_AS_SCRIPTS = {"+", "-", *tex.INFIXES, *tex.TIMES}
_CLOSES = {"(": ")]", "[": ")]", "{": "}", "⟨": "⟩", "|": "|", "‖": "‖", ".": "|", "⌊": "⌋", "⌈": "⌉"}
_DIVIDERS = (r"\mid", r"\parallel")
_LARGE_OPERATORS = (r"\sum", r"\prod", "min", "max", "inf", "sup", "argmin", "argmax")
_BETWEEN_FACTORS = {(Class.WORD, r"\ast"), *[(Class.MARK, mark) for mark in ("/", *tex.TIMES)]}
_STACKED_ACCENTS = {r"\sim": "tilde", r"\cdot": "dot", ".": "dot", "-": "bar", r"\to": "vec", r"\circ": "mathring"}
_LONGEST_LABEL = 24
_AND_IN_A_SCRIPT = ("and", "s.t.", "s.t", "with")


def parsed(lexemes: Sequence[Lexeme]) -> Node:
    """An expression or a statement. What does not parse is one node of the kind `UNREAD`."""
    lexemes = [lexeme for lexeme in lexemes if lexeme.kind is not Class.GAP]
    if len(lexemes) == 1 and lexemes[0].kind in _ATOMS:
        return Node(_ATOMS[lexemes[0].kind], lexemes[0].text, (), lexemes[0].tokens)
    try:
        return _Parser(lexemes, pairs_bars=True).whole()
    except Unreadable as first:
        unread = Node(Kind.UNREAD, first.reason, (), tuple([token for lexeme in lexemes for token in lexeme.tokens]))
    if all(lexeme.text not in ("|", "‖") for lexeme in lexemes):
        return unread
    # Authors also close a norm with the bar that opens one.
    undirected = [x._replace(kind=Class.BAR) if x.text in ("|", "‖") else x for x in lexemes]
    for attempt in (lexemes, undirected):
        with suppress(Unreadable):
            return _Parser(attempt, pairs_bars=False).whole()
    return unread


class _Parser(Cursor):
    def whole(self) -> Node:
        node = self._divided()
        if self._next is not END:
            raise self._unexpected()
        return node

    def _several(self, kind: Kind, parts: list[Node], start: int) -> Node:
        parts = filled_in(kind, parts) if len(parts) > 2 and kind is not Kind.LIST else parts
        return parts[0] if len(parts) == 1 else self._node(kind, "", parts, start)

    # Statements.

    def _statement(self) -> Node:
        start = self._place
        if self._sees(*tex.QUANTIFIERS):
            quantifier = self._take().text
            letters = self._list()
            if self._next.kind is Class.SIGN and self._next.text != ":":
                letters = relation(letters, self._take().text, self._sum())
            self._take()
            return self._node(Kind.QUANTIFIED, quantifier, [letters, self._nested(self._statement)], start)
        left = self._relations()
        for _ in range(DEEPEST_BRACKETS):
            if self._next.kind in (Class.ARROW, Class.TEXT) and self._next.text in ("and", "or"):
                left = self._node(Kind.CONNECTIVE, self._take().text, [left, self._relations()], start)
            else:
                break
        if self._next.kind is Class.ARROW:
            return self._node(Kind.CONNECTIVE, self._take().text, [left, self._nested(self._statement)], start)
        return left

    def _relations(self) -> Node:
        start, left = self._place, self._list()
        links = []
        while self._next.kind is Class.SIGN and self._next.text not in _DIVIDERS:
            sign = self._take().text
            right = EMPTY if is_predicate(sign) else self._list()
            links.append(self._node(Kind.RELATION, sign, [left, right], start))
            left = right
        if len(links) > 1:
            return self._node(Kind.CONNECTIVE, "and", links, start)
        return links[0] if links else left

    def _list(self) -> Node:
        start, items = self._place, [self._sum()]
        while self._sees(",", ";") and self._lexemes[self._place + 1].text not in ("\\\\", *tex.CASES):
            self._take()
            items.append(self._sum())
        return self._several(Kind.LIST, items, start)

    # Expressions.

    def _sum(self) -> Node:
        start, summands = self._place, [self._signed()]
        while self._sees("+", "-"):
            summands.append(self._signed())
        return self._several(Kind.SUM, summands, start)

    def _signed(self) -> Node:
        start, is_negative = self._place, False
        while self._sees("+", "-"):
            is_negative ^= self._take().text == "-"
        operand_start, operand = self._place, self._product()
        for _ in range(DEEPEST_BRACKETS):
            if self._next.text not in tex.INFIXES:
                break
            operand = self._node(Kind.INFIX, self._take().text, [operand, self._product()], operand_start)
        return self._node(Kind.NEGATED, "", [operand], start) if is_negative else operand

    def _product(self) -> Node:
        start, factors = self._place, self._factors()
        while True:
            place = self._place
            if self._next.kind is Class.LETTER:
                factors += self._factors()
            elif self._next[:2] in _BETWEEN_FACTORS:
                mark = self._take().text
                factors.append(self._node(Kind.SLASH if mark == "/" else Kind.TIMES, mark, [], place))
                place = self._place
                is_negative = self._takes("-")
                operands = self._factors()
                negated = [self._node(Kind.NEGATED, "", [joined(Kind.PRODUCT, operands)], place)]
                factors += negated if is_negative else [joined(Kind.PRODUCT, operands)] if mark == "/" else operands
            elif self._sees("-") and factors[-1].below is not EMPTY and factors[-1].base.is_word(*_LARGE_OPERATORS):
                self._take()
                factors.append(self._node(Kind.NEGATED, "", [self._nested(self._product)], place))
            elif self._is_at_bar_of_evaluation():
                whole = self._several(Kind.PRODUCT, factors, start)
                self._take()
                self._take()
                return self._node(Kind.AT, "", [whole, self._script()], start)
            elif self._starts_a_factor():
                factors += self._factors()
                if factors[-1].base.text == "[]" and is_sample(*factors[-2:]):
                    letter, brackets = factors[-2:]
                    parts = (letter, brackets.base.parts[0], brackets.above)
                    factors[-2:] = [Node(Kind.SCRIPTED, "", parts, letter.tokens + brackets.tokens)]
            elif len(factors) == 1 and factors[0].base.kind is not Kind.WORD:
                return factors[0]
            else:
                return self._several(Kind.PRODUCT, with_named_gradients(with_real_times(factors)), start)

    def _is_at_bar_of_evaluation(self) -> bool:
        is_free_bar = self._next[:2] == (Class.BAR, "|") and not self._open_bar
        return is_free_bar and self._lexemes[self._place + 1].text == "_"

    def _starts_a_factor(self) -> bool:
        kind, text = self._next[:2]
        if kind is Class.BAR:
            is_doubled = text == "|" and self._lexemes[self._place + 1][:2] == (Class.BAR, "|")
            closes = self._open_bar == text or (self._open_bar == "||" and is_doubled)
            return not closes and not self._lone_bars()
        return kind in _ATOMS or kind in (Class.OPEN, Class.BEGIN) or (kind is Class.MARK and text in _STARTS_A_FACTOR)

    def _factors(self) -> list[Node]:
        r"""One factor, or those in braces. Braces are not seen in print, so `\mathbf{AB}^T` is `A B^T`."""
        if self._next.kind is Class.LETTER and self._lexemes[self._place + 1].text not in _SCRIPT_MARKS:
            letter = self._take()
            return [Node(Kind.LETTER, letter.text, (), letter.tokens)]
        start, is_group = self._place, self._sees("{")
        node = self._number() if self._next.kind is Class.NUMBER else self._atom()
        before: list[Node] = []
        if is_group and node.kind is Kind.PRODUCT and all(factor.kind is not Kind.SLASH for factor in node.parts):
            *before, node = node.parts
        elif is_group and node.kind is Kind.SUM and (self._sees(*_SCRIPT_MARKS) or self._starts_a_factor()):
            raise Unreadable(Why.BROKEN, f"the sum {node.latex} has braces where it needs brackets")
        own = node.tokens
        for _ in range(DEEPEST_BRACKETS):
            if not self._sees(*_SCRIPT_MARKS):
                break
            node = self._with_scripts(node, start)
        if before and node.tokens is not own:
            node = Node(node.kind, node.text, node.parts, node.tokens[node.tokens.index(own[0]) :] if own else ())
        return [*before, node]

    def _with_scripts(self, base: Node, start: int) -> Node:
        below, above, has_caret = EMPTY, [], False
        while self._sees(*_SCRIPT_MARKS):
            place, mark = self._place, self._next.text
            if (below is not EMPTY) if mark == "_" else has_caret:
                break
            self._take()
            if mark == "_":
                below = self._subscript()
            elif mark == "'":
                above.append(self._node(Kind.WORD, PRIME, [], place))
            else:
                above += self._superscript().factors
                has_caret = True
        raised = joined(Kind.PRODUCT, above)
        # Braces keep nothing apart that has room side by side: `{x_k}^2` is `x_k^2`.
        if base.kind is Kind.SCRIPTED and EMPTY in (base.below, below) and EMPTY in (base.above, raised):
            below, raised = (
                own if own is not EMPTY else new for own, new in zip(base.parts[1:], (below, raised), strict=True)
            )
            base = base.base
        if below is raised is EMPTY:
            return base
        return self._node(Kind.SCRIPTED, "", usual_scripts(base, below, raised), start)

    def _subscript(self) -> Node:
        """One that fits no rule, as in `L_{:p}` and `F_{--}`, is a label. In `A_{:j}` a comma is left out."""
        start = self._place
        script = self._script_or_marks(_LONGEST_LABEL)
        if isinstance(script, Node):
            return with_primed_indices(script) if script.parts else script
        is_line = len(script) == 2 and any(part.is_letter("i", "j", "k") for part in script)
        is_line = is_line and any(part.text in tex.WHOLE_SIDE for part in script)
        return self._node(Kind.LIST if is_line else Kind.PRODUCT, "", script, start) if script[1:] else script[0]

    def _superscript(self) -> Node:
        """A few signs, as in `x^{+-}` and `x^{(+)}`, are marks of its name."""
        script = self._script_or_marks(len("(+-)"))
        if isinstance(script, Node):
            return script
        marks = [mark for mark in script if mark.text not in "()"]
        if not marks or any(mark.kind is not Kind.WORD for mark in marks):
            raise Unreadable(Why.BROKEN, f"the superscript {joined(Kind.PRODUCT, script).latex} is not complete")
        return joined(Kind.PRODUCT, marks)

    def _script_or_marks(self, most: int) -> Node | list[Node]:
        """If it does not parse, and has no more lexemes than that, a node for each."""
        start, depth, open_bar = self._place, self._depth, self._open_bar
        try:
            return self._script()
        except Unreadable:
            self._place, self._next, self._depth, self._open_bar = start, self._lexemes[start], depth, open_bar
            inside = [x for x in (self._within_braces() if self._takes("{") else []) if x.text not in "{}"]
            unclosed = sum((x.kind is Class.OPEN) - (x.kind is Class.CLOSE) for x in inside)
            if unclosed or not 0 < len(inside) <= most:
                raise
        return [Node(_ATOMS.get(x.kind, Kind.WORD), x.text, (), x.tokens) for x in inside]

    def _script(self) -> Node:
        """Signs may stand in it as marks, as in `x^+`, `P^{-}` and `A_{:,j}`."""
        start = self._place
        if self._sees(*_SIGNS_AS_SCRIPTS):
            return self._node(Kind.WORD, self._take().text, [], start)
        if not self._takes("{"):
            return self._atom()
        if lone := self._lone_atom():
            return lone
        node = EMPTY if self._sees("}") else self._nested(self._script_items)
        self._close_brace()
        return node

    def _lone_atom(self) -> Node | None:
        """Most braces hold one letter or digit, which needs no descent. It takes the closing brace too."""
        if self._next.kind not in _ATOMS or self._lexemes[self._place + 1][:2] != (Class.MARK, "}"):
            return None
        node = self._atom()
        self._take()
        return node

    def _script_items(self) -> Node:
        start, items = self._place, [self._script_item()]
        while self._sees(",", ";", "\\\\") or self._next.text in _AND_IN_A_SCRIPT:
            self._take()
            items.append(self._script_item())
        if len(items) == 2 and items[0].text == items[1].text == r"\le" and items[0].parts[0].kind is Kind.NUMBER:
            (low, first), (second, high) = items[0].parts, items[1].parts  # As in `1 \le i, j \le n`.
            both = joined(Kind.LIST, [first, second])
            return self._node(
                Kind.CONNECTIVE, "and", [relation(low, r"\le", both), relation(both, r"\le", high)], start
            )
        return self._several(Kind.LIST, items, start)

    def _script_item(self) -> Node:
        start, after = self._place, self._lexemes[self._place + 1]
        if self._next.text in (":", *_SIGNS_AS_SCRIPTS) and after.text in ("}", ","):
            return self._node(Kind.WORD, self._take().text, [], start)
        if self._next.text == after.text == "+":
            return self._node(Kind.WORD, self._take().text + self._take().text, [], start)
        if self._sees("+") and after.text in (PRIME, r"\top", "T"):
            return self._node(
                Kind.PRODUCT, "", [self._node(Kind.WORD, self._take().text, [], start), self._atom()], start
            )
        if self._sees(*tex.INFIXES) and after.text not in tex.INFIXES:  # As in `x^{\odot 2}` and `A_{\setminus i}`.
            mark = self._node(Kind.WORD, self._take().text.replace(r"\circ", r"\odot"), [], start)
            return self._node(Kind.PRODUCT, "", [mark, self._sum()], start)
        if self._next.kind is Class.SIGN and after.kind is Class.NUMBER:  # As in `\mathbb{R}_{\ge 0}`.
            return self._node(Kind.RELATION, self._take().text, [EMPTY, self._sum()], start)
        if self._takes(r"\substack"):
            return self._stacked_items()
        if self._takes(r"\stackrel"):
            return self._node(Kind.LIST, "", [*self._stacked_items().items, *self._stacked_items().items], start)
        if self._next.kind is Class.TEXT:
            return self._node(Kind.WORD, "".join(filter(str.isalnum, self._take().text)), [], start)
        left, links = self._sum(), []
        while self._next.kind is Class.SIGN or self._lone_bars() == 1:
            sign = self._take().text.replace("|", r"\mid")
            links.append(self._node(Kind.RELATION, sign, [left, left := self._sum()], start))
        return left if not links else links[0] if len(links) == 1 else self._node(Kind.CONNECTIVE, "and", links, start)

    def _stacked_items(self) -> Node:
        if not self._takes("{"):
            raise self._unexpected()
        items = self._nested(self._script_items)
        self._close_brace()
        return items

    def _number(self) -> Node:
        start, digits = self._place, ""
        while self._next.kind is Class.NUMBER or (
            self._sees(".") and "." not in digits and self._lexemes[self._place + 1].kind is Class.NUMBER
        ):
            digits += self._take().text
        return self._node(Kind.NUMBER, digits, [], start)

    def _atom(self) -> Node:
        start, (kind, text, *_) = self._place, self._next
        if kind in _ATOMS:
            return self._node(_ATOMS[kind], self._take().text, [], start)
        if kind in (Class.OPEN, Class.BAR):
            return self._fence()
        if kind is Class.BEGIN:
            return self._nested(self._grid)
        if self._takes("^"):
            return self._nested(lambda: self._slanted_fraction(start))
        if self._sees(*tex.TIMES):
            return self._node(Kind.WORD, self._take().text, [], start)
        if kind is not Class.MARK or text not in _STARTS_A_FACTOR:
            raise self._unexpected()
        self._take()
        node = self._nested(self._group if text == "{" else lambda: self._command(text, start))
        if text == "{" and node.kind in (Kind.LETTER, Kind.WORD):
            return self._node(node.kind, node.text, [], start)
        return node

    def _slanted_fraction(self, start: int) -> Node:
        """`{}^a/_b`, after its first mark."""
        above = self._script()
        is_braced = self._takes("{")
        if not (self._takes("/") and (not is_braced or self._takes("}")) and self._takes("_")):
            raise Unreadable(Why.BROKEN, "a superscript stands on nothing")
        return self._node(Kind.FRACTION, "", [above, self._script()], start)

    def _group(self) -> Node:
        """After the opening brace."""
        if lone := self._lone_atom():
            return lone
        start, node = self._place, self._divided()
        if self._sees(r"\over", r"\choose"):
            kind = Kind.FRACTION if self._take().text == r"\over" else Kind.BINOMIAL
            node = self._node(kind, "", [node, self._sum()], start)
        self._close_brace()
        return node

    def _command(self, command: str, start: int) -> Node:
        if command in tex.FRACTIONS or command in tex.BINOMIALS:
            kind = Kind.FRACTION if command in tex.FRACTIONS else Kind.BINOMIAL
            return self._node(kind, "", [self._atom(), self._atom()], start)
        if command == r"\sqrt":
            degree = self._fence().parts[0] if self._next[:2] == (Class.OPEN, "[") else EMPTY
            return self._node(Kind.ROOT, "", [self._atom(), degree], start)
        if command in tex.ACCENTS:
            return self._accented(tex.ACCENTS[command], self._atom(), start)
        if command in tex.BRACES:
            body = self._atom()
            return self._node(Kind.BRACED, "", [body, self._label() if self._takes("_", "^") else EMPTY], start)
        if command in tex.STACKS:
            return self._stacked(command == r"\underset", start)
        raise Unreadable(Why.BROKEN, f"{command} is read only in a subscript")

    def _stacked(self, is_under: bool, start: int) -> Node:
        """A limit of an operator, the label of a brace, an accent, or a note."""
        script, body = self._subscript(), self._atom()
        if body.kind is Kind.BRACED:
            return self._node(Kind.BRACED, "", [body.parts[0], script], start)
        if body.factors and all(factor.base.kind is Kind.WORD for factor in body.factors):
            *before, last = body.factors  # `\arg\min` is two words.
            name = "".join(factor.base.text for factor in body.factors)
            operator = self._node(Kind.WORD, name, [], start) if before else last.base
            scripts = [script, last.above] if is_under else [last.below, script]
            return self._node(Kind.SCRIPTED, "", [operator, *scripts], start)
        if script.text == r"\to":
            raise Unreadable(Why.BEYOND, "it is a limit")
        if body.base.kind is Kind.LETTER and script.text in _STACKED_ACCENTS:
            return self._accented(_STACKED_ACCENTS[script.text], body, start)
        if is_under and body.base.kind is Kind.LETTER and body.below is EMPTY and r"\times" not in script.latex:
            return self._node(Kind.SCRIPTED, "", [body.base, script, body.above], start)
        if not is_under and body.base.kind is Kind.LETTER:
            raise Unreadable(Why.BROKEN, f"{script.latex} over {body.latex} has no meaning here")
        return self._node(Kind.BRACED, "", [body, EMPTY], start)

    def _label(self) -> Node:
        """Of a brace. It may be anything, so what does not parse costs only the label."""
        if not self._takes("{"):
            return self._script()
        inside = self._within_braces()
        if any(lexeme.text in tex.BRACES for lexeme in inside):
            return EMPTY
        if inside and inside[0].kind is Class.SIGN:
            return relation(EMPTY, inside[0].text, parsed(inside[1:]))
        return parsed(inside)

    def _accented(self, accent: str, under: Node, start: int) -> Node:
        if under.kind is Kind.GRID or under.kind is Kind.LIST:
            return self._node(under.kind, "", [self._accented(accent, part, start) for part in under.parts], start)
        if under.base.kind is not Kind.LETTER:
            if accent == "underline":
                return under
            return self._accented_word(accent, under, start)
        name, *marks = under.base.text.split("_")
        fonts = [mark for mark in marks if mark in tex.FONTS.values()]
        accented = "_".join([name, *[mark for mark in marks if mark not in fonts], accent, *fonts])
        letter = self._node(Kind.LETTER, accented, [], start)
        return letter if under.base is under else self._node(Kind.SCRIPTED, "", [letter, *under.parts[1:]], start)

    def _accented_word(self, accent: str, under: Node, start: int) -> Node:
        """A word under an accent is another word, and anything else is a function's argument."""
        if all(x.kind in (Kind.LETTER, Kind.WORD) and x.text.isalnum() for x in under.factors) and (
            under.kind is Kind.WORD or all(is_capital(x.text) for x in under.factors)
        ):
            return self._node(Kind.WORD, "".join([*[x.text for x in under.factors], accent]), [], start)
        operand = Node(Kind.FENCE, "()", (under,), under.tokens)
        applied = self._node(Kind.PRODUCT, "", [Node(Kind.WORD, accent), operand], start)
        return self._node(Kind.FENCE, "[]", [applied], start)

    def _fence(self) -> Node:
        start, (kind, left, *_) = self._place, self._take()
        is_doubled = left == "|" and self._next[:2] == (Class.BAR, "|") and self._pairs_bars
        if is_doubled:
            self._take()
        open_bar = "||" if is_doubled else left if left in "|‖" else ""
        inside = self._nested(self._divided, open_bar if kind is Class.BAR or is_doubled else "")
        for _ in range(2 if is_doubled else 1):
            if self._next.kind not in (Class.CLOSE, Class.BAR) or self._next.text not in _CLOSES[left]:
                raise self._unexpected()
            right = self._take().text
        if left == ".":
            if not self._takes("_"):
                raise self._unexpected()
            return self._node(Kind.AT, "", [inside, self._script()], start)
        if inside.kind is Kind.GRID and left + right in ("()", "[]"):
            return self._node(Kind.GRID, "", inside.parts, start)
        if left == "⟨" and inside.kind is Kind.RELATION and inside.text == r"\mid":
            return self._node(Kind.FENCE, "⟨⟩", inside.parts, start)
        return self._node(Kind.FENCE, "‖‖" if is_doubled else left + right, inside.items, start)

    def _divided(self) -> Node:
        r"""A statement or a list, and what follows its bar, as in `x, y \mid z` and `p \| q`."""
        start, inside = self._place, self._statement()
        length = 1 if self._next.kind is Class.SIGN else self._lone_bars()
        if not length:
            return inside
        bars = "".join([self._take().text for _ in range(length)])
        sign = r"\mid" if bars in ("|", r"\mid") else r"\parallel"
        return self._node(Kind.RELATION, sign, [inside, self._nested(self._divided)], start)

    def _cases(self, start: int) -> Node:
        """After the opening of the environment."""
        rows = []
        while self._next.kind is not Class.END:
            value = self._sum()
            while self._takes(",", ";", "&"):
                pass
            words = self._take().text.strip(" .,;") if self._next.kind is Class.TEXT else "if"
            if words in tex.OTHERWISE:
                rows.append(Node(Kind.LIST, "", (value, EMPTY)))
            elif words.removesuffix(" all") in tex.CONDITION_WORDS:
                rows.append(Node(Kind.LIST, "", (value, self._statement())))
            else:
                raise Unreadable(Why.BROKEN, f'a case has the words "{words}" for its condition')
            while self._takes(",", ";", ".", "\\\\"):
                pass
        self._take()
        return self._node(Kind.CASES, "", rows, start)

    def _grid(self) -> Node:
        start, environment = self._place, self._take().text
        if environment in tex.CASES:
            return self._cases(start)
        if environment not in tex.GRIDS:
            raise Unreadable(Why.BROKEN, f"the environment {environment} is not read within a formula")
        rows: list[list[Node]] = [[]]
        while True:
            rows[-1].append(EMPTY if self._sees("&", "\\\\") or self._next.kind is Class.END else self._sum())
            if self._takes("\\\\"):
                rows.append([])
            elif not self._takes("&", ","):
                break
        if self._next[:2] != (Class.END, environment):
            raise self._unexpected()
        self._take()
        used = {column for row in rows for column, cell in enumerate(row) if cell is not EMPTY}
        rows = [[cell for column, cell in enumerate(row) if column in used] for row in rows if row != [EMPTY]]
        lines = [Node(Kind.LIST, "", tuple(row)) for row in rows]
        grid = self._node(Kind.GRID, "", lines, start)
        return grid if tex.GRIDS[environment] == "[]" else self._node(Kind.FENCE, tex.GRIDS[environment], [grid], start)
