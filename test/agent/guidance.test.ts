import { expect, test } from "vitest";
import { loadSettings } from "../../src/cli/settings/load.ts";
import { resume, run, scriptedModel } from "../../src/index.ts";
import { loadState } from "../../src/journal/journal.ts";
import { guidanceInWords } from "../../src/records/summary.ts";
import { folderWith } from "../support/folders.ts";
import { bench, subtask } from "../support/milepost.ts";

const SMALL = { takesGrammar: true, callsTools: false };
const CAPABLE = { takesGrammar: true, callsTools: true };

/** A model that is out of credit, so each start stops at its first request. That shows which way was taken. */
function watched(info) {
  const workspace = folderWith();
  let offeredTools;
  const model = scriptedModel(({ tools }) => {
    offeredTools = tools.length > 0;
    return { kind: "credit", message: "Out of credit." };
  }, info);
  const state = () => loadState(`${workspace}/.milepost/runs/0001/journal.jsonl`);
  const wayOf = async (started) => {
    expect((await started).outcome).toBe("paused");
    expect(guidanceInWords(state())).toBe(offeredTools ? "calls tools itself" : "guided");
    return offeredTools ? "itself" : "guided";
  };
  return {
    state,
    run: (guided?) => wayOf(run({ goal: "Write a poem about rain to poem.md.", workspace, model, guided })),
    resume: (guided?) => wayOf(resume({ workspace, model, guided })),
  };
}

test.for([
  [SMALL, undefined, "guided"],
  [SMALL, false, "itself"],
  [CAPABLE, undefined, "itself"],
  [CAPABLE, true, "guided"],
])("a model with %o and guided: %s works %s, also when resumed", async ([info, guided, way]) => {
  const job = watched(info);
  expect([await job.run(guided), await job.resume()]).toEqual([way, way]);
});

test("resume can change the choice, and then remembers that", async () => {
  const job = watched(SMALL);
  const ways = [await job.run(), await job.resume(false), await job.resume(), await job.resume(true)];
  expect(ways).toEqual(["guided", "itself", "itself", "guided"]);
});

test("a stored guided: false leaves it to the model", async () => {
  const job = watched(SMALL);
  await job.run();
  expect(job.state().settings.guided).toBe(false);
  expect(job.state().settings).not.toHaveProperty("unguided");
  expect(await job.resume()).toBe("guided");
});

test("a settings file and the variable can turn guidance off", async () => {
  const guidedBy = async (files, env) =>
    (await loadSettings({ workspace: folderWith(files) }, { XDG_CONFIG_HOME: folderWith(), ...env })).settings.guided;
  expect(await guidedBy({}, {})).toBeUndefined();
  expect(await guidedBy({ "milepost.yaml": "guided: false" }, {})).toBe(false);
  expect(await guidedBy({ "milepost.yaml": "guided: true" }, { MILEPOST_GUIDED: "off" })).toBe(false);
});

test("--no-guided overrules the setting, and the banner says which way was taken", async () => {
  const job = await bench({ plan: [subtask("a")], files: { "milepost.yaml": "guided: true" } });
  const { code, stdout, stderr } = await job.run(["--no-guided"]);
  expect(code).toBe(0);
  expect(stdout + stderr).toMatch(/^Model .*, calls tools itself$/m);
  expect(job.journal()[0].settings).toMatchObject({ guided: false, unguided: true, guidedRoles: [] });

  const plain = await bench({ plan: [subtask("a")] });
  await plain.run();
  expect(plain.journal()[0].settings).not.toHaveProperty("unguided");
});
