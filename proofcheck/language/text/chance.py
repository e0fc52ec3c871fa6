"""Which names of a typed statement are random, and the forms that they may then have."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from proofcheck.language import symbols
from proofcheck.language.inference import FAMILY, INDEX, MATRIX, SCALAR, SIZE, VECTOR, Form
from proofcheck.language.inference.forms import SEQUENCES
from proofcheck.language.text.names import FUNCTIONS_OF_SCALARS

_AVERAGES = ("Expect", "Var", "Cov", "Prob")
_INDEPENDENCE, _LAWS = ("independent", "iid"), ("gaussian", "rademacher")
_USUALLY_RANDOM = ("x", "y", "z", "eps", "noise")
_OF_SCALARS = {*FUNCTIONS_OF_SCALARS, *_INDEPENDENCE, *_LAWS, "Expect", "Var", "Prob", "indicator", "Sum", "Mean"}
_MAY_BE_RANDOM = (SCALAR, VECTOR, MATRIX, FAMILY, *SEQUENCES)


def _calls(parts: Sequence[ast.AST], words: Collection[str]) -> list[ast.Call]:
    """`Expect(e, x, mean, cov)` is over a fixed symbol, and is not among them."""
    calls = [(part.func.id, part) for part in parts if isinstance(part, ast.Call) and isinstance(part.func, ast.Name)]
    return [call for word, call in calls if word in words and not (word == "Expect" and len(call.args) > 1)]


def _names(*trees: ast.AST) -> set[str]:
    return {part.id for tree in trees for part in ast.walk(tree) if isinstance(part, ast.Name)}


def _outside(tree: ast.AST) -> set[str]:
    """The names that stand under no expectation."""
    if _calls([tree], _AVERAGES):
        return set()
    return {tree.id} if isinstance(tree, ast.Name) else set().union(*map(_outside, ast.iter_child_nodes(tree)))


class Chance:
    """`forms` are those that the names would have if none were random."""

    def __init__(self, trees: Sequence[ast.expr], forms: Mapping[str, list[Form]]) -> None:
        self._trees, self._forms = trees, forms
        self._parts = [part for tree in trees for part in ast.walk(tree)]
        self._averages = _calls(self._parts, _AVERAGES)
        self._matrices = {name for name, options in forms.items() if options[0] in _MAY_BE_RANDOM}

    def random_names(self, stated_random: Collection[str], stated: Collection[str]) -> set[str]:
        """A name whose shape is `stated` is random only if it is said to be, or if nothing else can be."""
        found = set(stated_random) | self._matrices.intersection(self._surely_random())
        integrands = [_names(*call.args) & self._matrices for call in self._averages]
        outside = _outside(self._trees[0])
        for names in integrands:
            likely = {name for name in names - outside - set(stated) if name.lower().startswith(_USUALLY_RANDOM)}
            found |= likely
        for names in sorted(integrands, key=len):
            if found.isdisjoint(names):
                found |= names - outside - set(stated) or names - outside or (names if len(names) == 1 else set())
        return self._with_defined(found)

    def _surely_random(self) -> Iterator[str]:
        for call in _calls(self._parts, _INDEPENDENCE):
            yield from _names(*call.args)
        for call in _calls(self._parts, _LAWS):
            names = _names(*call.args[:1]) & self._matrices
            yield from names if len(names) == 1 else ()
        for call in self._averages:
            yield from _names(*[keyword.value for keyword in call.keywords if keyword.arg == "given"])
            for names in (_names(argument) & self._matrices for argument in call.args):
                yield from names if len(names) == 1 else ()

    def _with_defined(self, found: set[str]) -> set[str]:
        """What a hypothesis sets to something random is random, as an iterate is."""
        for part in [part for tree in self._trees[1:] for part in ast.walk(tree)] * 2:
            match part:
                case ast.Compare(ast.Name(name) | ast.Subscript(ast.Name(name)), [ast.Eq()], [value]):
                    found |= {name} & self._matrices if found & _outside(value) else set()
        return found

    def forms(self, random: Collection[str], stated: Collection[str]) -> dict[str, list[Form]]:
        """Of all names. Where nothing speaks of vectors, they are most likely scalars."""
        forms = dict(self._forms)
        likeliest = (0, 1, 2) if self._is_about_scalars() else (1, 0, 2)
        for name in self._matrices:
            if self._has_members(name, random):
                sides = [forms[name][0].sides] if name in stated else likeliest
                forms[name] = [self._of_members(name, each, is_stated=name in stated) for each in sides]
            elif name not in stated and forms[name][0] in (SCALAR, VECTOR, MATRIX):
                first = [SCALAR] if self._is_about_scalars() else []
                forms[name] = list(dict.fromkeys([*first, *forms[name], VECTOR, SCALAR]))
        if self._count() == "k" and any(self._has_members(name, random) for name in self._matrices):
            forms["k"] = [SIZE]
        return {name: list(map(_random, options)) if name in random else options for name, options in forms.items()}

    def _is_about_scalars(self) -> bool:
        words = {part.func.id for part in self._parts if isinstance(part, ast.Call) and isinstance(part.func, ast.Name)}
        has_products = any(isinstance(part, ast.MatMult | ast.Attribute) for part in self._parts)
        return words <= _OF_SCALARS and not has_products

    def _count(self) -> str | None:
        """The name for the number of members of a family, if the statement has one."""
        if "k" in self._forms and self._forms["k"][0] is not INDEX:
            return "k"
        return "n" if self._forms.get("n") == [SIZE] and self._is_about_scalars() else None

    def _of_members(self, name: str, sides: int, is_stated: bool) -> Form:
        """A stated shape is that of a member, so the number of members is then not inferred."""
        is_a_sequence = self._is_a_sequence(name)
        kind = symbols.Sequence if is_a_sequence else symbols.Family
        count = (None if is_a_sequence else self._count()) or (("T" if is_a_sequence else "N") if is_stated else None)
        if count is None:
            return Form(1 + sides, kind)
        return Form(sides, lambda name, *sizes, **properties: kind(name, symbols.dims(count), *sizes, **properties))

    def _has_members(self, name: str, random: Collection[str]) -> bool:
        alone = [call.args[0] for call in _calls(self._parts, _INDEPENDENCE) if len(call.args) == 1]
        is_whole = any(isinstance(argument, ast.Name) and argument.id == name for argument in alone)
        is_indexed = any(isinstance(part, ast.Subscript) and _names(part.value) == {name} for part in self._parts)
        is_collection = self._forms[name][0] in (FAMILY, *SEQUENCES)
        return name in random and (is_whole or is_collection or is_indexed and self._is_only_indexed(name))

    def _is_only_indexed(self, name: str) -> bool:
        """Else `x[i]` is an entry of the vector x."""
        owners = [part.value for part in self._parts if isinstance(part, ast.Subscript | ast.Attribute)]
        return all(part in owners for part in self._parts if isinstance(part, ast.Name) and part.id == name)

    def _is_a_sequence(self, name: str) -> bool:
        is_past = (
            part.attr == "upto" and _names(part) == {name} for part in self._parts if isinstance(part, ast.Attribute)
        )
        return self._forms[name][0] in SEQUENCES or any(is_past)


def _random(form: Form) -> Form:
    return Form(form.sides, partial(form.declare, random=True))
