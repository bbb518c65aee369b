// The pointer and the keyboard in the plot.

import { busy, sayError } from "./api.js";
import { clamp, drag, find, findInput, onClick, onKeys, wheelFactor } from "./dom.js";
import { editPoint } from "./editor.js";
import { instant } from "./format.js";
import { INFINITE_X } from "./frame.js";
import { USUAL_FONT, changeNote, notes, reveal } from "./notes.js";
import { markId, pointId, serverId, styles } from "./overlay.js";
import { isViewable } from "./plot.js";
import * as state from "./state.js";
import { findPoint } from "./tooltip.js";

/** @import {Arguments} from "./api.js" */
/** @import {Frame} from "./frame.js" */
/** @import {Mark} from "./types.js" */
/** @import {Picture} from "./plot.js" */
/** @import {Tooltip} from "./tooltip.js" */
/** @typedef {{point?: Arguments, mark?: Mark}} Target how to find a point; failing that, a region's mark */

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
   * A disc is met on its rim, so that the bursts inside it can be reached too.
   * @type {(px: number, py: number) => Target}
   */
  targetAt(px, py) {
    const { picture } = this;
    const { frame, marks } = picture;
    /** @type {(id: string, radius: number) => number} */
    const outside = (id, radius) => {
      const [x, y] = picture.pixelsOf(id) ?? [NaN, NaN];
      return Math.hypot(px - x, py - y) - radius;
    };
    const styled = styles().findLast(({ id, size }) => outside(id, size * frame.point) < 3);
    if (styled && serverId(styled.id)) return { point: { id: serverId(styled.id) } };
    if (styled) return { mark: marks.find((mark) => markId(mark) === styled.id) };
    const under = marks.filter((mark) => outside(markId(mark), mark.radius) < 3);
    const met = under.find((it) => it.kind === "total" || outside(markId(it), it.radius) > -3);
    if (met || !frame.holds([px, py])) return { mark: met };
    const near = [
      frame.x(px - REACH_PIXELS),
      frame.x(px + REACH_PIXELS),
      frame.y(py + REACH_PIXELS),
      frame.y(py - REACH_PIXELS),
    ];
    return { point: { near: near.join(","), view: state.boxText(frame.view) }, mark: under.at(-1) };
  }

  /** The marks, and then the points from the longest. @returns {Target[]} */
  targets() {
    const { picture } = this;
    return [
      ...picture.marks.filter((mark) => picture.pixelsOf(markId(mark))).map((mark) => ({ mark })),
      ...[...picture.element.querySelectorAll("[data-point]")].map((it) => ({
        point: { id: String(it.getAttribute("data-point")) },
      })),
    ];
  }

  /** @param {Target} target */
  describe({ point, mark } = {}) {
    const { report } = this.picture.plot ?? {};
    const list = (mark?.kind === "part" ? report?.breakdown : report)?.regions;
    const isTotal = mark?.kind === "total";
    const region = isTotal ? report?.total : list?.find(({ name }) => name === mark?.name);
    const otherwise = region && (() => this.tooltip.showRegion(region, isTotal));
    if (point) this.tooltip.ask(point, { otherwise });
    else if (otherwise) otherwise();
    else this.tooltip.hide();
  }

  /** @param {Target} target */
  async edit({ point: wanted, mark } = {}) {
    const { frame, setup } = this.picture;
    /** @type {(name: string, id: string, place: number[], radius: number) => void} */
    const open = (name, id, place, radius) => {
      const beside = this.tooltip.ring(frame.pixels(place));
      const usual = { id, colour: "#d9434e", size: Math.round(radius), shape: "circle" };
      this.tooltip.hide();
      if (beside) editPoint(name, usual, beside);
    };
    const point = wanted && (await busy(() => findPoint(wanted)).catch(sayError));
    if (point?.place) {
      const time = instant(point.begin_ns + setup.offset_ns, point.time_ns / 10);
      open(`${point.thread} at ${time}`, pointId(point.id), point.place, 7);
    } else if (mark) {
      open(mark.name, markId(mark), mark.place, mark.radius / frame.point);
    }
  }

  /** @param {PointerEvent} down */
  dragSelection(down) {
    const { picture } = this;
    const [px, py] = this.pixelsOf(down);
    drag(
      down,
      (dx, dy) => {
        picture.draftBox = boxOf(picture.frame, [px, px + dx], [py, py + dy]);
        picture.draw();
      },
      () => {
        const box = state.boxText(picture.draftBox ?? []);
        picture.draftBox = null;
        state.set({ box });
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
      const scale = frame.font / USUAL_FONT;
      drag(
        down,
        (x, y) => changeNote(index, { dx: dx + x / scale, dy: dy + y / scale }),
        () => {},
      );
    } else if (/** @type {Element} */ (down.target).matches(".title")) {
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
      if (!event.buttons) this.describe(noteOf(event) === null ? this.targetAt(px, py) : {});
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
      const [across, down] = [frame.right - frame.left, frame.bottom - frame.top];
      if (index === null) return pan(frame, (-x * across) / 8, (-y * down) / 8);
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
