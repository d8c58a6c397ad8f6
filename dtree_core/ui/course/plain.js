// Shows one of the frames that Python has drawn. Buttons, keys and dragging choose which.

const MOVES = {
  ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1,
  Home: -Infinity, End: Infinity,
};
let place = {}; // kept here, since Streamlit may mount the view afresh

function show(root, frames, wanted) {
  const at = (place.at = Math.min(Math.max(wanted, 0), frames.length - 1));
  const { x, y, said, slots } = frames[at];
  place.seen.add(at);
  root.dataset.at = at;
  root.style.setProperty("--x", x);
  root.style.setProperty("--y", y);
  const focused = root.getRootNode().activeElement?.dataset.go;
  for (const [name, html] of Object.entries(slots)) root.querySelector(`[data-slot=${name}]`).innerHTML = html;
  if (focused) root.querySelector(`[data-go="${focused}"]`).focus();
  for (const bar of root.querySelectorAll("[data-frame]")) {
    bar.classList.toggle("seen", place.seen.has(+bar.dataset.frame));
    bar.classList.toggle("now", +bar.dataset.frame === at);
  }
  for (const button of root.querySelectorAll("[data-by]")) button.disabled = !frames[at + +button.dataset.by];
  root.querySelector(".track")?.setAttribute("aria-valuenow", at);
  root.querySelector(".track")?.setAttribute("aria-valuetext", said);
}

function nearestFrame(frames, track, event) {
  const { left, width } = track.getBoundingClientRect();
  const distances = frames.map(({ x }) => Math.abs(left + x * width - event.clientX));
  return distances.indexOf(Math.min(...distances));
}

function listen(root, frames, signal) {
  const go = (at) => show(root, frames, at);
  root.addEventListener("click", ({ target }) => {
    const { by, go: to } = target.closest("button")?.dataset ?? {};
    if (by || to) go(by ? place.at + +by : +to);
  }, { signal });
  addEventListener("keydown", (event) => {
    const isClicker = event.key.startsWith("Page");
    const isBusy = !isClicker && event.composedPath()[0].closest("input, textarea, [role=dialog], [role=menu]");
    if (!MOVES[event.key] || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    go(place.at + MOVES[event.key]);
  }, { signal });
  const track = root.querySelector(".track");
  track?.addEventListener("pointerdown", (event) => {
    track.setPointerCapture(event.pointerId);
    go(nearestFrame(frames, track, event));
  }, { signal });
  track?.addEventListener("pointermove", (event) => {
    if (track.hasPointerCapture(event.pointerId)) go(nearestFrame(frames, track, event));
  }, { signal });
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".plain");
  if (place.id !== data.id) place = { id: data.id, at: data.start, seen: new Set() };
  if (root.shell !== data.shell) root.innerHTML = root.shell = data.shell;
  root.mounted?.abort();
  const mounted = (root.mounted = new AbortController());
  listen(root, data.frames, mounted.signal);
  show(root, data.frames, place.at);
  return () => mounted.abort();
}
