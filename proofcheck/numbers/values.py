"""What evaluation yields: a batch of matrices or of truth values, each with its state."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Truth, ordered so that "and" is the minimum and "not" is TRUE minus the value.
# A tie is a ball too narrow to tell from equality; it leans the way that equality would decide.
FALSE, TIE_FALSE, UNKNOWN, TIE_TRUE, TRUE = range(5)

# States, ordered so that the worst is the maximum. DOUBTFUL: a side condition was a tie.
SOUND, DOUBTFUL, UNABLE = 0, 1, UNKNOWN
UNDEFINED, MALFORMED = 5, 6


class Open(str):
    """The cause of a truth value that no precision would settle, as a sentence for the user."""


@dataclass(slots=True)
class Value:
    """The first axis of every array runs over the instances of a batch, or has length 1 for all of them."""

    data: Any
    """Matrices, or truth values; None when no instance has a value."""
    state: Array | None = None
    """None when all are sound."""
    scale: Any = None
    """In rounded systems, the magnitude that the rounding error is relative to."""
    margin: Any = None
    """For a statement in floats, a scale-free distance from failing; negative where it fails."""
    cause: Any = None
    """Why the state is not sound."""

    def outcome(self) -> Array:
        """The truth value of a statement, or UNDEFINED or MALFORMED."""
        if self.state is None:
            truth: Array = self.data
            return truth
        if self.data is None:
            return self.state
        hedged = np.where(self.state == DOUBTFUL, np.clip(self.data, TIE_FALSE, TIE_TRUE), self.data)
        return np.where(self.state > DOUBTFUL, self.state, hedged)

    @classmethod
    def of_outcome(cls, outcome: Array, margin: Any = None, cause: Any = None) -> Value:
        faulty = outcome > TRUE
        if not np.count_nonzero(faulty):
            return cls(outcome, margin=margin, cause=cause)
        return cls(np.where(faulty, UNKNOWN, outcome), np.where(faulty, outcome, SOUND), margin=margin, cause=cause)


def worst(*values: Value) -> tuple[Array | None, Any]:
    """The worst state among the values, instance by instance, and the cause of the worst of all."""
    state, cause = None, None
    for value in values:
        if value.state is not None:
            if state is None or value.state.max() > state.max():
                cause = value.cause
            state = value.state if state is None else np.maximum(state, value.state)
    return state, cause


def truth_of(holds: Any) -> Array:
    return np.where(holds, TRUE, FALSE)
