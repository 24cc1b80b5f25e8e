// The answers behind a number, in a dialog.

const PAGE = 20;
// Rises with each opening, so that slow work for an earlier one knows to stop.
let turns = 0;

function setUpReader() {
  const dialog = byId("reader");
  byId("reader-close").onclick = () => dialog.close();
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  byId("search").onsubmit = (event) => {
    event.preventDefault();
    search(event.target.elements.words.value);
  };
  for (const node of document.querySelectorAll("[data-state]")) {
    const { state } = node.dataset;
    const place = figures.breakdowns.state.rows.findIndex((row) => row.label === state);
    const wanted = {
      cuts: [{ key: "state", places: [place] }],
      unfiltered: true,
      shows: (answer) => answer.state === state,
    };
    fill(node, number(place + 1, wanted, node.textContent));
  }
}

/** Empties and shows the dialog. The function that it returns tells whether that is still what is shown. */
function openReader(title, status) {
  const turn = ++turns;
  byId("reader-title").textContent = title;
  byId("reader-count").textContent = status;
  fill(byId("reader-body"));
  if (!byId("reader").open) byId("reader").showModal();
  return () => turn === turns && byId("reader").open;
}

const amongFilters = () => (activeCuts().length ? ` in your selection (${source.describe(activeCuts())})` : "");

function read(wanted) {
  const rows = responsesOf(wanted);
  const status =
    counted(rows.length, "response") +
    (wanted.unfiltered ? "" : amongFilters()) +
    (wanted.rarest ? ", the rarest first" : "");
  const current = openReader(source.describe(wanted.cuts), status);
  const narrowing =
    wanted.cuts.length > 0 &&
    !wanted.shows &&
    !wanted.unfiltered &&
    button(
      "control",
      () => {
        byId("reader").close();
        addFilters(wanted.cuts);
        byId("filter").focus({ preventScroll: true });
      },
      "Show the report for only these",
    );
  fill(
    byId("reader-body"),
    wanted.order && note(`${numbered(wanted.order)}. ${questionText(wanted.order)}`),
    narrowing,
  );
  const phrase = wanted.cuts.find(({ key, places }) => places && /phrases|entities/.test(key));
  const mark = phrase && marker(patterns(`"${figures.breakdowns[phrase.key].rows[phrase.places[0]].label}"`));
  list(rows, current, wanted.shows ?? relevance(wanted), mark);
}

function questionText(order) {
  const [{ title }, { label }] = [sectionOf.get(order), items.get(order)];
  return title === label ? title : `${shorten(title, 160)} — ${label}`;
}

/** Which of a response's written answers to show at once. */
function relevance({ cuts, order }) {
  if (order) return (answer) => answer.order === order || items.get(answer.order).follows === order;
  const theme = cuts.find((cut) => cut.key === "themes");
  if (!theme) return (answer, at) => at === 0;
  const parts = theme.places.flatMap((place) => data.parts[figures.breakdowns.themes.rows[place].label]);
  return (answer, at, row) =>
    parts.some(
      ([under, label]) => under === answer.order && labelsOf(under, row).some((choice) => choice.label === label),
    );
}

/** The function that it returns is for when `rows` has grown. */
function list(rows, current, shows, mark) {
  const cards = h("div");
  const more = button("control", () => next(true));
  function offerMore() {
    more.hidden = cards.hasAttribute("aria-busy") || cards.children.length >= rows.length;
    more.textContent = `Show the next ${Math.min(PAGE, rows.length - cards.children.length)}`;
  }
  async function next(focus) {
    more.hidden = true;
    cards.setAttribute("aria-busy", true);
    const start = cards.children.length;
    const responses = await Promise.all(Array.from(rows.slice(start, start + PAGE), response));
    if (!current()) return;
    cards.append(...responses.map((each) => card(each, shows, mark)));
    cards.removeAttribute("aria-busy");
    offerMore();
    if (focus) cards.children[start].focus();
  }
  byId("reader-body").append(cards, more);
  next(false);
  return offerMore;
}

function card({ row, id, organisation, answers }, shows, mark) {
  const given = (key) =>
    labelsOf(key, row)
      .filter((choice) => !choice.aside)
      .map((choice) => choice.label);
  const who = [
    organisation,
    given("type"),
    given("country"),
    given("day").map(longDate),
    given("campaign").map(campaignName),
  ];
  const shown = answers.filter((answer, at) => shows(answer, at, row));
  const written = (answer) => writtenAnswer(answer, row, mark);
  function everything() {
    return [...items.keys()].map((order) => {
      const answer = answers.find((each) => each.order === order);
      if (answer) return written(answer);
      const choices = labelsOf(order, row).map((choice) => choice.label);
      return choices.length > 0 && h("div.answer", asked(order), h("p.words", { dir: "auto" }, choices.join("; ")));
    });
  }
  return h(
    "article",
    { tabindex: -1, "data-id": id },
    h(
      "h3",
      h("bdi", id),
      h(
        "span.who",
        joined(
          present(who).map((text) => h("bdi", text)),
          " · ",
        ),
      ),
    ),
    shown.map(written),
    (items.size > 1 || shown.length === 0) && disclosure(Symbol(), "The whole response", everything),
  );
}

const asked = (order) =>
  items.size > 1 && h("p.caption", { dir: "auto" }, `${numbered(order)}. ${questionText(order)}`);

function writtenAnswer(answer, row, mark) {
  const { order, text, addition, state, files = [] } = answer;
  const tags = [
    state === "damaged" && "Damaged by a spreadsheet",
    state === "untranslated" && !answer.translation && `In ${languageName(answer.language)}, not translated`,
    text && labelsOf(order, row).map((theme) => (theme.aside ? theme.label : `Theme: ${theme.label}`)),
  ];
  const file = (each) => [
    h("p.caption", "File: ", h("bdi", each.name), each.problem ? `. ${each.problem}` : ". It begins:"),
    each.text && sideBySide(each, mark),
  ];
  return h(
    "div.answer",
    { "data-order": order },
    asked(order),
    addition &&
      h(
        "div.added",
        h("p.caption", "Added to the campaign's letter"),
        sideBySide({ ...answer, text: addition, translation: null }, mark),
      ),
    text && sideBySide(answer, mark),
    files.map(file),
    h(
      "p.tags",
      present(tags).map((tag) => h("span", tag)),
    ),
  );
}

function responseLink(row, id, order) {
  const open = () => list([row], openReader(`Response ${id}`, ""), (answer) => answer.order === order);
  return button("number", open, `response ${id}`);
}
