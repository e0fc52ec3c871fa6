"""Which names of a typed statement are matrices, vectors, scalars, sizes and indices, by their letters and use."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from proofcheck.language.inference import FAMILY, INDEX, MATRIX, SCALAR, SIZE, VECTOR, Form
from proofcheck.language.python.causes import nearest_name
from proofcheck.language.slips import Slip
from proofcheck.language.text.interpreter import CONSTANTS, FUNCTIONS, IDENTITY
from proofcheck.language.text.unknowns import unknown_forms

_SIZE_ARGUMENTS = {"eye": [0], "zeros": [0, 1], "ones": [0, 1], "unit": [0], "commutation": [0, 1], "unvec": [1, 2]}
_INDEX_ARGUMENTS = {
    **{name: [1] for name in ("Sum", "Product", "Mean", "Max", "Min", "sigma", "eigenvalue", "unit", "left_singular")},
    **{name: [1, 2] for name in ("rows", "columns")},
}
FUNCTIONS_OF_SCALARS = {
    *("abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "sigmoid", "relu", "sign", "minimum", "maximum", "diff"),
    *("implies", "iff", "Steps", "for_all", "exists"),
}
"""A statement that calls no others, and has no matrix, is most likely about scalars."""
_USUAL_SIZES, _USUAL_EXPONENTS, _USUAL_SCALARS = {"m", "n"}, {"i", "j", "k", "l"}, {"c", "s", "t"}
_FORM_BY_SIDES = (SCALAR, VECTOR, MATRIX)


class Names:
    """`stated` has the sides of each name that `--shape` gives. Raises Slip for a name that can mean nothing."""

    def __init__(self, trees: Sequence[ast.expr], stated: Mapping[str, Sequence[ast.expr]]) -> None:
        self._stated = stated
        self._parts = [part for tree in trees for part in ast.walk(tree)]
        self._calls = [
            (part.func.id, part.args)
            for part in self._parts
            if isinstance(part, ast.Call) and isinstance(part.func, ast.Name)
        ]
        self._functions = {name for name, _ in self._calls}
        self._unknowns = unknown_forms(self._parts, FUNCTIONS | {IDENTITY})
        self._functions -= self._unknowns.keys()
        for name in sorted(self._functions - FUNCTIONS):
            raise Slip(f"there is no function {name}{nearest_name(name)}")

        written = [part for part in self._parts if isinstance(part, ast.Name)]
        bound = {name.id for name in written if isinstance(name.ctx, ast.Store)}
        bound |= {part.arg for part in self._parts if isinstance(part, ast.arg)}
        self._symbols = {name.id for name in written} - bound - self._functions - CONSTANTS
        self.has_identity = IDENTITY in self._symbols and IDENTITY not in stated
        if self.has_identity:
            self._symbols.remove(IDENTITY)
        for name in sorted(stated.keys() - self._symbols):
            raise Slip(f"--shape names {name}, which is not in the statement")

        in_stated_sides = names_in(*[side for sides in stated.values() for side in sides])
        self._used_as_sizes = (self._among(_SIZE_ARGUMENTS) & self._symbols) | in_stated_sides

    def forms(self) -> dict[str, list[Form]]:
        """The likeliest first. Only a small letter whose use does not tell is in doubt."""
        certain = dict(self._certain_forms())
        unknowns = {name: own for name, own in self._unknowns.items() if name in self._symbols - self._stated.keys()}
        has_matrices = self.has_identity or not {MATRIX, VECTOR, FAMILY}.isdisjoint(certain.values())
        is_about_scalars = self._functions <= FUNCTIONS_OF_SCALARS and not has_matrices and not unknowns
        forms = {name: [form] for name, form in certain.items()}
        for name in sorted(self._symbols - certain.keys()):
            looks_like_a_vector = re.fullmatch(r"[a-z]_?\d*", name) and name not in _USUAL_SCALARS
            forms[name] = [VECTOR, SCALAR] if looks_like_a_vector and not is_about_scalars else [SCALAR, VECTOR]
        if unknowns:  # Beside functions and sequences, a capital is often a constant.
            forms |= {
                name: [MATRIX, SCALAR] for name, form in certain.items() if form is MATRIX and name not in self._stated
            }
        return forms | unknowns

    def side_names(self) -> set[str]:
        """An `m` or `n` that gives nothing its size means the side that is inferred under this name."""
        return {name for name, form in self._certain_forms() if form is SIZE} & _USUAL_SIZES - self._used_as_sizes

    def _certain_forms(self) -> Iterator[tuple[str, Form]]:
        subscripts = [part for part in self._parts if isinstance(part, ast.Subscript)]
        with_one_index = [part.value for part in subscripts if not isinstance(part.slice, ast.Tuple | ast.Slice)]
        indices = self._among(_INDEX_ARGUMENTS) | names_in(*[part.slice for part in subscripts])
        exponents = names_in(*[power.right for power in self._operations(ast.Pow)])

        operands = [part.value for part in subscripts]
        operands += [x.value for x in self._parts if isinstance(x, ast.Attribute) and x.attr in ("T", "shape")]
        operands += [side for product in self._operations(ast.MatMult) for side in (product.left, product.right)]
        no_scalars = _bare_names(operands)

        for name in self._symbols | self._used_as_sizes:
            if name in self._stated:
                yield name, _FORM_BY_SIDES[len(self._stated[name])]
            elif name in self._used_as_sizes or (name in _USUAL_SIZES and name not in no_scalars):
                yield name, SIZE
            elif name in indices:
                yield name, INDEX
            elif name[0].isupper():
                yield name, FAMILY if name in _bare_names(with_one_index) else MATRIX
            elif name in no_scalars:
                yield name, VECTOR
            elif name in _USUAL_EXPONENTS and name in exponents:
                yield name, SIZE

    def _operations(self, operator: type[ast.operator]) -> list[ast.BinOp]:
        return [part for part in self._parts if isinstance(part, ast.BinOp) and isinstance(part.op, operator)]

    def _among(self, places: Mapping[str, list[int]]) -> set[str]:
        """The names in those arguments of those functions."""
        return names_in(*[arg for name, args in self._calls for k, arg in enumerate(args) if k in places.get(name, ())])


def names_in(*trees: ast.AST) -> set[str]:
    """But for those that only lend an attribute, as `A` does in `eye(A.shape[0])`."""
    inner = [part for tree in trees if not isinstance(tree, ast.Attribute) for part in ast.iter_child_nodes(tree)]
    return _bare_names(trees) | (names_in(*inner) if inner else set())


def _bare_names(trees: Sequence[ast.AST]) -> set[str]:
    return {tree.id for tree in trees if isinstance(tree, ast.Name)}
