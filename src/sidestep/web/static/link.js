// The socket to the bench, and the latest word on each topic.

export const state = {};
const listeners = [];
const RETRY = 700; // ms
let socket;

export function on(topics, listener) {
  listeners.push([topics.split(" "), listener]);
}

// `news` is an object by topic. Topics that the page keeps for itself come this way too.
export function announce(news) {
  Object.assign(state, news);
  for (const [topics, listener] of listeners) {
    if (topics.some((topic) => topic in news)) listener();
  }
}

export function ask(request, values = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify([request, values]));
}

export function connect() {
  const project = location.hash.slice(1);
  socket = new WebSocket(`ws://${location.host}/socket${project ? `?project=${encodeURIComponent(project)}` : ""}`);
  socket.onmessage = ({ data }) => announce({ ...(state.lost && { lost: false }), ...JSON.parse(data) });
  socket.onclose = () => {
    if (state.refused) return;
    announce({ lost: true });
    setTimeout(connect, RETRY);
  };
}
