// Material searches on keyup alone, which misses pasting with a mouse, dictation and some
// phone keyboards.
document.querySelector("[data-md-component=search-query]").addEventListener("input", (event) => {
  event.target.dispatchEvent(new KeyboardEvent("keyup"));
});
