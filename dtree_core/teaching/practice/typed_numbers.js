// Reads a typed number as teaching/typed_numbers.py does.

const SIGNS = { "。": ".", "·": ".", "٫": ".", "−": "-", "–": "-", "⁄": "/", "∕": "/", "÷": "/" };
const DECIMAL = /^([+-]?(?:\d+\.?(\d*)|\.(\d+)))(?:e([+-]?\d{1,2}))?$/;
const GROUPED_BY_COMMAS = /^[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$/;
const GROUPED_BY_POINTS = /^[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?$/;
const LONGEST = 60;

// 1,250 has two readings. Each has its digits and decimals: 0.247 has 247 and 3.
function readDecimals(text) {
  const spellings = [text.replaceAll(",", ".")];
  if (GROUPED_BY_COMMAS.test(text)) spellings.push(text.replaceAll(",", ""));
  else if (text.includes(",") && GROUPED_BY_POINTS.test(text)) spellings.push(text.replaceAll(".", "").replace(",", "."));
  const matches = spellings.map((spelling) => spelling.match(DECIMAL)).filter(Boolean);
  return matches.map(([whole, mantissa, afterDigits, afterPoint, exponent]) => ({
    value: Number(whole),
    digits: Number(mantissa.replace(".", "")),
    decimals: (afterDigits ?? afterPoint).length - Number(exponent ?? 0),
  }));
}

// What a typed decimal, percentage or fraction may mean. Other text means nothing.
function readings(typed) {
  const plain = [...typed.normalize("NFKC")].map((character) => SIGNS[character] ?? character).join("");
  const text = plain.toLowerCase().replace(/\s/g, "").replace(/^[=≈~]|(bits?|比特)$/g, "");
  if (text.length > LONGEST) return [];
  if (text.endsWith("%")) {
    return readDecimals(text.slice(0, -1)).map(({ value, digits, decimals }) => ({ value: value / 100, digits, decimals: decimals + 2 }));
  }
  const slash = text.indexOf("/");
  if (slash < 0) return readDecimals(text);
  const tops = readDecimals(text.slice(0, slash)), bottoms = readDecimals(text.slice(slash + 1));
  const fractions = tops.flatMap((top) =>
    bottoms.map((bottom) => ({ value: top.value / bottom.value, isFraction: true, isWhole: !top.decimals && !bottom.decimals })),
  );
  return fractions.filter(({ value }) => Number.isFinite(value));
}
