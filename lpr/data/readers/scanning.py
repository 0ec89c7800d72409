"""The compiled passes over a large file: cutting it into cells, and numbering its nodes."""

import numpy as np
import pandas as pd
import pyarrow as pa

from lpr.compute import Bools, Ints, kernel
from lpr.parallel import in_threads

NEWLINE, ZERO = b"\n0"
MOST_DIGITS = 18  # that fit in 64 bits


def cut(text: str, marks: str, in_runs: bool) -> tuple[pa.Array, Ints]:
    """The cells between the ASCII `marks` and line ends, and where each line's cells begin."""
    data = np.frombuffer(bytearray(text, "utf-8"), np.uint8)
    is_mark = np.isin(np.arange(256), [NEWLINE, *marks.encode()])
    small = len(data) < 2**31 - 2
    # Memory that is never written costs nothing, so there is no need to count the cells first.
    offsets: Ints = np.zeros(len(data) + 3, np.int32 if small else np.int64)
    bounds: Ints = np.zeros(len(offsets), offsets.dtype)
    n_cells, n_lines = _cut(data, is_mark, in_runs, offsets, bounds)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    cells = pa.Array.from_buffers(pa.string() if small else pa.large_string(), n_cells, buffers)
    return cells, bounds[: n_lines + 1]


@kernel
def _cut(data: Ints, is_mark: Bools, in_runs: bool, offsets: Ints, bounds: Ints) -> tuple:
    """Squeeze the marks out of `data`, with no branch to mispredict. Its last line has an end."""
    size = start = n_cells = n_lines = np.uint64(0)
    one = np.uint64(1)
    for byte in data:
        data[size] = byte
        size += np.uint64(not is_mark[byte])
        offsets[n_cells + one] = size
        n_cells += np.uint64(is_mark[byte] & ((size > start) | (not in_runs)))
        start = size if is_mark[byte] else start
        bounds[n_lines + one] = n_cells
        n_lines += np.uint64(byte == NEWLINE)
    return np.int64(n_cells), np.int64(n_lines)


def whole_numbers(cells: pa.Array, starts: Ints, columns: tuple[int, int]) -> Ints | None:
    """Two columns, row by row, if each cell is a number as Python would write it: so not 007."""
    _, offsets, data = cells.buffers()
    size = np.int32 if cells.type == pa.string() else np.int64
    arrays = np.frombuffer(data, np.uint8), np.frombuffer(offsets, size)[cells.offset :]
    numbers = np.empty((len(starts), 2), np.int64)

    def parse(part: int, parts: int) -> bool:
        mine = slice(len(starts) * part // parts, len(starts) * (part + 1) // parts)
        return _parse(*arrays, starts[mine], columns, numbers[mine])

    return numbers.ravel() if all(in_threads(parse, len(starts) > 100_000)) else None


@kernel
def _parse(data: Ints, offsets: Ints, starts: Ints, columns: tuple, numbers: Ints) -> bool:
    for row, start in enumerate(starts):
        for end in range(2):
            cell = np.uint32(start + columns[end])
            first, last, number = np.uint64(offsets[cell]), np.uint64(offsets[cell + 1]), 0
            if not 0 < last - first <= MOST_DIGITS or (data[first] == ZERO and last - first > 1):
                return False
            for i in range(first, last):
                digit = np.uint8(data[i] - ZERO)
                if digit > 9:
                    return False
                number = 10 * number + int(digit)
            numbers[row, end] = number
    return True


def in_order_of_appearance(numbers: Ints) -> tuple[Ints, Ints]:
    """As `pd.factorize`, for numbers from 0. Where they are dense, a table beats hashing."""
    size = int(numbers.max()) + 1
    return _numbered(numbers, size) if size <= 4 * len(numbers) else pd.factorize(numbers)


@kernel
def _numbered(numbers: Ints, size: int) -> tuple[Ints, Ints]:
    position, seen = np.full(size, -1, np.int32), np.empty(size, np.int64)
    codes, count = np.empty(len(numbers), np.int32), 0
    for i, number in enumerate(numbers):
        if position[number] < 0:
            position[number], seen[count] = count, number
            count += 1
        codes[i] = position[number]
    return codes, seen[:count].copy()
