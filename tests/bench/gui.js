// Times the page as a user meets it: node tests/bench/gui.js TRACE [OPTION...]

import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { BUILD_DIR, launchChromium, settled } from "../browser/chromium.js";

const RUNS = 7;

/** In the page: from the action until the frame after the server's answer was drawn. */
async function timeRedraw([selector, value]) {
  const control = document.querySelector(selector);
  const drawn = new Promise((resolve) => {
    new MutationObserver(resolve).observe(document.querySelector("#status"), { childList: true });
  });
  const start = performance.now();
  if (value === undefined) control.click();
  else Object.assign(control, { value }).dispatchEvent(new Event("change"));
  await drawn;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

async function report(page, name, actionOf) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    times.push(await page.evaluate(timeRedraw, actionOf(run)));
    await settled(page);
  }
  times.sort((a, b) => a - b);
  console.log(
    `${name}: median ${times[RUNS >> 1].toFixed(0)} ms, worst ${times.at(-1).toFixed(0)} ms`,
  );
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
  const [address] = await once(server.stdout, "data", { signal: AbortSignal.timeout(600e3) });
  console.log(`address: ${(performance.now() - start).toFixed(0)} ms`);
  await page.goto(String(address));
  await page.waitForFunction(() => document.querySelector("#plot .legend"));
  console.log(`first plot: ${(performance.now() - start).toFixed(0)} ms`);
  await settled(page);
  await report(page, "filter by duration", (run) => ["[data-state=min-duration]", `${run + 1}ns`]);
  await report(page, "colour", (run) => ["#colour", run % 2 ? "thread" : "region"]);
  await report(page, "zoom", (run) => [run % 2 ? "#zoom-out" : "#zoom-in"]);
  await report(page, "filter by time", (run) => ["#begin", `${run + 1}ms`]);
} finally {
  server.kill();
  await browser.close();
}
