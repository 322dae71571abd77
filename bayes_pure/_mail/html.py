"""Reading an HTML mail as its reader sees it.

`html.parser` is not used. It takes as long just to find the tags as all of this does,
and in some versions of Python its time grows as the square of a broken page's length.
"""

import re
from typing import NamedTuple

from .styles import TextLook, css_declarations, css_rules

# No pattern can fail once it has begun, so what is never closed is read just once.
HTML_ATTRIBUTES = r"""[^>=]*(?:=\s*(?:"[^"]*"?|'[^']*'?|[^\s>]*)[^>=]*)*"""
HTML_MARKUP = (
    r"(?is)<(?:!--(?:-?>|.*?(?:--!?>|\Z))"
    r"|(script|style|title)(?=[\s/>])[^>]*>?(.*?)(?:</\1[^>]*>?|\Z)"
    rf"|(/?)([a-z][^\s/>]*)({HTML_ATTRIBUTES})>?"
    r"|[/!?][^>]*>?)"
)
HTML_ATTRIBUTE = r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)|'([^']*)|(\S*))["']?)?"""
# Python refuses to read a number of thousands of digits.
ENDLESS_ENTITY = r"&#\d{100,}"

# These part words. All others, even made-up ones, run on within a line.
BLOCK_TAGS = {
    *("address", "article", "aside", "blockquote", "body", "br", "button", "caption"),
    *("center", "dd", "details", "div", "dl", "dt", "fieldset", "figcaption", "figure"),
    *("footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "img"),
    *("input", "label", "legend", "li", "main", "marquee", "nav", "ol", "option", "p"),
    *(
        "pre",
        "section",
        "select",
        "summary",
        "table",
        "td",
        "textarea",
        "th",
        "tr",
        "ul",
    ),
}
EMPTY_TAGS = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta"),
    *("source", "wbr"),
}
NEVER_SHOWN_TAGS = {"datalist", "iframe", "noembed", "noframes", "template"}
# An element that needs no end tag ends where the next of its kind starts, unless that
# one is inside a further table or list.
IMPLIED_ENDS = {"p": "td", "td": "table", "tr": "table", "li": "ul", "option": "select"}
# The attributes of old HTML that say what these properties of CSS do.
BACKGROUND_ATTRIBUTES = {"bgcolor": "background-color"}
STYLING_ATTRIBUTES = {
    "font": {"color": "color"},
    "body": {"text": "color", **BACKGROUND_ATTRIBUTES},
    **dict.fromkeys(["table", "tbody", "tr", "td", "th"], BACKGROUND_ATTRIBUTES),
}
LINK_COLOR = "#0000ee"


class ShownPage(NamedTuple):
    text: str
    markup: str  # The attributes of the elements that are shown, for their links.
    hidden_characters: int


def shown_page(html: str) -> ShownPage:
    """Part what a reader sees of a page from what is hidden."""
    # Each piece of markup leaves five groups between the texts on either side of it.
    first, *rest = re.split(HTML_MARKUP, html)
    pieces = list(zip(*[iter(rest)] * 6))
    sheets = [inside for tag, inside, *_ in pieces if tag and tag.lower() == "style"]

    page = PageReader(css_rules("\n".join(sheets)) if sheets else {})
    page.add_text(first)
    for _, _, slash, tag, attributes, text in pieces:
        if slash:
            page.end(tag.lower())
        elif tag:
            page.start(tag.lower(), attributes)
        if text:
            page.add_text(text)
    markup = " ".join(page.markup)
    return ShownPage("".join(page.shown), markup, len("".join(page.hidden)))


class OpenElement(NamedTuple):
    tag: str
    look: TextLook
    hides_text: bool
    parts_words: bool


class PageReader:
    """Follows a page's elements, and sorts its text into the shown and the hidden."""

    def __init__(self, rules: dict[str, dict[str, str]]) -> None:
        self.shown: list[str] = []
        self.hidden: list[str] = []
        self.markup: list[str] = []
        self._rules = rules
        self._open = [OpenElement("", TextLook(), False, False)]
        self._depths: dict[str, list[int]] = {}  # Where each tag stands in `_open`.
        # Pages say the same things over and over.
        self._known: dict[tuple[TextLook, str, str], OpenElement] = {}

    def add_text(self, text: str) -> None:
        text = without_entities(text)
        element = self._open[-1]
        if not element.hides_text:
            self.shown.append(text)
        elif text.isspace() and not element.look.is_gone:
            self.shown.append(" ")  # A space looks the same in any colour.
        else:
            self.hidden += text.split()

    def start(self, tag: str, attributes: str) -> None:
        if tag in IMPLIED_ENDS and self._depth(tag) > self._depth(IMPLIED_ENDS[tag]):
            self.end(tag)
        key = (self._open[-1].look, tag, attributes)
        element = self._known.get(key)
        if element is None:
            element = self._known[key] = self._element(*key)
        if element.parts_words:
            self.shown.append("\n")
        if not element.look.is_gone:
            self.markup.append(attributes)
        if tag not in EMPTY_TAGS:
            self._depths.setdefault(tag, []).append(len(self._open))
            self._open.append(element)

    def end(self, tag: str) -> None:
        """End an element, and any that are still open inside it."""
        depth = self._depth(tag)
        if not depth and tag in ("p", "br"):  # Browsers make up the missing start.
            self.shown.append("\n")
        while depth and len(self._open) > depth:
            element = self._open.pop()
            self._depths[element.tag].pop()
            if element.parts_words:
                self.shown.append("\n")

    def _depth(self, tag: str) -> int:
        """Return how deep the innermost open element with a tag is, or 0 for none."""
        depths = self._depths.get(tag)
        return depths[-1] if depths else 0

    def _element(self, outer: TextLook, tag: str, attributes: str) -> OpenElement:
        style = self._style_of(tag, attributes)
        look = outer.styled(style) if style else outer
        is_block = tag in BLOCK_TAGS
        if "display" in style:
            is_block = style["display"] != "inline" or tag == "br"
        return OpenElement(tag, look, look.hides_text(), is_block and not look.is_gone)

    def _style_of(self, tag: str, attributes: str) -> dict[str, str]:
        """Gather an element's declarations, from the weakest to the strongest."""
        given: dict[str, str] = {}
        for name, *values in re.findall(HTML_ATTRIBUTE, attributes.lower()):
            given.setdefault(name, "".join(values).strip())

        style = {}
        if tag in NEVER_SHOWN_TAGS or "hidden" in given:
            style["display"] = "none"
        if tag == "a" and "href" in given:
            style["color"] = LINK_COLOR
        if tag == "font" and "size" in given:
            style["font-size"] = "medium"  # Even the smallest size can be read.
        if given.get("background"):
            style["background-image"] = "url()"
        for name, meaning in STYLING_ATTRIBUTES.get(tag, {}).items():
            if name in given:
                style[meaning] = given[name]

        if self._rules:
            marks = [f".{name}" for name in given.get("class", "").split()]
            style |= self._rules.get(tag, {})
            for mark in [*marks, "#" + given.get("id", "")]:
                style |= self._rules.get(mark, {}) | self._rules.get(tag + mark, {})
        if "style" in given:
            style |= css_declarations(without_entities(given["style"]))
        return style


def without_entities(text: str) -> str:
    if "&" not in text:
        return text
    from html import unescape

    return unescape(re.sub(ENDLESS_ENTITY, " ", text))
