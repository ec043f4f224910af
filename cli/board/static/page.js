// What every part of the page shares: the server's view of the study, and going about in it.

import { ask, ping, Refusal, Searcher, Unanswered } from "./api.js";
import { addressOf, beginsWith, movesTo, placeAfter } from "./study.js";
import { $, drawBoard, drawMoves, write } from "./widgets.js";

/** `mode` names the chosen tab. Each of `modes` has `shown`, and may have `play`. */
export const page = { view: null, mode: "analyze", modes: {}, events: new EventTarget() };
export const searcher = new Searcher("board");
let queue = Promise.resolve();
let travels = 0; // by Back and Forward
let travelsAtTurn = 0;

export function say(text, isNotice = false) {
  write("message", text);
  $("message").classList.toggle("notice", isNotice);
}

/** Wrap what a person sets off, so that a refusal is told and a replaced search is not. */
export function guarded(action, tell = say) {
  return async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      if (error instanceof Refusal) tell(error.message.replace(/\.?$/, "."));
      else if (error instanceof Unanswered) {
        if (await ping()) tell(`${error.message}. Try again.`); // else the page says that it has gone
      } else if (error.name !== "AbortError") throw error;
    }
  };
}

/** Run `action` after all earlier ones, so that quick clicks and keys keep their order. */
export function inTurn(action) {
  const travelsWhenAsked = travels;
  const turn = () => {
    travelsAtTurn = travelsWhenAsked;
    return action();
  };
  return (queue = queue.then(guarded(turn)).catch(reportError));
}

addEventListener("popstate", () => travels++);

function writeAddress(isNew) {
  if (travels !== travelsAtTurn) return; // the entry is by now that of another place
  const address = location.pathname + addressOf(page.view.place);
  try {
    history[isNew && address !== location.pathname + location.hash ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Safari refuses over ten changes a second. The next one makes up for it.
  }
}

/** What each request says of this tab. */
export function standing() {
  return { place: page.view?.place, seen: page.view?.lines[0] };
}

/** Ask the server for a change or for another place, and show its answer. */
export async function act(action, fields = {}, { isNew = true, mode = null } = {}) {
  const view = await ask(action, { ...standing(), ...fields });
  say(view.notice, true);
  show(view, { isNew, mode });
}

/** A study opens with what is still to be done in it. */
export function modeFor({ game, puzzle }) {
  if (game && !game.over) return "play";
  return puzzle && !puzzle.solved ? "puzzles" : "analyze";
}

/** Draw a view. The old search stops now, and the mode starts what it needs. */
export function show(view = page.view, { isNew = false, mode = null } = {}) {
  const isOther = view.place.study !== page.view?.place.study;
  searcher.stop();
  page.view = view;
  page.mode = mode ?? (isOther ? modeFor(view) : page.mode);
  writeAddress(isNew);
  drawBoard(view.board);
  drawLines();
  drawHeading(view);
  for (const tab of $("tabs").children) {
    const chosen = tab.dataset.mode === page.mode;
    tab.setAttribute("aria-selected", chosen);
    tab.tabIndex = chosen ? 0 : -1;
  }
  for (const name of Object.keys(page.modes)) $(name).hidden = name !== page.mode;
  if (isOther) page.events.dispatchEvent(new Event("opened"));
  page.events.dispatchEvent(new Event("shown"));
  guarded(page.modes[page.mode].shown)();
}

/** What the study's review says of the last of `moves`. */
export function reviewOf(moves) {
  const { review } = page.view;
  return review && beginsWith(review.line, moves) ? review.moves[moves.length - 1 - review.given] : undefined;
}

export function drawLines() {
  const { lines, place, setUp } = page.view;
  drawMoves(lines, movesTo(place), setUp, (moves) => reviewOf(moves)?.mark ?? "", goTo);
}

function drawHeading(view) {
  const { line } = view.place;
  const moves = movesTo(view.place);
  write("status", view.status);
  write("rules", view.rules.name);
  write("goal", view.rules.goal);
  write("spoken", `${moves.at(-1) ?? "The start"}. ${view.status}.`);
  $("stone").className = view.side;
  // The marks around a name keep one that runs right to left from turning the line round.
  const named = (side) => `\u2068${line[side] || "?"}\u2069 (${view.letters[side]})`;
  write("names", line.first || line.second ? `${named("first")} – ${named("second")}` : "");
  document.title = `${moves.slice(-6).join(" ") || "Board"} · fastsearch`;
}

/** Bring the board and the first card into the window, where a person has scrolled from them. */
export function reveal() {
  document.querySelector("main").scrollIntoView({ block: "start" });
}

export function goTo(moves) {
  return inTurn(() => visit(moves));
}

export function visit(moves) {
  return act("view", { place: placeAfter(page.view.place, moves) }, { isNew: false });
}

/** Play typed moves for either side, as a variation if there is a move already. */
export function playMoves(typed) {
  return act("extend", { typed });
}

/** Show what another tab, or the terminal, has done to the study. */
export async function catchUp() {
  const old = page.view;
  const view = await ask("view", standing());
  if (JSON.stringify([view.lines, view.game]) === JSON.stringify([old.lines, old.game])) return;
  const place = old.isLatest && view.isPlayed ? placeAfter(view.place, view.lines[0]) : view.place;
  await act("view", { place }, { isNew: false });
}
