// The server owns a study. A tab has a place in it: a line, and how far along that line it stands.

const USUAL = { rules: "four", start: "-", first: "", second: "", ending: "", x: "x", given: 0 };
const MOST_MOVES = 100; // more than any board holds: the server names the illegal one

/** The moves that lead to a place. */
export function movesTo({ line, at }) {
  return line.moves.slice(0, at);
}

export function beginsWith(moves, start) {
  return start.every((move, at) => moves[at] === move);
}

/** The place after `moves`: on the same line if that has them, so that Forward retraces it. */
export function placeAfter(place, moves) {
  const line = beginsWith(place.line.moves, moves) ? place.line : { ...place.line, moves, ending: "" };
  return { ...place, line, at: moves.length };
}

/** The lines as a tree. A node's `children` come in the order of the lines, the main one first. */
export function treeOf(lines) {
  const root = { moves: [], children: [] };
  for (const line of lines) {
    let parent = root;
    for (const move of line) {
      let node = parent.children.find((child) => child.move === move);
      if (!node) parent.children.push((node = { move, parent, moves: [...parent.moves, move], children: [] }));
      parent = node;
    }
    if (line === lines[0]) parent.endsMain = true;
  }
  return root;
}

/** The moves that the study has for the last one to `place`, that one included. */
export function alternatives(lines, place) {
  const before = movesTo(place).slice(0, -1);
  const found = lines.filter((line) => beginsWith(line, before)).map((line) => line[before.length]);
  return place.at ? [...new Set(found.filter(Boolean))] : [];
}

/** The line is in the address too, so that a link opens on a board that lacks the study. */
export function addressOf({ study, line: { moves, ...game }, at }) {
  const fields = new URLSearchParams({ moves: moves.join(" ") });
  if (at < moves.length) fields.set("at", at);
  for (const [key, value] of Object.entries(game)) {
    if (value !== USUAL[key]) fields.set(key, value);
  }
  fields.set("study", study);
  return `#${fields}`;
}

export function placeAt(address) {
  const fields = new URLSearchParams(address.slice(1));
  const line = {};
  for (const key of Object.keys(USUAL)) {
    if (fields.has(key)) line[key] = key === "given" ? Number(fields.get(key)) : fields.get(key);
  }
  line.moves = (fields.get("moves") ?? "").split(/[\s,]+/).filter(Boolean).slice(0, MOST_MOVES);
  return { study: fields.get("study") ?? "", line, at: fields.has("at") ? Number(fields.get("at")) : null };
}
