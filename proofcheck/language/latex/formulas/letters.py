"""What a letter with its scripts stands for: a symbol, a definition's value, a member or an entry."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.core.printing import text
from proofcheck.core.signature import Shape, columns, rows
from proofcheck.core.symbols import index, var
from proofcheck.core.terms import ONE, Term, node
from proofcheck.language.inference.searching import Conflict
from proofcheck.language.latex.formulas.attempt import SERIAL, Attempt
from proofcheck.language.latex.formulas.knowledge import Sort
from proofcheck.language.latex.formulas.names import (
    INCREMENTS,
    is_capital,
    is_set_as_array,
    iterate_in,
    name_of,
    split_superscript,
    stem_of,
)
from proofcheck.language.latex.formulas.notations import is_transpose
from proofcheck.language.latex.formulas.problem import USUAL_INDICES, Meaning, positions_of
from proofcheck.language.latex.formulas.survey import is_arithmetic, key_of
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, memoised, scripted
from proofcheck.language.slips import LARGEST_SIZE

AS_NAME, AS_OPERATION, AS_ENTRY = "part of a name", "an operation", "an entry"
_IDENTITIES = ("I", "I_bf", "I_bb", "I_sf", "Id")
_USUAL_VECTORS = frozenset("abeghpqruvwxyz")
_USUAL_SIZES, _USUAL_EXPONENTS = frozenset("mn"), frozenset("ijklKNT")
_ARRAYS = (Sort.VECTOR, Sort.MATRIX, Sort.ROW)
_MOST_UNFOLDINGS = 24
WIDTHS = ".width"


class Head(NamedTuple):
    """A letter with the scripts that are part of its name, and the superscript that operates on it."""

    letter: Node
    operation: Node


def head_of(attempt: Attempt, factor: Node) -> Head:
    if factor.above is EMPTY:
        return Head(factor, EMPTY)
    labels, rest = split_superscript(factor.above)
    marks = factor.above.factors[: len(labels)]

    def with_marks(count: int, *more: Node) -> Node:
        return scripted(factor.base, factor.below, joined(Kind.PRODUCT, [*marks[:count], *more]))

    kept = 0
    while kept < len(marks) and _is_part_of_name(attempt, with_marks(kept + 1), labels[kept]):
        kept += 1
    if kept < len(marks):
        return Head(with_marks(kept), joined(Kind.PRODUCT, factor.above.factors[kept:]))
    if rest is EMPTY or iterate_in(rest):
        return Head(factor, EMPTY)
    if iterate_in(rest.factors[0]) and is_transpose(rest.factors[-1]):
        return Head(with_marks(kept, rest.factors[0]), joined(Kind.PRODUCT, rest.factors[1:]))
    if rest.kind is Kind.NEGATED and is_transpose(rest.parts[0]):
        prior = with_marks(kept, Node(Kind.WORD, "-"))
        if key_of(prior) in attempt.problem.survey.stems:
            return Head(prior, rest.parts[0])
    if _is_iterate(attempt, with_marks(kept), rest):
        return Head(with_marks(kept, Node(Kind.FENCE, "()", (rest,))), EMPTY)
    return Head(with_marks(kept), rest)


def _is_part_of_name(attempt: Attempt, letter: Node, label: str) -> bool:
    problem, name, stem = attempt.problem, name_of(letter) or "", stem_of(letter) or ""
    if name in attempt.bound or problem.is_known(name) or problem.is_known(f"{stem}_") or stem in problem.by_stem:
        return True
    capital = is_capital(stem)
    if label == "prime" and problem.known.prime_is_transpose:
        return False
    if label not in ("prime", "dagger") and not (capital and label in ("plus", "star")):
        return True
    bare = stem.removesuffix(f"_{label}")
    stands_alone = problem.is_known(bare) or not problem.survey.stems.isdisjoint([bare, f"{bare}_"])
    operates_first = (capital and label != "star" and (stands_alone or label != "plus")) or label == "dagger"
    options = [AS_OPERATION, AS_NAME] if operates_first else [AS_NAME, AS_OPERATION]
    # What holds of a new name holds of the operation too, so the name is no second reading.
    doubt = "" if operates_first else f"the {label} on {'a capital' if capital else 'a small letter'}"
    return attempt.pick((label, capital), options, doubt) == AS_NAME


def _is_iterate(attempt: Attempt, letter: Node, exponent: Node) -> bool:
    """`x^k` is a member of a sequence if x is a vector, and may be one if other letters are numbered so."""
    problem, stem = attempt.problem, stem_of(letter) or ""
    if is_transpose(exponent) or stem in attempt.bound or stem == "e":
        return False
    is_bold_vector = is_set_as_array(stem) and not is_capital(stem) and exponent.kind is not Kind.NEGATED
    if is_bold_vector and exponent.letters and is_arithmetic(exponent):
        return True
    if not problem.is_position(exponent):
        return False
    if letter.below is not EMPTY or f"{stem}_" not in problem.superscripted:
        return False
    declared = problem.declared(f"{stem}_", stem)
    is_used_so = is_bold_vector or (stem in problem.survey.arrays and not is_capital(stem))
    is_vector = declared.sort is Sort.VECTOR if declared else is_used_so
    if exponent.kind is Kind.NUMBER and exponent.text not in ("0", "1") and not is_vector:
        return False
    is_likely = is_vector or (stem in ("x", "x_bf") and bool(problem.survey.calls))
    options = ["a position", "a power"] if is_likely else ["a power", "a position"]
    has_iterates = any(f"{other}_" in problem.superscripted for other in problem.survey.arrays if not is_capital(other))
    doubt = f"the superscript of {stem}" if has_iterates and not is_vector else ""
    return attempt.pick(("superscript", stem), options, doubt) == "a position"


def meaning_of(attempt: Attempt, letter: Node) -> tuple[Meaning, dict[str, Term]] | None:
    """Its definition, with what the letters that number that stand for here."""
    problem, name = attempt.problem, name_of(letter) or ""
    if name in attempt.bound:
        return None
    general = problem.by_stem.get(stem_of(letter) or "")
    positions = positions_of(letter)
    is_numbered = bool(positions) and all(_is_position(attempt, position) for position in positions)
    own = problem.by_name.get(name)
    if own and (not is_numbered or (not own.positions and letter.letters.isdisjoint(attempt.bound))):
        return own, {}
    if not is_numbered or not (general or own or problem.by_name):
        return None
    terms = [attempt.integer(position) for position in positions]
    own = problem.by_name.get(_name_at(letter, terms))
    if own and not own.positions:
        return own, {}
    if general and len(general.positions) == len(terms):
        return general, dict(zip(general.positions, terms, strict=True))
    return None


def _is_position(attempt: Attempt, script: Node) -> bool:
    return attempt.problem.is_position(script) or (script.kind is Kind.LETTER and script.text in attempt.bound)


def unfolded(attempt: Attempt, meaning: Meaning, values: dict[str, Term], applied_to: Node = EMPTY) -> Term:
    """The right side of a definition, where its parameters have these values."""
    definition = meaning.definition
    if definition in attempt.unfolding:
        raise Unreadable(Why.UNRESOLVED, f"{definition.left.latex} is defined by itself")
    if len(attempt.unfolding) >= _MOST_UNFOLDINGS:
        raise Unreadable(Why.BEYOND, f"its definitions nest more than {_MOST_UNFOLDINGS} deep")
    attempt.used[definition] = None
    attempt.unfolding.append(definition)
    try:
        with attempt.binding(values):
            return attempt.value(definition.right if applied_to is EMPTY else applied_to)
    except Conflict as conflict:
        conflict.blamed = None if values else conflict.blamed  # The shapes of the arguments were chosen outside.
        raise
    except Unreadable as unreadable:
        if len(attempt.unfolding) > 1:
            raise
        raise Unreadable(unreadable.why, f"in the definition of {definition.left.latex}, {unreadable.reason}") from None
    finally:
        attempt.unfolding.pop()


def letter_value(attempt: Attempt, letter: Node) -> Term:
    """For a letter all of whose scripts belong to it."""
    name = name_of(letter)
    if name is None:
        raise Unreadable(Why.BEYOND, f"the scripts of {letter.latex} have no meaning here")
    if name in attempt.bound:
        return attempt.bound[name]
    if found := meaning_of(attempt, letter):
        return _defined(attempt, letter, *found)
    if letter.kind is Kind.SCRIPTED and (special := _numbered(attempt, letter, name)):
        return special
    attempt.spellings.setdefault(name, spelling(letter))
    if letter.kind is Kind.SCRIPTED and not letter.letters.isdisjoint(attempt.bound.keys() - {letter.base.text}):
        return _labelled_by_index(attempt, letter)
    return symbol(attempt, name, key_of(letter))


@memoised
def spelling(letter: Node) -> str:
    if letter.tokens or letter.kind is not Kind.SCRIPTED:
        return letter.latex
    above = f"({letter.above.parts[0].latex})" if iterate_in(letter.above) else letter.above.latex
    return letter.base.latex + "".join(f"{mark}{{{s}}}" for mark, s in (("_", letter.below.latex), ("^", above)) if s)


def _defined(attempt: Attempt, letter: Node, meaning: Meaning, values: dict[str, Term]) -> Term:
    name = _name_at(letter, list(values.values())) if values else meaning.name
    if attempt.bound:
        term = unfolded(attempt, meaning, values)
        is_as_everywhere = term.free.isdisjoint(symbol for value in attempt.bound.values() for symbol in value.free)
        if is_as_everywhere and not values:
            attempt.parts.setdefault(name, term)
    else:
        term = attempt.parts[name] = attempt.remembered(f"={name}", lambda: unfolded(attempt, meaning, values))
    if name == name_of(letter):
        attempt.spellings.setdefault(name, spelling(letter))
    return term


def _name_at(letter: Node, positions: Sequence[Term]) -> str:
    """As `name_of` names it where the positions are written out."""
    spelled = [re.sub(rf"{SERIAL}\d+|\W", "", text(p).replace("+", "p").replace("-", "m")) for p in positions]
    labels, rest = split_superscript(letter.above)
    iterate = ["at", spelled.pop()] if iterate_in(rest) else []
    return "_".join([name_of(letter.base) or "", *(["".join(spelled)] if spelled else []), *labels, *iterate])


def _numbered(attempt: Attempt, letter: Node, name: str) -> Term | None:
    problem, key = attempt.problem, key_of(letter)
    if letter.base.text in _IDENTITIES and letter.above is EMPTY and _is_identity(attempt, letter.base.text):
        return attempt.make("eye", side(attempt, letter.below.factors[0]))
    if part := _row_or_column(attempt, letter):
        return part
    positions = positions_of(letter)
    if (
        len(positions) == 1
        and positions[0].kind is Kind.NUMBER
        and len(positions[0].text) == 2
        and _owner(attempt, letter, 2)
    ):
        positions = [Node(Kind.NUMBER, digit) for digit in positions[0].text]
    if not positions or not all(_is_position(attempt, position) for position in positions):
        return None
    declared = problem.declared(key)
    if name in problem.known.declared and declared is None and key not in problem.numbered:
        return None
    terms = [attempt.integer(position) for position in positions]
    if declared and declared.sort in (Sort.ROWS, Sort.COLUMNS) and len(terms) == 1:
        line = attempt.make(declared.sort.name.lower(), attempt.value(declared.sides[0]), terms[0], terms[0])
        return line.T if declared.sort is Sort.ROWS else line
    if declared is None and (entry := _entry(attempt, letter, positions, terms)):
        return entry
    if key in problem.numbered or any(SERIAL in symbol.data for term in terms for symbol in term.free):
        return _member(attempt, letter, key, terms)
    name = _name_at(letter, terms)
    if name == name_of(letter):
        attempt.spellings.setdefault(name, spelling(letter))
    is_one_of_many = any(stem == key for stem, _ in problem.survey.positions)
    if is_one_of_many and name not in problem.known.declared:
        model = symbol(attempt, key, key)
        attempt.guessed.update({name: attempt.guessed[key]} if key in attempt.guessed else {})
        return var(name, *model.args) if model.op == "var" else model
    return symbol(attempt, name, key)


def _row_or_column(attempt: Attempt, letter: Node) -> Term | None:
    if not any(item.is_word(":", r"\cdot") for item in letter.below.items) or len(letter.below.items) != 2:
        return None
    return part_of(attempt, letter_value(attempt, scripted(letter.base, EMPTY, letter.above)), letter.below)


def part_of(attempt: Attempt, matrix: Term, subscript: Node) -> Term:
    """An entry, or some rows or columns."""
    positions = positions_of(scripted(EMPTY, subscript, EMPTY))
    whole = [position.is_word(":", r"\cdot") for position in positions]
    if len(positions) == 2 and whole[0] != whole[1]:
        chosen = positions[whole[0]]
        ends = chosen.parts if chosen.kind is Kind.RELATION and chosen.text == ":" else (chosen, chosen)
        return attempt.make("columns" if whole[0] else "rows", matrix, *map(attempt.integer, ends))
    if (
        len(positions) == 1
        and subscript.kind is Kind.NUMBER
        and len(subscript.text) == 2
        and columns(matrix) is not ONE
    ):
        positions = [Node(Kind.NUMBER, digit) for digit in subscript.text]
    if len(positions) > 2 or not all(_is_position(attempt, position) for position in positions):
        raise Unreadable(Why.BEYOND, f"the subscript {subscript.latex} picks out no entry")
    return _entry_of(attempt, matrix, [attempt.integer(position) for position in positions])


def _entry_of(attempt: Attempt, matrix: Term, positions: list[Term]) -> Term:
    sides = [size for size in (rows(matrix), columns(matrix)) if size is not ONE]
    if len(sides) != len(positions) or any(position.op == "number" and position.data < 1 for position in positions):
        raise attempt.conflict(lambda: f"{text(matrix)} has no entry with {len(positions)} such indices")
    if len(positions) == 1:
        positions = [positions[0], ONE] if columns(matrix) is ONE else [ONE, positions[0]]
    return attempt.make("entry", matrix, *positions)


def _owner(attempt: Attempt, letter: Node, count: int) -> Node | None:
    """The vector or matrix of which it may be an entry: the letter itself, or its bold or capital twin."""
    problem, base = attempt.problem, letter.base.text
    above = EMPTY if iterate_in(letter.above) and letter.below is EMPTY else letter.above
    twins = [f"{base}_bf", base]
    if count == 2:
        twins += [f"{base.capitalize()}_bf", base.capitalize()]
    for twin in twins:
        owner = scripted(letter.base if twin == base else Node(Kind.LETTER, twin), EMPTY, above)
        name = name_of(owner) or ""
        declared = problem.declared(name)
        if declared and declared.sort not in ((Sort.VECTOR, Sort.ROW), (Sort.MATRIX, Sort.SQUARE))[count - 1]:
            continue
        is_there = name in attempt.bound or name in problem.by_name or key_of(owner) in problem.survey.stems
        if declared or (is_there and is_capital(name) == (count == 2)):
            return owner
    return None


def _entry(attempt: Attempt, letter: Node, positions: list[Node], terms: list[Term]) -> Term | None:
    survey, key = attempt.problem.survey, key_of(letter)
    if iterate_in(letter.above):
        terms = terms[:-1]
    if not 1 <= len(terms) <= 2 or not (owner := _owner(attempt, letter, len(terms))):
        return None
    is_array = key in survey.arrays or (len(terms) == 1 and "_bf" in key)
    if key in survey.arrays and len(terms) == 1:
        return None
    is_time = not positions[0].letters.isdisjoint("ktsT") and owner.base is letter.base and key not in survey.scalars
    options = [AS_NAME, AS_ENTRY] if is_array or is_time else [AS_ENTRY, AS_NAME]
    doubt = f"the subscript of {letter.base.latex}" if options[0] == AS_NAME else ""
    if attempt.pick(("subscript", key, len(terms)), options, doubt) == AS_NAME:
        return None
    return _entry_of(attempt, letter_value(attempt, owner), terms)


def _member(attempt: Attempt, letter: Node, key: str, positions: list[Term]) -> Term:
    attempt.spellings.setdefault(
        key, spelling(scripted(letter.base, EMPTY, EMPTY if iterate_in(letter.above) else letter.above))
    )
    if len(positions) == 2 and not iterate_in(letter.above):
        declared = attempt.problem.declared(key)
        if declared is None:
            attempt.guessed[key] = Sort.SCALAR
        table = attempt.remembered(
            f"{key}{SERIAL}0", lambda: var(f"{key}{SERIAL}0", attempt.unknown(), attempt.unknown())
        )
        if declared is None or declared.sort is Sort.SCALAR:
            return attempt.make("entry", table, *positions)
    if len(positions) != 1:
        raise Unreadable(Why.BEYOND, f"{spelling(letter)} is an array with several running indices")
    return member(attempt, key, positions[0])


def member(attempt: Attempt, key: str, position: Term) -> Term:
    def sequence() -> Term:
        sides = sides_of(attempt, *sort_of_letter(attempt, key, key, may_count=False))
        return node("sequence", attempt.unknown(), *sides, data=key)

    if key in attempt.problem.survey.chains:
        return attempt.make("member", _chain(attempt, key), position)
    collection = attempt.remembered(f"[{key}]", sequence)
    attempt.ranges.members.append((collection, position))
    return attempt.make("member", collection, position)


def _chain(attempt: Attempt, key: str) -> Term:
    """Its layers have any widths, unless they are declared to be of one shape, or are used so."""

    def new() -> Term:
        declared, depth = attempt.problem.declared(key), attempt.unknown()
        if declared and declared.sides and declared.sides[0].outline == declared.sides[-1].outline:
            return node("chain", depth, side(attempt, declared.sides[0]), data=key)
        is_free = attempt.pick(("widths", key), ["any", "all alike"]) == "any"
        return node(
            "chain", depth, node("widths", depth, data=f"{key}{WIDTHS}") if is_free else attempt.unknown(), data=key
        )

    return attempt.remembered(f"[{key}]", new)


def layers(attempt: Attempt, first: Node, last: Node) -> Term:
    key = key_of(first)
    if meaning_of(attempt, first) or not key.endswith("_"):
        raise Unreadable(Why.BEYOND, f"the factors from {first.latex} to {last.latex} are no layers of one chain")
    attempt.spellings.setdefault(key, first.base.latex)
    return attempt.make(
        "chain_product", _chain(attempt, key), attempt.integer(first.below), attempt.integer(last.below)
    )


def _labelled_by_index(attempt: Attempt, letter: Node) -> Term:
    """Such as `A_{-i}` in a sum over i, which is another matrix for each i."""
    name = name_of(letter) or ""
    values = [attempt.bound[x] for x in sorted(letter.letters - {letter.base.text}) if x in attempt.bound]
    indices = [value for value in values if any(symbol.op == "index" for symbol in value.free)]
    if not indices:
        return symbol(attempt, name, key_of(letter))
    if len(indices) > 1:
        raise Unreadable(Why.BEYOND, f"{spelling(letter)} is an array with several running indices")
    return member(attempt, f"{name}_", indices[0])


def _is_identity(attempt: Attempt, name: str) -> bool:
    declared = attempt.problem.declared(name)
    if declared:
        return declared.sort is Sort.IDENTITY or declared.sort is Sort.MATRIX
    return name in _IDENTITIES and attempt.pick(("identity", name), ["the identity", "a letter"], price=8) != "a letter"


def symbol(attempt: Attempt, name: str, key: str) -> Term:
    """`key` is its name in the survey."""
    declared = attempt.problem.declared(name)
    if (name in _IDENTITIES or (declared and declared.sort is Sort.IDENTITY)) and _is_identity(attempt, name):
        return attempt.make(
            "eye", side(attempt, declared.sides[0]) if declared and declared.sides else attempt.unknown()
        )
    if declared and declared.sort is Sort.ONES:
        return attempt.make("ones", attempt.unknown(), ONE)
    return attempt.remembered(name, lambda: _new_symbol(attempt, name, key))


def _new_symbol(attempt: Attempt, name: str, key: str) -> Term:
    sort, sides = sort_of_letter(attempt, name, key, may_count=True)
    if sort is Sort.SIZE:
        return node("dim", data=name)
    if sort is Sort.INDEX:
        return new_index(attempt, name, name)
    if sort in (Sort.FUNCTION, Sort.SET, Sort.ROWS, Sort.COLUMNS):
        raise Unreadable(Why.BEYOND, f"{attempt.spellings.get(name, name)} is no value, and stands where one is needed")
    return var(name, *sides_of(attempt, sort, sides))


def new_index(attempt: Attempt, name: str, letter: str, is_of_hypothesis: bool = False) -> Term:
    """With its declared range, or else an open one."""
    declared = attempt.problem.declared(letter)
    ends = declared.sides if declared and declared.sort is Sort.INDEX else ()
    if ends and ends[1] is not EMPTY and letter not in ends[0].letters | ends[1].letters:
        return index(name, *map(attempt.integer, ends))
    found = attempt.ranges.open_index(name, letter, is_of_hypothesis)
    if ends and not ends[0].letters:
        attempt.solution.assign(found.args[0], attempt.integer(ends[0]))
    return found


def sort_of_letter(attempt: Attempt, name: str, key: str, may_count: bool) -> tuple[Sort, tuple[Node, ...]]:
    problem = attempt.problem
    declared = problem.declared(name, key if key.endswith("_") else name)
    if may_count and name in problem.sizes and (declared is None or declared.sort is Sort.SCALAR):
        return Sort.SIZE, ()
    if declared:
        return declared.sort, declared.sides
    if may_count and problem.is_integer(name) and (name in problem.survey.bound or _numbers_something(attempt, name)):
        return (Sort.INDEX if name in USUAL_INDICES or name in problem.survey.bound else Sort.SIZE), ()
    attempt.guessed[name] = sort = attempt.pick(("sort", name), _likely_sorts(attempt, name, key, may_count))
    return sort, ()


def _numbers_something(attempt: Attempt, name: str) -> bool:
    survey = attempt.problem.survey
    is_position = any(letter == name for _, letter in survey.positions)
    return is_position and not (name in ("s", "t", "tau") and name in survey.exponents and name not in survey.stepped)


def _likely_sorts(attempt: Attempt, name: str, key: str, may_count: bool) -> list[Sort]:
    """Capitals are matrices and small Latin letters vectors, unless their use or an earlier formula shows otherwise."""
    problem = attempt.problem
    survey, letter = problem.survey, name.split("_")[0]
    array = Sort.MATRIX if letter.istitle() else Sort.VECTOR
    is_integer = name in _USUAL_SIZES or (name in _USUAL_EXPONENTS and name in survey.exponents)
    number = Sort.SIZE if may_count and is_integer else Sort.SCALAR
    usual = problem.known.usual.get(name) or problem.known.usual.get(key)
    if key in survey.arrays or is_set_as_array(name):
        others = [] if array is Sort.MATRIX and is_set_as_array(name) else [number]
        return list(dict.fromkeys([usual if usual in _ARRAYS else array, array, *_ARRAYS[:2], *others, Sort.ROW]))
    relative = problem.declared(key.rstrip("_"), letter)
    if usual in (*_ARRAYS, Sort.SCALAR):
        first = usual
    elif key in survey.scalars:
        first = number
    elif relative and relative.sort in (*_ARRAYS, Sort.SCALAR):
        first = relative.sort
    else:
        first = array if _looks_like_array(attempt, name, letter) else number
    return list(dict.fromkeys([number if first is Sort.SCALAR else first, array, number, *_ARRAYS]))


def _looks_like_array(attempt: Attempt, name: str, letter: str) -> bool:
    problem, survey = attempt.problem, attempt.problem.survey
    if letter.istitle():
        return not problem.has_scalar_capitals or len(letter) > 1 or "_cal" in name
    if letter in _USUAL_VECTORS and any(letter == inside and own[0] in "fghF" for own, inside in survey.calls):
        return True
    if letter not in _USUAL_VECTORS or problem.has_scalar_capitals or any(map(is_set_as_array, survey.stems)):
        return False
    return bool(survey.arrays or survey.calls) or any(map(is_capital, survey.stems))


def sides_of(attempt: Attempt, sort: Sort, stated: Sequence[Node]) -> Shape:
    sizes = [side(attempt, written) for written in stated[:2]]
    if sort in (Sort.VECTOR, Sort.ROW, Sort.SQUARE):
        length = sizes[0] if sizes else attempt.unknown()
        return (ONE if sort is Sort.ROW else length), (ONE if sort is Sort.VECTOR else length)
    if sort is Sort.MATRIX:
        return (sizes[0], sizes[-1]) if sizes else (attempt.unknown(), attempt.unknown())
    return ONE, ONE


def side(attempt: Attempt, written: Node) -> Term:
    """A stated size. One that is no sum or product of sizes is some size, and no more is known of it."""
    if written.kind is Kind.NUMBER and written.text.isdigit() and len(written.text) < len(str(LARGEST_SIZE)):
        return attempt.value(written) if int(written.text) else attempt.unknown()
    if written.kind in (Kind.SUM, Kind.PRODUCT) and all(p.kind is not Kind.TIMES for p in written.parts):
        parts = [-side(attempt, p.parts[0]) if p.kind is Kind.NEGATED else side(attempt, p) for p in written.parts]
        total = parts[0]
        for part in parts[1:]:
            total = total + part if written.kind is Kind.SUM else total * part
        return attempt.solution.value_of(total)
    if written.kind is Kind.FENCE and written.text == "()" and len(written.parts) == 1:
        return side(attempt, written.parts[0])
    name = name_of(written)
    if name and not attempt.problem.is_known(name) and written.letters.isdisjoint(attempt.bound):
        found = attempt.remembered(name, lambda: node("dim", data=name))
        attempt.spellings.setdefault(name, written.latex)
        if found.op == "dim":
            return found
    elif name and name in attempt.problem.sizes and name not in attempt.problem.by_name:
        declared = attempt.problem.declared(name)
        if declared and declared.sort in (Sort.SIZE, Sort.SCALAR):
            return attempt.value(written)
    return attempt.remembered(f"|{written.outline}|", attempt.unknown)


def is_increment(attempt: Attempt, prefix: Node, after: Node) -> bool:
    r"""Whether `d`, `\delta` or `\Delta` makes a change of what follows it, and is no factor."""
    problem, name = attempt.problem, prefix.text
    if prefix.kind is not Kind.LETTER or name not in INCREMENTS or name in attempt.bound:
        return False
    if after.base.kind is Kind.LETTER and problem.is_known(f"{name}{after.base.text}"):
        return True
    if problem.is_known(name) or name in problem.survey.alone or name in problem.survey.sizes:
        return False
    changed = {stem for own, stem in problem.survey.increments if own == name}
    if name == "d":
        is_likely = len(changed) > 1 or prefix.tokens[:1] and prefix.tokens[0].text != "d"
        is_likely = is_likely or any(map(is_capital, changed - {""}))
    else:
        is_likely = "" not in changed and not changed & {*_IDENTITIES, *_USUAL_SIZES}
    return bool(is_likely) and attempt.pick(("increment", name), [AS_NAME, "a factor"], price=4) == AS_NAME
