// The lists of titles: what to go on with, what a search finds, a series' episodes, those for later, and the history.
import {isWatched} from '../backend/backend.ts';
import type {Item, Title} from '../catalog/shelves.ts';
import {button, confirmed, element, make, renderWhenChanged, setText} from './dom.ts';
import {type Style, TitleList} from './list.ts';
import type {Page} from './page.ts';
import type {Place} from './views.ts';
import {count, episode, figure, HERE, heading, joined, quoted} from './words.ts';

const ANY_YEAR = '0-9999';
const RECENT_ITEMS = 6;

const option = (value: string, text: string) => make('option', {value}, text);
const valueIn = (id: string) => element<HTMLInputElement>(id).value;
const narrowed = () => valueIn('search').trim() !== '' || valueIn('genre') !== '' || (valueIn('years') || ANY_YEAR) !== ANY_YEAR;

function seasonBefore({description: {season}}: Item, earlier: Item | undefined): Node | false {
  return season !== undefined && season !== earlier?.description.season
    && make('li', {className: 'season'}, make('h3', {}, season === 0 ? 'Specials' : `Season ${season}`));
}

// Each episode is a title too, so a series is not counted as one.
function titlesAndSeries(items: Item[]): string {
  const titles = items.filter(({is}) => is === 'title').length;
  return joined(titles > 0 && count(titles, 'title'), items.length > titles && `${figure(items.length - titles)} series`);
}

function yearOptions(years: number[]): Node[] {
  const decades = [...new Set(years.map((year) => year - year % 10))];
  return [option(ANY_YEAR, 'Any year'), ...decades.flatMap((decade) => [
    option(`${decade}-${decade + 9}`, `${decade}s`),
    ...years.filter((year) => year - year % 10 === decade).map((year) => option(`${year}-${year}`, `\u2003${year}`)),
  ])];
}

function showFacet(id: string, values: unknown[], options: () => Node[], wanted: boolean): void {
  const select = element<HTMLSelectElement>(id);
  const chosen = select.value;
  renderWhenChanged(select, values, options);
  select.selectedIndex = Math.max(0, [...select.options].findIndex(({value}) => value === chosen));
  select.hidden = values.length === 0 || !wanted;
}

export class Lists {
  readonly #page: Page;
  readonly #titles: TitleList;
  readonly #recent: TitleList;
  readonly #later: TitleList;
  readonly #history: TitleList;

  // How many were shown of all that the search finds, while a series has their place.
  #listed = 0;
  #series: string | null = null;

  constructor(page: Page) {
    this.#page = page;
    this.#titles = new TitleList(page, element('titles'), element('more'));
    this.#recent = new TitleList(page, element('recent'));
    this.#later = new TitleList(page, element('later'), element('more-later'));
    this.#history = new TitleList(page, element('history'), element('more-history'));
    for (const id of ['search', 'genre', 'years']) {
      element(id).addEventListener('input', () => {
        page.views.go('titles');
        this.#showTitles(0);
        scrollTo(0, 0);
      });
    }
    element('search').addEventListener('keydown', (event) => {
      if (event.key === 'Enter') {
        // The same press would otherwise go on to choose the title, and so start a fetch.
        event.preventDefault();
        element('titles').querySelector('button')?.focus();
      }
    });
    element('back').onclick = () => page.views.go('titles');
  }

  readonly #forLater: Style['aside'] = (title) => {
    const page = this.#page;
    const {version} = page.shelves.library;
    const later = page.isForLater(title);
    return title.seconds !== null && Object.assign(
      button(later ? '✓ Later' : '+ Later', () => page.act({do: 'later', version, id: title.id, wanted: !later})),
      {ariaPressed: String(later), ariaLabel: `For later: ${heading(title)}`},
    );
  };

  readonly #forgetting: Style['aside'] = (title) => {
    const {version} = this.#page.shelves.library;
    return button('Forget', async () => await confirmed('clearing', `Forget ${quoted(title)} and your place in it, and remove its download unless you have kept that?`)
      && this.#page.act({do: 'history/forget', version, id: title.id}));
  };

  #withKeys(keys: string[]): Title[] {
    return keys.flatMap((key) => this.#page.shelves.withKey(key) ?? []);
  }

  // What was left unfinished, and the episode after one that was finished: the latest first, one for each series, and not what is showing.
  #toGoOnWith(): Title[] {
    const page = this.#page;
    const series = new Set<string>();
    return this.#withKeys(page.history.places.map(({key}) => key))
      .filter(({seriesKey}) => seriesKey === null || (!series.has(seriesKey) && series.add(seriesKey)))
      .flatMap((title) => (isWatched(title, page.positionIn(title)) ? page.shelves.episodeAfter(title) ?? [] : title))
      .filter((title) => !page.isShowing(title))
      .slice(0, RECENT_ITEMS);
  }

  #showTitles(atLeast: number): void {
    const {shelves} = this.#page;
    const episodes = shelves.episodesOf(this.#series);
    const [pilot] = episodes;
    element('back').hidden = !pilot;
    setText(element('titles-heading'), pilot?.description.series ?? 'Titles');
    showFacet('genre', shelves.genres, () => [option('', 'Any genre'), ...shelves.genres.map((genre) => option(genre, genre))], !pilot);
    showFacet('years', shelves.years, () => yearOptions(shelves.years), !pilot);
    const recent = this.#toGoOnWith();
    this.#recent.show(recent, {});
    element('recent-section').hidden = recent.length === 0 || Boolean(pilot) || narrowed();
    if (pilot) {
      const name = (item: Item) => episode({...item.description, season: undefined}) || (item.is === 'title' ? item.name : '');
      this.#titles.show(episodes, {name, before: seasonBefore, aside: this.#forLater}, episodes.length);
      setText(element('count'), count(episodes.length, 'episode'));
    } else {
      const [fromYear = 0, toYear = 0] = (valueIn('years') || ANY_YEAR).split('-').map(Number);
      const found = shelves.find({words: valueIn('search'), genre: valueIn('genre'), fromYear, toYear});
      const none = shelves.library.version === 'none' ? '' : narrowed() ? 'No title matches.' : 'There are no titles yet.';
      this.#titles.show(found, {aside: this.#forLater}, atLeast);
      setText(element('count'), found.length === 0 ? none : titlesAndSeries(found));
    }
  }

  // Draws a view's lists, each as long as it was, with what has been watched since.
  show({view, series}: Place): void {
    const {history, backend} = this.#page;
    if (view === 'titles') {
      this.#listed = this.#series === null ? this.#titles.length : this.#listed;
      this.#series = series;
      this.#showTitles(this.#listed);
    } else if (view === 'later') {
      const later = this.#withKeys(history.later);
      this.#later.show(later, {aside: this.#forLater}, this.#later.length);
      setText(element('later-count'), later.length === 0 ? `Nothing yet. Press “+ Later” on a title to note it here, on ${HERE[backend.host]} alone.` : count(later.length, 'title'));
    } else if (view === 'stored') {
      const watched = this.#withKeys(history.places.map(({key}) => key));
      this.#history.show(watched, {aside: this.#forgetting}, this.#history.length);
      setText(element('history-count'), watched.length === 0 ? 'Nothing has been watched.' : count(watched.length, 'title'));
    }
  }
}
