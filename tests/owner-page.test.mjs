// The owner's page, in Chromium.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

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
  startReview,
  verdicts,
} from "./support/owner.mjs";
import { PNG, SAMPLE, needs, range } from "./support/scene.mjs";

const MAX_GUESSES = 5;

const inChromium = needs("chromium");

test("a change is shown by its words, and is approved without script", inChromium, async (t) => {
  const text = "# 茶\n弱火で炒る。 Roast it slowly <b>\n";
  const { scene, agent, open } = await start(t, { "N.md": text });
  const edit = { old: "弱火で炒る。 Roast it slowly", new: "中火で炒る。 Roast it well" };
  await agent.ok("str_replace_note", { path: "N", ...edit });
  const page = await open({ javaScriptEnabled: false });

  assert.deepEqual(await page.locator("del").allTextContents(), ["弱火", "slowly"]);
  assert.deepEqual(await page.locator("ins").allTextContents(), ["中火", "well"]);
  await assertSays(page.locator("article"), /tests[^]*# 茶[^]*<b>/);

  await follow(button(page, "Approve"));
  await assertSays(page.getByRole("status"), /Approved 1 change\./);
  await assertSays(page.locator("#nothing"), /appears here/);
  scene.changed({ "N.md": text.replace(edit.old, edit.new) });
});

test("new changes arrive while a reason is typed, and Enter rejects", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, { "A.md": "a\n" });
  const page = await open();

  await agent.ok("delete_note", { path: "A" });
  await button(page, "Approve").focus();
  await page.keyboard.press("Tab");
  await page.keyboard.type("still ");

  await agent.ok("create_note", { path: "B", content: "b" });
  await page.getByText("2 changes waiting").waitFor();
  await page.keyboard.type("needed");
  await page.keyboard.press("Enter");

  await assertSays(page.getByRole("status"), /Rejected 1 change\./);
  assert.deepEqual(await verdicts(agent), ["waiting", "rejected: still needed"]);
  scene.changed({});
});

test("all means what was shown, and one failure stops no other", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, {});
  for (const name of ["A", "B", "C"]) {
    await agent.ok("create_note", { path: name, content: name });
  }
  const page = await open({ javaScriptEnabled: false });

  await agent.ok("append_note", { path: "A", content: "unseen" });
  await agent.ok("create_note", { path: "D", content: "unseen" });
  await follow(button(page, "Approve all"));

  await assertSays(page.getByRole("alert"), /not approved[^]*The agent has added to/);
  await assertSays(page.getByRole("status"), /Approved 2 changes/);
  scene.changed({ "B.md": "B", "C.md": "C" });

  await page.locator("#all").getByLabel("Reason to reject").fill("不要");
  await follow(button(page, "Reject all"));
  assert.deepEqual(await verdicts(agent), ["done", "done", "rejected: 不要", "rejected: 不要"]);
});

test("the list marks what no longer waits, and a server that is gone", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, {});
  const { op } = await agent.ok("create_note", { path: "A", content: "a" });
  const page = await open();

  scene.cli("reject", op);
  await page.locator(".gone").waitFor();
  assert.ok(await button(page, "Approve").isDisabled());

  await agent.ok("create_note", { path: "B", content: "b" });
  await agent.ok("create_note", { path: "C", content: "c" });
  await page.getByText("2 changes waiting").waitFor();
  await decide(button(page, "Approve all"));
  assert.equal(await page.getByRole("alert").count(), 0);
  scene.changed({ "B.md": "b", "C.md": "c" });

  await page.review.stop();
  await assertSays(page.getByRole("alert"), /does not answer/);
});

test("a move that touches 1,000 notes is one line, with all in reach", inChromium, async (t) => {
  const linkers = range(1000).map((number) => [`In/${1000 + number}.md`, "See [[A]].\n"]);
  const { scene, agent, open } = await start(t, { "A.md": "", ...Object.fromEntries(linkers) });
  await agent.ok("rename_note", { from: "A", to: "B" });
  const page = await open();

  assert.deepEqual(await page.locator("h3:visible").allTextContents(), ["MoveA.md → B.md"]);
  await page.getByText("Links updated in 1000 files").click();
  assert.equal(await page.locator("ins:visible").count(), 10);

  await follow(link(page, "See them all"));
  await follow(link(page, "Next"));
  assert.equal(await page.locator("h3:visible").count(), 100);
  await assertSays(page.locator("h3").first(), /In\/1099\.md/);

  await follow(button(page, "Approve"));
  assert.equal(scene.text("In/1999.md"), "See [[B]].\n");
});

test("a long note is cut in the list, and whole behind a link", inChromium, async (t) => {
  const { agent, open } = await start(t, {});
  await agent.ok("create_note", { path: "Tall", content: `${"x\n".repeat(2100)}bottom` });
  await agent.ok("create_note", { path: "Wide", content: `${"x".repeat(9000)} far` });
  const page = await open();

  assert.doesNotMatch(await page.innerText("main"), /bottom|far/);
  assert.equal(await page.getByRole("link", { name: "There is more" }).count(), 2);

  await follow(link(page, "There is more"));
  await follow(link(page, "Next"));
  await assertSays(page.locator(".line").last(), /2101\s*\+\s*bottom/);
});

test("history is filtered, and an operation is undone after a preview", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, { "A.md": "a\n", "B.md": "b\n" }, []);
  await agent.ok("str_replace_note", { path: "A", old: "a", new: "agent" });
  scene.cli("call", "str_replace_note", "path=B", "old=b", "new=mine");
  const page = await open();

  async function filter(fields) {
    await follow(link(page, "History"));
    await page.getByLabel("Client").selectOption(fields.client ?? "");
    for (const name of ["note", "since", "until"]) {
      await page.fill(`[name=${name}]`, fields[name] ?? "");
    }
    await follow(button(page, "Filter"));
    const summaries = await page.locator(".what").allTextContents();
    return summaries.map((summary) => summary.split(" ").at(-1));
  }

  assert.deepEqual(await filter({ since: "1h" }), ["B.md", "A.md"]);
  assert.deepEqual(await filter({ note: "B" }), ["B.md"]);
  assert.deepEqual(await filter({ until: "1d" }), []);
  await filter({ since: "lately" });
  await assertSays(page.getByRole("alert"), /not a time/);
  assert.deepEqual(await filter({ client: "tests" }), ["A.md"]);

  await follow(link(page, "A.md"));
  await follow(link(page, "Undo this"));
  await assertSays(page.locator(".line.old"), /agent/);
  assert.equal(scene.text("A.md"), "agent\n");

  await follow(button(page, "Undo"));
  await assertSays(page.getByRole("status"), /Undone, in 1 file\./);
  scene.changed({ "B.md": "mine\n" });

  scene.put("B.md", "by hand\n");
  await follow(link(page, "B.md"));
  await follow(link(page, "Undo this"));
  await assertSays(page.getByRole("alert"), /cannot be undone[^]*B\.md/);
});

test("a run is undone only as it was previewed", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, {}, []);
  for (const name of ["Kept", "A", "B"]) {
    await agent.ok("create_note", { path: name, content: "x" });
  }
  const page = await open();

  await follow(link(page, "History"));
  await follow(link(page, "A.md"));
  await follow(link(page, "from here on"));
  await assertSays(page.locator("h1"), /2 files/);

  await agent.ok("create_note", { path: "C", content: "x" });
  await follow(button(page, "Undo"));
  await assertSays(page.getByRole("alert"), /Nothing was undone/);
  await assertSays(page.locator("h1"), /3 files/);

  await follow(button(page, "Undo"));
  scene.changed({ "Kept.md": "x" });

  await page.getByLabel("Client").selectOption("tests");
  await page.fill("[name=since]", "1h");
  await follow(button(page, "Filter"));
  await follow(link(page, "Undo all of these"));
  await follow(button(page, "Undo"));
  scene.changed({});
});

test("each limit has its source and its count", inChromium, async (t) => {
  const { scene, open } = await start(t, { "Diary/a.md": "", "Diary/b.md": "", "Work/c.md": "" });
  scene.settings({ hidden: ["Diary"], protected: ["Wrok"] });
  const page = await open({}, ["--review", "Work"]);
  await follow(link(page, "Limits"));

  const list = (title) => page.locator("section", { hasText: title });
  await assertSays(list("Hidden"), /Diary\s+From the settings tab\s+2 files/);
  await assertSays(list("Protected"), /Wrok[^]*0 files/);
  await assertSays(list("Reviewed"), /Work\s+From a flag\s+1 file/);
  await assertSays(page.locator("main"), /are not known here/);
});

test("each vault of a server has its own list", inChromium, async (t) => {
  const { scene, agent, open } = await start(t, {});
  const other = path.join(scene.root, "Other");
  fs.mkdirSync(other);
  await agent.ok("create_note", { path: "A", content: "a" });
  const page = await open({}, [other, scene.vault]);

  await assertSays(page.locator("h1"), /Nothing is waiting/);
  await follow(link(page, "my vault 庫"));
  await decide(button(page, "Approve"));
  scene.changed({ "A.md": "a" });
});

test("the owner signs in at /owner, revokes a grant and signs out", inChromium, async (t) => {
  const flow = await Flow.start(t);
  const tokens = await flow.grant();
  const page = await newPage(t, { viewport: SMALL_PHONE });
  await page.goto(`${flow.server.url}/owner`);

  await signIn(page, flow.server.token);
  await assertSays(page.getByRole("alert"), /not the owner's secret/);
  await screenshot(page, "owner-sign-in");
  await signIn(page, OWNER_SECRET);

  await follow(link(page, "Access"));
  await assertSays(page.locator("li"), /Phone\s+Read and write\s+Last used \d{4}-/);
  await screenshot(page, "owner-grants");
  await follow(button(page, "Revoke"));
  await assertSays(page.getByRole("status"), /Phone no longer has access/);
  assert.equal(await flow.admits(tokens), false);

  await follow(button(page, "Sign out"));
  await assertSays(page.locator("h1"), /Sign in/);
});

test("/owner takes no token, limits guesses, and needs a secret of its own", async (t) => {
  const flow = await Flow.start(t);
  const { access_token } = await flow.grant();
  await flow.restart("https://home.example/notes");

  const owner = (init) => fetch(`${flow.server.url}/owner`, { redirect: "manual", ...init });
  const guess = (secret) => {
    const headers = { origin: "https://home.example" };
    return owner({ method: "POST", headers, body: new URLSearchParams({ secret }) });
  };

  for (const token of [flow.server.token, access_token]) {
    const reply = await owner({ headers: { authorization: `Bearer ${token}` } });
    assert.equal(reply.status, 403);
  }

  const cookies = (await guess(OWNER_SECRET)).headers.get("set-cookie");
  assert.match(cookies, /Path=\/notes\/owner; HttpOnly; SameSite=Lax; Secure; Max-Age=604800/);

  for (const number of range(MAX_GUESSES)) {
    assert.equal((await guess(`guess ${number}`)).status, 403);
  }
  assert.equal((await guess(OWNER_SECRET)).status, 429);

  for (const secret of ["", flow.server.token]) {
    flow.scene.env.MY_BRIDGE_OWNER_SECRET = secret;
    await flow.restart();
    assert.equal((await owner()).status, 404);
  }
});

test("the key works once, and only the page's own forms act", async (t) => {
  const { scene, agent } = await start(t, {});
  const { op } = await agent.ok("create_note", { path: "A", content: "a" });
  const { address } = await startReview(scene);
  const enter = (url) => fetch(url, { redirect: "manual" });

  assert.equal((await enter(`${address}0`)).status, 403);
  const entry = await enter(address);
  assert.equal((await enter(address)).status, 403);

  const home = new URL(entry.headers.get("location"), address);
  const [cookie, scope] = entry.headers.get("set-cookie").split("; ");
  assert.equal(scope, `Path=${home.pathname}`);
  assert.notEqual(home.pathname, "/");

  const html = await (await fetch(home, { headers: { cookie } })).text();
  const [, token] = /name="token" value="(\w+)"/.exec(html);
  async function approve(fields, headers) {
    const body = new URLSearchParams({ action: "approve", op, ...fields });
    const reply = await fetch(home, { method: "POST", body, headers, redirect: "manual" });
    return reply.status;
  }

  assert.equal(await approve({ token }, {}), 403);
  assert.equal(await approve({}, { cookie }), 403);
  assert.equal(await approve({ token }, { cookie, origin: "http://127.0.0.1" }), 403);
  assert.equal(await approve({ token }, { cookie, "sec-fetch-site": "same-site" }), 403);
  scene.changed({});

  assert.equal(await approve({ token }, { cookie, origin: home.origin }), 303);
  scene.changed({ "A.md": "a" });
});

for (const [locale, colorScheme, viewport, tabs] of [
  ["en", "light", DESKTOP, ["Waiting", "History", "Limits", "Access"]],
  ["en", "light", SMALL_PHONE, ["Waiting", "History", "Limits", "Access"]],
  ["ja", "dark", DESKTOP, ["承認待ち", "履歴", "制限", "アクセス"]],
  ["ja", "dark", SMALL_PHONE, ["承認待ち", "履歴", "制限", "アクセス"]],
]) {
  const look = `${locale}-${colorScheme}-${viewport.width}`;

  test(`every view fits, within its content policy (${look})`, inChromium, async (t) => {
    const { scene, agent, open } = await start(t, SAMPLE);
    scene.put("Photo.png", PNG);
    scene.settings({ hidden: ["Templates"], protected: ["Recipse"] });
    scene.cli("call", "str_replace_note", "path=土づくり", "old=古い土", "new=去年の土");
    await agent.ok("str_replace_note", { path: "ほうじ茶", old: "弱火", new: "中火" });
    await agent.ok("rename_note", { from: "Miso soup", to: "Recipes/Tofu and miso soup" });
    await agent.ok("delete_note", { path: "Photo.png" });
    const page = await open({ locale, colorScheme, viewport }, ["--review", "Recipes"]);

    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    async function check(name) {
      const width = await page.locator("html").evaluate((root) => root.scrollWidth);
      assert.equal(width, viewport.width, name);
      if (viewport === SMALL_PHONE) {
        assert.deepEqual(await smallTargets(page), [], name);
      }
      await screenshot(page, `owner-${name}-${look}`);
    }

    for (const [index, tab] of tabs.entries()) {
      await follow(link(page, tab));
      await check(`tab${index}`);
    }
    await follow(link(page, tabs[1]));
    await follow(link(page, "土づくり"));
    await check("operation");
    await follow(page.locator("p.links a").first());
    await check("undo");

    assert.deepEqual(complaints, []);
  });
}
