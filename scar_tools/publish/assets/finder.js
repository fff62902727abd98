// A list that searches, filters and sorts. Its state is in the fragment, which no server is sent:
// a query may name a client. With no state, the list is the plain page that the build wrote.
(function () {
  "use strict";

  const finder = document.querySelector(".scar-finder");
  const [input, sort, scores, status, list, pager, facets, chosen] = [
    "[name=q]", "[name=sort]", "[name=scores]", "[role=status]", ".scar-results", ".scar-pages",
    ".scar-facets", ".scar-chosen",
  ].map((selector) => finder.querySelector(selector));
  const scope = finder.dataset.scope;
  const plain = { rows: [...list.children], pager: [...pager.children], status: status.textContent };
  const PAGE = 25;
  const SHOWN = 8;
  const FILTERS = { kind: "Kind", has: "Check", topic: "Topic", category: "Category", confidence: "Confidence", tag: "Tag" };
  const ORDERS = {
    evidence: (a, b) => a.number - b.number,
    newest: (a, b) => (a.date < b.date) - (a.date > b.date),
    oldest: (a, b) => !a.date - !b.date || (a.date > b.date) - (a.date < b.date),
    title: ((collator) => (a, b) => collator.compare(a.title, b.title))(
      new Intl.Collator(undefined, { numeric: true, ignorePunctuation: true }),
    ),
  };
  const expanded = new Set();
  let turn = 0;
  let typing = false;

  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function state() {
    const params = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : location.search);
    if (params.has("task")) params.set("q", params.get("task"));
    params.delete("task");
    return params;
  }

  /** The state with one value set or, if it is empty, removed. Any change goes back to page 1. */
  function changed(name, value) {
    const params = state();
    params.delete("page");
    if (value) params.set(name, value);
    else params.delete(name);
    return params;
  }

  /** The state with a filter such as "tag=dates" switched. Only tags add up. */
  function toggled(filter) {
    const [name, value] = filter.split("=");
    const had = state().getAll(name);
    const params = changed(name, "");
    for (const other of had) if (name === "tag" && other !== value) params.append(name, other);
    if (!had.includes(value)) params.append(name, value);
    return params;
  }

  const address = (params) => location.pathname + (String(params) && `#${params}`);

  function go(params, replace) {
    const same = address(params) === location.pathname + location.search + location.hash;
    history[replace || same ? "replaceState" : "pushState"](null, "", address(params));
    return show();
  }

  function link(params, key, ...children) {
    const element = make("a", { href: address(params) }, ...children);
    element.dataset.key = key;
    element.addEventListener("click", async (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      typing = false;
      await go(params);
      const paged = key.startsWith("page");
      const again = !paged && finder.querySelector(`[data-key="${CSS.escape(key)}"]`);
      (again || status).focus({ preventScroll: true });
      if (paged || status.getBoundingClientRect().top < 0) scrollTo(0, 0);
    });
    return element;
  }

  function facet(name, counts, active, total, labels) {
    const telling = ([filter, count]) => active.includes(filter) || count < total;
    const options = [...counts].filter((pair) => pair[0].startsWith(`${name}=`) && telling(pair));
    const first = (filter) => (name === "tag" && active.includes(filter) ? 1 : 0);
    options.sort((a, b) => first(b[0]) - first(a[0]) || b[1] - a[1] || a[0].localeCompare(b[0]));
    if (!options.length) return [];
    const item = ([filter, count]) => {
      const element = link(toggled(filter), filter, make("span", {}, labels[filter] ?? filter), make("b", {}, count));
      if (active.includes(filter)) element.setAttribute("aria-current", "true");
      return make("li", {}, element);
    };
    const whole = options.length <= SHOWN + 2 || expanded.has(name);
    const items = make("ul", { className: "scar-facet" }, ...options.slice(0, whole ? undefined : SHOWN).map(item));
    const parts = [make("h2", { className: "scar-label" }, FILTERS[name]), items];
    if (!whole && name === "tag") {
      const oninput = ({ target }) => {
        const fits = ([filter]) => labels[filter]?.toLowerCase().includes(target.value.trim().toLowerCase());
        items.replaceChildren(...options.filter(fits).slice(0, SHOWN).map(item));
      };
      const placeholder = `Find among ${options.length.toLocaleString("en")} tags`;
      parts.splice(1, 0, make("input", { type: "search", placeholder, ariaLabel: "Find a tag", oninput }));
    } else if (!whole) {
      const onclick = ({ target }) => {
        expanded.add(name);
        items.replaceChildren(...options.map(item));
        items.children[SHOWN].firstChild.focus();
        target.remove();
      };
      parts.push(make("button", { type: "button", className: "scar-more", onclick }, `All ${options.length}`));
    }
    return parts;
  }

  /** Count each filter as if it were chosen, so in place of another of its kind. */
  function showFacets(candidates, active, labels) {
    const parts = Object.keys(FILTERS).flatMap((name) => {
      const others = active.filter((filter) => name === "tag" || !filter.startsWith(`${name}=`));
      const rest = candidates.filter((entry) => others.every((filter) => entry.filters.includes(filter)));
      const counts = new Map(active.map((filter) => [filter, 0]));
      for (const { filters } of rest) {
        for (const filter of filters) if (filter.startsWith(name)) counts.set(filter, (counts.get(filter) || 0) + 1);
      }
      return facet(name, counts, active, rest.length, labels);
    });
    facets.replaceChildren(...parts);
    facets.parentElement.hidden = !parts.length;
    const chips = active.map((filter) => {
      const text = `${FILTERS[filter.split("=")[0]]}: ${labels[filter] ?? filter.split("=")[1]}`;
      return Object.assign(link(toggled(filter), `no ${filter}`, `${text} ×`), { ariaLabel: `Remove ${text}` });
    });
    chosen.replaceChildren(...chips.map((chip) => make("li", {}, chip)));
  }

  function showPager(page, last) {
    const to = (number, text) => link(changed("page", number > 1 ? number : ""), `page ${text}`, text);
    const parts = [page > 1 && to(page - 1, "Previous"), make("span", {}, `Page ${page} of ${last}`), page < last && to(page + 1, "Next")];
    pager.replaceChildren(...(last > 1 ? [make("nav", { className: "scar-pager", ariaLabel: "Pages" }, ...parts.filter(Boolean))] : []));
  }

  function showHits(hits, params, answer) {
    const last = Math.ceil(hits.length / PAGE);
    const page = Math.max(1, Math.min(last, parseInt(params.get("page"), 10) || 1));
    const rows = hits.slice((page - 1) * PAGE, page * PAGE).map((hit) => {
      const item = ScarSearch.row(hit, answer?.wanted);
      if (answer && scores.checked) {
        item.append(make("div", { className: "scar-meta" }, `Score ${hit.score.toFixed(2)}, for: ${hit.matched.join(", ")}`));
      }
      return item;
    });
    list.replaceChildren(...rows);
    showPager(page, last);
    status.textContent = ScarSearch.statusOf(hits, answer);
    if (answer && scope) {
      const href = `${ScarSearch.root}lessons/#${new URLSearchParams({ q: params.get("q") })}`;
      status.append(" ", make("a", { href }, "Search all lessons"));
    }
  }

  async function results(params, mine) {
    const query = params.get("q")?.trim();
    const active = [...params].filter(([name]) => Object.hasOwn(FILTERS, name)).map((pair) => pair.join("="));
    // Only lessons have filters. A hand-written page is found by its words alone.
    const inScope = (entry) => (scope ? entry.filters.includes(scope) : query || entry.filters.length);
    const [{ entries, labels }, answer] = await ScarIndex.use(async (index) => {
      return [index, query ? await ScarRank.find(index, query, inScope) : undefined];
    });
    if (mine !== turn) return;
    const candidates = answer?.hits ?? entries.filter(inScope);
    showFacets(candidates, active, labels);
    if (query || active.length || sort.value || params.has("page")) {
      const hits = candidates.filter((entry) => active.every((filter) => entry.filters.includes(filter)));
      showHits(sort.value ? hits.sort(ORDERS[sort.value]) : hits, params, answer);
    } else {
      list.replaceChildren(...plain.rows);
      pager.replaceChildren(...plain.pager);
      status.textContent = plain.status;
    }
  }

  async function show() {
    const params = state();
    const mine = ++turn;
    if (input.value !== (params.get("q") ?? "")) input.value = params.get("q") ?? "";
    sort.value = [...sort.options].find((option) => option.value === params.get("sort"))?.value ?? "";
    sort.options[0].text = input.value.trim() ? "Best match" : sort.dataset.usual;
    sort.options[1].hidden = !input.value.trim() && !sort.options[1].selected; // the same as the first
    scores.checked = params.has("scores");
    scores.parentElement.hidden = !input.value.trim();
    const waiting = String(params) && setTimeout(() => {
      if (mine !== turn) return;
      status.textContent = "Searching…";
      list.replaceChildren();
      pager.replaceChildren();
    }, 120);
    finder.ariaBusy = "true";
    try {
      await results(params, mine);
    } catch (error) {
      if (mine === turn && String(params)) status.textContent = error.message;
    }
    clearTimeout(waiting);
    if (mine === turn) finder.ariaBusy = "false";
  }

  // One spell of typing is one step of the history.
  input.addEventListener("input", () => {
    go(changed("q", input.value), typing);
    typing = true;
  });
  input.addEventListener("blur", () => (typing = false));
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    typing = false;
    if (matchMedia("(pointer: coarse)").matches) input.blur(); // the keyboard covers the results
  });
  sort.addEventListener("change", () => go(changed("sort", sort.value)));
  scores.addEventListener("change", () => {
    const params = state();
    if (scores.checked) params.set("scores", "1");
    else params.delete("scores");
    go(params, true);
  });
  ScarSearch.arrowKeys(input, list);

  // The browser restores the scroll position before the rows are there.
  const restore = () => show().then(() => history.state?.scroll && scrollTo(0, history.state.scroll));
  list.addEventListener("click", () => history.replaceState({ scroll: scrollY }, ""));
  addEventListener("popstate", () => {
    typing = false;
    if (finder.isConnected && (!location.hash || location.hash.includes("="))) restore();
  });
  // The filters stand open beside the list, and closed above it on a narrow screen.
  facets.parentElement.open = getComputedStyle(facets.previousElementSibling).display === "none";
  for (const part of finder.querySelectorAll("[data-needs-script]")) part.hidden = false;
  if (String(state())) list.replaceChildren();
  restore();
})();
