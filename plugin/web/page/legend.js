import { svg } from "./dom.js";
import { percent, shorten, thousands } from "./format.js";
import { INK, SOFT_INK, textWidth } from "./frame.js";
import { drawShape } from "./marks.js";
import * as state from "./state.js";

/** @import {Layout} from "./placing.js" */
/** @import {Legend, Plot} from "./types.js" */
/** @typedef {{text: string, share?: string, key?: (x: number, y: number) => SVGElement}} Row */

/**
 * @param {Plot} plot
 * @param {?string} baseline
 * @param {number} font
 * @returns {Row[]}
 */
function rowsOf({ legend, report }, baseline, font) {
  /** @type {(radius: number, paint: import("./dom.js").Attributes) => Row["key"]} */
  const disc = (radius, paint) => (x, y) => drawShape("circle", x, y, font * radius, paint);
  /** @type {Row[]} */
  const rows = (legend.entries ?? []).map(({ label, colour, share }) => ({
    text: shorten(label, 24),
    share: percent(share),
    key: disc(0.36, { fill: colour }),
  }));
  if (legend.more) rows.push({ text: `and ${thousands(legend.more)} more` });
  if (!state.get("no-regions"))
    rows.push({
      text: shorten(report.by),
      key: disc(0.42, { fill: "none", stroke: INK, "stroke-width": font / 9 }),
    });
  if (baseline)
    rows.push({
      text: `in ${shorten(baseline, 24)}`,
      key: disc(0.28, { fill: "#fff", stroke: SOFT_INK, "stroke-width": font / 9 }),
    });
  return rows;
}

/**
 * @param {Legend} legend
 * @param {number} width
 * @param {number} font
 */
function drawRamp({ stops = [], low, high }, width, font) {
  return svg(
    "g",
    {},
    svg(
      "linearGradient",
      { id: "ramp" },
      ...stops.map((colour, i) =>
        svg("stop", { offset: i / (stops.length - 1), "stop-color": colour }),
      ),
    ),
    svg("rect", { y: font * 1.6, width, height: font * 0.8, rx: 2, fill: "url(#ramp)" }),
    svg("text", { y: font * 3.5 }, low),
    svg("text", { x: width, y: font * 3.5, "text-anchor": "end" }, high),
  );
}

/**
 * Adds the legend to the layout too.
 * @param {Layout} layout
 * @param {Plot} plot
 * @param {?string} baseline
 */
export function drawLegend(layout, plot, baseline) {
  if (state.get("legend") === "none") return null;
  const [{ frame }, { legend }] = [layout, plot];
  const font = 11.5 * frame.scale * state.size("legend-size");
  const [pad, step, title] = [font * 0.7, font * 1.35, shorten(legend.title)];
  const rows = rowsOf(plot, baseline, font);
  const rowsTop = legend.stops ? font * 4.1 : step;
  const inner = Math.max(
    textWidth(title, font, "bold") + (legend.entries ? font * 3.5 : 0),
    legend.stops ? textWidth(`${legend.low}${legend.high}`, font) + font * 4 : 0,
    ...rows.map(({ text, share }) => textWidth(text, font) + font * (share ? 5 : 1.3)),
  );
  const [width, height] = [inner + 2 * pad, rowsTop + rows.length * step + 2 * pad - font * 0.3];
  const isOnTop = state.get("legend") === "top";
  const [x, y] = isOnTop
    ? [frame.left + pad, frame.top + pad]
    : [frame.right - width - pad, frame.bottom - height - pad];
  layout.addRect({ x, y, width, height });
  /** @type {(text: string | undefined, baseY: number) => SVGElement} */
  const atRight = (text, baseY) =>
    svg("text", { x: inner, y: baseY, "text-anchor": "end", fill: SOFT_INK }, text);
  return svg(
    "g",
    { class: "legend", transform: `translate(${x + pad} ${y + pad})`, "font-size": font },
    svg("rect", {
      x: -pad,
      y: -pad,
      width,
      height,
      rx: 5,
      fill: "#fff",
      "fill-opacity": 0.92,
      stroke: "#d9dee6",
    }),
    svg("text", { y: font * 0.85, "font-weight": "bold" }, title),
    legend.stops ? drawRamp(legend, inner, font) : atRight("time", font * 0.85),
    ...rows.flatMap(({ text, share, key }, i) => {
      const baseY = rowsTop + i * step + font * 0.85;
      return [
        key?.(font * 0.45, baseY - font * 0.35),
        svg("text", { x: font * 1.3, y: baseY }, text),
        share && atRight(share, baseY),
      ];
    }),
  );
}
