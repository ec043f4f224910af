// Starting the page, and its mouse and keys.

import "./analysis.js";
import "./puzzles.js";
import "./setup.js";
import { ask, ping, post, Refusal, server } from "./api.js";
import { offer, openGame } from "./files.js";
import { act, catchUp, guarded, inTurn, page, playMoves, say, show, visit } from "./page.js";
import { seatPlayers } from "./play.js";
import { alternatives, beginsWith, movesTo, placeAt } from "./study.js";
import { closeWhy, stepWhy, why } from "./why.js";
import { $, walkGrid, write } from "./widgets.js";

const CATCH_UP_MS = 2000;
const isExplaining = () => !$("why").hidden;

function play(typed) {
  return inTurn(() => (page.modes[page.mode].play ?? playMoves)(typed));
}

/** The moves to another variation of the last move. */
function sibling({ lines, place }, step) {
  const [all, moves] = [alternatives(lines, place), movesTo(place)];
  return all.length ? moves.with(-1, all.at((all.indexOf(moves.at(-1)) + step) % all.length)) : moves;
}

// For each key: the moves to where it leads, and how far it goes through a reason.
const KEYS = {
  ArrowLeft: [({ place }) => movesTo(place).slice(0, -1), -1],
  ArrowRight: [({ place }) => place.line.moves.slice(0, place.at + 1), 1],
  Home: [() => [], -Infinity],
  End: [({ place }) => place.line.moves, Infinity],
  ArrowUp: [(view) => sibling(view, -1), 0],
  ArrowDown: [(view) => sibling(view, 1), 0],
};

function go(key) {
  const [target, steps] = KEYS[key];
  if (isExplaining()) return stepWhy(steps);
  inTurn(() => {
    const moves = target(page.view);
    if (`${moves}` !== `${movesTo(page.view.place)}`) return visit(moves);
  });
}

addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!page.view || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape" && isExplaining()) return closeWhy();
  const isTyping = target === $("typed") ? target.value : target.matches("select, [type=number]");
  const key = { "[": "ArrowLeft", "]": "ArrowRight" }[event.key] ?? event.key;
  if (isTyping) return;
  if (key === "ArrowUp" || key === "ArrowDown") {
    if (alternatives(page.view.lines, page.view.place).length < 2) return; // they scroll the page
  }
  if (key in KEYS) {
    event.preventDefault();
    go(key);
  } else if (/^[a-z]$/i.test(key)) {
    $("typed").focus();
  }
});
for (const each of $("steps").children) each.onclick = () => go(each.dataset.go);

$("grid").onkeydown = walkGrid;
$("grid").onmousedown = (event) => {
  event.preventDefault(); // after a click, the arrow keys still go through the moves
  document.activeElement.blur();
};
$("grid").onclick = $("grid").oncontextmenu = (event) => {
  const { name } = event.target;
  if (!name) return;
  event.preventDefault();
  if (event.shiftKey || event.type === "contextmenu") why(name);
  else if (isExplaining()) closeWhy();
  else play(name);
};
$("typing").onsubmit = (event) => {
  event.preventDefault();
  const typed = $("typed").value.trim();
  const asksWhy = typed.match(/^why\b\s*(.*?)\??$/i);
  if (typed && !asksWhy && isExplaining()) {
    // The reason may show another position, so the person first sees where the move would go.
    return closeWhy().then(() => say(`Back on your board. Press Enter to play ${typed} here.`, true));
  }
  $("typed").value = "";
  if (asksWhy) why(asksWhy[1]);
  else if (typed) play(typed);
};

page.events.addEventListener("shown", () => {
  const { lines, place, isPlayed, canRestore } = page.view;
  const moves = movesTo(place);
  const isMain = beginsWith(lines[0], moves);
  $("promote").hidden = isMain || isPlayed;
  $("delete").hidden = !moves.length || (isMain && isPlayed);
  $("restore").hidden = !canRestore;
  write("delete", `Delete from ${moves.at(-1)}`);
});
for (const action of ["promote", "delete", "restore"]) $(action).onclick = () => inTurn(() => act(action));

function chooseMode(tab) {
  inTurn(() => {
    say("");
    show(page.view, { mode: tab.dataset.mode });
  });
}

$("tabs").onclick = ({ target }) => void (target.dataset.mode && chooseMode(target));
$("tabs").onmousedown = $("grid").onmousedown;
$("tabs").onkeydown = (event) => {
  const tabs = [...$("tabs").children];
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const tab = tabs.at((tabs.indexOf(event.target) + step) % tabs.length);
  tab.focus();
  chooseMode(tab);
};

function useRules(rules) {
  const use = async () => {
    await act("view", { place: { line: { rules } } });
    $("sizing").close();
  };
  inTurn(guarded(use, (refusal) => write("size-error", refusal)));
}

$("new").onclick = () => useRules(page.view.place.line.rules);
$("help").onclick = () => $("keys").showModal();
$("rules").onclick = () => {
  for (const input of $("sizes").querySelectorAll("input")) {
    input[input.type === "checkbox" ? "checked" : "value"] = page.view.rules[input.name];
  }
  write("size-error", "");
  $("sizing").showModal();
};
$("sizing").onclick = ({ target }) => void (target.dataset.rules && useRules(target.dataset.rules));
$("sizes").onsubmit = (event) => {
  event.preventDefault();
  const { rows, columns, k, diagonals } = $("sizes").elements;
  useRules(`${rows.value}x${columns.value}:${k.value}${diagonals.checked ? "d" : ""}`);
};

/** Open what the address holds. One that is no game gives an empty board, and the reason. */
async function openAddress() {
  const place = placeAt(location.hash);
  try {
    // A game that is reloaded may have gone on meanwhile.
    await act(!page.view && place.at === null ? "latest" : "view", { place }, { isNew: false });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await act("view", { place: {} }, { isNew: false });
    say(`The address holds no game that can be read. ${error.message}.`);
  }
}

async function start() {
  history.replaceState(null, "", location.pathname + location.hash); // the cookie stands in for the token
  seatPlayers((await ask("players")).players);
  if (location.hash) return openAddress();
  const first = await ask("start");
  await openGame(first, { reviewed: Boolean(first.file), isNew: false });
  if (first.choices) offer(first.choices, first.file, async () => (await post("file")).blob());
}

let isLooking = false;

/** Another tab may have changed the study, and the server may have gone or come back. */
async function look() {
  if (isLooking) return;
  isLooking = true;
  const isFree = () => page.view && !isExplaining() && page.mode !== "setup";
  if ((await ping()) && !document.hidden) await inTurn(() => isFree() && catchUp());
  isLooking = false;
}

setInterval(look, CATCH_UP_MS);
addEventListener("focus", look);
addEventListener("popstate", () => inTurn(openAddress));
server.addEventListener("change", () => {
  for (const banner of document.querySelectorAll(".trouble")) banner.hidden = banner.id !== server.trouble;
  if (!server.trouble) inTurn(page.view ? openAddress : start);
});
inTurn(start);
