const ENTITY = /&#?\w+;/g;

/** Only the entities reach the browser's parser, and all at once, since each call makes a document. */
export function decodeEntities(text: string): string {
  const entities = text.match(ENTITY);
  if (!entities) return text;
  const { body } = new DOMParser().parseFromString(entities.map((one) => `<p>${one}`).join(""), "text/html");
  const decoded = [...body.children].map(({ textContent }) => textContent);
  return text.replace(ENTITY, (entity) => {
    const character = decoded.shift() ?? entity;
    // The parser also takes the start of an unknown name, and would make "¬es;" of "&notes;".
    return /.;$/.test(character) ? entity : character;
  });
}
