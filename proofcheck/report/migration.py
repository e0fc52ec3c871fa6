"""Reports of earlier formats, brought to the present one. Certificates stay as they are: `verify` reads all formats."""

from __future__ import annotations

from proofcheck.report.fields import Record

FORMAT = 2


def _from_format_1(document: Record) -> Record:
    """Its counterexamples are all rational and shown whole, so there is nothing to remark on them."""
    claims = [
        claim | {"reproduction": claim["reproduction"] | {"remarks": []}} if claim.get("reproduction") else claim
        for claim in document["claims"]
    ]
    return document | {"format": 2, "claims": claims}


_TO_NEXT = {1: _from_format_1}
READABLE = (*_TO_NEXT, FORMAT)


def migrated(document: Record) -> Record:
    """The document is of a readable format, and its fields have the right types."""
    while document["format"] != FORMAT:
        document = _TO_NEXT[document["format"]](document)
    return document
