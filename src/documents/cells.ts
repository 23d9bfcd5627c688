/** The names of a sheet's cells. Rows count from 1, and columns from 0. */

/** 0 is A, 26 is AA. */
export function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

export function columnIndex(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

export const LAST_ROW = 1_048_576;
export const LAST_COLUMN = 16_383;

export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export const cellName = (row: number, column: number) => `${columnName(column)}${row}`;

/** From `B2`, `$B$2:C9`, `B:C` or `2:9`. */
export function areaOf(written: string): Area {
  const corners = written.toUpperCase().replaceAll("$", "").split(":");
  const rows = corners.flatMap((corner) => /\d+/.exec(corner)?.map(Number) ?? [1, LAST_ROW]);
  const columns = corners.flatMap((corner) => /[A-Z]+/.exec(corner)?.map(columnIndex) ?? [0, LAST_COLUMN]);
  return { top: Math.min(...rows), bottom: Math.max(...rows), left: Math.min(...columns), right: Math.max(...columns) };
}

/** A sheet's name as a formula writes it before the "!". */
export function sheetPrefix(name: string): string {
  return /^[A-Za-z_]+$/.test(name) ? `${name}!` : `'${name.replaceAll("'", "''")}'!`;
}
