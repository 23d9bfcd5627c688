import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { bench, call, honest, subtask } from "../support/milepost.ts";

export const shell = (command) => call("shell", { command });

/** Runs a command as the user. */
export const sh = (cwd, command) =>
  execFileSync("bash", ["-ec", command], { cwd, env: { PATH: process.env.PATH }, encoding: "utf8", stdio: "pipe" });

export const GIT = "git -c user.name=T -c user.email=t@example.com";
export const NEW_REPOSITORY = `git init -q -b main; git add -A; ${GIT} commit -q --allow-empty -m first`;

/** A run of one subtask whose worker takes these turns, then finishes. A turn may be a function of the run. */
export async function runOf(files, ...turns) {
  const run = await bench({
    files,
    plan: [subtask("a")],
    async worker(request) {
      const turn = turns[request.turn];
      return (typeof turn === "function" ? await turn(run) : turn) ?? honest(request);
    },
  });
  return run;
}

const NOT_WORK = [".milepost", ".git", "subtasks", "progress.md", "final_report.md"];

/** The mode and the bytes of all that is in a workspace. Names are read as Latin-1, so any bytes are told apart. */
export function pictureOf(root, below = "") {
  const raw = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
  const names = readdirSync(raw(below), "latin1").filter((name) => below !== "" || !NOT_WORK.includes(name));
  return Object.assign(
    {},
    ...names.map((name) => {
      const path = below + name;
      const entry = lstatSync(raw(path));
      const mode = entry.mode.toString(8);
      if (entry.isDirectory()) return { [`${path}/`]: mode, ...pictureOf(root, `${path}/`) };
      const read = entry.isSymbolicLink() ? readlinkSync : readFileSync;
      return { [path]: `${mode} ${read(raw(path), "latin1")}` };
    }),
  );
}
