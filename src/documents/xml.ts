/** XML as a tree. Names have no namespace prefix, since writers choose their own. */
import { Parser } from "htmlparser2";

export interface Element {
  name: string;
  /** `r:id`, the id of a relationship, is told from a plain `id` as `ref:id`. */
  attributes: Record<string, string | undefined>;
  children: Element[];
  /** Of a text node, whose name is empty. */
  text?: string;
}

const local = (name: string) => name.slice(name.indexOf(":") + 1);

function localAttributes(written: Record<string, string>): Element["attributes"] {
  const attributes: Element["attributes"] = {};
  for (const [name, value] of Object.entries(written)) {
    if (name.endsWith(":id")) attributes["ref:id"] = value;
    if (!name.startsWith("xmlns:")) attributes[local(name)] ??= value;
  }
  return attributes;
}

/** The root element. An element for which `take` returns true is dropped once it is complete, to save memory. */
export function parseXml(xml: string, take?: (element: Element) => boolean): Element {
  const top: Element = { name: "", attributes: {}, children: [] };
  const open = [top];
  const handlers = {
    onopentag: (name: string, written: Record<string, string>) => {
      open.push({ name: local(name), attributes: localAttributes(written), children: [] });
    },
    ontext: (text: string) => open.at(-1)?.children.push({ name: "", attributes: {}, children: [], text }),
    onclosetag: () => {
      const element = open.pop();
      if (element && !take?.(element)) open.at(-1)?.children.push(...resolved(element));
    },
  };
  new Parser(handlers, { xmlMode: true }).write(xml);
  const root = top.children.find(({ name }) => name);
  if (open.length > 1 || !root) throw new Error("its XML is cut short");
  return root;
}

/** Office stores new features twice, the second time for older programs. One is enough. */
function resolved(element: Element): Element[] {
  return element.name === "AlternateContent" ? (element.children.find(({ name }) => name)?.children ?? []) : [element];
}

type Maybe = Element | undefined;

/** The first element at the end of a path of children's names. */
export function child(element: Maybe, ...path: string[]): Maybe {
  return path.reduce((parent, name) => parent?.children.find((each) => each.name === name), element);
}

export const childrenOf = (element: Maybe, name: string): Element[] =>
  element?.children.filter((each) => each.name === name) ?? [];

/** The outermost elements with one of these names, at any depth. */
export function findAll(element: Maybe, ...names: string[]): Element[] {
  return element?.children.flatMap((each) => (names.includes(each.name) ? each : findAll(each, ...names))) ?? [];
}

export const textIn = (element: Maybe): string => element?.text ?? element?.children.map(textIn).join("") ?? "";

/** The `val` of the element at the end of a path. */
export const settingOf = (element: Maybe, ...path: string[]) => child(element, ...path)?.attributes.val;

export const isTrue = (value: string | undefined) => value === "1" || value === "true" || value === "on";

/** Whether a switch such as `<b/>` is on. Undefined if it is not there. */
export function switchOf(element: Maybe, name: string): boolean | undefined {
  const found = child(element, name);
  return found && isTrue(found.attributes.val ?? "1");
}
