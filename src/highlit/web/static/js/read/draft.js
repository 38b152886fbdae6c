// The open document, and what the reader has marked on it but not yet decided.
import { projectName } from "../api.js";
import { project } from "../classes.js";
import { clash, strongest } from "../text.js";

const KEY = `draft:${document.body.dataset.folder}:${projectName}`;

export const draft = { sheet: null, highlights: [], note: "", pen: null, cursor: null };

const changes = new EventTarget();
export const onDraftChange = (listener) => changes.addEventListener("change", listener);

export function update(values) {
  Object.assign(draft, values);
  changes.dispatchEvent(new Event("change"));
}

/** The reader's own highlights, note and reason on a document, or else those that it shows. */
export const lastSaid = (doc) => doc.votes.findLast((vote) => vote.reviewer === project.reviewer) ?? doc;

/** Opens a sheet with the marks of `earlier`, or else those left on it in this tab, or else those stored. */
export function begin(sheet, earlier) {
  const doc = sheet?.document;
  const left = JSON.parse(sessionStorage.getItem(KEY));
  const { highlights = [], note = "" } = earlier ?? (doc && left?.id === doc.id ? left : doc && lastSaid(doc)) ?? {};
  sessionStorage.removeItem(KEY);
  update({ sheet, highlights, note, cursor: null });
}

addEventListener("pagehide", () => {
  const { sheet, highlights, note } = draft;
  if (sheet?.document.state === "undecided") sessionStorage.setItem(KEY, JSON.stringify({ id: sheet.document.id, highlights, note }));
});

/** A new highlight swallows those of its label that it touches, and paints over the others. */
export function mark(span, label = draft.pen, accepted = false) {
  const same = draft.highlights.filter((old) => clash(old, span) && old.label === label);
  const all = [span, ...same];
  const [start, end] = [Math.min(...all.map((one) => one.start)), Math.max(...all.map((one) => one.end))];
  const added = { field: span.field, start, end, label, accepted };
  update({ highlights: [...draft.highlights.filter((old) => !clash(old, added)), added] });
}

export const unmark = (span) => update({ highlights: draft.highlights.filter((old) => !clash(old, span)) });
export const isMarked = (span) => draft.highlights.some((old) => clash(old, span) && old.start <= span.start && span.end <= old.end);
export const amend = (span, values) => update({ highlights: draft.highlights.map((old) => (old === span ? { ...old, ...values } : old)) });

/** The model's strongest evidence that lies clear of the reader's own marks. */
export const suggestions = () =>
  draft.sheet ? strongest(draft.sheet.document, draft.sheet.evidence).filter((span) => !draft.highlights.some((own) => clash(own, span))) : [];

export const accept = (span) => mark(span, span.label, true);
