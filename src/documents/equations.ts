/** Office's equations on one line, as one would type them: (a+b)/2, x^2, √(x). */
import { child, childrenOf, type Element, settingOf, textIn } from "./xml.ts";

const grouped = (text: string) => (/^(\p{L}|[\d.]+|\([^()]*\))$/u.test(text) ? text : `(${text})`);
const script = (sign: string, text: string) => (text ? sign + grouped(text) : "");

export function equationText(element: Element): string {
  const part = (name: string) => childrenOf(element, name).map(equationText).join("");
  const each = (name: string) => childrenOf(element, name).map(equationText);
  const setting = (name: string) => settingOf(child(element, `${element.name}Pr`), name);
  const scripts = () => script("_", part("sub")) + script("^", part("sup"));
  switch (element.name) {
    case "t":
      return textIn(element).replace(/\u2061/g, " ");
    case "del":
      return "";
    case "f":
      return `${grouped(part("num"))}${setting("type") === "noBar" ? " choose " : "/"}${grouped(part("den"))}`;
    case "sSub":
    case "sSup":
    case "sSubSup":
      return `${part("e")}${scripts()} `;
    case "sPre":
      return `${scripts()} ${part("e")}`;
    case "rad":
      return `${part("deg") ? `root(${part("deg")})` : "√"}(${part("e")})`;
    case "nary":
      return `${setting("chr") ?? "∫"}${scripts()} ${part("e")}`;
    case "d":
      return `${setting("begChr") ?? "("}${each("e").join(setting("sepChr") ?? "|")}${setting("endChr") ?? ")"}`;
    case "func":
      return `${part("fName").trim()} ${part("e")}`;
    case "limLow":
    case "limUpp":
      return part("e") + script(element.name === "limLow" ? "_" : "^", part("lim"));
    case "acc":
    case "bar":
      return grouped(part("e")) + (setting("chr") ?? (element.name === "acc" ? "\u0302" : "\u0305"));
    case "m":
      return `[${each("mr").join("; ")}]`;
    case "mr":
    case "eqArr":
      return each("e").join(element.name === "mr" ? ", " : "; ");
    default:
      return element.children
        .map(equationText)
        .join("")
        .replace(/ +(?=[ )]|$)/g, "");
  }
}
