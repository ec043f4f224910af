"""Guessing from its words what a console program asks, and what it might take for an answer.

Wording misleads, so these are only the guesses that `learning` tries first.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from ...core.rules import Rules
from ...records.screen import boards


class Topic(Enum):
    """Each is known by its pattern, and the first that fits a line counts."""

    PAUSE = r"(press|hit) (<?enter|return|any key)>?( key)?( to|\W*$)"
    TIME = (
        r"\b(seconds|secs?|ms|millis\w*|time(out|r|limit)?|how long|second\(s\))(?!\w)"
        r"|^(?!.*(depth|ply|plies|node|search)).*\blimit\b"
    )
    WHO = (
        r"\bwho|\bfirst\b(?! (letter|the|char))(?<!your first)|\b1st\b|\bstart(s|ing|er)?\b"
        r"|\bbegins?\b|\border\b"
    )
    DEPTH = r"\b(depth|plies|ply|difficulty|level)\b"
    SIZE = r"\b(size|dimensions?|how many (rows|columns))\b"
    NAME = r"\bname\b"
    CHOICE = r"\by(es)? ?(/|or|,) ?no?\b|\bx ?(/|or) ?o\b|\b(mode|menu|option)\b"
    MOVE = r"\b(move|row|column|position|cell|coordinates?|turn|square|spot|location|place)"
    UNKNOWN = r"(?!)"


@dataclass(frozen=True)
class Ask:
    """Some words of a question, and answers to it. For `WHO`, the first two are the likeliest to
    make the program move second and first."""

    topic: Topic
    words: str
    guesses: tuple[str, ...]


_LETTER_TYPINGS = ("e5", "E5", "{letter} {column}", "{letter}\n{column}", "{LETTER}\n{column}")
_NUMBER_TYPINGS = (
    *("{row} {column}", "{row0} {column0}", "{row},{column}", "{row0},{column0}"),
    *("{row}\n{column}", "{row0}\n{column0}", "{column} {row}", "{column0} {row0}"),
    "{row}{column}",
)
_COMPLAINT = re.compile(
    r"invalid|illegal|wrong|correct\b|error|again|not (a )?(valid|legal|allowed)|\bmust\b"
    r"|\b(under|between|at least|at most)\b",
    re.IGNORECASE,
)
_OPTION = re.compile(
    r"""['"(\[](\w{1,8})['")\]] | (?<![\w'.])(?!(?-i:I|a)\ (?!for|to|=|or|-))(\w)(?![\w']|\.\w)
      | \b(\w+)(?=\ ?/) | /\ ?(\w+) | \b(\w+)(?=\ or\ \w+\W*$) | \bor\ (\w+)(?=\W*$)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_PROGRAM = re.compile(
    r"\b(n|no|c|computer|comp|ai|cpu|agent|bot|machine|program|second|2nd)\b", re.IGNORECASE
)
_MENU_LINE = re.compile(r"\W?\w ?[-.):=\]] ")
_LINES = 8  # of a menu and its question


def guess(text: str, seconds: float, rules: Rules) -> Ask:
    """What a program asks that has printed `text` and now waits."""
    shown = [board for board in boards(text) if board.fits(rules)]
    if shown and shown[-1].stones.bit_count() == 1:
        return move_ask(text)
    lines = [line.strip() for line in after_boards(text).splitlines() if line.strip()][-_LINES:]
    for at in reversed(range(len(lines))):
        topic = next((t for t in Topic if re.search(t.value, lines[at], re.IGNORECASE)), None)
        if topic is Topic.MOVE:
            break
        if topic is Topic.TIME and (both := _time_and_side(lines[at], seconds)):
            return Ask(Topic.WHO, lines[at][-80:], both)
        if topic:
            # The lines of a menu come after its question.
            while topic in (Topic.WHO, Topic.CHOICE) and at and _MENU_LINE.match(lines[at]):
                if not (_MENU_LINE.match(lines[at - 1]) or lines[at - 1].endswith(("?", ":"))):
                    break
                at -= 1
            question = "\n".join(lines[at:])
            return Ask(topic, lines[at][-80:], _answers(topic, question, seconds, rules))
    else:
        if lines and not shown:
            answers = _answers(Topic.UNKNOWN, "\n".join(lines), seconds, rules)
            asking = [line for line in lines if "?" in line] or lines
            return Ask(Topic.UNKNOWN, asking[-1][-80:], answers)
    return move_ask(text)


def move_ask(text: str) -> Ask:
    """The move prompt, whose guesses are ways of typing a move."""
    text = after_boards(text)
    numbers = re.search(r"\b(row|col)", text, re.IGNORECASE) and not re.search(
        r"\b[a-h][1-8]\b|letter|\ba ?- ?h\b", text, re.IGNORECASE
    )
    typings = _NUMBER_TYPINGS + _LETTER_TYPINGS if numbers else _LETTER_TYPINGS + _NUMBER_TYPINGS
    return Ask(Topic.MOVE, "", typings)


def after_boards(text: str) -> str:
    return text[max((board.end for board in boards(text)), default=0) :]


def complains(text: str) -> bool:
    return bool(_COMPLAINT.search(text))


def _answers(topic: Topic, question: str, seconds: float, rules: Rules) -> tuple[str, ...]:
    options = _options(question)
    match topic:
        case Topic.PAUSE:
            return ("",)
        case Topic.TIME:
            return _unique(_times(question, seconds))
        case Topic.DEPTH if len(options) > 2:  # a menu of levels, which usually ends in the best
            return _unique([*reversed(options), "4"])
        case Topic.DEPTH:
            return ("4", "3", "2", "1")
        case Topic.SIZE:
            return (str(rules.rows), f"{rules.rows} {rules.columns}")
        case Topic.NAME:
            return ("Referee",)
    if not options:
        return ("y", "n", "1", "2", "0", "yes", "no", "Y", "N", "h", "c", "p", "x", "o", "")
    if topic is Topic.WHO:
        options = _waiting_first(options)
    spelled = [{"y": "yes", "n": "no"}.get(option.lower(), option) for option in options]
    others = ["", "1", "y"] if topic is Topic.UNKNOWN else []
    return _unique([*options, *(option.swapcase() for option in options), *spelled, *others])


def _time_and_side(question: str, seconds: float) -> tuple[str, ...]:
    """Answers to a question that asks for both on one line, if it does."""
    who = re.search(r"\bwho\b", question, re.IGNORECASE)
    time = re.search(Topic.TIME.value, question, re.IGNORECASE)
    if not (who and time and re.search(r"\band\b", question, re.IGNORECASE)):
        return ()
    sides = [side for side in _waiting_first(_options(question)) if not side.isdigit()]
    form = "{0} {1}" if time.start() < who.start() else "{1} {0}"
    times = _unique(["{seconds}", *_times(question, seconds)])[:2]
    return tuple(form.format(told, side) for told in times for side in sides)


def _options(question: str) -> dict[str, str]:
    """The answers that `question` offers, each with the words that follow it."""
    found = list(_OPTION.finditer(question))
    if not found:
        return {}
    ends = [match.start() for match in found[1:]] + [len(question)]
    options: dict[str, str] = {}
    for match, end in zip(found, ends, strict=True):
        options.setdefault(match[match.lastindex or 0], question[match.start() : end])
    return options


def _waiting_first(options: dict[str, str]) -> dict[str, str]:
    """`options`, led by one that seems to let the person start and one that does not."""
    program = [option for option, label in options.items() if _PROGRAM.search(label)]
    person = [option for option in options if option not in program]
    return {option: options[option] for option in [*person[:1], *program[:1], *options]}


def _times(question: str, seconds: float) -> Iterable[str]:
    """Whole numbers, which every program reads: those within the limit first."""
    if re.search(r"\bms\b|millis", question, re.IGNORECASE):
        yield "{milliseconds}"
    whole = max(1, int(seconds))
    if span := re.search(r"\b(\d{1,4}) ?(?:to|and|-|\.\.) ?(\d{1,4})\b", question):
        whole = min(max(whole, int(span[1])), int(span[2]))
    yield "{seconds}" if whole == seconds else str(whole)
    yield from (str(time) for time in (30, 25, 10, 5, 1) if time < whole)
    yield from (str(time) for time in (2, 3, 5, 10, 30) if time > whole)


def _unique(answers: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(answers))
