// The open project's classes, and how each is named and coloured.
import { h, percent } from "./dom.js";

/** The project's settings, which the server writes into the page. */
export const project = JSON.parse(document.body.dataset.settings);
export const screening = project.task === "screen";
export const noun = screening ? "record" : "document";
export const classes = screening ? ["relevant", "irrelevant"] : project.classes;

const [GREEN, RED] = [155, 28];
const HUES = [250, 45, 315, 190, 5, 130, 280, 220];
const GOLDEN_ANGLE = 137.5;

// Green for "negative" or red for "yes" would fight the reader on every document.
const MEANINGS = [[/^(relevant|pos(itive)?|yes|good)$/i, GREEN], [/^(irrelevant|neg(ative)?|no|bad)$/i, RED]];

function hue(label) {
  const index = classes.indexOf(label);
  return MEANINGS.find(([pattern]) => pattern.test(label))?.[1] ?? HUES[index] ?? (index * GOLDEN_ANGLE) % 360;
}

/** Attributes that colour an element as `label`, or as a plain marker pen if that is no class. */
export const tint = (label) => (classes.includes(label) ? { class: "tint", "--hue": hue(label) } : { class: "untinted" });

export const named = (label) => (screening ? label[0].toUpperCase() + label.slice(1) : label);
/** The model's classes with their probabilities, likeliest first. None while it knows nothing. */
export function likeliest(prediction) {
  const ranked = Object.entries(prediction?.probabilities ?? {}).sort((a, b) => b[1] - a[1]);
  return ranked.length > 1 && ranked[0][1] === ranked.at(-1)[1] ? [] : ranked;
}

export function guess(prediction) {
  const [leader] = likeliest(prediction)[0] ?? [];
  const label = screening ? "relevant" : leader;
  return leader && h("span.guess", { title: "The model's prediction" },
    h("span.dot", tint(leader)), h("span.roomy", {}, " Model:"), ` ${percent(prediction.probabilities[label])} `, h("bdi", {}, label));
}

export const chip = (label) => h("bdi.chip", tint(label), named(label));
export const chips = (labels) => (labels.length ? labels.map(chip) : h("span.chip.plain", {}, "No class"));
