"""Taking a mail message apart. Nothing that a sender writes may make this fail.

The parser in `email` is not used. It holds a dozen copies of an attachment that is
never read, and importing it takes a mail filter longer than reading a message does.
"""

from __future__ import annotations

import binascii
import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from .._core.inputs import BayesError
from .fields import (
    fields_by_name,
    has_raw_bytes,
    mime_parameters,
    raw_bytes,
    split_mail,
)

MAX_MAIL_NESTING = 100
MAX_ATTACHED_TEXT = 200_000  # The bytes that are read of a text with a file's name.
# A line that starts with two dashes. They stand first, since that is quick to find.
DASHED_LINE = rb"--(?<![^\r\n]--)([^\r\n]*)(?:\r\n?|\n)?"


class MailPart(NamedTuple):
    """A message, or one of its parts. The fields are still as they were sent."""

    fields: dict[str, str]  # By lower-case name. Those of one name are joined.
    content_type: str
    charset: str
    transfer_encoding: str
    file_name: str
    content: bytes | str  # Empty unless it is text. A str needs no decoding.


def mail_parts(
    message: Any, usual_type: str = "text/plain", depth: int = 0
) -> list[MailPart]:
    """Return a message, and then each part inside it."""
    if depth > MAX_MAIL_NESTING:
        raise BayesError(
            f"the message has parts nested past the limit of {MAX_MAIL_NESTING}"
        )
    fields, body = fields_and_body(message)
    described = fields.get("content-type", usual_type)
    content_type = described.partition(";")[0].strip().lower()
    if content_type.count("/") != 1:
        content_type = "text/plain"
    parameters = mime_parameters(described)
    charset = parameters.get("charset", "").lower()
    transfer = fields.get("content-transfer-encoding", "").strip().lower()
    disposition = mime_parameters(fields.get("content-disposition", ""))
    file_name = disposition.get("filename") or parameters.get("name", "")

    children = children_in(body, content_type, parameters.get("boundary"), transfer)
    content: bytes | str = b""
    # A multipart whose boundary never comes is plain text.
    if not children and content_type.startswith(("text/", "multipart/")):
        content = content_of(body[:MAX_ATTACHED_TEXT] if file_name else body, transfer)
    part = MailPart(fields, content_type, charset, transfer, file_name, content)

    inner_type = (
        "message/rfc822" if content_type == "multipart/digest" else "text/plain"
    )
    branches = [mail_parts(child, inner_type, depth + 1) for child in children]
    if content_type == "multipart/alternative":
        branches = with_one_version(branches)
    return [part, *(inner for branch in branches for inner in branch)]


def fields_and_body(message: Any) -> tuple[dict[str, str], Any]:
    """The body is bytes. From a `Message`, it may also be a str or a list of parts."""
    if isinstance(message, memoryview):
        return split_mail(message)
    # `get_payload` would decode raw bytes by the charset's name, taken literally.
    body = vars(message).get("_payload") or ""
    if isinstance(body, str) and (body.isascii() or has_raw_bytes(body)):
        body = memoryview(raw_bytes(body))
    return fields_by_name(message.raw_items()), body


def children_in(
    body: Any, content_type: str, boundary: str | None, transfer: str
) -> list[Any]:
    """Return the parts of a multipart, or the message that a part forwards."""
    if content_type == "message/delivery-status":  # It is for programs to read.
        return []
    if content_type.startswith("message/") and transfer == "base64":
        if isinstance(body, list):  # `email` has taken the base64 for a message's body.
            _, body = fields_and_body(body[0])
        if isinstance(body, memoryview):
            body = memoryview(from_base64(body))
    if isinstance(body, list):
        return body
    if not isinstance(body, memoryview):
        return []
    if content_type.startswith("message/"):
        return [body]
    if content_type.startswith("multipart/") and boundary is not None:
        return list(between_boundaries(body, raw_bytes(boundary).rstrip()))
    return []


def between_boundaries(body: memoryview, boundary: bytes) -> Iterator[memoryview]:
    start = None
    for line in re.finditer(DASHED_LINE, body):
        mark = line[1].rstrip()
        if mark not in (boundary, boundary + b"--"):
            continue
        if start is not None:
            yield body[start : line.start()]
        if mark != boundary:
            return
        start = line.end()
    if start is not None:
        yield body[start:]


def with_one_version(versions: list[list[MailPart]]) -> list[list[MailPart]]:
    """Keep the text of only the version that mail programs show: the last in HTML."""

    def has_html(version: list[MailPart]) -> bool:
        return any(p.content_type == "text/html" and p.content.strip() for p in version)

    shown = next(filter(has_html, reversed(versions)), None)
    if shown is None:
        return versions
    return [
        version if version is shown else [p._replace(content=b"") for p in version]
        for version in versions
    ]


def content_of(body: Any, transfer: str) -> bytes | str:
    """Undo a part's transfer encoding."""
    if isinstance(body, str):  # The message was made from a str.
        if transfer not in ("base64", "quoted-printable"):
            return body
        body = body.encode()
    if transfer == "base64":
        return from_base64(body)
    if transfer == "quoted-printable":
        return binascii.a2b_qp(body)
    if "uue" in transfer:
        with suppress(ValueError):
            return codecs.decode(bytes(body), "uu")
    return bytes(body)


def from_base64(body: memoryview) -> bytes:
    try:
        return binascii.a2b_base64(body)
    except binascii.Error:  # It was cut short, or a footer follows it.
        digits = re.sub(rb"[^A-Za-z0-9+/]+", b"", body)
        whole = digits[:-1] if len(digits) % 4 == 1 else digits
        return binascii.a2b_base64(whole + b"==")
