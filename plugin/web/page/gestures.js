// The pointer and the keyboard in the plot.

import { busy, sayError } from "./api.js";
import { clamp, drag, find, findInput, onClick, onKeys, wheelFactor } from "./dom.js";
import { editPoint } from "./editor.js";
import { instant } from "./format.js";
import { INFINITE_X } from "./frame.js";
import { dotId } from "./marks.js";
import { changeNote, notes, reveal } from "./notes.js";
import { isViewable } from "./plot.js";
import * as state from "./state.js";
import { findDot } from "./tooltip.js";

/** @import {Arguments} from "./api.js" */
/** @import {Frame} from "./frame.js" */
/** @import {Mark} from "./marks.js" */
/** @import {Picture} from "./plot.js" */
/** @import {Tooltip} from "./tooltip.js" */
/** @typedef {{mark: Mark} | {dot: Arguments}} Target a region's mark, or how to find a dot */

const REACH_PIXELS = 9;
const ZOOM_STEP = 1.6;
const NOTE_STEP_PIXELS = 8;

/** @param {import("./types.js").Box} view */
function setView(view) {
  if (isViewable(view)) state.set({ view: state.boxText(view) });
}

/** @type {(frame: Frame, dx: number, dy: number) => void} */
function pan(frame, dx, dy) {
  setView([
    frame.x(frame.left - dx),
    frame.x(frame.right - dx),
    frame.y(frame.bottom - dy),
    frame.y(frame.top - dy),
  ]);
}

/**
 * @param {Frame} frame
 * @param {number} factor
 */
function zoom(
  frame,
  factor,
  px = (frame.left + frame.right) / 2,
  py = (frame.top + frame.bottom) / 2,
) {
  const fixed = [frame.x(px), frame.x(px), frame.y(py), frame.y(py)];
  setView(frame.view.map((edge, i) => fixed[i] + (edge - fixed[i]) * factor));
}

/** A box that reaches the right edge takes in infinite intensity. @type {(frame: Frame, xs: number[], ys: number[]) => number[]} */
function boxOf(frame, xs, ys) {
  const [left, right] = xs.map((px) => clamp(px, frame.left, frame.right)).sort((a, b) => a - b);
  const [top, bottom] = ys.map((py) => clamp(py, frame.top, frame.bottom)).sort((a, b) => a - b);
  return [
    frame.x(left),
    right < frame.right ? frame.x(right + 0.5) : INFINITE_X,
    frame.y(bottom + 0.5),
    frame.y(top),
  ];
}

const clearSelection = () => state.set({ box: "", region: "" });

/** @param {Event} event */
function noteOf(event) {
  const index = /** @type {Element} */ (event.target)
    .closest("[data-note]")
    ?.getAttribute("data-note");
  return index ? Number(index) : null;
}

export class Gestures {
  /**
   * @param {Picture} picture
   * @param {Tooltip} tooltip
   */
  constructor(picture, tooltip) {
    this.picture = picture;
    this.tooltip = tooltip;
    this.isSelecting = false;
    /** How far N and P have come. */
    this.step = -1;
    this.listenToPointer();
    this.listenToKeys();
    onClick("#zoom-in", () => zoom(picture.frame, 1 / ZOOM_STEP));
    onClick("#zoom-out", () => zoom(picture.frame, ZOOM_STEP));
    onClick("#zoom-reset", () => state.set({ view: "" }));
    onClick("#clear-selection", () => {
      clearSelection();
      picture.element.focus();
    });
    onClick("#select-tool", () => {
      this.isSelecting = picture.element.classList.toggle("selecting");
      find("#select-tool").ariaPressed = String(this.isSelecting);
    });
  }

  /** @param {MouseEvent} event */
  pixelsOf(event) {
    const { left, top } = this.picture.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /**
   * A ring is met on its line, so that the bursts inside it can be reached too.
   * @type {(px: number, py: number) => ?Target}
   */
  targetAt(px, py) {
    const { frame, marks } = this.picture;
    const mark = marks.find((it) => {
      const outside = Math.hypot(px - it.px, py - it.py) - it.radius;
      return outside < 3 && (outside > -3 || it.isStyled || !it.region.key);
    });
    if (mark || !frame.holds(px, py)) return mark ? { mark } : null;
    const near = [
      frame.x(px - REACH_PIXELS),
      frame.x(px + REACH_PIXELS),
      frame.y(py + REACH_PIXELS),
      frame.y(py - REACH_PIXELS),
    ];
    return { dot: { near: near.join(","), view: state.boxText(frame.view) } };
  }

  /** The marks, and then the points from the longest. @returns {Target[]} */
  targets() {
    const { frame, marks, plot } = this.picture;
    return [
      ...marks.filter(({ px, py }) => frame.holds(px, py)).map((mark) => ({ mark })),
      ...(plot?.cloud.points ?? []).map((point) => ({ dot: { thread: point[5], at: point[6] } })),
    ];
  }

  /** @param {?Target | undefined} target */
  describe(target) {
    if (!target) this.tooltip.hide();
    else if ("mark" in target) this.tooltip.showRegion(target.mark.region, target.mark.style);
    else this.tooltip.ask(target.dot);
  }

  /** @param {?Target | undefined} target */
  async edit(target) {
    /** @type {(name: string, style: import("./marks.js").Style) => void} */
    const open = (name, style) => {
      const beside = this.tooltip.ring(style);
      this.tooltip.hide();
      if (beside) editPoint(name, style, beside);
    };
    if (!target) return;
    if ("mark" in target) return open(target.mark.region.name, target.mark.style);
    const dot = await busy(() => findDot(target.dot)).catch(sayError);
    if (!dot || dot.x === null || dot.y === null) return;
    const time = instant(dot.begin_ns + this.picture.setup.offset_ns, dot.time_ns / 10);
    const look = { colour: "#d9434e", size: 7, shape: "circle" };
    open(`${dot.thread} at ${time}`, {
      id: dotId(dot.thread_index, dot.begin_ns),
      x: dot.x,
      y: dot.y,
      ...look,
    });
  }

  /** @param {PointerEvent} down */
  dragSelection(down) {
    const { picture } = this;
    const [px, py] = this.pixelsOf(down);
    drag(
      down,
      (dx, dy) => {
        picture.draftBox = boxOf(picture.frame, [px, px + dx], [py, py + dy]);
        picture.drawSoon();
      },
      () => {
        state.set({ box: state.boxText(picture.draftBox ?? []) });
        picture.draftBox = null;
      },
    );
  }

  /** @param {PointerEvent} down */
  onPointerDown(down) {
    const { frame } = this.picture;
    const [px, py] = this.pixelsOf(down);
    const index = noteOf(down);
    this.tooltip.hide();
    if (index !== null) {
      const { dx, dy } = notes()[index];
      const { scale } = frame;
      drag(
        down,
        (x, y) => changeNote(index, { dx: dx + x / scale, dy: dy + y / scale }),
        () => {},
      );
    } else if (/** @type {Element} */ (down.target).hasAttribute("data-title")) {
      down.preventDefault();
      reveal(findInput("#title"));
    } else if (this.isSelecting || down.shiftKey) {
      this.dragSelection(down);
    } else {
      drag(
        down,
        (dx, dy) => pan(frame, dx, dy),
        (moved) => moved || this.edit(this.targetAt(px, py)),
      );
    }
  }

  listenToPointer() {
    const { element } = this.picture;
    element.addEventListener(
      "pointerdown",
      (down) => down.button === 0 && this.onPointerDown(down),
    );
    element.addEventListener("pointermove", (event) => {
      const [px, py] = this.pixelsOf(event);
      if (!event.buttons) this.describe(noteOf(event) === null ? this.targetAt(px, py) : null);
    });
    element.addEventListener("pointerleave", () => this.tooltip.hide());
    element.addEventListener("blur", () => this.tooltip.hide());
    element.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        zoom(this.picture.frame, wheelFactor(event), ...this.pixelsOf(event));
      },
      { passive: false },
    );
  }

  listenToKeys() {
    const { picture } = this;
    /** @type {(x: number, y: number) => (event: KeyboardEvent) => void} */
    const move = (x, y) => (event) => {
      const [index, { frame }] = [noteOf(event), picture];
      if (index === null) return pan(frame, (-x * frame.width) / 10, (-y * frame.height) / 10);
      const { dx, dy } = notes()[index];
      changeNote(index, { dx: dx + x * NOTE_STEP_PIXELS, dy: dy + y * NOTE_STEP_PIXELS });
    };
    const stepBy = (/** @type {number} */ by) => () => {
      const targets = this.targets();
      this.step = clamp(this.step + by, 0, targets.length - 1);
      this.describe(targets[this.step]);
    };
    const zoomIn = () => zoom(picture.frame, 1 / ZOOM_STEP);
    onKeys(picture.element, {
      arrowleft: move(-1, 0),
      arrowright: move(1, 0),
      arrowup: move(0, -1),
      arrowdown: move(0, 1),
      "+": zoomIn,
      "=": zoomIn,
      "-": () => zoom(picture.frame, ZOOM_STEP),
      0: () => state.set({ view: "" }),
      s: () =>
        state.set({ box: state.boxText(boxOf(picture.frame, [0, Infinity], [0, Infinity])) }),
      escape: clearSelection,
      n: stepBy(1),
      p: stepBy(-1),
      enter: () => this.edit(this.targets()[this.step]),
    });
  }
}
