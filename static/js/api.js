// Calling the API, with every failure turned into words that a parent can act on.

const OFFLINE = "We couldn’t reach Spektra. Check your connection and try again.";
const UNEXPECTED = "Something went wrong at our end. Please try again in a moment.";
const SIGNED_OUT = "You have been signed out. Copy anything you have typed, then reload the page.";
const BY_STATUS = {
  401: SIGNED_OUT,
  403: SIGNED_OUT,
  404: "That is no longer here. Reload the page to see the latest.",
  429: "That was a lot at once. Wait a minute and try again.",
};

export const csrfHeader = { "X-CSRFToken": document.body.dataset.csrf };

export class Failure extends Error {
  constructor(status = 0, body = {}) {
    const [field, messages] = Object.entries(body.fields ?? {})[0] ?? [];
    super(status ? (BY_STATUS[status] ?? messages?.[0] ?? body.detail ?? UNEXPECTED) : OFFLINE);
    this.field = field;
  }
}

export async function request(method, url, body) {
  const headers = { ...csrfHeader, "Content-Type": "application/json" };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Failure();
  });
  if (!response.ok) throw new Failure(response.status, await response.json().catch(() => ({})));
  return response;
}

export async function call(method, url, body) {
  const response = await request(method, url, body);
  return response.status === 204 ? {} : response.json();
}

// Yields a conversation's or a document's state, less and less often, until all of it has been read.
export async function* reading(url) {
  for (let pause = 200; ; pause = Math.min(pause * 1.3, 10_000)) {
    const state = await call("GET", url).catch(() => null);
    if (state) yield state;
    if (state?.unread === 0 || (!state && pause === 10_000)) return;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
