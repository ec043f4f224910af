// Puzzles: wins, defences and one's own mistakes.

import { ask, Refusal } from "./api.js";
import { guarded, inTurn, open, page, playMoves, say, searcher, show } from "./page.js";
import { giveHint } from "./play.js";
import { follow, gameAt, newStudy } from "./study.js";
import { why } from "./why.js";
import { $, write } from "./widgets.js";

let ownSeen = 0;

function shown() {
  const { attempt, node } = page.study;
  $("solving").hidden = !attempt;
  if (!attempt) return;
  const isOpen = !attempt.solved && node === attempt.node;
  write("task", attempt.solved ? "Solved!" : attempt.task);
  write("answer", attempt.words);
  $("answer").classList.toggle("wrong", Boolean(attempt.wrong));
  $("puzzle-hint").disabled = $("solution").disabled = !isOpen;
  $("puzzle-why").hidden = !(isOpen && attempt.wrong);
}

async function play(typed) {
  const { study } = page;
  const { attempt } = study;
  if (!attempt || attempt.solved) return playMoves(typed);
  if (study.node !== attempt.node) throw new Refusal("Go to the last move first: the puzzle goes on from there");
  const game = gameAt(study);
  await ask("view", { game, typed }); // a move that is not legal is no wrong try
  const { moves, right, ...told } = await searcher.run("solve", { game, typed, puzzle: attempt.puzzle });
  study.node = follow(study.root, moves, true);
  Object.assign(attempt, told, { node: study.node, wrong: right ? "" : typed });
  say("");
  await show({ isNew: right });
}

page.modes.puzzles = { shown, play };

$("choosing").onsubmit = guarded(async (event) => {
  event.preventDefault();
  const [kind, length] = $("kind").value.split(" ");
  const asked = { game: { rules: page.study.settings.rules }, kind, number: kind === "own" ? ownSeen : Number(length) };
  say("");
  $("next-puzzle").classList.add("busy");
  const { game, puzzle, task } = await searcher.run("puzzle", asked).finally(() => $("next-puzzle").classList.remove("busy"));
  ownSeen += kind === "own";
  const study = newStudy(game);
  study.mode = "puzzles";
  study.attempt = { puzzle, task, node: study.node, words: "" };
  inTurn(() => open(study));
});
$("puzzle-hint").onclick = guarded(() => {
  $("answer").classList.remove("wrong");
  return giveHint("answer", { puzzle: page.study.attempt.puzzle });
});
$("puzzle-why").onclick = () => why(page.study.attempt.wrong, { puzzle: page.study.attempt.puzzle });
$("solution").onclick = () => why();
