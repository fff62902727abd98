// The one search, behind the header box and the lists. search_index.py describes what it reads.
globalThis.ScarSearch = (function () {
  "use strict";

  const { words, pieces, isUnspaced, places, mark } = ScarWords;
  const root = new URL("../../", document.currentScript.src).href;
  const [OTHER_FORM, COMPLETION, TITLE_PHRASE, SHORTEST_TYPO, LONG_WORD] = [0.7, 0.25, 1.5, 5, 10];
  const [MOST_WORDS, PASSAGE, OTHER_PARTS] = [40, 240, 16];
  const ENDINGS = [/s$/, /es$/, /e?d$/, /d$/, /ing$/, /ly$/];

  const loaded = new Map();
  const arrived = new Map();
  globalThis.scarSearchData = (data) => arrived.set(data.name, data);

  function load(name, version) {
    if (!loaded.has(name)) {
      const script = document.createElement("script");
      script.src = `${root}search/${name}.js${version === undefined ? "" : `?v=${version}`}`;
      const loading = new Promise((resolve, reject) => {
        script.onload = script.onerror = () => {
          const data = arrived.get(name);
          if (data && (version ?? data.version) === data.version) return resolve(data);
          loaded.delete(name); // so that the next search tries again
          const why = data ? "The site has changed." : "The search index could not be loaded.";
          reject(new Error(`${why} Reload the page to search.`));
        };
      });
      loaded.set(name, loading);
      document.head.append(script);
    }
    return loaded.get(name);
  }

  async function index() {
    const data = await load("lessons");
    data.entries ??= data.rows.map(([url, title, html, filters, date], number) => {
      return { url, title, html, filters, date, number };
    });
    return data;
  }

  /** The part of the index that would hold a word. Its `groupOf` maps a word to its stem's words. */
  async function partFor(word) {
    const { parts, version } = await index();
    const name = /^[a-z]/.test(word) ? word[0] : String(word.codePointAt(0) % OTHER_PARTS);
    const part = parts.includes(name) ? await load(`words-${name}`, version) : { groups: [], minor: [] };
    part.groupOf ??= new Map(part.groups.flatMap((group) => Object.keys(group).map((w) => [w, group])));
    return part;
  }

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

  /** The nearest word that lessons have, and of several the commonest. */
  async function corrected(word) {
    if (word.length < SHORTEST_TYPO || !/^\p{L}+$/u.test(word)) return undefined;
    const known = (await load("words-all", (await index()).version)).words;
    const near = (most) => known.filter((other) => distance(word, other, most) <= most);
    let options = near(1);
    if (!options.length && word.length >= LONG_WORD) options = near(2);
    const uses = await Promise.all(options.map(async (w) => (await partFor(w)).groupOf.get(w)[w].length));
    return options[uses.indexOf(Math.max(...uses))];
  }

  /** One word of a query: the index's words that stand for it, and each row's strength for them. */
  async function lookUp(typed, { unfinished, exact }) {
    const { groupOf, minor } = await partFor(typed);
    const term = { typed, minor: minor.includes(typed), forms: new Set(), strengths: new Map() };
    const add = (form, weight) => {
      const postings = groupOf.get(form)[form];
      term.forms.add(form);
      for (let at = 0, row = 0; at < postings.length; at += 2) {
        row += postings[at];
        term.strengths.set(row, Math.max(term.strengths.get(row) || 0, weight * postings[at + 1]));
      }
    };
    const roots = ENDINGS.map((ending) => typed.replace(ending, "")).filter((w) => w.length > 3);
    const known = [typed, ...(exact ? [] : roots)].find((word) => groupOf.has(word));
    for (const form of known ? Object.keys(groupOf.get(known)) : []) {
      if (form === known || !exact) add(form, form === known ? 1 : OTHER_FORM);
    }
    if (exact) return term;
    if ((!known && !term.minor) || (unfinished && typed.length > 2)) {
      for (const form of groupOf.keys()) if (form.startsWith(typed)) add(form, COMPLETION);
    }
    const meant = term.forms.size || term.minor ? undefined : await corrected(typed);
    return meant ? { ...(await lookUp(meant, {})), typed, meant } : term;
  }

  /** An identifier is looked for whole if a lesson has it, and else by its parts. */
  async function termsOf(query) {
    const typed = [...new Set(words(query))].slice(0, MOST_WORDS);
    const quoted = new Set((query.match(/"[^"]*"/g) || []).flatMap(words));
    const each = typed.map(async (word, at) => {
      const how = { unfinished: at === typed.length - 1, exact: quoted.has(word) };
      const parts = pieces(word);
      if (parts.length > 1 && !isUnspaced(word)) {
        const whole = parts.pop();
        const { groupOf } = await partFor(whole);
        if ([...groupOf.keys()].some((form) => form.startsWith(whole))) return lookUp(whole, how);
      }
      return Promise.all(parts.map((part) => lookUp(part, how)));
    });
    const terms = (await Promise.all(each)).flat();
    return terms.some((term) => !term.minor) ? terms.filter((term) => !term.minor) : terms;
  }

  /** The entries that `admits` lets in and that have every word or, if there is none, some word.
   * Gives {hits, terms, wanted, partial}: a hit is an entry with `score` and `matched`, best first. */
  async function find(query, admits = () => true) {
    const [{ entries }, terms] = await Promise.all([index(), termsOf(query)]);
    const found = new Map();
    for (const term of terms) {
      const having = term.strengths.size;
      const rarity = Math.log(1 + (entries.length - having + 0.5) / (having + 0.5));
      for (const [row, strength] of term.strengths) {
        if (!found.has(row)) found.set(row, { ...entries[row], score: 0, matched: [] });
        found.get(row).score += rarity * strength;
        found.get(row).matched.push(term.meant ?? term.typed);
      }
    }
    const some = [...found.values()].filter(admits);
    const all = some.filter((hit) => hit.matched.length === terms.length);
    const hits = all.length ? all : some;
    const phrase = query.trim().toLowerCase().replaceAll('"', "");
    for (const hit of hits) {
      hit.score *= hit.matched.length / terms.length;
      if (terms.length > 1 && hit.title.toLowerCase().includes(phrase)) hit.score *= TITLE_PHRASE;
      if (terms.length > 1 && hit.url === `lessons/${phrase}/`) hit.score *= 10;
    }
    hits.sort((a, b) => b.score - a.score || a.number - b.number);
    const wanted = new Map(terms.flatMap((term, at) => [...term.forms].map((form) => [form, at])));
    return { hits, terms, wanted, partial: hits.length > 0 && !all.length };
  }

  /** What a reader should know about how the query was taken. */
  function remarks({ terms, partial, hits }) {
    const quote = (word) => `“${word}”`;
    const missing = terms.filter((term) => !term.strengths.size).map((term) => quote(term.typed));
    const said = terms.filter((t) => t.meant).map((t) => `Showing ${quote(t.meant)} for ${quote(t.typed)}.`);
    if (missing.length) said.push(`No lesson has ${missing.slice(0, 6).join(" or ")}.`);
    if (partial && hits[0].matched.length < terms.length - missing.length) {
      said.push("None has every word, so these have some.");
    }
    return said.join(" ");
  }

  const pages = new Map();
  const termCount = (text, wanted) => new Set(places(text, wanted).map((place) => place.term)).size;

  /** The texts of a page's paragraphs, cells and code blocks. A page on disk cannot be fetched. */
  async function blocksOf(url) {
    const response = await fetch(root + url);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of page.querySelectorAll("[data-search-exclude], .scar-label, .headerlink")) part.remove();
    const blocks = [...page.querySelectorAll(".scar :is(p, li:not(:has(p, li)), tr, dd)")];
    blocks.push(...page.querySelectorAll(".scar :is(li:has(li), pre, h2, h3, h4, summary)"));
    return response.ok ? blocks.map((block) => block.textContent.replace(/\s+/g, " ").trim()) : [];
  }

  /** The stretch of a page that has the most words of the query, or nothing. */
  async function passage(url, wanted) {
    if (!pages.has(url)) pages.set(url, blocksOf(url).catch(() => []));
    let best = { count: 0 };
    for (const text of await pages.get(url)) {
      const found = places(text, wanted);
      for (const { start } of found.slice(0, 20)) {
        const near = found.filter((place) => place.start >= start && place.end < start + PASSAGE - 60);
        const count = new Set(near.map((place) => place.term)).size + (text.length > 40 ? 0.5 : 0);
        if (count > best.count) best = { count, text, start };
      }
    }
    if (!best.count) return "";
    const from = best.start < 60 ? 0 : Math.max(best.text.lastIndexOf(" ", best.start - 40) + 1, best.start - 60);
    const rest = best.text.slice(from);
    const shown = rest.length > PASSAGE ? `${rest.slice(0, PASSAGE).replace(/ \S{0,20}$/, "")}…` : rest;
    return (from ? "…" : "") + shown;
  }

  /** A result's list item. Its summary gives way to a passage if that shows more of the match. */
  function row(hit, wanted) {
    const item = document.createElement("li");
    item.innerHTML = hit.html; // escaped by the build
    item.firstElementChild.href = root + hit.url;
    if (!wanted?.size) return item;
    const summary = item.querySelector("p") ?? document.createElement("p");
    const shown = termCount(`${hit.title} ${summary.textContent}`, wanted);
    for (const part of [item.firstElementChild, summary]) mark(part, wanted);
    if (shown < hit.matched.length && location.protocol !== "file:") {
      setTimeout(async () => {
        const text = item.isConnected && (await passage(hit.url, wanted));
        if (!text) return;
        summary.textContent = text;
        mark(summary, wanted);
        item.firstElementChild.after(summary);
      }, 150); // by then, a row that the next key replaced is gone
    }
    return item;
  }

  /** Let the arrow keys move between a search box and the links under `list`. */
  function arrowKeys(input, list) {
    const move = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const stops = [input, ...list.querySelectorAll("li > a")];
      const next = step && stops[stops.indexOf(document.activeElement) + step];
      if (!next) return;
      event.preventDefault();
      next.focus();
    };
    for (const part of [input, list]) part.addEventListener("keydown", move);
  }

  /** The address of a page. On disk, a folder's address shows its files and not its page. */
  const pageUrl = (url) => (location.protocol === "file:" ? url.replace(/\/(?=$|#)/, "/index.html") : url);

  return { root, index, find, remarks, row, arrowKeys, pageUrl };
})();
