// Times the page as a user meets it: node tests/bench/gui.js TRACE [OPTION...]
// Prints a heading and one row, in milliseconds. An action has its median and its worst time.

import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { BUILD_DIR, launchChromium, settled } from "../browser/chromium.js";

const RUNS = 7;
const PATIENCE_MS = 20000;

/** For each run, a control and its new value; a control without a value is clicked. */
const ACTIONS = {
  zoom: (run) => [run % 2 ? "#zoom-out" : "#zoom-in"],
  colour: (run) => ["#colour", run % 2 ? "region" : "thread"],
  duration: (run) => ["[data-state=min-duration]", `${2 ** run}us`],
  time: (run) => ["#begin", `${(run + 1) * 1.37}ms`],
  threads: (run) => ["[data-state=threads]", run % 2 ? "" : "1.1"],
};

/** In the page: from the action until the frame after the server's answer was drawn. */
async function timeRedraw([patienceMs, selector, value]) {
  const control = document.querySelector(selector);
  const drawn = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${selector} redrew nothing`)), patienceMs);
    new MutationObserver(resolve).observe(document.querySelector("#status"), { childList: true });
  });
  const start = performance.now();
  if (value === undefined) control.click();
  else Object.assign(control, { value }).dispatchEvent(new Event("change"));
  await drawn;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

/** The findings come last, and would hold up the next action. */
async function rested(page) {
  await settled(page);
  await page.locator("#findings-card[aria-busy=false]").waitFor();
}

async function timeAction(page, actionOf) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    times.push(await page.evaluate(timeRedraw, [PATIENCE_MS, ...actionOf(run)]));
    await rested(page);
  }
  await page.evaluate(() => (location.hash = "colour="));
  await rested(page);
  times.sort((a, b) => a - b);
  return `${times[RUNS >> 1].toFixed(0)}/${times.at(-1).toFixed(0)}`;
}

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
const start = performance.now();
const server = spawn(
  path.join(BUILD_DIR, "prvroof"),
  ["gui", "--no-browser", ...process.argv.slice(2)],
  { stdio: ["ignore", "pipe", "inherit"] },
);
try {
  const [address] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  if (!Buffer.isBuffer(address)) throw new Error("prvroof gui gave no address");
  const row = { address: (performance.now() - start).toFixed(0) };
  await page.goto(String(address), { waitUntil: "commit" });
  await page.waitForFunction(() => document.querySelector("#plot .heading"));
  row.plot = (performance.now() - start).toFixed(0);
  await rested(page);
  row.findings = (performance.now() - start).toFixed(0);
  for (const [name, actionOf] of Object.entries(ACTIONS))
    row[name] = await timeAction(page, actionOf);
  for (const cells of [Object.keys(row), Object.values(row)])
    console.log(cells.map((cell) => cell.padStart(10)).join(""));
} finally {
  server.kill();
  await browser.close();
}
