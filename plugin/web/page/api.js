// Requests to the server, and messages about how they ended.

import { find, onClick } from "./dom.js";

/** @typedef {Record<string, string | number>} Arguments */

let running = 0;

/** The server's answer to arguments that it cannot take. */
export class Refusal extends Error {}

/**
 * Marks the page as busy until the work is done.
 * @template T
 * @param {() => Promise<T>} work
 */
export async function busy(work) {
  document.body.ariaBusy = String(++running > 0);
  try {
    return await work();
  } finally {
    document.body.ariaBusy = String(--running > 0);
  }
}

/** @param {string} text */
export function say(text, isError = false) {
  find("#message").hidden = !text;
  find("#message").classList.toggle("error", isError);
  find("#message div").textContent = text;
}
onClick("#message button", () => say(""));

/** @param {unknown} error */
export function sayError(error) {
  say(error instanceof Error ? error.message : String(error), true);
}

/** @param {Arguments} args */
function queryOf(args) {
  const given = Object.entries(args).filter(([, value]) => value !== "");
  return String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
}

/**
 * @param {string} name
 * @param {Arguments} args
 * @returns {Promise<any>}
 */
export async function call(name, args = {}, method = "GET") {
  const response = await fetch(`api/${name}?${queryOf(args)}`, { method }).catch(() => {
    throw new Error(
      "prvroof has stopped. Start it again, and add the part of this address from # on to the new one.",
    );
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const answer = isJson ? await response.json() : { error: await response.text() };
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/**
 * Keeps one kind of answer up to date. One request runs at a time, and of those that come up
 * meanwhile only the last is made.
 * @template T
 * @param {string} name
 * @param {(answer: T, args: Arguments) => void} onAnswer
 * @param {(error: Error, args: Arguments) => unknown} onError
 * @returns {(args: Arguments) => Promise<void>}
 */
export function follow(name, onAnswer, onError) {
  /** @type {Arguments} */
  let wanted = {};
  /** @type {?string} */
  let asked = null;
  /** @type {?Promise<void>} */
  let work = null;
  async function catchUp() {
    try {
      while (asked !== queryOf(wanted)) {
        const args = wanted;
        asked = queryOf(args);
        await call(name, args).then(
          (answer) => onAnswer(answer, args),
          (error) => onError(error, args),
        );
      }
    } finally {
      work = null;
    }
  }
  return async (args) => {
    wanted = args;
    if (asked !== queryOf(args)) work ??= busy(catchUp);
    await work;
  };
}
