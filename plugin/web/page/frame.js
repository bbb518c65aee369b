// Between places in the plot, which are powers of ten, and the picture's pixels.

/** @import {Box, Drawing} from "./types.js" */

/** The server's x for infinite intensity, which is drawn at the right edge. */
export const INFINITE_X = 100;

export class Frame {
  /**
   * @param {Drawing} drawing
   * @param {Box} view
   */
  constructor({ frame: [left, right, bottom, top], font, point }, view) {
    this.left = left;
    this.right = right;
    this.bottom = bottom;
    this.top = top;
    this.view = view;
    this.font = font;
    this.point = point;
  }

  /** @param {number[]} place */
  pixels([x, y]) {
    const [left, right, bottom, top] = this.view;
    const across = x >= INFINITE_X ? 1 : (x - left) / (right - left);
    return [
      this.left + across * (this.right - this.left),
      this.top + ((top - y) / (top - bottom)) * (this.bottom - this.top),
    ];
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

  /** @param {number[]} pixels */
  holds([px, py]) {
    return px >= this.left && px <= this.right && py >= this.top && py <= this.bottom;
  }

  /** A box as the attributes of a rectangle. @param {Box} box */
  rect([left, right, bottom, top]) {
    const [[x, y], [x2, y2]] = [this.pixels([left, top]), this.pixels([right, bottom])];
    return { x, y, width: x2 - x, height: y2 - y };
  }
}
