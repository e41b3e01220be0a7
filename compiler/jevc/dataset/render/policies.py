"""Words the cases of a policy, a column at a time."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa
import xxhash

from jevc.cases.case import Cases
from jevc.cases.identity import Identity, Shown, left_out, shown_facts
from jevc.cases.search.targets import Targets
from jevc.chance import Ints, Keys, absorb
from jevc.dataset.render.abstention import Abstention, abstaining_target, rewritten
from jevc.dataset.render.amounts import LETTERS, AmountCells, AmountWriter
from jevc.dataset.render.meta import MetaWriter
from jevc.dataset.render.questions import QuestionWriter
from jevc.dataset.render.records import states
from jevc.dataset.render.rows import Rows
from jevc.dataset.render.strings import (
    Coded,
    Join,
    Text,
    chosen,
    concatenated,
    digits,
    encoded,
    hashes,
    numerals,
    to_json,
)
from jevc.distinct import distinct
from jevc.ir.amounts import amount_questions
from jevc.ir.answers import Choice
from jevc.ir.policy import Policy, Question
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator


class PolicyWriter:
    """Its `identity` tells a source of cases which of them would read alike."""

    def __init__(
        self, policy: Policy, targets: Targets | None, *, is_open: bool = False, abstains: bool = False
    ) -> None:
        """With `is_open`, amounts are asked for without options. `abstains` offers `cannot_tell`.

        Without `targets`, the rows name no misreading.
        """
        self.abstention = Abstention(policy) if abstains else None
        self._policy, self.is_open = policy, is_open
        self._amounts = {
            question.key: AmountWriter(
                policy, question, targets.misreadings if targets else (), is_open=is_open
            )
            for question in amount_questions(policy)
        }
        self._questions, self._meta = QuestionWriter(policy), MetaWriter(policy, targets, by_label=abstains)
        # Items are told apart in jevc's own words, so that every wording of a policy has the same cases.
        self._generated = self._questions if policy.generated is policy else QuestionWriter(policy.generated)
        self.identity = Identity(policy, self._text_keys)

    def rows(self, cases: Cases, *, small: bool, with_spec: bool = True, join: Join = concatenated) -> Rows:
        policy, batch = self._policy, cases.batch
        evaluator = Evaluator(policy, batch)
        shown = shown_facts(evaluator, cases.removed)
        stated = {
            name: shown.get(name, True) & ~cases.defaulted.get(name, mask)
            for name, mask in left_out(policy, batch, cases.keys).items()
        }
        given = {**shown, **stated}
        state = states(policy, batch, given, (cases.blocks, cases.styles), join)
        amounts = {key: writer.cells(cases) for key, writer in self._amounts.items()}
        options = {key: cells.criteria for key, cells in amounts.items()}
        alike = self._questions.alike(batch, cases.styles, shown, options)
        questions = self._questions.column(batch, cases.styles, shown, options, alike)
        targets, lengths = self._targets(cases.gold, amounts), self._questions.lengths(batch, shown, options)
        if self.abstention:
            questions = rewritten(questions, self.abstention.questions)
            targets = rewritten(targets, self._abstaining_targets)
            lengths = {key: counts + len(self.abstention.sentence) for key, counts in lengths.items()}
        seal = _seal(state if small else None, questions)  # hashing each state would slow a large set
        of_text = [*_question_length(lengths), *seal]
        meta, exposures = self._meta.column(
            cases, evaluator, given, alike, of_text, amounts, small=small, join=join, with_spec=with_spec
        )
        answers = {q.key: _counted(q, gold) for q, gold in zip(policy.questions, cases.gold, strict=True)}
        return Rows(
            state,
            questions,
            targets,
            meta,
            cases.keys,
            answers,
            cases,
            exposures=exposures,
            amounts=tuple(self._amounts),
        )

    def with_spec(self, meta: pa.Array) -> pa.Array:
        return self._meta.with_spec(meta)

    def _text_keys(self, batch: Batch, shown: Shown) -> Keys:
        keys = self._generated.keys(batch, shown)
        return absorb(keys, hashes(states(self._policy, batch, shown))) if self._policy.state else keys

    def _abstaining_targets(self, targets: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
        lettered = {} if self.is_open else dict.fromkeys(self._amounts, Choice.of(dict.fromkeys(LETTERS)))
        return {
            q.key: abstaining_target(lettered.get(q.key, q.kind), targets[q.key])
            for q in self._policy.questions
        }

    def _targets(self, gold: Ints, amounts: Mapping[str, AmountCells]) -> pa.DictionaryArray:
        own = (hashes(pa.array(cells.targets, pa.string())) for cells in amounts.values())
        rows, places = distinct(gold.shape[1], [*gold, *(keys.view(np.int64) for keys in own)])

        def target(question: Question, place: int, row: int) -> str:
            if question.key in amounts:
                return amounts[question.key].targets[row]
            return to_json(question.kind.target((*question.answers, None)[place]))

        texts = []
        for row in rows:
            golds = zip(self._policy.questions, gold[:, row], strict=True)
            texts.append("{" + ", ".join(f"{to_json(q.key)}: {target(q, p, row)}" for q, p in golds) + "}")
        return encoded(chosen(texts, places))


def _counted(question: Question, gold: Ints) -> Counter[str]:
    undecided, *counts = np.bincount(gold + 1, minlength=len(question.answers) + 1).tolist()
    labels = dict(zip((answer.label for answer in question.answers), counts, strict=True))
    return Counter(labels | ({"(undecidable)": undecided} if undecided else {}))


def _question_length(lengths: Mapping[str, Ints]) -> Iterator[Text]:
    for place, (key, counts) in enumerate(lengths.items()):
        yield ("," if place else ',"question_length":{') + f"{to_json(key)}:"
        yield from numerals(counts)
    yield "}"


def _seal(state: pa.Array | None, questions: pa.Array) -> list[Text]:
    of_state = "null" if state is None else digits(hashes(state, xxhash.xxh32_intdigest))
    of_questions = digits(hashes(questions.dictionary, xxhash.xxh32_intdigest))
    return [',"seal":[', of_state, ",", Coded(of_questions, questions.indices.to_numpy()), "]"]
