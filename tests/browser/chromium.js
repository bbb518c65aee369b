// What the browser tests and the page's benchmark share.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export const BUILD_DIR = path.resolve(
  import.meta.dirname,
  "../..",
  process.env.BUILD_DIR ?? "build",
);

const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launchChromium() {
  const executablePath = process.env.PATH.split(":")
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  assert.ok(executablePath, "chromium is not on PATH");
  return chromium.launch({ executablePath, args: QUIET_FLAGS });
}

/** Waits until all requests are answered and drawn. */
export async function settled(page) {
  await page.evaluate(async () => {
    do await new Promise(requestAnimationFrame);
    while (document.body.ariaBusy !== "false");
  });
}
