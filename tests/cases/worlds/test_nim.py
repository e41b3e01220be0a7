import re
from functools import cache

from tests.cases.worlds.reading import asked

SPEC = "small_games/nim.jev"


@cache
def mover_wins(heaps):
    """By playing every game out, where the world uses the xor rule."""
    return any(
        not mover_wins(tuple(sorted((*heaps[:index], left, *heaps[index + 1 :]))))
        for index, size in enumerate(heaps)
        for left in range(size)
    )


def heaps_of(question):
    return {name: int(size) for name, size in re.findall(r"Heap (\w): (\d+)", question.state)}


def test_winning():
    for question in asked(SPEC, "winning"):
        heaps = tuple(heaps_of(question).values())
        assert question.yes == mover_wins(heaps)
        assert sum(heaps) % 2 == 0  # an odd total would give the answer away


def test_one_move_on_offer_wins():
    for question in asked(SPEC, "move"):
        heaps, winners = heaps_of(question), []
        for option, words in question.options.items():
            take, heap = re.fullmatch(r"Take (\d) from heap (\w)", words).groups()
            assert 1 <= int(take) <= heaps[heap]
            if not mover_wins(tuple((heaps | {heap: heaps[heap] - int(take)}).values())):
                winners.append(option)
        assert winners == [question.gold]
