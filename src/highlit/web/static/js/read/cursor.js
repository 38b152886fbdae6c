// Highlighting with the keyboard: a cursor that moves over words and sentences.
import { $ } from "../dom.js";
import { FIELDS, excerpt } from "../text.js";
import { draft, isMarked, mark, unmark, update } from "./draft.js";
import { sentences, words } from "./segments.js";

const pieces = (split) => FIELDS.flatMap((field) => split(draft.sheet.document[field]).map((piece) => ({ ...piece, field })));
const order = (a, b) => FIELDS.indexOf(a.field) - FIELDS.indexOf(b.field) || a.start - b.start || b.end - a.end;

/** The cursor runs from its anchor to its head, within one field. */
function place(head, anchor = head) {
  if (!head || head.field !== anchor.field) return;
  const cursor = { field: head.field, start: Math.min(head.start, anchor.start), end: Math.max(head.end, anchor.end), head, anchor };
  update({ cursor });
  $("document").querySelector(".cursor").scrollIntoView({ block: "nearest" });
  $("spoken").textContent = excerpt(draft.sheet.document, cursor);
}

export function enterText() {
  $("document").focus({ preventScroll: true });
  place(pieces(words)[0]);
}

function move(split, forward, extend) {
  const { head, anchor } = draft.cursor;
  const all = pieces(split);
  const later = (piece) => order(piece, head) > 0 || (split === sentences && piece.field === head.field && piece.end > head.end);
  const next = forward ? all.find(later) : all.findLast((piece) => order(piece, head) < 0);
  place(next, extend ? anchor : next);
}

function toggle() {
  const removing = isMarked(draft.cursor);
  (removing ? unmark : mark)(draft.cursor);
  $("spoken").textContent = removing ? "Highlight removed" : "Highlighted";
}

/** Handles a key while the cursor is in the text, and says whether it did. */
export function cursorKey({ key, shiftKey, target }) {
  if (!draft.cursor || target !== $("document")) return false;
  const rightToLeft = $("document").querySelector(".cursor").matches(":dir(rtl)");
  const steps = {
    ArrowRight: () => move(words, !rightToLeft, shiftKey),
    ArrowLeft: () => move(words, rightToLeft, shiftKey),
    ArrowDown: () => move(sentences, true, shiftKey),
    ArrowUp: () => move(sentences, false, shiftKey),
    Enter: toggle,
    " ": toggle,
    Escape: () => update({ cursor: null }),
  };
  steps[key]?.();
  return key in steps;
}
