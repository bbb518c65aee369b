// Ties the controls to the state. Most only name their value, in data-state or data-list.

import { find, findDialog, findInput, findSelect, onClick, setOptions } from "./dom.js";
import * as state from "./state.js";

/** @import {Plot, Setup} from "./types.js" */

/** @type {Record<string, string>} */
const COLOUR_TITLES = { window: "Paraver’s timeline", isa: "ISA", loads: "load share" };

/** Keys mean nothing under another grouping, nor places on another plot. @type {Record<string, Record<string, string>>} */
const CLEARED_BY = { by: { region: "", finding: "" }, plot: { view: "", box: "" } };

/** Marks these values' fields as refused, and if there are any, the results as old. @param {string[]} names */
export function markInvalid(names) {
  document.body.classList.toggle("stale", names.length > 0);
  for (const field of document.querySelectorAll("[data-state], #begin, #end"))
    field.ariaInvalid = String(names.includes(field.getAttribute("data-state") ?? field.id));
}

/** @param {HTMLInputElement} control */
function bind(control) {
  const name = control.dataset.state ?? "";
  const isInverse = "inverse" in control.dataset;
  const isLive = control.type === "range" || name === "title";
  control.addEventListener(isLive ? "input" : "change", () => {
    const value =
      control.type === "checkbox" ? (control.checked === isInverse ? "" : "1") : control.value;
    state.set({ ...CLEARED_BY[name], [name]: isLive ? value : value.trim() });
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
function bindGrouping() {
  const [kind, size] = [findSelect("#point-kind"), findInput("#group-size")];
  for (const control of [kind, size]) {
    control.addEventListener("change", () => {
      const grouped = String(Math.max(Math.round(Number(size.value)), 2));
      state.set({ bunch: { accumulated: "0", grouped }[kind.value] ?? "" });
    });
  }
  return () => {
    const bursts = Number(state.get("bunch") || 1);
    kind.value = bursts === 0 ? "accumulated" : bursts > 1 ? "grouped" : "each";
    if (bursts > 1) size.value = String(bursts);
    find("#group-size-row").hidden = kind.value !== "grouped";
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
  find("#plot-row").hidden = setup.plots.length < 2;
  document.body.classList.toggle("no-plot", setup.plots.length === 0);
  setOptions(findSelect("#by"), setup.groupings, "");
  const updates = [
    .../** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("[data-state]")]).map(bind),
    .../** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-list]")]).map(bindList),
    bindGrouping(),
    bindSidebar(),
  ];
  for (const update of updates) {
    state.onChange(update);
    update();
  }
  onClick("#list-more", () => state.set({ "all-regions": "1" }));
  startDialogs();
}

/** Offers only what the trace can tell, and shows what the defaults came to. @param {Plot} plot */
export function showControls({ colours, colour, picture, report, command }) {
  setOptions(
    findSelect("#colour"),
    colours.map((name) => [name, COLOUR_TITLES[name] ?? name]),
    colour,
  );
  findSelect("#by").value = report.by_name ?? state.get("by");
  findSelect("#plot-kind").value = picture?.kind ?? "";
  find("#isa-filter").hidden = !colours.includes("isa");
  find("#precision-filter").hidden = !colours.includes("precision");
  find("#command pre").textContent = command;
}
