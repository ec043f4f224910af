// Opening, pasting and saving games, and the list of past ones.

import { answers, ask, post } from "./api.js";
import { act, guarded, inTurn, modeFor, page, say, show, standing } from "./page.js";
import { review } from "./review.js";
import { placeAt } from "./study.js";
import { $, button, make, refill, write } from "./widgets.js";

const MOST_LISTED = 200;

function listed([title, rest], onclick) {
  const entry = button(make("bdi", {}, title), onclick);
  entry.append(make("span", { className: "quiet" }, rest));
  return make("li", {}, entry);
}

export async function openGame({ place, notices = [], hasOtherBoard }, { reviewed = true, isNew = true } = {}) {
  $("opening").close();
  const view = await ask("latest", { place });
  show(view, { isNew, mode: modeFor(view) });
  const board = hasOtherBoard ? [`The game did not fit the board, which is now ${view.rules.name}.`] : [];
  say([...board, ...notices].join("\n"), true);
  const { moves, given } = page.view.place.line;
  if (reviewed && page.mode === "analyze" && moves.length > given) review();
}

/** Offer the games of a file that holds several. `load` gives its bytes. */
export function offer(choices, name, load) {
  const draw = () => {
    const wanted = $("filter").value.trim().toLowerCase();
    const found = choices.filter(([number, title]) => `${number}. ${title}`.toLowerCase().includes(wanted));
    const cut = found.length > MOST_LISTED ? `, of which the first ${MOST_LISTED} are listed` : "";
    write("several-count", `${name}: ${found.length.toLocaleString("en")} games${cut}`);
    const entry = ([number, title, rest]) => listed([`${number}. ${title}`, rest], () => read(load, name, number));
    refill($("choices"), found.slice(0, MOST_LISTED).map(entry));
  };
  $("filter").value = "";
  $("filter").oninput = draw;
  draw();
  $("several").hidden = false;
  showDialog();
}

function showDialog(error = "") {
  write("open-error", error);
  if (!$("opening").open) $("opening").showModal();
}

const read = guarded(async (load, name, number = "") => {
  const query = new URLSearchParams({ name, number, rules: page.view.place.line.rules });
  const found = await answers(await post(`open?${query}`, await load()));
  if (found.choices) offer(found.choices, name, load);
  else inTurn(() => openGame(found));
}, showDialog);

const readFile = (file) => read(() => file, file.name);

/** A link is read here, and never followed: the board that it came from may be at another port. */
function readText(text) {
  const [, address] = text.trim().match(/^https?:\/\/\S+?(#moves=\S*)$/) ?? [];
  if (!address) return read(() => text, "The text");
  const open = async () => {
    await act("view", { place: placeAt(address) });
    $("opening").close();
  };
  return inTurn(guarded(open, showDialog));
}

page.modes.games = {
  async shown() {
    const { games, analyses, keeps } = await ask("past");
    const none = keeps ? "The games that you play, here or in the terminal, will be listed here." : "No games are kept: FASTSEARCH_GAMES is off, or its folder cannot be written.";
    write("no-games", games.length ? "" : none);
    const entry = ({ place, titles: [title, rest], when }, reviewed) =>
      listed([title, `${when} · ${rest}`], () => inTurn(() => openGame({ place }, { reviewed })));
    refill($("past"), games.map((game) => entry(game, true)));
    refill($("analyses"), analyses.map((analysis) => entry(analysis, false)));
    $("analyses-title").hidden = !analyses.length;
  },
};

$("open").onclick = () => showDialog();
$("choose-file").onclick = () => $("file").click();
$("file").onchange = () => {
  const [file] = $("file").files;
  $("file").value = ""; // so that the same file can be chosen again
  if (file) readFile(file);
};
$("pasting").onsubmit = (event) => {
  event.preventDefault();
  readText($("pasted").value);
};
addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  const isGame = event.target === $("typed") ? /[\n/]/.test(text.trim()) : !event.target.closest("dialog, input");
  if (!isGame || !text.trim()) return;
  event.preventDefault();
  readText(($("pasted").value = text));
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  readFile(event.dataTransfer.files[0]);
});

$("save").onclick = () => inTurn(async () => {
  const { text } = await ask("save", standing());
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  make("a", { href, download: "game.txt" }).click();
});
$("link").onclick = () => navigator.clipboard.writeText(`${location.origin}/${location.hash}`).then(
  () => say("The link is copied. Anyone can paste it into their own board.", true),
  () => say("The browser would not copy it. Copy the link from the address bar."),
);
