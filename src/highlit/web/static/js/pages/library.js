// Every document: search and filters, likely mistakes, and doubtful duplicates.
import { get, isOwner, onChangeElsewhere, pageUrl, send } from "../api.js";
import { chips, classes, guess, named, noun, screening } from "../classes.js";
import { $, count, fill, h, number } from "../dom.js";
import { duplicates } from "../duplicates.js";
import { button, field, panel, select, state } from "../parts.js";
import { STATES } from "../progress.js";

const PAGE = 25;
const TYPING_MS = 150;
const [EXCERPT, LEAD_IN] = [320, 60];
const query = Object.fromEntries(new URLSearchParams(location.search));

/** A stretch of the text around the first word that was searched for, with those words marked. */
function found(text, length = Infinity) {
  const terms = query.text?.match(/[\p{L}\p{N}]+/gu);
  if (!terms) return text.slice(0, length);
  const pattern = new RegExp(`((?<![a-z])(?:${terms.join("|")}))`, "giu");
  const from = length < Infinity ? text.lastIndexOf(" ", text.search(pattern) - LEAD_IN) + 1 : 0;
  const pieces = text.slice(from, from + length).split(pattern);
  return [from > 0 && "… ", pieces.map((piece, index) => (index % 2 ? h("mark.hit", {}, piece) : piece))];
}

function entry(doc, prediction, refresh) {
  const href = pageUrl("read", { id: doc.id });
  const { authors, year } = doc.citation;
  const people = [...new Set(doc.votes.map((vote) => vote.reviewer))].filter((name) => name !== "me");
  const facts = [authors[0] && authors[0] + (authors.length > 1 ? " et al." : ""), year, doc.sources.join(", "),
    doc.highlights.length && count(doc.highlights.length, "highlight"), people.length && `by ${people.join(", ")}`, doc.reason, doc.note && `“${doc.note}”`];
  const separate = (id) => button(`Separate ${id}`, () => send("DELETE", "duplicates", undefined, { id }).then(refresh), ".quiet.mini");
  return h("li.entry", {},
    h("div.stack.snug", {},
      h("a", { href, dir: "auto" }, doc.title ? found(doc.title) : `Document ${doc.id}`),
      h("p.clamp", { dir: "auto" }, found(doc.text, EXCERPT)),
      h("p.soft.small.clamp", {}, facts.filter(Boolean).map((fact, index) => [index > 0 && " · ", h("bdi", {}, fact)])),
      isOwner && doc.merged_ids.length > 0 && h("p.row.soft.small", {}, `Merged with ${count(doc.merged_ids.length, "duplicate")}.`, doc.merged_ids.slice(0, 5).map(separate))),
    h("div.verdicts", {},
      doc.labels && chips(doc.labels),
      doc.state !== "decided" && h("span.chip.plain", {}, STATES[doc.state]),
      guess(prediction)));
}

async function results(refresh) {
  const offset = Number(query.offset ?? 0);
  const { total, documents, predictions } = await get("documents", { ...query, limit: PAGE });
  if (!documents.length) return state("search", "Nothing found", `No ${noun} matches. Try fewer words or filters.`, h("a.button", { href: pageUrl("library") }, "Show all"));
  const turn = (text, to) => button(text, () => search({ offset: to }).then(() => (scrollTo(0, 0), $("main").focus())), "", { disabled: to < 0 || to >= total });
  return [
    h("p.soft", { role: "status" }, total > PAGE ? `${number(offset + 1)}–${number(offset + documents.length)} of ${count(total, noun)}` : count(total, noun)),
    h("ul.card.lines", {}, documents.map((doc, index) => entry(doc, predictions?.[index], refresh))),
    total > PAGE && h("div.row.apart", {}, turn("Previous", offset - PAGE), turn("Next", offset + PAGE)),
  ];
}

function search(changes) {
  Object.assign(query, { offset: 0 }, changes);
  history.replaceState(null, "", pageUrl("library", query));
  return refreshResults();
}

async function filters() {
  const [{ status }, imports] = await Promise.all([get("status"), get("imports")]);
  const labels = classes.map((name) => [name, named(name)]);
  const filter = (name, label, options, any = "Any") =>
    field(label, select({ onchange: ({ target }) => search({ [name]: target.value }) }, [["", any], ...options], query[name]));
  let timer;
  const oninput = ({ target }) => (clearTimeout(timer), (timer = setTimeout(search, TYPING_MS, { text: target.value })));
  return [
    h("input.search", { type: "search", value: query.text, dir: "auto", placeholder: "Search titles and texts", "aria-label": "Search titles and texts", oninput }),
    h("div.columns.slim.small", {},
      filter("decision", "Decision", [...labels, ...Object.entries(STATES)]),
      filter("prediction", "Prediction", labels),
      filter("source", "Source", imports.map(({ id, name }) => [String(id), name])),
      filter("by", "Reviewer", status.reviewers),
      filter("order", "Order", [["recent", "Last decided"], ["score", screening ? "Likeliest first" : "Surest first"], ["import", "As imported"]], "Best match")),
  ];
}

async function mistakes(refresh) {
  const all = classes.length ? await get("mistakes") : [];
  if (!all.length) return state("check", "No likely mistakes", "Decisions that the model strongly disagrees with are listed here for a second look.");
  return [h("p.soft", {}, "The model strongly disagrees with these decisions. Open one to change it."),
    h("ul.card.lines", {}, all.map(({ document: doc, prediction }) => entry(doc, prediction, refresh)))];
}

const views = { "": [`All ${noun}s`, results], mistakes: ["Likely mistakes", mistakes], ...(isOwner && screening && { duplicates: ["Duplicates", duplicates] }) };
const view = Object.hasOwn(views, query.view) ? query.view : "";
delete query.view;
const tab = ([name, [title]]) => h("a", { href: pageUrl("library", { view: name }), "aria-current": name === view && "page" }, title);
const [top, list] = [h("div.stack"), h("div.stack")];
fill($("content"), h("nav.tabs", { "aria-label": "Library" }, Object.entries(views).map(tab)), top, list);
if (!view) panel(top, filters);
const refreshResults = panel(list, views[view][1]);
onChangeElsewhere(refreshResults);
