"""A path or bytes -> the unpacked bytes of one table, and their format."""

import gzip
import io
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from explorer import limits
from explorer.errors import InputError

Source = str | os.PathLike[str] | bytes

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SMALLER = "Use a sample of the rows, or fewer columns."
_NOT_TABLES = {
    "JSON": rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[',
    "a web page or XML": rb"(?i)\s*<(\?xml|!doctype|html|table)\b",
    "a PDF": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "an archive that cannot be opened here": rb"Rar!|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|\x1f\x8b",
}


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Report a library's failure on damaged bytes. Libraries raise all sorts, even a Rust panic."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(
            f"This {what} cannot be read: it is damaged or has a password ({str(error)[:100]}). "
            "Save it again, without a password, or as CSV."
        ) from error


def check_unpacked(size: int) -> None:
    """Refuse a compressed file that holds too much."""
    limits.check(size, limits.UNPACKED_BYTES, "bytes once unpacked", _SMALLER)


def load(source: Source) -> bytes:
    """The bytes of the table, out of their gzip or one-file zip wrapping if they have one."""
    data = _read(source)
    if data.startswith(_GZIP):
        data = _gunzip(data)
    elif data.startswith(ZIP):
        data = _unzip(data)
    return data


def format_of(data: bytes) -> str:
    """The format, from the content: an upload's name proves nothing, and pasted cells have none."""
    if data.startswith((ZIP, _OLD_EXCEL)):
        return "workbook"
    if data.startswith((b"PAR1\x15", b"PARE")) and b"\0" in data[:1000]:
        return "parquet"
    for kind, signature in _NOT_TABLES.items():
        if re.match(signature, data[:1000].removeprefix(b"\xef\xbb\xbf")):
            raise InputError(f"This file is {kind}. Save the table as CSV, Excel (.xlsx) or Parquet.")
    return "text"


def _read(source: Source) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        limits.check(len(source), limits.FILE_BYTES, "bytes in the file", _SMALLER)
        return bytes(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a table as a path or as bytes, not as {type(source).__name__}.")
    try:
        path = Path(source).expanduser()
        size = path.stat().st_size
        if path.is_file() and size <= limits.FILE_BYTES:
            return path.read_bytes()
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot open {str(source)[:300]}: {cause}. Check the path.") from error
    limits.check(size, limits.FILE_BYTES, "bytes in the file", _SMALLER)
    raise InputError(f"{path} is not a file. Give the path of a table.")


def _gunzip(data: bytes) -> bytes:
    """The size that gzip declares wraps at 4 GB and covers one member, so measure before keeping anything."""
    packed, declared = io.BytesIO(data), int.from_bytes(data[-4:], "little")
    with parsing("gzip file"), gzip.GzipFile(fileobj=packed) as stream:
        if len(data) * 1032 > limits.UNPACKED_BYTES:  # deflate packs no tighter than 1032 to 1
            while stream.read(1 << 24):
                believable = declared < 2 * len(data) * stream.tell() / packed.tell()
                check_unpacked(max(stream.tell(), declared if believable else 0))
            stream.seek(0)
        return stream.read()


def _unzip(data: bytes) -> bytes:
    """The archive's only file. A workbook is a zip too, and stays as it is."""
    with parsing("workbook or zip file"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if {"[Content_Types].xml", "xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            return data
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not re.search(r"^__MACOSX/|\.DS_Store$", member.filename)
        ]
        if len(members) != 1:
            raise InputError(f"This zip file holds {len(members):,} files. Unpack it and choose one table.")
        check_unpacked(members[0].file_size)
        with archive.open(members[0]) as stream:
            return stream.read(members[0].file_size)
