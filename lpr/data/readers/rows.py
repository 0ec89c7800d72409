"""All the rows of an edge list whose layout is known, with each label as a number."""

import io
import re

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.limits import check_memory, check_size
from lpr.data.readers.columns import Columns
from lpr.data.readers.layout import COMMENT, SPACED_COMMENT, Layout
from lpr.data.readers.values import is_number, refuse_first
from lpr.errors import InputError


def read_rows(
    text: str, layout: Layout, columns: Columns, time_as_text: bool
) -> tuple[pd.DataFrame, Ints, list[str]]:
    """The other columns by line number, both ends as positions, and the labels as they appear."""
    spaced, width = layout.separator == " ", layout.sample.shape[1]
    body = text.split("\n", layout.skipped)[-1]
    if "#" in body or "%" in body:
        body = re.sub("(?m)^" + (SPACED_COMMENT if spaced else COMMENT), "", body)
    table, spelled = _parse(
        body,
        layout,
        [columns.u, columns.v],
        {columns.time: str} if time_as_text and columns.time is not None else {},
    )
    ends, words = _coded(spelled)
    is_blank, is_broken = words == "", np.array(["\n" in word for word in words])

    keep = table.notna().any(axis=1).to_numpy() | ~is_blank[ends].all(axis=1)
    if layout.header:  # joined files repeat it, which shows as two labels that nothing else uses
        names = [layout.header[j] for j in (columns.u, columns.v)]
        is_name = np.isin(words, [name for name in names if not is_number(name)])[ends]
        if np.array_equal(is_name[:, 0], is_name[:, 1]):
            keep &= ~(is_name[:, 0] & (words == names[0])[ends[:, 0]])
    table, ends = table[keep], ends[keep]
    if len(table) == 0:
        raise InputError("It is empty: there are no links.")

    why = "{!r} is one column too many. If a label holds the separator, put it in double quotes."
    for j in table.columns[table.columns >= width]:
        refuse_first(table[j], table[j].notna(), why)
    if spaced and 2 in table and table[2].isna().any() and table[2].dtype.kind not in "iuf":
        refuse_first(table[2], table[2].astype(str).str.match(r"[^-+.\d#]", na=False), why)
    lines = table.index.to_series()
    refuse_first(lines, is_blank[ends].any(axis=1), "a node is missing.")
    why = "a quotation mark is not closed, or a label runs over two lines."
    refuse_first(lines, is_broken[ends].any(axis=1), why)
    codes, first_seen = pd.factorize(ends.ravel())
    return table, codes.reshape(-1, 2), words[first_seen].tolist()


def _parse(
    body: str, layout: Layout, ends: list[int], types: dict
) -> tuple[pd.DataFrame, np.ndarray]:
    """The table, and apart from it the labels as fixed-width bytes, which is far the quickest."""
    spaced, width = layout.separator == " ", layout.sample.shape[1]
    if not spaced:
        width = max(width, *(line.count(layout.separator) for line in body[:10_000].split("\n")))
    # A blank first line keeps pandas from taking an index, and a spare column catches overruns.
    data, size = b"\n" + body.encode(), 8
    longest = max(len(word.encode()) for j in ends for word in layout.sample[j])
    while True:
        size = max(size, longest // 8 * 8 + 8)
        check_size(longest, "bytes in a label")
        check_memory(data.count(b"\n") * (4 * size + 16 * width), "Reading it", "Split the file.")
        try:
            table = pd.read_csv(
                io.BytesIO(data),
                sep=r"\s+" if spaced else layout.separator,
                names=range(width + 1),
                dtype=types | dict.fromkeys(ends, f"S{size}"),
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except (ValueError, OverflowError) as error:
            cause = str(error).split("error: ")[-1].strip()
            cause = re.sub(r"(?<=line )\d+", lambda n: str(int(n[0]) + layout.skipped - 1), cause)
            raise InputError(f"It does not read as a table: {cause}") from None
        spelled = np.column_stack([np.asarray(table.pop(j).array, f"S{size}") for j in ends])
        if not spelled.view(np.uint8)[:, size - 1 :: size].any():  # else a label may be cut short
            table.index = pd.RangeIndex(layout.skipped, layout.skipped + len(table), name="line")
            return table, spelled
        longest, size = size, 2 * size


def _coded(spelled: np.ndarray) -> tuple[Ints, np.ndarray]:
    """Number the labels, eight bytes at a time. Spaces around a label do not count."""
    first, *others = spelled.reshape(-1, 1).view(np.uint64).T
    codes = pd.factorize(first)[0]
    for chunk in others:
        codes = pd.factorize(codes << 32 | pd.factorize(chunk)[0])[0]
    example = np.empty(codes.max() + 1, np.int64)
    example[codes] = np.arange(len(codes))
    words = [word.decode().strip() for word in spelled.ravel()[example].tolist()]
    merged, distinct = pd.factorize(np.array(words, object))
    return merged[codes].reshape(-1, 2), distinct
