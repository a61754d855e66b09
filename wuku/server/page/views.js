// Drawing a document. Text enters the page only as text nodes, never as markup.

const GOLDEN_ANGLE = 137.508; // keeps neighbouring labels far apart in hue

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function coloured(node, label) {
  node.style.setProperty("--hue", 240 + label.index * GOLDEN_ANGLE);
  return node;
}

export function valueText(value) {
  return [value ?? ""].flat().join("~");
}

function normalised(finding) {
  const value = [valueText(finding.value), finding.unit ?? ""].join(" ").trim();
  return value === finding.text ? "" : value;
}

export function markedText(reading, labelOf, words) {
  const characters = Array.from(reading.text); // offsets count code points, and a string's indexes do not
  const nodes = new DocumentFragment();
  let position = 0;
  for (const span of reading.spans) {
    const label = labelOf(span.label);
    const title = [span.subject, normalised(span), `${words.confidence} ${span.confidence}`].filter(Boolean).join("\n");
    const mark = element("mark", { title, id: `at-${span.start}` }, characters.slice(span.start, span.end).join(""));
    mark.dataset.label = label.shown;
    nodes.append(characters.slice(position, span.start).join(""), coloured(mark, label));
    position = span.end;
  }
  nodes.append(characters.slice(position).join(""));
  return nodes;
}

function groups(items, keyOf) {
  const grouped = new Map();
  for (const item of items) {
    if (!grouped.has(keyOf(item))) grouped.set(keyOf(item), []);
    grouped.get(keyOf(item)).push(item);
  }
  return [...grouped];
}

function valueLine(mentions, words) {
  const [fact] = mentions;
  const note = [normalised(fact), mentions.length > 1 ? `×${mentions.length}` : ""].join(" ").trim();
  return element(
    "div",
    {},
    element("a", { href: `#at-${fact.start}`, lang: "zh", title: fact.sentence }, fact.text),
    element("small", {}, note),
    element("small", { title: words.confidence }, fact.confidence.toFixed(2)),
  );
}

export function infoboxes(reading, labelOf, words) {
  return groups(reading.facts, (fact) => fact.subject).map(([subject, facts]) => {
    const table = element("table", {}, subject === null ? "" : element("caption", { lang: "zh" }, subject));
    for (const [attribute, values] of groups(facts, (fact) => fact.attribute)) {
      const label = labelOf(attribute);
      const cell = element("td", {});
      for (const [, mentions] of groups(values, (fact) => fact.text)) cell.append(valueLine(mentions, words));
      table.append(element("tr", {}, coloured(element("th", { scope: "row" }, label.shown), label), cell));
    }
    return table;
  });
}
