// The bursts, as points or as a density, and the marks of the regions over them.

import { imageCanvas, rasterImage, round, svg } from "./dom.js";
import { ratio, shorten } from "./format.js";
import { INFINITE_X, INK, SOFT_INK, rimmedText, textWidth } from "./frame.js";
import { SOLID, THIN, transformOf } from "./placing.js";
import * as state from "./state.js";

/** @import {Frame} from "./frame.js" */
/** @import {Layout} from "./placing.js" */
/** @import {Plot, Raster, Region} from "./types.js" */
/** @typedef {{id: string, x: number, y: number, colour: string, size: number, shape: string}} Style */
/** @typedef {{region: Region, style: Style, px: number, py: number, radius: number, isStyled: boolean}} Mark */

const MARKED_REGIONS = 12;
const MARKED_SHARE = 0.01;
/** Corners, the first of them at the top; every other one may be nearer the middle. */
const SHAPES = new Map([
  ["square", { corners: 4, turn: 0.5, reach: [1.25, 1.25] }],
  ["diamond", { corners: 4, turn: 0, reach: [1.3, 1.3] }],
  ["triangle", { corners: 3, turn: 0, reach: [1.4, 1.4] }],
  ["star", { corners: 10, turn: 0, reach: [1.5, 0.62] }],
]);

/** The points that the user has restyled. @returns {Style[]} */
export const styles = () =>
  state.list("styles", { id: "", x: 0, y: 0, colour: "", size: 0, shape: "" });

/** @type {(thread: number, beginNs: number) => string} */
export const dotId = (thread, beginNs) => `${thread}@${beginNs}`;

/** @type {(name: string, x: number, y: number, radius: number, attributes: import("./dom.js").Attributes) => SVGElement} */
export function drawShape(name, x, y, radius, attributes) {
  const shape = SHAPES.get(name);
  if (!shape) return svg("circle", { cx: x, cy: y, r: radius, ...attributes });
  const points = Array.from({ length: shape.corners }, (_, i) => {
    const angle = (2 * Math.PI * (i + shape.turn)) / shape.corners;
    const reach = radius * shape.reach[i % 2];
    return `${round(x + reach * Math.sin(angle))},${round(y - reach * Math.cos(angle))}`;
  });
  return svg("polygon", { points: points.join(" "), ...attributes });
}

/** @type {WeakMap<Raster, {href: string, rgba: Uint8ClampedArray}>} */
const pictures = new WeakMap();

/** @param {Raster} density */
function pictureOf(density) {
  let picture = pictures.get(density);
  if (!picture) {
    const image = rasterImage(density);
    picture = { href: imageCanvas(image).toDataURL(), rgba: image.data };
    pictures.set(density, picture);
  }
  return picture;
}

/**
 * Adds the places that have bursts to the layout, on a grid as coarse as the type.
 * @param {Layout} layout
 * @param {Plot} plot
 */
export function layCloud(layout, { cloud: { density, points = [] }, view }) {
  const { frame } = layout;
  const taken = new Set();
  /** @type {(x: number, y: number) => void} */
  const add = (x, y) => {
    const square = Math.round(y / frame.font) * frame.width + Math.round(x / frame.font);
    if (taken.has(square)) return;
    taken.add(square);
    layout.addDisc({ x, y, radius: 4 * frame.point, weight: THIN });
  };
  for (const [x, y] of points) add(frame.px(x), frame.py(y));
  if (!density) return;
  const [{ columns, rows }, { rgba }] = [density, pictureOf(density)];
  const { x, y, width, height } = frame.rect(view);
  for (let cell = 0; cell < columns * rows; cell++) {
    if (rgba[4 * cell + 3])
      add(x + (width * (cell % columns)) / columns, y + (height * cell) / columns / rows);
  }
}

/**
 * While a new view is on its way, this is the old one's cloud in its right place.
 * @param {Frame} frame
 * @param {Plot} plot
 */
export function drawCloud(frame, { cloud: { density, points = [] }, view }) {
  if (density) {
    const stretched = { preserveAspectRatio: "none", "image-rendering": "pixelated" };
    return svg("image", {
      class: "density",
      ...frame.rect(view),
      ...stretched,
      href: pictureOf(density).href,
    });
  }
  const longestNs = points[0]?.[2];
  const largest = points.length > 200 ? 4.5 : 6.5;
  const inOrder = [false, true].flatMap((picked) => points.filter((point) => point[4] === picked));
  return svg(
    "g",
    { class: "points", "fill-opacity": points.length > 200 ? 0.6 : 0.8 },
    ...inOrder.map(([x, y, timeNs, colour]) =>
      svg("circle", {
        cx: frame.px(x),
        cy: frame.py(y),
        r: frame.point * largest * (0.45 + 0.55 * Math.sqrt(timeNs / longestNs)),
        fill: colour,
      }),
    ),
  );
}

/**
 * @param {Frame} frame
 * @param {Plot} plot
 */
export function drawStyledDots(frame, { cloud: { points } }) {
  const isShown = (/** @type {Style} */ { id }) =>
    points ? points.some((point) => dotId(point[5], point[6]) === id) : /^\d/.test(id);
  return svg(
    "g",
    { class: "styled", stroke: "#fff" },
    ...styles()
      .filter(isShown)
      .map((style) =>
        drawShape(style.shape, frame.px(style.x), frame.py(style.y), style.size * frame.point, {
          fill: style.colour,
        }),
      ),
  );
}

/** Where a region is in the plot, or null. @param {Region} region */
export function placeOf({ intensity, gflops, bytes }) {
  if (!gflops || (intensity === null && bytes !== 0)) return null;
  return { x: intensity === null ? INFINITE_X : Math.log10(intensity), y: Math.log10(gflops) };
}

/** The total, the selected region and the longest ones. @param {Plot} plot */
function markedRegions({ report }) {
  const isLong = (/** @type {Region} */ region, /** @type {number} */ rank) =>
    !state.get("no-regions") && rank < MARKED_REGIONS && (region.time_share ?? 0) >= MARKED_SHARE;
  const picked = report.regions.filter((region) => region.key === state.get("region"));
  const total = state.get("no-total") ? [] : [report.total];
  return [...new Set([...picked, ...total, ...report.regions.filter(isLong)])];
}

/**
 * Adds the marks to the layout, and returns them.
 * @param {Layout} layout
 * @param {Plot} plot
 * @returns {Mark[]}
 */
export function layMarks(layout, plot) {
  const { frame } = layout;
  const given = styles();
  return markedRegions(plot).flatMap((region) => {
    const place = placeOf(region);
    if (!place) return [];
    const id = region.key ? `region ${region.name}` : "total";
    const own = given.find((style) => style.id === id);
    const usual = region.key
      ? {
          colour: region.colour ?? INK,
          size: 5 + 11 * Math.sqrt(region.time_share ?? 0),
          shape: "circle",
        }
      : { colour: INK, size: 5.5, shape: "diamond" };
    const style = { id, ...usual, ...own, ...place };
    const [px, py, radius] = [frame.px(place.x), frame.py(place.y), style.size * frame.point];
    if (frame.holds(px, py)) layout.addDisc({ x: px, y: py, radius, weight: SOLID });
    return [{ region, style, px, py, radius, isStyled: Boolean(own) }];
  });
}

/**
 * From where the region was in the baseline trace.
 * @param {Frame} frame
 * @param {Mark} mark
 */
function drawArrow(frame, { region, px, py, radius }) {
  if (!region.baseline_gflops || !region.baseline_intensity) return null;
  const [x, y] = [
    frame.px(Math.log10(region.baseline_intensity)),
    frame.py(Math.log10(region.baseline_gflops)),
  ];
  const [length, head] = [Math.hypot(px - x, py - y) - radius - 2, 7 * frame.line];
  const transform = transformOf({ x, y, angle: Math.atan2(py - y, px - x), cost: 0 });
  return svg(
    "g",
    { class: "arrow", transform, stroke: SOFT_INK, "stroke-width": 1.4 * frame.line },
    length > head && svg("path", { d: `M0 0H${round(length - head)}` }),
    length > head &&
      svg("path", {
        d: `M${round(length)} 0l${-head} ${head / 2.2}v${-head / 1.1}z`,
        fill: SOFT_INK,
        stroke: "none",
      }),
    svg("circle", { r: 3.5 * frame.point, fill: "#fff" }),
  );
}

/**
 * The way from the selected region up to its roof.
 * @param {Layout} layout
 * @param {Mark} mark
 */
function drawDistance(layout, { region, style, px, py, radius }) {
  if (region.key !== state.get("region") || !region.distance) return null;
  const { frame } = layout;
  const roofPy = frame.py(style.y + Math.log10(region.distance));
  if (roofPy > py - radius || !frame.holds(px, py)) return null;
  const [text, font] = [`${ratio(region.distance)}×`, frame.font];
  const width = textWidth(text, font, "bold");
  const y = (py - radius + Math.max(roofPy, frame.top)) / 2;
  layout.addLine([px, py], [px, Math.max(roofPy, frame.top)], 2, SOLID);
  const sides = [1, -1].map((side) => ({ x: px + side * (width / 2 + 6), y, angle: 0, cost: 0 }));
  const spot = layout.place(sides, width, font, Infinity);
  return svg(
    "g",
    { class: "distance" },
    svg("path", {
      d: `M${round(px)} ${round(py - radius)}V${round(roofPy)}m-5 0h10`,
      fill: "none",
      stroke: INK,
      "stroke-width": 1.4 * frame.line,
    }),
    spot && rimmedText(text, font, { transform: transformOf(spot), "font-weight": "bold" }),
  );
}

/**
 * A region is a ring, so that its bursts show through.
 * @param {Layout} layout
 * @param {Mark[]} marks
 * @param {boolean} inColour whether the legend explains the regions' colours
 */
export function drawMarks(layout, marks, inColour) {
  const { frame } = layout;
  return svg(
    "g",
    { class: "marks" },
    ...marks.flatMap((mark) => [drawArrow(frame, mark), drawDistance(layout, mark)]),
    ...marks.toReversed().map(({ region, style, px, py, radius, isStyled }) => {
      const paint =
        isStyled || !region.key
          ? { fill: style.colour, stroke: "#fff" }
          : {
              fill: inColour ? style.colour : "#fff",
              "fill-opacity": inColour ? 0.45 : 0.15,
              stroke: INK,
            };
      const isPicked = region.key === state.get("region");
      return drawShape(style.shape, px, py, radius, {
        ...paint,
        "stroke-width": frame.scale * (isPicked ? 2.6 : 1.4),
        "data-mark": style.id,
      });
    }),
  );
}

/**
 * Spots round a mark: beside it, and then further off.
 * @type {(mark: Mark, width: number, font: number) => import("./placing.js").Spot[]}
 */
function spotsAround({ px, py, radius }, width, font) {
  const ways = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
    [0.8, 0.6],
    [0.8, -0.6],
    [-0.8, 0.6],
    [-0.8, -0.6],
    [0.4, 0.9],
    [-0.4, -0.9],
  ];
  return [0.35, 1.8, 3.4, 5, 7].flatMap((gap, ring) =>
    ways.map(([dx, dy], i) => ({
      x: px + dx * (radius + gap * font) + (Math.sign(dx) * width) / 2,
      y: py + dy * (radius + gap * font + font / 2),
      angle: 0,
      cost: ring * 1.3 + i * 0.05,
    })),
  );
}

/**
 * Names as many marks as there is room for, the longest first.
 * @param {Layout} layout
 * @param {Mark[]} marks
 */
export function drawMarkLabels(layout, marks) {
  const { frame } = layout;
  return svg(
    "g",
    { class: "mark-labels" },
    ...marks.flatMap((mark) => {
      const { region, px, py, radius } = mark;
      const text = region.key ? shorten(region.name, 26) : "Total";
      const weight = !region.key || region.key === state.get("region") ? "bold" : "normal";
      const width = textWidth(text, frame.font, weight);
      const spot =
        frame.holds(px, py) &&
        layout.place(spotsAround(mark, width, frame.font), width, frame.font, SOLID);
      if (!spot) return [];
      const dx = Math.sign(spot.x - px) * Math.max(Math.abs(spot.x - px) - width / 2 - 2, 0);
      const dy = spot.y - py - (dx ? 0 : Math.sign(spot.y - py) * frame.font * 0.6);
      const length = Math.hypot(dx, dy);
      const [x1, y1] = [px + (dx * radius) / length, py + (dy * radius) / length];
      const hasLeader = length > radius + frame.font;
      if (hasLeader) layout.addLine([x1, y1], [px + dx, py + dy], 1, SOLID / 2);
      return [
        hasLeader &&
          svg("line", {
            x1,
            y1,
            x2: px + dx,
            y2: py + dy,
            stroke: SOFT_INK,
            "stroke-width": 0.8 * frame.scale,
          }),
        rimmedText(text, frame.font, { transform: transformOf(spot), "font-weight": weight }),
      ];
    }),
  );
}
