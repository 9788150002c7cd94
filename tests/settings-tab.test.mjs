// The real main.js in headless Chromium, which has the limits on wasm that Electron has.
import assert from "node:assert/strict";
import { test } from "node:test";

import { newPage, screenshot } from "./support/browser.mjs";
import { MAIN_JS, ROOT, eventually, needs } from "./support/scene.mjs";

const OWN_TOKEN = "my-own-token-0123456789";
const inChromium = needs("chromium");

class SettingsTab {
  static async open(t, locale, app = "1.13") {
    const page = await newPage(t, {
      locale,
      viewport: { width: 760, height: 600 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await page.route("**/*", answerFromDisk);

    await page.goto(`http://localhost/page.html?app=${app}`);
    await page.getByText("127.0.0.1:27200").first().waitFor();
    return new SettingsTab(page);
  }

  constructor(page) {
    this.page = page;
  }

  row(name) {
    const label = this.page.locator(".name").getByText(name, { exact: true });
    return this.page.locator("section", { has: label });
  }

  /** What data.json holds. */
  saved() {
    return this.page.evaluate(() => JSON.parse(window.state.data));
  }

  /** Changes data.json as a sync tool would, before Obsidian has noticed. */
  async sync(change) {
    const data = JSON.stringify({ ...(await this.saved()), ...change });
    await this.page.evaluate((state) => Object.assign(window.state, state).data, { data });
  }

  untilHidden(entries) {
    return eventually(async () => assert.deepEqual((await this.saved()).hidden, entries));
  }

  async savedToken() {
    const { token } = await this.saved();
    return token;
  }

  async enterToken(token) {
    const field = this.row("Token").locator("input");
    await field.fill(token);
    await field.blur();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  lastNotice() {
    return this.page.evaluate(() => window.state.notices.at(-1));
  }

  /** Hands the plugin a request that has no token. */
  receiveRequest(route) {
    return this.page.evaluate((url) => {
      const request = { method: "GET", url, headers: {} };
      const response = { setHeader() {}, end() {} };
      window.state.dispatch(request, response);
    }, route);
  }
}

function answerFromDisk(route) {
  const { pathname } = new URL(route.request().url());
  const path = pathname === "/main.js" ? MAIN_JS : `${ROOT}/tests/host${pathname}`;
  return route.fulfill({ path });
}

test("the token is masked, and can be copied, edited and regenerated", inChromium, async (t) => {
  const tab = await SettingsTab.open(t, "en");
  const row = tab.row("Token");
  const firstToken = await tab.savedToken();

  const shown = await tab.page.innerText("body");
  assert.ok(!shown.includes(firstToken));
  assert.equal(await row.locator("input").getAttribute("type"), "password");

  await row.getByText("Copy").click();
  await eventually(async () => assert.equal(await tab.clipboard(), firstToken));

  await row.getByText("Regenerate").click();
  await eventually(async () => assert.notEqual(await tab.savedToken(), firstToken));

  await tab.enterToken(OWN_TOKEN);
  await eventually(async () => assert.equal(await tab.savedToken(), OWN_TOKEN));

  await tab.enterToken("short");
  await eventually(async () => assert.match(await tab.lastNotice(), /16 or more/));
  assert.equal(await tab.savedToken(), OWN_TOKEN);

  await tab.row("Test from a terminal").getByText("Copy").click();
  const command = `curl -H "Authorization: Bearer ${OWN_TOKEN}" http://127.0.0.1:27200/notes`;
  await eventually(async () => assert.equal(await tab.clipboard(), command));
});

for (const app of ["1.8", "1.13"]) {
  test(
    `switches and folders are saved, and requests are only shown (${app})`,
    inChromium,
    async (t) => {
      const tab = await SettingsTab.open(t, "en", app);

      await tab.row("Delete to the trash").locator("input").uncheck();
      await tab.row("Protected").locator("textarea").fill("Templates\n");
      await tab.row("Hidden").locator("textarea").fill("日記\nHealth");

      await tab.receiveRequest("/notes");
      await tab.page.getByText("Refresh").click();
      await tab.page.getByText("401 GET /notes").waitFor();

      const saved = await tab.saved();
      assert.deepEqual(saved, {
        token: saved.token,
        version: 2,
        locale: "en",
        disabled: ["delete"],
        protected: ["Templates"],
        hidden: ["日記", "Health"],
      });
      await screenshot(tab.page, "settings");
    },
  );
}

test("a line stays in force while it is edited, until the tab closes", inChromium, async (t) => {
  const tab = await SettingsTab.open(t, "en");
  const field = tab.row("Hidden").locator("textarea");
  await field.fill("Diary");
  await field.blur();
  await tab.untilHidden(["Diary"]);

  await field.press("End");
  await field.press("Backspace");
  await field.pressSequentially("ies");
  await tab.untilHidden(["Diaries", "Diary"]);

  await tab.page.evaluate(() => window.state.tab.hide());
  await tab.untilHidden(["Diaries"]);
});

test("an open tab keeps and shows what arrives by sync", inChromium, async (t) => {
  const tab = await SettingsTab.open(t, "en");
  const field = tab.row("Hidden").locator("textarea");

  await tab.sync({ hidden: ["Health"] });
  await field.fill("Diary");
  await field.blur();
  await tab.untilHidden(["Diary", "Health"]);
  await eventually(async () => assert.equal(await field.inputValue(), "Diary\nHealth"));

  await tab.sync({ hidden: ["Pay"], disabled: ["delete"] });
  await tab.page.evaluate(() => window.state.tab.bridge.onExternalSettingsChange());
  assert.equal(await field.inputValue(), "Pay");
  assert.ok(!(await tab.row("Delete to the trash").locator("input").isChecked()));
});

test("what could not be saved does not look saved", inChromium, async (t) => {
  const tab = await SettingsTab.open(t, "en");
  const field = tab.row("Hidden").locator("textarea");
  const toggle = tab.row("Delete to the trash").locator("input");
  await tab.page.evaluate(() => Object.assign(window.state, { isFull: true }).isFull);

  await toggle.click();
  await eventually(async () => assert.match(await tab.lastNotice(), /not in force/));
  assert.ok(await toggle.isChecked());

  await field.fill("日記");
  await tab.row("Hidden").getByText("not in force").waitFor({ timeout: 5000 });
  await field.blur();
  await eventually(async () => assert.equal(await field.inputValue(), ""));
});

test("the first click after editing the token counts", inChromium, async (t) => {
  const tab = await SettingsTab.open(t, "en", "1.8");
  const row = tab.row("Token");

  await row.locator("input").fill(OWN_TOKEN);
  await row.getByText("Copy").click({ delay: 100 });

  await eventually(async () => assert.equal(await tab.clipboard(), OWN_TOKEN));
});

test("Regenerate says what it did", inChromium, async (t) => {
  const tab = await SettingsTab.open(t, "en", "1.8");
  const row = tab.row("Token");

  await row.getByText("Regenerate").click();

  await eventually(async () => assert.match(await tab.lastNotice(), /new token is saved/));
  assert.equal(await row.locator("input").inputValue(), await tab.savedToken());
});

test("each entry shows how many files it covers", inChromium, async (t) => {
  const tab = await SettingsTab.open(t, "en", "1.8");
  const row = tab.row("Hidden");
  const entries = ["C:\\Users\\me\\Notes\\日記", "**/Day.md", "Privte", "/", "日記, Hmoe", "<b>"];

  await row.locator("textarea").fill(entries.join("\n"));

  const noFile = "covers no file; check the spelling, from the vault's root";
  await eventually(async () => {
    assert.deepEqual(await row.locator("small > div > div").allInnerTexts(), [
      "C:\\Users\\me\\Notes\\日記: 2 files",
      "**/Day.md: 1 file",
      `⚠ Privte: ${noFile}`,
      "⚠ /: 4 files; the whole vault",
      "⚠ 日記, Hmoe: 2 files; none for Hmoe",
      `⚠ <b>: ${noFile}`,
    ]);
  });
});

test("the tab speaks Japanese", inChromium, async (t) => {
  const tab = await SettingsTab.open(t, "ja");

  const buttons = await tab.row("トークン").locator("button").allInnerTexts();
  assert.deepEqual(buttons, ["コピー", "再生成"]);

  const { locale } = await tab.saved();
  assert.equal(locale, "ja");
  await screenshot(tab.page, "settings-ja");
});
