"""From text in any encoding to UTF-8. Outside UTF the encoding is a guess, and is shown as one."""

import codecs
import re

import chardet

from stableqda.errors import InputError
from stableqda.tables.phrases import quoted
from stableqda.tables.source import Content, Source, load, unpack

_UTF = {"utf-8": "UTF-8", "utf-8-sig": "UTF-8", "utf-16": "UTF-16"}
_UTF |= {"utf-16-le": "UTF-16-LE", "utf-16-be": "UTF-16-BE"}
_WESTERN = {"cp1252": "Windows-1252"}
_OTHER_SCRIPTS = {
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
    "gb18030": "GB18030",
    "big5hkscs": "Big5-HKSCS",
    "cp932": "CP932",
    "euc_kr": "EUC-KR",
}
# A few words cannot tell these from Windows-1252, so they are offered but never guessed.
_OTHER_LATIN = {
    "cp1250": "Windows-1250",
    "cp1254": "Windows-1254",
    "cp1257": "Windows-1257",
    "mac-roman": "MacRoman",
    "cp850": "CP850",
}
_NAMES = _UTF | _WESTERN | _OTHER_SCRIPTS | _OTHER_LATIN
_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][^\0-?]*")
# Accented Latin letters come one or two at a time, and other scripts in runs.
_NOT_LATIN = re.compile(rb"[\x81-\x83]|[\x80-\xff]{4}|(?:^|,)[\xa1-\xff]{2}")
_PIECE = 2**16
_MOST_READINGS = 8


class UnknownEncoding(InputError):
    """The text cannot be read in the encoding that was guessed or chosen."""


def guess_encoding(data: Content) -> str:
    words = _words(data)
    likely = _UTF | _WESTERN | (_OTHER_SCRIPTS if _NOT_LATIN.search(words) else {})
    found = chardet.detect(words, include_encodings=likely, compat_names=False)["encoding"]
    return _NAMES.get(found or "cp1252", found or "")


def to_utf8(data: Content, encoding: str) -> Content:
    if encoding == "UTF-8" and not _first_text(data):
        return data  # ASCII, which needs no copy
    try:
        return str(data, encoding).encode().removeprefix(codecs.BOM_UTF8)
    except (UnicodeError, LookupError) as error:
        raise UnknownEncoding(
            f"The file cannot be read as {encoding}. Choose another encoding{_offers(data)}, or "
            "save the table as CSV in UTF-8."
        ) from error


def guess_note(data: Content, encoding: str) -> str:
    """What a reader needs to see that a guessed encoding is wrong, and to put it right."""
    return (
        f"The file is not in UTF, so {encoding} is a guess. It gives "
        f"{quoted(_sample(data, encoding))}. If that is garbled, choose another encoding"
        f"{_offers(data, encoding)}."
    )


def readings(source: Source) -> dict[str, str]:
    """By likely encoding, the first names and cells on which they differ. The guess is first."""
    return _readings(unpack(load(source)))


def _readings(data: Content) -> dict[str, str]:
    found = chardet.detect_all(
        _words(data), ignore_threshold=True, include_encodings=_NAMES, compat_names=False
    )
    likely = [_NAMES[each["encoding"]] for each in found if each["encoding"] in _NAMES]
    by_text: dict[str, str] = {}
    for encoding in [guess_encoding(data), *likely, *_NAMES.values()]:
        text = _sample(data, encoding)
        if text and text.isprintable() and "\ufffd" not in text:
            by_text.setdefault(text, encoding)
    return {encoding: text for text, encoding in list(by_text.items())[:_MOST_READINGS]}


def _offers(data: Content, but: str = "") -> str:
    others = [
        f"{name} gives {quoted(text)}" for name, text in _readings(data).items() if name != but
    ]
    return f" ({'; '.join(others[:3])})" if others else ""


def _sample(data: Content, encoding: str) -> str:
    cells = re.split(r'[,;|"\0-\x1f]+', _first_text(data).decode(encoding, "replace"))
    telling = dict.fromkeys(" ".join(cell.split())[:40] for cell in cells if not cell.isascii())
    return ", ".join(list(telling)[:6])


def _words(data: Content) -> bytes:
    """The words outside ASCII. A table is mostly digits, which mislead a detector."""
    if data[:_PIECE].count(0) > min(len(data), _PIECE) / 5:
        return data[:_PIECE]  # in UTF-16 even the digits tell
    words = list(dict.fromkeys(_WORD.findall(_first_text(data))))
    whole = words[:-1] if len(data) > _PIECE and len(words) > 1 else words  # the last may be cut
    return b"".join(word + b"," for word in whole[:500])


def _first_text(data: Content) -> bytes:
    """A stretch of the file from where it is first more than ASCII."""
    for start in range(0, len(data), _PIECE):
        if not data[start : start + _PIECE].isascii():
            return data[max(start - 100, 0) : start + 2 * _PIECE]
    return b""
