import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import jevc as package
from jevc.dataset.pipeline import Options, compile_specs
from jevc.dataset.render.note import note_of
from jevc.dataset.workers import Workers
from jevc.semantics.mutants import mutants
from jevc.syntax.formatter import formatted
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from tests.compiling import compiled
from tests.documents.specs import DOCUMENT, RELEASED, SPEC, policy, saved


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def test_editing_a_cited_sentence_fails_at_the_quote(jevc, tmp_path):
    run = jevc("check", saved(tmp_path, document=DOCUMENT.replace("always", "never")), "--json")
    (error,) = json.loads(run.out)["diagnostics"]
    line = SPEC.splitlines()[error["line"] - 1]
    assert (run.status, line[error["column"] - 1 :]) == (1, '"Faulty goods are always refunded"')
    assert error["notes"][0].endswith('returns.md:3: "Faulty goods** are never refunded"')


def test_coverage_is_listed_on_request(jevc, tmp_path):
    spec = saved(tmp_path)
    assert "returns.md:6: Staff must not refund cash." in jevc("check", spec, "--coverage").out
    (passage,) = json.loads(jevc("check", spec, "--coverage", "--json").out)["uncited"]
    assert (passage["line"], passage["text"]) == (6, "Staff must not refund cash.")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_document_is_read_as_it_was_saved(tmp_path, encoding):
    odd = saved(tmp_path / "odd", document=DOCUMENT.replace("\n", "\r\n").encode(encoding))
    assert package.compile(odd).equals(package.compile(saved(tmp_path / "plain")))


def test_a_document_in_another_encoding_is_refused_at_its_place(jevc, tmp_path):
    run = jevc("check", saved(tmp_path, document="# Returns\nCafé terms\n".encode("cp1252")))
    assert run.status == 1
    assert "returns.md:2:4: this is not UTF-8 or UTF-16 text; save the document as UTF-8" in run.err


def test_a_document_is_never_a_template(tmp_path):
    text = DOCUMENT + '\n{{ days }} {% if %} {} [a|b] \\ "x"'
    rows = package.compile(saved(tmp_path, document=text), as_written=True).to_pylist()
    assert all(json.loads(row["questions"])["refund"]["instructions"].startswith(text) for row in rows)


@pytest.mark.parametrize(
    "name", ["../returns.md", "..\\\\returns.md", "{outer}/returns.md", "link.md", "up/returns.md"]
)
def test_a_document_cannot_lie_outside_the_folder(jevc, tmp_path, name):
    saved(tmp_path)
    spec = saved(tmp_path / "own", SPEC.replace("returns.md", name.format(outer=tmp_path)))
    (spec.parent / "link.md").symlink_to(tmp_path / "returns.md")
    (spec.parent / "up").symlink_to(tmp_path)
    run = jevc("check", spec)
    assert (run.status, run.err.count("error:"), "lies in the spec's folder" in run.err) == (1, 1, True)


def test_a_spec_in_a_row_reads_no_file(jevc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jevc("compile", saved(tmp_path), "-o", "items.jsonl")
    rows = read(tmp_path / "items.jsonl")
    for row in rows:
        del row["meta"]["policy"]["document"]
    write(tmp_path / "items.jsonl", rows)
    digest = package.load_items("items.jsonl")[0].meta.policy.digest()
    write(tmp_path / "items.jsonl", [row | {"meta": row["meta"] | {"spec": digest}} for row in rows])
    run = jevc("verify", "items.jsonl")
    assert (run.status, "the document did not come with this spec" in run.out + run.err) == (1, True)


def test_verify_sees_a_changed_document_or_message(jevc, tmp_path):
    jevc("compile", saved(tmp_path), "-o", items := tmp_path / "items.jsonl")
    rows = read(items)
    rows[0]["state"] += " It works fine."
    rows[1]["questions"]["refund"]["instructions"] = rows[1]["questions"]["refund"]["instructions"][2:]
    rows[2]["meta"]["policy"]["document"] += "!"
    write(items, rows)
    run = jevc("verify", items)
    assert [row["id"] for row in rows if row["id"] in re.findall(r"[\w-]+", run.out + run.err)] == [
        row["id"] for row in rows[:3]
    ]


def test_generated_wording_has_the_same_cases(jevc, tmp_path):
    spec, own, plain = saved(tmp_path), tmp_path / "own.jsonl", tmp_path / "plain.jsonl"
    jevc("compile", spec, "-o", own)
    jevc("compile", spec, "-o", plain, "--wording", "generated")
    for one, other in zip(read(own), read(plain), strict=True):
        assert (one["id"], one["targets"], one["meta"]["record"]) == (
            other["id"],
            other["targets"],
            json.loads(other["state"]),
        )
        assert "Faulty" in one["questions"]["refund"]["instructions"]
        assert "Faulty" not in other["questions"]["refund"]["instructions"]
    assert jevc("verify", plain).status == 0


def test_the_document_is_the_policy_part_of_the_instructions():
    item = package.load_items(RELEASED / "returns.jsonl")[0]
    policy_part = item.policy("refund")
    assert policy_part.startswith("# Returns")
    assert item.questions["refund"].instructions == policy_part + "Is a refund due?"


def test_set_wins_over_as_written(tmp_path):
    rows = package.compile(saved(tmp_path), as_written=True, params={"window": 1}).to_pylist()
    assert all("within 1 day of" in row["questions"] and "a one-day" in row["questions"] for row in rows)


def test_records_are_told_and_excluded_cases_stay_out(jevc, tmp_path):
    spec, mine, others = saved(tmp_path), tmp_path / "mine.jsonl", tmp_path / "others.jsonl"
    (tmp_path / "r.csv").write_text("days,faulty,final\n400,no,yes\n31,,yes\n")
    jevc("compile", spec, "--records", tmp_path / "r.csv", "--as-written", "-o", mine)
    assert [("400 days" in row["state"], "work" in row["state"]) for row in read(mine)] == [
        (True, True),
        (False, False),
    ]
    assert jevc("verify", mine).status == 0
    jevc("compile", spec, "-o", mine)
    jevc("compile", spec, "--exclude", mine, "-o", others)
    before, after = (
        {
            json.dumps([{"final": False} | r["meta"]["record"], r["meta"]["params"]], sort_keys=True)
            for r in read(path)
            if not r["variant"]
        }
        for path in (mine, others)
    )
    assert (len(after), before & after) == (8, set())


@pytest.mark.slow
@pytest.mark.parametrize("wording", ["document", "generated"])
def test_workers_word_a_large_set_alike(tmp_path, wording):
    spec = package.load_spec(saved(tmp_path, SPEC.replace("missing 2", "fact customer: person")))
    (tmp_path / "returns.md").unlink()
    with ThreadPoolExecutor(1) as pool:
        runs = [
            compile_specs([spec], Options(2_400, wording=wording, workers=w))
            for w in (None, Workers(pool, 1))
        ]
        alone, shared = ([table.to_pydict() for table in run.tables()] for run in runs)
    assert len(alone) > 1 and alone == shared


def test_diff_shows_what_an_edit_changes(jevc, tmp_path):
    old = saved(tmp_path / "old")
    spec, text = (
        t.replace("in 30", "in 8").replace("{30}", "{8}").replace("thirty", "eight") for t in (SPEC, DOCUMENT)
    )
    new, out = saved(tmp_path / "new", spec, text), tmp_path / "changed.jsonl"
    run = jevc("diff", old, new)
    assert (run.status, "new  line 4: 2. Other goods are refunded within 8 days of" in run.out) == (0, True)
    assert "`window` is written as 8, and was 30; --as-written" in run.out
    assert jevc("diff", old, new, "--as-written", "--items", "5", "-o", out).status == 1
    assert [8 < row["meta"]["record"]["days"] <= 30 for row in read(out)] == [True] * 5
    assert jevc("verify", out).status == 0


def test_a_finding_quotes_its_passage_and_the_report_marks_it(jevc, tmp_path):
    spec = saved(tmp_path, document=DOCUMENT + "<script>alert(1)</script>\n" * 60)
    items, answers, report = (tmp_path / name for name in ("items.jsonl", "answers.jsonl", "report.html"))
    jevc("compile", spec, "--items", "200", "-o", items)
    spec.unlink()

    def answer(meta):  # it overlooks final sales
        record = meta["record"]
        return float(record.get("faulty", False) or record.get("days", 0) <= meta["params"]["window"])

    write(
        answers,
        [{"id": row["id"], "answers": {"refund": {"noul": answer(row["meta"])}}} for row in read(items)],
    )
    passage = "within 30 days of delivery, unless they’re marked “final sale”"
    assert f'The document says: "{passage}"' in jevc("score", items, answers, "--report", report).out
    assert f'"passages": {json.dumps([passage])}' in json.dumps(
        json.loads(jevc("score", items, answers, "--json").out)
    )
    page = report.read_text(encoding="utf-8")
    assert [" ".join(words.split()) for words in re.findall("(?s)<mark>(.*?)</mark>", page)] == [passage]
    document = re.search('(?s)<div class="document">(.*?)</div>', page)[1]
    assert (document.count("&lt;script&gt;alert"), "54 more lines" in document) == (60, True)
    assert "<script" not in page


PARAMS = """
    param veteran_years: int 3..10
    param first_test, second_test: pick age > veteran_years + 18, member, age < 5
    param tier_wanted: one of "gold", "silver"
    fact age: int 0..40 says "the driver is {} years old"
    fact member: bool
    fact tier: one of "gold", "silver"
    let fee = table by age
        | <= veteran_years | 1 |
        | otherwise | max(2, (veteran_years)) |
    noul q "?"
        yes if first_test and second_test
        no if tier = tier_wanted unless age >= veteran_years
        yes if fee > 2
        no otherwise
"""


def test_no_misreading_names_a_param():
    own = policy(PARAMS)
    notes, lines = note_of(own, mutants(own)).misreadings, own.source.text.split("\n")
    shown = "\n".join(f"{note.text}\n{note.code or lines[note.line - 1]}" for note in notes)
    assert not re.search("veteran|_test|_wanted", shown)
    assert 'the exception "the driver is at least N years old". N varies by item: 3 to 10.' in shown


def test_an_ignored_condition_quotes_its_own_passage_and_not_its_siblings():
    own = policy('''
        document """Either will do: gold members, or late flights."""
        fact gold, late: bool
        let a = gold per "gold members"
        let b = late per "late flights"
        noul q "?"
            yes if a or b per "Either will do"
            no otherwise
    ''')
    note = note_of(own, mutants(own))
    assert [note.quotes(misreading) for misreading in note.misreadings] == [
        ["Either will do", "gold members"],
        ["Either will do", "late flights"],
        ["Either will do"],
    ]


NAMES = """\
fact document, per, tells, prose: bool
fact rates: list 1..2
    per: int 0..3
    tells: bool

let total = points
    sum(r.per for r in rates) if tells
    1 if per

let kind = first
    per if document
    tells otherwise

choice action "What now?"
    document "File it" if kind and per
    per "Charge per unit" if prose
    tells "Tell them" if total > 2
    per "Charge per unit" otherwise
"""


def test_the_new_words_are_still_names():
    assert formatted(parse(Source("names.jev", NAMES))) == NAMES
    assert set(compiled(f"items 9\n{NAMES}").answers) == {"document", "per", "tells"}
    assert len(policy(NAMES.replace('unit" if prose', 'unit"\n if prose')).questions[0].table.arms) == 4


def test_fmt_keeps_each_quote_with_its_owner():
    typed = (
        'let a = first per "own"\n 1 if x\n per "arm", "more" # why\n 2 otherwise per "last"\n'
        ' called "it" per "too"\n'
        'noul q "?"\n yes if x\n per "one"\n per "two"\n no otherwise\n'
    )
    assert formatted(parse(Source("a.jev", typed))) == (
        'let a = first\n    per "own"\n    1 if x per "arm", "more"  # why\n    2 otherwise per "last"\n'
        '    called "it"\n    per "too"\n\nnoul q "?"\n    yes if x per "one" per "two"\n    no otherwise\n'
    )


def test_show_quotes_a_passage_as_the_item_has_it_and_the_summary_counts_arms(jevc, tmp_path):
    (spec := tmp_path / "fee.jev").write_text(
        'items 8\ndocument """Up to 30 days cost $2 each. More are free."""\nfact days: int 1..40\n'
        'param most: pick 1, 14, 30 per "Up to {30} days"\n'
        'number fee "What is the fee?"\n    2 * days if days <= most per "to 30 days cost $2"\n'
        "    0 otherwise\n"
    )
    run = jevc("compile", spec, "--set", "most=14", "-o", items := tmp_path / "items.jsonl")
    assert "fee: 4 from line 6, 4 from line 7" in run.out
    shown = "".join(jevc("show", items, row["id"]).out for row in read(items))
    assert re.findall('The document says: "(.*)"', shown) == ["to 14 days cost $2"] * 4
