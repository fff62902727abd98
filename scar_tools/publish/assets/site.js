// What every page has: search boxes with their first results, copy buttons and heading links.
(function () {
  "use strict";

  const SUGGESTED = 6;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function searchBox(form) {
    const input = form.elements.q;
    const panel = make("div", { className: "scar-suggest", hidden: true, tabIndex: -1 });
    const status = make("p", { role: "status" });
    const list = make("ul", { className: "scar-rows" });
    // The query goes in the fragment, which no server is sent.
    const results = () => ScarSearch.pageUrl(`${form.action}#${new URLSearchParams({ q: input.value })}`);
    panel.append(status, list);
    form.append(panel);

    async function suggest() {
      const query = input.value;
      panel.hidden = !query.trim();
      if (panel.hidden) return;
      if (!list.children.length) status.textContent = "Searching…";
      try {
        const answer = await ScarIndex.use((index) => ScarRank.find(index, query));
        if (query !== input.value) return;
        const count = answer.hits.length;
        status.textContent = answer.hits.some((hit) => hit.close) ? answer.remarks : ScarSearch.statusOf(answer.hits, answer);
        list.replaceChildren(...answer.hits.slice(0, SUGGESTED).map((hit) => ScarSearch.row(hit, answer.wanted)));
        if (count > SUGGESTED) {
          const all = make("a", { href: results(), textContent: `All ${count.toLocaleString("en")} results` });
          list.appendChild(make("li", { className: "scar-all" })).append(all);
        }
      } catch (error) {
        status.textContent = error.message;
      }
    }

    input.addEventListener("input", suggest);
    input.addEventListener("focus", () => ScarIndex.use(() => {}).then(suggest, () => {}));
    form.addEventListener("focusout", (event) => (panel.hidden ||= !form.contains(event.relatedTarget)));
    form.addEventListener("keydown", (event) => {
      if (event.key === "Escape") document.activeElement.blur();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      input.blur();
      location.href = results();
    });
    ScarSearch.arrowKeys(input, list);
  }

  function copyButton(code) {
    const button = make("button", { type: "button", className: "scar-copy", textContent: "Copy", ariaLive: "polite" });
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent.replace(/\n$/, ""));
        button.textContent = "Copied";
      } catch {
        // A site on plain HTTP has no clipboard interface.
        getSelection().selectAllChildren(code);
        button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 2000);
    });
    (code.closest("pre") ?? code).after(button);
  }

  document.querySelectorAll(".scar-search").forEach(searchBox);
  document.querySelectorAll(".scar .highlight code, .scar-id code").forEach(copyButton);
  for (const heading of document.querySelectorAll("#content :is(h2, h3, h4, h5, h6)[id], .scar :is(h2, h3, h4, h5, h6)[id]")) {
    heading.append(make("a", { className: "scar-anchor", href: `#${heading.id}`, ariaLabel: "Link to this section" }));
  }

  // A list keeps its query and filters in the fragment, which following this link would replace.
  document.querySelector(".md-skip")?.addEventListener("click", (event) => {
    const content = document.querySelector(".scar-finder");
    if (!content) return;
    event.preventDefault();
    Object.assign(content, { tabIndex: -1 }).focus();
  });

  // A host site's own search has this key.
  if (document.querySelector(".md-header .scar-search")) {
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input[type=search], textarea")) return;
      event.preventDefault();
      (document.querySelector("main [name=q]") ?? document.querySelector("[name=q]")).focus();
    });
  }

  if (ScarIndex.onDisk) {
    const mend = ({ target }) => {
      const link = target.closest?.("a[href]");
      if (link?.protocol === "file:") link.href = ScarSearch.pageUrl(link.href);
    };
    for (const name of ["pointerdown", "click"]) document.addEventListener(name, mend, true);
  }
})();
