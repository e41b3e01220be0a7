import re

import pytest

from jevc.eval.replies.options import OptionNames
from jevc.eval.replies.reader import Mention, read_reply
from jevc.eval.replies.reasoning import split_reasoning
from jevc.ir.answers import Choice, Noul, Score

RENTAL = Choice.of(
    {"approve": "Rent the car", "decline": "Decline the rental.", "extra_deposit": "Take $500"}
)
A, B, C = RENTAL.ids


def read(text, kind=RENTAL):
    return read_reply(text, "outcome", OptionNames(kind, kind.ids))


@pytest.mark.parametrize(
    "text",
    [
        *("B", "b.", "**B**", "(B)", "[B]", "Option B", "B) Decline the rental", "B - decline"),
        *("B. decline: Decline the rental.", "decline", "Decline the rental", "DECLINE.", "Ｂ"),
        *("Answer: B", "**Answer:** B", "Answer:\r\nB", "Answer: <B>", "answer: b", "Answer: Answer: B"),
        *("Final answer: **B. decline**", "## Final Answer\n\nB", "Answer: B (decline)", "Answer - B"),
        *(
            "<answer>B</answer>",
            "<answer>\nB\n</answer>",
            r"$\boxed{\text{B}}$",
            r"\[ \boxed{\textbf{(B)}} \]",
        ),
        *("Answer: <b>B</b>", "__B__", "Answer: B<|im_end|>", "```\nAnswer: B\n```", "> Answer: B"),
        "The answer is B because the driver is 19.",
        "The answer is B given a licence of one year",
        "The correct option is **B**.",
        "The best choice is option (B), since C needs a card.",
        "So the final answer is therefore: B",
        "The answer is to decline.",
        "Therefore, B.",
        "The driver is 19. Thus B.",
        "I would choose B.",
        "Options A and C fail, so B.",
        "The right option here is B.",
        "The answer is B. But if she were 30, it would be A.",
        "Option B is correct.",
        "Decision: decline",
        "The outcome is decline.",
        "A driver of 19 is too young.\n\nB",
        "B\n\nA. approve: wrong, as she is 19.\nC. extra_deposit: not enough.",
        "B, not C.",
        "At first sight the answer is C. But checking again, the answer is B.",
        "The answer is C. Wait, she is 19. Therefore, B.",
        "The answer is C. Let me check her age.\n\nB",
        "Answer: C\n\nThat was hasty.\n\nAnswer: B",
        "A. is wrong, since it is late. The answer is B.",
        "Even if she has a card, and whether or not it is hers, the answer is B.",
        "Since C is wrong, the answer is B.",
        "If she is 19 she is too young, so the answer is B.",
        "The answer is B. If she were 30, the answer would be A.",
        "The answer is B. The answer would be A if she were 30.",
        "The answer is B. The answer is not C.",
        "The answer is B, although at first sight the answer is C.",
        "Answer: B\n\nOne might think the answer is C. The tempting answer is A.",
        "Answer: B\nThis answer is based on rule 3. She is actually 19.",
        "Answer: B\n\nA. approve\nC. extra_deposit",
        "Answer: Let us go through the rules.\nShe is 19.\n\nB. decline",
        "Maybe the answer is C. No.</think>B",
        "The answer is C.</think>The answer is C.</think>\nB",
        "<think>Answer: C</think><think>Answer: A</think>B",
        "<think>Use `Answer: C` or ```A</think>B```",
        "[THINK]The answer is C.[/THINK]B",
        "<thinking>Answer: C</thinking> B",
        "B <think>Answer: C</think>",
        "◁think▷Answer: C◁/think▷B",
        "<|channel|>analysis<|message|>Answer: C<|end|><|channel|>final<|message|>B",
        '{"decision": "decline"}',
        '{"why": "She is 19.", "result": "B"}',
        "Answer: decline, and tell her why.",
        '{"outcome": "B", "why": "at 30 the answer is A"}',
        '{"what to do": "Decline the rental"}',
        'Here it is:\n```json\n{"reason": "Answer: C", "answer": {"choice": "B"}}\n```',
        "{'decision': 'decline'}",
        '{"answer": "B"}\nShe is 19.',
        *("<decision>decline</decision>", "<result>B</result>", "Answer → B", "The answer is most likely B."),
        "For a driver of 19 the answer is B.",
        "The answer is C. Although it might look like C, the answer is B.",
        "Because it is unclear if she has a card, the answer is B.",
        "Answer: B\n\nNote: had the driver been 25, the answer would be A.",
        "Answer: B\n\nShe is too young. Therefore, A and C are wrong.",
        "Answer: B\n\nShe is 19. Thus, option A, which needs 21, fails.",
        "The answer is B. If she were 30, since she has a card, the answer is A.",
        "Answer: B\nSecond-best answer: C",
        "Answer: B. The next best option is C.",
        "Answer: B\n\nA common mistake is to say the answer is C.",
        "Answer: B\n\nThe answer is clear from rule 2.",
        "Answer: B\n\nShe has a card. However, she is 19, so she cannot rent.",
    ],
)
def test_replies_that_say_b(text):
    assert read(text) == B


@pytest.mark.parametrize(
    "text",
    [
        *("", "D", "A driver wants a car.", "A or B", "A, B", "A/B", "A. x\nB. y", "B\nC", "B?", "Answer:"),
        *("Answer: A or B", "Answer: B and C", "Answer: B or maybe C", "Answer: B. approve", "Answer: AB"),
        *("Answer: <letter>", r"\boxed{A} or \boxed{B}", "B is wrong.", "C: incorrect", "Not B."),
        "Answer: A driver of 19 cannot rent.",
        "The answer is a matter of age.",
        "The answer is not C.",
        "I don't think the answer is C.",
        "Maybe the answer is C.",
        "Is the answer C? The answer is C?",
        "If she has a card, the answer is C.",
        "The answer is C. But wait,",
        "Answer: C\nI was wrong. It should be B.",
        "The answer is C. But on a closer look, B.",
        "The answer is C. No, that is wrong.",
        "The answer is C. Hmm, maybe the answer is B.",
        "The answer is C. So the answer is not C.",
        "The answer is C. On reflection the answer is unclear.",
        "The answer is C. Option B is the right one.",
        "Answer: C\nAnswer: none of these",
        "A is correct. B is correct.",
        "Answer: B\n\nWith a credit card, the answer would be A.",
        "The answer is B. For a driver over 25 the answer is A.",
        "Assuming she has a card, the answer is C. Without one, it is B.",
        *("Answer: C, possibly B", "Some would say the answer is C.", "The answer is C... no wait, B."),
        "The answer is C. However, she is 19, so the rental must be declined.",
        "The answer is C. Let me double-check. She is 19. That means decline.",
        "The answer is C. On closer inspection, B fits better.",
        "The answer is C. Hold on, she is 19. It has to be B.",
        "Answer: C\n\nEdit: B",
        "The answer is B. Given a credit card, the answer would be A.",
        "A. approve: she is too young.\nB. decline: this fits.\nThat settles it.",
        "We cannot approve, and need not decline.",
        "<think>The answer is C.",
        "The answer is C.</think>",
        '{"answer": "B", "decision": "approve"}',
        '{"answer": ["A", "B"]}',
        '{"A": 0.1, "B": 0.9}',
        '{"approve": false, "decline": true}',
        "A: 10%, B: 90%",
        '{"answer": null, "why": "the answer is C"}',
    ],
)
def test_what_is_unclear_is_no_answer(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("kind", "text", "answer"),
    [
        *(
            (RENTAL, text, A)
            for text in ("Answer: A", "The answer is A because she is 30", "Answer: A approve")
        ),
        (RENTAL, "Answer: An extra deposit", C),
        (RENTAL, "Take $500", C),
        *((RENTAL, f"Answer: A{end}", A) for end in ("<end_of_turn>", "<｜end▁of▁sentence｜>", "。")),
        (Noul.of(None), "Is a refund due? The answer is no.", "false"),
        (Noul.of(None), "No\n\n1. Is the guest 18? Answer: Yes", None),
        (Noul.of(None), "Answer: Yes\n\nBanned:\nNo", None),
        (Noul.of(None), "No.\n\nShe is 18. So yes, she is old enough, but she has no ticket.", None),
        (Choice.of({"go": None, "deposit": None}), "Answer: A deposit", "deposit"),
        (Choice.of({"go": None, "deposit": None}), "Answer: Go, but with a deposit", None),
        (Choice.of({"go": None, "deposit": None}), "Answer: A. Go, with a deposit", None),
        (Choice.of({"go": None, "wait": None}), "Answer: B\nWait.", "wait"),
        (Choice.of({"x": "Same", "y": "Same"}), "Same", None),
        (Choice.of({"b": "$5", "a": "$7"}), "Answer: A", "b"),
        (Noul.of(None), "No, the guest is too young.", "false"),
        (Noul.of(None), "Answer: No\nNo, she may not.", "false"),
        (Noul.of(None), "Yes, no rule forbids it.", "true"),
        (Noul.of(None), "The answer is yes because she is 30.", "true"),
        (Noul.of(None), '{"outcome": false}', "false"),
        (Noul.of(None), '{"refused": true}', None),
        (Noul.of(None), "No doubt it is.", None),
        (Noul.of(None), "The answer is no longer clear.", None),
        (Noul.of(None), "Answer: Yes or No", None),
        (Noul.of(None), "Is she 18? So yes. Next comes the ticket.", None),
        (Score.of(["low", "high", "very high"]), "Very high", "2"),
        (Score.of(["low", "high", "very high"]), "1", None),
        (Score.of(["2", "1", "0"]), "Answer: 2", "0"),
        (Score.of(["2", "1", "0"]), "Answer: 2.5", None),
        (Score.of(["1", "-1"]), "Answer: -1", "1"),
        (Score.of(["1", "2"]), "1. She is 19.\nThat is all.", None),
    ],
)
def test_other_answers(kind, text, answer):
    assert read(text, kind) == answer


def test_the_reader_knows_nothing_of_options():
    def amount(text, position):
        found = re.compile(r"\d[\d,]*(\.\d+)?").match(text, position)
        return Mention(found[0], found.end()) if found else None

    assert read_reply("The answer is $900. No.</think>**Answer:** $1,245.00", "fee", amount) == "1,245.00"


@pytest.mark.parametrize(
    "text",
    ["Models write `<think>` and `</think>`.", "A <think> tag ends at </think>.", "```\n</think>\n```"],
)
def test_a_tag_that_is_talked_about_stays(text):
    assert split_reasoning(text) == ("", text)
