// A study is a game's settings with a tree of moves. The address holds one line of it.

const SETTINGS = { rules: "four", start: "-", first: "", second: "", x: "x", given: 0 };
const MOST_MOVES = 100; // more than any board holds: the server names the illegal one

export function newStudy({ moves = [], ending = "", ...game }) {
  const root = { children: [] };
  const node = follow(root, moves);
  node.ending = ending;
  return { id: Math.random(), settings: { ...SETTINGS, ...game }, root, node, mode: "analyze" };
}

/** The node that `moves` lead to from `node`. A new move starts a variation, unless it is `main`. */
export function follow(node, moves, main = false) {
  for (const move of moves) {
    const parent = node;
    node = parent.children.find((child) => child.move === move) ?? { move, parent, children: [] };
    if (main) parent.children = [node, ...parent.children.filter((child) => child !== node)];
    else if (!parent.children.includes(node)) parent.children.push(node);
  }
  return node;
}

/** The nodes from the first move to `node`. */
export function path(node) {
  return node.parent ? [...path(node.parent), node] : [];
}

/** The way on from `node`: the one last taken, or else the main line. */
export function next(node) {
  return node.taken ?? node.children[0];
}

export function lineEnd(node) {
  return next(node) ? lineEnd(next(node)) : node;
}

/** The game up to `node`, as the server takes it. */
export function gameAt(study, node = study.node) {
  const moves = path(node).map((each) => each.move);
  return { ...study.settings, moves, ending: node.ending ?? "" };
}

export function addressOf(study) {
  const { moves, ...game } = gameAt(study, lineEnd(study.node));
  const fields = new URLSearchParams({ moves: moves.join(" ") });
  const at = path(study.node).length;
  if (at < moves.length) fields.set("at", at);
  for (const [key, value] of Object.entries(game)) {
    if (value !== (SETTINGS[key] ?? "")) fields.set(key, value);
  }
  return `#${fields}`;
}

export function studyAt(address) {
  const fields = new URLSearchParams(address.slice(1));
  const game = {};
  for (const key of [...Object.keys(SETTINGS), "ending"]) {
    if (fields.has(key)) game[key] = key === "given" ? Number(fields.get(key)) : fields.get(key);
  }
  const words = (fields.get("moves") ?? "").toLowerCase().split(/[\s,]+/).filter(Boolean);
  const moves = words.slice(0, MOST_MOVES);
  const study = newStudy({ ...game, moves });
  study.node = follow(study.root, moves.slice(0, Number(fields.get("at") ?? moves.length)));
  return study;
}
