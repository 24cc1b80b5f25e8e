// Counting from the columns. A cut is `{key, places}`: the responses with any of those choices of a variable, or
// without `places`, all that answered it.

const size = figures.responses.everyone;
const columns = {};
const rarity = {};
const filters = new Map();
const outsideCampaigns = {
  key: "campaign",
  places: figures.breakdowns.campaign.rows.flatMap((row, place) => (row.aside ? [place] : [])),
};
const everybody = Uint32Array.from({ length: size }, (_, row) => row);
let selected = everybody;
let counts = new Map();

function inflate(packed) {
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

async function inflateNumbers({ width, packed }) {
  return new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[width](await inflate(packed).arrayBuffer());
}

function narrow(rows, cuts) {
  for (const { key, places } of cuts) {
    const { sets, codes } = columns[key];
    const wanted = new Set(places);
    const passes = Uint8Array.from(sets, (set, code) => (places ? set.some((place) => wanted.has(place)) : code > 0));
    const kept = new Uint32Array(rows.length);
    let length = 0;
    for (let at = 0; at < rows.length; at++) if (passes[codes[rows[at]]]) kept[length++] = rows[at];
    rows = kept.subarray(0, length);
  }
  return rows;
}

function count(key, among) {
  const { sets, codes } = columns[key];
  const bySet = new Uint32Array(sets.length);
  for (let at = 0; at < among.length; at++) bySet[codes[among[at]]]++;
  const { rows, ordered } = figures.breakdowns[key];
  const totals = new Uint32Array(rows.length);
  for (let code = 1; code < sets.length; code++)
    if (bySet[code]) for (const place of sets[code]) totals[place] += bySet[code];
  return {
    key,
    ordered,
    base: among.length - bySet[0],
    rows: rows.map((row, place) => ({ ...row, place, count: totals[place] })),
  };
}

const labelsOf = (key, row) =>
  columns[key].sets[columns[key].codes[row]].map((place) => figures.breakdowns[key].rows[place]);
const activeCuts = () => [...filters.values(), ...(byId("without")?.checked ? [outsideCampaigns] : [])];

/** The responses that a number stands for. `rarest` names scores to sort by; a campaign's leave only its additions. */
function responsesOf({ cuts, rarest, order, unfiltered }) {
  const rows = narrow(unfiltered ? everybody : selected, cuts);
  if (!rarest) return rows;
  const score = (row) => rarity[rarest]?.[row] ?? 0;
  return (order ? rows.slice() : rows.filter(score)).sort((a, b) => score(b) - score(a) || a - b);
}

const VARIABLE_NAMES = {
  type: "Type",
  country: "Country",
  language: "Language",
  day: "Sent",
  themes: "Theme",
  state: "Has an answer that is",
};

const PART_NAMES = { sentiment: " sentiment", phrases: " phrases", entities: " names" };

function describeCut({ key, places }) {
  const [order, part] = key.split(".");
  const name = VARIABLE_NAMES[key] ?? `${numbered(order)}${PART_NAMES[part] ?? ""}`;
  if (!places) return part ? `Read for ${name}` : `Answered ${name}`;
  const { rows } = figures.breakdowns[key];
  const labels = places.map((place) =>
    key === "campaign" && !rows[place].aside ? campaignName(rows[place].label) : rows[place].label,
  );
  if (key === "campaign") return labels.length > 1 ? "In a campaign" : labels[0];
  if (key === "day" && labels.length > 1) return `Sent ${period(labels[0], labels.at(-1))}`;
  const left = rows.filter((row, place) => !row.aside && !places.includes(place));
  return `${name}: ${labels.length > 3 && left.length === 1 ? `any but ${left[0].label}` : labels.join(" or ")}`;
}

const source = {
  async load() {
    await Promise.all([
      ...Object.entries(data.columns).map(
        async ([key, column]) =>
          (columns[key] = { sets: await inflate(column.sets).json(), codes: await inflateNumbers(column) }),
      ),
      ...Object.entries(data.rarity).map(async ([key, scores]) => (rarity[key] = await inflateNumbers(scores))),
    ]);
    setUpFilters();
    setUpReader();
  },
  select() {
    selected = narrow(everybody, activeCuts());
    counts = new Map();
    showFilters();
  },
  total: () => selected.length,
  senders: () => selected.length - narrow(selected, [outsideCampaigns]).length,
  includes: (quote) =>
    selected[d3.bisectLeft(selected, data.quoted[quote.feedback_id])] === data.quoted[quote.feedback_id],
  breakdown(key, within) {
    if (within) return count(key, narrow(selected, within));
    if (!counts.has(key)) counts.set(key, count(key, selected));
    return counts.get(key);
  },
  describe: (cuts) => cuts.map(describeCut).join(" · ") || "All responses",
  additions: (wanted) => narrow(selected, wanted.cuts).filter((row) => rarity[wanted.rarest]?.[row]).length,
  cite: (quote) => responseLink(quote.row ?? data.quoted[quote.feedback_id], quote.feedback_id, quote.order),
  read: (wanted) => read(wanted),
  samples: (wanted, most) => samples(wanted, most),
  differences: (section) => differencesUnder(section),
};
