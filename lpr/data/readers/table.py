"""A table under its header, from text, a workbook or a DataFrame, and how to ask about it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Floats, Ints
from lpr.data.readers.cells import Rows
from lpr.data.readers.values import numbers
from lpr.errors import InputError

QUOTE_IT = "If a label holds the separator, put it in double quotes."
SAMPLED_ROWS, SAMPLED_CELLS = 2000, 100_000


@dataclass(frozen=True, eq=False)
class Table:
    body: Rows | pd.DataFrame
    header: list[str] | None = None
    passed_over: dict[str, int] = field(default_factory=dict)  # lines that are no row, by kind
    top: tuple[str, ...] = ()  # the first lines, as they were parsed

    def __len__(self) -> int:
        return len(self.body)

    @cached_property
    def widths(self) -> Ints:
        return (
            self.body.widths
            if isinstance(self.body, Rows)
            else np.full(len(self), self.body.shape[1])
        )

    @cached_property
    def width(self) -> int:
        return max(int(self.widths.max()), len(self.header or ()))

    def column(self, j: int) -> pd.Series:
        """Indexed by line or row. Text has empty cells, where a DataFrame has missing values."""
        if isinstance(self.body, Rows):
            return self.body.column(j)
        return self.body.iloc[:, j].set_axis(self.body.index.to_flat_index()).rename_axis("row")

    def entries(self, first: int) -> Floats:
        """The numbers from this column on, with NaN in the gaps."""
        if isinstance(self.body, Rows):
            places = np.indices((len(self), self.width - first)).reshape(2, -1)
            values = numbers(self.body.at(places[0], first + places[1]), "entry")
            return values.reshape(len(self), -1)
        if all(dtype.kind in "biuf" for dtype in self.body.dtypes.iloc[first:]):
            return self.body.iloc[:, first:].to_numpy(float, na_value=np.nan)
        return np.transpose([numbers(self.column(j), "entry") for j in range(first, self.width)])

    @cached_property
    def sample(self) -> np.ndarray:
        """The words of some rows from all over the table, in order."""
        size = max(min(SAMPLED_ROWS, SAMPLED_CELLS // self.width), 10)
        rows = np.sort(np.random.default_rng(0).choice(len(self), min(size, len(self)), False))
        if isinstance(self.body, Rows):
            places = np.repeat(rows, self.width), np.tile(np.arange(self.width), len(rows))
            return self.body.at(*places).to_numpy(object).reshape(len(rows), -1)
        cells = self.body.iloc[rows].astype(object).to_numpy()
        return np.where(pd.isna(cells), "", np.frompyfunc(str, 1, 1)(cells))

    def name(self, j: int) -> Any:
        """How `columns=` can name a column."""
        names = [each.casefold() for each in self.header or ()]
        is_named = j < len(names) == self.width and names[j] and names.count(names[j]) == 1
        return self.header[j] if self.header and is_named else j

    def columns(self, *positions: int) -> str:
        names = tuple(map(self.name, positions))
        return f"columns={names if all(isinstance(each, str) for each in names) else positions}"

    def question(self, doubt: str, readings: dict[str, str]) -> InputError:
        """`readings` has the argument for each likely one, and what it would mean."""
        return question(doubt, self.top, readings)


def question(doubt: str, top: tuple[str, ...], readings: dict[str, str]) -> InputError:
    choices = [f"{argument}  # {meaning}" for argument, meaning in readings.items()]
    lines = (
        f"{doubt} It begins:",
        *(f"  {line}" for line in top),
        "Give one of:",
        *(f"  {each}" for each in choices),
    )
    return InputError("\n".join(lines))


def shown(place: str, cells: list) -> str:
    words = [word if len(word) <= 24 else word[:21] + "..." for word in map(str, cells[:8])]
    return f"{place}: " + " | ".join(words + ["..."] * (len(cells) > 8))


def from_frame(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise InputError("The DataFrame is empty: there are no links.")
    header = (
        None
        if frame.columns.equals(pd.RangeIndex(frame.shape[1]))
        else list(map(str, frame.columns))
    )
    top = [shown("columns", header)] if header else []
    top += [shown(f"row {label}", cells) for label, *cells in frame.iloc[:4, :9].itertuples()]
    return Table(frame, header, top=tuple(top))
