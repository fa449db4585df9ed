// The lists of titles: what to go on with, what a search finds, and a series' episodes.
import {json} from './api.js';
import {button, element, make, renderWhenChanged} from './dom.js';
import {count, episode, heading, joined, languages, length} from './words.js';

export class Catalog {
  #page;
  #choose;
  #series = null;
  #items = [];
  #request = 0;

  // choose takes the version of the catalog, and one of its titles.
  constructor(page, choose) {
    this.#page = page;
    this.#choose = choose;
    element('search').addEventListener('input', () => this.#open(null));
    element('back').onclick = () => this.#open(null).then(() => element('search').focus());
    element('more').onclick = () => this.#list(this.#items).catch(page.refused);
  }

  #open(series) {
    this.#series = series;
    return this.#list([]).catch(this.#page.refused);
  }

  // Shows again as many as are shown, with what has been watched since.
  async refresh() {
    const recent = await json('recent');
    element('recent-section').hidden = recent.items.length === 0;
    renderWhenChanged(element('recent'), recent, () => recent.items.map((item) => this.#row(recent.version, item, heading(item.card))));
    await this.#list([], this.#items.length);
  }

  async #list(earlier, atLeast = 0) {
    const request = ++this.#request;
    const series = this.#series;
    const {version, found, items} = await (series
      ? json('episodes', {series: series.series})
      : json('titles', {words: element('search').value, from: earlier.length}));
    if (request !== this.#request) {
      return;
    }
    const all = [...earlier, ...items.map((item) => ({...item, version}))];
    if (all.length < Math.min(found, atLeast)) {
      await this.#list(all, atLeast);
      return;
    }
    this.#items = all;
    element('back').hidden = !series;
    element('more').hidden = all.length >= found;
    element('titles-heading').textContent = series ? series.card.description.title : 'Titles';
    element('count').textContent = found === 0 ? 'No title has those words.' : count(found, series ? 'episode' : 'title');
    renderWhenChanged(element('titles'), all, () => all.flatMap((item, index) => {
      const {description} = item.card;
      const newSeason = series && description.season !== undefined && description.season !== all[index - 1]?.card.description.season;
      return [
        ...(newSeason ? [make('li', {className: 'season'}, make('h3', {}, description.season === 0 ? 'Specials' : `Season ${description.season}`))] : []),
        this.#row(item.version, item, series ? episode({...description, season: undefined}) || item.card.name : heading(item.card)),
      ];
    }));
  }

  #row(version, item, name) {
    const {card: {description, seconds}, video, episodes} = item;
    const line = (text, className = '') => text && make('small', {className}, text);
    const poster = description.poster
      ? make('img', {className: 'poster', alt: '', loading: 'lazy', src: `${this.#page.media}posters/${encodeURIComponent(description.poster)}`})
      : make('span', {className: 'poster', ariaHidden: 'true'}, (description.series ?? description.title).match(/[\p{L}\p{N}]/u)?.[0]);
    const text = make(
      'span',
      {className: 'about'},
      make('bdi', {className: 'name'}, name),
      line(joined(
        description.year,
        episodes ? count(episodes, 'episode') : seconds === null ? "a plain file, for 'popcorn get'" : length(seconds),
        item.watched && 'watched',
        item.stored && 'on this computer',
      )),
      description.synopsis && make('small', {className: 'synopsis', dir: 'auto', title: description.synopsis}, description.synopsis),
      line(joined(languages('Sound', video?.sounds), languages('Subtitles', video?.subtitles)), 'languages'),
      line(!episodes && (item.anonymity === 1 ? 'not hidden' : `hidden among ${item.anonymity.toLocaleString('en')}`), item.warning ? 'exposed' : ''),
      item.position > 0 && !item.watched && make('progress', {value: item.position / seconds, ariaLabel: 'Watched so far'}),
    );
    const choice = button(poster, () => (episodes ? this.#open(item).then(() => element('back').focus()) : this.#choose(version, item)));
    choice.append(text);
    choice.disabled = !episodes && seconds === null;
    return make('li', {}, choice);
  }
}
