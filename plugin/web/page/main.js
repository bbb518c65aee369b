// Any change goes into the state; the state makes the requests; their answers are drawn.

import { Refusal, busy, call, follow, say, sayError } from "./api.js";
import { markInvalid, showControls, startControls } from "./controls.js";
import { find } from "./dom.js";
import { startDownloads } from "./download.js";
import { startFindings } from "./findings.js";
import { Gestures } from "./gestures.js";
import { startNotes } from "./notes.js";
import { showParaver, startParaver } from "./paraver.js";
import { startPlayer } from "./player.js";
import { Picture } from "./plot.js";
import { showRegions } from "./regions.js";
import { startRoofControls } from "./roof_controls.js";
import * as state from "./state.js";
import { showSelection, showStatus } from "./status.js";
import { Timeline } from "./timeline.js";
import { Tooltip } from "./tooltip.js";

/** @import {Arguments} from "./api.js" */
/** @import {Plot, Setup} from "./types.js" */

const REQUESTED_NAMES = [
  ...[state.BURST_NAMES, state.RANGE_NAMES, state.SELECTION_NAMES].flat(),
  ...state.ROOF_NAMES.map((name) => `b.${name}`),
];

/** An address may be from another run. Keeps the parts of it that this one can take. @type {(setup: Setup, failure: Error) => Promise<void>} */
async function mendAddress({ arguments: first }, failure) {
  const kept = { ...first };
  const reasons = [];
  for (const [name, value] of Object.entries(state.pick(REQUESTED_NAMES))) {
    if (value === (kept[name] ?? "")) continue;
    const refusal = await call("plot", { ...kept, [name]: value }).then(
      () => void (kept[name] = value),
      (error) => error.message,
    );
    if (refusal) reasons.push(refusal);
  }
  if (reasons.length === 0) return sayError(failure);
  say(`A part of the address is left out: ${reasons.join("; ")}`);
  state.set(Object.fromEntries(REQUESTED_NAMES.map((name) => [name, kept[name] ?? ""])));
}

/** @param {Setup} setup */
function start(setup) {
  let isNewAddress = true;
  /** Those of the plot that is shown. @type {Arguments} */
  let shown = {};
  state.start(setup.arguments, () => (isNewAddress = true));
  const picture = new Picture(setup);
  const tooltip = new Tooltip(picture);
  const timeline = new Timeline(setup, tooltip);
  const showRoofControls = startRoofControls(setup);
  const refreshFindings = startFindings();

  /** @type {(plot: Plot, args: Arguments) => void} */
  function showPlot(plot, args) {
    if (find("#message").matches(".error")) say("");
    [shown, isNewAddress] = [args, false];
    markInvalid([]);
    picture.show(plot);
    showStatus(plot);
    showSelection(plot, setup);
    showRegions(plot, setup, tooltip);
    showControls(plot);
    showRoofControls(plot);
    showParaver(plot);
  }

  /** @type {(error: Error, args: Arguments) => unknown} */
  function showFailure(error, args) {
    const mends = isNewAddress && error instanceof Refusal;
    isNewAddress = false;
    if (mends) return mendAddress(setup, error);
    const changed = Object.keys(args).filter((name) => args[name] !== shown[name]);
    const named = changed.filter((name) => error.message.includes(`--${name}`));
    markInvalid(named.length ? named : changed);
    return sayError(error);
  }

  const requestPlot = follow("plot", showPlot, showFailure);

  /** The plot comes first, as the server answers one request at a time. */
  function refresh() {
    timeline.draw();
    picture.draw();
    return busy(async () => {
      await requestPlot({ ...state.pick(REQUESTED_NAMES, ["all-regions"]), ...picture.arguments });
      await timeline.refresh();
      refreshFindings();
    });
  }

  new Gestures(picture, tooltip);
  startControls(setup);
  startNotes();
  startPlayer(timeline, picture, refresh);
  startParaver(setup);
  startDownloads(picture);
  state.onChange(refresh);
  const sizes = new ResizeObserver(refresh);
  sizes.observe(find("#plot-area"));
  sizes.observe(timeline.element);
  return refresh();
}

busy(async () => start(await call("setup"))).catch(sayError);
