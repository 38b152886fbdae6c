// The progress and the keywords beside the text.
import { get, pageUrl } from "../api.js";
import { project, screening } from "../classes.js";
import { $, fill, h, number } from "../dom.js";
import { keywordEditor } from "../keywords.js";
import { meter, panel, toast } from "../parts.js";
import { POLL_MS, classCounts, encoderLine, isWorking, looseEnds } from "../progress.js";

const MOST_CLASSES = 6;
let [timer, latest, wasSafe] = [0, 0, true];

export const refreshKeywords = panel($("keywords"), keywordEditor);

function verdict({ safe, summary }) {
  const link = h("a", { href: pageUrl("insight") }, "See the curve");
  return safe ? h("p.notice.tint.good", {}, summary, " ", link) : h("p.soft.small", {}, summary);
}

export async function refreshProgress() {
  const turn = ++latest;
  clearTimeout(timer);
  const progress = await get("status").catch(() => null);
  if (turn !== latest) return;
  if (!progress || isWorking(progress.status)) timer = setTimeout(refreshProgress, POLL_MS);
  if (!progress) return;
  const { status, stopping } = progress;
  if (stopping?.safe && !wasSafe) toast(stopping.summary);
  wasSafe = stopping?.safe;
  const counts = classCounts(status);
  const labels = Math.max(1, counts.reduce((sum, { amount }) => sum + amount, 0));
  // A blind vote is work done, though it settles nothing yet.
  const read = status.decided + status.waiting + status.conflicts + status.not_retrieved;
  const done = read / Math.max(1, status.documents);
  fill($("progress"),
    h("p", {}, h("span.figure", { id: "decided" }, number(read)),
      h("span.soft", {}, ` of ${number(status.documents)} ${status.stage === "full_text" ? "full texts " : ""}${project.votes > 1 ? "voted on" : "decided"}`)),
    meter(counts.map(({ amount, tint }) => ({ share: (done * amount) / labels, tint }))),
    counts.length <= MOST_CLASSES && h("p.row.legend", {}, counts.map(({ name, amount, tint }) => h("span", {}, h("span.dot", tint), ` ${number(amount)} `, h("bdi.soft", {}, screening ? name.toLowerCase() : name)))),
    stopping && verdict(stopping),
    looseEnds(status),
    status.encoder.state !== "off" || status.training ? encoderLine(status, refreshProgress) : null);
}
