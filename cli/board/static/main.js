// Starting the page, and its mouse and keys.

import "./analysis.js";
import "./puzzles.js";
import { ask, post, Refusal, server } from "./api.js";
import { offer, openGame } from "./files.js";
import { guarded, inTurn, open, page, playMoves, say, show, studyOfEntry, visit } from "./page.js";
import { seatPlayers } from "./play.js";
import { gameAt, lineEnd, newStudy, next } from "./study.js";
import { closeWhy, stepWhy, why } from "./why.js";
import { $, walkGrid, write } from "./widgets.js";

const isExplaining = () => !$("why").hidden;

function play(typed) {
  return inTurn(() => (page.modes[page.study.mode].play ?? playMoves)(typed));
}

function sibling(node, step) {
  const all = node.parent?.children ?? [node];
  return all.at((all.indexOf(node) + step) % all.length);
}

// For each key: where it leads in the tree, and how far it goes through a reason.
const KEYS = {
  ArrowLeft: [(node) => node.parent, -1],
  ArrowRight: [next, 1],
  Home: [() => page.study.root, -Infinity],
  End: [lineEnd, Infinity],
  ArrowUp: [(node) => sibling(node, -1), 0],
  ArrowDown: [(node) => sibling(node, 1), 0],
};

function go(key) {
  const [target, steps] = KEYS[key];
  if (isExplaining()) return stepWhy(steps);
  inTurn(() => {
    const node = target(page.study.node);
    if (node && node !== page.study.node) return visit(node);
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
    if (sibling(page.study.node, 1) === page.study.node) return; // they scroll the page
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
  $("typed").value = "";
  if (asksWhy) why(asksWhy[1]);
  else if (typed) play(typed);
};

function chooseMode(tab) {
  inTurn(() => {
    page.study.mode = tab.dataset.mode;
    say("");
    return show();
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

const useRules = guarded(async (rules) => {
  const { game } = await ask("view", { game: { rules } });
  $("sizing").close();
  inTurn(() => open(newStudy(game)));
}, (refusal) => write("size-error", refusal));

$("new").onclick = () => useRules(page.study.settings.rules);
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
async function openEntry() {
  try {
    const study = studyOfEntry();
    await ask("view", { game: gameAt(study, lineEnd(study.node)) });
    await open(study, false);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await open(newStudy({}), false);
    say(`The address holds no game that can be read. ${error.message}.`);
  }
}

async function start() {
  const { start, players } = await ask("setup");
  seatPlayers(players);
  if (location.hash) return openEntry();
  await openGame(start, { reviewed: Boolean(start.file), isNew: false });
  if (start.choices) offer(start.choices, start.file, async () => (await post("file")).blob());
}

addEventListener("popstate", () => inTurn(openEntry));
server.addEventListener("gone", () => ($("gone").hidden = false));
server.addEventListener("back", () => {
  $("gone").hidden = true;
  inTurn(page.study ? show : start);
});
inTurn(start);
