// The timeline, and how it, the plot and the table lead to each other.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  attributes,
  drag,
  gui,
  legend,
  middle,
  pointCount,
  roofLabels,
  stripColours,
  text,
  type,
} from "./session.js";
import { CUT, FILES, LOOSE_CUT, SETS, WIDE } from "./traces.js";

const [L3, DRAM, NO_FLOPS] = ["#e69f00", "#d55e00", "#999999"];
const TIMES_MS = [5, 22, 27, 35, 41];

const range = async (page) => (await text(page, ".heading .title")).split(", ")[1];

async function onStrip(page, ms) {
  const { x, y, width, height } = await page.locator("#strip").boundingBox();
  return [x + (width * ms) / 42, y + height * 0.75];
}

test("the timeline has the plot's colours", async (t) => {
  const { page } = await gui(t, FILES);
  assert.deepEqual(await stripColours(page, 0, TIMES_MS), [DRAM, "", L3, DRAM, NO_FLOPS]);
  assert.deepEqual(await stripColours(page, 1, TIMES_MS), [L3, "", L3, L3, NO_FLOPS]);
  await page.mouse.move(...(await onStrip(page, 35)));
  assert.match(await text(page, "#tooltip"), /^solve Thread 1\.2\.1 Time 30 ms to 40 ms/);
  await page.getByLabel("Colour by").selectOption("thread");
  assert.deepEqual(
    await stripColours(page, 0, [5]),
    (await attributes(page, ".points circle", "fill")).slice(0, 1),
  );
});

test("the timeline and the threads' colours are shared among the chosen threads", async (t) => {
  const hash = "#threads=1.7,1.40&colour=thread";
  const { page } = await gui(t, { ...FILES, ...WIDE }, ["wide.prv", "--roof-threads", "2"], hash);
  assert.equal(await text(page, "#strip-threads span"), "1.7.1 1.40.1");
  assert.deepEqual(await attributes(page, ".points circle", "fill"), ["#3b6fd4", "#f08c1a"]);
  assert.match(await legend(page), /1\.7\.1 50%\|1\.40\.1 50%/);
  assert.deepEqual(await stripColours(page, 0, [5], 10), ["#3b6fd4"]);
  await page.mouse.move(...(await onStrip(page, 20)));
  assert.match(await text(page, "#tooltip"), /Thread 1\.40\.1 /);
});

test("counters in several sets open on regions, and one click finds groups with a place", async (t) => {
  const { page } = await gui(t, { ...FILES, ...SETS }, ["sets.prv"]);
  assert.deepEqual([await pointCount(page), await stripColours(page, 0, [5])], [0, ["#3b6fd4"]]);
  await page.getByRole("button", { name: "Group the bursts" }).click();
  assert.equal(await text(page, "#status"), "4 points in view, 100% of the time.");
  assert.equal(await page.locator("#group-size").inputValue(), "16");
  // 8 GB/s, under the scalar row's L3 roof of 10.
  assert.deepEqual(await stripColours(page, 0, [5]), [L3]);
});

test("a time range is brushed, moved, resized, zoomed to and cleared", async (t) => {
  const { page } = await gui(t, FILES);
  const brush = async (fromMs, toMs) =>
    drag(page, await onStrip(page, fromMs), await onStrip(page, toMs));
  const wholeMs = async () => (await range(page)).match(/[\d.]+/g).map(Math.round);
  await brush(12, 18);
  assert.deepEqual([await pointCount(page), await wholeMs()], [2, [12, 18]]);
  await brush(15, 29);
  assert.deepEqual([await pointCount(page), await wholeMs()], [4, [26, 32]]);
  await brush(26, 5);
  assert.deepEqual([await pointCount(page), await wholeMs()], [8, [5, 32]]);
  await type(page, "From", "24ms");
  await type(page, "to", "0.028 s");
  assert.equal(await range(page), "24 ms to 28 ms");
  await page.locator("#zoom-range").click();
  assert.deepEqual(await stripColours(page, 0, [0.5, 1.5], 4), ["", L3]);
  await page.locator("#strip").press("ArrowRight");
  assert.equal(await range(page), "25 ms to 29 ms");
  await page.locator("#strip").press("+");
  assert.equal(await range(page), "26 ms to 28 ms");
  await page.getByText("Whole run").click();
  assert.deepEqual([await pointCount(page), await stripColours(page, 0, [5])], [8, [DRAM]]);
});

test("points that are selected in the plot or the table stand out in the timeline", async (t) => {
  const { page } = await gui(t, FILES);
  const [x, y] = await middle(page, ".points circle");
  await page.getByRole("button", { name: "Select" }).click();
  await drag(page, [x - 5, y - 5], [x + 5, y + 5]);
  assert.equal(
    await text(page, "#selection-text"),
    "3 bursts selected: 30 ms (40.5%) on 1 thread, from 0 s to 40 ms.",
  );
  assert.deepEqual(await stripColours(page, 0, TIMES_MS), [DRAM, "", "faint", DRAM, "faint"]);
  assert.deepEqual(await stripColours(page, 1, [5]), ["faint"]);
  await page.getByRole("button", { name: "Clear" }).click();
  await page.locator("[data-region='2']").press("Enter");
  assert.equal(
    await text(page, "#selection-text"),
    "2 bursts selected: 10 ms (13.5%) on 2 threads, from 25 ms to 30 ms.",
  );
  assert.deepEqual(await stripColours(page, 1, [5, 27]), ["faint", L3]);
  assert.deepEqual((await attributes(page, ".points circle", "fill")).slice(5), [
    "#c5cad1",
    L3,
    L3,
  ]);
  await page.locator("[data-region='2']").hover();
  const [ring, point] = [
    await middle(page, "#ring"),
    await middle(page, ".points circle:last-child"),
  ];
  assert.ok(Math.hypot(ring[0] - point[0], ring[1] - point[1]) < 1.5);
});

test("play pauses, and at its end gives the earlier range back", async (t) => {
  const { page } = await gui(t, FILES, ["t.prv"], "#begin=30ms&end=39ms");
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByText("t.prv, 33 ms to 42 ms").waitFor();
  await page.getByRole("button", { name: "Play" }).waitFor();
  assert.equal(await range(page), "30 ms to 39 ms");
  await page.getByText("Write labelled trace", { exact: true }).click();
  assert.match(await text(page, "#message div"), /with 2 bursts from 30 ms to 39 ms\./);
  await type(page, "From", "1ms");
  await type(page, "to", "2ms");
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByRole("button", { name: "Pause" }).click();
  const paused = await range(page);
  await page.waitForTimeout(300);
  assert.equal(await range(page), paused);
});

test("no range, play or naming of the automatic choice changes the roofs", async (t) => {
  const { page } = await gui(t, FILES);
  const roofs = await roofLabels(page);
  // The range has only scalar code, for which there is another row.
  await drag(page, await onStrip(page, 2), await onStrip(page, 18));
  assert.deepEqual(await roofLabels(page), roofs);
  assert.deepEqual((await attributes(page, ".points circle", "fill")).sort(), [DRAM, DRAM, L3, L3]);
  assert.deepEqual(await stripColours(page, 0, [5]), [DRAM]);
  await page.locator("#roofs-section").getByLabel("Threads").selectOption("2");
  assert.deepEqual(await roofLabels(page), roofs);
  await page.getByRole("button", { name: "Play" }).click();
  assert.deepEqual(await roofLabels(page), roofs);
});

test("a cut trace shows and takes the original's times", async (t) => {
  const { page } = await gui(t, { ...FILES, ...CUT }, ["cut.prv"], "#no-total=1");
  assert.match(await text(page, "#strip-ticks span"), /^3 s 3\.005 s/);
  await type(page, "From", "3.025s");
  await type(page, "to", "3030ms");
  assert.equal(await pointCount(page), 2);
  await page.mouse.move(...(await middle(page, ".points circle")));
  assert.match(await text(page, "#tooltip"), /Time 3\.025 s to 3\.03 s/);
  assert.match(await text(page, "#command pre"), /cut\.prv .* --begin 25ms --end 30ms$/);
});

test("the timeline of a mostly empty cut opens on its bursts", async (t) => {
  const { page } = await gui(t, { ...FILES, ...LOOSE_CUT }, ["cut.prv"]);
  assert.deepEqual(await stripColours(page, 0, TIMES_MS), [DRAM, "", L3, DRAM, NO_FLOPS]);
  await page.getByText("Whole run").click();
  assert.deepEqual(await stripColours(page, 0, [5, 500], 1042), [DRAM, ""]);
});
