"""Giving a search up early, without changing what it does until then."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import Meter


class OutOfPatience(BaseException):
    """It is no `Exception`, so no method of the prover takes it for the end of its own share."""


class Patience:
    """The methods divide the usual budget among them. This only counts what they spend together."""

    def __init__(self, work: float) -> None:
        self.work, self.spent = work, 0


class PatientMeter(Meter):
    def __init__(self, allowed: int, patience: Patience) -> None:
        super().__init__(allowed)
        self._patience = patience

    def spend(self, amount: int) -> None:
        self._patience.spent += amount
        if self._patience.spent > self._patience.work:
            raise OutOfPatience
        super().spend(amount)
