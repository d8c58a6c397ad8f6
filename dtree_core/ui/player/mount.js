// Streamlit calls this at the start and whenever the data changes.

// It would also add each step's address to the history, and bury the Back button.
history.pushState = function (state, title, url) {
  const samePage = new URL(url, location).pathname === location.pathname;
  History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, url);
};

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".player");
  if (!root.player) {
    root.player = new Player(root);
    root.mounted = new AbortController();
    listen(root.player, root.mounted.signal);
  }
  // Until it hears that a request was answered, the server sends that answer again.
  const answered = (root.answered = data.ticket ?? root.answered);
  root.player.link = {
    ask: (request) => setStateValue("request", request),
    report: (position) => data.quiet || setStateValue("position", { ...position, answered }),
  };
  root.player.receive(data);
  return () => {
    root.mounted.abort();
    root.player.leave();
    root.player = null;
  };
}
