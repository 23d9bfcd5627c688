// Takes the README's picture of the page from a real model's run.
// Usage: npm run build && node scripts/viewer-screenshot.mjs WORKSPACE [SUBTASK] [PNG]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.mjs";

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const [workspace, subtask, picture = inProject("docs/images/viewer.png")] = process.argv.slice(2);
if (!workspace) {
  console.error("Usage: node scripts/viewer-screenshot.mjs WORKSPACE [SUBTASK] [PNG]");
  process.exit(2);
}

const browser = await launchChromium();
const scratch = mkdtempSync(join(tmpdir(), "milepost-screenshot-"));
try {
  const file = join(scratch, "page.html");
  execFileSync(process.execPath, [inProject("dist/milepost.js"), "view", "-w", workspace, "--export", file]);
  const page = await browser.newPage({ viewport: { width: 1360, height: 1114 }, deviceScaleFactor: 1.5 });
  await page.goto(pathToFileURL(file).href);
  await page
    .locator(subtask ? `.node[href$="subtask=${subtask}"]` : ".node")
    .first()
    .click();
  await page.locator(".checks").first().waitFor();
  await page.mouse.move(0, 0);
  await page.evaluate("scrollTo(0, 0)");
  await page.screenshot({ path: picture });
  console.log(picture);
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}
