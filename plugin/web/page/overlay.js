// The points and regions that the user has restyled. Each is known by an id, and so follows its
// point through any filter, and goes when that does.

import { round, svg } from "./dom.js";
import * as state from "./state.js";

/** @import {Picture} from "./plot.js" */
/** @import {Mark} from "./types.js" */
/** @typedef {{id: string, colour: string, size: number, shape: string}} Style */

/** Corners, the first of them at the top; every other one may be nearer the middle. */
const SHAPES = new Map([
  ["square", { corners: 4, turn: 0.5, reach: [1.25, 1.25] }],
  ["diamond", { corners: 4, turn: 0, reach: [1.3, 1.3] }],
  ["triangle", { corners: 3, turn: 0, reach: [1.4, 1.4] }],
  ["star", { corners: 10, turn: 0, reach: [1.5, 0.62] }],
]);

/** @returns {Style[]} */
export const styles = () => state.list("styles", { id: "", colour: "", size: 0, shape: "" });

/** @param {Mark} mark */
export const markId = ({ kind, name }) => (kind === "total" ? "total" : `region ${name}`);

/** A group is another point than its first burst. @param {string} id the server's */
export const pointId = (id) => id + (state.get("bunch") && `/${state.get("bunch")}`);

/** The server's id of a point of the present grouping; otherwise "". @param {string} id */
export function serverId(id) {
  const [known = ""] = /^\d+@\d+/.exec(id) ?? [];
  return pointId(known) === id ? known : "";
}

/** @type {(style: Style, pixels: number[], radius: number) => SVGElement} */
function drawShape({ shape: name, colour: fill }, [x, y], radius) {
  const shape = SHAPES.get(name);
  if (!shape) return svg("circle", { cx: x, cy: y, r: radius, fill });
  const points = Array.from({ length: shape.corners }, (_, i) => {
    const angle = (2 * Math.PI * (i + shape.turn)) / shape.corners;
    const reach = radius * shape.reach[i % 2];
    return `${round(x + reach * Math.sin(angle))},${round(y - reach * Math.cos(angle))}`;
  });
  return svg("polygon", { points: points.join(" "), fill });
}

/** Hides the discs that it stands in for. @param {Picture} picture */
export function drawStyled(picture) {
  const { frame, element, marks } = picture;
  const all = styles();
  marks.forEach((mark, i) => {
    const display = all.some(({ id }) => id === markId(mark)) ? "none" : "inline";
    element.querySelector(`[data-mark="${i}"]`)?.setAttribute("display", display);
  });
  const shapes = all.map((style) => {
    const pixels = picture.pixelsOf(style.id);
    return pixels && drawShape(style, pixels, style.size * frame.point);
  });
  return svg("g", { class: "styled", stroke: "#fff" }, ...shapes);
}
