// What is on this computer: the downloads, and the ways to keep and clear them.
import {button, confirmed, element, make, renderWhenChanged, setText} from './dom.js';
import {heading, joined, size} from './words.js';

function row(page, download, isShowing) {
  const {viewing, card, bytes, fetched, running, kept} = download;
  const state = running ? 'downloading' : fetched ? '' : `${Math.floor(100 * download.progress)}% downloaded`;
  return make(
    'li',
    {},
    make('p', {}, make('bdi', {}, heading(card)), make('small', {}, joined(size(bytes), state, kept ? 'kept' : 'goes when you play another'))),
    make(
      'span',
      {},
      !isShowing && button('Play', () => page.watch(viewing)),
      !kept && download.may_keep && button('Keep', () => page.act('downloads/keep', {viewing, kept: true})),
      !running && button('Remove', () => page.act('downloads/remove', {viewing})),
    ),
  );
}

export function showDownloads(page, {downloads, showing, lasting, kept_bytes: kept, quota_bytes: quota}) {
  const steady = downloads.map((download) => ({...download, progress: download.running ? 0 : download.progress}));
  renderWhenChanged(element('downloads'), [steady, showing?.viewing], () => steady.map((download) => row(page, download, download.viewing === showing?.viewing)));
  setText(element('room'), lasting
    ? `Kept downloads take ${size(kept)} of ${size(quota)}. They are encrypted, and play with no network.`
    : 'This player keeps nothing once it stops.');
  element('clear-downloads').disabled = downloads.every((download) => download.running);
  element('clear-downloads').onclick = async () => await confirmed('clearing', 'Remove every download that is not running, kept ones too?') && page.act('downloads/clear');
  element('clear-history').onclick = async () => await confirmed('clearing', 'Forget what you have watched, and your languages?') && page.act('history/clear');
}
