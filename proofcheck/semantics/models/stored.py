"""The models of a counterexample as the JSON that `docs/report-format.md` describes, and back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.meaning.logic import every
from proofcheck.core.meaning.structure import block, entry
from proofcheck.core.printing import text
from proofcheck.core.signature import shape
from proofcheck.core.symbols import has_model, owner, var
from proofcheck.core.terms import ONE, Term, number
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.evaluator import slot_of
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import rationals
from proofcheck.semantics.models import piecewise, sets  # noqa: F401  They register their kinds.
from proofcheck.semantics.models.model import MODELS, SEPARATOR, Model, is_parameter
from proofcheck.semantics.models.translation import Modelled, lowered

_ARGUMENTS = "uvwpqrst"


def members(model: Model, sizes: Sizes) -> Iterator[tuple[str, Model]]:
    """Each function of a family under a name such as `f[2]`, or else the model itself."""
    if model.symbol.op != "functions":
        yield model.symbol.data, model
        return
    for position in range(1, size_value(model.symbol.args[0], sizes) + 1):
        yield f"{model.symbol.data}[{position}]", model.at(number(position))


def short_name(parameter: Term) -> str:
    return str(owner(parameter).data.partition(SEPARATOR)[2])


def with_functions(found: dict[str, Any], modelled: Modelled, latex: Callable[[Term], str]) -> dict[str, Any]:
    """A counterexample to the modelled goal as one to the claim: the parameters move from `values` to `functions`."""
    sizes, functions = found["sizes"], {}
    for whole in modelled.models.values():
        for name, model in members(whole, sizes):
            parameters = {short_name(each): found["values"][slot_of(each, sizes)] for each in model.parameters()}
            arguments, formula = _written_out(model, parameters, sizes)
            functions[name] = {
                "kind": model.kind,
                "options": model.options,
                "parameters": parameters,
                "arguments": arguments,
                "is_set": model.symbol.op == "set",
                "text": text(formula),
                "latex": latex(formula),
            }
    values = {slot: rows for slot, rows in found["values"].items() if not is_parameter(slot)}
    if "defined" in found:
        # A definition in the parameters of a model would tell a reader nothing.
        exact = {
            name: "what its equation gives" if is_parameter(term) else term for name, term in found["defined"].items()
        }
        found = found | {"defined": exact}
    return found | {"values": values} | ({"functions": functions} if functions else {})


def _written_out(model: Model, parameters: Mapping[str, Any], sizes: Sizes) -> tuple[list[str], Term]:
    symbol = model.symbol
    shapes = [(symbol.args[0], symbol.args[1])] if symbol.op == "set" else argument_shapes(symbol)
    entries = []
    for name, sides in zip(_ARGUMENTS, shapes, strict=False):
        height, width = (size_value(side, sizes) for side in sides)
        point = var(name, number(height), number(width))
        places = [(row, column) for column in range(1, width + 1) for row in range(1, height + 1)]
        entries += [entry(point, *place) for place in places] if len(places) > 1 else [point]
    arguments = list(_ARGUMENTS[: len(shapes)])
    formulas = model.formulas({name: rationals(rows) for name, rows in parameters.items()}, entries)
    if symbol.op == "set":
        return arguments, every(formulas)
    height = size_value(shape(symbol)[0], sizes) if shape(symbol) != (ONE, ONE) else 1
    return arguments, formulas[0] if len(formulas) == 1 else block(*[formulas[row::height] for row in range(height)])


def restored(claim: Goal, stored: Mapping[str, Any]) -> tuple[Modelled, dict[str, Any]]:
    """The inverse of `with_functions`. Raises KeyError, TypeError or ValueError if it does not fit the claim."""
    models, values = {}, dict(stored["values"])
    for symbol in filter(has_model, lowered(claim).symbols):
        first = stored["functions"][symbol.data + ("[1]" if symbol.op == "functions" else "")]
        models[symbol] = MODELS[first["kind"]](symbol, **first["options"])
        for name, model in members(models[symbol], stored["sizes"]):
            for parameter in model.parameters():
                values[slot_of(parameter, stored["sizes"])] = stored["functions"][name]["parameters"][
                    short_name(parameter)
                ]
    return Modelled(claim, models), {**stored, "values": values}
