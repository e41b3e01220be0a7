"""The rankings as people read them: with names, and with what the order of replay is worth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from jevc.chance import order, stream
from jevc.eval.arena.file import Arena, ArenaQuestion, Id, Row
from jevc.eval.arena.rankings import Game, coverage, elo, exact_sum, games_on, mean_rating, replay
from jevc.eval.scoring.tables import Table

SHUFFLES = 200
CAVEAT = "These are one judge's preferences, not ground truth."


@dataclass(frozen=True)
class Entry:
    name: str
    row: Row
    ranks: tuple[int, ...]  # in the published order, then in each shuffled one; none if it has no rating

    @property
    def cells(self) -> list[str]:
        row = self.row
        span = "-".join(map(str, sorted({min(self.ranks), max(self.ranks)}))) if self.ranks else "-"
        return [
            str(self.ranks[0]) if self.ranks else "-",
            self.name,
            "-" if row.rating is None else f"{row.rating:.1f}",
            span,
            f"{row.games}" if row.complete else f"{row.games} so far",
            dollars(row.display_cost_usd),
            "-" if row.value_score is None else f"{row.value_score:.1f}",
        ]


@dataclass(frozen=True)
class Leaderboard:
    question: ArenaQuestion | None  # None for the overall board
    entries: list[Entry]
    games: list[Game]

    @property
    def title(self) -> str:
        return self.question.label if self.question else "Overall"

    @property
    def table(self) -> Table:
        header = ["rank", "model", "Elo", "shuffled rank", "games", "cost", "value"]
        return Table(header, [entry.cells for entry in self.entries], names=2)

    @property
    def side_a(self) -> str:
        if not self.games:
            return "No pair has been judged."
        won = sum(game.a_won for game in self.games)
        return f"Side A won {won:,} of {len(self.games):,} ({won / len(self.games):.0%})."


def boards(arena: Arena) -> list[Leaderboard]:
    """The overall board, then one for each active question."""
    rankings, questions = replay(arena), arena.active_questions
    rounds = [games_on(arena, question) for question in questions]
    trials = [[elo(games) for games in rounds]]
    for trial in range(SHUFFLES):
        orders = (order(stream(len(games), "arena", trial, n)).tolist() for n, games in enumerate(rounds))
        trials.append([elo(games[at] for at in turn) for games, turn in zip(rounds, orders, strict=True)])

    rated = [row.model_id for row in rankings.overall if row.rating is not None]
    means = [{model: mean_rating(model, trial, questions) for model in rated} for trial in trials]
    found = [
        Leaderboard(None, _entries(arena, rankings.overall, means), [g for games in rounds for g in games])
    ]
    for n, (question, section) in enumerate(zip(questions, rankings.questions, strict=True)):
        found.append(Leaderboard(question, _entries(arena, section.rows, [t[n] for t in trials]), rounds[n]))
    return found


def _entries(arena: Arena, rows: list[Row], trials: Sequence[Mapping[Id, float]]) -> list[Entry]:
    def ranks(model: Id) -> tuple[int, ...]:
        """Equal ratings share a rank."""
        return tuple(1 + sum(r > t[model] + 1e-9 for r in t.values()) for t in trials if model in t)

    return [Entry(arena.players[row.model_id].label, row, ranks(row.model_id)) for row in rows]


def dollars(amount: Decimal | None) -> str:
    """Cents at least, and four significant digits of a small amount, so that it never shows as free."""
    if amount is None:
        return "unknown"
    whole, _, fraction = f"{amount:,.{max(2, 3 - amount.adjusted())}f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def contents_of(arena: Arena) -> str:
    counts = coverage(arena)
    text = (
        "Models: {model_count:,}. Questions: {question_count:,}. "
        "Answers: {completed_answers:,} of {expected_answers:,}. "
        "Judged pairs: {completed_comparisons:,} of {expected_comparisons:,}."
    ).format(**counts)
    unfinished = counts["completed_comparisons"] < counts["expected_comparisons"]
    return text + " Overall ratings wait for every pair." * unfinished


def spending(arena: Arena) -> str:
    """What every attempt cost, retries and judging included."""
    known = [attempt.cost_usd for attempt in arena.attempts if attempt.cost_usd is not None]
    unknown = len(arena.attempts) - len(known)
    parts = [f"{dollars(exact_sum(known))} for {len(known):,}"] if known else []
    parts += [f"no cost reported for {unknown:,}"] if unknown else []
    return f"Calls, with retries and judging: {'; '.join(parts)}." if parts else ""
