// Drawing an extracted document: its marked text, and an infobox for each subject.

import { element, groups, normalised, notes, qualifierOf, quotation } from "./dom.js";
import { words } from "./language.js";

const GOLDEN_ANGLE = 137.508; // keeps neighbouring labels far apart in hue

function coloured(node, label) {
  node.style.setProperty("--hue", 240 + label.index * GOLDEN_ANGLE);
  return node;
}

// `reasons` says of each span why it makes no fact. Each mark's id is `${name}-${start}`.
export function markedText(whole, name, reasons, labelOf) {
  const characters = Array.from(whole.text);
  const text = element("p", { lang: "zh" });
  let position = 0;
  whole.spans.forEach((span, index) => {
    const [label, reason] = [labelOf(span.label), reasons[index]];
    const about = [label.shown, span.subject, normalised(span), `${words.confidence} ${span.confidence}`, words[reason]];
    const properties = { id: `${name}-${span.start}`, title: about.filter(Boolean).join("\n"), className: reason ?? "" };
    const mark = element("mark", properties, span.text);
    mark.dataset.label = label.shown;
    text.append(characters.slice(position, span.start).join(""), coloured(mark, label));
    position = span.end;
  });
  text.append(characters.slice(position).join(""));
  return text;
}

// An entity, unlike a fact, comes once for each time that the text has it.
function factLine(repeats, name) {
  const [fact] = repeats;
  const button = element("button", { type: "button", className: "value", lang: "zh" }, fact.text);
  const page = fact.page && words.page(fact.page);
  const remarks = notes(qualifierOf(fact), normalised(fact), repeats.length > 1 && `×${repeats.length}`, page);
  const confidence = element("small", { className: "confidence", title: words.confidence }, fact.confidence.toFixed(2));
  const line = element("div", { className: "fact" }, element("div", {}, button, remarks, confidence), quotation(fact));
  line.dataset.mark = `${name}-${fact.start}`;
  return line;
}

export function infoboxes(facts, name, labelOf) {
  return groups(facts, (fact) => fact.subject).map(([subject, ofSubject]) => {
    const table = element("table", { className: "infobox" });
    if (subject !== null) table.append(element("caption", { lang: "zh" }, subject));
    for (const [attribute, values] of groups(ofSubject, (fact) => fact.attribute)) {
      const label = labelOf(attribute);
      const heading = coloured(element("th", { scope: "row" }, label.shown), label);
      const lines = groups(values, (fact) => `${fact.text} ${fact.qualifier}`).map(([, same]) => factLine(same, name));
      table.append(element("tr", {}, heading, element("td", {}, lines)));
    }
    return table;
  });
}

export function explanation(reasons) {
  return groups(reasons.filter(Boolean), (reason) => reason).map(([reason, { length }]) => {
    return element("li", {}, element("span", { className: `count ${reason}` }, `${length}`), words[reason]);
  });
}
