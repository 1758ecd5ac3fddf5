import temml from "temml";
import { withoutComments } from "./tex-comments.ts";

const LONGEST_TEX = 4000;
const LARGEST_SIZE: [em: number, pt: number] = [10, 100];
// A few macros can expand to millions of symbols, and a column count is taken at its word.
const UNBOUNDED =
  /\\(?:[egx]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-z])|at\*?\}\s*\{(?!\d\d?\})/;
const DEEPEST = 60;

interface TemmlNode {
  attributes?: { style?: string; id?: string };
  style?: Record<string, string>;
  children?: TemmlNode[];
}

/** MathML, or `null` if the TeX is wrong or too much. */
export function typeset(tex: string, displayMode: boolean): Node | null {
  if (tex.length > LONGEST_TEX || UNBOUNDED.test(tex)) return null;
  try {
    const tree = temml.__renderToMathMLTree(withoutComments(tex), {
      displayMode,
      wrap: "tex",
      throwOnError: true,
      maxSize: LARGEST_SIZE,
    });
    tame(tree, 0);
    return tree.toNode();
  } catch {
    return null;
  }
}

/** The CSP refuses a `style` attribute but allows the same through the CSSOM. An id could shadow the page's own. */
function tame(node: TemmlNode, depth: number): void {
  if (depth > DEEPEST) throw new RangeError("Nested too deeply");
  if (node.attributes?.style) node.style = { cssText: node.attributes.style, ...node.style };
  delete node.attributes?.style;
  delete node.attributes?.id;
  for (const child of node.children ?? []) tame(child, depth + 1);
}
