// What Codex does when its user answers "Trust all and continue", which it asks only in a terminal.
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

export async function trustCodexHooks(scene, home) {
  const words = ["-i", `PATH=${process.env.PATH}`, `HOME=${home}`, "codex", "app-server"];
  const server = scene.spawn("env", words, { cwd: home });
  for (const request of [
    { id: 1, method: "initialize", params: { clientInfo: { name: "tests", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: {} },
  ]) {
    server.stdin.write(`${JSON.stringify(request)}\n`);
  }

  for await (const line of readline.createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 2) {
      const config = path.join(home, ".codex/config.toml");
      for (const { key, currentHash } of result.data[0].hooks) {
        const [entry, content] = currentHash.split("/");
        const hashes = `trusted_hash = "${entry}"\ntrusted_content_hash = "${content}"`;
        const table = `\n[hooks.state."${key}"]\n${hashes}\n`;
        fs.appendFileSync(config, table);
      }
      server.stdin.end();
    }
  }
}
