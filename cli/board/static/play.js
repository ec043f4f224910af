// A game against a player, with hints and take-backs.

import { Refusal } from "./api.js";
import { act, guarded, inTurn, page, playMoves, reveal, searcher, show, standing } from "./page.js";
import { $, drawBoard, make, write } from "./widgets.js";

const IN_PLAY = { mode: "play" };
let hint = null;

export function seatPlayers(players) {
  const title = (name) => name.replace(/^level/, "Level ").replace(/^[a-z]+$/, (w) => w[0].toUpperCase() + w.slice(1));
  $("opponent").replaceChildren(...players.map((name) => make("option", { value: name }, title(name))));
}

function seconds() {
  return $("seconds").validity.valid ? Number($("seconds").value) : undefined;
}

/** Start a game from `place`, against the chosen opponent unless `fields` name another. */
export async function startGame(place, fields = {}) {
  await act("begin", { place, opponent: $("opponent").value, seconds: seconds(), ...fields }, IN_PLAY);
  reveal();
}

/** The idea first, and the move on asking again. It is written into the element `id`. */
export async function giveHint(action, id) {
  if (hint) {
    drawBoard(hint.board);
    return write(id, `Hint: ${hint.answer}`);
  }
  write(id, "Looking for a hint", true);
  hint = await searcher.run(action, standing());
  write(id, `Hint: ${hint.idea} Ask again for the move.`);
}

async function shown() {
  const { view } = page;
  const { game } = view;
  $("playing").hidden = !game;
  if (!game) return;
  // While the person looks through earlier moves, the opponent waits.
  const isDue = game.isDue && view.isLatest;
  $("hint").disabled = view.over || isDue;
  $("resign").disabled = game.over;
  $("dead").hidden = !game.isDead;
  write("play-hint", game.remark);
  write("play-words", game.words, isDue);
  if (!isDue) return;
  const replied = await searcher.run("reply", standing()).catch((error) => {
    if (error instanceof Refusal) write("play-words", `${game.opponent} cannot go on`);
    throw error;
  });
  inTurn(() => page.view === view && show(replied));
}

function play(typed) {
  return page.view.game ? act("move", { typed }, IN_PLAY) : playMoves(typed);
}

page.modes.play = { shown, play };
page.events.addEventListener("shown", () => (hint = null));
page.events.addEventListener("opened", () => {
  const { game, place: { line } } = page.view;
  const known = [...$("opponent").options].map((option) => option.value);
  const opponent = [line.first, line.second].find((name) => known.includes(name));
  if (opponent) $("opponent").value = opponent;
  if (game) [$("seconds").value, $("person").value] = [game.seconds, game.person];
});

$("seating").onsubmit = (event) => {
  event.preventDefault();
  inTurn(() => {
    const { place } = page.view;
    if (event.submitter?.value === "here") return startGame(place);
    return startGame({ line: { rules: place.line.rules } }, { person: $("person").value });
  });
};
$("seconds").onchange = () => inTurn(() => {
  const { game } = page.view;
  if (game && !game.over && seconds()) return act("clock", { seconds: seconds() }, { isNew: false });
});
$("hint").onclick = guarded(() => giveHint("hint", "play-hint"));
for (const action of ["undo", "resign", "draw"]) $(action).onclick = () => inTurn(() => act(action, {}, IN_PLAY));
