// The research report. Its figures come counted, and nothing lies behind them.

const source = {};

function ranking(title, about, of, { base, rows }) {
  const plain = rows.map(([label, count]) => ({ label, count, tone: null, aside: false }));
  return (
    rows.length > 0 && h("section", h("h3", title), note(about), bars({ key: title, base, rows: plain }, { of }))
  );
}

function totals() {
  const tile = (value, label) => h("div", h("dt", label), h("dd", value));
  const { counts, contribution, years, frameworks } = figures;
  return [
    h(
      "dl.tiles",
      Object.entries(counts).map(([kind, count]) => tile(whole(count), kind)),
      contribution > 0 && tile(euros(contribution), "of EU contribution"),
    ),
    years.length > 0 &&
      h(
        "p",
        `The projects start ${years.length > 1 ? `between ${years[0]} and` : "in"} ${years.at(-1)}`,
        frameworks.length > 0 && `, under ${listed(frameworks, 5)}`,
        ".",
      ),
  ];
}

const MONEY = `In ${figures.unit} of euros, and as a share of all EU contributions.`;

function leadingOrganisations() {
  const of = (title, about, key) => ranking(title, about, "Organisation", figures.organisations[key]);
  return h(
    "div.leaders",
    of("By EU contribution", MONEY, "contribution"),
    of("By projects", "The projects that each takes part in, and their share of all.", "projects"),
    of("By projects coordinated", "Those with one participant are included.", "coordinated"),
    of("By partners", "The organisations that each has worked with, and their share of all.", "partners"),
  );
}

const places = () =>
  h(
    "div.rankings",
    ranking("Countries", MONEY, "Country", figures.countries),
    ranking("NUTS 2 regions", [MONEY, ` ${figures.unplaced} of the money is in no region.`], "Region", figures.regions),
  );

function mostNovel(kind) {
  const list = h("ol.works");
  return [
    note("Those whose wording is furthest from all earlier ones."),
    list,
    someOf(`novel ${kind}`, list, figures.novel[kind], 10, work),
  ];
}

const chapters = present([
  { id: "findings", title: "In short", body: totals },
  figures.counts.organisations && { id: "organisations", title: "Leading organisations", body: leadingOrganisations },
  figures.countries.rows.length && { id: "regions", title: "Countries and regions", body: places },
  figures.network.ties.length && { id: "network", title: "Who works with whom", body: () => network(figures.network) },
  figures.novel.projects.length && { id: "projects", title: "Most novel projects", body: () => mostNovel("projects") },
  figures.novel.articles.length && { id: "papers", title: "Most novel papers", body: () => mostNovel("articles") },
]);
fill(
  byId("chapters"),
  chapters.map(({ id, title, body }) => h("section.chapter", { id }, h("h2", title), body())),
);
fill(
  byId("contents"),
  [...chapters, { id: "method", title: "Method" }].map(({ id, title }) => h("li", h("a", { href: `#${id}` }, title))),
);
document.querySelector("main").removeAttribute("aria-busy");
