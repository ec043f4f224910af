// A line reviewed: a graph of the value, and the mistakes, each of which can be tried again.

import { Searcher } from "./api.js";
import { drawLines, goTo, guarded, inTurn, page, reviewOf, standing } from "./page.js";
import { startGame } from "./play.js";
import { movesTo, placeAfter } from "./study.js";
import { why } from "./why.js";
import { $, button, drawGraph, make, moveNumber, refill, write } from "./widgets.js";

const reviewer = new Searcher("review"); // of its own, so that going through the game stops nothing
let isUnderWay = false;

export const review = guarded(async () => {
  const { moves, given } = page.view.place.line;
  const count = moves.length - given;
  const run = reviewer.run("review", standing(), ({ done = count }) => ($("reviewing").value = done));
  isUnderWay = true;
  Object.assign($("reviewing"), { max: count, value: 0 });
  draw();
  const found = await run.catch((error) => {
    if (error.name !== "AbortError") isUnderWay = false;
    draw();
    throw error;
  });
  const { study } = page.view.place;
  await inTurn(() => {
    isUnderWay = false;
    if (page.view.place.study === study) page.view.review = found.review;
    drawLines();
    draw();
  });
});

function mistake({ moves, mark, comment, retry, side, letter }) {
  const name = `${moveNumber(moves, page.view.setUp)} ${moves.at(-1)}${mark}`;
  const again = () => startGame(placeAfter(page.view.place, moves.slice(0, -1)), { person: side, opponent: "engine", remark: retry });
  return make(
    "li",
    {},
    button(name, () => goTo(moves), "plain"),
    make("span", { className: "quiet" }, `${letter}: ${comment}`),
    button("Why?", () => goTo(moves).then(() => why(moves.at(-1))), "plain", `Why ${name}`),
    button("Retry", () => inTurn(again), "plain", `Retry ${name}`),
  );
}

function draw() {
  const { place } = page.view;
  const done = !isUnderWay && page.view.review;
  const here = movesTo(place);
  const own = reviewOf(here);
  $("review").disabled = place.line.moves.length <= place.line.given;
  $("reviewed").hidden = !(isUnderWay || done);
  $("reviewing").hidden = !isUnderWay;
  $("graph").hidden = $("mistakes").hidden = !done;
  write("comment", own ? `${here.at(-1)}: ${[own.comment, own.point.words].filter(Boolean).join("; now ")}.` : "");
  write("outcome", done ? done.outcome : "");
  if (!done) return;
  const reviewed = done.moves.map((each, at) => ({ ...each, moves: done.line.slice(0, done.given + at + 1) }));
  const points = reviewed.map(({ point, moves, mark }) => ({ ...point, moves, mark }));
  drawGraph([{ ...done.start, moves: done.line.slice(0, done.given) }, ...points], here, goTo);
  refill($("mistakes"), reviewed.filter((each) => each.retry).map(mistake));
}

page.events.addEventListener("opened", () => {
  reviewer.stop();
  isUnderWay = false;
});
page.events.addEventListener("shown", draw);
$("review").onclick = () => inTurn(() => void review());
