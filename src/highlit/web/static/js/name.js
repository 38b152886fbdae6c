// The name under which the owner's decisions are logged.
import { get, send } from "./api.js";
import { project } from "./classes.js";
import { h } from "./dom.js";
import { action, button, complain, confirmed } from "./parts.js";

export const needsName = !project.named && project.votes > 1;

const hasVoted = async () => (await get("voters")).includes(project.reviewer);

async function take(name) {
  const warning = `The decisions so far stay under “${project.reviewer}”. “${name}” counts as another person, in blind votes and in the report.`;
  if (name !== project.reviewer && (await hasVoted()) && !(await confirmed("Are you another reviewer?", warning, "Yes, I am"))) return;
  await send("PUT", "name", { name });
  location.reload();
}

export function nameForm() {
  const name = h("input", { value: project.named ? project.reviewer : "", required: true, maxlength: 80, dir: "auto", placeholder: "Your name", "aria-label": "Your name" });
  return h("form.inline", { onsubmit: action(() => take(name.value.trim())) }, name, h("button", {}, "Use this name"));
}

/** For someone who began alone: under a new name they would be asked to vote on their own records again. */
export function sameReaderButton() {
  const node = button("I made the decisions so far", () => take(project.reviewer), ".primary", { hidden: true });
  hasVoted().then((voted) => (node.hidden = !voted), complain);
  return node;
}
