// The table of regions, and the facts under it.

import { definitions, find, html, swatch } from "./dom.js";
import { count, number, percent, ratio, seconds, unmangle } from "./format.js";
import { placeOf } from "./marks.js";
import * as state from "./state.js";

/** @import {Tooltip} from "./tooltip.js" */
/** @import {Code, Plot, Region, Setup} from "./types.js" */

const COLUMNS = 5;
const ABOVE_CODE = 6;
/** A long table is slow to lay out, and pushes the facts out of reach. */
const FIRST_REGIONS = 15;
let shownText = "";

/** @param {Region} region */
export function baselineText({ baseline_time_s, baseline_gflops }) {
  return (
    seconds(baseline_time_s) + (baseline_gflops ? ` at ${number(baseline_gflops)} GFLOP/s` : "")
  );
}

/** @param {Region} region */
export function gainText({ gain_s, highest_gain_s }) {
  const [least, most] = [seconds(gain_s), seconds(highest_gain_s)];
  if (least === most) return least;
  const [amount, unit] = least.split(" ");
  return `${amount === "0" || most.endsWith(` ${unit}`) ? amount : least} to ${most}`;
}

/**
 * @param {Region} region
 * @param {Code[]} codes
 */
function roofCell({ roof, distance }, codes) {
  if (roof === null || distance === null) return html("td", { class: "roof" }, "–");
  const name = roof === ABOVE_CODE ? "above" : codes[roof].label.replace("FP ", "");
  return html("td", { class: "roof" }, swatch(codes[roof].colour), `${name} ${ratio(distance)}×`);
}

/**
 * @param {Region} region
 * @param {boolean} inColour
 */
function nameCell(region, inColour) {
  const marks =
    (region.estimate ? "*" : "") +
    (region.blended ? "~" : "") +
    (region.intensity_is_upper_bound ? "^" : "");
  const parts = [
    inColour && region.colour && swatch(region.colour),
    html(
      "span",
      { class: "name", title: region.name },
      region.key ? unmangle(region.name) : "Total",
    ),
    marks && html("span", {}, `\u00a0${marks}`),
    html("span", { class: "limit" }, region.limit),
  ];
  const content = region.key
    ? html("button", { "data-region": region.key }, ...parts)
    : html("div", {}, ...parts);
  return html("th", { colspan: COLUMNS, scope: "rowgroup" }, content);
}

/**
 * Two lines for each region, as names are long.
 * @param {Region} region
 * @param {Plot} plot
 * @param {Setup} setup
 * @param {Tooltip} tooltip
 */
function regionRows(region, plot, setup, tooltip) {
  const time = html(
    "td",
    { class: "time" },
    seconds(region.time_s),
    html("span", { class: "share" }, percent(region.time_share)),
  );
  time.style.setProperty("--share", String(region.key ? region.time_share : 0));
  const change = region.speedup
    ? `Speed-up ${ratio(region.speedup)}×: was ${baselineText(region)}`
    : "Not in the baseline";
  const rows = html(
    "tbody",
    {},
    html("tr", {}, nameCell(region, plot.legend.by === "region")),
    html(
      "tr",
      {},
      time,
      html("td", { class: "rate" }, number(region.intensity)),
      html("td", { class: "rate" }, number(region.gflops)),
      roofCell(region, setup.roof_codes),
      html("td", {}, gainText(region)),
    ),
    setup.baseline &&
      html(
        "tr",
        {},
        html("td", { colspan: COLUMNS, class: "hint" }, plot.baseline_error ? "–" : change),
      ),
  );
  rows.addEventListener("click", () =>
    state.set({ region: region.key === state.get("region") ? "" : (region.key ?? "") }),
  );
  for (const type of ["pointerenter", "focusin"])
    rows.addEventListener(type, () => tooltip.ring(placeOf(region)));
  for (const type of ["pointerleave", "focusout"])
    rows.addEventListener(type, () => tooltip.ring(null));
  return rows;
}

function headingRow() {
  /** @type {(text: string, kind?: string) => HTMLElement} */
  const heading = (text, kind) => html("th", { scope: "col", class: kind }, text);
  return html(
    "thead",
    {},
    html(
      "tr",
      {},
      heading("Region, time", "time"),
      heading("FLOP/B", "rate"),
      heading("GFLOP/s", "rate"),
      heading("Roof, distance", "roof"),
      heading("Possible gain"),
    ),
  );
}

/**
 * @param {Plot} plot
 * @param {number} listed
 */
function showUnlisted({ report }, listed) {
  const rest = report.regions.length + report.unlisted - listed;
  const canList = listed < report.regions.length;
  find("#unlisted").hidden = rest === 0;
  find("#list-more").hidden = !canList;
  find("#unlisted span").textContent =
    `And ${count(rest, "shorter region")}${canList ? "." : ", which the command lists with --format csv."}`;
}

/** @param {Plot} plot */
function showFacts({ report, baseline_error }) {
  const missing = report.facts.find(({ label }) => label === "Missing");
  find("#missing").hidden = !missing;
  find("#missing p").textContent = missing?.text ?? "";

  const facts = [...report.notes, ...report.facts.filter((fact) => fact !== missing)];
  find("#facts").replaceChildren(
    ...definitions([
      ["Baseline", baseline_error],
      ...facts.map(({ label, text }) => [label, text]),
    ]),
  );
}

/**
 * @param {Plot} plot
 * @param {Setup} setup
 * @param {Tooltip} tooltip
 */
export function showRegions(plot, setup, tooltip) {
  const table = find("#regions");
  table.classList.toggle("no-roofs", !plot.roof_sets[0]);
  const listsAll = Boolean(state.get("all-regions"));
  // A zoom changes none of it, and the focus stays where it is.
  const text = JSON.stringify([plot.report, plot.legend.by, listsAll]);
  if (text !== shownText) {
    shownText = text;
    const regions = [
      plot.report.total,
      ...plot.report.regions.slice(0, listsAll ? Infinity : FIRST_REGIONS),
    ];
    showUnlisted(plot, regions.length - 1);
    table.replaceChildren(
      headingRow(),
      ...regions.map((region) => regionRows(region, plot, setup, tooltip)),
    );
    showFacts(plot);
  }
  for (const button of table.querySelectorAll("button")) {
    const isPicked = button.dataset.region === state.get("region");
    button.ariaPressed = String(isPicked);
    button.closest("tbody")?.classList.toggle("picked", isPicked);
  }
}
