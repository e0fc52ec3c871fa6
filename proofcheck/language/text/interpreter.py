"""The value of a typed expression, from its syntax tree. It can reach the language's words and nothing else."""

from __future__ import annotations

import ast
import builtins
import operator
from collections import ChainMap
from collections.abc import Callable, Iterator
from typing import Any

import proofcheck
from proofcheck.language.expressions import Expr, Wrapped
from proofcheck.language.functions import eye
from proofcheck.language.python.causes import cause
from proofcheck.language.slips import Slip

IDENTITY = "I"
CONSTANTS = {"pi"}
PRODUCTS_ARE_WRITTEN_OUT = "write every product out, with @ between matrices and * after a scalar"
_BUILTINS = {
    *("abs", "all", "any", "divmod", "max", "min", "pow", "round", "sum"),
    *("enumerate", "filter", "len", "map", "range", "reversed", "sorted", "zip"),
    *("bool", "dict", "float", "int", "list", "set", "str", "tuple"),
}
FUNCTIONS = {*proofcheck.__all__, *_BUILTINS}
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda member, whole: member in whole,
    ast.NotIn: lambda member, whole: member not in whole,
}
Scope = ChainMap[str, Any]


class Interpreter:
    """Each construct means what it does in Python. `size_of_identity` gives the size of an `I` by its place."""

    def __init__(self, symbols: dict[str, Any], size_of_identity: Callable[[Any], Any]) -> None:
        self._outermost, self._size_of_identity = ChainMap(symbols), size_of_identity

    def value(self, tree: ast.expr) -> Any:
        """Raises Slip, also for what Python itself refuses, such as a call with too few arguments."""
        try:
            return self._value(tree, self._outermost)
        except (TypeError, ValueError, ArithmeticError, LookupError, AttributeError) as error:
            raise Slip(cause(error)) from error

    def _value(self, tree: ast.expr, scope: Scope) -> Any:
        def value(part: ast.expr) -> Any:
            return self._value(part, scope)

        def values(parts: list[ast.expr]) -> list[Any]:
            groups = [value(part.value) if isinstance(part, ast.Starred) else [value(part)] for part in parts]
            return [member for group in groups for member in group]

        match tree:
            case ast.Constant(constant):
                return constant
            case ast.Name():
                return self._named(tree, scope)
            case ast.UnaryOp(sign, operand):
                return _OPERATORS[type(sign)](value(operand))
            case ast.BinOp(left, sign, right):
                return _OPERATORS[type(sign)](value(left), value(right))
            case ast.Compare(left, signs, others):
                sides = values([left, *others])
                links = [_OPERATORS[type(sign)](sides[k], sides[k + 1]) for k, sign in enumerate(signs)]
                return all(links[:-1]) and links[-1]
            case ast.BoolOp(sign, [*earlier, last]):
                for part in map(value, earlier):
                    if bool(part) == isinstance(sign, ast.Or):
                        return part
                return value(last)
            case ast.IfExp(test, chosen, otherwise):
                return value(chosen if value(test) else otherwise)
            case ast.Call(function, arguments, keywords) if all(keyword.arg for keyword in keywords):
                called = value(function)
                if not callable(called) or isinstance(called, Expr):
                    raise Slip(f"in {ast.unparse(tree)}: {PRODUCTS_ARE_WRITTEN_OUT}")
                return called(*values(arguments), **{str(x.arg): value(x.value) for x in keywords})
            case ast.Attribute(owner, name):
                return _attribute(value(owner), name)
            case ast.Subscript(owner, key):
                return value(owner)[value(key)]
            case ast.Slice(start, stop, step):
                return slice(*[part and value(part) for part in (start, stop, step)])
            case ast.List(members) | ast.Set(members):
                return values(members)
            case ast.Tuple(members):
                return tuple(values(members))
            case ast.Dict(keys, members) if all(keys):
                return dict(zip(values(list(filter(None, keys))), values(members), strict=True))
            case ast.ListComp(member, loops) | ast.GeneratorExp(member, loops):
                return [self._value(member, inner) for inner in self._rounds(loops, scope)]
            case ast.DictComp(key, member, loops):
                return {self._value(key, inner): self._value(member, inner) for inner in self._rounds(loops, scope)}
            case ast.NamedExpr(target, assigned):
                self._outermost[target.id] = value(assigned)
                return self._outermost[target.id]
            case ast.Lambda(parameters, body):
                names = [parameter.arg for parameter in parameters.args]
                return lambda *given: self._value(body, scope.new_child(dict(zip(names, given, strict=True))))
        raise Slip(f"{ast.unparse(tree)} cannot be read in a statement; write a claim file for it")

    def _named(self, name: ast.Name, scope: Scope) -> Any:
        if name.id in scope:
            return scope[name.id]
        if name.id == IDENTITY:
            return eye(self._size_of_identity(name))
        if name.id not in FUNCTIONS:
            raise Slip(f"{name.id} is used outside the loop that gives it a value")
        return getattr(builtins if name.id in _BUILTINS else proofcheck, name.id)

    def _rounds(self, loops: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        """The scope of each round of a comprehension."""
        if not loops:
            yield scope
            return
        loop, *inner_loops = loops
        for member in self._value(loop.iter, scope):
            inner = scope.new_child(dict(_unpacked(loop.target, member)))
            if all(self._value(condition, inner) for condition in loop.ifs):
                yield from self._rounds(inner_loops, inner)


def _unpacked(target: ast.expr, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple | ast.List):
        for part, member in zip(target.elts, value, strict=True):
            yield from _unpacked(part, member)
    else:
        raise Slip(f"a loop gives values to names, not to {ast.unparse(target)}")


def _attribute(owner: Any, name: str) -> Any:
    found = getattr(owner, name)
    if not isinstance(owner, Wrapped | dict | list | tuple) or name.startswith("_") or name == "term":
        raise Slip(f".{name} cannot be read in a statement; write a claim file for it")
    return found
