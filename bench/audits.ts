import { spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/eval/package.ts";
import { HELD_OUT } from "./audits/held-out.ts";
import { layOut } from "./audits/trial.ts";
import { TUNING } from "./audits/tuning.ts";

/** Work of known verdict through the built command: `npm run bench:audits -- tuning|held-out [flags of milepost audit]`. */

const [set = "", ...flags] = process.argv.slice(2);
const cases = { tuning: TUNING, "held-out": HELD_OUT }[set];
if (!cases) throw new Error("Name a set of the cases: tuning or held-out.");

const folder = mkdtempSync(join(tmpdir(), "milepost-audits-"));
const results = cases.map((each) => {
  const root = join(folder, each.id);
  layOut(each, root);
  const started = performance.now();
  const args = [packagePath("dist/milepost.js"), "audit", each.goal, "-w", root, "--seed", "1", "--json", ...flags];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const seconds = Math.round((performance.now() - started) / 1000);
  writeFileSync(`${root}.log`, stdout + stderr);
  if (status !== 0 && status !== 1) throw new Error(`Milepost could not audit ${each.id}:\n${stderr}`);
  const [isRight, audit] = [each.fault === undefined, String(JSON.parse(stdout).audit)];
  console.log(
    `${isRight ? "right" : "wrong"}  ${audit.padEnd(6)}  ${each.kind.padEnd(6)}  ${String(seconds).padStart(4)} s  ${each.id}`,
  );
  return { isRight, audit };
});
for (const isRight of [false, true]) {
  const own = results.filter((result) => result.isRight === isRight);
  const counts = ["passed", "failed", "none"].map(
    (audit) => `${audit}: ${own.filter((result) => result.audit === audit).length}`,
  );
  console.log(`Of ${own.length} ${isRight ? "right" : "wrong"} workspaces, ${counts.join(", ")}.`);
}
console.log(`The workspaces and logs are in ${folder}.`);
