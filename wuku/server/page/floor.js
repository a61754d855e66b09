// What is left of a document above a floor of confidence. A fact has the confidence of its surest statement.

// A name stays for the sake of a link that is sure enough.
const stays = (span, floor) => [span, ...(span.links ?? [])].some((found) => found.confidence >= floor);

// The document as the API gives it at that floor.
export function aboveFloor(whole, floor) {
  const isSure = (found) => found.confidence >= floor;
  const spans = whole.spans.filter((span) => stays(span, floor)).map(({ links = [], ...span }) => {
    return links.some(isSure) ? { ...span, links: links.filter(isSure) } : span;
  });
  return { ...whole, spans, facts: whole.facts.filter(isSure) };
}

// For each span, why it makes no fact, as a key of the page's words; null if it makes one, or names a thing in one.
export function reasons(whole, floor, model) {
  const names = new Set(model.labels.filter((label) => label.is_name).map((label) => label.name));
  const stated = new Set(aboveFloor(whole, floor).facts.flatMap((fact) => [fact.subject, fact.value]));
  return whole.spans.map((span) => {
    const isName = names.has(span.label);
    if (model.finds_facts && !isName && span.subject === null) return "ownerless";
    if (!stays(span, floor)) return "unsure";
    return model.finds_facts && isName && !(span.subject && stated.has(span.subject)) ? "bareName" : null;
  });
}
