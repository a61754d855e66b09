// The table of things, with the conditions, columns and groups that the address holds.

import { $, element, notes, qualifierOf, valueText } from "./dom.js";
import { saveCsv } from "./downloads.js";
import { language, words } from "./language.js";
import { badge, thingLink } from "./record.js";
import { ask, showStatus } from "./requests.js";

const OPERATORS = ["~", "=", "!=", ">", ">=", "<", "<="];
const [PAGE_ROWS, FIRST_COLUMNS, MOST_VALUES, MOST_GROUPS, MOST_SAVED] = [50, 4, 3, 30, 100_000];

// The address after a change. Any but a change of page goes back to the first page.
function changed(state, change) {
  const next = new URLSearchParams(state);
  next.delete("offset");
  change(next);
  return `#${next}`;
}

const adding = (state, key, value) => changed(state, (next) => next.append(key, value));
const setting = (state, key, value) => changed(state, (next) => (value ? next.set(key, value) : next.delete(key)));

function removing(state, key, value) {
  return changed(state, (next) => {
    next.delete(key);
    for (const other of state.getAll(key)) if (other !== value) next.append(key, other);
  });
}

function chooser(id, label, options, chosen = "") {
  const items = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  return element("select", { id, ariaLabel: label }, items);
}

function controls(state, attributes, nameOf) {
  const options = attributes.map(({ name }) => [name, nameOf(name)]);
  const go = (address) => (location.hash = address);
  const attribute = chooser("attribute", words.attribute, options);
  const signs = OPERATORS.map((sign) => [sign, sign === "~" ? words.contains : sign]);
  const operator = chooser("operator", words.operator, signs);
  const value = element("input", { id: "value", required: true, placeholder: words.valueHint, ariaLabel: words.valueHint });
  const add = element("button", { id: "add" }, words.addFilter);
  const form = element("form", { className: "row" }, attribute, operator, value, add);
  form.onsubmit = (event) => {
    event.preventDefault();
    go(adding(state, "where", `${attribute.value}${operator.value}${value.value.trim()}`));
  };
  const groupings = options.map(([name, shown]) => [name, words.groupedBy(shown)]);
  const by = chooser("by", words.groupBy, [["", words.groupBy], ...groupings], state.get("by") ?? "");
  const column = chooser("column", words.addColumn, [["", words.addColumn], ...options]);
  const variants = element("input", { id: "variants", type: "checkbox", checked: state.has("variants") });
  by.onchange = () => go(setting(state, "by", by.value));
  column.onchange = () => go(adding(state, "column", column.value));
  variants.onchange = () => go(setting(state, "variants", variants.checked && "true"));
  const chip = (key, text) => (item) => {
    return element("a", { className: "chip", href: removing(state, key, item), title: words.remove }, `${text(item)} ×`);
  };
  const chips = [...state.getAll("where").map(chip("where", String)), ...state.getAll("column").map(chip("column", nameOf))];
  return [form, element("div", { className: "row" }, by, column, element("label", {}, variants, words.withVariants), chips)];
}

function groupList(state, { by, groups }) {
  const group = ({ value, count }) => {
    if (value === null) return element("span", { className: "chip" }, words.unknown, notes(`${count}`));
    const href = adding(state, "where", `${by}=${valueText(value)}`);
    return element("a", { className: "chip", href }, valueText(value), notes(`${count}`));
  };
  const more = groups.length > MOST_GROUPS && words.more(groups.length - MOST_GROUPS);
  return element("div", { id: "groups", className: "row" }, groups.slice(0, MOST_GROUPS).map(group), notes(more));
}

function table({ columns, things }, nameOf) {
  const line = (value) => element("div", {}, value.text, notes(qualifierOf(value), value.sense), badge(value));
  const cell = (values = []) => {
    const more = values.length > MOST_VALUES && words.more(values.length - MOST_VALUES);
    return element("td", { lang: "zh" }, values.slice(0, MOST_VALUES).map(line), notes(more));
  };
  const row = (thing) => {
    return element("tr", {}, element("td", {}, thingLink(thing)), columns.map((name) => cell(thing.values[name])));
  };
  const head = element("tr", {}, [words.name, ...columns.map(nameOf)].map((text) => element("th", { scope: "col" }, text)));
  return element("div", { className: "wide" }, element("table", { id: "things" }, head, things.map(row)));
}

function pages(state, offset, total, query) {
  const link = (id, to) => element("a", { id, href: setting(state, "offset", to) }, words[id]);
  const save = element("button", { id: "csv", type: "button", disabled: !total }, "↓ CSV");
  save.onclick = async () => {
    try {
      const { columns, things } = await ask("kb/find", [...query, ["limit", MOST_SAVED]]);
      const mark = ({ status }) => status === "unconfirmed" && `[${words.unconfirmed}]`;
      const written = (value) => [value.text, qualifierOf(value), value.sense, mark(value)].filter(Boolean).join(" ");
      const cells = (thing) => columns.map((name) => (thing.values[name] ?? []).map(written).join("; "));
      saveCsv("things.csv", [["name", ...columns], ...things.map((thing) => [thing.name, ...cells(thing)])]);
    } catch (problem) {
      showStatus($("status"), problem, words);
    }
  };
  const range = total > PAGE_ROWS ? `${offset + 1}–${Math.min(total, offset + PAGE_ROWS)} / ` : "";
  return element(
    "div",
    { className: "row" },
    element("h2", { id: "total" }, range, words.things(total.toLocaleString(language))),
    offset ? link("previous", Math.max(0, offset - PAGE_ROWS)) : "",
    offset + PAGE_ROWS < total ? link("next", offset + PAGE_ROWS) : "",
    save,
  );
}

export async function tableView(state, attributes, nameOf, signal) {
  const offset = Number(state.get("offset"));
  const commonest = [...attributes].sort((one, other) => other.things - one.things).slice(0, FIRST_COLUMNS);
  const columns = state.has("column") ? [] : commonest.map(({ name }) => ["column", name]);
  const query = [...[...state].filter(([key]) => key !== "offset"), ...columns];
  const card = (...children) => element("section", { className: "card stack" }, ...children);
  const filters = card(controls(state, attributes, nameOf));
  try {
    const answer = await ask("kb/find", [...query, ["limit", PAGE_ROWS], ["offset", offset]], { signal });
    const groups = answer.by ? groupList(state, answer) : "";
    return [filters, card(pages(state, offset, answer.total, query), groups, answer.total ? table(answer, nameOf) : "")];
  } catch (problem) {
    if (problem.word !== "failed") throw problem;
    // The filters are drawn all the same, so that the one at fault can be removed.
    return [filters, card(element("p", { className: "fault", role: "alert" }, problem.detail))];
  }
}
