/** The colours that every format shares, as hexadecimal RGB. */
export const COLORS = {
  text: "1F2933",
  heading: "1F3A5F",
  muted: "5F6B7A",
  rule: "D5DAE1",
  tint: "F1F4F8",
  link: "1D5FA8",
};

/** For the series of a chart. Neighbours differ in lightness too, so they can be told apart in grey or without red and green. */
export const ACCENTS = ["2B5C8F", "E8A33D", "3E9B8A", "B8503F", "8FA6BF", "7A5EA8"];
