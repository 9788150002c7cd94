// Search by meaning, with a tiny model that knows a few words and a stand-in for the hub.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { test } from "node:test";

import { serve } from "./support/network.mjs";
import { BINARY, Scene, eventually } from "./support/scene.mjs";
import { modelFiles } from "./support/tiny-model.mjs";

const SYNONYMS = [
  ["tea", "緑茶", "brew"],
  ["train", "電車"],
  ["cat", "猫"],
];
const WIDTH = 8;
const MODEL = modelFiles(SYNONYMS, WIDTH);
const MODEL_NAME = "owner/tiny";
const OLD_NAME = "owner/renamed";
const WEIGHTS = "model.safetensors";
const BYTES_BEFORE_THE_CUT = 1000;
const NOTES = {
  "A.md": "# Kitchen\nbrew\n# Other\nnothing",
  "B.md": "train",
  "Secret/C.md": "tea",
};

/**
 * A hub that cuts the first download of the weights short. A test may change its `commit`, `files`
 * and `checksum`. `starts` has where each download of the weights began, and `asked` every address.
 */
async function flakyHub(t) {
  const hub = { commit: "a".repeat(40), files: MODEL, starts: [], asked: [] };

  hub.url = await serve(t, (request, response) => {
    hub.asked.push(request.url);
    const [, revision, name] = request.url.match(/\/resolve\/(\w+)\/(.*)/);

    if (request.url.startsWith(`/${OLD_NAME}/`)) {
      response.writeHead(307, { location: request.url.replace(OLD_NAME, MODEL_NAME) }).end();
    } else if (request.method === "HEAD") {
      response.writeHead(302, headersOfWeights(hub)).end();
    } else if (hub.files[name] && revision === (hub.commit ?? "main")) {
      sendFile(hub, name, request, response);
    } else {
      response.writeHead(404).end();
    }
  });
  return hub;
}

function headersOfWeights(hub) {
  const checksum = hub.checksum ?? createHash("sha256").update(hub.files[WEIGHTS]).digest("hex");
  const headers = { location: "/store", "x-linked-etag": `"${checksum}"` };
  return hub.commit ? { ...headers, "x-repo-commit": hub.commit } : headers;
}

function sendFile(hub, name, request, response) {
  const file = hub.files[name];
  const start = parseInt(request.headers.range.slice("bytes=".length));
  if (name === WEIGHTS) {
    hub.starts.push(start);
  }

  response.writeHead(206, { "content-length": file.length - start });
  if (name === WEIGHTS && hub.starts.length === 1) {
    response.write(file.subarray(0, BYTES_BEFORE_THE_CUT), () => response.socket.end());
  } else {
    response.end(file.subarray(start));
  }
}

/** Gives the exit code and stderr. `scene.cli` would block the hub, which runs in this process. */
async function embedFrom(hub, scene, flags = ["--model", MODEL_NAME]) {
  const env = { HF_ENDPOINT: hub.url, NO_PROXY: "127.0.0.1" };
  const embed = scene.spawn(BINARY, ["embed", ...flags], { env });

  const [status] = await once(embed, "close");
  return { status, log: embed.log };
}

async function embeds(hub, scene, flags) {
  const { status, log } = await embedFrom(hub, scene, flags);
  assert.equal(status, 0, log);
  return log;
}

async function failsToEmbed(message, hub, scene, flags) {
  const { status, log } = await embedFrom(hub, scene, flags);
  assert.equal(status, 1);
  assert.match(log, message);
}

async function bestMatch(agent, query) {
  const { items } = await agent.ok("search_notes", { query, match: "meaning" });
  return items[0];
}

function allMatches(agent, query) {
  return agent.paths("search_notes", { query, match: "meaning" });
}

test("without a model, the tool says how to get one", async (t) => {
  const scene = await Scene.of(t, NOTES);
  const agent = await scene.server();

  await agent.fails(/my-bridge embed/, "search_notes", { query: "tea", match: "meaning" });
});

test("a download resumes, and search finds other words, new notes and nothing hidden", async (t) => {
  const hub = await flakyHub(t);
  const scene = await Scene.of(t, NOTES);

  await failsToEmbed(/again to resume/, hub, scene);
  await embeds(hub, scene);
  assert.deepEqual(hub.starts, [0, BYTES_BEFORE_THE_CUT - 1]);
  assert.match(scene.cli("embed").output, /3 notes are ready.*\(0 new passages/);
  scene.changed({});

  const agent = await scene.server("--hide", "Secret");
  const tea = await bestMatch(agent, "緑茶");
  assert.deepEqual(tea, {
    path: "A.md",
    matchedIn: "content",
    excerpt: "brew",
    line: 2,
    heading: "Kitchen",
  });
  const train = await bestMatch(agent, "電車");
  assert.equal(train.path, "B.md");

  assert.deepEqual(await allMatches(agent, "tea"), ["A.md", "B.md"]);
  assert.deepEqual(await allMatches(agent, "緑茶 -file:A"), ["B.md"]);

  scene.put("D.md", "cat");
  await eventually(async () => {
    const cat = await bestMatch(agent, "猫");
    assert.equal(cat.path, "D.md");
  });

  // The two share no word.
  scene.put("E.md", "電車");
  await eventually(async () => {
    const { items } = await agent.ok("search_notes", { like: "E" });
    assert.equal(items[0].path, "B.md");
  });
});

test("a download starts afresh if the model has changed meanwhile", async (t) => {
  const hub = await flakyHub(t);
  const scene = await Scene.of(t, NOTES);
  await failsToEmbed(/again to resume/, hub, scene);

  hub.commit = "b".repeat(40);
  hub.files = modelFiles([["train", "汽車"]], 2 * WIDTH);
  await embeds(hub, scene);

  assert.deepEqual(hub.starts, [0, 0]);
  const train = await bestMatch(await scene.server(), "汽車");
  assert.equal(train.path, "B.md");
});

test("a download starts afresh from a mirror that names no commit", async (t) => {
  const hub = await flakyHub(t);
  const scene = await Scene.of(t, NOTES);
  hub.commit = undefined;

  await failsToEmbed(/again to resume/, hub, scene);
  await embeds(hub, scene);
  assert.deepEqual(hub.starts, [0, 0]);
});

test("weights with the wrong checksum are thrown away", async (t) => {
  const hub = await flakyHub(t);
  const scene = await Scene.of(t, NOTES);
  await failsToEmbed(/again to resume/, hub, scene);

  hub.checksum = "0".repeat(64);
  await failsToEmbed(/model.safetensors has the wrong checksum/, hub, scene);

  hub.checksum = undefined;
  await embeds(hub, scene);
  assert.deepEqual(hub.starts, [0, BYTES_BEFORE_THE_CUT - 1, 0]);
});

test("the default model is taken only at its commit, and with its checksums", async (t) => {
  const hub = await flakyHub(t);
  const scene = await Scene.of(t, NOTES);
  await failsToEmbed(/no public config.json for ibm-granite/, hub, scene, []);

  [hub.commit] = hub.asked[0].match(/[0-9a-f]{40}/);
  await failsToEmbed(/config.json has the wrong checksum/, hub, scene, []);
});

test("a model that the hub has renamed is checked too", async (t) => {
  const hub = await flakyHub(t);
  const scene = await Scene.of(t, NOTES);
  const flags = ["--model", OLD_NAME];
  await failsToEmbed(/again to resume/, hub, scene, flags);

  hub.checksum = "0".repeat(64);
  await failsToEmbed(/model.safetensors has the wrong checksum/, hub, scene, flags);
});

test("a chosen model stays, with no download", async (t) => {
  const hub = await flakyHub(t);
  const scene = await Scene.of(t, NOTES);
  await failsToEmbed(/again to resume/, hub, scene);
  await embeds(hub, scene);
  hub.asked = [];

  assert.match(await embeds(hub, scene, []), /\(0 new passages/);
  assert.match(await embeds(hub, scene), /\(0 new passages/);
  assert.deepEqual(hub.asked, []);
});
