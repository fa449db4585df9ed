// Which view is open. Each is an entry of the browser's history, so that Back stays within the player and finds its place again.
// The browser keeps those entries, so they hold a number and never a title.
import {element, focused} from './dom.ts';

export type View = 'titles' | 'later' | 'stored' | 'screens' | 'film';

export interface Place {
  view: View;

  // The key of the series whose episodes are listed.
  series: string | null;
  scroll?: number;
  focus?: string;
}

export class Views {
  readonly #places = new Map<number, Place>();
  readonly #draw: (place: Place) => void;
  #number: number = history.state?.number ?? 0;

  constructor(draw: (place: Place) => void) {
    this.#draw = draw;
    history.scrollRestoration = 'manual';
    addEventListener('popstate', ({state}) => {
      if (state) {
        this.#leave();
        this.#number = state.number;
        this.#enter(this.#places.get(state.number) ?? {view: state.view, series: null});
      }
    });
    for (const button of document.querySelectorAll<HTMLElement>('[data-goes]')) {
      button.onclick = () => this.go(button.dataset.goes as View);
    }
  }

  get current(): Place {
    return this.#places.get(this.#number) ?? {view: 'titles', series: null};
  }

  // After a reload the view is the one that it was.
  begin(usual: View): void {
    const view = history.state?.view ?? usual;
    history.replaceState({number: this.#number, view}, '');
    this.#enter({view, series: null});
  }

  go(view: View, series: string | null = null): void {
    if (this.current.view !== view || this.current.series !== series) {
      this.#leave();
      const earlier = [...this.#places.values()].findLast((place) => place.view === view && !place.series && !series && view !== 'film');
      this.#number++;
      this.#places.delete(this.#number);
      history.pushState({number: this.#number, view}, '');
      this.#enter({...earlier, view, series});
    }
  }

  #leave(): void {
    Object.assign(this.current, {scroll: scrollY, focus: focused().dataset.key ?? this.current.focus});
  }

  #enter(place: Place): void {
    this.#places.set(this.#number, place);
    element('main').dataset.view = place.view;
    for (const part of document.querySelectorAll<HTMLElement>('[data-in]')) {
      part.classList.toggle('elsewhere', !part.dataset.in?.split(' ').includes(place.view));
    }
    for (const button of document.querySelectorAll<HTMLElement>('nav [data-goes]')) {
      button.ariaCurrent = button.dataset.goes === place.view ? 'page' : null;
    }
    this.#draw(place);
    scrollTo(0, place.scroll ?? 0);
    if (focused() !== element('search') || place.view === 'film') {
      const left = [...document.querySelectorAll<HTMLElement>('[data-key]')].find((each) => each.dataset.key === place.focus && each.offsetParent);
      (left ?? (place.view === 'film' ? element('video') : place.series ? element('back') : null))?.focus({preventScroll: true});
    }
  }
}
