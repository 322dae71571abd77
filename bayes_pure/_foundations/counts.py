"""Counts, which are kept exactly so that they can be added, taken away and saved."""

from fractions import Fraction

from .._core.inputs import BayesError, Count, brief, simplest
from .numbers import MAX_NUMBER_TEXT, as_written, bit_size, read_amount

# Within these limits, the logarithm of any likelihood is safe in a float.
SMALLEST_COUNT = Fraction(1, 10**30)
LARGEST_WEIGHT = 1e30
LARGEST_COUNT = 1e40
BITS_IN_A_DIGIT = 3.3


def read_count(value: object, name: str, largest: float = LARGEST_WEIGHT) -> Count:
    """Read a weight or a pseudo-count exactly."""
    if type(value) is int and 0 <= value <= largest:
        return value
    count = as_written(read_amount(value, name))
    if count > largest or 0 < count < SMALLEST_COUNT:
        raise BayesError(
            f"{name} must be 0 or from 1e-30 to {largest:g}, not {brief(value)}"
        )
    return simplest(count)


def write_count(count: Count) -> int | str:
    return count.numerator if count.denominator == 1 else write_exact(count)


def write_exact(number: Count) -> str:
    """Write a fraction, unless it is too long to be read back."""
    if bit_size(Fraction(number)) > BITS_IN_A_DIGIT * MAX_NUMBER_TEXT:
        raise BayesError(
            f"cannot save a fraction of over {MAX_NUMBER_TEXT:,} digits; "
            "give weights as floats"
        )
    return str(number)


def read_whole(value: object, name: str) -> int:
    """Read 0, 1, 2 and so on."""
    if type(value) is int and value >= 0:
        return value
    number = read_amount(value, name)
    if number % 1:
        raise BayesError(f"{name} must be a whole number, not {brief(value)}")
    return int(number)
