// The table of regions, and the breakdown of one that has nearly all the time.

import { factList, find, html, swatch } from "./dom.js";
import { count, number, percent, ratio, seconds } from "./format.js";
import * as state from "./state.js";

/** @import {Tooltip} from "./tooltip.js" */
/** @import {Plot, Region, RegionList, Setup} from "./types.js" */
/** @typedef {{heading: string, text: (region: Region) => string}} Column */

const ABOVE_CODE = 6;
const RATES_MAX = 3;
/** A long table is slow to lay out. */
const FIRST_REGIONS = 15;
/** The name of the grouping that the table has. @type {?string} */
let shownBy = null;
let shownText = "";

/** Changes the grouping too, if the regions are of another. @type {(keys: string[], by: ?string) => void} */
export function selectRegions(keys, by) {
  state.set({ region: keys.join(","), ...(keys.length && by && by !== shownBy && { by }) });
}

/** @param {Region} region */
export function changeText({ time_s, speedup, baseline_time_s: was }) {
  if (was == null) return "Not in the baseline";
  if (!time_s || !speedup) return `Only in the baseline, for ${seconds(was)}`;
  const change = speedup < 1 ? `${ratio(1 / speedup)}× slower` : `${ratio(speedup)}× faster`;
  return `${change}: was ${seconds(was)}`;
}

/** @param {Region} region */
function roofText({ roof, roof_name, distance }) {
  if (distance === null) return "–";
  return `${roof === ABOVE_CODE ? "above" : roof_name?.replace("FP ", "")} ${ratio(distance)}×`;
}

/** The rates that the trace has, those of its plot first. @param {Plot} plot @returns {Column[]} */
function columnsOf({ report: { total }, picture }) {
  /** @type {(heading: string, key: keyof Region) => Column[]} */
  const rate = (heading, key) =>
    total[key] === null
      ? []
      : [{ heading, text: (it) => number(/** @type {?number} */ (it[key])) }];
  const ofFlops = [
    ...rate("FLOP/B", "intensity"),
    ...rate("GFLOP/s", "gflops"),
    ...(total.distance === null ? [] : [{ heading: "Roof above", text: roofText }]),
  ];
  const rates = [
    ...(picture?.kind === "flops" ? ofFlops : rate("GIPS", "gips")),
    ...rate("IPC", "ipc"),
    ...rate("DRAM GB/s", "dram_gbs"),
    ...rate("L3 GB/s", "l3_gbs"),
    ...rate("L2 GB/s", "l2_gbs"),
  ];
  const gain = { heading: "Gain", text: (/** @type {Region} */ it) => seconds(it.highest_gain_s) };
  return [...rates.slice(0, RATES_MAX), ...(total.highest_gain_s === null ? [] : [gain])];
}

/** @type {(region: Region, plot: Plot, setup: Setup, isTotal: boolean) => HTMLElement} */
function nameLine(region, plot, setup, isTotal) {
  const marks =
    (region.estimate ? "*" : "") +
    (region.blended ? "~" : "") +
    (region.intensity_is_upper_bound ? "^" : "");
  const cause = region.cause && setup.cause_colours[region.cause];
  const showsCause = plot.colour === "cause" && region.limit !== "mixed";
  return html(
    region.key ? "button" : "div",
    { "data-region": region.key },
    plot.colour === "region" && region.colour && swatch(region.colour),
    html("span", { class: "name" }, isTotal ? "Total" : region.name),
    marks && html("span", {}, `\u00a0${marks}`),
    cause && html("span", { class: "limit" }, showsCause && swatch(cause), region.limit),
  );
}

/**
 * Two lines for each region, as names are long.
 * @type {(list: RegionList, regions: Region[], plot: Plot, setup: Setup, tooltip: Tooltip) => HTMLElement}
 */
function regionTable(list, regions, plot, setup, tooltip) {
  const columns = columnsOf(plot);
  const colspan = columns.length + 1;
  const bodies = regions.map((region) => {
    const isTotal = region === list.total;
    const share = html("span", { class: "share" }, percent(region.time_share));
    const time = html("td", { class: "time" }, seconds(region.time_s), share);
    time.style.setProperty("--share", String(isTotal ? 0 : region.time_share));
    const body = html(
      "tbody",
      {},
      html("tr", {}, html("th", { colspan }, nameLine(region, plot, setup, isTotal))),
      html("tr", {}, time, ...columns.map(({ text }) => html("td", {}, text(region)))),
      "speedup" in region &&
        html("tr", {}, html("td", { colspan, class: "hint" }, changeText(region))),
    );
    body.addEventListener("click", () => {
      const { key } = region;
      const isSelected = list === plot.report && key === state.get("region");
      selectRegions(key && !isSelected ? [key] : [], list.by_name);
    });
    for (const type of ["pointerenter", "focusin"])
      body.addEventListener(type, () => tooltip.showRegion(region, isTotal, body));
    for (const type of ["pointerleave", "focusout"])
      body.addEventListener(type, () => tooltip.hide());
    return body;
  });
  const headings = ["Region, time", ...columns.map(({ heading }) => heading)];
  const cells = headings.map((text) =>
    html("th", { scope: "col", class: text.startsWith("Roof") ? "wide" : undefined }, text),
  );
  return html("table", {}, html("thead", {}, html("tr", {}, ...cells)), ...bodies);
}

/** @type {(plot: Plot, setup: Setup, tooltip: Tooltip) => void} */
function fillTables(plot, setup, tooltip) {
  const { report, baseline_error } = plot;
  const most = state.get("all-regions") ? Infinity : FIRST_REGIONS;
  const present = report.regions.filter(({ key }) => key);
  const gone = report.regions.filter(({ key }) => !key).slice(0, most);
  const listed = [report.total, ...present.slice(0, most), ...gone];
  find("#regions").replaceChildren(regionTable(report, listed, plot, setup, tooltip));
  const rest = Math.max(present.length - most, 0) + report.unlisted;
  const canList = present.length > most;
  find("#unlisted").hidden = rest === 0;
  find("#list-more").hidden = !canList;
  find("#unlisted span").textContent =
    `And ${count(rest, "shorter region")}${canList ? "." : ", which the command lists with --format csv."}`;

  const parts = report.breakdown;
  find("#breakdown").replaceChildren(
    ...(parts
      ? [
          html("h2", {}, `Inside ${parts.of}, by ${parts.by}`),
          regionTable(parts, parts.regions.slice(0, most), plot, setup, tooltip),
        ]
      : []),
  );
  find("#changes").textContent = baseline_error ?? report.changes;
  find("#table-notes").replaceChildren(...factList(report.notes));
}

/** @type {(plot: Plot, setup: Setup, tooltip: Tooltip) => void} */
export function showRegions(plot, setup, tooltip) {
  // A zoom changes none of it, and the focus stays where it is.
  const text = JSON.stringify([plot.report, plot.colour, state.pick(["all-regions", "plot"])]);
  if (text !== shownText) fillTables(plot, setup, tooltip);
  [shownText, shownBy] = [text, plot.report.by_name];
  for (const button of find("#regions").querySelectorAll("button")) {
    const isSelected = state.get("region").split(",").includes(String(button.dataset.region));
    button.ariaPressed = String(isSelected);
    button.closest("tbody")?.classList.toggle("selected", isSelected);
  }
}
