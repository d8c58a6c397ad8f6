// The connection to a live room, which comes back by itself. See server/rooms/messages.py.

const RECONNECT_MS = 1000; // and up to as much again, so that a class does not return all at once

class RoomSocket {
  // `heard(message)` also gets the types "online" and "offline". `state` has the room's latest state.
  constructor(path, secret, heard) {
    const url = new URL(path, location);
    url.protocol = url.protocol.replace("http", "ws");
    Object.assign(this, { url, secret, heard, state: {}, queue: Promise.resolve() });
    this.connect();
  }

  connect() {
    this.close();
    const socket = (this.socket = new WebSocket(this.url));
    socket.onopen = () => {
      this.send({ type: "hello", secret: this.secret });
      this.heard({ type: "online" });
    };
    socket.onmessage = ({ data }) => this.inOrder(() => this.receive(socket, data));
    socket.onclose = () => this.inOrder(() => this.lost(socket));
  }

  // Unpacking a message takes a moment, and the next must not overtake it.
  inOrder(work) {
    this.queue = this.queue.then(work).catch(console.error);
  }

  async receive(socket, data) {
    const json = typeof data === "string" ? data : data.stream().pipeThrough(new DecompressionStream("gzip"));
    const message = await new Response(json).json();
    if (socket !== this.socket) return;
    if (message.type === "state") Object.assign(this.state, message);
    if (message.type === "closed" || message.type === "full") this.close();
    this.heard(message);
  }

  lost(socket) {
    if (socket !== this.socket) return;
    this.timer = setTimeout(() => this.connect(), RECONNECT_MS * (1 + Math.random()));
    this.heard({ type: "offline" });
  }

  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  close() {
    clearTimeout(this.timer);
    this.socket?.close();
    this.socket = null;
  }
}

// Puts HTML into an element unless it has that already, so that scrolling and typing are kept.
function fill(element, html) {
  if (element && element.filledWith !== html) element.innerHTML = element.filledWith = html;
}
