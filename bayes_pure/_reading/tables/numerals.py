"""What one cell spells: a number, with its marks and its unit."""

import re
from typing import NamedTuple

LONGEST_NUMERAL = 100

# Two cheap patterns take most cells: a whole number, and a number whose point cannot
# part thousands.
WHOLE = re.compile(r"-?[0-9]{1,15}")
CLEAR_DECIMAL = re.compile(r"-?(?![1-9][0-9]{0,2}\.[0-9]{3}\Z)[0-9]{1,15}\.[0-9]+")

CURRENCY = (
    r"[A-Za-z]{0,3}[$¢£¥₠-₿฿￥]"
    r"|(?i:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|BRL|MXN|SEK|NOK|DKK|PLN|CZK|ZAR"
    r"|Rs\.?|kr\.?|Rp|zł|Kč|元|円)"
)
# It is slow to compile, and many tables never need it.
NUMERAL = rf"""(?x)
    (?P<bracket>\()?
    (?P<sign>[-+−])?
    (?:(?P<currency>{CURRENCY})\s?(?P<inner_sign>[-+−])?)?
    (?P<digits>[.,]?[0-9](?:[0-9.,]|['’\s](?=[0-9]))*)
    (?P<exponent>[eE][-+]?[0-9]+)?
    \s?
    (?P<suffix>%|(?:[^\W\d_]|[$¢£¥₠-₿฿°℃℉/"'㎀-㏟])[^0-9]{{0,15}}[23]?)?
    (?(bracket)\))
    """
SPACERS = "'’ \xa0\u202f\u2009"
# The digits of a number in each style. India parts its thousands as in 12,34,567.
STYLES = {
    "point": re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(,[0-9]{{2}})*([,{SPACERS}][0-9]{{3}})+)(\.[0-9]*)?"
    ),
    "comma": re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}([.{SPACERS}][0-9]{{3}})+)(,[0-9]*)?"
    ),
}
# Full-width, Arabic and Persian digits, and the full-width and Arabic marks.
TO_ASCII = {
    zero + digit: str(digit) for zero in (0xFF10, 0x660, 0x6F0) for digit in range(10)
} | str.maketrans(dict(zip("．，－＋％＄\u066b\u066c\u066a", ".,-+%$.'%")))
TO_PYTHON = {
    "point": str.maketrans("", "", "," + SPACERS),
    "comma": str.maketrans(",", ".", "." + SPACERS),
}


class Numeral(NamedTuple):
    """A number as it was written."""

    negative: bool
    digits: str  # With their marks, as in "1.200,50".
    exponent: str
    percent: bool
    unit: str  # In lower case, or "" if there is none.
    styles: list[str]  # Those in which the digits make sense.

    @property
    def is_doubtful(self) -> bool:
        """Do the two styles give it different values, as they do 1,234?"""
        return len(self.styles) > 1 and ("," in self.digits or "." in self.digits)

    def value(self, style: str | None) -> float:
        """Return the number, with no unit. `style` settles a doubt."""
        if style not in self.styles:
            style = self.styles[0]
        plain = self.digits.translate(TO_PYTHON[style]) + self.exponent
        number = int(plain) if plain.isdecimal() else float(plain)
        if self.percent:
            number = float(number) / 100
        return -number if self.negative else number


def read_numeral(cell: str) -> Numeral | None:
    """Take a cell such as "-$1,200.50" or "35,7 mm" apart. Return None for a word."""
    if len(cell) > LONGEST_NUMERAL:
        return None
    parts = re.fullmatch(NUMERAL, cell if cell.isascii() else cell.translate(TO_ASCII))
    if not parts:
        return None
    digits = parts["digits"]
    styles = [name for name, pattern in STYLES.items() if pattern.fullmatch(digits)]
    if not styles:
        return None

    sign = parts["sign"] or parts["inner_sign"] or "+"
    negative = sign != "+" or bool(parts["bracket"])  # Accounts show a loss as (5).
    percent = parts["suffix"] == "%"
    suffix = "" if percent else parts["suffix"] or ""
    unit = ((parts["currency"] or "") + suffix).strip().casefold()
    # "1 year" and "2 years" share a unit, but "1 m" and "2 ms" do not.
    if len(unit) > len("ms"):
        unit = unit.removesuffix("s")
    return Numeral(negative, digits, parts["exponent"] or "", percent, unit, styles)


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))
