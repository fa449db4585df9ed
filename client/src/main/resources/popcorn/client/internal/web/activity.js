// Says what the client is doing, and what is wrong. Every message follows from the latest status, so none outlives its cause.
import {confirmed, element, setText, showMessages} from './dom.js';
import {clock, length, quoted} from './words.js';

function told(prefix, trouble, actions) {
  const wait = trouble.wait_seconds > 0 ? ` It asks you to wait ${length(trouble.wait_seconds)}.` : '';
  return {text: prefix + trouble.text + wait, actions};
}

export function troubles(page, {service, job, failure, showing}) {
  const retry = (trouble, route) => ({'Try again': trouble.retry && (() => page.act(route))});
  const worst = job?.trouble ?? service;
  return [
    worst && told('', worst, retry(worst, 'retry')),
    failure && told(
      `The download of ${quoted(failure.card)} ${failure.had_begun ? 'gave up' : 'could not begin'}. `,
      failure.trouble,
      {...retry(failure.trouble, 'failure/retry'), Dismiss: () => page.act('failure/dismiss')},
    ),
    showing?.problem && {text: showing.problem},
  ];
}

export function showActivity(page, {job, queued, failure, showing}, chosen) {
  const running = job?.viewing ? job : null;
  const asking = chosen ?? (running ? null : job?.card);
  const stalled = showing && !showing.fetched && !showing.running
    && [job?.card, queued, failure?.card].every((card) => card?.name !== showing.name);
  showMessages(element('activity'), [
    asking && {text: `Getting ${quoted(asking)}…`, busy: true},
    running && running.viewing !== showing?.viewing && {
      text: `${quoted(running.card)} is being downloaded.`,
      actions: {'Watch it now': () => page.watch(running.viewing)},
    },
    queued && {
      text: `${quoted(queued)} is next. It begins when this download ends${running ? `, in about ${clock(running.seconds_left)}` : ''}.`,
      actions: {Cancel: () => page.act('unqueue')},
    },
    stalled && {
      text: 'This download was stopped before its end.',
      actions: {'Go on with it': () => page.act('downloads/resume', {viewing: showing.viewing})},
    },
  ]);

  const shown = running ?? showing;
  element('meters').hidden = !shown;
  element('stop').hidden = !running;
  element('stop').onclick = async () => await confirmed('confirm') && page.act('stop');
  element('padding').hidden = !running?.padding;
  element('in-hand').hidden = !showing;
  if (shown) {
    element('download').value = shown.progress;
    setText(element('download-text'), running ? `${clock(running.seconds_left)} left` : showing.fetched ? 'finished' : 'stopped');
  }
  if (showing) {
    element('arrived').value = showing.whole ? 1 : showing.arrived_seconds / (showing.seconds || 1);
    setText(element('arrived-text'), `${clock(showing.whole ? showing.seconds : showing.arrived_seconds)} of ${clock(showing.seconds)}`);
  }
}
