// Highlighting with a mouse or a finger.
import { classes, tint } from "../classes.js";
import { $, fill, h } from "../dom.js";
import { side } from "../keywords.js";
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

function markSnapped(spans, pieces, label) {
  getSelection().removeAllRanges();
  const snapped = spans.map((span) => snap(pieces(draft.sheet.document[span.field]), span));
  for (const span of snapped.filter(Boolean)) mark(span, label);
}

function click(target) {
  const [own, suggested] = ["mark", ".suggested"].map((selector) => spanOf.get(target.closest(selector)));
  if (own) unmark(own);
  else if (suggested) accept(suggested);
}

export function listenToPointer() {
  let [touch, pressed, clickTimer, lastSpans, anchor] = [false, false, 0, [], null];
  addEventListener("pointerdown", (event) => (touch = event.pointerType !== "mouse"));

  addEventListener("mousedown", (event) => {
    pressed = event.button === 0 && $("document").contains(event.target);
    anchor = null;
    if (event.detail > 1) clearTimeout(clickTimer);
  });

  // Chromium can move the caret instead of selecting when a drag starts between two pixels.
  addEventListener("mousemove", () => pressed && (anchor ??= [getSelection().anchorNode, getSelection().anchorOffset]));

  addEventListener("mouseup", (event) => {
    if (!pressed) return;
    pressed = false;
    if (event.altKey) return;
    const { isCollapsed, focusNode, focusOffset } = getSelection();
    if (isCollapsed && focusNode && anchor?.[0]?.isConnected) getSelection().setBaseAndExtent(...anchor, focusNode, focusOffset);
    const spans = selectedSpans();
    if (touch) return spans.length || click(event.target);
    if (event.detail > 2) return markSnapped(lastSpans, sentences);
    if (spans.length) return markSnapped((lastSpans = spans), words);
    // The click may be the first of two, which mark a word instead.
    const { sheet } = draft;
    clickTimer = setTimeout(() => draft.sheet === sheet && click(event.target), DOUBLE_CLICK_MS);
  });

  // A finger adjusts its selection in several moves, so a button says when it is done.
  document.addEventListener("selectionchange", () => ($("selection-pens").hidden = !touch || !selectedSpans().length));
  const onpointerdown = (event) => (event.preventDefault(), (lastSpans = selectedSpans()));
  const pen = (text, label) => h("button.choice", { ...tint(label), onpointerdown, onclick: () => markSnapped(lastSpans, words, label) }, text);
  fill($("selection-pens"), pen("Highlight"), classes.length <= 2 && classes.map((label) => pen(side(label), label)));
}
