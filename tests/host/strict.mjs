// The base of every stand-in: asking for a member that is not modelled throws.

/** @param {string} owner */
export const refusing = (owner) =>
  new Proxy(Object.prototype, {
    get(target, member, receiver) {
      // Promises probe every value for `then`.
      if (typeof member === "symbol" || member in target || member === "then") {
        return Reflect.get(target, member, receiver);
      }
      const message = `the test host does not model ${owner || receiver.constructor.name}.${member}`;
      console.error(message);
      throw new Error(message);
    },
  });

export class Strict {}
Object.setPrototypeOf(Strict.prototype, refusing(""));

/**
 * @template {object} T
 * @param {string} name
 * @param {T} members
 * @returns {T}
 */
export const strict = (name, members) => Object.setPrototypeOf(members, refusing(name));
