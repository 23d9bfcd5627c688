/** A field is spread over several runs: its start, its instruction, a separator, what it shows, and its end. */
import { checkBox, linked } from "../prose.ts";
import { child, childrenOf, type Element, settingOf, switchOf } from "../xml.ts";

/** The address in an instruction such as `HYPERLINK "https://…"`. */
export const addressIn = (instruction: string) =>
  /^\s*HYPERLINK\s+"?([^\s"\\][^"]*?)\s*(?:"|$)/i.exec(instruction)?.[1];

/** The state of a check box or a drop-down list, which shows no text of its own. */
function controlText(data: Element | undefined): string | undefined {
  const [box, list] = [child(data, "checkBox"), child(data, "ddList")];
  if (box) return checkBox(switchOf(box, "checked") ?? switchOf(box, "default") ?? false);
  return childrenOf(list, "listEntry")[Number(settingOf(list, "result") ?? settingOf(list, "default") ?? 0)]?.attributes
    .val;
}

export class Fields {
  readonly #open: { instruction: string; shown: string | undefined; control: string | undefined }[] = [];

  /** The text, if it is on the page and not part of an instruction. */
  shown(text: string): string {
    if (this.#open.some(({ shown }) => shown === undefined)) return "";
    const field = this.#open.at(-1);
    if (field) field.shown += text;
    return text;
  }

  instruct(text: string): void {
    const field = this.#open.at(-1);
    if (field) field.instruction += text;
  }

  /** Takes a `fldChar`, and returns what its field adds to the text there. */
  mark(element: Element): string {
    const { fldCharType: type } = element.attributes;
    if (type === "begin")
      this.#open.push({ instruction: "", shown: undefined, control: controlText(child(element, "ffData")) });
    const field = type === "end" ? this.#open.pop() : this.#open.at(-1);
    if (field && type === "separate") field.shown = "";
    if (!field || type !== "end") return "";
    const { shown = "", instruction, control = "" } = field;
    const button = /^\s*MACROBUTTON\s+\S+\s+(.*)/i.exec(instruction)?.[1] ?? "";
    return this.shown(
      shown.trim() === "" ? control || button : linked(shown, addressIn(instruction)).slice(shown.length),
    );
  }
}
