"""Elo, cost and value, replayed from the evidence by the published method."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from math import comb

from jevc.eval.arena.file import COMPLETE, Arena, ArenaQuestion, Id, Rankings, Row, Section

START, K, SCALE = 1500.0, 32, 400
QUALITY_SHARE, PRICE_SHARE = 0.7, 0.3
MIDDLING_COST = 0.01

_EXACT = Context(prec=300)  # more digits than a sum of costs can have
_MEAN = Context(prec=28)  # a third of a cent has to end somewhere

Total = Callable[[list[Decimal]], Decimal | None]


@dataclass(frozen=True)
class Game:
    a: Id  # the model whose answer the judge saw as A
    b: Id
    a_won: bool


def games_on(arena: Arena, question: ArenaQuestion) -> list[Game]:
    """The games that count on one question, in the published order."""
    games = []
    for judgment in arena.judgments:
        if judgment.question_id == question.id and judgment.status == COMPLETE:
            a, b = (arena.answer_by_id[id].model_id for id in (judgment.answer_a_id, judgment.answer_b_id))
            if a in arena.players and b in arena.players:
                games.append(Game(a, b, judgment.winner_model_id == a))
    return sorted(games, key=lambda g: pair_hash([arena.players[id].openrouter_id for id in (g.a, g.b)]))


def pair_hash(names: Iterable[str], *more: str) -> str:
    return hashlib.sha256("|".join([*sorted(names), *more]).encode("utf-8", "surrogatepass")).hexdigest()


def expected(rating: float, against: float) -> float:
    return float(1 / (1 + 10 ** ((against - rating) / SCALE)))


def elo(games: Iterable[Game]) -> dict[Id, float]:
    """The rating of each model that played."""
    ratings: dict[Id, float] = {}
    for game in games:
        a, b = ratings.get(game.a, START), ratings.get(game.b, START)
        gain = K * (game.a_won - expected(a, b))
        ratings[game.a], ratings[game.b] = a + gain, b - gain
    return ratings


def value(rating: float, cost: Decimal) -> float:
    return 100 * (QUALITY_SHARE * expected(rating, START) + PRICE_SHARE / (1 + float(cost) / MIDDLING_COST))


def mean_rating(
    model: Id, ratings: Sequence[Mapping[Id, float]], questions: Sequence[ArenaQuestion]
) -> float:
    total = sum(float(q.weight) * rated[model] for q, rated in zip(questions, ratings, strict=True))
    return total / float(sum(question.weight for question in questions))


def known_total(costs: list[Decimal]) -> Decimal | None:
    return exact_sum(costs) if costs else None


def replay(
    arena: Arena, *, whole_round: bool = False, whole_arena: bool = True, total: Total = known_total
) -> Rankings:
    """The `rankings` object.

    A row is complete when the model's own games are all played. With `whole_round`, a row of a question
    also waits for the other models' games there; with `whole_arena`, an overall row waits for every game.
    `total` gives the overall `cost_usd` from the known costs, where some answer has no price.
    """
    questions, opponents = arena.active_questions, len(arena.players) - 1
    rounds = [games_on(arena, question) for question in questions]
    ratings = [elo(games) for games in rounds]
    played = [Counter(model for game in games for model in (game.a, game.b)) for games in rounds]
    over = [len(games) == comb(len(arena.players), 2) for games in rounds]

    sections = []
    for question, rated, games, is_over in zip(questions, ratings, played, over, strict=True):
        rows = []
        for model in arena.players:
            complete = games[model] == opponents > 0 and (is_over or not whole_round)
            cost = _cost(arena, model, question)
            rows.append(_row(model, rated.get(model), complete, games[model], cost, cost))
        sections.append(Section(question_id=question.id, rows=_best_first(rows, arena)))

    overall = []
    for model in arena.players:
        complete = any(question.weight for question in questions) and (all(over) or not whole_arena)
        complete = complete and all(games[model] == opponents > 0 for games in played)
        rating = mean_rating(model, ratings, questions) if complete else None
        count = sum(games[model] for games in played)
        overall.append(_row(model, rating, complete, count, *_total_and_mean_cost(arena, model, total)))
    return Rankings(overall=_best_first(overall, arena), questions=sections)


def coverage(arena: Arena) -> dict[str, int]:
    models, questions = arena.players, arena.active_questions
    return {
        "model_count": len(models),
        "question_count": len(questions),
        "completed_answers": sum((model, q.id) in arena.finished for model in models for q in questions),
        "expected_answers": len(models) * len(questions),
        "completed_comparisons": sum(len(games_on(arena, question)) for question in questions),
        "expected_comparisons": comb(len(models), 2) * len(questions),
    }


def exact_sum(amounts: Iterable[Decimal]) -> Decimal:
    with localcontext(_EXACT):
        return sum(amounts, Decimal(0))


def _cost(arena: Arena, model: Id, question: ArenaQuestion) -> Decimal | None:
    answer = arena.finished.get((model, question.id))
    return answer.cost_usd if answer else None


def _total_and_mean_cost(arena: Arena, model: Id, total: Total) -> tuple[Decimal | None, Decimal | None]:
    """The sum of the known costs, and their mean if every one is known."""
    questions = arena.active_questions
    costs = [cost for question in questions if (cost := _cost(arena, model, question)) is not None]
    if not costs or len(costs) < len(questions):
        return total(costs), None
    weighted = exact_sum(cost * q.weight for cost, q in zip(costs, questions, strict=True))
    weight = exact_sum(question.weight for question in questions)
    return exact_sum(costs), _MEAN.divide(weighted, weight) if weight else None


def _row(
    model: Id, rating: float | None, complete: bool, games: int, cost: Decimal | None, shown: Decimal | None
) -> Row:
    return Row(
        model_id=model,
        rating=rating,
        complete=complete,
        games=games,
        cost_usd=cost,
        value_score=value(rating, shown) if complete and rating is not None and shown is not None else None,
        display_cost_usd=shown,
    )


def _best_first(rows: list[Row], arena: Arena) -> list[Row]:
    return sorted(rows, key=lambda r: (r.rating is None, -(r.rating or 0), arena.players[r.model_id].label))
