// Puzzles: wins, defences and one's own mistakes.

import { guarded, inTurn, page, playMoves, reveal, say, searcher, show, standing } from "./page.js";
import { giveHint } from "./play.js";
import { why } from "./why.js";
import { $, write } from "./widgets.js";

let ownSeen = 0;
let lastTry = {}; // its verdict, and its move if that was wrong

function shown() {
  const { puzzle, isLatest } = page.view;
  $("solving").hidden = !puzzle;
  if (!puzzle) return;
  const isOpen = !puzzle.solved && isLatest;
  write("task", puzzle.task);
  write("answer", lastTry.verdict?.join(" ") ?? "");
  $("answer").classList.toggle("wrong", Boolean(lastTry.wrong));
  $("puzzle-hint").disabled = $("solution").disabled = !isOpen;
  $("puzzle-why").hidden = !(isOpen && lastTry.wrong);
}

async function play(typed) {
  const { puzzle } = page.view;
  if (!puzzle || puzzle.solved) return playMoves(typed);
  lastTry = await searcher.run("solve", { ...standing(), typed });
  say("");
  show(lastTry, { isNew: true });
  reveal();
}

page.modes.puzzles = { shown, play };
page.events.addEventListener("opened", () => (lastTry = {}));

$("choosing").onsubmit = guarded(async (event) => {
  event.preventDefault();
  const [kind, length] = $("kind").value.split(" ");
  const asked = { ...standing(), kind, number: kind === "own" ? ownSeen : Number(length) };
  say("");
  $("next-puzzle").classList.add("busy");
  const view = await searcher.run("puzzle", asked).finally(() => $("next-puzzle").classList.remove("busy"));
  if (kind === "own") ownSeen++;
  await inTurn(() => show(view, { isNew: true }));
  reveal();
});
$("puzzle-hint").onclick = guarded(() => {
  $("answer").classList.remove("wrong");
  return giveHint("clue", "answer");
});
$("puzzle-why").onclick = () => why(lastTry.wrong, { spoilers: false });
$("solution").onclick = () => why();
