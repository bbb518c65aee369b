// Which bursts are shown, in which groups and colours. traces.js has the values.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import {
  attributes,
  findings,
  gui,
  legend,
  middle,
  pointCount,
  text,
  texts,
  type,
} from "./session.js";
import { FILES, MANY, MARKUP, NAMES, WINDOWS } from "./traces.js";

test("it opens on the whole trace, and accounts for every burst", async (t) => {
  const { page } = await gui(t, FILES);
  assert.equal(await pointCount(page), 8);
  assert.equal(
    await text(page, "#status"),
    "8 bursts in view, 94.6% of the time. 2 bursts without FLOPs (5.4%).",
  );
  assert.equal(await legend(page), "Roof above|L3 54.1%|DRAM 40.5%|No FP operations 5.4%");
  assert.deepEqual(await texts(page, "#regions .name"), ["Total", "solve", MARKUP, "copy"]);
  // solve does 9e7 FLOPs in 60 ms: 1.5 GFLOP/s, under L3's 2.5. Its 1.5 loads and stores a
  // nanosecond are 24% of the 6.25 that the scalar row's L1 serves.
  assert.deepEqual(await texts(page, "#regions tbody:nth-of-type(2) td"), [
    "60 ms81.1%",
    "0.125",
    "1.5",
    "L3 1.67×",
    "45.6 ms",
  ]);
  await page.getByText("What was measured").click();
  await findings(page);
  assert.match(await text(page, "#facts"), /512B_PACKED_DOUBLE/);
  assert.equal(await page.locator("main img").count(), 0);
});

test("each filter narrows the bursts", async (t) => {
  const { page } = await gui(t, FILES);
  for (const [label, value, count] of [
    ["Threads", "1.2", 4],
    ["Least duration", "6ms", 6],
    ["Least value", "0.2", 2],
  ]) {
    await type(page, label, value);
    assert.equal(await pointCount(page), count, label);
    await type(page, label, "");
  }
  for (const [label, count] of [
    ["scalar", 6],
    ["256-bit", 2],
    ["512-bit", 0],
    ["double", 6],
    ["single", 2],
    ["Also when not Running", 10],
  ]) {
    const box = page.getByRole("checkbox", { name: label });
    await box.check();
    assert.equal(await pointCount(page), count, label);
    if (count === 0) assert.equal(await text(page, "#status"), "No burst passes the filters.");
    await box.uncheck();
  }
});

test("points are bursts, stretches of one window value, or groups of N", async (t) => {
  const { page } = await gui(t, { ...FILES, ...WINDOWS }, ["t.prv", "--window-csv", "w.csv"]);
  assert.equal(await pointCount(page), 7);
  await page.getByLabel("One point for").selectOption("accumulated");
  // Rank 2's window is 1 in two stretches, with 0 between them.
  assert.equal(await pointCount(page), 5);
  await page.getByLabel("Only where the window").uncheck();
  assert.equal(await pointCount(page), 6);
  await page.getByLabel("One point for").selectOption("grouped");
  assert.equal(await pointCount(page), 2);
  await page.getByLabel("Mark the regions").uncheck();
  await page.getByLabel("Mark the total").uncheck();
  assert.deepEqual(await attributes(page, "[data-mark]", "data-mark"), []);
  await page.mouse.move(...(await middle(page, ".points circle")));
  // Sums, not means: 5e7 FLOPs in 37 ms, over 3.28e8 bytes.
  assert.match(
    await text(page, "#tooltip"),
    /37 ms in 5 bursts GFLOP\/s 1\.351 FLOP\/byte 0\.1524/,
  );
  await type(page, "N", "2");
  assert.equal(await pointCount(page), 4);
});

test("each way of colouring has its legend", async (t) => {
  const { page } = await gui(t, { ...FILES, ...WINDOWS }, ["t.prv", "--window-csv", "w.csv"]);
  for (const [by, lines, colours] of [
    ["region", `Region|solve 92.3%|${MARKUP} 7.7%`, 2],
    ["distance", "Distance to the roof|1, on it|16 or more", 1],
    ["time", "Time|0 s|40.00 ms", 4],
    ["thread", "Thread|1.1.1 53.8%|1.2.1 46.2%", 2],
    ["precision", "Main precision|double 92.3%|single 7.7%", 2],
    ["isa", "Main ISA|scalar 92.3%|256-bit 7.7%", 2],
    ["loads", "Loads, of loads and stores|0%|100%", 2],
    ["window", `w|phase one 92.3%|${MARKUP} 7.7%`, 2],
  ]) {
    await page.getByLabel("Colour by").selectOption(by);
    assert.equal(await legend(page), lines);
    assert.equal(new Set(await attributes(page, ".points circle", "fill")).size, colours, by);
  }
  assert.deepEqual(await attributes(page, ".points circle", "fill"), [
    ...Array(6).fill("#ff0000"),
    "#0000ff",
  ]);
  await page.mouse.move(...(await middle(page, ".points circle:last-child")));
  const card = await text(page, "#tooltip");
  for (const part of [
    `${MARKUP} Thread 1.1.1 Time 25 ms to 30 ms Duration 5 ms GFLOP/s 4 FLOP/byte 0.25 GB/s L1 16 `,
    "Roof above L3, distance 1.25 Loads 50% of loads and stores Limit unknown",
    `ISA 100% 256-bit Precision 100% single Window 2: ${MARKUP}`,
  ])
    assert.ok(card.includes(part), card);
  await page.getByLabel("Regions by").selectOption("window");
  assert.deepEqual(await texts(page, "#regions .name"), ["Total", "phase one", MARKUP]);
});

test("many bursts are a density, which resolves into points", async (t) => {
  const { page } = await gui(t, { ...FILES, ...MANY }, ["many.prv"]);
  assert.match(
    await text(page, "#status"),
    /^5,001 bursts in view, 100% of the time, as a density/,
  );
  assert.equal(await page.locator(".density").count(), 1);
  // Up to 1.5849 GFLOP/s.
  await page.evaluate(() => (location.hash = "view=-2,0,-0.1,0.2"));
  await page.locator(".points").waitFor();
  assert.equal(await pointCount(page), 585);
  assert.match(await text(page, "#status"), /4,416 bursts outside \(88\.3%\)/);
  await page.getByRole("button", { name: "Show all" }).click();
  assert.match(await text(page, "#status"), /^5,001 bursts in view/);
});

test("the table counts the regions that it does not list", async (t) => {
  const { page } = await gui(t, NAMES, ["names.prv"]);
  assert.equal(await text(page, "#unlisted span"), "And 195 shorter regions.");
  await page.getByText("List more").click();
  assert.equal((await texts(page, "[data-region]")).length, 200);
  assert.match(await text(page, "#unlisted"), /^And 10 shorter regions, which the command lists/);
});

test("the command gives the numbers that the page shows", async (t) => {
  const { page, server } = await gui(
    t,
    FILES,
    ["t.prv", "--threads", "1.1", "--end", "30ms"],
    "#machine=other",
  );
  assert.equal(await page.getByLabel("Threads").first().inputValue(), "1.1");
  await type(page, "Threads", "1.2");
  await page.getByRole("button", { name: "Command" }).click();
  const command = await text(page, "#command pre");
  const { total, roofs } = JSON.parse(execSync(`${command} --format json`, server.options));
  assert.deepEqual([total.time_s, total.gflops, roofs.machine], [0.025, 2.4, "other"]);
  assert.deepEqual((await texts(page, "#regions tbody:first-of-type td")).slice(0, 3), [
    "25 ms100%",
    "0.15",
    "2.4",
  ]);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), command);
});
