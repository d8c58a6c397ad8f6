// What every screen needs of its page.

// Streamlit would add each step's address to the history, and bury the Back button.
history.pushState = function (state, title, url) {
  const samePage = new URL(url, location).pathname === location.pathname;
  History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, url);
  if (samePage) dispatchEvent(new Event("relinked"));
};

// The grid sends a cell a moment after it is left, which is too late if the click took the grid away.
// So a click that ends an edit is held back until then.
const GRID_DELAY_MS = 400;
let endsEdit = false;
addEventListener("pointerdown", ({ target }) => {
  const inGrid = target.closest("#portal, [data-testid=stDataFrame]");
  endsEdit = !inGrid && Boolean(document.querySelector("#portal textarea"));
}, true);
addEventListener("click", (event) => {
  const control = endsEdit && event.target.closest("a, button");
  endsEdit = false;
  if (!control) return;
  event.preventDefault();
  event.stopPropagation();
  setTimeout(() => control.click(), GRID_DELAY_MS);
}, true);

// A restarted server knows nothing of this page, and would ignore its player and its next click.
// So each new connection begins with a whole run, which follows the page's link.
export default function ({ setTriggerValue }) {
  const app = document.querySelector("[data-test-connection-state]");
  const observer = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTimeout(setTriggerValue, 100, "back", true);
  });
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => observer.disconnect();
}
