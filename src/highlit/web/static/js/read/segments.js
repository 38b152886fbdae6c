// Words and sentences as the browser finds them, in any script, with offsets in code points.

function segments(text, granularity) {
  const found = [];
  let start = 0;
  for (const { segment, isWordLike } of new Intl.Segmenter(undefined, { granularity }).segment(text)) {
    const end = start + [...segment.trimEnd()].length;
    if (end > start) found.push({ start, end, wordLike: isWordLike || /\p{Extended_Pictographic}/u.test(segment) });
    start += [...segment].length;
  }
  return found;
}

export const words = (text) => segments(text, "word").filter((piece) => piece.wordLike);

/** The browser ends no sentence before a small letter, and so finds none in a text that has no capitals. */
export const sentences = (text) =>
  segments(/\p{Lu}/u.test(text) ? text : text.replace(/[a-z]/g, (letter) => letter.toUpperCase()), "sentence");

/** The span grown or shrunk to the whole pieces that it touches; null if it touches none. */
export function snap(pieces, span) {
  const touched = pieces.filter((piece) => piece.start < span.end && span.start < piece.end);
  return touched.length ? { field: span.field, start: touched[0].start, end: touched.at(-1).end } : null;
}
