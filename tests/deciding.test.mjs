// Deciding in parts, one click at a time, and a grant's own limits, in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { newPage, screenshot } from "./support/browser.mjs";
import { Flow, OWNER_SECRET } from "./support/oauth-flow.mjs";
import {
  DESKTOP,
  SMALL_PHONE,
  assertSays,
  button,
  decide,
  follow,
  link,
  signIn,
  smallTargets,
  start,
  verdicts,
} from "./support/owner.mjs";
import { PNG, needs, range } from "./support/scene.mjs";

const FRUIT = { "A.md": "kiwi\n", "B.md": "kiwi\n", "Sub/C.md": "kiwi\n" };
const FIGS = { where: "*", old: "kiwi", new: "fig" };
/** Longer than the page ignores clicks on a new button. */
const SETTLED_MS = 1000;

const inChromium = needs("chromium");

/** Two clicks on one spot of the screen, whatever is there by the second. */
async function doubleClick(control, gap) {
  const page = control.page();
  await control.scrollIntoViewIfNeeded();
  await sleep(SETTLED_MS);
  const { x, y, width, height } = await control.boundingBox();

  await page.mouse.click(x + width / 2, y + height / 2);
  await sleep(gap);
  await page.mouse.click(x + width / 2, y + height / 2);
  await sleep(SETTLED_MS);
}

async function openAsOwner(t, flow, options) {
  const page = await newPage(t, { viewport: SMALL_PHONE, ...options });
  await page.goto(`${flow.server.url}/owner?view=access`);
  await signIn(page, OWNER_SECRET);
  return page;
}

async function openUndo(page, summary) {
  await follow(link(page, "History"));
  await follow(link(page, summary));
  await follow(link(page, "Undo this"));
}

test("400 equal edits are one diff, and are approved without some", inChromium, async (t) => {
  const note = (number) => [
    `${number < 10 ? "Keep" : "All"}/${number}.md`,
    `# Fruit\n\n${number} kiwi\n`,
  ];
  const { scene, agent, open } = await start(t, Object.fromEntries(range(400).map(note)));
  await agent.ok("str_replace_note", FIGS);
  const page = await open();

  await assertSays(page.locator("article h2"), /Replace “kiwi” with “fig” in 400 files/);
  assert.equal(await page.locator(".file:visible").count(), 1);
  await assertSays(page.locator("article"), /§\s*Fruit[^]*The same change in 399 other files/);

  await page.getByLabel("Search these files").fill("keep/");
  await button(page, "Untick these").click();
  await page.getByLabel("Keep/3.md").check();
  await page.keyboard.press("Enter");
  await assertSays(page.locator("output"), /391 \/ 400/);
  await decide(button(page, "Approve"));

  await assertSays(page.getByRole("status").last(), /without 9 paths/);
  const texts = ["Keep/2.md", "Keep/3.md", "All/10.md"].map((file) => scene.text(file).slice(9));
  assert.deepEqual(texts, ["2 kiwi\n", "3 fig\n", "10 fig\n"]);
  assert.equal((await agent.items("history"))[0].skipped.length, 9);
});

test("a move is unticked with its link updates, for Approve all too", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, { "A.md": "", "In.md": "[[A]]\n" });
  const operations = [
    { tool: "rename_note", from: "A", to: "B" },
    { tool: "create_note", path: "C", content: "c" },
  ];
  await agent.ok("transaction", { operations });
  await agent.ok("create_note", { path: "D", content: "d" });
  const page = await open({ javaScriptEnabled: false });

  await page.getByLabel(/A\.md → B\.md.*with 1 other file/).uncheck();
  await follow(button(page, "Approve all"));
  scene.changed({ "C.md": "c", "D.md": "d" });
});

test("a card shows pictures, broken links and both sides of a rewrite", inChromium, async (t) => {
  const lines = (word) =>
    range(60)
      .map((number) => `${word}${number}\n`)
      .join("");
  const { agent, open } = await start(t, {
    "N.md": lines("old"),
    "Gone.md": "",
    "In.md": "[[Gone]]",
  });
  await agent.ok("create_note", {
    path: "N",
    content: lines("new"),
    overwrite: true,
    if_version: (await agent.ok("read_note", { path: "N" })).version,
  });
  await agent.ok("create_note", {
    path: "P.png",
    content: PNG.toString("base64"),
    encoding: "base64",
  });
  await agent.ok("delete_note", { path: "Gone", force: true });
  const page = await open();

  await assertSays(page.locator("article").first(), /old0[^]*new0[^]*There is more/);
  await assertSays(page.locator(".broken"), /breaks 1 link\.\s*In\.md → Gone/);
  await page.locator("img").scrollIntoViewIfNeeded();
  const width = (picture) => picture.decode().then(() => picture.naturalWidth);
  assert.ok((await page.locator("img").evaluate(width)) > 0);
});

for (const javaScriptEnabled of [true, false]) {
  test(
    `a double click approves one change (script: ${javaScriptEnabled})`,
    inChromium,
    async (t) => {
      const { agent, open } = await start(t, {});
      for (const number of range(6)) {
        await agent.ok("create_note", { path: `N${number}`, content: "x" });
      }
      const page = await open({ javaScriptEnabled });

      for (const [index, gap] of [0, 200, 450].entries()) {
        await doubleClick(page.locator("button.primary:enabled").first(), gap);
        const done = (await verdicts(agent)).filter((state) => state === "done");
        assert.equal(done.length, index + 1, `${gap} ms apart`);
        assert.equal(await page.getByRole("alert").count(), 0);
      }
    },
  );
}

test("a double tap revokes one grant, and says so", inChromium, async (t) => {
  const flow = await Flow.start(t);
  for (let count = 0; count < 6; count++) {
    flow.clientId = (await (await flow.register()).json()).client_id;
    await flow.grant();
  }
  const page = await openAsOwner(t, flow);

  for (const [index, gap] of [0, 200, 450].entries()) {
    await doubleClick(button(page, "Revoke").first(), gap);
    assert.equal(await button(page, "Revoke").count(), 5 - index, `${gap} ms apart`);
    await assertSays(page.locator(".notice"), /Phone no longer has access/);
  }
});

test("deciding one card keeps the reason, the scrolling and the focus", inChromium, async (t) => {
  const { agent, open } = await start(t, {});
  for (const number of range(8)) {
    await agent.ok("create_note", { path: `N${number}`, content: "x" });
  }
  const page = await open();
  const [decided, next] = [4, 5].map((index) => page.locator("article").nth(index));

  await next.getByLabel("Reason to reject").fill("not yet");
  await button(decided, "Approve").hover();
  const before = await button(decided, "Approve").boundingBox();
  await decide(button(decided, "Approve"));
  assert.deepEqual(await button(decided, "Approve").boundingBox(), before);

  await page.keyboard.press("Tab");
  assert.equal(await next.locator(":focus").innerText(), "Approve");
  await decide(button(next, "Reject"));
  assert.ok((await verdicts(agent)).includes("rejected: not yet"));
});

test("a card that is out of date says why, in Japanese too", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, { ...FRUIT, "D.md": "d\n" });
  await agent.ok("str_replace_note", FIGS);
  await agent.ok("str_replace_note", { path: "D", old: "d", new: "e" });
  scene.put("B.md", "mine\n");
  scene.put("D.md", "mine\n");
  const page = await open({ locale: "ja" });
  const [divisible, whole] = [0, 1].map((index) => page.locator("article").nth(index));

  await assertSays(whole.locator(".outdated"), /承認できません[^]*D\.md（1行目）/);
  assert.doesNotMatch(await whole.locator(".outdated").innerText(), /[a-z]{3}/);
  assert.ok(await button(whole, "承認").isDisabled());

  await decide(button(divisible, "承認"));
  scene.changed({ "A.md": "fig\n", "B.md": "mine\n", "D.md": "mine\n", "Sub/C.md": "fig\n" });
});

test("an undo links to what is in its way, and takes the rest in parts", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, FRUIT, []);
  await agent.ok("str_replace_note", FIGS);
  const other = await scene.serverFor("other");
  await other.ok("str_replace_note", { path: "B", old: "fig", new: "plum" });
  await other.ok("append_note", { path: "B", content: "unrelated\n" });
  const page = await open();

  await openUndo(page, "“kiwi”");
  await assertSays(page.locator("main"), /B\.md \(lines? 1[^]*1 operation by tests/);
  await follow(link(page, "See that operation"));
  await assertSays(page.locator("h1"), /“fig” with “plum”/);

  await openUndo(page, "“kiwi”");
  await page.getByLabel("Sub/C.md").uncheck();
  await follow(button(page, "Undo the rest"));
  scene.changed({ "B.md": "plum\nunrelated\n", "Sub/C.md": "fig\n" });

  await follow(link(page, "See what it undid"));
  await assertSays(page.locator("main"), /Partly undone/);
  await follow(link(page, "See its undo"));
  await assertSays(page.locator("h1"), /Undo an operation\. Edit A\.md/);
});

test("a note's timeline passes its rename, and restores a text", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, { "Plan.md": "first\n" }, []);
  await agent.ok("str_replace_note", { path: "Plan", old: "first", new: "second" });
  await agent.ok("rename_note", { from: "Plan", to: "Garden" });
  scene.put("Garden.md", "third\n");
  const page = await open();

  await follow(link(page, "History"));
  await page.fill("[name=note]", "Garden");
  await page.fill("[name=since]", "yesterday");
  await follow(button(page, "Filter"));
  await assertSays(page.locator(".list"), /Move Plan\.md to Garden\.md[^]*1 file ·[^]*“first”/);

  await follow(link(page, "Restore the text"));
  await assertSays(page.locator(".line.old"), /third/);
  await follow(button(page, "Restore"));
  assert.equal(scene.text("Garden.md"), "first\n");
  await assertSays(page.locator(".what").first(), /Restore an earlier text of Garden\.md/);
});

test("a grant gets its limits at consent, and changes them under Access", inChromium, async (t) => {
  const flow = await Flow.start(t);
  flow.scene.put("Diary/a.md", "kiwi\n");
  flow.scene.put("Work/b.md", "kiwi\n");
  await flow.grant();
  const page = await newPage(t, { viewport: SMALL_PHONE });
  await page.goto(flow.consentUrl({ within: "the client's own choice" }));
  await assertSays(page.locator("#earlier"), /already has access/);

  await page.getByText("Limit this client").click();
  assert.equal(await page.inputValue("[name=within]"), "");
  await page.fill("[name=hidden]", "../Diary");
  await page.fill("[name=secret]", OWNER_SECRET);
  await follow(button(page, "Allow"));
  await assertSays(page.getByRole("alert"), /“\.\.\/Diary” is neither/);
  assert.equal(await page.inputValue("[name=hidden]"), "../Diary");
  await screenshot(page, "consent-limits");

  const phone = await flow.server.agent((await flow.grant({ hidden: "Diary" })).access_token);
  const found = (agent) => agent.paths("search_notes", { query: "kiwi" });
  assert.deepEqual(await found(phone), ["Work/b.md"]);
  assert.deepEqual(await found(await flow.server.agent()), ["Diary/a.md", "Work/b.md"]);
  const { resources } = await phone.client.listResources();
  assert.deepEqual(resources.map(({ name }) => name).sort(), ["A.md", "Work/b.md"]);
  await phone.fails(/^forbidden: .*off limits/, "append_note", { path: "Diary/a", content: "x" });

  const owner = await openAsOwner(t, flow);
  await owner.getByText("Change its limits").click();
  assert.deepEqual(await smallTargets(owner), []);
  for (const [name, lines] of Object.entries({
    within: "Diary\nWrok",
    hidden: "",
    reviewed: "Diary",
  })) {
    await owner.fill(`[name=${name}]`, lines);
  }
  await screenshot(owner, "access-editing");
  await follow(button(owner, "Save"));
  await assertSays(owner.locator(".limit").first(), /Stay within Diary Wrok \(covers no file\)/);
  await screenshot(owner, "access-limits");

  assert.deepEqual(await found(phone), ["Diary/a.md"]);
  assert.equal((await phone.ok("append_note", { path: "Diary/a", content: "x" })).state, "waiting");
});

test("Access and Limits show what really holds", inChromium, async (t) => {
  const flow = await Flow.start(t);
  await flow.grant();
  flow.scene.env.MY_BRIDGE_READ_ONLY = "1";
  await flow.restart("https://new.example");
  await flow.grant();
  const page = await openAsOwner(t, flow, { viewport: DESKTOP });

  await assertSays(page.locator("li").first(), /Does not work here[^]*another address/);
  await assertSays(page.locator("li").last(), /Read-only[^]*no client write[^]*client\.example/);
  await screenshot(page, "access-rights");
  await follow(link(page, "Limits"));
  await assertSays(
    page.locator("main"),
    /Switched off[^]*Trashing[^]*Dropped tools[^]*delete_note/,
  );
  await screenshot(page, "limits-off");
});

test("after a sign-out elsewhere, an action says that it was not done", inChromium, async (t) => {
  const flow = await Flow.start(t);
  const tokens = await flow.grant();
  const agent = await flow.scene.server("--review", "**");
  await agent.ok("create_note", { path: "B", content: "b" });
  const page = await openAsOwner(t, flow);

  await page.context().clearCookies();
  await follow(button(page, "Revoke"));
  await assertSays(page.getByRole("alert"), /was not done/);
  await signIn(page, OWNER_SECRET);
  await assertSays(page.locator("h1"), /Clients with access/);
  assert.ok(await flow.admits(tokens));

  await follow(link(page, "Waiting"));
  await page.context().clearCookies();
  await decide(button(page, "Approve"));
  await assertSays(page.locator("article .result"), /was not done/);
  await follow(link(page.locator("article"), "Open the page again"));
  await assertSays(page.locator("h1"), /Sign in/);
  flow.scene.changed({});
});

test("a tracked vault's history has outside changes, and restores them", inChromium, async (t) => {
  const { scene, open } = await start(t, { "N.md": "first\n" }, []);
  assert.equal(scene.cli("snapshot").status, 0);
  scene.put("N.md", "second, and longer\n");
  const page = await open({ locale: "ja" });

  await page.goto(`${page.url().split("?")[0]}?view=history&note=N`);
  await assertSays(page.locator("li"), /N\.md を編集[^]*外部での変更/);
  await follow(link(page, "前の内容に復元"));
  await follow(button(page, "復元する"));
  assert.equal(scene.text("N.md"), "first\n");
});
