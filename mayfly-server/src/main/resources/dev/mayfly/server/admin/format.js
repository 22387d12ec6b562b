// Figures as people read them. A missing one is a dash.

const orDash = (format) => (value) => (value == null ? "–" : format(value));
const digits = (options) => orDash(new Intl.NumberFormat("en", options).format);

export const count = digits({ maximumFractionDigits: 0 });
export const compact = digits({ notation: "compact", maximumSignificantDigits: 3 });
export const percent = digits({ style: "percent", maximumFractionDigits: 1 });
export const millis = orDash((value) => `${compact(value)} ms`);

export const size = orDash((bytes) => {
  const power = Math.floor(Math.log2(Math.max(bytes, 1)) / 10);
  return `${+(bytes / 1024 ** power).toFixed(1)} ${["B", "KB", "MB", "GB", "TB", "PB", "EB"][power]}`;
});

/** The two largest units of a duration in milliseconds. */
export const duration = orDash((value) => {
  const units = [["d", 86400e3], ["h", 3600e3], ["m", 60e3], ["s", 1e3], ["", Infinity]];
  const largest = units.findIndex(([, length]) => value >= length);
  if (largest < 0) return `${Math.round(value)}ms`;
  const [[name, length], [nextName, nextLength]] = units.slice(largest);
  const rest = Math.floor((value % length) / nextLength);
  return `${Math.floor(value / length)}${name}${rest ? ` ${rest}${nextName}` : ""}`;
});

export const ratio = (part, whole) => (whole > 0 ? part / whole : null);

/** An element whose string children are text, never markup: key names come from anyone. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}
