// Puts the picture together. What is on the screen is the SVG that is downloaded.

import { busy } from "./api.js";
import { drawAxes } from "./axes.js";
import { clamp, find, svg } from "./dom.js";
import { count, period } from "./format.js";
import { FONT, Frame, INK, SOFT_INK, textWidth } from "./frame.js";
import { drawLegend } from "./legend.js";
import {
  drawCloud,
  drawMarkLabels,
  drawMarks,
  drawStyledDots,
  layCloud,
  layMarks,
} from "./marks.js";
import { drawNotes } from "./notes.js";
import { Layout } from "./placing.js";
import { drawRoofLabels, drawRoofs, drawSky, layRoofs } from "./roofs.js";
import * as state from "./state.js";
import { timeRange } from "./timeline.js";

/** @import {Box, Plot, RoofSet, Setup} from "./types.js" */

const CELL_PIXELS = 3.5;
const CELLS_MAX = 1024;
const DECADES_MAX = 40;
const DECADES_MIN = 1e-4;

/** @param {RoofSet} roofs */
function describeRoofs({ machine, row, whole_machine, threads }) {
  const scope = whole_machine
    ? "whole machine"
    : threads > 1
      ? `for ${count(threads, "thread")}`
      : "per thread";
  return `${machine}, ${scope} (${row})`;
}

/** Whether a view is one that the axes can show. @param {Box} view */
export function isViewable([left, right, bottom, top]) {
  return (
    Math.min(right - left, top - bottom) >= DECADES_MIN &&
    Math.max(-left, right, -bottom, top) <= DECADES_MAX
  );
}

export function chosenView() {
  const view = state.ranges("view", 2);
  return view && isViewable(view) ? view : null;
}

export class Picture {
  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    this.element = find("#plot");
    /** @type {?Plot} */
    this.plot = null;
    /** @type {import("./marks.js").Mark[]} */
    this.marks = [];
    /** A selection that is still being dragged. @type {?Box} */
    this.draftBox = null;
    this.isDue = false;
  }

  get frame() {
    const { width, height } = find("#plot-area").getBoundingClientRect();
    return new Frame(
      Math.floor(width),
      Math.floor(height),
      chosenView() ?? this.plot?.view ?? [-2, 2, -2, 2],
    );
  }

  /** The size of the density, for a request. */
  cells() {
    const { left, right, top, bottom, point } = this.frame;
    const across = (/** @type {number} */ pixels) =>
      clamp(Math.round(pixels / (CELL_PIXELS * point)), 1, CELLS_MAX);
    return { columns: across(right - left), rows: across(bottom - top) };
  }

  /** Draws at the next frame of the screen. */
  drawSoon() {
    if (this.isDue) return;
    this.isDue = true;
    busy(async () => {
      await new Promise(requestAnimationFrame);
      if (this.isDue) this.draw();
    });
  }

  /**
   * @param {Frame} frame
   * @param {Plot} plot
   */
  drawHeading(frame, plot) {
    const { left, right, font } = frame;
    const range = timeRange(this.setup)?.map((ns) => ns + this.setup.offset_ns);
    const title =
      state.get("title") || this.setup.trace + (range ? `, ${period(range[0], range[1])}` : "");
    const lines = plot.roof_sets.flatMap((roofs, set) =>
      roofs ? [(set ? "B: " : "") + describeRoofs(roofs)] : [],
    );
    if (!plot.roof_sets[0]) lines.unshift("No roofs: pick a machine");
    const fitted = (/** @type {string} */ text) =>
      Math.min(font * 0.94, (font * (right - left)) / textWidth(text, font));
    return svg(
      "g",
      { class: "heading" },
      svg(
        "text",
        {
          x: left,
          y: font * 2.1,
          "font-size": font * 1.36,
          "font-weight": "bold",
          "data-title": "",
        },
        title,
      ),
      ...lines.map((text, i) =>
        svg(
          "text",
          { x: left, y: font * (3.8 + 1.25 * i), "font-size": fitted(text), fill: SOFT_INK },
          text,
        ),
      ),
    );
  }

  /** @param {Frame} frame */
  drawSelection(frame) {
    const box = this.draftBox ?? state.ranges("box", 2);
    return (
      box &&
      svg("rect", {
        class: "box",
        ...frame.rect(box),
        fill: "#2459c4",
        "fill-opacity": 0.05,
        stroke: "#2459c4",
        "stroke-dasharray": "5 3",
      })
    );
  }

  draw() {
    const { frame, plot, element } = this;
    this.isDue = false;
    if (!plot) return;
    const layout = new Layout(frame);
    const legend = drawLegend(layout, plot, this.setup.baseline);
    const notes = drawNotes(layout);
    const lines = layRoofs(layout, plot.roof_sets, this.setup.roof_codes);
    this.marks = layMarks(layout, plot);
    const marks = drawMarks(layout, this.marks, plot.legend.by === "region");
    layCloud(layout, plot);
    const labels = [drawMarkLabels(layout, this.marks), drawRoofLabels(layout, lines)];
    const focusedNote = document.activeElement?.getAttribute("data-note");
    element.setAttribute("viewBox", `0 0 ${frame.width} ${frame.height}`);
    element.replaceChildren(
      svg(
        "g",
        { "font-family": FONT, fill: INK },
        svg("clipPath", { id: "inside" }, svg("rect", frame.rect(frame.view))),
        svg("rect", { width: frame.width, height: frame.height, fill: "#fff" }),
        this.drawHeading(frame, plot),
        drawAxes(frame),
        svg(
          "g",
          { "clip-path": "url(#inside)" },
          plot.roof_sets[0] && drawSky(frame, plot.roof_sets[0]),
          drawCloud(frame, plot),
          drawRoofs(frame, lines),
          this.drawSelection(frame),
          marks,
          drawStyledDots(frame, plot),
        ),
        ...labels,
        legend,
        notes,
      ),
    );
    if (focusedNote)
      /** @type {?SVGElement} */ (notes.querySelector(`[data-note="${focusedNote}"]`))?.focus();
  }
}
