// Date formats, against the library that Obsidian uses.
import assert from "node:assert/strict";
import { test } from "node:test";

import moment from "moment/min/moment-with-locales.js";

import { Scene } from "./support/scene.mjs";

const FORMATS = [
  ..."YYYY YY Y Q Qo M Mo MM MMM MMMM D Do DD DDD DDDo DDDD d do dd ddd dddd e E w wo ww W Wo WW gg gggg GG GGGG L LL l ll".split(" "),
  ...["gggg-[W]ww", "GGGG-[W]WW-E", "YYYY年M月D日(ddd)", "YYYYMMDD", "[Daily]/YYYY/MM-MMMM/YYYY-MM-DD-dddd", "\\Y YYYY"],
];

for (const locale of ["en", "en-gb", "ja"]) {
  test(`templates agree with moment across year ends (${locale})`, async (t) => {
    const template = FORMATS.map((format) => `{{date:${format}}}`).join("\n");
    const scene = await Scene.of(t, { ".obsidian/daily-notes.json": { template: "T" }, "T.md": template });
    // Fourteen years in a row start on every weekday.
    const days = Array.from({ length: 14 }, (_, year) => [-4, -3, -2, -1, 0, 1, 2, 3, 6, 42, 59, 202].map((day) => moment([2019 + year]).add(day, "days"))).flat();
    const name = (day) => day.format("YYYY-MM-DD");
    const operations = days.map((day) => ({ tool: "create_note", path: `daily:${name(day)}` }));
    await (await scene.server("--locale", locale)).ok("transaction", { operations });
    const labelled = (values) => Object.fromEntries(FORMATS.map((format, index) => [format, values[index]]));
    for (const day of days) {
      assert.deepEqual(labelled(scene.text(`${name(day)}.md`).split("\n")), labelled(FORMATS.map((format) => day.clone().locale(locale).format(format))));
    }
  });
}
