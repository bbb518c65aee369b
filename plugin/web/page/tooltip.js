// What the pointer or the keyboard is at: a ring in the plot, and a card of its numbers.

import { busy, call } from "./api.js";
import { clamp, definitions, find, html, swatch } from "./dom.js";
import { count, duration, number, percent, period, ratio, seconds } from "./format.js";
import { changeText } from "./regions.js";
import * as state from "./state.js";

/** @import {Arguments} from "./api.js" */
/** @import {Child} from "./dom.js" */
/** @import {Picture} from "./plot.js" */
/** @import {Metrics, Point, Region} from "./types.js" */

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

  /** Rings a spot of the picture. Returns where that is on the screen, if it is. @param {?number[]} pixels */
  ring(pixels) {
    const { frame, element } = this.picture;
    const [px, py] = pixels ?? [NaN, NaN];
    const ring = find("#ring");
    ring.hidden = !frame.holds([px, py]);
    element.classList.toggle("pointing", !ring.hidden);
    Object.assign(ring.style, { left: `${px}px`, top: `${py}px` });
    const { left, top } = element.getBoundingClientRect();
    return ring.hidden ? null : [left + px, top + py];
  }

  /** @param {Metrics} it */
  metricRows(it) {
    const colour = it.cause && it.limit !== "mixed" && this.picture.setup.cause_colours[it.cause];
    const traffic = Object.entries({ L1: it.gbs, L2: it.l2_gbs, L3: it.l3_gbs, DRAM: it.dram_gbs })
      .filter(([, gbs]) => gbs !== null)
      .map(([level, gbs]) => `${level} ${number(gbs)}`);
    return [
      ["GFLOP/s", it.gflops !== null && number(it.gflops, 4), it.estimate && " (estimate)"],
      [
        "FLOP/byte",
        it.gflops && it.gbs === 0 ? "infinite" : it.intensity !== null && number(it.intensity, 4),
      ],
      ["GIPS", it.gips !== null && number(it.gips, 4), it.ipc !== null && `, IPC ${ratio(it.ipc)}`],
      ["GB/s", traffic.join(", ")],
      ["Roof above", it.distance !== null && `${it.roof_name}, distance ${ratio(it.distance)}`],
      [
        "Loads",
        it.load_percent !== null && `${percent(it.load_percent / 100)} of loads and stores`,
      ],
      ["Limit", colour && swatch(colour), it.limit],
      ["Evidence", it.evidence],
      ["Headroom", it.headroom !== null && `at most ${ratio(it.headroom)}×`],
    ];
  }

  /** @type {(heading: string, rows: Child[][], beside: ?number[]) => void} `beside` is on the screen */
  show(heading, rows, beside) {
    const { element } = this;
    element.hidden = !beside;
    if (!beside) return;
    element.replaceChildren(html("h2", {}, heading), html("dl", {}, ...definitions(rows)));
    const { offsetWidth: width, offsetHeight: height } = element;
    const [x, y] = beside;
    // It keeps off the table, whose rows it may be describing.
    const fitsRight = x + width + 30 < find("#regions-card").offsetLeft || x < width + 20;
    element.style.left = `${Math.max(fitsRight ? x + 20 : x - width - 20, 0)}px`;
    // A region's points lie on a level line, which stays in sight.
    const top = y + height + 24 < innerHeight ? y + 16 : y - height - 16;
    element.style.top = `${clamp(top, 0, innerHeight - height - 8)}px`;
  }

  /**
   * @param {Region} region
   * @param {boolean} isTotal
   * @param {Element} [row] to show it beside, if the plot does not have it
   */
  showRegion(region, isTotal, row) {
    this.hide();
    const ringed = this.ring(this.picture.pixelsOf(isTotal ? "total" : `region ${region.name}`));
    const box = row?.getBoundingClientRect();
    const amount = region.samples ? count(region.samples, "sample") : count(region.bursts, "burst");
    this.show(
      isTotal ? "Total" : region.name,
      [
        ["Time", `${seconds(region.time_s)} (${percent(region.time_share)}) in ${amount}`],
        ...this.metricRows(region),
        ["Gain", region.highest_gain_s !== null && `at most ${seconds(region.highest_gain_s)}`],
        ["Trips", region.trips !== null && number(region.trips)],
        ["Try", region.advice],
        ["Baseline", "speedup" in region && changeText(region)],
      ],
      ringed ?? (box ? [box.left, box.top] : null),
    );
  }

  /** @param {Point} point @param {number[]} [beside] */
  showPoint(point, beside) {
    const { setup, frame } = this.picture;
    const { place, window, bursts } = point;
    const ringed = this.ring(place && frame.pixels(place));
    this.show(
      point.region,
      [
        ["Thread", point.thread],
        ["Time", period(point.begin_ns + setup.offset_ns, point.end_ns + setup.offset_ns)],
        ["Duration", duration(point.time_ns, 4), bursts > 1 && ` in ${count(bursts, "burst")}`],
        ...this.metricRows(point),
        ["ISA", sharesText(point.shares.isas)],
        ["Precision", sharesText(point.shares.precisions)],
        ["Window", window && number(window.value, 12), window?.label && `: ${window.label}`],
      ],
      beside ?? ringed,
    );
  }

  /**
   * Asks the server for a point and shows it. Of the questions that come up meanwhile, the last counts.
   * @param {Arguments} args
   * @param {{beside?: number[], otherwise?: () => void}} how by default, beside the point or not at all
   */
  ask(args, { beside, otherwise = () => this.show("", [], this.ring(null)) }) {
    this.next = async () => {
      const { turn } = this;
      const point = await findPoint(args).catch(() => null);
      if (turn !== this.turn) return;
      if (point) this.showPoint(point, beside);
      else otherwise();
    };
    if (this.isAsking) return;
    this.isAsking = true;
    busy(async () => {
      for (let question; (question = this.next); await question()) this.next = null;
      this.isAsking = false;
    });
  }
}

/** @param {Arguments} args @returns {Promise<?Point>} */
export async function findPoint(args) {
  const chosen = state.pick(state.BURST_NAMES, state.RANGE_NAMES);
  return (await call("point", { ...chosen, ...args })).point;
}
