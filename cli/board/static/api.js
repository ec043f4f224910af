// Talking to the server, and noticing when it has gone.

const TAB = Math.random().toString(36).slice(2);

// The page holds the key only when its address had the token. See access.py.
const givenKey = document.querySelector("meta[name=key]").content;
if (givenKey) localStorage.setItem("key", givenKey);

/** A request that the server refused, with words for the person. */
export class Refusal extends Error {}

/** A request that got no answer, or only a part of one. */
export class Unanswered extends Error {}

function unanswered(error) {
  throw error.name === "AbortError" ? error : new Unanswered("The server did not answer");
}

/** A request with a key that is not this server's. */
class Locked extends Unanswered {}

/** Tells each "change" of its `trouble`, which is "gone", "locked" or none. */
export const server = Object.assign(new EventTarget(), { trouble: "" });

function setTrouble(now) {
  if (server.trouble === now) return;
  server.trouble = now;
  server.dispatchEvent(new Event("change"));
}

export async function post(path, body, options = {}) {
  const headers = { "X-Fastsearch": localStorage.getItem("key") ?? "" };
  const response = await fetch(`/api/${path}`, { method: "POST", headers, body, ...options }).catch(unanswered);
  if (response.status === 401) throw new Locked("The server has another key");
  setTrouble("");
  return response;
}

/** The server's last answer. `onAnswer` sees each, as a search sends several. */
export async function answers(response, onAnswer) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, last] = [""];
  for (let part; !(part = await reader.read().catch(unanswered)).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (last of lines.map((line) => JSON.parse(line))) {
      if (last.error) throw new Refusal(last.error.replace(/^[a-z](?=[a-z ])/, (first) => first.toUpperCase()));
      onAnswer?.(last);
    }
  }
  return last;
}

export async function ask(action, fields = {}) {
  return answers(await post(action, JSON.stringify(fields)));
}

/** One search at a time: a new one ends the old, whose promise is rejected with an AbortError. */
export class Searcher {
  #number = 0;
  #running = null;

  constructor(name) {
    this.tab = `${TAB} ${name}`;
    addEventListener("pagehide", () => this.stop());
  }

  #ticket() {
    return { tab: this.tab, number: ++this.#number };
  }

  stop() {
    if (!this.#running) return;
    this.#running.abort();
    this.#running = null;
    post("stop", JSON.stringify({ ticket: this.#ticket() }), { keepalive: true }).catch(() => {});
  }

  async run(action, fields, onAnswer) {
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    const body = JSON.stringify({ ...fields, ticket: this.#ticket() });
    const response = await post(action, body, { signal });
    const last = await answers(response, (each) => signal.aborted || onAnswer?.(each));
    signal.throwIfAborted();
    this.#running = null;
    return last;
  }
}

/** Whether the server still answers. */
export async function ping() {
  await ask("players").catch((error) => setTrouble(error instanceof Locked ? "locked" : "gone"));
  return !server.trouble;
}
