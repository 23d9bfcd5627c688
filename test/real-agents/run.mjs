// Installs real agents at pinned versions, and has each do job.mjs in a network namespace that has only loopback.
// Usage: run.mjs [NAME…]. The default is codex and opencode; claude and pi need Node 22.19.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AGENTS } from "./agents.mjs";

const names = process.argv.length > 2 ? process.argv.slice(2) : ["codex", "opencode"];
const unknown = names.find((name) => !AGENTS[name]);
if (unknown) throw new Error(`There is no agent "${unknown}". The agents are ${Object.keys(AGENTS).join(", ")}.`);

const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });
const offline = (...argv) => run("bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent", ...argv);

const folder = join(tmpdir(), `milepost-real-agents-${process.getuid()}`);
mkdirSync(folder, { recursive: true, mode: 0o700 });
const packages = names.flatMap((name) => AGENTS[name].packages);
run("npm", "install", "--prefix", folder, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", ...packages);
// This one script puts the program for this machine in place.
if (names.includes("opencode"))
  offline(
    "--setenv",
    "HOME",
    folder,
    "--unsetenv",
    "XDG_CONFIG_HOME",
    process.execPath,
    join(folder, "node_modules/opencode-ai/postinstall.mjs"),
  );

const job = fileURLToPath(new URL("job.mjs", import.meta.url));
for (const name of names) offline(process.execPath, job, name, join(folder, "node_modules/.bin"));
