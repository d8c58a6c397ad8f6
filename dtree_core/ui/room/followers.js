// Part of Share, while a room is open. It counts the followers, and lets the teacher's role outlast a reload.

export default function ({ data, parentElement }) {
  document.cookie = data.cookie;
  const line = parentElement.querySelector("p") ?? parentElement.appendChild(document.createElement("p"));
  line.style.cssText = "margin: 0; font-size: 22px; font-weight: 600";
  line.socket?.close();
  line.socket = new RoomSocket(data.socket, data.secret, () => (line.textContent = line.socket.state.followers ?? ""));
  return () => line.socket.close();
}
