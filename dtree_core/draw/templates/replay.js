// Mounts the player, and answers its requests from the recording.

unpack(document.getElementById("recording").textContent).then(({ frames, contents, ...whole }) => {
  for (const { slots } of Object.values(frames)) {
    for (const slot in slots) slots[slot] = contents[slot][slots[slot]];
  }
  const root = document.querySelector(".player");
  const player = new Player(root);

  function answer({ key, by, ticket }) {
    const near = {};
    RESERVE.brisk.forEach((reserve, direction) => {
      for (let at = key, n = 2 * reserve; at && n--; at = frames[at].moves[by][direction]) near[at] = frames[at];
    });
    player.receive({ ...whole, id: "replay", first: 0, start: key, by, ticket, frames: near });
  }

  player.link = { ask: (request) => queueMicrotask(() => answer(request)), report() {} };
  answer({ key: "0", by: "candidate" });
  for (const stride of root.dataset.without.split(" ")) root.querySelector(`option[value="${stride}"]`)?.remove();
  for (const jump of document.querySelectorAll("body > header button")) jump.onclick = () => player.go(jump.value);
  listen(player);
});
