// The form that turns chosen files into a project.
import { post, readingUrl } from "./api.js";
import { h, lines } from "./dom.js";
import { importSummary } from "./files.js";
import { action, field, select, tick, toastOnNextPage } from "./parts.js";

const option = (value, title, text) =>
  h("label.option", {}, h("input", { type: "radio", name: "task", value, required: true }), title, h("small", {}, text));

export const SEVERAL = "A document may have several classes";
export const VOTES = [["1", "One decision each"], ["2", "Two blind votes each"], ["3", "Three blind votes each"]];

const previews = (files) => files.all().map((file) => file.preview).filter((preview) => preview && !preview.problem);
const labelsIn = (files) => [...new Set(previews(files).flatMap((preview) => Object.keys(preview.labels)))];

/** "name: description" on each line, or one line of names with commas between. A file's own labels may hold either sign. */
function parseClasses(text, labels) {
  const longestFirst = labels.toSorted((a, b) => b.length - a.length);
  const described = (row) => {
    const name = longestFirst.find((label) => `${row}: `.startsWith(`${label}: `)) ?? row.split(/:\s/)[0];
    return [name.trim(), row.slice(name.length + 1).trim()];
  };
  const listed = !/[\n:]/.test(text.trim()) && !labels.includes(text.trim());
  return Object.fromEntries(lines(text, listed ? "," : "\n").map(described));
}

function request(form, files) {
  const values = Object.fromEntries(new FormData(form));
  const shared = { name: values.project.trim(), task: values.task, votes: Number(values.votes), files: files.request(), encoder: "deep" in values ? "auto" : "none" };
  if (values.task === "classify") return { ...shared, labels: parseClasses(values.classes, labelsIn(files)), multilabel: "multilabel" in values || null };
  const [relevant, irrelevant] = [values.relevant, values.irrelevant].map((words) => lines(words, /[,;\n]/));
  return { ...shared, criteria: values.criteria, keywords: { relevant, irrelevant } };
}

export function setupForm(files) {
  const parts = {
    screen: h("div.stack", {},
      field("Criteria", h("textarea.tall", { name: "criteria", dir: "auto" }), "Optional. Paste your question, and what to include and exclude: the first records are chosen by it."),
      h("div.columns", {},
        field("Keywords for", h("input", { name: "relevant", dir: "auto" }), "Optional, with commas between"),
        field("Keywords against", h("input", { name: "irrelevant", dir: "auto" })))),
    classify: h("div.stack", {},
      field("Classes", h("textarea.tall", { name: "classes", dir: "auto", placeholder: "billing: refunds, invoices and prices\ndelivery\naccount" }),
        "One on each line, with a description after a colon if you like. The model learns from both."),
      tick("multilabel", SEVERAL)),
  };
  const start = h("button.primary", {}, "Start reading");
  const onsubmit = action(async () => {
    start.textContent = "Importing…";
    const { name, imports } = await post("/projects", request(form, files)).finally(() => (start.textContent = "Start reading"));
    toastOnNextPage(imports.map(importSummary).join(" "));
    location.assign(readingUrl(name));
  });
  const edited = new Set();
  const form = h("form.card.stack.loose", { onsubmit, oninput: ({ target }) => (edited.add(target.name), refresh()) },
    h("fieldset.columns", { "aria-label": "Task" },
      option("screen", "Screen for a review", "Find nearly every relevant record early, and know when to stop."),
      option("classify", "Sort into classes", "Label a few documents, and let the model label the rest.")),
    parts.screen, parts.classify,
    h("div.columns", {},
      field("Project name", h("input", { name: "project", required: true, dir: "auto" })),
      field("Reviewers", select({ name: "votes" }, VOTES), "With one decision each, a team shares the work")),
    h("div.row.apart", {}, tick("deep", "Use a deep encoder: better, after a one-time download", true), start));

  /** Guesses from the files whatever the user has not set. */
  function refresh() {
    const [first] = files.all();
    const [preview] = previews(files);
    const guess = {
      project: first?.name.replace(/(\.\w+)?(\.gz)?$/, "") ?? "",
      task: preview ? preview.task ?? "classify" : "screen",
      classes: labelsIn(files).join("\n"),
    };
    for (const [name, value] of Object.entries(guess)) if (!edited.has(name)) form.elements[name].value = value;
    for (const [task, part] of Object.entries(parts)) part.hidden = task !== form.elements.task.value;
    form.elements.classes.required = form.elements.task.value === "classify" && !guess.classes;
    form.hidden = !first;
    start.disabled = !files.ready();
  }
  return { form, refresh };
}
