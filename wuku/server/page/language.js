// The language of the page. A browser may deny storage; the choice then lasts until the page is left.

import { $ } from "./dom.js";
import { WORDS } from "./words.js";

const KEY = "wuku-language";

function inStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

export let language = (inStorage((storage) => storage.getItem(KEY)) ?? navigator.language).startsWith("zh") ? "zh" : "en";
export let words = WORDS[language];

export function shownName(name, labels) {
  return (language === "en" && labels.find((label) => label.name === name)?.english) || name;
}

export function translate() {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = words[node.dataset.word];
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = words[node.dataset.hint];
  for (const node of document.querySelectorAll("[data-name]")) node.ariaLabel = words[node.dataset.name];
}

export function onLanguage(draw) {
  translate();
  $("language").onclick = () => {
    language = language === "zh" ? "en" : "zh";
    words = WORDS[language];
    inStorage((storage) => storage.setItem(KEY, language));
    translate();
    draw();
  };
}
