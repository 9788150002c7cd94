// The Windows build under Wine.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { ROOT } from "../../support/paths.mjs";
import { CACHE, Unavailable, fromDebian, run, runTests } from "../tools.mjs";
import { C_COMPILER, buildForWindows } from "./build.mjs";

const HERE = path.join(ROOT, "tests/verify/wine");
const DEBIAN_PACKAGES = ["wine", "wine64", "gcc-mingw-w64-x86-64-win32"];
const TESTS = [
  "tests/verify/wine/names.test.mjs",
  "tests/verify/wine/replacing.test.mjs",
  "tests/verify/wine/sharing.test.mjs",
  "tests/limits.test.mjs",
  "tests/writing.test.mjs",
  "tests/faults.test.mjs",
  "tests/moment-ago.test.mjs",
  "tests/forgiving-search.test.mjs",
  "tests/pdfs.test.mjs",
];

const WINE = {
  WINEPREFIX: path.join(CACHE, "wine-prefix"),
  WINEDEBUG: "-all",
  // Otherwise Wine offers to download .NET and a browser, and adds to the desktop's menus.
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  // Wine reads the names on disk in the locale's encoding.
  LC_ALL: "C.UTF-8",
};

export function verifyUnderWine() {
  if (process.platform !== "linux" || os.machine() !== "x86_64") {
    throw new Unavailable("it needs Linux on x86-64");
  }
  fromDebian(["wine", "wineserver", C_COMPILER], DEBIAN_PACKAGES);

  const binary = buildForWindows();
  compileHelpers(path.dirname(binary));

  try {
    startWine();
    run("wine", ["--version"], { env: WINE });
    runTests(TESTS, { ...WINE, MY_BRIDGE_TEST_BINARY: binary });
  } finally {
    quietly("wineserver", "--kill");
  }
}

/** @param {string} folder The binary's, where Windows looks first for a library. */
function compileHelpers(folder) {
  const library = path.join(folder, "bcryptprimitives.dll");
  run(C_COMPILER, ["-shared", "-o", library, path.join(HERE, "random.c"), "-ladvapi32"]);

  const program = path.join(folder, "other-program.exe");
  run(C_COMPILER, ["-municode", "-o", program, path.join(HERE, "other-program.c")]);
}

/** Wine's services would otherwise start with each test, and keep its pipes open. */
function startWine() {
  fs.mkdirSync(WINE.WINEPREFIX, { recursive: true });
  quietly("wineserver", "--persistent");

  if (quietly("wine", "wineboot").status !== 0) {
    throw new Unavailable(`Wine does not start; remove ${WINE.WINEPREFIX} and try again`);
  }
}

/**
 * Runs one of Wine's programs, on our own prefix alone.
 * @param {string} program
 * @param {string[]} words
 */
function quietly(program, ...words) {
  return spawnSync(program, words, { env: { ...process.env, ...WINE }, stdio: "ignore" });
}
