// The charts. Each has a table of its numbers, or is one.

// Orange against blue, in steps of lightness, can be told apart with any colour blindness and in grey.
const SIDES = [d3.interpolateLab("#fde3c0", "#b34d00"), d3.interpolateLab("#cfe3f5", "#14467a")];
const [PLAIN, MIDDLE, ASIDE] = ["#2b6cb0", "#cfd4da", "#9aa3ad"];
const percent = (part) => `${100 * part}%`;

function colour({ tone, aside }) {
  if (aside) return ASIDE;
  if (tone === null) return PLAIN;
  return tone ? SIDES[Number(tone > 0)](0.9 * Math.abs(tone) ** 1.2 + 0.1) : MIDDLE;
}

const cutOf = (key, ...rows) => ({ key, places: rows.map((row) => row.place) });
const byCount = (rows) => d3.sort(rows, (row) => row.aside, (row) => -(row.count ?? row.everyone));
const hiddenHead = (...names) => h("thead.unseen", h("tr", names.map((name) => h("th", { scope: "col" }, name))));

/** Bars for a breakdown. The width is that of the longest bar, and at least the share `fit` of the base.
 * `below` gives what follows a row, and `within` the cuts that the breakdown was counted in. */
function bars({ key, base, rows, ordered }, { most = 10, fit = 0, order, within = [], below, extra } = {}) {
  const shown = ordered ? rows : byCount(rows.filter((row) => row.count !== 0));
  const [main, aside] = [false, true].map((wanted) => shown.filter((row) => row.aside === wanted));
  const size = extra?.drawn ? extra.value : (row) => row.count ?? 0;
  if (extra?.drawn) main.sort((a, b) => size(b) - size(a));
  const length = d3.scaleLinear([0, Math.max(d3.max(main, size) ?? 0, fit * base) || 1], [0, 1]).clamp(true);
  function line(row) {
    const wanted = { cuts: [...within, cutOf(key, row)], order };
    const style = { width: percent(length(size(row))), background: colour(row) };
    const under = below?.(row);
    return [
      h(row.aside ? "tr.aside" : "tr",
        h("th", { scope: "row", dir: "auto" }, row.label),
        h("td.track", size(row) > 0 && !(fit < 1 && row.aside) && h("span.bar", { style, onclick: () => source.read?.(wanted) })),
        h("td.share", share(row.count, base)),
        h("td.count", number(row.count, wanted)),
        extra && h("td.extra", extra.value(row) > 0 && d3.format(extra.value(row) < 100 ? ".2r" : ",.0f")(extra.value(row)))),
      under && h("tr.below", h("td", { colspan: 4 }, under)),
    ];
  }
  const [body, id] = [h("tbody"), `${key} ${JSON.stringify(within)}`];
  const more = someOf(id, body, main, ordered ? Math.max(most, 15) : most, line, below && "theme");
  const rest = h("tbody", more && h("tr.below", h("td", { colspan: 4 }, more)));
  const last = h("tbody");
  const head = extra
    ? h("thead", h("tr", h("td", { colspan: 2 }), ["Share", "Count", extra.name].map((text) => h("th", { scope: "col" }, text))))
    : hiddenHead("Answer", "Bar", "Share", "Count");
  const others = someOf(`${id} aside`, last, aside, 5, line);
  return [h("table.bars", { "data-key": key }, head, body, more && rest, last), others];
}

/** The rows of a matrix on one axis, with the middle of the scale on the line. */
function diverging(section) {
  const lines = section.items.map((item) => ({ item, ...source.breakdown(item.order) }));
  const all = [...d3.rollup(lines.flatMap((line) => line.rows), (same) => same[0], (row) => row.label).values()];
  const points = d3.sort(all.filter((row) => row.tone !== null), (row) => row.tone);
  const sum = (line, wanted) => d3.sum(line.rows.filter(wanted), (row) => row.count);
  const side = (line, sign) => sum(line, (row) => row.tone * sign > 0);
  const withheld = (line) => line.base === null || line.rows.some((row) => row.count === null && row.tone !== null);
  const reach = (line, sign) => (side(line, sign) + sum(line, (row) => row.tone === 0) / 2) / (line.base || 1);
  const x = d3.scaleLinear([-Math.max(0.25, d3.max(lines, (line) => reach(line, -1))), Math.max(0.25, d3.max(lines, (line) => reach(line, 1)))], [0, 1]);

  function stack(line) {
    if (withheld(line)) return note("Withheld to protect small groups");
    let start = -reach(line, -1);
    const segments = d3.sort(line.rows.filter((row) => row.tone !== null && row.count), (row) => row.tone).map((row) => {
      const [left, right] = [x(start), x((start += row.count / line.base))];
      const style = { left: percent(left), width: percent(right - left), background: colour(row), color: d3.lab(colour(row)).l > 52 ? "#000" : "#fff" };
      const onclick = () => source.read?.({ cuts: [cutOf(line.key, row)], order: line.key });
      const title = `${row.label}: ${whole(row.count)} (${share(row.count, line.base)})`;
      return h("span", { style, title, onclick }, right - left > 0.09 && share(row.count, line.base));
    });
    return h("div.stack", { "aria-hidden": true }, h("i", { style: { left: percent(x(0)) } }), segments);
  }
  function total(line, wanted) {
    if (withheld(line)) return null;
    const rows = line.rows.filter(wanted);
    // A total that lacks a pooled point would be too low.
    const partial = all.filter((row) => row.tone !== null && wanted(row)).length > rows.length;
    const text = (partial && sum(line, wanted) ? "≥" : "") + share(sum(line, wanted), line.base);
    return number(sum(line, wanted), { cuts: [cutOf(line.key, ...rows)], order: line.key }, partial && !sum(line, wanted) ? "–" : text);
  }
  const title = ({ item }) => h("th", { scope: "row", dir: "auto" }, h("span.order", numbered(item.order)), " ", item.label);
  const answered = (line) => number(line.base, { cuts: [{ key: line.key }], order: line.key });
  const column = (name, ...text) => h(`th.${name}`, { scope: "col" }, text);
  const swatch = (row) => h("span.swatch", { style: { background: colour(row) } });
  const ends = (sign) => points.filter((row) => row.tone * sign > 0);
  const span = (rows) => {
    const numbers = rows.map((row) => row.label.match(/^\d+/)?.[0]);
    return rows.length === 0 ? "" : numbers.every(Boolean) ? [...new Set(d3.extent(numbers, Number))].join("–") : rows.length > 1 ? "Total" : shorten(rows[0].label, 9);
  };
  const end = (sign) => [h("span.unseen", ends(sign).map((row) => row.label).join(" or ")), ends(sign).map(swatch), h("div", { "aria-hidden": true }, span(ends(sign)))];

  const chart = h("table.matrix",
    h("thead", h("tr", column("label", h("span.unseen", "Question")), column("low", end(-1)), column("track", h("span.unseen", "Chart")),
      column("high", end(1)), column("base", "Answered"))),
    h("tbody", lines.map((line) => h("tr", { "data-key": line.key }, title(line),
      h("td.low", total(line, (row) => row.tone < 0)), h("td.track", stack(line)),
      h("td.high", total(line, (row) => row.tone > 0)), h("td.base", answered(line))))));

  const off = all.filter((row) => row.tone === null);
  const cell = (line, row) => h("td", row ? [number(row.count, { cuts: [cutOf(line.key, row)], order: line.key }), h("small", share(row.count, line.base))] : "–");
  const table = () => h("div.scrolls", { tabindex: 0, role: "group", "aria-label": "All the numbers" }, h("table.grid",
    h("thead", h("tr", ["Question", ...[...points, ...off].map((row) => row.label)].map((text) => column("name", text)))),
    h("tbody", lines.map((line) => h("tr", { "data-key": line.key }, title(line),
      [...points, ...off].map(({ label }) => cell(line, line.rows.find((row) => row.label === label))))))));
  return [
    h("ul.legend", points.map((row) => h("li", swatch(row), row.label))),
    chart,
    note("Shares of those who answered each row. The figures in bold add up each side of the scale. ",
      off.length > 0 && `Counted but not drawn: ${listed(off.map((row) => `“${row.label}”`), 3)}. `,
      lines.some((line) => line.base && line.base < FEW) && h("b", "Some rows have too few answers for shares to mean much.")),
    disclosure(`numbers ${lines[0].key}`, "All the numbers", table),
  ];
}

/** Columns by day, or by a longer period where days would not fit. */
function timeline({ key, rows }, within = []) {
  const days = rows.filter((row) => !row.aside).map((row) => ({ ...row, date: new Date(row.label) }));
  const span = d3.utcDay.count(days[0].date, days.at(-1).date);
  const periods = [["day", d3.utcDay, 140], ["week", d3.utcMonday, 1000], ["month", d3.utcMonth, 4000], ["year", d3.utcYear, Infinity]];
  const [unit, interval] = periods.slice(source.weekly ? 1 : 0).find((each) => span <= each[2]);
  const columns = d3.groups(days, (day) => +interval.floor(day.date))
    .map(([start, some]) => ({ start, count: d3.sum(some, (day) => day.count), wanted: { cuts: [...within, cutOf(key, ...some)] } }));
  const x = d3.scaleUtc([columns[0].start, interval.offset(columns.at(-1).start)], [0, 1]);
  const highest = d3.greatest(columns, (column) => column.count);
  const y = d3.scaleLinear([0, highest.count || 1], [96, 0]).nice(3);
  const named = (start) => (unit === "day" ? longDate(start) : `the ${unit} from ${longDate(start)}`);

  const svg = d3.create("svg").attr("class", "timeline").attr("role", "img").attr("aria-label", `Responses by ${unit}`);
  const grid = svg.append("g").selectAll().data(y.ticks(3).filter(Number.isInteger)).join("g");
  grid.append("line").attr("x2", "100%").attr("y1", y).attr("y2", y);
  grid.append("text").attr("x", -6).attr("y", (tick) => y(tick) + 4).attr("text-anchor", "end").text(d3.format("~s"));
  svg.append("g").selectAll().data(columns).join("rect")
    .attr("x", ({ start }) => percent(x(start))).attr("width", ({ start }) => percent(0.85 * (x(interval.offset(start)) - x(start))))
    .attr("y", ({ count }) => y(count)).attr("height", ({ count }) => y(0) - y(count))
    .on("click", (_, column) => source.read?.(column.wanted))
    .append("title").text(({ start, count }) => `${named(start)}: ${whole(count)}`);
  const ticks = x.ticks(4).filter((tick) => +d3.utcDay.floor(tick) === +tick && x(tick) < 0.96);
  svg.append("g").selectAll().data(ticks).join("text").attr("y", 113).attr("text-anchor", "middle")
    .attr("x", (tick) => percent(x(+tick + 0.425 * 864e5)))
    .text(d3.utcFormat(span > 300 ? "%b %Y" : "%-d %b"));

  const table = () => h("table.list", { "data-key": key }, hiddenHead("Period", "Count"), h("tbody", columns.filter(({ count }) => count).map((column) =>
    h("tr", h("th", { scope: "row" }, longDate(column.start)), h("td.count", number(column.count, column.wanted))))));
  const aside = rows.filter((row) => row.aside && row.count);
  return [
    note(`Responses by ${unit}. `, highest.count > 0 && days.every((day) => day.count !== null) && ["The most, ", number(highest.count, highest.wanted), `, came ${unit === "day" ? "on" : "in"} ${named(highest.start)}. `],
      days.some((day) => day.count === null) && "Some weeks are withheld. ",
      aside.map((row) => [`${row.label}: `, number(row.count, { cuts: [...within, cutOf(key, row)] }), ". "])),
    svg.node(),
    disclosure(`days ${JSON.stringify(within)}`, "All the numbers", table),
  ];
}
