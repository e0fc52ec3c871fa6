"""The symbol of a letter that has no definition: its sort, declared or guessed, and its sides."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.signature import Shape
from proofcheck.core.symbols import index, var
from proofcheck.core.terms import ONE, Term, node
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.knowledge import Declared, Sort
from proofcheck.language.latex.formulas.names import (
    is_capital,
    is_set_as_array,
    name_of,
)
from proofcheck.language.latex.formulas.problem import Problem
from proofcheck.language.latex.formulas.survey import USUAL_INDICES
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why
from proofcheck.language.slips import LARGEST_SIZE

IDENTITIES = ("I", "I_bf", "I_bb", "I_sf", "Id")
USUAL_SIZES = frozenset("mn")
WIDTHS = ".width"
_USUAL_VECTORS, _USUAL_EXPONENTS = frozenset("abeghpqruvwxyz"), frozenset("ijklKNT")
_USUAL_PARAMETERS = ("beta", "theta")
_USUAL_WEIGHTS = frozenset(["alpha", "gamma", "eta", "kappa", "lam", "rho", "sigma", "tau"])
_USUAL_RANDOM = frozenset("MWXYZ")
_USUAL_BOUNDS = ("L", "R")
_ARRAYS = (Sort.VECTOR, Sort.MATRIX, Sort.ROW)


def symbol(attempt: Attempt, name: str, key: str) -> Term:
    """`key` is its name in the survey."""
    declared = attempt.problem.declared(name)
    if (name in IDENTITIES or (declared and declared.sort is Sort.IDENTITY)) and is_identity(attempt, name):
        return attempt.make(
            "eye", side(attempt, declared.sides[0]) if declared and declared.sides else attempt.unknown()
        )
    if declared and declared.sort is Sort.ONES:
        return attempt.make("ones", attempt.unknown(), ONE)
    attempt.keys[name] = key
    return attempt.remembered(name, lambda: _new_symbol(attempt, name, key))


def _new_symbol(attempt: Attempt, name: str, key: str) -> Term:
    sort, sides = sort_of_letter(attempt, name, key, may_count=True)
    if sort is Sort.SIZE:
        return node("dim", data=name)
    if sort is Sort.INDEX:
        return new_index(attempt, name, name)
    if sort in (Sort.FUNCTION, Sort.SET, Sort.ROWS, Sort.COLUMNS):
        reason = f"{attempt.spellings.get(name, name)} is no value, and stands where one is needed"
        raise Unreadable(Why.BEYOND, reason, name if name in attempt.problem.known.declared else key)
    return var(name, *sides_of(attempt, sort, sides))


def is_identity(attempt: Attempt, name: str) -> bool:
    declared = attempt.problem.declared(name)
    if declared:
        return declared.sort is Sort.IDENTITY or declared.sort is Sort.MATRIX
    if name not in IDENTITIES:
        return False
    if name != "I":
        return True
    problem, options = attempt.problem, ["the identity", "a letter"]
    if problem.has_scalar_capitals and not any(map(is_set_as_array, problem.survey.stems)):
        options.reverse()  # A current, or a moment of inertia.
    return attempt.pick(("identity", name), options, "I" if options[0] == "a letter" else "", price=8) != "a letter"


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


def member(attempt: Attempt, key: str, position: Term, like: str = "") -> Term:
    """`like` is the key under which its sort is known, if that is another."""

    def sequence() -> Term:
        sides = sides_of(attempt, *sort_of_letter(attempt, like or key, like or key, may_count=False))
        return node("sequence", attempt.unknown(), *sides, data=key)

    if key in attempt.problem.survey.chains:
        return attempt.make("member", chain_of(attempt, key), position)
    collection = attempt.remembered(f"[{key}]", sequence)
    attempt.ranges.members.append((collection, position))
    return attempt.make("member", collection, position)


def chain_of(attempt: Attempt, key: str) -> Term:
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


def sort_of_letter(attempt: Attempt, name: str, key: str, may_count: bool) -> tuple[Sort, tuple[Node, ...]]:
    problem = attempt.problem
    declared = problem.declared(name, key if key.endswith("_") else name) or _of_first_member(attempt, key)
    if may_count and name in problem.sizes and (declared is None or declared.sort is Sort.SCALAR):
        return Sort.SIZE, ()
    survey = problem.survey
    if declared and declared.sort in _ARRAYS and problem.is_used_as_number(name):
        uses = ["another use of the letter", "as declared"]
        if attempt.pick(("declared", name), uses) == uses[0]:
            attempt.caveats[f"{name} is declared as a vector or a matrix, and is used as a number"] = None
            return Sort.SCALAR, ()
    if declared and not (declared.is_presumed and key in survey.arrays):
        return declared.sort, declared.sides
    runs = name in survey.bound or name in survey.entries
    if (
        may_count
        and problem.is_integer(name)
        and (runs or name in survey.subscripts or _counts_iterates(attempt, name))
    ):
        return (Sort.INDEX if runs or name in USUAL_INDICES else Sort.SIZE), ()
    sorts = likely_sorts(problem, name, key, may_count, _sort_taken_by_function(attempt, name))
    advised = problem.advice.get(name) or problem.advice.get(key)
    options = [advised, *[sort for sort in sorts if sort is not advised]] if advised in sorts and advised else sorts
    attempt.guessed[name] = sort = attempt.pick(("sort", name), options, price=firmness(problem, name, key, sorts[0]))
    is_shown_as_array = key in survey.arrays or key in survey.forms or is_set_as_array(name)
    is_shown_as_array |= name in problem.usual and (len(letter := name.split("_")[0]) == 1 or letter.istitle())
    if sorts[0] in _ARRAYS and sort not in _ARRAYS and is_shown_as_array:
        attempt.flattened.append(name)
    may_be_time = name == "t" and sort is Sort.SCALAR and name in survey.exponents
    if may_be_time and attempt.pick("t", ["any number", "a count of steps"], "the exponent t") != "any number":
        return Sort.SIZE, ()
    return sort, ()


def _of_first_member(attempt: Attempt, key: str) -> Declared | None:
    """The iterates are shaped like their start."""
    declared = attempt.problem.declared(f"{key}0", f"{key}1") if key.endswith("_") else None
    return declared if declared and declared.sort is Sort.VECTOR else None


def _sort_taken_by_function(attempt: Attempt, name: str) -> Sort | None:
    """If the letter is the argument of a function that has been applied already."""
    for function in sorted(key for key, inside in attempt.problem.survey.calls if inside == name):
        if (found := attempt.symbols.get(f"{function}()")) and len(takes := argument_shapes(found[0])) == 1:
            return Sort.SCALAR if takes[0] == (ONE, ONE) else Sort.VECTOR if takes[0][1] is ONE else Sort.MATRIX
    return None


def _counts_iterates(attempt: Attempt, name: str) -> bool:
    survey = attempt.problem.survey
    is_time = name in ("s", "t", "tau")
    return any(letter == name and (not is_time or stem[:-1] in survey.arrays) for stem, letter in survey.positions)


def firmness(problem: Problem, name: str, key: str, likeliest: Sort) -> int:
    """The price of taking a letter for something else. With scalars for arrays nearly anything fits, and says less."""
    if likeliest in _ARRAYS and (is_set_as_array(name) or key in problem.survey.arrays):
        return 3
    return 2 if likeliest is Sort.MATRIX else 1


def likely_sorts(problem: Problem, name: str, key: str, may_count: bool, taken: Sort | None = None) -> list[Sort]:
    """Capitals are matrices and small Latin letters vectors, unless their use or an earlier formula shows otherwise.

    `taken` is the sort that a function of it takes.
    """
    survey, letter = problem.survey, name.split("_")[0]
    is_random_vector = survey.averages and letter in _USUAL_RANDOM and not _is_shown_as_matrix(problem, key)
    array = Sort.MATRIX if letter.istitle() and not is_random_vector else Sort.VECTOR
    is_integer = name in USUAL_SIZES or (name in _USUAL_EXPONENTS and name in survey.exponents)
    number = Sort.SIZE if may_count and is_integer else Sort.SCALAR
    usual = problem.usual.get(name) or problem.usual.get(key)
    usual = None if usual is Sort.MATRIX and not letter.istitle() else usual
    usual = None if name in _USUAL_WEIGHTS else usual
    usual = taken or usual
    if key in survey.arrays or is_set_as_array(name):
        others = [] if array is Sort.MATRIX and is_set_as_array(name) else [number]
        return list(dict.fromkeys([usual if usual in _ARRAYS else array, array, *_ARRAYS[:2], *others, Sort.ROW]))
    relative = problem.declared(key.rstrip("_"), letter)
    if problem.is_used_as_number(name) or (name.endswith(("_min", "_max")) and key not in survey.forms):
        first = number
    elif usual in (*_ARRAYS, Sort.SCALAR):
        first = usual
    elif key in survey.scalars:
        first = number
    elif relative and relative.sort in (*_ARRAYS, Sort.SCALAR):
        first = relative.sort
    else:
        first = array if _looks_like_array(problem, name, letter) else number
    return list(dict.fromkeys([number if first is Sort.SCALAR else first, array, number, *_ARRAYS]))


def _is_shown_as_matrix(problem: Problem, key: str) -> bool:
    survey = problem.survey
    return key in survey.forms or not survey.words.isdisjoint(["tr", "Tr", "trace", "det", "rank", "F"])


def _looks_like_array(problem: Problem, name: str, letter: str) -> bool:
    survey = problem.survey
    if letter == "nabla":
        return bool(survey.arrays)
    if name in _USUAL_BOUNDS and name not in survey.forms and not survey.words.isdisjoint(["‖‖", r"\nabla"]):
        return False
    if letter.istitle():
        return not problem.has_scalar_capitals or len(letter) > 1 or "_cal" in name
    if letter in _USUAL_VECTORS and any(letter == inside and own[0] in "fghF" for own, inside in survey.calls):
        return True
    if letter in _USUAL_PARAMETERS:
        is_among_arrays = bool(survey.arrays) and not any(map(is_set_as_array, survey.stems))
        return is_among_arrays and survey.words.isdisjoint(["sin", "cos"])
    if letter not in _USUAL_VECTORS or problem.has_scalar_capitals or any(map(is_set_as_array, survey.stems)):
        return False
    return bool(survey.arrays or survey.calls) or "diag" in survey.words or any(map(is_capital, survey.stems))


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
