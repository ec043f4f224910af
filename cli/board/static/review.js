// A line reviewed: a graph of the value, and the mistakes, each of which can be tried again.

import { Searcher } from "./api.js";
import { goTo, guarded, inTurn, page, remember } from "./page.js";
import { startGame } from "./play.js";
import { gameAt, lineEnd, path } from "./study.js";
import { why } from "./why.js";
import { $, button, drawGraph, drawMoves, make, moveNumber, refill, write } from "./widgets.js";

const SECONDS_A_MOVE = 1;
const reviewer = new Searcher("review"); // of its own, so that going through the game stops nothing
let underWay = null; // the study

export const review = guarded(async () => {
  const { study } = page;
  const end = lineEnd(study.node);
  const nodes = path(end).slice(study.settings.given);
  const asked = { game: gameAt(study, end), seconds: SECONDS_A_MOVE };
  const run = reviewer.run("review", asked, ({ done = nodes.length }) => ($("reviewing").value = done));
  underWay = study;
  Object.assign($("reviewing"), { max: nodes.length, value: 0 });
  draw();
  const found = await run.catch((error) => {
    if (error.name !== "AbortError") underWay = null;
    draw();
    throw error;
  });
  underWay = null;
  nodes.forEach((node, at) => (node.review = found.moves[at]));
  study.review = { nodes, outcome: found.outcome, start: found.start };
  remember();
  drawMoves(study, page.view.setUp, goTo);
  draw();
});

function mistake(node) {
  const { mark, comment, harm, side } = node.review;
  const { study, view } = page;
  const name = `${moveNumber(node, view.setUp)} ${node.move}${mark}`;
  const retry = () => startGame(gameAt(study, node.parent), side, "engine", `${harm} Find a better move.`);
  return make(
    "li",
    {},
    button(name, () => goTo(node), "plain"),
    make("span", { className: "quiet" }, `${view.letters[side]} ${comment}`),
    button("Why?", () => goTo(node).then(() => why(node.move)), "plain", `Why ${name}`),
    button("Retry", () => inTurn(retry), "plain", `Retry ${name}`),
  );
}

function draw() {
  const { study } = page;
  if (underWay && underWay !== study) {
    reviewer.stop();
    underWay = null;
  }
  const done = !underWay && study.review;
  $("review").disabled = path(lineEnd(study.node)).length <= study.settings.given;
  $("reviewed").hidden = !(underWay || done);
  $("reviewing").hidden = !underWay;
  $("graph").hidden = $("mistakes").hidden = !done;
  const { move, review: own } = study.node;
  write("comment", own ? `${move}${own.comment ? ` ${own.comment}` : ""}: ${own.point.words}.` : "");
  write("outcome", done ? done.outcome : "");
  if (!done) return;
  const { nodes } = done;
  const points = nodes.map((node) => ({ ...node.review.point, node }));
  drawGraph([{ ...done.start, node: nodes[0].parent }, ...points], study.node, goTo);
  refill($("mistakes"), nodes.filter((node) => node.review.mark).map(mistake));
}

page.events.addEventListener("shown", draw);
$("review").onclick = review;
