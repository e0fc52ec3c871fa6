"""Which names of a typed statement are unknown functions, convex sets, sequences and the indices into those."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence

from proofcheck.language.inference.forms import SCALAR, SEQUENCES, SETS, SIZE, Form, function_form, time_form

_FUNCTION_ARGUMENTS = {
    **dict.fromkeys(["convex", "concave", "strongly_convex", "smooth", "lipschitz", "prox"], 0),
    **dict.fromkeys(["subgradient", "minimizer"], 1),
}
_CONSTANT_ARGUMENTS = {"strongly_convex": 1, "smooth": 1, "lipschitz": 1, "prox": 2}
_OF_FUNCTIONS, _OF_SETS = ("grad", "hessian", "jacobian", "prime"), ("contains", "project")
_GREEK_FUNCTIONS = ("phi", "psi", "ell", "Phi", "Psi", "loss")
_TIMES = ("k", "t")
_SCALAR_SEQUENCES = frozenset("acs")
_OF_SCALARS, _OF_VECTORS, _OF_MATRICES = range(3)


def is_name_of_function(name: str) -> bool:
    """Any longer name that is called is more likely a word of the language, mistyped."""
    stem = name.split("_")[0].rstrip("0123456789")
    return len(stem) == 1 or stem in _GREEK_FUNCTIONS


def unknown_forms(parts: Sequence[ast.AST], words: set[str]) -> dict[str, list[Form]]:
    """The likeliest first. `parts` are all the nodes of the statement, and `words` are no names."""
    forms = dict(_sequences(parts))
    for part in parts:
        match part:
            case ast.Call(ast.Name(word), arguments) if len(arguments) > _CONSTANT_ARGUMENTS.get(word, len(arguments)):
                constant = list(ast.walk(arguments[_CONSTANT_ARGUMENTS[word]]))
                if not any(isinstance(x, ast.Call | ast.Subscript | ast.Attribute) for x in constant):
                    forms |= {x.id: [SCALAR] for x in constant if isinstance(x, ast.Name)}
            case ast.Attribute(ast.Name(name), attribute) if attribute in _OF_SETS:
                forms[name] = list(SETS)
            case ast.keyword("over", ast.Name(name)):
                forms[name] = list(SETS)
    return forms | {name: options for name, options in _functions(parts).items() if name not in words}


def _functions(parts: Sequence[ast.AST]) -> dict[str, list[Form]]:
    uses: dict[ast.expr, tuple[Sequence[ast.expr], str]] = {}
    for part in parts:
        match part:
            case ast.Call(ast.Name(word), arguments) if len(arguments) > _FUNCTION_ARGUMENTS.get(word, len(arguments)):
                uses[arguments[_FUNCTION_ARGUMENTS[word]]] = (), word
            case ast.Call(ast.Attribute(function, attribute), arguments) if attribute in _OF_FUNCTIONS:
                uses[function] = arguments, attribute
            case ast.Call(function, arguments):
                uses[function] = arguments, ""
    points: dict[str, Sequence[ast.expr]] = {}
    ways, families = defaultdict(set), set()
    for function, (at, way) in uses.items():
        owner = function.value if isinstance(function, ast.Subscript) else function
        if isinstance(owner, ast.Name) and (way or is_name_of_function(owner.id)):
            ways[owner.id].add(way)
            points |= {owner.id: at} if at else {}
            families |= set() if owner is function else {owner.id}
    return {name: _function_forms(name, points.get(name, ()), ways[name], name in families) for name in ways}


def _function_forms(name: str, points: Sequence[ast.expr], ways: set[str], is_family: bool) -> list[Form]:
    likeliest = [_OF_MATRICES if _looks_like_matrix(point) else _OF_VECTORS for point in points] or [_OF_VECTORS]
    arguments = [likeliest, *[[sides] * len(likeliest) for sides in (_OF_VECTORS, _OF_MATRICES, _OF_SCALARS)]]
    if "prime" in ways:
        arguments = [[_OF_SCALARS]]
    values = [_OF_SCALARS] if ways - {"", "jacobian", "lipschitz"} else [_OF_SCALARS, _OF_VECTORS, _OF_MATRICES]
    if len(values) > 1 and ("jacobian" in ways or name[0].isupper() and "lipschitz" in ways):
        values = [_OF_VECTORS, _OF_SCALARS, _OF_MATRICES]
    signatures = dict.fromkeys((tuple(takes), out) for takes in arguments for out in values)
    return [function_form(takes, out, is_family) for takes, out in signatures]


def _looks_like_matrix(point: ast.expr) -> bool:
    names = [part.id for part in ast.walk(point) if isinstance(part, ast.Name)]
    return bool(names) and all(name[0].isupper() for name in names)


def _sequences(parts: Sequence[ast.AST]) -> Iterator[tuple[str, list[Form]]]:
    """A name is a sequence if it has a position 0 or one such as `t + 1`, or shares an index with a sequence."""
    uses = [
        (part.value.id, *position)
        for part in parts
        if isinstance(part, ast.Subscript) and isinstance(part.value, ast.Name) and (position := _position(part.slice))
    ]
    is_stepped = {name for name, letter, offset in uses if (letter in _TIMES and offset) or (letter, offset) == ("", 0)}
    times = {letter for name, letter, _ in uses if name in is_stepped and letter}
    for name in {name for name, letter, _ in uses if name in is_stepped or letter in times}:
        usual = _OF_MATRICES if name[0].isupper() else _OF_VECTORS if len(name) == 1 else _OF_SCALARS
        usual = _OF_SCALARS if name in _SCALAR_SEQUENCES else usual
        yield name, [SEQUENCES[sides] for sides in dict.fromkeys([usual, _OF_SCALARS, _OF_VECTORS])]
    for time in times:
        offsets = [offset for _, letter, offset in uses if letter == time]
        is_horizon = time[0].isupper() or time in ("m", "n")
        yield time, [SIZE if is_horizon else time_form(max(0, -min(offsets)), max(0, *offsets))]


def _position(key: ast.expr) -> tuple[str, int] | None:
    """Its letter, if it has one, and the number that is added."""
    match key:
        case ast.Constant(int(place)):
            return "", place
        case ast.Name(letter):
            return letter, 0
        case ast.BinOp(ast.Name(letter), ast.Add() | ast.Sub() as sign, ast.Constant(int(offset))):
            return letter, offset if isinstance(sign, ast.Add) else -offset
    return None
