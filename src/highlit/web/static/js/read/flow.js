// From one document to the next: store the decision, move on, go back, and notice changes made elsewhere.
import { isOwner, pageUrl, pause } from "../api.js";
import { named, noun, screening } from "../classes.js";
import { $, fill } from "../dom.js";
import { addKeywords } from "../keywords.js";
import { complain, failure, toast } from "../parts.js";
import { excerpt } from "../text.js";
import { drawAttachment } from "./attachment.js";
import { echo, resetDock } from "./dock.js";
import { begin, draft, lastSaid, update } from "./draft.js";
import { store, storeLeftovers } from "./outbox.js";
import { nothingToRead } from "./paper.js";
import { chooseFollowing, fetchNext, fetchSheet, isQuick, takeFollowing } from "./queue.js";
import { refreshProgress } from "./side.js";

// Nobody reads a document this fast, so a key that comes sooner was meant for the one before.
const BOUNCE_MS = 250;
const CONFLICT = 409;
const [FRAME_MS, PATIENCE_MS, SLOW_MS] = [17, 30, 200];
let [started, replacedAt] = [false, -BOUNCE_MS];
let [reloads, reloadMissed] = [0, false];
let asked = new URLSearchParams(location.search).get("id");

const isBusy = () => $("paper").ariaBusy === "true";
const notStored = (error) => new Error(`Your decision was not stored. ${error.message}`);
const inWords = ({ labels, action }) => labels?.map(named).join(", ") ?? action.replace("_", " ");

function show(sheet, marks) {
  if (draft.sheet) replacedAt = performance.now();
  begin(sheet, marks);
  resetDock(sheet);
  $("save-hint").hidden = !sheet || sheet.document.state === "undecided";
  drawAttachment(sheet?.document, reloadSheet);
  scrollTo(0, 0);
  $("document").focus({ preventScroll: true });
  if (sheet) $("spoken").textContent = sheet.document.title || `Next ${noun}`;
}

export function showInstead(content) {
  show(null);
  fill($("document"), content);
}

async function advance() {
  try {
    const sheet = await (asked ? fetchSheet(asked) : fetchNext());
    if (sheet) show(sheet);
    else showInstead(await nothingToRead());
  } catch (error) {
    showInstead(failure(error, () => (forgetAsked(), moveOn())));
  }
}

/**
 * Runs one step at a time. A key pressed meanwhile is dropped: it was not meant for a document yet unseen.
 * The step is handed the sheet that was chosen to follow, if there is one.
 */
async function alone(step) {
  if (isBusy()) return;
  $("paper").ariaBusy = "true";
  const timer = setTimeout(() => $("paper").classList.add("waiting"), SLOW_MS);
  const following = takeFollowing();
  reloadMissed = false;
  await step(following).catch(complain);
  clearTimeout(timer);
  $("paper").classList.remove("waiting");
  $("paper").ariaBusy = null;
  refreshProgress();
  // A sheet that was chosen ahead was marked before the model had learnt from this step.
  if (reloadMissed || (following && draft.sheet === following)) reloadSheet().catch(() => {});
  else lookAhead();
}

const lookAhead = () => draft.sheet && !asked && chooseFollowing(draft.sheet.document.id);

export const moveOn = () => started && alone(advance);
export const start = () => alone(() => storeLeftovers((error) => complain(notStored(error))).then(() => advance()).then(() => (started = true)));

function forgetAsked() {
  if (asked) history.replaceState(null, "", pageUrl("read"));
  asked = null;
}

async function storeDecision({ sheet: { document: doc }, highlights, note }, decision, ready) {
  const resolved = isOwner && decision.labels && doc.votes.some((vote) => vote.action === "resolve");
  const said = lastSaid(doc);
  const reason = decision.reason || (String(decision.labels) === String(said.labels) ? said.reason : "");
  try {
    await store(resolved ? "resolutions" : "decisions", { id: doc.id, highlights, note, stage: doc.stage, expect: doc.state, ...decision, reason }, ready);
  } catch (error) {
    if (error.status !== CONFLICT) throw notStored(error);
    return toast(`That ${noun} had just been decided elsewhere, so your decision was not stored.`, true);
  }
  echo(decision.labels);
  $("undo").title = `Take back “${inWords(decision)}”`;
  const words = highlights.filter((span) => span.keyword).map((span) => excerpt(doc, span));
  if (words.length && decision.labels?.length) await addKeywords(words, decision.labels[0]).catch(complain);
}

/** The model's new choice if it comes in time, and otherwise the sheet that was chosen before. */
async function chosenAfter(storing, following) {
  return (await Promise.race([storing.then(fetchNext).catch(() => null), pause(PATIENCE_MS)])) ?? following;
}

/** The next document may show before the decision is stored. The dock and the counts wait for the disk. */
async function decideAndMoveOn(decision, following) {
  const decided = { ...draft };
  const early = following && !$("connection").textContent;
  // Highlights and finds teach the model most, so they are worth a moment's wait.
  const telling = decided.highlights.length || (screening && decision.labels?.includes("relevant"));
  const atOnce = early && !(telling && isQuick());
  // On a small machine the server's work would hold up the frame, so that goes first.
  const storing = storeDecision(decided, decision, atOnce && pause(FRAME_MS));
  if (early) show(atOnce ? following : await chosenAfter(storing, following));
  try {
    await storing;
  } catch (error) {
    if (early) show(decided.sheet, decided);
    throw error;
  }
  if (asked && document.referrer.startsWith(location.origin + pageUrl("library"))) return location.assign(document.referrer);
  forgetAsked();
  if (!early) await advance();
}

export function decide(action, details) {
  if (draft.sheet && performance.now() - replacedAt >= BOUNCE_MS) alone((following) => decideAndMoveOn({ action, ...details }, following));
}

export const undo = () => alone(async () => {
  const entry = await store("undo", {});
  fill($("last"));
  $("undo").title = "";
  forgetAsked();
  show(await fetchSheet(entry.id), entry);
  toast(`Took back “${inWords(entry)}”.`);
});

/** Fetches the open document and the following one again, and keeps the reader's marks. */
export async function reloadSheet() {
  const before = draft.sheet?.document;
  reloadMissed = Boolean(before) && isBusy();
  if (!before || isBusy()) return;
  takeFollowing();
  const turn = ++reloads; // answers can overtake each other, and only the last question counts
  const sheet = await fetchSheet(before.id);
  if (turn !== reloads || isBusy() || draft.sheet?.document.id !== before.id) return;
  if (sheet.document.state !== before.state) {
    toast(`That ${noun} was decided elsewhere.`);
    return moveOn();
  }
  lookAhead();
  // Drawing again would end a drag that is under way, such as the one that gave the window its focus.
  if ($("document").matches(":active") || JSON.stringify(sheet) === JSON.stringify(draft.sheet)) return;
  update({ sheet });
  drawAttachment(sheet.document, reloadSheet);
}

export const catchUp = () => (draft.sheet ? reloadSheet().then(refreshProgress, () => {}) : moveOn());
