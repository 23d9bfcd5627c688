/** What commands can use, found from files alone: starting each program to ask would delay the run. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { realOnDisk } from "../paths.ts";
import type { Environment } from "../process/run.ts";
import { programFolders } from "../sandbox/sandbox.ts";

/** Those that models reach for, and so waste a turn on if they are missing. */
const LIKELY = ["git", "python3", "python", "pip", "node", "npm", "gcc", "make", "go", "cargo", "java", "curl", "jq"];
const OTHERS = `uv poetry ruff pnpm yarn bun deno clang cmake mvn gradle dotnet ruby bundle php composer
  swift Rscript julia rg sqlite3 psql pandoc soffice pdftotext pdflatex magick convert ffmpeg tesseract dot chromium`;

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

export function textIn(file: string): string {
  try {
    // A workspace may hold a pipe or a device under any name.
    return statSync(file).isFile() ? readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}

function nodeVersion(real: string): string | undefined {
  if (real === process.execPath) return process.versions.node;
  const header = textIn(join(real, "../../include/node/node_version.h"));
  return /NODE_MAJOR_VERSION (\d+)/.exec(header)?.[1];
}

/** Where a toolchain writes its version down, given its program's real path. */
const VERSIONS: Record<string, (real: string) => string | undefined> = {
  node: nodeVersion,
  python3: (real) => /python(3\.\d+)/.exec(basename(real))?.[1],
  gcc: (real) => /gcc-(\d+)$/.exec(real)?.[1],
  go: (real) => /^go([\d.]+)/.exec(textIn(join(real, "../../VERSION")))?.[1],
  java: (real) => /JAVA_VERSION="(.*?)"/.exec(textIn(join(real, "../../release")))?.[1],
};

/** pyenv's `python3` is a script that starts the version which a variable, the folder or pyenv's own file names. */
function behindShim(path: string, env: Environment, root: string): string {
  if (basename(dirname(path)) !== "shims") return path;
  const manager = join(path, "../..");
  const named = env.PYENV_VERSION || textIn(join(root, ".python-version")) || textIn(join(manager, "version"));
  const [wanted] = named.trim().split(/[\s:]/);
  const installed = namesIn(join(manager, "versions")).sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const version = installed.findLast((each) => `${each}.`.startsWith(`${wanted}.`));
  return version ? join(manager, "versions", version, "bin/python3") : path;
}

export interface Programs {
  /** With a version where that is written down, such as `node 20.19.0`. */
  present: string[];
  missing: string[];
  /** The path of `python3`. */
  python: string | undefined;
}

export function programsOn(env: Environment, root: string): Programs {
  const wanted = [...LIKELY, ...OTHERS.split(/\s+/)];
  const paths = new Map<string, string>();
  for (const folder of new Set(programFolders(env))) {
    const names = new Set(namesIn(folder));
    for (const name of wanted) if (names.has(name) && !paths.has(name)) paths.set(name, join(folder, name));
  }
  const python = paths.get("python3");
  if (python) paths.set("python3", behindShim(python, env, root));
  const present = wanted.flatMap((name) => {
    const real = paths.has(name) && realOnDisk(paths.get(name) ?? "");
    return real ? [name, VERSIONS[name]?.(real)].filter(Boolean).join(" ") : [];
  });
  return { present, missing: LIKELY.filter((name) => !paths.has(name)), python: paths.get("python3") };
}

/** The distributions that this Python can import, by name. Undefined if its path does not tell where they are. */
export function pythonPackages(python: string): string[] | undefined {
  const real = realOnDisk(python) ?? python;
  const own = dirname(dirname(python));
  const isVirtual = namesIn(own).includes("pyvenv.cfg");
  const prefix = isVirtual ? own : dirname(dirname(real));
  const version =
    /^python3\.\d+/.exec(basename(real))?.[0] ??
    namesIn(join(prefix, "lib")).find((name) => isVirtual && name.startsWith("python3"));
  if (!version) return undefined;
  const system =
    prefix === "/usr"
      ? [
          "/usr/lib/python3/dist-packages",
          `/usr/local/lib/${version}/dist-packages`,
          `/usr/local/lib/${version}/site-packages`,
        ]
      : [];
  const folders = [...["lib", "lib64"].map((lib) => join(prefix, lib, version, "site-packages")), ...system];
  const names = folders
    .flatMap(namesIn)
    .flatMap((name) => /^([^-]+?)(?:-.*)?\.(?:dist|egg)-info$/.exec(name)?.[1] ?? []);
  return [...new Set(names.map((name) => name.toLowerCase().replaceAll("_", "-")))].sort();
}
