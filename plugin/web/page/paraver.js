// Following Paraver's Time Sync, and sending results back to it.

import { busy, call, say, sayError } from "./api.js";
import { find, findSelect, onClick } from "./dom.js";
import { count, period } from "./format.js";
import * as state from "./state.js";
import { rangeArguments, timeRange } from "./timeline.js";

/** @typedef {{stamp: ?string, begin_ns: number, end_ns: number}} Sync */

const POLL_MS = 400;

/**
 * @param {import("./types.js").Setup} setup
 * @param {string} name of the call
 * @param {Record<string, string>} args
 * @param {string} advice
 */
function write(setup, name, args, advice) {
  say("Writing…");
  const chosen = state.pick(state.BURST_NAMES, state.RANGE_NAMES, state.SELECTION_NAMES);
  const range = timeRange(setup)?.map((ns) => ns + setup.offset_ns);
  const when = range ? `from ${period(range[0], range[1])}` : "of the whole run";
  busy(() =>
    call(name, { ...chosen, ...args }, "POST").then(
      (/** @type {{written: string[], bursts: number}} */ { written, bursts }) => {
        const views = written.filter((path) => path.endsWith(".cfg"));
        const main = written.filter((path) => /\.(prv|csv)$/.test(path));
        say(
          `Wrote ${main.join("\n")}${views.length ? `\nand ${views.length} views beside it` : ""}\nwith ${count(bursts, "burst")} ${when}.\n${advice}`,
        );
      },
      sayError,
    ),
  );
}

/** @param {Sync} sync */
function takeRange({ begin_ns, end_ns }) {
  state.set({ ...rangeArguments([begin_ns, end_ns], 0, true), span: "" });
}

/** A file that was there before the page is an old one, so only a change counts. */
async function followSync() {
  /** @type {?string | undefined} */
  let seen;
  for (;;) {
    // Paraver may be halfway through writing.
    /** @type {?Sync} */
    const sync = await call("sync").catch(() => null);
    if (sync?.stamp && seen !== undefined && sync.stamp !== seen && !state.get("no-follow"))
      takeRange(sync);
    seen = sync ? sync.stamp : (seen ?? null);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** @param {import("./types.js").Setup} setup */
export function startParaver(setup) {
  const traceAdvice = "In Paraver’s console, click the trace and then a view.";
  const windowAdvice = "In Paraver’s console, click the path if no window opens.";
  onClick("#write-labels", () => write(setup, "label", {}, traceAdvice));
  onClick("#label-selection", () => write(setup, "label", { selection: "1" }, traceAdvice));
  onClick("#send-window", () =>
    write(setup, "send", { window: findSelect("#window-to-send").value }, windowAdvice),
  );
  onClick("#send-selection", () =>
    write(setup, "send", { window: "carm_selection" }, windowAdvice),
  );
  onClick("#resync", () =>
    busy(() =>
      call("sync").then((/** @type {Sync} */ sync) => {
        if (sync.stamp) takeRange(sync);
        else say("Press Time Sync in Paraver first.");
      }, sayError),
    ),
  );
  find("#sync-row").hidden = !setup.syncs;
  if (setup.syncs) followSync();
}

/** @param {import("./types.js").Plot} plot */
export function showParaver({ report }) {
  const select = findSelect("#window-to-send");
  const total = /** @type {Record<string, unknown>} */ (report.total);
  for (const option of select.options)
    option.disabled = report.total.bursts > 0 && total[option.dataset.needs ?? ""] === null;
  if (select.selectedOptions[0].disabled) select.value = "";
}
