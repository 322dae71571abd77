"""The default tokenizer, for any script."""

import re
from functools import cache
from operator import add
from unicodedata import category, normalize

from .memo import Memo

TOKENIZER_NAME = "words-1"  # Saved with a model. A tokenizer that splits differently needs a new name.

# Scripts written without spaces: Thai, Lao, Tibetan, Myanmar, Khmer, Japanese and Chinese. Flags are, too.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u312f\u3400-\u9fff\uf900-\ufaff"
    "\U0001f1e6-\U0001f1ff\U00020000-\U000323af"
)
# Common characters that fold() leaves as they are, so that the search for the others can pass over them.
FOLDED = " 0-9a-zà-öø-ÿά-ώа-џء-ٟऀ-ॗぁ-ゖァ-ヺ一-鿿가-힣"


def fold(character: str) -> str:
    """Say what a character becomes: part of a word, a token of its own, a gap, or nothing."""
    if character == "\u200b" or category(character) == "Sk":  # A zero-width space, a loose accent.
        return " "
    if category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":  # Joiners, soft hyphens, variants.
        return ""
    pieces = []
    for c in normalize("NFKC", normalize("NFKC", character).casefold()):
        if category(c)[0] in "LMN" or "\U0001f1e6" <= c <= "\U0001f1ff":
            pieces.append(c)
        else:  # Currency signs and emoji stand alone, even emoji newer than this Python.
            pieces.append(f" {c} " if category(c) in ("Sc", "So", "Cn") else " ")
    return "".join(pieces)


FOLD_ANY = Memo(lambda code: fold(chr(code)))
FOLD_ASCII = bytes(ord(fold(chr(code)).strip() or " ") if code < 128 else code for code in range(256))


@cache
def script_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Compile on first use: it takes milliseconds, and ASCII text never needs it."""
    return re.compile(f"[^{FOLDED}]+"), re.compile(f"([{UNSPACED}]+)")


def tokenize(text: str) -> list[str]:
    """Split text into case-folded words, emoji and currency signs.

    A script without spaces gives its characters and their adjacent pairs instead.

    >>> tokenize("Win $5 — ＮＯＷ! 喝茶")
    ['win', '$', '5', 'now', '喝', '茶', '喝茶']
    """
    # In UTF-8 no other character holds an ASCII byte, so all of ASCII can be folded as bytes, in C.
    text = text.encode("utf-8", "replace").translate(FOLD_ASCII).decode()
    if text.isascii():
        return text.replace("$", " $ ").split()
    unfolded, unspaced = script_patterns()
    text = normalize("NFC", unfolded.sub(lambda run: run[0].translate(FOLD_ANY), text.casefold()))
    pieces = unspaced.split(text)
    tokens = " ".join(pieces[::2]).split()
    for run in pieces[1::2]:
        characters = list(run)
        tokens += characters
        tokens += map(add, characters, characters[1:])
    return tokens
