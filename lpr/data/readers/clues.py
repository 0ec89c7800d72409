"""What the names and a sample of the cells say of each column of a list."""

import re
from collections.abc import Callable
from typing import Any

from lpr.data.readers.names import role_of
from lpr.data.readers.options import Options
from lpr.data.readers.table import Table
from lpr.data.readers.values import CLOCK, DATE, GAPS, is_number
from lpr.errors import InputError

EPOCH = re.compile(r"([6-9]\d{8}|[12]\d{9})(\d{3}){0,3}(\.\d*)?")  # 1989 on, in seconds or finer
MOST_READINGS = 4  # that a question offers


class Clues:
    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options, self.header = table, options, table.header or []
        self.words = [[word for word in column if word not in GAPS] for column in table.sample.T]
        unnamed = table.width - len(self.header)
        self.roles = [role_of(name) for name in self.header] + [None] * unnamed
        self.dates, self.clocks = self.where_all(DATE.match), self.where_all(CLOCK.fullmatch)
        self.numeric = self.where_all(is_number)

    def where_all(self, test: Callable[[str], Any]) -> list[int]:
        """The columns whose cells pass a test, but for a stray one, which is refused later."""

        def passes(words: list[str]) -> bool:
            some = words[:: len(words) // 50 + 1]
            return sum(bool(test(word)) for word in some) > 0.6 * len(some)

        return [j for j, words in enumerate(self.words) if passes(words)]

    def overlap(self, a: int, b: int) -> float:
        first, second = set(self.words[a]), set(self.words[b])
        return len(first & second) / max(len(first | second), 1)

    def is_distinct(self, j: int) -> bool:
        return len(set(self.words[j])) == len(self.table.sample) and self.table.column(j).is_unique

    def is_epoch(self, j: int) -> bool:
        """Are these seconds since 1970, all within a few decades?"""
        words = self.words[j]
        if not words or not all(map(EPOCH.fullmatch, words)):
            return False
        return max(map(float, words)) < 2.5 * min(map(float, words))

    def named_times(self, among: list[int]) -> list[int]:
        """By name, or else by holding dates, or else by the name of a period such as a year."""
        return (
            [j for j in among if self.roles[j] == "time" and j not in self.clocks]
            or [j for j in among if j in self.dates]
            or [j for j in among if self.roles[j] == "period"]
        )

    def example(self, j: int) -> str:
        return repr(self.table.sample[0, j])

    def ask(
        self, doubt: str, ends: list[tuple[int, int]], others: dict[str, str] | None = None
    ) -> InputError:
        """A question that offers each likely pair of columns as the nodes."""
        readings: dict[str, str] = {}
        for u, v in list(dict.fromkeys(ends))[:MOST_READINGS]:
            readings |= self._readings(u, v)
        if others and not self.options.temporal:
            readings |= others
        if not readings:
            beyond = self.table.columns(*ends[0], self.table.width)
            readings = {beyond: "once there is a column of times"}
        return self.table.question(doubt, readings)

    def _readings(self, u: int, v: int) -> dict[str, str]:
        """The arguments for these nodes, with the time or weight that would go with them."""
        readings, temporal = {}, self.options.temporal
        rest = [j for j in range(self.table.width) if j not in (u, v)]
        numbers = [j for j in rest if j in self.numeric and not self.roles[j]]
        times = self.named_times(rest) or numbers
        weights = [j for j in rest if self.roles[j] == "weight"]
        nodes = f"the nodes are like {self.example(u)} and {self.example(v)}"
        if times and temporal is not False:
            arguments = self.table.columns(u, v, times[0]) + self.also_temporal(True)
            readings[arguments] = f"{nodes}, at times like {self.example(times[0])}"
        if not temporal:
            readings[self.table.columns(u, v, *weights[:1]) + self.also_temporal(False)] = nodes
        return readings

    def also_temporal(self, value: bool) -> str:
        """Only `load_any` leaves it open whether there are times."""
        return f", temporal={value}" if self.options.temporal is None else ""
