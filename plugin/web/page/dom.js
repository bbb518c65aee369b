// Elements are made from nodes and never from markup, so a trace's labels stay text.

/** @import {Fact} from "./types.js" */
/** @typedef {Record<string, string | number | undefined>} Attributes */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    element.setAttribute(name, typeof value === "number" ? String(round(value)) : value);
  }
  for (const child of children) {
    // A saved SVG is XML, which forbids these characters.
    if (child)
      element.append(
        typeof child === "string" ? child.replace(/[\p{Cc}\ufffe\uffff]/gu, " ") : child,
      );
  }
  return element;
}

/** @param {number} pixels */
export const round = (pixels) => Math.round(pixels * 100) / 100;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} selector */
export function find(selector) {
  const element = document.querySelector(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return /** @type {HTMLElement} */ (element);
}

/** @param {string} selector */
export const findInput = (selector) => /** @type {HTMLInputElement} */ (find(selector));
/** @param {string} selector */
export const findSelect = (selector) => /** @type {HTMLSelectElement} */ (find(selector));
/** @param {string} selector */
export const findDialog = (selector) => /** @type {HTMLDialogElement} */ (find(selector));

/**
 * @param {string} selector
 * @param {() => unknown} action
 */
export function onClick(selector, action) {
  find(selector).addEventListener("click", () => action());
}

/**
 * Runs the action for a key, given in lower case, unless the key is meant for the browser.
 * @param {Element} element
 * @param {Record<string, (event: KeyboardEvent) => unknown>} actions
 */
export function onKeys(element, actions) {
  /** @type {HTMLElement} */ (element).addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}

/**
 * Follows a pointer from where it went down. A small slip is still a click.
 * @param {PointerEvent} down
 * @param {(dx: number, dy: number) => void} onMove
 * @param {(moved: boolean) => void} onEnd
 */
export function drag(down, onMove, onEnd) {
  const element = /** @type {HTMLElement} */ (down.currentTarget);
  const ended = new AbortController();
  const until = { signal: ended.signal };
  let moved = false;
  element.setPointerCapture(down.pointerId);
  element.addEventListener(
    "pointermove",
    (event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      moved ||= Math.hypot(dx, dy) > 3;
      if (moved) onMove(dx, dy);
    },
    until,
  );
  element.addEventListener(
    "lostpointercapture",
    () => {
      ended.abort();
      onEnd(moved);
    },
    until,
  );
}

/** How much a turn of the wheel widens a view. @param {WheelEvent} event */
export function wheelFactor(event) {
  return 2 ** clamp(event.deltaY / (event.deltaMode ? 10 : 400), -1, 1);
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * Leaves an open list alone if nothing changes.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options value and text
 * @param {string} value
 */
export function setOptions(select, options, value) {
  const present = [...select.options].map((option) => [option.value, option.text]);
  if (JSON.stringify(present) !== JSON.stringify(options)) {
    select.replaceChildren(...options.map(([key, text]) => new Option(text, key)));
  }
  select.value = value;
}

/** @param {string} colour */
export function swatch(colour) {
  const element = html("span", { class: "swatch" });
  element.style.background = colour;
  return element;
}

/** The terms and definitions of a list, without the empty ones. @param {Child[][]} rows */
export function definitions(rows) {
  return rows
    .filter(([, text]) => text)
    .flatMap(([term, ...text]) => [
      ...(term ? [html("dt", {}, term)] : []),
      html("dd", {}, ...text),
    ]);
}

/** @param {Fact[]} facts */
export const factList = (facts) => definitions(facts.map(({ label, text }) => [label, text]));
