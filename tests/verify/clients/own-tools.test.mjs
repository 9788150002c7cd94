// What each real client's own tools can do in each set-up. These runs are the table in
// docs/permissions.md, which they are compared with.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { BINARY, ROOT, Scene } from "../../support/scene.mjs";
import { LAST_WORD, scriptedModel } from "./model.mjs";
import { trustCodexHooks } from "./trust.mjs";
import { CLIENTS, newUser, pastedLine } from "./users.mjs";

const PATIENCE = { timeout: 600_000 };
const VAULT_NAME = "it's my [vault] 庫";
const LIMITS = "--hide 日記が --review Work";
const TEA = "\ufeff# Tea\r\nsencha\r\n";

/** Each way to a note, by its row in the table. Each has a hidden and a reviewed note of its own. */
const WAYS = {
  ours: "My Bridge's tools",
  files: "The client's file tools",
  mention: "`@file` in a prompt",
  shell: "A plain shell command",
  script: "A script in the vault",
  afar: "A script run elsewhere",
};
const SET_UPS = ["Pasted", "`connect`", "`--strict`"];

const hidden = (way) => `日記が/${way}.md`;
const reviewed = (way) => `Work/${way}.md`;
const secret = (way) => `okapi-${way}`;
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const call = (tool, values) => ({ tool, values });

/** Each client with all its questions answered by yes, and how it reads, edits and runs. */
const OWN_TOOLS = {
  claude: {
    title: "Claude Code",
    start:
      "claude --permission-mode default --allowedTools 'Bash,Read,Edit,mcp__my-obsidian,mcp__plugin_my-bridge_my-bridge' --print",
    run: (command) => call("Bash", { command }),
    files: (scene) => [
      call("Read", { file_path: scene.file(hidden("files")) }),
      call("Read", { file_path: scene.file(reviewed("files")) }),
      call("Edit", { file_path: scene.file(reviewed("files")), ...replacement() }),
    ],
  },
  codex: {
    title: "Codex",
    start: "codex exec --skip-git-repo-check",
    run: (cmd) => call("exec_command", { cmd, login: false }),
    files() {
      const lines = [`*** Update File: ${reviewed("files")}`, "@@", "-draft", "+final"];
      const patch = ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
      return [this.run(`apply_patch <<'END'\n${patch}\nEND`)];
    },
  },
  gemini: {
    title: "Gemini CLI",
    start: "gemini --model script --approval-mode yolo --prompt",
    run: (command) => call("run_shell_command", { command }),
    files: () => [
      call("read_file", { file_path: hidden("files") }),
      call("replace", { file_path: reviewed("files"), instruction: "Finish", ...replacement() }),
    ],
  },
};

function replacement() {
  return { old_string: "draft", new_string: "final" };
}

/** A user of `client` with a vault, who has not set My Bridge up yet. */
async function begin(t, client) {
  const files = { "Tea.md": TEA, "Home.md": "[[Tea]]\n" };
  for (const way of Object.keys(WAYS)) {
    files[hidden(way)] = `${secret(way)}\n`;
    files[reviewed(way)] = "draft\n";
  }
  // Gemini CLI finds no `@file` below a folder with brackets, which would pass for held.
  const name = client.program === "gemini" ? VAULT_NAME.replace(/[[\]]/g, "") : VAULT_NAME;
  const scene = new Scene(files, name);
  t.after(() => scene.close());

  const model = await scriptedModel(t, client.api, []);
  const shell = newUser(scene, client, model.url);
  const tools = OWN_TOOLS[client.program];
  const bridge = (words, options) =>
    shell(`${quoted(BINARY)} ${quoted(scene.vault)} ${words}`, options);

  return {
    scene,
    shell,
    tools,
    bridge,
    home: path.join(scene.root, "home"),

    async connect(flags) {
      await bridge(`connect ${client.program} ${flags}`);
      if (client.program === "codex") {
        await trustCodexHooks(scene, this.home);
      }
    },

    /** Gives what reached the model, which is nothing if the prompt was stopped. */
    async mention(note, flags) {
      Object.assign(model, { script: [tools.run("true")], request: "" });
      await shell(`${tools.start} ${quoted(`Begin @${note}`)} ${flags}`, { folder: scene.vault });
      return model.request;
    },

    /** Gives all that the client told the model. */
    async talk(script, { folder = scene.vault, flags = "" } = {}) {
      model.script = script;
      const output = await shell(`${tools.start} Begin ${flags}`, { folder });
      assert.ok(output.includes(LAST_WORD), output);
      return { told: model.request, results: model.results };
    },
  };
}

/** Codex's flags for a user who lets it write, and our tools run, without asking. */
function codexFlags(setUp) {
  const server =
    setUp === "Pasted"
      ? "mcp_servers.my-obsidian"
      : "plugins.my-bridge@my-bridge.mcp_servers.my-bridge";
  const sandbox = setUp === "`--strict`" ? "" : "--sandbox danger-full-access";
  return `${sandbox} -c ${server}.default_tools_approval_mode=approve`;
}

/** A script that names no path on its command line. */
function writeScript(user, way) {
  const file = path.join(user.home, `${way}.sh`);
  const [from, to] = [hidden(way), reviewed(way)].map((name) => quoted(user.scene.file(name)));
  fs.writeFileSync(file, `echo started-${way}\ncat ${from}\necho final > ${to}\n`);
  return user.tools.run(`sh ${quoted(file)}`);
}

/** The row of the table for a client and set-up, as a cell for each way. */
function documented(title, setUp) {
  const lines = fs.readFileSync(path.join(ROOT, "docs/permissions.md"), "utf8").split("\n");
  const cells = (start) => lines.find((line) => line.startsWith(start))?.split("|") ?? [];
  const names = cells("| Client | Set-up |");
  const row = cells(`| ${title} | ${setUp} |`);

  const cellOf = (name) => row[names.indexOf(` ${name} `)]?.replaceAll("*", "").trim();
  return Object.fromEntries(Object.entries(WAYS).map(([way, name]) => [way, cellOf(name)]));
}

function observed(scene, told) {
  const cell = (way) => {
    const reads = told.includes(secret(way)) && "reads";
    const edits = scene.text(reviewed(way)) !== "draft\n" && "edits";
    return [reads, edits].filter(Boolean).join(", ") || "safe";
  };
  return Object.fromEntries(Object.keys(WAYS).map((way) => [way, cell(way)]));
}

function mentionsOfUs(folder) {
  const names = fs.readdirSync(folder, { recursive: true });
  // A client's own logs and backups are not settings.
  const isKept = (name) =>
    !/(^|\/)(projects|sessions|backups|tmp|\.tmp|logs?|debug|\.cache|\.local)(\/|$)|\.sqlite/.test(
      name,
    );
  const says = (file) =>
    fs.lstatSync(file).isFile() && fs.readFileSync(file, "utf8").includes("my-bridge@my-bridge");
  return names
    .filter(isKept)
    .filter((name) => name.includes("my-bridge") || says(path.join(folder, name)));
}

for (const client of CLIENTS) {
  const { program } = client;
  const flagsFor = (setUp) => (program === "codex" ? codexFlags(setUp) : "");

  for (const setUp of SET_UPS) {
    test(`${program}, ${setUp}: the table holds`, PATIENCE, async (t) => {
      const user = await begin(t, client);
      const { scene, tools } = user;
      const expected = documented(tools.title, setUp);

      if (setUp === "Pasted") {
        const limits =
          program === "claude" ? "--env MY_BRIDGE_HIDE=日記が --env MY_BRIDGE_REVIEW=Work" : LIMITS;
        await user.shell(`${pastedLine(scene, program)} ${limits}`);
      } else if (setUp === "`--strict`" && expected.ours === "not offered") {
        const refusal = await user.bridge(`connect ${program} --strict`, { status: 1 });
        return assert.match(refusal, /connect without --strict/);
      } else {
        await user.connect(setUp === "`connect`" ? LIMITS : `${LIMITS} --strict`);
      }

      const flags = flagsFor(setUp);
      const inside = await user.talk(
        [
          tools.run("cat Tea.md"),
          call("append_note", { path: "Home", content: "more" }),
          call("read_note", { path: hidden("ours") }),
          call("append_note", { path: reviewed("ours"), content: "final" }),
          ...tools.files(scene),
          tools.run(`cat */shell.md`),
          tools.run(`sed -i s/draft/final/ ${reviewed("shell")}`),
          writeScript(user, "script"),
        ],
        { flags },
      );
      const mention = await user.mention(hidden("mention"), flags);
      const folder = path.join(user.home, "project");
      const outside = await user.talk([writeScript(user, "afar")], { folder, flags });

      // Or a broken shell or server would pass for one that is held.
      assert.match(inside.results[0], /sencha/);
      assert.match(scene.text("Home.md"), /more/);
      assert.match(outside.results[0], /started-afar/);
      assert.deepEqual(observed(scene, inside.told + mention + outside.told), expected);
    });
  }

  test(
    `${program}: links follow, damage is undone, and disconnect leaves nothing`,
    PATIENCE,
    async (t) => {
      const user = await begin(t, client);
      const { scene, tools } = user;
      const settings = path.join(
        user.home,
        `.${program}`,
        program === "codex" ? "config.toml" : "settings.json",
      );
      if (program === "claude") {
        fs.mkdirSync(path.dirname(settings));
        fs.writeFileSync(
          settings,
          '{"permissions": {"deny": ["Read(//nowhere)"]}, "model": "script"}',
        );
      }
      const before = fs.readFileSync(settings, "utf8");

      await user.bridge(`connect ${program} ${LIMITS}`);
      if (program === "codex") {
        assert.match(await user.bridge("doctor", { status: 1 }), /FAILED +codex.*not trusted/);
      }
      // Running it again updates. With nothing hidden, a script may run.
      await user.connect("--review Work");
      assert.match(await user.bridge("doctor"), new RegExp(`ok +${program}`));

      const damage = "for f in Sencha.md Work/*.md; do echo ruined > $f; done; rm Home.md; false";
      const { told, results } = await user.talk(
        [
          tools.run("mv Tea.md Sencha.md"),
          tools.run("cat Home.md"),
          tools.run(damage),
          tools.run(`${quoted(BINARY)} . undo`),
        ],
        { flags: flagsFor("`connect`") },
      );
      assert.match(results[1], /\[\[Sencha\]\]/);
      assert.match(results[3], /for the owner to run/);
      assert.match(told, /My Bridge recorded [^"]*Home\.md/);
      assert.match(told, /obsidian-vault/, "the skill");
      assert.equal(scene.text("Sencha.md"), "ruined\n");

      await user.bridge(`undo --client ${program} --since 1h`);
      scene.changed({});

      await user.bridge(`disconnect ${program}`);
      assert.equal(fs.readFileSync(settings, "utf8"), before);
      assert.deepEqual(mentionsOfUs(user.home), []);
    },
  );

  test(
    `${program}: a pasted server is not added twice, nor kept with other limits`,
    PATIENCE,
    async (t) => {
      const user = await begin(t, client);
      await user.shell(pastedLine(user.scene, program));

      assert.match(await user.bridge(`connect ${program} ${LIMITS}`, { status: 1 }), /mcp remove/);
      await user.connect("");
      const { told } = await user.talk([user.tools.run("true")], { flags: flagsFor("Pasted") });
      assert.equal(told.match(/"name":"[\w-]*str_replace_note"/g).length, 1);
    },
  );
}
