// What every chapter is built from. A string only ever becomes a text node, so no answer can become markup.

const data = JSON.parse(document.getElementById("data").textContent);
const figures = data.figures;
const items = new Map(figures.sections.flatMap((section) => section.items.map((item) => [item.order, item])));
const sectionOf = new Map(figures.sections.flatMap((section) => section.items.map((item) => [item.order, section])));
// Below this base, one person moves a share by more than three points.
const FEW = 30;

const byId = (id) => document.getElementById(id);
const whole = d3.format(",");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const numbered = (order) => `Q${Number(order)}`;
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most).replace(/\s+\S{0,20}$/, "")} …` : text);
const longDate = (day) => d3.utcFormat("%-d %B %Y")(new Date(day));
const period = (first, last) =>
  first === last ? `on ${longDate(first)}` : `from ${longDate(first)} to ${longDate(last)}`;
const languageNames = new Intl.DisplayNames("en", { type: "language" });
const known = (language) => (language && language !== "unknown" ? language : null);
const languageName = (code) => (known(code) ? languageNames.of(code) : "an unknown language");
const listed = (names, most, type) =>
  new Intl.ListFormat("en-GB", { type }).format(names.length > most ? [...names.slice(0, most), "others"] : names);
const campaignName = (id) => `Campaign ${figures.campaigns.findIndex((campaign) => campaign.id === id) + 1}`;

function share(count, base) {
  if (count === null || !base) return "";
  const percent = (100 * count) / base;
  if (percent > 0 && percent < 0.5) return "<1%";
  return percent >= 99.5 && percent < 100 ? ">99%" : `${Math.round(percent)}%`;
}

const present = (children) => [children].flat(Infinity).filter((child) => child);

/** `h("p.note", {id: "x"}, "text", child)`. The attributes may be left out, and falsy children are skipped. */
function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style") Object.entries(value).forEach((pair) => node.style.setProperty(...pair));
    else if (key.startsWith("on")) node[key] = value;
    else if (value !== null && value !== undefined) node.setAttribute(key, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren(...present(children));
  return node;
}

const note = (...children) => h("p.note", children);
const joined = (parts, between) => present(parts).map((part, at) => [at > 0 && between, part]);
const button = (name, onclick, ...children) => h(`button.${name}`, { type: "button", onclick }, children);

/** A count, which opens the answers behind it where the report holds them. `wanted` is for `source.read`. */
function number(count, wanted, text = count === null ? "withheld" : whole(count)) {
  if (!source.read || !count) return h("span.number", text);
  const label = `${text}: read ${shorten(source.describe(wanted.cuts), 120)}`;
  return h("button.number", { type: "button", "aria-label": label, onclick: () => source.read(wanted) }, text);
}

function baseNote(base, wanted, ...rest) {
  if (base === null) return note("Withheld to protect a small group.");
  return note(
    h("span.base", number(base, wanted)),
    " answered",
    base > 0 && base < FEW && h("b", ", too few for shares to mean much"),
    ". ",
    rest,
  );
}

// What the reader has opened stays open when the figures are drawn again.
const opened = new Map();

/** Its content is made when it is first opened. */
function disclosure(id, summary, content, open = false) {
  const node = h("details", h("summary", summary));
  node.load = () => node.children.length === 1 && node.append(h("div", content()));
  node.open = opened.get(id) ?? open;
  if (node.open) node.load();
  node.ontoggle = () => opened.set(id, node.open) && node.open && node.load();
  return node;
}

/** The first `most` of `rows` in `parent`, and a button for the others. */
function someOf(id, parent, rows, most, draw, noun) {
  const hidden = rows.length > most + 1 ? rows.length - most : 0;
  const toggle = button("more", () => opened.set(id, !opened.get(id)) && show());
  function show() {
    fill(parent, rows.slice(0, hidden && !opened.get(id) ? most : rows.length).map(draw));
    toggle.textContent = opened.get(id) ? "Show fewer" : `${whole(hidden)} more${noun ? ` ${noun}s` : ""}`;
    toggle.setAttribute("aria-expanded", Boolean(opened.get(id)));
  }
  show();
  return hidden > 0 && toggle;
}

/** At most `most` characters, which hold the first match of `mark` if there is one. */
function excerpt(text, most, mark) {
  const found = mark && text.length > most ? text.search(mark) : 0;
  const from = found > 0.8 * most ? `… ${text.slice(found - 0.3 * most).replace(/^\S{0,20}\s/, "")}` : text;
  const words = shorten(from, most).replace(/\n\s*\n\s*/g, "\n\n");
  return mark ? words.split(mark).map((piece, at) => (at % 2 ? h("mark", piece) : piece)) : words;
}

/** A text, with its translation beside it. `mark` is a pattern of words to pick out. */
function sideBySide({ text, language, translation }, mark, longest = 700) {
  const side = (words, lang, caption) => h("div", caption, h("p.words", { dir: "auto", lang }, words));
  const draw = (most) => [
    side(
      excerpt(text, most, mark),
      known(language),
      translation && h("p.caption", `Original, in ${languageName(language)}`),
    ),
    translation && side(excerpt(translation, most, mark), "en", h("p.caption.machine", "Machine translation")),
  ];
  const node = h(translation ? "div.pair" : "div", draw(longest));
  let all = false;
  const toggle = button(
    "more.screen",
    () => {
      fill(node, draw((all = !all) ? Infinity : longest));
      toggle.textContent = all ? "Show less" : "Read on";
    },
    "Read on",
  );
  return [node, Math.max(text.length, translation?.length ?? 0) > longest && toggle];
}

function quotation(quote, longest) {
  const foreign = known(quote.language) && quote.language !== "en";
  const translation = quote.whole ? quote.translation : null;
  const origin = [
    quote.type,
    quote.country,
    quote.from_file && "from an attachment",
    quote.in_campaign && "campaign sender",
    foreign && !quote.translation && `in ${languageName(quote.language)}, not translated`,
    source.cite?.(quote),
  ];
  const inFull = !quote.whole &&
    quote.translation && [
      h("p.caption.machine", "Machine translation of the whole answer"),
      sideBySide({ text: quote.translation, language: "en" }, undefined, longest),
    ];
  return h(
    "blockquote",
    sideBySide({ ...quote, translation }, undefined, longest),
    inFull,
    h("footer", joined(origin, " · ")),
  );
}
