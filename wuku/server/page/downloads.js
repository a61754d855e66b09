// Saving what the page shows.

import { valueText } from "./views.js";

const COLUMNS = ["subject", "attribute", "text", "value", "unit", "confidence", "sentence", "start", "end"];

function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function cell(value) {
  if (typeof value === "number") return value;
  const text = valueText(value).replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'"); // or a spreadsheet would run it as a formula
  return `"${text.replaceAll('"', '""')}"`;
}

export function saveCsv(reading) {
  const rows = [COLUMNS, ...reading.facts.map((fact) => COLUMNS.map((column) => cell(fact[column])))];
  save("facts.csv", "text/csv", `\ufeff${rows.join("\n")}\n`); // the mark tells Excel that this is UTF-8
}

export function saveJson(reading) {
  save("facts.json", "application/json", `${JSON.stringify(reading)}\n`);
}
