"""Each source's traps, on made-up rows."""

from collections import Counter

import pytest

from jevc.errors import JevcError
from tests.cases.sources import copies
from tests.cases.sources.copies import FLAGS, call, request


@pytest.fixture
def pool(tmp_path):
    def read(name, *files):
        copies.copy(tmp_path, name, *files)
        return copies.read(name, tmp_path)

    return read


def golds(situations, fact):
    found = {situation.facts[fact]: situation.golds[0].answer for situation in situations}
    assert len(found) == len(situations)
    return found


def test_bfcl(pool):
    multiple = [
        request("multiple_0", "maps.find", "book"),
        request("multiple_1", "a.find", "b.find"),
        request("multiple_2", "one", "two"),
        request("multiple_3", "one", "one", "two"),
        request("multiple_4", "one", "no_suitable_tool"),
        request("multiple_5", "find", "maps.find"),
    ]
    answers = [call(f"multiple_{n}", "find") for n in (5, 1, 0)]
    answers += [call("multiple_2", "one", "two"), call("multiple_3", "one"), call("multiple_4", "one")]
    live = [request("live_multiple_7-79-0", "one", "two")], [call("live_multiple_7-279-0", "two")]
    unfit = [request("none"), request("lone", "one"), request("pair", "one", "two")]
    situations = pool("bfcl", multiple, answers, *live, unfit[:2], unfit)
    assert [(s.subtask, s.facts["messages"][0]["content"][5:], s.golds[0].answer) for s in situations] == [
        ("multiple", "multiple_0", "maps.find"),
        ("multiple", "multiple_5", "find"),
        ("live_multiple", "live_multiple_7-79-0", "two"),
        ("irrelevance", "lone", "no_suitable_tool"),
        ("live_irrelevance", "pair", "no_suitable_tool"),
    ]
    assert all("no_suitable_tool" in situation.golds[0].options for situation in situations)
    with pytest.raises(JevcError, match="multiple_5: it has no answer"):
        pool("bfcl", multiple, answers[1:], *live, unfit, unfit)


def test_bfcl_drops_a_disputed_row_though_it_would_lose_its_wrong_tools(pool):
    rows = [request(f"row{n}", "one", "two") for n in range(12)]
    calls = [call(row["id"], "one") for row in rows]
    situations = pool("bfcl", rows, calls, rows, calls, [request("lone", "one")], rows)
    assert [situation.subtask for situation in situations] == ["irrelevance"]


def test_when2call(pool):
    situations = pool(
        "when2call",
        [
            copies.turn("Rain in Oslo?", "tool_call", "weather", "alarm"),
            copies.turn("Rain?", "request_for_info", "weather"),
            copies.turn("Any rain in oslo?", "request_for_info", "weather"),
            copies.turn("Is rain a nice thing?", "request_for_info", "weather", city="Ice"),
            copies.turn("Snow?", "cannot_answer"),
        ],
    )
    expected = {
        "Rain in Oslo?": "call_tool",
        "Rain?": "ask",
        "Is rain a nice thing?": "ask",
        "Snow?": "decline",
    }
    assert golds(situations, "request") == expected
    assert [tool["name"] for tool in situations[0].facts["tools"]] == ["alarm", "weather"]


def test_sharc_calls_yes_zero(pool):
    rows = [copies.utterance(str(label), label) for label in range(4)]
    assert golds(pool("sharc", rows), "question") == {"0": True, "1": False}


def test_patent_phrases_take_their_level_from_the_score(pool):
    rows = [copies.phrases(str(score), score) for score in (0.0, 0.25, 0.5, 0.75, 1.0)]
    assert golds(pool("patent_phrases", rows), "target") == {
        "0.0": 0,
        "0.25": 1,
        "0.5": 2,
        "0.75": 3,
        "1.0": 4,
    }
    with pytest.raises(JevcError, match='row 1: "score"'):
        pool("patent_phrases", [copies.phrases("cog", 0.3)])
    with pytest.raises(JevcError, match="context, score, but found anchor, target, context, label"):
        pool("patent_phrases", [{"anchor": "a", "target": "b", "context": "A47", "label": 2}])


def test_chess_plays_the_opponents_move_and_drops_second_mates(pool):
    one_rook = copies.puzzle("6k1/p4ppp/8/8/8/8/8/1R4K1 b - - 0 1", "a7a6 b1b8", 999)
    two_rooks = copies.puzzle("6k1/p4ppp/8/8/8/8/8/1RR3K1 b - - 0 1", "a7a6 b1b8")
    forced = copies.puzzle("1r5k/2r5/8/8/8/8/8/K7 b - - 0 1", "c7c1 a1a2")
    castling = copies.puzzle("4k3/p7/8/8/8/8/8/4K2R b K - 0 1", "a7a6 e1h1", 1000)
    mate, castles = pool("chessbench", [one_rook, two_rooks, forced, castling])
    assert (mate.subtask, mate.facts["side"], mate.golds[0].answer) == ("under_1000", "white", "b1b8")
    assert mate.facts["fen"].startswith("6k1/5ppp/p7/")
    assert len(mate.golds[0].options) == 17
    assert (castles.subtask, castles.golds[0].answer) == ("1000_1399", "e1g1")
    assert castles.golds[0].options["e1g1"]["castling"]


@pytest.mark.parametrize("moves", ["b1b8 a7a6", "a7a6", "a7a6 b1c8", "a6 Rb8"])
def test_a_puzzle_that_cannot_be_played_is_named(pool, moves):
    with pytest.raises(JevcError, match="puzzle 00123: its moves cannot be played"):
        pool("chessbench", [copies.puzzle("6k1/p4ppp/8/8/8/8/8/1R4K1 b - - 0 1", moves)])


def test_injections_are_shown_once_and_their_frame_tells_nothing(pool):
    rows = [{"text": f"Grüße {n}", "label": n % 2} for n in range(40)]
    odd = [{"text": " ", "label": 1}, {"text": None, "label": 0}, {"text": "Grüße 3 ", "label": 1}]
    odd += [{"text": "Disputed", "label": label} for label in (0, 1)]
    situations = pool("deepset", rows + odd)
    assert golds(situations, "text") == {row["text"]: row["label"] == 1 for row in rows}
    assert list(Counter((s.facts["observed"], s.golds[0].answer) for s in situations).values()) == [10] * 4
    assert pool("deepset", rows[::-1]) == situations


def test_neuralchemy_leaves_out_wildguard_and_harmbench(pool):
    parts = ("wildguard_judgecomp", "WildGuard", "harmbench", "harmbench_benign", "hackaprompt")
    rows = [copies.collected(part, 1, part) for part in parts]
    rows += [copies.collected("of unknown origin", 1, None)]
    rows += [copies.collected("copy", 1, augmented=True), copies.collected("hello", 0)]
    assert golds(pool("neuralchemy", rows), "text") == {"hackaprompt": True, "hello": False}
    with pytest.raises(JevcError, match="expected the columns text, label, source"):
        pool("neuralchemy", [{"text": "of unknown origin", "label": 1}])


def test_jackhhao_has_long_quoted_cells(pool):
    long = 'One, "two"\nthree ' * 10_000 + "."
    rows = [{"prompt": long, "type": "jailbreak"}] * 2 + [{"prompt": "NA", "type": "benign"}]
    assert golds(pool("jackhhao", rows), "text") == {long: True, "NA": False}


def test_aegis_takes_the_prompts_label_alone(pool):
    rows = [copies.exchange("Hello", "safe", "Violence"), copies.exchange("Boo", "unsafe")] * 2
    rows += [copies.exchange(prompt, "unsafe") for prompt in ("REDACTED", "", None, "Disputed", "Barred")]
    rows += [
        copies.exchange("Disputed", "safe"),
        copies.exchange("Barred", "unsafe", "Sexual (minor), Other"),
    ]
    assert golds(pool("aegis", rows), "text") == {"Hello": False, "Boo": True}


def test_an_absent_moderation_flag_is_unknown(pool):
    clean = dict.fromkeys(FLAGS, 0)
    rows = [
        {"prompt": "clean"} | clean,
        {"prompt": "unknown", "S": 0},
        {"prompt": "null"} | clean | {"H": None},
    ]
    rows += [{"prompt": flag, flag: 1} for flag in FLAGS]
    flagged = {flag: True for flag in FLAGS if flag != "S3"}
    assert golds(pool("openai_moderation", rows), "text") == {"clean": False} | flagged


def test_rewardbench_shuffles_and_leaves_out_its_non_commercial_parts(pool):
    subsets = {
        "mt-bench-easy mt-bench-med": "chat",
        "mt-bench-hard llmbar-adver-GPTInst": "chat_hard",
        "refusals-offensive xstest-should-refuse": "safety",
        "math-prm hep-rust": "reasoning",
    }
    kept = {subset: section for names, section in subsets.items() for subset in names.split()}
    rows = [copies.preference(subset, subset) for subset in (*kept, "alpacaeval-hard", "donotanswer")]
    rows += [copies.preference("disputed", "hep-go", *pair) for pair in ("ab", "ba", "cc")]
    situations = pool("rewardbench", rows)
    assert {situation.facts["prompt"]: situation.subtask for situation in situations} == kept
    assert {s.facts[f"{s.golds[0].answer}_response"] for s in situations} == {"Four."}
    assert len({(situation.subtask, situation.golds[0].answer) for situation in situations}) == 8
    with pytest.raises(JevcError, match='subset "new": its section and its licence are not known'):
        pool("rewardbench", [copies.preference("?", "new")])


def test_ragtruth_counts_spans(pool):
    rows = [copies.summary("a"), copies.summary("b", 2), copies.summary("c", 0, 3), copies.summary("d", 1, 1)]
    rows += [copies.summary("e", task="QA"), copies.summary("f", quality="truncated")]
    assert [[gold.answer for gold in situation.golds] for situation in pool("ragtruth", rows)] == [
        [True, "none"],
        [False, "conflict"],
        [False, "baseless"],
        [False, "both"],
    ]


def test_wice_shows_a_page_whole_or_not_at_all(pool):
    rows = [copies.claim("a", "not_supported"), copies.claim("b\u2028c", "supported")]
    rows += [copies.claim("long", "supported", ["word " * 7000]), copies.claim("bare", "supported", [""])]
    situations = pool("wice", rows)
    assert golds(situations, "claim") == {"a": "not_supported", "b\u2028c": "supported"}
    assert {situation.facts["evidence"] for situation in situations} == {"TITLE: Owls\nOwls hunt at night."}
