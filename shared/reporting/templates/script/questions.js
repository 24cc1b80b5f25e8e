// One section for each question, or for each matrix of them.

const anchors = (section) => section.items.slice(1).map((item) => h("span", { id: `q${item.order}` }));

function sectionNumber({ items: rows }) {
  return numbered(rows[0].order) + (rows.length > 1 ? `–${Number(rows.at(-1).order)}` : "");
}

function questionSection(section) {
  const [first] = section.items;
  const body = { matrix: diverging, closed: closedQuestions, open: openQuestion, files: uploads }[section.kind];
  return [
    anchors(section),
    h("h3", { dir: "auto" }, h("span.order", sectionNumber(section)), " ", section.title),
    first.follows &&
      note(
        "Follows ",
        h("a", { href: `#q${first.follows}` }, numbered(first.follows)),
        `: ${shorten(items.get(first.follows).label, 200)}`,
      ),
    body(section),
    source.differences?.(section),
  ];
}

function answeredNote(item, base, ...rest) {
  return baseNote(
    base,
    { cuts: [{ key: item.order }], order: item.order },
    rest,
    item.damaged > 0 && [" Left out as ", h("a", { href: "#method" }, "damaged"), `: ${whole(item.damaged)} in all.`],
  );
}

function closedQuestions(section) {
  return section.items.map((item) => {
    const breakdown = source.breakdown(item.order);
    const first = `${item.order}.first`;
    const chart = (shown) => bars(shown, { fit: 1, most: 15, order: item.order });
    return [
      section.items.length > 1 && h("h4", { dir: "auto" }, h("span.order", numbered(item.order)), " ", item.label),
      answeredNote(
        item,
        breakdown.base,
        item.several && "Several choices were allowed, so shares can add up to more than 100%.",
      ),
      breakdown.base > 0 && chart(first in figures.breakdowns ? source.breakdown(first) : breakdown),
    ];
  });
}

/** A theme's best quote on one line, which opens to the others. */
function glimpse(id, theme, before, order) {
  const quotes = theme.quotes.filter(source.includes);
  const wanted = { cuts: [cutOf(order, theme)], order };
  if (!quotes.length && !source.samples) return null;
  const [best] = quotes;
  const english = best?.whole && best.translation;
  const line = best
    ? [
        h("q", { dir: "auto", lang: english ? "en" : known(best.language) }, shorten(english || best.text, 190)),
        english && h("span.machine", " Machine translation"),
      ]
    : "Quotes from these responses";
  const content = () => [
    before?.(),
    theme.terms.length > 0 && note(`Key terms: ${theme.terms.join(", ")}`),
    quotes.length ? quotes.map((quote) => quotation(quote)) : source.samples(wanted, 3),
    closestWork(theme),
    source.read &&
      h(
        "p.screen",
        number(
          theme.count,
          wanted,
          `Read ${theme.count > 1 ? "all " : ""}${counted(theme.count, "answer")} to ${numbered(order)}`,
        ),
      ),
  ];
  return disclosure(id, line, content);
}

function openQuestion({ items: [item] }) {
  const { order } = item;
  const themes = source.breakdown(order);
  const below = (row) => !row.aside && glimpse(`${order} ${row.label}`, row, null, order);
  const wanted = { cuts: [{ key: order }], order, rarest: order };
  const rareQuote = (quote) => [
    quotation(quote, 400),
    quote.new_phrases.length > 0 && h("p.note.own-words", `Words that few others use: ${quote.new_phrases.join(", ")}`),
  ];
  function rare() {
    const quotes = item.rare.filter(source.includes);
    return [
      quotes.length === item.rare.length ? quotes.map(rareQuote) : source.samples(wanted, 3),
      h("p.screen", number(themes.base, wanted, "Read on, the rarest first")),
    ];
  }
  return [
    answeredNote(
      item,
      themes.base,
      named(themes).length > 0 &&
        `Themes are ${item.coded ? "from a codebook" : "found by a machine"}, and an answer can have several.`,
    ),
    themes.base > 0 && [
      h("div.themes", bars(themes, { most: openOrders.length > 3 ? 6 : 12, fit: 0.3, order, below })),
      h(
        "div.three",
        reading(`${order}.sentiment`, "Sentiment of the wording", themes.base),
        reading(`${order}.phrases`, "Key phrases", themes.base),
        reading(`${order}.entities`, "Names mentioned", themes.base),
      ),
      item.rare.length > 0 &&
        h(
          "div.rare",
          disclosure(
            `rare ${order}`,
            [h("b", "Said by few"), ": the answers least like any other"],
            rare,
            openOrders.length <= 3,
          ),
        ),
    ],
  ];
}

/** What a model found, with the share of the answers that it could read. */
function reading(key, title, answered) {
  if (!figures.breakdowns[key]) return null;
  const [breakdown, order] = [source.breakdown(key), key.split(".")[0]];
  return (
    named(breakdown).length > 0 &&
    h(
      "div",
      h("h4", title),
      note(
        "Covers ",
        number(breakdown.base, { cuts: [{ key }], order }),
        ` answer${breakdown.base === 1 ? "" : "s"} (${share(breakdown.base, answered)})`,
      ),
      bars(breakdown, { most: 4, order }),
    )
  );
}

function uploads({ items: [item] }) {
  const files = source.breakdown(item.order);
  return [
    answeredNote(item, files.base, "Each named a file."),
    files.base > 0 && bars(files, { fit: 1, order: item.order }),
    reading(`${item.order}.phrases`, "Topics of the files", files.base),
  ];
}
