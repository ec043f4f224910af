// The address says what is shown, as in #game-3&move-5&entrant-Ann&result-lost. Any of its parts
// may be left out. Any other address is a place on the page.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const dialog = document.querySelector("dialog");
const part = (selector) => dialog.querySelector(selector);
const games = all("[data-game]");
const playersOf = (game) => all("a bdi", game).map((name) => name.textContent);
const listed = () => games.filter((game) => !game.hidden);
let filter = { entrant: "", result: "" };
let open = null; // the game in the dialog, and how many of its moves are shown
let cameFromPage = false;

// The address

function readAddress() {
  const view = {};
  for (const text of location.hash.slice(1).split("&")) {
    const [, key, value] = text.match(/^(game|move|entrant|result)-(.+)/) ?? [];
    try {
      if (key) view[key] = decodeURIComponent(value);
    } catch {
      view[key] = value; // typed by hand, with a bare %
    }
  }
  return view;
}

function addressOf(view) {
  const keys = ["game", "move", "entrant", "result"].filter((key) => view[key]);
  return `#${keys.map((key) => `${key}-${encodeURIComponent(view[key])}`).join("&") || "all"}`;
}

let retry;
function noteMoveInAddress() {
  clearTimeout(retry);
  if (!open) return;
  const move = open.shown < open.moves.length ? String(open.shown) : "";
  const address = addressOf({ game: open.game.dataset.game, move, ...filter });
  try {
    if (location.hash !== address) history.replaceState(null, "", address);
  } catch {
    // Browsers refuse or ignore this while a key is held down for long.
  }
  if (location.hash !== address) retry = setTimeout(noteMoveInAddress, 500);
}

function route(event) {
  const view = readAddress();
  const game = games.find((each) => each.dataset.game === view.game);
  const before = filter;
  applyFilter(view);
  tellUnknown(view, game);
  if (game) {
    if (game.hidden) applyFilter({});
    if (!open) cameFromPage = Boolean(event);
    if (!cameFromPage) game.scrollIntoView({ block: "center" });
    return openGame(game, /^\d+$/.test(view.move) ? Number(view.move) : Infinity);
  }
  const left = open?.game;
  open = null;
  dialog.close();
  dialog.removeAttribute("id");
  if (!byId("unknown").hidden) byId("unknown").focus();
  else if (left?.offsetParent) left.querySelector("a").focus();
  else if (event) focusAfterLink(before);
}

function tellUnknown(view, game) {
  const unknown = [];
  if (view.game && !game) unknown.push(`game “${view.game}”`);
  if (view.entrant && !filter.entrant) unknown.push(`entrant “${view.entrant}”`);
  byId("unknown").textContent = `This page has no ${unknown.join(" and no ")}.`;
  byId("unknown").hidden = !unknown.length;
}

function focusAfterLink(before) {
  if (document.activeElement.matches("select")) return;
  if (filter.entrant || filter.result) byId("filter").focus();
  else if (location.hash !== "#all") byId(location.hash.slice(1))?.scrollIntoView();
  else if (before.entrant || before.result) byId("entrant").focus();
}

// The filter

// Whose wins and losses are meant. A match is told from the side of the player named first.
const subjectOf = (entrant) => entrant || byId("result").dataset.subject;
const pointsOf = (game, name) => {
  const firsts = { "1-0": 1, "1/2-1/2": 0.5, "0-1": 0 }[game.dataset.result];
  return [firsts, 1 - firsts][playersOf(game).indexOf(name)];
};
const RESULTS = new Map([
  ["won", (game, subject) => pointsOf(game, subject) === 1],
  ["lost", (game, subject) => pointsOf(game, subject) === 0],
  ["drawn", (game) => game.dataset.result === "1/2-1/2"],
  ["first", (game) => game.dataset.result === "1-0"],
  ["second", (game) => game.dataset.result === "0-1"],
  ["forfeit", (game) => "forfeit" in game.dataset],
  ["ruling", (game) => game.dataset.ruling],
]);

function applyFilter(view) {
  const entrant = choose(byId("entrant"), view.entrant);
  const subject = subjectOf(entrant);
  for (const option of all("[data-verb]")) {
    option.disabled = !subject;
    option.textContent = `${option.dataset.verb} by ${subject || "… (choose an entrant)"}`;
  }
  const result = choose(byId("result"), view.result);
  if (entrant === filter.entrant && result === filter.result) return;
  filter = { entrant, result };
  for (const game of games) {
    const fits = !result || RESULTS.get(result)(game, subject);
    game.hidden = !fits || (entrant !== "" && !playersOf(game).includes(entrant));
    game.querySelector("a").setAttribute("href", addressOf({ game: game.dataset.game, ...filter }));
  }
  for (const row of all("[data-entrant]")) row.classList.toggle("chosen", row.dataset.entrant === entrant);
  const isOn = Boolean(entrant || result);
  for (const section of all("section")) {
    section.hidden = isOn && !section.querySelector(".chosen, [data-game]:not([hidden])");
  }
  byId("filter").hidden = !isOn;
  byId("count").textContent = `${listed().length} of ${games.length} games`;
}

// Gives the value that is now chosen, which is empty if `value` is not on offer.
function choose(select, value) {
  const offered = [...select.options].some((option) => option.value === value && !option.disabled);
  return (select.value = offered ? value : "");
}

// The game in the dialog

function openGame(game, plies = Infinity) {
  const list = (key) => game.dataset[key].split(" ").filter(Boolean);
  const [moves, opening] = [list("moves"), list("opening")];
  const given = moves.filter((move) => opening.includes(move)).length;
  const stones = { x: list("x"), o: list("o") };
  open = { game, stones, moves, opening, given, line: list("line"), shown: 0 };
  part("h2").replaceChildren(...game.querySelector("a").cloneNode(true).childNodes);
  part(".more").replaceChildren(game.querySelector("template")?.content.cloneNode(true) ?? "");
  part(".key").hidden = !opening.length;
  const buttons = moves.map((move, ply) => {
    const button = document.createElement("button");
    button.textContent = move;
    button.classList.toggle("given", ply < given);
    button.onclick = () => show(ply + 1);
    return button;
  });
  const hadFocus = part(".moves").contains(document.activeElement);
  part(".moves").replaceChildren(...buttons);
  if (hadFocus) part("[autofocus]").focus();
  const choices = listed();
  part(".place").textContent = `${choices.indexOf(game) + 1} of ${choices.length}`;
  dialog.id = `game-${game.dataset.game}`;
  show(plies);
  if (!dialog.open) dialog.showModal();
  for (const text of all("pre", dialog)) text.scrollTop = text.scrollHeight;
}

// From the list, this starts at the game that has the focus, or else at either end.
function openNeighbour(step) {
  const choices = listed();
  const at = choices.indexOf(open?.game ?? document.activeElement.closest("[data-game]"));
  const game = at < 0 ? choices.at(step > 0 ? 0 : -1) : choices[at + step];
  if (game && open) openGame(game);
  else game?.querySelector("a").click();
}

const sideOf = (ply) => (open.stones.x.length + open.stones.o.length + ply) % 2;

function show(plies) {
  const { moves, stones, opening, line } = open;
  const shown = (open.shown = Math.max(0, Math.min(plies, moves.length)));
  for (const cell of all("[data-cell]", dialog)) {
    const name = cell.dataset.cell;
    const ply = moves.slice(0, shown).indexOf(name);
    const side = ply >= 0 ? sideOf(ply) : [stones.x, stones.o].findIndex((each) => each.includes(name));
    cell.setAttribute("class", `cell ${["first", "second"][side] ?? ""}`);
    cell.classList.toggle("opening", side >= 0 && opening.includes(name));
    cell.classList.toggle("last", name === moves[shown - 1] && !opening.includes(name));
    cell.classList.toggle("line", shown === moves.length && line.includes(name));
    cell.querySelector("text").textContent = "XO"[side] ?? "";
  }
  all(".moves button").forEach((button, ply) => button.setAttribute("aria-current", ply === shown - 1));
  part(".status").textContent = describe();
  part(".board").setAttribute("aria-label", describe());
  noteMoveInAddress();
}

function describe() {
  const { game, moves, given, shown } = open;
  const sentences = [describeBoard()];
  if (shown < moves.length) return sentences[0];
  if ("byHand" in game.dataset) {
    if (shown) sentences.push("Entered by hand");
    else sentences[0] = "Entered by hand, without its moves";
  } else if (shown === given) {
    sentences.push("No move was played");
  }
  if (game.dataset.ruling === "overruled") sentences.push("Overruled");
  return sentences.join(". ");
}

function describeBoard() {
  const { game, moves, stones, given, shown } = open;
  if (!shown) return stones.x.length ? "The opening, which neither player chose" : "The empty board";
  const [last, side] = [moves[shown - 1], sideOf(shown - 1)];
  if (shown <= given) {
    return `Opening stone ${shown} of ${given}: ${last} (${"XO"[side]}), which neither player chose`;
  }
  return `Move ${shown} of ${moves.length}: ${last} by ${playersOf(game)[side]} (${"XO"[side]})`;
}

function closeGame() {
  if (cameFromPage) history.back();
  else location.replace(addressOf(filter));
}

// Buttons and keys

part(".close").onclick = closeGame;
dialog.addEventListener("close", () => open && !dialog.open && closeGame()); // by Escape
for (const button of all("[data-step]")) {
  button.onclick = () => show(open.shown + Number(button.dataset.step));
}
for (const button of all("[data-game-step]")) {
  button.onclick = () => openNeighbour(Number(button.dataset.gameStep));
}
for (const select of all("select")) {
  select.onchange = () => {
    location.hash = addressOf({ entrant: byId("entrant").value, result: byId("result").value });
  };
}
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === byId("entrant")) return;
  const moves = { ArrowLeft: -1, ArrowRight: 1, Home: -64, End: 64 }[event.key];
  const neighbour = { n: 1, p: -1 }[event.key.toLowerCase()];
  if (neighbour) openNeighbour(neighbour);
  else if (open && moves && !event.shiftKey && !event.target.matches("pre")) show(open.shown + moves);
  else return;
  event.preventDefault();
});
addEventListener("hashchange", route);
byId("filters").hidden = false;
route();
