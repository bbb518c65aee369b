// Ties the controls to the state. Most only name their value, in data-state or data-list.

import { find, findDialog, findInput, findSelect, onClick, setOptions } from "./dom.js";
import * as state from "./state.js";

/** @import {Plot, Setup} from "./types.js" */

/** @type {Record<string, string>} */
const COLOUR_TITLES = { window: "Paraver’s timeline", isa: "ISA", loads: "load share" };

/** @param {HTMLInputElement} control */
function bind(control) {
  const name = control.dataset.state ?? "";
  const isInverse = "inverse" in control.dataset;
  const isLive = control.type === "range" || name === "title";
  control.addEventListener(isLive ? "input" : "change", () => {
    const value =
      control.type === "checkbox" ? (control.checked === isInverse ? "" : "1") : control.value;
    // A region's key means nothing under another grouping.
    state.set({ [name]: isLive ? value : value.trim(), ...(name === "by" && { region: "" }) });
  });
  /** @type {?string} */
  let shown = null;
  return () => {
    // What is being typed stays until its own value changes.
    if (state.get(name) === shown) return;
    shown = state.get(name);
    if (control.type === "checkbox") control.checked = Boolean(shown) !== isInverse;
    else if (control.value !== shown) control.value = shown || (control.defaultValue ?? "");
  };
}

/** @param {HTMLElement} fieldset */
function bindList(fieldset) {
  const name = fieldset.dataset.list ?? "";
  const boxes = [...fieldset.querySelectorAll("input")];
  fieldset.addEventListener("change", () => {
    state.set({
      [name]: boxes
        .filter((box) => box.checked)
        .map((box) => box.value)
        .join(","),
    });
  });
  return () => {
    for (const box of boxes) box.checked = state.get(name).split(",").includes(box.value);
  };
}

/** The value is a number of bursts, with 0 for accumulated. */
function bindBunching() {
  const [kind, size] = [findSelect("#bunching"), findInput("#bunch")];
  for (const control of [kind, size]) {
    control.addEventListener("change", () => {
      const grouped = String(Math.max(Math.round(Number(size.value)), 2));
      state.set({ bunch: { accumulated: "0", grouped }[kind.value] ?? "" });
    });
  }
  return () => {
    const bunch = Number(state.get("bunch") || 1);
    kind.value = bunch === 0 ? "accumulated" : bunch > 1 ? "grouped" : "each";
    if (bunch > 1) size.value = String(bunch);
    find("#bunch-row").hidden = kind.value !== "grouped";
  };
}

function bindSidebar() {
  onClick("#toggle-controls", () =>
    state.set({ "no-controls": state.get("no-controls") ? "" : "1" }),
  );
  return () => {
    find("#controls").hidden = Boolean(state.get("no-controls"));
    find("#toggle-controls").ariaExpanded = String(!state.get("no-controls"));
  };
}

function startDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("click", ({ target, clientX, clientY }) => {
      const { left, right, top, bottom } = dialog.getBoundingClientRect();
      const isOutside =
        target === dialog &&
        (clientX < left || clientX > right || clientY < top || clientY > bottom);
      if (isOutside || /** @type {Element} */ (target).hasAttribute("data-closes")) dialog.close();
    });
  }
  onClick("#show-help", () => findDialog("#help").showModal());
  onClick("#show-command", () => {
    find("#copy-command").textContent = "Copy";
    findDialog("#command").showModal();
  });
  onClick("#copy-command", async () => {
    await navigator.clipboard.writeText(find("#command pre").textContent ?? "");
    find("#copy-command").textContent = "Copied";
  });
}

/** @param {Setup} setup */
export function startControls(setup) {
  document.title = `${setup.trace} – prvroof`;
  find("#trace-name").textContent = setup.trace;
  findInput("#title").placeholder = setup.trace;
  find("#mask-row").hidden = !setup.window;
  setOptions(findSelect("#by"), setup.groupings, "");
  const updates = [
    .../** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("[data-state]")]).map(bind),
    .../** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-list]")]).map(bindList),
    bindBunching(),
    bindSidebar(),
  ];
  for (const update of updates) {
    state.onChange(update);
    update();
  }
  onClick("#list-more", () => state.set({ "all-regions": "1" }));
  startDialogs();
}

/** Offers only what the trace can tell, and shows what the defaults came to. @param {Plot} plot @param {Setup} setup */
export function showControls({ colours, legend, report, command, roof_sets }, setup) {
  setOptions(
    findSelect("#colour"),
    colours.map((name) => [name, COLOUR_TITLES[name] ?? name]),
    legend.by,
  );
  findSelect("#by").value =
    setup.groupings.find(([, title]) => title === report.by)?.[0] ?? state.get("by");
  find("#isa-filter").hidden = !colours.includes("isa");
  find("#precision-filter").hidden = !colours.includes("precision");
  find("#plot-colours-row").hidden = !roof_sets[0];
  find("#command pre").textContent = command;
}
