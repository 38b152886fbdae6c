// The buttons that decide, and their keys.
import { classes, likeliest, named, project, screening, tint } from "../classes.js";
import { $, fill, h } from "../dom.js";
import { isSecondClick } from "../parts.js";
import { askReason } from "../reasons.js";

const NUMBERED = 9;
const BROUGHT_FORWARD = 3;
const ECHO_MS = 450;
const fullText = project.stage === "full_text";
const choices = new Map();

const pressed = (node) => node.ariaPressed === "true";
const keyed = (style, text, key, run, attributes) =>
  h(`button${style}`, { onclick: (event) => isSecondClick(event) || run(), ...attributes }, text, key && h("kbd", { "aria-hidden": "true" }, key));

function finder() {
  const matches = () => $("choices").querySelectorAll(".choice:not([hidden])");
  const filter = () => {
    for (const [name, node] of choices) node.hidden = !input.value.toLowerCase().split(" ").every((word) => name.toLowerCase().includes(word));
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter" || !input.value || !matches().length) return;
    (choices.get(input.value) ?? matches()[0]).click();
    input.value = "";
    filter();
    $("document").focus({ preventScroll: true });
  };
  const input = h("input", { id: "find-class", placeholder: "Find a class", "aria-label": "Find a class", oninput: filter, onkeydown });
  return input;
}

/** Builds the dock, and returns its keys. `decide(action, details)` stores a decision on the open document. */
export function buildDock(decide) {
  const label = (labels, reason = "") => decide("label", { labels, reason });
  async function exclude() {
    const { id } = $("document").dataset;
    const reason = id && (await askReason());
    if (reason && id === $("document").dataset.id) label(["irrelevant"], reason);
  }
  const save = () => label(classes.filter((name) => pressed(choices.get(name))));
  function choose(name) {
    if (project.multilabel) choices.get(name).ariaPressed = String(!pressed(choices.get(name)));
    else if (fullText && name === "irrelevant") exclude();
    else label([name]);
  }

  const keys = { m: () => decide("maybe"), s: () => decide("skip") };
  for (const [index, name] of classes.entries()) {
    const own = [screening && name[0], index < NUMBERED && String(index + 1)].filter(Boolean);
    for (const key of own) keys[key] = () => choose(name);
    choices.set(name, keyed(".choice", h("bdi", {}, named(name)), own[0]?.toUpperCase(), () => choose(name), { ...tint(name), title: project.descriptions[name] }));
  }
  if (screening) keys.x = exclude;
  if (project.multilabel) keys.enter = save;
  if (classes.length > NUMBERED) keys["/"] = () => $("find-class").focus();

  $("choices").classList.toggle("few", classes.length <= 3 && !project.multilabel);
  fill($("choices"), classes.length > NUMBERED && finder(), [...choices.values()]);
  fill($("put-off"),
    project.multilabel && keyed(".primary", "Save", "↵", save),
    screening && !fullText && keyed(".quiet", "Reason", "X", exclude, { title: "Irrelevant, with a reason" }),
    fullText && keyed(".quiet", "Not retrieved", "", () => decide("not_retrieved")),
    keyed(".quiet", "Clear", "", () => decide("unlabel"), { id: "clear", title: "Make it undecided again" }),
    keyed(".quiet", "Maybe", "M", keys.m),
    keyed(".quiet", "Skip", "S", keys.s, { id: "skip" }));
  return keys;
}

/** Says what was just decided, without taking the eye from the next document. */
export function echo(labels = []) {
  fill($("last"), h("span.dot", labels.length ? tint(labels[0]) : { class: "neutral" }));
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  for (const name of labels) choices.get(name).animate([{ boxShadow: "0 0 0 4px var(--solid)" }, { boxShadow: "0 0 0 0 transparent" }], ECHO_MS);
}

export function resetDock(sheet) {
  const { labels, state = "undecided" } = sheet?.document ?? {};
  [$("clear").hidden, $("skip").hidden] = [state === "undecided", state !== "undecided"];
  if (classes.length > NUMBERED) {
    const first = likeliest(sheet?.prediction).slice(0, BROUGHT_FORWARD).map(([name]) => name);
    $("choices").append(...[...new Set([...(labels ?? []), ...first, ...classes])].map((name) => choices.get(name)));
    $("choices").scrollTop = 0;
  }
  for (const [name, node] of choices) node.ariaPressed = labels || project.multilabel ? String(Boolean(labels?.includes(name))) : null;
  for (const node of $("dock").querySelectorAll("#choices > *, #put-off > *")) node.disabled = !sheet;
}
