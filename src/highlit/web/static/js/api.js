// Calls to the server's JSON API.
import { $, bytes, save } from "./dom.js";

export const projectName = document.body.dataset.project;
export const isOwner = document.body.dataset.role === "owner";
export const pageUrl = (page, query, project = projectName) => withQuery(`/projects/${encodeURIComponent(project)}/${page}`, query);
export const readingUrl = (project) => pageUrl("read", {}, project);
export const { fileLimit, pdfLimit } = document.body.dataset;

const RETRY_MS = 1000;
const GATEWAY_ERRORS = [502, 503, 504];

/** The server answered, and said no. Any other error means that it could not be reached. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== "" && value != null);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A path without a leading slash is within the open project. */
export const apiUrl = (path, query) => withQuery(path.startsWith("/") ? `/api${path}` : `/api${pageUrl(path)}`, query);

let csrf = document.body.dataset.csrf;

async function request(method, url, body, renewed = false) {
  const json = body !== undefined && !(body instanceof Blob);
  const headers = { "X-CSRFToken": csrf, ...(json && { "Content-Type": "application/json" }) };
  const response = await fetch(url, { method, headers, body: json ? JSON.stringify(body) : body }).catch(() => null);
  if (!response || GATEWAY_ERRORS.includes(response.status)) throw unreachable();
  $("connection").textContent = "";
  if (response.ok) return response;
  if (response.status === 403 && method !== "GET" && !renewed) {
    // A restarted server signs its CSRF tokens with a new key.
    ({ csrf } = await get("/session"));
    return request(method, url, body, true);
  }
  const { detail } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, detail ?? `The server answered: ${response.status} ${response.statusText}`);
}

export const pause = (ms = RETRY_MS) => new Promise((resolve) => setTimeout(resolve, ms));

let watching = false;

async function watchForReturn() {
  if (watching) return;
  watching = true;
  while ($("connection").textContent) await pause().then(() => get("/session")).catch(() => {});
  watching = false;
  dispatchEvent(new Event("reconnected"));
}

function unreachable() {
  $("connection").textContent ||= "highlit is not answering. Start it again, and this page will carry on by itself.";
  watchForReturn();
  return new Error("highlit is not answering.");
}

const parse = (response) => (response.status === 204 ? null : response.json());

export const get = (path, query) => request("GET", apiUrl(path, query)).then(parse);
export const send = (method, path, body, query) => request(method, apiUrl(path, query), body).then(parse);
export const post = (path, body, query) => send("POST", path, body, query);

/** The size is checked here too, because a browser sends the whole file before it reads the server's refusal. */
async function sendFile(method, path, file, limit, query) {
  if (file.size > limit) throw new Error(`${file.name} is larger than the limit of ${bytes(limit)}.`);
  return send(method, path, file, { ...query, name: file.name });
}

export const upload = (file) => sendFile("POST", "/uploads", file, fileLimit);
export const uploadPdf = (id, file) => sendFile("PUT", "pdf", file, pdfLimit, { id });

/** Fetched rather than linked, so that a refusal shows as a message and not as a broken file. */
export async function download(path, query, body) {
  const response = await request(body ? "POST" : "GET", apiUrl(path, query), body);
  const [, encoded, plain] = response.headers.get("Content-Disposition").match(/filename(?:\*=utf-8''(.+)|="(.+)")/);
  save(await response.blob(), plain ?? decodeURIComponent(encoded));
}

const tabs = new BroadcastChannel(`highlit:${projectName}`);
export const tellOtherTabs = () => tabs.postMessage("changed");
export const onChangeElsewhere = (refresh) => tabs.addEventListener("message", refresh);
