import { ForecastChart, LiveChart } from "./charts.js";
import { compact, count, duration, millis, percent, ratio, size } from "./format.js";
import { showFindings, showPrefixes, showRules } from "./tables.js";

const READING_MILLIS = 1000;
const CHECKUP_MILLIS = 3000;
const PATIENCE_MILLIS = 10e3;

const several = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const rate = (id, tint, note) => new LiveChart(id, { tint, label: compact, note: () => note });

export const charts = {
  hitRatio: new LiveChart("hit-ratio", {
    tint: "teal",
    label: percent,
    note: ({ value }) => (value == null ? "no reads" : "of reads"),
    top: () => 1,
  }),
  memory: new LiveChart("memory", {
    tint: "blue",
    label: size,
    note: ({ value, limit }) => (limit ? `${percent(value / limit)} of ${size(limit)}` : "no limit"),
    steps: Array.from({ length: 60 }, (_, power) => 2 ** power),
  }),
  commands: rate("commands", "violet", "a second"),
  expiries: rate("expiries", "teal", "keys a second"),
  evictions: rate("evictions", "amber", "keys a second"),
  lag: new LiveChart("lag", { tint: "violet", label: millis, note: () => "behind the deadlines" }),
  forecast: new ForecastChart("forecast"),
};

let previous;

function showReading(reading) {
  const { server, taken_millis: now } = reading;
  // A counter that fell was reset, and says nothing about this interval.
  const rise = (name) => (reading[name] >= previous?.[name] ? reading[name] - previous[name] : null);
  const perSecond = (name) =>
    rise(name) == null ? null : ratio(rise(name) * 1e3, now - previous.taken_millis);

  charts.hitRatio.add(now, ratio(rise("hits"), rise("hits") + rise("misses")));
  charts.memory.add(now, server.used_memory_bytes, server.maxmemory_bytes || null);
  charts.commands.add(now, perSecond("commands"));
  charts.expiries.add(now, perSecond("expired"));
  charts.evictions.add(now, perSecond("evicted"));
  charts.lag.add(now, reading.expiry_lag_millis);
  previous = reading;

  showRules(reading.rules);
  document.getElementById("facts").textContent = [
    server.version,
    `${reading.role} on port ${reading.port}`,
    `up ${duration(reading.uptime_seconds * 1e3)}`,
    several(server.keys, "key"),
    several(reading.clients, "client"),
    server.maxmemory_policy,
  ].join(" · ");
  showStatus("Live", "live");
}

function showStatus(text, className = "") {
  Object.assign(document.getElementById("status"), { textContent: text, className });
}

function showCheckup({ report, age_millis: age }) {
  charts.forecast.show(report, age);
  showPrefixes(report);
  showFindings(report.findings);
  showCheckupStatus(age < 1e3 ? "Examined just now" : `Examined ${duration(age)} ago`);
}

function showCheckupStatus(text) {
  document.querySelector("#findings .note").textContent = text;
}

/** Asks again and again, one request at a time, and not while the page is out of sight. */
async function poll(path, pauseMillis, show, complain) {
  // Browsers refuse to fetch a URL with a password in it, which a relative one would inherit.
  const url = new URL(path, location.origin + location.pathname);
  for (;;) {
    if (!document.hidden) {
      const signal = AbortSignal.timeout(PATIENCE_MILLIS);
      await fetch(url, { signal })
        .then(async (reply) => (reply.ok ? show(await reply.json()) : complain(await reply.text())))
        .catch(() => complain("The server does not answer"));
    }
    await new Promise((wake) => setTimeout(wake, pauseMillis));
  }
}

poll("api/live", READING_MILLIS, showReading, showStatus);
poll("api/doctor", CHECKUP_MILLIS, showCheckup, showCheckupStatus);
