// The list of projects, and the way to a new one.
import { get, isOwner, readingUrl } from "../api.js";
import { $, fill, h, number } from "../dom.js";
import { FORMATS_HINT, fileList } from "../files.js";
import { dropZone, meter, panel, state } from "../parts.js";
import { setupForm } from "../setup.js";

function projectCard({ name, changed, status, problem }) {
  const title = h("h3.headline", { dir: "auto" }, name);
  if (problem) return h("div.card.stack.tight", {}, title, h("p.notice.tint.bad.small", {}, problem));
  const day = new Date(changed * 1000).toLocaleDateString("en-GB", { dateStyle: "medium" });
  return h("a.card.stack.tight", { href: readingUrl(name) },
    h("p.eyebrow", {}, status.task === "classify" ? "Classification" : status.stage === "full_text" ? "Full-text screening" : "Screening"),
    title,
    meter([{ share: status.decided / Math.max(1, status.documents) }]),
    h("p.row.apart.soft.small", {}, h("span", {}, `${number(status.decided)} of ${number(status.documents)} decided`), day));
}

async function projects() {
  const all = await get("/projects");
  const where = h("p.soft.small", {}, all.length ? "Each project is one file in " : "No projects yet. Each will be one file in ", h("code", {}, $("content").dataset.path));
  if (all.length) return [h("h2", {}, "Your projects"), h("div.columns.cards", {}, all.map(projectCard)), isOwner && where];
  return isOwner ? where : state("page", "No projects", "The project that you were invited to is no longer here.");
}

const list = h("section.stack");
const hero = h("div.hero.stack", {},
  h("h1", {}, "Read a little. ", h("span.swipe", {}, "Highlight why."), " Let the model sort the rest."),
  isOwner && h("p.soft", {}, "Screen the literature for a review, or teach a classifier from a handful of documents. Your files stay on this computer."));
const heading = h("h1", { hidden: true }, "New project");
const files = fileList(() => {
  const chosen = files.all().length > 0;
  [hero.hidden, list.hidden, heading.hidden] = [chosen, chosen, !chosen];
  $("main").classList.toggle("narrow", chosen);
  drop.classList.toggle("thin", chosen);
  drop.querySelector("strong").textContent = chosen ? "Add more files" : INVITATION;
  setup.refresh();
});
const setup = setupForm(files);
const INVITATION = "Drop files to start a project, or choose them";
const drop = dropZone(INVITATION, FORMATS_HINT, files.take, { multiple: true });

fill($("content"), hero, heading, isOwner && [files.node, drop, setup.form], list);
setup.refresh();
panel(list, projects);

for (const [upload, name] of Object.entries(JSON.parse($("content").dataset.offered))) files.add(name, { upload });
