// A task may name a client, so it goes to the console in the fragment, which no server is sent.
document.querySelector(".scar-ask").addEventListener("submit", (event) => {
  event.preventDefault();
  location.href = `${event.target.action}#${new URLSearchParams(new FormData(event.target))}`;
});
