"""Gets the answers and the judgments that an arena file lacks."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from time import monotonic

from jevc.errors import JevcError
from jevc.eval.arena import calls
from jevc.eval.arena.file import COMPLETE, money_text
from jevc.eval.arena.plan import Plan
from jevc.eval.arena.rankings import pair_hash
from jevc.eval.arena.store import Record, Store, now
from jevc.eval.models import chat, systemone
from jevc.eval.models.failures import CircuitBreaker, Refusal, with_retries
from jevc.eval.models.pool import map_unordered
from jevc.eval.models.service import Api, NotServed, Service

PENDING, FAILED, INTERRUPTED = "pending", "failed", "interrupted"
# Faults that say nothing about the model. Any later run asks again.
TRANSIENT = ("rate_limit", "server_error", "timeout", "connection", "not_served")

_RESULTS = {
    "answers": ("provider_model", "generation_id", "finish_reason", "cost_usd"),
    "judgments": ("winner_model_id", "probabilities", "confidence", "judge_model_returned"),
}


@dataclass(frozen=True)
class Job:
    """One row to fill in, with as many attempts as it takes."""

    label: str
    table: str
    row: Record
    parameters: Record
    call: Callable[[], calls.Result]


class Run:
    """`retry` asks again for what has failed, with `budget` tokens at least for an answer."""

    def __init__(self, plan: Plan, store: Store, *, retry: bool = False, budget: int | None = None) -> None:
        self._plan, self._store, self._retry, self._budget = plan, store, retry, budget or 0
        store.enter(plan)
        self._models = [model for model in store.rows("models") if model["active"]]
        self._questions = [question for question in store.rows("questions") if question["active"]]
        self._tries = Counter((a.get("answer_id"), a.get("judgment_id")) for a in store.rows("attempts"))
        self._chats: dict[str, chat.Chat] = {}

    def count_calls(self) -> tuple[int, int]:
        """The answers to ask for, and the judgments that are due if they all succeed."""
        asked = {(model["id"], question["id"]) for model, question, _ in self._open_answers()}
        return len(asked), sum(self._is_open(row) for _, _, row in self._pairs(expected=asked))

    @contextmanager
    def connected(self) -> Iterator[None]:
        """The file is saved before the first call and after the last, however the run ends."""
        with ExitStack() as stack:
            if any(self.count_calls()):
                self._connect(stack)
            self._store.save()
            try:
                yield
            finally:
                self.arena = self._store.save()
        if not self.arena.finished:
            raise JevcError(f"no model gave an answer. The attempts are in {self._store.path}")

    def stages(self) -> Iterator[tuple[str, list[Job]]]:
        """The judgments are listed only once the answers are in."""
        yield "Answering", self._answer_jobs()
        yield "Judging", self._judgment_jobs()

    def _connect(self, stack: ExitStack) -> None:
        """Settle every address and key before anything is paid for."""
        plan = self._plan

        def service(api: Api, base_url: str | None, key_env: str | None) -> Service:
            if key_env and not os.environ.get(key_env, "").strip():
                raise JevcError(f"{key_env}, which key_env names, is not set")
            opened = Service(api, base_url, timeout=plan.timeout, key_variable=key_env)
            stack.callback(opened.close)
            return opened

        for model in plan.models:
            if model.active:
                # The plan's key_env goes with the plan's base_url, and with no other.
                key_env = model.key_env or (None if model.base_url else plan.key_env)
                opened = service(chat.API, model.base_url or plan.base_url, key_env)
                self._chats[model.id] = chat.Chat(opened, model.id)
        self._judge = service(systemone.API, plan.judge.base_url, plan.judge.key_env)

    def _answer_jobs(self) -> list[Job]:
        jobs = []
        for model, question, earlier in self._open_answers():
            budget = question["generation_max_tokens"] or model["max_tokens"]
            if earlier and earlier["status"] == FAILED:
                budget = max(budget, self._budget, (earlier.get("parameters") or {}).get("max_tokens", 0))
            parameters = {"max_tokens": budget}
            if question["reasoning_effort"]:
                parameters["reasoning_effort"] = question["reasoning_effort"]
            row = earlier or self._new_row("answers", question) | {"model_id": model["id"], "text": ""}
            call = partial(calls.ask, self._chats[model["openrouter_id"]], question["prompt"], parameters)
            jobs.append(Job(f"{model['name']} on {question['slug']}", "answers", row, parameters, call))
        return jobs

    def _judgment_jobs(self) -> list[Job]:
        jobs, answers = [], self._answers()
        for question, models, earlier in self._pairs(expected=set()):
            if not self._is_open(earlier):
                continue
            left, right = (answers[model["id"], question["id"]] for model in models)
            flip = int(pair_hash([model["openrouter_id"] for model in models], question["slug"]), 16) % 2
            a, b = (right, left) if flip else (left, right)
            row = (earlier or self._new_row("judgments", question)) | {
                "left_answer_id": left["id"],
                "right_answer_id": right["id"],
                "answer_a_id": a["id"],
                "answer_b_id": b["id"],
                "judge_model_requested": question["judge_model"],
                "judge_question": calls.judge_question(question["rubric"]),
            }
            label = f"judging {models[0]['name']} against {models[1]['name']} on {question['slug']}"
            jobs.append(Job(label, "judgments", row, {}, partial(calls.judge, self._judge, question, a, b)))
        return jobs

    def work(self, jobs: list[Job], concurrency: int) -> Iterator[tuple[Job, Refusal | None]]:
        """Each job as it ends, with the reason if it failed."""
        breaker = CircuitBreaker(concurrency)
        for job, refusal in map_unordered(self._finish, jobs, concurrency):
            yield job, refusal
            if job.row["status"] != FAILED:  # what failed before is no sign of an outage
                breaker.note(refusal)

    def failures(self) -> Counter[str]:
        """The error_kind of each answer or judgment that the rankings still lack."""
        answers = self._answers()
        rows = [answers.get((model["id"], q["id"])) for q in self._questions for model in self._models]
        rows += [row for _, _, row in self._pairs(expected=set())]
        return Counter(str(row.get("error_kind")) for row in rows if row and row["status"] == FAILED)

    def _finish(self, job: Job) -> tuple[Job, Refusal | None]:
        try:
            with_retries(partial(self._attempt, job))
        except Refusal as refusal:
            return job, refusal
        return job, None

    def _attempt(self, job: Job) -> None:
        is_answer = job.table == "answers"
        owner = (job.row["id"], None) if is_answer else (None, job.row["id"])
        self._tries[owner] += 1
        before = job.row | ({"attempt_count": self._tries[owner]} if is_answer else {})
        row = before | dict.fromkeys(_RESULTS[job.table])
        if is_answer:
            row |= {"text": "", "parameters": job.parameters}
        attempt = {
            "id": self._store.new_id("attempts"),
            "answer_id": owner[0],
            "judgment_id": owner[1],
            "number": self._tries[owner],
            "source": "jevc",
            "status": INTERRUPTED,  # what stays on record if the run is killed now
            "parameters": job.parameters,
            "usage": {},
            "started_at": now(),
        } | dict.fromkeys(("finished_at", "duration_ms", "error_kind", "cost_usd", "generation_id"))
        self._store.record(**{job.table: before, "attempts": attempt})

        started, usage = monotonic(), {}
        failure: JevcError | None
        try:
            result = job.call()
            reply, failure = result.reply, result.flaw
            row, usage = row | result.fields, reply.tokens
            attempt = attempt | {"cost_usd": money_text(reply.cost), "generation_id": reply.generation_id}
        except NotServed as error:
            # One model that is gone need not stop the others, but nothing goes on without the judge.
            failure = Refusal("not_served", error.reason) if is_answer else error
        except JevcError as error:
            failure = error
        outcome = {
            "status": FAILED if failure else COMPLETE,
            "error_kind": failure.kind if isinstance(failure, Refusal) else failure and "stopped",
            "usage": usage,
            "duration_ms": round((monotonic() - started) * 1000),
        }
        row |= outcome | {"completed_at": None if failure else now()}
        if failure and not isinstance(failure, Refusal):
            row = before  # a bad key or the like leaves the row as it was
        self._store.record(**{job.table: row, "attempts": attempt | outcome | {"finished_at": now()}})
        if failure:
            raise failure

    def _new_row(self, table: str, question: Record) -> Record:
        row = {
            "id": self._store.new_id(table),
            "question_id": question["id"],
            "status": PENDING,
            "usage": {},
        }
        row |= dict.fromkeys((*_RESULTS[table], "error_kind", "duration_ms", "completed_at"))
        return row | ({"attempt_count": 0, "parameters": {}} if table == "answers" else {})

    def _is_open(self, row: Record | None) -> bool:
        if row is None:
            return True
        if row["status"] == FAILED:
            return self._retry or row.get("error_kind") in TRANSIENT
        return bool(row["status"] != COMPLETE)

    def _answers(self) -> dict[tuple[object, object], Record]:
        return {(row["model_id"], row["question_id"]): row for row in self._store.rows("answers")}

    def _open_answers(self) -> Iterator[tuple[Record, Record, Record | None]]:
        answers = self._answers()
        for question in self._questions:
            for model in self._models:
                if self._is_open(earlier := answers.get((model["id"], question["id"]))):
                    yield model, question, earlier

    def _pairs(
        self, expected: set[tuple[object, object]]
    ) -> Iterator[tuple[Record, tuple[Record, Record], Record | None]]:
        """Each pair of answers that are complete, or `expected` to be, with its judgment so far."""
        answers = self._answers()
        ready = expected | {key for key, answer in answers.items() if answer["status"] == COMPLETE}
        rows = sorted(self._store.rows("judgments"), key=lambda row: row["status"] == COMPLETE)
        judgments = {frozenset((row["left_answer_id"], row["right_answer_id"])): row for row in rows}
        for question in self._questions:
            for pair in combinations([m for m in self._models if (m["id"], question["id"]) in ready], 2):
                ids = frozenset(answers.get((model["id"], question["id"]), {}).get("id") for model in pair)
                yield question, pair, judgments.get(ids)
