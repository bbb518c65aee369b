// Findings and causes, on the page and in the HTML reports; and a run against a baseline.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import {
  attributes,
  findings,
  gui,
  legend,
  roofLabels,
  stripColours,
  text,
  texts,
  type,
} from "./session.js";
import { BARE, BASELINE, BOTH, FILES, MISSES, SLOW } from "./traces.js";

const DRAM = "#d55e00";
const changes = (page) => texts(page, "#regions td.hint");

/** The texts of the elements that are cut short, or that lie outside their card. */
function hiddenTexts(page, selector) {
  return page.$$eval(selector, (all) =>
    all
      .filter((it) => {
        const [own, card] = [it, it.closest(".card") ?? document.body].map((box) =>
          box.getBoundingClientRect(),
        );
        return own.width === 0 || own.right > card.right || it.scrollWidth > it.clientWidth + 1;
      })
      .map((it) => it.textContent),
  );
}

test("a trace without FLOPs has the instruction roofline, causes and findings", async (t) => {
  const { page } = await gui(t, { ...FILES, ...MISSES }, ["misses.prv"]);
  assert.deepEqual(await roofLabels(page), [
    "L3 20.2 GB/s",
    "DRAM 10.1 GB/s",
    "Issue peak 8.00 GIPS (IPC 4, assumed)",
  ]);
  assert.equal(await legend(page), "Cause|DRAM bandwidth 80%|Instruction issue 20%");
  assert.deepEqual(await stripColours(page, 0, [40], 100), [DRAM]);
  assert.deepEqual(await attributes(page, ".level", "class"), [
    "level L3 nearest",
    "level DRAM",
    "level L3",
    "level DRAM nearest",
  ]);
  assert.deepEqual(await findings(page), ["Limited by DRAM bandwidth in solve"]);
  await page.locator("#findings summary").click();
  assert.match(
    await text(page, "#findings [open]"),
    /8\.00 GB\/s a thread from DRAM.* Next: Move less/,
  );
  assert.match(await text(page, "#selection-text"), /^1 burst selected: 80 ms/);
  await page.locator("[data-region='3']").hover();
  assert.match(await text(page, "#tooltip"), /Evidence IPC 3\.50.* Try Run fewer instructions/);
  await type(page, "From", "80ms");
  assert.deepEqual(await findings(page), ["Limited by instruction issue in copy"]);
});

test("the table shows its rates and causes at every width", async (t) => {
  for (const trace of ["t.prv", "misses.prv"]) {
    const { page } = await gui(t, { ...FILES, ...MISSES }, [trace], "#threads=1.1");
    for (const width of [1280, 1600, 1920]) {
      await page.setViewportSize({ width, height: 720 });
      assert.equal((await texts(page, "#regions thead th")).length, 5);
      assert.deepEqual(await hiddenTexts(page, "#regions td, #regions .limit"), []);
    }
  }
});

test("a trace with FLOPs and instructions has both plots", async (t) => {
  const { page } = await gui(t, { ...FILES, ...BOTH });
  assert.equal(await text(page, ".y-title"), "Performance (GFLOP/s)");
  await page.getByLabel("Roofline of").selectOption("instructions");
  assert.equal(await text(page, ".y-title"), "Instructions a second (GIPS)");
  assert.match(await text(page, "#status"), /^2 bursts in view.* 8 bursts without instructions/);
});

test("a trace without counters has findings, the POP tree and a breakdown", async (t) => {
  const { page } = await gui(t, BARE, ["bare.prv"]);
  assert.match((await findings(page))[0], /^Imbalance/);
  assert.ok(await page.locator("#plot").isHidden());
  assert.deepEqual(await texts(page, "#breakdown h2, #breakdown .name"), [
    "Inside solve, by sampled function",
    "second",
    "first",
  ]);
  await page.locator("#breakdown button").first().click();
  assert.match(await text(page, "#selection-text"), /selected: 75 ms \(62\.5%\)/);
  await page.getByText("Parallel efficiency").click();
  assert.match(await text(page, "#pop table"), /Load balance 60\.0%/);
});

test("a time range is set against the baseline's time for the same work", async (t) => {
  const { page } = await gui(
    t,
    { ...FILES, ...SLOW },
    ["t.prv", "--baseline", "slow.prv"],
    "#end=15ms",
  );
  assert.deepEqual(await changes(page), Array(2).fill("10× faster: was 300 ms"));
});

test("a baseline gives arrows and speed-ups, under any filter, and lists what is gone", async (t) => {
  const { page } = await gui(t, { ...FILES, ...BASELINE }, ["t.prv", "--baseline", "before.prv"]);
  assert.match(await text(page, "#changes"), /the run is 8\.14 times shorter/);
  assert.deepEqual((await changes(page)).slice(1), [
    "8.00× faster: was 240 ms",
    "2.50× slower: was 2 ms",
    "Not in the baseline",
    "Only in the baseline, for 100 ms",
  ]);
  assert.equal(await page.locator(".arrow").count(), 3);
  assert.ok((await texts(page, ".mark-label")).includes("only_old (gone)"));
  // In the baseline, that region is scalar and its bursts are short.
  await page.getByRole("checkbox", { name: "256-bit" }).check();
  assert.deepEqual(await changes(page), Array(2).fill("2.50× slower: was 2 ms"));
  await page.getByRole("checkbox", { name: "256-bit" }).uncheck();
  await type(page, "Least duration", "3ms");
  assert.equal((await changes(page))[2], "2.50× slower: was 2 ms");
});

test("the HTML report opens with the findings, says its filters, and fits whole names", async (t) => {
  const name = `ns::solve<${"std::vector<double>, ".repeat(12)}int>(int)`;
  const pcf = MISSES["misses.pcf"].replace("1 solve", `1 ${name}`);
  const { page, server } = await gui(t, { ...FILES, ...MISSES, "misses.pcf": pcf }, ["misses.prv"]);
  execSync("prvroof report misses.prv --end 95ms --html r.html", server.options);
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto("about:blank");
  await page.setContent(server.read("r.html"));
  assert.match(
    await page.innerText("body"),
    /^misses\.prv\s+This report is filtered: --end 95ms\s+What to fix first\s+Limited by DRAM/,
  );
  assert.equal(await page.getByRole("cell", { name, exact: true }).count(), 3);
  assert.deepEqual(await hiddenTexts(page, "table"), []);
});
