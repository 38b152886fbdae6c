// Reviewers and their invitations and copies, agreement, and the queue of conflicts.
import { download, get, isOwner, onChangeElsewhere, pageUrl, post, send, tellOtherTabs, upload } from "../api.js";
import { noun, project } from "../classes.js";
import { conflict } from "../conflicts.js";
import { $, count, fill, h, icon, number, percent } from "../dom.js";
import { nameForm } from "../name.js";
import { action, button, card, complain, confirmed, dropZone, field, figure, panel, state, toast } from "../parts.js";

const SHOWN_CONFLICTS = 10;
const fresh = h("div.stack.tight");

function showLink(name, link) {
  const input = h("input", { id: "invitation", value: link, readonly: true, onfocus: () => input.select() });
  // The newer clipboard interface does not exist on a network's plain HTTP.
  const copy = () => (input.select(), document.execCommand("copy"), toast("Copied."));
  fill(fresh, h("div.notice.stack.tight", {}, field(`Send this link to ${name}`, input),
    h("div.row.apart", {}, h("span.small.grow", {}, "It works once, within a week, and is not shown again."), button("Copy", copy, ".mini"))));
}

async function merge(files) {
  for (const file of files) {
    const { records, decisions, keywords } = await post("merges", await upload(file));
    toast(`${file.name} added ${count(decisions, "decision")}, ${count(records, "record")} and ${count(keywords, "keyword")}.`);
    tellOtherTabs();
    await refreshVotes();
  }
}

async function copies() {
  const { sign_in } = await get("invitations");
  const zone = dropZone("Merge a copy", "Merging twice changes nothing.", (files) => merge(files).catch(complain), { accept: ".highlit", multiple: true });
  return card("Working offline", h("p.soft", {}, "Give each person a copy, to read under a name of their own. Merge it when it comes back."),
    !sign_in && h("div.row", {}, button([icon("download"), "Download a copy"], () => download("copy"))), zone);
}

async function people(refresh) {
  const { sign_in, reviewers } = await get("invitations");
  const me = field("Your name in the log", nameForm());
  if (!sign_in) {
    return card("Reviewers", me, h("p.soft", {}, "Only this computer can reach highlit now. To invite others, start it with ", h("code", {}, "--host 0.0.0.0"),
      " or behind a proxy with ", h("code", {}, "--public-url"), "."));
  }
  const invite = async (name) => (showLink(name, (await post("invitations", { name })).link), refresh());
  async function revoke(name) {
    if (!(await confirmed(`Revoke ${name}?`, "Their links and sessions end at once. Their decisions stay.", "Revoke"))) return;
    await send("DELETE", "invitations", undefined, { name });
    fill(fresh);
    await refresh();
  }
  const person = ([name, joined]) =>
    h("li.row", {}, h("span.grow", {}, h("bdi", {}, name), " ", h(joined ? "span.chip.tint.good" : "span.chip.plain", {}, joined ? "Signed in" : "Invited")),
      button("New link", () => invite(name), ".quiet.mini", { "aria-label": `New link for ${name}` }),
      button("Revoke", () => revoke(name), ".quiet.mini", { "aria-label": `Revoke ${name}` }));
  const name = h("input", { required: true, maxlength: 80, dir: "auto", placeholder: "A reviewer's name", "aria-label": "A reviewer's name" });
  return card("Reviewers", me, Object.keys(reviewers).length > 0 && h("ul.lines", {}, Object.entries(reviewers).map(person)),
    h("form.inline", { onsubmit: action(() => invite(name.value)) }, name, h("button.primary", {}, "Invite")), fresh);
}

async function agreement() {
  const [{ status }, agreed] = await Promise.all([get("status"), get("agreement")]);
  const how = project.votes > 1
    ? `Each ${noun} gets ${project.votes} blind votes. Nobody sees another's vote, note or highlight until all are in.`
    : `Each ${noun} gets one decision, and is never handed to two people at once.`;
  return card("Agreement", h("p.soft", {}, how, isOwner && [" ", h("a", { href: pageUrl("settings") }, "Change this")]),
    agreed ? h("div.columns.slim", {},
      figure(agreed.value?.toFixed(2) ?? "–", agreed.statistic), figure(percent(agreed.share_agreed), `agreed, of ${count(agreed.documents, noun)}`),
      figure(number(status.waiting), "waiting for votes"))
      : h("p", {}, `Agreement is measured once a ${noun} has two votes.`));
}

async function conflicts() {
  const all = await get("conflicts");
  if (!all.length) return h("div.card", {}, state("check", "No conflicts", `A ${noun} comes here when its votes are in, and differ.`));
  return [
    h("div.row.apart", {}, h("h2", {}, count(all.length, "conflict")), !isOwner && h("p.soft", {}, "Talk them over; the owner records the outcome.")),
    all.slice(0, SHOWN_CONFLICTS).map((doc) => conflict(doc, refreshVotes)),
  ];
}

const [members, measures, offline, queue] = [h("div.pane"), h("div.pane"), h("div.pane"), h("div.stack")];
fill($("content"), h("div.columns", {}, isOwner && members, measures), queue, isOwner && offline);
if (isOwner) {
  panel(members, people);
  panel(offline, copies);
}
const refreshers = [panel(measures, agreement), panel(queue, conflicts)];
const refreshVotes = () => Promise.all(refreshers.map((refresh) => refresh()));
onChangeElsewhere(refreshVotes);
