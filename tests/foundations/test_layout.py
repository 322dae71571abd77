from bayes_pure import Belief


def test_chinese_labels_take_two_columns():
    assert str(Belief({"垃圾邮件": 1, "ham": 3})).splitlines() == [
        "hypothesis  probability",
        "垃圾邮件            1/4",
        "ham                 3/4",
    ]


def test_labels_cannot_steer_a_terminal():
    assert "a\\x1b[2J\\n\\u202eb" in str(Belief({"a\x1b[2J\n\u202eb": 1}))


def test_labels_stay_text_in_a_notebook():
    html = Belief({"<script>&": 1})._repr_html_()
    assert "&lt;script&gt;&amp;" in html
    assert "<script" not in html
