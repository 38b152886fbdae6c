// Asking for the next document. The runner-up is kept, to stand in if the model is slow to choose again.
import { get } from "../api.js";
import { screening } from "../classes.js";
import { $ } from "../dom.js";

let [offered, latest] = [[], 0];

export const fetchSheet = (id) => get("document", { id, hints: $("hints").checked });

export function forgetOffered() {
  offered = [];
  latest++;
}

export async function fetchNext() {
  const turn = ++latest;
  const sheets = await get("next", { count: 2, hints: $("hints").checked, catch_up: $("catch-up")?.checked });
  if (turn === latest) offered = sheets;
  return sheets[0];
}

export function takeRunnerUp(openId) {
  // In classification every fifth place is a random check, so a document must keep the place it was chosen for.
  const sheet = (screening ? offered : offered.toReversed()).find(({ document: { id } }) => id !== openId);
  forgetOffered();
  return sheet;
}
