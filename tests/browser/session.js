// Starts the program on a trace, and a page on its address.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { BUILD_DIR, launchChromium, settled } from "./chromium.js";

let browser, tab;
after(() => browser?.close());

/** Runs the program in a new folder that holds the files, until the test ends. */
export async function serve(t, files, args, { program = "prvroof", env = {} } = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "prvroof-test-")));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  const options = {
    cwd: folder,
    env: { PATH: `${BUILD_DIR}:${process.env.PATH}`, HOME: folder, ...env },
  };
  const child = spawn(path.join(BUILD_DIR, program), args, options);
  const server = { child, options, folder, output: "", messages: "" };
  server.read = (name) => fs.readFileSync(path.join(folder, name), "utf8");
  t.after(() => {
    child.kill();
    fs.rmSync(folder, { recursive: true });
  });
  child.stderr.on("data", (chunk) => (server.messages += chunk));
  server.address = await new Promise((resolve, reject) => {
    once(child, "close").then(() => reject(new Error(server.messages)));
    child.stdout.on("data", (chunk) => {
      const [, address] = /^(http\S+)\n/m.exec((server.output += chunk)) ?? [];
      if (address) resolve(address);
    });
  });
  return server;
}

/** One tab serves all tests of a file, as starting one takes longer than most of them. */
async function newTab() {
  browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  const faults = [];
  page.setDefaultTimeout(15000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    // A refused request is for the page to explain.
    if (message.type() === "error" && !/Failed to load/.test(message.text()))
      faults.push(message.text());
  });
  page.on("request", (request) => {
    if (!/^(data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url())) faults.push(request.url());
  });
  return { page, faults };
}

/** The server's page. Any error in it, or request to another host, fails the test. */
export async function openPage(t, server, hash = "") {
  const { page, faults } = await (tab ??= newTab());
  t.after(() => assert.deepEqual(faults.splice(0), []));
  await page.setViewportSize({ width: 1366, height: 768 });
  await page.mouse.move(0, 0);
  await page.goto(server.address + hash);
  await settled(page);
  await page.$$eval("aside details", (all) => all.forEach((it) => (it.open = true)));
  return page;
}

/** The text of an element once the page has settled, with single spaces. */
export async function text(page, selector) {
  return (await texts(page, selector)).join(" ");
}

export async function texts(page, selector) {
  await settled(page);
  return page.$$eval(selector, (all) =>
    all.map((it) => (it.innerText ?? it.textContent).replace(/\s+/g, " ").trim()),
  );
}

export async function attributes(page, selector, name) {
  await settled(page);
  return page.$$eval(selector, (all, key) => all.map((it) => it.getAttribute(key)), name);
}

/** The middle of an element, on the screen. */
export async function middle(page, selector) {
  await settled(page);
  const { x, y, width, height } = await page.$eval(selector, (it) =>
    it.getBoundingClientRect().toJSON(),
  );
  return [x + width / 2, y + height / 2];
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

export async function type(page, label, value) {
  await page.getByLabel(label, { exact: true }).and(page.locator("input")).fill(value);
  await page.keyboard.press("Enter");
}

/** `prvroof gui` and its page. */
export async function gui(t, files, args = ["t.prv"], hash = "") {
  const server = await serve(t, files, ["gui", ...args]);
  return { server, page: await openPage(t, server, hash) };
}

export async function pointCount(page) {
  return (await attributes(page, ".points circle", "fill")).length;
}

/** The title of the bursts' colours, and then their entries. */
export async function legend(page) {
  return (await texts(page, ".legend text")).join("|").replace(/\|Discs\|.*/, "");
}

export const roofLabels = (page) => texts(page, ".roof-label");

/** The titles of the findings, once they are up to date. */
export async function findings(page) {
  await page.locator("#findings-card[aria-busy=false]").waitFor();
  return texts(page, "#findings summary b");
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByLabel(name).click()]);
  return { name: file.suggestedFilename(), bytes: fs.readFileSync(await file.path()) };
}

/** The rows of a window's CSV, as lists of cells. */
export const rowsOf = (csv) =>
  csv
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split("\t"));

/** The strip's colours on a thread's row, at times in milliseconds; "" where it is clear. */
export async function stripColours(page, row, timesMs, lengthMs = 42) {
  await settled(page);
  return page.$eval(
    "#strip canvas",
    (canvas, [y, xs]) =>
      xs.map((x) => {
        const [r, g, b, opacity] = canvas
          .getContext("2d")
          .getImageData(x * canvas.width, y * canvas.height, 1, 1).data;
        return opacity === 0
          ? ""
          : opacity < 200
            ? "faint"
            : `#${((r << 16) | (g << 8) | b).toString(16).padStart(6, "0")}`;
      }),
    [(row + 0.5) / 2, timesMs.map((ms) => ms / lengthMs)],
  );
}
