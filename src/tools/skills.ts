import { readdir } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { readDocument } from "../documents/read.ts";
import { codeOf, Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { clip } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";
import { readInstructions } from "../workspace/instructions.ts";
import { isWithin, realPath } from "../workspace/paths.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { pageSize, withPageFooter } from "./files.ts";
import { defineTool, type Tool } from "./tool.ts";

const SKILL_FILE = "SKILL.md";
const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;
const MIN_SHORT_DESCRIPTION = 60;
const MAX_FRONT_MATTER = 16_000;
const MAX_LISTED_FILES = 30;

interface Skill {
  name: string;
  description: string;
  /** Absolute, with links resolved. Commands can run its scripts only if they may read it. */
  folder: string;
}

/** The skills in these folders, or that they are, sorted by name. Of two with one name, the first found counts. */
export async function findSkills(folders: string[]): Promise<Skill[]> {
  const skills = new Map<string, Skill>();
  for (const folder of folders) {
    const inside = ((await readdir(folder).catch(skipUnreadable)) ?? []).map((name) => join(folder, name));
    for (const candidate of [folder, ...inside.sort()]) {
      const skill = await skillIn(candidate).catch(skipUnreadable);
      if (skill && !skills.has(skill.name)) skills.set(skill.name, skill);
    }
  }
  return [...skills.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function skipUnreadable(error: unknown): undefined {
  if (error instanceof Refusal || codeOf(error)) return undefined;
  throw error;
}

async function skillIn(candidate: string): Promise<Skill | undefined> {
  const folder = realPath(candidate);
  const file = realPath(join(folder, SKILL_FILE));
  if (!isWithin(folder, file) || !entryAt(file)?.isFile()) return undefined;
  const text = (await readInstructions(file, MAX_FRONT_MATTER)).text.trimStart();
  const [whole = "", frontMatter = ""] = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s.exec(text) ?? [];
  const firstLine = /[^#\s].*/.exec(text.slice(whole.length))?.[0] ?? "";
  return {
    name: clip((await fieldOf(frontMatter, "name")) || oneLine(basename(folder)), MAX_NAME),
    description: clip((await fieldOf(frontMatter, "description")) || oneLine(firstLine), MAX_DESCRIPTION),
    folder,
  };
}

/** Many descriptions hold a bare colon, which is not YAML. A field is then read as the rest of its line. */
async function fieldOf(frontMatter: string, key: string): Promise<string> {
  // Loaded here, because it is slow to load and most runs have no skills.
  const { parseDocument } = await import("yaml");
  const document = parseDocument(frontMatter, { schema: "failsafe" });
  const value = document.errors.length === 0 ? document.get(key) : undefined;
  if (typeof value === "string") return oneLine(value);
  const rest = new RegExp(`^${key}:(.*(?:\\n[ \\t].*)*)`, "im").exec(frontMatter)?.[1] ?? "";
  return oneLine(rest)
    .replace(/^[>|][+-]? /, "")
    .replace(/^(["'])(.*)\1$/, "$2");
}

/** Its description lists the skills, so a model pays for a skill's text only when it loads it. */
export function skillTool(skills: Skill[]): Tool {
  const listing = (maxChars: number) => {
    const list = skills.map(({ name, description }) => `- ${name}: ${clip(description, maxChars)}`);
    return ["Load a skill's instructions, or one of its files, before work that it fits.", ...list].join("\n");
  };
  return defineTool({
    name: "load_skill",
    description: listing(Math.max(MIN_SHORT_DESCRIPTION, Math.floor(MAX_DESCRIPTION / skills.length))),
    manual: listing(MAX_DESCRIPTION),
    input: z.object({ name: z.string(), file: z.string().optional(), page: z.coerce.number().optional() }),
    repeatable: true,
    readsOnly: true,
    async run({ name, file, page: wanted }, { workspace, maxOutputChars, seesImages }) {
      const skill = skills.find((each) => each.name === name);
      if (!skill)
        throw new Refusal(`There is no such skill. There are: ${skills.map((each) => each.name).join(", ")}.`);
      const path = realPath(resolve(skill.folder, file || SKILL_FILE));
      if (!isWithin(skill.folder, path) || !entryAt(path)?.isFile()) {
        throw new Refusal(`The skill has no such file.${await otherFiles(skill, workspace.stateDir)}`);
      }
      const others = file ? "" : await otherFiles(skill, workspace.stateDir);
      const options = { page: wanted || 1, pageChars: pageSize(maxOutputChars - others.length), seesImages, raw: true };
      const { text, page, pages, images } = await readDocument(path, options);
      return { output: withPageFooter(text, page, pages) + others, ...(images && { images }) };
    },
  });
}

async function otherFiles({ folder }: Skill, stateDir: string): Promise<string> {
  const scope = openWorkspace({ root: folder, stateDir, reserved: [], allowRead: [], allowWrite: [] });
  const { paths, more } = await scope.list(".", MAX_LISTED_FILES);
  const others = paths.filter((path) => path !== SKILL_FILE);
  return others.length === 0 ? "" : `\n[Its files, in ${folder}: ${others.join(", ")}${more ? ", …" : ""}]`;
}
