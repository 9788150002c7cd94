// The real main.js in headless Chromium, which has the limits on wasm that Electron has.
import assert from "node:assert/strict";
import { test } from "node:test";

import { newPage, screenshot } from "./support/browser.mjs";
import { ROOT, eventually, needs } from "./support/scene.mjs";

async function openTab(t, locale) {
  const page = await newPage(t, { locale, viewport: { width: 760, height: 600 }, permissions: ["clipboard-read", "clipboard-write"] });
  await page.route("**/*", (route) => {
    const name = new URL(route.request().url()).pathname;
    return route.fulfill({ path: name === "/main.js" ? `${ROOT}/dist/plugin/main.js` : `${ROOT}/tests/host${name}` });
  });
  await page.goto("http://localhost/page.html");
  await page.getByText("127.0.0.1:27200").first().waitFor();
  const row = (name) => page.locator("section", { has: page.locator(".name").getByText(name, { exact: true }) });
  return { page, row, saved: () => page.evaluate("JSON.parse(state.data)"), copied: () => page.evaluate("navigator.clipboard.readText()") };
}

test("the token is masked, and can be copied, edited and regenerated", needs("chromium"), async (t) => {
  const { page, row, saved, copied } = await openTab(t, "en");
  const [{ token }, field] = [await saved(), row("Token").locator("input")];
  assert.deepEqual([await field.getAttribute("type"), (await page.innerText("body")).includes(token)], ["password", false]);
  await row("Token").getByText("Copy").click();
  await eventually(async () => assert.equal(await copied(), token));
  await row("Token").getByText("Regenerate").click();
  await eventually(async () => assert.notEqual((await saved()).token, token));
  for (const typed of ["my-own-token-0123456789", "short"]) {
    await field.fill(typed);
    await field.blur();
    await eventually(async () => assert.equal((await saved()).token, "my-own-token-0123456789"));
  }
  assert.match(await page.evaluate("state.notices.at(-1)"), /16 or more/);
  await row("Test from a terminal").getByText("Copy").click();
  await eventually(async () => assert.equal(await copied(), 'curl -H "Authorization: Bearer my-own-token-0123456789" http://127.0.0.1:27200/notes'));
});

test("switches and folders are saved, and requests are only shown", needs("chromium"), async (t) => {
  const { page, row, saved } = await openTab(t, "en");
  await row("Delete to the trash").locator("input").uncheck();
  await row("Protected").locator("textarea").fill("Templates\n");
  await row("Hidden").locator("textarea").fill("日記\nHealth");
  await page.evaluate('state.dispatch({ method: "GET", url: "/notes", headers: {} }, { setHeader() {}, end() {} })');
  await page.getByText("Refresh").click();
  await page.getByText("401 GET /notes").waitFor();
  assert.deepEqual({ ...(await saved()), token: "" }, { token: "", version: 1, locale: "en", disabled: ["delete"], protected: ["Templates"], hidden: ["日記", "Health"] });
  await screenshot(page, "settings");
});

test("the tab speaks Japanese", needs("chromium"), async (t) => {
  const { page, row, saved } = await openTab(t, "ja");
  assert.deepEqual([await row("トークン").locator("button").allInnerTexts(), (await saved()).locale], [["コピー", "再生成"], "ja"]);
  await screenshot(page, "settings-ja");
});
