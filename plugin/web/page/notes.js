// The user's notes. Each is tied to a place in the plot, and its text lies some pixels from there.

import { find, html, onClick, svg } from "./dom.js";
import { INK, textWidth } from "./frame.js";
import * as state from "./state.js";

/** @import {Layout} from "./placing.js" */
/** @typedef {{text: string, x: number, y: number, dx: number, dy: number, points: boolean, shown: boolean}} Note */

/** @returns {Note[]} */
export const notes = () =>
  state.list("notes", { text: "", x: 0, y: 0, dx: 0, dy: 0, points: true, shown: true });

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

/** @type {(text: string, x: number, y: number, points: boolean) => void} */
export function addNote(text, x, y, points) {
  const [dx, dy] = points ? [50, -50] : [0, 0];
  state.setList("notes", [...notes(), { text, x, y, dx, dy, points, shown: true }]);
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

/** Adds the notes to the layout too. @param {Layout} layout */
export function drawNotes(layout) {
  const { frame } = layout;
  return svg(
    "g",
    { class: "notes", "font-size": frame.font },
    ...notes().map((note, index) => {
      const [px, py] = [frame.px(note.x), frame.py(note.y)];
      if (!note.shown || !frame.holds(px, py)) return null;
      const [x, y] = [px + note.dx * frame.scale, py + note.dy * frame.scale];
      const [width, height] = [
        textWidth(note.text, frame.font) + frame.font * 1.2,
        frame.font * 1.9,
      ];
      const rect = { x: x - width / 2, y: y - height / 2, width, height };
      layout.addRect(rect);
      return svg(
        "g",
        { "data-note": index, tabindex: 0, role: "note" },
        note.points && svg("line", { x1: px, y1: py, x2: x, y2: y, stroke: INK }),
        note.points && svg("circle", { cx: px, cy: py, r: 2 }),
        svg("rect", { ...rect, rx: 4, fill: "#fffbe8", stroke: "#c9a227" }),
        svg("text", { x, y: y + frame.font * 0.35, "text-anchor": "middle" }, note.text),
      );
    }),
  );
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

/** @param {() => import("./types.js").Box} viewNow */
export function startNotes(viewNow) {
  onClick("#add-note", () => {
    const [left, right, bottom, top] = viewNow();
    const down = 0.08 * (1 + (notes().length % 8));
    addNote("Note", left + (right - left) * 0.2, top - (top - bottom) * down, false);
  });
  state.onChange(showNoteList);
  showNoteList();
}
