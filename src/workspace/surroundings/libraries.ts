import { join } from "node:path";
import { entryAt } from "../../system/files.ts";
import { firstFew } from "../../text/amounts.ts";
import { isObject, parseJson } from "../../text/json.ts";
import { readable } from "../list.ts";
import type { Workspace } from "../workspace.ts";
import { pythonPackages, textIn } from "./programs.ts";

const MAX_PACKAGES = 20;
const MAX_SCRIPTS = 15;

/** Always named, since jobs most often turn on them. */
const SOUGHT =
  `pytest numpy pandas polars scipy matplotlib scikit-learn openpyxl xlsxwriter python-docx python-pptx pypdf pymupdf
  pdfplumber reportlab pillow requests httpx beautifulsoup4 lxml pyyaml jinja2 flask fastapi django sqlalchemy torch mypy ruff playwright`.split(
    /\s+/,
  );

function pythonLine(label: string, python: string): string[] {
  const names = pythonPackages(python);
  if (!names) return [];
  const sought = SOUGHT.filter((name) => names.includes(name));
  const sorted = [...sought, ...names.filter((name) => !sought.includes(name))];
  const listed = firstFew(sorted, names.length > MAX_PACKAGES && sought.length > 0 ? sought.length : MAX_PACKAGES);
  return [`${label} has ${listed || "only the standard library"}.`];
}

function nodeLine(workspace: Workspace): string[] {
  if (!readable(workspace, "package.json")?.isFile()) return [];
  const manifest = parseJson(textIn(join(workspace.root, "package.json")).trim());
  const scripts = isObject(manifest) && isObject(manifest.scripts) ? Object.keys(manifest.scripts) : [];
  const installed = entryAt(join(workspace.root, "node_modules"))
    ? "node_modules/ is there"
    : "There is no node_modules/";
  return [
    `${installed}. package.json has ${scripts.length > 0 ? `the scripts ${firstFew(scripts, MAX_SCRIPTS)}` : "no scripts"}.`,
  ];
}

/** The libraries of the machine's Python and of the workspace's own environments, a sentence or two for each. */
export function describeLibraries(workspace: Workspace, python: string | undefined): string[] {
  const own = [".venv", "venv"].map((folder) => `${folder}/bin/python3`);
  const others = own.filter((path) => entryAt(join(workspace.root, path)) && join(workspace.root, path) !== python);
  return [
    ...(python ? pythonLine("python3", python) : []),
    ...others.flatMap((path) => pythonLine(path, join(workspace.root, path))),
    ...nodeLine(workspace),
  ];
}
