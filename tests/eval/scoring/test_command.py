import json
from html.parser import HTMLParser

import pytest

from tests.eval.scoring.rows import choice, item, row, write_lines

MARKUP = '<script>alert("{{ 7 * 7 }}")</script>\x1b[2J'


@pytest.fixture
def items(tmp_path):
    """Sixty nouls, of which the first ten expose the one misreading."""
    note = {"line": 2, "kind": "unless", "text": "It ignores the exception."}
    policy = {"file": "loan.jev", "text": "fact a: bool\r\nlet b = a unless c\r\n", "misreadings": [note]}
    metas = [
        {"spec": "s", "policy": policy, "misread": {"q": {0: "false"} if n < 10 else {}}} for n in range(60)
    ]
    return write_lines(tmp_path / "items.jsonl", [row(f"i{n}", meta=meta) for n, meta in enumerate(metas)])


def lines(wrong=10, **keys):
    return [{"id": f"i{n}", "answers": {"q": {"noul": 0.1 if n < wrong else 0.9}}, **keys} for n in range(60)]


@pytest.fixture
def answers(tmp_path):
    return lambda rows, name="answers.jsonl": write_lines(tmp_path / name, rows)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append({"tag": tag, **dict(attrs)})

    def handle_data(self, data):
        self.text += data

    def all(self, attribute):
        return [tag[attribute] for tag in self.tags if attribute in tag]


def test_the_table_names_the_clause(jevc, items, answers):
    run = jevc("score", items, answers(lines()))
    assert run.status == 0
    assert run.out.splitlines()[1].split()[:3] == ["rules/test", "60", "83.3%"]
    assert (
        "1. It ignores the exception.\n   loan.jev:2 | let b = a unless c\n   Followed on 10 of the 10"
        in run.out
    )


def test_the_order_of_answers_does_not_matter(jevc, items, answers):
    forward = jevc("score", items, answers(lines()), "--json").out
    assert jevc("score", items, answers(lines()[::-1]), "--json").out == forward
    assert json.loads(forward)["pooled_all"] == pytest.approx(50 / 60)


def test_gaps_refusals_and_strays_are_counted(jevc, items, answers):
    odd = [{"id": "i0", "answers": {}, "error": "too long"}, {"id": "stray", "answers": {}}]
    out = jevc("score", items, answers(odd + lines()[3:])).out
    assert "Unanswered questions: 3." in out
    assert "Refused items: 1. The first is i0: too long" in out
    assert "left out: 1." in out


def test_sampled_answers_disown_brier_and_ece(jevc, items, answers, tmp_path):
    path = answers(lines(sampled=True))
    table = jevc("score", items, path, "--report", tmp_path / "r.html").out
    assert table.splitlines()[1].split()[-3:] == ["-", "-", "-"]
    for text in (table, Page(tmp_path / "r.html").text, jevc("score", items, path, "--json").out):
        assert "Brier and ECE mean nothing" in text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*lines(), lines()[0]], 'line 61: the id "i0" is repeated'),
        ([lines()[1], {"id": "i0", "answers": {"q": {"noul": float("nan")}}}], 'line 2: i0, question "q"'),
        (lines(item=item("i0").digest()), "line 2: i1 had another text"),
        ([{"id": "other", "answers": {}}], 'answers none of these items: its first id is "other"'),
        ([], "it is empty"),
    ],
)
def test_bad_answers_are_an_error(jevc, items, answers, rows, message):
    run = jevc("score", items, answers(rows))
    assert (run.status, run.out) == (1, "")
    assert message in run.err


@pytest.mark.parametrize(("bar", "status"), [(0.8, 0), (0.81, 1), (80, 2), ("nan", 2)])
def test_the_gate(jevc, items, answers, bar, status):
    assert jevc("score", items, answers(lines(12)), "--min-accuracy", bar).status == status


def test_wrong_usage(jevc, items, answers):
    assert jevc("score", items).status == 2
    assert jevc("score", items, answers(lines()), "--baseline", "oracle").status == 2
    assert jevc("score", items, "--baseline", "oracle", "--report", items).status == 2


def test_several_files_are_compared_in_pairs(jevc, items, answers, tmp_path):
    files = answers(lines(30, model="hf:a"), "a.jsonl"), answers(lines(27, model="hf:b"), "b.jsonl")
    found = json.loads(jevc("score", items, *files, "--json").out)
    gap = found["differences"]["hf:b"]["skills"]["rules/test"]
    assert gap["accuracy"] == pytest.approx(0.05)
    # Each model's own interval is 25 points wide; paired, b is never worse.
    assert 0 <= gap["accuracy_interval"][0] < gap["accuracy_interval"][1] < 0.13
    run = jevc("score", items, *files, "--min-accuracy", 0.52, "--report", tmp_path / "r.html")
    assert run.out.splitlines()[1].split()[:4] == ["rules/test", "50.0", "55.0", "+5.0"]
    assert (run.status, "hf:a has" in run.err, "hf:b has" in run.err) == (1, True, False)
    assert "+5.0" in Page(tmp_path / "r.html").text
    assert len(json.loads(jevc("score", items, files[0], files[0], "--json").out)["models"]) == 2


def test_the_report_is_whole_and_marks_the_line(jevc, items, answers, tmp_path):
    jevc("score", items, answers(lines()), "--report", tmp_path / "new" / "r.html")
    page = Page(tmp_path / "new" / "r.html")
    assert page.all("src") == []
    assert len(page.all("href")) == 5
    assert set(page.all("href")) <= {f"#{name}" for name in page.all("id")}
    assert page.all("class").count("misread") == 1
    assert page.all("class").count("failure") == 10
    assert "2let b = a unless c↳ It ignores the exception." in page.text
    assert page.text.count("misreading 1, line 2") == 10
    assert {"svg", "circle"} <= set(page.all("tag"))


def test_users_text_stays_text(jevc, answers, tmp_path):
    policy = {"file": MARKUP, "text": MARKUP, "misreadings": [{"line": 1, "kind": "", "text": MARKUP}]}
    question = choice(MARKUP, "b") | {"instructions": MARKUP}
    columns = {"skill": MARKUP, "state": json.dumps({MARKUP: MARKUP})}
    metas = [
        {"spec": "s", "policy": policy, "misread": {"q": {0: MARKUP} if n < 9 else {}}} for n in range(60)
    ]
    rows = [row(f"{MARKUP}{n}", "b", question, meta=meta, **columns) for n, meta in enumerate(metas)]
    given = [
        {
            "id": line["id"],
            "answers": {"q": {"probabilities": {MARKUP if n < 9 else "b": 1}}},
            "model": MARKUP,
        }
        for n, line in enumerate(rows)
    ]
    given[-1] |= {"answers": {}, "error": MARKUP}
    run = jevc("score", answers(rows, "items.jsonl"), answers(given), "--report", tmp_path / "r.html")
    assert "1. <script>" in run.out
    assert "\x1b" not in run.out
    page = Page(tmp_path / "r.html")
    assert "script" not in page.all("tag")
    assert f"↳ {MARKUP}" in page.text


def test_the_report_copes_with_many_options_and_no_targets(jevc, tmp_path):
    rows = [row(n, "o0", choice(*(f"o{k}" for k in range(n + 2)))) for n in range(30)]
    path = write_lines(tmp_path / "items.jsonl", [*rows, row("open", None, skill="rules/open")])
    assert jevc("score", path, "--baseline", "uniform", "--report", tmp_path / "r.html").status == 0
    assert "the commonest errors" in Page(tmp_path / "r.html").text


def test_the_threshold_table_accounts_for_every_question(jevc, tmp_path, answers):
    metas = [{"edge": True}] * 10 + [{"edge": False}] * 20 + [{}] * 30
    items = write_lines(tmp_path / "edges.jsonl", [row(f"i{n}", meta=meta) for n, meta in enumerate(metas)])
    run = jevc("score", items, answers(lines(0)[5:45]), "--report", tmp_path / "r.html")
    out = " ".join(run.out.split())
    assert "Lacking a fact or a threshold" in Page(tmp_path / "r.html").text
    assert "lacking a fact or a threshold rules/test 50.0% of 10 100.0% of 20 50.0% of 30" in out


@pytest.mark.parametrize(("wrong", "is_partial"), [(6, True), (7, False), (10, False)])
def test_a_slip_that_is_seldom_followed_is_a_partial_fit(jevc, items, answers, tmp_path, wrong, is_partial):
    out = jevc("score", items, answers(lines(wrong)), "--report", tmp_path / "r.html").out
    for text in out, Page(tmp_path / "r.html").text:
        assert f"Followed on {wrong} of the 10" in text
        assert ("A partial fit: this slip would be followed on about 10." in text) == is_partial


def test_errors_that_nothing_explains_come_with_ids(jevc, items, answers):
    out = jevc("score", items, answers(lines(0)[:20] + lines(24)[20:])).out
    assert "No misreading or pattern explains" in out
    assert "`jevc show ITEMS ID`: i20, i21, i22\n" in out
