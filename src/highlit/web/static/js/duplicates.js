// The queue of doubtful duplicates, side by side.
import { get, post, tellOtherTabs } from "./api.js";
import { chips } from "./classes.js";
import { h } from "./dom.js";
import { button, state, toast } from "./parts.js";
import { words } from "./read/segments.js";
import { FIELDS, article, joined } from "./text.js";

/** The words of `doc` that `other` lacks, as highlights. None where most differ: that is plain to see. */
function differences(doc, other) {
  const spelt = (text) => {
    const characters = [...text];
    return words(text).map((word) => ({ ...word, text: characters.slice(word.start, word.end).join("").toLowerCase() }));
  };
  return FIELDS.filter((field) => other[field]).flatMap((field) => {
    const known = new Set(spelt(other[field]).map((word) => word.text));
    const own = spelt(doc[field]);
    const lacking = own.filter((word) => !known.has(word.text));
    return lacking.length > own.length / 2 ? [] : joined(doc, lacking.map((word) => ({ ...word, field })));
  });
}

function half(doc, other) {
  const { volume, issue, pages, doi, kind } = doc.citation;
  const place = [kind, volume && `vol. ${volume}`, issue && `no. ${issue}`, pages && `pp. ${pages}`, doi].filter(Boolean).join(" · ");
  const [title, byline, text] = article(doc, { highlight: differences(doc, other) });
  return h("div.stack.tight", {},
    h("p.row", {}, h("bdi.soft.small", {}, `${doc.sources.join(", ")} · ${doc.id}`), doc.labels && chips(doc.labels)),
    title, byline, place && h("p.byline", {}, place), text);
}

export async function duplicates(refresh) {
  const pairs = await get("duplicates", { limit: 10 });
  if (!pairs.length) return state("check", "No doubtful duplicates", "Certain duplicates are merged on import. Pairs that need a person's eye wait here.");
  const rule = ({ first, second }, same) => async () => {
    await post("duplicates", { first: first.id, second: second.id, same });
    toast(same ? "Merged. Its entry in the library can separate them again." : "Kept apart.");
    tellOtherTabs();
    await refresh();
  };
  const card = (pair) =>
    h("section.card.stack", {},
      h("div.row.apart", {}, h("h2.grow", {}, pair.why),
        h("div.row", {}, button("Same work: merge", rule(pair, true), ".primary"), button("Keep both", rule(pair, false)))),
      h("div.columns", {}, half(pair.first, pair.second), half(pair.second, pair.first)));
  return [h("p.soft", {}, "Is each pair one work or two? Where the wording is close, the differences are marked."), pairs.map(card)];
}
