"""Rows that are visits, totals or blank, against hand sums and simulation."""

import random
import statistics
from datetime import datetime, timedelta, timezone

import pytest

from bayes_pure import ABTest, BayesError, Beta

FLAT = Beta(1, 1)


def table(names, rows):
    return [dict(zip(names.split(), row)) for row in rows]


def from_rows(rows, **options):
    return ABTest.from_rows(rows, arm="arm", metric="y", **options)


VISITS = [
    ("u1", "A", 0),
    ("u2", "A", 1),
    ("u3", "B", 1),
    ("u1", "A", 0),
    ("u2", "A", 1),
    ("u4", "B", 0),
    ("u4", "B", 1),
    ("u5", "A", 1),
    ("u5", "B", 1),
    ("u6", "A", 0),
]


def test_a_users_rows_are_joined():
    rows = table("who arm y", VISITS)
    test = from_rows(rows, user="who", prior=FLAT)
    assert test.posteriors == {"A": Beta(2, 3), "B": Beta(3, 1)}
    assert "By 'who', 10 rows are 6 users." in str(test)
    assert "more than one arm: 1." in str(test)
    assert from_rows(rows, user=False).sizes == {"A": 6, "B": 4}


def test_a_users_amounts_are_added_in_any_order():
    rows = table("who arm y", [(user, arm, 5 * y or None) for user, arm, y in VISITS])
    rows += table("who arm y", [("u1", "A", 0), ("u3", "B", 2), ("u6", None, 3)])
    expected = ABTest(
        {"A": {"measurements": [0, 10, 3]}, "B": {"measurements": [7, 5]}}
    )
    for ordered in rows, rows[::-1]:
        assert from_rows(ordered, user="who").posteriors == expected.posteriors


def test_rows_with_no_user_are_not_one_user():
    rows = table("user_id arm y", [*VISITS, (None, "A", 1), ("", "B", 0), ("", "B", 0)])
    test = from_rows(rows, user="user_id")
    assert test.sizes == {"A": 4, "B": 4}
    assert "no user, each taken for one: 3." in str(test)


def test_arms_that_number_their_own_users_are_not_joined():
    rows = [
        (n, arm, n % 2) for arm, size in [("A", 90), ("B", 10)] for n in range(size)
    ]
    assert from_rows(table("who arm y", rows)).sizes == {"A": 90, "B": 10}
    with pytest.raises(BayesError, match=r"every user of 'B'.* user=False"):
        from_rows(table("who arm y", rows), user="who")


def test_equal_arms_of_sessions_seldom_have_a_winner():
    rng = random.Random(1)
    joined = apart = 0
    for _ in range(200):
        habits = [rng.betavariate(0.4, 2) for _ in range(120)]
        rows = [
            {"user_id": user, "arm": user % 2, "y": rng.random() < habit}
            for user, habit in enumerate(habits)
            for _ in range(rng.randint(1, 12))
        ]
        joined += from_rows(rows).winner is not None
        apart += from_rows(rows, user=False).winner is not None
    assert joined <= 13 < 40 <= apart


DAYS = [
    (f"2024-03-{day:02}", arm, size, hits + day)
    for day in range(1, 6)
    for arm, size, hits in [("A", 9000, 177), ("B", 1000, 37)]
]


def test_totals_are_refused_until_their_trials_are_named():
    name = "Besucher"
    rows = table(f"day arm {name} y", DAYS)
    with pytest.raises(BayesError, match=f"add trials='{name}'"):
        from_rows(rows)
    test = from_rows(rows, trials=name, prior=FLAT)
    assert test.posteriors == {"A": Beta(901, 44101), "B": Beta(201, 4801)}
    assert from_rows(rows, trials=False).sizes == {"A": 5, "B": 5}


def test_other_tables_of_totals_are_refused():
    with pytest.raises(BayesError, match="a column that counts its users"):
        from_rows(table("day arm y", [(day, arm, y) for day, arm, _, y in DAYS]))
    summed = table("day arm n y", [*DAYS, (None, "Total", 50_000, 1100)])
    with pytest.raises(BayesError, match="'Total' is the sum of the other arms"):
        from_rows(summed, trials="n")
    counted = [("A", 1, 180), ("A", 0, 8820), ("B", 1, 40), ("B", 0, 960)]
    with pytest.raises(BayesError, match="each arm's totals"):
        from_rows(table("arm y count", counted))


def test_a_users_own_counts_are_not_totals():
    rows = [("AB"[n % 2], n % 5, 1 + n % 9, 60 + n % 7, n) for n in range(200)]
    assert from_rows(table("arm y sessions age n", rows)).sizes == {"A": 100, "B": 100}


def test_a_total_of_money_is_no_count_of_successes():
    dollars = zip(DAYS, [1800, 100, 2400, 300, 1100, 200, 1500, 500, 2000, 400])
    rows = table("day arm visitors y", [(*day[:3], y) for day, y in dollars])
    posterior = from_rows(rows, trials="visitors").posteriors["B"]
    assert (posterior.df, posterior.location) == (4, 0.3)
    assert posterior.scale_squared == pytest.approx(25_000 / 1000**2 / 5)
    rows[0]["y"] = 1800.5
    with pytest.raises(BayesError, match="one total for an arm"):
        from_rows(rows[:2], trials="visitors")


def test_a_ratio_agrees_with_growthbook():
    """The figures are from RatioStatistic, in gbstats 0.8.0."""
    rows = []
    for arm, step, users in [("A", 3, 400), ("B", 5, 300)]:
        for n in range(users):
            sessions = 1 + n % 5
            clicks = (n * step) % 7 * sessions // 3 + (arm == "B" and n % 9 == 0)
            rows += [(f"{arm}{n}", arm, clicks, 1), (f"{arm}{n}", arm, 0, sessions - 1)]
    test = from_rows(table("who arm y sessions", rows), user="who", trials="sessions")
    found = [x for t in test.posteriors.values() for x in (t.location, t.scale_squared)]
    expected = [
        0.925,
        0.5602199944305206 / 400,
        0.96444444444,
        0.5684770909891683 / 300,
    ]
    assert found == pytest.approx(expected, rel=1e-10)
    assert test.sizes == {"A": 400, "B": 300}
    assert "y / sessions (a ratio)" in str(test)


@pytest.mark.parametrize("filled", [1, True, "Y", 24.5])
def test_blanks_that_may_mean_0_are_refused(filled):
    cells = [filled, None, "", None]
    rows = table("arm y", [(arm, cell) for arm in "AB" for cell in cells * 3])
    with pytest.raises(BayesError, match=r"18 of 24 values are blank.* blanks='zero'"):
        from_rows(rows)
    with pytest.raises(BayesError, match="may mean 0"):
        ABTest({"A": cells * 3, "B": cells * 3})
    assert from_rows(rows, blanks="zero").sizes == {"A": 12, "B": 12}


def test_blanks_may_be_skipped():
    rows = table("arm y", [(arm, y) for arm in "AB" for y in [4, 5, "", "", ""]])
    assert from_rows(rows, blanks="skip").sizes == {"A": 2, "B": 2}


def test_y_and_n_are_a_conversion():
    rows = table("arm y", [("A", "Y"), ("A", "n"), ("B", "N"), ("B", "N")])
    assert from_rows(rows, prior=FLAT).posteriors == {"A": Beta(2, 2), "B": Beta(1, 3)}


def two_weeks(spell, shares=(0.1, 0.9), lift=1):
    """Users convert at 5% and then at 10%, while B's share of them changes."""
    rows = []
    for day in range(14):
        share, rate = shares[day // 7], (0.05, 0.1)[day // 7]
        for arm, size, own in [("A", 1 - share, rate), ("B", share, rate * lift)]:
            size = round(400 * size)
            when = datetime(2024, 3, 25, 9, tzinfo=timezone.utc) + timedelta(day)
            rows += [(spell(when), arm, n < round(own * size)) for n in range(size)]
    return rows


@pytest.mark.parametrize(
    "spell",
    [
        lambda when: when,
        "{:%Y-%m-%dT%H:%M}".format,
        "{:%d/%m/%Y}".format,
        "{:%b %d, %Y}".format,
        "{:%a, %d %b %Y %H:%M:%S GMT}".format,
        lambda when: int(f"{when:%Y%m%d}"),
        lambda when: f"{when.year}年{when.month}月{when.day}日",
        lambda when: when.timestamp() * 1000,
        "W{:%W}".format,
    ],
)
def test_a_split_that_changed_makes_no_false_winner(spell):
    rows = table("x arm y", two_weeks(spell))
    for row in rows[:30]:
        row["x"] = ""
    test = from_rows(rows)
    assert test.probability_best()["B"] == pytest.approx(0.5, abs=0.2)
    assert str(test).startswith("Warning: the split changed over 'x'")
    assert from_rows(rows, date=False).winner == "B"


def test_a_real_lift_is_found_through_a_change_of_split():
    test = from_rows(table("date arm y", two_weeks(str, (0.1, 0.5), lift=2)))
    assert test.winner == "B"
    assert test.lift("B", over="A").median == pytest.approx(1, abs=0.05)


def test_a_stray_arm_does_not_hide_a_change_of_split():
    rows = two_weeks(str)
    test = from_rows(table("date arm y", [*rows, (rows[0][0], "staff", False)]))
    assert str(test).startswith("Warning: the split changed")


@pytest.mark.parametrize("late", "ABC")
def test_each_of_three_small_arms_is_checked_across_days(late):
    rows = [
        (f"2024-03-0{1 + (n % 2 or arm == late)}", arm, n % 3 == 0)
        for arm in "ABC"
        for n in range(40)
    ]
    assert "the split changed" in str(from_rows(table("day arm y", rows)))


def test_a_ranking_is_checked_across_days_only_when_asked():
    rows = [
        (day, n, 900 if n % 2 == day else 100, 9) for day in (0, 1) for n in range(10)
    ]
    rows = table("day arm views y", rows)
    assert "Warning" not in str(from_rows(rows, trials="views"))
    assert "split changed" in str(from_rows(rows, trials="views", date="day"))


def test_a_steady_split_is_left_alone():
    rows = table("date arm y", two_weeks(str, (0.5, 0.5)))
    checked, unchecked = from_rows(rows), from_rows(rows, date=False)
    assert checked.posteriors == unchecked.posteriors
    assert "one user. The split was checked over 'date'." in str(checked)
    assert "one user. No date was checked" in str(unchecked)


def test_arms_that_ran_one_after_the_other_have_no_winner():
    test = from_rows(table("date arm y", two_weeks(str, (0, 1))))
    assert test.winner is None
    assert "did not run at the same time" in str(test)
    assert test.sizes == {"A": 2800, "B": 2800}


def test_segments_are_weighted_alike():
    """Charig and others' kidney stones, the usual example of Simpson's paradox."""
    cured = [("A", "small", 81, 87), ("A", "large", 192, 263)]
    cured += [("B", "small", 234, 270), ("B", "large", 55, 80)]
    rows = [(arm, size, n < k) for arm, size, k, total in cured for n in range(total)]
    test = from_rows(table("arm size y", rows), by="size", prior=Beta(1e-6, 1e-6))
    means = [posterior.mean for posterior in test.posteriors.values()]
    expected = [0.51 * 81 / 87 + 0.49 * 192 / 263, 0.51 * 234 / 270 + 0.49 * 55 / 80]
    assert means == pytest.approx(expected)
    # Each size's variance is that of both arms together.
    small, large = 315 * 42 / (357 * 356), 247 * 96 / (343 * 342)
    variance = 0.51**2 * small / 87 + 0.49**2 * large / 263
    variance *= expected[0] * (1 - expected[0]) / (562 * 138 / 700**2)
    assert test.posteriors["A"].variance == pytest.approx(variance, rel=0.01)
    assert test.sizes == {"A": 350, "B": 350}
    assert test.segments["small"].sizes == {"A": 87, "B": 270}
    assert "y, where size is large" in str(test)
    assert test.to_latex().count(r"\begin{tabular}") == 3


def test_a_segment_that_lacks_an_arm_is_left_out():
    rows = [(arm, "web", y) for arm in "AB" for y in (1, 2, 6)] + [("B", "tv", 90)] * 3
    test = from_rows(table("arm device y", rows), by="device")
    assert test.posteriors["A"] == test.posteriors["B"]
    assert list(test.segments) == ["web"]
    assert "lacks an arm: tv." in str(test)


SPEND = {"A": [n % 10 for n in range(99)] + [1e13], "B": [n % 11 for n in range(100)]}
SPENDERS = [(arm, y, n % 2) for arm in SPEND for n, y in enumerate(SPEND[arm])]


def test_one_user_who_carries_the_verdict_is_named():
    without = ABTest({"A": SPEND["A"][:-1], "B": SPEND["B"]}).probability_best()["A"]
    line = f"without the 10,000,000,000,000 in A, P(best) for A is {without:.2%}."
    assert line in str(ABTest(SPEND))
    rows = table("arm y half", SPENDERS)
    assert line in str(from_rows(rows))
    assert "One user carries" in str(from_rows(rows, by="half")).split("\n\n")[1]
    assert "One user" not in str(from_rows(rows, cap="99%"))


def test_huge_values_that_cancel_leave_the_others_digits():
    rows = [(arm, y) for arm in "AB" for y in (1e100, 0.5, -1e100, 2.5)]
    assert from_rows(table("arm y", rows)).posteriors["A"].location == 0.75


def test_a_ratio_too_large_for_floats_is_refused():
    rows = [(n, "AB"[n % 2], n * 1e140, 1e-200) for n in range(8)]
    with pytest.raises(BayesError, match="too large for floats"):
        from_rows(table("who arm y time", rows), user="who", trials="time")


def test_a_cap_is_a_quantile_of_all_arms():
    values = {"A": [n * n for n in range(50)], "B": [3 * n for n in range(60)]}
    cap = statistics.quantiles(values["A"] + values["B"], n=20, method="inclusive")[-1]
    rows = table("arm y", [(arm, y) for arm in values for y in values[arm]])
    test = from_rows(rows, cap="95%")
    capped = statistics.fmean(min(y, cap) for y in values["A"])
    assert test.posteriors["A"].location == pytest.approx(capped)
    assert "Users above that: 6." in str(test)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"user": "whom"}, "no column 'whom'"),
        ({"by": "arm"}, "named twice"),
        ({"by": "who"}, "at most 250 segments"),
        ({"cap": 99}, "write '99%'"),
        ({"cap": "1%"}, "above 50%"),
        ({"cap": "90%"}, "the cap would be 0"),
        ({"cap": "99%", "trials": "who", "per": "row"}, "these rows are totals"),
        ({"trials": "debt"}, "from 0 up"),
        ({"trials": "empty"}, "no row has a value for 'empty'"),
        ({"blanks": 0}, "'zero' or 'skip'"),
        ({"per": "day"}, "'user' or 'row'"),
    ],
)
def test_refusals(options, message):
    rows = [(n, "AB"[n % 2], 7 * (n < 9), -1, None) for n in range(300)]
    with pytest.raises(BayesError, match=message):
        from_rows(table("who arm y debt empty", rows), **options)


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_data_frame_is_read_as_its_rows_are(library):
    module = pytest.importorskip(library)
    rows = table("date arm y", two_weeks(datetime.date))
    rows = [{**row, "user_id": f"{row['arm']}{n // 2}"} for n, row in enumerate(rows)]
    make = module.Table.from_pylist if library == "pyarrow" else module.DataFrame
    assert str(from_rows(make(rows))) == str(from_rows(rows))
