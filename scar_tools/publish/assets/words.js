// Splitting text into the index's words, as text/words.py does, and marking them in a page.
globalThis.ScarWords = (function () {
  "use strict";

  const UNSPACED = "\\u0e01-\\u0eff\\u3041-\\u30fa\\u30fc-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7a3";
  const LETTER = "[\\p{L}\\p{N}_\\u0300-\\u036f\\u0900-\\u0963\\u0966-\\u0dff]";
  const SIGNED = `(?<!${LETTER})[A-Za-z](?:\\+\\+|#)(?![A-Za-z_+#])`; // C++, C#
  const WORD = new RegExp(`${SIGNED}|[${UNSPACED}]+|(?:(?![${UNSPACED}])${LETTER})+`, "gu");
  const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
  const CASE_CHANGE = /_+|(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[A-Z]{2})(?=[A-Z](?!s(?![a-z]))[a-z])/;
  const LONGEST = 40;

  const bare = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\u00ad]/g, "").normalize("NFC");
  const isUnspaced = (word) => STARTS_UNSPACED.test(word);
  const words = (text) => bare(text).replace(/['\u2019](?:s|t|d|m|re|ve|ll)\b/g, "").match(WORD) || [];

  /** An identifier's parts and then itself, or the pairs of letters of a script without spaces. */
  function pieces(word) {
    if (isUnspaced(word)) {
      return Array.from({ length: Math.max(1, word.length - 1) }, (_, at) => word.slice(at, at + 2));
    }
    const parts = word.replace("++", "pp").replace("#", "sharp").split(CASE_CHANGE).filter(Boolean);
    if (parts.length > 1) parts.push(parts.join(""));
    return parts
      .filter((part) => [...part].length <= LONGEST)
      .map((part) => part.toLowerCase().replaceAll("ß", "ss"));
  }

  /** Where a text has the words that are keys of `wanted`: {start, end, term}, in order. */
  function places(text, wanted) {
    const found = [];
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const unspaced = isUnspaced(word);
      pieces(bare(word)).forEach((piece, at) => {
        if (!wanted.has(piece)) return;
        const inside = unspaced ? at : word.toLowerCase().indexOf(piece);
        const start = index + Math.max(0, inside);
        const end = inside < 0 ? index + word.length : start + piece.length;
        found.push({ start, end, term: wanted.get(piece) });
      });
    }
    return found.sort((a, b) => a.start - b.start);
  }

  /** Wrap each wanted word under an element in <mark>. */
  function mark(element, wanted) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    for (const node of nodes) {
      const parts = [];
      let done = 0;
      for (const { start, end } of places(node.data, wanted)) {
        if (end <= done) continue;
        const textContent = node.data.slice(Math.max(start, done), end);
        parts.push(node.data.slice(done, start), Object.assign(document.createElement("mark"), { textContent }));
        done = end;
      }
      if (done) node.replaceWith(...parts, node.data.slice(done));
    }
  }

  return { words, pieces, isUnspaced, places, mark };
})();
