// Setting up a position, by placing stones freely.

import { ask } from "./api.js";
import { act, inTurn, page, reveal, say, show, standing } from "./page.js";
import { $, drawBoard, write } from "./widgets.js";

const form = $("setup");
let stones = {}; // the letter on each cell
let line = null; // that begins with them, if they are a position

async function arrange(wanted = stones) {
  const found = await ask("arrange", { ...standing(), stones: wanted, mover: form.elements.mover.value });
  ({ line } = found);
  stones = wanted;
  say("");
  drawBoard(found.board);
  write("status", "Setting up");
  write("setup-words", found.words);
  $("setup-done").disabled = !line;
  const letters = Object.values(stones);
  $("setup-mover").hidden = 2 * letters.filter((letter) => letter === "X").length !== letters.length;
}

/** Each cell gets the chosen stone, or loses it if it has it. */
function play(typed) {
  const [wanted, letter] = [{ ...stones }, form.elements.stone.value];
  for (const cell of typed.toLowerCase().split(/[\s,]+/)) {
    if (wanted[cell] === letter) delete wanted[cell];
    else wanted[cell] = letter;
  }
  return arrange(wanted);
}

page.modes.setup = { shown: () => void inTurn(arrange), play };

$("set-up").onclick = () => inTurn(() => {
  const { view } = page;
  stones = view.stones;
  form.elements.mover.value = view.letters[view.side];
  show(view, { mode: "setup" });
  reveal();
});
form.elements.mover.onchange = () => inTurn(arrange);
$("setup-clear").onclick = () => inTurn(() => arrange({}));
$("setup-cancel").onclick = () => inTurn(() => show(page.view, { mode: "analyze" }));
form.onsubmit = (event) => {
  event.preventDefault();
  inTurn(() => line && act("view", { place: { line } }));
};
