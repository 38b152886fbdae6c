// Asking for the next document. The runner-up is kept, to stand in if the model is slow to choose again.
import { get } from "../api.js";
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
  const sheet = offered.find(({ document: { id } }) => id !== openId);
  forgetOffered();
  return sheet;
}
