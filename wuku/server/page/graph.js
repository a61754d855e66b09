// A thing and its ties, as SVG. What points at it stands on the left; on a phone, all stand in one column below it.

import { words } from "./language.js";

const [ROW, BOX, FONT] = [36, 26, 13];
const MOST_A_SIDE = 12;
const HEAD = { viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 7, markerHeight: 7 };
const NARROW = 640;

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function shortened(text, width) {
  let used = 0;
  const fitting = Array.from(text).filter((character) => (used += character > "\u2000" ? FONT : 0.64 * FONT) <= width);
  return used <= width ? text : `${fitting.slice(0, -1).join("")}…`;
}

function box(text, x, y, width) {
  return [
    svg("title", {}, text),
    svg("rect", { x, y: y - BOX / 2, width, height: BOX, rx: 6 }),
    svg("text", { x: x + width / 2, y, lang: "zh" }, shortened(text, width - 12)),
  ];
}

// The label lies along the straight part of the line, between `bend` and the thing's box.
function branch(tie, curve, bend, edge, x, y, width) {
  const head = tie.inward ? "marker-start" : "marker-end";
  return [
    svg("path", { d: `${curve} H${edge}`, [head]: "url(#head)" }),
    svg("text", { x: (bend + edge) / 2, y: y - 9, class: "relation" }, tie.label),
    svg("a", { href: `#thing=${tie.thing.id}` }, ...box(tie.thing.name, x, y, width)),
  ];
}

function inOneColumn(name, sides) {
  const ties = sides.flat();
  const nodes = ties.flatMap((tie, index) => {
    const y = (index + 1.7) * ROW;
    return branch(tie, `M14 ${BOX + 6} V${y - 10} Q14 ${y} 24 ${y}`, 24, 112, 114, y, 184);
  });
  return [300, (ties.length + 1.3) * ROW, [...nodes, svg("g", { class: "hub" }, ...box(name, 1, BOX / 2 + 2, 220))]];
}

function onTwoSides(name, sides) {
  const height = Math.max(...sides.map((side) => side.length)) * ROW + 16;
  const nodes = sides.flatMap((side) => side.flatMap((tie, index) => {
    const y = height / 2 + (index - (side.length - 1) / 2) * ROW;
    const at = (distance) => 500 + (tie.inward ? -distance : distance);
    const curve = `M${at(103)} ${height / 2} H${at(112)} C${at(150)} ${height / 2} ${at(150)} ${y} ${at(190)} ${y}`;
    return branch(tie, curve, at(190), at(286), tie.inward ? 2 : 788, y, 210);
  }));
  return [1000, height, [...nodes, svg("g", { class: "hub" }, ...box(name, 400, height / 2, 200))]];
}

export function graph(name, ties, pageWidth) {
  const sides = [false, true].map((inward) => ties.filter((tie) => Boolean(tie.inward) === inward).slice(0, MOST_A_SIDE));
  const [width, height, nodes] = (pageWidth < NARROW ? inOneColumn : onTwoSides)(name, sides);
  const more = ties.length - sides.flat().length;
  if (more) nodes.push(svg("text", { x: width / 2, y: height + 10, class: "relation" }, words.more(more)));
  const head = svg("marker", { id: "head", orient: "auto-start-reverse", ...HEAD }, svg("polygon", { points: "0,0 8,4 0,8" }));
  return svg("svg", { viewBox: `0 0 ${width} ${height + (more ? 20 : 0)}`, class: "graph" }, head, ...nodes);
}
