/** Chooses among a deck's layouts by what they hold, since their names differ from template to template. */
import { LIMITS } from "../../documents/limits.ts";
import { Package } from "../../documents/package.ts";
import { type Box, isTitle, Layout, placeholderOf, pointsOf } from "../../documents/slides/inheritance.ts";
import { child, findAll } from "../../documents/xml.ts";
import { Refusal } from "../../errors.ts";
import { MAIN } from "./blank.ts";
import type { TextShape } from "./shapes.ts";

/** Where a title or a text goes: in a placeholder, or else in a text box. */
export interface Slot {
  placeholder: TextShape["placeholder"];
  box: Box;
}

export interface SlideLayout {
  part: string;
  inherited: Layout;
  title: Slot;
  body: Slot;
  number: TextShape["placeholder"];
}

const FOOTERS = ["dt", "ftr", "sldNum"];

function survey(file: Package, part: string) {
  const inherited = new Layout(file, part);
  const slots = findAll(inherited.root, "sp").flatMap((shape) => {
    const [placeholder, box] = [placeholderOf(shape), inherited.boxOf(shape)];
    return placeholder && box ? { placeholder, box, isTitle: isTitle(shape) } : [];
  });
  const others = slots.filter((slot) => !slot.isTitle && !FOOTERS.includes(slot.placeholder.type));
  const area = ({ box }: Slot) => box.width * box.height;
  const [body] = others
    .filter(({ placeholder }) => ["obj", "body", "subTitle"].includes(placeholder.type))
    .sort((a, b) => area(b) - area(a));
  const number = slots.find(({ placeholder }) => placeholder.type === "sldNum")?.placeholder;
  return {
    part,
    inherited,
    type: inherited.root?.attributes.type ?? "",
    title: slots.find((slot) => slot.isTitle),
    body,
    number,
    others: others.length,
    room: body ? area(body) : 0,
  };
}

export function layoutsOf(deck: Uint8Array) {
  const file = new Package(deck).unpack(LIMITS.documentXml);
  const { cx, cy } = child(file.required(MAIN), "sldSz")?.attributes ?? {};
  const [width, height] = [pointsOf(cx, 720), pointsOf(cy, 540)];
  const related = (owner: string, type: string) =>
    file
      .relationships(owner)
      .filter((each) => each.type === type)
      .map(({ target }) => target);
  // Of several masters, the one that the template's last slide uses is its ordinary look.
  const used = related(MAIN, "slide").map((slide) => file.target(slide, "slideLayout"));
  const master = file.target(used.at(-1), "slideMaster") ?? file.target(MAIN, "slideMaster") ?? "";
  const all = related(master, "slideLayout")
    .map((part) => survey(file, part))
    .filter(({ type }) => !type.startsWith("vert"));
  const opens = ({ type, title }: (typeof all)[number]) => type === "title" || title?.placeholder.type === "ctrTitle";
  const plain = all.filter((each) => each.title && !opens(each) && each.type !== "secHead");
  const simplest = plain.filter(({ body }) => body).sort((a, b) => a.others - b.others || b.room - a.room)[0];
  const content = plain.find(({ type, body }) => type === "obj" && body) ?? simplest ?? plain[0] ?? all[0];
  if (!content) throw new Refusal("The template has no slide layouts.");
  const title = all.find(({ type }) => type === "title") ?? all.find(opens) ?? content;
  const complete = (layout: typeof content): SlideLayout => {
    const head = layout.title ?? {
      placeholder: undefined,
      box: { x: width * 0.06, y: height * 0.05, width: width * 0.88, height: height * 0.14 },
    };
    const top = head.box.y + head.box.height + 12;
    return {
      ...layout,
      title: head,
      body: layout.body ?? {
        placeholder: undefined,
        box: { ...head.box, y: top, height: Math.max(40, height * 0.9 - top) },
      },
    };
  };
  return {
    height,
    title: complete(title),
    content: complete(content),
    section: complete(all.find(({ type }) => type === "secHead") ?? title),
  };
}
