// A reason, drawn on the board step by step.

import { guarded, inTurn, page, reveal, say, searcher, show, standing } from "./page.js";
import { movesTo } from "./study.js";
import { $, drawBoard, make, write } from "./widgets.js";

const FIRST_SECONDS = 4;
let story = null; // its frames, the one shown, and what was asked

/** Explain the position, or a move that may have been played. */
export function why(typed = "", fields = {}) {
  return inTurn(() => void explain({ ...standing(), typed, seconds: FIRST_SECONDS, ...fields }));
}

const explain = guarded(
  async (asked) => {
    say("");
    story = { frames: [], at: 0, asked, complete: true };
    setOpen(true);
    draw();
    reveal();
    Object.assign(story, await searcher.run("explain", asked));
    draw();
    $(story.frames.length > 1 ? "why-next" : "why-close").focus({ preventScroll: true });
  },
  (refusal) => closeWhy().then(() => say(refusal)),
);

function setOpen(isOpen) {
  const hadFocus = $("why").contains(document.activeElement);
  $("why").hidden = !isOpen;
  $("modes").hidden = isOpen;
  document.body.classList.toggle("explaining", isOpen);
  if (hadFocus && !isOpen) $("why-position").focus({ preventScroll: true });
}

function draw() {
  const { frames, at, complete } = story;
  const frame = frames[at];
  const waiting = make("p", { className: "busy" }, "Working out the reason");
  $("why-words").replaceChildren(...(frame?.words.map((text) => make("p", {}, text)) ?? [waiting]));
  write("why-count", frames.length > 1 ? `${at + 1}/${frames.length}` : "");
  $("why-back").hidden = $("why-next").hidden = frames.length < 2;
  $("why-back").disabled = at === 0;
  $("why-next").disabled = at >= frames.length - 1;
  $("why-longer").hidden = complete;
  if (!frame) return;
  drawBoard(frame.board);
  write("status", frame.status);
  $("stone").className = frame.side;
}

export function stepWhy(steps) {
  story.at = Math.max(0, Math.min(story.at + steps, story.frames.length - 1));
  draw();
  reveal();
}

export function closeWhy() {
  return inTurn(() => show());
}

page.events.addEventListener("shown", () => {
  setOpen(false);
  const move = movesTo(page.view.place).at(-1);
  $("why-move").hidden = !move;
  write("why-move", `Why ${move}?`);
});
$("why-position").onclick = () => why();
$("why-move").onclick = () => why(movesTo(page.view.place).at(-1));
$("why-back").onclick = () => stepWhy(-1);
$("why-next").onclick = () => stepWhy(1);
$("why-close").onclick = closeWhy;
$("why-longer").onclick = () => explain({ ...story.asked, seconds: Math.min(4 * story.asked.seconds, 3600) });
