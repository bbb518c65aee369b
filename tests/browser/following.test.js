// What must follow the user's choices: selections, styles, notes, files, and refusals.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import {
  attributes,
  download,
  drag,
  gui,
  legend,
  middle,
  openPage,
  pointCount,
  roofLabels,
  rowsOf,
  serve,
  text,
  texts,
  type,
} from "./session.js";
import { FILES, MANY, TRACE, WINDOWS } from "./traces.js";

const styledCount = async (page) => (await attributes(page, ".styled *", "fill")).length;

test("a region has its own time and one share, however the bursts are grouped", async (t) => {
  const { page } = await gui(t, FILES, ["t.prv"], "#bunch=5&colour=region");
  await page.locator("[data-region='2']").click();
  assert.match(await text(page, "#selection-text"), /^2 points selected: 10 ms \(13\.5%\)/);
  assert.match(await legend(page), /solve 81\.1%\|.* 13\.5%\|copy 5\.4%/);
  assert.deepEqual(await texts(page, "#regions .share"), ["100%", "81.1%", "13.5%", "5.4%"]);
});

test("a window value that splits a burst selects just its part", async (t) => {
  const split = WINDOWS["w.csv"].replace(
    "0.00\t20000.00\t1",
    "0.00\t17000.00\t1\n1.1.1\t17000.00\t3000.00\t2",
  );
  const args = ["t.prv", "--window-csv", "w.csv", "--by", "window"];
  const { page } = await gui(t, { ...FILES, ...WINDOWS, "w.csv": split }, args);
  await page.locator("[data-region]").last().click();
  assert.match(await text(page, "#selection-text"), /^2 bursts selected: 8 ms/);
});

test("a window that is sent has just the time that the page reports", async (t) => {
  const { page, server } = await gui(t, FILES, ["t.prv"], "#begin=8ms&end=13ms");
  await page.locator("#plot").press("s");
  assert.match(await text(page, "#selection-text"), /^4 bursts selected: 10 ms/);
  await page.locator("#send-selection").click();
  await page.locator("#window-to-send").selectOption({ label: "GFLOP/s" });
  await page.getByText("Send to Paraver").click();
  assert.match(await text(page, "#message div"), /4 bursts from 8 ms to 13 ms/);
  for (const name of ["selection", "gflops"])
    assert.deepEqual(
      rowsOf(server.read(`carm_${name}.csv`))
        .slice(0, 2)
        .map((row) => row.slice(1).map(Number)),
      [
        [8e6, 2e6, 1],
        [10e6, 3e6, 1],
      ],
    );
});

test("a result may replace the window that the page started with", async (t) => {
  const { server: first } = await gui(t, FILES);
  execSync("prvroof label t.prv --csv", first.options);
  const how = { program: "Paraver_CARM.py", env: { HOME: first.folder } };
  const inFolder = (name) => `${first.folder}/${name}`;
  const args = ["--csv", inFolder("carm_roofline_region.csv"), inFolder("t.prv")];
  const page = await openPage(t, await serve(t, {}, args, how));
  await page.locator("#window-to-send").selectOption({ label: "Bound" });
  await page.getByText("Send to Paraver").click();
  assert.match(await text(page, "#message div"), /^Wrote \S+carm_roofline_region\.csv/);
});

test("a style goes with its burst, and opens its card in a density", async (t) => {
  const styles = [{ id: "0@2500000000", colour: "#123456", size: 9, shape: "star" }];
  const hash = `#styles=${encodeURIComponent(JSON.stringify(styles))}`;
  const { page } = await gui(t, { ...FILES, ...MANY }, ["many.prv"], hash);
  const [x, y] = await middle(page, ".styled polygon");
  await page.mouse.click(x + 3, y - 3);
  assert.equal(await text(page, "#editor[open] h2"), "1.1.1 at 2.5 s");
  await page.keyboard.press("Escape");
  await type(page, "From", "2.501s");
  assert.equal(await styledCount(page), 0);
  assert.doesNotMatch(String((await download(page, "Download SVG")).bytes), /#123456/);
  await type(page, "From", "");
  assert.equal(await styledCount(page), 1);
  await page.getByLabel("One point for").selectOption("grouped");
  assert.equal(await styledCount(page), 0);
});

test("a free note stays in view, and another follows its point", async (t) => {
  const { page } = await gui(t, FILES);
  await page.locator("#add-note").click();
  await drag(page, await middle(page, "[data-note]"), await middle(page, "#plot"));
  const place = await middle(page, "[data-note]");
  for (let i = 0; i < 4; i++) await page.getByLabel("Zoom in", { exact: true }).click();
  assert.deepEqual(await middle(page, "[data-note]"), place);
  await page.getByRole("toolbar").getByText("Reset").click();
  await page.mouse.click(...(await middle(page, "[data-mark='0']")));
  await page.locator("#editor-note").click();
  await type(page, "Threads", "1.2");
  const [tip, total] = [
    await middle(page, "[data-note] circle"),
    await middle(page, "[data-mark='0']"),
  ];
  assert.ok(Math.hypot(tip[0] - total[0], tip[1] - total[1]) < 1);
});

test("a density is downloaded as shapes, which stay sharp", async (t) => {
  const { page } = await gui(t, { ...FILES, ...MANY }, ["many.prv"]);
  const svg = String((await download(page, "Download SVG")).bytes);
  assert.match(svg, /<g class="density" shape-rendering="crispEdges"[^>]*>\s*<path/);
  assert.doesNotMatch(svg, /<image/);
});

test("an address from another run opens with what this one can take", async (t) => {
  const { page } = await gui(t, FILES, ["t.prv"], "#machine=elsewhere&by=cluster&threads=1.2");
  assert.deepEqual([await pointCount(page), (await roofLabels(page))[0]], [4, "L1 100 GB/s"]);
  assert.match(await text(page, "#message div"), /no machine 'elsewhere'.*cluster/);
});

test("a bad filter is marked and dims the results, until it is mended", async (t) => {
  const { page } = await gui(t, FILES);
  const opacity = () => page.$eval("#tables", (it) => getComputedStyle(it).opacity);
  for (const [label, bad, good, count] of [
    ["Threads", "9.9", "all", 8],
    ["From", "early", "", 8],
    ["Least duration", "soon", "6ms", 6],
  ]) {
    await type(page, label, bad);
    assert.ok((await text(page, "#message div")).includes(bad), label);
    const marked = await page.$$eval("[aria-invalid=true]", (all) => all.map((it) => it.value));
    assert.deepEqual([marked, await opacity()], [[bad], "0.35"]);
    await type(page, label, good);
    assert.deepEqual([await pointCount(page), await opacity()], [count, "1"]);
    assert.ok(await page.locator("#message").isHidden());
  }
});

test("the command works in any folder, without the environment's roofs", async (t) => {
  const files = { ...TRACE, "far/env_roofline.csv": FILES["toy_roofline.csv"] };
  const server = await serve(t, files, ["gui", "t.prv"], { env: { PRVROOF_ROOFS: "far" } });
  const command = await text(await openPage(t, server), "#command pre");
  const elsewhere = { cwd: "/", env: { ...server.options.env, PRVROOF_ROOFS: undefined } };
  assert.equal(JSON.parse(execSync(`${command} --format json`, elsewhere)).roofs.machine, "env");
});

test("no label overprints another, and a long title is whole", async (t) => {
  const title = `${"a long title ".repeat(12)}${"x".repeat(90)}`;
  const { page } = await gui(
    t,
    FILES,
    ["t.prv", "--isa", "scalar"],
    `#font-size=1.2&title=${title}`,
  );
  await page.setViewportSize({ width: 1280, height: 720 });
  assert.equal((await roofLabels(page)).length, 7);
  const boxes = (selector) =>
    page.$$eval(selector, (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  const level = await boxes(".mark-label, .roof-label[transform$='rotate(0.0)']");
  const overlap = (a, b) => a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 12;
  assert.ok(level.every((a, i) => level.slice(0, i).every((b) => !overlap(a, b))));
  assert.equal(
    (await texts(page, ".title")).join("").replaceAll(" ", ""),
    title.replaceAll(" ", ""),
  );
  const [picture] = await boxes("#plot");
  assert.ok((await boxes(".title")).every(({ right }) => right <= picture.right));
});
