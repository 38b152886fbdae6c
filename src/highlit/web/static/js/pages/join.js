// Signing in. The secret is in the link's fragment, which reaches no log, and is spent only by a click.
import { post, readingUrl } from "../api.js";
import { $, fill } from "../dom.js";
import { button, state } from "../parts.js";

function show(symbol, title, text, ...actions) {
  const box = state(symbol, title, text, ...actions);
  box.querySelector("h2").ariaLevel = 1;
  fill($("content"), box);
}

async function signIn() {
  try {
    const { project } = await post("/session", { invitation: location.hash.slice(1) });
    location.replace(project ? readingUrl(project) : "/");
  } catch (error) {
    show("alert", "You could not be signed in", error.message, button("Try again", signIn));
  }
}

function greet() {
  if (location.hash) show("people", "You are invited", "This link signs in one browser, once. Use the one that you will read in.", button("Sign in", signIn, ".primary"));
  else show("people", "Sign in with your link", "Ask the project's owner for an invitation link. The owner's own link is in the terminal where highlit was started.");
}

addEventListener("hashchange", greet);
greet();
