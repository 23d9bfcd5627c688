// Writes milepost-slim.tgz: the same files as `npm pack` takes, with a manifest that installs less. It builds in a
// temporary folder, so it works in a fresh clone and never downloads what it leaves out.
import { execSync } from "node:child_process";
import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { slimManifest } from "./slim-manifest.mjs";

const checkout = fileURLToPath(new URL("..", import.meta.url));
const full = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
const slim = slimManifest(full);
const sources = [
  ...full.files.filter((path) => path !== "dist"),
  ...["src", "scripts", "package-lock.json", "tsconfig.json", "tsdown.config.ts", ".gitignore", "LICENSE", "README.md"],
];

const copy = mkdtempSync(join(tmpdir(), "milepost-slim-"));
function npm(command, manifest) {
  writeFileSync(join(copy, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  execSync(`npm ${command} --loglevel=error`, { cwd: copy, stdio: ["ignore", "ignore", "inherit"] });
}

try {
  for (const path of sources) cpSync(join(checkout, path), join(copy, path), { recursive: true });
  npm("install --include=dev --no-audit", { ...slim, peerDependencies: {} });
  // The build holds the full manifest, from which messages take the versions to add.
  npm("run build", full);
  npm("pack", slim);
  copyFileSync(join(copy, `${full.name}-${full.version}.tgz`), join(checkout, "milepost-slim.tgz"));
  console.log("milepost-slim.tgz");
} finally {
  rmSync(copy, { recursive: true, force: true });
}
