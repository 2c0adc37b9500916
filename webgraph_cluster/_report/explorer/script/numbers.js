// Numbers as text.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const PERCENT = new Intl.NumberFormat("en", { style: "percent" });

export function formatted(number) {
  if (Number.isNaN(number)) return "";
  if (number && Math.abs(number) < 1e-4) return number.toExponential(2);
  return (Math.abs(number) < 1 ? SMALL : WHOLE).format(number);
}

export function percent(share) {
  return Number.isNaN(share) ? "" : PERCENT.format(share);
}

export function counted(count, noun) {
  return `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;
}
