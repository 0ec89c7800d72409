"""Where the study's own files are, and how a file is written without risk to the old one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from lpr.errors import InputError

_shipped = Path(__file__).parent / "shipped"

IS_CHECKOUT = not _shipped.is_dir()
# A wheel carries the notebooks and tables inside the package, in the repository's layout.
ROOT = Path(__file__).parent.parent if IS_CHECKOUT else _shipped


def check_writable(out: Path, *parts: str) -> None:
    """Refuse now, and not after an hour's work."""
    for folder in (out / part for part in parts):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryDirectory(dir=folder, prefix=".draft-").cleanup()
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the place of `path` only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)
