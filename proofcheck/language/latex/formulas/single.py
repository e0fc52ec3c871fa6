"""One formula on its own, as `proofcheck try` and `from_latex` take it."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from functools import reduce

from proofcheck.core.signature import OPS, sort_of
from proofcheck.core.terms import Term
from proofcheck.language.expressions import Expr, Statement, Subspace
from proofcheck.language.latex.formulas.chains import chains_of, node_of
from proofcheck.language.latex.formulas.knowledge import Declared, Definition, Known, Sort, declarations, range_of
from proofcheck.language.latex.formulas.names import without_bold
from proofcheck.language.latex.formulas.plain import node_of_text
from proofcheck.language.latex.formulas.problem import can_be_defined
from proofcheck.language.latex.formulas.reading import read
from proofcheck.language.latex.formulas.results import Reading, Unread
from proofcheck.language.latex.formulas.syntax import EMPTY, Chain, Kind, Node, joined, relation
from proofcheck.language.latex.limits import Broken, Refusal
from proofcheck.language.latex.reading import tokens_of
from proofcheck.language.slips import Slip
from proofcheck.language.text.parsing import is_latex
from proofcheck.language.text.shapes import stated_shape
from proofcheck.semantics.goal import overall

_DELIMITED = re.compile(r"\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\)", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\begin\{(equation|align|aligned|gather|split|eqnarray)(\*?)\}(.*)\\end\{\1\2\}", re.DOTALL)
_ARROWS = (r"\implies", r"\iff", r"\impliedby")
_SUPPOSING = ("where", "with")
_SORT_BY_SIDES = (Sort.SCALAR, Sort.VECTOR, Sort.MATRIX)


def likeliest(text: str, given: Sequence[str], shapes: Sequence[str]) -> Expr | Statement | Subspace:
    """What `from_latex` gives."""
    given, shapes = ([part] if isinstance(part, str) else list(part) for part in (given, shapes))
    if not all(isinstance(part, str) for part in (text, *given, *shapes)):
        raise Slip(r'from_latex takes text, as in from_latex(r"\det(AB) = \det A \det B", given=["pd(A)"])')
    goal = readings_of(_delimited(text), given, shapes, "statement|matrix|subspace")[0].goal
    term = as_derivation(goal.statement)
    if sort_of(term) != "statement":
        return Expr(term) if sort_of(term) == "matrix" else Subspace(term)
    return Statement(OPS["implies"](reduce(OPS["and"], goal.given), term) if goal.given else term)


def _delimited(text: str) -> str:
    return text if _DELIMITED.fullmatch(text.strip()) else f"${text}$"


def readings_of(text: str, given: Sequence[str], shapes: Sequence[str], sort: str = "statement") -> list[Reading]:
    """Raises Slip if the formula or one of the hypotheses has none."""
    formula, supposed = _formula(text, ())
    for hypothesis in given:
        whole, beside = _formula(hypothesis, formula.letters)
        supposed += [whole, *beside]
    found = read(formula, _known(formula, supposed, dict(map(stated_shape, shapes))), sort)
    if isinstance(found, Unread):
        raise Slip(f"{text.strip()} is not read: {found.reason}")
    for unread in found[0].left_out.values():
        raise Slip(f"a hypothesis is not read: {unread.reason}")
    return found


def as_derivation(statement: Term) -> Term:
    """The links of one chain as steps, so that the first wrong one is named."""
    links = _conjuncts(statement)
    if len(links) < 2 or any(len(link.args) != 2 or OPS[link.op].takes != "matrix matrix" for link in links):
        return statement
    try:
        overall([link.op for link in links])
    except ValueError:
        return statement
    is_chain = all(before.args[1] is after.args[0] for before, after in zip(links, links[1:], strict=False))
    return OPS["steps"](*links) if is_chain else statement


def _conjuncts(statement: Term) -> list[Term]:
    return [part for arg in statement.args for part in _conjuncts(arg)] if statement.op == "and" else [statement]


def _formula(text: str, letters: Sequence[str] | frozenset[str]) -> tuple[Node, list[Node]]:
    """What it states, and what it supposes beside that."""
    if not is_latex(text):
        return node_of_text(text, letters), []
    text = text.strip()
    text = next(filter(None, found.groups()), "") if (found := _DELIMITED.fullmatch(text)) else text
    text = found[3] if (found := _ENVIRONMENT.fullmatch(text.strip())) else text
    try:
        tokens = tokens_of(text)
    except (Broken, Refusal) as problem:
        raise Slip(f"{text} is not read: {problem}") from None
    chains = chains_of(tokens)
    is_logic = any(chain.lead in ("or", r"\exists", r"\forall") for chain in chains) or r"\forall" in text[:20]
    if is_logic and (whole := node_of(tokens)).kind is not Kind.UNREAD:
        return whole, []
    supposed = [link for chain in chains for condition in chain.conditions for link in _links(condition)]
    stated = EMPTY
    for chain in chains:
        if chain.lead in _SUPPOSING and stated is not EMPTY:
            supposed += _links(chain, "=" if len(chain.signs) == 1 else "")
            continue
        own = joined(Kind.CONNECTIVE, _links(chain), "and") if chain.signs else chain.sides[0]
        if chain.lead not in ("", "and", *_ARROWS):
            return Node(Kind.UNREAD, f'"{chain.lead}" joins no statements'), []
        stated = own if stated is EMPTY else Node(Kind.CONNECTIVE, chain.lead or "and", (stated, own))
    return stated, supposed


def _links(chain: Chain, defining: str = "") -> list[Node]:
    """`defining` is a sign that defines its left side there."""
    if [sign.text for sign in chain.signs] in ([":", r"\to"], [":", r"\mapsto"]):
        return [relation(chain.sides[0], ":", relation(chain.sides[1], r"\to", chain.sides[2]))]
    return [
        relation(x.parts[0], ":=", x.parts[1]) if x.text == defining and not range_of(x.parts[1]) else x
        for x in chain.links()
    ]


def _known(formula: Node, supposed: list[Node], shapes: Mapping[str, Sequence[ast.expr]]) -> Known:
    declared: dict[str, Declared] = {}
    definitions, given = [], []
    for node in supposed:
        declared |= declarations(node)
        is_function = node.text == "=" and len(node.parts[0].factors) == 2 and node.parts[0].parts[1].kind is Kind.FENCE
        is_function = is_function and node.parts[0].parts[1].letters <= node.parts[1].letters
        if (node.text == ":=" or is_function) and can_be_defined(node.parts[0]):
            definitions.append(Definition(*node.parts))
        else:
            given.append(node)
    letters = formula.letters.union(*[node.letters for node in supposed])
    for name, sides in shapes.items():
        own = [x for x in letters if x == name] or [
            x for x in letters if name in (without_bold(x), {"lam": "lambda"}.get(x))
        ]
        if not own and not any(name.startswith(f"{without_bold(letter)}_") for letter in letters):
            raise Slip(f"--shape names {name}, which is not in the statement")
        stated = Declared(_SORT_BY_SIDES[len(sides)], tuple(node_of_text(ast.unparse(side)) for side in sides))
        declared[own[0] if own else name] = stated
    return Known(declared, definitions, given)
