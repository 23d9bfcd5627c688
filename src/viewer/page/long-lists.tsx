/** A list of a thousand is shown in part, and can be searched. */
import type { ComponentChildren } from "preact";
import { formatCount } from "../../text/amounts.ts";
import { useRemembered } from "./memory.ts";

const SHORT_LIST = 30;

const folded = (text: string) => text.normalize("NFC").toLowerCase();

/** The first `size` of `items`, and a button for more, or null if there are no more. */
export function useFirst<Item>(name: string, items: Item[], size: number): [Item[], ComponentChildren] {
  const [count, setCount] = useRemembered(`${name} shown`, size);
  const more = (
    <button type="button" class="more" onClick={() => setCount(count + Math.max(size, count, 50))}>
      Show more ({formatCount(items.length - count)} left)
    </button>
  );
  return [items.slice(0, count), items.length > count ? more : null];
}

/** Those of `items` whose text holds what the reader types, and the field to type in. A short list has no field. */
export function useSearch<Item>(what: string, items: Item[], textOf: (item: Item) => string) {
  const [query, setQuery] = useRemembered(`${what} sought`, "");
  const words = folded(query).split(/\s+/).filter(Boolean);
  const field = items.length > SHORT_LIST && (
    <input
      type="search"
      placeholder={`Find a ${what}`}
      aria-label={`Find a ${what}`}
      value={query}
      onInput={(event) => setQuery(event.currentTarget.value)}
    />
  );
  const isSought = field !== false && words.length > 0;
  const found = isSought ? items.filter((item) => words.every((word) => folded(textOf(item)).includes(word))) : items;
  return { found, field, isSought };
}
