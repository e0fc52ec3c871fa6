"""What a step `axiom` may cite: an axiom or a stored lemma. Its file is read here, and `lemmas` checks its proof."""

import json
import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from proofcheck.core.kernel.formulas import TRUE, conjuncts
from proofcheck.core.kernel.nodes import terms_of
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.signature import has_sorts
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import Rejected, Term, require, substitute

FOLDER = files("proofcheck") / "lemmas" / "stored"
_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")


class Theorem(NamedTuple):
    words: str
    """What a derivation calls it."""
    statement: Term | Callable[..., Term]
    """A function, for an axiom about a binder, a chain or a form of term."""
    conditions: Term = TRUE
    """The comparisons `a <= b` of sizes and indices under which a lemma is proved."""
    takes: str = ""
    """The sorts of the function's arguments."""

    @property
    def parameters(self) -> list[Term]:
        """The matrices in alphabetical order, capitals first; then the other symbols in that order."""
        assert isinstance(self.statement, Term)
        return sorted(self.statement.free, key=lambda symbol: (symbol.op != "var", symbol.data))

    def instance(self, algebra: Algebra, args: tuple[Term, ...]) -> Term:
        """The statement at arguments that have the shapes of its parameters and meet its conditions."""
        if not isinstance(self.statement, Term):
            require(has_sorts(args, self.takes), "an axiom has the wrong number or kind of arguments")
            return self.statement(*args)
        require(len(args) == len(self.parameters), "an axiom has the wrong number or kind of arguments")
        values = dict(zip(self.parameters, args, strict=True))
        sizes = {symbol: value for symbol, value in values.items() if is_size(symbol)}
        require(all(map(is_size, sizes.values())), "an axiom has the wrong number or kind of arguments")
        for symbol, value in values.items():
            fits = symbol in sizes or algebra.may_stand_for(substitute(symbol, sizes), value)
            require(fits, "the arguments of an axiom do not fit it")
        for condition in conjuncts(substitute(self.conditions, values)):
            require(algebra.sizes.rising(*condition.args), "a size or an index may be outside the range of a lemma")
        return substitute(self.statement, values)


@cache
def read_lemma(name: str) -> tuple[Theorem, Any]:
    """What the file of a lemma states, and the table of its proof, of which nothing is checked here."""
    # The name comes from a certificate, so it must not be able to reach another folder.
    require(_NAME.fullmatch(name) and (FOLDER / f"{name}.json").is_file(), f"there is no axiom or lemma {name!r}")
    try:
        stored = json.loads((FOLDER / f"{name}.json").read_bytes())
        words, formula, proof = str(stored["words"]), terms_of(stored["formula"])[-1], stored["proof"]
        require(formula.op == "implies", "it does not read `conditions imply statement`")
        conditions, statement = formula.args
        require(all(part.op == "le" for part in conjuncts(conditions)), "a condition is no comparison")
        # Any other kind of symbol has a range of its own, which an instance might leave.
        require(
            all(symbol.op in ("var", "integer", "function", "set") for symbol in formula.free),
            "a parameter has a range",
        )
        require(conditions.free <= statement.free, "a condition is about no parameter")
    except (OSError, ValueError, KeyError, TypeError, Rejected) as error:
        raise Rejected(f"the stored lemma {name!r} is damaged: {error}") from None
    return Theorem(words, statement, conditions), proof
