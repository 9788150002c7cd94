// The owner's page, as a test opens it.
import assert from "node:assert/strict";
import { once } from "node:events";
import readline from "node:readline";

import { newPage } from "./browser.mjs";
import { BINARY } from "./paths.mjs";
import { Scene } from "./scene.mjs";

export const SMALL_PHONE = { width: 320, height: 480 };
export const DESKTOP = { width: 1000, height: 700 };

/** Starts `my-bridge review`, and gives the process with the `address` that it printed. */
export async function startReview(scene, ...words) {
  const review = scene.spawn(BINARY, ["review", "--no-open", ...words]);
  const [address] = await once(readline.createInterface({ input: review.stdout }), "line");

  review.address = address;
  return review;
}

/** Clicks a button or link, and waits for the page that follows. */
export async function follow(control) {
  await Promise.all([control.page().waitForEvent("load"), control.click()]);
}

/** Clicks a verdict's button on the list of waiting changes, and waits for the script to send it. */
export async function decide(control) {
  const page = control.page();
  const isVerdict = (request) => request.method() === "POST";
  await Promise.all([page.waitForRequest(isVerdict), control.click()]);
  await page.locator("[aria-busy=true]").waitFor({ state: "detached" });
}

/** A vault with an agent that has `flags`. `open()` then starts the page and goes to it. */
export async function start(t, files, flags = ["--review", "**"]) {
  const scene = await Scene.of(t, files);
  const agent = await scene.server(...flags);

  async function open(options, words = []) {
    const review = await startReview(scene, ...words);
    const page = await newPage(t, { viewport: DESKTOP, ...options });
    await page.goto(review.address);

    page.review = review;
    return page;
  }
  return { scene, agent, open };
}

export function button(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}

export function link(scope, name) {
  return scope.getByRole("link", { name }).first();
}

export async function assertSays(locator, words) {
  assert.match(await locator.innerText(), words);
}

export async function verdicts(agent) {
  const items = await agent.items("history");
  return items.map(({ state, why }) => (why ? `${state}: ${why}` : state));
}

export async function signIn(page, secret) {
  await page.fill("[name=secret]", secret);
  await follow(button(page, "Sign in"));
}

/** The controls in view that are under 44 pixels wide or high. A box counts with its label. */
export function smallTargets(page) {
  const controls = page.locator(":is(a, button, input, select, textarea, summary):visible");
  return controls.evaluateAll((all) => {
    const isSmall = (control) => {
      const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
      return Math.min(width, height) < 43.9;
    };
    return all.filter(isSmall).map((control) => control.outerHTML);
  });
}
