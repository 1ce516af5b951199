// Calls the viewer's server. Addresses are relative, which is how the token gets into them.

/** Is thrown when "daybook ui" does not answer. */
export class ViewerStopped extends Error {
  message = "The viewer has stopped. Run “daybook ui” again, and open its new address.";
}

/** Is thrown by a read while the project has no service. Reads never start one. */
export class ServiceStopped extends Error {
  message = "The service is stopped.";
}

/**
 * Performs a call. It throws an error whose message is for the user.
 * @type {<Name extends keyof Calls>(name: Name, request: Calls[Name][0], signal?: AbortSignal) => Promise<Calls[Name][1]>}
 */
export async function call(name, request, signal) {
  const response = await fetch(`call/${name}`, { method: "POST", body: JSON.stringify(request), signal }).catch((error) => {
    throw signal?.aborted ? error : new ViewerStopped();
  });
  if (response.ok) return response.json();
  const message = (await response.text()).trim();
  throw response.status === 503 ? new ServiceStopped() : new Error(message);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** The project, who started the viewer, and the vocabulary of the store. */
export const about = await call("about", {});

export const readOnly = about.actor.kind !== "user";

/** @param {string} name */
export function categoryCalled(name) {
  const category = about.categories.find((each) => each.name === name);
  if (!category) throw new Error(`There is no category “${name}”. The categories are ${about.categories.map((each) => each.name).join(", ")}.`);
  return category;
}
