// Accounts for every burst, under the plot, and sums up the selection.

import { busy, call, sayError } from "./api.js";
import { find, findInput, html } from "./dom.js";
import { count, duration, percent, period } from "./format.js";
import * as state from "./state.js";

/** @import {Amount, Plot, Setup} from "./types.js" */

const MARGIN_DECADES = 0.15;
/** Groups grow until no more than this share of the time is in those that lack a counter. */
const UNMEASURED_SHARE = 0.1;
const BUNCH_GROWTH = 4;

const dotNoun = () => (["", "1"].includes(state.get("bunch")) ? "burst" : "point");

/** @param {Plot} plot */
function showAllButton({ cloud, view }) {
  const button = html("button", {}, "Show all");
  const widened = view.map((edge, i) => {
    const bound = cloud.bounds[i] ?? edge;
    return i % 2 ? Math.max(edge, bound + MARGIN_DECADES) : Math.min(edge, bound - MARGIN_DECADES);
  });
  button.addEventListener("click", () => state.set({ view: state.boxText(widened) }));
  return button;
}

/** Finds how many bursts it takes to go through all the counter sets. @param {Plot} plot */
async function groupOverSets({ legend, report: { total } }) {
  const scene = state.pick(state.SCENE_NAMES, state.RANGE_NAMES);
  let bunch = 1;
  for (let isEnough = false; !isEnough && bunch < total.bursts;) {
    bunch *= BUNCH_GROWTH;
    /** @type {Plot} */
    const { cloud } = await call("plot", { ...scene, bunch, columns: 1, rows: 1 });
    isEnough = cloud.unmeasured.time_ns / 1e9 <= UNMEASURED_SHARE * total.time_s;
  }
  // A group mixes regions, but it has a roof.
  const colours = legend.by === "region" && { colour: "", "plot-colours": "" };
  state.set({ bunch: String(bunch), ...colours });
}

/** @param {Plot} plot */
function groupingAdvice(plot) {
  const button = html("button", {}, "Group the bursts");
  button.addEventListener("click", () => busy(() => groupOverSets(plot)).catch(sayError));
  return html("span", {}, " FLOPs and bytes were counted at different times. ", button);
}

/** @param {Plot} plot */
export function showStatus(plot) {
  const {
    cloud,
    report: { total },
  } = plot;
  const share = (/** @type {Amount} */ { time_ns }) => percent(time_ns / 1e9 / total.time_s);
  /** @type {(amount: Amount, what: string) => string | false} */
  const leftOut = (amount, what) =>
    amount.dots > 0 && ` ${count(amount.dots, dotNoun())} ${what} (${share(amount)}).`;
  const needsGrouping = total.estimate && cloud.unmeasured.time_ns / 1e9 > total.time_s / 2;
  const parts =
    total.bursts === 0
      ? [html("b", {}, "No burst passes the filters.")]
      : [
          html("b", {}, `${count(cloud.shown.dots, dotNoun())} in view`),
          `, ${share(cloud.shown)} of the time`,
          cloud.density ? ", as a density: stronger is more time; zoom in for points." : ".",
          leftOut(cloud.no_flops, "without FLOPs"),
          leftOut(cloud.unmeasured, "not measured"),
          needsGrouping && groupingAdvice(plot),
          leftOut(cloud.outside, "outside"),
          cloud.outside.dots > 0 && html("span", {}, " ", showAllButton(plot)),
        ];
  find("#status").replaceChildren(html("span", {}, ...parts));
}

/**
 * @param {Plot} plot
 * @param {Setup} setup
 */
export function showSelection({ cloud: { picked }, report }, { offset_ns }) {
  find("#selection").hidden = !picked;
  if (!picked) return;
  for (const button of ["#send-selection", "#label-selection"])
    findInput(button).disabled = picked.dots === 0;
  const share = percent(picked.time_ns / 1e9 / report.total.time_s);
  const when = period(picked.begin_ns + offset_ns, picked.end_ns + offset_ns);
  find("#selection-text").replaceChildren(
    html("b", {}, `${count(picked.dots, dotNoun())} selected`),
    picked.dots
      ? `: ${duration(picked.time_ns)} (${share}) on ${count(picked.threads, "thread")}, from ${when}.`
      : "",
  );
}
