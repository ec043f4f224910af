"""How often equal players pass `--sprt 0,10`, by a seeded simulation. The promise is 5%.

Run `python -m bench.sprt`. Each run draws what each of 500 openings is worth to the two players,
and goes round them as a match does. Beside the match's own statistics stands what counting every
pair of games as new would give.
"""

import argparse
import math
import random
from collections.abc import Iterator

from fastsearch.arena.rating import Sample, Sprt
from fastsearch.arena.repeats import MatchSample

# The share of games that are drawn, and the chance that a game played again turns out otherwise.
PLAYERS = {
    "no randomness, 30% draws": (0.3, 0.0),
    "no randomness, 90% draws": (0.9, 0.0),
    "little randomness, 30% draws": (0.3, 0.1),
    "little randomness, 90% draws": (0.9, 0.1),
    "all random, 30% draws": (0.3, 1.0),
    "all random, 90% draws": (0.9, 1.0),
}


def pairs(
    dice: random.Random, draws: float, chance: float, openings: int
) -> Iterator[tuple[int, list[float]]]:
    def game() -> float:
        return 0.5 if dice.random() < draws else float(dice.random() < 0.5)

    usual = [(game(), game()) for _ in range(openings)]
    while True:
        for opening, scores in enumerate(usual):
            yield opening, [game() if dice.random() < chance else score for score in scores]


def verdicts(
    seed: int, draws: float, chance: float, sprt: Sprt, openings: int = 500, games: int = 20_000
) -> tuple[str | None, str | None]:
    """That of a match, and that of counting every pair.

    Players with any randomness never repeat a game here, even when they repeat its result.
    """
    sample, every_pair = MatchSample(many_openings=True), Sample()
    ours = naive = None
    played = pairs(random.Random(seed), draws, chance, openings)
    for index, (opening, scores) in zip(range(games // 2), played, strict=False):
        if not ours and (chance or index < openings):
            for moved_first, score in zip((True, False), scores, strict=True):
                sample.add_game(str(opening), moved_first, score)
            ours = sprt.verdict(sample)
        if not naive:
            every_pair.add(sum(scores) / 2)
            naive = sprt.verdict(every_pair)
        if naive and (ours or (index >= openings and not chance)):
            break
    return ours, naive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    print(f"{'Equal players':30}  passed  undecided  passed, counting every pair")
    for name, (draws, chance) in PLAYERS.items():
        ours, naive = zip(
            *(verdicts(n, draws, chance, Sprt(0, 10)) for n in range(runs)), strict=True
        )
        shares = (count / runs for count in (ours.count("H1"), ours.count(None), naive.count("H1")))
        print("{:30}  {:6.1%}  {:9.1%}  {:6.1%}".format(name, *shares), flush=True)
    print(f"A rate of 5% is measured to within {1.96 * math.sqrt(0.05 * 0.95 / runs):.1%}.")


if __name__ == "__main__":
    main()
