/* Scar's keyword ranking, for a page, a Web Worker or node. It sets one global, `ScarRank`
 * (in node it is also the module's export), and reads the index that recall/portable.py makes.
 *
 *   const ranker = ScarRank.load(index);
 *
 *   ranker.recall(task, {limit, budget})    exactly `scar recall --no-encoder`; options optional
 *     -> {results: [hit + {tokens, shortened}], tokens, cut: [hit], near: [hit],
 *         unknown: [words that no lesson has], silence: "why there is no result, or empty"}
 *
 *   ranker.search(text, {limit = 20})       for a search box: no floor, the last word a prefix
 *     -> [hit]
 *
 * A hit is {id, title, action, label, confidence, failures, weight, score, matched: [words],
 * parts: {coverage, trigger, context, headline, name}}. Its text is plain: escape it for HTML.
 *
 * Each section repeats the Python module that it names. Constants and word lists come with the
 * index, and tests/recall/test_portable.py holds the two sides to the same answers.
 */
(function () {
  "use strict";

  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const rounded = (value) => Math.round(value * 1e6);
  const distinct = (values) => [...new Set(values)];

  // Porter's stemmer of 1980, as PyStemmer's "porter" has it.

  const table = (text) => text.split(" ").map((pair) => pair.split(":"));
  const DOUBLE_SUFFIXES = table(
    "ational:ate tional:tion enci:ence anci:ance abli:able entli:ent eli:e izer:ize ization:ize " +
      "ation:ate ator:ate alli:al alism:al aliti:al fulness:ful ousli:ous ousness:ous " +
      "iveness:ive iviti:ive biliti:ble",
  );
  const ADJECTIVE_SUFFIXES = table("alize:al icate:ic iciti:ic ical:ic ative: ful: ness:");
  const LAST_SUFFIXES = table(
    "al: ance: ence: er: ic: able: ible: ant: ement: ment: ent: ou: ism: ate: iti: ous: ive: " +
      "ize: ion:",
  );
  const PLURALS = table("sses:ss ies:i ss:ss s:");
  const hasVowel = (text) => /[aeiouy]/.test(text);
  const endsShort = (text) => /[^aeiouy][aeiouy][^aeiouywxY]$/.test(text);

  function regionAfter(word, start) {
    const at = word.slice(start).search(/[aeiouy][^aeiouy]/);
    return at < 0 ? word.length : start + at + 2;
  }

  function replaceLongest(word, suffixes, allowed) {
    const ending = suffixes.filter(([suffix]) => word.endsWith(suffix));
    if (!ending.length) return word;
    const [suffix, replacement] = ending.reduce((a, b) => (b[0].length > a[0].length ? b : a));
    const root = word.slice(0, -suffix.length);
    return allowed(root, suffix) ? root + replacement : word;
  }

  function withoutTense(word, region) {
    if (word.endsWith("eed")) return word.length - 3 >= region ? word.slice(0, -1) : word;
    const root = word.replace(/(ed|ing)$/, "");
    if (root === word || !hasVowel(root)) return word;
    if (/(at|bl|iz)$/.test(root)) return root + "e";
    if (/([bdfgmnprt])\1$/.test(root)) return root.slice(0, -1);
    return root.length === region && endsShort(root) ? root + "e" : root;
  }

  function stem(piece) {
    if (!/^[a-z]{3,}$/.test(piece)) return piece;
    let word = piece.replace(/^y/, "Y").replace(/([aeiouy])y/g, "$1Y"); // Y is the consonant
    const first = regionAfter(word, 0);
    const second = regionAfter(word, first);
    word = withoutTense(replaceLongest(word, PLURALS, () => true), first);
    if (/[yY]$/.test(word) && hasVowel(word.slice(0, -1))) word = word.slice(0, -1) + "i";
    word = replaceLongest(word, DOUBLE_SUFFIXES, (root) => root.length >= first);
    word = replaceLongest(word, ADJECTIVE_SUFFIXES, (root) => root.length >= first);
    word = replaceLongest(
      word,
      LAST_SUFFIXES,
      (root, suffix) => root.length >= second && (suffix !== "ion" || /[st]$/.test(root)),
    );
    word = replaceLongest(
      word,
      [["e", ""]],
      (root) => root.length >= second || (root.length >= first && !endsShort(root)),
    );
    if (word.endsWith("ll") && word.length - 1 >= second) word = word.slice(0, -1);
    return word.replaceAll("Y", "y");
  }

  // text/words.py and text/tokens.py

  const UNSPACED = "\\u0e01-\\u0eff\\u3041-\\u30fa\\u30fc-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7a3";
  const LETTER = "[\\p{L}\\p{N}_\\u0900-\\u0963\\u0966-\\u0dff]";
  const WORD = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])${LETTER})+`, "gu");
  const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
  const CASE_CHANGE = /_+|(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[A-Z]{2})(?=[A-Z](?!s(?![a-z]))[a-z])/;
  const ASCII_PIECE = /[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|[0-9]{1,2}|[ \t]{2,8}|[\n!-~]/g;
  const LONGEST_PIECE = 40;

  function words(text) {
    const bare = text.normalize("NFKD").replace(/[\u0300-\u036f\u00ad]/g, "").normalize("NFC");
    return bare.replace(/['\u2019](?:s|t|d|m|re|ve|ll)(?![A-Za-z0-9_])/g, "").match(WORD) || [];
  }

  function pieces(word) {
    if (STARTS_UNSPACED.test(word)) {
      return Array.from({ length: Math.max(1, word.length - 1) }, (_, at) => word.slice(at, at + 2));
    }
    const parts = word.split(CASE_CHANGE).filter(Boolean);
    if (parts.length > 1) parts.push(parts.join(""));
    return parts
      .filter((part) => [...part].length <= LONGEST_PIECE)
      .map((part) => part.toLowerCase().replaceAll("ß", "ss"));
  }

  function countTokens(text) {
    const otherBytes = new TextEncoder().encode(text.replace(/[\x00-\x7f]/g, "")).length;
    const found = (text.match(ASCII_PIECE) || []).length + Math.ceil(otherBytes / 2);
    return Math.max(found, Math.ceil([...text].length / 4));
  }

  // recall/query.py

  const COLOUR = /\x1b\[[0-9;]*m/g;

  function asName(written) {
    let text = written.trim().toLowerCase();
    if (text.endsWith(".md") && !text.includes(" ")) text = text.slice(0, -3).split(/[\\/]/).pop();
    return words(text.replaceAll("_", " ")).join("-");
  }

  function parse(brain, task) {
    const text = [...task].slice(0, brain.LONGEST_QUERY).join("").replace(COLOUR, "");
    const spelling = new Map();
    const places = new Map();
    const keys = [];
    let place = 0;
    for (const word of words(text)) {
      const meant = pieces(word).filter((piece) => !brain.empty.has(piece));
      const terms = meant.map(stem);
      terms.forEach((term, at) => {
        if (!spelling.has(term)) spelling.set(term, meant[at]);
        places.set(term, [...(places.get(term) || []), place]);
      });
      keys.push(...(STARTS_UNSPACED.test(word) ? terms : terms.slice(-1)));
      if (terms.length) place += 1;
    }
    const subject = keys.every((term) => brain.talk.has(term)) ? [] : distinct(keys);
    const isSearch = text.split(/\s+/).filter(Boolean).length <= 2;
    return { name: asName(text), spelling, places, subject, isSearch };
  }

  // recall/keywords.py

  function worth(brain, term, having) {
    const total = brain.lessons.length + brain.PRIOR_LESSONS;
    const seen = having + (brain.everyday.has(term) ? brain.PRIOR_LESSONS / 2 : 0);
    if (seen > brain.STOP_SHARE * total) return 0;
    return Math.pow(Math.log((total + 1) / (seen + 0.5)) / Math.log((total + 1) / 0.5), 0.75);
  }

  function lookUp(brain, term) {
    const { B, HEADLINE_SHARE, meanLength } = brain;
    const shortness = Math.sqrt(Math.min(1, meanLength / brain.LONG_LESSON));
    const k1 = Math.max(brain.LEAST_K1, brain.K1 * shortness);
    const at = brain.placeOf.get(term);
    const gaps = at === undefined ? [] : brain.gaps[at];
    const word = { worth: worth(brain, term, gaps.length), gains: new Map(), headline: new Set() };
    let number = 0;
    gaps.forEach((gap, posting) => {
      number += gap;
      const entry = brain.entries[at][posting];
      const count = entry >> 1;
      const damping = ((k1 * B) / meanLength) * brain.lessons[number].length;
      const saturation = count / (count + k1 * (1 - B) + damping);
      const gain = (1 - HEADLINE_SHARE) * saturation + HEADLINE_SHARE * (entry & 1);
      word.gains.set(number, word.worth * gain);
      if (entry & 1) word.headline.add(number);
    });
    return word;
  }

  function coverages(brain, found) {
    const { WINDOW, PADDING, LEAST_UNSEEN, length } = brain;
    const unseen = LEAST_UNSEEN + ((1 - LEAST_UNSEEN) * length) / (length + brain.HALF_GROWN);
    const asked = (some) =>
      sum(some.map((word) => word.worth * (word.gains.size ? 1 : unseen))) + PADDING;
    const coverage = new Map();
    for (const word of found) {
      for (const [number, gain] of word.gains) {
        coverage.set(number, (coverage.get(number) || 0) + gain);
      }
    }
    const whole = asked(found);
    for (const [number, total] of coverage) coverage.set(number, total / whole);
    if (found.length <= WINDOW) return coverage;
    const least = [...coverage.values()].sort((a, b) => a - b).slice(-brain.WINDOW_LESSONS)[0];
    const best = [...coverage.keys()].filter((number) => coverage.get(number) >= least);
    for (let start = 0; start < found.length - WINDOW / 2; start += WINDOW / 2) {
      const stretch = found.slice(start, start + WINDOW);
      const scale = brain.WINDOW_DISCOUNT / asked(stretch);
      for (const number of best) {
        const part = scale * sum(stretch.map((word) => word.gains.get(number) || 0));
        coverage.set(number, Math.max(coverage.get(number), part));
      }
    }
    return coverage;
  }

  function standTogether(terms, places, span) {
    if (!terms.every((term) => places.has(term))) return false;
    const within = (start) => (term) => places.get(term).some((p) => start <= p && p < start + span);
    return terms.flatMap((term) => places.get(term)).some((start) => terms.every(within(start)));
  }

  function phraseBonuses(brain, query) {
    const bonuses = { trigger: new Map(), context: new Map() };
    for (const { number, isTrigger, terms } of brain.phrases) {
      if (!standTogether(terms, query.places, terms.length + brain.PHRASE_SLACK)) continue;
      const strength = sum(terms.map((t) => (brain.everyday.has(t) ? brain.EVERYDAY_STRENGTH : 1)));
      const best = isTrigger ? bonuses.trigger : bonuses.context;
      const full = isTrigger ? brain.TRIGGER_BONUS : brain.CONTEXT_BONUS;
      best.set(number, Math.max(best.get(number) || 0, full * Math.min(1, strength)));
    }
    return bonuses;
  }

  function spelledOut(brain, query, found) {
    const subject = query.subject.filter((term) => query.isSearch || !brain.talk.has(term));
    if (subject.length < (query.isSearch ? 1 : 2)) return [];
    const everyday = subject.every((term) => brain.everyday.has(term));
    const inAll = (field) =>
      [...found.get(subject[0])[field].keys()].filter((number) =>
        subject.every((term) => found.get(term)[field].has(number)),
      );
    const atMost = (numbers, most) => (numbers.length <= most ? numbers : []);
    const headline = inAll("headline");
    if (!query.isSearch) return everyday ? [] : headline;
    if (!headline.length) return atMost(inAll("gains"), everyday ? 0 : brain.FEW);
    if (everyday) return atMost(headline, brain.FEW);
    const half = Math.floor(brain.lessons.length / 2);
    return subject.length > 1 ? headline : atMost(headline, Math.max(brain.FEW, half));
  }

  function matched(query, found, number) {
    const gain = (term) => found.get(term).gains.get(number);
    const had = [...found.keys()].filter((term) => gain(term) !== undefined);
    const telling = had.some(gain) ? had.filter(gain) : had;
    telling.sort((a, b) => rounded(gain(b)) - rounded(gain(a)));
    return telling.map((term) => query.spelling.get(term));
  }

  /** Every lesson that matches at all, best first. Lessons are numbered in the order of their ids. */
  function rank(brain, query, found) {
    const coverage = coverages(brain, [...found.values()]);
    const { trigger, context } = phraseBonuses(brain, query);
    const headline = new Set(spelledOut(brain, query, found));
    const ranked = [];
    brain.lessons.forEach((lesson, number) => {
      const named = lesson.names.includes(query.name);
      if (!named && !coverage.has(number)) return;
      const parts = {
        coverage: coverage.get(number) || 0,
        trigger: trigger.get(number) || 0,
        context: context.get(number) || 0,
        headline: headline.has(number) ? brain.HEADLINE_BONUS : 0,
        name: named ? brain.NAME_BONUS : 0,
      };
      const relevance = sum(Object.values(parts));
      ranked.push({ number, parts, relevance, score: relevance * lesson.weight });
    });
    return ranked.sort((a, b) => rounded(b.score) - rounded(a.score) || a.number - b.number);
  }

  function hit(brain, query, found, { number, parts, score }) {
    const { id, title, action, label, confidence, failures, weight } = brain.lessons[number];
    const shown = { id, title, action, label, confidence, failures, weight };
    return { ...shown, score, parts, matched: matched(query, found, number) };
  }

  // recall/render.py

  function fit(brain, hits, costs, budget) {
    const note = (cut, short) =>
      cut || short ? countTokens(`Token budget: ${cut} more cut, ${short} shortened.`) : 0;
    const priced = (form) =>
      hits.map((one, place) => {
        const shown = one.matched.slice(0, brain.WORDS_SHOWN).join(", ");
        const tokens = costs[place][form] + countTokens((shown && `; matched: ${shown}`) + "\n\n");
        return { ...one, tokens, shortened: costs[place][form] < costs[place][0] };
      });
    const cost = (results) => sum(results.map((result) => result.tokens));
    const whole = priced(0);
    let kept = whole;
    if (cost(whole) > budget) {
      const room = budget - note(hits.length, hits.length);
      kept = priced(1);
      while (kept.length && cost(kept) > room) kept.pop();
      kept.forEach((short, place) => {
        if (cost(kept) - short.tokens + whole[place].tokens <= room) kept[place] = whole[place];
      });
    }
    const cut = whole.slice(kept.length);
    const shortened = kept.filter((result) => result.shortened).length;
    return { results: kept, cut, tokens: kept.length && cost(kept) + note(cut.length, shortened) };
  }

  // The two ways to ask.

  function lookUpAll(brain, query) {
    return new Map([...query.spelling.keys()].map((term) => [term, lookUp(brain, term)]));
  }

  function whySilent(brain, query, ranked, answer) {
    if (answer.results.length) return "";
    if (answer.cut.length) return "The token budget is too small for any result.";
    if (!brain.lessons.length) return "There are no lessons to search.";
    if (!query.spelling.size) return "The task has no word to search for.";
    if (!ranked.length) return "No lesson has any word of the task.";
    return `No lesson covers enough of the task to reach the floor of ${brain.floor}.`;
  }

  function recall(brain, task, { limit = brain.limit, budget = brain.budget } = {}) {
    const query = parse(brain, task);
    const found = lookUpAll(brain, query);
    const ranked = rank(brain, query, found);
    const show = (entry) => hit(brain, query, found, entry);
    const best = ranked.filter((entry) => entry.relevance >= brain.floor).slice(0, limit);
    const costs = best.map((entry) => brain.lessons[entry.number].cost);
    const answer = fit(brain, best.map(show), costs, budget);
    const near = ranked.filter((entry) => entry.relevance < brain.floor).slice(0, brain.FEW);
    const unknown = [...found].filter(([, word]) => !word.gains.size);
    return {
      ...answer,
      near: near.map(show),
      unknown: unknown.map(([term]) => query.spelling.get(term)),
      silence: whySilent(brain, query, ranked, answer),
    };
  }

  /** The best of the terms that an unfinished word may become. It may be longer than their stem. */
  function completed(brain, typed) {
    const fits = (term) =>
      term.startsWith(typed) ||
      (term.length >= Math.max(4, typed.length - 4) && typed.startsWith(term));
    const options = distinct([stem(typed), ...brain.terms.filter(fits)]);
    const having = options.map((term) => lookUp(brain, term));
    const lessons = new Set(having.flatMap((word) => [...word.gains.keys()]));
    // One worth for them all, or the rarest completion would always win.
    const shared = Math.max(0.1, worth(brain, typed, lessons.size));
    const word = { worth: shared, gains: new Map(), headline: new Set() };
    having.forEach((option, at) => {
      const scale = (shared / (option.worth || 1)) * (at ? 0.8 : 1); // the word as typed leads
      for (const [number, gain] of option.gains) {
        word.gains.set(number, Math.max(word.gains.get(number) || 0, gain * scale));
      }
      for (const number of option.headline) word.headline.add(number);
    });
    return word;
  }

  function search(brain, text, { limit = 20 } = {}) {
    const query = parse(brain, text);
    const found = lookUpAll(brain, query);
    const typed = /\s$/.test(text) ? undefined : pieces(words(text).pop() || "").pop();
    if (typed && (!found.size || !brain.empty.has(typed))) {
      query.spelling.set(stem(typed), typed);
      found.set(stem(typed), completed(brain, typed));
    }
    const best = rank(brain, query, found).slice(0, limit);
    return best.map((entry) => hit(brain, query, found, entry));
  }

  function load(index) {
    if (index.format !== 1) throw new Error("The search index is of another version: reload.");
    const { lessons, terms, gaps, entries, vocabulary } = index;
    const length = sum(lessons.map((lesson) => lesson.length));
    const brain = {
      ...index.settings,
      lessons,
      terms,
      gaps,
      entries,
      empty: new Set(vocabulary.empty),
      talk: new Set(vocabulary.talk),
      everyday: new Set(vocabulary.everyday),
      placeOf: new Map(terms.map((term, at) => [term, at])),
      length,
      meanLength: Math.max(1, length / Math.max(1, lessons.length)),
      phrases: index.phrases.map(([number, isTrigger, ...places]) => ({
        number,
        isTrigger,
        terms: places.map((at) => terms[at]),
      })),
    };
    return {
      recall: (task, options) => recall(brain, task, options),
      search: (text, options) => search(brain, text, options),
    };
  }

  const terms = (text) => words(text).flatMap(pieces).map(stem);
  globalThis.ScarRank = { load, terms, countTokens };
  if (typeof module === "object") module.exports = globalThis.ScarRank;
})();
