"use strict";

// The address says what is shown: #game-N, #entrant-NAME, or a place on the page.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const dialog = document.querySelector("dialog");
const part = (selector) => dialog.querySelector(selector);
const playersOf = (game) => all("a bdi", game).map((name) => name.textContent);
let open = null; // the game in the dialog, and how many of its moves are shown
let cameFromPage = false;

function openGame(game) {
  const list = (key) => game.dataset[key].split(" ").filter(Boolean);
  const stones = { x: list("x"), o: list("o") };
  const given = Number(game.dataset.given);
  open = { game, stones, given, moves: list("moves"), line: list("line"), shown: 0 };
  part("h2").replaceChildren(...game.querySelector("a").cloneNode(true).childNodes);
  part(".more").replaceChildren(game.querySelector("template")?.content.cloneNode(true) ?? "");
  const buttons = open.moves.map((move, ply) => {
    const button = document.createElement("button");
    button.textContent = move;
    button.classList.toggle("given", ply < given);
    button.onclick = () => show(ply + 1);
    return button;
  });
  part(".moves").replaceChildren(...buttons);
  dialog.id = `game-${game.dataset.game}`;
  show(open.moves.length);
  if (!dialog.open) dialog.showModal();
  for (const text of all("pre", dialog)) text.scrollTop = text.scrollHeight;
}

const sideOf = (ply) => (open.stones.x.length + open.stones.o.length + ply) % 2;

function show(plies) {
  const { moves, stones, line } = open;
  const shown = (open.shown = Math.max(0, Math.min(plies, moves.length)));
  for (const cell of all("[data-cell]", dialog)) {
    const name = cell.dataset.cell;
    const ply = moves.slice(0, shown).indexOf(name);
    const side = ply >= 0 ? sideOf(ply) : [stones.x, stones.o].findIndex((each) => each.includes(name));
    cell.setAttribute("class", `cell ${["first", "second"][side] ?? ""}`);
    cell.classList.toggle("last", name === moves[shown - 1]);
    cell.classList.toggle("line", shown === moves.length && line.includes(name));
    cell.querySelector("text").textContent = "XO"[side] ?? "";
  }
  all(".moves button").forEach((button, ply) => button.setAttribute("aria-current", ply === shown - 1));
  part(".status").textContent = describe();
  part(".board").setAttribute("aria-label", describe());
}

function describe() {
  const { game, moves, stones, given, shown } = open;
  const last = moves[shown - 1];
  const side = sideOf(shown + 1);
  const verdict = { entered: "Entered by hand", overruled: "Overruled" }[game.dataset.ruling];
  let text = stones.x.length ? "The opening, which neither player chose" : "The empty board";
  if (shown > given) {
    text = `Move ${shown} of ${moves.length}: ${last} by ${playersOf(game)[side]} (${"XO"[side]})`;
  } else if (shown) {
    text = `Opening stone ${shown} of ${given}: ${last} (${"XO"[side]}), which neither player chose`;
  }
  if (shown < moves.length) return text;
  if (game.dataset.ruling === "entered" && !shown) return `${verdict}, without its moves`;
  if (shown === given) text += ". No move was played";
  return verdict ? `${text}. ${verdict}` : text;
}

function showOnly(name) {
  const filter = document.getElementById("filter");
  filter.hidden = name === null;
  filter.querySelector("bdi").textContent = name;
  for (const game of all("[data-game]")) game.hidden = name !== null && !playersOf(game).includes(name);
  for (const row of all("[data-entrant]")) row.classList.toggle("chosen", row.dataset.entrant === name);
  for (const section of all("section")) section.hidden = name !== null && !section.querySelector(".chosen");
  return filter;
}

function route(event) {
  const [, kind, key] = location.hash.match(/^#(game|entrant)-(.+)/) ?? [];
  const game = kind === "game" && all("[data-game]").find((each) => each.dataset.game === key);
  if (game) {
    cameFromPage = Boolean(event) && !open;
    if (!game.offsetParent) showOnly(null);
    if (!cameFromPage) game.scrollIntoView({ block: "center" });
    return openGame(game);
  }
  const left = open?.game;
  open = null;
  dialog.close();
  dialog.removeAttribute("id");
  const rows = kind === "entrant" ? all("[data-entrant]") : [];
  const row = rows.find((each) => each.querySelector("a").hash === location.hash);
  const filter = showOnly(row?.dataset.entrant ?? null);
  if (left?.offsetParent) left.querySelector("a").focus();
  else if (event && row) filter.focus();
  else if (event) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  if (event && !left && location.hash === "#all") document.querySelector("main section a")?.focus();
}

function closeGame() {
  if (cameFromPage) history.back();
  else location.replace("#all");
}

part(".close").onclick = closeGame;
dialog.addEventListener("close", () => open && !dialog.open && closeGame()); // by Escape
for (const button of all("[data-step]")) {
  button.onclick = () => show(open.shown + Number(button.dataset.step));
}
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -64, End: 64 }[event.key];
  const held = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (open && step && !held && !event.target.matches("pre")) {
    event.preventDefault();
    show(open.shown + step);
  }
});
addEventListener("hashchange", route);
route();

// A file cannot fetch itself, so a running event reloads it, and the reader keeps their place.
const places = () => all("header a, header input, main a, main [tabindex]");
const nameOf = (place) => place.getAttribute("href") ?? place.getAttribute("aria-label") ?? place.id;
const namesakes = (name) => places().filter((place) => nameOf(place) === name);
if (history.state?.scrolls) {
  const { name, index, scrolls } = history.state;
  namesakes(name)[index]?.focus({ preventScroll: true });
  all(".scroll").forEach((table, at) => (table.scrollLeft = scrolls[at] ?? 0));
  history.replaceState(null, "");
}
if (document.body.dataset.state === "running") {
  setInterval(() => {
    if (open || !document.getElementById("follow").checked) return;
    const name = nameOf(document.activeElement);
    const index = namesakes(name).indexOf(document.activeElement);
    history.replaceState({ name, index, scrolls: all(".scroll").map((table) => table.scrollLeft) }, "");
    location.reload();
  }, 3000 + 2 * all("[data-game]").length); // a long page takes time to load
}
