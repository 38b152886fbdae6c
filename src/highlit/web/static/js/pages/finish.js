// Taking the work out: exports, the full-text round, the report, the model and its predictions.
import { apiUrl, download, get, pageUrl, post, send } from "../api.js";
import { chips, classes, likeliest, named, noun, project, screening, tint } from "../classes.js";
import { $, count, fill, h, icon, percent } from "../dom.js";
import { FORMATS_HINT, fileList } from "../files.js";
import { action, button, card, confirmed, dropZone, field, panel, select, tally } from "../parts.js";
import { STATES, looseEnds } from "../progress.js";
import { article, strongest } from "../text.js";

const REPORT_FILES = { "prisma.svg": "Diagram (SVG)", "prisma.pdf": "Diagram (PDF)", "methods.txt": "Methods", "decisions.csv": "Log of decisions" };
const SHOWN = 5;
const explained = (doc, evidence) => article(doc, { highlight: strongest(doc, evidence) });
const fetchButton = (label, path) => button([icon("download"), label], () => download(path));

function exportCard(formats) {
  const format = select({}, Object.entries(formats), screening ? "ris" : "csv");
  const decision = select({}, [["", "All"], ...classes.map((name) => [name, named(name)]), ...Object.entries(STATES)]);
  const stage = select({}, [["full_text", "Full texts"], ["abstract", "Titles and abstracts"]], project.stage);
  const onsubmit = action(() => download("export", { format: format.value, decision: decision.value, stage: stage.value }));
  return card("Export", h("p.soft", {}, `Every ${noun} with its decision and highlights. The model's prediction has a field of its own.`),
    h("form.row.level", { onsubmit }, h("div.grow", {}, field("Format", format)), h("div.grow", {}, field(`Which ${noun}s`, decision)),
      project.stage === "full_text" && h("div.grow", {}, field("Decisions on", stage)), h("button.primary", {}, icon("download"), "Export")));
}

function stageCard({ status, stopping }) {
  const move = (stage) => send("PUT", "stage", { stage }).then(() => location.assign(pageUrl("read")));
  if (project.stage === "full_text") {
    return card("Full-text round", h("p.soft", {}, `It is under way: ${status.decided + status.not_retrieved} of ${count(status.documents, "record")} settled.`),
      looseEnds(status), h("div.row", {}, button("Go back to the abstracts", () => move("abstract"))));
  }
  async function start() {
    // With loose ends the server refuses, and says why, so there is nothing to confirm.
    const refused = status.maybe + status.conflicts + status.waiting > 0;
    if (refused || stopping?.safe || (await confirmed("Stop screening abstracts?", stopping?.summary, "Start anyway"))) await move("full_text");
  }
  const included = status.classes.relevant ?? 0;
  return card("Full-text round",
    h("p.soft", {}, "Relevant records move on to a second round, with a PDF or link each and a reason for every exclusion. Settle every maybe and conflict first."),
    looseEnds(status), h("div.row", {}, button(`Start with ${count(included, "record")}`, start, "", { disabled: !included })));
}

async function flowDiagram() {
  const image = h("img.flow", { src: apiUrl("report/prisma.svg"), alt: "PRISMA 2020 flow diagram. Its counts are in the methods paragraph below." });
  await image.decode();
  return image;
}

async function reportCard() {
  const { files, methods } = await get("report");
  const diagram = files.includes("prisma.svg") && h("div");
  if (diagram) panel(diagram, flowDiagram);
  return card("Report", h("div.row", {}, files.map((name) => fetchButton(REPORT_FILES[name] ?? name, `report/${name}`))),
    diagram, h("h3.eyebrow", {}, "Methods"), h("p.prose", {}, methods));
}

function verdict(text, { labels, probabilities, evidence }) {
  return [
    h("p.row", {}, "The model says", chips(labels)),
    tally(likeliest({ probabilities }).slice(0, SHOWN).map(([name, amount]) => ({ name: named(name), amount, tint: tint(name) })), percent, 1),
    h("div.samples", {}, explained({ title: "", text }, evidence)),
  ];
}

function textCard() {
  const [text, answer] = [h("textarea.tall", { required: true, dir: "auto" }), h("div.stack", { id: "verdict", role: "status" })];
  const onsubmit = action(async () => {
    const { value } = text;
    fill(answer, verdict(value, (await post("predict", { documents: [{ text: value }] }))[0]));
  });
  return card("Try the model", h("form.stack", { onsubmit }, field("Paste a text", text),
    h("div.row.apart", {}, h("button.primary", {}, "Classify"), fetchButton("Download the model", "model"))), answer);
}

function fileCard(formats) {
  const format = select({}, Object.entries(formats), "csv");
  const [go, answers] = [h("button.primary", {}, icon("download"), "Classify and download"), h("div.lines")];
  const onsubmit = action(async () => {
    const [file] = files.request();
    await download("predictions", { format: format.value }, file);
    const documents = files.all()[0].preview.sample;
    const results = await post("predict", { documents });
    fill(answers, results.map((result, index) =>
      h("div.stack.tight", {}, h("p", {}, chips(result.labels)), explained(documents[index], result.evidence))));
  });
  const form = h("form.row.level", { onsubmit, hidden: true }, h("div.grow", {}, field("Save as", format)), go);
  const files = fileList(() => {
    [form.hidden, drop.hidden, go.disabled] = [!files.all().length, files.all().length > 0, !files.ready()];
    fill(answers);
  });
  const drop = dropZone("Drop a file to classify", FORMATS_HINT, ([file]) => files.take([file]));
  return card("Classify a new file", h("p.soft", {}, "Each row comes back with a prediction and its evidence. Nothing is added to the project."), drop, files.node, form, answers);
}

panel($("content"), async () => {
  const [progress, formats] = await Promise.all([get("status"), get("/formats")]);
  const report = h("div.pane");
  panel(report, reportCard);
  const model = [textCard(), fileCard(formats)];
  return [exportCard(formats), screening ? [stageCard(progress), report, model] : [model, report]];
});
