import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HELD_OUT } from "./audits/held-out.ts";
import { layOut } from "./audits/trial.ts";
import { TUNING } from "./audits/tuning.ts";
import { runLogged } from "./command.ts";

/** Work of known verdict through the built command: `npm run bench:audits -- tuning|held-out [flags of milepost audit]`. */

const [set = "", ...flags] = process.argv.slice(2);
const cases = { tuning: TUNING, "held-out": HELD_OUT }[set];
if (!cases) throw new Error("Name a set of the cases: tuning or held-out.");

const folder = mkdtempSync(join(tmpdir(), "milepost-audits-"));
const results = cases.map((each) => {
  const root = join(folder, each.id);
  layOut(each, root);
  const { status, stdout, stderr, seconds } = runLogged("audit", each.goal, root, ["--json", ...flags]);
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
