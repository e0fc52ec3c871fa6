"""Whether the instances that held were more than trivial."""

from __future__ import annotations

import numpy as np

from proofcheck.search.doubts import Concern, Doubt
from proofcheck.search.hunt import Hunt
from proofcheck.semantics.instance import Instance


def _stem(name: str) -> str:
    return name.partition("(")[0].partition("[")[0]


def _traits(instance: Instance, indices: list[str]) -> set[str]:
    """The sizes above 1 and the nonzero symbols. An instance of zeros shows nothing of its sizes."""
    nonzero = {_stem(name) for name, matrix in instance.values.items() if (matrix != 0).any()}
    large = {_stem(name) for name, value in instance.sizes.items() if value > 1 and name not in indices}
    return nonzero | large if nonzero or not instance.values else set()


def note_trivial(hunt: Hunt) -> None:
    """A size that was always 1, or a symbol that was always zero, blocks a pass unless it seems forced."""
    findings, indices = hunt.findings, hunt.space.indices
    kinds = {s.data: s.op for s in hunt.goal.symbols if s.op != "index"}
    missing = set(kinds).difference(*[_traits(instance, indices) for instance in findings.held])
    if not missing or not findings.held:
        return
    possible = {_stem(name) for sizes in hunt.reaching.inexact for name, value in sizes.items() if value > 1}
    if hunt.reaching.inexact:
        possible |= {name for name, kind in kinds.items() if kind not in ("dim", "widths")}
    for batch in findings.batches:
        for row in np.flatnonzero(batch.screening.met & batch.nonzero())[:3]:
            shown = Instance(batch.sizes, {name: array[row % len(array)] for name, array in batch.values.items()})
            if wanted := missing & _traits(shown, indices):
                before = len(findings.held)
                hunt.decider.limit += 1
                hunt.decider.rows([(batch, int(row))])
                hunt.decider.limit = len(findings.held)
                missing -= set().union(*[_traits(instance, indices) for instance in findings.held[before:]])
                possible |= wanted

    def words(names: set[str]) -> list[str]:
        return [f"{name} = {int(kinds[name] in ('dim', 'widths'))}" for name in sorted(names)]

    if missing & possible:
        trivial = " and ".join(words(missing & possible))
        sentence = (
            f"every instance that could be decided had {trivial}, though the hypotheses seem to allow more; "
            "give the claim instances="
        )
        findings.doubts.append(Doubt(Concern.HOLLOW, sentence))
    zeros = {name for name in missing if kinds[name] not in ("dim", "widths")}
    findings.lacking = words(zeros or missing)
