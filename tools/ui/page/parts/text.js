// Sets a user's text. Backticks are the only markup that is read.

import { el } from "../core/dom.js";
import { memoryHref } from "../core/route.js";

/**
 * Returns text in which what stands between backticks is set as code.
 * @param {string} text
 */
export const prose = (text) => text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? el("code", {}, part) : part));

/**
 * Returns a title that keeps its direction of writing to itself.
 * @param {string} title
 */
export const titled = (title) => el("bdi", {}, prose(title));

/** @type {(memory: Named, attributes?: Attributes) => HTMLElement} */
export const memoryLink = (memory, attributes = {}) => el("a", { href: memoryHref(memory), ...attributes }, titled(memory.title));

/**
 * Returns a reason without the key by which a superseded record names its successor.
 * @param {string} reason
 */
export const reasonOf = (reason) => reason.replace(/^Superseded by memory [\da-f]{32}/, "Superseded");
