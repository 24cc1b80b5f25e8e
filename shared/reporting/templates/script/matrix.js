/** The rows of a matrix on one axis, with the middle of the scale on the line. */
function diverging(section) {
  const lines = section.items.map((item) => ({ item, ...source.breakdown(item.order) }));
  const all = [
    ...d3
      .rollup(
        lines.flatMap((line) => line.rows),
        (same) => same[0],
        (row) => row.label,
      )
      .values(),
  ];
  const points = d3.sort(
    all.filter((row) => row.tone !== null),
    (row) => row.tone,
  );
  const sum = (line, wanted) => d3.sum(line.rows.filter(wanted), (row) => row.count);
  const side = (line, sign) => sum(line, (row) => row.tone * sign > 0);
  const withheld = (line) => line.base === null || line.rows.some((row) => row.count === null && row.tone !== null);
  const reach = (line, sign) => (side(line, sign) + sum(line, (row) => row.tone === 0) / 2) / (line.base || 1);
  const x = d3.scaleLinear(
    [
      -Math.max(
        0.25,
        d3.max(lines, (line) => reach(line, -1)),
      ),
      Math.max(
        0.25,
        d3.max(lines, (line) => reach(line, 1)),
      ),
    ],
    [0, 1],
  );

  function stack(line) {
    if (withheld(line)) return note("Withheld to protect small groups");
    let start = -reach(line, -1);
    const segments = d3
      .sort(
        line.rows.filter((row) => row.tone !== null && row.count),
        (row) => row.tone,
      )
      .map((row) => {
        const [left, right] = [x(start), x((start += row.count / line.base))];
        const style = {
          left: percent(left),
          width: percent(right - left),
          background: colour(row),
          color: d3.lab(colour(row)).l > 52 ? "#000" : "#fff",
        };
        const onclick = () => source.read?.({ cuts: [cutOf(line.key, row)], order: line.key });
        const title = `${row.label}: ${whole(row.count)} (${share(row.count, line.base)})`;
        return h("span", { style, title, onclick }, right - left > 0.09 && share(row.count, line.base));
      });
    return h("div.stack", { "aria-hidden": true }, h("i", { style: { left: percent(x(0)) } }), segments);
  }
  function total(line, wanted) {
    if (withheld(line)) return null;
    const rows = line.rows.filter(wanted);
    // The pool may hold answers from this side.
    const partial = line.rows.some((row) => row.label === data.pooled);
    const text = (partial && sum(line, wanted) ? "≥" : "") + share(sum(line, wanted), line.base);
    return number(
      sum(line, wanted),
      { cuts: [cutOf(line.key, ...rows)], order: line.key },
      partial && !sum(line, wanted) ? "–" : text,
    );
  }
  const title = ({ item }) =>
    h("th", { scope: "row", dir: "auto" }, h("span.order", numbered(item.order)), " ", item.label);
  // Without this, a row with much withheld would read as one with few on either side.
  const pooled = (line) =>
    line.rows
      .filter((row) => row.label === data.pooled && row.count)
      .map((row) => h("small.pooled", `${share(row.count, line.base)} withheld`));
  const answered = (line) => number(line.base, { cuts: [{ key: line.key }], order: line.key });
  const column = (name, ...text) => h(`th.${name}`, { scope: "col" }, text);
  const swatch = (row) => h("span.swatch", { style: { background: colour(row) } });
  const ends = (sign) => points.filter((row) => row.tone * sign > 0);
  const span = (rows) => {
    const numbers = rows.map((row) => row.label.match(/^\d+/)?.[0]);
    return rows.length === 0
      ? ""
      : numbers.every(Boolean)
        ? [...new Set(d3.extent(numbers, Number))].join("–")
        : rows.length > 1
          ? "Total"
          : shorten(rows[0].label, 9);
  };
  const end = (sign) => [
    h(
      "span.unseen",
      ends(sign)
        .map((row) => row.label)
        .join(" or "),
    ),
    ends(sign).map(swatch),
    h("div", { "aria-hidden": true }, span(ends(sign))),
  ];

  const chart = h(
    "table.matrix",
    h(
      "thead",
      h(
        "tr",
        column("label", h("span.unseen", "Question")),
        column("low", end(-1)),
        column("track", h("span.unseen", "Chart")),
        column("high", end(1)),
        column("base", "Answered"),
      ),
    ),
    h(
      "tbody",
      lines.map((line) =>
        h(
          "tr",
          { "data-key": line.key },
          title(line),
          h(
            "td.low",
            total(line, (row) => row.tone < 0),
          ),
          h("td.track", stack(line), pooled(line)),
          h(
            "td.high",
            total(line, (row) => row.tone > 0),
          ),
          h("td.base", answered(line)),
        ),
      ),
    ),
  );

  const off = all.filter((row) => row.tone === null);
  const cell = (line, row) =>
    h(
      "td",
      row
        ? [
            number(row.count, { cuts: [cutOf(line.key, row)], order: line.key }),
            h("small", share(row.count, line.base)),
          ]
        : "–",
    );
  const table = () =>
    h(
      "div.scrolls",
      { tabindex: 0, role: "group", "aria-label": "All the numbers" },
      h(
        "table.grid",
        h(
          "thead",
          h(
            "tr",
            ["Question", ...[...points, ...off].map((row) => row.label)].map((text) => column("name", text)),
          ),
        ),
        h(
          "tbody",
          lines.map((line) =>
            h(
              "tr",
              { "data-key": line.key },
              title(line),
              [...points, ...off].map(({ label }) =>
                cell(
                  line,
                  line.rows.find((row) => row.label === label),
                ),
              ),
            ),
          ),
        ),
      ),
    );
  return [
    h(
      "ul.legend",
      points.map((row) => h("li", swatch(row), row.label)),
    ),
    chart,
    note(
      "Shares of those who answered each row. The figures in bold add up each side of the scale. ",
      off.length > 0 &&
        `Counted but not drawn: ${listed(
          off.map((row) => `“${row.label}”`),
          3,
        )}. `,
      lines.some((line) => line.base && line.base < FEW) &&
        h("b", "Some rows have too few answers for shares to mean much."),
    ),
    disclosure(`numbers ${lines[0].key}`, "All the numbers", table),
  ];
}
