// All that the user has chosen, as names and strings. It lives in the address, after the #.

/** The options that pick a row of roofs, and their labels. */
export const FACETS = {
  isa: "ISA",
  precision: "Precision",
  "roof-threads": "Threads",
  "load-store": "Loads:stores",
  interleaved: "Interleaved",
  "dram-bytes": "DRAM size",
  "fp-instruction": "FP instruction",
  "roof-date": "Date",
};
export const ROOF_NAMES = ["machine", "whole-machine", ...Object.keys(FACETS)];
/** What changes how the bursts are drawn, and none of their figures. */
export const LOOK_NAMES = ["plot", "bunch", "colour"];
/** What decides the bursts and their colours, apart from the time range. */
export const BURST_NAMES = [
  ...ROOF_NAMES,
  ...["threads", "min-duration", "min-value", "only-isa", "only-precision", "all-states"],
  ...["by", "unmasked", ...LOOK_NAMES],
];
export const RANGE_NAMES = ["begin", "end"];
export const SELECTION_NAMES = ["box", "region"];

/** Browsers limit how often a page may change its address. */
const ADDRESS_DELAY_MS = 100;

/** @type {Record<string, string>} */
let first = {};
/** @type {Map<string, string>} */
let values = new Map();
/** @type {(() => void)[]} */
const listeners = [];
let addressTimer = 0;

function readAddress() {
  values = new Map([...Object.entries(first), ...new URLSearchParams(location.hash.slice(1))]);
}

function writeAddress() {
  const changed = [...values].filter(([name, value]) => value !== (first[name] ?? ""));
  const text = String(new URLSearchParams(changed)).replaceAll("%2C", ",");
  history.replaceState(null, "", text ? `#${text}` : location.pathname);
}

function notify() {
  for (const listener of listeners) listener();
}

/**
 * @param {Record<string, string>} firstValues what the command line chose
 * @param {() => void} onAddress called when the user has entered another address
 */
export function start(firstValues, onAddress) {
  first = firstValues;
  readAddress();
  addEventListener("hashchange", () => {
    readAddress();
    onAddress();
    notify();
  });
}

/** "" is the default. @param {string} name */
export const get = (name) => values.get(name) ?? "";

/** @param {Record<string, string>} changes */
export function set(changes) {
  for (const [name, value] of Object.entries(changes)) values.set(name, value);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MS);
  notify();
}

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** The named values, for a request. @param {string[][]} lists */
export function pick(...lists) {
  return Object.fromEntries(lists.flat().map((name) => [name, get(name)]));
}

/**
 * Pairs of rising numbers, such as a box; null if the value is anything else.
 * @param {string} name
 * @param {number} count
 */
export function ranges(name, count) {
  const numbers = get(name).split(",").map(Number);
  const rises = numbers.every((n, i) => Number.isFinite(n) && (i % 2 === 0 || n > numbers[i - 1]));
  return rises && numbers.length === 2 * count ? numbers : null;
}

/** @param {number[]} box */
export const boxText = (box) => box.map((edge) => Number(edge.toFixed(6))).join(",");

/**
 * A list of objects. As an address can be edited, each is checked against the model's types.
 * @template {Record<string, unknown>} T
 * @param {string} name
 * @param {T} model
 * @returns {T[]}
 */
export function list(name, model) {
  /** @param {Record<string, unknown> | null} item */
  const fits = (item) =>
    Object.keys(model).every((key) => typeof item?.[key] === typeof model[key]);
  try {
    return JSON.parse(get(name) || "[]").filter(fits);
  } catch {
    return [];
  }
}

/**
 * @param {string} name
 * @param {object[]} items
 */
export function setList(name, items) {
  const shorter = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "number" ? Number(value.toFixed(5)) : value;
  set({ [name]: items.length ? JSON.stringify(items, shorter) : "" });
}
