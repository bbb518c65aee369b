// Accounts for every burst, under the plot, and sums up the selection.

import { busy, call, sayError } from "./api.js";
import { find, findInput, html } from "./dom.js";
import { count, duration, percent, period } from "./format.js";
import * as state from "./state.js";

/** @import {Amount, Plot, Setup} from "./types.js" */

/** Groups grow until no more than this share of the time is in those that lack a counter. */
const UNMEASURED_SHARE = 0.1;
const GROUP_GROWTH = 4;

const pointNoun = () => (["", "1"].includes(state.get("bunch")) ? "burst" : "point");

/** @param {Plot} plot */
function showAllButton({ cloud }) {
  const button = html("button", {}, "Show all");
  button.addEventListener("click", () => state.set({ view: state.boxText(cloud.view_of_all) }));
  return button;
}

/** Finds how many bursts it takes to go through all the counter sets. @param {Plot} plot */
async function groupOverSets({ colour, report: { total } }) {
  const chosen = state.pick(state.BURST_NAMES, state.RANGE_NAMES);
  let size = 1;
  for (let isEnough = false; !isEnough && size < total.bursts;) {
    size *= GROUP_GROWTH;
    /** @type {Plot} */
    const { cloud } = await call("plot", { ...chosen, bunch: size });
    isEnough = cloud.unmeasured.time_ns / 1e9 <= UNMEASURED_SHARE * total.time_s;
  }
  // A group mixes regions, but it has a cause.
  const colours = colour === "region" && { colour: "" };
  state.set({ bunch: String(size), ...colours });
}

/** @param {Plot} plot */
function groupingAdvice(plot) {
  const button = html("button", {}, "Group the bursts");
  button.addEventListener("click", () => busy(() => groupOverSets(plot)).catch(sayError));
  return html("span", {}, " The counters were read at different times. ", button);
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
    amount.points > 0 && ` ${count(amount.points, pointNoun())} ${what} (${share(amount)}).`;
  const needsGrouping = total.estimate && cloud.unmeasured.time_ns / 1e9 > total.time_s / 2;
  const parts =
    total.bursts === 0
      ? [html("b", {}, "No burst passes the filters.")]
      : [
          html("b", {}, `${count(cloud.shown.points, pointNoun())} in view`),
          `, ${share(cloud.shown)} of the time`,
          cloud.is_density ? ", as a density: stronger is more time; zoom in for points." : ".",
          leftOut(
            cloud.no_work,
            `without ${plot.picture?.kind === "flops" ? "FLOPs" : "instructions"}`,
          ),
          leftOut(cloud.unmeasured, "not measured"),
          needsGrouping && groupingAdvice(plot),
          leftOut(cloud.outside, "outside"),
          cloud.outside.points > 0 && html("span", {}, " ", showAllButton(plot)),
        ];
  find("#status").replaceChildren(html("span", {}, ...parts));
}

/**
 * @param {Plot} plot
 * @param {Setup} setup
 */
export function showSelection({ cloud: { selected }, report }, { offset_ns }) {
  find("#selection").hidden = !selected;
  if (!selected) return;
  for (const button of ["#send-selection", "#label-selection"])
    findInput(button).disabled = selected.points === 0;
  const share = percent(selected.time_ns / 1e9 / report.total.time_s);
  const when = period(selected.begin_ns + offset_ns, selected.end_ns + offset_ns);
  find("#selection-text").replaceChildren(
    html("b", {}, `${count(selected.points, pointNoun())} selected`),
    selected.points
      ? `: ${duration(selected.time_ns)} (${share}) on ${count(selected.threads, "thread")}, from ${when}.`
      : "",
  );
}
