// Calling the server, and keeping what has been typed and not yet sent.

const BASE = new URL("..", import.meta.url); // It holds the token.
const GONE = "Chapterverse is not running. Start it again and open its new link: nothing is lost.";
const RESTARTED = "Chapterverse has been started again. Open its new link: nothing is lost.";

export const address = (path) => new URL(path, BASE).href;

export class Unreachable extends Error {}

export async function request(path, options) {
  const response = await fetch(address(path), options).catch(() => Promise.reject(new Unreachable(GONE)));
  if (response.status === 403) throw new Unreachable(RESTARTED);
  if (response.ok) return response;
  const { problem } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem ?? "Chapterverse could not do that. Try it again."), {
    status: response.status,
  });
}

export const get = async (path) => (await request(path)).json();

export const post = async (path, body = {}, options = {}) =>
  (await request(path, { method: "POST", body: JSON.stringify(body), ...options })).json();

export async function upload(file, limit) {
  if (file.size > limit) throw new Error(`${file.name} is over the limit of ${limit / 1e6} MB.`);
  const body = await file
    .arrayBuffer()
    .catch(() => Promise.reject(new Error(`${file.name} cannot be read. Choose a file.`)));
  return (
    await request(`uploads?${new URLSearchParams({ name: file.name })}`, { method: "POST", body })
  ).json();
}

export const drafts = {
  get: (key) => JSON.parse(localStorage.getItem(key)),
  set: (key, value) => localStorage.setItem(key, JSON.stringify(value)),
  drop: (key) => localStorage.removeItem(key),
};

/** A text box whose text outlasts a reload. */
export function kept(key, box) {
  box.value = drafts.get(key) ?? "";
  box.addEventListener("input", () => (box.value ? drafts.set(key, box.value) : drafts.drop(key)));
  return box;
}

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
