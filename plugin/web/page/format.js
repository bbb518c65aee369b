// Numbers and times as people read and type them. A missing value is a dash.

const NONE = "–";
/** @type {Record<string, number>} */
const UNITS_NS = { s: 1e9, ms: 1e6, µs: 1e3, ns: 1, us: 1e3, min: 60e9, h: 3600e9 };
const SHOWN_UNITS = ["s", "ms", "µs", "ns"];

/** @param {?number | undefined} value */
export function number(value, digits = 3) {
  return value == null ? NONE : String(Number(value.toPrecision(digits)));
}

/** A distance or a speed-up. @param {number} factor */
export const ratio = (factor) => (factor < 10 ? factor.toFixed(2) : number(factor));

/** @param {?number | undefined} fraction */
export function percent(fraction) {
  if (fraction == null) return NONE;
  return fraction > 0 && fraction < 0.0005 ? "<0.1%" : `${Number((fraction * 100).toFixed(1))}%`;
}

/** @param {number} amount */
const thousands = (amount) => String(amount).replace(/\B(?=(\d{3})+$)/g, ",");

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${thousands(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** @param {number} ns */
function unitOf(ns) {
  return SHOWN_UNITS.find((unit) => Math.abs(ns) >= UNITS_NS[unit]) ?? (ns ? "ns" : "s");
}

/** @param {?number | undefined} ns */
export function duration(ns, digits = 3) {
  if (ns == null) return NONE;
  const unit = unitOf(Number(ns.toPrecision(digits)));
  return `${number(ns / UNITS_NS[unit], digits)} ${unit}`;
}

/** @param {?number | undefined} value */
export const seconds = (value) => duration(value == null ? null : value * 1e9);

/**
 * A time with the digits that tell it from its neighbours.
 * @param {number} ns
 * @param {number} stepNs how near they are
 */
export function instant(ns, stepNs) {
  const unit = unitOf(ns);
  const decimals = Math.max(Math.ceil(Math.log10(UNITS_NS[unit] / Math.max(stepNs, 1)) - 1e-9), 0);
  return `${Number((ns / UNITS_NS[unit]).toFixed(decimals))} ${unit}`;
}

/** "1.25 s to 1.31 s" @param {number} beginNs @param {number} endNs */
export function period(beginNs, endNs) {
  const stepNs = (endNs - beginNs) / 100;
  return `${instant(beginNs, stepNs)} to ${instant(endNs, stepNs)}`;
}

/** Reads "2.5s" or "300 ms" as nanoseconds; NaN if it is no time. @param {string} text */
export function parseTime(text) {
  const [, digits, unit] = /^\s*([\d.]+(?:e[-+]?\d+)?)\s*(\S*)\s*$/.exec(text.toLowerCase()) ?? [];
  return Number(digits) === 0 ? 0 : Math.round(Number(digits) * UNITS_NS[unit]);
}
