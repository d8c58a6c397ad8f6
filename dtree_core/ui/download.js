// A download button; see downloads.py. The file still arrives if the button leaves the screen.

const PROGRESS_MS = 500;
const KEEP_MS = 60000; // for the browser to save a file

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
}

class DownloadButton {
  constructor(parent) {
    const box = parent.appendChild(document.createElement("div"));
    box.innerHTML = `<button class="get"></button>
      <div class="making" hidden><progress></progress><button class="stop"></button></div>
      <p role="alert" hidden></p>`;
    for (const name of ["get", "making", "stop"]) this[name] = box.querySelector(`.${name}`);
    this.bar = box.querySelector("progress");
    this.message = box.querySelector("p");
    this.get.onclick = () => this.request || this.fetchFile();
    this.stop.onclick = () => this.request?.abort();
  }

  show(data) {
    this.data = data;
    this.get.textContent = data.label;
    this.get.classList.toggle("primary", data.primary);
    this.stop.textContent = data.stop;
    this.bar.ariaLabel = data.working;
  }

  say(text) {
    this.message.textContent = text;
    this.message.hidden = !text;
  }

  async showProgress(url) {
    this.making.hidden = false;
    this.get.ariaDisabled = true;
    const done = await fetch(url).then((answer) => answer.json()).catch(() => 0);
    if (done) this.bar.value = done;
  }

  async fetchFile() {
    const { url, name, refused, failed } = this.data;
    const { signal } = (this.request = new AbortController());
    const timer = setInterval(() => this.showProgress(url), PROGRESS_MS);
    this.bar.removeAttribute("value");
    this.say("");
    try {
      const answer = await fetch(url, { method: "POST", signal });
      if (answer.ok) save(await answer.blob(), name);
      else this.say(answer.status === refused ? await answer.text() : failed);
    } catch {
      if (!signal.aborted) this.say(failed);
    }
    clearInterval(timer);
    this.making.hidden = true;
    this.get.ariaDisabled = this.request = null;
  }
}

export default function ({ data, parentElement }) {
  (parentElement.downloadButton ??= new DownloadButton(parentElement)).show(data);
}
