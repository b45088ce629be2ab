"""The bytes of a text file -> the same text in UTF-8."""

import codecs
import re

from explorer.errors import InputError

_DETECTED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp1252"]
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][0-9@-~\x80-\xff]*")
_BLOCK = 1 << 15


def detect_encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(_sample(data), include_encodings=_DETECTED, compat_names=False)["encoding"]
    if found is None:
        raise InputError(
            "This file is not plain text. Save it as CSV (UTF-8), Excel or Parquet, or set encoding."
        )
    return found


def _sample(data: bytes) -> bytes:
    """Each word that is not ASCII, once. In a whole table, chardet takes 男 and 女 in GBK for cp1252."""
    if b"\0" in data[: data.find(b"\n") + 2]:  # UTF-16, which cannot be cut into words byte by byte
        return data
    start = next((i for i in range(0, len(data), _BLOCK) if not data[i : i + _BLOCK].isascii()), len(data))
    return b" ".join(dict.fromkeys(_FOREIGN_WORD.findall(data, start, start + 2 * _BLOCK)))


def to_utf8(data: bytes, encoding: str) -> bytes:
    try:
        text = data.decode(encoding)
        return (data if encoding == "utf-8" else text.encode()).removeprefix(codecs.BOM_UTF8)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line:,} is not {encoding} text. Set encoding, or save the file as CSV (UTF-8)."
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is not an encoding for this file. Try utf-8 or gb18030.") from error
