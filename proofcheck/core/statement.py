"""The statement of a stored certificate as text. The file may be anyone's, so the text must leave nothing out."""

import re
from collections import Counter

from proofcheck.core.conditions import domain_of
from proofcheck.core.lowering import Sequent, completed
from proofcheck.core.printing import Printer, places
from proofcheck.core.signature import OPS, lower, sort_of
from proofcheck.core.symbols import OUTCOME, is_random, kind_of
from proofcheck.core.terms import ONE, SYMBOLS, Rejected, Term, free_symbols, require, subterms

# Each derivative may double the size of a term.
_MOST_NODES, _HIGHEST_ORDER_IN_ALL = 20_000, 16
_PLAIN_NAME = re.compile(r"[A-Za-z_Α-Ωα-ω][A-Za-z0-9_Α-Ωα-ω]*'*(\.width)?")
_LATIN_TWINS = str.maketrans("αβγεηικμνορςστυχωΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aByenikuvopcotuxwABEZHIKMNOPTYX")


class _WholePrinter(Printer):
    """Hides no argument, and spells out in escapes each name that could be taken for another or for syntax."""

    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self._looks = Counter(name.removesuffix(".width").translate(_LATIN_TWINS) for name in set(names))

    def name(self, name: str) -> str:
        is_distinct = name.isascii() or self._looks[name.removesuffix(".width").translate(_LATIN_TWINS)] == 1
        return name if _PLAIN_NAME.fullmatch(name) and is_distinct and name not in OPS else ascii(name)

    def template(self, term: Term) -> str:
        template = super().template(term)
        # A sum writes a negative number out, and a derivative leaves out a direction or an order of 1.
        omitted = [arg for k, arg in enumerate(term.args) if not re.search(rf"<{k}\b", template)]
        omitted = [arg for arg in omitted if not _goes_without_saying(term, arg)]
        shown = all(arg is ONE or (term.op, arg.op) == ("add", "number") for arg in omitted)
        return template if shown or OPS[term.op].internal or term.op == "path" else f"{term.op}({places(term)})"

    def declaration(self, symbol: Term) -> str:
        kind = kind_of(symbol)
        return f"{kind.declared}({self(symbol)}{self.fill(kind.declaration(symbol), symbol)[0]})"

    def elided(self) -> str:
        raise Rejected("its statement is too long to print whole")


def _goes_without_saying(term: Term, arg: Term) -> bool:
    """The one outcome, that nothing is known, and the second vector of `Cov(x)`."""
    return arg is OUTCOME or arg.op == "nothing" or (term.op == "covariance_of" and arg is term.args[0])


def statement_text(goal: Sequent) -> str:
    """The claim, its symbols and its side conditions. Rejects a well-sorted claim that no user could have written."""
    parts = list(subterms(goal.statement, *goal.given))
    require(len(parts) <= _MOST_NODES, f"its statement has more than {_MOST_NODES} nodes")
    symbols = [part for part in parts if part.op in SYMBOLS]
    require(len({symbol.data for symbol in symbols}) == len(symbols), "two different symbols have one name")
    require(all(s.data.endswith(".width") for s in symbols if s.op == "widths"), "some widths have another name")
    require(all(symbol is OUTCOME for symbol in symbols if symbol.op == "outcome"), "it has an outcome of its own")
    require(all(sort_of(part) == "statement" for part in (goal.statement, *goal.given)), "it states nothing")
    orders: dict[Term, int] = {}
    for part in parts:
        op = OPS[part.op]
        require(not op.internal, f"its statement has the unknown operation {op.name}")
        require(not op.written or op.written(*part.args), f"{op.name} has arguments that no claim gives it")
        orders[part] = max([orders[arg] for arg in part.args], default=0) + (op.order(*part.args) if op.order else 0)
        require(orders[part] <= _HIGHEST_ORDER_IN_ALL, f"its derivatives nest beyond order {_HIGHEST_ORDER_IN_ALL}")
    text = _WholePrinter([symbol.data.removesuffix(".width") for symbol in symbols])
    lines = [text(goal.statement), *[f"given {text(hypothesis)}" for hypothesis in goal.given]]
    free = free_symbols(goal.statement, *goal.given)
    for label, chosen in (("for all", free), ("with the bound symbols", [s for s in symbols if s not in free])):
        declared = [text.declaration(symbol) for symbol in chosen if symbol.op not in ("widths", "outcome")]
        if declared:
            lines.append(f"{label} {', '.join(declared)}")
    if any(map(is_random, symbols)):
        lines.append("almost surely, for every distribution under which its expectations converge absolutely")
    # These are a courtesy, and may be cut short: "every term is defined" is the whole of it.
    plain = Printer({symbol: text(symbol) for symbol in symbols})
    conclusion, _ = completed(lower(goal.statement), [lower(hypothesis) for hypothesis in goal.given])
    conditions = [f"  {plain(condition)}" for condition in domain_of(conclusion)]
    return "\n".join([*lines, f"wherever every term is defined{':' if conditions else ''}", *conditions])
