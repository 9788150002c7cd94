// Renaming a note that many link to, beside durably rewriting the same files.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { median, medianTime, report, timed } from "./measure.mjs";

export async function rename(scene, { note }) {
  const agent = await scene.server();
  await agent.ok("get_links", { path: note, direction: "in" });
  const [values, times] = [{ from: note, to: note.replace(/\.md$/, " renamed.md") }, []];
  let changed;
  while (times.length < 5) {
    await sleep(1000);
    times.push(await timed(async () => ({ changed } = await agent.ok("rename_note", values))));
    await agent.ok("undo");
  }
  await agent.client.close();
  const files = changed.map((name) => scene.file(name)).filter(fs.existsSync);
  const plain = await medianTime(5, () => {
    for (const file of files) {
      fs.writeFileSync(`${file}.new`, fs.readFileSync(file), { flush: true });
      fs.renameSync(`${file}.new`, file);
    }
  });
  report(`durably rewriting ${files.length} files`, plain, "ms");
  report("rename_note", median(times), "ms", ["rewriting", plain]);
}
