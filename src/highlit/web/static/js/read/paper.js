// The sheet of paper: the open document, or why there is none.
import { get, isOwner, pageUrl } from "../api.js";
import { chips, classes, guess, noun } from "../classes.js";
import { $, fill, h } from "../dom.js";
import { state } from "../parts.js";
import { STATES, looseEnds } from "../progress.js";
import { article } from "../text.js";
import { draft, suggestions } from "./draft.js";

const link = (page, text, style = "") => h(`a.button${style}`, { href: pageUrl(page) }, text);

function standing({ document: doc, prediction }) {
  return [
    doc.labels && chips(doc.labels),
    !["undecided", "decided"].includes(doc.state) && h("span.chip.plain", {}, STATES[doc.state]),
    doc.reason && h("bdi.chip.plain", {}, doc.reason),
    guess(prediction),
  ];
}

export function drawPaper() {
  const { sheet, highlights, cursor } = draft;
  const suggested = suggestions();
  $("accept").hidden = !suggested.length;
  $("document").dataset.id = sheet?.document.id ?? "";
  fill($("standing"), sheet && standing(sheet));
  if (!sheet) return;
  const doc = sheet.document;
  const layers = { highlight: highlights, suggested, cursor: cursor ? [cursor] : [], keyword: sheet.keyword_spans };
  fill($("document"), article(doc, layers, "h2"), !doc.text && h("p.soft", {}, `This ${noun} has ${doc.title ? "only a title" : "no text"}.`));
}

export const noClasses = () =>
  state("tag", "Name your classes first", "A document can be labelled once there are classes to choose from.", isOwner && link("settings", "Add classes", ".primary"));

export async function nothingToRead() {
  const { status } = await get("status");
  if (!status.records) {
    return state("page", `No ${noun}s yet`, "Add a file, and the first one appears here.", isOwner && link("settings", "Add a file", ".primary"));
  }
  const text = status.decided + status.not_retrieved === status.documents
    ? `Every ${noun} is decided.`
    : `No ${noun} is waiting for you now. The rest are put off, or with other reviewers.`;
  const box = state("check", "Nothing left to read", text, isOwner && link("finish", "Finish", ".primary"), classes.length > 0 && link("insight", "See what the model learnt"));
  box.append(looseEnds(status) || "");
  return box;
}
