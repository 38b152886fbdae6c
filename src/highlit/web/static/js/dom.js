// Building the page. Strings always become text nodes, so nothing that a document holds is read as markup.

export const $ = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === undefined || value === null || value === false) continue;
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

/** `h("a.button.quiet", {href}, "text", child)` */
export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = build(document.createElement(name), attributes, children);
  node.classList.add(...classes);
  return node;
}

export const svg = (name, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `/static/icons.svg#${name}` }));

export const fill = (node, ...children) => node.replaceChildren(...present(children));

export const number = (value) => Math.round(value).toLocaleString("en");
export const percent = (share) => `${Math.round(share * 100)}%`;
export const bytes = (size) => (size < 1e9 ? `${size / 1e6}\u00a0MB` : `${size / 1e9}\u00a0GB`);
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const lines = (text, separator = /\n/) => text.split(separator).map((line) => line.trim()).filter(Boolean);

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
