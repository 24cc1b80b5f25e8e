// Search reads the blocks one by one, so the file needs no index.

const bare = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .normalize()
    .toLowerCase()
    .replaceAll("ł", "l")
    .replaceAll("ø", "o")
    .replaceAll("’", "'");
// Each Latin and Greek letter's forms with accents.
const FORMS = d3.group(
  [...d3.range(0xc0, 0x250), ...d3.range(0x386, 0x3cf), 0x2019].map((code) => String.fromCharCode(code)),
  bare,
);

/** One for each word or "quoted phrase", whatever its letter case and accents. */
function patterns(query) {
  const form = (letter) =>
    /\s/.test(letter) ? "\\s+" : `[${letter.replace(/[\\\]^-]/, "\\$&")}${FORMS.get(letter)?.join("") ?? ""}]`;
  const terms = Array.from(query.normalize().matchAll(/["“„]([^"“”]+)["“”]|[^\s"“”„]+/g), (found) =>
    (found[1] ?? found[0]).trim().replace(/\s+/g, " "),
  );
  return terms
    .filter(Boolean)
    .map(
      (term) =>
        new RegExp(
          Array.from(term, (letter) =>
            form(FORMS.get(bare(letter))?.includes(letter) ? bare(letter) : letter.toLowerCase()),
          ).join(""),
          "iu",
        ),
    );
}

const marker = (wanted) => new RegExp(`(${wanted.map((pattern) => pattern.source).join("|")})`, "iu");

async function search(query) {
  const wanted = patterns(query);
  if (!wanted.length) return;
  const current = openReader(`Search: ${query}`, "Searching …");
  const holds = (...texts) => wanted.every((pattern) => texts.some((text) => text && pattern.test(text)));
  const matches = (answer) =>
    holds(answer.text, answer.translation) || answer.files?.some((file) => holds(file.text, file.translation));
  const groups = d3.groups(selected, blockOf);
  const rows = [];
  let [answers, listing] = [0, null];
  const begin = () => list(rows, current, matches, marker(wanted));
  for (const [at, [number, members]] of groups.entries()) {
    // The next blocks inflate while this one is read.
    groups.slice(at + 1, at + 4).forEach(([next]) => block(next));
    const responses = await block(number);
    if (!current()) return;
    for (const row of members) {
      const [id, organisation, written] = responses[row - data.starts[number]];
      const found = written.filter(matches).length;
      if (found || id === query.trim() || holds(organisation)) rows.push(row);
      answers += found;
    }
    // The first page is shown while the rest is counted.
    if (rows.length > PAGE) listing ??= begin();
    if (at % 100 === 99) byId("reader-count").textContent = `Searching … ${share(at, groups.length)}`;
  }
  byId("reader-count").textContent =
    `${counted(rows.length, "response")}, with ${counted(answers, "matching answer")}${amongFilters()}`;
  (listing ?? begin)();
}
