// Keywords as chips, with a form to add more.
import { get, post, send, tellOtherTabs } from "./api.js";
import { classes, named, screening, tint } from "./classes.js";
import { h, icon, lines } from "./dom.js";
import { action, button, select } from "./parts.js";

/** Whatever shows keywords, or what the model makes of them, listens for this event. */
const announce = () => (dispatchEvent(new Event("keywords")), tellOtherTabs());

export const addKeywords = (words, label) => post("keywords", { words, label }).then(announce);

/** In screening a keyword or a highlight is for or against including the record. */
export const side = (label) => (screening ? { relevant: "For", irrelevant: "Against" }[label] : label);

export async function keywordEditor() {
  const chip = ({ text, label }) =>
    h("li.chip", label ? { ...tint(label), title: named(label) } : { class: "plain", title: "Struck out" },
      h(label ? "bdi" : "s", {}, text),
      button(icon("close"), () => send("DELETE", "keywords", undefined, { word: text }).then(announce), "", { "aria-label": `Remove the keyword ${text}` }));
  const words = h("input.grow", { placeholder: "Add keywords", "aria-label": "New keywords, with commas between", dir: "auto", required: true });
  const label = select({ "aria-label": "The keywords speak for" }, classes.map((name) => [name, side(name)]));
  const add = action(() => addKeywords(lines(words.value, /[,;]/), label.value));
  const keywords = await get("keywords");
  return [
    keywords.length > 0 && h("ul.row.snug", {}, keywords.map(chip)),
    classes.length > 0 && h("form.inline", { onsubmit: add }, words, label, h("button.quiet", { "aria-label": "Add" }, icon("plus"))),
  ];
}
