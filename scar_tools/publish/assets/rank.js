// Ranking the index's entries for a query. The index holds recall's gains, and this adds them up.
globalThis.ScarRank = (function () {
  "use strict";

  const { words, pieces, isUnspaced } = ScarWords;
  const [COMPLETION, SHORTEST_TYPO, LONG_WORD] = [0.25, 5, 10];
  const [MOST_WORDS, MOST_READ, LEAST_SHARE] = [40, 100, 1 / 3];
  const PHRASE = /["“„]([^"“”]+)["”“]/g;

  /** The index lists each stem's words. This stands in for the stemmer on a word that it lacks. */
  const roughStem = (word) => word.replace(/(?<=...)(?:ie[sd]|e[sd]?|s|ing|l?y)$/, "").replace(/(.)\1$/, "$1");

  /** The number of letters to add, drop, change or swap, or more than `most`. */
  function distance(a, b, most) {
    if (Math.abs(a.length - b.length) > most) return most + 1;
    let at = 0;
    while (at < a.length && a[at] === b[at]) at += 1;
    if (at === a.length || at === b.length) return Math.abs(a.length - b.length);
    if (!most) return 1;
    const after = (one, other) => 1 + distance(a.slice(at + one), b.slice(at + other), most - 1);
    const swapped = a[at] === b[at + 1] && a[at + 1] === b[at];
    return Math.min(after(1, 1), after(1, 0), after(0, 1), swapped ? after(2, 2) : Infinity);
  }

  /** The nearest of the words with the same first letter, and of several the commonest. */
  function corrected(word, termOf) {
    if (word.length < SHORTEST_TYPO || !/^\p{L}+$/u.test(word)) return undefined;
    const near = (most) => [...termOf.keys()].filter((other) => distance(word, other, most) <= most);
    let options = near(1);
    if (!options.length && word.length >= LONG_WORD) options = near(2);
    return options.sort((a, b) => termOf.get(b).steps.length - termOf.get(a).steps.length)[0];
  }

  /** One word of a query: the index's words that stand for it, and each row's gain from them. */
  async function lookUp(index, typed, unfinished) {
    const { termOf, minor } = await index.partFor(typed);
    const word = { typed, minor: minor.includes(typed), forms: new Set(), gains: new Map(), headlines: new Set() };
    const add = (term, weight) => {
      let row = 0;
      word.idf ??= term.idf;
      for (const form of term.forms) word.forms.add(form);
      term.steps.forEach((step, at) => {
        row += step;
        const gain = (weight * term.idf * (term.gains[at] >> 1)) / index.score.steps;
        word.gains.set(row, Math.max(word.gains.get(row) ?? 0, gain));
        if (term.gains[at] & 1 && weight === 1) word.headlines.add(row);
      });
    };
    const forms = [...termOf.keys()];
    const stem = roughStem(typed);
    const known = termOf.has(typed) || word.minor ? typed : forms.find((form) => form.startsWith(stem) && roughStem(form) === stem);
    if ((word.term = termOf.get(known))) add(word.term, 1);
    if (typed.length > 2 && (unfinished || !known)) {
      for (const form of forms) if (form.startsWith(typed)) add(termOf.get(form), !known && unfinished ? 1 : COMPLETION);
    }
    if (!known && !word.gains.size && (word.meant = corrected(typed, termOf))) add(termOf.get(word.meant), 1);
    return word;
  }

  /** The query's distinct words. An identifier gives its parts and, if a lesson has it, itself. */
  async function wordsOf(index, query) {
    const typed = [...new Set(words(query))].slice(0, MOST_WORDS);
    const each = typed.map(async (text, at) => {
      const last = at === typed.length - 1 && /[\p{L}\p{N}_]$/u.test(query);
      const parts = await Promise.all(pieces(text).map((piece, n, all) => lookUp(index, piece, last && n >= all.length - 2)));
      return parts.length > 1 && !isUnspaced(text) && !parts.at(-1).gains.size ? parts.slice(0, -1) : parts;
    });
    const all = [...new Map((await Promise.all(each)).flat().map((word) => [word.term ?? word.typed, word])).values()];
    return all.some((word) => !word.minor) ? all.filter((word) => !word.minor) : all;
  }

  /** Every entry that has a word, best first. A close one has every word, or reaches recall's floor. */
  function scored({ entries, score }, asked, query) {
    const whole = asked.reduce((sum, word) => sum + (word.idf ?? score.unseen), score.padding);
    const rows = new Set(asked.flatMap((word) => [...word.gains.keys()]));
    const named = `lessons/${query.trim().toLowerCase()}/`;
    const hits = [...rows].map((row) => {
      const having = asked.filter((word) => word.gains.has(row));
      let total = having.reduce((sum, word) => sum + word.gains.get(row), 0) / whole;
      if (asked.every((word) => word.headlines.has(row))) total += score.headline;
      if (entries[row].url === named) total += score.name;
      const full = having.length === asked.length;
      const matched = having.map((word) => word.meant ?? word.typed);
      return { ...entries[row], score: total, matched, full, close: full || total >= score.floor };
    });
    return hits.sort((a, b) => b.score - a.score || a.number - b.number);
  }

  /** The hits that have every phrase. The index has no word order, so their pages are read. */
  async function withPhrases(index, hits, phrases) {
    const spaced = (text) => ` ${words(text).map((word) => (isUnspaced(word) ? [...word].join(" ") : word)).join(" ").toLowerCase()} `;
    const has = (texts) => phrases.every((phrase) => texts.some((text) => spaced(text).includes(spaced(phrase))));
    const needed = (await wordsOf(index, `${phrases.join(" ")} `)).filter((word) => !word.minor);
    const likely = hits.filter((hit) => needed.every((word) => !word.meant && word.gains.has(hit.number)));
    const read = async (hit) => has([hit.title]) || has([hit.title, ...(await ScarIndex.textsOf(hit).catch(() => []))]);
    const found = await Promise.all(likely.slice(0, MOST_READ).map(read));
    return { having: likely.filter((_, at) => found[at]), cut: likely.length > MOST_READ };
  }

  /** Gives {hits, wanted, remarks}. `wanted` numbers the words to mark by the query's word. */
  async function find(index, query, admits = () => true) {
    const quote = (text) => `“${text}”`;
    let asked = await wordsOf(index, query);
    let hits = scored(index, asked, query).filter(admits);
    // A word that no lesson has may be right. It is taken for a typo only if that gives a close match.
    const wrong = (word) => word.meant && !(hits[0]?.close && word.gains.has(hits[0].number));
    if (asked.some(wrong)) {
      asked = asked.map((word) => (wrong(word) ? { typed: word.typed, forms: new Set(), gains: new Map(), headlines: new Set() } : word));
      hits = scored(index, asked, query).filter(admits);
    }
    const remarks = asked.filter((word) => word.meant).map((word) => `Showing ${quote(word.meant)} for ${quote(word.typed)}.`);
    const missing = asked.filter((word) => !word.gains.size).map((word) => word.typed);
    const phrases = [...query.matchAll(PHRASE)].map((match) => match[1]).filter((text) => words(text).length);
    const { having = [], cut } = phrases.length ? await withPhrases(index, hits, phrases) : {};
    if (cut) remarks.push(`Only the best ${MOST_READ} were searched for the phrase.`);
    if (missing.length) remarks.push(`No lesson has ${missing.slice(0, 6).map(quote).join(" or ")}.`);
    else if (phrases.length && !having.length && !cut) remarks.push(`No lesson has ${phrases.map(quote).join(" and ")}.`);
    // A pasted error quotes its own names, so a phrase that is nowhere leaves the other words to match.
    const onlyQuoted = phrases.length && !words(query.replace(PHRASE, " ")).length;
    if (having.length) hits = having;
    else hits = hits.filter((hit) => hit.close || hit.score >= LEAST_SHARE * hits[0].score);
    if (onlyQuoted && !having.length) for (const hit of hits) hit.close = false;
    const wanted = new Map(asked.flatMap((word, at) => [...word.forms].map((form) => [form, at])));
    return { hits, wanted, remarks: remarks.join(" ") };
  }

  return { find };
})();
