// The picture of the busiest organisations, and the same as a table.

// Okabe and Ito's colours, which can be told apart with any colour blindness.
const GROUPS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bd1c", "#17202b"];
const [WIDTH, HEIGHT, LETTER, LINE] = [940, 720, 6.8, 13];

/** Keeps each circle, with the name under it, clear of the others and inside the picture. */
function keepApart(nodes) {
  for (const [a, b] of d3.cross(nodes, nodes).filter(([a, b]) => a.index < b.index)) {
    const across = a.half + b.half + 6 - Math.abs(a.x - b.x);
    const down = a.radius + b.radius + (a.y < b.y ? a : b).below + 6 - Math.abs(a.y - b.y);
    if (across > 0 && down > 0) {
      const [axis, overlap] = across < down ? ["x", across] : ["y", down];
      const step = (a[axis] < b[axis] ? -overlap : overlap) / 2;
      a[axis] += step;
      b[axis] -= step;
    }
  }
  for (const node of nodes) {
    node.x = d3.median([node.half - WIDTH / 2, node.x, WIDTH / 2 - node.half]);
    node.y = d3.median([node.radius - HEIGHT / 2 + 2, node.y, HEIGHT / 2 - node.radius - node.below]);
  }
}

function arrange(nodes, ties) {
  const radius = d3.scaleSqrt([0, d3.max(nodes, (node) => node.projects)], [0, 22]);
  for (const node of nodes) {
    node.radius = Math.max(4, radius(node.projects));
    node.half = Math.max(node.radius, (LETTER * d3.max(node.lines, (line) => line.length)) / 2) + 4;
    node.below = LINE * node.lines.length + 3;
    node.label = node.lines.join(" ");
  }
  const inside = (tie) => tie.source.group === tie.target.group;
  const links = d3
    .forceLink(ties)
    .distance((tie) => (inside(tie) ? 70 : 150))
    .strength((tie) => (inside(tie) ? 0.6 : 0.08));
  const simulation = d3
    .forceSimulation(nodes)
    .force("ties", links)
    .force("charge", d3.forceManyBody().strength(-520))
    .force("x", d3.forceX().strength(0.095))
    .force("y", d3.forceY().strength(0.125))
    .stop()
    .tick(200);
  for (let round = 0; round < 150; round++) keepApart(simulation.tick().nodes());
  for (let round = 0; round < 50; round++) keepApart(nodes);
}

function network({ nodes, ties }) {
  arrange(nodes, ties);
  const shade = (node) => GROUPS[node.group] ?? ASIDE;
  const thickness = d3.scaleLinear([0, d3.max(ties, (tie) => tie.shared)], [0.5, 7]);
  const svg = d3
    .create("svg")
    .attr("class", "network")
    .attr("viewBox", [-WIDTH / 2, -HEIGHT / 2, WIDTH, HEIGHT])
    .attr("role", "img")
    .attr("aria-label", `A network of ${nodes.length} organisations. The table below it has the same ties.`);
  const draw = (name, rows, attributes) =>
    Object.entries(attributes).reduce((all, pair) => all.attr(...pair), svg.selectAll().data(rows).join(name));
  draw("line", ties, {
    x1: (tie) => tie.source.x,
    y1: (tie) => tie.source.y,
    x2: (tie) => tie.target.x,
    y2: (tie) => tie.target.y,
    "stroke-width": (tie) => thickness(tie.shared),
  });
  draw("circle", nodes, { cx: (node) => node.x, cy: (node) => node.y, r: (node) => node.radius, fill: shade })
    .append("title")
    .text((node) => `${node.name}: ${counted(node.projects, "project")}`);
  const lines = nodes.flatMap(({ x, y, radius, lines }) =>
    lines.map((text, at) => ({ text, x, y: y + radius + LINE * (at + 1) })),
  );
  draw("text", lines, { x: (line) => line.x, y: (line) => line.y }).text((line) => line.text);

  const groups = d3.sort(
    d3.groups(nodes, (node) => node.group),
    ([group]) => group,
  );
  function key([group, members]) {
    const countries = d3.groupSort(
      members.filter((node) => node.country),
      (same) => -same.length,
      (node) => node.country,
    );
    const swatch = h("span.swatch", { style: { background: shade(members[0]) } });
    return h("li", swatch, `Group ${group + 1}`, countries.length > 0 && `: ${listed(countries, 3)}`);
  }
  const partners = (node) =>
    ties
      .filter((tie) => tie.source === node || tie.target === node)
      .map((tie) => `${(tie.source === node ? tie.target : tie.source).label} (${whole(tie.shared)})`);
  const heads = ["Organisation", "Projects", "Group", "Ties, with shared projects"];
  const line = (node) =>
    h(
      "tr",
      h("th", { scope: "row", dir: "auto" }, h("b", node.label), " ", node.name),
      [whole(node.projects), `${node.group + 1}`, partners(node).join(", ")].map((text) => h("td", text)),
    );
  const head = heads.map((text) => h("th", { scope: "col" }, text));
  const scrolling = (label, node) => h("div.scrolls", { tabindex: 0, role: "group", "aria-label": label }, node);
  return [
    note(
      `The ${nodes.length} organisations with the most projects, each with its strongest ties to the others. `,
      "A larger circle has more projects, a thicker line more shared ones, and a colour is a closely tied group.",
    ),
    h("ul.legend", groups.map(key)),
    scrolling("The network", svg.node()),
    disclosure("ties", "The network as a table, with full names", () =>
      scrolling("The ties", h("table.grid.ties", h("thead", h("tr", head)), h("tbody", nodes.map(line)))),
    ),
  ];
}
