// The app's player. With a room open, it tells the room each step, and shows the class's votes.

class TeacherPlayer extends Player {
  moreKeys = { a: "poll" };

  // `room` comes with every message from Streamlit, if this player's frames are shown in a room.
  setRoom(room) {
    if (room?.secret !== this.room?.secret) this.leaveRoom();
    this.room = room;
    if (!room) return;
    if (!this.socket) {
      document.cookie = room.cookie;
      this.socket = new RoomSocket(room.socket, room.secret, (message) => this.heard(message));
      if (room.isAsking) this.cover(" "); // until the question arrives
    }
    if (room.canAsk && !this.$("[data-do=poll]")) this.$("[data-do=fullScreen]").insertAdjacentHTML("beforebegin", room.button);
    this.tellStep();
  }

  leaveRoom() {
    this.socket?.close();
    this.socket = this.menu = null;
    this.$("[data-do=poll]")?.remove();
    this.cover("");
  }

  leave() {
    super.leave();
    this.leaveRoom();
  }

  // The player calls this at every step, and whenever "Ask first" hides or shows the scores.
  mask(masked) {
    super.mask(masked);
    this.tellStep();
  }

  // Telling a step makes this tab lead the room, so the same step is told again only on request.
  tellStep({ again = false } = {}) {
    if (!this.frame || !this.room?.frames || !this.id.startsWith(this.room.frames)) return;
    const step = { type: "step", id: this.room.frames, key: this.frame.key, masked: Boolean(this.masked) };
    if (again || JSON.stringify(step) !== this.toldStep) this.socket?.send(step);
    this.toldStep = JSON.stringify(step);
  }

  heard(message) {
    if (message.type === "online") this.tellStep({ again: true });
    else if (message.type === "closed" || message.type === "full") this.leaveRoom();
    else if (message.type === "menu") this.menu = message.html;
    if (message.page) this.menu = null;
    if (this.socket && "page" in this.socket.state) this.showRoom();
    if (message.type === "menu") this.poll.querySelector(this.picked ?? "button")?.focus();
  }

  showRoom() {
    const { page, chart, votes, followers } = this.socket.state;
    this.cover(page || this.menu || "");
    const slots = { "[data-live]": chart, ".poll-join": this.room.join, ".n-votes": votes, ".n-followers": followers };
    for (const [selector, html] of Object.entries(slots)) fill(this.poll?.querySelector(selector), html);
    for (const panel of this.poll?.querySelectorAll(".poll-chart, .detail, .counts .scroll") ?? []) shrinkToFit(panel, SMALLEST_TYPE);
  }

  // Covers the page with a question or the menu of questions. With no HTML, uncovers it.
  cover(html) {
    this.root.inert = Boolean(html);
    if (!html) return (this.poll = this.poll?.remove());
    this.pause();
    if (!this.poll) {
      this.poll = Object.assign(document.createElement("div"), { className: "player poll covering", tabIndex: -1 });
      this.poll.onclick = (event) => this.clickPoll(event);
      this.poll.onchange = ({ target }) => this.askClass("menu", `[name=${target.name}]`);
      this.poll.onkeydown = ({ key }) => key === "Escape" && this.closeMenu();
      this.root.after(this.poll);
    }
    fill(this.poll, html);
  }

  clickPoll({ target, detail }) {
    const { ask, send, leave } = target.closest("button")?.dataset ?? {};
    if (detail > 1) return; // a double click on Reveal would close what it has revealed
    if (ask) this.askClass(ask);
    else if (send) this.socket.send({ type: send });
    else if (leave !== undefined) this.closeMenu();
  }

  askClass(kind, picked) {
    const lists = [...(this.poll?.querySelectorAll("select") ?? [])];
    this.picked = picked;
    this.tellStep({ again: true }); // the question is about this tab's tree
    this.socket?.send({ type: "ask", kind, picks: Object.fromEntries(lists.map(({ name, value }) => [name, value])) });
  }

  closeMenu() {
    this.menu = null;
    this.showRoom();
  }

  // Turns a page of a long working, down for 1 and up for -1. False if there is no more that way.
  turnWorking(direction) {
    const working = this.poll.querySelector(".detail");
    if (!working) return false;
    const before = working.scrollTop;
    working.scrollTop += direction * 0.85 * working.clientHeight;
    return Math.abs(working.scrollTop - before) > SMALLEST_TYPE;
  }

  // While the page is covered, a clicker's Next presses Reveal, pages through the working, and returns to the tree.
  act(action, stage) {
    if (action === "fullScreen" || !(this.poll || action === "poll")) super.act(action, stage);
    else if (!this.poll) this.room?.canAsk && this.askClass("menu");
    else if (action === "back") this.turnWorking(-1);
    else if (action === "next" && !this.turnWorking(1)) this.poll.querySelector("[data-next]")?.click();
    if (this.menu) this.poll?.focus(); // a clicker's key drops the focus, which Escape needs
  }
}
