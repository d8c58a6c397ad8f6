// The browser's half of browser_storage.py. It stores the workspace and its files in IndexedDB, and never
// looks inside either.

const MAX_SENT = 8 * 2 ** 20; // bytes of files in one message, well within what the server takes
const RETRY_MS = 5000, SLOW_RETRY_MS = 30000;
const LINK = "dtree-link";

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

function openDatabase() {
  const request = indexedDB.open("dtree-lab", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("workspace");
    request.result.createObjectStore("files");
  };
  return done(request);
}

const base64 = (bytes) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([bytes]));
  });

class Keeper {
  constructor() {
    this.arrived = new Map(); // files from the server, until they are stored
    this.fetching = new Set();
    this.queue = Promise.resolve();
    const look = () => document.hidden || this.sync(false);
    addEventListener("focus", look);
    addEventListener("visibilitychange", look);
    this.address = location.search;
    addEventListener("stepped", () => this.keepLink());
  }

  // Streamlit puts an older address back when it reconnects, so the true one is noted here.
  keepLink() {
    if (!this.state?.text) return;
    this.address = location.search;
    try {
      localStorage.setItem(LINK, location.pathname + location.search);
    } catch {} // the workspace's own write reports that nothing can be stored
  }

  receive(state, send) {
    if (state.session !== this.state?.session) this.base = null;
    if (state.session !== this.state?.session || state.moves !== this.state.moves) this.unanswered = null;
    Object.assign(this, { state, send });
    this.keepLink();
    this.sync(true);
  }

  async fetchFile(digest, url) {
    if (!url || this.fetching.has(digest)) return;
    this.fetching.add(digest);
    try {
      const answer = await fetch(url, { method: "POST" });
      if (!answer.ok) throw new Error(answer.statusText);
      this.arrived.set(digest, new Uint8Array(await answer.arrayBuffer()));
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.fetching.delete(digest);
    this.sync(true);
  }

  sync(writing) {
    const step = () => this.state && this.exchange(this.state, writing);
    const failed = (error) => this.state.failing || this.tell({ failed: String(error) });
    this.queue = this.queue.then(step).catch(failed);
  }

  // A message can be lost with a connection or a change of screen, so it is sent until it is answered.
  tell(message) {
    if (this.unanswered && Date.now() < this.unanswered) return;
    const patience = message.more ? SLOW_RETRY_MS : RETRY_MS;
    this.unanswered = Date.now() + patience;
    this.send("message", { ...message, session: this.state.session });
    setTimeout(() => this.unanswered && this.sync(true), patience + 10);
  }

  // One transaction reads what is stored and writes, so no other tab can come between.
  async exchange(state, writing) {
    this.database ??= await openDatabase();
    const transaction = this.database.transaction(["workspace", "files"], "readwrite");
    const [workspace, files] = [transaction.objectStore("workspace"), transaction.objectStore("files")];
    const kept = await done(workspace.get("kept"));
    const stored = new Set(await done(files.getAllKeys()));
    if (kept && kept.writer !== state.session && kept.revision !== state.merged) {
      if (state.text || state.asking) await this.handOver(kept, files, stored, state);
      return;
    }
    if (kept) this.base = kept.text;

    for (const [digest, bytes] of this.arrived) {
      if (state.needs.includes(digest) && !stored.has(digest)) files.put(bytes, digest), stored.add(digest);
    }
    const whole = state.needs.every((digest) => stored.has(digest));
    const write = writing && state.text && whole;
    if (write && (state.text !== kept?.text || kept.writer !== state.session)) {
      const revision = `${state.session}-${Date.now()}-${Math.random()}`;
      workspace.put({ text: state.text, needs: state.needs, writer: state.session, revision }, "kept");
      for (const digest of stored) if (!state.needs.includes(digest)) files.delete(digest), stored.delete(digest);
    }
    await done(transaction);
    for (const digest of stored) this.arrived.delete(digest);
    if (write) {
      this.base = state.text;
      document.cookie = `${state.cookie}=1; max-age=34560000; path=/; samesite=strict`;
      document.documentElement.dataset.kept = state.text === this.state.text;
    }
    const now = [...stored].sort();
    for (const digest of state.needs) if (!stored.has(digest) && !this.arrived.has(digest)) this.fetchFile(digest, state.urls[digest]);
    const changed = String(now) !== String(state.stored) || (state.failing && write);
    if (state.asking || changed) this.tell({ stored: now });
  }

  async handOver(kept, files, stored, state) {
    if (this.unanswered && Date.now() < this.unanswered) return;
    const pieces = [];
    let room = MAX_SENT, more = false;
    for (const digest of kept.needs.filter((digest) => stored.has(digest) && !state.has.includes(digest))) {
      if ((more = room === 0)) break;
      const start = state.received[digest] ?? 0;
      const rest = (await done(files.get(digest))).subarray(start);
      const bytes = rest.subarray(0, room), last = bytes.length === rest.length;
      pieces.push({ digest, start, bytes, last });
      room -= bytes.length;
      if ((more = !last)) break;
    }
    for (const piece of pieces) piece.bytes = await base64(piece.bytes);
    this.tell({
      text: kept.text,
      revision: kept.revision,
      base: this.base,
      address: this.address,
      link: localStorage.getItem(LINK),
      stored: [...stored].sort(),
      pieces,
      more,
    });
    this.handed = kept;
  }
}

export default function ({ data, setTriggerValue }) {
  const keeper = (window.dtreeKeeper ??= new Keeper());
  if (keeper.handed && data.merged === keeper.handed.revision && data.session === keeper.state?.session) {
    [keeper.base, keeper.handed] = [keeper.handed.text, null];
  }
  if (data.text !== keeper.state?.text) document.documentElement.dataset.kept = false;
  keeper.receive(data, setTriggerValue);
}
