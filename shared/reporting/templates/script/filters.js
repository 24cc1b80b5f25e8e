// The filter panel, and a chip for each filter in force.

const menus = new Map();

/** A menu's filter is kept under its variable's key. A further one on that variable narrows it. */
function addFilters(cuts) {
  for (const cut of cuts) {
    if (![...filters.values()].some((other) => describeCut(other) === describeCut(cut)))
      filters.set(filters.has(cut.key) ? Symbol() : cut.key, cut);
  }
  redraw();
}

function removeFilters(keys) {
  for (const key of keys) filters.delete(key);
  redraw();
}

const option = (value, text) => h("option", { value }, shorten(text, 110));

function offer(menu, key) {
  const rows = key ? figures.breakdowns[key].rows.map((row, place) => ({ ...row, place })) : [];
  const sorted =
    key === "country" || key === "language"
      ? d3.sort(
          rows,
          (row) => row.aside,
          (row) => row.label,
        )
      : rows;
  fill(
    menu,
    option("", "Any"),
    sorted.map((row) => option(row.place, row.label)),
  );
  menu.disabled = !key;
  menu.onchange = () => {
    filters.delete(key);
    addFilters(menu.value ? [{ key, places: [Number(menu.value)] }] : []);
  };
  menus.set(menu, key);
  return menu;
}

function setUpFilters() {
  const field = (name, menu) =>
    h("div", h("label", { for: (menu.id = `by-${name.toLowerCase().replaceAll(" ", "-")}`) }, name), menu);
  const simple = [
    ["type", "Type of respondent"],
    ["country", "Country"],
    ["language", "Language"],
    ["themes", "Theme"],
  ];
  const answer = offer(h("select"), "");
  const asking = [...items.values()].filter(({ order }) => sectionOf.get(order).kind !== "files");
  const question = h(
    "select",
    { onchange: () => offer(answer, question.value) && showFilters() },
    option("", "Choose a question"),
    asking.map(({ order, label }) => option(order, `${numbered(order)}. ${label}`)),
  );
  fill(
    byId("filters"),
    simple.map(([key, name]) => hasNames(key) && field(name, offer(h("select"), key))),
    items.size > 1 && [field("Question", question), field("Its answer or theme", answer)],
  );
  const show = (open) => byId("filter").setAttribute("aria-expanded", !(byId("filters").hidden = !open));
  byId("filter").onclick = () => show(byId("filters").hidden);
  byId("filters").onkeydown = (event) => {
    if (event.key !== "Escape") return;
    show(false);
    byId("filter").focus();
  };
}

function showFilters() {
  for (const [menu, key] of menus)
    menu.value = filters.get(key)?.places?.length === 1 ? filters.get(key).places[0] : "";
  const chip = (keys, text) =>
    h(
      "button.chip",
      {
        type: "button",
        "aria-label": `Remove ${text}`,
        onclick() {
          removeFilters(keys);
          byId("filter").focus({ preventScroll: true });
        },
      },
      shorten(text, 90),
    );
  fill(
    byId("chips"),
    [...filters].map(([key, cut]) => chip([key], describeCut(cut))),
    filters.size > 1 && chip([...filters.keys()], "All filters"),
  );
}
