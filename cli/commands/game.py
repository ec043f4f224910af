"""One game of a person against the computer: the dialogue, and the commands at its prompts."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from time import perf_counter
from typing import TYPE_CHECKING

from fastsearch.errors import FastsearchError, quoted
from fastsearch.game.correction import before_move
from fastsearch.move import Move, plain
from fastsearch.players.base import Player
from fastsearch.players.registry import PLAYER_NAMES
from fastsearch.position import Position

from ..autosave import Autosave, command_line
from ..display.render import print_screen, search_speed, show_move, verdict
from ..display.terminal import ask, is_interactive, is_terminal, paint, parse_yes_or_no
from ..human import ANNOUNCEMENT, MOVE_PROMPT, parse_typed_move
from ..options import parse_seconds
from ..seats import Table, take_turn
from .game_state import GameState, parse_round

if TYPE_CHECKING:
    from .game_advice import Adviser

COMMANDS = {
    "hint": "suggest a move",
    "why": "explain the position; why CELL explains a move of yours",
    "analyze": "show the value of every move",
    "review": "show where the game was won and lost",
    "retry": "go back to your losing mistake; retry N goes to round N",
    "undo": "take back your last move",
    "redo": "replay what undo or retry took back",
    "fix N CELL": "change your move of round N, and keep all other moves",
    "board": "show the board again",
    "time S": "give the computer S seconds a move",
    "save FILE": "save the game; go on later with: fastsearch play --load FILE",
    "resign": "give up this game",
    "quit": "leave",
    "help": "show this list",
}
CLOSING_PROMPT = "Play again? (y/n, or review, retry, undo, save FILE, help): "
parse_time = partial(parse_seconds, most=30.0)


class Game:
    def __init__(
        self, table: Table, opponent: Player, state: GameState, seconds: float, autosave: Autosave
    ) -> None:
        self.seconds = seconds
        self._table, self._opponent, self._state, self._autosave = table, opponent, state, autosave
        self._remarks = ""  # to go below the next board
        self._another: bool | None = None

    def play(self) -> bool:
        """True if the person wants another game. Leaving early raises EOFError.

        The computer's clock starts now.
        """
        try:
            while self._another is None:
                self._round()
        except (EOFError, KeyboardInterrupt, FastsearchError):
            self._say_how_to_resume()
            raise
        if not self._another:
            self._say_how_to_resume()
        return self._another

    def _round(self) -> None:
        """Move if it is the computer's turn, show the board, and wait until it must change."""
        asked_at, state = perf_counter(), self._state
        if state.position.turn is not state.human and not state.is_over:
            self._autosave.save(state.record)
            self._computer_moves(asked_at)
        print_screen(state.position, state.human.other)
        print(f"{self._remarks}\n" if self._remarks else "", end="", flush=True)
        self._remarks = ""
        self._autosave.save(state.record)
        if state.is_over:
            winner = state.human.other if state.resigned else state.position.winner
            ending = {state.human: "You win!", state.human.other: "Computer wins!", None: "Draw!"}
            print(paint(ending[winner], bold=True), flush=True)
            if not is_interactive():
                self._another = False
                return
            print()
        while not ask(CLOSING_PROMPT if state.is_over else MOVE_PROMPT, self._obey):
            pass

    def _computer_moves(self, asked_at: float) -> None:
        state = self._state
        turn = take_turn(
            state.opponent_name, self._opponent, state.position, self.seconds, asked_at
        )
        state.play(turn.move)
        lines = [ANNOUNCEMENT + show_move(turn.move, self._table.rules)]
        if turn.figures:
            lines.append(turn.figures)
        if (info := turn.info) and is_terminal() and not state.is_over:
            figures = paint(f" (depth {info.depth}, {search_speed(info)})", dim=True)
            lines.append(verdict(info.value) + ("" if info.value.proven else figures))
        self._remarks += "\n".join([*lines, ""])

    def _obey(self, text: str) -> bool:
        """Carry out a move or a command. True if the board is to be shown again."""
        state = self._state
        word, rest = [*text.split(maxsplit=1), "", ""][:2]
        bare: dict[str, Callable[[], bool | None]] = {
            **dict.fromkeys(["help", "?"], self._help),
            **dict.fromkeys(["analyze", "analyse"], self._analyze),
            "hint": lambda: self._adviser.hint(self._unfinished(), self.seconds),
            "review": self._review,
            "undo": partial(_then_show, state.undo),
            "redo": partial(_then_show, state.redo),
            "board": lambda: True,
            "resign": self._resign,
        }
        with_words: dict[str, Callable[[str], bool | None]] = {
            "why": self._why,
            "retry": self._retry,
            "fix": self._fix,
            "time": self._time,
            "save": state.save,
        }
        if command := with_words.get(plain(word)):
            return bool(command(rest))
        if bare_command := bare.get(plain(text)):
            return bool(bare_command())
        if not state.is_over:
            state.play(parse_typed_move(text, state.position))
            return True
        with suppress(FastsearchError):
            self._another = parse_yes_or_no(text)
            return True
        raise FastsearchError(f"Please answer y or n, or type a command, not {quoted(text)}")

    @cached_property
    def _adviser(self) -> "Adviser":
        from .game_advice import Adviser

        return Adviser(self._table.engine, self._state.human)

    def _unfinished(self) -> Position:
        if self._state.is_over:
            raise FastsearchError("The game is over: type review, retry or undo")
        return self._state.position

    def _help(self) -> None:
        moves = "Type a row letter and a column digit, such as b3"
        print(f"{'Answer y or n' if self._state.is_over else moves}, or a command:")
        for command, meaning in COMMANDS.items():
            print(f"  {command:<12}{meaning}")

    def _analyze(self) -> None:
        self._adviser.analyze(self._unfinished(), self.seconds)

    def _why(self, cell: str) -> bool:
        """A cell that the person has played stands for that move, as the board was then."""
        position, move = self._state.position, None
        if cell:
            move = Move.parse(cell, position.rules)
            if move in position.history and position.stone_at(move) is self._state.human:
                round = position.history.index(move) // 2 + 1
                position = before_move(position, self._state.human, round)
        if position is self._state.position:
            position = self._unfinished()
        if cell:
            parse_typed_move(cell, position)
        if typed := self._adviser.why(position, move):
            return self._obey(typed)
        return is_interactive()  # the person has been looking at other boards

    def _review(self) -> bool:
        if typed := self._adviser.review(self._state.record, self.seconds):
            return self._obey(typed)
        return is_interactive() and not self._state.is_over

    def _retry(self, number: str) -> bool:
        state = self._state
        if number:
            position = before_move(state.position, state.human, round := parse_round(number))
            words = f"Back in round {round}."
        else:
            position, words = self._adviser.turning_point(state.position, self.seconds)
        self._remarks, self._autosave = f"{words}\n", Autosave()  # the first attempt is kept
        state.go_back(position)
        return True

    def _fix(self, typed: str) -> bool:
        self._remarks = f"{self._state.fix(typed)}\n"
        return True

    def _time(self, typed: str) -> None:
        self.seconds = parse_time(typed) if typed else self.seconds
        print(f"The computer has {self.seconds:g} s a move.")

    def _resign(self) -> bool:
        self._unfinished()
        self._state.resigned = True
        return True

    def _say_how_to_resume(self) -> None:
        if not self._autosave.is_current:
            return
        path, table, name = str(self._autosave.path), self._table, self._state.opponent_name
        if self._state.is_over:
            print(
                f"The game is saved. To review it:\n{command_line(['fastsearch', 'review', path])}"
            )
            return
        words = ["fastsearch", "play", "--load", path, "--time", f"{self.seconds:g}"]
        words += [] if name.strip().lower() in PLAYER_NAMES else ["--opponent", name]
        print(f"The game is saved. To go on with it:\n{command_line(words + table.flags)}")


def _then_show(change: Callable[[], None]) -> bool:
    change()
    return True
