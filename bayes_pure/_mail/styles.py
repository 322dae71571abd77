"""As much of CSS as tells whether a reader can see some text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

CSS_COMMENT = r"(?s)/\*.*?(?:\*/|\Z)"
CSS_LENGTH = r"(-?[\d.]+)\s*([a-z%]*)"
# A selector that is one element, one class or one id, or an element with either.
SIMPLE_SELECTOR = r"[\w-]*(?:[.#][\w-]+)?"
USUAL_FONT_PIXELS = 16
PIXELS_IN = {"pt": 4 / 3, "rem": 16, "mm": 3.8, "cm": 38, "in": 96, "pc": 16, "vw": 8}
SMALLEST_LEGIBLE_PIXELS = 3
FAINTEST_OPACITY = 0.1
OFF_THE_PAGE_PIXELS = -500
SMALLEST_CONTRAST = 16  # In red, green or blue, each of which runs to 255.
CSS_SIZES = ("height", "max-height", "width", "max-width")
CSS_OFFSETS = ("left", "top", "text-indent", "margin-left", "margin-top")
TELLING_PROPERTIES = {
    *("display", "visibility", "opacity", "overflow", "font-size"),
    *("color", "background-color", "background-image", *CSS_SIZES, *CSS_OFFSETS),
}
NAMED_COLORS = {"white": "#ffffff", "black": "#000000", "snow": "#fffafa"}


class TextLook(NamedTuple):
    """How the text in an element is shown. An element starts with its parent's look."""

    is_gone: bool = False  # Unlike the rest, nothing inside the element can undo this.
    is_invisible: bool = False
    font_pixels: float = USUAL_FONT_PIXELS
    color: str = "#000000"
    background: str = "#ffffff"

    def hides_text(self) -> bool:
        return (
            self.is_gone
            or self.is_invisible
            or self.font_pixels < SMALLEST_LEGIBLE_PIXELS
            or self.color == "transparent"
            or are_alike_colors(self.color, self.background)
        )

    def styled(self, style: Mapping[str, str]) -> TextLook:
        """Return the look of an element inside this one, given its declarations."""
        is_invisible = self.is_invisible
        if "visibility" in style:
            is_invisible = style["visibility"] in ("hidden", "collapse")
        font_pixels = self.font_pixels
        if "font-size" in style:
            font_pixels = css_pixels(style["font-size"], em=self.font_pixels)
        background = css_color(style.get("background-color", ""))
        if "url(" in style.get("background-image", "") or "gradient(" in background:
            background = "a picture"
        return TextLook(
            self.is_gone or removes_element(style),
            is_invisible,
            font_pixels,
            css_color(style.get("color", "")) or self.color,
            self.background if background in ("", "transparent") else background,
        )


def removes_element(style: Mapping[str, str]) -> bool:
    """Do these declarations take an element out of sight, with all that it holds?"""
    sizes = [css_pixels(style[name]) for name in CSS_SIZES if name in style]
    offsets = [css_pixels(style[name]) for name in CSS_OFFSETS if name in style]
    is_clipped = style.get("overflow") in ("hidden", "clip")
    return (
        style.get("display") == "none"
        or ("opacity" in style and css_pixels(style["opacity"], 1) < FAINTEST_OPACITY)
        or (is_clipped and any(size < SMALLEST_LEGIBLE_PIXELS for size in sizes))
        or any(offset < OFF_THE_PAGE_PIXELS for offset in offsets)
    )


def css_pixels(length: str, em: float = USUAL_FONT_PIXELS) -> float:
    """Measure a value's first length. A word such as "large" is a usual size."""
    found = re.search(CSS_LENGTH, length[:100])
    if found:
        scale = {**PIXELS_IN, "em": em, "%": em / 100}.get(found[2], 1)
        with suppress(ValueError):
            return float(found[1]) * scale
    return em if length == "inherit" else USUAL_FONT_PIXELS


def css_color(value: str) -> str:
    """Spell a colour as "#rrggbb" if that is easy. Return "" if it is inherited."""
    if value in ("", "inherit", "none", "initial", "unset", "currentcolor"):
        return ""
    if value.startswith("rgb"):
        numbers = re.findall(r"\d+(?:\.\d+)?|\.\d+", value[:100])
        if len(numbers) == 4 and float(numbers[3]) < FAINTEST_OPACITY:
            return "transparent"
        return "#" + "".join(f"{min(int(float(n)), 255):02x}" for n in numbers[:3])
    digits = re.match(r"#?([0-9a-f]{6}|[0-9a-f]{3})\b", value)
    if not digits:
        return NAMED_COLORS.get(value.partition(" ")[0], value)
    times = 6 // len(digits[1])
    return "#" + "".join(digit * times for digit in digits[1])


@lru_cache(maxsize=100)
def are_alike_colors(first: str, second: str) -> bool:
    if first == second:
        return True
    if not re.fullmatch("(#[0-9a-f]{6}){2}", first + second):
        return False
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]))
    return all(abs(one - other) < SMALLEST_CONTRAST for one, other in pairs)


def css_declarations(text: str) -> dict[str, str]:
    """Read "name: value; ...", in which the last of a name wins."""
    usual: dict[str, str] = {}
    important: dict[str, str] = {}
    for declaration in re.sub(CSS_COMMENT, "", text.lower()).split(";"):
        name, _, value = map(str.strip, declaration.partition(":"))
        value, mark, _ = map(str.strip, value.partition("!"))
        # Of these two shorthands, just one part matters.
        if name == "background":
            name = "background-image" if "url(" in value else "background-color"
        elif name == "font":
            name = "font-size"
        if name in TELLING_PROPERTIES:
            (important if mark else usual)[name] = value
    return usual | important


def css_rules(sheet: str) -> dict[str, dict[str, str]]:
    """Map each simple selector of a style sheet to its declarations."""
    rules: dict[str, dict[str, str]] = {}
    heads: list[str] = []  # What stands before each brace that is still open.
    conditions = 0
    sheet = re.sub(CSS_COMMENT, "", sheet.lower()).replace("<!--", "")
    for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", sheet):
        if brace == "{":
            heads.append(text.rpartition(";")[2].strip())
            conditions += is_conditional(heads[-1])
        elif heads:
            head = heads.pop()
            conditions -= is_conditional(head)
            style = {} if conditions else css_declarations(text)
            for selector in map(str.strip, head.split(",")):
                if style and re.fullmatch(SIMPLE_SELECTOR, selector):
                    rules.setdefault(selector, {}).update(style)
    return rules


def is_conditional(head: str) -> bool:
    """Is this block only for some readers, such as those with a narrow screen?"""
    return head.startswith("@") and not re.fullmatch(r"@media\s+(all|screen)", head)
