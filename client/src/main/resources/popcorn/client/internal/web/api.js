// Calls to the viewer's own client. The secret follows the # in the page's address, which no request or referrer carries.

// An answer that is not the one wanted. Its status is 0 if the client did not answer at all.
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function call(method, path, parameters, read) {
  let response;
  let body;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams(parameters)}`, {
      method,
      headers: {Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}`},
      keepalive: method === 'POST',
    });
    body = response.status === 200 ? await read(response) : await response.text();
  } catch {
    throw new Refusal(0, '');
  }
  if (!response.ok) {
    throw new Refusal(response.status, body);
  }
  return response.status === 204 ? null : body;
}

export const json = (path, parameters = {}) => call('GET', path, parameters, (response) => response.json());
export const bytes = (path, parameters) => call('GET', path, parameters, (response) => response.arrayBuffer());
export const post = (path, parameters = {}) => call('POST', path, parameters, (response) => response.text());
