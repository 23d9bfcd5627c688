/** Converts documents with LibreOffice, where it is installed. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Refusal } from "../errors.ts";
import { isFile } from "../system/files.ts";
import { isTrusted, trustedPath } from "../system/trusted-path.ts";

const TIME_LIMIT_MS = 120_000;
const USUAL_PLACES = [
  "/Applications/LibreOffice.app/Contents/MacOS/soffice",
  "C:\\Program Files\\LibreOffice\\program\\soffice.com",
];

export function libreOffice(): string | undefined {
  const onPath = trustedPath().flatMap((folder) => [join(folder, "soffice"), join(folder, "libreoffice")]);
  return [...onPath, ...USUAL_PLACES].find((path) => isFile(path) && isTrusted(path));
}

/** A document must not run macros, or draw in other files and addresses through its links. */
const SETTINGS = [
  ["Office.Common/Security/Scripting", "DisableMacrosExecution", true],
  ["Office.Common/Security/Scripting", "DisableActiveContent", true],
  ["Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", true],
  ["Office.Writer/Content/Update", "Link", 2],
  ["Office.Calc/Content/Update", "Link", 1],
].map(
  ([path, name, value]) =>
    `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`,
);

async function run(program: string, args: string[], folder: string): Promise<void> {
  // The program starts another, so it gets a process group that can be ended whole.
  const office = spawn(program, args, {
    cwd: folder,
    env: { PATH: trustedPath().join(delimiter), HOME: folder, TMPDIR: folder, LANG: "C.UTF-8" },
    stdio: "ignore",
    detached: true,
  });
  const end = () => {
    try {
      if (office.pid) process.kill(-office.pid, "SIGKILL");
    } catch {
      office.kill("SIGKILL");
    }
  };
  const timer = setTimeout(end, TIME_LIMIT_MS);
  process.once("exit", end);
  try {
    const [, signal] = await once(office, "exit");
    if (signal) throw new Refusal(`LibreOffice did not convert the file within ${TIME_LIMIT_MS / 1000} s.`);
  } finally {
    clearTimeout(timer);
    process.off("exit", end);
  }
}

/**
 * `from` and `to` are extensions, and `to` may go on with a filter's name and options. It works on a copy with a profile
 * of its own, so it does not disturb a LibreOffice that is open. Undefined if LibreOffice is not installed.
 */
export async function convert(bytes: Uint8Array, from: string, to: string): Promise<Buffer | undefined> {
  const program = libreOffice();
  if (!program) return undefined;
  const folder = await mkdtemp(join(tmpdir(), "milepost-office-"));
  try {
    await mkdir(join(folder, "profile/user"), { recursive: true });
    await writeFile(
      join(folder, "profile/user/registrymodifications.xcu"),
      `<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">${SETTINGS.join("")}</oor:items>`,
    );
    await writeFile(join(folder, `document.${from}`), bytes);
    const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
    await run(
      program,
      [profile, "--headless", "--norestore", "--convert-to", to, "--outdir", "out", `document.${from}`],
      folder,
    );
    return await readFile(join(folder, "out", `document.${to.split(":")[0]}`)).catch(() => {
      throw new Refusal(
        "LibreOffice could not open the file. It may be damaged or locked with a password, or that part of LibreOffice is not installed.",
      );
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
