"""A program that has only a dialogue for humans: the referee types the moves in."""

import re
from collections.abc import Set

from ...core.errors import FastsearchError, quoted
from ...core.move import moves_in
from ...core.position import Position, Side
from ...core.rules import Rules
from ...core.values import Limits
from ..command import Command
from ..program import Program
from ..terminal import Terminal
from ..troubles import ForfeitError, LateError
from . import evidence
from .dialogue import FROM_BOARD, Dialogue, Question, words
from .learning import learn

_AGAIN = re.compile(r"(play again|another game|new game|rematch).*\s*\Z", re.IGNORECASE)
_SETTLED = 0.2  # seconds of silence that end the output of a program that is reading
_SILENT = 2.0  # the same, where the system does not tell whether it reads


class ConsolePlayer(Program[Terminal]):
    """One process plays one game, from the empty board.

    The keys of `dialogue` that are named in `unknown` are worked out before its first game.
    """

    def __init__(
        self, command: Command, dialogue: Dialogue, grace: float, startup: float, unknown: Set[str]
    ) -> None:
        super().__init__(command, grace, startup)
        self._dialogue = dialogue
        self._unknown = unknown
        self._heard = ""  # what has been consumed since it was last told anything
        self._prompted = False  # whether the prompt for the current move has been consumed

    def new_game(self, position: Position, side: Side, limits: Limits) -> None:
        if position.stones > (side is Side.SECOND):
            raise FastsearchError("a console program can only play from the empty board")
        if self._unknown:
            given = self._command, self._dialogue, self._unknown, position.rules
            self._dialogue = learn(*given, limits, self._grace, self._startup).dialogue
            self._unknown = frozenset()
        super().new_game(position, side, limits)

    def close(self, patience: float = 0.0) -> None:
        super().close(patience)  # it cannot be asked to quit

    def _begin(self, position: Position, side: Side, limits: Limits, deadline: float) -> None:
        self.close()
        terminal = self._process = Terminal(self._command)
        unasked = list(self._dialogue.questions)

        def find(text: str) -> tuple[Question | None, int] | None:
            asked = [(q, match.end()) for q in unasked if (match := words(q.ask).search(text))]
            if asked:
                return min(asked, key=lambda found: found[1])
            # A flag on its command line may have answered a question already.
            begun = self._prompt_end(text) or (
                not self._dialogue.prompt and evidence.shown_boards(text, position.rules)
            )
            return (None, 0) if begun and self._waits() else None

        while unasked and (
            question := terminal.read(find, deadline, f"question {quoted(unasked[0].ask)}")
        ):
            unasked.remove(question)
            terminal.send(question.answer(side, 1.0 if limits.time is None else limits.time))
        self._heard, self._prompted = "", True
        if side is Side.SECOND:
            self._await_prompt(deadline)
            self._require_no_move(position.rules)
        elif not self._dialogue.questions:  # its start-up is no part of its first move
            terminal.read(lambda text: (None, 0) if text.strip() else None, deadline, "move")

    def _require_no_move(self, rules: Rules) -> None:
        shown = evidence.shown_boards(self._heard, rules)
        stones = moves_in(shown[-1].stones) if shown else []
        lines = self._heard.rpartition("\n")[0]
        if said := evidence.announced_move(lines, self._dialogue.move, Position(rules)):
            stones = stones or [said]
        if len(stones) == 1:
            raise ForfeitError(
                f"out of turn: it started with {stones[0]} when told to wait, so its board left "
                "the game's"
            )

    def _prepare(self, position: Position, deadline: float) -> None:
        if position.stones < 2:
            return
        self._prompted = False
        try:
            if self._dialogue.prompt:
                self._await_prompt(deadline)
        except ForfeitError as error:
            raise self._claim(position) or error from None
        if not self._prompted and _AGAIN.search(self._heard) and (claim := self._claim(position)):
            raise claim
        if self._dialogue.move != FROM_BOARD and position.history and self._prompted:
            evidence.check_board(self._heard, position.undo())

    def _await_prompt(self, deadline: float) -> None:
        def find(text: str) -> tuple[bool, int] | None:
            end = self._prompt_end(text)
            if not (end or self._waits()):  # a prompt's words may change
                return None
            self._heard += text[: end or len(text)]
            return bool(end), end or len(text)

        what = f"prompt {quoted(self._dialogue.prompt)}" if self._dialogue.prompt else "prompt"
        self._prompted = self._running.read(find, deadline, what)

    def _ask(self, position: Position, limits: Limits, deadline: float) -> str:
        if position.stones:
            self._running.send(self._dialogue.typed((position.history or moves_in(position.x))[-1]))

        def find(text: str) -> tuple[str, int] | None:
            if found := self._find_move(text, position):
                self._heard = text[: found[1]]
            elif self._prompted and self._prompts_again(text):
                raise evidence.missing_move(text, position)
            return found

        try:
            return self._running.read(find, deadline, "move")
        except ForfeitError as error:
            text = self._running.unread
            waits = self._running.is_reading() or self._prompts_again(text, overdue=True)
            if isinstance(error, LateError) and waits:
                error = evidence.missing_move(text, position)
            raise self._claim(position) or error from None

    def _find_move(self, text: str, position: Position) -> tuple[str, int] | None:
        """The move from where the dialogue has it, or from elsewhere once it has said all."""
        terminal, pattern = self._running, self._dialogue.move
        ended = terminal.exit_code is not None
        if pattern != FROM_BOARD and (said := evidence.announcement(text, pattern)):
            rest = text[said[1] :]
            legible = evidence.as_move(said[0], position.rules) is not None
            whole = "\n" in rest or self._prompt_end(rest) or ended
            return said if whole or (legible and terminal.quiet > _SETTLED) else None
        stopped = terminal.quiet > _SETTLED and (terminal.is_reading() or _AGAIN.search(text))
        done = ended or stopped
        if (pattern == FROM_BOARD or done or self._ends_in_prompt(text)) and (
            shown := evidence.move_on_board(text, position)
        ):
            return str(shown[0]), shown[1]
        return evidence.move_in_words(text, position) if done or self._prompts_again(text) else None

    def _claim(self, position: Position) -> ForfeitError | None:
        """The forfeit of a program that has stopped playing because it holds the game over."""
        terminal = self._running
        stopped = terminal.exit_code == 0
        if terminal.exit_code is None:
            stopped = terminal.is_reading() or bool(_AGAIN.search(self._heard + terminal.unread))
            stopped = stopped and not self._ends_in_prompt(terminal.unread)
        return evidence.false_claim(self._heard + terminal.unread, position) if stopped else None

    def _prompt_end(self, text: str) -> int:
        match = self._dialogue.prompt and words(self._dialogue.prompt).search(text)
        return match.end() if match else 0

    def _ends_in_prompt(self, text: str) -> bool:
        """Whether the prompt is in the last lines of `text`."""
        return bool(self._prompt_end("\n".join(text.rstrip().split("\n")[-3:])))

    def _prompts_again(self, text: str, overdue: bool = False) -> bool:
        """Whether it surely waits at its prompt. One that thinks may have echoed like words."""
        terminal, line = self._running, text.rpartition("\n")[2]
        if not ((overdue or terminal.quiet > _SETTLED) and self._ends_in_prompt(text)):
            return False
        bare = (end := self._prompt_end(line)) > 0 and not re.search(r"\w", line[end:])
        return terminal.is_reading() or (bare and (overdue or terminal.quiet > _SILENT))

    def _waits(self) -> bool:
        quiet = self._running.quiet
        return quiet > _SILENT or (quiet > _SETTLED and self._running.is_reading())
