"""An arena file while a run adds to it.

The file itself is only ever replaced whole, so it always verifies. Between two saves, each change is a
line in FILE.journal, under the checksum of the file that it changes.
"""

from datetime import UTC, datetime
from pathlib import Path
from threading import Lock
from typing import Any

from jevc.errors import JevcError
from jevc.eval.arena import rankings
from jevc.eval.arena.file import (
    COMPLETE,
    VERSION,
    Arena,
    Document,
    arena_in,
    checksum,
    read_document,
    write_document,
)
from jevc.eval.arena.plan import Plan, Task
from jevc.eval.arena.verify import verify
from jevc.eval.models.append_log import AppendLog
from jevc.formats.items.lines import parse_line

Record = dict[str, Any]

METHODOLOGY = {
    "elo": {
        "initial": int(rankings.START),
        "k": rankings.K,
        "scale": rankings.SCALE,
        "match_order": "By ascending SHA-256 of the two openrouter_ids, sorted and joined by |.",
        "overall": "The mean by question weight, once every active pair is judged on every active question.",
    },
    "value": "100 * (0.7 / (1 + 10^((1500 - rating) / 400)) + 0.3 / (1 + display_cost_usd / 0.01))",
    "cost": "US dollars, as the provider reported; null is unknown. Retries and judging are in attempts.",
    "limitations": "One answer a model and one judgment a pair: one judge's preferences, not ground truth.",
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Store:
    """Nothing is written until the first `save`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._document: Document = {"schema_version": VERSION, "methodology": METHODOLOGY}
        self._lock = Lock()
        self._journal_path = path.with_name(f"{path.name}.journal")
        self._journal = AppendLog(self._journal_path) if self._journal_path.exists() else None
        try:
            self._load()
        except BaseException:
            self.close()
            raise

    def rows(self, table: str) -> list[Record]:
        return list(self._tables[table].values())

    def new_id(self, table: str) -> int:
        with self._lock:
            self._last_ids[table] += 1
            return self._last_ids[table]

    def record(self, **rows: Record) -> None:
        """Add or replace one row in each of the named tables, all or none."""
        with self._lock:
            assert self._journal, "save the store first"
            self._journal.append(self._document["dataset_sha256"], rows)
            self._apply(rows)

    def enter(self, plan: Plan) -> None:
        """Bring models and questions in line with the plan. Those that it leaves out become inactive."""
        for row in self.rows("models") + self.rows("questions"):
            row["active"] = False
        for model in plan.models:
            provider = model.provider or (model.id.partition("/")[0] if "/" in model.id else "")
            self._row("models", "openrouter_id", model.id).update(
                name=model.name or model.id,
                provider=provider,
                active=model.active,
                max_tokens=model.max_tokens,
            )
        for task in plan.questions:
            row = self._row("questions", "slug", task.slug)
            self._check_unchanged(row, task, plan.judge.model)
            row.update(
                task.model_dump(exclude={"max_tokens"}),
                title=task.title or task.slug,
                category=task.category or "",
                judge_model=plan.judge.model,
                generation_max_tokens=task.max_tokens,
            )

    def save(self) -> Arena:
        with self._lock:
            if not self._journal:
                self._journal = AppendLog(self._journal_path)
                if self._file_stamp() != self._stamp:
                    raise JevcError(f"another run is writing {self.path}")
            document = self._document | {table: self.rows(table) for table in self._tables}
            arena = arena_in(document, self.path)
            document["rankings"] = rankings.replay(arena).model_dump(mode="json")
            document["coverage"] = rankings.coverage(arena)
            if (digest := checksum(document)) != document.get("dataset_sha256"):
                document |= {"dataset_sha256": digest, "exported_at": now()}
                write_document(self.path, document)
            self._document = document
            self._journal.keep([])
            return arena

    def close(self) -> None:
        if self._journal:
            self._journal.close()

    def _load(self) -> None:
        self._stamp = self._file_stamp()
        if self._stamp:
            self._document = read_document(self.path)
            verify(self._document, self.path)  # saving would put a fresh checksum on an edited file
        self._tables: dict[str, dict[Any, Record]] = {
            table: {row["id"]: row for row in self._document.get(table, [])} for table in Arena.model_fields
        }
        for number, text in self._journal.lines() if self._journal else ():
            rows = parse_line(self._journal_path, number, text)
            if rows.pop("id", "") == self._document.get("dataset_sha256"):
                self._apply(rows)
        self._last_ids = {
            table: max((id for id in rows if isinstance(id, int)), default=0)
            for table, rows in self._tables.items()
        }

    def _file_stamp(self) -> int | None:
        return self.path.stat().st_mtime_ns if self.path.exists() and self.path.stat().st_size else None

    def _apply(self, rows: dict[str, Record]) -> None:
        for table, row in rows.items():
            self._tables[table][row["id"]] = row

    def _row(self, table: str, key: str, name: str) -> Record:
        """The row of that name, which is added if there is none."""
        for row in self.rows(table):
            if row.get(key) == name:
                return row
        row = {"id": self.new_id(table), key: name}
        self._apply({table: row})
        return row

    def _check_unchanged(self, row: Record, task: Task, judge: str) -> None:
        """Answers to two prompts, or verdicts under two rubrics, do not belong in one ranking."""
        fixed: dict[str, Record] = {
            "answers": {"prompt": task.prompt, "reasoning_effort": task.reasoning_effort},
            "judgments": {"rubric": task.rubric, "judge_model": judge},
        }
        for table, fields in fixed.items():
            if any(r["question_id"] == row["id"] and r["status"] == COMPLETE for r in self.rows(table)):
                for field, wanted in fields.items():
                    if (row.get(field) or "").strip() != (wanted or ""):
                        raise JevcError(
                            f'{self.path} holds {table} for "{task.slug}" under another {field}. '
                            "Put it back, give the question a new slug, or name another file with -o."
                        )
