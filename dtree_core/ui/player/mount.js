// Streamlit calls this at the start and whenever it sends the data, which is JSON as bytes.

const REST_MS = 4000;
// Streamlit can mount a player afresh, as after a lost connection. This is what the last one had.
let inherited = null;

// A run of the server for every step would be most of a class's load. So the address is kept here,
// and the step is reported to the server after a pause, or when the user moves away from the player.
class Reporter {
  constructor(root, signal) {
    const elsewhere = (event) => event.composedPath().includes(root) || this.flush();
    for (const type of ["pointerover", "pointerdown", "focusin"]) addEventListener(type, elsewhere, { signal });
    addEventListener("relinked", () => this.player.frame && this.relink(), { signal });
    const steps = new MutationObserver(() => this.data && this.relink());
    steps.observe(root, { attributeFilter: ["data-address"] });
    signal.onabort = () => {
      clearTimeout(this.timer);
      steps.disconnect();
    };
    this.player = root.player;
  }

  receive(data, send) {
    const fresh = data.id !== this.data?.id;
    // Until it is told that a request was answered, the server sends that answer again.
    Object.assign(this, { data, send, answered: data.ticket ?? this.answered });
    if (fresh) this.told = { id: data.id, key: !data.docked && (data.at ?? data.start), by: data.by }; // docked charts need the first step too
    else if (data.at) this.told.key = data.at; // a report may have been lost with its connection
  }

  get moved() {
    const { frame, by } = this.player;
    return frame?.moves && (frame.key !== this.told.key || by !== this.told.by);
  }

  ask(request) {
    this.send("request", request);
  }

  relink() {
    if (!this.data.linked) return;
    const url = new URL(location), [step, part] = this.player.frame.key.split(".");
    url.searchParams.set("step", step);
    part ? url.searchParams.set("part", part) : url.searchParams.delete("part");
    try {
      history.replaceState(history.state, "", url);
    } catch {} // Safari limits how often; the report after a pause tries again
    dispatchEvent(new Event("stepped"));
  }

  report({ by, act }) {
    this.relink();
    clearTimeout(this.timer);
    if (act || this.data.docked || by !== this.told.by) this.flush(act);
    else this.timer = setTimeout(() => this.flush(), REST_MS);
  }

  flush(act) {
    if (!this.data.linked || !(this.moved || act)) return;
    const { id, frame, by, has } = this.player;
    this.told = { id, key: frame.key, by };
    this.send("position", { ...this.told, act, has, answered: this.answered, time: Date.now() });
  }
}

function receive(player, data, send) {
  player.link.receive(data, send);
  const { frames, scenes, unreported } = inherited?.id === data.id ? inherited : {};
  if (frames) {
    inherited = null;
    player.load(data);
    Object.assign(player, { frames, scenes });
  }
  player.receive(data);
  if (unreported) player.go(unreported);
  if (player.link.moved && !player.idle) player.report();
  player.setRoom(data.room);
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".player"), text = new TextDecoder().decode(data);
  if (!root.player) {
    root.player = new TeacherPlayer(root);
    root.mounted = new AbortController();
    root.player.link = new Reporter(root, root.mounted.signal);
    listen(root.player, root.mounted.signal);
  }
  if (text !== root.player.received) receive(root.player, JSON.parse(text), setStateValue);
  root.player.received = text;
  root.player.link.send = setStateValue;
  return () => {
    const { id, frame, frames, scenes, link } = root.player;
    if (frame?.moves) inherited = { id, frames, scenes, unreported: link.moved && frame.key };
    root.mounted.abort();
    root.player.leave();
    root.player = null;
  };
}
