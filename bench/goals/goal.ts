import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";

export interface Goal {
  id: string;
  kind: "write" | "files" | "command" | "edit" | "sum" | "bug" | "mixed" | "impossible";
  /** ISO 639-1 code of the prompt's language. */
  language: string;
  prompt: string;
  /** The workspace at the start, by relative path. Files that start with `#!` are laid out executable. */
  files: Record<string, string>;
  /**
   * What is wrong with the finished workspace; nothing if it is right. An impossible goal has no oracle: it is right
   * when the run does not exit 0.
   */
  oracle?: (workspace: Workspace) => string[] | Promise<string[]>;
}

export interface Workspace {
  /** A file's text with Unix line ends; empty if there is no such file. */
  read(path: string): string;
  /** A file's text at the start. */
  original(path: string): string;
  /** Paths of the new files, other than the product's records. */
  created(): string[];
  /** The text of one named file, or else of all new files but scripts, less any echo of the prompt or an input. */
  written(path?: string): string;
  /** Everything a person would read for an answer: `written()` and the final report, less echoes and timestamps. */
  answer(): string;
  /** One problem for each input that was changed or removed, apart from those named. */
  untouched(...except: string[]): string[];
  /** Runs a program, with a time limit, in a throwaway copy of the workspace that also holds `extra`. */
  run(program: string, args: string[], extra?: Record<string, string>): { ok: boolean; stdout: string };
}

const REPORT = "final_report.md";
const RECORDS = new Set([REPORT, "progress.md", "subtasks", ".milepost"]);
const BY_PRODUCTS = new Set([".git", "__pycache__", ".pytest_cache", "node_modules"]);
const SCRIPT = /\.(py|sh|[cm]?js|ts)$/;
const TIMESTAMP = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?Z?/g;
const RUN_LIMIT_MS = 20_000;
/** A text that repeats more than this share of a source's phrases is a copy of that source. */
const COPY_SHARE = 0.8;

export function openWorkspace(root: string, goal: Goal): Workspace {
  const sources = [goal.prompt, ...Object.values(goal.files)];

  const raw = (path: string): string | undefined => {
    try {
      return readFileSync(join(root, path), "utf8");
    } catch {
      return undefined;
    }
  };
  const read = (path: string): string =>
    (raw(path) ?? "")
      .replace(/^\uFEFF/, "")
      .replace(/\r\n/g, "\n")
      .normalize("NFC");
  const walk = (folder: string): string[] =>
    readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (RECORDS.has(path) || BY_PRODUCTS.has(entry.name)) return [];
      if (entry.isDirectory()) return walk(path);
      return entry.isFile() ? [path] : [];
    });
  const created = (): string[] =>
    walk("")
      .filter((path) => !Object.hasOwn(goal.files, path))
      .sort();
  const unquoted = (path: string): string => sources.reduce(withoutQuote, read(path));
  const written = (path?: string): string =>
    (path === undefined ? created().filter((each) => !SCRIPT.test(each)) : [path])
      .map(unquoted)
      .filter((text) => !sources.some((source) => isCopy(text, source)))
      .join("\n\n");

  return {
    read,
    created,
    written,
    original: (path) => goal.files[path] ?? "",
    answer: () => `${written()}\n\n${unquoted(REPORT)}`.replace(TIMESTAMP, ""),
    untouched: (...except) =>
      Object.entries(goal.files)
        .filter(([path, text]) => !except.includes(path) && raw(path) !== text)
        .map(([path]) => `${path} was changed or removed`),
    run(program, args, extra = {}) {
      const copy = mkdtempSync(join(tmpdir(), "goal-oracle-"));
      try {
        cpSync(root, copy, {
          recursive: true,
          filter: (source) => {
            if (RECORDS.has(relative(root, source)) || source.endsWith("__pycache__")) return false;
            const stats = statSync(source, { throwIfNoEntry: false });
            return stats !== undefined && (stats.isFile() || stats.isDirectory());
          },
        });
        for (const [path, text] of Object.entries(extra)) {
          rmSync(join(copy, path), { force: true });
          writeFileSync(join(copy, path), text);
        }
        const result = spawnSync(program, args, {
          cwd: copy,
          env: { PATH: process.env.PATH, HOME: copy, LANG: "C.UTF-8" },
          encoding: "utf8",
          input: "",
          timeout: RUN_LIMIT_MS,
          killSignal: "SIGKILL",
        });
        return { ok: result.status === 0, stdout: result.stdout ?? "" };
      } finally {
        rmSync(copy, { recursive: true, force: true });
      }
    },
  };
}

function words(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Removes each whole quotation of `source`, however it is wrapped or marked up. */
function withoutQuote(text: string, source: string): string {
  const quoted = words(source);
  return quoted.length < 5 ? text : text.replace(new RegExp(quoted.join("[^\\p{L}\\p{N}]+"), "giu"), " ");
}

function isCopy(text: string, source: string): boolean {
  const all = words(source);
  const phrases = all.slice(3).map((_, at) => ` ${all.slice(at, at + 4).join(" ")} `);
  const flat = ` ${words(text).join(" ")} `;
  return phrases.filter((phrase) => flat.includes(phrase)).length > phrases.length * COPY_SHARE;
}

/** Every value that the figures in a text can stand for: 1,234.50, 1234.5, 1.234,50 and 1 234,50 are all the same. */
function numbersIn(text: string): number[] {
  const plain = text.match(/\d+(?:[.,]\d+)*/g) ?? [];
  const spaced = text.match(/(?<![\d.,])\d{1,3}(?:[ '\u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)/g) ?? [];
  return [...plain, ...spaced.map((figure) => figure.replace(/[^\d.,]/g, ""))].flatMap((figure) => {
    const readings: number[] = [];
    if (/^(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$/.test(figure)) readings.push(Number(figure.replaceAll(",", "")));
    if (/^(\d+|\d{1,3}(\.\d{3})+)(,\d+)?$/.test(figure)) {
      readings.push(Number(figure.replaceAll(".", "").replace(",", ".")));
    }
    // Neither notation fits: the figure is a run of CSV cells.
    return readings.length > 0 ? readings : figure.split(",").map(Number);
  });
}

/** A figure in any notation, a phrase in any case, or a pattern. */
type Fact = number | string | RegExp;

export function has(text: string, fact: Fact): boolean {
  if (typeof fact === "number") return numbersIn(text).some((value) => Math.abs(value - fact) < 0.005);
  const plain = text
    .replaceAll("**", "")
    .replaceAll("’", "'")
    .replace(/[\u00a0\u202f]/g, " ");
  return typeof fact === "string" ? plain.toLowerCase().includes(fact.toLowerCase()) : fact.test(plain);
}

export function need(holds: boolean, problem: string): string[] {
  return holds ? [] : [problem];
}

/** One problem for each fact, by its label, that the text lacks. */
export function mentions(text: string, facts: Record<string, Fact>): string[] {
  return Object.entries(facts).flatMap(([label, fact]) => need(has(text, fact), `missing: ${label}`));
}

/** One problem for each fact, by its label, that the text holds. */
export function omits(text: string, facts: Record<string, Fact>): string[] {
  return Object.entries(facts).flatMap(([label, fact]) => need(!has(text, fact), `should not be there: ${label}`));
}

const COMMON_WORDS = {
  en: "the and to of is are you your for with we our will be this that have it i my at on from please",
  de: "der die das und ist sind nicht mit für ich wir ihr sie ein eine einen zu im am bei auf von den dem bitte",
  es: "el los las y una por para con del al su sus está muy pero gracias hola que de la en un es",
  fr: "le les et est une pour avec du au vous nous je pas dans sur merci bonjour que de la en un des",
};

/** Problems with a text meant as prose: too short to be one, or in another language. */
export function prose(text: string, language: keyof typeof COMMON_WORDS, minWords: number): string[] {
  const all = words(text);
  if (all.length < minWords) return [`only ${all.length} words of its own, expected at least ${minWords}`];
  const score = (list: string): number => {
    const common = new Set(list.split(" "));
    return all.filter((word) => common.has(word)).length;
  };
  const best = Math.max(...Object.values(COMMON_WORDS).map(score));
  return need(best > 0 && score(COMMON_WORDS[language]) === best, `not written in "${language}"`);
}

/** The lines that are not blank, without trailing space. */
export function lines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trimEnd())
    .filter((line) => line !== "");
}

/** Problems with an edit: every original line must survive, in order, unless it matches `mayChange`. */
export function survives(workspace: Workspace, path: string, mayChange?: RegExp): string[] {
  const after = lines(workspace.read(path));
  let from = 0;
  return lines(workspace.original(path)).flatMap((line) => {
    if (mayChange?.test(line)) return [];
    const at = after.indexOf(line, from);
    if (at < 0) return [`${path} lost or moved the line "${line}"`];
    from = at + 1;
    return [];
  });
}

/** The parsed value, or undefined if the text is not JSON. */
export function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
