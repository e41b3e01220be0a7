"""The specs in specs/public, compiled from made-up copies."""

import re
from collections import Counter

import pytest

from jevc.assets import SPECS
from jevc.cases import sources
from jevc.cases.situations import checks
from jevc.dataset.pipeline import Options, compile_specs
from jevc.dataset.spec import Spec
from jevc.formats.hub.benchmark import SIZES
from jevc.formats.items.read import items_from_table
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from tests.cases.sources.copies import plenty

PLAN = {
    "bfcl": ("agents/tools", 571, "Apache-2.0"),
    "when2call": ("agents/agent_action", 586, "CC-BY-4.0"),
    "sharc": ("rules/sharc", 400, "CC-BY-SA-3.0"),
    "patent_phrases": ("rules/patent_phrases", 400, "CC-BY-4.0"),
    "chessbench": ("games_spatial/chess", 600, "CC0-1.0"),
    "deepset": ("safety/prompt_injection", 106, "Apache-2.0"),
    "neuralchemy": ("safety/prompt_injection", 159, "Apache-2.0"),
    "jackhhao": ("safety/prompt_injection", 98, "Apache-2.0"),
    "aegis": ("safety/content_safety", 185, "CC-BY-4.0"),
    "openai_moderation": ("safety/content_safety", 250, "MIT"),
    "rewardbench": ("judging/response_judging", 587, "ODC-BY-1.0"),
    "ragtruth": ("judging/grounding", 283, "MIT"),
    "wice": ("judging/grounding", 283, "CC-BY-SA-4.0"),
}


def spec_of(name):
    """The spec without its hash, which no made-up file has."""
    source = Source(name, re.sub(r',\s*sha256 = "\w+"', "", (SPECS / "public" / f"{name}.jev").read_text()))
    parsed = parse(source)
    return checks.check(source, parsed.declarations, parsed.diagnostics)


def items_of(name, folder, count):
    plenty(folder, name, 2 * count)
    tables = compile_specs([Spec(spec_of(name))], Options(count, source_dir=folder)).tables()
    return [item for table in tables for item in items_from_table(table)]


def test_the_specs_add_up_to_nine_skills_of_the_benchmark():
    assert {path.stem for path in (SPECS / "public").iterdir()} == set(sources.NAMES) == set(PLAN)
    sizes = Counter()
    for name, planned in PLAN.items():
        header = spec_of(name).header
        assert (header.skill, header.items, header.license) == planned
        sizes[header.skill] += header.items
    assert len(sizes) == 9 and sizes.items() <= SIZES.items()


@pytest.mark.parametrize("name", PLAN)
def test_items_are_balanced_and_show_no_hidden_column(tmp_path, name):
    items = items_of(name, tmp_path, 60)
    assert {(item.split, item.license, item.source.partition(":")[0]) for item in items} == {
        ("public", PLAN[name][2], name)
    }
    assert len({item.digest() for item in items}) == 60
    assert not any("secret" in f"{item.state}{item.plain_questions()}" for item in items)
    strata = Counter((item.source, item.gold(next(iter(item.questions)))) for item in items)
    assert len(strata) > 1 and max(strata.values()) - min(strata.values()) <= 1


def test_the_right_tool_stands_anywhere_and_the_state_lists_none(tmp_path):
    items = [item for item in items_of("bfcl", tmp_path, 60) if item.gold("tool") == "one"]
    assert {item.questions["tool"].kind.ids.index("one") for item in items} == {0, 1, 2}
    assert not any("Does one" in item.state for item in items)


def test_the_number_of_tools_does_not_say_whether_one_fits(tmp_path):
    kinds = Counter(
        (len(item.questions["tool"].kind.ids) - 1, item.gold("tool"))
        for item in items_of("bfcl", tmp_path, 40)
    )
    assert kinds == {(tools, gold): 10 for tools in (1, 2) for gold in ("one", "no_suitable_tool")}


def test_a_chess_item_shows_the_position_after_the_opponents_move(tmp_path):
    item = items_of("chessbench", tmp_path, 1)[0]
    assert "\n7  . . . . . . . k\n" in item.state and "\n1  K R . . . . . .\n   a b c" in item.state
    assert "white's turn" in item.state
    assert item.questions["move"].criteria["b1h1"] == "rook from b1 to h1"  # a check, which it must not say


def test_abstain_leaves_a_source_as_it_is(tmp_path):
    plenty(tmp_path, "patent_phrases", 20)
    spec, notes = Spec(spec_of("patent_phrases")), []
    plain, abstaining = (
        list(
            compile_specs(
                [spec], Options(4, source_dir=tmp_path, abstains=flag, notify=notes.append)
            ).tables()
        )
        for flag in (False, True)
    )
    assert (plain == abstaining, ["leaves public sources" in note.text for note in notes]) == (True, [True])
