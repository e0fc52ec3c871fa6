"""The statement of a stored certificate as text. The file may be anyone's, so the text must leave nothing out."""

from __future__ import annotations

import re

from proofcheck.kernel.formulas import Rejected, require
from proofcheck.kernel.sizes import is_size
from proofcheck.language.slips import HIGHEST_ORDER
from proofcheck.ops import OPS, lower
from proofcheck.ops.derivatives import degree
from proofcheck.semantics.conditions import side_conditions
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.printing import Printer, places
from proofcheck.terms import ONE, Term, free_symbols, subterms
from proofcheck.terms.node import SYMBOLS

_MOST_NODES, _HIGHEST_ORDER_IN_ALL = 20_000, 16
_PLAIN_NAME = re.compile(r"[^\W\d]\w*'*(\.width)?")

_INTERNAL = frozenset(
    """integer where after cases symmetric_change covariance chosen top_left probe linear_map attains root_power expm_slope
    reciprocal eigenvalues singular_values psd_form pd_form entries_positive entries_nonnegative entries_nonzero
    named named_statement least_nearby greatest_nearby least_anywhere no_extremum""".split()  # noqa: SIM905
)
"""Operations that lowering brings in. No user writes them, and some print as if they were not there."""
_ARITIES = dict.fromkeys(("logm", "adjugate", "not", "for_all", "exists", "sum", "product", "max", "min_width"), 1)
_ARITIES |= dict.fromkeys(("real_power", "and", "or", "implies", "iff", "width", "witnessed"), 2)
"""No rule of these would notice a further argument."""
_DERIVATIVES = ("grad", "symmetric_grad", "diff", "jacobian", "hessian")
_AT_A_POINT = ("critical", "local_minimum", "local_maximum", "global_minimum", "saddle")
_DECLARED = {"dim": "dims", "index": "Index", "var": "Matrix", "family": "Family", "chain": "Chain"}


class _WholePrinter(Printer):
    def name(self, name: str) -> str:
        return name if _PLAIN_NAME.fullmatch(name) and name not in OPS else ascii(name)

    def template(self, term: Term) -> str:
        template = super().template(term)
        # A sum writes a negative number out, and a derivative leaves out a direction or an order of 1.
        omitted = [arg for k, arg in enumerate(term.args) if not re.search(rf"<{k}\b", template)]
        shown = all(arg is ONE or (term.op, arg.op) == ("add", "number") for arg in omitted)
        return template if shown or term.op in ("min_width", "path") else f"{term.op}({places(term)})"

    def elided(self) -> str:
        raise Rejected("its statement is too long to print whole")


def statement_text(goal: Goal) -> str:
    parts = list(subterms(goal.statement, *goal.given))
    require(len(parts) <= _MOST_NODES, f"its statement has more than {_MOST_NODES} nodes")
    symbols = [part for part in parts if part.op in SYMBOLS]
    require(len({symbol.data for symbol in symbols}) == len(symbols), "two different symbols have one name")
    for part in parts:
        _check(part)
    require(all(OPS[part.op].kind == "statement" for part in (goal.statement, *goal.given)), "it states nothing")
    orders: dict[Term, int] = {}
    for part in parts:
        orders[part] = max([orders[arg] for arg in part.args], default=0) + _order(part)
        require(orders[part] <= _HIGHEST_ORDER_IN_ALL, f"its derivatives nest beyond order {_HIGHEST_ORDER_IN_ALL}")
    text, free = _WholePrinter(), free_symbols(goal.statement, *goal.given)
    lines = [text(goal.statement), *[f"given {text(hypothesis)}" for hypothesis in goal.given]]
    for label, chosen in (("for all", free), ("with the bound symbols", [s for s in symbols if s not in free])):
        declared = [f"{_DECLARED[s.op]}({', '.join(map(text, (s, *s.args)))})" for s in chosen if s.op != "widths"]
        lines += [f"{label} {', '.join(declared)}"] * bool(declared)
    plain = Printer({symbol: text(symbol) for symbol in symbols})
    conditions = [plain(condition) for condition in side_conditions(lower(goal.statement), [])]
    return "\n".join(
        [*lines, "wherever every term is defined" + ":" * bool(conditions), *[f"  {c}" for c in conditions]]
    )


def _order(term: Term) -> int:
    """How many derivatives it takes to lower the outermost operation. Each may double the size of a term."""
    if term.op == "expect":
        x, body = lower(term.args[0]).args
        return degree(body, x) or 0
    return int(term.args[3].data) if term.op == "diff" else {"hessian": 2}.get(term.op, term.op in _DERIVATIVES)


def _check(term: Term) -> None:
    op, args = term.op, term.args
    require(op == "bind" or (op in OPS and op not in _INTERNAL), f"its statement has the unknown operation {op}")
    require(len(args) == _ARITIES.get(op, len(args)), f"{op} has the wrong number of arguments")
    if op in ("dim", "index", "var", "family", "widths", "chain"):
        require(all(is_size(arg) or (op, arg.op) == ("chain", "widths") for arg in args), "a shape is no size")
    varied = args[1:] if op in _AT_A_POINT else args[1:2] if op in _DERIVATIVES else ()
    for variable in [arg.args[0] if arg.op == "path" else arg for arg in varied]:
        require(variable.op in ("var", "member", *("chain", "family") * (op in _AT_A_POINT)), f"{op} varies no symbol")
    for old, new in zip(args[1::2], args[2::2], strict=True) if op == "subs" else ():
        kind_fits = is_size(new) if old.op in ("dim", "index") else old.op == new.op in ("chain", "family")
        require(old.op in ("var", "member") or kind_fits, "subs replaces no symbol by a value of its kind")
    if op in ("expect", "sum", "product", "max", "min", "mean"):
        require(
            args[0].op == "bind" and args[0].args[0].op == ("var" if op == "expect" else "index"), f"{op} binds nothing"
        )
    if op == "diff":
        require(args[3].op == "number" and args[3].data in range(HIGHEST_ORDER + 1), "a derivative has no fixed order")
    if op == "power":
        require(is_size(args[1]), "an exponent is no integer")
    if op == "steps":
        require(all(a.args[1] is b.args[0] for a, b in zip(args, args[1:], strict=False)), "its steps do not join")
