"""What a program does when it is starved of processor time does not count against it."""

from collections.abc import Sequence

from ..programs.console.reply import Reply
from .sight import by_depth
from .strength import Chances
from .trial import Ending, Trial

_FAIR_SHARE = 1 / 3  # of the time offered, which a move must really have had
_BRIEF = 0.3  # seconds for a move that no clock has cut short


def is_starved(reply: Reply, offered: float) -> bool:
    """Whether a program that thinks by the clock may have had too little time to think."""
    used_its_time = reply.seconds > max(offered / 2, _BRIEF)
    return used_its_time and reply.own_seconds < min(offered, reply.seconds) * _FAIR_SHARE


def fair_trials(trials: Sequence[Trial], offered: float) -> list[Trial]:
    """All but those that it broke off when starved, as when no search of its came to an end."""
    broken = Ending.BROKEN, Ending.NEARLY_FULL
    return [t for t in trials if not (t.ending in broken and is_starved(t.replies[-1], offered))]


def sight(trials: Sequence[Trial], offered: float, excused: Sequence[Trial]) -> dict[int, Chances]:
    """Its chances in `trials`, without those that it missed when starved in the `excused` ones."""
    return by_depth(
        chance
        for trial in trials
        for chance, reply in trial.chances
        if chance.taken or trial not in excused or not is_starved(reply, offered)
    )
