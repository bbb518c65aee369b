// The roofs, and all that makes the plot a picture for a talk.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  attributes,
  download,
  drag,
  gui,
  legend,
  middle,
  pointCount,
  roofLabels,
  text,
  texts,
  type,
} from "./session.js";
import { FILES, MARKUP, TRACE } from "./traces.js";

const number = async (page, selector, name) => Number((await attributes(page, selector, name))[0]);

test("scalar roofs come with the peak of the widest ISA", async (t) => {
  const { page } = await gui(t, FILES, ["t.prv", "--isa", "scalar"]);
  assert.match((await roofLabels(page)).at(-1), /^With avx2 1\d(\.\d)? GFLOP\/s$/);
});

test("each choice of roofs picks its row, and only what exists is offered", async (t) => {
  const { page } = await gui(t, FILES);
  const roofs = page.locator("#roofs-section");
  assert.deepEqual(await roofLabels(page), [
    "L1 100 GB/s",
    "L2 40.0 GB/s",
    "L3 20.0 GB/s",
    "DRAM 10.0 GB/s",
    "FMA peak 16.0 GFLOP/s",
    "Without FMA 8.00 GFLOP/s",
  ]);
  for (const [label, value, l1] of [
    ["Precision", "sp", 101],
    ["Threads", "16", 102],
    ["Loads:stores", "0:1", 103],
    ["Interleaved", "Yes", 104],
    ["DRAM size", "1024", 105],
    ["FP instruction", "mul", 106],
    ["Date", "2026-01-01", 107],
    ["ISA", "scalar", "50.0"],
  ]) {
    await roofs.getByLabel(label).selectOption(value);
    assert.equal((await roofLabels(page))[0], `L1 ${l1} GB/s`, label);
    if (label !== "ISA") await roofs.getByLabel(label).selectOption("");
  }
  assert.deepEqual(await texts(page, "[data-state=precision] option"), ["auto: dp", "dp"]);
  await roofs.getByRole("combobox", { name: "Machine" }).selectOption("other");
  assert.equal((await roofLabels(page))[0], "L1 200 GB/s");
  await roofs.getByLabel("Whole machine").check();
  assert.equal((await roofLabels(page))[0], "L1 400 GB/s");
  assert.match(await text(page, ".heading"), /other, whole machine/);
});

test("a second set is drawn beside the first, which still judges", async (t) => {
  const { page } = await gui(t, FILES);
  const second = page.locator("#second-section");
  await second.getByRole("combobox", { name: "Machine" }).selectOption("toy");
  await second.getByLabel("ISA").selectOption("scalar");
  const labels = await roofLabels(page);
  assert.deepEqual([labels.length, labels[0], labels[6]], [12, "L1 100 GB/s", "B: L1 50.0 GB/s"]);
  assert.match(await legend(page), /L3 54\.1%/);
});

test("without roofs it shows the points, and takes no machine unasked", async (t) => {
  const { "toy_roofline.csv": roofs } = FILES;
  const { page } = await gui(t, {
    ...TRACE,
    ".local/share/prvroof/carm_results/toy_roofline.csv": roofs,
  });
  assert.deepEqual([await pointCount(page), await roofLabels(page)], [8, []]);
  assert.match(await text(page, ".heading"), /No roofs/);
  await page
    .locator("#roofs-section")
    .getByRole("combobox", { name: "Machine" })
    .selectOption("toy");
  assert.equal((await roofLabels(page))[0], "L1 100 GB/s");
});

test("points lie where the axes say, through zoom, pan and reset", async (t) => {
  const { page } = await gui(t, FILES);
  const place = async () => [
    await number(page, ".points circle", "cx"),
    await number(page, ".points circle", "cy"),
  ];
  const tick = (axis, label, name) =>
    page
      .locator(`.${axis}-ticks text`)
      .getByText(label, { exact: true })
      .getAttribute(name)
      .then(Number);
  await page.getByLabel("Ticks").selectOption("2");
  const first = await place();
  assert.ok(Math.abs(first[0] - (await tick("x", "2−3", "x"))) < 0.2);
  assert.ok(Math.abs(first[1] - (await tick("y", "20", "y")) + 0.35 * 12.5) < 0.2);

  const [x, y] = await middle(page, "#plot");
  await drag(page, [x + 100, y + 50], [x + 130, y + 30]);
  assert.deepEqual(
    (await place()).map((at, i) => Math.round(at - first[i])),
    [30, -20],
  );
  const spread = async () =>
    (await number(page, ".points circle:last-child", "cx")) - (await place())[0];
  const before = await spread();
  await page.mouse.wheel(0, 400);
  while ((await spread()) === before);
  assert.ok(Math.abs((await spread()) / before - 0.5) < 0.01);
  await page.getByLabel("Zoom out").click();
  await page.getByLabel("Zoom out").click();
  await page.getByLabel("Zoom in", { exact: true }).click();
  assert.ok(Math.abs((await spread()) / before - 0.5 / 1.6) < 0.01);
  await page.getByRole("toolbar").getByText("Reset").click();
  assert.deepEqual(await place(), first);
});

test("sizes, the legend's place and the title change the picture", async (t) => {
  const { page } = await gui(t, FILES);
  for (const [label, selector, name] of [
    ["Legend size", ".legend text", "font-size"],
    ["Font size", ".heading text", "font-size"],
    ["Line width", ".roof", "stroke-width"],
    ["Point size", ".points circle", "r"],
  ]) {
    const before = await number(page, selector, name);
    await page.getByLabel(label).fill("2");
    assert.ok(Math.abs((await number(page, selector, name)) - 2 * before) < 0.2, label);
    await page.getByLabel(label).fill("1");
  }
  const [, low] = await middle(page, ".legend");
  await page.locator("[data-state=legend]").selectOption("top");
  assert.ok((await middle(page, ".legend"))[1] < low - 100);
  await page.locator("[data-state=legend]").selectOption("none");
  assert.equal(await legend(page), "");
  await page.getByRole("button", { name: "Controls" }).click();
  assert.ok(await page.locator("aside").isHidden());
  await page.mouse.click(...(await middle(page, ".heading .title")));
  await page.keyboard.type("My <b>run</b>");
  assert.equal(await text(page, ".heading .title"), "My <b>run</b>");
});

test("notes are added, dragged, hidden and removed", async (t) => {
  const { page } = await gui(t, FILES);
  await page.locator("#add-note").click();
  await page.keyboard.type("look here");
  assert.equal(await text(page, "[data-note]"), "look here");
  const [x, y] = await middle(page, "[data-note]");
  await drag(page, [x, y], [x + 40, y + 25]);
  await page.locator("[data-note]").focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(
    (await middle(page, "[data-note]")).map((at, i) => Math.round(at - [x, y][i])),
    [56, 25],
  );
  await page.getByLabel("Show note 1").uncheck();
  assert.equal(await text(page, "[data-note]"), "");
  await page.getByLabel("Remove note 1").click();
  assert.deepEqual(await texts(page, "#notes li"), []);
});

test("a point is restyled and annotated, and a reload keeps the whole view", async (t) => {
  const { page } = await gui(t, FILES);
  await type(page, "Threads", "1.1");
  await page.getByLabel("Zoom out").click();
  await page.mouse.click(...(await middle(page, ".points circle:last-child")));
  await page.locator("#editor-colour").fill("#123456");
  await page.locator("#editor-size").fill("12");
  await page.getByLabel("Shape").selectOption("star");
  await page.locator("#editor-note").click();
  assert.deepEqual(await attributes(page, ".styled polygon", "fill"), ["#123456"]);
  assert.equal(await text(page, "[data-note]"), "1.1.1 at 25 ms");
  const picture = await page.$eval("#plot", (it) => it.getHTML());
  await page.waitForURL(/notes=/);
  await page.reload();
  assert.equal(await pointCount(page), 4);
  assert.equal(await page.$eval("#plot", (it) => it.getHTML()), picture);
  await page.mouse.click(...(await middle(page, ".points circle:last-child")));
  await page.locator("#editor-reset").click();
  assert.deepEqual(await attributes(page, ".styled *", "fill"), []);
});

test("an address that was damaged still opens", async (t) => {
  const { page } = await gui(
    t,
    FILES,
    ["t.prv"],
    "#view=1,0,x&notes=[null,{&styles={}&span=9,1&font-size=-1&colour=plaid",
  );
  assert.equal(await pointCount(page), 8);
});

test("the SVG and the PNG hold the picture, with labels as text", async (t) => {
  const { page } = await gui(t, FILES);
  const svg = await download(page, "Download SVG");
  const [errors, images, labels] = await page.evaluate((source) => {
    const root = new DOMParser().parseFromString(source, "image/svg+xml");
    const all = (tag) => [...root.getElementsByTagName(tag)];
    return [all("parsererror").length, all("img").length, all("text").map((it) => it.textContent)];
  }, String(svg.bytes));
  assert.deepEqual([svg.name, errors, images], ["t.roofline.svg", 0, 0]);
  assert.ok(labels.includes(MARKUP) && labels.includes("DRAM 10.0 GB/s"));

  const png = await download(page, "Download PNG");
  const [width, greenPixels] = await page.evaluate(async (source) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${source}` });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const pixels = new Uint32Array(
      context.getImageData(0, 0, image.width, image.height).data.buffer,
    );
    return [image.width, pixels.filter((abgr) => abgr === 0xff739e00).length];
  }, png.bytes.toString("base64"));
  assert.equal(width, 2400);
  assert.ok(greenPixels > 1000, "the L1 roof is there");
});

test("the plot works by keyboard", async (t) => {
  const { page } = await gui(t, FILES, ["t.prv"], "#no-controls=1");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByLabel("Keys and gestures").first().focus();
  await press("Enter");
  assert.ok(await page.locator("#help").isVisible());
  await press("Escape", "Tab", "n");
  assert.match(
    await text(page, "#tooltip"),
    /^Total Time 74 ms \(100%\) in 10 bursts GFLOP\/s 1\.757 FLOP\/byte 0\.1451/,
  );
  await press("n", "n", "n", "n", "p");
  assert.match(await text(page, "#tooltip"), /^solve Thread 1\.1\.1 Time 0 s to 10 ms/);
  await press("Enter");
  assert.equal(await text(page, "#editor[open] h2"), "1.1.1 at 0 s");
  await press("Escape", "s");
  assert.match(await text(page, "#selection-text"), /^8 bursts selected/);
  await press("Escape", "+", ...Array(10).fill("ArrowRight"));
  assert.equal(await pointCount(page), 0);
  assert.ok(await page.locator("#selection").isHidden());
  await press("0");
  assert.equal(await pointCount(page), 8);
});
