// Highlighting with a mouse or a finger.
import { $ } from "../dom.js";
import { spanOf, toPoints } from "../text.js";
import { accept, draft, mark, unmark } from "./draft.js";
import { sentences, snap, words } from "./segments.js";

const DOUBLE_CLICK_MS = 280;

/** The part of the selection within one field's element. */
function selectedIn(node, range) {
  const { field } = node.dataset;
  const whole = new Range();
  whole.selectNodeContents(node);
  const offset = (container, index) => {
    const side = whole.comparePoint(container, index);
    const before = whole.cloneRange();
    if (side === 0) before.setEnd(container, index);
    return side < 0 ? 0 : toPoints(draft.sheet.document[field], before.toString().length);
  };
  return { field, start: offset(range.startContainer, range.startOffset), end: offset(range.endContainer, range.endOffset) };
}

function selectedSpans() {
  const selection = getSelection();
  if (!draft.sheet || selection.isCollapsed) return [];
  return [...$("document").querySelectorAll("[data-field]")]
    .map((node) => selectedIn(node, selection.getRangeAt(0)))
    .filter((span) => span.start < span.end);
}

function markSnapped(spans, pieces) {
  getSelection().removeAllRanges();
  const snapped = spans.map((span) => snap(pieces(draft.sheet.document[span.field]), span));
  for (const span of snapped.filter(Boolean)) mark(span);
}

function click(target) {
  const [own, suggested] = ["mark", ".suggested"].map((selector) => spanOf.get(target.closest(selector)));
  if (own) unmark(own);
  else if (suggested) accept(suggested);
}

export function listenToPointer() {
  let [touch, pressed, clickTimer, lastSpans] = [false, false, 0, []];
  addEventListener("pointerdown", (event) => (touch = event.pointerType !== "mouse"));

  addEventListener("mousedown", (event) => {
    pressed = event.button === 0 && $("document").contains(event.target);
    if (event.detail > 1) clearTimeout(clickTimer);
  });

  addEventListener("mouseup", (event) => {
    if (!pressed || event.altKey) return;
    pressed = false;
    const spans = selectedSpans();
    if (touch) return spans.length || click(event.target);
    if (event.detail > 2) return markSnapped(lastSpans, sentences);
    if (spans.length) return markSnapped((lastSpans = spans), words);
    // The click may be the first of two, which mark a word instead.
    const { sheet } = draft;
    clickTimer = setTimeout(() => draft.sheet === sheet && click(event.target), DOUBLE_CLICK_MS);
  });

  // A finger adjusts its selection in several moves, so a button says when it is done.
  document.addEventListener("selectionchange", () => ($("mark-selection").hidden = !touch || !selectedSpans().length));
  $("mark-selection").addEventListener("pointerdown", (event) => (event.preventDefault(), (lastSpans = selectedSpans())));
  $("mark-selection").addEventListener("click", () => markSnapped(lastSpans, words));
}
