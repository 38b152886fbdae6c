// Asking why a record is excluded.
import { project } from "./classes.js";
import { h } from "./dom.js";
import { ask } from "./parts.js";

const USUAL = ["Wrong population", "Wrong intervention", "Wrong outcome", "Wrong study design", "Wrong publication type"];
const reasons = [...new Set([...(project.reasons.length ? project.reasons : USUAL), ...project.reasons_given])];

/** Resolves to the reason, or to "" if the reader backs out. */
export async function askReason() {
  const other = h("input", { placeholder: "Another reason", "aria-label": "Another reason", dir: "auto", maxlength: 200 });
  const buttons = reasons.map((reason, index) =>
    h("button.wide", { type: "button", onclick: () => form.parentNode.close(reason) }, h("bdi", {}, reason), index < 9 && h("kbd", {}, index + 1)));
  const onkeydown = (event) => event.target !== other && buttons[event.key - 1]?.click();
  const onsubmit = (event) => (event.preventDefault(), form.parentNode.close(other.value.trim()));
  const cancel = h("button.quiet", { type: "button", onclick: () => form.parentNode.close() }, "Cancel");
  const form = h("form.stack.tight", { onkeydown, onsubmit }, buttons, h("div.inline", {}, other, h("button", {}, "Exclude"), cancel));
  const reason = await ask("Why is it excluded?", form);
  if (reason && !reasons.includes(reason)) reasons.push(reason);
  return reason;
}
