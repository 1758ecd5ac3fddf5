/** The page's icon is the operator's logo, or ours. */
export function Logo() {
  return <img class="logo" src={document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href} alt="" />;
}
