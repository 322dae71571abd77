"""Which column is which, and whether a row is a user, a visit or a total."""

import re
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from .._core.inputs import BayesError, brief
from .row_source import RowSource
from .row_values import is_date, plain_name, read_day, read_outcome

# These match a column's name as `words_of` spells it.
PERSON = (
    "user|customer|cust|visitor|client|player|member|account|person|subscriber|shopper"
    "|patient|participant|student|subject|respondent|recipient|contact"
)
UNIT_WORDS = f"{PERSON}|device|cookie|anonymous|distinct"
ID_ENDING = "(pseudo )?(id|uuid|guid|key|hash|no|number)"
USER_NAMES = [  # The plainest come first.
    f"user ?{ID_ENDING}|uid",
    f"({UNIT_WORDS}) ?{ID_ENDING}|id ({UNIT_WORDS})",
    f"(?!ref|invit|parent).+({UNIT_WORDS}) ?{ID_ENDING}",
]
# These may name a user, or only a kind of user, such as "new".
LOOSE_USER_NAME = f"{PERSON}|user ?name|((user|customer) )?e ?mail( address)?|id"
DATE_NAME = r"(.* )?(date|datetime|timestamp)|day|week|month|period|ts|dt"
# The arm may have moved such a date, or it says nothing of when the user came.
OTHER_DATE_NAME = (
    r".*(last|latest|\bend|birth|\bdob|updat|modif|expir|churn|cancel|conver|purchas"
    r"|paid|complet|return).*"
)
CROWD_NAME = (
    rf"((n|num|number of|total|unique|daily|active) ?)?({PERSON})s|({PERSON}) count"
    r"|(n |num |total )?trials|sample size"
)
EVENTS_NAME = (
    r"(.* )?(sessions|visits|impressions|(page)?views|exposures|exposed|sent|sends"
    r"|delivered|traffic|reach|clicks|installs|total|size)"
)
FREQUENCY_NAME = r"n|count|freq(uency)?"
AMOUNT_NAME = (
    r".*(revenue|spen[dt]|amount|price|value|profit|cost|gmv|usd|\beur\b|gbp|duration"
    r"|seconds|minutes).*"
)
FEWEST_TOTALLED_EVENTS = 50  # Few users have as many of their own.
MOST_KINDS_OF_USER = 20
MOST_UNDATED = 0.05  # A date that more rows lack is that of something the user did.


class Roles(NamedTuple):
    """The columns' names. For an optional one, None is to guess and False is none."""

    arm: Any
    metrics: Sequence[Any]
    user: Any = None
    trials: Any = None
    by: Any = None
    date: Any = None

    def named(self) -> list[Any]:
        optional = [self.user, self.trials, self.by, self.date]
        return [self.arm, *self.metrics, *filter(is_named, optional)]


def is_named(role: Any) -> bool:
    return role is not None and role is not False


def settle_roles(source: RowSource, asked: Roles) -> Roles:
    """Guess the roles that were left open. In the result, None is no column."""
    for name, times in Counter(asked.named()).items():
        if times > 1:
            raise BayesError(f"the column {brief(name)} is named twice")
    spare = [name for name in source.names if name not in asked.named()]
    user, date = asked.user, asked.date
    if date is None:
        date = guess_date(source, spare)
    if user is None:
        user = guess_user(spare)
    if asked.trials is None and not is_named(user):
        refuse_totals(source, asked._replace(date=date), spare)
    if user is None and not is_named(asked.trials):
        user = guess_loosely_named_user(source, spare)
    optional = [user, asked.trials, asked.by, date]
    settled = [role if is_named(role) else None for role in optional]
    return Roles(asked.arm, asked.metrics, *settled)


def words_of(name: Any) -> str:
    """Spell userId, USER_ID and User-ID all as "user id"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", parted.lower()))


def is_called(name: Any, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, words_of(name)))


def guess_user(names: Sequence[Any]) -> Any:
    found = (n for pattern in USER_NAMES for n in names if is_called(n, pattern))
    return next(found, None)


def guess_loosely_named_user(source: RowSource, names: Sequence[Any]) -> Any:
    for name in names:
        if is_called(name, LOOSE_USER_NAME):
            values = {str(plain_name(cell)) for cell in source.top(name)}
            values -= {"None", "0", "1"}
            are_codes = all(re.search(r"[\d@]", value) for value in values)
            if len(values) > (1 if are_codes else MOST_KINDS_OF_USER):
                return name
    return None


def guess_date(source: RowSource, names: Sequence[Any]) -> Any:
    """Return the first column that says when nearly every row came, or None."""
    for name in names:
        cells = source.top(name)
        if not any(map(is_date, cells[:5])) and not is_called(name, DATE_NAME):
            continue
        undated = list(map(read_day, cells)).count(None)
        if undated <= MOST_UNDATED * len(cells) and not is_called(
            name, OTHER_DATE_NAME
        ):
            return name
    return None


def refuse_totals(source: RowSource, roles: Roles, names: Sequence[Any]) -> None:
    """Stop if each row seems to stand for many users."""
    outcomes = {x for name in roles.metrics for x in numbers_in(source, name)}
    is_binary = outcomes <= {0, 1}
    is_daily = not is_binary and has_a_row_for_each_day(source, roles)
    pattern = FREQUENCY_NAME if is_binary else f"{FREQUENCY_NAME}|{EVENTS_NAME}"
    counters = []
    for name in names:
        is_crowd = is_called(name, CROWD_NAME)
        if name == roles.date or not (is_crowd or is_daily or is_called(name, pattern)):
            continue
        counts = sorted(counts_among(numbers_in(source, name)))
        if counts and (is_crowd or counts[len(counts) // 2] >= FEWEST_TOTALLED_EVENTS):
            # Users come before events, and those before money.
            rank = is_crowd, not is_called(name, AMOUNT_NAME), sum(counts)
            counters.append((rank, name))

    if counters:
        _, name = max(counters, key=itemgetter(0))
        seen = f"a total over {brief(name)}"
        remedy = f"If the metric is a total too, add {source.option('trials', name)}"
        if is_binary:
            remedy += "; if it is what they all did, give each arm's totals instead"
    elif is_daily and is_named(roles.date):
        seen = "a day's total"
        remedy = f"Name a column of its users with {source.option('trials', None)}"
    else:
        return
    raise BayesError(
        f"each row seems to be {seen}, and not one user. {remedy}; to take each row "
        f"as one user, add {source.option('trials', False)}"
    )


def numbers_in(source: RowSource, name: Any) -> list[Any]:
    """Return a column's first numbers, or none if it holds anything else."""
    try:
        read = [read_outcome(cell, "a count") for cell in source.top_numbers(name)]
    except (BayesError, TypeError):
        return []
    return [number for number in read if number is not None]


def counts_among(numbers: list[Any]) -> list[Any]:
    """Return some numbers if they could be counts of trials, or else none."""
    if not all(number >= 0 and number % 1 == 0 for number in numbers):
        return []
    numbers_the_rows = len(numbers) > 2 and all(
        number == numbers[0] + place for place, number in enumerate(numbers)
    )
    return [] if numbers_the_rows or max(numbers, default=0) <= 1 else numbers


def has_a_row_for_each_day(source: RowSource, roles: Roles) -> bool:
    """Does each arm have just one row for a day, or just one in all?"""
    arms = list(map(plain_name, source.top(roles.arm)))
    days = source.top(roles.date) if is_named(roles.date) else [None] * len(arms)
    pairs = set(zip(arms, map(read_day, days)))
    return len(pairs) == len(arms) > 1.5 * len({day for _, day in pairs})
