// The reading page: show a document, store the decision, show the next.
import { Refusal, get, isOwner, onChangeElsewhere, pageUrl } from "../api.js";
import { classes, named, noun, project } from "../classes.js";
import { $, fill } from "../dom.js";
import { addKeywords, keywordEditor } from "../keywords.js";
import { nameForm, needsName } from "../name.js";
import { complain, failure, loading, panel, state, toast } from "../parts.js";
import { drawAttachment } from "../read/attachment.js";
import { cursorKey, enterText } from "../read/cursor.js";
import { buildDock, resetDock } from "../read/dock.js";
import { accept, begin, draft, onDraftChange, suggestions, update } from "../read/draft.js";
import { drawMarks, makeKeyword, nextPen } from "../read/marks.js";
import { store, storeLeftovers } from "../read/outbox.js";
import { drawPaper, noClasses, nothingToRead } from "../read/paper.js";
import { listenToPointer } from "../read/pointer.js";
import { refreshProgress } from "../read/side.js";
import { excerpt } from "../text.js";

// Nobody reads a document this fast, so a key that comes sooner was meant for the one before.
const BOUNCE_MS = 250;
const CONFLICT = 409;
let [busy, shownAt, opened] = [false, -BOUNCE_MS, new URLSearchParams(location.search).get("id")];

const fetchSheet = (id) => get("document", { id, hints: $("hints").checked });
const openId = () => draft.sheet?.document.id;

function show(sheet, earlier) {
  begin(sheet, earlier);
  resetDock(Boolean(sheet), sheet?.document.labels);
  drawAttachment(sheet?.document, reloadSheet);
  scrollTo(0, 0);
  $("document").focus({ preventScroll: true });
  if (sheet) $("spoken").textContent = sheet.document.title || `Next ${noun}`;
}

function showInstead(content) {
  show(null);
  fill($("document"), content);
}

async function advance() {
  try {
    const sheet = opened ? await fetchSheet(opened) : (await get("next", { hints: $("hints").checked, catch_up: $("catch-up")?.checked }))[0];
    if (sheet) show(sheet);
    else showInstead(await nothingToRead());
  } catch (error) {
    showInstead(failure(error, () => alone(advance)));
  }
}

/** Runs one step at a time. A key pressed meanwhile is dropped: it was not meant for a document yet unseen. */
async function alone(step) {
  if (busy) return;
  busy = true;
  $("paper").classList.add("waiting");
  await step().catch(complain);
  $("paper").classList.remove("waiting");
  busy = false;
  refreshProgress();
}

function leaveOpened() {
  if (opened) history.replaceState(null, "", pageUrl("read"));
  opened = null;
}

async function keepKeywords(doc, labels = []) {
  const words = draft.highlights.filter((span) => span.keyword).map((span) => excerpt(doc, span));
  if (words.length && labels.length) await addKeywords(words, labels[0]).then(refreshKeywords, complain);
}

function decide(action, details = {}) {
  if (!draft.sheet || performance.now() - shownAt < BOUNCE_MS) return;
  const { sheet: { document: doc }, highlights, note } = draft;
  alone(async () => {
    try {
      const resolved = isOwner && action === "label" && doc.votes.some((vote) => vote.action === "resolve");
      await store(resolved ? "resolutions" : "decisions", { id: doc.id, action, highlights, note, stage: doc.stage, expect: doc.state, ...details });
      await keepKeywords(doc, details.labels);
      $("undo").title = `Take back “${details.labels?.map(named).join(", ") ?? action}”`;
    } catch (error) {
      if (!(error instanceof Refusal && error.status === CONFLICT)) throw error;
      toast(`That ${noun} had just been decided elsewhere, so your decision was not stored.`, true);
    }
    if (opened && document.referrer.startsWith(location.origin + pageUrl("library"))) return location.assign(document.referrer);
    leaveOpened();
    await advance();
    shownAt = performance.now();
  });
}

const undo = () => alone(async () => {
  const entry = await store("undo", {});
  leaveOpened();
  show(await fetchSheet(entry.id), entry);
  toast(`Took back “${entry.labels?.map(named).join(", ") ?? entry.action.replace("_", " ")}”.`);
});

/** Fetches the open document again, and keeps the reader's marks. */
async function reloadSheet() {
  const before = draft.sheet;
  const sheet = before && (await fetchSheet(openId()));
  if (!sheet || busy || openId() !== sheet.document.id) return;
  if (sheet.document.state === before.document.state) {
    update({ sheet });
    return drawAttachment(sheet.document, reloadSheet);
  }
  toast(`That ${noun} was decided elsewhere.`);
  await alone(advance);
  shownAt = performance.now();
}

function catchUp() {
  if (draft.sheet) reloadSheet().then(refreshProgress, () => {});
  else if (ready) alone(advance);
}

const onKeywordChange = () => Promise.all([refreshKeywords(), reloadSheet()]);
const refreshKeywords = panel($("keywords"), () => keywordEditor(onKeywordChange));
const acceptAll = () => suggestions().forEach(accept);

const keys = {
  ...buildDock(decide),
  u: undo,
  a: acceptAll,
  e: () => $("hints").click(),
  h: () => draft.sheet && enterText(),
  p: nextPen,
  k: () => draft.highlights.length && makeKeyword(draft.highlights.at(-1), onKeywordChange).catch(complain),
  n: () => $("note").focus(),
  c: () => $("criteria").toggleAttribute("open"),
  "?": () => $("shortcuts").showModal(),
};

addEventListener("keydown", (event) => {
  const { target } = event;
  if (target.closest("dialog") || event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=checkbox], [type=file])")) {
    if (event.key === "Escape") $("document").focus({ preventScroll: true });
    return;
  }
  const command = event.ctrlKey || event.metaKey || event.altKey;
  if (!command && cursorKey(event)) return event.preventDefault();
  // Other alphabets' keyboards have the same keys in the same places.
  const name = /^[\x20-\x7e]+$/.test(event.key) ? event.key.toLowerCase() : event.code.replace(/^(Key|Digit)/, "").toLowerCase();
  const run = command ? name === "z" && !event.shiftKey && undo : keys[name];
  if (!run || (name === "enter" && target.matches("button, a, summary"))) return;
  event.preventDefault();
  if (!event.repeat) run();
});

$("hints").checked = localStorage.getItem("suggestions") !== "off";
$("hints").addEventListener("change", () => {
  localStorage.setItem("suggestions", $("hints").checked ? "on" : "off");
  reloadSheet().catch(complain);
});
$("catch-up")?.addEventListener("change", () => ready && alone(advance));
$("note").addEventListener("input", () => (draft.note = $("note").value));
$("undo").addEventListener("click", undo);
$("accept").addEventListener("click", acceptAll);
$("help").addEventListener("click", keys["?"]);
onDraftChange(() => (drawPaper(), drawMarks(onKeywordChange)));
onChangeElsewhere(catchUp);
addEventListener("focus", catchUp);
addEventListener("reconnected", catchUp);
listenToPointer();

const ready = classes.length > 0 && !(isOwner && needsName);
showInstead(loading(`Choosing the first ${noun}`));
refreshProgress();
if (ready) alone(() => storeLeftovers(complain).then(advance));
else if (!classes.length) showInstead(noClasses());
else showInstead(state("people", "Who is reading?", `Each ${noun} gets ${project.votes} votes, and the log says whose they are.`, nameForm()));
