import type { ModelInfo } from "../model.ts";

/** What is assumed of a hosted model until more is known. A smaller context shows itself as an overflow. */
export const UNKNOWN_MODEL: Omit<ModelInfo, "id"> = {
  contextTokens: 128_000,
  price: undefined,
  seesImages: false,
  takesGrammar: false,
  callsTools: true,
  parallel: 4,
};

/** The longest reply assumed at a provider. One whose model has less names its limit, which is then kept to. */
export const UNKNOWN_OUTPUT = 128_000;

/** For servers that host anyone's models. It errs towards no, since an image sent in error costs a request. */
export function nameSuggestsVision(name: string): boolean {
  return /vision|llava|pixtral|\dvl\b|\bvl\b|claude|gemini|gpt-(4o|4\.1|[5-9])|llama-?4/i.test(name);
}
