// The page as anyone may host it. The service comes from the link, and is pinned on first use.
import {startFetching, WorkerBackend} from './backend/workers.ts';
import {guardDownloads, lacking} from './page/browser.ts';
import {confirmed, element, type Message, setText, showMessages} from './page/dom.ts';
import {Page} from './page/page.ts';
import {comeBack, letIn} from './page/sign-in.ts';
import {keepsPins, type Link, readLink, type Service, type Tokens} from './protocol/link.ts';
import {deleteStores, openStore, readRecord, record} from './wall/store.ts';
import type {Door} from './wall/wall.ts';

const PINNED = 'pinned';

// For a page that is opened from a home screen, with no link.
const LAST_SERVICE = 'popcorn service';

const FORGETTING = 'Forget this service on this device, with your link, history and downloads?';
const SIGNING_OUT = 'Sign out, and delete your history and downloads from this device?';

interface Pinned {
  service: Service;
  tokens: Tokens | null;
}

const say = (message: Message) => showMessages(element('problem'), [message]);

// On a home screen the page has no address bar, and on an iPhone none of the browser's storage either.
function pasteLink(): void {
  const [, fragment] = prompt('Paste the link that you were given.')?.trim().split('#') ?? [];
  if (fragment) {
    history.replaceState(null, '', `#${fragment}`);
    location.reload();
  }
}

// It is held until the page closes, so two tabs never send two queries for one viewing.
function holdService(key: string): Promise<void> {
  return new Promise((held) => {
    const hold = () => new Promise(() => held());
    navigator.locks.request(key, {ifAvailable: true}, (lock) => {
      if (lock === null) {
        say({text: 'This service is open in another tab or window. It opens here when that one is closed.'});
        navigator.locks.request(key, hold);
      }
      return lock && hold();
    });
  });
}

async function forget(question: string, key: string, next: string, door?: Door): Promise<void> {
  if (await confirmed('clearing', `${question} A download that is running stops, and the servers see that.`)) {
    await door?.signOut();
    localStorage.removeItem(LAST_SERVICE);
    await deleteStores(key);
    history.replaceState(null, '', next);
    location.reload();
  }
}

// The address may be shared, and these must not be.
function takeOutOfAddress(secret: 'tokens' | 'invitation'): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  fields.delete(secret);
  history.replaceState(history.state, '', `#${fields}`);
}

function hostOf({keyservers, domains}: Service): string {
  const runs = (machines: Record<string, string>) => Object.values(machines).some((origin) => new URL(origin).hostname === location.hostname);
  const who = runs(keyservers) ? ", the distributor's own machine" : domains.some(({machines}) => runs(machines)) ? ", one of the service's machines" : '';
  return `This page comes from ${location.host}${who}. Whoever runs that could change the page, and so learn what you watch. You trust them not to.`;
}

async function open(link: Link, code: string | null): Promise<void> {
  const key = link.service?.manifest_key ?? localStorage.getItem(LAST_SERVICE);
  const noService = {text: 'Open the whole link that you were given for a service. It goes on after a #.', actions: {'Paste a link': pasteLink}};
  if (key === null) {
    return say(noService);
  }
  await holdService(key);
  const store = await openStore(key, 'decoded');
  const first = await readRecord<Pinned>(store, PINNED);
  const service = link.service ?? first?.service;
  if (!service) {
    return say(noService);
  }
  if (first && !keepsPins(first.service, service)) {
    return say({
      text: 'This link promises less than the one that you first opened for this service, or names other servers, so nothing has been sent. If you accept that, forget the service first.',
      actions: {'Forget this service': () => forget(FORGETTING, key, location.href)},
    });
  }
  const tokens = link.tokens ?? first?.tokens ?? null;
  const pin = () => store.put([PINNED, record({service, tokens} satisfies Pinned)]);
  await pin();
  localStorage.setItem(LAST_SERVICE, key);
  takeOutOfAddress('tokens');
  const fetching = await startFetching(service, tokens);
  const standing = await letIn(fetching.door, {invitation: link.invitation, tokens}, code);
  if (standing.is === 'out') {
    return say(standing.message);
  }
  takeOutOfAddress('invitation');
  // Whoever comes next to a shared device must not see what the last one watched.
  if (standing.is === 'in' && standing.another) {
    await store.remove('').then(pin);
  }
  setText(element('host'), hostOf(service));
  element('paste-link').onclick = pasteLink;
  element('forget-service').onclick = () => forget(FORGETTING, key, location.pathname, fetching.door);
  element('sign-out').hidden = standing.is !== 'in';
  element('sign-out').onclick = () => forget(SIGNING_OUT, key, location.href, fetching.door);
  await new Page(await WorkerBackend.start(fetching, service, link.settings, store, guardDownloads())).run();
}

function start(): void {
  const missing = lacking();
  if (missing.length > 0) {
    say({text: `This browser lacks ${new Intl.ListFormat('en').format(missing)}, so nothing has been sent. Try a current Chrome, Edge, Firefox or Safari.`});
    return;
  }
  let link: Link;
  let code: string | null;
  try {
    code = comeBack();
    link = readLink(location.hash.slice(1));
  } catch (error) {
    console.warn(error);
    say({text: 'This link is damaged or cut short, or is of a later release than this page. Ask for it again, and open all of it.'});
    return;
  }
  open(link, code).catch((error) => {
    console.warn(error);
    say({text: 'The viewer could not start. The browser may have refused it storage, as some do in a private window. Reload the page to try again.'});
  });
}

addEventListener('hashchange', () => location.reload());
start();
