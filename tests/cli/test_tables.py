"""A table as people save it gives the same examples, or a message with the cause."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import random
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_pure import BayesError, TextClassifier
from bayes_pure._reading import streams
from bayes_pure._reading.options import ReadingOptions
from bayes_pure._reading.tables import plain, records
from bayes_pure._reading.tables.table_file import open_table
from bayes_pure.files import read_examples

TEXTS = ['win "cash", now', "café at noon", "free prize", "see you"]
LABELS = ["spam", "ham", "spam", "ham"]
CSV = """\
label,text
spam,"win ""cash"", now"
ham,café at noon
spam,free prize
ham,see you
"""
TSV = """\
label\ttext
spam\t"win cash, now
ham\tcafé at noon
spam\tfree "prize
ham\tsee you
"""
# What R writes for write.table(frame, sep="\t").
FROM_R = """\
"label"\t"text"
"1"\t"spam"\t"win \\"cash\\", now"
"2"\t"ham"\t"café at noon"
"3"\t"spam"\t"free prize"
"4"\t"ham"\t"see you"
"""
OBJECTS = [{"label": label, "text": text} for text, label in zip(TEXTS, LABELS)]
JSONL = "".join(json.dumps(found) + "\n" for found in OBJECTS)
HEADLESS = CSV.partition("\n")[2]
SPILLED = HEADLESS.replace('"', "")

ROWS = [
    {"body_mass": 1.5, "home": "x"},
    {"body_mass": 2500, "home": None},
    {"body_mass": None, "home": "y"},
    {"body_mass": 3.25, "home": "y"},
]
TABLE = "kind,body_mass,home\nspam,1.5,x\nham,2500,\nspam,,y\nham,3.25,y\n"
ROW_OBJECTS = [{"kind": label, **row} for row, label in zip(ROWS, LABELS)]


def short(value):
    return ascii(value)[:30]


def numbered(table, header_start):
    header, *rows = table.splitlines(keepends=True)
    body = "".join(f"{number},{row}" for number, row in enumerate(rows, 1))
    return header_start + header + body


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CSV, {}),
        (TSV, {}),
        (FROM_R, {}),
        (FROM_R.replace("\t", " "), {"delimiter": "space"}),
        (JSONL, {}),
        (json.dumps(OBJECTS), {}),
        (json.dumps(OBJECTS, indent=2), {}),
        ("\ufeff" + CSV.replace("\n", "\r\n"), {}),
        (CSV.replace("\n", "\r"), {}),
        (CSV.replace("\n", "\n,\n\n"), {}),
        (CSV.replace("label,text", " Label , TEXT"), {"label": "label"}),
        (CSV.replace("m,", "m, "), {}),
        (CSV.replace("noon", "noon" + " " * 300_000), {}),
        (CSV.replace("noon\n", "noon\n\ufefflabel,text\n"), {}),
        (CSV.replace("noon\n", "noon\nLabel,Text\n"), {}),
        (CSV.replace("label,text", "v1,v2,,").replace("e prize", "e,prize"), {}),
        (CSV.replace("free prize", '"free\nprize"') + "?,unlabelled\n", {}),
        (CSV.replace('""', '\\"'), {}),
        ("sep=;\n" + CSV.replace("m,", "m;").replace("l,", "l;"), {}),
        (CSV.replace("m,", "m|").replace("l,", "l|"), {"delimiter": "pipe"}),
        (TSV.partition("\n")[2], {}),
        (SPILLED, {}),
        (SPILLED.replace("\n", ",\n").replace("now,", "now"), {}),
        (TSV.replace('free "prize', 'free prize"'), {"quotes": False}),
        ("My mail\n\n" + CSV, {"skip_lines": 2}),
        (CSV.encode("cp1252"), {"encoding": "cp1252"}),
        (CSV.encode("utf-16"), {"encoding": "utf-16"}),
        (gzip.compress(CSV.encode()), {}),
        (bz2.compress(CSV.encode()), {}),
        (lzma.compress(JSONL.encode()), {}),
        (JSONL.replace('{"', '{"n": 1, "'), {"text": ["text"]}),
        (numbered(CSV, "id,"), {}),
        (CSV.replace("\n", ",en\n").replace("text,en", "text,language"), {}),
    ],
    ids=short,
)
def test_texts(read, content, options):
    data = read(content, **options)
    model = data.blank_model().fit(data.examples, data.labels)
    assert model == TextClassifier().fit(TEXTS, LABELS)


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("2500,", "2500,?").replace(",,", ",#DIV/0!,"),
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", "\t").replace(".", ",").replace("2500", "2.500,0"),
        TABLE.replace("2500", '"2,500"'),
        TABLE.replace("body_mass", "Body Mass"),
        TABLE.replace("\n", ",\n"),
        numbered(TABLE, ","),
        numbered(TABLE, "").replace(",", "\t"),
        "".join(json.dumps(found) + "\n" for found in ROW_OBJECTS),
        json.dumps(ROW_OBJECTS, indent=1),
    ],
    ids=short,
)
def test_rows(read, content):
    data = read(content, label="kind")
    assert (data.examples, data.labels) == (ROWS, LABELS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("My mail\n\n" + CSV, "line 1: this looks like a title; add --skip-lines 2"),
        (CSV.encode("cp1252"), "line 3: this is not utf-8 text; name its encoding"),
        (CSV.encode("utf-16"), "--encoding utf-16"),
        (TABLE.encode("utf-16-le"), "utf-16-le"),
        (CSV.replace("free", '"free'), "line 4: a quotation mark opens a cell"),
        (TSV.replace('free "prize', 'free prize"'), "line 2: quotation marks enclose"),
        ('text,label\n"a b,x\nc d,y\ne",x\nf,y\n', "line 2: quotation marks enclose"),
        ("Who,,What\nname,label,size\nx,a,1\ny,b,2\n", "add --skip-lines 1"),
        ("a,one\nb,two\n", "add --header or --no-header"),
        (TABLE, "name the labels' column with --label"),
        ("label,x,y\na,1,2\nb,3\n", "line 3: this row has 2 cells, not 3"),
        ("label,x,y\na,1,2\nb,3,4,5\n", "line 3: this row has 4 cells, not 3"),
        ("text,label\nhi,a\nwell, hello,b\n", "line 3: this row has 3 cells, not 2"),
        ("label,x\na,1\nb,3\nb,4\nb,2,5\n", "line 5: this row has 3 cells, not 2"),
        ("label,x,Label\na,1,2\n", "has 2 columns named 'label'"),
        ("label,text\na,\nb, \n", "has nothing to learn from"),
        ("label,note,x\na,,?\nb,NA,\n", "has nothing to learn from"),
        ("label,text\na,-\nb,...\n", "there are no words in 'text'"),
        ("label text\na one\n", "check --delimiter"),
        ("label,text\n", "a header, but no rows"),
        ("", "has no rows"),
        (JSONL[:-5], "line 4: JSON Lines has one object a line"),
        ('{"a":' * 100_000, "nested too deeply"),
        ('[\n{"a": 1},\n{"a": }]', "line 3: the JSON array is broken"),
        ('[{"a": 1}\n', "line 2: the JSON array is broken"),
        ('[{"a": 1}]\n[{"a": 2}]', "line 2: the JSON array is broken (Extra data)"),
        ('["a", "b"]', "item 1: each row must be a JSON object"),
        (json.dumps({"data": OBJECTS}), "neither an array of objects"),
        (json.dumps({"data": OBJECTS}, indent=2), "neither an array of objects"),
        ("% It's iris\n\n@RELATION iris\n@attribute x real\n", "is an ARFF file"),
        ('__label__spam win "cash\n__label__ham hi\n', "fastText's format"),
        ("+1 1:0.5 7:1\n-1 2:1\n", "LIBSVM's format"),
        ("<!DOCTYPE html>\n<p>Not found, sorry", "is HTML or XML"),
        ("| a | b |\n|---|---|\n| 1 | 2 |\n", "a Markdown table"),
        (b"\x28\xb5\x2f\xfd", "packed with zstd"),
        (bz2.compress(CSV.encode())[:-9], "not a whole bz2 file"),
        (b"PK\x03\x04\x14\0", "a spreadsheet"),
        (gzip.compress(CSV.encode())[:-9], "not a whole gzip file"),
    ],
    ids=short,
)
def test_a_doubtful_file_is_named(read, content, message):
    with pytest.raises(BayesError) as refusal:
        read(content)
    assert message in str(refusal.value)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_every_stream_of_a_compressed_file_is_read(read, pack):
    texts = [f"word{n} here" for n in range(2000)]  # More than a buffer holds.
    rows = [f"{'ab'[n % 2]},{text}\n".encode() for n, text in enumerate(texts)]
    first = pack(b"") + pack(b"label,text\n" + b"".join(rows[:1000]))
    second = pack(b"".join(rows[1000:]))
    for padding in b"", bytes(4), bytes(20_000):
        assert read(first + padding + second + padding).examples == texts
    for damaged in b"?" + second[1:], second[:12] + b"??" + second[14:], second[:-1]:
        with pytest.raises(BayesError, match="is not a whole"):
            read(first + damaged)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["lines.txt", "table.csv", "-"])
def test_an_encoding_error_names_its_line(run, name, ending):
    TextClassifier().fit(TEXTS, LABELS).save("m")
    good = f"quite a long line of text{ending}" * 5000
    content = good.encode() + b"caf\xe9 " + ending.encode()
    saved = {} if name == "-" else {name: content}
    result = run("predict", "m", "-f", name, files=saved, stdin=content)
    assert "line 5001: this is not utf-8 text" in result.err


@pytest.mark.parametrize("label_first", [True, False])
def test_line_breaks_around_a_text_need_no_option(read, label_first):
    texts = ["\nWhere is my card?", "\n\nWhy, oh why?", "Top up, please\n", "a\nb"]
    rows = [("label", "text"), *zip(LABELS, texts)]
    saved = io.StringIO()
    csv.writer(saved).writerows(row if label_first else row[::-1] for row in rows)
    data = read(saved.getvalue())
    assert (data.examples, data.labels) == ([text.strip() for text in texts], LABELS)


CELLS = st.text(' ,;\t"\né\\x', max_size=6).map(lambda text: f"x{text}")


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3)), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["a", "b", "c"], *rows])
    options = ReadingOptions(header=True, quotes=True)

    # Tiny blocks and batches put a boundary in every place.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "BLOCK_CHARACTERS", 3)
        patch.setattr(records, "BATCH_ROWS", 2)
        with open_table(str(path), options) as table:
            batches = list(table.batches())

    assert [list(row) for batch in batches for row in zip(*batch.cells)] == rows
    heights = [1 + "".join(cells).count("\n") for cells in rows]
    lines = [2 + sum(heights[:number]) for number in range(len(rows))]
    assert [line for batch in batches for line in batch.lines] == lines


@pytest.mark.parametrize("delimiter", [",", "\t", " "])
def test_plain_blocks_are_split_as_the_csv_module_splits_them(
    tmp_path, monkeypatch, delimiter
):
    def rows_read(options):
        try:
            with open_table(str(path), options) as table:
                batches = list(table.batches())
        except BayesError as error:
            return str(error)
        return [row for lines, cells in batches for row in zip(lines, *cells)]

    rng, path = random.Random(1), tmp_path / "plain.csv"
    odd = ["", " ", "a|b|c", "1|2", "1|2|3|", "||", " 1|2|3", "1| 2|3", '"1|2"|3|4']
    odd += ["|2|3", "1|2|", "1|\0|3", "1\n2", "a|2|3", '1|"2\n2"|3', "\xa0||"]
    for _ in range(300):
        lines = [rng.choice(odd) if rng.random() < 0.1 else "1|22|3" for _ in range(9)]
        text = "\n".join(["title", "a|b|c", *lines]) + rng.choice(["", "\n", "\n\n"])
        path.write_text(text.replace("|", delimiter), encoding="utf-8")
        header = rng.random() < 0.7
        options = ReadingOptions(header=header, delimiter=delimiter, skip_lines=1)
        monkeypatch.setattr(streams, "BLOCK_CHARACTERS", rng.choice([1, 15, 999]))
        quick = rows_read(options)
        with monkeypatch.context() as patch:
            patch.setattr(plain, "split_plainly", lambda *_: None)
            assert quick == rows_read(options)


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_a_table_may_come_through_a_pipe(pack):
    reader, writer = os.pipe()
    os.write(writer, pack(CSV.encode()))
    os.close(writer)
    assert read_examples(f"/dev/fd/{reader}").examples == TEXTS
    os.close(reader)


@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_an_accent_has_one_spelling(read, ensure_ascii):
    labels = ["café", unicodedata.normalize("NFD", "café"), "thé"]
    objects = [{"label": label, "text": "x"} for label in labels]
    data = read(json.dumps(objects, ensure_ascii=ensure_ascii))
    assert data.labels == ["café", "café", "thé"]


@pytest.mark.parametrize(
    ("table", "texts"),
    [
        ("a,x,y,z\nb,v\na,w\nb,u\n", ["x,y,z", "v", "w", "u"]),
        ("label\ttext\na\tx\ty\nb\tv\tw\n", ["x\ty", "v\tw"]),
    ],
)
def test_short_texts_may_spill(read, table, texts):
    assert read(table).examples == texts


def test_a_no_break_space_is_a_space(read):
    data = read("label,town,n\na,New\xa0York,0\nb,Oslo,1\n")
    assert data.examples[0]["town"] == "New York"


@pytest.mark.skipif("BAYES_PURE_DATA" not in os.environ, reason="needs the public data")
@pytest.mark.parametrize(
    ("name", "encoding", "rows"),
    [("SMSSpamCollection", None, 5574), ("spam.csv", "latin-1", 5572)],
)
def test_the_sms_collection_as_people_download_it(name, encoding, rows):
    path = Path(os.environ["BAYES_PURE_DATA"], "as-saved", name)
    data = read_examples(path, encoding=encoding)
    assert (len(data.examples), set(data.labels)) == (rows, {"ham", "spam"})
