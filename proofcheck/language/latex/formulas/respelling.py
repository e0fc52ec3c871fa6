"""Habits of writing that the parser gives their usual form, so that nothing later need know of them."""

from __future__ import annotations

from proofcheck.language.latex.formulas import vocabulary as tex
from proofcheck.language.latex.formulas.syntax import EMPTY, LONGEST_PRODUCT, Kind, Node, is_step_from, joined

_AS_BOUNDS, _REAL_TIMES = {"min": "inf", "max": "sup"}, ({"s"}, {"t"}, {"tau"})
_STEPS_OF_GRADIENTS = ({"k"}, {"s"}, {"t"}, {"tau"})
_PRIMED_INDICES = ("i", "j", "k", "l", "t")
_SAMPLE_STEPS = ("k", "n", "t")
_PANELS = (["i", "t"], ["j", "t"], ["i", "j"], ["i", "k"])
_TYPED_AS_LETTERS = {"Sigma": r"\sum", "Pi": r"\prod"}
PRIME = r"\prime"
TWO_OR_E = Node(Kind.NUMBER, "2")
"""The base of a plain logarithm in a paper that speaks of base 2."""


def is_sample(letter: Node, brackets: Node) -> bool:
    """Whether the square brackets number the letter, as in `x[k + 1]` and `x[0]`."""
    if letter.kind is not Kind.LETTER or letter.text[0] in "EPV" or letter.text in brackets.letters:
        return False
    if brackets.base.kind is not Kind.FENCE or len(brackets.base.parts) != 1 or brackets.below is not EMPTY:
        return False
    position = brackets.base.parts[0]
    return position.kind is Kind.NUMBER or position.is_letter(*_SAMPLE_STEPS) or is_step_from(position, *_SAMPLE_STEPS)


def with_real_times(factors: list[Node]) -> list[Node]:
    r"""`\min_{t > 0} a/t` runs over real numbers, as an infimum does, since its t numbers nothing."""
    for place, operator in enumerate(factors[:-1] if len(factors) <= LONGEST_PRODUCT else ()):
        if operator.base.text not in _AS_BOUNDS or operator.above is not EMPTY:
            continue
        letters = operator.below.letters
        scripts = [part.below for factor in factors[place + 1 :] for part in factor.walk()]
        scripts += [part.above for factor in factors[place + 1 :] for part in factor.walk() if part.base.text != "e"]
        is_listed = any(part.is_word(tex.DOTS) for part in operator.below.walk())
        if letters in _REAL_TIMES and not is_listed and all(letters.isdisjoint(x.letters) for x in scripts):
            word = Node(Kind.WORD, _AS_BOUNDS[operator.base.text], (), operator.base.tokens)
            factors[place] = Node(Kind.SCRIPTED, "", (word, operator.below, EMPTY), operator.tokens)
    return factors


def with_named_gradients(factors: list[Node]) -> list[Node]:
    r"""`\nabla_t` is the name of a gradient where it is transposed, or where nothing follows it."""
    for place, factor in enumerate(factors):
        is_numbered = factor.base.text == r"\nabla" and factor.below.letters in _STEPS_OF_GRADIENTS
        if is_numbered and (place + 1 == len(factors) or factor.above.text in (r"\top", "T")):
            letter = Node(Kind.LETTER, "nabla", (), factor.base.tokens)
            factors[place] = Node(Kind.SCRIPTED, "", (letter, factor.below, factor.above), factor.tokens)
    return factors


def named_gradient(nabla: Node, function: Node) -> Node:
    r"""`\nabla f_k` as one letter."""
    letter = Node(Kind.LETTER, f"nabla_{function.base.text}", (), nabla.tokens + function.base.tokens)
    parts = (letter, function.below, function.above)
    return Node(Kind.SCRIPTED, "", parts, nabla.tokens + function.tokens) if function.base is not function else letter


def as_position(superscript: Node) -> Node:
    """`(k)` for the `k` of `x^k`."""
    memo = superscript.memo
    position: Node = memo.setdefault(as_position, Node(Kind.FENCE, "()", superscript.items, superscript.tokens))
    return position


def usual_scripts(base: Node, below: Node, above: Node) -> list[Node]:
    r"""`\Sigma_{i=1}^n` is a sum. Nobody raises a small letter to the power 0, or anything to a list or to pi."""
    if base.kind is not Kind.LETTER:
        return [base, below, above]
    if base.text in _TYPED_AS_LETTERS and below.text in ("=", r"\in") and below.parts[0].kind is Kind.LETTER:
        return [Node(Kind.WORD, _TYPED_AS_LETTERS[base.text], (), base.tokens), below, above]
    if below.kind is Kind.SUM and [x.text for x in below.parts[0].factors] in _PANELS:  # As in `y_{it-1}`.
        unit, time = below.parts[0].parts
        below = Node(Kind.LIST, "", (unit, joined(Kind.SUM, [time, *below.parts[1:]])), below.tokens)
    is_start = above.text == "0" and base.text[0].islower() and base.text != "e"
    is_policy = above.base.kind is Kind.LETTER and above.base.text.split("_")[0] == "pi" and base.text != "e"
    is_list = above.kind is Kind.LIST and not base.text.endswith(("_bb", "_cal"))
    return [base, below, as_position(above) if is_start or is_policy or is_list else above]


def with_primed_indices(script: Node) -> Node:
    """In a subscript, `k'` is one letter."""
    if script.base.text in _PRIMED_INDICES and script.above.text == PRIME and script.below is EMPTY:
        return Node(Kind.LETTER, f"{script.base.text}_prime", (), script.tokens)
    parts = tuple(map(with_primed_indices, script.parts))
    return script if parts == script.parts else Node(script.kind, script.text, parts, script.tokens)
