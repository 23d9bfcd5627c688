import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const manifest = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));

/** The files that `npm pack` takes. It asks about a copy without scripts, since some versions of npm always build. */
function packedFiles(copy) {
  const present = [...manifest.files, "LICENSE", "README.md"].filter((path) => existsSync(join(CHECKOUT, path)));
  for (const path of [...present, ".gitignore"]) cpSync(join(CHECKOUT, path), join(copy, path), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const args = ["pack", "--dry-run", "--json", "--offline", "--no-update-notifier", `--cache=${join(copy, ".cache")}`];
  const listing = JSON.parse(execFileSync("npm", args, { cwd: copy, encoding: "utf8" }));
  return Object.values(listing)[0].files.map(({ path }) => path);
}

export function link(name, modules) {
  mkdirSync(dirname(join(modules, name)), { recursive: true });
  symlinkSync(realpathSync(join(CHECKOUT, "node_modules", name)), join(modules, name));
}

/**
 * Installs the package in a new project below `folder`, without the network: its packed files, with links to its
 * production dependencies and no others. The project itself has only `own`.
 */
export function install(folder, own, { dependencies } = manifest) {
  const [copy, project] = [join(folder, "copy"), join(folder, "project")];
  const home = join(project, "node_modules/milepost");
  for (const path of packedFiles(copy)) cpSync(join(copy, path), join(home, path));
  for (const name of Object.keys(dependencies)) link(name, join(home, "node_modules"));
  for (const name of own) link(name, join(project, "node_modules"));
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  return project;
}
