// The roofs, each labelled with its value along its line.

import { svg } from "./dom.js";
import { number } from "./format.js";
import { INK, rimmedText, textWidth } from "./frame.js";
import { THIN, transformOf } from "./placing.js";

/** @import {Frame} from "./frame.js" */
/** @import {Layout} from "./placing.js" */
/** @import {Code, RoofSet} from "./types.js" */
/** @typedef {{from: number[], to: number[], text: string, colour: string, dashes: number[], set: number}} Line */

const PEAK_CODE = 7;
const LABEL_STEPS = 24;

/**
 * The visible lines of a set; the second set is dashed.
 * @param {Frame} frame
 * @param {RoofSet} roofs
 * @param {number} set
 * @param {Code[]} codes
 */
function linesOf(frame, roofs, set, codes) {
  const [left, right, bottom, top] = frame.view;
  /** @type {Line[]} */
  const lines = [];
  /** @type {(from: number[], to: number[], text: string, code: number, dashes?: number[]) => void} */
  const add = (from, to, text, code, dashes = set ? [4, 2.5] : []) => {
    if (from[0] >= to[0] || from[1] > top || to[1] < bottom) return;
    const pixels = (/** @type {number[]} */ [x, y]) => [frame.px(x), frame.py(y)];
    lines.push({
      from: pixels(from),
      to: pixels(to),
      text: (set ? "B: " : "") + text,
      colour: codes[code].colour,
      dashes,
      set,
    });
  };
  for (const { code, gbs } of roofs.levels) {
    const lift = Math.log10(gbs);
    const from = Math.max(left, bottom - lift);
    const to = Math.min(right, top - lift, Math.log10(roofs.peak_gflops) - lift);
    // Dashes let a level of nearly the same bandwidth show through.
    const covers = roofs.levels.some(
      (other) =>
        other.code < code &&
        Math.abs(frame.py(Math.log10(other.gbs)) - frame.py(lift)) < 2 * frame.line,
    );
    const text = `${codes[code].label} ${number(gbs)} GB/s`;
    add([from, from + lift], [to, to + lift], text, code, covers ? [8, 8] : undefined);
  }
  /** @type {(name: string, gflops: number, dashes?: number[]) => void} */
  const addPeak = (name, gflops, dashes) => {
    const y = Math.log10(gflops);
    add(
      [Math.max(left, y - highestLift(roofs)), y],
      [right, y],
      `${name} ${number(gflops)} GFLOP/s`,
      PEAK_CODE,
      dashes,
    );
  };
  const hasFma = roofs.plain_peak_gflops !== roofs.peak_gflops;
  addPeak(hasFma ? "FMA peak" : "FP peak", roofs.peak_gflops);
  if (hasFma && roofs.plain_peak_gflops > 0) addPeak("FP peak", roofs.plain_peak_gflops, [1, 2]);
  if (roofs.widest && !set) addPeak(`With ${roofs.widest.isa}`, roofs.widest.gflops, [1, 2]);
  return lines;
}

/** @param {RoofSet} roofs */
const highestLift = (roofs) => Math.log10(Math.max(...roofs.levels.map(({ gbs }) => gbs)));

/**
 * Shades what no code can reach.
 * @param {Frame} frame
 * @param {RoofSet} roofs
 */
export function drawSky(frame, roofs) {
  const [left, right, , top] = frame.view;
  const [peak, lift] = [Math.log10(roofs.peak_gflops), highestLift(roofs)];
  const edge = [left, Math.min(Math.max(peak - lift, left), right), right].map((x) => [
    x,
    Math.min(x + lift, peak),
  ]);
  const corners = [...edge, [right, Math.max(top, peak)], [left, Math.max(top, peak)]];
  const points = corners.map(([x, y]) => `${frame.px(x).toFixed(1)},${frame.py(y).toFixed(1)}`);
  return svg("polygon", { points: points.join(" "), fill: "#6b7a94", opacity: 0.07 });
}

/**
 * Adds the lines to the layout, and returns them.
 * @param {Layout} layout
 * @param {(?RoofSet)[]} sets
 * @param {Code[]} codes
 */
export function layRoofs(layout, sets, codes) {
  const lines = sets.flatMap((roofs, set) =>
    roofs ? linesOf(layout.frame, roofs, set, codes) : [],
  );
  for (const { from, to } of lines) layout.addLine(from, to, layout.frame.line, THIN);
  return lines;
}

/**
 * @param {Frame} frame
 * @param {Line[]} lines
 */
export function drawRoofs(frame, lines) {
  return svg(
    "g",
    { class: "roofs" },
    ...lines.map(({ from, to, colour, dashes, set }) => {
      const width = frame.line * (set || dashes[0] === 1 ? 1.5 : 2);
      return svg("line", {
        x1: from[0],
        y1: from[1],
        x2: to[0],
        y2: to[1],
        stroke: colour,
        "stroke-width": width,
        "stroke-dasharray": dashes.map((dash) => dash * width).join(" ") || undefined,
      });
    }),
  );
}

/** Yellows and pinks that do for a line are too pale for its text. @param {string} colour */
function darker(colour) {
  const channel = (/** @type {string} */ text, /** @type {number} */ at) =>
    parseInt(text.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(channel(colour, at) * 0.72 + channel(INK, at) * 0.28))})`;
}

/**
 * Spots on both sides of a line, the cheapest above it and towards its upper end.
 * @param {Line} line
 * @param {number} width of the label
 * @param {number} offset from the line
 */
function spotsAlong({ from, to }, width, offset) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const best = angle ? 0.8 : 0.97;
  return Array.from({ length: LABEL_STEPS + 1 }, (_, step) => step / LABEL_STEPS).flatMap(
    (fraction) => {
      const along = width / 2 + (length - width) * fraction;
      return [-offset, offset].map((across) => ({
        x: from[0] + along * cos - across * sin,
        y: from[1] + along * sin + across * cos,
        angle,
        cost: Math.abs(fraction - best) + (across > 0 ? 0.6 : 0),
      }));
    },
  );
}

/**
 * @param {Layout} layout
 * @param {Line[]} lines
 */
export function drawRoofLabels(layout, lines) {
  const { font, line: thickness } = layout.frame;
  return svg(
    "g",
    { class: "roof-labels" },
    ...lines.map((line) => {
      const weight = line.set ? "normal" : "bold";
      const width = textWidth(line.text, font * 0.96, weight);
      const spot = layout.place(
        spotsAlong(line, width, font * 0.7 + thickness * 1.2),
        width,
        font,
        Infinity,
      );
      return (
        spot &&
        rimmedText(line.text, font * 0.96, {
          transform: transformOf(spot),
          fill: darker(line.colour),
          "font-weight": weight,
        })
      );
    }),
  );
}
