// What the pointer or the keyboard is at: a ring in the plot, and a card of its numbers.

import { busy, call } from "./api.js";
import { clamp, definitions, find, html, swatch } from "./dom.js";
import { count, duration, number, percent, period, ratio, seconds } from "./format.js";
import { baselineText, gainText } from "./regions.js";
import * as state from "./state.js";

/** @import {Picture} from "./plot.js" */
/** @import {Dot, Metrics, Region} from "./types.js" */
/** @typedef {{x: number, y: number}} Place */

/** @param {Record<string, number>} shares */
function sharesText(shares) {
  return Object.entries(shares)
    .map(([name, share]) => `${percent(share)} ${name}`)
    .join(", ");
}

export class Tooltip {
  /** @param {Picture} picture */
  constructor(picture) {
    this.picture = picture;
    this.element = find("#tooltip");
    /** @type {?() => Promise<void>} */
    this.next = null;
    this.isAsking = false;
    this.turn = 0;
    state.onChange(() => this.hide());
  }

  hide() {
    this.turn++;
    this.next = null;
    this.element.hidden = true;
    this.ring(null);
  }

  /** Rings a place in the plot. Returns where that is on the screen, if it is. @param {?Place} place */
  ring(place) {
    const { frame, element } = this.picture;
    const [px, py] = place ? [frame.px(place.x), frame.py(place.y)] : [NaN, NaN];
    const ring = find("#ring");
    ring.hidden = !frame.holds(px, py);
    element.classList.toggle("pointing", !ring.hidden);
    Object.assign(ring.style, { left: `${px}px`, top: `${py}px` });
    const { left, top } = element.getBoundingClientRect();
    return ring.hidden ? null : { x: left + px, y: top + py };
  }

  /** @param {Metrics} metrics */
  metricRows({ gflops, intensity, gbs, roof, distance, limit, load_percent, estimate }) {
    const code = roof === null ? null : this.picture.setup.roof_codes[roof];
    return [
      ["GFLOP/s", number(gflops, 4) + (estimate ? " (estimate)" : "")],
      ["FLOP/byte", gflops && gbs === 0 ? "infinite" : number(intensity, 4)],
      ["GB/s", gbs !== null && number(gbs, 4)],
      [
        "Roof",
        code && swatch(code.colour),
        code?.label,
        distance !== null && `, distance ${ratio(distance)}`,
      ],
      ["Limit", distance !== null && limit],
      ["Loads", load_percent !== null && `${percent(load_percent / 100)} of loads and stores`],
    ];
  }

  /**
   * @param {string} heading
   * @param {import("./dom.js").Child[][]} rows
   * @param {?Place} beside on the screen
   */
  show(heading, rows, beside) {
    const { element } = this;
    element.hidden = !beside;
    if (!beside) return;
    element.replaceChildren(html("h2", {}, heading), html("dl", {}, ...definitions(rows)));
    const { offsetWidth: width, offsetHeight: height } = element;
    const left = beside.x + width + 30 < innerWidth ? beside.x + 20 : beside.x - width - 20;
    element.style.left = `${Math.max(left, 0)}px`;
    element.style.top = `${clamp(beside.y - height / 3, 0, innerHeight - height - 8)}px`;
  }

  /**
   * @param {Region} region
   * @param {Place} place
   */
  showRegion(region, place) {
    this.hide();
    this.show(
      region.key ? region.name : "Total",
      [
        [
          "Time",
          `${seconds(region.time_s)} (${percent(region.time_share)}) in ${count(region.bursts, "burst")}`,
        ],
        ...this.metricRows(region),
        ["Gain", region.gain_s !== null && gainText(region)],
        ["Baseline", region.speedup != null && baselineText(region)],
      ],
      this.ring(place),
    );
  }

  /**
   * @param {Dot} dot
   * @param {Place} [beside]
   */
  showDot(dot, beside) {
    const { setup } = this.picture;
    const { x, y, window } = dot;
    const ringed = this.ring(x === null || y === null ? null : { x, y });
    this.show(
      dot.region,
      [
        ["Thread", dot.thread],
        ["Time", period(dot.begin_ns + setup.offset_ns, dot.end_ns + setup.offset_ns)],
        [
          "Duration",
          duration(dot.time_ns, 4) + (dot.bursts > 1 ? ` in ${count(dot.bursts, "burst")}` : ""),
        ],
        ...this.metricRows(dot),
        ["ISA", sharesText(dot.shares.isas)],
        ["Precision", sharesText(dot.shares.precisions)],
        ["Window", window && number(window.value, 12), window?.label && `: ${window.label}`],
      ],
      beside ?? ringed,
    );
  }

  /**
   * Asks the server for a dot and shows it. Of the questions that come up meanwhile, the last counts.
   * @param {import("./api.js").Arguments} args
   * @param {Place} [beside] on the screen; by default, beside the dot
   */
  ask(args, beside) {
    this.next = async () => {
      const { turn } = this;
      const dot = await findDot(args).catch(() => null);
      if (turn !== this.turn) return;
      if (dot) this.showDot(dot, beside);
      else this.show("", [], this.ring(null));
    };
    if (this.isAsking) return;
    this.isAsking = true;
    busy(async () => {
      for (let question; (question = this.next); await question()) this.next = null;
      this.isAsking = false;
    });
  }
}

/**
 * @param {import("./api.js").Arguments} args
 * @returns {Promise<?Dot>}
 */
export async function findDot(args) {
  return (await call("dot", { ...state.pick(state.SCENE_NAMES, state.RANGE_NAMES), ...args })).dot;
}
