"""A hypothesis in the claim language as the syntax of a formula, so that it can be read together with LaTeX."""

from __future__ import annotations

import ast
from collections.abc import Collection

from proofcheck.core.signature import OPS
from proofcheck.language.latex.formulas.names import without_bold
from proofcheck.language.latex.formulas.syntax import (
    EMPTY,
    Kind,
    Node,
    Unreadable,
    Why,
    call,
    joined,
    relation,
    scripted,
)

_SIGNS = {ast.Eq: "=", ast.NotEq: r"\ne", ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\ge"}
_NORMS = {None: "fro", "fro": "fro", 1: "norm_1", 2: "norm_2", "inf": "norm_inf", "nuc": "norm_nuclear"}
_CONNECTIVES = {"implies": r"\implies", "iff": r"\iff"}
_QUANTIFIERS = {"for_all": r"\forall", "exists": r"\exists"}
_OF_CHANCE = {"Expect": Node(Kind.LETTER, "E_bb"), "Prob": Node(Kind.LETTER, "P_bb")}
_OF_CHANCE |= {word: Node(Kind.WORD, word) for word in ("Var", "Cov")}
_NABLA = Node(Kind.WORD, r"\nabla")


def node_of_text(source: str, letters: Collection[str] = ()) -> Node:
    """Such as `pd(A)` or `eta * L <= 1`. What it cannot take is a node of the kind `UNREAD`.

    `letters` are those of the document, so that `X` can stand for a bold X where there is no plain one.
    """
    try:
        return _Translator(letters).node(ast.parse(source.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Node(Kind.UNREAD, f"{source} is neither LaTeX nor a statement of the claim language")
    except Unreadable as unreadable:
        return Node(Kind.UNREAD, unreadable.reason)


def _bracketed(*parts: Node) -> Node:
    return Node(Kind.FENCE, "()", parts)


class _Translator:
    def __init__(self, letters: Collection[str]) -> None:
        self._bold = {without_bold(letter): letter for letter in letters if without_bold(letter) not in letters}

    def node(self, tree: ast.expr) -> Node:
        match tree:
            case ast.Name(name):
                return Node(Kind.LETTER, self._bold.get(name, name))
            case ast.Constant(int() | float() as value) if not isinstance(value, bool) and abs(value) < float("inf"):
                return Node(Kind.NUMBER, str(value))
            case ast.Tuple(items) | ast.List(items):
                return joined(Kind.LIST, [self.node(item) for item in items])
            case ast.Call(ast.Name(word), [_, *_] as operands, keywords) if word in _OF_CHANCE:
                inside = [self.node(operand) for operand in operands]
                for keyword in keywords:
                    inside[-1] = relation(inside[-1], r"\mid", self.node(keyword.value))
                return Node(Kind.PRODUCT, "", (_OF_CHANCE[word], Node(Kind.FENCE, "[]", tuple(inside))))
            case ast.UnaryOp(ast.USub(), operand):
                return Node(Kind.NEGATED, "", (self.node(operand),))
            case ast.UnaryOp(ast.Invert(), operand):
                return call("not", self.node(operand))
            case ast.BinOp(left, operator, right):
                return self._operation(tree, self.node(left), operator, self.node(right))
            case ast.Compare(left, signs, others) if all(type(sign) in _SIGNS for sign in signs):
                sides = [self.node(side) for side in (left, *others)]
                links = [relation(sides[k], _SIGNS[type(sign)], sides[k + 1]) for k, sign in enumerate(signs)]
                return joined(Kind.CONNECTIVE, links, "and")
            case ast.Attribute(owner, "T"):
                return scripted(self._atom(self.node(owner)), EMPTY, Node(Kind.WORD, r"\top"))
            case ast.Subscript(owner, key):
                keys = key.elts if isinstance(key, ast.Tuple) else [key]
                return scripted(self._atom(self.node(owner)), joined(Kind.LIST, list(map(self.node, keys))), EMPTY)
            case ast.Call(ast.Name("norm"), [operand, *order], []) if len(order) <= 1:
                if norm := _NORMS.get(getattr(order[0], "value", "") if order else None):
                    return call(norm, self.node(operand))
            case ast.Call(function, arguments, keywords):
                return self._call(tree, function, [self.node(x) for x in (*arguments, *[k.value for k in keywords])])
        raise _unreadable(tree)

    def _atom(self, node: Node) -> Node:
        return node if node.kind is Kind.LETTER else _bracketed(node)

    def _operation(self, tree: ast.expr, left: Node, operator: ast.operator, right: Node) -> Node:
        match operator:
            case ast.Add() | ast.Sub():
                second = right if isinstance(operator, ast.Add) else Node(Kind.NEGATED, "", (right,))
                return Node(Kind.SUM, "", (left, second))
            case ast.Mult() | ast.MatMult():
                # Square brackets are never taken for a function's.
                factors = [x if x.base.kind is Kind.LETTER else Node(Kind.FENCE, "[]", (x,)) for x in (left, right)]
                return Node(Kind.PRODUCT, "", tuple(factors))
            case ast.Div():
                return Node(Kind.FRACTION, "", (left, right))
            case ast.Pow():
                return scripted(self._atom(left), EMPTY, right)
            case ast.BitAnd() | ast.BitOr():
                return Node(Kind.CONNECTIVE, "and" if isinstance(operator, ast.BitAnd) else "or", (left, right))
        raise _unreadable(tree)

    def _call(self, tree: ast.expr, function: ast.expr, arguments: list[Node]) -> Node:
        match function:
            case ast.Name(word) if word in _CONNECTIVES and len(arguments) == 2:
                return Node(Kind.CONNECTIVE, _CONNECTIVES[word], tuple(arguments))
            case ast.Name(word) if word in _QUANTIFIERS and len(arguments) == 2:
                return Node(Kind.QUANTIFIED, _QUANTIFIERS[word], tuple(arguments))
            case ast.Name(word) if word in OPS and not OPS[word].internal and OPS[word].takes:
                count = len([sort for sort in OPS[word].takes.split() if not sort.endswith("*")])
                if len(arguments) == count or (word == "minimizer" and len(arguments) == count + 1):
                    return call(word, *arguments)
            case ast.Attribute(owner, "contains" | "project" as word) if len(arguments) == 1:
                return call(word, self.node(owner), *arguments)
            case ast.Attribute(owner, "grad" | "hessian" as word):
                nabla = _NABLA if word == "grad" else scripted(_NABLA, EMPTY, Node(Kind.NUMBER, "2"))
                return Node(Kind.PRODUCT, "", (nabla, self.node(owner), _bracketed(*arguments)))
            case ast.Name(word) if len(word.split("_")[0]) == 1 or word in ("phi", "psi", "ell"):
                return Node(Kind.PRODUCT, "", (self.node(function), _bracketed(*arguments)))
        raise _unreadable(tree)


def _unreadable(tree: ast.expr) -> Unreadable:
    return Unreadable(Why.BEYOND, f"{ast.unparse(tree)} is not read beside LaTeX; write it in LaTeX")
