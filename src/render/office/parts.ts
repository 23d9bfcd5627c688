/**
 * An Office file in the making. The libraries for this start from a blank of their own, so none could take a user's
 * styles and layouts; here a template's parts are kept, and ours are added to them.
 */
import { posix } from "node:path";
import { zipSync } from "fflate";
import { LIMITS } from "../../documents/limits.ts";
import { Package, type Relationship, relationshipsPart } from "../../documents/package.ts";
import { childrenOf } from "../../documents/xml.ts";
import type { Picture } from "../content.ts";
import { escaped, SCHEMAS, tag } from "./xml.ts";

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;

/** The file itself, as the owner of relationships. */
const ROOT = "";

export class Parts {
  readonly #parts = new Map<string, { bytes: Uint8Array; type: string }>();
  readonly #relationships = new Map<string, Relationship[]>();

  /** All the parts of an existing file. None is saved unless something still refers to it. */
  static of(bytes: Uint8Array): Parts {
    const file = new Package(bytes).unpack(LIMITS.document, () => true);
    const types = file.required("[Content_Types].xml");
    const parts = new Parts();
    for (const name of file.sizes.keys()) {
      const own = childrenOf(types, "Override").find(
        ({ attributes }) => attributes.PartName?.toLowerCase() === `/${name.toLowerCase()}`,
      );
      const usual = childrenOf(types, "Default").find(({ attributes }) =>
        name.toLowerCase().endsWith(`.${attributes.Extension?.toLowerCase()}`),
      );
      parts.#parts.set(name, {
        bytes: file.bytes(name) ?? new Uint8Array(),
        type: (own ?? usual)?.attributes.ContentType ?? "application/octet-stream",
      });
      parts.#relationships.set(name, file.relationships(name));
    }
    return parts;
  }

  /** Adds or replaces a part, and returns its name. A `type` with no slash is one of Office's own. */
  add(name: string, content: string | Uint8Array, type: string): string {
    const bytes =
      typeof content === "string"
        ? Buffer.from(content.startsWith("<?xml") ? content : DECLARATION + content)
        : content;
    this.#parts.set(name, {
      bytes,
      type: type.includes("/") ? type : `application/vnd.openxmlformats-officedocument.${type}`,
    });
    return name;
  }

  text(name: string | undefined): string | undefined {
    const part = this.#parts.get(name ?? "");
    return part && new TextDecoder().decode(part.bytes);
  }

  /** `pattern` with the first number in place of its "#" that makes a new name. */
  freeName(pattern: string): string {
    for (let number = 1; ; number++)
      if (!this.#parts.has(pattern.replace("#", String(number)))) return pattern.replace("#", String(number));
  }

  related(owner: string, type: string): string[] {
    return (this.#relationships.get(owner) ?? []).filter((each) => each.type === type).map(({ target }) => target);
  }

  /** Returns the id by which `owner` names the target. */
  relate(owner: string, type: string, target: string, external = false): string {
    const all = this.#relationships.get(owner) ?? [];
    const id = `rId${all.reduce((most, each) => Math.max(most, Number(each.id.slice(3)) || 0), 0) + 1}`;
    this.#relationships.set(owner, [...all, { id, type, uri: `${RELATIONSHIPS}/${type}`, target, external }]);
    return id;
  }

  keepRelationships(owner: string, keep: (relationship: Relationship) => boolean): void {
    this.#relationships.set(owner, (this.#relationships.get(owner) ?? []).filter(keep));
  }

  /** Returns the id by which `owner` names it. */
  addPicture(owner: string, { bytes, type }: Picture): string {
    return this.relate(
      owner,
      "image",
      this.add(this.freeName(`${owner.split("/")[0]}/media/picture#.${type}`), bytes, `image/${type}`),
    );
  }

  /** The parts that can be reached from the top, and the top itself. */
  #inUse(): Set<string> {
    const reached = new Set([ROOT]);
    for (const name of reached) {
      for (const { target, external } of this.#relationships.get(name) ?? [])
        if (!external && this.#parts.has(target)) reached.add(target);
    }
    return reached;
  }

  /** Forgets what nothing refers to any more, so that its names are free. */
  keepOnlyWhat(main: string): void {
    this.#relationships.delete(ROOT);
    this.relate(ROOT, "officeDocument", main);
    const inUse = this.#inUse();
    for (const name of [...this.#parts.keys()].filter((each) => !inUse.has(each))) {
      this.#parts.delete(name);
      this.#relationships.delete(name);
    }
  }

  #relationshipsXml(owner: string): string {
    const entries = (this.#relationships.get(owner) ?? []).map(({ id, uri, target, external }) =>
      tag("Relationship", {
        Id: id,
        Type: uri,
        Target: external ? target : posix.relative(`/${posix.dirname(owner)}`, `/${target}`),
        TargetMode: external ? "External" : undefined,
      }),
    );
    return entries.length > 0
      ? `${DECLARATION}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${entries.join("")}</Relationships>`
      : "";
  }

  /** The same content always gives the same bytes. */
  save(main: string, { title = "", author = "" }: { title?: string; author?: string } = {}): Uint8Array {
    this.keepOnlyWhat(main);
    const about = `<dc:title>${escaped(title)}</dc:title><dc:creator>${escaped(author)}</dc:creator>`;
    const core = `<cp:coreProperties xmlns:cp="${SCHEMAS}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/">${about}</cp:coreProperties>`;
    const target = this.add("docProps/core.xml", core, "application/vnd.openxmlformats-package.core-properties+xml");
    this.#relationships.get(ROOT)?.push({
      id: "rId2",
      type: "",
      uri: `${SCHEMAS}/package/2006/relationships/metadata/core-properties`,
      target,
      external: false,
    });
    const defaults =
      tag("Default", { Extension: "rels", ContentType: "application/vnd.openxmlformats-package.relationships+xml" }) +
      tag("Default", { Extension: "xml", ContentType: "application/xml" });
    const overrides = [...this.#parts].map(([name, { type }]) =>
      tag("Override", { PartName: `/${name}`, ContentType: type }),
    );
    const files: Record<string, Uint8Array> = {
      "[Content_Types].xml": Buffer.from(
        `${DECLARATION}<Types xmlns="${SCHEMAS}/package/2006/content-types">${defaults}${overrides.join("")}</Types>`,
      ),
    };
    for (const name of this.#inUse()) {
      const [part, relationships] = [this.#parts.get(name), this.#relationshipsXml(name)];
      if (relationships) files[relationshipsPart(name)] = Buffer.from(relationships);
      if (part) files[name] = part.bytes;
    }
    return zipSync(files, { mtime: "2000-01-01T12:00:00" });
  }
}
