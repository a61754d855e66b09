// The knowledge base's page. The address holds its whole state, so Back, reloading and sharing a link all work.

import { $, element } from "./dom.js";
import { language, onLanguage, shownName, words } from "./language.js";
import { hitList, recordView } from "./record.js";
import { ask, Problem, showStatus } from "./requests.js";
import { tableView } from "./table.js";

const MOST_EVIDENCE = 20;
const MOST_HITS = 50;

let summary = null;
let request = null;
let place = null; // the record or search that is shown; null for the table

async function view(state, signal) {
  summary ??= await ask("kb/summary", [], { signal });
  const nameOf = (attribute) => shownName(attribute, summary.attributes);
  if (state.has("thing")) {
    const evidence = state.has("all") ? {} : { evidence: MOST_EVIDENCE };
    const record = await ask(`kb/things/${encodeURIComponent(state.get("thing"))}`, evidence, { signal });
    return recordView(record, nameOf, $("view").clientWidth);
  }
  if (state.has("q")) {
    const { things } = await ask("kb/search", { q: state.get("q"), limit: MOST_HITS }, { signal });
    return [element("section", { className: "card" }, things.length ? hitList(things) : words.noSuchName)];
  }
  return tableView(state, summary.attributes, nameOf, signal);
}

async function draw() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const state = new URLSearchParams(location.hash.slice(1));
  if (state.has("q")) $("query").value = state.get("q");
  showStatus($("status"), { word: "loading" }, words);
  try {
    const nodes = await view(state, signal);
    if (signal.aborted) return;
    $("view").replaceChildren(...nodes);
    const counts = [summary.things, summary.values, summary.documents];
    $("summary").textContent = words.summary(...counts.map((count) => count.toLocaleString(language)));
    showStatus($("status"), null, words);
    if (place !== (place = state.get("thing") ?? state.get("q"))) scrollTo(0, 0);
  } catch (problem) {
    if (signal.aborted) return;
    showStatus($("status"), problem instanceof Problem ? problem : new Problem("failed", problem.message), words);
  }
}

$("search").onsubmit = (event) => {
  event.preventDefault();
  const [q, before] = [$("query").value.trim(), location.hash];
  location.hash = q ? new URLSearchParams({ q }) : "";
  if (location.hash === before) draw();
};
onhashchange = draw;
onLanguage(draw);
draw();
