// Keeps an open page up to date. A file cannot fetch itself, but it can load itself in a frame,
// which then only reports its stamp and its file's time. A running referee renews that time.
const SILENCE_MS = 12000; // after which the referee is taken to be gone
const state = document.body.dataset.state;
let probe = null;
let modified = document.lastModified;
let heard = Date.parse(modified);
let choosingUntil = 0;

function ask() {
  if (probe && state === "running") reload(); // no answer came: this browser forbids the frame
  probe?.remove();
  probe = Object.assign(document.createElement("iframe"), { name: PROBE, hidden: true });
  // A frame may not have the address of its page, and the query also passes by any cache.
  probe.src = `${location.href.split(/[?#]/)[0]}?${Date.now()}`;
  document.body.append(probe);
}

addEventListener("message", ({ source, data }) => {
  if (!probe || source !== probe.contentWindow) return;
  probe.remove();
  probe = null;
  if (data.modified !== modified) [modified, heard] = [data.modified, Date.now()];
  showWhetherAlive();
  if (data.stamp !== STAMP) reload();
});

function showWhetherAlive() {
  if (state !== "running") return;
  const alive = !(Date.now() - heard > SILENCE_MS);
  byId("alive").hidden = !alive;
  byId("gone").hidden = alive;
}

// The reader keeps their place, and is not interrupted in a game or in a menu.
const places = () => all("header a, header input, main a, main select, main [tabindex]");
const nameOf = (place) => place.getAttribute("href") ?? place.getAttribute("aria-label") ?? place.id;
const namesakes = (name) => places().filter((place) => nameOf(place) === name);

function reload() {
  const soon = performance.now() < 2 * games.length; // a long page takes time to load
  if (open || soon || Date.now() < choosingUntil || byId("follow")?.checked === false) return;
  const name = nameOf(document.activeElement);
  const index = namesakes(name).indexOf(document.activeElement);
  history.replaceState({ name, index, scrolls: all(".scroll").map((table) => table.scrollLeft) }, "");
  location.reload();
}

byId("filters").addEventListener("pointerdown", () => (choosingUntil = Date.now() + 10000));
byId("filters").addEventListener("change", () => (choosingUntil = 0));
if (history.state?.scrolls) {
  const { name, index, scrolls } = history.state;
  namesakes(name)[index]?.focus({ preventScroll: true });
  all(".scroll").forEach((table, at) => (table.scrollLeft = scrolls[at] ?? 0));
  history.replaceState(null, "");
}
showWhetherAlive();
// Even a finished event may go on, but one that is published should not keep its server busy.
const isPublished = state === "finished" && location.protocol !== "file:";
setInterval(ask, isPublished ? 60000 : 2000);
