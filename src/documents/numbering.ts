/** The label of the nth item of a list, by the name that Word gives each way of counting. */

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function roman(number: number): string {
  const [letters = "", value = 0] = ROMAN.find(([, each]) => each <= number) ?? [];
  return value === 0 || number > 9999 ? "" : letters + roman(number - value);
}

/** After the last letter come "aa" and "bb". */
const lettered = (alphabet: string) => (number: number) =>
  (alphabet[(number - 1) % alphabet.length] ?? "").repeat(
    Math.min(30, Math.max(0, Math.ceil(number / alphabet.length))),
  );

const inDigits = (numberingSystem: string) => (number: number) =>
  number.toLocaleString("en", { numberingSystem, useGrouping: false });

function chinese(number: number): string {
  const digit = inDigits("hanidec");
  if (number < 10 || number > 99) return digit(number);
  return `${number >= 20 ? digit(Math.floor(number / 10)) : ""}十${number % 10 ? digit(number % 10) : ""}`;
}

const ORDINALS: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const latin = lettered("abcdefghijklmnopqrstuvwxyz");
const russian = lettered("абвгдежзиклмнопрстуфхцчшщыэюя");
const katakana = lettered(
  "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
);

const COUNTING: Record<string, (number: number) => string> = {
  none: () => "",
  decimalZero: (number) => String(number).padStart(2, "0"),
  lowerLetter: latin,
  upperLetter: (number) => latin(number).toUpperCase(),
  lowerRoman: roman,
  upperRoman: (number) => roman(number).toUpperCase(),
  ordinal: (number) => number + (ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(number)] ?? "th"),
  russianLower: russian,
  russianUpper: (number) => russian(number).toUpperCase(),
  decimalEnclosedCircle: (number) => (number <= 20 ? String.fromCharCode(0x245f + number) : String(number)),
  decimalFullWidth: inDigits("fullwide"),
  ideographDigital: inDigits("hanidec"),
  ideographTraditional: lettered("甲乙丙丁戊己庚辛壬癸"),
  chineseCounting: chinese,
  chineseCountingThousand: chinese,
  japaneseCounting: chinese,
  taiwaneseCounting: chinese,
  taiwaneseCountingThousand: chinese,
  aiueo: katakana,
  aiueoFullWidth: katakana,
  ganada: lettered("가나다라마바사아자차카타파하"),
  hebrew2: lettered("אבגדהוזחטיכלמנסעפצקרשת"),
  hebrew1: (number) => (number <= 10 ? lettered("אבגדהוזחטי")(number) : String(number)),
  arabicAlpha: lettered("أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
  arabicAbjad: lettered("أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
  thaiNumbers: inDigits("thai"),
  hindiNumbers: inDigits("deva"),
};

/** Any other way of counting, such as in words, is given in digits. */
export function listNumber(number: number, counting = ""): string {
  return (Object.hasOwn(COUNTING, counting) ? COUNTING[counting]?.(number) : undefined) ?? String(number);
}
