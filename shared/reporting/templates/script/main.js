// Lays out the chapters, and draws them again when the selection changes: first what is in view, then the rest.

const LARGE = 20_000;
const drawings = new Map();
let waiting = [];

function drawn(node, draw) {
  drawings.set(node, draw);
  return node;
}

function layOut() {
  byId("chapters").classList.toggle("large", Boolean(source.read) && figures.responses.everyone >= LARGE);
  const compares = source.differences && (hasNames("type") || hasNames("country"));
  const questions = figures.sections.map((section) =>
    drawn(h("section.question", { id: `q${section.items[0].order}` }), () => questionSection(section)),
  );
  const chapters = present([
    { id: "findings", title: "In short", body: drawn(h("div"), inShort) },
    ["type", "country", "language", "day"].some(hasNames) && {
      id: "who",
      title: "Who answered",
      body: drawn(h("div"), whoAnswered),
    },
    hasNames("themes") && { id: "themes", title: "Main themes", body: drawn(h("div"), mainThemes) },
    figures.campaigns.length > 0 && { id: "campaigns", title: "Campaigns", body: drawn(h("div"), campaignsChapter) },
    compares && { id: "differences", title: "Where groups differ", body: drawn(h("div"), differencesChapter) },
    hasResearch() && { id: "research", title: "Related research", body: researchChapter() },
    { id: "questions", title: "Question by question", body: questions },
  ]);
  fill(
    byId("chapters"),
    chapters.map(({ id, title, body }) => h("section.chapter", { id }, h("h2", title), body)),
  );
  const link = (id, ...text) => h("a", { href: `#${id}` }, text);
  const numbers = h(
    "ul",
    figures.sections.map((section) =>
      h("li", link(`q${section.items[0].order}`, h("b", sectionNumber(section)), ` ${shorten(section.title, 120)}`)),
    ),
  );
  fill(
    byId("contents"),
    [...chapters, { id: "method", title: "Method" }].map(({ id, title }) =>
      h("li", link(id, title), id === "questions" && questions.length > 1 && numbers),
    ),
  );
}

function drawWaiting(milliseconds) {
  const end = performance.now() + milliseconds;
  while (waiting.length && performance.now() < end) {
    const node = waiting.shift();
    fill(node, drawings.get(node)());
  }
  if (waiting.length) setTimeout(drawWaiting, 0, 30);
  else document.querySelector("main").removeAttribute("aria-busy");
}

function redraw() {
  source.select();
  const [total, all] = [source.total(), figures.responses.everyone];
  fill(
    byId("showing"),
    total === all ? ["All ", h("b", whole(all))] : [h("b", whole(total)), ` of ${whole(all)}`],
    all === 1 ? " response" : " responses",
    byId("without")?.checked && h("span.paper", ", without campaigns"),
  );
  document.querySelector("main").setAttribute("aria-busy", true);
  waiting = d3.sort(drawings.keys(), (node) => {
    const { top, bottom } = node.getBoundingClientRect();
    return Math.max(0, -bottom, top - innerHeight);
  });
  drawWaiting(60);
}

(async () => {
  await source.load();
  layOut();
  redraw();
  // A link to a question arrives before the question is drawn.
  if (location.hash) {
    drawWaiting(Infinity);
    byId(location.hash.slice(1))?.scrollIntoView();
  }
  byId("without")?.addEventListener("change", redraw);
  addEventListener("beforeprint", () => drawWaiting(Infinity));
  new ResizeObserver(([{ target }]) =>
    document.documentElement.style.setProperty("--toolbar", `${target.offsetHeight}px`),
  ).observe(document.querySelector(".toolbar"));
})();
