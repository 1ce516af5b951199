// Calls the viewer's server. Addresses are relative, which is how the token gets into them.

/** Is thrown when "daybook ui" does not answer. */
export class Stopped extends Error {
  message = "The viewer has stopped. Run “daybook ui” again, and open its new address.";
}

/** Performs a call. It throws an error whose message is for the user. */
export async function call(name, request = {}, signal = undefined) {
  const response = await fetch(`call/${name}`, { method: "POST", body: JSON.stringify(request), signal }).catch((error) => {
    throw signal?.aborted ? error : new Stopped();
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/** The project, who started the viewer, where the journal ended then, and its vocabulary. */
export const about = await call("about");

export const readOnly = about.actor.kind !== "user";
