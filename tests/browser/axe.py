"""axe-core's audit of a page."""

from tests.harness.quick import QUICK
from tests.harness.site import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """async (options) => {
    // Half-way through a fade, any text lacks contrast.
    const fades = document.getAnimations().filter(({ effect }) => effect.getTiming().iterations < Infinity);
    await Promise.allSettled(fades.map((each) => each.finished));
    // To preload, axe would inline imported style sheets, which our policy forbids.
    const lean = { preload: false, selectors: false, resultTypes: ["violations"] };
    const { violations } = await axe.run({ ...options, ...lean });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}"""
# They differ only in their colours.
THEMES = {"dark": {"runOnly": ["color-contrast", "link-in-text-block"]}, "light": {}}


def audit(page):
    """A quick run leaves it out, since it costs more than the rest of a test."""
    page.wait_for_load_state()
    if QUICK:
        return
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    for theme, options in THEMES.items():
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        violations = page.evaluate(VIOLATIONS, options)
        assert not violations, f"{page.url}, {theme}: {violations}"
