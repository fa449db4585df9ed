// Sends a page's actions one at a time. Requests can overtake each other, and the viewer's last choice must be the one that holds.
import type {Action, Backend} from './backend.ts';

export function inTurn(send: Backend['act']): Backend['act'] {
  const waiting: Action[] = [];
  let lastAnswer = Promise.resolve();
  return async (action) => {
    // A page that is closing cannot wait.
    if (action.do === 'leave') {
      await Promise.all([...waiting.splice(0), action].map(send));
      return;
    }
    // A finger on the scrubber seeks faster than positions are saved, and a backlog of them would hold up all else.
    const before = waiting.at(-1);
    if (action.do === 'film/position' && before?.do === action.do && before.viewing === action.viewing) {
      waiting[waiting.length - 1] = action;
    } else {
      waiting.push(action);
      lastAnswer = lastAnswer.catch(() => {}).then(() => {
        const next = waiting.shift();
        return next && send(next);
      });
    }
    await lastAnswer;
  };
}
