/** Reads a number as people type it. What is unreadable or ambiguous throws, with advice. */

const ADVICE = "Type a number such as 0.25, 1/4 or 25%.";

export function readNumber(typed) {
  const text = typed
    .replace(/(\d)([¼-¾⅐-⅞])/g, "$1 $2")
    .replace(/[²³¹⁰-⁹]/g, "^$&") // or normalising would turn 10² into 102
    .normalize("NFKC")
    .replace(/[−–—]/g, "-")
    .replace(/[⁄÷]/g, "/")
    .trim();
  if (!text) throw new Error(ADVICE);
  const [, body, percent] = text.match(/^(.*?)\s*(%?)$/s);
  const parts = body.split("/").map((part) => readDecimal(part.trim()));
  const value = (parts.length === 2 ? parts[0] / parts[1] : parts[0]) / (percent ? 100 : 1);
  if (parts.length > 2 || !Number.isFinite(value)) {
    throw new Error(`“${typed.trim()}” cannot be read. ${ADVICE}`);
  }
  return value;
}

function readDecimal(text) {
  let digits = text.replace(/^([+-])\s+/, "$1");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits)) {
    const [whole, decimal] = [digits.replace(",", ""), digits.replace(",", ".")];
    throw new Error(`“${text}” could mean ${whole} or ${decimal}. Type one of those.`);
  }
  // Thousands come in threes, and their separator differs from the decimal mark.
  const grouped = digits.match(/^[+-]?[1-9]\d{0,2}([ ',.])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/);
  if (grouped && !/^[+-]?\d+\.\d+$/.test(digits)) digits = digits.replaceAll(grouped[1], "");
  digits = digits.replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(digits) ? Number(digits) : NaN;
}
