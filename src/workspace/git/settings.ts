/** Those of the user's git settings that commands get. None of them is a credential or names a program. */
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isFile } from "../../system/files.ts";
import type { Environment } from "../process/run.ts";
import { askGit, fieldsOf } from "./git.ts";

const PERSONAL =
  /^((user|author|committer)\.(name|email)|core\.(autocrlf|eol|quotepath)|init\.defaultbranch|merge\.conflictstyle|pull\.(rebase|ff)|safe\.directory)$/;
/** What a repository cannot be read rightly without. */
const STRUCTURAL =
  /^(core\.(repositoryformatversion|filemode|bare|worktree|logallrefupdates|ignorecase|precomposeunicode|symlinks|sparsecheckout(cone)?)|extensions\.\w+|remote\..+\.(fetch|promisor)|branch\..+\.merge|submodule\..+\.active)$/;

interface GitSetting {
  scope?: string;
  key: string;
  value: string;
}

/** All that git would go by in this folder, the weakest first. `from` narrows that, as `--file` does. */
export function gitSettings(root: string, env: Environment, from: string[] = []): GitSetting[] {
  const fields = fieldsOf(askGit(root, env, ["config", ...from, "--list", "-z", "--show-scope"]));
  return fields.flatMap((field, at) => {
    const [, key = "", value = "true"] = /^([^\n]*)(?:\n(.*))?$/s.exec(field) ?? [];
    return at % 2 === 1 ? [{ scope: fields[at - 1], key, value }] : [];
  });
}

export const isPersonal = ({ key }: GitSetting): boolean => PERSONAL.test(key);
export const isStructural = ({ key }: GitSetting): boolean => STRUCTURAL.test(key);

export function settingsFile(settings: GitSetting[]): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const lines = settings.map(({ key, value }) => {
    const [, section, subsection, name] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/.exec(key) ?? [];
    return `[${section}${subsection === undefined ? "" : ` ${quoted(subsection)}`}]\n${name} = ${quoted(value)}\n`;
  });
  return lines.join("");
}

/** The text of the global ignore list. A repository's own settings must not be among these: they could name any file. */
export function globalIgnores(usersOwn: GitSetting[], env: Environment): string {
  const home = env.HOME || homedir();
  const named = usersOwn.findLast(({ key }) => key === "core.excludesfile")?.value.replace(/^~(?=\/)/, () => home);
  const path = named ?? join(env.XDG_CONFIG_HOME || join(home, ".config"), "git/ignore");
  try {
    return path.startsWith("/") && isFile(path) ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}
