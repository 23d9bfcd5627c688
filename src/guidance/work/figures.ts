/** Holds the figures of a text against those that its writer was shown. */
const FIGURE = /\d+(?:[.,'’\u00a0\u202f]\d+)*/g;

/** What a figure may mean, with a decimal point or a decimal comma, and what its last digit is worth. */
function readings(figure: string): { value: number; step: number }[] {
  return [".", ","].flatMap((mark) => {
    const [whole = "", fraction = "", ...surplus] = figure.split(mark);
    if (surplus.length > 0 || /\D/.test(fraction) || !/^(\d+|\d{1,3}(\D\d{3})+)$/.test(whole)) return [];
    return [{ value: Number(`${whole.replace(/\D/g, "")}.${fraction}`), step: 10 ** -fraction.length }];
  });
}

function figuresIn(text: string): string[] {
  return [...new Set(text.replace(/^[\s#*]*\d\d?[.)] /gm, "").match(FIGURE))];
}

/** Whether `written` is `figure`, perhaps rounded. */
function states(written: string, figure: string): boolean {
  const near = ({ value, step }: { value: number; step: number }) =>
    readings(figure).some((exact) => Math.abs(exact.value - value) <= step / 2 + 1e-9);
  return written === figure || readings(written).some(near);
}

/** The figures of `text` that `known` does not have. The numbers of a list's items do not count. */
export function unfounded(text: string, known: string): string[] {
  const figures = [...new Set([...(known.match(FIGURE) ?? []), ...(known.match(/\d+/g) ?? [])])];
  const isKnown = (written: string) => figures.some((figure) => states(written, figure));
  // A date, a time or a row of CSV is made of several.
  const isCompound = (written: string) =>
    known.includes(written) || (readings(written).length === 0 && written.split(/\D/).every(isKnown));
  return figuresIn(text).filter((written) => !isKnown(written) && !isCompound(written));
}

/** The figures of `results` that `text` does not state. */
export function unstated(text: string, results: string): string[] {
  const written = figuresIn(text);
  return figuresIn(results).filter((figure) => !written.some((each) => states(each, figure)));
}
