"""Which symbols of a reading are random, and what its expectations are conditional on where the paper does not say.

A symbol that is wrongly taken for fixed lets a false link pass, so one under an expectation is random unless something
shows that it is fixed.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from proofcheck.core.meaning.chance import NOTHING, drawn, knowing, leaves, nth_random
from proofcheck.core.signature import shape
from proofcheck.core.sizes import canonical, known_nonnegative
from proofcheck.core.symbols import OUTCOME, owner, var
from proofcheck.core.terms import ZERO, Term, bind, free_symbols, fresh, node, substitute, subterms
from proofcheck.language.latex.formulas.chance import LAWS, PAST
from proofcheck.language.latex.formulas.knowledge import Known
from proofcheck.language.latex.formulas.syntax import Node

_AVERAGES = ("expectation", "variance", "covariance_of", "probability")
_RANDOM = {"var": "random", "family": "random_family", "sequence": "random_sequence"}
_DERIVATIVES = ("grad", "symmetric_grad", "hessian", "jacobian", "diff")
_USUAL_NUMBERS = frozenset(
    [*"chtCL", "alpha", "beta", "gamma", "delta", "epsilon", "eta", "kappa", "lam", "rho", "tau"]
)
_USUAL_CONSTANTS = frozenset(["a", "b", "mu", "sigma"])
_MARKS_OF_CONSTANTS = frozenset(["star", "opt", "min", "max"])


def has_chance(term: Term) -> bool:
    return any(part.op in _AVERAGES or part.op in LAWS for part in subterms(term))


def bearing_on(statement: Term, hypotheses: dict[Node, Term]) -> dict[Node, Term]:
    """A statement with no expectation needs no hypothesis that has one, unless that sets one of its letters."""
    if has_chance(statement):
        return hypotheses
    return {
        written: term
        for written, term in hypotheses.items()
        if not has_chance(term) or (term.op == "eq" and not statement.free.isdisjoint(term.args))
    }


class Randomness:
    """`written` has the name and the key under which the paper knows each symbol."""

    def __init__(
        self, statement: Term, hypotheses: Sequence[Term], written: Mapping[Term, tuple[str, str]], known: Known
    ) -> None:
        self._written, self._known = written, known
        self._relations = [statement, *hypotheses]
        self._others = [term for term in hypotheses if not has_chance(term)]
        parts = list(subterms(*self._relations))
        self._averages = [part for part in parts if part.op in _AVERAGES]
        self._past = next((symbol for symbol, (name, _) in written.items() if name == PAST), None)
        self._conditions = [x for part in parts if part.op == "knowing" for x in part.args[1:] if x.op != "jointly"]
        self._standing = [x for term in self._relations if has_chance(term) for x in _outside(term)]
        self._recurrent = {owner(left) for left, _ in _equations(self._others) if left.op == "member"}
        self._stand_ins = {target for part in parts if part.op == "subs" for target in part.args[1::2]}
        self.caveats: dict[str, None] = {}
        self._stated = self._stated_random(parts)
        self._random = set(self._stated)
        self._guess()
        self._starts: dict[Term, None] = {}
        """The first members that are fixed, in sequences that are random."""
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        """The term with its random symbols."""
        return self._drawn(self._conditioned(term, self._given_in_silence(term)))

    def part(self, term: Term) -> Term:
        """The same for a part of the statement."""
        return self._drawn(self._conditioned(term, self._given_in_silence(self._relations[0])))

    def is_idle(self, term: Term) -> bool:
        """Whether it has an expectation in which nothing is random, though the paper does not say so."""
        return any(
            self._random.isdisjoint(symbols := _symbols(part.args[0])) and not all(map(self._is_stated_fixed, symbols))
            for part in subterms(term)
            if part.op in _AVERAGES
        )

    def starts(self) -> list[Term]:
        """The hypotheses that say which first members are fixed. They are known once every term has been converted."""
        for symbol in free_symbols(*self._relations):
            if (
                symbol in self._random
                and symbol.op == "sequence"
                and f"{self._written[symbol][1]}0" in self._known.fixed
            ):
                self._starts[node("member", symbol, ZERO)] = None
        return [
            node("eq", self._drawn(x), fresh(var(f"{x.args[0].data}_{x.args[1].data}", *shape(x)), *self._relations))
            for x in self._starts
        ]

    # Which symbols are random.

    def _stated_random(self, parts: list[Term]) -> set[Term]:
        sources = [x for part in parts if part.op == "knowing" for x in leaves(*part.args[1:])]
        sources += [
            x for part in parts if part.op in ("independent", "independent_members", "iid") for x in leaves(*part.args)
        ]
        found = {source.args[0] if source.op in ("upto", "member") else source for source in sources}
        found.update(*[_symbols(part.args[0]) for part in parts if part.op in LAWS and _is_one_symbol(part.args[0])])
        for symbol in _symbols(*self._relations):
            name, key = self._written.get(symbol, ("", ""))
            if name not in self._known.fixed and not self._known.random.isdisjoint([name, key]):
                found.add(symbol)
        return found

    def _is_stated_fixed(self, symbol: Term) -> bool:
        return not self._known.fixed.isdisjoint(self._written.get(symbol, ()))

    def _looks_constant(self, symbol: Term) -> bool:
        letter, *marks = symbol.data.split("_")
        is_number = all(side.data == 1 for side in symbol.args[-2:])
        is_usual = (is_number and letter in _USUAL_NUMBERS) or (symbol.op == "var" and letter in _USUAL_CONSTANTS)
        is_a_parameter = symbol.op == "var" and symbol.data in ("beta", "theta")
        return is_usual or is_a_parameter or not _MARKS_OF_CONSTANTS.isdisjoint(marks)

    def _guess(self) -> None:
        standing = set(map(owner, self._standing))
        free = [x for x in _symbols(*self._relations) if x not in standing and not self._is_stated_fixed(x)]
        free = [x for x in free if x not in self._stand_ins]
        varying = [symbol for symbol in free if not self._looks_constant(symbol)]
        coefficients = {symbol for symbol in _symbols(*self._others) if symbol.op == "var"}
        integrands = [part.args[0] for part in subterms(*self._relations) if part.op in (*_AVERAGES, *LAWS)]
        self._random.update(set(_symbols(*integrands)).intersection(varying) - coefficients)
        self._spread(varying)
        for integrand in sorted(integrands, key=lambda integrand: len(integrand.free)):
            if self._random.isdisjoint(integrand.free):
                inside = [x for x in _outside(integrand.args[1], through_averages=True) if x not in self._standing]
                symbols = {owner(x) for x in inside if owner(x) in free or x.op == "member"}
                symbols = {x for x in symbols if not self._is_stated_fixed(x)}
                self._random.update({x for x in symbols if not self._looks_constant(x)} or symbols)
                self._spread(varying)
        guessed = sorted(symbol.data for symbol in self._random - self._stated - self._recurrent)
        if guessed and len(self._random - self._recurrent - {self._past}) > 1:
            self.caveats[f"nothing was found on whether {' and '.join(guessed)} may be random, or on what law"] = None

    def _spread(self, varying: list[Term]) -> None:
        """Through equations: to what is set to something random, and to the sequences that drive a random one."""
        equations = list(_equations(self._others))
        for _ in equations:
            for left, right in equations:
                if not self._random.isdisjoint(right.free):
                    self._random.add(owner(left))
                if owner(left) in self._random:
                    self._random.update(x for x in _symbols(right) if x in varying and x.op != "var")

    # What is conditioned on.

    def _given_in_silence(self, relation: Term) -> list[Term]:
        """What is random and stands outside a plain expectation, as in `E f(x_{t+1}) <= f(x_t)`, is known in it."""
        plain = [part for part in subterms(relation) if part.op in _AVERAGES and part.args[-1] is NOTHING]
        standing = [x for x in _outside(relation) if owner(x) in self._random] if plain else []
        starts = [x for x in standing if x.op == "member" and x.args[1].op == "number" and owner(x).op == "sequence"]
        self._starts |= dict.fromkeys(starts)
        standing = [x for x in standing if x not in starts]
        is_centred = any(
            set(standing).issuperset(x for x in _outside(part.args[0].args[1]) if owner(x) in self._random)
            for part in plain
        )
        if is_centred or not standing:
            return []
        self.caveats["an expectation is taken to be conditional on what stands outside it"] = None
        one_by_one = {source.args[0] for source in self._conditions if source.op == "member"}
        return _latest([node("upto", *x.args) if owner(x) in self._recurrent - one_by_one else x for x in standing])

    def _conditioned(self, term: Term, given: list[Term]) -> Term:
        if not has_chance(term):
            return term
        if term.op not in _AVERAGES:
            return term.with_args(*[self._conditioned(arg, given) for arg in term.args])
        *integrands, known = term.args
        if known is NOTHING:
            indices = {symbol for x in integrands for symbol in x.free}
            sources = [x for x in given if x.op == "var" or x.args[1].free <= indices]
        else:
            sources = [x for source in known.args[1:] for x in self._spelled_out(source, integrands)]
        inner = [self._conditioned(integrand, []) for integrand in integrands]
        return term.with_args(*inner, knowing(OUTCOME, *sources) if sources else NOTHING)

    def _spelled_out(self, source: Term, integrands: list[Term]) -> list[Term]:
        if source.op == "jointly":
            return self._all_but(source.args, integrands)
        if source.op != "upto" or source.args[0] is not self._past:
            return [source]
        self.caveats["what its expectations are conditional on was not found"] = None
        return self._iterates(source.args[1]) or [source]

    def _iterates(self, position: Term) -> list[Term]:
        """What is random and stands outside an expectation over the past is known, and so are the iterates."""
        sources = {
            x: node("upto", x, position) for x in _symbols(*self._relations) if x in self._recurrent & self._random
        }
        for relation in self._relations:
            steps = [x.args[1] for x in subterms(relation) if x.op == "upto" and x.args[0] is self._past]
            for leaf in _outside(relation) if steps else ():
                if leaf.op == "var" and leaf in self._random:
                    sources[leaf] = leaf
                elif owner(leaf) in self._random:
                    lead = canonical(leaf.args[1] - steps[0])
                    if lead.op == "number" and (lead.data > 0 or owner(leaf) not in sources):
                        sources[owner(leaf)] = node("upto", owner(leaf), canonical(position + lead))
        return list(sources.values())

    def _all_but(self, named: Sequence[Term], integrands: list[Term]) -> list[Term]:
        """A draw of one step moves the next iterates too."""
        steps = [x.args[1] for x in named if x.op == "member" and owner(x) not in self._recurrent]
        if steps and (iterates := self._iterates(steps[0])):
            return iterates
        inside = [x for integrand in integrands for x in _outside(integrand.args[1], through_averages=True)]
        free = {symbol for integrand in integrands for symbol in integrand.free}
        named_owners = set(map(owner, named))
        return [x for x in inside if owner(x) in self._random - named_owners and x.free <= free]

    # The conversion.

    def _source(self, term: Term) -> Term:
        if term.op == "jointly":
            return term.with_args(*map(self._source, term.args))
        if term.op in _RANDOM:
            return node(_RANDOM[term.op], *term.args, data=term.data)
        return (nth_random if term.op == "member" else lambda *args: term.with_args(*args))(
            self._source(term.args[0]), term.args[1]
        )

    def _drawn(self, term: Term) -> Term:
        if self._random.isdisjoint(term.free):
            return term
        if term not in self._done:
            self._done[term] = self._converted(term)
        return self._done[term]

    def _converted(self, term: Term) -> Term:
        if term.op in ("var", "member") and owner(term) in self._random:
            return drawn(self._source(term), OUTCOME)
        if term.op in ("knowing", "independent", "independent_members", "iid"):
            return term.with_args(*[arg if arg is OUTCOME else self._source(arg) for arg in term.args])
        if term.op == "bind" and term.args[0] in self._random:
            symbol = fresh(term.args[0], term.args[1])
            return bind(symbol, self._drawn(substitute(term.args[1], {term.args[0]: symbol})))
        if term.op in _DERIVATIVES and term.args[1].op == "var" and term.args[1] in self._random:
            body, point, *others = term.args
            symbol = fresh(point, term)
            derivative = term.with_args(substitute(body, {point: symbol}), symbol, *others)
            return node("subs", self._drawn(derivative), symbol, self._drawn(point))
        return term.with_args(*map(self._drawn, term.args))


def _symbols(*terms: Term) -> list[Term]:
    """Those that could be random."""
    return [symbol for symbol in free_symbols(*terms) if symbol.op in _RANDOM]


def _is_one_symbol(binder: Term) -> bool:
    return binder.args[1].op in ("var", "member")


def _outside(term: Term, through_averages: bool = False) -> list[Term]:
    """The symbols and members that stand outside every expectation and law, each once."""
    found: dict[Term, None] = {}
    seen, pending = set(), [term]
    while pending:
        part = pending.pop()
        if part in seen:
            continue
        seen.add(part)
        if part.op in ("var", "member"):
            found |= {part: None} if owner(part) in term.free and owner(part).op in _RANDOM else {}
        elif part.op in _AVERAGES:
            pending += part.args[:-1] if through_averages else ()
        else:
            pending += reversed(part.args[1:] if part.op == "gaussian" else () if part.op in LAWS else part.args)
    return list(found)


def _equations(hypotheses: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """The sides of those that set a symbol or a member."""
    for term in hypotheses:
        while term.op == "for_all":
            term = term.args[0].args[1]
        if term.op == "eq" and term.args[0].op in ("var", "member") and owner(term.args[0]).op in _RANDOM:
            yield term.args[0], term.args[1]


def _latest(sources: list[Term]) -> list[Term]:
    """Of several that run through one sequence, the longest."""
    return [
        source
        for source in sources
        if not any(
            other is not source
            and other.op == source.op == "upto"
            and other.args[0] is source.args[0]
            and known_nonnegative(other.args[1] - source.args[1])
            for other in sources
        )
    ]
