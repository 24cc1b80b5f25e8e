/** Columns by day, or by a longer period where days would not fit. */
function timeline({ key, rows }, within = []) {
  const days = rows.filter((row) => !row.aside).map((row) => ({ ...row, date: new Date(row.label) }));
  const span = d3.utcDay.count(days[0].date, days.at(-1).date);
  const periods = [
    ["day", d3.utcDay, 140],
    ["week", d3.utcMonday, 1000],
    ["month", d3.utcMonth, 4000],
    ["year", d3.utcYear, Infinity],
  ];
  const [unit, interval] = periods.slice(source.weekly ? 1 : 0).find((each) => span <= each[2]);
  const columns = d3
    .groups(days, (day) => +interval.floor(day.date))
    .map(([start, some]) => ({
      start,
      count: d3.sum(some, (day) => day.count),
      wanted: { cuts: [...within, cutOf(key, ...some)] },
    }));
  const x = d3.scaleUtc([columns[0].start, interval.offset(columns.at(-1).start)], [0, 1]);
  const highest = d3.greatest(columns, (column) => column.count);
  const y = d3.scaleLinear([0, highest.count || 1], [96, 0]).nice(3);
  const named = (start) => (unit === "day" ? longDate(start) : `the ${unit} from ${longDate(start)}`);

  const svg = d3.create("svg").attr("class", "timeline").attr("role", "img").attr("aria-label", `Responses by ${unit}`);
  const grid = svg.append("g").selectAll().data(y.ticks(3).filter(Number.isInteger)).join("g");
  grid.append("line").attr("x2", "100%").attr("y1", y).attr("y2", y);
  grid
    .append("text")
    .attr("x", -6)
    .attr("y", (tick) => y(tick) + 4)
    .attr("text-anchor", "end")
    .text(d3.format("~s"));
  svg
    .append("g")
    .selectAll()
    .data(columns)
    .join("rect")
    .attr("x", ({ start }) => percent(x(start)))
    .attr("width", ({ start }) => percent(0.85 * (x(interval.offset(start)) - x(start))))
    .attr("y", ({ count }) => y(count))
    .attr("height", ({ count }) => y(0) - y(count))
    .on("click", (_, column) => source.read?.(column.wanted))
    .append("title")
    .text(({ start, count }) => `${named(start)}: ${whole(count)}`);
  const ticks = x.ticks(4).filter((tick) => +d3.utcDay.floor(tick) === +tick && x(tick) < 0.96);
  svg
    .append("g")
    .selectAll()
    .data(ticks)
    .join("text")
    .attr("y", 113)
    .attr("text-anchor", "middle")
    .attr("x", (tick) => percent(x(+tick + 0.425 * 864e5)))
    .text(d3.utcFormat(span > 300 ? "%b %Y" : "%-d %b"));

  const table = () =>
    h(
      "table.list",
      { "data-key": key },
      hiddenHead("Period", "Count"),
      h(
        "tbody",
        columns
          .filter(({ count }) => count)
          .map((column) =>
            h(
              "tr",
              h("th", { scope: "row" }, longDate(column.start)),
              h("td.count", number(column.count, column.wanted)),
            ),
          ),
      ),
    );
  const aside = rows.filter((row) => row.aside && row.count);
  return [
    note(
      `Responses by ${unit}. `,
      highest.count > 0 &&
        days.every((day) => day.count !== null) && [
          "The most, ",
          number(highest.count, highest.wanted),
          `, came ${unit === "day" ? "on" : "in"} ${named(highest.start)}. `,
        ],
      days.some((day) => day.count === null) && "Some weeks are withheld. ",
      aside.map((row) => [`${row.label}: `, number(row.count, { cuts: [...within, cutOf(key, row)] }), ". "]),
    ),
    svg.node(),
    disclosure(`days ${JSON.stringify(within)}`, "All the numbers", table),
  ];
}
