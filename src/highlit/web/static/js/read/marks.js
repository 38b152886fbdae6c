// The pens, and the list of highlights beside the text.
import { classes, screening, tint } from "../classes.js";
import { $, fill, h, icon } from "../dom.js";
import { addKeywords, side } from "../keywords.js";
import { button, select, toast } from "../parts.js";
import { excerpt } from "../text.js";
import { amend, draft, unmark, update } from "./draft.js";

const PENS = [null, ...classes];
const MOST_PEN_BUTTONS = 3;
const speaksFor = (label) => (screening ? `${side(label)} including` : `For ${label}`);
const HINT = screening
  ? "Select the words that make it relevant, or those that rule it out. The model learns most from them."
  : "Select the words that decide it. The model learns most from them.";
const PEN_NAMES = PENS.map((pen) => [pen ?? "", pen ? speaksFor(pen) : "For my decision"]);

export function nextPen() {
  update({ pen: PENS[(PENS.indexOf(draft.pen) + 1) % PENS.length] });
  toast(`Pen: ${PEN_NAMES[PENS.indexOf(draft.pen)][1].toLowerCase()}`);
}

function pens() {
  if (PENS.length > MOST_PEN_BUTTONS) {
    return select({ id: "pen", "aria-label": "Pen", onchange: ({ target }) => update({ pen: target.value || null }) }, PEN_NAMES, draft.pen ?? "");
  }
  const pen = (label, index) =>
    h("button.mini", { id: `pen-${index}`, title: PEN_NAMES[index][1], "aria-label": `Pen: ${label ? side(label) : "My reason"}`, "aria-pressed": String(label === draft.pen), onclick: () => update({ pen: label }) },
      h("span.dot", tint(label)), h("span", {}, label ? side(label) : "My reason"));
  return h("div.pens", { role: "group", "aria-label": "Pen" }, PENS.map(pen));
}

/** A highlight for the reader's decision has no class yet, so it becomes a keyword when that is made. */
export async function makeKeyword(span) {
  const text = excerpt(draft.sheet.document, span);
  if (!span.label) {
    if (!span.keyword) toast(`“${text}” will be a keyword for your decision.`);
    return amend(span, { keyword: !span.keyword });
  }
  await addKeywords([text], span.label);
  toast(`“${text}” is now a keyword.`);
}

function quote(span, index) {
  const names = !span.label || classes.includes(span.label) ? PEN_NAMES : [...PEN_NAMES, [span.label, span.label]];
  const relabel = ({ target }) => amend(span, { label: target.value || null, keyword: false });
  return h("li.quote", tint(span.label),
    h("q.clamp", { dir: "auto" }, excerpt(draft.sheet.document, span)),
    select({ id: `side-${index}`, "aria-label": "This highlight speaks", onchange: relabel }, names, span.label ?? ""),
    button([icon("tag"), "Keyword"], () => makeKeyword(span), ".quiet.mini", { id: `keyword-${index}`, "aria-pressed": String(Boolean(span.keyword)) }),
    button(icon("close"), () => unmark(span), ".quiet.mini", { "aria-label": "Remove this highlight" }));
}

export function drawMarks() {
  const focused = document.activeElement.id;
  const hint = h("li.soft", {}, HINT);
  $("marks").hidden = !draft.sheet;
  $("paper").classList.toggle("tint", Boolean(draft.pen));
  $("paper").style.setProperty("--hue", tint(draft.pen)["--hue"] ?? "");
  fill($("pens"), pens());
  fill($("highlights"), draft.highlights.length ? draft.highlights.map(quote) : hint);
  if ($("note").value !== draft.note) $("note").value = draft.note;
  if (focused) $(focused)?.focus({ preventScroll: true });
}
