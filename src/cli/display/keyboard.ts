/** Takes lines from the keyboard while the live view is drawn. The terminal echoes nothing: the view shows the draft. */
import { execFileSync } from "node:child_process";
import { createInterface, type Interface } from "node:readline";
import { Writable } from "node:stream";
import { processStat } from "../../system/process-stat.ts";

/** Lines that come this close together were pasted, and are one text. */
const PASTE_MS = 50;
const FOREGROUND_POLL_MS = 1000;

/** A job in the background is stopped as soon as it touches the keyboard. */
function isInForeground(): boolean {
  try {
    if (process.platform === "win32") return true;
    if (process.platform === "linux") {
      const [, , group, , , foreground] = processStat("self");
      return group === foreground;
    }
    return execFileSync("ps", ["-o", "stat=", "-p", String(process.pid)], { encoding: "utf8" }).includes("+");
  } catch {
    return false;
  }
}

interface Listeners {
  /** `wasWaiting`: it was typed before anyone listened, so it may have been meant for the shell. */
  onText(text: string, wasWaiting: boolean): void;
  onKey(): void;
}

export class Keyboard {
  readonly #listeners: Listeners;
  #editor: Interface | undefined;
  #poll: NodeJS.Timeout | undefined;
  #kept = "";
  /** Lines that were entered, while more of a paste may follow. */
  readonly #entered: string[] = [];

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  /** What is typed so far, on either side of the cursor. Undefined while nothing can be typed. */
  get draft(): [before: string, after: string] | undefined {
    const editor = this.#editor;
    return editor && [editor.line.slice(0, editor.cursor), editor.line.slice(editor.cursor)];
  }

  /** A text is begun, and has not been handed to `onText` yet. */
  get isTyping(): boolean {
    return this.#entered.length > 0 || Boolean(this.#editor?.line.trim());
  }

  /** What was left of a line at the last {@link release}. */
  get unsent(): string {
    return this.#kept.trim();
  }

  listen(): void {
    this.#open();
    this.#poll ??= setInterval(() => this.#open(), FOREGROUND_POLL_MS).unref();
  }

  /** Gives the terminal back as it was. A draft is kept for the next {@link listen}. */
  release(): void {
    clearInterval(this.#poll);
    this.#poll = undefined;
    this.#editor?.close();
  }

  #open(): void {
    if (this.#editor || !process.stdin.readable || !isInForeground()) return;
    const { onText, onKey } = this.#listeners;
    const output = new Writable({ write: (_chunk, _encoding, done) => done() });
    const editor = createInterface({ input: process.stdin, output, terminal: true });
    let isOpening = true;
    setTimeout(() => (isOpening = false), PASTE_MS).unref();
    this.#editor = editor;
    editor.write(this.#kept);
    editor.on("line", (line) => {
      const wasWaiting = isOpening;
      if (this.#entered.push(line) > 1) return;
      setTimeout(() => {
        const text = this.#entered.splice(0).join("\n").trim();
        if (text !== "") onText(text, wasWaiting);
      }, PASTE_MS);
    });
    // Without its line editing the terminal sends no signals, so they are sent here, to the whole job as it would.
    editor.on("SIGINT", () => process.kill(process.platform === "win32" ? process.pid : 0, "SIGINT"));
    editor.on("SIGTSTP", () => {
      editor.close();
      setImmediate(() => process.kill(0, "SIGTSTP"));
    });
    editor.on("error", () => this.release());
    editor.on("close", () => {
      this.#kept = editor.line;
      this.#editor = undefined;
      process.stdin.off("keypress", onKey);
    });
    process.stdin.on("keypress", onKey);
  }
}
