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
