"""An explanation in the terminal: all at once, or frame by frame for a person."""

from fastsearch.coach.explain import Explanation
from fastsearch.coach.story import Frame, Story
from fastsearch.position import Side

from .diagram import diagram, wrapped
from .terminal import is_interactive, step_through


def tell_explanation(found: Explanation, x_side: Side = Side.FIRST, spoilers: bool = True) -> str:
    """Returns the move or command, if any, with which a person left the boards."""
    story = Story(found, x_side, spoilers)
    if is_interactive():
        return step_through([_shown(frame, x_side) for frame in story.frames()], text(story))
    print(text(story))
    return ""


def overview(story: Story) -> str:
    return _shown(story.overview(), story.x_side)


def text(story: Story) -> str:
    found, parts = story.found, [overview(story)]
    if len(found.line) > 1:
        parts.append(_list(f"{story.kind_of_line()}:", story.steps(), indent=9))
    if found.defences:
        tried = [f"  {story.failure(defence)}" for defence in found.defences.tried]
        parts.append(_list(story.only_defences(found.defences), tried, indent=5))
    return "\n\n".join([*parts, *(_shown(frame, story.x_side) for frame in story.draw_frames())])


def _shown(frame: Frame, x_side: Side) -> str:
    marks = {cell: mark.text for cell, mark in frame.marks.items()}
    return diagram(frame.position, x_side, marks, frame.words)


def _list(head: str, items: list[str], indent: int) -> str:
    return "\n".join(wrapped(head) + [line for i in items for line in wrapped(i, indent=indent)])
