// Fixes for every screen: the Back button, clicks that would lose typed text, double clicks, and reconnecting.

// Streamlit would add each step's address to the history, and bury the Back button.
history.pushState = function (state, title, url) {
  const samePage = new URL(url, location).pathname === location.pathname;
  History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, url);
  if (samePage) dispatchEvent(new Event("relinked"));
};

// What was typed is sent a moment after its box or cell is left, which is too late if the click took
// the box away. So such a click is held back until then.
const SENDING_MS = 400;
let typedIn = null, held = "";
addEventListener("input", ({ target }) => (typedIn = target), true);
addEventListener("pointerdown", ({ target }) => {
  const inGrid = target.closest("#portal, [data-testid=stDataFrame]");
  if (!inGrid && document.querySelector("#portal textarea")) held = "a, button";
  else held = typedIn === document.activeElement ? "a" : "";
}, true);
addEventListener("click", (event) => {
  const control = held && event.target.closest(held);
  held = "";
  if (!control) return;
  event.preventDefault();
  event.stopPropagation();
  setTimeout(() => control.click(), SENDING_MS);
}, true);

// A double click acts once, even if its first click has put another button in the same place.
// Only the player's controls and a number's plus and minus are meant to be pressed over and over.
const DOUBLE_MS = 500, DOUBLE_PIXELS = 6;
const ONCE = "[data-testid=stButton] button, [data-testid=stFormSubmitButton] button, [data-act], .get, .stop";
let lastPress = null;
addEventListener("click", (event) => {
  if (!event.detail) return; // by keyboard or script
  const isSecond = lastPress && event.timeStamp - lastPress.timeStamp < DOUBLE_MS
    && Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) < DOUBLE_PIXELS;
  if (isSecond) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    lastPress = event.composedPath()[0].closest?.(ONCE) ? event : null;
  }
}, true);

// A restarted server knows nothing of this page, and would ignore its player and its next click.
// So each new connection begins with a whole run, which follows the page's link.
export default function ({ data, setTriggerValue }) {
  offerChartSaving(data);
  const app = document.querySelector("[data-test-connection-state]");
  const observer = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTimeout(setTriggerValue, 100, "back", true);
  });
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => observer.disconnect();
}
