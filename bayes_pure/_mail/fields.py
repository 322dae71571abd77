"""Reading the fields of a mail header. Nothing that a sender writes may make this fail.

A field's raw bytes are kept as lone surrogates until its charset is known.
"""

import re
from collections.abc import Iterable
from contextlib import suppress

from .charsets import decode_mail, mail_codec

MAX_FIELD_LENGTH = 2000
# A field with the lines that continue it. An mbox's "From " line passes as nameless.
HEADER_FIELD = (
    rb"(?:([!-9;-~]*):[ \t]*|From |[ \t])"
    rb"([^\r\n]*(?:(?:\r\n?|\n)[ \t][^\r\n]*){0,1000})(?:\r\n?|\n)?"
)
MIME_PARAMETER = r';\s*([^\s=;*]+)(\*[\d*]*)?\s*=\s*(?:"((?:\\.|[^"\\])*)"?|([^;]*))'
ENCODED_WORDS = r"(?:=\?[!->@-~]+\?[bBqQ]\?[ ->@-~]*\?=(?:\s+(?==\?))?)+"


def split_mail(raw: memoryview) -> tuple[dict[str, str], memoryview]:
    """Return the fields of a message or a part, and its body, which is not copied."""
    pattern = re.compile(HEADER_FIELD)
    found = []
    end = 0
    while field := pattern.match(raw, end):
        end = field.end()
        if field[1]:
            found.append(
                (field[1].decode(), field[2].decode("ascii", "surrogateescape"))
            )
    # An empty line ends the header. So does any other that is no field, but it is text.
    gap = re.compile(rb"\r\n?|\n").match(raw, end)
    return fields_by_name(found), raw[gap.end() if gap else end :]


def fields_by_name(items: Iterable[tuple[str, object]]) -> dict[str, str]:
    """Key fields by their lower-case names, and join those of one name."""
    fields: dict[str, str] = {}
    for name, value in items:
        key = name.lower()
        text = str(value)[:MAX_FIELD_LENGTH]
        if key not in fields:
            fields[key] = text
        elif not key.startswith("content-") and len(fields[key]) < MAX_FIELD_LENGTH:
            fields[key] += " " + text
    return fields


def mime_parameters(field: str) -> dict[str, str]:
    """Return what follows a field's value, as in `text/plain; charset="utf-8"`."""
    parameters: dict[str, str] = {}
    pieces: dict[str, str] = {}  # By RFC 2231, a value may come in starred pieces.
    escaped = set()
    for name, star, quoted, bare in re.findall(MIME_PARAMETER, field):
        key = name.lower()
        value = bare.strip() or quoted.replace('\\"', '"').replace("\\\\", "\\")
        if star:
            pieces[key] = pieces.get(key, "") + value
        else:
            parameters.setdefault(key, value)
        if star.endswith("*"):
            escaped.add(key)
    for key, value in pieces.items():
        parameters.setdefault(
            key, unescaped_parameter(value) if key in escaped else value
        )
    return parameters


def unescaped_parameter(value: str) -> str:
    """Decode a value such as "utf-8'fr'caf%C3%A9"."""
    from urllib.parse import unquote_to_bytes

    *labels, text = value.split("'", 2)
    codec = mail_codec(labels[0]) if labels else None
    return decode_mail(unquote_to_bytes(raw_bytes(text)), codec or "utf-8")


def has_raw_bytes(text: str) -> bool:
    return not text.isascii() and bool(re.search("[\udc80-\udcff]", text))


def raw_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def field_text(value: str, codec: str) -> str:
    """Decode a field's raw bytes, and then its encoded words."""
    if has_raw_bytes(value):
        raw = raw_bytes(value)
        try:
            value = raw.decode("utf-8")  # RFC 6532 allows it, whatever the body is in.
        except UnicodeDecodeError:
            value = decode_mail(raw, codec)
    if "=?" not in value:
        return value
    return re.sub(ENCODED_WORDS, lambda run: decoded_words(run[0], codec), value)


def decoded_words(run: str, codec: str) -> str:
    """Decode some adjacent words such as "=?utf-8?q?caf=C3=A9?="."""
    from email.errors import HeaderParseError
    from email.header import decode_header

    with suppress(HeaderParseError):
        texts = []
        for data, label in decode_header(run):
            charset = (label or "").partition("*")[0]  # A language may follow the star.
            texts.append(decode_mail(data, mail_codec(charset) or codec))
        return "".join(texts)
    return run
