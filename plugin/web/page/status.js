// Accounts for every burst, under the plot, and sums up the selection.

import { find, html } from "./dom.js";
import { count, duration, percent, period } from "./format.js";
import * as state from "./state.js";

/** @import {Amount, Plot, Setup} from "./types.js" */

const MARGIN_DECADES = 0.15;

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
  const needsGrouping = cloud.shown.dots === 0 && cloud.unmeasured.dots > 0 && total.estimate;
  const parts =
    total.bursts === 0
      ? [html("b", {}, "No burst passes the filters.")]
      : [
          html("b", {}, `${count(cloud.shown.dots, dotNoun())} in view`),
          `, ${share(cloud.shown)} of the time`,
          cloud.density ? ", as a density: stronger is more time; zoom in for points." : ".",
          leftOut(cloud.no_flops, "without FLOPs"),
          leftOut(cloud.unmeasured, "not measured"),
          needsGrouping &&
            " FLOPs and bytes were counted at different times: take one point for every N bursts.",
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
  const share = percent(picked.time_ns / 1e9 / report.total.time_s);
  const when = period(picked.begin_ns + offset_ns, picked.end_ns + offset_ns);
  find("#selection-text").replaceChildren(
    html("b", {}, `${count(picked.dots, dotNoun())} selected`),
    picked.dots
      ? `: ${duration(picked.time_ns)} (${share}) on ${count(picked.threads, "thread")}, from ${when}.`
      : "",
  );
}
