import fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rollBackOpenWrites, toolContext } from "../../src/agent/tool-context.ts";
import { ChangeTracker } from "../../src/changes/tracker.ts";
import { UsageError } from "../../src/errors.ts";
import { createJournal, loadState, reopenJournal } from "../../src/journal/journal.ts";
import { isUndone } from "../../src/journal/queries.ts";
import { stateFolder } from "../../src/journal/state-folder.ts";
import { undo } from "../../src/runs/index.ts";
import { DEFAULTS } from "../../src/settings/stored.ts";
import { openVersions } from "../../src/workspace/versions.ts";
import { EXHAUSTIVE } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { SEEDED, specOf } from "../support/plans.ts";
import { workspaceAt } from "../support/workspace.ts";
import { pictureOf } from "./support.ts";

const PATHS = ["a", "b", "d/c", "d/e/f"];
const conversation = "work/a/1";

const edit = fc.record({
  path: fc.constantFrom(...PATHS),
  how: fc.constantFrom("append", "append", "replace", "delete", "chmod"),
});
const edits = fc.array(edit, { minLength: 1, maxLength: 2 });
const killed = fc.constantFrom(false, false, true);
const action = fc.oneof(
  { weight: 3, arbitrary: fc.record({ by: fc.constant("user"), edit }) },
  { weight: 3, arbitrary: fc.record({ by: fc.constant("tool"), edit, killed }) },
  { weight: 3, arbitrary: fc.record({ by: fc.constant("command"), edits, beside: fc.option(edit), killed }) },
  { weight: 2, arbitrary: fc.record({ by: fc.constantFrom("undo", "undo", "redo", "force") }) },
);

/**
 * A workspace with a real journal, tracker, store and undo. A command is a function that edits files, and a kill drops
 * all that is in memory in the middle of a call. Every line that anybody writes is unique, and says whose it is.
 */
class World {
  root = folderWith({ a: "user 0\n", "d/c": "user 00\n" });
  folder = stateFolder(this.root);
  workspace = workspaceAt(this.root);
  path = this.folder.journalOf("0001");
  /** The user's lines that the user has not removed. */
  owed = new Set(["user 0", "user 00"]);
  count = 0;
  live;
  isCutShort = false;

  constructor() {
    const plan = { requirements: [], subtasks: [specOf("a")], report: [] };
    const settings = { ...DEFAULTS, model: "m", records: null };
    const start = { type: "run_started", format: 1, goal: "g", settings, checks: [], rounds: [], inputs: [], plan };
    const journal = createJournal(this.path, start);
    journal.append({ type: "conversation_opened", conversation, role: "worker", subtask: "a", brief: "", heard: 0 });
    journal.close();
  }

  read = (path) => (fs.existsSync(join(this.root, path)) ? fs.readFileSync(join(this.root, path), "utf8") : "");
  lines = () => PATHS.flatMap((path) => this.read(path).split("\n").filter(Boolean));
  textAfter = ({ path, how }, who) => `${how === "append" ? this.read(path) : ""}${who} ${++this.count}\n`;

  apply(edit, who) {
    const file = join(this.root, edit.path);
    if (edit.how === "delete") return fs.rmSync(file, { force: true });
    if (edit.how === "chmod") return fs.existsSync(file) && fs.chmodSync(file, fs.statSync(file).mode ^ 0o100);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, this.textAfter(edit, who));
  }

  user(edit) {
    const before = this.lines();
    this.apply(edit, "user");
    const after = this.lines();
    for (const line of before) if (!after.includes(line)) this.owed.delete(line);
    for (const line of after) if (line.startsWith("user")) this.owed.add(line);
  }

  async resumed() {
    if (this.live) return this.live;
    const [journal, versions] = [reopenJournal(this.path), openVersions(this.folder.versions)];
    const { workspace } = this;
    const tracker = new ChangeTracker({ journal, versions, workspace, run: "0001", dir: this.folder.inventory });
    journal.append({ type: "run_resumed", settings: journal.state.settings });
    tracker.recover();
    this.isCutShort = false;
    await rollBackOpenWrites(journal.state, workspace, versions);
    this.live = { journal, versions, tracker };
    this.finishCall();
    return this.live;
  }

  finishCall = () => this.live.journal.append({ type: "call_finished", conversation, call: "c", result: {} });

  kill() {
    for (const part of Object.values(this.live ?? {})) part.close();
    this.live = undefined;
  }

  async tool(edit, killed) {
    const parts = await this.resumed();
    const call = { conversation: parts.journal.state.conversations.get(conversation), callId: "c", model: {} };
    const { writeFile } = toolContext(parts, { workspace: this.workspace }, call);
    writeFile(this.workspace.resolve(edit.path, "write"), Buffer.from(this.textAfter(edit, "run")));
    killed ? this.kill() : this.finishCall();
  }

  async command({ edits, beside, killed }) {
    const { tracker } = await this.resumed();
    await new Promise((resolve, reject) => {
      const command = async () => {
        for (const edit of edits) this.apply(edit, "run");
        if (beside) await this.tool(beside, false);
        this.isCutShort = killed;
        if (killed) await new Promise(() => resolve(this.kill()));
      };
      tracker.watching({ subtask: "a" }, command).then(resolve, reject);
    });
  }

  async undo(options) {
    this.kill();
    this.isCutShort &&= options.dryRun;
    return undo({ workspace: this.root }, options).catch((error) =>
      error instanceof UsageError && options.redo ? undefined : Promise.reject(error),
    );
  }

  /** Every line in the workspace, set aside by an undo, or saved as a version that the journal names. */
  recoverable() {
    const { undone } = this.folder;
    const aside = fs.existsSync(undone)
      ? Object.values(pictureOf(undone)).map((text) => text.replace(/^\d+ /, ""))
      : [];
    const versions = openVersions(this.folder.versions);
    // Until the next command looks, only the inventory names what a killed one replaced.
    const sources = [this.path, ...(this.isCutShort ? [join(this.folder.inventory, "log.jsonl")] : [])];
    const text = sources.map((path) => fs.readFileSync(path, "utf8")).join("");
    const hashes = text.match(/(?<="(before|hash)":")[0-9a-f]{64}/g) ?? [];
    return [
      ...this.lines(),
      ...[...aside, ...hashes.filter((hash) => versions.has(hash)).map((hash) => `${versions.load(hash)}`)]
        .join("\n")
        .split("\n"),
    ];
  }
}

const usersOf = (lines) => lines.filter((line) => line.startsWith("user"));

/** Undo removes no line of the user's, says beforehand what it will do, and names each file that it leaves. */
async function checkedUndo(world) {
  const [lines, picture] = [world.lines(), pictureOf(world.root)];
  const dry = await world.undo({ dryRun: true });
  expect(pictureOf(world.root)).toEqual(picture);
  const { steps, left } = await world.undo({});
  const pathsOf = (list) => list.map(({ path }) => path).sort();
  expect([pathsOf(steps), pathsOf(left)]).toEqual([pathsOf(dry.steps), pathsOf(dry.left)]);
  expect(world.lines()).toEqual(expect.arrayContaining(usersOf(lines)));
  expect(pathsOf(left)).toEqual(expect.arrayContaining(PATHS.filter((path) => world.read(path).includes("run"))));
  return { steps, left, picture };
}

async function act(world, { by, ...action }) {
  if (by === "user") return world.user(action.edit);
  if (by === "undo") return checkedUndo(world);
  if (by === "force" || by === "redo") return world.undo({ [by]: true });
  // As with the command, a run that has been undone cannot go on.
  if (isUndone(world.live?.journal.state ?? loadState(world.path))) return;
  return by === "tool" ? world.tool(action.edit, action.killed) : world.command(action);
}

test("however the run's edits, the user's, kills, resumes and undos interleave, no byte of the user's is lost", async () => {
  const property = fc.asyncProperty(fc.array(action, { minLength: 2, maxLength: 12, size: "max" }), async (actions) => {
    const world = new World();
    const original = pictureOf(world.root);
    try {
      for (const each of actions) {
        await act(world, each);
        expect(world.recoverable()).toEqual(expect.arrayContaining([...world.owed]));
      }
      const { steps, left, picture } = await checkedUndo(world);
      if (left.length === 0 && actions.every(({ by }) => by !== "user"))
        expect(pictureOf(world.root)).toEqual(original);
      if (actions.every(({ by, killed }) => by !== "user" && !killed)) expect(left).toEqual([]);
      if (steps.length > 0) await world.undo({ redo: true });
      expect(pictureOf(world.root)).toEqual(picture);
    } finally {
      world.kill();
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: EXHAUSTIVE ? 400 : 30 });
}, 900_000);
