// The name under which the owner's decisions are logged.
import { send } from "./api.js";
import { project } from "./classes.js";
import { h } from "./dom.js";
import { action } from "./parts.js";

const unnamed = project.reviewer === "me";
export const needsName = unnamed && project.votes > 1;

export function nameForm() {
  const name = h("input", { value: unnamed ? "" : project.reviewer, required: true, maxlength: 80, dir: "auto", placeholder: "Your name", "aria-label": "Your name" });
  const onsubmit = action(() => send("PUT", "name", { name: name.value }).then(() => location.reload()));
  return h("form.inline", { onsubmit }, name, h("button", {}, "Use this name"));
}
