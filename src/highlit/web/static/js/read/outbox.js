// A decision is kept in the browser until the server has stored it. Its token makes a retry harmless.
import { Refusal, pause, post, projectName, tellOtherTabs } from "../api.js";
import { project } from "../classes.js";
import { $ } from "../dom.js";

const PREFIX = `unsaved:${document.body.dataset.folder}:${projectName}:${project.reviewer}:`;
const SIGNED_OUT_OR_BUSY = [401, 429];

const newToken = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function deliver({ path, body }) {
  for (;;) {
    try {
      const entry = await post(path, body);
      localStorage.removeItem(PREFIX + body.token);
      tellOtherTabs();
      return entry;
    } catch (error) {
      if (error instanceof Refusal && !SIGNED_OUT_OR_BUSY.includes(error.status)) {
        localStorage.removeItem(PREFIX + body.token);
        throw error;
      }
      $("connection").textContent = `${error.message} Your decision is kept in this browser, and will be stored as soon as it can be.`;
      await pause();
    }
  }
}

/** Keeps the decision at once, and sends it when `ready` has come. */
export async function store(path, values, ready) {
  const letter = { path, body: { ...values, token: newToken() } };
  localStorage.setItem(PREFIX + letter.body.token, JSON.stringify(letter));
  await ready;
  return deliver(letter);
}

/** Delivers what a closed tab left behind. */
export function storeLeftovers(onRefusal) {
  const letters = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
  return Promise.all(letters.map(([, letter]) => deliver(JSON.parse(letter)).catch(onRefusal)));
}
