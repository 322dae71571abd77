"""Telling users, totals and dates by their values. Unless said, the arms are equal."""

import random
import tracemalloc
from datetime import date, datetime, timedelta

import pytest

from bayes_pure import ABTest, BayesError


def table(names, rows):
    return [dict(zip(names.split(), row)) for row in rows]


def from_rows(rows, **options):
    return ABTest.from_rows(rows, arm="arm", metric="y", **options)


def day(number):
    return str(date(2026, 3, 1) + timedelta(number))


def hits(rng, size, rate):
    return round(rng.gauss(size * rate, (size * rate * (1 - rate)) ** 0.5))


def visits(rng):
    users = [(n, rng.choice("AB"), rng.betavariate(0.4, 2)) for n in range(150)]
    rows = [
        (user, arm, rng.random() < habit)
        for user, arm, habit in users
        for _ in range(rng.randint(1, 9))
    ]
    return table("who arm y", rows)


def shops(rng, count=12):
    levels = [rng.gauss(50, 10) for _ in range(2 * count)]
    rows = [
        (week, shop, "AB"[shop // count], round(rng.gauss(level, 3), 2))
        for week in range(1, 9)
        for shop, level in enumerate(levels)
    ]
    return table("week shop arm y", rows)


def ramp(rng):
    rows = []
    for n in range(14):
        share, rate = 0.2 + 0.6 * n / 13, 0.05 + 0.03 * n
        for _ in range(150):
            arm, signup = "AB"[rng.random() < share], day(n - rng.randrange(400))
            rows.append((signup, day(n), arm, rng.random() < rate))
    return table("signup day arm y", rows)


def ordinary(rng, lift=0.05):
    """A row for each user, beside outcomes that the arm has moved."""
    rows = []
    for n in range(1200):
        is_new, came = rng.random() < 0.5, rng.randrange(14)
        bought = rng.random() < 0.1 + lift * is_new
        row = {"id": 9000 + n, "arm": "AB"[is_new], "y": bought, "came": day(came)}
        row["page"] = ["/old", "/new"][is_new]
        row["country"] = rng.choice(["DE", "FR", "US", "US", f"X{rng.randrange(40)}"])
        row["age"] = rng.randint(18, 80)
        row["paid"] = bought * rng.choice([[10, 20, 30], [12, 24, 36]][is_new])
        row["paid_on"] = day(came) if bought else None
        row["load"] = round(rng.gauss(800 - 300 * is_new, 50))
        row["pages"] = rng.randint(1, 4) + is_new
        row["tags"] = ["x"]
        rows.append(row)
    return rows


def platforms(rng):
    rows = [
        (day(n), platform, arm, size, hits(rng, size, rate))
        for n in range(14)
        for platform in ("ios", "web")
        for arm, usual, rate in [("A", 900, 0.05), ("B", 100, 0.08)]
        for size in [usual + rng.randrange(20)]
    ]
    return table("day platform arm uv y", rows)


def verdict(rows, names):
    """Return the posteriors, or else None for a question."""
    renamed = [dict(zip(names, row.values())) for row in rows]
    old = list(rows[0])
    arm, metric = names[old.index("arm")], names[old.index("y")]
    try:
        return ABTest.from_rows(renamed, arm=arm, metric=metric).posteriors
    except BayesError:
        return None


@pytest.mark.parametrize("make", [visits, shops, ramp, ordinary, platforms])
def test_neither_a_columns_name_nor_the_rows_order_changes_a_verdict(make):
    rng = random.Random(1)
    rows = make(rng)
    names = [
        "user_id",
        "date",
        "visitors",
        "revenue",
        "last_seen",
        "n",
        "email",
        "用户ID",
    ]
    names += ["kunde", "week", "count", 7]
    expected = verdict(rows, list(rows[0]))
    for _ in range(4):
        assert verdict(rows, rng.sample(names, len(rows[0]))) == expected
    if make is not shops:  # Sums of floats differ in their last digits.
        for column in "arm", "y":
            ordered = sorted(rows, key=lambda row: row[column])
            assert verdict(ordered, list(rows[0])) == expected


@pytest.mark.parametrize(("make", "column"), [(visits, "who"), (shops, "shop")])
def test_units_are_joined_unasked(make, column):
    rows = make(random.Random(2))
    test = from_rows(rows)
    assert sum(test.sizes.values()) == len({row[column] for row in rows})
    assert f"By {column!r}" in str(test)
    assert str(from_rows(iter(rows))) == str(test)


def test_an_ordinary_file_goes_straight_through():
    for seed in range(6):
        rows = ordinary(random.Random(seed))
        alone = {arm: [row["y"] for row in rows if row["arm"] == arm] for arm in "AB"}
        assert from_rows(rows).posteriors == ABTest(alone).posteriors


def test_a_few_units_are_asked_about_only_if_they_change_the_verdict():
    rows = shops(random.Random(1), count=3)
    assert from_rows(rows, user=False).winner is not None
    with pytest.raises(BayesError, match=r"each 'shop'.* user='shop'.* user=False"):
        from_rows(rows)
    for row in rows:
        row["y"] += 500 * (row["arm"] == "B")
    assert from_rows(rows).winner == "B"


def test_users_hold_their_sessions():
    rows = [(n // 4, n // 2, "AB"[n // 4 % 2], n % 28 < 4) for n in range(400)]
    assert from_rows(table("who session arm y", rows)).sizes == {"A": 50, "B": 50}


def test_a_fact_about_users_is_not_taken_for_their_id():
    rng = random.Random(1)
    rows = visits(rng)
    facts = [(rng.randrange(400), day(-rng.randrange(900))) for _ in range(150)]
    for row in rows:
        row["postcode"], row["signup"] = facts[row["who"]]
    assert from_rows(rows).posteriors == from_rows(rows, user="who").posteriors


def test_tables_that_were_put_together_are_no_totals():
    rows = [
        (n, arm, 20 + n % 47 + (arm == "B"), n % 3) for arm in "AB" for n in range(150)
    ]
    assert from_rows(table("index arm age y", rows)).sizes == {"A": 150, "B": 150}


def test_ids_and_days_as_a_spreadsheet_writes_them():
    rng = random.Random(3)
    rows = [{**row, "who": f"1,{row['who']:03}"} for row in visits(rng)]
    assert sum(from_rows(rows).sizes.values()) == 150
    rows = [{**row, "day": 46_000 + int(row["day"][-2:])} for row in ramp(rng)[100:]]
    rng.shuffle(rows)
    assert "the split changed over 'day'" in str(from_rows(rows))


def test_users_are_found_in_a_long_file_that_is_sorted_by_day():
    rows = ((n % 15_000, "AB"[n % 2], n % 7 == 0) for n in range(18_000))
    assert from_rows(table("who arm y", rows)).sizes == {"A": 7500, "B": 7500}


def test_an_iterator_is_not_held_in_memory(monkeypatch):
    def peak(count):
        tracemalloc.start()
        from_rows(
            {"arm": n % 2, "y": n % 3, "x": f"{n % 5}" * 900} for n in range(count)
        )
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    assert peak(20_000)[0] < 20_000 * 900 * 0.7


def test_an_id_that_only_buyers_have_is_passed_over():
    rows = [
        (f"u{n}" if n % 10 < 2 else "", f"anon{n}", "AB"[n % 2], n % 10 < 2)
        for n in range(400)
        for _ in range(3 + n % 2)
    ]
    plain = ABTest({"A": (40, 200), "B": (40, 200)})
    assert from_rows(table("user anon arm y", rows)).posteriors == plain.posteriors


@pytest.mark.parametrize("options", [{}, {"user": "who"}])
def test_guests_who_share_an_id_are_not_one_user(options):
    rows = [(1 + n, "AB"[n % 2], n < 40) for n in range(100)] * 2
    rows += [(0, "AB"[n % 2], False) for n in range(300)]
    test = from_rows(table("who arm y", rows), **options)
    assert test.posteriors == ABTest({"A": (20, 200), "B": (20, 200)}).posteriors


@pytest.mark.parametrize("times", [1, 3])
def test_buyers_who_change_arms_make_no_winner(times):
    rows = [(n, "AB"[n // 1000], n % 1000 < 100) for n in range(2000)] * times
    rows += [(n, "B", True) for n in range(70)]
    test = from_rows(table("who arm y", rows))
    assert test.probability_best()["B"] > 0.9999
    assert test.winner is None
    assert "kept in their first" in str(test)


def test_a_real_winner_outlasts_a_few_who_change_arms():
    rows = [(n, "AB"[n % 2], n < 200 or (n % 2 and n < 500)) for n in range(2000)] * 2
    rows += [(n, "B", False) for n in range(1000, 1040, 2)]
    test = from_rows(table("who arm y", rows))
    assert (test.winner, test.sizes) == ("B", {"A": 980, "B": 1000})


def test_sums_are_asked_about_where_an_arm_has_more_visits():
    rng = random.Random(1)
    rows = [
        (n, "AB"[n % 2], rng.gauss([900, 800][n % 2], 50))
        for n in range(200)
        for _ in range(rng.randint(1, 4) + n % 2)
    ]
    rows = table("who arm y", [*rows, (0, "A", None)])
    with pytest.raises(BayesError, match="per='user' or per='row'"):
        from_rows(rows, lower_is_better=True)
    summed = from_rows(rows, lower_is_better=True, per="user")
    assert (summed.winner, "rows are summed" in str(summed)) == ("A", True)
    averaged = from_rows(rows, lower_is_better=True, per="row")
    times = [row["y"] for row in rows[:-1] if row["arm"] == "A"]
    assert averaged.posteriors["A"].location == pytest.approx(sum(times) / len(times))
    assert (averaged.winner, averaged.sizes) == ("B", {"A": 100, "B": 100})


def test_shops_that_all_have_a_buyer_are_asked_about():
    rows = [
        (shop, "AB"[shop % 2], n < 10 + 10 * (shop % 2) + shop % 3)
        for shop in range(24)
        for n in range(50)
    ]
    with pytest.raises(BayesError, match="per='row'"):
        from_rows(table("shop arm y", rows))
    assert from_rows(table("shop arm y", rows), per="row").winner == "B"


def test_every_date_is_checked():
    rows = ramp(random.Random(3))
    assert from_rows(rows, date="signup").winner == "B"
    test = from_rows(rows)
    assert test.winner is None
    assert "checked over 'signup' and 'day'" in str(test)


@pytest.mark.parametrize("names", ["came seen arm y", "seen arm y"])
def test_a_date_that_the_arm_may_have_moved_is_asked_about(names):
    rng, rows = random.Random(1), []
    for n in range(2000):
        came, stayed = rng.randrange(7), rng.random() < 0.3 + 0.15 * (n % 2)
        row = day(came), day(came + 7 * stayed), "AB"[n % 2], stayed
        rows.append(row[-len(names.split()) :])
    with pytest.raises(BayesError, match="whether 'seen' is when users came"):
        from_rows(table(names, rows))
    assert from_rows(table(names, rows), date=False).winner == "B"


def test_totals_of_days_and_platforms_ask_for_their_trials():
    rows = platforms(random.Random(1))
    for some in rows, rows[:-5], random.Random(1).sample(rows, len(rows)):
        with pytest.raises(BayesError, match="if so add trials='uv';"):
            from_rows(some)
    assert from_rows(rows, trials="uv").winner == "B"
    bare = [{name: row[name] for name in ("arm", "uv", "y")} for row in rows]
    with pytest.raises(BayesError, match="trials='uv'"):
        from_rows(bare)


@pytest.mark.parametrize(("countries", "fewest"), [(2, 20), (150, 1)])
def test_small_counts_that_fill_a_range_are_trials(countries, fewest):
    rng = random.Random(1)
    rows = [
        (day(n), f"c{country}", arm, size, rng.randint(0, size // 3))
        for arm in "AB"
        for n in range(14)
        for country in range(countries)
        for size in [fewest + rng.randrange(12)]
    ]
    with pytest.raises(BayesError, match="if so add trials='uv';"):
        from_rows(table("day country arm uv y", rows))


def test_users_with_trials_are_no_totals():
    rows = [(f"u{n}", "AB"[n % 2], 1 + n % 9, n % 3 == 0) for n in range(200)]
    test = from_rows(table("who arm views y", rows), trials="views")
    assert (test.kind, test.sizes) == ("mean", {"A": 100, "B": 100})


def test_daily_dollars_seldom_have_a_winner_and_daily_sales_stay_counts():
    rng = random.Random(1)
    winners = counts = 0
    for _ in range(60):
        rates = [rng.uniform(0.01, 0.03) for _ in range(14)]
        days = [(day(n), arm, rate) for n, rate in enumerate(rates) for arm in "AB"]
        sales = [(when, arm, 2000, hits(rng, 2000, rate)) for when, arm, rate in days]
        dollars = [(*row[:3], 25 * row[3]) for row in sales]
        counts += from_rows(table("day arm n y", sales), trials="n").kind != "mean"
        winners += (
            from_rows(table("day arm n y", dollars), trials="n").winner is not None
        )
    assert winners <= 6
    assert counts >= 57


@pytest.mark.parametrize("spell", [day, int, "Day {}".format])
def test_running_totals_are_refused(spell):
    rows = [
        (spell(n), arm, 200 * n, each * n)
        for n in range(1, 15)
        for arm, each in [("A", 20), ("B", 22)]
    ]
    for ordered in rows, rows[::-1]:
        with pytest.raises(BayesError, match="running totals"):
            from_rows(table("day arm n y", ordered), trials="n")
    test = from_rows(table("day arm n y", rows), trials="n", per="row")
    assert test.sizes == {"A": 21_000, "B": 21_000}


@pytest.mark.parametrize("options", [{}, {"user": "who"}])
def test_rows_that_are_left_out_decide_nothing(options):
    rows = [(n, "AB"[n % 2], int(n < 30)) for n in range(200)]
    strays = [("Total", "", 30), *((500 + n, "NULL", 1) for n in range(30))]
    test = from_rows(table("who arm y", rows + strays), **options)
    assert test.posteriors == ABTest({"A": (15, 100), "B": (15, 100)}).posteriors


def test_an_amount_in_a_row_with_no_arm_goes_to_its_user():
    rows = [(n, "AB"[n % 2], 0) for n in range(8)] + [(0, None, 20), (1, None, 40)]
    test = from_rows(table("who arm y", rows), user="who")
    assert [arm.location for arm in test.posteriors.values()] == [5, 10]


def test_a_winner_comes_with_the_reminder_to_look_once():
    assert "Decide once" in str(ABTest({"A": (10, 1000), "B": (90, 1000)}))


def test_blanks_among_date_objects_do_not_hide_the_dates():
    rows = ramp(random.Random(3))
    for number, row in enumerate(rows):
        row["day"] = datetime.fromisoformat(row["day"]) + timedelta(seconds=number)
    for row in rows[::4]:
        row["day"] = None
    assert "the split changed over 'day'" in str(from_rows(rows))


def test_a_frames_own_gaps_may_come_first_in_a_metric():
    pandas = pytest.importorskip("pandas")
    arms = ["A", "A", "A", "B", "B"]
    numbers = pandas.array([None, 0, 1, 1, 0], dtype="Int64")
    test = from_rows(pandas.DataFrame({"arm": arms, "y": numbers}))
    assert test.sizes == {"A": 2, "B": 2}
    words = [float("nan"), "view", "click", "view", "view"]
    with pytest.raises(BayesError, match="holds 'click' and 'view'; say which"):
        from_rows(pandas.DataFrame({"arm": arms, "y": words}))
