import { compact, count, duration, element, percent, ratio, size } from "./format.js";

/** Replaces content only if it differs, so that text being selected stays selected. */
function update(parent, ...children) {
  const fresh = parent.cloneNode();
  fresh.append(...children);
  if (!fresh.isEqualNode(parent)) parent.replaceChildren(...fresh.childNodes);
}

/** A column is [heading, cell text from a row, class]. */
function showTable(id, note, columns, rows) {
  const line = (tag, text) =>
    element("tr", "", ...columns.map((column) => element(tag, column[2] ?? "", text(column))));
  const lines = rows.map((row) => line("td", ([, cell]) => cell(row)));
  const headings = rows.length ? [line("th", ([heading]) => heading)] : [];
  update(document.querySelector(`#${id} table`), ...headings, ...lines);
  update(document.querySelector(`#${id} .note`), note);
}

export function showRules(rules) {
  const counter = (heading, name) => [heading, (rule) => compact(rule.counters[name])];
  const hitRatio = ({ counters: { hits, misses } }) => percent(ratio(hits, hits + misses));
  const columns = [
    ["Prefix", (rule) => rule.prefix || '""', "code"],
    ["Rule", (rule) => rule.options, "code"],
    ["Hit ratio", hitRatio],
    counter("Hits", "hits"),
    counter("Misses", "misses"),
    counter("Writes", "writes"),
    counter("Expired", "expired"),
    counter("Evicted", "evicted"),
    counter("TTLs supplied", "ttls_supplied"),
    counter("TTLs clamped", "ttls_clamped"),
  ];
  const none = "None yet. A rule gives keys a lifetime: RULE SET product: ttl 5m jitter 60s";
  showTable("rules", rules.length ? "" : none, columns, rules);
}

export function showPrefixes({ prefixes, estimated, sampled_keys }) {
  const figure = (format, value) => (estimated && value != null ? "~" : "") + format(value);
  const ttl = (heading, name) => [heading, (row) => figure(duration, row.ttl_millis?.[name])];
  const columns = [
    ["Prefix", (row) => row.prefix || "(other)", "code"],
    ["Keys", (row) => figure(count, row.keys)],
    ["Memory", (row) => figure(size, row.memory_bytes)],
    ["No TTL", (row) => figure(percent, ratio(row.keys_without_ttl, row.keys))],
    ttl("TTL min", "min"),
    ttl("Median", "median"),
    ttl("Max", "max"),
  ];
  const note = estimated ? `~ marks an estimate from a sample of ${count(sampled_keys)} keys` : "";
  showTable("prefixes", prefixes.length ? note : "No keys", columns, prefixes);
}

export function showFindings(findings) {
  const articles = findings.map(({ title, evidence, remedy, config }) =>
    element(
      "article",
      "",
      element("h3", "", title),
      ...evidence.map((line) => element("p", "", line)),
      element("p", "remedy", remedy),
      config.length ? element("pre", "", config.join("\n")) : "",
    ),
  );
  const healthy = element("article", "healthy", element("h3", "", "No findings"));
  update(document.querySelector("#findings .list"), ...(articles.length ? articles : [healthy]));
}
