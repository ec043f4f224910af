// The parts of the page that draw something: the board, the move list and the graph.

import { treeOf } from "./study.js";

export const $ = (id) => document.getElementById(id);

/** An element. Its children are elements or plain text, never markup. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(text, onclick, className = "", label = "") {
  const element = make("button", { type: "button", onclick, className }, text);
  if (label) element.setAttribute("aria-label", label);
  return element;
}

/** Text that is unchanged is left alone, or a screen reader would say it again. */
export function write(id, text, busy = false) {
  if ($(id).textContent !== text) $(id).textContent = text;
  $(id).classList.toggle("busy", busy);
}

/** Replace the children, and keep the keyboard's place among their buttons. */
export function refill(parent, children) {
  const at = [...parent.querySelectorAll("button")].indexOf(document.activeElement);
  parent.replaceChildren(...children);
  if (at < 0) return;
  const focus = parent.querySelector("[aria-current]") ?? parent.querySelectorAll("button")[at];
  focus?.focus({ preventScroll: true });
}

export function drawBoard({ svg, rows }) {
  $("drawing").innerHTML = svg; // the server's own drawing, in which all text is escaped
  const size = `${rows.length} ${rows[0].length}`;
  if ($("grid").dataset.size !== size) {
    $("grid").dataset.size = size;
    $("board").style.setProperty("--rows", rows.length);
    $("board").style.setProperty("--columns", rows[0].length);
    const cell = ({ name }) => make("div", { role: "gridcell" }, make("button", { name, tabIndex: -1 }));
    $("grid").replaceChildren(...rows.map((row) => make("div", { role: "row" }, ...row.map(cell))));
    $("grid").querySelector("button").tabIndex = 0;
  }
  const buttons = $("grid").querySelectorAll("button");
  rows.flat().forEach(({ name, words, taken }, at) => {
    buttons[at].setAttribute("aria-label", `${name}, ${words}`);
    buttons[at].className = taken ? "taken" : "";
  });
}

/** The arrow keys move the focus over the grid, which is one stop for Tab. */
export function walkGrid(event) {
  const rows = [...$("grid").children].map((row) => [...row.querySelectorAll("button")]);
  const row = rows.findIndex((each) => each.includes(event.target));
  const column = rows[row].indexOf(event.target);
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  if (!(event.key in steps)) return;
  event.preventDefault();
  const target = rows[row + steps[event.key][0]]?.[column + steps[event.key][1]];
  if (!target) return;
  [event.target.tabIndex, target.tabIndex] = [-1, 0];
  target.focus();
}

/** `3.` before a first player's move, and `3…` before the second's. */
export function moveNumber(moves, setUp) {
  const stones = setUp + moves.length - 1;
  return `${Math.floor(stones / 2) + 1}${stones % 2 ? "…" : "."}`;
}

/** `here` are the moves to the place shown. `markOf` gives the sign for the last of some moves. */
export function drawMoves(lines, here, setUp, markOf, goTo) {
  function item({ move, moves }, starts) {
    const [number, mark] = [moveNumber(moves, setUp), markOf(moves)];
    const entry = button(move + mark, () => goTo(moves), mark ? "marked" : "");
    if (`${moves}` === `${here}`) entry.setAttribute("aria-current", "step");
    const shown = starts || number.endsWith(".");
    return make("span", {}, shown ? make("span", { className: "number" }, number) : "", entry);
  }

  function variation(node) {
    const group = make("div", { className: "variation", role: "group" }, item(node, true), ...after(node, false));
    group.setAttribute("aria-label", "Variation");
    return group;
  }

  function after(node, starts) {
    const [next, ...others] = node.children;
    if (!next || node.endsMain) return node.children.map(variation);
    return [item(next, starts), ...others.map(variation), ...after(next, others.length > 0)];
  }

  const parts = after(treeOf(lines), true);
  refill($("moves"), parts.length ? parts : [make("span", { className: "quiet" }, "Click a cell, or type one.")]);
  const current = $("moves").querySelector("[aria-current]");
  if (current) $("moves").scrollTop = current.offsetTop - $("moves").offsetTop - 90;
}

/** The value through a game: `points` have their moves, and a height from 1 (X has won) to -1. */
export function drawGraph(points, here, goTo) {
  const [width, height, margin] = [400, 120, 10];
  const gap = (width - 2 * margin) / (points.length - 1);
  const x = (at) => margin + gap * at;
  const y = (at) => (height - (height - 2 * margin) * points[at].height) / 2;
  const add = (parent, tag, attributes, text = "") => {
    const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  };

  $("graph").replaceChildren();
  const label = `The value after each move: ${points.map((point) => point.words).join("; ")}`;
  const svg = add($("graph"), "svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label });
  const corners = points.map((_, at) => `${x(at)},${y(at)}`).join(" ");
  const middle = height / 2;
  add(svg, "polygon", { class: "area", points: `${margin},${middle} ${corners} ${width - margin},${middle}` });
  add(svg, "line", { class: "zero", x1: 0, x2: width, y1: middle, y2: middle });
  add(svg, "text", { x: 6, y: 13 }, "X wins");
  add(svg, "text", { x: 6, y: height - 6 }, "O wins");
  points.slice(1).forEach(({ proven }, at) => {
    const kind = proven && points[at].proven ? "curve" : "curve estimate";
    add(svg, "line", { class: kind, x1: x(at), y1: y(at), x2: x(at + 1), y2: y(at + 1) });
  });
  points.forEach(({ moves, mark: marked, proven, words }, at) => {
    const kind = `${marked ? "marked" : ""} ${proven ? "" : "estimate"}`;
    add(svg, "circle", { class: kind, cx: x(at), cy: y(at), r: marked ? 4 : 2.2 });
    const column = add(svg, "rect", { class: `${moves}` === `${here}` ? "current" : "", x: x(at) - gap / 2, width: gap, height });
    add(column, "title", {}, `${moves.at(-1) ?? "The start"}: ${words}`);
    column.onclick = () => goTo(moves);
  });
}
