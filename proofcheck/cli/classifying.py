"""`proofcheck classify`."""

from __future__ import annotations

import json
import os
from pathlib import Path

from proofcheck.cli.output import say
from proofcheck.errors import WrongCall
from proofcheck.networks.checks import BadNetwork
from proofcheck.networks.classification import classify
from proofcheck.networks.files import load_network, network_bytes
from proofcheck.run.writing import write_new


def classify_file(file: Path, tolerance: float | None, escape: Path | None, as_json: bool) -> None:
    if escape is not None and os.path.lexists(escape):
        raise WrongCall(f"{escape} exists already, and stays as it is; choose another name for --escape")
    try:
        weights, inputs, targets = load_network(file)
        result = classify(weights, inputs, targets, **({} if tolerance is None else {"tolerance": tolerance}))
    except BadNetwork as error:
        raise WrongCall(str(error)) from error
    for line in (json.dumps(result.to_json(), indent=1) if as_json else str(result)).split("\n"):
        say(line)
    if escape is not None and result.escape is not None:
        write_new(escape, network_bytes(result.escape, inputs, targets))
        say(f"Wrote weights of lower loss to {escape}", err=True)
    elif escape is not None:
        say(f"Nothing was written to {escape}, since there is no escape to save", err=True)
