"""Which part of all that holds bears on one formula."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from proofcheck.language.latex.context.conditions import is_bound
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import (
    entries_in,
    family,
    filled,
    free_in,
    is_constant,
    is_name,
    is_recurrence,
    is_zero,
    key,
    keys_in,
    outside_of_means,
    owners,
    parameters_of,
    positions_in,
    speaks_of_chance,
    states_a_law,
)
from proofcheck.language.latex.context.setting import Setting
from proofcheck.language.latex.formulas import EMPTY, Declared, Kind, Node, Sort, call
from proofcheck.language.latex.formulas.names import is_capital
from proofcheck.language.latex.formulas.survey import USUAL_INDICES
from proofcheck.language.latex.formulas.syntax import scripted

_ACCENT = re.compile(r"_(?:hat|tilde|bar|dot|star)(?=_|$)")
_MOST_HYPOTHESES = 16
_MOST_ASIDES = 5
_MOST_LETTERS = 80
_FEW_LETTERS = 2
_COUNTERS = USUAL_INDICES | {"d", "m", "n", "N", "T"}
_STRONGER = {"symmetric": ("psd", "pd"), "psd": ("pd",), "invertible": ("pd",)}


def setting_of(memory: Memory, formula: Node, conditions: Sequence[Fact] = ()) -> Setting:
    """`conditions` are those that its own display states."""
    formulas = [formula, *[fact.node for fact in conditions]]
    is_about_chance = any(map(speaks_of_chance, formulas))
    reach = _Reach(memory, with_hypotheses=True, with_chance=is_about_chance).follow(formulas)
    if not is_about_chance and any(fact.definition and speaks_of_chance(fact.node) for fact in reach.facts):
        is_about_chance = True
        reach = _Reach(memory, with_hypotheses=True, with_chance=True).follow(formulas)
    letters = reach.letters
    declarations = reach.declarations()
    hypotheses_on_sizes = reach.of_sizes(declarations)
    sizes = [memory.sizes[x] for x in sorted(letters & memory.sizes.keys()) if _is_only_a_size(memory, x, letters)]
    chance = reach.of_chance() if is_about_chance else []
    found = dict.fromkeys([*reach.facts, *declarations, *hypotheses_on_sizes, *sizes, *chance])
    facts = _without_weaker(sorted(found, key=lambda fact: fact.order))
    facts = [own for fact in facts for own in _consistent(fact, facts, formula)]
    surplus = [fact for fact in facts if fact.role is Role.HYPOTHESIS][:-_MOST_HYPOTHESES]
    surplus += [fact for fact in facts if fact.role is Role.DOUBT]
    families = set(map(family, letters))
    return Setting(
        facts=(*[fact for fact in facts if fact not in surplus], *conditions),
        letters=frozenset(letters),
        inherited=frozenset(filter(memory.may_be_stale, facts)),
        doubts=(*surplus, *reach.doubts()),
        asides=_asides(memory, letters, facts),
        usual={name: sort for name, sort in memory.usual.items() if family(name) in families}
        | _like_their_plain_letters(memory, letters),
        prime_is_transpose=memory.prime_is_transpose,
    )


def shapes_for(memory: Memory, formula: Node) -> Setting:
    """Its declarations and definitions alone, which are enough to show how it reads."""
    reach = _Reach(memory).follow([formula])
    chance = reach.of_chance() if speaks_of_chance(formula) else []
    facts = sorted(dict.fromkeys([*reach.facts, *reach.declarations(), *chance]), key=lambda fact: fact.order)
    return Setting(tuple(facts), usual=memory.usual, prime_is_transpose=memory.prime_is_transpose).without_hypotheses()


def facts_about(memory: Memory, said: Sequence[Fact]) -> list[Fact]:
    """Those that are context, and all else that is in force about their letters."""
    reach = _Reach(memory, with_hypotheses=True, with_chance=True).follow([fact.node for fact in said])
    own = [fact for fact in said if fact.role is not Role.ASIDE]
    return [*own, *reach.facts, *reach.waiting, *reach.declarations(), *reach.of_chance(), *reach.doubts()]


def reached(memory: Memory, formula: Node) -> set[str]:
    """Its letters, and those of their definitions."""
    return _Reach(memory).follow([formula]).written | keys_in(formula)


def primitives(memory: Memory, formula: Node) -> set[str]:
    """The letters that are left when its definitions are written out."""
    return {name for name in reached(memory, formula) if not memory.definitions(name)}


@dataclass
class _Reach:
    """The letters that some formulas lead to through definitions and hypotheses."""

    memory: Memory
    with_hypotheses: bool = False
    with_chance: bool = False
    """Whether means and laws count. They say nothing about a formula without expectations and probabilities."""
    letters: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    """Those of the letters that occur as they are, and not only as the owner of an entry."""
    facts: dict[Fact, None] = field(default_factory=dict)
    waiting: dict[Fact, None] = field(default_factory=dict)
    """The hypotheses about those letters that do not restrict them, as far as is known yet."""
    _entries: set[str] = field(default_factory=set)
    _defined: set[str] = field(default_factory=set)
    _entrywise: list[Fact] = field(default_factory=list)
    _laws: list[Fact] = field(default_factory=list)
    """Those that were left out. A bound that holds with high probability rests on them."""

    def follow(self, formulas: Iterable[Node]) -> _Reach:
        pending = [name for formula in formulas for name in self._letters_of(formula)]
        while pending and len(self.letters) < _MOST_LETTERS:
            name = pending.pop()
            if name not in self.letters:
                self.letters.add(name)
                pending += self._next_from(name)
            if not pending and self._entrywise:
                pending += self._stated_entry_by_entry()
            if not pending and self.waiting:
                pending += self._admitted()
        return self

    def _stated_entry_by_entry(self) -> list[str]:
        """`K_{ij} = ...` is a hypothesis where only the whole K occurs. Gives the letters that it leads to."""
        unused = [fact for fact in self._entrywise if fact.subjects.isdisjoint(self.letters)]
        self._entrywise = []
        for fact in unused:
            self.facts[replace(fact, role=Role.HYPOTHESIS, definition=None)] = None
        return [name for fact in unused for name in self._letters_of(fact.node.parts[1])]

    def _admitted(self) -> list[str]:
        """Takes in the hypotheses that bear on the letters, and gives the letters that they lead to."""
        lacks = {fact: self._lacking(fact) for fact in self.waiting}
        counts = Counter(name for fact, names in lacks.items() for name in [*names] * _weight(fact))
        admitted = [fact for fact, names in lacks.items() if all(counts[name] > 1 for name in names)]
        for fact in admitted:
            self.facts[fact] = self.waiting.pop(fact)
        return [name for fact in admitted for name in self._letters_of(fact.node)]

    def _lacking(self, hypothesis: Fact) -> set[str]:
        r"""The letters by whose choice it could be met whatever the others are, as `\|x\| \le R` can by that of R."""
        statement, memory = hypothesis.node, self.memory
        if hypothesis.frame and hypothesis.frame.is_binding:
            return set()  # A comment is taken at its word.
        if statement.kind is Kind.CALL:
            statement = statement.parts[1] if statement.text in ("minimizer", "subgradient") else EMPTY
        others = {x for x in free_in(statement) - self.letters - _COUNTERS if not memory.definitions(x)}
        others = {x for x in others if self.letters.isdisjoint([*owners(x), f"{x}_"])}
        if statement.text == "=" or speaks_of_chance(statement):
            return others if len(others) > _FEW_LETTERS else set()
        if statement.kind is Kind.RELATION and is_bound(statement) and statement.text != r"\in":
            return {name for name in others if hypothesis.source or not memory.hypotheses(name)}
        return {name for name in others if not any(self._ties(name, x.node) for x in memory.hypotheses(name))}

    def _ties(self, name: str, statement: Node) -> bool:
        """Whether it bounds that letter by the letters at hand, or by a number other than 0."""
        is_bound_of_it = (
            statement.kind is Kind.RELATION and is_bound(statement) and not any(map(is_zero, statement.parts))
        )
        return is_bound_of_it and keys_in(statement) - {name} <= self.letters

    def _letters_of(self, formula: Node, is_definition: bool = False) -> list[str]:
        letters = free_in(formula)
        if is_definition and (parameters := parameters_of(formula.parts[0])):
            bound = {own for parameter in parameters for own in keys_in(parameter)}
            letters = frozenset(x for x in letters if x.removesuffix("_prime") not in bound)
        if any(name.endswith("_") for name in letters):
            self._entries |= entries_in(formula)
        self.written |= letters
        return sorted(letters)

    def _next_from(self, name: str) -> list[str]:
        memory = self.memory
        found, declared = memory.definitions(name), memory.declaration(name)
        is_entry = name in self._entries and not found and not declared
        if found:
            self._defined.add(name)
        if declared and declared.declared and declared.declared.sort in (Sort.ROWS, Sort.COLUMNS):
            found.append(declared)
        for fact in memory.hypotheses(name) if self.with_hypotheses else ():
            if fact.source and any(own.order > fact.order for own in found):
                continue  # That a constant is not negative must not outlast the letter's turning into a matrix.
            if self.with_chance or not speaks_of_chance(fact.node):
                if fact not in self.facts:
                    self.waiting[fact] = None
            elif states_a_law(fact.node):
                self._laws.append(fact)
        if self.with_hypotheses and not found and is_capital(name):
            self._entrywise += [x for x in memory.definitions(f"{name}_") if _defines_entries(x)]
        self.facts.update(dict.fromkeys(found))
        letters = [own for fact in found for own in self._letters_of(fact.node, fact.definition is not None)]
        return [*(owners(name) if is_entry else ()), *letters, *self._restricted_lines(name)]

    def _restricted_lines(self, matrix: str) -> list[str]:
        """The letters for its rows or columns, if something is assumed of them."""
        memory = self.memory
        names = memory.names_declared_like(matrix) if self.with_hypotheses and is_capital(matrix) else ()
        lines = [x for name in names if name.endswith("_") and (x := memory.declaration(name))]
        return [
            fact.name
            for fact in lines
            if fact.declared
            and fact.declared.sort in (Sort.ROWS, Sort.COLUMNS)
            and key(fact.declared.sides[0]) == matrix
            and memory.hypotheses(fact.name)
        ]

    def declarations(self) -> list[Fact]:
        """Of the letters in all their fonts, since the reader takes `a_{ij}` for an entry of A."""
        letters = {family(letter): letter for letter in sorted(self.letters)}.values()
        names = [name for letter in letters for name in self.memory.names_declared_like(letter)]
        return [fact for name in names if (fact := self.memory.declaration(name))]

    def of_sizes(self, declarations: Sequence[Fact]) -> list[Fact]:
        r"""The hypotheses such as `m \ge n`, which are about the sides of its letters alone."""
        stated = [fact.declared for fact in declarations if fact.declared and fact.subjects & self.letters]
        sizes = {name for declared in stated for side in declared.sides for name in keys_in(side)}
        self.letters |= sizes
        found = [x for name in sorted(sizes) for x in (*self.memory.hypotheses(name), *self.memory.definitions(name))]
        return [fact for fact in found if keys_in(fact.node) <= self.letters]

    def of_chance(self) -> list[Fact]:
        names = sorted(self.letters)
        found = [self.memory.latest(name, Role.RANDOM, Role.FIXED) for name in names]
        found += [self.memory.latest(name, Role.FIXED_START) for name in names]
        for name in ("E_", *names):
            if history := self.memory.latest(name, Role.HISTORY):
                found += [history, *[self.memory.latest(own, Role.HISTORY) for own in sorted(keys_in(history.node))]]
        stated = [fact for fact in found if fact]
        random = {name for fact in stated if fact.role is Role.RANDOM for name in fact.subjects}
        return [*[self._with_iterates(x) if x.role is Role.HISTORY else x for x in stated], *self._spread(random)]

    def _with_iterates(self, history: Fact) -> Fact:
        """Who knows the noise up to `g_{t-1}` knows the iterate `x_t`, whatever the start."""
        counter, *given = history.node.parts
        noise = {key(x) for x in given if x.below.kind is Kind.SUM and x.below.parts[-1].kind is Kind.NEGATED}
        updates = [x.definition for x in self.facts if x.definition and is_recurrence(x.definition.left)]
        iterates = [scripted(x.left.base, counter, EMPTY) for x in updates if noise & reached(self.memory, x.right)]
        new = [x for x in iterates if key(x) not in map(key, given)]
        return replace(history, node=Node(Kind.LIST, "", (counter, *given, *new))) if new else history

    def _spread(self, random: set[str]) -> Iterator[Fact]:
        """What is defined by something random is random, as the iterates of SGD are."""
        waiting = [fact for fact in self.facts if fact.definition and fact.subjects.isdisjoint(random)]
        while reached := [x for x in waiting if x.definition and outside_of_means(x.definition.right) & random]:
            for fact in reached:
                random |= fact.subjects
                waiting.remove(fact)
                if fact.name.endswith("_"):  # Other names are written out, and may be of a fixed start alone.
                    yield replace(fact, role=Role.RANDOM, node=EMPTY, definition=None)

    def _is_any_set(self, home: Node) -> bool:
        """Whether it is any convex set. That a letter lies in a set of which nothing is known may say much."""
        declaration = self.memory.declaration(key(home))
        return declaration is not None and declaration.declared == Declared(Sort.SET)

    def doubts(self) -> list[Fact]:
        """The latest first, and one for each sentence."""
        found = [x for name in sorted(self.letters - self._defined) for x in self.memory.in_force(Role.DOUBT, name)]
        found += [
            fact for fact in self.waiting if fact.node.text == r"\in" and not self._is_any_set(fact.node.parts[1])
        ]
        return sorted({x.origin: x for x in (*found, *self._laws)}.values(), key=lambda fact: -fact.order)


def _consistent(fact: Fact, facts: Sequence[Fact], formula: Node) -> list[Fact]:
    """No strongly convex function is Lipschitz everywhere. It is then meant where the formula takes gradients."""
    if fact.node.text != "lipschitz" or not any(
        x.node.text == "strongly_convex" and x.subjects == fact.subjects for x in facts
    ):
        return [fact]
    function, constant = fact.node.parts
    arguments = {
        brackets.base.outline: brackets.base
        for part in formula.walk()
        for nabla, name, brackets in zip(part.factors, part.factors[1:], part.factors[2:], strict=False)
        if nabla.is_word(r"\nabla") and name.outline == function.outline
    }
    bounds = [filled(r"\|\nabla f x\| \le c", f=function, x=x, c=constant) for x in arguments.values()]
    return [replace(fact, node=bound) for bound in bounds] or [replace(fact, role=Role.DOUBT)]


def _defines_entries(fact: Fact) -> bool:
    return [position.text for position in positions_in(fact.node.parts[0])] == ["i", "j"]


def _like_their_plain_letters(memory: Memory, letters: Iterable[str]) -> dict[str, Sort]:
    r"""`\hat C` is likely to be a row if C is one."""
    found: dict[str, Sort] = {}
    for name in letters:
        plain = _ACCENT.sub("", name)
        fact = memory.declaration(plain) if plain != name and not memory.declaration(name) else None
        if fact and fact.declared and fact.declared.sort in (Sort.VECTOR, Sort.ROW, Sort.MATRIX):
            is_one = [side.text == "1" for side in fact.declared.sides]
            is_row, is_column = is_one == [True, False], is_one == [False, True]
            found[name] = Sort.ROW if is_row else Sort.VECTOR if is_column else fact.declared.sort
    return found


def _weight(hypothesis: Fact) -> int:
    r"""`x, y \in C` is as good as two."""
    return len(hypothesis.node.parts[0].items) if hypothesis.node.kind is Kind.RELATION else 1


def _is_only_a_size(memory: Memory, name: str, letters: Collection[str]) -> bool:
    """A size d is not the d of `dA`."""
    is_increment = name == "d" and any(other[0] == "d" and other[1:2].isupper() for other in letters)
    return not (is_increment or memory.declaration(name) or memory.definitions(name))


def _asides(memory: Memory, letters: set[str], in_force: Sequence[Fact]) -> tuple[Fact, ...]:
    """What is cited comes first, and then the latest. Hypotheses whose scope has ended are among them."""
    found = {
        fact
        for name in letters
        for role in (Role.ASIDE, Role.HYPOTHESIS, Role.DEFINITION)
        for fact in memory.recent(role, name)
        if fact.section == memory.section or (role is Role.HYPOTHESIS and not fact.source) or fact.definition
    }
    cited = set(memory.cited)
    found.update(fact for fact in cited if fact.role is Role.ASIDE and fact.subjects & letters)
    chosen: dict[str, Fact] = {}
    known = {fact.node.outline for fact in in_force}
    for fact in sorted(found, key=lambda x: (x not in cited, not x.subjects <= letters, -x.order)):
        # A theorem is never used in its own proof, and nearly anything holds where a letter is 0.
        is_stale = _sets_a_constant(fact) and fact.paragraph < memory.paragraph - 1 and fact not in cited
        if not (is_stale or (fact.link and fact.link.is_being_proved) or fact.node.outline in known):
            chosen.setdefault(fact.node.outline, fact)
        if len(chosen) == _MOST_ASIDES:
            break
    return tuple(chosen.values())


def _sets_a_constant(fact: Fact) -> bool:
    return fact.node.text == "=" and is_name(fact.node.parts[0]) and is_constant(fact.node.parts[1])


def _without_weaker(facts: list[Fact]) -> list[Fact]:
    """A hypothesis is given once, and a definite matrix is not called symmetric too."""
    latest = {fact.node.outline: fact for fact in facts if fact.role is Role.HYPOTHESIS}

    def is_implied(fact: Fact) -> bool:
        node = fact.node
        if fact.source and fact.source.node.outline in latest:
            return True
        stronger = _STRONGER.get(node.text, ()) if node.kind is Kind.CALL else ()
        return any(call(word, *node.parts).outline in latest for word in stronger)

    return [x for x in facts if x.role is not Role.HYPOTHESIS or (latest[x.node.outline] is x and not is_implied(x))]
