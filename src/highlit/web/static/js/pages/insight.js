// How the work is going, and what the model relies on.
import { get, onChangeElsewhere, pageUrl } from "../api.js";
import { chart } from "../chart.js";
import { chip, classes, noun, screening, tint } from "../classes.js";
import { $, fill, h, icon, number, percent } from "../dom.js";
import { addKeywords, keywordEditor } from "../keywords.js";
import { button, card, figure, meter, panel, state, tally, toast } from "../parts.js";
import { classCounts, encoderLine, looseEnds } from "../progress.js";

const early = (text) => state("chart", "No curve yet", text, h("a.button.primary", { href: pageUrl("read") }, "Read on"));
const verdict = (text, done) => h("p.notice.verdict", { class: done && "tint good" }, text);
const figures = (...pairs) => h("div.columns.slim", {}, pairs.filter(Boolean).map((pair) => figure(...pair)));

async function recall({ status, stopping }) {
  const found = await get("recall");
  if (!found.length) return early("The curve of relevant records found starts with your first decision.");
  const points = [0, ...found].map((amount, read) => [read, amount]);
  const spec = { title: "Recall curve", axes: ["Records read", "Relevant found"], points };
  return [
    stopping && verdict(stopping.summary, stopping.safe),
    stopping && figures([number(stopping.found), "relevant found"], [percent(status.decided / status.documents), "of the records read"],
      stopping.estimated_left !== null && [`≈ ${number(stopping.estimated_left)}`, "relevant left, roughly"], [number(stopping.to_read), "more to read, if none is relevant"]),
    chart(spec, "The curve flattens as relevant records run out.", [["records_read", "relevant_found"], ...points]),
    stopping && h("details", {}, h("summary", {}, "In words for a methods section"), h("p.prose", {}, stopping.statement)),
  ];
}

async function learning({ status }) {
  const { accuracy, low, high, confidence, curve, plateau, summary } = await get("accuracy");
  if (accuracy === null) return early(summary);
  const along = (key) => curve.map((point) => [point.labels, 100 * point[key]]);
  const spec = { title: "Learning curve", axes: ["Documents labelled", "Accuracy"], points: along("accuracy"), band: [...along("high"), ...along("low").reverse()], interval: [100 * low, 100 * high], top: 100, unit: "%" };
  return [
    verdict(summary, plateau),
    figures([percent(accuracy), "estimated accuracy"], [`${Math.round(100 * low)}–${percent(high)}`, `${percent(confidence)} interval`], [number(status.decided), "documents labelled"]),
    chart(spec, "Judged on documents drawn at random and predicted before you read them. The band is the interval.", [Object.keys(curve[0]), ...curve.map(Object.values)]),
  ];
}

async function progress(refresh) {
  const all = await get("status");
  const { status } = all;
  return [
    h("section.card.stack.loose", {}, await (screening ? recall : learning)(all)),
    h("div.columns", {},
      card("Decisions", h("p.soft", {}, `${number(status.decided)} decided, ${number(status.undecided)} undecided.`), tally(classCounts(status)), looseEnds(status), encoderLine(status, refresh)),
      card("Keywords", h("p.soft", {}, "They teach the model, and are coloured in the text."), keywords)),
  ];
}

async function teach(word, label) {
  await addKeywords([word], label);
  toast(label ? `“${word}” is now a keyword.` : `The model now ignores “${word}”.`);
}

function classWords(label, relied = [], suggested = []) {
  const most = Math.max(...relied.map(([, weight]) => weight));
  const adopt = (word, style) => button(icon("plus"), () => teach(word, label), style, { "aria-label": `Make ${word} a keyword`, title: "Make it a keyword" });
  const strike = (word) => button(icon("close"), () => teach(word, null), ".quiet.mini", { "aria-label": `Strike out ${word}`, title: "Strike out" });
  const row = ([word, weight]) =>
    h("li", {}, h("bdi.name", { title: word }, word), meter([{ share: weight / most, tint: tint(label) }]),
      h("span.amount", {}, suggested.includes(word) && adopt(word, ".quiet.mini"), strike(word)));
  const others = suggested.filter((word) => !relied.some(([listed]) => listed === word));
  const offer = (word) => h("li.chip.plain", {}, h("bdi", {}, word), adopt(word, ""));
  return relied.length + others.length > 0 && h("div.stack.tight", {}, h("h3", {}, chip(label)), h("ul.tally.words", {}, relied.map(row)),
    others.length > 0 && [h("p.eyebrow", {}, "More suggested keywords"), h("ul.row.snug", {}, others.map(offer))]);
}

async function words() {
  const { records, training } = (await get("status")).status;
  if (!classes.length || !records) return [];
  const { relied_on, suggested, topics } = await get("words");
  const lists = classes.map((label) => classWords(label, relied_on[label], suggested[label])).filter(Boolean);
  const topic = (leading) => h("li", {}, h("a", { href: pageUrl("library", { text: leading[0] }), dir: "auto" }, leading[0]), ", ", h("bdi.soft", {}, leading.slice(1).join(", ")));
  return [
    card("Words that the model relies on", lists.length
      ? [h("p.soft", {}, "Make a good one a keyword. Strike out one that should not matter, and the model learns to ignore it."), h("div.columns.airy", {}, lists)]
      : h("p.soft", {}, `None yet. They appear after a few ${noun}s, with any method that weighs words.`)),
    card("Topics", topics.length
      ? h("ul.columns.airy.small", {}, topics.map(topic))
      : h("p.soft", {}, training ? "The model is still training. Come back in a moment." : "This method finds no topics. Choose one that does in Settings, such as dirichlet-vae.")),
  ];
}

const [top, keywords, bottom] = [h("div.stack.loose"), h("div.stack.tight"), h("div.stack.loose")];
fill($("content"), top, bottom);
const refreshProgress = panel(top, progress);
const refreshKeywords = panel(keywords, keywordEditor);
const refreshWords = panel(bottom, words);
addEventListener("keywords", () => (refreshKeywords(), refreshWords()));
onChangeElsewhere(() => (refreshProgress(), refreshKeywords(), refreshWords()));
