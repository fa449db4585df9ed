// Calls to the viewer's own client. The secret follows the # in the page's address, which no request or referrer carries.
const secret = location.hash.slice(1);

export async function call(path, options = {}) {
  let response;
  try {
    response = await fetch(`/api/${path}`, {...options, headers: {Authorization: `Bearer ${secret}`}});
  } catch {
    throw new Error("'popcorn play' is no longer running.");
  }
  if (!response.ok) {
    throw new Error((await response.text()) || 'the client has no such data.');
  }
  return response;
}

export async function json(path, options) {
  const response = await call(path, options);
  return response.status === 204 ? null : response.json();
}

export const element = (id) => document.getElementById(id);

export function clock(seconds) {
  return new Date(1000 * Math.round(seconds)).toISOString().slice(11, 19).replace(/^00:0?|^0/, '');
}
