// Drawing one record: its values with their evidence, and the things that it is tied to.

import { element, groups, normalised, notes, qualifierOf, quotation } from "./dom.js";
import { graph } from "./graph.js";
import { words } from "./language.js";

const DOUBTFUL = ["unconfirmed", "disputed", "rejected"];

// The badge of a value that is in doubt, or that the keeper has decided on.
export function badge({ status, decision }) {
  const verdict = DOUBTFUL.includes(status) ? status : decision && "decided";
  return verdict ? element("small", { className: "badge" }, words[verdict]) : "";
}

export function thingLink(thing, text = thing.name) {
  return element("a", { href: `#thing=${thing.id}`, lang: "zh" }, text);
}

export function hitList(things) {
  const line = (thing) => element("li", {}, thingLink(thing), notes(thing.kind, words.documents(thing.documents)));
  return element("ul", { className: "hits" }, things.map(line));
}

function source({ title, url, file, document }) {
  const text = title ?? url ?? [file?.split(/[\\/]/).pop(), document].filter(Boolean).join(" ");
  // The address is data from a crawl, and one such as javascript: must never become a link.
  return /^https?:\/\//i.test(url) ? element("a", { href: url, rel: "noreferrer", target: "_blank" }, text) : text;
}

function evidenceLine(piece) {
  const isInfobox = piece.source === "infobox";
  const pair = [piece.key, piece.text].filter(Boolean).join("：");
  const stated = piece.sentence && !isInfobox ? quotation(piece) : element("q", { lang: "zh" }, pair);
  const page = piece.page && words.page(piece.page);
  const remarks = notes(isInfobox && words.infobox, page, piece.date && `${piece.date}`, piece.confidence?.toFixed(2));
  return element("li", { className: "selected" }, stated, element("div", {}, element("small", {}, source(piece)), remarks));
}

function valueLine(value, record) {
  const text = value.thing ? thingLink(value.thing, value.text) : element("span", { lang: "zh" }, value.text);
  const remarks = notes(qualifierOf(value), !value.thing && normalised(value), value.sense);
  const count = element("small", { className: "confidence" }, words.sources(value.sources));
  const evidence = element("ul", {}, value.evidence.map(evidenceLine));
  if (value.documents > value.evidence.length) {
    evidence.append(element("li", {}, element("a", { href: `#thing=${record.id}&all` }, words.allEvidence)));
  }
  return element("details", { className: value.status }, element("summary", {}, text, remarks, badge(value), count), evidence);
}

// Each tie to another record. `inward` is true for one that points at this record.
function ties(record, nameOf) {
  const holds = ({ status }) => status !== "rejected";
  const outward = Object.entries(record.attributes).flatMap(([attribute, values]) => {
    return values.filter((value) => value.thing && holds(value)).map(({ thing }) => ({ label: nameOf(attribute), thing }));
  });
  const inward = record.incoming.filter(holds).map(({ attribute, thing, status }) => {
    return { label: nameOf(attribute), thing, status, inward: true };
  });
  const isTied = (list, thing) => list.some((tie) => tie.thing.id === thing.id);
  if (record.base && !isTied(outward, record.base)) outward.unshift({ label: words.variantOf, thing: record.base });
  const variants = record.variants.filter((thing) => !isTied(inward, thing));
  return [...outward, ...variants.map((thing) => ({ label: words.variantOf, thing, inward: true })), ...inward];
}

function rows(entries) {
  const row = ([label, cells]) => element("tr", {}, element("th", { scope: "row" }, label), element("td", {}, cells));
  return element("table", { className: "infobox" }, entries.map(row));
}

export function recordView(record, nameOf, width) {
  const card = (heading, ...children) => element("section", { className: "card" }, element("h2", {}, heading), ...children);
  const others = record.names.filter((name) => name !== record.name).join(" · ");
  const values = Object.entries(record.attributes).map(([attribute, list]) => {
    return [nameOf(attribute), list.map((value) => valueLine(value, record))];
  });
  const tied = ties(record, nameOf);
  const incoming = groups(tied.filter((tie) => tie.inward), (tie) => tie.label).map(([label, list]) => {
    const links = list.map((tie) => element("span", {}, thingLink(tie.thing), " ", badge(tie)));
    return [label, element("div", { className: "row" }, links)];
  });
  return [
    element(
      "div",
      { className: "name" },
      element("h1", { lang: "zh" }, record.name),
      element("p", { className: "row" }, notes(record.kind, words.documents(record.documents), others)),
    ),
    tied.length ? card(words.relations, graph(record.name, tied, width)) : "",
    values.length ? card(words.values, rows(values)) : "",
    incoming.length ? card(words.incoming, rows(incoming)) : "",
  ];
}
