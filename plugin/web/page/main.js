// Any change goes into the state; the state makes the requests; their answers are drawn.

import { busy, call, follow, say, sayError } from "./api.js";
import { showControls, startControls } from "./controls.js";
import { find } from "./dom.js";
import { startDownloads } from "./download.js";
import { Gestures } from "./gestures.js";
import { startNotes } from "./notes.js";
import { showParaver, startParaver } from "./paraver.js";
import { startPlayer } from "./player.js";
import { Picture, chosenView } from "./plot.js";
import { showRegions } from "./regions.js";
import { startRoofControls } from "./roof_controls.js";
import * as state from "./state.js";
import { showSelection, showStatus } from "./status.js";
import { Timeline } from "./timeline.js";
import { Tooltip } from "./tooltip.js";

/** @import {Plot, Setup} from "./types.js" */

/** @param {Picture} picture */
function plotArguments(picture) {
  const secondRoofs = state.ROOF_NAMES.map((name) => `b.${name}`);
  return {
    ...state.pick(state.SCENE_NAMES, state.RANGE_NAMES, state.PICK_NAMES, secondRoofs),
    ...picture.cells(),
    view: chosenView()?.join(",") ?? "",
  };
}

/** @param {Setup} setup */
function start(setup) {
  state.start(setup.arguments);
  const picture = new Picture(setup);
  const tooltip = new Tooltip(picture);
  const timeline = new Timeline(setup, tooltip);
  const showRoofControls = startRoofControls(setup);
  /** @type {Record<string, string>} */
  let held = {};
  let lastBursts = "";

  const requestPlot = follow(
    "plot",
    (/** @type {Plot} */ plot) => {
      if (find("#message").matches(".error")) say("");
      find("#plot-card").classList.remove("stale");
      picture.plot = plot;
      picture.draw();
      showStatus(plot);
      showSelection(plot, setup);
      showRegions(plot, setup, tooltip);
      showControls(plot, setup);
      showRoofControls(plot);
      showParaver(plot);
    },
    (error) => {
      find("#plot-card").classList.add("stale");
      picture.draw();
      sayError(error);
    },
  );

  /** The plot comes first, as the server answers one request at a time. */
  function refresh() {
    timeline.draw();
    return busy(async () => {
      // New bursts are worth waiting for; a new view or style shows at once, with the old ones.
      const bursts = JSON.stringify(state.pick(state.SCENE_NAMES, state.RANGE_NAMES));
      if (bursts === lastBursts && picture.plot) {
        picture.drawSoon();
        showRegions(picture.plot, setup, tooltip);
      }
      lastBursts = bursts;
      await requestPlot({ ...plotArguments(picture), ...held });
      await timeline.refresh();
    });
  }

  new Gestures(picture, tooltip);
  startControls(setup);
  startNotes(() => picture.frame.view);
  startPlayer(timeline, picture, (values) => (held = values), refresh);
  startParaver(setup);
  startDownloads(picture);
  state.onChange(refresh);
  const sizes = new ResizeObserver(refresh);
  sizes.observe(find("#plot-area"));
  sizes.observe(timeline.element);
  return refresh();
}

busy(async () => start(await call("setup"))).catch(sayError);
