// Mounts the player, and answers its requests from the recording.

unpack(document.getElementById("recording").textContent).then(({ frames, contents, ...whole }) => {
  for (const { slots } of Object.values(frames)) {
    for (const slot in slots) slots[slot] = contents[slot][slots[slot]];
  }
  const root = document.querySelector(".player");
  const player = new Player(root);

  // A notebook holds only some steps of a large tree. The others give way to the nearest that it has.
  const steps = Object.keys(frames).filter((key) => !key.includes(".")).map(Number);
  const atOrBefore = (key) => String(steps.findLast((step) => step <= parseInt(key)));
  const atOrAfter = (key) => steps.find((step) => step >= parseInt(key))?.toString();
  for (const { moves } of Object.values(frames)) {
    for (const [by, [back, next]] of Object.entries(moves)) {
      moves[by] = [back && !frames[back] ? atOrBefore(back) : back, next && !frames[next] ? atOrAfter(next) : next];
    }
  }

  function answer({ key: wanted, by, ticket }) {
    const key = frames[wanted] ? wanted : atOrBefore(wanted);
    const near = {};
    RESERVE.brisk.forEach((reserve, direction) => {
      for (let at = key, n = 2 * reserve; at && n--; at = frames[at].moves[by][direction]) near[at] = frames[at];
    });
    player.receive({ ...whole, id: "replay", start: key, by, ticket, frames: near, found: { [wanted]: key } });
  }

  player.link = { ask: (request) => queueMicrotask(() => answer(request)), report() {} };
  answer({ key: String(whole.first), by: "candidate" });
  for (const stride of root.dataset.without.split(" ")) root.querySelector(`option[value="${stride}"]`)?.remove();
  for (const jump of document.querySelectorAll("body > header button")) jump.onclick = () => player.go(jump.value);
  listen(player);
});
