// Looks a typed answer up in a question's `MarkTable`. See mark_tables.py.

const UNREADABLE = 0; // the place of that reply

function replyIn([edges, replies], number) {
  return replies[edges.filter((edge) => edge <= number).length];
}

// The place of the reply that a text gets.
function lookUp(table, text) {
  const distance = ({ value }) => Math.abs(value - table.answer);
  const [typed] = readings(text).sort((a, b) => distance(a) - distance(b));
  if (!typed) return UNREADABLE;
  if (typed.isFraction) return replyIn(typed.isWhole ? table.whole_fractions : table.fractions, typed.value);
  const fewest = Math.min(...Object.keys(table.short));
  const short = table.short[Math.max(typed.decimals, fewest)];
  if (short) return replyIn(short, typed.digits);
  return table.long[typed.decimals]?.[typed.digits] ?? replyIn(table.fractions, typed.value);
}
