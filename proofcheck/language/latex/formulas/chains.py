"""A display or an inline formula as chains of relations, with their conditions and the remarks in the margin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.language.latex.formulas import vocabulary as tex
from proofcheck.language.latex.formulas.lexing import Class, Lexeme, is_predicate, lexemes
from proofcheck.language.latex.formulas.parsing import parsed
from proofcheck.language.latex.formulas.syntax import EMPTY, Chain, Kind, Node, Sign
from proofcheck.language.latex.model import Display, Tokens

_OPERATORS = {"+", "-", "/", *tex.TIMES, *tex.INFIXES}
_PUNCTUATION = (",", ";", ".")
_OPERANDS = (Class.LETTER, Class.NUMBER, Class.WORD)
_WITHIN_A_PIECE = {"^", "_", "'", *_OPERATORS, *tex.FRACTIONS, *tex.ACCENTS}
_ROW_BREAK = "\\\\"
_SEPARATING, _SEPARATING_MARKS = (Class.GAP, Class.TEXT, Class.ARROW), {*_PUNCTUATION, *tex.QUANTIFIERS}
_BOUNDS = ("<", ">", r"\le", r"\ge", r"\ne", r"\succ", r"\succeq")


def chains_of(formula: Display | Tokens) -> list[Chain]:
    """In reading order. A side that does not parse is of the kind `UNREAD`, and costs only the links beside it."""
    if not isinstance(formula, Display):
        return _Assembly(is_one_line=False).chains(lexemes(tuple(formula)))
    # A bracket may open in one row and close in another, so the rows are taken together.
    breaks = [token._replace(text=_ROW_BREAK) for row in formula.rows for token in row.tokens[:1]][:1]
    tokens = tuple([token for row in formula.rows for token in (*row.tokens, *breaks)])
    return _Assembly(is_one_line=formula.environment == "multline").chains(lexemes(tokens))


def node_of(tokens: Tokens) -> Node:
    """An expression, or a single statement with its connectives, such as `L` or `a > 0 \\implies b > 0`."""
    found = lexemes(tuple(tokens))
    return parsed(found[:-1] if found and _is_mark(found[-1], *_PUNCTUATION) else found)


def _is_mark(lexeme: Lexeme, *marks: str) -> bool:
    return lexeme.text in marks and lexeme.kind is Class.MARK


@dataclass
class _Piece:
    """What stands between two separators at the top level, and what the separators before it were."""

    row: int
    cell: int = 0
    starts_row: bool = False
    after_gap: bool = False
    after_columns: bool = False
    """Whether it follows `&&`."""
    punctuation: str = ""
    lead: list[Lexeme] = field(default_factory=list)
    lexemes: list[Lexeme] = field(default_factory=list)
    signs: dict[int, int] = field(default_factory=dict)
    """From the place of each relation sign at the top level to the cell that it is in."""

    @property
    def words(self) -> str:
        return " ".join(filter(None, (lexeme.text.strip(" ,.:(") for lexeme in self.lead)))


def _pieces(found: Sequence[Lexeme]) -> Iterator[_Piece]:
    piece, row, cell = _Piece(0, starts_row=True), 0, 0
    brackets = groups = 0
    for place, lexeme in enumerate(found):
        kind, text = lexeme[:2]
        if (kind in _OPERANDS or text in _WITHIN_A_PIECE and kind is Class.MARK) and piece.lexemes:
            piece.lexemes.append(lexeme)
            continue
        following = found[place + 1] if place + 1 < len(found) else lexeme
        mark = text if kind is Class.MARK else ""
        is_layout = not groups and mark in ("&", _ROW_BREAK)
        if is_layout:
            row, cell = (row, cell + 1) if text == "&" else (row + 1, 0)
            if following.kind is Class.SIGN:
                brackets = 0  # A bracket that was never closed costs its own side alone.
        is_decimal_point = text == "." and following.kind is Class.NUMBER and found[place - 1].kind is Class.NUMBER
        separates = is_layout or kind in _SEPARATING or (mark in _SEPARATING_MARKS and not is_decimal_point)
        if brackets or groups or not separates:
            if kind is Class.SIGN and not (brackets or groups):
                piece.signs[len(piece.lexemes)] = cell
            if not piece.lexemes:
                piece.cell = cell
            if not is_layout:
                piece.lexemes.append(lexeme)
            brackets = max(brackets + (kind is Class.OPEN) - (kind is Class.CLOSE), 0)
            groups = max(groups + (kind is Class.BEGIN or mark == "{") - (kind is Class.END or mark == "}"), 0)
            continue
        if text == "&" and (following.kind is Class.SIGN or len(piece.lexemes) - 1 in piece.signs):
            continue
        if piece.lexemes or (piece.lead and text == _ROW_BREAK):
            yield piece
            piece = _Piece(row)
        piece.row = row
        if kind is Class.GAP or _is_mark(lexeme, "&"):
            piece.after_columns |= text == "&" and piece.after_gap and not piece.starts_row
            piece.after_gap = True
        elif _is_mark(lexeme, _ROW_BREAK):
            piece.starts_row, piece.after_gap, piece.after_columns = True, False, False
        elif _is_mark(lexeme, *_PUNCTUATION):
            piece.punctuation = text
        else:
            piece.lead.append(lexeme)
    if piece.lexemes or piece.lead:
        yield piece


@dataclass(eq=False)
class _Draft:
    """A chain whose sides are not parsed yet."""

    chain: Chain
    first: _Piece
    sides: list[list[Lexeme]] = field(default_factory=lambda: [[]])
    last_row: int = 0

    def extend(self, piece: _Piece) -> None:
        self.last_row = piece.row
        start = 0
        for place in piece.signs:
            sign = piece.lexemes[place]
            self.chain.signs.append(Sign(sign.text, sign.tokens[0], piece.row, sign.note))
            self.sides[-1] += piece.lexemes[start:place]
            self.sides.append([])
            start = place + 1
        self.sides[-1] += piece.lexemes[start:]

    @property
    def wants_operand(self) -> bool:
        if self.sides[-1]:
            return _is_mark(self.sides[-1][-1], *_OPERATORS)
        return bool(self.chain.signs) and not is_predicate(self.chain.signs[-1].text)


class _Assembly:
    """Decides of each piece whether it goes on with a chain, starts one, or is a remark."""

    def __init__(self, is_one_line: bool) -> None:
        self._is_one_line = is_one_line
        self._drafts: list[_Draft] = []
        self._current: _Draft | None = None
        self._by_cell: dict[int, _Draft] = {}
        """The chain that a sign at the start of that cell goes on with."""

    def chains(self, found: list[Lexeme]) -> list[Chain]:
        pieces = list(_pieces(_without_echoes(_without_brace(found))))
        for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
            self._place(piece, following)
        for draft in self._drafts:
            draft.chain.sides = [parsed(side) if side else EMPTY for side in draft.sides]
        if any(draft.chain.lead in tex.CONSTRAINT_WORDS for draft in self._drafts):
            for draft in self._drafts:
                draft.chain.sides = list(map(_constrained, draft.chain.sides))
        return _with_conditions(self._drafts)

    def _place(self, piece: _Piece, following: _Piece | None) -> None:
        current = self._current
        if current and self._is_remark(piece, current):
            tokens = tuple([token for lexeme in (*piece.lead, *piece.lexemes) for token in lexeme.tokens])
            current.chain.remarks.append((piece.row, tokens))
            return
        piece = _without_brackets(piece) if current and piece.after_gap and not current.wants_operand else piece
        draft = current and self._continued(piece, current, following)
        if not draft:
            draft = _Draft(Chain(lead=piece.words), piece)
            self._drafts.append(draft)
        elif piece.punctuation in (",", ";") and 0 not in piece.signs and not piece.starts_row:
            draft.sides[-1].append(Lexeme(Class.MARK, ",", ()))
        draft.extend(piece)
        self._current = draft
        if piece.signs and not _is_condition_word(draft.chain.lead):
            cell = next(iter(piece.signs.values()))
            earlier = self._by_cell.get(cell)
            is_aside = earlier and earlier.last_row == piece.row and (piece.after_gap or piece.punctuation)
            if not is_aside:
                self._by_cell[cell] = draft

    def _is_remark(self, piece: _Piece, current: _Draft) -> bool:
        if not piece.lexemes:
            return True
        if piece.starts_row or piece.signs or current.wants_operand or not current.chain.signs:
            return False
        if _is_condition_word(piece.words) or _without_brackets(piece).signs:
            return False
        first = piece.lexemes[0]
        has_text = any(lexeme.kind is Class.TEXT for lexeme in piece.lexemes)
        is_label = first.text == "(" and len(piece.lexemes) <= len("(iii)") and piece.lexemes[-1].text == ")"
        is_one_word = len(piece.lexemes) == 1 and first.kind is Class.WORD and first.text != tex.DOTS
        return bool(piece.lead) or piece.after_columns or (piece.after_gap and (has_text or is_label or is_one_word))

    def _continued(self, piece: _Piece, current: _Draft, following: _Piece | None) -> _Draft | None:
        if 0 in piece.signs:
            if not piece.starts_row and not piece.after_columns and piece.signs[0] not in self._earlier_cells(piece):
                return current
            return self._by_cell.get(piece.signs[0], current)
        if piece.lead:
            return None
        if current.wants_operand:
            return current
        if piece.punctuation:
            return current if not piece.starts_row and self._goes_on_with_list(piece, current, following) else None
        if _is_mark(piece.lexemes[0], *_OPERATORS):
            starts_left_side = piece.cell == 0 and any(piece.signs.values())
            is_new = piece.lexemes[0].text == "-" and piece.signs and current.chain.signs and not self._is_one_line
            return None if starts_left_side or (is_new and (piece.cell == 0 or not piece.starts_row)) else current
        if not current.chain.signs:
            return None if _is_condition_word(current.chain.lead) else current
        if piece.signs:
            return current if self._is_one_line and piece.starts_row else None
        precedes_sign = following is not None and following.starts_row and 0 in following.signs
        is_set_like_first_side = piece.starts_row and piece.cell <= current.first.cell
        return None if precedes_sign and is_set_like_first_side and not self._is_one_line else current

    def _earlier_cells(self, piece: _Piece) -> set[int]:
        """The later columns of an `align`, whose chains go on from the rows above."""
        return {cell for cell, draft in self._by_cell.items() if cell > 2 and draft.last_row < piece.row}

    def _goes_on_with_list(self, piece: _Piece, current: _Draft, following: _Piece | None) -> bool:
        r"""As in `x, y \in C` and `i = 1, \dots, n`."""
        if piece.punctuation == ".":
            return False
        if not current.chain.signs:
            is_quantifier = current.chain.lead in tex.QUANTIFIERS and piece.after_gap
            return not is_quantifier and (not piece.signs or next(iter(piece.signs)) <= _LONGEST_NAME)
        if piece.signs:
            return False
        is_counting = piece.lexemes[0].kind is Class.NUMBER or tex.DOTS in (x.text for x in piece.lexemes)
        after_dots = bool(current.sides[-1]) and current.sides[-1][-1].text == tex.DOTS
        return is_counting or after_dots or not (piece.after_gap or (following and following.punctuation == ","))


def _without_brace(found: list[Lexeme]) -> list[Lexeme]:
    """A display that is all within `cases` is a system of equations."""
    if not found or found[0].kind is not Class.BEGIN or found[0].text not in tex.CASES:
        return found
    end = next((k for k, lexeme in enumerate(found) if lexeme[:2] == (Class.END, found[0].text)), 0)
    is_whole = end and all(lexeme.kind in (Class.MARK, Class.GAP) for lexeme in found[end + 1 :])
    return found[1:end] if is_whole else found


def _without_echoes(found: list[Lexeme]) -> list[Lexeme]:
    """Some authors end a row with the sign or the operator that starts the next row, or the next display."""
    breaks = [place for place, lexeme in enumerate(found) if lexeme.text == _ROW_BREAK and place]
    echoes = set()
    for place in breaks:
        last = found[place - 1]
        if last.kind is Class.SIGN or _is_mark(last, *_OPERATORS):
            following = next((x for x in found[place + 1 :] if x.kind is not Class.GAP and x.text != "&"), None)
            is_open_end = following is None and last.kind is Class.SIGN and not is_predicate(last.text)
            if is_open_end or (following and following.text == last.text):
                echoes.add(place - 1)
    return [lexeme for place, lexeme in enumerate(found) if place not in echoes] if echoes else found


def _constrained(side: Node) -> Node:
    """Without the constraints that follow it, a minimum would be misread."""
    if any(part.is_word("min", "max", "argmin", "argmax", "inf", "sup") for part in side.walk()):
        return Node(Kind.UNREAD, "it is an optimisation problem with constraints", (), side.tokens)
    return side


_LONGEST_NAME = 12
"""In lexemes, for a letter with its font and its scripts."""


def _without_brackets(piece: _Piece) -> _Piece:
    """A condition in brackets, as in `(t > 0)`, as if `for` stood before it."""
    if len(piece.lexemes) < 3 or (piece.lexemes[0].text, piece.lexemes[-1].text) != ("(", ")") or piece.signs:
        return piece
    inner = list(_pieces(piece.lexemes[1:-1]))
    if len(inner) != 1 or not inner[0].signs or 0 in inner[0].signs:
        return piece
    inner[0].row, inner[0].after_gap = piece.row, True
    inner[0].lead = inner[0].lead or [Lexeme(Class.TEXT, "for", ())]
    return inner[0]


def _is_condition_word(words: str) -> bool:
    if words.startswith("if and only"):
        return False
    return any(f"{words} ".startswith(f"{word} ") for word in tex.CONDITION_WORDS) or r"\forall" in words


def _is_condition(draft: _Draft) -> bool:
    chain, first = draft.chain, draft.first
    if _is_condition_word(chain.lead):
        return True
    if chain.lead or first.starts_row or not chain.signs:
        return False
    is_range = any(item.is_word(tex.DOTS) for item in chain.sides[-1].items)
    is_plain = all(item.base.kind in (Kind.LETTER, Kind.NUMBER) for side in chain.sides for item in side.items)
    return is_range or chain.signs[0].text == r"\in" or (is_plain and all(sign.text in _BOUNDS for sign in chain.signs))


def _with_conditions(drafts: list[_Draft]) -> list[Chain]:
    """A condition belongs to each chain of its row that stands before it, or else to the next chain."""
    stated: list[_Draft] = []
    waiting: list[Chain] = []
    was_condition = False
    for place, draft in enumerate(drafts):
        owners = [other for other in stated[-_MOST_IN_A_ROW:] if other.last_row == draft.first.row]
        if not owners and stated and draft.first.starts_row and _is_condition_word(draft.chain.lead):
            owners = stated[-1:] if place + 1 == len(drafts) or drafts[place + 1].first.starts_row else []
        goes_on = was_condition and draft.chain.lead == "and"
        was_condition = bool(owners) and (goes_on or _is_condition(draft))
        if was_condition:
            for owner in owners:
                owner.chain.conditions.append(draft.chain)
        elif _is_condition_word(draft.chain.lead) and place + 1 < len(drafts):
            waiting.append(draft.chain)
        else:
            draft.chain.conditions += waiting + _before_colon(draft.chain)
            stated.append(draft)
            waiting = []
    return [draft.chain for draft in stated]


_MOST_IN_A_ROW = 8


def _before_colon(chain: Chain) -> list[Chain]:
    r"""Takes `\forall x \in C :` off the front of a chain."""
    signs = [sign.text for sign in chain.signs]
    if not _is_condition_word(chain.lead) or ":" not in signs[:-1]:
        return []
    colon = signs.index(":")
    condition = Chain(chain.sides[: colon + 1], chain.signs[:colon], chain.lead)
    chain.sides, chain.signs, chain.lead = chain.sides[colon + 1 :], chain.signs[colon + 1 :], ""
    return [condition]
