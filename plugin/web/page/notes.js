// The user's notes. The text of each lies some way from its point, or from the frame's corner.

import { clamp, find, html, onClick, svg } from "./dom.js";
import * as state from "./state.js";

/** @import {Picture} from "./plot.js" */
/** @typedef {{text: string, at?: string, dx: number, dy: number, shown: boolean}} Note `at` is a point's id */

/** A note's offsets are in pixels at this size of font. */
export const USUAL_FONT = 12.5;
const INK = "#1b2433";
const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));

/** @returns {Note[]} */
export const notes = () => state.list("notes", { text: "", dx: 0, dy: 0, shown: true });

/**
 * @param {number} index
 * @param {Partial<Note>} changes
 */
export function changeNote(index, changes) {
  state.setList(
    "notes",
    notes().map((note, i) => (i === index ? { ...note, ...changes } : note)),
  );
}

/** @type {(text: string, at: string) => void} */
export function addNote(text, at) {
  const [dx, dy] = at ? [50, -50] : [110, 30 * (1 + (notes().length % 8))];
  state.setList("notes", [...notes(), { text, at, dx, dy, shown: true }]);
  const input = /** @type {HTMLInputElement} */ (find("#notes li:last-child input:not([type])"));
  reveal(input);
}

/** Opens the controls at a text field, ready for typing. @param {HTMLInputElement} input */
export function reveal(input) {
  state.set({ "no-controls": "" });
  input.closest("details")?.setAttribute("open", "");
  input.focus();
  input.select();
}

/** @param {Picture} picture */
export function drawNotes(picture) {
  const { left, right, top, bottom, font } = picture.frame;
  ruler.font = `${font}px ${picture.element.getAttribute("font-family")}`;
  const drawn = notes().map(({ text, at, dx, dy, shown }, index) => {
    const from = at ? picture.pixelsOf(String(at)) : [left, top];
    if (!shown || !from) return null;
    const [width, height] = [ruler.measureText(text).width + font * 1.2, font * 1.9];
    const x = clamp(from[0] + (dx * font) / USUAL_FONT, left + width / 2, right - width / 2);
    const y = clamp(from[1] + (dy * font) / USUAL_FONT, top + height / 2, bottom - height / 2);
    const rect = { x: x - width / 2, y: y - height / 2, width, height };
    return svg(
      "g",
      { "data-note": index, tabindex: 0, role: "note" },
      at && svg("line", { x1: from[0], y1: from[1], x2: x, y2: y, stroke: INK }),
      at && svg("circle", { cx: from[0], cy: from[1], r: 2 }),
      svg("rect", { ...rect, rx: 4, fill: "#fffbe8", stroke: "#c9a227" }),
      svg("text", { x, y: y + font * 0.35, "text-anchor": "middle" }, text),
    );
  });
  return svg("g", { class: "notes", "font-size": font }, ...drawn);
}

/** @param {number} index */
function noteRow(index) {
  const shown = html("input", { type: "checkbox", "aria-label": `Show note ${index + 1}` });
  const text = html("input", { "aria-label": `Text of note ${index + 1}` });
  const remove = html("button", { "aria-label": `Remove note ${index + 1}` }, "×");
  shown.addEventListener("change", () => changeNote(index, { shown: shown.checked }));
  text.addEventListener("input", () => changeNote(index, { text: text.value }));
  remove.addEventListener("click", () => {
    state.setList("notes", notes().toSpliced(index, 1));
    find("#add-note").focus();
  });
  return html("li", { class: "row" }, shown, text, remove);
}

function showNoteList() {
  const [list, all] = [find("#notes"), notes()];
  if (list.children.length !== all.length) list.replaceChildren(...all.map((_, i) => noteRow(i)));
  all.forEach((note, i) => {
    const [shown, text] = list.children[i].querySelectorAll("input");
    shown.checked = note.shown;
    if (text.value !== note.text) text.value = note.text;
  });
}

export function startNotes() {
  onClick("#add-note", () => addNote("Note", ""));
  state.onChange(showNoteList);
  showNoteList();
}
