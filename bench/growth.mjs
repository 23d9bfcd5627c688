// How cost grows with the size of a job. Each case runs the built library in a process of its own, with a scripted
// model, so it measures the engine alone. Name cases as arguments to run only those.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const call = (name, input) => ({ name, arguments: input });
const finish = call("finish", { summary: "Written, as the goal asked. ".repeat(10) });
const subtask = (id, more) => ({ id, title: id, objective: `Write ${id}.`, outputs: [`out/${id}.md`], ...more });
const planOf = (count, more) => ({
  subtasks: Array.from({ length: count }, (_, n) => subtask(`s${n}`, more?.(`s${n}`))),
});
const byTool = ({ subtask: id }) => [call("write_file", { path: `out/${id}.md`, content: `Of ${id}.\n` }), finish];
const byCommand = ({ subtask: id }) => [
  call("shell", { command: `mkdir -p out; echo Of ${id}. > out/${id}.md` }),
  finish,
];
const checked = (id) => ({ checks: [{ kind: "command", run: `test -s out/${id}.md` }] });

function writeCsv(root, megabytes) {
  const rows = Array.from({ length: 25_000 }, (_, n) => `Item ${n},2026-01-01,North,${n % 997}.50,ok\n`).join("");
  fs.writeFileSync(join(root, "a.csv"), "name,date,region,amount,state\n");
  while (fs.statSync(join(root, "a.csv")).size < megabytes * 1e6) fs.appendFileSync(join(root, "a.csv"), rows);
}

function writeFiles(root, count) {
  for (let n = 0; n < count; n++) {
    if (n % 100 === 0) fs.mkdirSync(join(root, `d${n / 100}`));
    fs.writeFileSync(join(root, `d${Math.floor(n / 100)}/${n}.txt`), `${n} `.repeat(1000).slice(0, 2000));
  }
}

const csv = (megabytes) => ({
  prepare: (root) => writeCsv(root, megabytes),
  plan: planOf(1, () => ({ checks: [{ kind: "csv", path: "a.csv", columns: ["amount"] }] })),
});
const commands = (count, prepare) => ({ prepare, plan: planOf(count, checked), worker: byCommand });

const CASES = {
  "csv-9MB": csv(9),
  "csv-90MB": csv(90),
  "subtasks-100": { plan: planOf(100) },
  "subtasks-1000": { plan: planOf(1000) },
  "rounds-10": { plan: planOf(1), rounds: 10 },
  "rounds-100": { plan: planOf(1), rounds: 100 },
  "commands-200": commands(200),
  "commands-200-in-git": commands(200, (cwd) => execFileSync("git", ["init", "-q"], { cwd })),
  "files-20000-subtasks-1": commands(1, (root) => writeFiles(root, 20_000)),
  "files-20000-subtasks-50": commands(50, (root) => writeFiles(root, 20_000)),
};

async function runCase({ plan, worker = byTool, rounds }, workspace) {
  const { run, scriptedModel } = await import("../dist/index.js");
  const options = { workspace, plan, model: scriptedModel(worker), audit: false, session: rounds && "s", parallel: 4 };
  for (let round = 0; round < (rounds ?? 1); round++) {
    const { outcome, reason } = await run({ ...options, goal: `Round ${round}. ${"Do the job. ".repeat(80)}` });
    if (outcome !== "done") throw new Error(reason);
  }
  console.log(process.resourceUsage().maxRSS);
}

function bytesIn(folder) {
  const sizes = fs.readdirSync(folder, { recursive: true }).map((path) => fs.lstatSync(join(folder, path)));
  return sizes.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
}

/** The shell's `times` counts the processes that the run started too. */
function measure(name) {
  const root = fs.mkdtempSync(join(tmpdir(), "milepost-growth-"));
  try {
    CASES[name].prepare?.(root);
    const argv = ["-c", '"$@" && times', "sh", process.execPath, import.meta.filename, "--case", name, root];
    const { stdout, status } = spawnSync("/bin/sh", argv, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
    if (status !== 0) throw new Error(`${name} failed.`);
    const seconds = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + m * 60 + Number(s), 0);
    const [memory, state] = [Number.parseInt(stdout, 10) / 1000, bytesIn(join(root, ".milepost")) / 1e6];
    console.log(`| ${name} | ${seconds.toFixed(1)} s | ${memory.toFixed(0)} MB | ${state.toFixed(2)} MB |`);
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

const args = process.argv.slice(2);
if (args[0] === "--case") await runCase(CASES[args[1]], args[2]);
else {
  console.log("| Case | CPU time | Peak memory | State folder |\n|---|---|---|---|");
  for (const name of args.length > 0 ? args : Object.keys(CASES)) measure(name);
}
