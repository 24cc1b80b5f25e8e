// The research that is closest to each theme, and the EU projects of the organisations that answered.

const KINDS_OF_WORK = { projects: "EU project", articles: "paper" };
const related = (order) => figures.breakdowns[order].rows.filter((row) => row.research);
const hasResearch = () => Boolean(data.funded) || openOrders.some((order) => related(order).length > 0);
const foundFor = ({ research }) => Object.values(research).flat();

function closestWork({ research }) {
  if (!research) return null;
  return Object.entries(KINDS_OF_WORK).map(
    ([kind, noun]) =>
      research[kind] &&
      (research[kind].length
        ? [h("p.caption", `Closest ${noun}s`), h("ul.works", research[kind].map(work))]
        : note(`No ${noun} is close.`)),
  );
}

function researchOfQuestion(order, at, all) {
  const themes = d3.sort(related(order), (row) => -row.everyone);
  const [close, far] = [true, false].map((wanted) => themes.filter((row) => foundFor(row).length > 0 === wanted));
  const summary = [
    h("b", numbered(order)),
    ` ${shorten(items.get(order).label, 160)}: `,
    h("b", `${close.length} of ${counted(themes.length, "theme")}`),
  ];
  const content = () => [
    close.map((row) => h("div.related", h("h4", { dir: "auto" }, row.label), h("div", closestWork(row)))),
    far.length > 0 &&
      h(
        "div.related",
        h("h4", "Nothing is close to"),
        h(
          "ul.works",
          far.map((row) => h("li", { dir: "auto" }, row.label)),
        ),
      ),
  ];
  return disclosure(`research ${order}`, summary, content, all.length <= 3 || at === 0);
}

function fundedOrganisations({ named, matched }) {
  function line(row) {
    const place = present([row.city, row.country_code]).join(", ");
    const projects = () => {
      const list = h("ul.works");
      return [
        note(`In CORDIS as ${row.name}${place && ` (${place})`}. Each amount is the organisation's own share.`),
        list,
        someOf(`projects ${row.id}`, list, row.latest, 5, work, "project"),
        row.projects > row.latest.length && note(`These are the ${row.latest.length} latest.`),
      ];
    };
    return h(
      "tr",
      h("th", { scope: "row" }, disclosure(`funded ${row.id}`, h("bdi", row.given.join("; ")), projects)),
      [whole(row.projects), whole(row.coordinated)].map((text) => h("td", text)),
      h("td", row.contribution === null ? "not given" : euros(row.contribution)),
    );
  }
  const [body, heads] = [h("tbody"), ["Organisation", "Projects", "Coordinated", "EU contribution"]];
  const more = someOf("funded", body, matched, 15, line, "organisation");
  const head = h(
    "tr",
    heads.map((text) => h("th", { scope: "col" }, text)),
  );
  return [
    h("h3", "Respondents with EU projects"),
    note(
      `${whole(matched.length)} of the ${counted(named, "organisation")} that gave their name. `,
      "A match needs the same name and country, and one candidate, so an organisation that is missing here may still ",
      "have projects. Names are as respondents typed them, and nobody checked that they speak for the organisation.",
    ),
    matched.length > 0 && [h("div.scrolls", h("table.grid.funded", h("thead", head), body)), more],
  ];
}

function researchChapter() {
  const orders = openOrders.filter((order) => related(order).length > 0);
  return [
    note("Drawn from the research that was loaded, and from all responses, whichever are counted above."),
    orders.length > 0 && [
      h("h3", "Themes with close projects or papers"),
      note(
        "A machine compared each theme's name and answers with titles and abstracts. ",
        "Close means on the same subject, and not that the work supports what respondents said.",
      ),
      orders.map(researchOfQuestion),
    ],
    data.funded && fundedOrganisations(data.funded),
  ];
}
