// The card in which one point is restyled or annotated.

import { clamp, find, findDialog, findInput, findSelect, onClick } from "./dom.js";
import { styles } from "./overlay.js";
import { addNote } from "./notes.js";
import * as state from "./state.js";

/** @import {Style} from "./overlay.js" */

const dialog = findDialog("#editor");
const [colour, size, shape] = [
  findInput("#editor-colour"),
  findInput("#editor-size"),
  findSelect("#editor-shape"),
];
/** @type {Style} */
let edited;

const otherStyles = () => styles().filter(({ id }) => id !== edited.id);

/**
 * @param {string} name
 * @param {Style} usual its look if the user has given it none
 * @param {number[]} beside on the screen
 */
export function editPoint(name, usual, beside) {
  edited = styles().find(({ id }) => id === usual.id) ?? usual;
  find("#editor-name").textContent = name;
  [colour.value, size.value, shape.value] = [edited.colour, String(edited.size), edited.shape];
  dialog.showModal();
  dialog.style.left = `${clamp(beside[0] + 30, 0, innerWidth - dialog.offsetWidth)}px`;
  dialog.style.top = `${clamp(beside[1] - 30, 0, innerHeight - dialog.offsetHeight)}px`;
}

dialog.addEventListener("input", () => {
  edited = { ...edited, colour: colour.value, size: Number(size.value), shape: shape.value };
  state.setList("styles", [...otherStyles(), edited]);
});
onClick("#editor-reset", () => {
  state.setList("styles", otherStyles());
  dialog.close();
});
onClick("#editor-note", () => {
  dialog.close();
  addNote(find("#editor-name").textContent ?? "", edited.id);
});
