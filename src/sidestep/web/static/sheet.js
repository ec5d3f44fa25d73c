// A canvas that fills its box, stays sharp, and redraws at most once a frame.

import { h } from "./dom.js";
import { on } from "./link.js";

export const INK = "#22272e";
export const FAINT = "#667080";

// `draw(pen, width, height)` returns true to be called again at the next frame.
export function sheet(id, label, topics, draw) {
  const canvas = h("canvas", { id, role: "img", "aria-label": label });
  const box = h("div.sheet", {}, canvas);
  let waiting = false;
  const size = { width: 0, height: 0 };

  function paint() {
    waiting = false;
    if (!size.width || !size.height) return;
    const [width, height] = [size.width, size.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    if (draw(pen, size.width, size.height)) redraw();
  }

  function redraw() {
    if (!waiting) requestAnimationFrame(paint);
    waiting = true;
  }

  new ResizeObserver(([{ contentRect }]) => {
    Object.assign(size, { width: contentRect.width, height: contentRect.height });
    redraw();
  }).observe(box);
  on(topics, redraw);
  return { box, canvas, redraw };
}

export function write(pen, text, x, y, { align = "center", colour = INK, size = 12, bold = false, most } = {}) {
  const font = `${bold ? 600 : 400} ${size}px system-ui, sans-serif`;
  Object.assign(pen, { font, textAlign: align, textBaseline: "middle", fillStyle: colour });
  pen.fillText(text, x, y, most);
}

export function stroke(pen, points, colour, width = 1, dash = []) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round", lineCap: "round" });
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
}

export function disc(pen, x, y, radius, fill, outline, width = 1.5) {
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: fill ?? "transparent", strokeStyle: outline ?? "transparent", lineWidth: width });
  pen.fill();
  pen.stroke();
}

// Axes with a few ticks. Returns functions between values and pixels.
export function plot(pen, width, height, { x, y, xName, yName, xText, yText }) {
  const left = yName ? 58 : 42;
  const [top, right, bottom] = [10, width - 16, height - (xName ? 38 : 20)];
  const px = (value) => left + ((value - x[0]) / (x[1] - x[0])) * (right - left);
  const py = (value) => bottom - ((value - y[0]) / (y[1] - y[0] || 1)) * (bottom - top);
  for (const share of [0, 0.5, 1]) {
    const [across, up] = [x, y].map(([low, high]) => low + share * (high - low));
    stroke(pen, [[left, py(up)], [right, py(up)]], "#e3e6eb");
    if (xText) write(pen, xText(across), px(across), bottom + 11, { colour: FAINT, size: 11 });
    write(pen, yText(up), left - 6, py(up), { align: "right", colour: FAINT, size: 11, most: 36 });
  }
  if (xName) write(pen, xName, (left + right) / 2, height - 9, { size: 13, most: right - left });
  if (yName) {
    pen.save();
    pen.rotate(-Math.PI / 2);
    write(pen, yName, -(top + bottom) / 2, 10, { size: 13, most: bottom - top });
    pen.restore();
  }
  const within = (share) => Math.max(0, Math.min(1, share));
  const valueAt = (u, v) => [
    x[0] + within((u - left) / (right - left)) * (x[1] - x[0]),
    y[0] + within((bottom - v) / (bottom - top)) * (y[1] - y[0]),
  ];
  return { px, py, valueAt, left, top, right, bottom };
}
