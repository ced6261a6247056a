"""A table of a paper's claims, the reproduced measurements and the computed verdicts."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import pandas as pd
from IPython.display import Markdown

from .formatting import format_text_table

Holds = bool | Literal["partly"] | None  # None if these results cannot decide the claim


class Claim(NamedTuple):
    claim: str
    measurement: str
    holds: Holds

    @property
    def verdict(self) -> str:
        if self.holds is None:
            return "not testable"
        if isinstance(self.holds, str):
            return self.holds
        return "reproduced" if self.holds else "not reproduced"


def make_scorecard(claims: Iterable[tuple[str, str, Holds]]) -> Markdown:
    """Tabulate each (claim, measurement, holds) in `claims`, and count the verdicts."""
    parsed_claims = [Claim(*claim) for claim in claims]
    rows = [
        (c.claim, c.measurement, f"**{c.verdict}**".replace(" ", "&nbsp;")) for c in parsed_claims
    ]
    table = format_text_table(pd.DataFrame(rows, columns=["Claim", "Our measurement", "Verdict"]))
    verdicts = [claim.verdict for claim in parsed_claims]
    verdict_labels = ("reproduced", "partly", "not reproduced", "not testable")
    counts = ", ".join(f"{verdicts.count(kind)} {kind}" for kind in verdict_labels)
    return Markdown(f"{table.data}\n\nIn all: {counts}.")
