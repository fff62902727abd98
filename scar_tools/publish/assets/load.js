// Loading the search index, which search_index.py describes.
globalThis.ScarIndex = (function () {
  "use strict";

  const root = new URL("../../", document.currentScript.src).href;
  const onDisk = location.protocol === "file:";
  const OTHER_PARTS = 16;

  const arrived = new Map();
  globalThis.scarSearchData = (name, data) => arrived.set(name, data);

  /** A function that is called once for each argument, and again only if it failed. */
  function once(work) {
    const done = new Map();
    return (key) => {
      if (!done.has(key)) done.set(key, work(key).catch((error) => (done.delete(key), Promise.reject(error))));
      return done.get(key);
    };
  }

  const script = once((name) => new Promise((onload, onerror) => {
    const src = `${root}offline/${name}.js`;
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }).then(() => arrived.get(name)));

  async function json(name, stamp, cache) {
    const response = await fetch(`${root}search/${name}.json${stamp ? `?v=${stamp}` : ""}`, { cache });
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  }

  /** One build's index. `read` gives one of its files, by name and the build's version. */
  async function open(read) {
    const { scarIndex: version, rows, labels, parts, score } = await read("index");
    const entries = rows.map(([url, title, html, filters, date], number) => ({ url, title, html, filters, date, number }));
    const part = once(async (name) => {
      const data = parts.includes(name) ? await read(name, version) : { scarIndex: version, terms: [], minor: [] };
      if (data.scarIndex !== version) throw new Error("This file is of another build.");
      const terms = data.terms.map(([forms, idf, steps, gains]) => ({ forms, idf, steps, gains }));
      return { minor: data.minor, termOf: new Map(terms.flatMap((term) => term.forms.map((form) => [form, term]))) };
    });
    const partFor = (word) => part(`words-${/^[a-z]/.test(word) ? word[0] : word.codePointAt(0) % OTHER_PARTS}`);
    return { entries, labels, score, partFor };
  }

  // After a deployment, a cache or an open page may hold files of two builds. So next the files are
  // asked for at new addresses. If a cache ignores that, the copy in one file is still of one build.
  const usual = (name, version) => json(name, version, version ? "default" : "no-cache");
  const fresh = (name) => json(name, Date.now(), "no-store");
  const whole = async (name) => (await script("index"))[name];
  const readers = onDisk ? [whole] : [usual, fresh, whole];
  let current;

  /** Give the index to `work`, and again from the next source if any of it fails to load. */
  async function use(work) {
    for (const read of readers) {
      const mine = (current ??= open(read));
      try {
        return await work(await mine);
      } catch {
        if (current === mine) current = undefined;
      }
    }
    throw new Error("The search index could not be loaded.");
  }

  /** The texts of a page's paragraphs, cells and code blocks. */
  const blocksOf = once(async (url) => {
    const response = await fetch(root + url);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of page.querySelectorAll("[data-search-exclude], .scar-label, .headerlink")) part.remove();
    const blocks = [...page.querySelectorAll(".scar :is(p, li:not(:has(p, li)), tr, dd)")];
    blocks.push(...page.querySelectorAll(".scar :is(li:has(li), pre, h2, h3, h4, summary)"));
    return response.ok ? blocks.map((block) => block.textContent.replace(/\s+/g, " ").trim()) : [];
  });

  const textsOf = async (entry) => (onDisk ? [(await script("texts"))[entry.number]] : blocksOf(entry.url));

  return { root, onDisk, use, blocksOf, textsOf };
})();
