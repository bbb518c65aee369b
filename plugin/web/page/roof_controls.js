// The controls of the two sets of roofs. The second set's names start with "b.".

import { find, html, setOptions } from "./dom.js";
import * as state from "./state.js";

/** @import {Plot, RoofFacets, Setup} from "./types.js" */

/** As numbers are in order: 2, 16, 112. @type {(a: string, b: string) => number} */
const inOrder = (a, b) =>
  a
    .replace(/\d+/g, (n) => n.padStart(20, "0"))
    .localeCompare(
      b.replace(/\d+/g, (n) => n.padStart(20, "0")),
      "en",
    );

/**
 * @param {HTMLElement} section
 * @param {string} prefix
 * @param {string[]} machines
 * @returns {(roofs: ?RoofFacets) => void} shows what the server chose
 */
function startSet(section, prefix, machines) {
  const machine = html("select");
  // One machine's choices need not exist on another.
  machine.addEventListener("change", () => {
    const cleared = Object.keys(state.FACETS).map((name) => [prefix + name, ""]);
    state.set({ ...Object.fromEntries(cleared), [`${prefix}machine`]: machine.value });
  });
  const facets = Object.entries(state.FACETS).map(([name, label]) => {
    const select = html("select", { "data-state": prefix + name });
    return { name, select, row: html("label", {}, `${label} `, select) };
  });
  const whole = html("input", { type: "checkbox", "data-state": `${prefix}whole-machine` });
  const rest = html(
    "div",
    {},
    ...facets.map(({ row }) => row),
    html("label", { class: "check" }, whole, " Whole machine, not per thread"),
  );
  section.append(html("label", {}, "Machine ", machine), rest);

  /** The first set's default is the trace's own machine, if it has one; that is first in the list. */
  let hasOwn = false;
  return (roofs) => {
    const chosen = state.get(`${prefix}machine`);
    if (!prefix && !chosen) hasOwn = roofs !== null;
    const none = hasOwn ? [] : [["", prefix || !chosen ? "none" : "the trace’s own, if any"]];
    setOptions(
      machine,
      [...none, ...machines.map((name) => [name, name])],
      chosen || (hasOwn ? machines[0] : ""),
    );
    rest.hidden = !roofs;
    for (const { name, select, row } of facets) {
      const { chosen: value = "", offered = {} } = roofs?.[name] ?? {};
      const isSet = Boolean(state.get(prefix + name));
      const options = Object.keys(offered)
        .sort(inOrder)
        .map((text) => [text, text]);
      setOptions(select, [["", isSet ? "auto" : `auto: ${value}`], ...options], isSet ? value : "");
      row.hidden = options.length === 0 && !isSet;
    }
  };
}

/**
 * Call it before startControls, which ties these controls to the state too.
 * @param {Setup} setup
 * @returns {(plot: Plot) => void}
 */
export function startRoofControls({ machines }) {
  const sets = [
    startSet(find("#roofs-section"), "", machines),
    startSet(find("#second-section"), "b.", machines),
  ];
  let isFirst = true;
  return ({ roof_facets, picture }) => {
    sets.forEach((show, i) => show(roof_facets[i]));
    if (isFirst && picture && !roof_facets[0]) find("#roofs-section").setAttribute("open", "");
    isFirst = false;
  };
}
