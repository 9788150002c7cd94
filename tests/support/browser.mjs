import { chromium } from "playwright-core";

import { which } from "./scene.mjs";

/** A page in headless Chromium. Any uncaught error in it fails the test. */
export async function newPage(t, options) {
  const browser = await chromium.launch({ executablePath: which("chromium") });
  t.after(() => browser.close());
  const page = await browser.newPage(options);
  page.setDefaultTimeout(15_000);
  return page.on("pageerror", (error) => {
    throw error;
  });
}

/** Set SCREENSHOTS to a folder to keep these. */
export async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
}
