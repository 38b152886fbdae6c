// Line charts as SVG. They take the page's colours on screen, and print colours when downloaded.
import { h, icon, number, save, svg } from "./dom.js";
import { button } from "./parts.js";

const MARGIN = { left: 58, right: 22, top: 14, bottom: 46 };
const SCREEN = { ink: "var(--soft)", grid: "var(--line)", line: "var(--solid)" };
const PRINT = { ink: "#444", grid: "#e2e2e2", line: "#2a7f55", paper: "#fff" };
const PRINT_SIZE = [720, 400];

/** Round whole-number ticks from 0 to just past `most`. */
function ticks(most, wanted) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / wanted)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => most / size <= wanted);
  return Array.from({ length: Math.ceil(Math.max(1, most) / step) + 1 }, (_, index) => index * step);
}

function draw({ title, axes, points, band, interval, top, unit = "" }, [width, height], colours) {
  const [xs, ys] = [ticks(points.at(-1)[0], width / 110), ticks(top ?? points.at(-1)[1], 5)];
  const x = (value) => MARGIN.left + (value / xs.at(-1)) * (width - MARGIN.left - MARGIN.right);
  const y = (value) => height - MARGIN.bottom - (value / ys.at(-1)) * (height - MARGIN.top - MARGIN.bottom);
  const path = (pairs) => `M${pairs.map(([a, b]) => `${x(a).toFixed(1)} ${y(b).toFixed(1)}`).join("L")}`;
  const text = (content, attributes) => svg("text", { fill: colours.ink, "text-anchor": "middle", ...attributes }, content);
  const [lastX, lastY] = points.at(-1);
  return svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, width, height, role: "img", "aria-label": title, "font-size": 12, "font-family": colours.paper && "sans-serif" },
    colours.paper && svg("rect", { width, height, fill: colours.paper }),
    ys.map((value) => [svg("path", { d: path([[0, value], [xs.at(-1), value]]), stroke: colours.grid }), text(number(value) + unit, { x: x(0) - 8, y: y(value) + 4, "text-anchor": "end" })]),
    xs.map((value) => text(number(value), { x: x(value), y: y(0) + 19 })),
    text(axes[0], { x: x(xs.at(-1) / 2), y: height - 5 }),
    text(axes[1], { transform: `translate(12 ${y(ys.at(-1) / 2)}) rotate(-90)` }),
    svg("path", { d: path(band ?? [...points, [lastX, 0]]), fill: colours.line, opacity: 0.13 }),
    svg("path", { d: path(points), fill: "none", stroke: colours.line, "stroke-width": 2.5, "stroke-linejoin": "round" }),
    interval && svg("path", { d: path(interval.map((value) => [lastX, value])), stroke: colours.line }),
    svg("circle", { cx: x(lastX), cy: y(lastY), r: 4, fill: colours.line }));
}

/** `table` is the chart's numbers, headed by their names. */
export function chart(spec, caption, table) {
  const holder = h("div.tint.good");
  let drawn = 0;
  new ResizeObserver(([{ contentRect: { width } }]) => {
    if (width && width !== drawn) requestAnimationFrame(() => holder.replaceChildren(draw(spec, [(drawn = width), Math.min(320, width * 0.8)], SCREEN)));
  }).observe(holder);
  const name = spec.title.toLowerCase().replaceAll(" ", "-");
  const files = {
    SVG: () => new XMLSerializer().serializeToString(draw(spec, PRINT_SIZE, PRINT)),
    CSV: () => table.map((row) => `${row.join(",")}\n`).join(""),
  };
  const offer = ([kind, make]) => button([icon("download"), kind], () => save(new Blob([make()]), `${name}.${kind.toLowerCase()}`), ".quiet.mini", { "aria-label": `Download the ${spec.title.toLowerCase()} as ${kind}` });
  return h("figure.stack.tight", {}, holder, h("figcaption.row.apart", {}, h("span.soft.small.grow", {}, caption), h("span", {}, Object.entries(files).map(offer))));
}
