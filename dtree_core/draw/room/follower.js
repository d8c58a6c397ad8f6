// A student's page: the player at the teacher's step, and the teacher's question when there is one.

const ANSWER_MS = 4000; // a vote that is not confirmed by then is sent again, on a new connection
const $ = (selector) => document.querySelector(selector);

class FollowerPlayer extends Player {
  get isFollowing() {
    return !this.frame || this.frame.key === this.teacherKey;
  }

  // The teacher's next frame is sent unasked.
  runningLow() {
    return !this.isFollowing && super.runningLow();
  }

  load(data) {
    super.load(data);
    this.root.classList.remove("pruning"); // that layout leaves a hole for the app's charts
  }

  show(frame) {
    super.show(frame);
    showStatus();
  }

  follow() {
    this.pause();
    this.go(this.teacherKey);
  }

  clear() {
    this.leave();
    Object.assign(this, { id: null, frame: null, idle: null, frames: new Map(), scenes: new Map(), stages: [] });
    this.root.replaceChildren();
  }
}

const player = new FollowerPlayer($("main.player")), poll = $(".poll");
const parts = new Map(); // the player's shell under "", and scenes by name
let connection = "offline", framesId = "", unconfirmed = null, voteTimer;
const room = new RoomSocket(`${location.pathname}/socket`, "", heard);

function heard(message) {
  const { type } = message;
  if (type === "state") showState();
  else if (type === "part") parts.set(message.name, message.value);
  else if (type === "step" || type === "frames") showFrames(message);
  else if (type === "voted") confirmVote(message);
  else connection = type;
  if (type === "online" && unconfirmed) vote(unconfirmed);
  if (type === "closed") {
    Object.assign(room.state, { title: "", frames: "", page: "" });
    showState();
  }
  showStatus();
}

function showState() {
  const { lang, title, frames, masked, page, mine, given } = room.state;
  if (frames !== framesId) {
    framesId = frames;
    parts.clear();
    player.clear();
  }
  if (lang) document.documentElement.lang = lang;
  $("h1").textContent = title || "DTree Lab";
  player.asking = masked;
  if (player.frame && player.isFollowing && masked !== Boolean(player.masked)) player.mask(masked && player.$(".question"));

  const isNew = page !== poll.filledWith;
  fill(poll, page);
  fill(poll.querySelector(".mine"), mine);
  for (const choice of poll.querySelectorAll("[data-choice]")) choice.ariaPressed = choice.dataset.choice === given;
  if (!isNew) return;
  poll.querySelector("input")?.setAttribute("value", given ?? "");
  settleVote("");
  scrollTo(0, 0);
}

function showFrames(message) {
  const scenes = Object.fromEntries(message.scenes.map((name) => [name, parts.get(name)]));
  const data = { ...message, shell: parts.get(""), scenes, by: "candidate" };
  if (message.type === "frames") return player.receive({ ...data, ticket: player.asked?.ticket });
  const wasFollowing = player.isFollowing;
  player.teacherKey = Object.values(message.found)[0];
  player.receive(wasFollowing ? { ...data, show: player.teacherKey } : data);
}

function showStatus() {
  const words = room.state.words ?? JSON.parse(document.body.dataset.words);
  const isOver = connection === "closed" || connection === "full";
  let status = player.isFollowing || room.state.page ? "following" : "looking";
  if (!player.frame && !room.state.page) status = "waiting";
  if (connection !== "online") status = connection;
  document.body.dataset.status = status;
  $(".status").textContent = isOver || status === "waiting" ? "" : words[status];
  $(".notice").hidden = !(isOver || status === "waiting");
  $(".notice p").textContent = words[status];
  Object.assign($(".notice a"), { textContent: words.own, hidden: !isOver });
  Object.assign($(".return"), { textContent: words.back, hidden: status !== "looking" });
  player.root.hidden = Boolean(room.state.page) || !framesId;
}

function vote(message) {
  unconfirmed = message;
  poll.dataset.vote = "sending";
  room.send(message);
  clearTimeout(voteTimer);
  voteTimer = setTimeout(() => room.socket && room.connect(), ANSWER_MS);
}

function confirmVote({ given, counted }) {
  if (given === unconfirmed?.given) settleVote(counted ? "counted" : "refused"); // or a later one is on its way
}

function settleVote(outcome) {
  unconfirmed = null;
  clearTimeout(voteTimer);
  poll.dataset.vote = outcome;
}

function answer(given) {
  vote({ type: "vote", voting: poll.querySelector("[data-voting]").dataset.voting, given });
}

poll.onclick = ({ target }) => {
  const choice = target.closest("[data-choice]");
  if (choice) answer(choice.dataset.choice);
};
poll.onsubmit = (event) => {
  event.preventDefault();
  const box = poll.querySelector("input");
  answer(box.value);
  box.blur();
};
$(".return").onclick = () => player.follow();
player.link = { ask: ({ key, by, reach }) => room.send({ type: "frames", key, by, reach }), report() {} };
listen(player);
// A phone that has slept may hold a connection that is dead, and not know it.
document.addEventListener("visibilitychange", () => !document.hidden && room.socket && room.connect());
