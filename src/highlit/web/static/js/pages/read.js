// The reading page: its keys and buttons, and how it starts.
import { isOwner, onChangeElsewhere } from "../api.js";
import { classes, noun, project } from "../classes.js";
import { $ } from "../dom.js";
import { nameForm, needsName, sameReaderButton } from "../name.js";
import { complain, loading, state } from "../parts.js";
import { cursorKey, enterText } from "../read/cursor.js";
import { buildDock } from "../read/dock.js";
import { accept, draft, onDraftChange, suggestions } from "../read/draft.js";
import { catchUp, decide, moveOn, reloadSheet, showInstead, start, undo } from "../read/flow.js";
import { drawMarks, makeKeyword, nextPen } from "../read/marks.js";
import { drawPaper, noClasses } from "../read/paper.js";
import { listenToPointer } from "../read/pointer.js";
import { refreshKeywords, refreshProgress } from "../read/side.js";

const acceptAll = () => suggestions().forEach(accept);
const keys = {
  ...buildDock(decide),
  u: undo,
  a: acceptAll,
  e: () => $("hints").click(),
  h: () => draft.sheet && enterText(),
  p: nextPen,
  k: () => draft.highlights.length && makeKeyword(draft.highlights.at(-1)).catch(complain),
  n: () => $("note").focus(),
  c: () => $("criteria").toggleAttribute("open"),
  "?": () => $("shortcuts").showModal(),
};

/** On a keyboard for another alphabet, or one with digits under Shift, a shortcut is the key in the same place. */
function keyName({ key, code }) {
  const place = code.match(/^(?:Key|Digit)(.)$/)?.[1];
  return (place && !/^[a-z?/]$/i.test(key) ? place : key).toLowerCase();
}

addEventListener("keydown", (event) => {
  const { target } = event;
  if (target.closest("dialog") || event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=checkbox], [type=file])")) {
    if (event.key === "Escape") $("document").focus({ preventScroll: true });
    return;
  }
  const [name, command] = [keyName(event), event.ctrlKey || event.metaKey || event.altKey];
  if (!command && cursorKey(event)) return event.preventDefault();
  const run = command ? name === "z" && !event.shiftKey && undo : keys[name];
  if (!run || (name === "enter" && target.matches("button, a, summary, input"))) return;
  event.preventDefault();
  if (!event.repeat) run();
});

$("hints").checked = localStorage.getItem("suggestions") !== "off";
$("hints").addEventListener("change", () => {
  localStorage.setItem("suggestions", $("hints").checked ? "on" : "off");
  reloadSheet().catch(complain);
});
$("catch-up")?.addEventListener("change", moveOn);
$("note").addEventListener("input", () => (draft.note = $("note").value));
$("undo").addEventListener("click", undo);
$("accept").addEventListener("click", acceptAll);
$("help").addEventListener("click", keys["?"]);
onDraftChange(() => (drawPaper(), drawMarks()));
onChangeElsewhere(() => (catchUp(), refreshKeywords()));
addEventListener("keywords", () => (catchUp(), refreshKeywords()));
addEventListener("focus", catchUp);
addEventListener("reconnected", catchUp);
listenToPointer();
refreshProgress();

if (!classes.length) {
  showInstead(noClasses());
} else if (isOwner && needsName) {
  showInstead(state("people", "Who is reading?", `Each ${noun} gets ${project.votes} votes, and the log says whose they are.`, sameReaderButton(), nameForm()));
} else {
  showInstead(loading(`Choosing the first ${noun}`));
  start();
}
