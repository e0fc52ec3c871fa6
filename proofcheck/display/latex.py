"""Terms as a paper would print them. Each operation's record has its notation; what depends on context is here."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction

from proofcheck.core.printing import Printed, Printer, places
from proofcheck.core.signature import OPS, is_scalar
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import first_of
from proofcheck.core.terms import ONE, SYMBOLS, Term, free_symbols, number, substitute, subterms
from proofcheck.display.lettering import Letter, letter, lettered
from proofcheck.display.markup import verbatim
from proofcheck.display.users_notation import outline, users_template
from proofcheck.ops import IMPLEMENTATIONS
from proofcheck.ops.spellings import is_matrix

_PLACE = re.compile(r"<(\d+(?:\.\d+)*)(?::([lrspuea]))?>(?=([_^]?))")
_TALL = re.compile(r"\\(frac|sum|prod|begin|left)(?![a-zA-Z])")
_STRETCH = re.compile(r"\\(left|right)(?![a-zA-Z])")
_BRACKETED_MATRIX = re.compile(r"\\left\((\\begin\{bmatrix\}(?:(?!bmatrix).)*\\end\{bmatrix\})\\right\)$")
_PRODUCTS = ("mul", "matmul")
_SHORT_NUMERATOR, _DEEP = 8, 30


class Typesetter(Printer):
    """LaTeX. A term among the names is shown by its name, and as a function of its `parameters` if it has any."""

    def __init__(
        self, names: Mapping[Term, str] | None = None, parameters: Mapping[Term, tuple[Term, ...]] | None = None
    ) -> None:
        super().__init__(names)
        self.parameters = parameters or {}
        self._owners: dict[str, str] = {}
        # Terms such as sums, which would take in a factor written after them.
        self._reaching: set[Term] = set()

    def __call__(self, term: Term, level: str = "l") -> str:
        # From the leaves up, since a notebook has only Python's usual stack.
        for part in subterms(term) if term.depth > _DEEP and term not in self._done else ():
            super().__call__(part)
        return super().__call__(term, level)

    def print(self, term: Term) -> Printed:
        if term in self.names or term.op in SYMBOLS:
            string = str(self._letter(term))
            if term in self.parameters:
                return self._call(string, self.parameters[term]), "a"
            # A name such as "a + b" must not be taken for a sum.
            return string, "s" if re.search(r"[-+|\s]", self.names.get(term, term.data)) else "a"
        return self.spelled_out(term)

    def spelled_out(self, term: Term) -> Printed:
        """The term itself, even if it has a name."""
        if term.op == "number":
            return self.number(term)
        in_context = getattr(self, f"_print_{term.op}", None)
        return (in_context and in_context(term)) or self.fill(self.template(term), term)

    def template(self, term: Term) -> str:
        if term.op.startswith("named"):
            name, notation = term.data
            if notation:
                return users_template(notation, len(term.args) - 1, term.op == "named")
            return rf"{lettered(name)}\left({places(term, 1)}\right)" if term.args[1:] else str(lettered(name))
        if (entrywise := IMPLEMENTATIONS[term.op].latex_of_a_matrix) and is_matrix(term.args[0]):
            return entrywise
        notation = IMPLEMENTATIONS[term.op].latex or rf"{_operator(term.op)}\left({places(term)}\right)"
        return notation(*term.args) if callable(notation) else notation

    def fill(self, template: str, term: Term) -> Printed:
        def argument(match: re.Match[str]) -> str:
            part = term
            for position in match[1].split("."):
                part = part.args[int(position)]
            string = self(part, match[2] or "l")
            return self.bracketed(string) if match[3] and match[3] in _scripts(string) else string

        level, template = (template[0], template[2:]) if template[1:2] == ";" else ("a", template)
        # A space keeps a command such as \langle apart from a letter that follows it.
        template = re.sub(r"(\\[a-zA-Z]+)(?=<\d)", r"\1 ", template)
        string = _PLACE.sub(argument, template)
        flat = _PLACE.sub(argument, _STRETCH.sub("", template))
        if not _TALL.search(flat) and not re.search(r"\\(left|right)\.|\\middle", template):
            string = flat
        return _BRACKETED_MATRIX.sub(r"\1", string), level

    def number(self, term: Term) -> Printed:
        value: Fraction = abs(term.data)
        string = str(value) if value.denominator == 1 else rf"\tfrac{{{value.numerator}}}{{{value.denominator}}}"
        return ("-" + string, "s") if term.data < 0 else (string, "a" if value.denominator == 1 else "e")

    def bracketed(self, string: str) -> str:
        return rf"\left({string}\right)" if _TALL.search(string) else f"({string})"

    def elided(self) -> str:
        return r"\ldots"

    def _letter(self, term: Term) -> Letter:
        name = self.names.get(term, term.data)
        if term.op == "widths":
            taken = any(re.match(r"d($|_\{\d)", string) and owner != name for string, owner in self._owners.items())
            found = Letter("d", above=(str(lettered(name.removesuffix(".width"))),) if taken else ())
        else:
            found = (is_size(term) and len(name) == 2 and letter("_".join(name))) or lettered(name)
        if term.op not in SYMBOLS:
            indices = [self(symbol) for symbol in free_symbols(term) if symbol.op == "index"]
            found = found._replace(below=(*found.below, *[index for index in indices if index not in found.below]))
        # Two symbols, such as A1 and A_1, must never look like one.
        return found if self._owners.setdefault(str(found), name) == name else Letter(verbatim(name))

    def _is(self, term: Term, *ops: str) -> bool:
        return term.op in ops and term not in self.names

    def _call(self, function: str, arguments: tuple[Term, ...]) -> str:
        return function + self.bracketed(", ".join(map(self, arguments)))

    def _subscripted(self, symbol: Term, position: str) -> str:
        found = self._letter(symbol)
        return str(found._replace(below=(*found.below, position)))

    def _print_bind(self, term: Term) -> Printed:
        return self.fill(r"l;<0> \mapsto <1>", term)

    def _print_member(self, term: Term) -> Printed:
        return self._subscripted(term.args[0], self(term.args[1])), "a"

    _print_width = _print_nth_function = _print_nth_random = _print_member

    def _print_upto(self, term: Term) -> Printed:
        members, position = term.args
        return self._subscripted(members, f"{first_of(members).data}:{self(position)}"), "a"

    def _print_min_width(self, term: Term) -> Printed:
        self._reaching.add(term)
        return r"\min_{\ell} " + self._subscripted(term.args[0], r"\ell"), "p"

    def _print_chain_product(self, term: Term) -> Printed:
        chain, top, bottom = term.args
        if top.op == bottom.op == "number" and 0 <= top.data - bottom.data < 3:
            layers = [self._subscripted(chain, str(k)) for k in range(int(top.data), int(bottom.data) - 1, -1)]
            return " ".join(layers), "p"
        return rf"{self._subscripted(chain, self(top))} \cdots {self._subscripted(chain, self(bottom))}", "p"

    def _print_rows(self, term: Term) -> Printed | None:
        return self.fill(self.template(term).replace("<1>:<2>", "<1>"), term) if term.args[1] is term.args[2] else None

    _print_columns = _print_rows

    def _print_eye(self, term: Term) -> Printed:
        (size,) = term.args
        return (f"I_{{{self(size)}}}" if size.op in ("dim", "number") or size in self.names else "I"), "a"

    def _print_add(self, term: Term) -> Printed:
        first, *others = term.args
        strings = [self._summand(first, "s")]
        for other in others:
            string = self._summand(other, "p" if self._is(other, "add") else "s")
            strings.append(f"- {string[1:]}" if string.startswith("-") else f"+ {string}")
        return " ".join(strings), "s"

    def _summand(self, term: Term, level: str) -> str:
        """A zero that is added can be there only for its shape."""
        return self.fill(r"0_{<0:p> \times <1:p>}", term)[0] if self._is(term, "zeros") else self(term, level)

    def _print_ones(self, term: Term) -> Printed | None:
        return self.fill(r"\mathbf{1}_{<0>}", term) if term.args[1] is ONE else None

    def _factors(self, term: Term) -> list[Term]:
        """For printing only: a quotient by a number, or of a matrix, starts with its fraction."""
        if term.op in _PRODUCTS:
            left, right = term.args[::-1] if term.op == "mul" and term.args[1].op == "number" else term.args
            whole = term.op == "mul" and self._is_inner_product(left) and not is_scalar(right)
            return ([left] if whole else self._opened(left)) + self._opened(right)
        if term.op == "div":
            above, below = term.args
            if above is ONE and below.op == "number" and below.data > 1:
                return [number(1 / below.data)]
            factors = self._opened(above)
            if below.op == "number" and below.data > 0 and below.data.denominator == 1:
                if factors[0].op == "number" and factors[1:] and factors[0].data.denominator == 1:
                    return [number(factors[0].data / below.data), *factors[1:]]
                if not is_scalar(above) or len(self(above)) > _SHORT_NUMERATOR:
                    return [number(1 / below.data), *factors]
            elif (not is_scalar(above) and len(self(below)) <= _SHORT_NUMERATOR) or _TALL.search(self(above)):
                return [ONE / below, *factors]
        return [term]

    def _is_inner_product(self, term: Term) -> bool:
        """Such as `x.T @ y`, whose factors must not run on into a matrix that it scales."""
        return self._is(term, "matmul") and not is_scalar(term.args[1])

    def _opened(self, term: Term) -> list[Term]:
        # Shared subterms can hold exponentially many factors, but never more than their printed form shows.
        return self._factors(term) if self._is(term, *_PRODUCTS) and self(term) != self.elided() else [term]

    def _print_mul(self, term: Term) -> Printed | None:
        factors = self._factors(term)
        if len(factors) == 1:
            return None if factors[0] is term else self.number(factors[0])
        negative = self._is(factors[0], "neg") or (factors[0].op == "number" and factors[0].data < 0)
        if negative:
            factors[0] = factors[0].args[0] if factors[0].args else -factors[0]
        string = ""
        for place, factor in enumerate(factors, 1):
            part = self(factor, "p")
            if (factor in self._reaching and place < len(factors)) or self._is(factor, "matmul"):
                part = self.bracketed(part)
            if re.match(r"\d|\\t?frac", part) and string:
                string += r" \cdot "
            elif string:
                string += r"\," if re.match(r"\\(mathrm|mathit|text)|\{", part) or string.endswith("'") else " "
            string += part
        if factors[-1] in self._reaching:
            self._reaching.add(term)
        return ("-" + string, "s") if negative else (string, "p")

    _print_matmul = _print_div = _print_mul

    def _print_sum(self, term: Term) -> Printed:
        self._reaching.add(term)
        return self.fill(self.template(term), term)[0], "p"

    _print_product = _print_mean = _print_max = _print_min = _print_sum

    def _print_grad(self, term: Term) -> Printed:
        self._reaching.add(term)
        return self.fill(self.template(term).replace("<0:a>", "<0:e>"), term)[0], "p"

    _print_symmetric_grad = _print_jacobian = _print_hessian = _print_grad

    def _print_named(self, term: Term) -> Printed | None:
        if not re.match(r"\s*\\(sum|prod)", term.data[1] or "") or re.search(r"[-+]", outline(term.data[1])):
            return None
        return self._print_sum(term)

    def _print_where(self, term: Term) -> Printed:
        shown = term.args[0]
        string = self(shown)
        if shown in self._reaching:
            self._reaching.add(term)
        return string, self._done[shown][1]

    _print_after = _print_symmetric_change = _print_chosen = _print_covariance = _print_where
    _print_drawn = _print_exchanged = _print_where
    _print_through_kinks = _print_derivative_at_zero = _print_gradient_at_zero = _print_jacobian_at_zero = _print_where

    def _print_and(self, term: Term) -> Printed:
        template = self.template(term).replace(r"\;", r"\;\;")
        return self.fill(template.replace("<0:r>", "<0>") if self._is(term.args[0], term.op) else template, term)

    _print_or = _print_and

    def _print_for_all(self, term: Term) -> Printed | None:
        symbol = term.args[0].args[0]
        if symbol.op != "index":
            return None
        return self.fill(self.template(term).replace("<0.0>", r"<0.0> \in \{<0.0.0>, \ldots, <0.0.1>\}", 1), term)

    _print_exists = _print_for_all

    def _print_steps(self, term: Term) -> Printed:
        rest = [f"{sign_of(line)} {self(line.args[1], 's')}" for line in term.args]
        return " ".join([self(term.args[0].args[0], "s"), *rest]), "r"

    def _print_subs(self, term: Term) -> Printed | None:
        body, targets, values = term.args[0], term.args[1::2], term.args[2::2]
        if self.parameters.get(body) == targets:
            return self._call(str(self._letter(body)), values), "a"
        touched = [part for part in subterms(body) if not part.free.isdisjoint(targets)]
        if any(target.op != "var" for target in targets) or any(
            part in self.names or OPS[part.op].lowered for part in touched
        ):
            return None
        return self._print_where(term.with_args(substitute(body, dict(zip(targets, values, strict=True)))))


def sign_of(relation: Term) -> str:
    """The sign between the two sides of a relation."""
    return _PLACE.sub("", str(IMPLEMENTATIONS[relation.op].latex)[2:]).strip()


def _operator(name: str) -> str:
    return rf"\operatorname{{{name}}}" if name.isalpha() else verbatim(name.replace("_", " "))


def _scripts(string: str) -> str:
    """Which of `_` and `^` the last atom already has."""
    found = re.search(r"(?:[_^](?:\\[a-zA-Z]+|.)|')*$", outline(string[-400:]))
    return found[0].replace("'", "^") if found else ""


def latex(term: Term, names: Mapping[Term, str] | None = None) -> str:
    return Typesetter(names)(term)
