"""Why a claim is malformed, and the hypothesis that would mend it."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from numpy.random import Generator

from proofcheck.budgets.evidence import Coverage
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.lowering import Reshaped, resized
from proofcheck.core.meaning.logic import eq, ge, le
from proofcheck.core.printing import text
from proofcheck.core.signature import lower
from proofcheck.core.sizes import canonical, is_size, size_polynomial
from proofcheck.core.terms import Term, free_symbols, node, number
from proofcheck.ops.sizes import Sizes
from proofcheck.search.evidence.definedness import for_every_index
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.sampling.sizes import Pick, SizeSpace, landmarks
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.shapes import Misfit, may_misfit, misfit, shifting_symbol


class Malformation(NamedTuple):
    cause: str
    advice: str = ""
    mend: Term | None = None
    """A hypothesis to add."""
    editable: bool = True
    """Whether a small edit of the statement might mend it."""

    @property
    def message(self) -> str:
        return f"{self.cause}; {self.advice}" if self.advice else self.cause


def malformation(goal: Goal, cause: str, mend: Term | None) -> Malformation:
    """The cause, with what to do about it if the mend can be written as a hypothesis."""
    known = free_symbols(goal.statement, *goal.given)
    hypothesis = for_every_index(mend, known) if mend is not None and mend.free else None
    if mend is None or hypothesis is None:
        return Malformation(cause)
    if hypothesis is not mend and about_sizes(mend) and mend.op != "eq":
        innermost = [symbol for symbol in free_symbols(mend) if symbol not in known][-1]
        return Malformation(cause, f"narrow the range of {innermost.data} so that {text(mend)}")
    return Malformation(cause, f"add the hypothesis {text(hypothesis)} if that is what is meant", hypothesis)


def _at(sizes: Sizes, *terms: Term) -> str:
    names = [symbol.data for symbol in free_symbols(*terms) if symbol.data in sizes]
    return f" at {', '.join(f'{name} = {sizes[name]}' for name in names)}" if names else ""


def misshapen(goal: Goal, rng: Generator) -> Malformation | None:
    """Sizes that the hypotheses allow and at which some part does not fit."""
    try:
        written = [resized(part) for part in (goal.statement, *goal.given)]
    except Reshaped as error:
        return Malformation(str(error), editable=False)
    if shifting := shifting_symbol(*written):
        symbol, index = (part.data for part in shifting)
        cause = f"the shape of {symbol} depends on {index}, which a sum or for_all binds"
        return Malformation(cause, "use a Family or a Chain")
    has_widths = any(side.op == "width" for symbol in free_symbols(*written) for side in symbol.args)
    if not (has_widths or any(map(may_misfit, written))):
        return None
    conditions = [part for hypothesis in written[1:] for part in conjuncts(_opened(hypothesis)) if about_sizes(part)]
    space = SizeSpace(free_symbols(*written), conditions, rng)
    for pick in _picks(space, written):
        sizes = space.near(pick)
        if space.shapeless:
            symbol, where = space.shapeless
            cause = f"the shape of {symbol.data} names a width beyond its chain{_at(where, symbol)}"
            return Malformation(cause, "narrow the index")
        if sizes is not None and (found := next(filter(None, (misfit(term, sizes) for term in written)), None)):
            return _of_misfit(goal, found)
    return None


def _picks(space: SizeSpace, written: list[Term]) -> list[Pick]:
    """The usual sizes, and some up to each large number that the claim mentions."""
    if space.is_fixed:
        return [next(space.picks())]
    large = [space.between(1, size) for size in landmarks(*written) for _ in range(Coverage.SHAPES_AT_A_LANDMARK)]
    return [*islice(space.picks(), Coverage.SHAPES), *large]


def _of_misfit(goal: Goal, found: Misfit) -> Malformation:
    if not (is_size(found.left) and is_size(found.right)):
        return Malformation(f"{text(found.term)} swaps chains of unrelated widths", "declare one with like=")
    if found.term.op == "bind":
        return Malformation(str(found))
    pair = sorted((found.left, found.right), key=lambda side: (side.op == "number", text(side)))
    return malformation(goal, str(found), eq(*pair) if canonical(pair[0] - pair[1]).free else None)


def _opened(hypothesis: Term) -> Term:
    """A user's own operation may hold conditions on sizes. It can be lowered only if its shapes fit."""
    is_compound = hypothesis.op in ("named_statement", "steps")
    return lower(hypothesis) if is_compound and not may_misfit(hypothesis) else hypothesis


def found_malformation(goal: Goal, findings: Findings) -> Malformation | None:
    """What the search came upon at an instance that meets the hypotheses."""
    if findings.equal_sizes:
        first, second = (size_named(goal, name) for name in findings.equal_sizes)
        cause = f"the statement is defined only where the free sizes {text(first)} and {text(second)} are equal"
        return malformation(goal, cause, eq(first, second))
    if findings.malformed is None:
        return None
    term, condition, sizes = findings.malformed[1].cause
    if isinstance(condition, str):
        return Malformation(f"{text(term)} needs {condition}{_at(sizes, term)}", "narrow the range of its index")
    if condition.op == "le":
        low, high = map(canonical, condition.args)
        offset = size_polynomial(high).get((), 0)
        mend = ge(canonical(high - offset), canonical(low - offset)) if low.op == "number" else le(low, high)
        return malformation(goal, f"an index of {text(term)} is out of range{_at(sizes, condition)}", mend)
    if term.op == "symmetric_change":
        return Malformation(
            "a function of symmetric matrices is differentiated in a direction that is not symmetric",
            "write grad(f, X, symmetric=True), or add the hypothesis symmetric(Z) for the direction Z of a diff",
        )
    if term.op == "any_power":
        condition = condition.args[0]  # Its other way out is an exponent that is an integer.
    matrix = text(condition.args[0])
    return malformation(
        goal, f"{text(term)} needs a symmetric matrix, and the hypotheses allow {matrix} not to be", condition
    )


def size_named(goal: Goal, name: str) -> Term:
    """From its name in an instance, such as `n` or `W.width(2)`."""
    stem, _, layer = name.rpartition("(")
    symbols = {symbol.data: symbol for symbol in goal.symbols}
    return symbols[name] if name in symbols else node("width", symbols[stem], number(int(layer[:-1])))
