"""The value of each kind of expression."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from proofcheck.core.meaning.structure import block
from proofcheck.core.signature import columns, is_scalar, rows, shape
from proofcheck.core.terms import ONE, SYMBOLS, ZERO, Term, node, number, subterms
from proofcheck.language.inference.searching import LAST_RESORT
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.calculus import evaluated_at, is_derivative
from proofcheck.language.latex.formulas.elementary import binomial
from proofcheck.language.latex.formulas.extremes import is_extreme
from proofcheck.language.latex.formulas.indexed import listed, runs_over_index
from proofcheck.language.latex.formulas.letters import layers
from proofcheck.language.latex.formulas.names import is_capital
from proofcheck.language.latex.formulas.notations import CALL_BRACKETS, matches, notations_for
from proofcheck.language.latex.formulas.operations import Candidate, by_notation, like, power, quotient
from proofcheck.language.latex.formulas.products import product_value
from proofcheck.language.latex.formulas.survey import is_transposed, running_letters
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, memoised

_WIDE_SUM = 24
"""From so many summands on, a sum is one node, and does not nest."""
_LARGEST_GRID = 400
_WIDE_SPACE = re.compile(r"~|\\[ ;:]|\\q?quad")
_TOTAL = frozenset(
    [*SYMBOLS, "number", "add", "neg", "mul", "matmul", "transpose", "member", "entry", "abs", "sign", "exp", "inner"]
) | {"fro", "power"}


def expression_value(attempt: Attempt, written: Node) -> Term:
    match written.kind:
        case Kind.SUM:
            return _sum(attempt, written.parts)
        case Kind.NEGATED:
            return -attempt.value(written.parts[0])
        case Kind.FENCE if written.text in CALL_BRACKETS:
            if len(written.parts) != 1:
                return _tuple(attempt, written)
            if _are_set_apart(written) and attempt.pick("spaced", ["blocks", "factors"], "[A B]") == "blocks":
                return _grid(attempt, [written.parts[0].parts])
            return attempt.value(written.parts[0], "matrix|subspace|statement")
        case Kind.FRACTION if not is_derivative(written):
            return quotient(attempt, attempt.value(written.parts[0]), attempt.scalar(written.parts[1]))
        case Kind.ROOT if written.parts[1] is not EMPTY:
            degree = attempt.scalar(written.parts[1])
            return power(attempt, attempt.value(written.parts[0]), quotient(attempt, number(Fraction(1)), degree))
        case Kind.BINOMIAL:
            return binomial(attempt, *written.parts)
        case Kind.BRACED:
            return attempt.value(written.parts[0])
        case Kind.GRID:
            return _grid(attempt, [row.parts for row in written.parts])
        case Kind.LAYERS:
            return layers(attempt, *written.parts)
        case Kind.INFIX:
            return _infix(attempt, written)
        case Kind.AT:
            return evaluated_at(attempt, *written.parts)
        case Kind.CASES:
            return _cases(attempt, written)
        case Kind.UNREAD:
            raise Unreadable(Why.BROKEN, written.text)
        case Kind.EMPTY:
            raise Unreadable(Why.BROKEN, "a side or an operand is missing")
        case Kind.LIST | Kind.PLACE:
            raise Unreadable(Why.BEYOND, f"{written.latex} is a list")
    return product_value(attempt, written.factors)


def _are_set_apart(brackets: Node) -> bool:
    r"""Whether it is `[A \quad B]`, whose letters may be the blocks of a row."""
    factors = brackets.parts[0].factors
    if brackets.text != "[]" or len(factors) < 2 or not all(x.base.kind is Kind.LETTER and x.tokens for x in factors):
        return False
    gaps = [(a.tokens[-1].source.text, a.tokens[-1].end, b.tokens[0].start) for a, b in pairwise(factors)]
    return all(_WIDE_SPACE.search(*gap) for gap in gaps)


def _cases(attempt: Attempt, written: Node) -> Term:
    """The first value whose condition holds, or else the last. All are evaluated, so none may be undefined."""
    rows = [row.parts for row in written.parts]
    values = [attempt.value(value) for value, _ in rows]
    is_total = all(x.op in _TOTAL or (x.op == "div" and x.args[1].op == "number") for x in subterms(*values))
    if not rows or not is_total or any(condition is EMPTY for _, condition in rows[:-1]):
        raise Unreadable(Why.BEYOND, "it has cases within a value")
    if rows[-1][1] is not EMPTY:
        attempt.caveats["its last case is taken to hold wherever no other does"] = None
    model = next((value for value in values if value is not ZERO), ZERO)
    total = like(values[-1], model)
    for value, (_, condition) in reversed(list(zip(values[:-1], rows, strict=False))):
        holds = attempt.make("indicator", attempt.value(condition, "statement"))
        total = attempt.make("add", holds * like(value, model), (1 - holds) * total)
    return total


def _tuple(attempt: Attempt, written: Node) -> Term:
    """`(a, b)` is a column, and `[a, b]` a row of blocks, which may be a column too."""
    if written.text == "{}" or not written.parts:
        raise Unreadable(Why.BEYOND, f"{written.latex} is a set")
    first, last = written.parts[0].base, written.parts[-1].base
    are_blocks = first.kind is Kind.LETTER and is_capital(first.text) and first.text == last.text  # `[V_1, V_2]`
    are_blocks = are_blocks or any(is_transposed(x) and x.base is written for x in attempt.problem.formula.walk())
    if len(written.parts) == 2 and Kind.NUMBER not in (first.kind, last.kind) and not are_blocks:
        raise Unreadable(Why.UNRESOLVED, f"{written.latex} may be a pair, an interval or an inner product")
    options = ["a row", "a column"]
    is_row = attempt.pick("tuple", options, "a list in brackets") == options[0]
    return _grid(attempt, [written.parts] if is_row else [[part] for part in written.parts])


def _sum(attempt: Attempt, summands: Sequence[Node]) -> Term:
    terms = [attempt.value(summand) for summand in _regrouped(attempt, summands)]
    terms = [term for term in terms if term is not ZERO] or [ZERO]
    model = next((term for term in terms if not is_scalar(term)), None)
    if model is not None:
        terms = [spread(attempt, term, model) if is_scalar(term) else term for term in terms]
    if len(terms) >= _WIDE_SUM:
        return attempt.make("add", *terms)
    total = terms[0]
    for term in terms[1:]:
        total = attempt.make("add", total, term)
    return total


def spread(attempt: Attempt, scalar: Term, model: Term) -> Term:
    """A scalar beside a matrix, as a last resort: times the identity, or in each entry of a vector."""
    options = ["a slip", "every entry"] if ONE in shape(model) else ["a slip", "the diagonal", "every entry"]
    picked = attempt.pick(("spread", len(options)), options, price=LAST_RESORT)
    if picked == "a slip":
        return scalar
    pattern = node("eye", rows(model)) if picked == "the diagonal" else node("ones", *shape(model))
    return pattern if scalar is ONE else scalar * pattern


def _regrouped(attempt: Attempt, summands: Sequence[Node]) -> Sequence[Node]:
    r"""In `\sum_i a_i + b_i`, the sum reaches as far as its index does."""
    for place, summand in enumerate(summands[:-1]):
        is_negated = summand.kind is Kind.NEGATED
        factors = (summand.parts[0] if is_negated else summand).factors
        start = next((k for k, factor in enumerate(factors) if runs_over_index(factor) or is_extreme(factor)), None)
        if start is None or start + 1 == len(factors):
            continue
        letters = set(running_letters(factors[start])) - attempt.bound.keys()
        is_of_values = is_extreme(factors[start])
        loose = [k for k in range(place + 1, len(summands)) if not letters.isdisjoint(_free_letters(summands[k]))]
        options = ["taking in the next summands", "one summand"]
        if not loose:  # As in `\sum_k f(x_k) - f(x^*)`.
            following = summands[place + 1]
            if (
                is_of_values
                or following.kind is not Kind.NEGATED
                or any(map(runs_over_index, following.parts[0].factors))
            ):
                continue
            loose, options = [place + 1], options[::-1]
        if attempt.pick(("reach of a sum", *options), options, "the reach of a sum") != "one summand":
            body = joined(Kind.SUM, [joined(Kind.PRODUCT, factors[start + 1 :]), *summands[place + 1 : loose[-1] + 1]])
            whole = joined(Kind.PRODUCT, [*factors[: start + 1], Node(Kind.FENCE, "[]", (body,), body.tokens)])
            whole = Node(Kind.NEGATED, "", (whole,), whole.tokens) if is_negated else whole
            return [*summands[:place], whole, *_regrouped(attempt, summands[loose[-1] + 1 :])]
    return summands


@memoised
def _free_letters(written: Node) -> frozenset[str]:
    bound = [
        letter
        for part in written.walk()
        if runs_over_index(part) or is_extreme(part)
        for letter in running_letters(part)
    ]
    return written.letters.difference(bound)


def _infix(attempt: Attempt, written: Node) -> Term:
    r"""`A x \odot y` is `(A x) \odot y`, or `A (x \odot y)`."""
    left, right = written.parts
    is_long = any(sum(factor.base.kind is not Kind.NUMBER for factor in part.factors) > 1 for part in written.parts)
    options = ["whole products", "the nearest factors"]
    if is_long and attempt.pick(("infix", written.text), options, f"the operands of {written.text}") != options[0]:
        near = Node(Kind.INFIX, written.text, (left.factors[-1], right.factors[0]))
        return product_value(attempt, [*left.factors[:-1], near, *right.factors[1:]])
    candidates = matching(written)
    if not candidates:
        raise Unreadable(Why.BEYOND, f"no operation is written as {written.text}")
    term = by_notation(attempt, candidates, written.text)
    if term.op == "kron" and all(columns(x) is ONE and not is_scalar(x) for x in term.args):
        products = ["the Kronecker product", "the outer product"]
        if attempt.pick("tensor of vectors", products, r"\otimes between vectors") == products[1]:
            return attempt.make("matmul", term.args[0], term.args[1].T)
    return term


def matching(written: Node) -> list[Candidate]:
    """The operations whose whole notation it is."""
    tried: list[Candidate] = [(notation, {}) for notation in notations_for(written)]
    return [(notation, found) for notation, found in tried if matches(notation.pattern, written, found)]


def _grid(attempt: Attempt, lines: Sequence[Sequence[Node]]) -> Term:
    is_column = all(len(line) == 1 for line in lines)
    items = [line[0] for line in lines] if is_column else lines[0] if len(lines) == 1 else ()
    if whole := listed(attempt, items, is_column):
        return whole
    width = max(map(len, lines), default=0)
    if not 0 < width * len(lines) <= _LARGEST_GRID:
        raise Unreadable(Why.BEYOND, f"a matrix has no blocks, or more than {_LARGEST_GRID}")
    padded = [[*line, *[EMPTY] * (width - len(line))] for line in lines]
    cells = [[ZERO if cell is EMPTY else attempt.value(cell) for cell in line] for line in padded]
    are_numbers = all(is_scalar(cell) for line in cells for cell in line)

    def common(blocks: Sequence[Term], side: int) -> Term:
        sizes = [shape(cell)[side] for cell in blocks if cell is not ZERO]
        if not all(attempt.solution.require(sizes[0], size) for size in sizes):
            attempt.misfit(lambda: "the blocks of a matrix do not fit together")
        return sizes[0] if sizes else ONE if are_numbers else attempt.unknown()

    heights = [common(line, 0) for line in cells]
    widths = [common(column, 1) for column in zip(*cells, strict=True)]
    for line, height in zip(cells, heights, strict=True):
        for place, cell in enumerate(line):
            if cell is ZERO and not (height is widths[place] is ONE):
                line[place] = node("zeros", height, widths[place])
    return block(*cells)
