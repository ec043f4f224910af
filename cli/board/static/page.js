// What every part of the page shares: the study on the board, and going about in it.

import { ask, ping, Refusal, Searcher } from "./api.js";
import { addressOf, follow, gameAt, path, studyAt } from "./study.js";
import { $, drawBoard, drawMoves, write } from "./widgets.js";

/** `view` is the server's word on the current node. Each mode has `shown` and may have `play`. */
export const page = { study: null, view: null, modes: {}, events: new EventTarget() };
export const searcher = new Searcher("board");
const studies = new Map(); // by id, so that Back finds the variations that were added since
let showings = 0;
let queue = Promise.resolve();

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
      else if (error.name !== "AbortError" && (await ping())) throw error;
    }
  };
}

/** Run `action` after all earlier ones, so that quick clicks and keys keep their order. */
export function inTurn(action) {
  return (queue = queue.then(guarded(action)).catch(reportError));
}

export function remember(isNew = false) {
  try {
    history[isNew ? "pushState" : "replaceState"](page.study, "", addressOf(page.study));
  } catch {
    // Safari refuses over ten changes a second. The next one makes up for it.
  }
}

/** Draw the current node. The old search stops now, and the mode starts what it needs. */
export async function show({ isNew = false, view = null } = {}) {
  const { study } = page;
  const showing = ++showings;
  searcher.stop();
  for (const node of path(study.node)) node.parent.taken = node;
  studies.set(study.id, study);
  remember(isNew);
  view ??= await ask("view", { game: gameAt(study) });
  if (showing !== showings) return;
  page.view = view;
  drawBoard(view.board);
  drawMoves(study, view.setUp, goTo);
  drawHeading(study, view);
  for (const tab of $("tabs").children) {
    const chosen = tab.dataset.mode === study.mode;
    tab.setAttribute("aria-selected", chosen);
    tab.tabIndex = chosen ? 0 : -1;
    $(tab.dataset.mode).hidden = !chosen;
  }
  page.events.dispatchEvent(new Event("shown"));
  guarded(page.modes[study.mode].shown)();
}

function drawHeading({ settings, node }, view) {
  write("status", view.status);
  write("rules", view.rules.words);
  write("spoken", `${node.move ?? "The start"}. ${view.status}.`);
  $("stone").className = view.side;
  // The marks around a name keep one that runs right to left from turning the line round.
  const named = (side) => `\u2068${settings[side] || "?"}\u2069 (${view.letters[side]})`;
  write("names", settings.first || settings.second ? `${named("first")} – ${named("second")}` : "");
  document.title = `${view.game.moves.slice(-6).join(" ") || "Board"} · fastsearch`;
}

export function goTo(node, isNew = false) {
  return inTurn(() => visit(node, isNew));
}

export function visit(node, isNew = false) {
  say("");
  page.study.node = node;
  return show({ isNew });
}

/** Put another study on the board, if the server can read all of it. */
export async function open(study, isNew = true) {
  const view = await ask("view", { game: gameAt(study) });
  page.study = study;
  say("");
  await show({ isNew, view });
}

/** Play typed moves from the current node, as a variation if it has a move already. */
export async function playMoves(typed) {
  const { study } = page;
  const view = await ask("view", { game: { ...gameAt(study), ending: "" }, typed });
  study.node = follow(study.root, view.game.moves);
  say("");
  await show({ isNew: true, view: study.node.ending ? null : view });
}

/** The study of the browser's current entry: after a reload, Back, or a link. */
export function studyOfEntry() {
  const stored = history.state;
  if (!stored) return studyAt(location.hash);
  const study = studies.get(stored.id) ?? stored;
  study.node = follow(study.root, gameAt(stored).moves);
  study.mode = stored.mode;
  return study;
}
