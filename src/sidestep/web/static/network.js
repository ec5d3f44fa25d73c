// The network as a diagram, with one neuron's sum in numbers. Typing a weight rewires it.

import { button, choice, field, filler, h, numberBox } from "./dom.js";
import { ask, on, state } from "./link.js";
import { actions, drawMark } from "./marks.js";
import { FAINT, INK, disc, sheet, stroke, write } from "./sheet.js";
import { named, number, t } from "./words.js";

export const [POSITIVE, NEGATIVE] = ["22 115 184", "217 72 15"];
const MOST_DRAWN = 24; // neurons in a layer
const MOST_TERMS = 80;
let [picked, spots] = [null, []]; // [layer of weights, neuron]

const fits = () => state.network && state.thought?.levels?.every((level, i) => level.length === sizes()[i]) && state.points;
const sizes = () => [state.network.weights[0].length - 1, ...state.network.weights.map((layer) => layer[0].length)];
const chosen = () => (picked && picked[1] < sizes()[picked[0] + 1] ? picked : [state.network.weights.length - 1, 0]);

export function outputName(name) {
  return state.status?.chooses ? named(name) : t("motor", { name: named(name) });
}

function neuronName(level, index) {
  if (level === 0) return named(state.points.names[index] ?? "");
  if (level === state.network.weights.length) return outputName(state.network.outputs[index]);
  return t("network.hidden", { name: `${level}.${index + 1}` });
}

function draw(pen, width, height) {
  if (!fits()) return false;
  const [{ weights, outputs }, { levels }] = [state.network, state.thought];
  const counts = sizes().map((size) => Math.min(size, MOST_DRAWN));
  const [left, right] = [Math.min(170, width * 0.3), width - Math.min(125, width * 0.26)];
  const gap = (level) => Math.min(70, (height - 10) / counts[level]);
  const place = (level, i) => [left + ((right - left) * level) / weights.length, height / 2 + (i - (counts[level] - 1) / 2) * gap(level)];
  const [flowing, crowded] = [Boolean(state.frame?.by), counts.some((count) => count > 8)];
  weights.forEach((layer, level) => {
    const largest = Math.max(1, ...layer.slice(0, counts[level]).flat().map(Math.abs));
    for (let i = 0; i < counts[level]; i++) {
      for (let j = 0; j < counts[level + 1]; j++) {
        const [weight, ends] = [layer[i][j], [place(level, i), place(level + 1, j)]];
        const [tint, share] = [weight < 0 ? NEGATIVE : POSITIVE, Math.abs(weight) / largest];
        pen.lineDashOffset = 0;
        stroke(pen, ends, `rgb(${tint} / ${0.2 + 0.5 * share})`, 0.4 + (crowded ? 2 : 4) * share, weight < 0 ? [7, 7] : []);
        // Beads show the signal that is flowing: input x weight.
        const signal = Math.min(1, Math.abs(levels[level][i]) * share);
        pen.lineDashOffset = flowing ? -performance.now() / 25 : 0;
        if (signal > (crowded ? 0.2 : 0.06)) stroke(pen, ends, `rgb(${tint})`, 3 + (crowded ? 2 : 5) * signal, [0, 26]);
      }
    }
  });
  spots = [];
  levels.forEach((values, level) => {
    const [radius, last] = [Math.min(19, gap(level) / 2 - 1), level === weights.length];
    const largest = Math.max(1, ...values.map(Math.abs));
    values.slice(0, MOST_DRAWN).forEach((value, i) => {
      const [x, y] = place(level, i);
      const isChosen = `${chosen()}` === `${[level - 1, i]}`;
      disc(pen, x, y, radius, "#fff");
      disc(pen, x, y, radius, `rgb(${value < 0 ? NEGATIVE : POSITIVE} / ${(0.5 * Math.abs(value)) / largest})`, isChosen ? INK : FAINT, isChosen ? 3 : 1);
      if (radius > 10) write(pen, number(value, Math.abs(value) < 10 ? 2 : 0), x, y, { size: 11, most: 2 * radius - 2 });
      if (level && gap(level) > 52) write(pen, t("network.bias_is", { value: number(weights[level - 1].at(-1)[i]) }), x, y + radius + 8, { size: 10, colour: FAINT });
      if (level) spots.push({ x, y, neuron: [level - 1, i] });
      else write(pen, neuronName(0, i), x - radius - 6, y, { align: "right", size: Math.min(12, gap(0)), most: left - radius - 8 });
      const isAction = last && state.status?.chooses;
      if (isAction && actions().includes(outputs[i])) drawMark(pen, outputs[i], x + radius + 12, y, 6);
      const wins = isAction && value === Math.max(...values);
      if (last) write(pen, neuronName(level, i), x + radius + (isAction ? 24 : 6), y, { align: "left", bold: wins, size: wins ? 14 : 12, most: width - right - radius - 26 });
    });
  });
  if (sizes().some((size) => size > MOST_DRAWN)) write(pen, t("network.partly", { most: MOST_DRAWN }), width - 4, 8, { align: "right", colour: FAINT });
  return flowing;
}

const { box, canvas, redraw } = sheet("network", t("tab.network"), "network status thought frame", draw);
const [sum, total, notice, bar] = [h("div.sum"), h("b", { id: "neuron-total" }), h("div"), h("div.row")];
const [fillSum, fillNotice, fillBar] = [sum, notice, bar].map(filler);
let cells = [];

function pick(neuron) {
  picked = neuron;
  refresh();
  redraw();
}

canvas.onclick = ({ offsetX, offsetY }) => {
  const spot = spots.find(({ x, y }) => Math.hypot(x - offsetX, y - offsetY) < 22);
  if (spot) pick(spot.neuron);
};

function sumTable(layer, neuron) {
  const rows = state.network.weights[layer].length;
  const shown = [...Array(Math.min(rows - 1, MOST_TERMS)).keys(), rows - 1];
  cells = shown.map((row) => {
    const name = row === rows - 1 ? t("network.bias") : neuronName(layer, row);
    const weight = numberBox(`weight-${row}`, "", (value) => ask("set_weight", { layer, row, neuron, value }), { "aria-label": name });
    return { row, name, weight, input: h("td"), product: h("td") };
  });
  const head = h("tr", {}, ["", "input", "", "weight", "", "product"].map((key) => h("th", {}, key && t(`network.${key}`))));
  const line = ({ name, input, weight, product }) => h("tr", {}, h("th", {}, name), input, h("td", {}, "×"), h("td", {}, weight), h("td", {}, "="), product);
  return h("table", {}, head, cells.map(line));
}

function refresh() {
  const trouble = state.network?.trouble;
  box.hidden = sum.hidden = bar.hidden = !state.network;
  fillNotice([Boolean(state.network), trouble], () =>
    state.network
      ? trouble && h("p.warning", {}, t(`network.${trouble}`))
      : h("div.empty", {}, h("p", {}, t("network.none")), button("use-network", t("network.use"), () => ask("settings", { changes: { learner: "network" } }), { className: "primary" })),
  );
  if (!fits()) return;
  const [[layer, neuron], { levels }, { weights, activation }] = [chosen(), state.thought, state.network];
  const neurons = () => sizes().slice(1).flatMap((size, l) => Array.from({ length: size }, (_, n) => [`${l},${n}`, neuronName(l + 1, n)]));
  fillBar([sizes(), layer, neuron, state.network.outputs, state.status?.chooses], () => [
    choice("neuron", neurons(), `${layer},${neuron}`, (value) => pick(value.split(",").map(Number))),
    total,
    button("new-weights", t("network.restart"), () => ask("new_weights")),
  ].map((part, index) => (index ? part : field(t("network.neuron"), part))));
  fillSum([sizes(), layer, neuron, state.points.names], () => sumTable(layer, neuron));
  const inputs = [...levels[layer], 1];
  for (const { row, input, weight, product } of cells) {
    input.textContent = number(inputs[row], 3);
    if (weight !== document.activeElement) weight.value = weights[layer][row][neuron].toFixed(3);
    product.textContent = number(inputs[row] * weights[layer][row][neuron], 3);
  }
  const added = number(inputs.reduce((soFar, input, row) => soFar + input * weights[layer][row][neuron], 0), 3);
  const output = layer < weights.length - 1 ? ` → ${activation} → ${number(levels[layer + 1][neuron], 3)}` : "";
  total.textContent = t("network.total", { value: added }) + output;
}

on("network status thought", refresh);
export const networkPanel = h("div.column", {}, notice, box, bar, sum);
