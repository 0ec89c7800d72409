"""What is known of the nodes besides their links."""

from dataclasses import dataclass, field

import pandas as pd

from lpr.compute import Ints


@dataclass(frozen=True, eq=False)
class Attributes:
    """A row for each node, by position. A network's folds share this, and what is derived from it.

    Text is a category and numbers are numbers, dense or sparse. A missing value is NaN, as is
    every value of one side of a two-mode network in a column that only the other side has.
    """

    table: pd.DataFrame
    cache: dict = field(default_factory=dict, init=False)

    def take(self, members: Ints) -> "Attributes":
        return Attributes(self.table.iloc[members].reset_index(drop=True))

    def __getstate__(self) -> dict:
        return {"table": self.table, "cache": {}}
