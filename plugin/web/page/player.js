// Plays through time, by sliding the time range along the timeline.

import { find, onClick } from "./dom.js";
import * as state from "./state.js";
import { timeRange } from "./timeline.js";

const FRAME_MS = 120;
const FRAMES = 80;
/** The share of the timeline that is in view, unless the user has chosen a range. */
const USUAL_SHARE = 1 / 20;

/**
 * @param {import("./timeline.js").Timeline} timeline
 * @param {import("./plot.js").Picture} picture
 * @param {() => Promise<void>} refresh resolves once the plot is up to date
 */
export function startPlayer(timeline, picture, refresh) {
  const button = find("#play");
  /** Stands for the play that is going on. @type {?object} */
  let current = null;

  function stop() {
    current = null;
    button.ariaPressed = "false";
    button.textContent = "Play";
    picture.heldView = null;
    refresh();
  }

  async function play() {
    const own = (current = {});
    button.ariaPressed = "true";
    button.textContent = "Pause";
    picture.heldView = picture.frame.view;
    const before = state.pick(state.RANGE_NAMES);
    const [first, last] = timeline.span;
    const range = timeRange(timeline.setup);
    const isUsable = range && range[1] - range[0] < last - first;
    const length = isUsable ? range[1] - range[0] : (last - first) * USUAL_SHARE;
    const step = Math.min((last - first) / FRAMES, length);
    let begin = isUsable && range[0] > first && range[1] + step <= last ? range[0] : first;
    for (
      let isLast = false;
      current === own && !isLast;
      begin = Math.min(begin + step, last - length)
    ) {
      isLast = begin >= last - length;
      timeline.setRange([begin, begin + length]);
      await Promise.all([refresh(), new Promise((resolve) => setTimeout(resolve, FRAME_MS))]);
    }
    if (current !== own) return;
    stop();
    state.set(before);
  }

  onClick("#play", () => (current ? stop() : play()));
  // Any other control takes over.
  for (const type of ["pointerdown", "change"]) {
    addEventListener(type, (event) => current && event.target !== button && stop(), true);
  }
}
