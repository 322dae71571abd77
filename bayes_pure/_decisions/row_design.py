"""What an A/B test's rows show of its design, whatever the metric."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from .._core.inputs import BayesError, brief
from .design import SUSPECT_SPLIT
from .roles import MOST_UNDATED, is_called
from .strata import check_split
from .tally import TableTally
from .wording import show_names, show_p

SEGMENT, DAY = 1, 2  # Their places in a group.
TOTAL_NAME = "(grand )?totals?|sum|all|overall"


class RowDesign(NamedTuple):
    """How the users were assigned, and how the rows were taken."""

    periods: Mapping[Any, int]  # That of each day, but only if the split changed.
    warnings: list[str]
    notes: list[str]


def design_of(tally: TableTally) -> RowDesign:
    check_crossovers(tally)
    check_arms(tally)
    roles = tally.roles
    periods: Mapping[Any, int] = {}
    warnings = []
    if not tally.is_ranking:
        by_day = check_split(dated_sizes(tally))
        if by_day.p < SUSPECT_SPLIT:
            periods = by_day.periods
            warnings.append(
                f"Warning: the split changed over {brief(roles.date)} "
                f"({show_p(by_day.p)}), so the arms are compared within periods."
            )
            no_date = tally.source.option("date", False)
            warnings.append(f"If that column is not when users came, add {no_date}.")
        by_segment = check_split(sizes_by(tally, SEGMENT))
        if by_segment.p < SUSPECT_SPLIT:
            warnings.append(
                f"Warning: the split differs by {brief(roles.by)} "
                f"({show_p(by_segment.p)}). Check how users were assigned."
            )
    return RowDesign(periods, warnings, notes_on_rows(tally))


def sizes_by(tally: TableTally, place: int) -> dict[Any, Counter[Any]]:
    """Return the size of each arm, for each segment or for each day."""
    sizes: defaultdict[Any, Counter[Any]] = defaultdict(Counter)
    for group, size in tally.sizes.items():
        sizes[group[place]][group[0]] += size
    return sizes


def dated_sizes(tally: TableTally) -> dict[Any, Counter[Any]]:
    """Return each day's arms, unless the guess of a date was wrong after all."""
    sizes = sizes_by(tally, DAY)
    undated = sizes.get(None, Counter()).total()
    is_wrong = tally.asked.date is None and undated > MOST_UNDATED * tally.sizes.total()
    return {} if is_wrong else sizes


def check_crossovers(tally: TableTally) -> None:
    """Stop if leaving out the users of several arms would leave little of one."""
    lost: Counter[Any] = Counter()
    for several, count in tally.crossovers.items():
        lost.update(dict.fromkeys(several.arms, count))
    kept = tally.arm_sizes()
    is_guess = tally.asked.user is None
    for arm, count in lost.most_common():
        if not kept[arm] or (is_guess and count > kept[arm]):
            raise BayesError(
                f"by {brief(tally.roles.user)}, {count:,} of the {count + kept[arm]:,} "
                f"users of {brief(arm)} stand in another arm too. If each arm numbers "
                "its own users, or each row got its arm by chance, add "
                f"{tally.source.option('user', False)}"
            )


def check_arms(tally: TableTally) -> None:
    """Stop if no row could be used, or if one arm is a spreadsheet's row of totals."""
    sizes = tally.arm_sizes()
    if tally.left_out and not sizes:
        raise BayesError(
            f"no row has a value for {show_names(map(brief, tally.left_out))}"
        )
    for arm, size in sizes.items():
        if len(sizes) > 2 and 2 * size == sizes.total() and is_called(arm, TOTAL_NAME):
            raise BayesError(
                f"{brief(arm)} is the sum of the other arms; delete its rows"
            )


def notes_on_rows(tally: TableTally) -> list[str]:
    roles, users = tally.roles, tally.users
    notes = []
    is_ratio = roles.trials is not None and roles.user is not None
    if users.joined or is_ratio:
        note = (
            f"By {brief(roles.user)}, {len(users) + users.joined:,} rows are "
            f"{len(users):,} users."
        )
        if tally.asked.user is None:
            note += (
                f" If that is no user's ID, add {tally.source.option('user', False)}."
            )
        notes.append(note)
        if unknown := users.count_unknown():
            notes.append(f"Rows with no user, each taken for one: {unknown:,}.")
    if tally.crossovers:
        count = tally.crossovers.total()
        notes.append(f"Users left out for standing in more than one arm: {count:,}.")
    for name, count in tally.left_out.items():
        lack = "arm" if name == roles.arm else brief(name)
        notes.append(f"{unit_of(tally)} left out for having no {lack}: {count:,}.")
    return notes


def unit_of(tally: TableTally) -> str:
    return "Users" if tally.users.joined else "Rows"
