"""A statement typed without declarations: which of its names are matrices, vectors, scalars, sizes and indices."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import proofcheck
from proofcheck.errors import WrongCall
from proofcheck.language.python.causes import cause, nearest_name

_SIZES_FROM = {"eye": (0,), "zeros": (0, 1), "ones": (0, 1), "unit": (0,), "commutation": (0, 1), "unvec": (1, 2)}
_INDICES_FROM = {
    **dict.fromkeys(("Sum", "Product", "Mean", "Max", "Min", "sigma", "eigenvalue", "unit", "left_singular"), (1,)),
    **dict.fromkeys(("rows", "columns"), (1, 2)),
}
_OF_SCALARS = frozenset(
    [
        "abs",
        "sqrt",
        "exp",
        "log",
        "sin",
        "cos",
        "tanh",
        "sigmoid",
        "relu",
        "sign",
        "minimum",
        "maximum",
        "diff",
        "implies",
        "iff",
        "Steps",
        "for_all",
        "exists",
    ]
)
_USUAL_SIZES, _USUAL_COUNTERS, _USUAL_SCALARS = ("m", "n"), tuple("ijkl"), tuple("cst")


class Reading:
    """`statement` and `given` are Python again, with each `I` an identity of its own size."""

    def __init__(self, statement: str, given: Sequence[str], shapes: Sequence[str]) -> None:
        self.stated = dict(map(_stated_shape, shapes))
        """The sides of each symbol that `--shape` names, as Python."""
        self.identities: list[str] = []
        trees = [_parsed(source) for source in (statement, *given)]
        if "I" not in self.stated:
            trees = [_Identities(self.identities).visit(tree) for tree in trees]
        self.statement, *self.given = map(ast.unparse, trees)
        self._parts = [part for tree in trees for part in ast.walk(tree)]

        calls = [(part.func.id, part.args) for part in self._parts if _is_call(part)]  # type: ignore[attr-defined]
        self.functions = {name for name, _ in calls}
        for name in sorted(self.functions - {*proofcheck.__all__, *vars(builtins)}):
            raise WrongCall(f"there is no function {name}{nearest_name(name)}")
        loops = {x.id for x in self._parts if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
        self._names = sorted(_names(*trees) - self.functions - loops - {"pi", *self.identities})
        for name in sorted(self.stated.keys() - self._names):
            raise WrongCall(f"--shape names {name}, which is not in the statement")

        def among(places: dict[str, tuple[int, ...]]) -> set[str]:
            return _names(*[args[k] for name, args in calls for k in places.get(name, ()) if k < len(args)])

        self.tied_sizes = among(_SIZES_FROM) - {*self.identities}
        self.tied_sizes |= _names(*[_parsed(side) for sides in self.stated.values() for side in sides])
        self._subscripts = [x for x in self._parts if isinstance(x, ast.Subscript)]
        self._indices = among(_INDICES_FROM) | _names(*[x.slice for x in self._subscripts])

    def kinds(self) -> Iterator[dict[str, str]]:
        """Each way to read the names, the likeliest first. Only small letters that may be vectors are in doubt."""
        operands = [x.value for x in self._subscripts]
        operands += [x.value for x in self._parts if isinstance(x, ast.Attribute) and x.attr in ("T", "shape")]
        for part in self._parts:
            if isinstance(part, ast.BinOp) and isinstance(part.op, ast.MatMult):
                operands += [part.left, part.right]
        vectors = {operand.id for operand in operands if isinstance(operand, ast.Name)}
        powers = [x.right for x in self._parts if isinstance(x, ast.BinOp) and isinstance(x.op, ast.Pow)]
        families = _names(*[x.value for x in self._subscripts if _is_member(x)])

        sure = dict.fromkeys(self.tied_sizes, "size")
        for name in self._names:
            if name in self.stated:
                sure[name] = ("scalar", "vector", "matrix")[len(self.stated[name])]
            elif name in sure or name in _USUAL_SIZES and name not in vectors:
                sure[name] = "size"
            elif name in self._indices:
                sure[name] = "index"
            elif name[0].isupper():
                sure[name] = "family" if name in families else "matrix"
            elif name in vectors:
                sure[name] = "vector"
            elif name in _USUAL_COUNTERS and name in _names(*powers):
                sure[name] = "size"

        of_scalars = self.functions <= _OF_SCALARS and not {"matrix", "vector", "family"} & {*sure.values()}
        usual = {
            name: "scalar"
            if of_scalars or name in _USUAL_SCALARS or not re.fullmatch(r"[a-z]_?\d*", name)
            else "vector"
            for name in self._names
            if name not in sure
        }
        for changes in range(len(usual) + 1):
            for names in combinations(usual, changes):
                yield sure | usual | {name: "vector" if usual[name] == "scalar" else "scalar" for name in names}


class _Identities(ast.NodeTransformer):
    def __init__(self, sizes: list[str]) -> None:
        self._sizes = sizes

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id != "I":
            return node
        self._sizes.append(f"_size_of_I_{len(self._sizes)}_")
        return _parsed(f"eye({self._sizes[-1]})")


def _parsed(source: str) -> ast.expr:
    try:
        return ast.parse(f"({source.strip()}\n)", mode="eval").body
    except (SyntaxError, ValueError) as error:
        mend = cause(error)
        if re.search(r"[^=<>!]=[^=]", source) and "==" not in source:
            mend = "= assigns in Python; write == for an equation"
        elif re.search(r"[\w)]'", source) and "string" in mend:
            mend = "write A.T for a transpose"
        elif re.search(r"\blambda\b", source):
            mend = "lambda is a word of Python's own; write lam or λ"
        elif re.search(r"[\w)]\s+\w|\b\d+[A-Za-z]|\)\s*\w", source) and "invalid" in mend and "character" not in mend:
            mend = "write every product out, with @ between matrices and * after a scalar"
        raise WrongCall(f"in {source}: {mend}") from None


def _stated_shape(option: str) -> tuple[str, list[str]]:
    found = re.fullmatch(r"\s*(\w+)\s*[:=]\s*(\S.*?)\s*", option)
    sides = re.split(r"\s+x\s+|\s*[×,]\s*|(?<=\b\w)x(?=\w\b)|(?<=\d)x(?=\d)", found[2].strip("()")) if found else []
    if not found or len(sides) > 2 or not all(re.fullmatch(r"[\w\s+*-]+", side) for side in sides):
        raise WrongCall(f'--shape is written as "A: m x n", "x: n" or "t: scalar", not "{option}"')
    return found[1], [] if sides == ["scalar"] else sides


def _names(*trees: ast.expr) -> set[str]:
    return {part.id for tree in trees for part in ast.walk(tree) if isinstance(part, ast.Name)}


def _is_call(part: ast.AST) -> bool:
    return isinstance(part, ast.Call) and isinstance(part.func, ast.Name)


def _is_member(part: ast.Subscript) -> bool:
    return isinstance(part.value, ast.Name) and not isinstance(part.slice, ast.Tuple | ast.Slice)
