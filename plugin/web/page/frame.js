// Where things go in the picture, and its type.

import { svg } from "./dom.js";
import * as state from "./state.js";

/** @import {Box} from "./types.js" */

export const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";
export const INK = "#1b2433";
export const SOFT_INK = "#596577";
/** The server's x for infinite intensity, which is drawn at the right edge. */
export const INFINITE_X = 100;

export class Frame {
  /**
   * @param {number} width
   * @param {number} height
   * @param {Box} view
   */
  constructor(width, height, view) {
    this.width = width;
    this.height = height;
    this.view = view;
    /** A larger picture is the same picture, not a finer one. */
    this.scale = Math.max(1, Math.min(width / 900, height / 560));
    this.font = 12.5 * this.scale * state.size("font-size");
    this.point = this.scale * state.size("point-size");
    this.line = this.scale * state.size("line-size");
    this.left = Math.round(this.font * 5.8);
    this.right = Math.max(width - Math.round(this.font * 1.5), this.left + 1);
    this.top = Math.round(this.font * (state.get("b.machine") ? 5.8 : 4.6));
    this.bottom = Math.max(height - Math.round(this.font * 3.7), this.top + 1);
  }

  /** @param {number} x */
  px(x) {
    const [left, right] = this.view;
    return x >= INFINITE_X
      ? this.right
      : this.left + ((x - left) / (right - left)) * (this.right - this.left);
  }

  /** @param {number} y */
  py(y) {
    const [, , bottom, top] = this.view;
    return this.top + ((top - y) / (top - bottom)) * (this.bottom - this.top);
  }

  /** @param {number} px */
  x(px) {
    const [left, right] = this.view;
    return left + ((px - this.left) / (this.right - this.left)) * (right - left);
  }

  /** @param {number} py */
  y(py) {
    const [, , bottom, top] = this.view;
    return top - ((py - this.top) / (this.bottom - this.top)) * (top - bottom);
  }

  /**
   * @param {number} px
   * @param {number} py
   */
  holds(px, py) {
    return px >= this.left && px <= this.right && py >= this.top && py <= this.bottom;
  }

  /** A box as the attributes of a rectangle. @param {Box} box */
  rect([left, right, bottom, top]) {
    const [x, y] = [this.px(left), this.py(top)];
    return { x, y, width: this.px(right) - x, height: this.py(bottom) - y };
  }
}

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/**
 * @param {string} text
 * @param {number} size
 */
export function textWidth(text, size, weight = "normal") {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/**
 * Text with a white rim, to be legible over lines and points. Two copies work in any program.
 * @param {string} text
 * @param {number} size
 * @param {import("./dom.js").Attributes} attributes
 */
export function rimmedText(text, size, attributes) {
  const rim = {
    stroke: "#fff",
    "stroke-width": size / 4,
    "stroke-linejoin": "round",
    opacity: 0.85,
  };
  return svg(
    "g",
    { "font-size": size, "text-anchor": "middle", ...attributes },
    svg("text", { dy: size * 0.35, "aria-hidden": "true", ...rim }, text),
    svg("text", { dy: size * 0.35 }, text),
  );
}
