// A game against a player, with hints and take-backs.

import { ask, Refusal } from "./api.js";
import { guarded, inTurn, open, page, playMoves, remember, say, searcher, show, visit } from "./page.js";
import { follow, gameAt, newStudy } from "./study.js";
import { $, drawBoard, make, write } from "./widgets.js";

const PERSON = "human"; // as game files name a person
const HINT_SECONDS = 1;
let hint = null;
let keeping = Promise.resolve();

export function seatPlayers(players) {
  const title = (name) => name.replace(/^level/, "Level ").replace(/^[a-z]+$/, (w) => w[0].toUpperCase() + w.slice(1));
  $("opponent").replaceChildren(...players.map((name) => make("option", { value: name }, title(name))));
}

/** Start a game in which the person has the side `person`: "first" or "second". */
export function startGame(game, person, opponent = $("opponent").value, remark = "") {
  const names = { first: opponent, second: opponent, [person]: PERSON };
  // The moves of another's game are an opening that the person did not choose.
  const given = game[person] === PERSON ? game.given : game.moves.length;
  const study = newStudy({ ...game, ...names, given, ending: "" });
  study.mode = "play";
  study.match = { person, opponent, remark, begun: study.node, kept: "", previous: null };
  return open(study);
}

/** The idea first, and the move on asking again. `fields` and `id` serve puzzles too. */
export async function giveHint(id, fields = {}) {
  if (hint) {
    drawBoard(hint.board);
    return write(id, `Hint: ${hint.answer}`);
  }
  write(id, "Looking for a hint", true);
  hint = await searcher.run("hint", { game: gameAt(page.study), seconds: HINT_SECONDS, ...fields });
  write(id, `Hint: ${hint.idea} Ask again for the move.`);
}

/** Save the game among the past ones, once the person has moved in it. */
function keep(study) {
  const [{ match }, game] = [study, gameAt(study)];
  keeping = keeping.then(guarded(async () => {
    ({ kept: match.kept } = await ask("keep", { game, kept: match.kept, previous: match.previous }));
    match.previous = game;
    remember();
  }));
}

async function shown() {
  const { study, view } = page;
  const { match, node } = study;
  $("playing").hidden = !match;
  if (!match) return;
  // While the person looks through earlier moves, the opponent waits.
  const isDue = !view.over && !view.personsTurn && (node === match.moved || !node.children.length);
  $("hint").disabled = view.over || !view.personsTurn;
  $("resign").disabled = view.over;
  write("play-hint", node === match.begun ? match.remark : "");
  if (view.over) {
    const won = view.winner === match.person;
    return write("play-words", won ? "You win!" : view.winner || node.ending ? `${match.opponent} wins` : "A draw");
  }
  if (view.personsTurn) return write("play-words", `Your move: you are ${view.letters[match.person]}`);
  write("play-words", isDue ? `${match.opponent} is thinking` : "Go forward for the reply", isDue);
  if (!isDue) return;
  const seconds = $("seconds").validity.valid ? Number($("seconds").value) : 1;
  const { move } = await searcher.run("reply", { game: gameAt(study), seconds }).catch((error) => {
    if (error instanceof Refusal) write("play-words", `${match.opponent} cannot go on`);
    throw error;
  });
  inTurn(async () => {
    if (page.study !== study || study.node !== node) return;
    study.node = follow(node, [move], true);
    match.moved = null;
    await show();
    if (match.previous) keep(study);
  });
}

async function play(typed) {
  const { study, view } = page;
  if (!study.match) return playMoves(typed);
  if (view.over) throw new Refusal("The game is over: take a move back, or start another");
  if (!view.personsTurn) throw new Refusal("It is not your turn");
  const game = gameAt(study);
  const after = await ask("view", { game, typed });
  if (after.game.moves.length > game.moves.length + 1) throw new Refusal("Type one move at a time");
  study.settings.given = Math.min(game.given, game.moves.length);
  study.node = study.match.moved = follow(study.root, after.game.moves, true);
  keep(study);
  say("");
  await show({ isNew: true, view: after });
}

page.modes.play = { shown, play };
page.events.addEventListener("shown", () => (hint = null));

$("seating").onsubmit = (event) => {
  event.preventDefault();
  const isNew = event.submitter?.value !== "here";
  inTurn(() => {
    if (isNew) return startGame({ rules: page.study.settings.rules, moves: [] }, $("person").value);
    const game = gameAt(page.study);
    const person = ["first", "second"].find((side) => game[side] === PERSON);
    if (page.view.winner) throw new Refusal("This game is over: go back a move or more first");
    return startGame(game, person ?? page.view.side);
  });
};
$("hint").onclick = guarded(() => giveHint("play-hint"));
$("undo").onclick = () => inTurn(async () => {
  const { study } = page;
  const { game } = await ask("undo", { game: gameAt(study) });
  study.node.ending = "";
  await visit(follow(study.root, game.moves), true);
});
$("resign").onclick = () => inTurn(async () => {
  const { study } = page;
  const view = await ask("resign", { game: gameAt(study) });
  study.node.ending = view.game.ending;
  keep(study);
  await show({ view });
});
