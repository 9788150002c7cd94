// Runs My Bridge against the real thing: `node tests/verify/main.mjs [PART...]`, by default all.
// It expects `dist` to be built, and the project's Node packages to be installed.
import fs from "node:fs";
import path from "node:path";

import { BINARY, MAIN_JS } from "../support/paths.mjs";
import { installClients } from "./clients/install.mjs";
import { CACHE, Unavailable, fromDebian, run, runTests } from "./tools.mjs";
import { verifyUnderWine } from "./wine/run.mjs";

/** @type {Map<string, () => void>} */
const PARTS = new Map([
  ["wine", verifyUnderWine],
  ["obsidian", verifyInObsidian],
  ["clients", verifyClients],
]);

function verifyInObsidian() {
  run(process.execPath, ["tests/verify/obsidian/run.mjs"]);
}

function verifyClients() {
  if (process.platform === "win32") {
    throw new Unavailable("it pastes the printed lines into a POSIX shell; run it in WSL");
  }

  const folders = [...installClients(), process.env.PATH];
  if (process.platform === "linux") {
    fromDebian(["bwrap", "socat"], ["bubblewrap", "socat"]);
  }

  // A sandbox may write to /tmp, and Codex puts none of its helpers there.
  const TMPDIR = path.join(CACHE, "scratch");
  fs.mkdirSync(TMPDIR, { recursive: true });

  const files = ["clients", "own-tools"].map((name) => `tests/verify/clients/${name}.test.mjs`);
  runTests(files, { PATH: folders.join(path.delimiter), TMPDIR });
}

/**
 * Runs one part, and says how it ended.
 * @param {() => void} part
 */
function outcomeOf(part) {
  try {
    part();
    return "passed";
  } catch (error) {
    process.exitCode = 1;
    const verdict = error instanceof Unavailable ? "COULD NOT RUN" : "FAILED";
    return `${verdict}: ${error.message}`;
  }
}

/** @param {string} message */
function refuse(message) {
  console.error(message);
  process.exit(2);
}

const asked = process.argv.slice(2);
const names = asked.length > 0 ? asked : [...PARTS.keys()];

const unknown = names.find((name) => !PARTS.has(name));
if (unknown !== undefined) {
  refuse(`there is no part ${unknown}; choose from ${[...PARTS.keys()].join(", ")}`);
}
if (!fs.existsSync(BINARY) || !fs.existsSync(MAIN_JS)) {
  refuse("nothing is built yet; run ./build.sh verify");
}

const summary = [];
for (const name of names) {
  console.log(`\n== ${name}`);
  summary.push(`${name.padEnd(10)}${outcomeOf(PARTS.get(name))}`);
}
console.log(`\n${summary.join("\n")}`);
