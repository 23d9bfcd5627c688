import { isAbsolute, resolve } from "node:path";
import { isFile } from "../../system/files.ts";

/** Finds the scripts that a harness's settings name. It starts in the workspace and in a sandbox, far from them. */

const SCRIPT_NAME = /\.(py|[cm]?[jt]s|sh|bash|rb|pl)$/;
const ABSOLUTE_PATH = /"(\/[^"]+)"|'(\/[^']+)'|(?<![^\s=;&|(])(\/[^\s"';&|()<>]+)/g;

/** In `python3 agent.py`, the script is the one beside the harness's file, if there is one. Later names are its own. */
export function withScriptIn(dir: string, args: string[]): string[] {
  const index = args.findIndex((arg) => SCRIPT_NAME.test(arg));
  const script = args[index];
  if (script === undefined || isAbsolute(script) || !isFile(resolve(dir, script))) return args;
  return args.with(index, resolve(dir, script));
}

/** The scripts named by an absolute path inside a longer text, such as a shell's command or `--agent=PATH`. */
export function scriptsIn(text: string): string[] {
  return [...text.matchAll(ABSOLUTE_PATH)]
    .map(([, doubleQuoted, singleQuoted, bare]) => doubleQuoted ?? singleQuoted ?? bare ?? "")
    .filter((path) => SCRIPT_NAME.test(path) && isFile(path));
}
