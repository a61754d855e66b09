// The page's state, and what changes it.

import { saveCsv, saveJson } from "./downloads.js";
import { infoboxes, markedText } from "./views.js";
import { EXAMPLE, WORDS } from "./words.js";

const $ = (id) => document.getElementById(id);

let language = localStorage.getItem("wuku-language") ?? navigator.language;
language = language.startsWith("zh") ? "zh" : "en";
let model = null;
let asked = null; // the text and title behind `reading`
let reading = null;
let status = null; // a key of WORDS, and what follows it
let request = null;
const seenLabels = []; // a label keeps the colour that it first got

function labelOf(name) {
  if (!seenLabels.includes(name)) seenLabels.push(name);
  const english = model.labels.find((label) => label.name === name)?.english;
  return { index: seenLabels.indexOf(name), shown: (language === "en" && english) || name };
}

function draw() {
  const words = WORDS[language];
  const findsFacts = model?.finds_facts ?? true;
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = words[node.dataset.word];
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = words[node.dataset.hint];
  $("status").textContent = status ? `${words[status[0]]} ${status[1] ?? ""}` : "";
  $("status").className = status?.[0] ?? "";
  $("about").hidden = !findsFacts;
  $("heading").textContent = findsFacts ? words.infobox : words.entities;
  $("extract").disabled = $("example").disabled = !model;
  $("json").disabled = $("csv").disabled = $("reading").hidden = $("filter").hidden = !reading;
  $("least").value = $("threshold").valueAsNumber.toFixed(2);
  $("empty").textContent = !reading ? words.waiting : reading.facts.length ? "" : words.nothing;
  $("marked").replaceChildren(reading ? markedText(reading, labelOf, words) : "");
  $("infoboxes").replaceChildren(...(reading ? infoboxes(reading, labelOf, words) : []));
}

async function answerTo(text, signal) {
  if (Array.from(text.text).length > model.max_characters) {
    return [null, ["tooLong", model.max_characters.toLocaleString(language)]];
  }
  const body = JSON.stringify({ texts: [text], min_confidence: $("threshold").valueAsNumber });
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("extract", { method: "POST", headers, body, signal });
    if (response.ok) return [(await response.json()).documents[0], null];
    const problem = await response.json().catch(() => ({ detail: response.statusText }));
    return [null, response.status === 503 ? ["busy"] : ["failed", problem.detail]];
  } catch {
    return [null, ["unreachable"]];
  }
}

async function extract(text) {
  request?.abort();
  const { signal } = (request = new AbortController());
  [asked, status] = [text, ["working"]];
  draw();
  const answer = await answerTo(text, signal);
  if (signal.aborted) return;
  [reading, status] = answer;
  draw();
}

const form = document.querySelector("form");
form.onsubmit = (event) => {
  event.preventDefault();
  if (model) extract({ text: $("text").value, title: $("title").value.trim() || null });
};
form.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
$("example").onclick = () => {
  [$("text").value, $("title").value] = [EXAMPLE, ""];
  form.requestSubmit();
};
$("threshold").oninput = () => ($("least").value = $("threshold").valueAsNumber.toFixed(2));
$("threshold").onchange = () => extract(asked);
$("json").onclick = () => saveJson(reading);
$("csv").onclick = () => saveCsv(reading);
$("language").onclick = () => {
  language = language === "zh" ? "en" : "zh";
  localStorage.setItem("wuku-language", language);
  draw();
};

draw();
try {
  const response = await fetch("model");
  if (response.ok) model = await response.json();
} finally {
  status = model ? null : ["unreachable"];
  draw();
}
