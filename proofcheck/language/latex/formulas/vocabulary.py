"""What TeX's own commands are: letters, fonts, brackets and signs. What operations look like is in their records."""

from __future__ import annotations


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _words(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _spellings(usual: dict[str, str]) -> dict[str, str]:
    """From each spelling to what it stands for."""
    return {spelling: meaning for meaning, spellings in usual.items() for spelling in spellings.split()}


_SMALL_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa mu nu xi pi rho sigma tau upsilon phi chi psi"
_CAPITAL_GREEK = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = {f"\\{name}": name for name in f"{_SMALL_GREEK} omega {_CAPITAL_GREEK} ell varphi vartheta varrho".split()}
GREEK |= {f"\\var{name}": name for name in (*_CAPITAL_GREEK.split(), "epsilon", "sigma", "kappa")}
GREEK |= {r"\lambda": "lam", r"\imath": "i", r"\jmath": "j"}

UPRIGHT = "upright"
FONTS = _spellings(
    {
        "bf": r"\mathbf \bm \boldsymbol \pmb \symbf \mathbfit \bold \textbf \symbfit \symbfup \mathbold \mathbfcal",
        "cal": r"\mathcal \mathscr \symcal",
        "bb": r"\mathbb \mathds \mathbbm \Bbb \symbb \mathbbold \mathbbmss",
        "frak": r"\mathfrak",
        "sf": r"\mathsf \textsf \mathsfit \symsf",
        "tt": r"\mathtt \texttt",
        "": r"\mathit \mathnormal \symit",
        UPRIGHT: r"\mathrm \mathup \symup \operatorname \operatornamewithlimits",
    }
)
FONT_SWITCHES = {r"\bf": "bf", r"\cal": "cal", r"\sf": "sf", r"\tt": "tt", r"\it": "", r"\rm": UPRIGHT}
TEXTS = _commands("text textrm textup textnormal textit textsc emph mbox hbox")
ACCENTS = _spellings(
    {
        "hat": r"\hat \Hat \widehat",
        "tilde": r"\tilde \Tilde \widetilde",
        "bar": r"\bar \Bar \overline \widebar",
        "vec": r"\vec \Vec \overrightarrow",
        "check": r"\check \widecheck",
        **{name: f"\\{name}" for name in ("dot", "ddot", "breve", "acute", "grave", "underline", "mathring")},
    }
)

IGNORED = _commands(
    """, ; : ! > / thinspace medspace thickspace enspace enskip negthinspace negmedspace negthickspace space
    displaystyle textstyle scriptstyle
    scriptscriptstyle limits nolimits mathop mathrel mathbin mathord mathopen mathclose mathinner mathpunct
    qedhere qed nonumber notag allowbreak displaybreak nobreak relax strut mathstrut hfill hline smash small
    footnotesize scriptsize tiny normalsize large protect mathclap mathllap mathrlap lefteqn shoveleft shoveright
    hfil newline linebreak nobreakspace MoveEqLeft
    boldmath unboldmath normalfont xspace noindent centering huge Large LARGE"""
) | {"\\ ", "\\\n", " ", "~", "\n", "$"}
GAPS = _commands("quad qquad")
SIZES = {f"\\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
SIZES |= {r"\left": "l", r"\right": "r", r"\mleft": "l", r"\mright": "r", r"\middle": "m"}
OPENING = _spellings(
    {"(": r"( \lparen", "[": r"[ \lbrack", "{": r"\{ \lbrace", "⟨": r"\langle", "|": r"\lvert", "‖": r"\lVert"}
    | {"⌊": r"\lfloor", "⌈": r"\lceil"}
)
CLOSING = _spellings(
    {")": r") \rparen", "]": r"] \rbrack", "}": r"\} \rbrace", "⟩": r"\rangle", "|": r"\rvert", "‖": r"\rVert"}
    | {"⌋": r"\rfloor", "⌉": r"\rceil"}
)
BARS = _spellings({"|": r"| \vert", "‖": r"\| \Vert \parallel"})
GRIDS = _spellings(
    {
        "[]": "matrix bmatrix pmatrix Bmatrix smallmatrix bsmallmatrix psmallmatrix array",
        "||": "vmatrix",
        "‖‖": "Vmatrix",
    }
)

CASES = ("cases", "dcases", "rcases")

INDEPENDENT = r"\perp\!\!\!\perp"
SIGNS = _spellings(
    {
        "=": "=",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \equiv \defeq \eqdef \colonequals \vcentcoloneqq",
        "=:": r"\eqqcolon \eqcolon \equalscolon",
        "<": r"< \lt",
        ">": r"> \gt",
        ":": r": \colon \vcentcolon",
        r"\le": r"\le \leq \leqslant \leqq",
        r"\ge": r"\ge \geq \geqslant \geqq",
        r"\ne": r"\ne \neq",
        r"\succeq": r"\succeq \succcurlyeq",
        r"\preceq": r"\preceq \preccurlyeq",
        r"\subseteq": r"\subseteq \subset",
        r"\supseteq": r"\supseteq \supset",
        r"\approx": r"\approx \simeq \cong \approxeq",
        r"\to": r"\to \rightarrow \longrightarrow",
        r"\mapsto": r"\mapsto \longmapsto",
        r"\gets": r"\gets \leftarrow \longleftarrow",
        r"\not\le": r"\nleq \nleqslant",
        r"\not\ge": r"\ngeq \ngeqslant",
        r"\lesssim": r"\lesssim \precsim",
        r"\gtrsim": r"\gtrsim \succsim",
        **{sign: sign for sign in _commands("succ prec in notin sim propto ll gg asymp mid")},
    }
)
ARROWS = _spellings(
    {
        r"\implies": r"\implies \Rightarrow \Longrightarrow \therefore",
        r"\iff": r"\iff \Leftrightarrow \Longleftrightarrow \leftrightarrow",
        r"\impliedby": r"\impliedby \Leftarrow \Longleftarrow",
        "and": r"\land \wedge",
        "or": r"\lor \vee",
    }
)
QUANTIFIERS = _commands("forall exists")
INFIXES = _commands("otimes odot circ oplus oslash cup cap setminus bullet pm mp bmod")
TIMES = _commands("cdot times")
BINOMIALS = _commands("binom tbinom dbinom")
FRACTIONS = _commands("frac tfrac dfrac cfrac nicefrac sfrac")
STACKS = _commands("overset stackrel underset")
BRACES = _commands("underbrace overbrace underbracket overbracket")
REFERENCES = _commands("eqref ref cref Cref autoref cite citep citet")
WHOLE_SIDE = (":", r"\cdot", r"\bullet", r"\ast")
"""What stands for all rows or all columns in a subscript."""
DOTS = r"\dots"
SYMBOLS = _spellings(
    {
        DOTS: r"\dots \ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots \hdots",
        r"\top": r"\top \intercal",
        r"\ast": r"* \ast",
        r"\dagger": r"\dagger \dag",
        r"\perp": r"\perp \bot",
        r"\neg": r"\neg \lnot",
        r"\partial": r"\partial",
    }
)
SYMBOLS |= {
    command: command[1:]
    for command in _commands(
        """det exp log lg ln sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan max min sup inf lim arg
        argmin argmax ker dim deg Pr"""
    )
}
CALLS_TYPED_AS_LETTERS = _words(
    "tr Tr det diag exp log ln vec sin cos tanh max min sgn Var var Cov cov Pr KL ReLU relu"
)
"""Before a bracket, these are words even in italics."""
WORDS_TYPED_AS_LETTERS = _words(
    "rank sign prox proj dist loss Loss risk Risk cost Cost bias Bias gap Gap err Err Reg MSE"
)
"""These are words wherever they stand, and so is any longer run of letters that can be pronounced."""

OF_SETS = _words("span range ran im image dom domain supp support conv cone aff int relint ri cl epi spec ker bd")
"""The words whose values are sets, so that no function can stand for them."""

CONDITION_WORDS = ("for", "if", "when", "whenever", "provided", "given", "as long as", "assuming", "unless")
OTHERWISE = _words("otherwise else o.w o.w. o/w elsewhere")
CONSTRAINT_WORDS = ("s.t", "st", "subject to", "subjectto", "such that")
JOINING_WORDS = _words(
    """and or where with so then thus hence since because by iff i.e. ie s.t. st otherwise else as but in on at over of
    to is are all any some minimize maximize minimise maximise subjectto"""
) | frozenset(CONDITION_WORDS)
"""A single upright word is a name, such as `tr` or `loss`, unless it is one of these."""

BEYOND = _spellings(
    {
        "an integral": r"\int \iint \oint",
        "a limit": r"lim \limsup \liminf",
        "a supremum or an infimum": "sup inf",
        "an optimisation problem": "arg argmin argmax",
        "an infinite value": r"\infty",
        "terms that dots leave out": DOTS,
        "an unnamed constant": "const constant Const",
    }
)
"""What is understood, and what no claim can say."""
