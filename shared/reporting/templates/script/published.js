// The public report's figures. They come counted, with and without campaigns, and nothing lies behind them.

const chosen = (count) => (byId("without")?.checked ? count.independent : count.everyone);

const source = {
  weekly: true,
  load() {},
  select() {},
  total: () => chosen(figures.responses),
  senders: () => (figures.responses.independent === null ? null : source.total() - figures.responses.independent),
  includes: () => true,
  breakdown(key) {
    const { base, rows, ordered } = figures.breakdowns[key];
    return {
      key,
      ordered,
      base: chosen(base),
      rows: rows.map((row, place) => ({ ...row, place, count: chosen(row) })),
    };
  },
};
