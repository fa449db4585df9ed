// What stands around the picture: the film's name, its languages, keeping it, and the next episode.
import {element, make, renderWhenChanged, setText} from './dom.js';
import {episode, heading, joined, length, size} from './words.js';

function showChoice(page, viewing, id, choices, chosen) {
  const select = element(id);
  select.parentNode.hidden = choices.length < 2;
  renderWhenChanged(select, choices, () => choices.map(({track, name}) => make('option', {value: track}, name)));
  // Only when the client's answer changes, or a status that was on its way would undo the viewer's choice.
  if (select.dataset.chosen !== `${viewing} ${choices.length} ${chosen}`) {
    select.dataset.chosen = `${viewing} ${choices.length} ${chosen}`;
    select.value = chosen;
  }
  select.onchange = () => page.act(`film/${id}`, {viewing, track: select.value});
}

export function showFilm(page, status, choose) {
  const {showing, next, lasting} = status;
  const {viewing, card} = showing;
  setText(element('name'), heading(card));
  setText(element('facts'), joined(card.description.year, length(showing.seconds)));
  setText(element('synopsis'), card.description.synopsis ?? '');
  setText(element('anonymity'), showing.anonymity);
  showChoice(page, viewing, 'sound', showing.sounds, showing.sound);
  showChoice(page, viewing, 'subtitles', [{track: 0, name: 'Off'}, ...showing.texts], showing.subtitles ?? 0);

  const stored = status.downloads.find((download) => download.viewing === viewing);
  const keep = element('keep-download');
  keep.hidden = !lasting || !stored;
  if (stored) {
    keep.disabled = !stored.may_keep;
    keep.ariaPressed = stored.kept;
    setText(keep, stored.kept ? 'Kept for later' : stored.may_keep ? `Keep for later (${size(stored.bytes)})` : 'No room to keep it');
    keep.title = stored.may_keep ? '' : "Remove a kept download, or start 'popcorn play' with a larger --keep-quota.";
    keep.onclick = () => page.act('downloads/keep', {viewing, kept: !stored.kept});
  }

  element('next').hidden = !next || [status.queued, status.job?.card].some((other) => other?.name === next.card.name);
  if (next) {
    setText(element('next'), `Next episode: ${episode(next.card.description)}`);
    element('next').onclick = () => choose(status.catalog, next);
  }
}
