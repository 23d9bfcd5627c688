// Loaded with --import. From the moment that a file named "shift" exists, the wall clock is off by SHIFT_MS.
import { existsSync } from "node:fs";

const RealDate = Date;
const now = () => RealDate.now() + (existsSync("shift") ? Number(process.env.SHIFT_MS) : 0);

globalThis.Date = class extends RealDate {
  static now = now;
  constructor(...given) {
    super(...(given.length > 0 ? given : [now()]));
  }
};
