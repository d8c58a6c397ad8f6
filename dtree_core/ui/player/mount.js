// Streamlit calls this at the start and whenever the data changes.

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".player");
  if (!root.player) {
    root.player = new Player(root);
    root.leave = root.player.listen();
  }
  root.player.link = {
    ask: (request) => setStateValue("request", request),
    report: (position) => setStateValue("position", position),
  };
  root.player.receive(data);
  return () => {
    root.leave();
    root.player = null;
  };
}
