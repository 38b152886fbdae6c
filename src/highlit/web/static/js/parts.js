// Pieces of interface that several pages use.
import { $, fill, h, icon, number } from "./dom.js";

let toastTimer;

export function toast(message, failed = false) {
  $("toast").textContent = message;
  $("toast").classList.toggle("failed", failed);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill($("toast")), (failed ? 5000 : 2000) + 40 * message.length);
}

export const toastOnNextPage = (message) => sessionStorage.setItem("toast", message);

export const complain = (error) => toast(error.message, true);

/** The second half of a double-click would land on whatever has taken the first one's place. */
export const isSecondClick = (event) => event.detail > 1;

/** An event handler that runs once at a time, shows its button as busy, and shows what went wrong. */
export function action(work) {
  let busy = false;
  return async (event) => {
    if (event.type === "submit") event.preventDefault();
    if (busy || isSecondClick(event)) return;
    const control = event.submitter ?? event.currentTarget;
    busy = true;
    control.ariaBusy = "true";
    try {
      await work(event);
    } catch (error) {
      complain(error);
    }
    busy = false;
    control.ariaBusy = null;
  };
}

export const button = (label, work, style = "", attributes = {}) =>
  h(`button${style}`, { type: "button", onclick: action(work), ...attributes }, label);

export const state = (symbol, title, text, ...actions) =>
  h("div.state", {}, icon(symbol), h("h2.headline", {}, title), h("p.soft", {}, text), h("div.row", {}, actions));

export const loading = (text = "") =>
  h("div.loading", { role: "status" }, h("i"), h("i"), h("i"), h("i"), h(text ? "p.soft" : "p.unseen", {}, text || "Loading"));

export function failure(error, retry) {
  const box = state("alert", "That did not work", error.message, button("Try again", retry));
  box.classList.add("tint", "bad");
  box.role = "alert";
  return box;
}

const controls = (node) => [...node.querySelectorAll("input, select")];

/** Fills `node` with what `render` makes, through its loading and error states. Returns the way to refresh it. */
export function panel(node, render) {
  let latest = 0;
  async function refresh() {
    const turn = ++latest;
    node.ariaBusy = "true";
    const content = await render(refresh).catch((error) => {
      addEventListener("reconnected", refresh, { once: true });
      return failure(error, refresh);
    });
    if (turn !== latest) return;
    const place = controls(node).indexOf(document.activeElement);
    fill(node, content);
    node.ariaBusy = null;
    // Someone at the keyboard stays where they were.
    if (place >= 0) (controls(node)[place] ?? controls(node).at(-1))?.focus({ preventScroll: true });
  }
  fill(node, loading());
  refresh();
  return refresh;
}

export const card = (title, ...content) => h("section.card.stack", {}, h("h2", {}, title), content);
export const field = (label, control, hint) => h("label.field", {}, label, control, hint && h("small", {}, hint));
export const tick = (name, text, checked) => h("label.tick", {}, h("input", { type: "checkbox", name, checked }), text);
export const figure = (value, label) => h("div", {}, h("p.figure", {}, value), h("p.soft.small", {}, label));

/** `options` are values, or `[value, text]` pairs. */
export function select(attributes, options, chosen) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h("select", attributes, pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
}

export const meter = (parts) =>
  h("div.meter", { "aria-hidden": "true" }, parts.map(({ share, tint }) => h("span", { ...tint, "--share": share })));

/** Rows of `{name, amount, tint}` as labelled bars. */
export function tally(rows, format = number, most = Math.max(1, ...rows.map((row) => row.amount))) {
  const line = ({ name, amount, tint }) =>
    h("li", {}, h("bdi.name", { title: name }, name), meter([{ share: amount / most, tint }]), h("span.amount", {}, format(amount)));
  return h("ul.tally", {}, rows.map(line));
}

export function dropZone(title, hint, onFiles, attributes = {}) {
  const take = (files) => files.length && onFiles([...files]);
  const input = h("input.unseen", { type: "file", ...attributes, onchange: () => (take(input.files), (input.value = "")) });
  const hover = (over) => (event) => (event.preventDefault(), zone.classList.toggle("over", over));
  const zone = h(
    "label.drop",
    { ondragover: hover(true), ondragleave: hover(false), ondrop: (event) => (hover(false)(event), take(event.dataTransfer.files)) },
    input, icon("upload"), h("strong", {}, title), h("span.soft.small", {}, hint),
  );
  return zone;
}

/** Shows a dialog, and resolves to the value that it is closed with. */
export function ask(question, form) {
  const dialog = document.body.appendChild(h("dialog.slim", { "aria-label": question }, h("h2", {}, question), form));
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue))));
}

export async function confirmed(question, detail, verb) {
  const buttons = h("div.row", {}, h("button.primary", { value: "yes" }, verb), h("button", { autofocus: true }, "Cancel"));
  return (await ask(question, h("form.stack", { method: "dialog" }, h("p.soft", {}, detail), buttons))) === "yes";
}
