// Conflicts, with each reviewer's highlights side by side.
import { isOwner, post, tellOtherTabs } from "./api.js";
import { chips, classes, named, project, tint } from "./classes.js";
import { h } from "./dom.js";
import { button, toast } from "./parts.js";
import { fullTextLinks } from "./read/attachment.js";
import { askReason } from "./reasons.js";
import { article, byline } from "./text.js";

function ballot(doc, vote) {
  const highlight = vote.highlights.map((span) => ({ ...span, label: span.label ?? vote.labels?.[0] }));
  const [title, , text] = article(doc, { highlight }, "p");
  return h("div.stack.tight.ballot", {},
    h("p.row", {}, h("strong", { dir: "auto" }, vote.reviewer), vote.labels ? chips(vote.labels) : h("span.chip.plain", {}, "Maybe"), vote.reason && h("bdi.chip.plain", {}, vote.reason)),
    title, text, vote.note && h("p.notice.small", { dir: "auto" }, vote.note));
}

function ruling(doc, onResolved) {
  const note = h("input.grow", { placeholder: "Why? This goes into the log", "aria-label": "Note on the resolution", dir: "auto" });
  async function resolve(labels) {
    const needsReason = doc.stage === "full_text" && labels[0] === "irrelevant";
    const reason = needsReason ? await askReason() : "";
    if (needsReason && !reason) return;
    await post("resolutions", { id: doc.id, labels, reason, note: note.value, expect: "conflict" });
    toast("Resolved.");
    tellOtherTabs();
    await onResolved();
  }
  const toggle = ({ currentTarget: node }) => (node.ariaPressed = String(node.ariaPressed !== "true"));
  const choices = classes.map((name) =>
    button(named(name), project.multilabel ? toggle : () => resolve([name]), ".choice", { ...tint(name), "aria-pressed": project.multilabel && "false" }));
  const save = project.multilabel && button("Save", () => resolve(classes.filter((_, index) => choices[index].ariaPressed === "true")), ".primary");
  return h("div.row.ruling", { role: "group", "aria-label": "Resolve" }, note, h("span.soft", {}, "Resolve as"), choices, save);
}

export const conflict = (doc, onResolved) =>
  h("section.card.stack.conflict", { "aria-label": `Conflict on ${doc.title || doc.id}` },
    byline(doc), doc.attachment && h("p.row", {}, fullTextLinks(doc)), h("div.columns", {}, doc.votes.map((vote) => ballot(doc, vote))), isOwner && ruling(doc, onResolved));
