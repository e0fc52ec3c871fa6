"""Operations that users define. The first argument is the definition; `data` holds the name and the LaTeX."""

from __future__ import annotations

from proofcheck.ops.registry import Op

Op("named", define=lambda definition, *args: definition, lowered=True)
Op("named_statement", kind="statement", define=lambda definition, *args: definition, lowered=True)
