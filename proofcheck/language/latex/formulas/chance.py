"""Expectations, variances, probabilities and laws. Their letters are read as fixed; `randomness` makes some random."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.core.meaning.chance import NOTHING, jointly, knowing
from proofcheck.core.signature import is_scalar, rows
from proofcheck.core.symbols import OUTCOME, owner, var
from proofcheck.core.terms import ONE, ZERO, Term, bind, node
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.chance_marks import FILTRATIONS, NORMAL, is_event, is_named_event, operator_of
from proofcheck.language.latex.formulas.indexed import bound_index
from proofcheck.language.latex.formulas.knowledge import range_of
from proofcheck.language.latex.formulas.names import name_of, stem_of
from proofcheck.language.latex.formulas.notations import CALL_BRACKETS
from proofcheck.language.latex.formulas.operations import like, quotient, raised, with_scripts
from proofcheck.language.latex.formulas.problem import positions_of
from proofcheck.language.latex.formulas.subsets import CONNECTIVES, indices_in, without_complement
from proofcheck.language.latex.formulas.superscripts import head_of
from proofcheck.language.latex.formulas.survey import is_transposed, key_of
from proofcheck.language.latex.formulas.symbols import member
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined
from proofcheck.language.latex.formulas.vocabulary import DOTS, INDEPENDENT

PAST = "F_past_"
"""The name of a sequence that stands for all that is known at each step, where the paper does not say what that is."""
LAWS = ("gaussian", "standard_normal", "rademacher", "independent", "independent_members", "iid")
LAWS_BY_SIGN = {
    INDEPENDENT: "independent",
    "are independent": "independent",
    "has independent members": "independent_members",
    "has i.i.d. members": "iid",
    "has independent standard normal entries": "standard_normal",
    "has independent Rademacher entries": "rademacher",
}
_OF_EXPECTATIONS = "E_"
_SAMPLE_INDICES = ("i", "j")
_RESULT, _OPERAND = "the result", "the argument"


def by_operator(attempt: Attempt, name: str, factors: Sequence[Node]) -> tuple[Term, int]:
    """The term, and how many factors it takes up."""
    operator, attempt.mentions_chance = factors[0], True
    if name == "indicator" and is_event(operator.below):
        return attempt.make(name, _event(attempt, operator.below)), 1
    if operator.above is not EMPTY and operator.above.text != "2":
        raise Unreadable(Why.BEYOND, f"the superscript of {operator.latex} has no meaning here")
    operands, scripts, length = _operands(attempt, name, operator, factors[1:])
    conditions: Sequence[Node] = ()
    if len(operands) == 1 and operands[0].kind is Kind.RELATION and operands[0].text == r"\mid":
        operands, conditions = (part.items for part in operands[0].parts)
    if len(operands) != 1 and (len(operands) != 2 or name != "covariance_of"):
        raise Unreadable(Why.BEYOND, f"{operator.latex} has {len(operands)} arguments")
    if name == "indicator":
        term = attempt.make(name, _event(attempt, operands[0]))
    else:
        term = _averaged(attempt, name, operator, operands, conditions)
    return raised(attempt, with_scripts(attempt, term, scripts), operator.above), length + 1


def _operands(attempt: Attempt, name: str, operator: Node, rest: Sequence[Node]) -> tuple[Sequence[Node], Node, int]:
    """The arguments, the factor whose scripts apply to the result, and how many factors they take up."""
    if not rest or rest[0].kind in (Kind.TIMES, Kind.SLASH):
        raise Unreadable(Why.BROKEN, f"nothing follows {operator.latex}")
    first, length = rest[0], _reach(rest)
    if first.base.kind is not Kind.FENCE or first.base.text not in CALL_BRACKETS:
        return [joined(Kind.PRODUCT, rest[:length])], EMPTY, length
    is_round = name == "expectation" and first.base.text == "()" and len(first.base.parts) == 1
    if is_round and first.base.parts[0].kind is Kind.SUM:
        # These brackets may be those that a sum needs as a factor, as in `E (x - m)(x - m)^T` and `E (X - m)^2`.
        if length > 1 and (is_transposed(first) or is_transposed(rest[1]) or rest[1].base.text == "()"):
            return [joined(Kind.PRODUCT, rest[:length])], EMPTY, length
        if first.above.kind is Kind.NUMBER:
            options = [_OPERAND, _RESULT]
            if attempt.pick("power after E", options, f"the superscript after {operator.base.latex}") == _OPERAND:
                return [first], EMPTY, 1
    return first.base.parts, first, 1


def _reach(rest: Sequence[Node]) -> int:
    """Without brackets, an expectation ends at a slash or at the next one."""
    for place in range(1, len(rest)):
        after = rest[place + 1] if place + 1 < len(rest) else EMPTY
        is_another = operator_of(rest[place], after) not in ("", "indicator")
        if rest[place].kind is Kind.SLASH or (is_another and not _is_prefix(rest[place - 1], rest[place])):
            return place - (rest[place - 1].kind is Kind.TIMES)
    return len(rest)


def _is_prefix(factor: Node, after: Node) -> bool:
    return factor.base.kind is Kind.WORD or bool(operator_of(factor, after))


def _event(attempt: Attempt, written: Node) -> Term:
    """A relation, a named event, or what unions, intersections and complements make of those."""
    if written.kind is Kind.FENCE and written.text in CALL_BRACKETS and len(written.parts) == 1:
        return _event(attempt, written.parts[0])
    if written.kind is Kind.INFIX and written.text in CONNECTIVES:
        left, right = (_event(attempt, part) for part in written.parts)
        return node(CONNECTIVES[written.text], left, node("not", right) if written.text == r"\setminus" else right)
    if inner := without_complement(written):
        return node("not", _event(attempt, inner))
    if is_event(written):
        return attempt.value(written, "statement")
    if not is_named_event(written) or indices_in(attempt, written):
        raise Unreadable(Why.BEYOND, f"the event {written.latex} is no relation")
    name = f"event_{name_of(written)}"
    attempt.spellings.setdefault(name, written.latex)
    attempt.caveats[f"{written.latex} is taken for any event"] = None
    return node("gt", var(name, ONE, ONE), ZERO)


def _averaged(
    attempt: Attempt, name: str, operator: Node, operands: Sequence[Node], conditions: Sequence[Node]
) -> Term:
    below = operator.below
    if name == "expectation" and not conditions and (special := _over_one_letter(attempt, below, operands[0])):
        return special
    values = [_event(attempt, x) if name == "probability" else attempt.value(x) for x in operands]
    is_of_named = name == "probability" and not is_event(operands[0])
    if len(conditions) == 1 and (
        is_event(conditions[0]) or (is_of_named and conditions[0].base.text not in FILTRATIONS)
    ):
        return _given_an_event(attempt, name, values[0], conditions[0])
    known = _known(attempt, conditions) if conditions else _known_from_subscript(attempt, below)
    if name == "variance" and not is_scalar(values[0]):
        name = "covariance_of"
    if name == "covariance_of":
        values = [values[0], values[-1]]
    return attempt.make(name, *[bind(OUTCOME, value) for value in values], known)


def _over_one_letter(attempt: Attempt, below: Node, integrand: Node) -> Term | None:
    """The mean over an index that is drawn, or the expectation over a letter whose normal law is written out."""
    letter, law = below.parts if below.kind is Kind.RELATION and below.text in (r"\sim", r"\in") else (below, EMPTY)
    meanings = [attempt.problem.by_name.get(name_of(part) or "") for part in integrand.walk()]
    letters = integrand.letters.union(*[meaning.definition.right.letters for meaning in meanings if meaning])
    if letter.is_letter(*_SAMPLE_INDICES) and letter.text not in attempt.bound and letter.text in letters:
        ends = range_of(law)
        if law is not EMPTY and (ends is None or ends[1] is EMPTY):
            raise Unreadable(Why.BEYOND, f"{letter.latex} is drawn from {law.latex}")
        if ends is None:
            attempt.caveats[f"{letter.latex} is taken to be drawn uniformly"] = None
        low, high = map(attempt.integer, ends) if ends else (None, None)
        index = bound_index(attempt, letter.text, low, high)
        with attempt.binding({letter.text: index}):
            return attempt.make("mean", bind(index, attempt.value(integrand)))
    if not _is_normal(law) or (variable := attempt.value(letter)).op != "var":
        return None
    parameters = _parameters(attempt, variable, law.parts[1].parts[-2:])
    return attempt.make("expect", bind(variable, attempt.value(integrand)), *parameters)


def _given_an_event(attempt: Attempt, name: str, value: Term, condition: Node) -> Term:
    if name not in ("expectation", "probability") or condition.text == "=":
        raise Unreadable(Why.BEYOND, f"it is conditional on {condition.latex}")
    event = _event(attempt, condition)
    both = node("and", value, event) if name == "probability" else node("indicator", event) * value
    return quotient(
        attempt, node(name, bind(OUTCOME, both), NOTHING), node("probability", bind(OUTCOME, event), NOTHING)
    )


def _known(attempt: Attempt, conditions: Sequence[Node]) -> Term:
    """After the bar. `x_0, ..., x_t` is all members up to the last."""
    sources: dict[Term, Term] = {}
    has_dots = any(item.is_word(DOTS) for item in conditions)
    for item in conditions:
        if not item.is_word(DOTS):
            for source in _sources(attempt, item, has_dots):
                collection = source.args[0] if source.op == "upto" else source
                earlier = sources.get(collection)
                is_falling = earlier is not None and source.args[1].op == "number" and source.op == "upto"
                sources[collection] = earlier if earlier is not None and is_falling else source
    return knowing(OUTCOME, *sources.values())


def _sources(attempt: Attempt, written: Node, is_all_up_to_it: bool) -> list[Term]:
    below, history = written.below, attempt.problem.known.history
    if below is not EMPTY and (written.base.text in FILTRATIONS or key_of(written) in history):
        return _history(attempt, key_of(written), attempt.integer(below))
    if below.text == ":" and below.parts or below.kind is Kind.FENCE and below.text == "[]":  # `x_{1:t}`, `x_{[t]}`
        return [_up_to(attempt, f"{stem_of(written)}_", attempt.integer(below.parts[-1]))]
    name, declared = name_of(written), attempt.problem.known.declared
    if written.kind is Kind.LETTER and f"{name}_" in declared and name not in declared:
        return [member(attempt, f"{name}_", ONE).args[0]]
    letter = head_of(attempt, written).letter if name_of(written.base) else written
    if is_all_up_to_it and name_of(letter) and len(positions := positions_of(letter)) == 1:
        return [_up_to(attempt, key_of(letter), attempt.integer(positions[0]))]
    return [_source(attempt, written)]


def _source(attempt: Attempt, written: Node) -> Term:
    term = attempt.value(written)
    if term.op not in ("var", "member") or owner(term).op == "chain":
        raise Unreadable(Why.BEYOND, f"{written.latex} stands where a random letter is needed")
    return term


def _up_to(attempt: Attempt, key: str, position: Term) -> Term:
    collection = member(attempt, key, position).args[0]
    if collection.op != "sequence":
        raise Unreadable(Why.BEYOND, "it is conditional on the layers of a chain")
    return node("upto", collection, position)


def _history(attempt: Attempt, key: str, position: Term) -> list[Term]:
    """What is known at that step."""
    step, *members = attempt.problem.known.history.get(key) or [EMPTY]
    if not members:
        past = attempt.remembered(f"[{PAST}]", lambda: node("sequence", attempt.unknown(), ONE, ONE, data=PAST))
        attempt.ranges.members.append((past, position))
        return [attempt.make("upto", past, position)]
    with attempt.binding({step.text: position}):
        return [source for written in members for source in _sources(attempt, written, True)]


def _known_from_subscript(attempt: Attempt, below: Node) -> Term:
    """`E_t` is conditional on the past. `E_x` is conditional on all but x, which `jointly` marks for `randomness`."""
    if below is EMPTY:
        return NOTHING
    if attempt.problem.is_position(below) and below.letters.isdisjoint(_SAMPLE_INDICES):
        return knowing(OUTCOME, *_history(attempt, _OF_EXPECTATIONS, attempt.integer(below)))
    if below.base.text in FILTRATIONS and below.below is not EMPTY:
        return _known(attempt, [below])
    named: list[Term] = []
    for item in below.items:
        letters, law = item.parts if item.kind is Kind.RELATION and item.text == r"\sim" else (item, EMPTY)
        if letters.kind is Kind.FENCE and letters.text == "()":
            letters = joined(Kind.LIST, letters.parts)
        is_a_law = not all(name_of(x) and _occurs(attempt, x) for x in letters.items)
        _require_one_law(attempt, "" if is_a_law else letters.outline, item if is_a_law else law)
        for letter in () if is_a_law else letters.items:
            named += _drawn_in(attempt, letter)
    return knowing(OUTCOME, jointly(*named)) if named else NOTHING


def _drawn_in(attempt: Attempt, letter: Node) -> list[Term]:
    """The letter in the subscript of an expectation, or those that its definition makes it of."""
    term = attempt.value(letter)
    if term.op in ("var", "member"):
        return [_source(attempt, letter)]
    attempt.caveats[f"all that {letter.latex} is made of is taken to be averaged over"] = None
    letters = sorted((x for x in term.free if x.op == "var" and not is_scalar(x)), key=lambda x: x.data)
    return letters or [_source(attempt, letter)]


def _occurs(attempt: Attempt, letter: Node) -> bool:
    key, survey = key_of(letter), attempt.problem.survey
    return key in survey.uncalled or letter.base.text in attempt.problem.drawn_labels


def _require_one_law(attempt: Attempt, letters: str, law: Node) -> None:
    """A claim has one joint distribution, so `E_p` and `E_q` cannot both be its expectation."""
    if law is not EMPTY and attempt.laws.setdefault(letters, law).outline != law.outline:
        raise Unreadable(Why.BEYOND, f"it has expectations under both {attempt.laws[letters].latex} and {law.latex}")


def _is_normal(law: Node) -> bool:
    is_call = len(law.factors) == 2 and law.parts[0].base.text in NORMAL and law.parts[1].text in ("()", "[]")
    return is_call and len(law.parts[1].parts) in (2, 3)


def _parameters(attempt: Attempt, value: Term, written: Sequence[Node], definiteness: str = "psd") -> tuple[Term, Term]:
    """The mean and the covariance. A scalar for that of a vector is a multiple of the identity."""
    mean, covariance = map(attempt.value, written)
    if is_scalar(covariance) and not is_scalar(value):
        identity = node("eye", rows(value))
        covariance = identity if covariance is ONE else covariance * identity
    if covariance.op == "var" and not is_scalar(covariance):
        attempt.assumed[node(definiteness, covariance)] = None
    return like(mean, value), covariance


def normal_law(attempt: Attempt, left: Node, law: Node) -> Term:
    r"""`x \sim N(m, C)`."""
    if not _is_normal(law):
        raise Unreadable(Why.BEYOND, "it is a distribution other than the normal one")
    return stated_law(attempt, "gaussian", [left, *law.parts[1].parts[-2:]])


def stated_law(attempt: Attempt, name: str, arguments: Sequence[Node]) -> Term:
    """One of `LAWS`."""
    attempt.mentions_chance = True
    if name == "independent" and len(arguments) > 1 and not any(x.is_word(DOTS) for x in arguments):
        return node(name, *[_together(attempt, written) for written in arguments])
    if name in ("independent", "independent_members", "iid"):
        key = f"{stem_of(arguments[0])}_"
        return node("iid" if name == "iid" else "independent_members", member(attempt, key, ONE).args[0])
    value = attempt.value(arguments[0])
    if len(arguments) == 1:
        return node("rademacher" if name == "rademacher" else "standard_normal", bind(OUTCOME, value))
    return attempt.make("gaussian", bind(OUTCOME, value), *_parameters(attempt, value, arguments[1:]))


def _together(attempt: Attempt, written: Node) -> Term:
    """One source, or several in brackets."""
    items = written.parts if written.kind is Kind.FENCE else [written]
    sources = [source for item in items for source in _sources(attempt, item, False)]
    return jointly(*sources) if len(sources) > 1 else sources[0]


def normal_density(attempt: Attempt, brackets: Node) -> Term | None:
    """Of `N(x; m, C)` or `N(x | m, C)`."""
    parts = brackets.parts
    if len(parts) == 1 and parts[0].text == r"\mid":
        parts = (parts[0].parts[0], *parts[0].parts[1].items)
    if len(parts) != 3:
        return None
    point = attempt.value(parts[0])
    return attempt.make("normal_density", point, *_parameters(attempt, point, parts[1:], "pd"))


def divergence(attempt: Attempt, brackets: Node) -> Term:
    """Of Kullback and Leibler, between two normal laws, two vectors of probabilities, or two coins."""
    parts = brackets.parts[0].parts if len(brackets.parts) == 1 and brackets.parts[0].parts else brackets.parts
    if len(parts) != 2 or (len(brackets.parts) == 1 and brackets.parts[0].kind is not Kind.RELATION):
        raise Unreadable(Why.BEYOND, f"the divergence in {brackets.latex} has no two arguments")
    if all(map(_is_normal, parts)):
        return _between_normals(attempt, *[law.parts[1].parts[-2:] for law in parts])
    if any(len(part.factors) == 2 and name_of(part.parts[0]) and part.parts[1].kind is Kind.FENCE for part in parts):
        raise Unreadable(Why.BEYOND, "it has a divergence between densities")
    p, q = map(attempt.value, parts)
    if is_scalar(p) and is_scalar(q):
        return p * node("log", p / q) + (1 - p) * node("log", (1 - p) / (1 - q))
    attempt.assumed |= {node("distribution", x): None for x in (p, q) if x.op == "var"}
    return attempt.make("kl", p, q)


def _between_normals(attempt: Attempt, first: Sequence[Node], second: Sequence[Node]) -> Term:
    sides = [side for law in (first, second) for side in map(attempt.value, law) if not is_scalar(side)]
    x = node("var", rows(sides[0]) if sides else ONE, ONE, data=attempt.unique("x"))
    own, other = (_parameters(attempt, x, law, "pd") for law in (first, second))
    p, q = (node("log", attempt.make("normal_density", x, *law)) for law in (own, other))
    return attempt.make("expect", bind(x, p - q), *own)
