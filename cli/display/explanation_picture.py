"""An explanation as a picture: the line in numbered stones, or what holds a draw."""

from pathlib import Path

from fastsearch.coach.story import Frame, Story
from fastsearch.core.drawing import Drawing, above, draw_board, draw_title

from .rendering import save_picture


def draw_explanation(story: Story, path: Path) -> None:
    """The overview's board beside the whole line in words, and below it each board of a draw."""
    found, overview = story.found, story.overview()
    words = [step.strip() for step in story.steps()]
    if found.defences:
        words += ["", story.only_defences(found.defences)]
    frames = [Frame(overview.position, overview.marks, words + story.gaps()), *story.draw_frames()]
    boards = [_drawn(frame, story) for frame in frames]
    save_picture(above(draw_title(story.headline()), *boards), path)


def _drawn(frame: Frame, story: Story) -> Drawing:
    marks = frame.position.marks(story.x_side) | frame.marks
    return draw_board(frame.position.rules, marks, frame.links, frame.words)
