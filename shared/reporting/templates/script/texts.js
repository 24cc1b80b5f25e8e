// The written answers, which stay compressed until they are read.

const BLOCKS_KEPT = 60;
const blocks = new Map();
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
const blockOf = (row) => d3.bisectRight(data.starts, row) - 1;

function block(number) {
  if (!blocks.has(number)) {
    if (blocks.size >= BLOCKS_KEPT) blocks.delete(blocks.keys().next().value);
    blocks.set(
      number,
      parsed.then(() => inflate(byId(`block-${number}`).textContent).json()),
    );
  }
  return blocks.get(number);
}

async function response(row) {
  const [id, organisation, answers] = (await block(blockOf(row)))[row - data.starts[blockOf(row)]];
  return { row, id, organisation, answers };
}

/** Quotes for a selection that the chosen ones do not belong to. They are filled in when their blocks are read. */
function samples(wanted, most) {
  const node = h("div", { "aria-busy": true });
  const given = (key, row) => labelsOf(key, row).find((choice) => !choice.aside)?.label;
  Promise.all(Array.from(responsesOf(wanted).subarray(0, most), response)).then((responses) => {
    fill(
      node,
      responses.map(({ row, id, answers }) => {
        const answer = answers.find(wanted.shows ?? ((each) => each.order === wanted.order));
        const text = (wanted.rarest && answer.addition) || answer.text;
        return quotation(
          {
            ...answer,
            text,
            whole: text === answer.text,
            row,
            feedback_id: id,
            type: given("type", row),
            country: given("country", row),
          },
          400,
        );
      }),
    );
    node.removeAttribute("aria-busy");
  });
  return node;
}
