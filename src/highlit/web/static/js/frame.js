// The bar at the top of every page.
import { send } from "./api.js";
import { $ } from "./dom.js";
import { action, confirmed, toast } from "./parts.js";

$("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
});

$("sign-out")?.addEventListener("click", action(async () => {
  if (!(await confirmed("Sign out?", "You will need a new link to come back.", "Sign out"))) return;
  await send("DELETE", "/session");
  location.assign("/join");
}));

// A file dropped beside a drop zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

if (sessionStorage.getItem("toast")) toast(sessionStorage.getItem("toast"));
sessionStorage.removeItem("toast");
