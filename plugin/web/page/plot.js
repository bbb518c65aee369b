// The picture, which the server draws, and what the user adds to it. What is on the screen is the
// SVG that is downloaded.

import { clamp, find, svg } from "./dom.js";
import { period } from "./format.js";
import { Frame } from "./frame.js";
import { drawNotes, notes } from "./notes.js";
import { drawStyled, markId, serverId, styles } from "./overlay.js";
import * as state from "./state.js";
import { timeRange } from "./timeline.js";

/** @import {Box, Drawing, Plot, Setup} from "./types.js" */

const DECADES_MAX = 40;
const DECADES_MIN = 1e-4;
const SIZE_NAMES = ["font-size", "legend-size", "line-size", "point-size"];
/** @type {Drawing} */
const NOTHING = {
  ...{ svg: "", kind: "", font: 1, point: 1, marks: [] },
  ...{ view: [0, 1, 0, 1], frame: [0, 0, 0, 0] },
};

/** Whether a view is one that the axes can show. @param {Box} view */
export function isViewable([left, right, bottom, top]) {
  return (
    Math.min(right - left, top - bottom) >= DECADES_MIN &&
    Math.max(-left, right, -bottom, top) <= DECADES_MAX
  );
}

function chosenView() {
  const view = state.ranges("view", 2);
  return view && isViewable(view) ? view : null;
}

export class Picture {
  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    this.element = find("#plot");
    this.overlay = svg("g");
    /** @type {?Plot} */
    this.plot = null;
    /** The view that Play holds still. @type {?Box} */
    this.heldView = null;
    /** A selection that is still being dragged. @type {?Box} */
    this.draftBox = null;
  }

  get drawing() {
    return this.plot?.picture ?? NOTHING;
  }

  get marks() {
    return this.drawing.marks;
  }

  get frame() {
    return new Frame(this.drawing, chosenView() ?? this.drawing.view);
  }

  /** What the server needs to draw it. */
  get arguments() {
    const { clientWidth, clientHeight } = find("#plot-area");
    const range = timeRange(this.setup)?.map((ns) => ns + this.setup.offset_ns);
    const ids = [...styles().map(({ id }) => id), ...notes().map(({ at = "" }) => String(at))];
    const size = (/** @type {string} */ name) => clamp(Number(state.get(name)) || 1, 0.5, 3);
    return {
      ...state.pick(["ticks", "legend", "no-regions", "no-total"]),
      ...Object.fromEntries(SIZE_NAMES.map((name) => [name, size(name)])),
      width: Math.max(clientWidth, 1),
      height: Math.max(clientHeight, 1),
      title:
        state.get("title") || this.setup.trace + (range ? `, ${period(range[0], range[1])}` : ""),
      view: (chosenView() ?? this.heldView)?.join(",") ?? "",
      points: [...new Set(ids.map(serverId).filter(Boolean))].join(","),
    };
  }

  /** Of a region's mark or a point; null unless it is in view. @param {string} id */
  pixelsOf(id) {
    const place =
      this.marks.find((mark) => markId(mark) === id)?.place ?? this.plot?.places[serverId(id)];
    const pixels = place && this.frame.pixels(place);
    return pixels && this.frame.holds(pixels) ? pixels : null;
  }

  /** @param {Plot} plot */
  show(plot) {
    this.plot = plot;
    if (!plot.picture) return;
    const root = new DOMParser().parseFromString(plot.picture.svg, "image/svg+xml").documentElement;
    // The page has cards of its own.
    for (const tooltip of root.querySelectorAll("title")) tooltip.remove();
    for (const name of ["viewBox", "font-family", "fill"])
      this.element.setAttribute(name, root.getAttribute(name) ?? "");
    // Taking the overlay out would take the focus from a note.
    if (!this.overlay.isConnected) this.element.append(svg("g"), this.overlay);
    this.element.firstElementChild?.replaceChildren(...root.children);
    this.draw();
  }

  /** While a new view is on its way, the old one is moved to its right place. */
  draw() {
    const { frame, drawing, overlay } = this;
    if (!this.plot?.picture) return;
    const { x, y, width, height } = frame.rect(drawing.view);
    const [across, down] = [
      width / (frame.right - frame.left),
      height / (frame.bottom - frame.top),
    ];
    const matrix = [across, 0, 0, down, x - across * frame.left, y - down * frame.top];
    find("#plot .data").setAttribute("transform", `matrix(${matrix})`);

    const box = this.draftBox ?? state.ranges("box", 2);
    const paint = { fill: "#2459c40d", stroke: "#2459c4", "stroke-dasharray": "5 3" };
    const focusedNote = document.activeElement?.getAttribute("data-note");
    overlay.replaceChildren(
      svg(
        "g",
        { "clip-path": "url(#frame)" },
        box && svg("rect", { ...frame.rect(box), ...paint }),
      ),
      drawStyled(this),
      drawNotes(this),
    );
    /** @type {?SVGElement} */ (overlay.querySelector(`[data-note="${focusedNote}"]`))?.focus();
  }
}
