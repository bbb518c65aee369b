// The Run menu's call, Time Sync, and the files that go back.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { attributes, gui, openPage, pointCount, rowsOf, serve, text } from "./session.js";
import { FILES, WINDOWS } from "./traces.js";

async function runMenu(t, args, files = {}) {
  const how = { program: "Paraver_CARM.py", env: { PARAVER_LOADED: "1" } };
  const server = await serve(t, { ...FILES, ...WINDOWS, ...files }, [...args, "t.prv"], how);
  return { server, page: await openPage(t, server) };
}

test("the Run menu's flags set the first view", async (t) => {
  for (const [args, count, colour] of [
    [["--csv", ""], 8, "#d55e00"],
    [["-d", "--csv", "w.csv"], 8, "#d55e00"],
    [["--mask_csv", "--min_dur", "5001", "--color_csv", "--csv", "w.csv"], 6, "#ff0000"],
    [["--color_csv", "--mask_csv", "-ac", "--csv", "g.csv"], 5, "#00ff00"],
  ]) {
    const { page } = await runMenu(t, args);
    assert.equal(await pointCount(page), count, String(args));
    assert.equal((await attributes(page, ".points circle", "fill"))[0], colour, String(args));
  }
});

test("it follows Time Sync unless told not to, and re-syncs", async (t) => {
  const old = { "w.paraver_sync.csv": "Milliseconds\n0\n10\n" };
  const { page, server } = await runMenu(t, ["--csv", "w.csv"], old);
  const sync = (content) =>
    fs.writeFileSync(path.join(server.folder, "w.paraver_sync.csv"), content);
  const polled = async () => {
    for (let i = 0; i < 2; i++) await page.waitForResponse(/api\/sync/);
  };
  await polled();
  assert.equal(await pointCount(page), 8);
  sync("Microseconds\r\n25000.00\r\n30000.00\r\n");
  await page.getByText("t.prv, 25 ms to 30 ms").waitFor();
  assert.equal(await pointCount(page), 2);
  await page.getByLabel("Follow Time Sync").uncheck();
  sync("Seconds\n0\n0.02\n");
  await polled();
  assert.equal(await pointCount(page), 2);
  await page.getByText("Re-sync").click();
  assert.equal(await pointCount(page), 4);
  sync("Parsecs\n0\n1\n");
  await page.getByText("Re-sync").click();
  assert.match(await text(page, "#message div"), /w\.paraver_sync\.csv:1: expected three lines/);
});

test("each window goes back as CSV, and its path to the console", async (t) => {
  const { page, server } = await runMenu(t, ["--csv", ""]);
  for (const [title, name, value] of [
    ["Roof labels", "roofs", 4],
    ["Bound", "roofline_region", 1],
    ["GFLOP/s", "gflops", 1],
    ["Intensity", "ai", 0.125],
    ["Load share", "ldst_percent", 75],
    ["Double-precision share", "dp_percent", 100],
    ["Proximity to L1", "rel_l1", 0.08],
    ["Proximity to L2", "rel_l2", 0.2],
    ["Proximity to L3", "rel_l3", 0.4],
    ["Proximity to DRAM", "rel_dram", 0.8],
  ]) {
    await page.locator("#window-to-send").selectOption({ label: title });
    await page.getByText("Send to Paraver").click();
    const file = path.join(server.folder, `carm_${name}.csv`);
    assert.ok((await text(page, "#message div")).startsWith(`Wrote ${file}`));
    const rows = rowsOf(server.read(`carm_${name}.csv`));
    assert.deepEqual(
      [rows.length, rows[0][0], ...rows[0].slice(1).map(Number)],
      [10, "1.1.1", 0, 1e7, value],
    );
    assert.ok(server.output.endsWith(`\n${file}\nPARAVER_PROTOCOL open_csv ${file}\n`));
  }
  await page.locator("#window-to-send").selectOption({ label: "All of them" });
  await page.getByText("Send to Paraver").click();
  assert.equal((await text(page, "#message div")).match(/\.csv/g).length, 12);
});

test("the selection goes back as a window or as a labelled trace", async (t) => {
  const { page, server } = await gui(t, FILES, ["t.prv"], "#box=-1,-0.8,0.2,0.4&bunch=0");
  await page.locator("#send-selection").click();
  assert.match(await text(page, "#message div"), /carm_selection\.csv/);
  assert.deepEqual(
    rowsOf(server.read("carm_selection.csv")),
    ["0", "10000000", "30000000"].map((begin) => ["1.2.1", begin, "10000000", "1"]),
  );
  await page.locator("#label-selection").click();
  assert.match(await text(page, "#message div"), /t\.carm\.selection\.prv/);
  const roofs = (name) =>
    server
      .read(name)
      .match(/(?<=:96000001:)[1-9]/g)
      .sort()
      .join("");
  assert.equal(roofs("t.carm.selection.prv"), "333");
  await page.getByText("Write labelled trace", { exact: true }).click();
  assert.match(await text(page, "#message div"), /t\.carm\.prv and \d+ views/);
  assert.equal(roofs("t.carm.prv"), "3333344455");
  assert.ok(server.output.includes(`\n${server.folder}/t.carm.roof.cfg\n`));
  assert.ok(!server.output.includes("PARAVER_PROTOCOL"));
  await page.getByLabel("Dismiss").click();
  assert.ok(await page.locator("#message").isHidden());
});

test("the page says so when the program has stopped", async (t) => {
  const { page, server } = await runMenu(t, ["--csv", ""]);
  await new Promise((resolve) => server.child.on("close", resolve).kill("SIGKILL"));
  await page.getByLabel("Zoom out").click();
  assert.match(await text(page, "#message div"), /prvroof has stopped/);
});
