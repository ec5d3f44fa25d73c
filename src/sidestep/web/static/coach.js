// The coach's remarks, each with a way to see what it means.

import { button, filler, h } from "./dom.js";
import { announce, ask, on, state } from "./link.js";
import { named, percent, t } from "./words.js";

export const coachPanel = h("div.scroll.remarks");
const fillPanel = filler(coachPanel);

function remark({ key, values, ids, run }, place) {
  const words = { ...values, action: values.action && named(values.action), share: values.share && percent(values.share) };
  const point = (request, details, tab) => () => (ask(request, details), announce({ tab }));
  return h(
    "div.remark",
    {},
    h("b", {}, t(`coach.${key}`, words)),
    h("p", {}, t(`coach.${key}.cure`, words)),
    h(
      "div.row",
      {},
      ids.length > 0 && button(`coach-map-${place}`, t("coach.on_map"), point("mark", { ids }, "map")),
      ids.length > 0 && button(`coach-list-${place}`, t("coach.in_list"), point("mark", { ids }, "examples")),
      run !== null && button(`coach-replay-${place}`, t("coach.replay"), point("replay", { run }, "map")),
    ),
  );
}

on("exam status", () => {
  const [remarks, isEarly] = [state.exam?.remarks ?? [], !(state.status?.count >= 10)];
  fillPanel([remarks, isEarly], () => (remarks.length ? remarks.map(remark) : h("p.empty", {}, t(isEarly ? "coach.early" : "coach.content"))));
});
