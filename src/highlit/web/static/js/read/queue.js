// Asking for the next document. The runner-up is kept, to stand in if the model is slow to choose again.
import { get } from "../api.js";
import { screening } from "../classes.js";
import { $ } from "../dom.js";

const [PATIENCE_MS, STORING_MS] = [50, 15];
let [offered, latest, lastChoiceMs] = [[], 0, 0];

/** How long to wait for the model's new choice: not at all, if its last one would have come too late. */
export const patience = () => (STORING_MS + lastChoiceMs < PATIENCE_MS ? PATIENCE_MS : 0);

export const fetchSheet = (id) => get("document", { id, hints: $("hints").checked });

export function forgetOffered() {
  offered = [];
  latest++;
}

export async function fetchNext() {
  const [turn, since] = [++latest, performance.now()];
  const sheets = await get("next", { count: 2, hints: $("hints").checked, catch_up: $("catch-up")?.checked });
  lastChoiceMs = performance.now() - since;
  if (turn === latest) offered = sheets;
  return sheets[0];
}

export function takeRunnerUp(openId) {
  // In classification every fifth place is a random check, so a document must keep the place it was chosen for.
  const sheet = (screening ? offered : offered.toReversed()).find(({ document: { id } }) => id !== openId);
  forgetOffered();
  return sheet;
}
