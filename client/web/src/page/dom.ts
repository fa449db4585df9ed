// Builds the page from text. Nothing here parses markup, so a title or a subtitle cannot become any.

type Child = Node | string | false | null | undefined;
type Tags = HTMLElementTagNameMap;

// One that index.html has.
export const element = <T extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as T;

export const focused = () => (document.activeElement ?? document.body) as HTMLElement;

export function make<K extends keyof Tags>(tag: K, properties: Partial<Tags[K]> = {}, ...children: Child[]): Tags[K] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child): child is Node | string => Boolean(child)));
  return node;
}

export const button = (label: string, onclick: (() => unknown) | null = null) => make('button', {type: 'button', onclick}, label);

// Leaves an unchanged text alone, so that it stays selected and a screen reader does not repeat it.
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

const rendered = new WeakMap<Element, string>();

// Builds a node's children again only when the data that they show has changed. The focus goes to the button with the same
// key, or else to the one that has taken its place.
export function renderWhenChanged(node: Element, data: unknown, build: () => Node[]): void {
  const text = JSON.stringify(data);
  if (rendered.get(node) !== text) {
    rendered.set(node, text);
    const buttons = () => [...node.querySelectorAll<HTMLElement>('button:enabled')];
    const place = buttons().indexOf(focused());
    const {key} = focused().dataset;
    node.replaceChildren(...build());
    if (place >= 0) {
      const now = buttons();
      (now.find((each) => key && each.dataset.key === key) ?? now[Math.min(place, now.length - 1)])?.focus({preventScroll: true});
    }
  }
}

export interface Message {
  text: string;

  // Its buttons, by their labels.
  actions?: Record<string, (() => unknown) | false>;

  // Something is under way, or the viewer is asked for a next step though nothing is wrong.
  kind?: 'busy' | 'prompt';
}

export type Messages = (Message | false | null | undefined)[];

// Shows exactly these.
export function showMessages(node: Element, candidates: Messages): void {
  const messages = candidates.filter((message): message is Message => Boolean(message));
  while (node.children.length > messages.length) {
    node.lastChild?.remove();
  }
  for (const [index, {text, actions = {}, kind = ''}] of messages.entries()) {
    const row = node.children[index] ?? node.appendChild(make('div', {}, make('p'), make('span')));
    const [words, buttons] = [row.firstElementChild as Element, row.lastElementChild as Element];
    row.className = kind;
    setText(words, text);
    const offered = Object.keys(actions).filter((label) => actions[label]);
    renderWhenChanged(buttons, offered, () => offered.map((label) => button(label)));
    for (const [place, each] of buttons.querySelectorAll('button').entries()) {
      each.onclick = actions[offered[place] ?? ''] || null;
    }
  }
}

// Resolves to whether the viewer goes on.
export function confirmed(id: 'confirm' | 'exposure' | 'clearing', text: string): Promise<boolean> {
  const dialog = element<HTMLDialogElement>(id);
  setText(element(`${id}-text`), text);
  for (const choice of dialog.querySelectorAll('button')) {
    choice.onclick = () => dialog.close(choice.value);
  }
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), {once: true}));
}

// The second of two clicks in one place would land on whatever the first has brought under the pointer.
export function ignoreSecondClicks(): void {
  const SOON_MILLIS = 1500;
  const NEAR_PIXELS = 5;
  let last: {event: MouseEvent; pressed: Element} | null = null;
  addEventListener('click', (event) => {
    const pressed = (event.target as Element).closest('button');
    if (pressed === null || event.detail === 0) {
      return;
    }
    const elsewhere = last !== null && pressed !== last.pressed && event.timeStamp - last.event.timeStamp < SOON_MILLIS
      && Math.hypot(event.x - last.event.x, event.y - last.event.y) < NEAR_PIXELS;
    if (event.detail > 1 || elsewhere) {
      event.stopPropagation();
    } else {
      last = {event, pressed};
    }
  }, true);
}
