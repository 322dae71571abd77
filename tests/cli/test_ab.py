import csv
import gzip
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

from bayes_pure import ABTest
from bayes_pure._decisions.rows import records

USERS = """\
id,page,Basket,large
1,B,36,True
2,A,31,True
3,A,28,False
4,B,33,True
5,A,35,True
6,B,39,True
7,A,30,False
8,B,31,True
9,A,27,False
10,B,37,True
"""
BOTH = ["--arm", "page", "--metric", "basket", "--metric", "large"]


def metrics_of(run, content, *options, name="users.csv"):
    result = run("ab", name, *BOTH, "--json", *options, files={name: content})
    assert result.status == 0, result.err
    found = json.loads(result.out, parse_float=lambda text: round(float(text), 8))
    return found["metrics"]


def test_typed_arms(run):
    command = ["ab", "A=100/1,000", "B=123/1000", "--json"]
    flat = json.loads(run(*command, "--prior", 1, 1).out)
    assert flat["arms"]["B"]["probability_best"] == pytest.approx(0.9486054736595)
    assert flat["arms"]["B"]["lift_interval"] == pytest.approx([-0.04049572, 0.5769139])
    assert (flat["arms"]["B"]["successes"], flat["arms"]["B"]["trials"]) == (123, 1000)
    usual = json.loads(run(*command, "--baseline", "B").out)
    assert (usual["prior"], usual["winner"], usual["baseline"]) == ([1, 7], None, "B")


def test_typed_means(run):
    arms = "30=count:44700,mean:52.46,sd:256.7", "40=count:45489,mean:51.3,sd:103.3"
    assert "30 leads at 81.26%" in run("ab", *arms).out


@pytest.mark.parametrize("split", ["9 1", "90/10", "B=10% A=90%", "A=0.9,B=0.1"])
def test_a_split(run, split):
    command = ["ab", "A=90/9000", "B=9/1040"]
    assert run(*command).out.startswith("Warning")
    found = json.loads(run(*command, "--json", "--split", *split.split()).out)
    assert (round(found["sample_ratio"], 4), found["warning"]) == (0.2311, None)


def test_several_metrics_from_standard_input(run):
    found = json.loads(run("ab", "-", *BOTH, "--json", stdin=USERS.encode()).out)
    basket, large = found["metrics"]["Basket"], found["metrics"]["large"]
    assert (basket["kind"], basket["baseline"]) == ("mean", "A")
    assert basket["arms"]["B"]["probability_best"] == pytest.approx(0.9654, abs=1e-4)
    assert basket["arms"]["B"]["difference"] == pytest.approx(35.2 - 30.2)
    assert [arm["successes"] for arm in large["arms"].values()] == [2, 5]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("users.csv.gz", gzip.compress(USERS.encode())),
        ("users.tsv", USERS.replace(",", "\t")),
        ("users.csv", "\ufeff" + USERS.replace("\n", "\r\n")),
        ("users.csv", USERS.replace(",", ";").replace("36", "36,0")),
        ("users.csv", USERS.replace("True", "yes").replace("False", "No")),
        ("users.csv", USERS + "\n" + USERS.splitlines()[0]),
    ],
)
def test_files_as_people_save_them(run, name, content):
    assert metrics_of(run, content, name=name) == metrics_of(run, USERS)


def test_a_long_file_is_read_in_lots(run, monkeypatch):
    rows = [f"{n},{'AB'[n % 2]},{n}.5,{n % 3 == 0}\n" for n in range(9000)]
    monkeypatch.setattr(records, "MOST_ROWS_HELD", 100)
    basket = metrics_of(run, "id,page,Basket,large\n" + "".join(rows))["Basket"]
    assert [arm["size"] for arm in basket["arms"].values()] == [4500, 4500]
    assert [arm["mean"] for arm in basket["arms"].values()] == [4499.5, 4500.5]


def test_a_decimal_mark_cannot_change_between_lots(run, monkeypatch):
    monkeypatch.setattr(records, "MOST_ROWS_HELD", 1)
    content = "arm,spend\n" + "A,1.234\nB,2.345\n" * 3000 + 'A,"1.234,5"\n'
    options = ["--arm", "arm", "--metric", "spend"]
    result = run("ab", "u.csv", *options, files={"u.csv": content})
    assert "can be read in two ways" in result.err


VISITS = "User ID,Date,arm,device,y,spend,sessions\n" + "".join(
    f"u{n % 90},2024-03-{1 + n % 7:02} 10:00,{'AB'[n % 2]},{'xyz'[n % 3]},"
    f"{'NY'[n % 11 == 0]},{n % 13 * 2.5},1\n"
    for n in range(700)
)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--metric y --by device", {"metric": "y", "by": "device"}),
        ("--metric y --no-user", {"metric": "y", "user": False}),
        ("--metric y --trials sessions", {"metric": "y", "trials": "sessions"}),
        ("--metric spend --cap 95%", {"metric": "spend", "cap": "95%"}),
    ],
)
def test_a_file_is_read_as_python_reads_rows(run, monkeypatch, flags, options):
    test = ABTest.from_rows(csv.DictReader(VISITS.splitlines()), arm="arm", **options)
    monkeypatch.setattr(records, "MOST_ROWS_HELD", 1)
    result = run("ab", "v.csv", "--arm", "arm", *flags.split(), files={"v.csv": VISITS})
    assert result.out == f"{test}\n".replace("user=False", "--no-user")


def test_segments_in_json_and_on_the_page(run):
    options = ["--arm=arm", "--metric=y", "--by=device", "--json", "--html=r.html"]
    whole = json.loads(run("ab", "v.csv", *options, files={"v.csv": VISITS}).out)
    found = whole["metrics"]["y"]
    parts = [segment["arms"]["A"] for segment in found["segments"].values()]
    assert [part["trials"] for part in parts] == [15, 15, 15]
    assert found["arms"]["A"]["successes"] == sum(x["successes"] for x in parts) == 32
    assert Path("r.html").read_text(encoding="utf-8").count("<table") == 4


def test_totals(run):
    files = {"t.csv": 'day,arm,All Visitors,y\n1,A,"9,000",180\n1,B,"1,000",40\n'}
    command = ["ab", "t.csv", "--arm", "arm", "--metric", "y"]
    assert "add --trials 'All Visitors';" in run(*command, files=files).err
    result = run(*command, "--trials", "all visitors", "--decimal", "point")
    assert "B is the best" in result.out


def test_the_json_says_how_the_rows_were_taken(run):
    command = ["ab", "v.csv", "--arm=arm", "--metric=y", "--json"]
    found = json.loads(run(*command, files={"v.csv": VISITS}).out)["metrics"]["y"]
    taken = found["row"], found["user"], found["dates_checked"]
    assert taken == ("visit", "User ID", ["Date"])


def test_an_outcome_of_words(run):
    files = {"e.csv": "arm,event\n" + "A,view\nA,click\nB,view\nB,view\n" * 9}
    command = ["ab", "e.csv", "--arm=arm", "--metric=event"]
    asked = "holds 'click' and 'view'; say which is a success with --success"
    assert asked in run(*command, files=files).err
    assert "did you mean 'click'" in run(*command, "--success=clik").err
    found = json.loads(run(*command, "--success=click", "--json").out)["metrics"]
    assert [arm["successes"] for arm in found["event"]["arms"].values()] == [9, 0]


def test_a_repeated_name_matters_only_if_it_is_asked_for(run):
    rows = "".join(f"{line},x,x\n" for line in USERS.splitlines()[1:])
    content = "id,page,Basket,large,tag,tag\n" + rows
    assert metrics_of(run, content) == metrics_of(run, USERS)
    result = run("ab", "t.csv", *BOTH, "--by", "tag", files={"t.csv": content})
    assert "2 columns named 'tag'" in result.err


def test_each_metric_has_its_own_direction(run):
    options = ["--arm", "page", "--metric", "large", "--lower-metric", "basket"]
    lines = run("ab", "users.csv", *options, files={"users.csv": USERS}).out
    assert "large (a conversion)\n" in lines
    assert "Basket (a mean, where lower is better)\n" in lines
    assert "A leads at 96.54%" in lines


def test_the_page_stands_alone_and_keeps_text_as_text(run):
    name = "<script>alert(1)</script>"
    rows = USERS.replace(",B,", f",{name},") + f",{name},35,True\n" * 30
    run("ab", "u.csv", *BOTH, "--html", "report.html", files={"u.csv": rows})
    tags, attributes, texts = [], set(), []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, pairs):
            tags.append(tag)
            attributes.update(key for key, _ in pairs)

        def handle_data(self, data):
            texts.append(data)

    Reader().feed(Path("report.html").read_text(encoding="utf-8"))
    assert (tags.count("svg"), tags.count("table"), tags.count("script")) == (4, 2, 0)
    assert not attributes & {"src", "href"}
    text = " ".join(texts)
    assert text.index("Warning") < text.index(f"{name} is the best")


@pytest.mark.parametrize(
    ("arguments", "rows", "status", "message"),
    [
        ("A=1 B=2", "", 1, "NAME=SUCCESSES/TRIALS"),
        ("A=4210.5/10000 B=1/2", "", 1, "in whole numbers"),
        ("A=1/2 A=1/3", "", 1, "given twice"),
        ("A=1/2 B=1/3 --split 1 2 3", "", 1, "a share for each"),
        ("A=1/2 B=1/3 --cap 99%", "", 2, "goes with a FILE"),
        ("u.csv", "", 2, "give --arm COLUMN and --metric"),
        ("u.csv --arm page --metric basket large", "", 2, "repeat --metric"),
        ("u.csv --arm page --metric larg", "", 1, "did you mean 'large'"),
        ("u.csv --arm page --metric page", "", 1, "named twice"),
        ("u.csv --arm page --metric basket --prior 1 1", "", 1, "for conversions"),
        ("u.csv --arm page --metric large --html u.csv", "", 1, "replace the data"),
        ("u.csv --arm page --metric basket", "11,A,lots,1\n", 1, "line 12"),
        ("u.csv --arm page --metric basket", "11,a,3,1\n", 1, "--exact-labels"),
        ("u.csv --arm page --metric basket", "11,A.,3,1\n", 1, "--exact-labels"),
        ("u.csv --arm page --metric basket", "11,C,3,1\n", 1, "arm 'C': a mean needs"),
        pytest.param(
            "u.csv --arm id --metric large",
            "".join(f"x{n},A,1,1\n" for n in range(1000)),
            1,
            "at most 1,000 arms",
            id="too many arms",
        ),
    ],
)
def test_mistakes(run, arguments, rows, status, message):
    result = run("ab", *arguments.split(), files={"u.csv": USERS + rows})
    assert (result.status, result.out) == (status, "")
    assert message in result.err
