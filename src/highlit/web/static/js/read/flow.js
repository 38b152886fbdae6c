// From one document to the next: store the decision, move on, go back, and notice changes made elsewhere.
import { Refusal, isOwner, pageUrl } from "../api.js";
import { named, noun } from "../classes.js";
import { $, fill } from "../dom.js";
import { addKeywords } from "../keywords.js";
import { complain, failure, toast } from "../parts.js";
import { excerpt } from "../text.js";
import { drawAttachment } from "./attachment.js";
import { echo, resetDock } from "./dock.js";
import { begin, draft, lastSaid, update } from "./draft.js";
import { store, storeLeftovers } from "./outbox.js";
import { nothingToRead } from "./paper.js";
import { fetchNext, fetchSheet, forgetOffered, patience, takeRunnerUp } from "./queue.js";
import { refreshProgress } from "./side.js";

// Nobody reads a document this fast, so a key that comes sooner was meant for the one before.
const BOUNCE_MS = 250;
const CONFLICT = 409;
let [busy, started, replacedAt] = [false, false, -BOUNCE_MS];
let asked = new URLSearchParams(location.search).get("id");

const inWords = ({ labels, action }) => labels?.map(named).join(", ") ?? action.replace("_", " ");

function show(sheet, marks) {
  if (draft.sheet) replacedAt = performance.now();
  begin(sheet, marks);
  resetDock(sheet);
  $("save-hint").hidden = !sheet || sheet.document.state === "undecided";
  drawAttachment(sheet?.document, reloadSheet);
  $("paper").classList.remove("waiting");
  scrollTo(0, 0);
  $("document").focus({ preventScroll: true });
  if (sheet) $("spoken").textContent = sheet.document.title || `Next ${noun}`;
}

export function showInstead(content) {
  show(null);
  fill($("document"), content);
}

async function advance(coming = asked ? fetchSheet(asked) : fetchNext()) {
  try {
    const sheet = await coming;
    if (sheet) show(sheet);
    else showInstead(await nothingToRead());
  } catch (error) {
    showInstead(failure(error, () => (forgetAsked(), moveOn())));
  }
}

/** Runs one step at a time. A key pressed meanwhile is dropped: it was not meant for a document yet unseen. */
async function alone(step) {
  if (busy) return;
  busy = true;
  $("paper").classList.add("waiting", "busy");
  await step().catch(complain);
  $("paper").classList.remove("waiting", "busy");
  busy = false;
  refreshProgress();
}

export const moveOn = () => started && alone(advance);
export const start = () => alone(() => storeLeftovers(complain).then(() => advance()).then(() => (started = true)));

function forgetAsked() {
  if (asked) history.replaceState(null, "", pageUrl("read"));
  asked = null;
}

async function storeDecision({ sheet: { document: doc }, highlights, note }, decision) {
  const resolved = isOwner && decision.labels && doc.votes.some((vote) => vote.action === "resolve");
  const said = lastSaid(doc);
  const reason = decision.reason || (String(decision.labels) === String(said.labels) ? said.reason : "");
  try {
    await store(resolved ? "resolutions" : "decisions", { id: doc.id, highlights, note, stage: doc.stage, expect: doc.state, ...decision, reason });
  } catch (error) {
    if (!(error instanceof Refusal && error.status === CONFLICT)) throw error;
    return toast(`That ${noun} had just been decided elsewhere, so your decision was not stored.`, true);
  }
  echo(decision.labels);
  $("undo").title = `Take back “${inWords(decision)}”`;
  const words = highlights.filter((span) => span.keyword).map((span) => excerpt(doc, span));
  if (words.length && decision.labels?.length) await addKeywords(words, decision.labels[0]).catch(complain);
}

async function decideAndMoveOn(decision) {
  const decided = { ...draft };
  const runnerUp = takeRunnerUp(decided.sheet.document.id);
  const stillOpen = () => draft.sheet === decided.sheet;
  let timer;
  const stoodIn = new Promise((resolve) => {
    timer = setTimeout(() => runnerUp && !asked && !$("connection").textContent && resolve(show(runnerUp)), patience());
  });
  try {
    await storeDecision(decided, decision);
  } catch (error) {
    clearTimeout(timer);
    if (!stillOpen()) show(decided.sheet, decided);
    throw error;
  }
  if (asked && document.referrer.startsWith(location.origin + pageUrl("library"))) return location.assign(document.referrer);
  if (asked) clearTimeout(timer);
  forgetAsked();
  const coming = fetchNext();
  await Promise.race([coming.catch(() => {}), stoodIn]);
  clearTimeout(timer);
  if (stillOpen()) await advance(coming);
}

export function decide(action, details) {
  if (draft.sheet && performance.now() - replacedAt >= BOUNCE_MS) alone(() => decideAndMoveOn({ action, ...details }));
}

export const undo = () => alone(async () => {
  const entry = await store("undo", {});
  fill($("last"));
  $("undo").title = "";
  forgetAsked();
  forgetOffered();
  show(await fetchSheet(entry.id), entry);
  toast(`Took back “${inWords(entry)}”.`);
});

/** Fetches the open document again, and keeps the reader's marks. */
export async function reloadSheet() {
  const before = draft.sheet?.document;
  if (!before || busy) return;
  forgetOffered();
  const sheet = await fetchSheet(before.id);
  if (busy || draft.sheet?.document.id !== before.id) return;
  if (sheet.document.state !== before.state) {
    toast(`That ${noun} was decided elsewhere.`);
    return moveOn();
  }
  // Drawing again would end a drag that is under way, such as the one that gave the window its focus.
  if (JSON.stringify(sheet) === JSON.stringify(draft.sheet)) return;
  update({ sheet });
  drawAttachment(sheet.document, reloadSheet);
}

export const catchUp = () => (draft.sheet ? reloadSheet().then(refreshProgress, () => {}) : moveOn());
