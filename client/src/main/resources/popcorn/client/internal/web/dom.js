// Builds the page from text. Nothing here parses markup, so a title or a subtitle cannot become any.

export const element = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (label, onclick, className = '') => make('button', {type: 'button', onclick, className}, label);

// Leaves an unchanged text alone, so that it stays selected and a screen reader does not repeat it.
export function setText(node, text) {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

const rendered = new WeakMap();

// Builds a node's children again only when the data that they show has changed.
export function renderWhenChanged(node, data, build) {
  const key = JSON.stringify(data);
  if (rendered.get(node) !== key) {
    rendered.set(node, key);
    node.replaceChildren(...build());
  }
}

// Shows exactly these messages: each a text, and the buttons for it as a map from labels to actions.
export function showMessages(node, candidates) {
  const messages = candidates.filter(Boolean);
  while (node.children.length > messages.length) {
    node.lastChild.remove();
  }
  messages.forEach(({text, actions = {}, busy = false}, index) => {
    const row = node.children[index] ?? node.appendChild(make('div', {}, make('p'), make('span')));
    row.classList.toggle('busy', busy);
    setText(row.firstChild, text);
    const offered = Object.entries(actions).filter(([, action]) => action);
    renderWhenChanged(row.lastChild, offered.map(([label]) => label), () => offered.map(([label]) => button(label)));
    offered.forEach(([, action], place) => { row.lastChild.children[place].onclick = action; });
  });
}

// Resolves to whether the viewer goes on.
export function confirmed(id, text) {
  const dialog = element(id);
  if (text) {
    dialog.querySelector('p').textContent = text;
  }
  dialog.querySelectorAll('button').forEach((choice) => { choice.onclick = () => dialog.close(choice.value); });
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), {once: true}));
}
