import { expect, test } from "vitest";
import { distinctLabels } from "../../src/text/labels.ts";

const labelsOf = (titles, max) => {
  const items = titles.map((title, at) => ({ id: `s${at}`, title }));
  const labels = distinctLabels(items, max);
  return items.map(({ id }) => labels.get(id));
};

test.each([
  [
    ["Short", "A title that is far too long"],
    ["Short", "A title that is far…"],
  ],
  [
    ["Summarise the results of Lyon", "Summarise the results of Nice"],
    ["…the results of Lyon", "…the results of Nice"],
  ],
  [
    ["The same", "The same"],
    ["s0", "s1"],
  ],
])("%j are labelled %j", (titles, labels) => {
  expect(labelsOf(titles, 20)).toEqual(labels);
});
