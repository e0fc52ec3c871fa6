"""How often the first hint is the mend that the author would have made.

Usage: python benchmarks/mends/score.py [CLAIMS.py ...]   (by default, fresh.py)

`intended.json` has the mends, model-labelled, by the name of the claim. A first hint counts if it is one of them, or if
it is an edit whose sides have the same values. Every `holds as` and `holds if` is also checked again with another seed.
"""

import json
import runpy
import sys
import time
from pathlib import Path

import proofcheck as pc

HERE = Path(__file__).parent
PLAINLY = {"engines": "test", "hints": False, "cache": False}


def pasted(hint, claim, names):
    """The statement and the hypotheses that a hint offers; None for a step or a definition."""
    if hint.startswith("holds as "):
        return eval(hint.removeprefix("holds as "), names), list(claim.given)
    if not hint.startswith("holds if "):
        return None
    new, _, old = hint.removeprefix("holds if ").partition(", in place of ")
    dropped = [pc.Claim(eval(old, names)).goal.statement] if old else []
    kept = [own for own, term in zip(claim.given, claim.goal.given, strict=True) if term not in dropped]
    return claim.statement, [*kept, *eval(f"[{new}]", names)]


def is_the_mend(hint, mend, claim, names):
    if hint.endswith(mend):
        return True
    if not (hint.startswith("holds as ") and mend.startswith("holds as ")):
        return False
    for relation in (" == ", " <= ", " >= "):
        sides = [text.removeprefix("holds as ").split(relation) for text in (hint, mend)]
        if len(sides[0]) == len(sides[1]) == 2:
            equations = (eval(f"({a}) == ({b})", names) for a, b in zip(*sides, strict=True) if a != b)
            return all(pc.check(each, claim.given, **PLAINLY).passed for each in equations)
    return False


def main(paths):
    intended = json.loads((HERE / "intended.json").read_text())
    right = total = hints = wrong = 0
    seconds = []
    for path in paths or [HERE / "fresh.py"]:
        names = {name: getattr(pc, name) for name in pc.__all__} | runpy.run_path(str(path))
        for name in [name for name in names if name in intended and isinstance(names[name], pc.Claim)]:
            claim, start = names[name], time.process_time()
            found = pc.check(claim, engines="test,prove", cache=False).hints
            seconds.append(time.process_time() - start)
            is_right = bool(found) and any(is_the_mend(found[0], mend, claim, names) for mend in intended[name])
            right, total = right + is_right, total + 1
            print("yes" if is_right else "NO ", name, "; ".join(found), flush=True)
            for variant in filter(None, (pasted(hint, claim, names) for hint in found)):
                hints += 1
                if not (result := pc.check(*variant, seed=1, instances=8, **PLAINLY)).passed:
                    wrong += 1
                    print("    a hint does not pass:", result)
    print(f"{right} of {total} first hints are the mend; {wrong} of {hints} hints do not pass with another seed")
    print(f"CPU seconds for a claim with its hints: median {sorted(seconds)[total // 2]:.1f}, most {max(seconds):.1f}")


if __name__ == "__main__":
    main(sys.argv[1:])
