type Attributes = Record<string, string | number | boolean | undefined>;

/** Makes an element. Children that are strings become text, never markup. */
export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  return fill(document.createElement(name), attributes, children);
}

export function shape(name: string, attributes: Attributes = {}, ...children: (Node | string)[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

export function percent(probability: number): string {
  if (probability > 0 && probability < 0.001) return probability.toExponential(0);
  if (probability > 0.999 && probability < 1 - 1e-12) return ">99.9%";
  return `${(100 * probability).toFixed(probability === 0 || probability > 0.999 ? 0 : 1)}%`;
}

function fill<T extends Element>(node: T, attributes: Attributes, children: (Node | string)[]): T {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}
