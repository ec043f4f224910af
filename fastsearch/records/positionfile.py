"""Files of positions, one a line. Whatever follows `#`, `//` or `;` is ignored."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..core.errors import quoted
from ..core.move import plain
from ..core.rules import Rules

MAX_FILE_BYTES = 10_000_000
_COMMENT = re.compile(r"#|(?<![0-9xo.])//|(?<=[a-h][1-8])//")
_RULES = re.compile(r"# ?rules: ?(three|four|[0-9]x[0-9]:[0-9]d?)")
_COMMENT_ON_A_MOVE = re.compile(r"# ([a-h][1-8]) [a-z]{2}")
_STARTS_WITH_A_WORD = re.compile(r"\W*(?!(?:position )?(?:startpos|fen)\b)[^\W\d]{2}|\W*[=*_]")
# A board string, or moves whose first has a slip in it: `ee5 d5`, `eS d5`.
_LIKE_A_POSITION = re.compile(r"\W*(?:[-xo.0-9]+/|[a-z]{2}[0-9]{1,2}\b|\w{2,3}\W+[a-h][1-8]\b)")
_MOVE_AFTER_SEMICOLON = re.compile(r"[^;]*;[\s;\"']*[a-h][1-8]")


@dataclass(frozen=True)
class Line:
    """A line that holds something. A title is a line of words above the first position.

    `notice` is for the user, where the line or some moves on it are left out. `rules` are those of
    a comment such as `# rules: three` above it.
    """

    number: int
    text: str
    is_title: bool
    notice: str = field(default="", compare=False)
    rules: Rules | None = None


def position_lines(lines: Iterable[str]) -> Iterator[Line]:
    """The lines that are neither blank nor comments, each as soon as it is read."""
    in_titles, rules = True, None
    for number, line in enumerate(lines, 1):
        if named := _RULES.fullmatch(plain(line)):
            rules = Rules.parse(named[1])
        content = _COMMENT.split(plain(line))[0]
        text, _, ignored = content.partition(";")
        if not text.strip(",\"' "):
            continue
        in_titles &= bool(_STARTS_WITH_A_WORD.match(text)) and not _LIKE_A_POSITION.match(text)
        notice = ""
        if in_titles:
            notice = f"line {number}: skipped as a title: {quoted(line.strip())}"
        elif _MOVE_AFTER_SEMICOLON.match(content):
            notice = (
                f"line {number}: the moves after ; are ignored: {quoted(ignored.strip())} "
                "(put spaces between moves)"
            )
        yield Line(number, text.strip(", "), in_titles, notice, rules)


def is_file_of_mistakes(lines: list[str]) -> bool:
    """Whether each line is a position under a comment that starts with the move played there."""
    lines = [line for line in map(plain, lines) if line and not _RULES.fullmatch(line)]
    if not lines or len(lines) % 2:
        return False
    for comment, position in zip(lines[::2], lines[1::2], strict=True):
        move = _COMMENT_ON_A_MOVE.match(comment)
        if not move or move[1] in position or position.startswith("#"):
            return False
    return True
