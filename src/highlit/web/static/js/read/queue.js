// Asking for documents. The one that follows is chosen while the reader reads, so that a key shows it at once.
import { get } from "../api.js";
import { screening } from "../classes.js";
import { $ } from "../dom.js";

const QUICK_MS = 30;
let [following, latest, lastAnswerMs] = [null, 0, 0];

/** Whether the model last learnt and answered so fast that a reader can wait for it. */
export const isQuick = () => lastAnswerMs < QUICK_MS;

function timed(answer) {
  const since = performance.now();
  return answer.finally(() => (lastAnswerMs = performance.now() - since));
}

const offered = (query) => get("next", { ...query, hints: $("hints").checked, catch_up: $("catch-up")?.checked });
export const fetchNext = async () => (await timed(offered()))[0];
export const fetchSheet = (id) => timed(get("document", { id, hints: $("hints").checked }));

/** The sheet that was chosen to follow, if it has come. One that is still on its way is dropped. */
export function takeFollowing() {
  const sheet = following;
  following = null;
  latest++;
  return sheet;
}

export async function chooseFollowing(openId) {
  const turn = ++latest;
  // In classification a document must keep its place in a batch: that makes it differ from the one before,
  // and every fifth a random check. If the request fails, the next decision asks again and shows why.
  const sheets = await offered(screening ? { exclude: openId } : { count: 2 }).catch(() => []);
  if (turn === latest) following = sheets.findLast((sheet) => sheet.document.id !== openId);
}
