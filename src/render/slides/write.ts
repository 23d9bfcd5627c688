/** Makes a PPTX file, on the layouts of a template or of our own. */
import { Refusal } from "../../errors.ts";
import { type Content, plainText } from "../content.ts";
import { Parts } from "../office/parts.ts";
import { escaped, tag } from "../office/xml.ts";
import { addNotesMaster, blankDeck, DECK_NAMESPACES, MAIN } from "./blank.ts";
import { layoutsOf } from "./layouts.ts";
import { slidesOf } from "./outline.ts";
import { shapeTree, textShape } from "./shapes.ts";
import { SlideMaker } from "./slide.ts";

const KEPT = new Set(["slideMaster", "theme", "tableStyles", "presProps", "font"]);
/** What `presentation.xml` says of slides and parts that are gone. */
const STALE =
  /<p:(sldIdLst|notesMasterIdLst|handoutMasterIdLst|custShowLst|custDataLst|extLst|modifyVerifier)\b(?:[^>]*\/>|.*?<\/p:\1>)/gs;

function addNotes(parts: Parts, slide: string, master: string, notes: string[]): void {
  const paragraphs = notes
    .flatMap((note) => note.split("\n"))
    .map((line) => `<a:p><a:r><a:t>${escaped(line)}</a:t></a:r></a:p>`)
    .join("");
  const picture = textShape({ name: "Slide", placeholder: { type: "sldImg" }, paragraphs: "" }).replace(
    /<p:txBody>.*<\/p:txBody>/,
    "",
  );
  const shapes = [picture, textShape({ name: "Notes", placeholder: { type: "body", index: "1" }, paragraphs })];
  const part = parts.add(
    parts.freeName("ppt/notesSlides/notesSlide#.xml"),
    `<p:notes ${DECK_NAMESPACES}>${shapeTree(shapes)}</p:notes>`,
    "presentationml.notesSlide+xml",
  );
  parts.relate(part, "notesMaster", master);
  parts.relate(part, "slide", slide);
  parts.relate(slide, "notesSlide", part);
}

export function writeDeck(content: Content, template: Uint8Array = blankDeck()): Uint8Array {
  const [parts, layouts, slides] = [Parts.of(template), layoutsOf(template), slidesOf(content)];
  if (slides.length === 0) throw new Refusal('There is nothing to put on a slide. Start each with a "## Heading".');
  parts.keepRelationships(MAIN, ({ type }) => KEPT.has(type));
  parts.keepOnlyWhat(MAIN);
  const notesMaster = slides.some(({ notes }) => notes.length > 0) ? addNotesMaster(parts) : undefined;
  const ids = slides.map((slide, at) => {
    const [part, layout] = [parts.freeName("ppt/slides/slide#.xml"), layouts[slide.kind]];
    parts.relate(part, "slideLayout", layout.part);
    const shapes = new SlideMaker(content, { parts, part, layout, slideHeight: layouts.height }).shapes(slide, at + 1);
    parts.add(
      part,
      `<p:sld ${DECK_NAMESPACES}>${shapeTree(shapes)}<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sld>`,
      "presentationml.slide+xml",
    );
    if (notesMaster && slide.notes.length > 0) addNotes(parts, part, notesMaster, slide.notes);
    return `<p:sldId id="${256 + at}" r:id="${parts.relate(MAIN, "slide", part)}"/>`;
  });
  const notes = notesMaster
    ? `<p:notesMasterIdLst>${tag("p:notesMasterId", { "r:id": parts.relate(MAIN, "notesMaster", notesMaster) })}</p:notesMasterIdLst>`
    : "";
  const xml = (parts.text(MAIN) ?? "")
    .replace(STALE, "")
    .replace("</p:sldMasterIdLst>", (end) => `${end}${notes}<p:sldIdLst>${ids.join("")}</p:sldIdLst>`);
  parts.add(MAIN, xml, "presentationml.presentation.main+xml");
  return parts.save(MAIN, { title: content.title ?? plainText(slides[0]?.title ?? []), author: content.author });
}
