/** Which of a run's changed files a check's command stands on: what it runs, the tests, and their runner's settings. */
import { posix } from "node:path";
import { endsInName } from "../text/file-names.ts";
import { parseJson } from "../text/json.ts";
import { isTestFile } from "../text/test-files.ts";

const RUNNER_SETTINGS =
  /^(package\.json|\.npmrc|(jest|vitest|vite|karma|playwright|cypress|ava)\.(conf|config|workspace|setup)\.\w+|\.mocharc(\.\w+)?|conftest\.py|sitecustomize\.py|\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|noxfile\.py|(GNU)?[Mm]akefile|[Jj]ustfile|Rakefile|\.rspec|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|phpunit\.xml(\.dist)?|CMakeLists\.txt)$/;

const MAX_SCRIPTS = 20;

const INTERPRETER = /^(\.|source|(ba|da|z)?sh|python[\d.]*|node|tsx|deno|bun|ruby|perl|php|Rscript)$/;

export function isRunnerSettings(path: string): boolean {
  return RUNNER_SETTINGS.test(posix.basename(path));
}

export function isTestOrItsSettings(path: string): boolean {
  return isTestFile(path) || isRunnerSettings(path);
}

/** The words of each simple command in a command line or a script. */
function commandsIn(text: string): string[][] {
  return text.split(/[;&|\n()`]+/).map((command) => {
    const words = command.match(/"[^"]*\.\w+"|'[^']*\.\w+'|[^\s"'<>,]+/g) ?? [];
    return words.map((word) => word.replace(/^["']|["']$/g, "")).filter((word) => !/^(-|\w+=)/.test(word));
  });
}

/** The words that stand where a program or an interpreter's script does. */
function scriptsRunBy(command: string): string[] {
  return commandsIn(command).flatMap((words) =>
    words.filter(
      (word, at) => at === 0 || word.startsWith("./") || INTERPRETER.test(posix.basename(words[at - 1] ?? "")),
    ),
  );
}

/** The command with the scripts of package.json that it runs. */
function withPackageScripts(command: string, manifest: string): string {
  const scripts: Record<string, unknown> = Object(Object(parseJson(manifest)).scripts);
  const texts = new Set([command]);
  for (const text of texts) {
    const names = commandsIn(text).flatMap(([program = "", ...words]) =>
      /^(npm|pnpm|yarn|bun)$/.test(program) ? words : [],
    );
    for (const name of names.flatMap((each) => [`pre${each}`, each]))
      if (Object.hasOwn(scripts, name)) texts.add(String(scripts[name]));
  }
  return [...texts].join("\n");
}

/** The words by which a command reaches files: those that it `runs` itself, those `runBelow` by its scripts, and all that either `mentions`. */
export async function reachOf(given: string, read: (path: string) => Promise<string>) {
  const command = withPackageScripts(given, await read("package.json"));
  const runs = scriptsRunBy(command);
  const all = new Set(runs.includes("make") ? [...runs, "Makefile"] : runs);
  const texts = [command];
  for (const script of all) {
    if (texts.length > MAX_SCRIPTS) break;
    const text = await read(script);
    if (text === "") continue;
    texts.push(text);
    for (const word of scriptsRunBy(text.replace(/^\t@/gm, ""))) all.add(word);
  }
  return { runs, runBelow: [...all], mentions: texts.flatMap(commandsIn).flat() };
}

/** Whether a new file would be run in place of a module that the command names, as `unittest.py` would. */
export function shadowsModule(path: string, command: string): boolean {
  return Array.from(command.matchAll(/ -m (\w+)/g), ([, name]) => `${name}.py`).includes(path);
}

/** Whether one of the words may mean this file, from whichever folder the command is in, or as a Python module. */
export function isAmong(path: string, words: string[]): boolean {
  return words.some((word) => {
    const name = posix.normalize(word);
    return endsInName(path, name) || name.endsWith(`/${path}`) || path === `${name.replaceAll(".", "/")}.py`;
  });
}
