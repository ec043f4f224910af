"""An explanation in the terminal: all at once, or frame by frame for a person."""

from fastsearch.coach.story import Frame, Story
from fastsearch.core.position import Side

from .diagram import diagram, wrapped
from .terminal import is_interactive, step_through


def tell_story(story: Story) -> str:
    """Returns the move or command, if any, with which a person left the boards."""
    if is_interactive():
        return step_through([_shown(f, story.x_side) for f in story.frames()], whole_text(story))
    print(whole_text(story))
    return ""


def overview(story: Story) -> str:
    return _shown(story.overview(), story.x_side)


def whole_text(story: Story) -> str:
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
