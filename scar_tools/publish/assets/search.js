// The one search, behind the header box and the lists: its status line and its rows.
globalThis.ScarSearch = (function () {
  "use strict";

  const { places, mark } = ScarWords;
  const { root, onDisk, blocksOf } = ScarIndex;
  const PASSAGE = 240;

  /** The status line for some hits. An `answer` says how the query was taken. */
  function statusOf(hits, answer) {
    const loose = answer && hits.length > 0 && !hits.some((hit) => hit.close);
    const count = `${hits.length ? hits.length.toLocaleString("en") : "No"} ${loose ? "looser " : ""}result${hits.length === 1 ? "" : "s"}`;
    return (loose ? ["No close match.", answer.remarks, `${count}:`] : [`${count}.`, answer?.remarks]).filter(Boolean).join(" ");
  }

  const termCount = (text, wanted) => new Set(places(text, wanted).map((place) => place.term)).size;

  /** The stretch of a page that has the most words of the query, or nothing. */
  async function passage(url, wanted) {
    let best = { count: 0 };
    for (const text of await blocksOf(url).catch(() => [])) {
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
    if (shown < hit.matched.length && !onDisk) {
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
  const pageUrl = (url) => (onDisk ? url.replace(/\/(?=$|#)/, "/index.html") : url);

  return { root, statusOf, row, arrowKeys, pageUrl };
})();
