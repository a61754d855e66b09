// Asking the server. A failure is thrown as a Problem, which the status line can word in either language.

export class Problem extends Error {
  constructor(word, detail = "") {
    super(word);
    Object.assign(this, { word, detail });
  }
}

export async function ask(path, query = [], options = {}) {
  const parameters = new URLSearchParams(query).toString();
  let response, body;
  try {
    response = await fetch(parameters ? `${path}?${parameters}` : path, options);
    body = await (response.ok ? response.json() : response.json().catch(() => ({})));
  } catch {
    throw new Problem("unreachable");
  }
  if (response.ok) return body;
  throw response.status === 503 ? new Problem("busy") : new Problem("failed", body.detail ?? response.statusText);
}

export function showStatus(node, status, words) {
  node.textContent = status ? `${words[status.word]} ${status.detail ?? ""}` : "";
  node.className = status instanceof Problem ? "fault" : "";
}
