// The colours of all charts, and the bar chart, which is a table of its own numbers.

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
const byCount = (rows) =>
  d3.sort(
    rows,
    (row) => row.aside,
    (row) => -(row.count ?? -1),
  );
const hiddenHead = (...names) =>
  h(
    "thead.unseen",
    h(
      "tr",
      names.map((name) => h("th", { scope: "col" }, name)),
    ),
  );

/** Bars for a breakdown. The width is that of the longest bar, and at least the share `fit` of the base.
 * `below` gives what follows a row, and `within` the cuts that the breakdown was counted in. */
function bars({ key, base, rows, ordered }, { most = 10, fit = 0, order, within = [], below, extra, of } = {}) {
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
      h(
        row.aside ? "tr.aside" : "tr",
        h("th", { scope: "row", dir: "auto" }, row.label),
        h(
          "td.track",
          size(row) > 0 && !(fit < 1 && row.aside) && h("span.bar", { style, onclick: () => source.read?.(wanted) }),
        ),
        h("td.share", share(row.count, base)),
        h("td.count", number(row.count, wanted)),
        extra &&
          h("td.extra", extra.value(row) > 0 && d3.format(extra.value(row) < 100 ? ".2r" : ",.0f")(extra.value(row))),
      ),
      under && h("tr.below", h("td", { colspan: 4 }, under)),
    ];
  }
  const [body, id] = [h("tbody"), `${key} ${JSON.stringify(within)}`];
  const more = someOf(id, body, main, ordered ? Math.max(most, 15) : most, line, below && "theme");
  const rest = h("tbody", more && h("tr.below", h("td", { colspan: 4 }, more)));
  const last = h("tbody");
  const head = extra
    ? h(
        "thead",
        h(
          "tr",
          h("td", { colspan: 2 }),
          ["Share", "Count", extra.name].map((text) => h("th", { scope: "col" }, text)),
        ),
      )
    : hiddenHead(of ?? "Answer", "Bar", "Share", "Count");
  const others = someOf(`${id} aside`, last, aside, 5, line);
  return [
    h(
      fit < 1 ? "table.bars" : "table.bars.full",
      { "data-key": key, style: { "--label": `${d3.max(shown, (row) => row.label.length) + 2}ch` } },
      head,
      body,
      more && rest,
      last,
    ),
    others,
    shown.some((row) => row.count === null) &&
      note("A withheld count could reveal a small group, though it need not be small itself."),
  ];
}
