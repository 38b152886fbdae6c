// A document's text with spans drawn on it. The API counts in code points, the DOM in UTF-16 units.
import { tint } from "./classes.js";
import { h, icon } from "./dom.js";

export const FIELDS = ["title", "text"];

export const toPoints = (text, units) => [...text.slice(0, units)].length;
export const clash = (a, b) => a.field === b.field && a.start < b.end && b.start < a.end;
export const excerpt = (doc, span) => [...doc[span.field]].slice(span.start, span.end).join("");

/** Spans of one label with only spaces or hyphens between them, as one. */
export function joined(doc, spans) {
  const result = [];
  for (const span of spans.toSorted((a, b) => a.field.localeCompare(b.field) || a.start - b.start)) {
    const last = result.at(-1);
    const near = last?.field === span.field && last.label === span.label && span.start - last.end <= 2;
    if (near && /^[\s-]*$/.test(excerpt(doc, { ...span, start: last.end, end: span.start }))) last.end = Math.max(last.end, span.end);
    else result.push({ ...span });
  }
  return result;
}

const EVIDENCE = { most: 6, weakest: 0.25, shareOfText: 0.12, characters: 90 };

/** The part of the model's evidence, which comes strongest first, that is worth a reader's eye. */
export function strongest(doc, evidence) {
  const shown = [];
  let room = Math.max(EVIDENCE.characters, EVIDENCE.shareOfText * doc.text.length);
  for (const span of evidence) {
    if (room <= 0 || shown.length === EVIDENCE.most || span.weight < EVIDENCE.weakest * evidence[0].weight) break;
    if (shown.some((other) => clash(other, span))) continue;
    shown.push(span);
    room -= span.end - span.start;
  }
  return joined(doc, shown);
}

const TAGS = { highlight: "mark", suggested: "span.suggested", keyword: "span.keyword", cursor: "span.cursor" };

/** The span that each drawn element stands for. */
export const spanOf = new WeakMap();

function wrap(kind, span, content) {
  const node = h(TAGS[kind], tint(span.label), content);
  spanOf.set(node, span);
  return node;
}

/** Nested elements for the characters from `start` to `end`, the first of `layers` outermost. */
function paint(characters, start, end, layers) {
  if (start >= end) return [];
  if (!layers.length) return [characters.slice(start, end).join("")];
  const [[kind, spans], ...inner] = layers;
  const nodes = [];
  let at = start;
  for (const span of spans) {
    const [from, to] = [Math.max(at, span.start), Math.min(end, span.end)];
    if (from >= to) continue;
    nodes.push(paint(characters, at, from, inner), wrap(kind, span, paint(characters, from, to, inner)));
    at = to;
  }
  return [nodes, paint(characters, at, end, inner)];
}

/** `layers` maps a kind of span to its spans. The nodes' text is exactly the field's. */
export function marked(doc, field, layers) {
  const characters = [...doc[field]];
  const own = (spans) => spans.filter((span) => span.field === field).sort((a, b) => a.start - b.start);
  return paint(characters, 0, characters.length, Object.entries(layers).map(([kind, spans]) => [kind, own(spans)]));
}

export const outLink = (href, text) => h("a", { href, target: "_blank", rel: "noopener noreferrer" }, text, " ", icon("link"));

/** A file can hold anything under "URL", so only web addresses become links. */
function address({ doi, url }) {
  const name = doi.match(/10\.\d+\/\S+/)?.[0];
  if (name) return ["https://doi.org/" + name.split("/").map(encodeURIComponent).join("/"), "DOI"];
  return /^https?:\/\/\S+$/i.test(url) && [url, "Source"];
}

export function byline({ citation }) {
  const [{ authors, year, journal }, link] = [citation, address(citation)];
  const people = authors.length > 4 ? `${authors.slice(0, 3).join("; ")} et al.` : authors.join("; ");
  const parts = [people, journal, year, link && outLink(...link)].filter(Boolean);
  return parts.length > 0 && h("p.byline", { dir: "auto" }, parts.map((part, index) => [index > 0 && " · ", part]));
}

export function article(doc, layers = {}, heading = "h3") {
  const prose = (tag, field) => doc[field] && h(tag, { dir: "auto", "data-field": field }, marked(doc, field, layers));
  return [prose(`${heading}.prose.title`, "title"), doc.citation && byline(doc), prose("div.prose", "text")];
}
