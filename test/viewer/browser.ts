import type { Browser } from "playwright-core";
import { afterAll, beforeEach, expect, onTestFinished } from "vitest";
import { findChromium, launchChromium, NO_CHROMIUM } from "../../scripts/chromium.mjs";

export const PHONE = { viewport: { width: 360, height: 700 } };

/** Gives a file's tests one browser. With none on the machine they are skipped, except in CI, where they fail. */
export function useBrowser() {
  const missing = !findChromium() && !process.env.CI;
  if (missing) console.warn(`The page's browser tests are skipped. ${NO_CHROMIUM}`);
  let browser: Browser | undefined;
  beforeEach(({ skip }) => skip(missing, NO_CHROMIUM));
  afterAll(() => browser?.close());

  /** An error in the page's script, or anything that its policy has to block, fails the test. */
  return async function open(url, options = {}) {
    browser ??= await launchChromium();
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
    const [requests, errors] = [[], []];
    page.setDefaultTimeout(60_000);
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => /Content Security Policy/i.test(message.text()) && errors.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return { page, requests };
  };
}
