import { svg } from "./dom.js";
import { INK, SOFT_INK } from "./frame.js";
import * as state from "./state.js";

/** @import {Frame} from "./frame.js" */
/** @typedef {{at: number, text?: string, power?: number}} Tick a tick without text is a minor one */

/** @param {number} value */
function decimalTick(value) {
  const at = Math.log10(value);
  const isPlain = value >= 1e-4 && value < 1e6;
  if (!isPlain && Math.abs(at - Math.round(at)) < 1e-9)
    return { at, text: "10", power: Math.round(at) };
  const rounded = Number(value.toPrecision(10));
  return { at, text: isPlain ? String(rounded) : rounded.toExponential() };
}

/** Even steps, for a range of much less than a decade. @type {(low: number, high: number, most: number) => Tick[]} */
function linearTicks(low, high, most) {
  const least = (10 ** high - 10 ** low) / most;
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= least) ?? 10);
  const ticks = [];
  for (let n = Math.ceil(10 ** low / step); n * step <= 10 ** high; n++)
    ticks.push(decimalTick(n * step));
  return ticks;
}

/** @type {(low: number, high: number, most: number) => Tick[]} */
function decimalTicks(low, high, most) {
  if (high - low < 1) return linearTicks(low, high, most / 1.4);
  const every = Math.ceil((high - low) / most);
  const labelled = (high - low) * 3.3 <= most ? [1, 2, 5] : [1];
  const ticks = [];
  for (let decade = Math.floor(low); decade <= high; decade++) {
    for (let digit = 1; digit < (high - low > 4.5 && labelled.length === 1 ? 2 : 10); digit++) {
      const tick = decimalTick(digit * 10 ** decade);
      ticks.push(labelled.includes(digit) && decade % every === 0 ? tick : { at: tick.at });
    }
  }
  return ticks;
}

/** @type {(low: number, high: number, most: number) => Tick[]} */
function binaryTicks(low, high, most) {
  const octave = Math.log10(2);
  if (high - low < 2 * octave) return decimalTicks(low, high, most);
  const every = Math.ceil((high - low) / octave / most / 1.4);
  const ticks = [];
  for (let power = Math.floor(low / octave); power * octave <= high; power++) {
    ticks.push({ at: power * octave, ...(power % every === 0 && { text: "2", power }) });
  }
  return ticks;
}

/** @type {(low: number, high: number, most: number) => Tick[]} */
function ticksOf(low, high, most) {
  const ticks = (state.get("ticks") === "2" ? binaryTicks : decimalTicks)(
    low,
    high,
    Math.max(most, 2),
  );
  return ticks.filter(({ at }) => at >= low - 1e-9 && at <= high + 1e-9);
}

/**
 * @param {Tick} tick
 * @param {number} x
 * @param {number} y
 * @param {number} font
 */
function tickLabel({ text, power }, x, y, font) {
  const exponent = String(power).replace("-", "−");
  return (
    text &&
    svg(
      "text",
      { x, y },
      text,
      power !== undefined && svg("tspan", { dy: -font * 0.42, "font-size": font * 0.75 }, exponent),
    )
  );
}

/** The grid, the ticks and the axes' titles. @param {Frame} frame */
export function drawAxes(frame) {
  const { left, right, top, bottom, font, view } = frame;
  const xTicks = ticksOf(view[0], view[1], (right - left) / (font * 4.6));
  const yTicks = ticksOf(view[2], view[3], (bottom - top) / (font * 2.8));
  const stroke = (/** @type {Tick} */ tick) => (tick.text ? "#d9dee6" : "#f0f2f6");
  const title = { "font-size": font * 1.08, "text-anchor": "middle", fill: INK };
  return svg(
    "g",
    { "font-size": font, fill: SOFT_INK },
    ...xTicks.map((tick) =>
      svg("path", {
        d: `M${Math.round(frame.px(tick.at)) + 0.5} ${top}V${bottom}`,
        stroke: stroke(tick),
      }),
    ),
    ...yTicks.map((tick) =>
      svg("path", {
        d: `M${left} ${Math.round(frame.py(tick.at)) + 0.5}H${right}`,
        stroke: stroke(tick),
      }),
    ),
    svg("rect", {
      x: left + 0.5,
      y: top + 0.5,
      width: right - left,
      height: bottom - top,
      fill: "none",
      stroke: "#aab2bf",
    }),
    svg(
      "g",
      { class: "x-ticks", "text-anchor": "middle" },
      ...xTicks.map((tick) => tickLabel(tick, frame.px(tick.at), bottom + font * 1.4, font)),
    ),
    svg(
      "g",
      { class: "y-ticks", "text-anchor": "end" },
      ...yTicks.map((tick) =>
        tickLabel(tick, left - font * 0.5, frame.py(tick.at) + font * 0.35, font),
      ),
    ),
    svg(
      "text",
      { x: (left + right) / 2, y: bottom + font * 3, ...title },
      "Arithmetic intensity (FLOP/byte)",
    ),
    svg(
      "text",
      { transform: `translate(${font * 1.5} ${(top + bottom) / 2}) rotate(-90)`, ...title },
      "Performance (GFLOP/s)",
    ),
  );
}
