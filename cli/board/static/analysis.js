// The value of every cell, as it is proven.

import { guarded, inTurn, page, playMoves, searcher, show, standing } from "./page.js";
import { movesTo } from "./study.js";
import { why } from "./why.js";
import { $, button, drawBoard, make, refill, write } from "./widgets.js";

const FIRST_SECONDS = 20;
const COMPILING_MS = 3000;
const found = new Map(); // by the moves: the last analysis, and the seconds of a search that ended
const movesNow = () => movesTo(page.view.place).join(" ");

function draw(analysis, busy) {
  drawBoard(analysis.board);
  write("headline", analysis.headline);
  write("progress", analysis.progress, busy);
  $("longer").hidden = busy || analysis.exact;
  const item = ({ move, mark, reason }) => make(
    "li",
    {},
    button(move, () => inTurn(() => playMoves(move)), "", `Play ${move}`),
    make("b", { className: `chip ${mark.style}` }, mark.text),
    make("span", { className: "quiet", title: reason }, reason),
    button("Why?", () => why(move), "plain", `Why ${move}?`),
  );
  const key = JSON.stringify(analysis.best); // unchanged buttons stay, or a click could be lost
  if ($("best").dataset.key !== key) refill($("best"), analysis.best.map(item));
  $("best").dataset.key = key;
}

async function analyze(seconds = FIRST_SECONDS) {
  const [{ view }, moves] = [page, movesNow()];
  const wanted = $("values").checked && !view.over;
  $("analysis").hidden = !wanted;
  if (!wanted) return write("headline", view.over ? "The game is over" : "Values are hidden");
  const known = found.get(moves);
  if (known) {
    const isDone = known.analysis.exact || known.seconds >= seconds;
    draw(known.analysis, !isDone);
    if (isDone) return;
  } else {
    write("headline", "Searching");
    write("progress", "", true);
    $("best").replaceChildren();
    $("best").dataset.key = "";
    $("longer").hidden = true;
  }
  if (document.hidden) return; // a tab that nobody sees leaves the processor to the others
  const slow = () => found.has(moves) || write("progress", "A new kind of board is compiled once", true);
  const timer = setTimeout(slow, COMPILING_MS);
  const analysis = await searcher
    .run("analyze", { ...standing(), seconds }, (analysis) => {
      found.set(moves, { analysis, seconds: 0 });
      draw(analysis, true);
    })
    .finally(() => clearTimeout(timer));
  found.set(moves, { analysis, seconds });
  draw(analysis, false);
}

page.modes.analyze = { shown: analyze };
page.events.addEventListener("opened", () => found.clear());

$("values").checked = sessionStorage.values !== "hidden";
$("values").onchange = () => {
  sessionStorage.values = $("values").checked ? "shown" : "hidden";
  inTurn(() => show());
};
$("longer").onclick = guarded(() => analyze(Math.min(4 * found.get(movesNow()).seconds, 3600)));
document.addEventListener("visibilitychange", () => {
  if (page.view && page.mode === "analyze" && $("why").hidden) inTurn(() => show());
});
