"""A file's bytes, out of whatever it was packed in, and never more of them than the limit."""

import bz2
import codecs
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import Any

import webencodings

from lpr.data.limits import LIMITS, check_size
from lpr.errors import InputError

COMPRESSED: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
NOT_DATA = re.compile(r"(readme|licen[cs]e|meta\.|ent\.|\.)", re.IGNORECASE)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def unpack(path: Path, member: str | None = None) -> tuple[str, bytes]:
    """The name and the content of the data file that `path` is or holds, or of a zip's member."""
    name = path.name.lower()
    try:
        if name.endswith((".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")):
            with tarfile.open(path) as tar:
                files: dict[str, tarfile.TarInfo] = {}
                for each in tar:
                    check_size(each.offset_data + each.size, "bytes unpacked")
                    files |= {each.name: each} if each.isfile() else {}
                name = _data_file(list(files))
                return name.lower(), _read_all(tar.extractfile(files[name]))
        if name.endswith(".zip"):
            with zipfile.ZipFile(path) as archive:
                name = member or _data_file(
                    [each for each in archive.namelist() if each[-1] != "/"]
                )
                check_size(archive.getinfo(name).file_size, "bytes unpacked")
                return name.lower(), _read_all(archive.open(name))
        if opener := COMPRESSED.get(path.suffix.lower()):
            return path.stem.lower(), _read_all(opener(path))
        check_size(path.stat().st_size, "bytes unpacked")
        return name, path.read_bytes()
    except (*DAMAGED, RuntimeError) as error:  # RuntimeError: a zip file with a password
        raise InputError(f"It cannot be opened: {error}") from None


def is_netzschleuder(path: Path) -> bool:
    if path.suffix.lower() != ".zip" or not zipfile.is_zipfile(path):
        return False
    with suppress(*DAMAGED), zipfile.ZipFile(path) as archive:
        return {"edges.csv", "nodes.csv", "gprops.csv"} <= set(archive.namelist())
    return False


def decode(data: bytes, encoding: str) -> str:
    try:
        # A byte-order mark, as on Excel's "Unicode text", says the encoding itself.
        fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
        text, _ = webencodings.decode(data, fallback, errors="strict")
    except (LookupError, TypeError):
        raise InputError(f"Unknown encoding {encoding!r}.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line} is not {error.encoding} text. Save the file as UTF-8, or name its "
            "encoding, as in encoding='cp1252' or encoding='utf-16'."
        ) from None
    if "\0" in text:
        raise InputError("It is not text, or needs its encoding named, as in encoding='utf-16'.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _data_file(names: list[str]) -> str:
    data = [name for name in names if not NOT_DATA.match(PurePosixPath(name).name)]
    data = [name for name in data if PurePosixPath(name).name.startswith("out.")] or data
    if len(data) != 1:
        raise InputError(f"It holds {len(data)} data files {data[:5]}. Unpack the one to read.")
    return data[0]


def _read_all(stream: Any) -> bytes:
    # By way of the disk, so that a file past the limit is refused without filling memory.
    with stream, TemporaryFile() as spool:
        while chunk := stream.read(2**22):
            spool.write(chunk)
            if spool.tell() > (limit := LIMITS["bytes unpacked"]):
                raise InputError(f"Unpacked, it is over the limit of {limit:,} bytes.")
        spool.seek(0)
        return spool.read()
