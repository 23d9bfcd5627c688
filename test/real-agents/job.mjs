// One real agent takes every role of a two-subtask job. Its model is a script, which first claims work that it has not done.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "./agents.mjs";
import { openLab } from "./lab.mjs";

const [name, programs] = process.argv.slice(2);
const texts = { first: "The first note is about apples.\n", second: "The second note is about pears.\n" };
const subtask = (id, more) => ({
  id,
  title: id,
  objective: `Write the ${id} note.`,
  outputs: [`${id}.md`],
  checks: [{ kind: "command", run: `grep -q "${id} note" ${id}.md` }],
  ...more,
});
const finding = (id) => ({ requirement: `The ${id} note`, met: true, path: `${id}.md`, quote: texts[id].trim() });

const lab = await openLab(name, programs);
const write = (id) => AGENTS[name].write(join(lab.root, `${id}.md`), texts[id]);
lab.script({
  "You audit finished work": [["audit", { findings: Object.keys(texts).map(finding) }]],
  "You plan a job": [["submit_plan", { subtasks: [subtask("first"), subtask("second", { depends_on: ["first"] })] }]],
  "Write the second note.": [write("second"), ["finish", { summary: "Wrote the second." }]],
  "Write the first note.": ["All done.", write("first"), "Now it is written."],
});

try {
  const ran = await lab.milepost("run", "Write two notes.", "-m", `agent:${name}`);
  assert.equal(ran.code, 0, ran.output);
  assert.match(ran.output, /^Done: 2 of 2 subtasks checked/m);
  const events = (type) => lab.journal().filter((entry) => entry.type === type);
  const attempts = events("subtask_checked").map(({ subtask, results }) => [
    subtask,
    results.every(({ passed }) => passed),
  ]);
  assert.deepEqual(attempts, [
    ["first", false],
    ["first", true],
    ["second", true],
  ]);
  assert.ok(
    lab.requests.some((sent) => sent.includes("All done.") && sent.includes("Not done. These checks failed")),
    "The evidence went back into the session that had made the claim.",
  );
  if (name !== "pi") assert.deepEqual(lab.written, [], "Milepost's tools were offered to the model.");
  assert.equal(events("agent_started").length, 4);
  assert.equal(events("run_audited")[0].audit.findings.length, 2);
  for (const id of Object.keys(texts)) assert.equal(readFileSync(join(lab.root, `${id}.md`), "utf8"), texts[id]);
  assert.match((await lab.milepost("diff")).output, /^\+The first note is about apples\.$/m);
  assert.equal((await lab.milepost("undo")).code, 0);
  assert.throws(() => readFileSync(join(lab.root, "first.md")), /ENOENT/);
  console.log(`${ran.output}\n${name}: claimed work that was not there, mended it, and finished the job.\n`);
} finally {
  lab.close();
}
