"""Elo differences, their error bars, and the sequential probability ratio test."""

import math
from dataclasses import dataclass

from ..core.errors import FastsearchError

Z_95 = 1.959964


@dataclass
class Sample:
    """Independent scores from 0 to 1. The two games of an opening are one score, not two."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, score: float, times: int = 1) -> None:
        self.count += times
        self.total += times * score
        self.squares += times * score * score

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else 0.5

    @property
    def variance(self) -> float:
        """Of one score, as if one more had been won and one lost: a short run of equal scores,
        which is usual when the first player wins, must not pass for certainty."""
        count = self.count + 2
        return (self.squares + 1) / count - ((self.total + 1) / count) ** 2

    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of the Elo difference."""
        margin = Z_95 * math.sqrt(self.variance / self.count) if self.count else math.inf
        return elo(self.mean - margin), elo(self.mean + margin)


def elo(score: float) -> float:
    """The rating difference at which `score` is expected; infinite for all or nothing."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def expected_score(difference: float) -> float:
    return 1 / (1 + math.pow(10, -difference / 400))


@dataclass(frozen=True)
class Sprt:
    """Is the logistic Elo difference `elo1` (H1) or only `elo0` (H0)? `risk` is of either error."""

    elo0: float
    elo1: float
    risk: float = 0.05

    def __post_init__(self) -> None:
        if not -1000 <= self.elo0 < self.elo1 <= 1000:
            raise FastsearchError("SPRT needs two Elo bounds from -1000 to 1000, the lower first")

    @property
    def bound(self) -> float:
        """The test ends when the log-likelihood ratio is this far from 0."""
        return math.log((1 - self.risk) / self.risk)

    def llr(self, sample: Sample) -> float:
        """The log-likelihood ratio, in the normal approximation."""
        low, high = expected_score(self.elo0), expected_score(self.elo1)
        return sample.count * (high - low) * (2 * sample.mean - low - high) / (2 * sample.variance)

    def verdict(self, sample: Sample) -> str | None:
        llr = self.llr(sample)
        return "H1" if llr >= self.bound else "H0" if llr <= -self.bound else None
