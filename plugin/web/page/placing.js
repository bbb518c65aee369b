// Finds room for labels. All that is in the way is kept as discs, which suits slanted text too.

/** @import {Frame} from "./frame.js" */
/** @typedef {{x: number, y: number, angle: number, cost: number}} Spot the middle of a label */
/** @typedef {{x: number, y: number, radius: number, weight: number}} Disc */

/** What it costs to cover a label or a mark, and a line. */
export const SOLID = 20;
export const THIN = 1;

export class Layout {
  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
    /** @type {Disc[]} */
    this.discs = [];
  }

  /** @param {Disc} disc */
  addDisc(disc) {
    this.discs.push(disc);
  }

  /** @type {(from: number[], to: number[], radius: number, weight: number) => void} */
  addLine(from, to, radius, weight) {
    const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / (this.frame.font * 0.8));
    for (let i = 0; i <= steps; i++) {
      const [x, y] = from.map((start, axis) => start + ((to[axis] - start) * i) / (steps || 1));
      this.discs.push({ x, y, radius, weight });
    }
  }

  /** @param {{x: number, y: number, width: number, height: number}} rect */
  addRect({ x, y, width, height }) {
    const radius = this.frame.font * 0.7;
    for (let row = y + radius / 2; row < y + height; row += radius * 1.5) {
      this.addLine([x + radius, row], [x + width - radius, row], radius, SOLID);
    }
  }

  /** @type {(spot: Spot, width: number, height: number) => number} */
  costOf(spot, width, height) {
    const [cos, sin] = [Math.cos(spot.angle), Math.sin(spot.angle)];
    let cost = spot.cost;
    for (const along of [-width / 2, width / 2]) {
      for (const across of [-height / 2, height / 2]) {
        const [x, y] = [spot.x + along * cos - across * sin, spot.y + along * sin + across * cos];
        if (!this.frame.holds(x, y)) return Infinity;
      }
    }
    for (const { x, y, radius, weight } of this.discs) {
      const along = Math.abs((x - spot.x) * cos + (y - spot.y) * sin) - width / 2;
      const across = Math.abs((y - spot.y) * cos - (x - spot.x) * sin) - height / 2;
      if (along < radius && across < radius) cost += weight;
    }
    return cost;
  }

  /**
   * Takes the cheapest of the spots; null if even that costs `limit`.
   * @type {(spots: Spot[], width: number, height: number, limit: number) => ?Spot}
   */
  place(spots, width, height, limit) {
    let best = null;
    for (const spot of spots) {
      const cost = spot.cost < limit ? this.costOf(spot, width, height) : Infinity;
      if (cost < limit) [best, limit] = [spot, cost];
    }
    if (!best) return null;
    const [dx, dy] = [Math.cos(best.angle), Math.sin(best.angle)].map(
      (part) => (part * (width - height)) / 2,
    );
    this.addLine([best.x - dx, best.y - dy], [best.x + dx, best.y + dy], height * 0.6, SOLID);
    return best;
  }
}

/** @param {Spot} spot */
export function transformOf({ x, y, angle }) {
  return `translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${((angle * 180) / Math.PI).toFixed(2)})`;
}
