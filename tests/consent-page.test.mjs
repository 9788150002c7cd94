// The OAuth consent page, in Chromium.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { newPage, screenshot } from "./support/browser.mjs";
import { serve } from "./support/network.mjs";
import { Flow, OWNER_SECRET } from "./support/oauth-flow.mjs";
import { needs } from "./support/scene.mjs";

const SMALL_PHONE = { width: 320, height: 480 };
const DESKTOP = { width: 1000, height: 700 };
const MAX_GUESSES = 5;
const WORDS = {
  en: { allow: "Allow", wrong: /not the owner's secret/, unknown: /not registered/ },
  ja: { allow: "許可", wrong: /シークレットが違います/, unknown: /登録されていません/ },
};

const inChromium = needs("chromium");

/** The page on a small phone, for a client on loopback that notes each request it gets. */
async function openConsent(t, fields, locale = "en") {
  const flow = await Flow.start(t);
  const arrivals = [];
  const client = await serve(t, (request, response) => {
    arrivals.push(request);
    response.end("done");
  });

  const redirect_uri = `${client}/back`;
  const registration = await flow.register([redirect_uri]);
  flow.clientId = (await registration.json()).client_id;

  const page = await newPage(t, { viewport: SMALL_PHONE, locale });
  const url = () => flow.consentUrl({ redirect_uri, ...fields });
  await page.goto(url());

  /** Waits for the client to be called, and gives the query and the headers that it got. */
  async function sentBack() {
    await page.waitForURL(`${redirect_uri}?*`);
    const [{ url, headers }] = arrivals;
    return { query: new URL(url, client).searchParams, headers };
  }

  async function grantedScope() {
    const { query } = await sentBack();
    const tokens = await flow.redeem(query.get("code"), { redirect_uri });
    return tokens.scope;
  }

  return { flow, page, url, sentBack, grantedScope };
}

async function submit(page, secret) {
  await page.fill("[name=secret]", secret);
  await Promise.all([page.waitForEvent("load"), page.click("button.allow")]);
}

async function assertProblemInView(page, words) {
  const problem = page.getByRole("alert");
  assert.match(await problem.textContent(), words);

  const { y, height } = await problem.boundingBox();
  assert.ok(y >= 0 && y + height <= SMALL_PHONE.height, `the problem is at ${y}`);
}

test(
  "the keyboard alone allows writing, and the client gets no referrer",
  inChromium,
  async (t) => {
    const { page, sentBack, grantedScope } = await openConsent(t);

    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    assert.equal(
      await page.evaluate("getComputedStyle(document.activeElement).outlineWidth"),
      "2px",
    );
    await page.keyboard.type(OWNER_SECRET);
    await page.keyboard.press("Enter");

    assert.equal(await grantedScope(), "read write");
    const { headers } = await sentBack();
    assert.equal(headers.referer, undefined);
  },
);

test("access is read-only at first, and no more than was asked for", inChromium, async (t) => {
  const { flow, page, grantedScope } = await openConsent(t);
  await submit(page, OWNER_SECRET);
  assert.equal(await grantedScope(), "read");

  await page.goto(flow.consentUrl({ redirect_uri: "", scope: "read" }));
  assert.equal(await page.isDisabled("[value=write]"), true);
});

test("denying needs no secret", inChromium, async (t) => {
  const { page, sentBack } = await openConsent(t, { state: '"><b>' });

  await page.getByRole("button", { name: "Deny" }).click();

  const { query } = await sentBack();
  assert.equal(query.get("error"), "access_denied");
  assert.equal(query.get("state"), '"><b>');
  assert.equal(query.get("code"), null);
});

test("reloading after a wrong secret is no new guess", inChromium, async (t) => {
  const { page, grantedScope } = await openConsent(t);
  await page.check("[value=write]");
  await submit(page, "wrong");

  for (let count = 0; count < MAX_GUESSES; count++) {
    const reply = await page.reload();
    assert.equal(reply.status(), 403);
  }

  await submit(page, OWNER_SECRET);
  assert.equal(await grantedScope(), "read write");
});

test("too many guesses shut the page, and it says so in view", inChromium, async (t) => {
  const { page } = await openConsent(t);
  for (let count = 0; count < MAX_GUESSES; count++) {
    await submit(page, `guess ${count}`);
  }

  await submit(page, OWNER_SECRET);

  await assertProblemInView(page, /five minutes/);
});

test("the page names the vault, and says where this server's secret is", inChromium, async (t) => {
  const { flow, page, url } = await openConsent(t);
  assert.equal(await page.textContent("#vault"), path.basename(flow.scene.vault));
  assert.match(await page.textContent("#where"), /MY_BRIDGE_OWNER_SECRET/);
  delete flow.scene.env.MY_BRIDGE_OWNER_SECRET;

  for (const [token, advice] of [
    ["", /my-bridge token --state-dir ".*state"/],
    ["a token that is long enough", /MY_BRIDGE_HTTP_TOKEN/],
  ]) {
    flow.scene.env.MY_BRIDGE_HTTP_TOKEN = token;
    await flow.restart();
    await page.goto(url());
    assert.match(await page.textContent("#where"), advice);
  }
});

/** Checks that the page fits each screen, and that each scheme has a look of its own. */
async function assertFits(page, name) {
  const grounds = new Set();

  for (const viewport of [DESKTOP, SMALL_PHONE]) {
    await page.setViewportSize(viewport);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), viewport.width);

    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      grounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
      await screenshot(page, `${name}-${viewport.width}-${colorScheme}`);
    }
  }
  assert.equal(grounds.size, 2);
}

for (const [locale, words] of Object.entries(WORDS)) {
  test(`every state reads well and fits, in ${locale}`, inChromium, async (t) => {
    const { flow, page } = await openConsent(t, {}, locale);
    assert.equal(await page.getAttribute("html", "lang"), locale);
    assert.equal(await page.textContent("button.allow"), words.allow);
    await assertFits(page, `consent-${locale}`);

    await submit(page, "wrong");
    await assertProblemInView(page, words.wrong);
    await assertFits(page, `consent-wrong-${locale}`);

    await page.goto(flow.consentUrl({ client_id: "unknown" }));
    assert.match(await page.textContent("main"), words.unknown);
    await assertFits(page, `consent-refused-${locale}`);
  });
}
