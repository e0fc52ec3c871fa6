"""The search for proofs at all sizes. It is not trusted: only the kernel's acceptance makes a proof."""

from collections.abc import Iterable
from typing import Any

from proofcheck.prove import entry
from proofcheck.semantics.goal import Goal


def prove(goal: Goal, lemmas: Iterable[dict[str, Any]] = ()) -> dict[str, Any] | None:
    """The certificate alone; `entry.prove` also says why there is none."""
    return entry.prove(goal, lemmas).certificate
