import type { ModelInfo, OpenOptions } from "../model.ts";
import type { Connection, Wire } from "../remote/wire.ts";

export type WireFormat = "chat" | "responses" | "anthropic" | "google";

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
  /** The server cuts a long prompt without an error. */
  cutsPrompts?: boolean;
  /** What the name tells about the model. */
  describe(name: string, env: OpenOptions["env"]): Partial<ModelInfo>;
  /** Loads the provider's library, and makes no request. */
  connect(connection: Connection): Promise<Wire>;
}
