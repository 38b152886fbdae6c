// Asking for documents. The one that follows is chosen while the reader reads, so that a key shows it at once.
import { get } from "../api.js";
import { screening } from "../classes.js";
import { $ } from "../dom.js";

let [following, latest] = [null, 0];

export const fetchSheet = (id) => get("document", { id, hints: $("hints").checked });

const offered = (query) => get("next", { ...query, hints: $("hints").checked, catch_up: $("catch-up")?.checked });
export const fetchNext = async () => (await offered())[0];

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
