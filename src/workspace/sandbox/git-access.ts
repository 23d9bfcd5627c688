/** What git needs to work in the sandbox as it does for the user, without their credentials and hooks. */
import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { digest } from "../../system/hash.ts";
import { askGit, fieldsOf } from "../git/git.ts";
import { type Repository, repositoryOf } from "../git/repository.ts";
import { gitSettings, globalIgnores, isPersonal, isStructural, settingsFile } from "../git/settings.ts";
import { SETTINGS_FILE } from "../guarded.ts";
import { BOOKKEEPING, NOISE } from "../list.ts";
import { isWithin } from "../paths.ts";
import type { Environment } from "../process/run.ts";
import type { Workspace } from "../workspace.ts";
import type { Aids } from "./aids.ts";
import type { Alias } from "./layers.ts";

/** Each becomes a mount. Those nearest the top come first. */
const MAX_HIDDEN = 300;

/** There is no key to sign with. */
const OVERRULED = settingsFile([
  { key: "core.hooksPath", value: "/dev/null" },
  { key: "commit.gpgSign", value: "false" },
  { key: "tag.gpgSign", value: "false" },
]);

export interface GitAccess {
  /** To be written among the aids, by name. */
  files: Record<string, string>;
  env: Environment;
  /** Git's own folders outside the workspace. They are writable, so their settings need guarding. */
  gitDirs: string[];
  readable: string[];
  hidden: string[];
  aliases: Alias[];
  /** The rest of the work tree, which git must not begin to rewrite. */
  beside: string[];
}

function besideOf(folder: string, top: string): string[] {
  if (folder === top) return [];
  const others = readdirSync(dirname(folder)).map((name) => join(dirname(folder), name));
  return [...others.filter((path) => path !== folder), ...besideOf(dirname(folder), top)];
}

/** Git has no need of what it ignores, and that is where a project's keys lie. Installed packages stay. */
function ignoredOutside(root: string, top: string, env: Environment): string[] {
  const listed = askGit(top, env, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const isInstalled = (path: string) => NOISE.includes(basename(path)) && !BOOKKEEPING.includes(basename(path));
  return fieldsOf(listed)
    .map((path) => resolve(top, path))
    .filter((path) => !isWithin(root, path) && !isInstalled(path))
    .sort((a, b) => a.split("/").length - b.split("/").length)
    .slice(0, MAX_HIDDEN);
}

/** Settings in variables outrank the repository's. These hold only in it, and not in one that a test makes. */
function overruling({ gitDir }: Repository, file: string): Environment {
  const pattern = gitDir.replace(/[\\*?[]/g, "\\$&");
  return { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: `includeIf.gitdir:${pattern}.path`, GIT_CONFIG_VALUE_0: file };
}

export function gitAccess({ root, allowRead, allowWrite }: Workspace, env: Environment, aids: Aids): GitAccess {
  const files: GitAccess["files"] = {};
  function aid(text: string): string {
    const name = `git-${digest(text)}`;
    files[name] = text;
    return name;
  }
  const shown = (text: string) => join(aids.shownAs, aid(text));
  const usersOwn = gitSettings(root, env).filter(({ scope }) => scope === "global" || scope === "system");
  // With the placeholder in the list, `git add -A` passes it over.
  const ignores = shown(`${globalIgnores(usersOwn, env)}\n${SETTINGS_FILE}\n`);
  const lowest = settingsFile([
    { key: "include.path", value: "/etc/gitconfig" },
    ...usersOwn.filter(isPersonal),
    { key: "core.excludesFile", value: ignores },
  ]);
  const variables = { GIT_CONFIG_SYSTEM: shown(lowest) };
  const repository = repositoryOf(root, env);
  if (!repository) return { files, env: variables, gitDirs: [], readable: [], hidden: [], aliases: [], beside: [] };

  const { top, commonDir } = repository;
  const isIn = (folders: string[], path: string) => folders.some((folder) => isWithin(folder, path));
  const writable = [root, ...allowWrite];
  const gitDirs = isIn(writable, commonDir) ? [] : [commonDir];
  const isOpened = isIn([...writable, ...allowRead], top);
  // An address or a header in the repository's settings may hold a password.
  const aliases = gitDirs.map((folder) => {
    const target = join(folder, "config");
    const harmless = gitSettings(root, env, ["--file", target, "--includes"]).filter(
      (setting) => isPersonal(setting) || isStructural(setting),
    );
    return { source: join(aids.folder, aid(settingsFile(harmless))), target, writable: false };
  });
  return {
    files,
    env: { ...variables, ...overruling(repository, shown(OVERRULED)) },
    gitDirs,
    readable: isOpened ? [] : [top],
    hidden: isOpened ? [] : ignoredOutside(root, top, env),
    aliases,
    beside: besideOf(root, top).filter((path) => !isIn(writable, path)),
  };
}
