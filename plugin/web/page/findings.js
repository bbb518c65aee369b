// What to fix first, the POP tree, and the facts about the trace.

import { follow } from "./api.js";
import { factList, find, html } from "./dom.js";
import { selectRegions } from "./regions.js";
import * as state from "./state.js";

/** @import {Finding, Findings, Pop} from "./types.js" */

/** Findings take a walk over the trace, so they wait until the filters have rested for so long. */
const REST_MS = 400;

/** @param {Finding} finding @param {number} index */
function findingItem({ title, cost, evidence, next, share, by_name, keys }, index) {
  const summary = html("summary", {}, html("b", {}, title), html("span", { class: "cost" }, cost));
  summary.style.setProperty("--share", String(share));
  const item = html(
    "details",
    { name: "finding" },
    summary,
    html("p", {}, evidence),
    html("p", {}, html("b", {}, "Next: "), next),
  );
  item.open = state.get("finding") === String(index + 1);
  summary.addEventListener("click", () => {
    state.set({ finding: item.open ? "" : String(index + 1) });
    selectRegions(item.open ? [] : keys, by_name);
  });
  return item;
}

/** @param {Findings} answer */
function showFindings({ findings, summary, facts }) {
  find("#findings").replaceChildren(
    ...findings.map(findingItem),
    html("p", { class: "hint" }, summary),
  );
  find("#facts").replaceChildren(...factList(facts));
}

/** @param {Pop} pop */
function showPop({ tree, summary }) {
  const rows = tree.map(({ title, depth, texts, grades }) => {
    const name = html("th", { scope: "row" }, title);
    name.style.paddingLeft = `${0.8 + depth}rem`;
    return html("tr", {}, name, html("td", { class: grades[0] ?? undefined }, texts[0]));
  });
  find("#pop").replaceChildren(
    html("table", {}, ...rows),
    html("p", { class: "hint" }, "Blue is 80% or more, yellow 60% to 80%, and orange less."),
    html("dl", {}, ...factList(summary)),
  );
}

/** @param {() => void} onChange */
function startTabs(onChange) {
  const tabs = [...find("#tabs").querySelectorAll("button")];
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      for (const other of tabs) {
        other.ariaSelected = String(other === tab);
        find(`#${other.getAttribute("aria-controls")}`).hidden = other !== tab;
      }
      onChange();
    });
  }
}

/** @returns {() => void} call it once the plot is up to date */
export function startFindings() {
  const card = find("#findings-card");
  const names = [...state.BURST_NAMES, ...state.RANGE_NAMES].filter(
    (name) => !state.LOOK_NAMES.includes(name),
  );
  const wanted = () => JSON.stringify(state.pick(names));
  const keyOf = (/** @type {import("./api.js").Arguments} */ args) =>
    JSON.stringify(Object.fromEntries(names.map((name) => [name, args[name]])));
  let [shown, asked, timer] = ["", "", 0];
  const request = follow(
    "findings",
    (/** @type {Findings} */ answer, args) => {
      shown = keyOf(args);
      showFindings(answer);
    },
    ({ message }, args) => {
      shown = keyOf(args);
      find("#findings").textContent = message;
    },
  );
  const markStale = () => (card.ariaBusy = String(wanted() !== shown));
  const requestPop = follow("pop", showPop, ({ message }) => (find("#pop").textContent = message));
  const askForPop = () => {
    if (!find("#pop").hidden) requestPop(state.pick(state.RANGE_NAMES, ["threads"]));
  };
  startTabs(askForPop);
  state.onChange(markStale);
  return () => {
    clearTimeout(timer);
    const ask = () => {
      asked = wanted();
      request(state.pick(state.BURST_NAMES, state.RANGE_NAMES)).then(markStale).then(askForPop);
    };
    if (wanted() !== asked) timer = setTimeout(ask, shown ? REST_MS : 0);
  };
}
