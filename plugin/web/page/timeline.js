// The strip under the plot: one row for each chosen thread, and the time range that filters the plot.

import { follow } from "./api.js";
import { clamp, drag, find, findInput, html, onClick, onKeys, wheelFactor } from "./dom.js";
import { instant, parseTime } from "./format.js";
import * as state from "./state.js";

/** @import {Tooltip} from "./tooltip.js" */
/** @import {Setup, Strip} from "./types.js" */

const EDGE_PIXELS = 6;
const TICK_PIXELS = 110;
const COLUMNS_MAX = 4096;
const ROWS_MAX = 512;

/** The chosen begin and end, or null for the whole run. @param {Setup} setup */
export function timeRange({ last_ns }) {
  const [begin, end] = state.RANGE_NAMES.map((name) => parseTime(state.get(name)));
  if (Number.isNaN(begin) && Number.isNaN(end)) return null;
  return [begin || 0, Number.isNaN(end) ? last_ns : end];
}

/** A range as arguments. Its ends are rounded to no more digits than a hand can mean. @param {number[]} range */
export function rangeArguments([begin, end], offsetNs = 0, isExact = false) {
  const stepNs = isExact ? 1 : 10 ** Math.max(Math.floor(Math.log10((end - begin) / 300)), 0);
  const rounded = (/** @type {number} */ ns) =>
    Math.max(Math.round((ns + offsetNs) / stepNs) * stepNs - offsetNs, 0);
  const text = (/** @type {number} */ ns) => instant(ns, 1).replace(" ", "").replace("µ", "u");
  return { begin: text(rounded(begin)), end: text(Math.max(rounded(end), rounded(begin) + 1)) };
}

/** Moves a range into the bounds, and shortens it only if it must. @type {(range: number[], bounds: number[]) => number[]} */
function within([begin, end], [least, most]) {
  const length = Math.min(end - begin, most - least);
  const from = clamp(begin, least, most - length);
  return [from, from + length];
}

export class Timeline {
  /**
   * @param {Setup} setup
   * @param {Tooltip} tooltip
   */
  constructor(setup, tooltip) {
    this.setup = setup;
    this.element = find("#strip");
    this.run = [0, Math.max(setup.last_ns, 1)];
    // The plot's request reports any fault.
    this.request = follow(
      "timeline",
      (strip) => this.drawStrip(/** @type {Strip} */ (strip)),
      () => {},
    );
    this.listenToPointer(tooltip);
    this.listenToKeys();
    for (const name of state.RANGE_NAMES) {
      findInput(`#${name}`).addEventListener("change", () => this.takeTyped(name));
    }
    onClick("#zoom-range", () => this.setSpan(timeRange(setup) ?? this.run));
    onClick("#whole-run", () => state.set({ begin: "", end: "", span: "" }));
  }

  /** The times at the strip's edges. */
  get span() {
    return within(state.ranges("span", 1) ?? this.run, this.run);
  }

  /** @param {number[]} span */
  setSpan(span) {
    const [begin, end] = within(span, this.run).map(Math.round);
    if (end - begin >= 10) state.set({ span: end - begin < this.run[1] ? `${begin},${end}` : "" });
  }

  /** @param {number[]} range */
  setRange(range) {
    state.set(rangeArguments(range, this.setup.offset_ns));
  }

  /** People type the original trace's times. @param {string} name */
  takeTyped(name) {
    const text = findInput(`#${name}`).value.trim();
    const ns = parseTime(text);
    // The server refuses what is no time, and says why.
    const own = () => rangeArguments([ns - this.setup.offset_ns, Infinity], 0, true).begin;
    state.set({ [name]: Number.isNaN(ns) ? text : own() });
  }

  refresh() {
    const { clientWidth, clientHeight } = this.element;
    return this.request({
      ...state.pick(state.BURST_NAMES, state.SELECTION_NAMES),
      span: this.span.join(","),
      columns: clamp(clientWidth, 1, COLUMNS_MAX),
      rows: clamp(clientHeight, 1, ROWS_MAX),
    });
  }

  /** @param {Strip} strip */
  drawStrip({ columns, rows, pixels, outer_threads: [first = "", last = ""] }) {
    const canvas = /** @type {HTMLCanvasElement} */ (find("#strip canvas"));
    const height = Math.round(this.element.clientHeight * devicePixelRatio);
    [canvas.width, canvas.height] = [columns, height];
    const [bytes, image] = [atob(pixels), new ImageData(columns, 1)];
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const gap = height / rows >= 5 ? 1 : 0;
    for (let row = 0, { data } = image; row < rows; row++) {
      for (let i = 0; i < data.length; i++) data[i] = bytes.charCodeAt(row * data.length + i);
      const end = Math.round(((row + 1) * height) / rows) - gap;
      for (let y = Math.round((row * height) / rows); y < end; y++)
        context.putImageData(image, 0, y);
    }
    find("#strip-threads :first-child").textContent = first;
    find("#strip-threads :last-child").textContent = last;
  }

  drawTicks() {
    const [begin, end] = this.span.map((ns) => ns + this.setup.offset_ns);
    const least = Math.max(((end - begin) * TICK_PIXELS) / (this.element.clientWidth || 1), 1);
    const unit = 10 ** Math.floor(Math.log10(least));
    const step = unit * ([1, 2, 5].find((factor) => factor * unit >= least) ?? 10);
    const ticks = [];
    for (let ns = Math.ceil(begin / step) * step; ns < end - least / 3; ns += step) {
      const tick = html("span", {}, instant(ns, step));
      tick.style.left = `${(100 * (ns - begin)) / (end - begin)}%`;
      ticks.push(tick);
    }
    find("#strip-ticks").replaceChildren(...ticks);
  }

  /** All but the strip itself. */
  draw() {
    const [range, [begin, end]] = [timeRange(this.setup), this.span];
    const brush = find("#brush");
    brush.hidden = !range;
    findInput("#zoom-range").disabled = !range;
    findInput("#whole-run").disabled = !range && !state.get("span");
    const [left, right] = (range ?? []).map((ns) =>
      clamp((100 * (ns - begin)) / (end - begin), -1, 101),
    );
    Object.assign(brush.style, { left: `${left}%`, width: `${right - left}%` });
    state.RANGE_NAMES.forEach((name) => {
      const input = findInput(`#${name}`);
      const ns = parseTime(state.get(name));
      const text = Number.isNaN(ns) ? state.get(name) : instant(ns + this.setup.offset_ns, 1);
      if (text !== input.dataset.shown) input.value = input.dataset.shown = text;
    });
    this.drawTicks();
  }

  /** @param {number} clientX */
  timeAt(clientX) {
    const { left, width } = this.element.getBoundingClientRect();
    const [begin, end] = this.span;
    return begin + (end - begin) * clamp((clientX - left) / width, 0, 1);
  }

  /** Drags an edge of the range, or the whole of it, or out a new one. @param {PointerEvent} down */
  dragRange(down) {
    const range = timeRange(this.setup) ?? [];
    const { left, right } = find("#brush").getBoundingClientRect();
    const edge = range.length
      ? [left, right].findIndex((x) => Math.abs(down.clientX - x) <= EDGE_PIXELS)
      : -1;
    const downNs = this.timeAt(down.clientX);
    const isInside =
      edge < 0 && downNs > range[0] && downNs < range[1] && right - left < this.element.clientWidth;
    const fixedNs = edge < 0 ? downNs : range[1 - edge];
    drag(
      down,
      (dx) => {
        const ns = this.timeAt(down.clientX + dx);
        if (isInside)
          this.setRange(
            within(
              range.map((end) => end + ns - downNs),
              this.run,
            ),
          );
        else if (ns !== fixedNs) this.setRange([Math.min(ns, fixedNs), Math.max(ns, fixedNs)]);
      },
      (moved) => moved || isInside || state.set({ begin: "", end: "" }),
    );
  }

  /** @param {Tooltip} tooltip */
  listenToPointer(tooltip) {
    const { element } = this;
    element.addEventListener("pointerdown", (down) => down.button === 0 && this.dragRange(down));
    element.addEventListener("pointermove", ({ buttons, clientX, clientY }) => {
      const { top, height } = element.getBoundingClientRect();
      const down = clamp((clientY - top) / height, 0, 1);
      const args = { down, at: Math.round(this.timeAt(clientX)), begin: "", end: "" };
      if (!buttons) tooltip.ask(args, { beside: [clientX, top] });
    });
    element.addEventListener("pointerleave", () => tooltip.hide());
    element.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const fixedNs = this.timeAt(event.clientX);
        this.setSpan(this.span.map((ns) => fixedNs + (ns - fixedNs) * wheelFactor(event)));
      },
      { passive: false },
    );
  }

  listenToKeys() {
    /** Moves the two ends by shares of the length. @type {(first: number, last: number) => () => void} */
    const change = (first, last) => () => {
      const [begin, end] = timeRange(this.setup) ?? this.span;
      this.setRange(within([begin + first * (end - begin), end + last * (end - begin)], this.run));
    };
    onKeys(this.element, {
      arrowleft: change(-0.25, -0.25),
      arrowright: change(0.25, 0.25),
      "+": change(0.25, -0.25),
      "=": change(0.25, -0.25),
      "-": change(-0.5, 0.5),
      escape: () => state.set({ begin: "", end: "" }),
    });
  }
}
