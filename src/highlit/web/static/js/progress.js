// How far the work and the encoder have come.
import { isOwner, pageUrl, post } from "./api.js";
import { classes, named, noun, tint } from "./classes.js";
import { count, h, number, percent } from "./dom.js";
import { button, meter } from "./parts.js";

export const STATES = {
  undecided: "Undecided", decided: "Decided", maybe: "Maybe", skipped: "Skipped",
  waiting: "Waiting for votes", conflict: "In conflict", not_retrieved: "Not retrieved",
};

export const classCounts = (status) => classes.map((name) => ({ name: named(name), amount: status.classes[name] ?? 0, tint: tint(name) }));

/** Links to all that has been put off or is not settled. */
export function looseEnds(status) {
  const library = (decision) => pageUrl("library", { decision });
  const ends = [
    [status.maybe, `${number(status.maybe)} maybe`, library("maybe")],
    [status.skipped, `${number(status.skipped)} skipped`, library("skipped")],
    [status.waiting, `${number(status.waiting)} waiting for votes`, library("waiting")],
    [status.conflicts, count(status.conflicts, "conflict"), pageUrl("team")],
    [isOwner && status.doubtful, count(status.doubtful, "possible duplicate"), pageUrl("library", { view: "duplicates" })],
  ].filter(([amount]) => amount);
  return ends.length > 0 && h("p.row.snug", {}, ends.map(([, text, href]) => h("a.chip.plain", { href }, text)));
}

export const POLL_MS = 1500;
export const isWorking = (status) => status.training || status.encoder.state === "encoding";

export function encoderLine({ encoder: { state, name, done, total, message }, training }, onStart) {
  const start = (text) => isOwner && button(text, () => post("encoder").then(onStart), ".mini");
  const lines = {
    off: ["Encoder: none. The model learns from words alone."],
    unprepared: ["The encoder has not run yet. ", start("Run it")],
    encoding: [done ? `Encoding ${noun}s: ${percent(done / total)}. Read on meanwhile.` : "Fetching and loading the encoder. Read on meanwhile."],
    ready: [`Encoder: ${name}`],
    failed: [`The model learns from words alone. ${message} `, start("Try again")],
    unconfirmed: [`This project asks for the encoder ${name}. `, start("Fetch and use it")],
  };
  const bar = state === "encoding" && meter([{ share: done ? done / total : 0.02 }]);
  return h("div.stack.tight.soft.small.encoder", {}, h("p", {}, lines[state], training && " The model is training."), bar);
}
