// Random sequences of every write tool, review and undo, between outside edits.
// `MY_BRIDGE_TEST_SEEDS=500` runs more of them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import {
  linesByPart,
  linesOf,
  queryRows,
  readNotes,
  spoiledLines,
  strayLinks,
} from "./model/reading.mjs";
import { World } from "./model/world.mjs";
import { Scene, random, range } from "./support/scene.mjs";

const SEEDS = Number(process.env.MY_BRIDGE_TEST_SEEDS ?? 8);
const STEPS = 60;
const REFUSAL = /(?:^|: )(?:invalid|conflict|exists|not_found|ambiguous|linked): /m;

/** `items` without one match for each of `others`. */
function without(items, others) {
  const rest = [...items];
  for (const other of others) {
    const index = rest.indexOf(other);
    rest.splice(index, index < 0 ? 0 : 1);
  }
  return rest;
}

/** Asserts that a step did nothing besides what its `leaves` allow and what its `reply` tells. */
function judge(beforeFiles, afterFiles, leaves, reply) {
  const [before, after] = [beforeFiles, afterFiles].map(readNotes);
  const isUndo = leaves.some((leave) => leave.isUndo);

  // Only an undo may leave links and queries behind: those that came after what it takes back.
  const strays = without(strayLinks(after), strayLinks(before));
  const mayRestoreNamesake = isUndo && leaves.some((leave) => leave.deletes);
  if (!mayRestoreNamesake) {
    assert.ok(strays.length <= (isUndo ? (reply.links_broken ?? 0) : 0), `strayed: ${strays}`);
  }
  if (!leaves.some((leave) => leave.changesRows) && !(isUndo && /queries/.test(reply.remarks))) {
    // A newer note may have the tag or key that an undo brings back.
    const [rows, newRows] = [before, after].map(queryRows);
    for (const [id, stamps] of Object.entries(rows)) {
      const kept = newRows[id]?.filter((stamp) => !isUndo || stamps.includes(stamp));
      assert.deepEqual(kept, stamps, `the rows of query ${id}`);
    }
  }
  assert.deepEqual(without(spoiledLines(after), spoiledLines(before)), []);

  const [owned, stillOwned] = [before, after].map((notes) => linesByPart(notes, /^owner-/));
  const [paid, nowPaid] = [before, after].map((notes) => linesByPart(notes, /^Paid: /));
  const deleted = leaves.flatMap((leave) => leave.deletes?.sections ?? []);
  // An undo takes its own headings out of a note that it made, and leaves what was added under them.
  const loose = /stays, with only/.test(reply.remarks)
    ? Object.values(afterFiles).flatMap(linesOf)
    : [];
  for (const part of Object.keys(owned)) {
    const mayGo =
      deleted.some(({ stamp }) => stamp === part) ||
      (isUndo && owned[part].every((line) => loose.includes(line)));
    if (part in stillOwned || !mayGo) {
      assert.deepEqual(stillOwned[part], owned[part], `the owner's lines in ${part}`);
    }
    if (part in nowPaid && !leaves.some((leave) => leave.pays === part)) {
      assert.deepEqual(nowPaid[part], paid[part], `the payment in ${part}`);
    }
  }
}

/** Asserts that the lines which a dry run's diff adds and removes are those that came and went. */
function assertDiffIsResult(diff, before, after) {
  const marked = (mark) => {
    const lines = linesOf(diff.replace(/^(?:---|\+\+\+) \S.*\n/gm, ""));
    return lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1));
  };
  const stamped = (lines) => lines.filter((line) => /(?:note|part|owner)-|Paid|LIST/.test(line));
  const all = (files) => stamped(Object.values(files).flatMap(linesOf));

  const expected = without([...all(before), ...stamped(marked("+"))], stamped(marked("-")));
  assert.deepEqual(all(after).sort(), expected.sort());
}

function describeChanges(before, after) {
  const paths = Object.keys({ ...before, ...after });
  const describe = (file) =>
    before[file] === after[file] ? file : `${file}: ${JSON.stringify([before[file], after[file]])}`;
  return paths.map(describe).join("\n");
}

class Run {
  /** What each operation may do, by its id. */
  leaves = new Map();
  waiting = [];
  done = [];
  landed = new Set();

  constructor(scene, world, agents) {
    Object.assign(this, { scene, world, agents });
  }

  step() {
    this.world.see(this.scene.files());
    const steps = [this.write, this.write, this.write, this.editOutside, this.approve, this.undo];
    return this.world.pick(steps).call(this);
  }

  /** Gives the reply, or nothing if the call was refused and changed nothing. */
  async try(agent, tool, values) {
    this.last = JSON.stringify([tool, values]);
    const { isError, content } = await agent.call(tool, values);
    this.last += ` gave ${content[0].text}`;
    if (!isError) {
      return JSON.parse(content.at(-1).text);
    }

    assert.match(content[0].text, REFUSAL);
    assert.deepEqual(this.scene.files(), this.world.files);
    return undefined;
  }

  async write() {
    const { tool, values, leave } = this.world.call();
    const agent = this.world.pick(this.agents);
    const preview = await this.try(agent, tool, { ...values, dry_run: true });
    assert.deepEqual(this.scene.files(), this.world.files);

    const reply = await this.try(agent, tool, values);
    for (const field of ["changed", "broken", "unresolved", "links_rewritten"]) {
      assert.deepEqual(reply?.[field], preview?.[field], `${field} differs from the dry run`);
    }
    if (!reply?.op) {
      return;
    }

    const included = this.waiting.filter((op) => String(reply.remarks).includes(op));
    this.leaves.set(reply.op, [leave, ...included.flatMap((op) => this.leaves.get(op))]);
    if (reply.state === "waiting") {
      this.waiting = [...without(this.waiting, included), reply.op];
      assert.deepEqual(this.scene.files(), this.world.files);
      return;
    }

    judge(this.world.files, this.scene.files(), [leave], reply);
    assertDiffIsResult(preview.diff, this.world.files, this.scene.files());
    this.done.push(reply.op);
    this.landed.add(tool);
  }

  editOutside() {
    const [file, text] = this.world.outsideEdit();
    this.scene.put(file, text);

    // A file that has only just changed would be waited for.
    const aWhileAgo = Date.now() / 1000 - 60;
    fs.utimesSync(this.scene.file(file), aWhileAgo, aWhileAgo);
  }

  approve() {
    const op = this.world.pick(this.waiting);
    if (!op) {
      return;
    }
    this.waiting = without(this.waiting, [op]);

    const { status, output } = this.scene.cli("approve", op);
    this.last = `approve ${op} gave ${output}`;
    if (status !== 0) {
      assert.deepEqual(this.scene.files(), this.world.files);
      assert.equal(this.scene.cli("reject", op).status, 0);
      return;
    }

    judge(this.world.files, this.scene.files(), this.leaves.get(op), {});
    this.done.push(op);
    this.landed.add("approve");
  }

  async undo() {
    const op = this.world.pick(this.done.slice(-3));
    const reply = op && (await this.try(this.agents[0], "undo", { op }));
    if (!reply) {
      return;
    }

    judge(this.world.files, this.scene.files(), [...this.leaves.get(op), { isUndo: true }], reply);
    this.done = without(this.done, [op]);
    this.landed.add("undo");
  }
}

test("no sequence of writes strays a link, empties a query or moves an owner's line", async (t) => {
  const landed = [];

  for (const seed of range(SEEDS)) {
    await t.test(`seed ${seed}`, async (t) => {
      const world = new World(random(Math.imul(seed + 1, 2654435761)));
      const scene = await Scene.of(t, world.startingFiles());
      const direct = await scene.server();
      const reviewed = await scene.serverFor("reviewed", "--review", "**");
      const run = new Run(scene, world, [direct, direct, reviewed]);

      for (const step of range(STEPS)) {
        try {
          await run.step();
        } catch (failure) {
          t.diagnostic(`step ${step}: ${run.last}\n${describeChanges(world.files, scene.files())}`);
          throw failure;
        }
      }
      landed.push(...run.landed);
    });
  }

  // A run in which all is refused would prove nothing.
  const tools = `append_note approve create_note delete_note edit_canvas edit_section prepend_note
    rename_note rename_tag set_frontmatter str_replace_note transaction undo update_task`;
  assert.deepEqual([...new Set(landed)].sort(), tools.split(/\s+/));
});
