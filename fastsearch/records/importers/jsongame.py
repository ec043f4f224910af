"""One game of a results file, or any JSON object with `moves`, as a scoresheet."""

import io
import json
import os
from typing import Any

from ...core.errors import FastsearchError
from ..resultsfile import FORMAT, ResultsReader, RulingKind, is_results
from ..scoresheet import FIELD_NAMES, Scoresheet
from .sequence import write_moves
from .textline import TextLine

_MOST_CHARACTERS = 2000  # of one game's moves


def is_results_file(path: str) -> bool:
    """A pipe is not asked, since it can be read only once."""
    if not os.path.isfile(path := os.path.expanduser(path)):
        return False
    with open(path, "rb") as file:
        return is_results(file.read(100))


def stored_game_in(path: str, wanted: int | None) -> Scoresheet:
    """Game `wanted` of a results file of any size, as it stands after every later ruling."""
    with open(os.path.expanduser(path), "rb") as file:
        return _pick(ResultsReader(file), wanted)


def stored_game(text: str, wanted: int | None) -> Scoresheet:
    """The same from text, which may also be one object, or results without their first line."""
    data = text.lstrip().encode(errors="replace")
    if not is_results(data):
        try:
            game = json.loads(text)
        except (ValueError, RecursionError) as error:
            if not data.startswith(b'{"number"'):
                line = getattr(error, "lineno", 1)
                raise FastsearchError(f"line {line}: the JSON is malformed") from None
            data = json.dumps({"format": FORMAT, "version": 1}).encode() + b"\n" + data
        else:
            if wanted not in (None, game.get("number", 1)):
                raise FastsearchError(f"there is no game {wanted}")
            return _scoresheet(game)
    return _pick(ResultsReader(io.BytesIO(data)), wanted)


def _pick(results: ResultsReader, wanted: int | None) -> Scoresheet:
    if wanted is None and (count := len(results.offsets)) != 1:
        raise FastsearchError(f"it holds {count} games: add :N to its name to pick game N")
    number = min(results.offsets) if wanted is None else wanted
    if number in results.offsets:
        return _scoresheet(vars(results.game(number)))
    if number in results.withdrawn:
        raise FastsearchError(f"game {number} was withdrawn, and has not been played again")
    raise FastsearchError(f"there is no game {number}")


def _scoresheet(game: dict[str, Any]) -> Scoresheet:
    fields = {name: str(game[name]) for name in FIELD_NAMES if game.get(name)}
    if (listed := game.get("moves")) is None:
        raise FastsearchError("no moves found")
    moves = str(listed)
    if isinstance(listed, list):  # of cells, or of the objects that `review --json` prints
        moves = " ".join(str(m.get("move") if isinstance(m, dict) else m) for m in listed)
    if len(moves) > _MOST_CHARACTERS:
        raise FastsearchError(f"the moves take over {_MOST_CHARACTERS:,} characters")
    sheet, opening = Scoresheet("1", fields), str(game.get("opening", "-"))
    if "/" in moves and isinstance(game.get("played"), str):  # from an opening that is a board
        fields["start"], moves = opening, game["played"][:_MOST_CHARACTERS]
    elif "/" in moves.split(" ")[0]:
        fields["start"], moves = moves, ""
        sheet.notices.append("only the last board of this game was stored, without its moves")
    elif moves.startswith(opening) and opening != "-":
        fields["given moves"] = str(len(opening.split()))
    write_moves(sheet, [TextLine.read(1, moves)])
    if isinstance(listed, list) and len(listed) > len(sheet.moves):
        raise FastsearchError("an entry of the list of moves is not a cell such as b3")
    if ending := _ending(game):
        fields["ending"] = ending
    return sheet


def _ending(game: dict[str, Any]) -> str:
    """What decided the game, where its moves did not."""
    result, ruling, parts = str(game.get("result")), game.get("ruling"), []
    if game.get("forfeit"):
        loser = {"1-0": game.get("second"), "0-1": game.get("first")}.get(result)
        who = "the game was" if ruling or not loser else loser
        parts.append(f"{who} forfeited: {game['forfeit']}")
    if ruling:
        done = "was overruled to" if ruling == RulingKind.OVERRULED else "was entered by hand as"
        note = f": {game['note']}" if game.get("note") else ""
        parts.append(f"the result {done} {result}{note}")
    return "; ".join(parts)
