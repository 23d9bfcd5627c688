/** The ZIP archive that an Office or OpenDocument file is. */
import { posix } from "node:path";
import { unzipSync } from "fflate";
import { refuseAbove } from "./limits.ts";
import { childrenOf, type Element, parseXml } from "./xml.ts";

export interface Relationship {
  id: string;
  /** The last word of its type, such as "slide". */
  type: string;
  /** Its whole type. */
  uri: string;
  /** A part's name, or an address outside the file. */
  target: string;
  external: boolean;
}

export const relationshipsPart = (part: string) =>
  posix.join(posix.dirname(part), "_rels", `${posix.basename(part)}.rels`);

const isXml = (name: string) => /\.(xml|rels|vml)$|^mimetype$/i.test(name);
const normal = (name: string) => name.replaceAll("\\", "/").replace(/^\//, "");

export class Package {
  /** The unpacked size of each part. */
  readonly sizes = new Map<string, number>();
  readonly #bytes: Uint8Array;
  readonly #trees = new Map<string, Element>();
  #parts = new Map<string, Uint8Array>();

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    unzipSync(bytes, { filter: ({ name, originalSize }) => !this.sizes.set(normal(name), originalSize) });
  }

  /** Unpacks the XML, or the parts that are `wanted`. Throws a `Refusal` if that comes to more than `limit` bytes. */
  unpack(limit: number, wanted = isXml): this {
    const size = [...this.sizes].reduce((sum, [name, each]) => sum + (wanted(name) ? each : 0), 0);
    refuseAbove(limit, size, "Unpacked, the file", "Split it first.");
    const parts = Object.entries(unzipSync(this.#bytes, { filter: ({ name }) => wanted(normal(name)) }));
    this.#parts = new Map(parts.map(([name, bytes]) => [normal(name).toLowerCase(), bytes]));
    return this;
  }

  bytes(part: string | undefined): Uint8Array | undefined {
    return this.#parts.get(part?.toLowerCase() ?? "");
  }

  text(part: string | undefined): string | undefined {
    const bytes = this.bytes(part);
    return (
      bytes && new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8").decode(bytes)
    );
  }

  xml(part: string | undefined): Element | undefined {
    if (part === undefined || !this.bytes(part)?.length) return undefined;
    const tree = this.#trees.get(part) ?? parseXml(this.text(part) ?? "");
    this.#trees.set(part, tree);
    return tree;
  }

  /** For a part without which the file is damaged. */
  required(part: string | undefined): Element {
    const tree = this.xml(part);
    if (!tree) throw new Error(`${part ?? "a part"} is missing`);
    return tree;
  }

  relationships(part: string): Relationship[] {
    return childrenOf(this.xml(relationshipsPart(part)), "Relationship").map(({ attributes }) => {
      const { Id = "", Type = "", Target = "", TargetMode } = attributes;
      const external = TargetMode === "External";
      const target = external ? Target : posix.resolve("/", posix.dirname(part), Target).slice(1);
      return { id: Id, type: posix.basename(Type), uri: Type, target, external };
    });
  }

  /** What a part refers to, by the relationship's id or by its type. */
  target(part: string | undefined, idOrType: string | undefined): string | undefined {
    if (part === undefined) return undefined;
    const known = this.#targets.get(part) ?? this.#index(part);
    return known.get(idOrType ?? "");
  }

  readonly #targets = new Map<string, Map<string, string>>();

  #index(part: string): Map<string, string> {
    const pairs = this.relationships(part).flatMap(({ id, type, target }) => [
      [id, target] as const,
      [type, target] as const,
    ]);
    const targets = new Map(pairs.toReversed());
    this.#targets.set(part, targets);
    return targets;
  }
}
