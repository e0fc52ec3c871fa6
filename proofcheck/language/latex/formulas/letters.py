"""What a letter with its scripts stands for: a symbol, a definition's value, a member or an entry."""

from __future__ import annotations

import re
from collections.abc import Sequence

from proofcheck.core.printing import text
from proofcheck.core.signature import columns, is_scalar, rows
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, Term, node
from proofcheck.language.inference.searching import LAST_RESORT, Conflict
from proofcheck.language.latex.formulas.attempt import SERIAL, Attempt
from proofcheck.language.latex.formulas.knowledge import Declared, Sort
from proofcheck.language.latex.formulas.names import (
    is_capital,
    is_set_as_array,
    iterate_in,
    name_of,
    split_superscript,
    stem_of,
    without_bold,
)
from proofcheck.language.latex.formulas.problem import Meaning, positions_of
from proofcheck.language.latex.formulas.subsets import is_a_support, restricted
from proofcheck.language.latex.formulas.superscripts import AS_NAME
from proofcheck.language.latex.formulas.survey import key_of, survey_of
from proofcheck.language.latex.formulas.symbols import (
    IDENTITIES,
    chain_of,
    is_identity,
    member,
    side,
    sides_of,
    sort_of_letter,
    symbol,
)
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, memoised, scripted
from proofcheck.language.latex.formulas.vocabulary import WHOLE_SIDE

AS_ENTRY = "an entry"
_STEPS = frozenset("knstT")
_MOST_UNFOLDINGS = 24


def meaning_of(attempt: Attempt, letter: Node) -> tuple[Meaning, dict[str, Term]] | None:
    """Its definition, with what the letters that number that stand for here."""
    problem, name = attempt.problem, name_of(letter) or ""
    if name in attempt.bound:
        return None
    if letter.base.text not in problem.defined_letters:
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
        raise Unreadable(Why.UNRESOLVED, f"{definition.left.latex} is defined by itself", definition)
    if meaning.parameters and definition.right.text == "0":  # Nearly anything would hold of it.
        raise Unreadable(Why.UNRESOLVED, f"{definition.left.latex} = 0 may be an equation to solve", definition)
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
        if unreadable.culprit:
            raise
        reason = f"in the definition of {definition.left.latex}, {unreadable.reason}"
        raise Unreadable(unreadable.why, reason, definition) from None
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
    is_a_size = name in attempt.problem.sizes and letter.letters.isdisjoint(attempt.bound)
    if letter.kind is Kind.SCRIPTED and not is_a_size and (special := _numbered(attempt, letter, name)):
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
    if meaning.definition.right.text == "0" and (zeros := _zero_array(attempt, letter, name)):
        attempt.used[meaning.definition] = None
        return zeros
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


def _zero_array(attempt: Attempt, letter: Node, name: str) -> Term | None:
    """A vector or a matrix that is set to a plain 0, as a start often is."""
    key = key_of(letter)
    declared = attempt.problem.declared(name, key)
    if declared is None and (is_set_as_array(name) or key in attempt.problem.survey.arrays):
        declared = Declared(Sort.MATRIX if is_capital(name) else Sort.VECTOR)
    if declared is None or declared.sort not in (Sort.VECTOR, Sort.MATRIX):
        return None
    return attempt.remembered(f"={name}", lambda: node("zeros", *sides_of(attempt, declared.sort, declared.sides)))


def _name_at(letter: Node, positions: Sequence[Term]) -> str:
    """As `name_of` names it where the positions are written out."""
    spelled = [re.sub(rf"{SERIAL}\d+|\W", "", text(p).replace("+", "p").replace("-", "m")) for p in positions]
    labels, rest = split_superscript(letter.above)
    count = len(spelled) - len((iterate_in(rest) or EMPTY).items)
    below, above = "".join(spelled[:count]), "".join(spelled[count:])
    return "_".join(filter(None, [name_of(letter.base), below, *labels, above and f"at_{above}"]))


def _numbered(attempt: Attempt, letter: Node, name: str) -> Term | None:
    problem, key = attempt.problem, key_of(letter)
    if letter.base.text in IDENTITIES and letter.above is EMPTY and is_identity(attempt, letter.base.text):
        return attempt.make("eye", side(attempt, letter.below.factors[0]))
    if part := _row_or_column(attempt, letter):
        return part
    if is_a_support(attempt, letter.below):
        whole = letter_value(attempt, scripted(letter.base, EMPTY, letter.above))
        if columns(whole) is ONE and not is_scalar(whole):
            return restricted(attempt, whole, letter.below)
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
        return _line(attempt, declared.sort.name.lower(), attempt.value(declared.sides[0]), terms[0])
    if declared is None and key == "delta_" and len(terms) == 2 and all(position.letters for position in positions):
        return attempt.make("entry", attempt.make("eye", attempt.unknown()), *terms)
    if declared is None and len(terms) == 1 and (line := _line_of_capital(attempt, letter, terms[0])):
        return line
    if declared is None and (entry := _entry(attempt, letter, positions, terms)):
        return entry
    if entry := _entry_of_member(attempt, letter, positions, terms):
        return entry
    if key in problem.numbered or any(SERIAL in symbol.data for term in terms for symbol in term.free):
        return _member(attempt, letter, key, terms)
    name = _name_at(letter, terms)
    if name == name_of(letter):
        attempt.spellings.setdefault(name, spelling(letter))
    is_one_of_many = any(stem == key for stem, _ in problem.survey.positions)
    if is_one_of_many and name not in problem.known.declared:
        model, attempt.keys[name] = symbol(attempt, key, key), key
        attempt.guessed.update({name: attempt.guessed[key]} if key in attempt.guessed else {})
        return var(name, *model.args) if model.op == "var" else model
    return symbol(attempt, name, key)


def _line_of_capital(attempt: Attempt, letter: Node, position: Term) -> Term | None:
    """Beside a matrix X, the vectors `x_i` may be its rows or its columns."""
    problem, key = attempt.problem, key_of(letter)
    capital = letter.base.text[0].upper() + letter.base.text[1:]
    is_vector = not is_capital(key) and (key in problem.survey.arrays or is_set_as_array(key))
    if not is_vector or capital not in problem.survey.stems or not letter.letters & {"i", "j"}:
        return None
    options = [AS_NAME, "rows", "columns"]
    picked = attempt.pick(("lines", key), options, f"{spelling(letter)} beside {without_bold(capital)}")
    if picked == AS_NAME:
        return None
    return _line(attempt, picked, letter_value(attempt, Node(Kind.LETTER, capital)), position)


def _line(attempt: Attempt, kind: str, matrix: Term, position: Term) -> Term:
    """One of the `rows` or the `columns`, as a column."""
    line = attempt.make(kind, matrix, position, position)
    return line.T if kind == "rows" else line


def _row_or_column(attempt: Attempt, letter: Node) -> Term | None:
    if not any(item.is_word(*WHOLE_SIDE) for item in letter.below.items) or len(letter.below.items) != 2:
        return None
    whole, problem = scripted(letter.base, EMPTY, letter.above), attempt.problem
    is_there = problem.is_known(name_of(whole) or "") or key_of(whole) in problem.survey.uncalled
    if any(item.is_word(r"\ast") for item in letter.below.items):
        options = ["a row or a column", AS_NAME] if is_there else [AS_NAME, "a row or a column"]
        if attempt.pick(("star", letter.base.text), options) == AS_NAME:
            return None
    return part_of(attempt, letter_value(attempt, whole), letter.below)


def part_of(attempt: Attempt, matrix: Term, subscript: Node) -> Term:
    """An entry, or some rows or columns."""
    positions = positions_of(scripted(EMPTY, subscript, EMPTY))
    whole = [position.is_word(*WHOLE_SIDE) for position in positions]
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
        if not declared and _is_no_array(attempt, name, key_of(letter)):
            continue
        if declared or (is_there and is_capital(name) == (count == 2)):
            return owner
    return None


def _is_no_array(attempt: Attempt, name: str, key: str) -> bool:
    r"""As in `\gamma \mu + \mu_k` in a denominator, and in `x = (x_1 + x_2) / 2`."""
    survey, meaning = attempt.problem.survey, attempt.problem.by_name.get(name)
    if meaning and meaning.definition.right.base.kind not in (Kind.GRID, Kind.FENCE):
        return key in survey_of(meaning.definition.right).stems
    return name in survey.scalars - survey.arrays and name not in attempt.bound and len(name) > 1


def _entry_of_member(attempt: Attempt, letter: Node, positions: list[Node], terms: list[Term]) -> Term | None:
    """`x_{t,i}` and `x_t^{(i)}` beside a vector `x_t`, and `w^{(i)}` beside a vector w."""
    problem, key = attempt.problem, key_of(letter)
    is_raised = bool(iterate_in(split_superscript(letter.above)[1]))
    marks = joined(Kind.PRODUCT, letter.above.factors[:-1]) if is_raised else letter.above
    if len(positions) == 1:
        whole = scripted(letter.base, EMPTY, marks)
        is_there = name_of(whole) in attempt.bound or key_of(whole) in problem.survey.stems
        options = [AS_ENTRY, AS_NAME] if key in problem.survey.scalars - problem.survey.arrays else [AS_NAME, AS_ENTRY]
        if not (is_raised and is_there) or attempt.pick(("raised", key), options) == AS_NAME:
            return None
        return _entry_of(attempt, letter_value(attempt, whole), terms)
    declared = problem.declared(key)
    is_used_so = key in problem.survey.numbered_once and (key in problem.survey.arrays or is_set_as_array(key))
    is_vector = declared.sort is Sort.VECTOR if declared else is_used_so
    if len(positions) != 2 or letter.below is EMPTY or not is_vector or (is_capital(key) and not declared):
        return None
    if attempt.pick(("entry of a member", key), [AS_ENTRY, AS_NAME]) == AS_NAME:
        return None
    is_first = positions[0].letters <= {"i", "j"} and not positions[1].letters <= {"i", "j"}
    if is_first and is_raised:
        return _entry_of(attempt, letter_value(attempt, scripted(letter.base, EMPTY, letter.above)), terms[:1])
    whole = scripted(letter.base, positions[is_first], marks)
    return _entry_of(attempt, letter_value(attempt, whole), [terms[not is_first]])


def _entry(attempt: Attempt, letter: Node, positions: list[Node], terms: list[Term]) -> Term | None:
    survey, key = attempt.problem.survey, key_of(letter)
    if iterate := iterate_in(letter.above):
        terms = terms[: -len(iterate.items)]
    if not 1 <= len(terms) <= 2 or not (owner := _owner(attempt, letter, len(terms))):
        return None
    is_array = key in survey.arrays or (len(terms) == 1 and "_bf" in key)
    if key in survey.arrays and len(terms) == 1:
        return None
    steps = positions[0].letters or {own for stem, own in survey.positions if stem == key}
    is_time = positions[0].text == "0" or not _STEPS.union(survey.stepped - {"i", "j"}).isdisjoint(steps)
    is_time = is_time and owner.base is letter.base and (key not in survey.scalars or positions[0].text == "0")
    options = [AS_NAME, AS_ENTRY] if is_array or is_time else [AS_ENTRY, AS_NAME]
    doubt = f"the subscript of {letter.base.latex}" if options[0] == AS_NAME else ""
    if attempt.pick(("subscript", key, len(terms)), options, doubt) == AS_NAME:
        return None
    return _entry_of(attempt, letter_value(attempt, owner), terms)


def _member(attempt: Attempt, letter: Node, key: str, positions: list[Term]) -> Term:
    attempt.spellings.setdefault(
        key, spelling(scripted(letter.base, EMPTY, EMPTY if iterate_in(letter.above) else letter.above))
    )
    if len(positions) == 1:
        return member(attempt, key, positions[0])
    if len(positions) == 2 and _is_a_table(attempt, letter, key):
        name = f"{key}{SERIAL}0"
        table = attempt.remembered(name, lambda: var(name, attempt.unknown(), attempt.unknown()))
        return attempt.make("entry", table, *positions)
    return _of_indices(attempt, letter, key, positions)


def _is_a_table(attempt: Attempt, letter: Node, key: str) -> bool:
    """Whether it is an entry of a matrix that has no letter of its own. Its indices then count from 1."""
    survey, declared = attempt.problem.survey, attempt.problem.declared(key)
    if declared and declared.sort is not Sort.SCALAR:
        return False
    is_array = not declared and (key in survey.arrays or key in survey.forms or is_set_as_array(key))
    is_entry = not is_array and not iterate_in(letter.above)
    if attempt.pick(("table", key), [is_entry, not is_entry], price=1 if is_entry else LAST_RESORT):
        attempt.guessed |= {} if declared else {key: Sort.SCALAR}
        return True
    return False


def _of_indices(attempt: Attempt, letter: Node, key: str, positions: list[Term]) -> Term:
    """A vector or a matrix with several indices is a function of them.

    No function is random. So beside an expectation it is one family for each value of the indices that do not run.
    """
    if attempt.problem.survey.averages:
        running = [position for position in positions if any(SERIAL in symbol.data for symbol in position.free)]
        if len(running) > 1:
            raise Unreadable(Why.BEYOND, f"{spelling(letter)} may be random, and has several running indices")
        attempt.caveats[f"{spelling(letter)} is taken to be unrelated to the others of its letter"] = None
        name = _name_at(letter, [node("dim", data="each") if x in running else x for x in positions])
        attempt.keys[name] = key
        return member(attempt, name, running[0], like=key) if running else symbol(attempt, name, key)

    def function() -> Term:
        sides = sides_of(attempt, *sort_of_letter(attempt, key, key, may_count=False))
        return node("function", *sides, *[ONE] * (2 * len(positions)), data=f"{key}{SERIAL}{len(positions)}")

    return attempt.make("applied", attempt.remembered(f"{key}({len(positions)})", function), *positions)


def layers(attempt: Attempt, first: Node, last: Node) -> Term:
    key = key_of(first)
    if meaning_of(attempt, first) or not key.endswith("_"):
        raise Unreadable(Why.BEYOND, f"the factors from {first.latex} to {last.latex} are no layers of one chain")
    attempt.spellings.setdefault(key, first.base.latex)
    return attempt.make(
        "chain_product", chain_of(attempt, key), attempt.integer(first.below), attempt.integer(last.below)
    )


def _labelled_by_index(attempt: Attempt, letter: Node) -> Term:
    """Such as `A_{-i}` in a sum over i, which is another matrix for each i."""
    name = name_of(letter) or ""
    values = [attempt.bound[x] for x in sorted(letter.letters - {letter.base.text}) if x in attempt.bound]
    indices = [value for value in values if any(symbol.op == "index" for symbol in value.free)]
    if not indices:
        return symbol(attempt, name, key_of(letter))
    if len(indices) > 1:
        return _of_indices(attempt, letter, f"{name}_", indices)
    return member(attempt, f"{name}_", indices[0], like=key_of(letter))
