"""Which letters a formula speaks of, and what form it has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise

from proofcheck.language.latex.formulas import EMPTY, Definition, Kind, Node, can_be_defined, name_of, node_of
from proofcheck.language.latex.formulas.chance_marks import MARKS, is_certain, operator_of
from proofcheck.language.latex.formulas.names import INCREMENTS, NAMING_PRIME, iterate_in, split_superscript
from proofcheck.language.latex.formulas.notations import notations_for
from proofcheck.language.latex.formulas.problem import positions_of
from proofcheck.language.latex.formulas.survey import USUAL_INDICES, is_arithmetic, is_brackets, key_of, survey_of
from proofcheck.language.latex.formulas.syntax import joined, memoised, scripted
from proofcheck.language.latex.reading import tokens_of

_SPACES = frozenset(["R_bb", "N_bb", "Z_bb", "S_bb"])
_CONSTANTS = _SPACES | {"I", "I_", "I_bf", "I_bf_", "I_bb", "ones", "ones_"}
_OF_CHANCE = frozenset(["E_bb", "E_bb_", "P_bb", "V_bb"])
_MAY_OPERATE = ("_prime", "_dagger", "_plus", "_star")
_STEPS = USUAL_INDICES | {"n", "m", "r"}
"""The letters that may count the steps of a recurrence."""
_ENTRY_INDICES = frozenset(["i", "j", "k", "l"])
_LAWS = ("gaussian", "standard_normal", "rademacher")
OF_DISTRIBUTIONS = (*_LAWS, "independent", "independent_members", "iid")


@memoised
def key(letter: Node) -> str:
    """Its name without powers and transposes. All members of a sequence have one key, such as `x_`."""
    if letter.kind is Kind.PRODUCT:
        return name_of(letter) or ""
    if is_stepped(letter.above) and letter.below is EMPTY:
        return f"{letter.base.text}_"
    found = key_of(letter)
    if found.endswith("_"):
        return found
    marks = letter.above.factors[: len(split_superscript(letter.above)[0])]
    return name_of(scripted(letter.base, letter.below, joined(Kind.PRODUCT, marks))) or found


def is_stepped(script: Node) -> bool:
    """As `k + 1` is."""
    return script.kind is Kind.SUM and is_arithmetic(script) and not script.letters.isdisjoint(_STEPS)


def _is_letter(node: Node) -> bool:
    base = node.base
    return base.kind is Kind.LETTER or (base.kind is Kind.WORD and base.text.isalnum() and not is_operator(node))


def is_operator(node: Node) -> bool:
    is_word = node.base.kind is Kind.WORD and (bool(notations_for(node)) or node.base.text in _OPERATORS)
    return is_word or is_certain(node)


_OPERATORS = frozenset(["min", "max", "arg", "argmin", "argmax", "sup", "inf", "lim", "T", "d"])


@memoised
def keys_in(formula: Node) -> frozenset[str]:
    """Those of all its letters. Where a mark may be an operation, as in `C'`, both readings are among them."""
    return frozenset(_keys(formula)) - _CONSTANTS - _OF_CHANCE


@memoised
def free_in(formula: Node) -> frozenset[str]:
    """The same without those that a quantifier around it runs over, and those that only a sum does."""
    if formula.kind is Kind.QUANTIFIED:
        letters, body = formula.parts
        return (free_in(body) | keys_in(letters)) - bound_by(letters)
    names = keys_in(formula)
    return names - survey_of(formula).bound if any(map(_may_be_an_index, names)) else names


def _may_be_an_index(name: str) -> bool:
    return name in _STEPS or name in ("a", "b", "c", "p", "q")


def bound_by(letters: Node) -> frozenset[str]:
    r"""The keys of `x, y` or of `x, y \in C` after a quantifier."""
    return keys_in(letters.parts[0] if letters.kind is Kind.RELATION else letters)


@memoised
def entries_in(formula: Node) -> frozenset[str]:
    """The keys of its numbered letters that may be entries of an array. `x_t` and `x_{k+1}` are iterates."""
    letters = [part for part in formula.walk() if part.below is not EMPTY and part.base.kind is Kind.LETTER]
    return frozenset(key(x) for x in letters if x.below.letters <= _ENTRY_INDICES and not is_stepped(x.below))


@memoised
def speaks_of_chance(formula: Node) -> bool:
    """Whether it has an expectation, a variance or a probability, or says how something is distributed."""
    if states_a_law(formula) or (formula.kind is Kind.CALL and formula.text in OF_DISTRIBUTIONS):
        return True
    return any(
        first.base.text in MARKS and operator_of(first, second) not in ("", "indicator")
        for part in formula.walk()
        for first, second in pairwise(part.parts if part.kind is Kind.PRODUCT else ())
    )


def outside_of_means(formula: Node) -> frozenset[str]:
    """The keys of its letters, but for those of the terms that take an expectation, a variance or a probability."""
    terms = formula.parts if formula.kind is Kind.SUM else (formula,)
    return frozenset().union(*[keys_in(term) for term in terms if not speaks_of_chance(term)])


def states_a_law(statement: Node) -> bool:
    return statement.text in _LAWS if statement.kind is Kind.CALL else statement.text == r"\sim"


def has_dots(formula: Node) -> bool:
    return any(part.is_word(r"\dots") for part in formula.walk())


def is_order_of_magnitude(side: Node) -> bool:
    r"""As `O(1/t)` and `\Omega(n)` are."""
    factors = side.factors
    names = ("O", "o", "O_cal", "O_tilde", "O_cal_tilde", "Omega", "Omega_tilde", "Theta", "Theta_tilde", "poly")
    return len(factors) == 2 and factors[0].text in names and is_brackets(factors[1])


def _keys(node: Node) -> Iterator[str]:
    if node.kind is Kind.LETTER:
        yield node.text
    elif node.base.text in _SPACES:
        yield from _keys(node.above)
    elif _is_letter(node):
        yield (own := key(node))
        if own.rstrip("_").endswith(_MAY_OPERATE) and (own[0].isupper() or "_prime" in own or "_dagger" in own):
            yield key(scripted(node.base, node.below, EMPTY))
        if node.above.letters and node.above.letters <= USUAL_INDICES and not own.endswith("_"):
            yield f"{own}_"
        yield from node.below.letters
        yield from _keys(split_superscript(node.above)[1])
    else:
        for part in node.parts:
            yield from _keys(part)
        for first, second in zip(node.factors, node.factors[1:], strict=False):
            if first.is_letter(*INCREMENTS) and second.base.kind is Kind.LETTER:
                yield first.text + key(second)


def owners(own: str) -> tuple[str, ...]:
    """The keys of the arrays of which a numbered letter may be an entry."""
    stem = own.removesuffix("_")
    return (stem, f"{stem}_bf") if own.endswith("_") else ()


@cache
def family(name: str) -> str:
    """One for a letter in all its fonts and cases, and with all its marks."""
    return name.partition("_")[0].lower()


def head_of(left: Node) -> Node:
    """`J` of `J(w)`."""
    return left.parts[0] if len(left.factors) == 2 and is_brackets(left.parts[1]) else left


def parameters_of(left: Node) -> tuple[Node, ...]:
    return left.parts[1].base.parts if head_of(left) is not left else ()


@memoised
def is_name(node: Node) -> bool:
    return name_of(node) is not None and not is_operator(node) and key(node) not in _CONSTANTS


@memoised
def is_definable(left: Node) -> bool:
    """A name, perhaps with parameters. `f(x^*)` and `f(x_0)` are values of f, and define nothing."""
    head = head_of(left)
    if not can_be_defined(left) or not is_name(head):
        return False
    first, *others = parameters_of(left) or [EMPTY]
    is_plain = first.above is EMPTY and all(
        x.above is EMPTY or x.above.is_word(r"\prime", NAMING_PRIME) for x in others
    )
    return is_plain and all(x.below.kind is not Kind.NUMBER for x in parameters_of(left))


@memoised
def slot(left: Node) -> str:
    """Two definitions with one slot are of the same thing: `x_{k+1}` and `x_t` share theirs, and `x_0` has its own."""
    head = head_of(left)
    is_general = any(
        not position.letters.isdisjoint(USUAL_INDICES) or is_stepped(position) for position in positions_of(head)
    )
    return key(head) if is_general and key(head).endswith("_") else name_of(head) or key(head)


def positions_in(letter: Node) -> list[Node]:
    """What numbers it, if anything does."""
    return positions_of(letter) if key(letter).endswith("_") else []


@memoised
def is_recurrence(left: Node) -> bool:
    head = head_of(left)
    return any(map(is_stepped, [head.below, head.above, iterate_in(head.above) or EMPTY]))


def is_step(definition: Definition) -> bool:
    """Whether it is a recurrence, which is read as a hypothesis."""
    return is_recurrence(definition.left) or key(head_of(definition.left)) in keys_in(definition.right)


def is_constant(node: Node) -> bool:
    return not keys_in(node)


def is_zero(node: Node) -> bool:
    return node.base.kind is Kind.NUMBER and node.base.text == "0"


def is_differential(left: Node) -> bool:
    return left.kind is Kind.PRODUCT and left.parts[0].is_letter("d")


def prefixes_in(formula: Node) -> set[str]:
    r"""Those of `d`, `\delta` and `\Delta` that stand before a letter or a bracket, as if they made a change of it."""
    return {
        first.text
        for part in formula.walk()
        for first, second in zip(part.factors, part.factors[1:], strict=False)
        if first.is_letter(*INCREMENTS) and second.base.kind in (Kind.LETTER, Kind.FENCE, Kind.WORD)
    }


def has_derivative(node: Node) -> bool:
    """With respect to a named variable, whose layout is a matter of convention."""
    return any(
        part.is_word(r"\partial") or (part.kind is Kind.FRACTION and part.parts[1].factors[:1] and _is_d(part.parts[1]))
        for part in node.walk()
    )


def _is_d(denominator: Node) -> bool:
    return denominator.kind is Kind.PRODUCT and denominator.parts[0].base.text == "d"


@cache
def _template(latex: str) -> Node:
    return node_of(tokens_of(latex))


def filled(latex: str, **letters: Node) -> Node:
    """A formula of ours with the author's formulas in the place of some letters."""
    return replaced(_template(latex), letters)


def replaced(node: Node, letters: Mapping[str, Node]) -> Node:
    if node.kind is Kind.LETTER:
        return letters.get(node.text, node)
    return Node(node.kind, node.text, tuple(replaced(part, letters) for part in node.parts)) if node.parts else node


def members_of(side: Node) -> tuple[Node, ...]:
    r"""The items of a list, with one `x_i` for all of `x_1, \dots, x_n`, of `\{x_i\}_{i=1}^n` and of `(x_i)_i`."""
    is_family = side.base.text == "{}" or (is_brackets(side) and all(x.below is not EMPTY for x in side.base.parts))
    items = side.base.parts if side.base.kind is Kind.FENCE and is_family else side.items
    if len(items) > 1 and any(item.is_word(r"\dots") for item in items) and key(items[0]).endswith("_"):
        first = items[0]
        index = Node(Kind.LETTER, "i")
        if first.below is not EMPTY:
            return (scripted(first.base, index, first.above),)
        return (scripted(first.base, EMPTY, Node(Kind.FENCE, "()", (index,))),)
    return items
