"""The chart of `bench --image`: the time to each depth, on a logarithmic scale."""

import math
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from fastsearch.core.drawing import Drawing, above, beside, draw_title, draw_words, text

from .rendering import save_picture

_LEFT, _TOP, _WIDTH, _HEIGHT, _BOTTOM = 64, 10, 480, 320, 46  # of the plot within the chart
_LEAST_SECONDS = 1e-6  # a logarithmic scale has no zero
_MOST_DEPTH_LABELS = 16
_COLOURS = (
    *("#3566b0", "#c77700", "#17735f", "#c23b22", "#7b4fa3", "#7a5230"),
    *("#d4569a", "#667080", "#8a9a1b", "#1b9fb5", "#22272e", "#e3b505"),
)

Points = list[tuple[int, float]]


def plot_depth_times(series: dict[str, Points], path: Path) -> None:
    """One curve for each label, of (depth, seconds) points."""
    scale = _Scale([point for points in series.values() for point in points] or [(1, 1.0)])
    elements, keys = [*scale.axes()], []
    for (label, points), colour in zip(series.items(), cycle(_COLOURS)):
        places = [(scale.x(depth), scale.y(seconds)) for depth, seconds in points]
        elements.append(_curve(places, colour))
        sample = Drawing(22, 19, _curve([(0, 10), (20, 10)], colour))
        keys.append(beside(sample, draw_words([label]), gap=8))
    plot = Drawing(_LEFT + _WIDTH + 10, _TOP + _HEIGHT + _BOTTOM, "".join(elements))
    title = draw_title("Seconds to each depth")
    save_picture(above(title, beside(plot, above(*keys, gap=2))), path)


class _Scale:
    """Where a depth and a time lie in the chart."""

    def __init__(self, points: Points) -> None:
        self._deepest = max(2, *(depth for depth, _ in points))
        powers = [_power(seconds) for _, seconds in points]
        self._lowest, self._highest = math.floor(min(powers)), math.floor(max(powers)) + 1

    def x(self, depth: int) -> float:
        return _LEFT + _WIDTH * (depth - 1) / (self._deepest - 1)

    def y(self, seconds: float) -> float:
        return _TOP + _HEIGHT * (self._highest - _power(seconds)) / (self._highest - self._lowest)

    def axes(self) -> Iterator[str]:
        for power in range(self._lowest, self._highest + 1):
            y = self.y(10.0**power)
            yield f'<path class="grid" d="M{_LEFT} {y:.1f}h{_WIDTH}"/>'
            yield text("axis", _LEFT / 2 - 4, y + 4, f"{10.0**power:.{max(0, -power)}f}")
        for depth in range(1, self._deepest + 1, math.ceil(self._deepest / _MOST_DEPTH_LABELS)):
            yield f'<path class="grid" d="M{self.x(depth):.1f} {_TOP}v{_HEIGHT}"/>'
            yield text("axis", self.x(depth), _TOP + _HEIGHT + 18, str(depth))
        yield text("axis", _LEFT + _WIDTH / 2, _TOP + _HEIGHT + 40, "Depth (plies)")


def _power(seconds: float) -> float:
    return math.log10(max(seconds, _LEAST_SECONDS))


def _curve(places: list[tuple[float, float]], colour: str) -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
    dots = "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5" fill="{colour}"/>' for x, y in places
    )
    return f'<polyline class="curve" stroke="{colour}" points="{corners}"/>{dots}'
