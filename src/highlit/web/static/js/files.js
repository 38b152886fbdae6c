// Files on their way in: uploaded, previewed, and with their columns open to correction.
import { fileLimit, post, upload } from "./api.js";
import { bytes, count, fill, h, icon, number } from "./dom.js";
import { button, complain, field, loading, select } from "./parts.js";

export const FORMATS_HINT = `RIS, PubMed, BibTeX, EndNote, Web of Science, CSV, Excel, JSON Lines, Parquet, or a zip. Up to ${bytes(fileLimit)} each.`;
const ROLES = { title: "Title", text: "Text", id: "Id", label: "Label" };
const MOST_LABELS = 6;

function columnChoices(file, redraw) {
  const { columns, available } = file.preview;
  const choose = (role) => ({ target }) => {
    file.columns = { ...file.columns, [role]: target.value || null };
    redraw();
  };
  const options = [["", "None"], ...available];
  const choice = ([role, name]) => field(name, select({ onchange: choose(role) }, options, role in file.columns ? file.columns[role] ?? "" : columns[role] ?? ""));
  return available.length > 0 && h("div.columns.slim.small", {}, Object.entries(ROLES).map(choice));
}

const passedOver = (skipped) => `Passed over: ${skipped.slice(0, MOST_LABELS).join("; ")}${skipped.length > MOST_LABELS ? "; …" : ""}`;

function findings({ format, records, more, missing_text, labels, skipped }) {
  const labelled = Object.entries(labels);
  return h("p.row.snug", {},
    h("span.chip.tint.good", {}, more ? `More than ${count(records, "record")}` : count(records, "record")),
    h("span.chip.plain", {}, format),
    missing_text > 0 && h("span.chip.plain", {}, `${number(missing_text)} without text`),
    skipped.length > 0 && h("span.chip.tint.bad", {}, passedOver(skipped)),
    labelled.slice(0, MOST_LABELS).map(([label, amount]) => h("bdi.chip", {}, `${number(amount)} labelled ${label}`)),
    labelled.length > MOST_LABELS && h("span.chip", {}, count(labelled.length - MOST_LABELS, "more label")));
}

const sample = ({ title, text }) =>
  h("li", {}, title && h("p.sample", { dir: "auto" }, title), h("p.soft.small.clamp", { dir: "auto" }, text));

/** The list of chosen files. `onChange` is called whenever one comes, goes or has been read. */
export function fileList(onChange) {
  const files = new Set();
  const node = h("div.stack");

  function add(name, uploading) {
    const file = { name, columns: {}, preview: null };
    const body = h("div.stack", {}, loading(`Reading ${name}`));
    const remove = () => (files.delete(file), box.remove(), onChange());
    const heading = h("div.row.apart", {}, h("h2", {}, icon("page"), " ", h("bdi", {}, name)), button(icon("close"), remove, ".quiet", { "aria-label": `Remove ${name}` }));
    const box = node.appendChild(h("section.card.stack.tight.file", {}, heading, body));

    async function redraw() {
      try {
        file.upload = (await uploading).upload;
        file.preview = await post(`/uploads/${file.upload}/preview`, { columns: file.columns });
      } catch (error) {
        file.preview = { problem: error.message, available: [] };
      }
      const { problem } = file.preview;
      const focused = [...body.querySelectorAll("select")].indexOf(document.activeElement);
      fill(body, problem ? h("p.notice.tint.bad", { role: "alert" }, problem) : findings(file.preview),
        columnChoices(file, () => redraw().catch(complain)), !problem && h("ul.lines.samples", {}, file.preview.sample.map(sample)));
      body.querySelectorAll("select")[focused]?.focus();
      onChange();
    }
    files.add(file);
    onChange();
    redraw();
  }

  return {
    node,
    add,
    take: (chosen) => chosen.forEach((file) => add(file.name, upload(file))),
    all: () => [...files],
    clear: () => (files.clear(), fill(node), onChange()),
    ready: () => files.size > 0 && [...files].every(({ preview }) => preview && !preview.problem),
    request: () => [...files].map(({ upload, columns }) => ({ upload, columns })),
  };
}

export function importSummary({ name, records, duplicates, doubtful, repeated, skipped }) {
  if (repeated) return `${name} was there already, so nothing was added.`;
  const notes = [duplicates && `${count(duplicates, "duplicate")} merged`, doubtful && `${count(doubtful, "possible duplicate")} to check`];
  return `${name}: ${[count(records, "record"), ...notes.filter(Boolean)].join(", ")}.${skipped.length > 0 ? ` ${passedOver(skipped)}.` : ""}`;
}
