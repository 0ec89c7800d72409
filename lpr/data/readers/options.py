"""What the user has said about how to read a source."""

from dataclasses import dataclass
from typing import Any

from lpr.errors import InputError, check_choice

LIST, MATRIX, NAMED_MATRIX, ADJACENCY_LIST = SHAPES = (
    "list",
    "matrix",
    "named matrix",
    "adjacency list",
)


@dataclass(frozen=True)
class Options:
    """None leaves a thing to the evidence. So `temporal=None` takes times if there are some."""

    temporal: bool | None = False
    columns: Any = None
    header: bool | None = None
    shape: str | None = None
    separator: str | None = None
    where: Any = None  # the column that is 1 for a link and 0 for a non-link
    missing: Any = None  # the word for a missing node, or False if there is none
    time_format: str | None = None
    encoding: str = "utf-8"
    attributes: bool = True  # whether to read those that the source carries

    def __post_init__(self) -> None:
        if not isinstance(self.header, bool | None):  # to pandas, header=0 means that there is one
            raise InputError(f"header must be True or False, not {self.header!r}.")
        if self.shape is not None:
            check_choice("shape", self.shape, SHAPES)
        if self.shape not in (None, LIST) and self.columns is not None:
            raise InputError(f"columns= is for a list of links, and not for shape={self.shape!r}.")
        if self.separator is not None and not (
            isinstance(self.separator, str) and len(self.separator) == 1
        ):
            raise InputError(f"separator must be one character, not {self.separator!r}.")
        if not (self.missing is None or self.missing is False or isinstance(self.missing, str)):
            raise InputError(
                f"missing must be a word such as 'NA', or False, not {self.missing!r}."
            )
