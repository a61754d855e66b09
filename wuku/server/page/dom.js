// What both pages draw with. Text enters a page only as text nodes, never as markup.

const CONTEXT = 40; // characters shown on each side of a value, until its sentence is opened

export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) node.append(child);
  return node;
}

export function groups(items, keyOf) {
  const grouped = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!grouped.has(key)) grouped.set(key, []);
    grouped.get(key).push(item);
  }
  return [...grouped];
}

export function valueText(value) {
  return [value ?? ""].flat().join("~");
}

// The normalised value, if it says more than the words do.
export function normalised(found) {
  const value = [valueText(found.value), found.unit ?? ""].join(" ").trim();
  return value === found.text ? "" : value;
}

// The word that bounds a value, unless the value's own words have it.
export function qualifierOf({ text, qualifier }) {
  return qualifier && !text.includes(qualifier) ? qualifier : "";
}

export function notes(...texts) {
  return texts.filter(Boolean).map((text) => element("small", {}, text));
}

// A sentence, with the words at start:end in bold. Offsets count code points, and a string's indexes do not.
export function quotation({ sentence, sentence_start, start, end }) {
  if (start === null || end === null || sentence_start === null) return element("q", { lang: "zh" }, sentence);
  const characters = Array.from(sentence);
  const [from, to] = [start - sentence_start, end - sentence_start];
  const [near, far] = [Math.max(0, from - CONTEXT), to + CONTEXT];
  const part = (first, last) => characters.slice(first, last).join("");
  const folded = (text) => (text ? element("span", { className: "far" }, element("span", {}, text)) : "");
  const shown = [part(near, from), element("b", {}, part(from, to)), part(to, far)];
  return element("q", { lang: "zh" }, folded(part(0, near)), shown, folded(part(far)));
}
