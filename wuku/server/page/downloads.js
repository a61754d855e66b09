// Saving what a page shows.

import { valueText } from "./dom.js";

function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function cell(value) {
  if (typeof value === "number") return value;
  const isNested = [value].flat().some((item) => item && typeof item === "object");
  const text = (isNested ? JSON.stringify(value) : valueText(value))
    .replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'"); // or a spreadsheet would run it as a formula
  return `"${text.replaceAll('"', '""')}"`;
}

export function saveCsv(name, rows) {
  const lines = rows.map((row) => `${row.map(cell)}\n`);
  save(name, "text/csv", `\ufeff${lines.join("")}`); // the mark tells Excel that this is UTF-8
}

export function saveJsonLines(name, records) {
  save(name, "application/json", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}
