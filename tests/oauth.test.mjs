// The OAuth server: the official client's way in, and each way that must stay shut.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";

import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { newPage, screenshot } from "./support/browser.mjs";
import { Scene, eventually, freePort, needs, which } from "./support/scene.mjs";

const SECRET = "the owner's own secret";
const VERIFIER = "v".repeat(43);
const REDIRECT = "https://client.example/back";

/** Serves the server's port under /obsidian, and nothing else. */
async function nginx(scene, port, target) {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ");
  const location = `location /obsidian/ { proxy_pass ${target}/; proxy_set_header Host $http_host; proxy_http_version 1.1; }`;
  const site = `server { listen 127.0.0.1:${port}; ${location} location / { return 404; } }`;
  fs.writeFileSync(path.join(scene.root, "nginx.conf"), `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${temporary} ${site} }`);
  scene.spawn(which("nginx"), ["-p", scene.root, "-c", "nginx.conf", "-e", "stderr"]);
  await eventually(() => fetch(`http://127.0.0.1:${port}/obsidian/health`));
}

test("the official client gets in through nginx and a phone's browser, and refreshes", needs("nginx", "chromium"), async (t) => {
  const [scene, port] = [await Scene.of(t, { "A.md": "a\n" }), await freePort()];
  scene.env.MY_BRIDGE_OWNER_SECRET = SECRET;
  const server = await scene.listen("--public-url", `http://127.0.0.1:${port}/obsidian`);
  await nginx(scene, port, server.url);
  const callback = http.createServer((_, response) => response.end("done")).listen(0, "127.0.0.1");
  t.after(() => callback.close().closeAllConnections());
  await once(callback, "listening");

  const [name, redirectUrl, kept] = ["<b>Phone</b> 電話", `http://127.0.0.1:${callback.address().port}/back`, {}];
  const authProvider = {
    redirectUrl,
    clientMetadata: { client_name: name, redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => (kept.verifier = verifier),
    redirectToAuthorization: (url) => (kept.consent = url.href),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/obsidian/mcp`), { authProvider });
  const first = transport();
  await assert.rejects(scene.connect(first), UnauthorizedError);

  const page = await newPage(t, { viewport: { width: 360, height: 720 }, isMobile: true });
  await page.goto(kept.consent);
  assert.equal(await page.textContent("#client"), name);
  assert.ok((await page.textContent("body")).includes(redirectUrl));
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  await screenshot(page, "consent");
  await page.check("[value=write]");
  await page.fill("[name=secret]", SECRET);
  await page.click("button.allow");
  await page.waitForURL(`${redirectUrl}?*`);
  await first.finishAuth(new URL(page.url()).searchParams.get("code"));

  const agent = await scene.connect(transport());
  await agent.ok("append_note", { path: "A.md", content: "b" });
  const before = kept.tokens;
  kept.tokens = { ...before, access_token: "expired" };
  assert.equal((await agent.items("history"))[0].client, name);
  assert.notEqual(kept.tokens.refresh_token, before.refresh_token);
});

/** The flow by hand, so that each step can be bent. */
class Flow {
  static async start(t) {
    const flow = new Flow();
    flow.scene = await Scene.of(t, { "A.md": "a\n" });
    flow.scene.env.MY_BRIDGE_OWNER_SECRET = SECRET;
    await flow.restart();
    flow.client_id = (await (await flow.register()).json()).client_id;
    return flow;
  }

  async restart(publicUrl = "https://home.example") {
    await this.server?.stop();
    this.server = await this.scene.listen("--public-url", publicUrl);
  }

  post(route, body) {
    return fetch(this.server.url + route, { method: "POST", body, redirect: "manual" });
  }

  register(redirect = REDIRECT) {
    return this.post("/register", JSON.stringify({ client_name: "Phone", redirect_uris: [redirect].flat() }));
  }

  consent(fields) {
    const proof = { code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"), code_challenge_method: "S256" };
    const request = { client_id: this.client_id, response_type: "code", redirect_uri: REDIRECT, ...proof };
    return this.post("/authorize", new URLSearchParams({ ...request, secret: SECRET, access: "write", ...fields }));
  }

  async code(fields) {
    return new URL((await this.consent(fields)).headers.get("location")).searchParams.get("code");
  }

  async token(fields) {
    return (await this.post("/token", new URLSearchParams({ client_id: this.client_id, ...fields }))).json();
  }

  redeem(code, fields) {
    return this.token({ grant_type: "authorization_code", code, code_verifier: VERIFIER, redirect_uri: REDIRECT, ...fields });
  }

  refresh({ refresh_token }) {
    return this.token({ grant_type: "refresh_token", refresh_token });
  }

  async grant(fields) {
    return this.redeem(await this.code(fields));
  }

  admits({ access_token }) {
    return this.server.agent(access_token ?? assert.fail("no token")).then(
      () => true,
      (error) => (assert.equal(error.code, 401), false),
    );
  }
}

test("a wrong verifier spends the code, and a reused code ends its grant", async (t) => {
  const flow = await Flow.start(t);
  const tried = await flow.code();
  assert.equal((await flow.redeem(tried, { code_verifier: "w".repeat(43) })).error, "invalid_grant");
  assert.equal((await flow.redeem(tried)).error, "invalid_grant");
  const code = await flow.code();
  const tokens = await flow.redeem(code);
  assert.ok(await flow.admits(tokens));
  assert.equal((await flow.redeem(code)).error, "invalid_grant");
  assert.ok(!(await flow.admits(tokens)));
});

test("grants are stored hashed and outlive a restart, and a reused refresh token ends one", async (t) => {
  const flow = await Flow.start(t);
  const first = await flow.grant();
  await flow.restart();
  const second = await flow.refresh(first);
  assert.ok(await flow.admits(second));
  const visible = fs.readFileSync(path.join(flow.scene.state, "oauth.json"), "utf8") + flow.server.log;
  for (const secret of [second.access_token, second.refresh_token, SECRET]) assert.ok(!visible.includes(secret));
  assert.equal((await flow.refresh(first)).error, "invalid_grant");
  assert.ok(!(await flow.admits(second)));
});

test("nothing is sent to a foreign redirect, or without PKCE, or when denied", async (t) => {
  const flow = await Flow.start(t);
  for (const fields of [{ redirect_uri: "https://other.example/back" }, { redirect_uri: `${REDIRECT}/more` }, { code_challenge_method: "plain" }, { code_challenge: "" }]) {
    const reply = await flow.consent(fields);
    assert.deepEqual([reply.status, reply.headers.get("location")], [400, null]);
  }
  assert.equal(await flow.code({ deny: "yes" }), null);
  assert.equal((await flow.redeem(await flow.code(), { redirect_uri: "https://other.example/back" })).error, "invalid_grant");
  for (const redirect of ["http://client.example/back", "javascript:void(0)"]) assert.equal((await flow.register(redirect)).status, 400);
});

test("only a loopback redirect may change its port, and an app's own scheme is left out", async (t) => {
  const flow = await Flow.start(t);
  const usable = ["http://localhost:5000/back", REDIRECT];
  const { client_id, redirect_uris } = await (await flow.register(["editor://back", ...usable])).json();
  assert.deepEqual(redirect_uris, usable);
  const consent = (redirect_uri) => flow.consent({ client_id, redirect_uri });
  assert.match((await consent("http://localhost:6000/back")).headers.get("location"), /^http:\/\/localhost:6000\/back\?code=/);
  for (const uri of ["editor://back", "http://localhost:6000/other", "http://localhost:1@other.example/back", "https://client.example:8443/back"]) {
    assert.equal((await consent(uri)).status, 400, uri);
  }
});

test("a token is for one audience", async (t) => {
  const flow = await Flow.start(t);
  const resource = "https://other.example/mcp";
  assert.equal((await flow.consent({ resource })).status, 400);
  assert.equal((await flow.redeem(await flow.code(), { resource })).error, "invalid_target");
  const tokens = await flow.grant({ resource: "https://home.example/mcp" });
  assert.ok(await flow.admits(tokens));
  await flow.restart("https://home.example/another");
  assert.ok(!(await flow.admits(tokens)));
});

test("a revoked grant stops at once, and the others stay", async (t) => {
  const flow = await Flow.start(t);
  const [revoked, kept] = [await flow.grant(), await flow.grant()];
  const [id] = /\b[0-9a-f]{8}\b/.exec(flow.scene.cli("grants").stdout);
  assert.equal(flow.scene.cli("grants", "--revoke", id).status, 0);
  assert.deepEqual([await flow.admits(revoked), await flow.admits(kept)], [false, true]);
  assert.equal((await flow.refresh(revoked)).error, "invalid_grant");
});

test("a read-only grant lists and runs no writing tool, even after a refresh", async (t) => {
  const flow = await Flow.start(t);
  const agent = await flow.server.agent((await flow.refresh(await flow.grant({ access: "read" }))).access_token);
  assert.equal(await agent.text("A"), "a\n");
  assert.deepEqual((await agent.tools()).filter((tool) => !tool.annotations.readOnlyHint), []);
  await agent.fails(/^forbidden/, "append_note", { path: "A.md", content: "b" });
  flow.scene.changed({});
});

test("guessing and registering run out, and a granted client carries on", async (t) => {
  const flow = await Flow.start(t);
  const tokens = await flow.grant();
  for (let guess = 0; guess < 5; guess++) assert.equal((await flow.consent({ secret: `guess ${guess}` })).status, 403);
  assert.equal((await flow.consent()).status, 429);
  for (let restart = 0; restart < 6; restart++) {
    await flow.restart();
    for (let count = 0; count < 20; count++) assert.equal((await flow.register()).status, 201);
    assert.equal((await flow.register()).status, 429);
  }
  assert.equal(JSON.parse(fs.readFileSync(path.join(flow.scene.state, "oauth.json"))).clients.length, 101);
  assert.ok(await flow.admits(await flow.refresh(tokens)));
});
