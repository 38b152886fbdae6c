// What the project is about, how it learns, and where its records came from.
import { get, post, send, tellOtherTabs } from "../api.js";
import { classes, noun, project, screening, tint } from "../classes.js";
import { $, count, fill, h, lines } from "../dom.js";
import { FORMATS_HINT, fileList, importSummary } from "../files.js";
import { action, button, card, confirmed, dropZone, field, panel, select, tick, toast, toastOnNextPage } from "../parts.js";
import { POLL_MS, encoderLine, isWorking } from "../progress.js";
import { SEVERAL, VOTES } from "../setup.js";

/** A card whose fields are saved together. `read` turns the form's values into settings. */
function settingsCard(title, read, ...content) {
  const onsubmit = action(async ({ target }) => {
    const changed = Object.entries(read(Object.fromEntries(new FormData(target)))).filter(([name, value]) => value !== project[name]);
    Object.assign(project, await send("PATCH", "settings", Object.fromEntries(changed)));
    toast("Saved.");
    tellOtherTabs();
    refreshEncoder();
  });
  return card(title, h("form.stack", { onsubmit }, content, h("div.row", {}, h("button", { "aria-label": `Save ${title.toLowerCase()}` }, "Save"))));
}

const prose = (name, text) => h("textarea.tall", { name, dir: "auto" }, text);
const percentage = (name, most) => h("input", { name, type: "number", min: 50, max: most, step: "any", required: true, value: +(100 * project[name]).toFixed(4) });

const reviewCard = () =>
  settingsCard("Criteria and stopping",
    ({ criteria, reasons, recall, confidence }) => ({ criteria, reasons: lines(reasons), recall: recall / 100, confidence: confidence / 100 }),
    field("Criteria", prose("criteria", project.criteria), "Shown beside every record. The model learns from them too."),
    field("Exclusion reasons", prose("reasons", project.reasons.join("\n")), "One on each line. With none, the usual ones are offered."),
    h("div.columns", {},
      field("Recall target, %", percentage("recall", 99.9), "The share of relevant records to find"),
      field("Confidence, %", percentage("confidence", 99.9), "How sure the rule must be before it says stop")));

function classRow(was) {
  const name = h("input", { value: was, required: true, dir: "auto", placeholder: "New class", "aria-label": was ? `Name of ${was}` : "New class" });
  const description = h("input", { value: project.descriptions[was], dir: "auto", placeholder: "What belongs in it", "aria-label": `Description of ${was ?? "the new class"}` });
  const onsubmit = action(async () => {
    await post("classes", { name: name.value, description: description.value, was });
    toastOnNextPage("Saved.");
    location.reload();
  });
  return h("form.row", { onsubmit }, h("span.dot", was ? tint(was) : { class: "neutral" }), h("div.grow", {}, name), h("div.grow.twice", {}, description),
    h("button.even", { "aria-label": was ? `Save ${was}` : "Add the class" }, was ? "Save" : "Add"));
}

function modelCard({ methods, queries }) {
  const about = h("span", {}, methods[project.method]);
  const options = h("input", { name: "options", value: Object.keys(project.options).length ? JSON.stringify(project.options) : "", spellcheck: "false" });
  const onchange = () => (fill(about, methods[method.value]), (options.value = ""));
  const method = select({ name: "method", onchange }, Object.keys(methods), project.method);
  return settingsCard("Model", (values) => ({ ...values, options: JSON.parse(values.options || "{}") }),
    h("div.columns", {}, field("Method", method, about),
      field("Query strategy", select({ name: "query" }, queries, project.query), `How the next ${noun} is chosen`)),
    h("div.columns", {},
      field("Encoder", h("input", { name: "encoder", value: project.encoder, required: true, spellcheck: "false" }), "auto, none, a Hugging Face model or a folder"),
      field("The method's options", options, "Optional, as JSON")),
    encoder);
}

function decisionsCard() {
  const options = VOTES.some(([votes]) => votes === String(project.votes)) ? VOTES : [...VOTES, [String(project.votes), `${project.votes} blind votes each`]];
  return settingsCard("Decisions", ({ votes, multilabel }) => ({ votes: Number(votes), multilabel: Boolean(multilabel) }),
    field(`Decisions on each ${project.stage === "full_text" ? "full text" : noun}`, select({ name: "votes" }, options, String(project.votes)),
      `With one decision each, a team shares the work. With more votes, the ${noun}s decided so far wait for theirs too.`),
    !screening && tick("multilabel", SEVERAL, project.multilabel));
}

async function sourcesCard(refresh) {
  async function undo({ id, name }) {
    if (!(await confirmed(`Remove ${name}?`, "Its records leave the project. This is refused if anyone has decided on one of them.", "Remove"))) return;
    await send("DELETE", `imports/${id}`);
    await refresh();
  }
  async function add() {
    toastOnNextPage((await post("imports", files.request())).map(importSummary).join(" "));
    tellOtherTabs();
    location.reload();
  }
  const source = (one) => h("li.row", {}, h("bdi.grow", {}, one.name), h("span.soft.small", {}, `${count(one.records, "record")} · ${one.time.slice(0, 10)}`),
    button("Remove", () => undo(one), ".quiet.mini", { "aria-label": `Remove ${one.name}` }));
  const go = button("Add to the project", add, ".primary", { hidden: true });
  const files = fileList(() => ([go.hidden, go.disabled] = [!files.all().length, !files.ready()]));
  const imports = await get("imports");
  return card("Sources", imports.length > 0 && h("ul.lines", {}, imports.map(source)), files.node, dropZone("Drop more files", FORMATS_HINT, files.take, { multiple: true }), go);
}

let timer;
const [encoder, sources] = [h("div", { role: "status" }), h("div.pane")];
const refreshEncoder = panel(encoder, async (refresh) => {
  const { status } = await get("status");
  clearTimeout(timer);
  if (isWorking(status)) timer = setTimeout(refresh, POLL_MS);
  return encoderLine(status, refresh);
});
panel(sources, sourcesCard);
panel($("content"), async () => [
  screening ? reviewCard() : card("Classes", h("div.stack.tight", {}, classes.map(classRow), classRow())),
  modelCard(await get("choices")), decisionsCard(), sources,
]);
