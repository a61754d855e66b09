// The extraction page's state, and what changes it.

import { explanation, infoboxes, markedText } from "./documents.js";
import { $, element } from "./dom.js";
import { saveCsv, saveJsonLines } from "./downloads.js";
import { aboveFloor, reasons } from "./floor.js";
import { language, onLanguage, shownName, words } from "./language.js";
import { ask, Problem, showStatus } from "./requests.js";
import { EXAMPLE } from "./words.js";

const HTML = /<\/(?:html|body|article|section|div|p|h[1-6]|table|tr|td|li|span|a|b|strong|em|font)\s*>|<br\s*\/?>/i;
const COLUMNS = [
  ...["subject", "attribute", "text", "value", "unit", "confidence", "sentence", "start", "end"],
  ...["qualifier", "document", "page", "title", "url", "date"],
];
const EVERYTHING = { min_confidence: 0 }; // so that the slider needs no further request

let model = null;
let documents = null; // the last answer
let floor = 0;
let status = null;
let request = null;
const seenLabels = []; // a label keeps the colour that it first got

function labelOf(name) {
  if (!seenLabels.includes(name)) seenLabels.push(name);
  return { index: seenLabels.indexOf(name), shown: shownName(name, [...model.labels, ...model.relations]) };
}

function drawState() {
  const findsFacts = model?.finds_facts ?? true;
  showStatus($("status"), status, words);
  $("about").hidden = !findsFacts;
  $("heading").textContent = findsFacts ? words.infobox : words.entities;
  $("browse").hidden = !model?.has_kb;
  $("cancel").hidden = !request;
  $("results").ariaBusy = Boolean(request);
}

function drawDocuments() {
  $("json").disabled = $("csv").disabled = $("reading").hidden = $("filter").hidden = !documents;
  $("least").value = floor.toFixed(2);
  const [texts, boxes, why] = [[], [], []];
  for (const [number, whole] of (documents ?? []).entries()) {
    const [name, facts] = [`at-${number}`, aboveFloor(whole, floor).facts];
    const heading = () => (documents.length > 1 ? [element("h3", {}, whole.title ?? `${whole.id}`)] : []);
    why.push(reasons(whole, floor, model));
    texts.push(...heading(), markedText(whole, name, why.at(-1), labelOf));
    if (facts.length) boxes.push(...heading(), ...infoboxes(facts, name, labelOf));
  }
  $("marked").replaceChildren(...texts);
  $("infoboxes").replaceChildren(...boxes);
  $("why").replaceChildren(...explanation(why.flat()));
  const hasSpans = why.some((spans) => spans.length);
  $("empty").textContent = !documents ? words.waiting : boxes.length ? "" : hasSpans ? words.noFacts : words.nothing;
}

function draw() {
  drawState();
  drawDocuments();
}

async function loadModel() {
  const loaded = await ask("model");
  if (model) return;
  model = loaded;
  $("threshold").value = floor = model.min_confidence;
}

async function extract(send, fileName) {
  request?.abort();
  const { signal } = (request = new AbortController());
  status = { word: "working" };
  drawState();
  try {
    if (!model) await loadModel();
    const answer = await send(signal);
    if (signal.aborted) return;
    [documents, status] = [answer.documents, fileName ? { word: "fromFile", detail: fileName } : null];
    $("notes").replaceChildren(...(answer.notes ?? []).map((note) => element("li", {}, note)));
    drawDocuments();
    $("marked").scrollTop = 0;
  } catch (problem) {
    if (signal.aborted) return;
    status = problem instanceof Problem ? problem : new Problem("failed", problem.message);
  }
  request = null;
  drawState();
}

function extractFile(file, name, title) {
  return extract((signal) => {
    if (file.size > model.max_file_bytes) throw new Problem("tooLarge", model.max_file_bytes / 1e6);
    const headers = { "Content-Type": "application/octet-stream" };
    const query = { name, ...(title && { title }), ...EVERYTHING };
    return ask("extract-file", query, { method: "POST", headers, body: file, signal });
  }, file.name);
}

function extractText(text, title) {
  if (HTML.test(text)) return extractFile(new Blob([`\ufeff${text}`]), "pasted.html", title);
  return extract((signal) => {
    const most = model.max_characters;
    if (Array.from(text).length > most) throw new Problem("tooLong", most.toLocaleString(language));
    const body = JSON.stringify({ texts: [{ text, title }], ...EVERYTHING });
    return ask("extract", [], { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
  });
}

// Only the marked text scrolls, inside its own box, so the fact stays where it was clicked.
function select(line) {
  for (const node of document.querySelectorAll(".selected")) node.classList.remove("selected");
  const mark = $(line.dataset.mark);
  for (const node of [line, mark]) node.classList.add("selected");
  $("marked").scrollTop = mark.offsetTop - $("marked").clientHeight / 3;
}

const form = document.querySelector("form");
const title = () => $("title").value.trim() || null;
const shown = () => documents.map((whole) => aboveFloor(whole, floor));

form.onsubmit = (event) => {
  event.preventDefault();
  extractText($("text").value, title());
};
form.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
$("example").onclick = () => {
  if (!$("text").value.trim()) $("text").value = EXAMPLE;
  extractText(EXAMPLE, null);
};
$("open").onclick = () => $("file").click();
$("file").onchange = () => {
  const [file] = $("file").files;
  if (file) extractFile(file, file.name, title());
  $("file").value = ""; // or choosing the same file again would be no change
};
// Left to itself, the browser would open a dropped file in place of the page.
document.ondragover = document.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  const { files } = event.dataTransfer;
  if (files.length === 1) extractFile(files[0], files[0].name, title());
  if (files.length > 1) showStatus($("status"), new Problem("oneFile"), words);
};
$("cancel").onclick = () => {
  request.abort();
  [request, status] = [null, { word: "cancelled" }];
  drawState();
};
$("threshold").oninput = () => {
  floor = $("threshold").valueAsNumber;
  drawDocuments();
};
$("infoboxes").onclick = ({ target }) => target.closest(".fact") && select(target.closest(".fact"));
$("json").onclick = () => saveJsonLines(documents.length > 1 ? "facts.jsonl" : "facts.json", shown());
$("csv").onclick = () => {
  const facts = shown().flatMap((item) => item.facts);
  const columns = [...new Set([...COLUMNS, ...facts.flatMap(Object.keys)])];
  saveCsv("facts.csv", [columns, ...facts.map((fact) => columns.map((column) => fact[column]))]);
};

onLanguage(draw);
draw();
await loadModel().catch((problem) => (status ??= problem));
drawState();
