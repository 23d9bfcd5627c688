import type { ModelInfo, OpenOptions } from "../model.ts";
import type { Connection, Wire } from "../remote/wire.ts";

/** `own` is an address or a sign-in that only this provider's `connect` knows how to use. */
export type WireFormat = "chat" | "responses" | "anthropic" | "google" | "own";

export interface Provider {
  /** What comes before the colon in a model's name. */
  name: string;
  /** A model's name to show in messages. */
  example: string;
  wire: WireFormat;
  /** Undefined when the user has to give one. */
  baseUrl(env: OpenOptions["env"]): string | undefined;
  /** Added to a base URL that has no path. */
  basePath?: string;
  /** The first of these that is set holds the key. */
  keyVariables: string[];
  needsKey: boolean;
  /** The header that carries the key, where it is not sent as a bearer token. */
  keyHeader?: string;
  /** Those of `keyVariables` that hold a bearer token all the same. */
  tokenVariables?: string[];
  /** Variables that the provider reads itself, and that must be kept as secret as a key. */
  otherSecrets?: string[];
  /** The server cuts a long prompt without an error. */
  cutsPrompts?: boolean;
  /** The provider and the name under which the catalogue would have the model. */
  listedAs?(name: string): [provider: string, name: string];
  /** What the name tells about the model, where the catalogue does not say. */
  describe(name: string, env: OpenOptions["env"]): Partial<ModelInfo>;
  /** What the server itself says of the model. It never rejects. */
  inspect?(connection: Connection, assumed: Omit<ModelInfo, "id">): Promise<Partial<ModelInfo>>;
  /** Loads the provider's library, and makes no request. */
  connect(connection: Connection, info: ModelInfo): Promise<Wire>;
}
