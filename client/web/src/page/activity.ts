// Says what the back end is doing, and what is wrong. Every message follows from the latest status, so none outlives its cause.
import type {Card, Job, Queued, Status} from '../backend/backend.ts';
import type {Trouble} from '../protocol/failure.ts';
import {confirmed, element, type Message, type Messages, setText, showMessages} from './dom.ts';
import {makeRoom} from './downloads.ts';
import type {Page} from './page.ts';
import {afterFailure, duringOutage, ofCatalog} from './troubles.ts';
import {clock, length, quoted} from './words.ts';

export function troubles(page: Page, {service, connected, job, failure, showing}: Status): Messages {
  const {host} = page.backend;
  const told = (text: string, {retry, wait_seconds: wait}: Trouble, again: 'retry' | 'failure/retry', more: Message['actions'] = {}): Message => ({
    text: wait > 0 ? `${text} It asks you to wait ${length(wait)}.` : text,
    actions: {'Try again': retry && (() => page.act({do: again})), ...more},
  });
  return [
    job?.trouble ? told(duringOutage(job.trouble.cause, host), job.trouble, 'retry') : service && told(ofCatalog(service.cause, connected, host), service, 'retry'),
    failure && told(
      `The download of ${quoted(failure.card)} ${failure.had_begun ? 'gave up' : 'could not begin'}. ${afterFailure(failure.trouble.cause, host)}`,
      failure.trouble,
      'failure/retry',
      {Dismiss: () => page.act({do: 'failure/dismiss'})},
    ),
    showing?.fault && {text: afterFailure(showing.fault, host) + (showing.running ? ' Let the download finish, so that the service cannot tell.' : '')},
  ];
}

function queueing(page: Page, queued: Queued, job: Job | null): Message {
  const displaced = queued.displaced ? ` ${quoted(queued.displaced)}, which was waiting, is now under Later.` : '';
  const shows = queued.held
    ? 'Starting it now shows the servers how long you watched the last title, which can hint at what that was.'
    : `Starting it now stops ${job?.card ? `the download of ${quoted(job.card)}` : 'the download that is running'}, and the servers see that.`;
  return {
    text: `${quoted(queued.card)} is next, and begins in about ${clock(queued.seconds_left)}. ${shows}${displaced}`,
    actions: {'Start now': () => page.turnTo(queued.card, {do: 'start'}), Cancel: () => page.act({do: 'unqueue'})},
  };
}

function showMeter(page: Page, running: Job | null, {showing}: Status): void {
  const shown = running ?? showing;
  element('meters').hidden = !shown;
  element('stop').hidden = !running;
  element('stop').onclick = async () => await confirmed(
    'confirm',
    `The servers will see the moment at which you stop ${running?.card ? quoted(running.card) : 'it'}. If that is where the film ends, they learn its length.`,
  ) && page.act({do: 'stop'});
  // The timeline goes by the index, which is a moment behind.
  element('padding').hidden = !running?.padding || (showing?.viewing === running.viewing && showing.indexing);
  element('stay').hidden = !running;
  if (shown) {
    element<HTMLProgressElement>('download').value = shown.progress;
    setText(element('download-name'), running?.card && running.viewing !== showing?.viewing ? `Download of ${quoted(running.card)}` : 'Private download');
    setText(element('download-text'), running ? `about ${clock(running.seconds_left)} left` : showing?.fetched ? 'finished' : 'stopped');
  }
}

export function showActivity(page: Page, status: Status, chosen: Card | undefined): void {
  const {job, queued, offered, failure, showing} = status;
  const running = job?.viewing ? job : null;
  const {viewing = null, card = null} = running ?? {};
  const asking = chosen ?? (running ? null : job?.card);
  const stalled = showing && !showing.fetched && !showing.running && [job, queued, failure].every((other) => other?.card?.name !== showing.card.name);
  const elsewhere = viewing !== null && ![showing, offered].some((other) => other?.viewing === viewing);
  showMessages(element('activity'), [
    asking && {text: `Getting ${quoted(asking)}…`, kind: 'busy'},
    offered && {text: `${quoted(offered.card)} has begun to arrive, and plays when this one ends.`, actions: {'Watch it now': () => page.watch(offered)}},
    elsewhere && (card
      ? {text: `${quoted(card)} is being downloaded.`, actions: {'Watch it now': () => page.watch({viewing, card})}}
      : {text: 'A download is running to its end, so that the servers see no change. It will then be deleted.'}),
    queued && queueing(page, queued, job),
    stalled && {text: `The download of ${quoted(showing.card)} was stopped before its end.`, actions: {'Go on with it': () => page.watch(showing)}},
    status.downloads.some(({fate}) => fate === 'NO_ROOM') && {text: 'Part-watched films take more room than the quota.', actions: {'Make room': () => makeRoom(page, status)}},
  ]);
  showMeter(page, running, status);
}
