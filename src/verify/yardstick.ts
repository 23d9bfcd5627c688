/** Which of a run's changed files a check's command stands on: what it runs, the tests, and their runner's settings. */
import { posix } from "node:path";
import { endsInName } from "../text/file-names.ts";
import { isTestFile } from "../text/test-files.ts";

const RUNNER_SETTINGS =
  /^(package\.json|\.npmrc|(jest|vitest|vite|karma|playwright|cypress|ava)\.(conf|config|workspace|setup)\.\w+|\.mocharc(\.\w+)?|conftest\.py|sitecustomize\.py|\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|noxfile\.py|(GNU)?[Mm]akefile|[Jj]ustfile|Rakefile|\.rspec|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|phpunit\.xml(\.dist)?|CMakeLists\.txt)$/;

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
export function scriptsRunBy(command: string): string[] {
  return commandsIn(command).flatMap((words) =>
    words.filter(
      (word, at) => at === 0 || word.startsWith("./") || INTERPRETER.test(posix.basename(words[at - 1] ?? "")),
    ),
  );
}

export function wordsOf(text: string): string[] {
  return commandsIn(text).flat();
}

/** Whether one of the words may mean this file, from whichever folder the command is in, or as a Python module. */
export function isAmong(path: string, words: string[]): boolean {
  return words.some((word) => {
    const name = posix.normalize(word);
    return endsInName(path, name) || name.endsWith(`/${path}`) || path === `${name.replaceAll(".", "/")}.py`;
  });
}
