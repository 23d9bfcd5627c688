import { UsageError } from "../../errors.ts";
import type { Model, ModelInfo, Usage } from "../../model/model.ts";
import { formatDollars } from "../../text/amounts.ts";

export const LIMIT_REACHED = "The cost limit is reached";

/** `--max-cost`. It is checked before each call, so the calls under way may carry the total past it. */
export class Budget {
  readonly #limit: number;
  #spent: number;

  constructor(limit: number, spent: number) {
    this.#limit = limit;
    this.#spent = spent;
  }

  add(usage: Usage | undefined): void {
    this.#spent += usage?.cost ?? 0;
  }

  /** Why no more calls are made; undefined while there is money left. */
  get refusal(): string | undefined {
    if (this.#spent < this.#limit) return undefined;
    return `${LIMIT_REACHED}: ${formatDollars(this.#spent)} of --max-cost ${formatDollars(this.#limit)}.`;
  }

  /** The same model, with its calls counted and refused. */
  over(model: Model): Model {
    return {
      info: model.info,
      close: () => model.close(),
      respond: async (request, options) => {
        const message = this.refusal;
        if (message !== undefined) return { ok: false, failure: { kind: "credit", message } };
        const result = await model.respond(request, options);
        this.add(result.ok ? result.reply.usage : result.failure.usage);
        return result;
      },
    };
  }
}

export function requirePrice({ id, price, reportsCost }: ModelInfo): void {
  if (price !== undefined || reportsCost) return;
  throw new UsageError(`--max-cost cannot hold, because the price of ${id} is not known. Give it with --price IN/OUT.`);
}
