"""A user's own domain: as it may be saved, and what is said of its mistakes."""

import json
import re
from pathlib import Path

import pytest

from jevc.chance import Dice
from jevc.errors import JevcError
from jevc.invent.domain_files import read_domain
from jevc.invent.outline import outline

PAGE = (Path(__file__).parents[2] / "docs" / "invent.md").read_text(encoding="utf-8")
LIBRARY = re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "library.yaml").write_bytes(text.encode(encoding))
    return tmp_path / "library.yaml"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_alike(tmp_path, encoding):
    clean = read_domain(saved(tmp_path, LIBRARY))
    assert read_domain(saved(tmp_path, LIBRARY.replace("\n", " \r\n"), encoding)) == clean


def test_a_bullet_in_a_block_is_no_minus_sign(tmp_path):
    clean = read_domain(saved(tmp_path, LIBRARY))
    bullets = re.sub(r"(?m)^ {6}(?!fact)", "      - ", LIBRARY[LIBRARY.index("topics:") :])
    assert read_domain(saved(tmp_path, LIBRARY[: LIBRARY.index("topics:")] + bullets)) == clean


def test_conditions_may_be_a_list_with_limits_in_any_order(tmp_path):
    text = LIBRARY.replace(
        "minor: |\n      books_out > {10..25 step 5}", "minor:\n      - books_out > {20, 9}"
    )
    assert read_domain(saved(tmp_path, text)).topics[0].minor == ("books_out > {20, 9}",)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("concerns:", "concern:", r":19: the topic `account` has no `concern`; did you mean `concerns`"),
        ("subject: the request\n", "", r":1: a domain needs its `subject`"),
        ("  fines > {", "  fine > {", r":20: .*`fine`.*did you mean `fines`"),
        ("{1..4}", "{1..40}", r":21: .*\n    overdue_books > \{1..40\}"),
        ("{1..4}", "{4..1}", r":21: `\{4..1\}` must run upwards"),
        ("{10, 15, 20, 30}", "{1,000, 2,000}", r":20: .* can be read in two ways"),
        ("{10, 15, 20, 30}", "{1,5, 2,5}", r":20: .* can be read in two ways"),
        ("{10, 15, 20, 30}", "{1,500}", r":20: .* can be read in two ways"),
        ("concerns: |", "concerns:", r":20: .*end the key's line in `\|`"),
        ("concerns: |", "concerns: >", r":19: .*end the key's line in `\|`"),
        ("> {1..4}", "= {1..4}", r":21: a condition has at most one blank, after"),
        ("{1..4}", "{1..4} unless teacher", r":21: .*put the exception under `merits`"),
        ("excuses fines", "excuses fine", r":25: no concern of this topic names `fine`; did you mean"),
        ("related: fines", "related: fine", r":27: no concern of this topic names `fine`; did you mean"),
        ("fact fines: int", "fines: int", r":13: a line of `facts` starts with `fact`"),
        ("0..60", "0 to 60", r":13: "),
        ('choice decision "', 'decision "', r":5: a question starts with one of noul"),
        ("    bars", "\tbars", r":18: this is not YAML"),
        (
            "    minor:",
            "    concerns:",
            r":22: each name in the topic `account` is plain text, and stands once",
        ),
    ],
)
def test_a_mistake_is_named_at_its_line(tmp_path, right, wrong, message):
    with pytest.raises(JevcError, match=r"library\.yaml" + message.replace(".*", r"[\s\S]*")):
        read_domain(saved(tmp_path, LIBRARY.replace(right, wrong)))


def test_only_related_concerns_excuse_each_other(tmp_path):
    def has_and(text):
        domain = read_domain(saved(tmp_path, re.sub(r"(?s)    merits:.*(?=    related)", "", text)))
        drawn = filter(None, (outline(domain, 2, Dice(n)) for n in range(40)))
        # A rule that states requirements is denied, so `and` is written as `or`.
        return any((" or " if d.states_requirements else " and ") in question for d, question in drawn)

    assert has_and(LIBRARY)
    assert not has_and(LIBRARY.replace("related: fines, overdue_books", "related: fines"))


def test_an_unknown_domain_gets_the_list(jevc, tmp_path):
    run = jevc("invent", "--domain", "loan", "-o", tmp_path / "out")
    assert run.status == 1
    assert "did you mean `loans`?" in run.err and "venue_hire" in run.err
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_domain_that_is_too_small_says_so(jevc, tmp_path):
    run = jevc("invent", "--domain", saved(tmp_path, LIBRARY), "--clauses", 60, "-o", tmp_path / "out")
    assert run.status == 1
    assert "`library` has too little for a policy of 60 conditions" in run.err


@pytest.mark.slow
def test_a_policy_that_only_swaps_names_is_not_written(jevc, tmp_path):
    domain = {
        "subject": "it",
        "facts": "fact a, b, c: int 0..9",
        "questions": 'noul ok "Is it?"\n  no\n  yes',
        "topics": {"all": {"concerns": ["a > {5}", "b > {5}", "c > {5}"]}},
    }
    run = jevc(
        "invent", "--domain", saved(tmp_path, json.dumps(domain)), "--clauses", 2, "-o", tmp_path / "out"
    )
    # Each test is `> 5` or `>= 5`, so two tests have three collections of limits.
    assert len(list((tmp_path / "out").iterdir())) == 3
    assert "Wrote 3 specs" in run.out and "has no more policies" in run.err
