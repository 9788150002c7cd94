// Many HTTP clients that read and write at once, while the owner approves what waits for review.
//
// Each write leaves a mark of its own. An error fails the run, and so does a mark that is lost,
// lands twice, or lands before it is approved.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { BINARY, range } from "../support/scene.mjs";
import { currentMemory, report } from "./measure.mjs";

const CLIENTS = 32;
const MEMORY_READINGS = 4;
const ROUNDS_BETWEEN_MANY_NOTE_CHANGES = 8;
const OWNER_PAUSE_MS = 100;

const SHARED = "Load/Shared";
const REVIEWED = "Load/Reviewed";
const SHARED_NOTES = range(4).map((index) => `${SHARED}/${index}.md`);
const REVIEWED_NOTES = range(10).map((index) => `${REVIEWED}/${index}.md`);

const MARK = /mark-\d+-\d+-\w+/g;
/** What an approval may say of a change that is settled, or that its client has built on since. */
const NO_LONGER_WAITING = /applied already|has added to|not_found/;

export async function load(scene, { note, seconds }) {
  addNotes(scene);
  const server = await scene.listen("--review", REVIEWED);
  const clients = await Promise.all(range(CLIENTS).map((id) => LoadClient.connect(server, id)));
  const owner = new Owner(scene);

  const start = Date.now();
  const deadline = start + seconds * 1000;
  await Promise.all([
    ...clients.map((client) => client.workUntil(deadline, note)),
    owner.approveUntil(deadline, clients),
    watchMemory(server, seconds),
  ]);
  const secondsTaken = (Date.now() - start) / 1000;
  const approvedUnderLoad = owner.approved.size;
  await server.stop();

  await owner.approveTheRest(clients);
  checkMarks(scene, clients);

  const calls = clients.reduce((sum, client) => sum + client.calls, 0);
  report(`calls by ${CLIENTS} clients, no write lost`, calls / secondsTaken, "/s");
  report("approvals meanwhile, each applied once", approvedUnderLoad, "");
}

/** Each client has a line of its own in every note, so that the waiting changes can be merged. */
function addNotes(scene) {
  const lines = range(CLIENTS).map((id) => `${anchorOf(id)}\n\nBelow ${id}.\n\n`);

  for (const name of [...SHARED_NOTES, ...REVIEWED_NOTES]) {
    scene.put(name, `# ${name}\n\n${lines.join("")}`);
  }
}

function anchorOf(id) {
  return `(end of ${id})`;
}

function checkMarks(scene, clients) {
  const written = clients.flatMap((client) => client.written);

  for (const name of [...SHARED_NOTES, ...REVIEWED_NOTES]) {
    const expected = written.filter(({ notes }) => notes.includes(name)).map(({ mark }) => mark);
    const found = scene.text(name).match(MARK) ?? [];
    assert.deepEqual(found.sort(), expected.sort(), name);
  }
}

class LoadClient {
  calls = 0;
  /** Each write's `mark`, and the `notes` that it is for. */
  written = [];
  /** The `op` and `mark` of its newest write under review, which includes any that still waited. */
  waiting;

  constructor(agent, id) {
    this.agent = agent;
    this.id = id;
  }

  /** Under a name of its own, or all clients' waiting changes would become one. */
  static async connect(server, id) {
    const agent = await server.agent(server.token, { "user-agent": `load-${id}` });
    return new LoadClient(agent, id);
  }

  async workUntil(deadline, note) {
    for (let round = 0; Date.now() < deadline; round++) {
      const prefix = `mark-${this.id}-${round}`;
      await this.#call("search_notes", { query: "plugin" });
      await this.#read(note);
      await this.#append(SHARED_NOTES[round % SHARED_NOTES.length], `${prefix}-appended`);

      if ((round + this.id) % ROUNDS_BETWEEN_MANY_NOTE_CHANGES === 0) {
        await this.#changeShared(`${prefix}-shared`);
        await this.#changeReviewed(`${prefix}-reviewed`);
      }
    }
  }

  #call(tool, values) {
    this.calls++;
    return this.agent.ok(tool, values);
  }

  #read(note) {
    this.calls++;
    return this.agent.text(note);
  }

  async #append(path, mark) {
    await this.#call("append_note", { path, content: `${mark}\n` });
    this.written.push({ mark, notes: [path] });
  }

  async #changeShared(mark) {
    const { state } = await this.#markAllIn(SHARED, mark);

    assert.equal(state, undefined);
    this.written.push({ mark, notes: SHARED_NOTES });
  }

  async #changeReviewed(mark) {
    const { op, state } = await this.#markAllIn(REVIEWED, mark);

    assert.equal(state, "waiting");
    this.written.push({ mark, notes: REVIEWED_NOTES });
    this.waiting = { op, mark };
  }

  /** The anchor stays, so a change that was applied twice would leave its mark twice. */
  #markAllIn(folder, mark) {
    const anchor = anchorOf(this.id);
    const where = `path:"${folder}/"`;
    return this.#call("str_replace_note", { where, old: anchor, new: `${mark} ${anchor}` });
  }
}

class Owner {
  approved = new Set();

  constructor(scene) {
    this.scene = scene;
  }

  /** Goes round the clients, more slowly than they write, so that many changes build on others. */
  async approveUntil(deadline, clients) {
    for (let turn = 0; Date.now() < deadline; turn++) {
      await this.#approveNewestOf(clients[turn % clients.length]);
      await sleep(OWNER_PAUSE_MS);
    }
  }

  async approveTheRest(clients) {
    for (const client of clients) {
      await this.#approveNewestOf(client);
      assert.ok(
        !client.waiting || this.approved.has(client.waiting.op),
        "a waiting change was lost",
      );
    }
    assert.match(this.scene.cli("review", "--list").output, /No change is waiting/);
  }

  /** Twice at once, as from two terminals. */
  async #approveNewestOf({ waiting }) {
    if (!waiting || this.approved.has(waiting.op)) {
      return;
    }
    assert.ok(!this.scene.text(REVIEWED_NOTES[0]).includes(waiting.mark), "it did not wait");

    const outcomes = await Promise.all([this.#approve(waiting.op), this.#approve(waiting.op)]);
    assert.ok(outcomes.includes(false), `${waiting.op} was approved twice`);
    if (outcomes.includes(true)) {
      this.approved.add(waiting.op);
    }
  }

  /** Whether this call applied it. */
  async #approve(op) {
    const command = this.scene.spawn(BINARY, ["approve", op]);
    const [status] = await once(command, "close");

    if (status !== 0) {
      assert.match(command.log, NO_LONGER_WAITING);
    }
    return status === 0;
  }
}

async function watchMemory(server, seconds) {
  const pause = seconds / MEMORY_READINGS;

  for (let reading = 1; reading <= MEMORY_READINGS; reading++) {
    await sleep(pause * 1000);
    report(`memory after ${reading * pause} s`, currentMemory(server.pid), "MB");
  }
}
