// The Web Worker behind Material's header box. It ranks lessons with rank.js, and fetches their
// index only once someone types. Material puts a result's title and text into the page as HTML.
importScripts("rank.js");

const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3];
const TEASER = 180;
let pages = [];
let loading;

const escapeHtml = (text) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

function ranker() {
  loading ??= fetch("../../search/lessons.json")
    .then((response) => response.json())
    .then(ScarRank.load);
  return loading;
}

function marked(text, words) {
  const wanted = new Set(words.flatMap(ScarRank.terms));
  const mark = (part) => {
    const begun = words.some((word) => word.length > 2 && part.toLowerCase().startsWith(word));
    const found = begun || ScarRank.terms(part).some((term) => wanted.has(term));
    return found ? `<mark>${escapeHtml(part)}</mark>` : escapeHtml(part);
  };
  return text.split(/([\p{L}\p{N}]+)/u).map(mark).join("");
}

function item(location, title, text, score, words) {
  return [{ location, title: marked(title, words), text: marked(text, words), score, terms: {} }];
}

/** The hand-written pages that hold every word typed. */
function writtenPages(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return pages
    .filter((page) => words.every((word) => `${page.title} ${page.text}`.toLowerCase().includes(word)))
    .map((page) => {
      const from = page.text.lastIndexOf(" ", page.text.toLowerCase().indexOf(words[0]) - 40) + 1;
      return item(page.location, page.title, page.text.slice(from, from + TEASER), 0, words);
    });
}

async function search(query) {
  if (!query.trim()) return [];
  const lessons = (await ranker()).search(query).map((hit) => {
    const location = `lessons/${encodeURIComponent(hit.id)}/`;
    return item(location, hit.title, hit.action.replaceAll("`", ""), hit.score, hit.matched);
  });
  return [...lessons, ...writtenPages(query)];
}

onmessage = async ({ data: { type, data } }) => {
  if (type === SETUP) {
    pages = data.docs;
    postMessage({ type: READY });
  } else if (type === QUERY) {
    const items = await search(data).catch(() => {
      loading = undefined; // so that the next key tries again
      return [item("", "The search index could not be loaded", "Reload the page.", 0, [])];
    });
    postMessage({ type: RESULT, data: { items } });
  }
};
