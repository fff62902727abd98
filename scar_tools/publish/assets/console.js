// The console page: what `scar recall` answers for a task. Lesson text goes in only as text.
(async function () {
  "use strict";

  const root = document.getElementById("console").dataset.root;
  const [input, status, list, template] = ["task", "status", "results", "result"].map((name) =>
    document.getElementById(`console-${name}`),
  );
  const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const code = (text) => Object.assign(document.createElement("code"), { textContent: text });
  let ranker;

  function row(hit) {
    const item = template.content.firstElementChild.cloneNode(true);
    const part = (name) => item.querySelector(`[data-part=${name}]`);
    const link = item.querySelector("a");
    item.dataset.id = hit.id;
    link.href = `${root}lessons/${encodeURIComponent(hit.id)}/`;
    link.textContent = hit.title;
    item.querySelector("p").append(...hit.action.split("`").map((t, at) => (at % 2 ? code(t) : t)));
    part("score").textContent = `Score ${hit.score.toFixed(3)}`;
    part("confidence").textContent = `Confidence ${hit.confidence}`;
    part("failures").textContent = count(hit.failures, "recorded failure");
    part("tokens").textContent = count(hit.tokens, "token") + (hit.shortened ? ", shortened" : "");
    part("matched").append(...hit.matched.map(code));
    part("matched").hidden = !hit.matched.length;
    return item;
  }

  function summary({ results, tokens, cut, silence, unknown }) {
    if (results.length) {
      const left = cut.length ? ` The token budget cut ${cut.length} more.` : "";
      return `${count(results.length, "lesson")}, costing ${count(tokens, "token")}.${left}`;
    }
    const missing = unknown.length ? ` No lesson mentions: ${unknown.slice(0, 8).join(", ")}.` : "";
    return `Silence. ${silence}${missing}`;
  }

  function show() {
    if (!ranker) return;
    const answer = input.value.trim() ? ranker.recall(input.value) : undefined;
    status.textContent = answer ? summary(answer) : "";
    list.replaceChildren(...(answer ? answer.results.map(row) : []));
  }

  input.addEventListener("input", show);
  input.form.addEventListener("submit", (event) => event.preventDefault());
  for (const example of document.querySelectorAll(".scar-example")) {
    example.addEventListener("click", () => {
      input.value = example.textContent;
      show();
    });
  }
  input.value ||= new URLSearchParams(location.hash.slice(1) || location.search).get("task") || "";

  status.textContent = "Loading the index…";
  try {
    ranker = ScarRank.load(await (await fetch(`${root}search/lessons.json`)).json());
    show();
  } catch (error) {
    status.textContent = `The search index could not be loaded: ${error.message}`;
  }
})();
