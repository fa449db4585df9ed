// Times, sizes and titles as a viewer reads them.

export function clock(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  const two = (number) => String(number).padStart(2, '0');
  const minutes = Math.floor(whole / 60) % 60;
  return `${whole < 3600 ? minutes : `${Math.floor(whole / 3600)}:${two(minutes)}`}:${two(whole % 60)}`;
}

export function length(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) {
    return `${Math.max(1, Math.round(seconds))} s`;
  }
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const size = (bytes) => new Intl.NumberFormat('en', {maximumSignificantDigits: 3}).format(bytes / (bytes < 1e9 ? 1e6 : 1e9))
  + (bytes < 1e9 ? ' MB' : ' GB');

export const count = (number, noun) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

export const joined = (...parts) => parts.filter(Boolean).join(' · ');

// Each part is isolated, so that a title written from the right cannot turn its neighbours round.
const isolated = (text) => text && `\u2068${text}\u2069`;

export function episode({season, episode: number, title}) {
  return joined(number !== undefined && `${season === undefined ? '' : `S${season} `}E${number}`, isolated(title));
}

export function heading({description}) {
  return description.series ? joined(isolated(description.series), episode(description)) : description.title;
}

export const quoted = (card) => `“${isolated(heading(card))}”`;

const LANGUAGES = new Intl.DisplayNames('en', {type: 'language'});

export function languages(label, tags) {
  return tags && `${label}: ${tags.map((tag) => (/^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2})?$/.test(tag) ? LANGUAGES.of(tag) : tag)).join(', ')}`;
}
