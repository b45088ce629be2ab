"""Make the README's animation and screenshots from the running app: `make pictures`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from scripts import live

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
STILLS = {
    "tree": ("tree?data=surface", False),
    "what-if": ("what-if?data=noisy_sine&max_depth=null", False),
    "id3": ("?data=loan_zh&working=true", True),
    "forest": ("forest?data=moons", True),
}


def snap(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def animation(page: Page) -> None:
    """The pointer scans the root's cuts, and then the search steps through every node."""
    box = page.locator("[data-panel=search] .body").bounding_box()
    assert box
    frames = [(snap(page), 1500)]
    for place in range(24):
        page.mouse.move(box["x"] + box["width"] * (0.14 + place * 0.035), box["y"] + box["height"] * 0.7)
        frames.append((snap(page), 130))
    page.mouse.move(0, 0)
    frames.append((snap(page), 1200))
    for _ in range(8):
        page.keyboard.press("ArrowRight")
        live.settle(page)
        frames.append((snap(page), 1300))
    palette = frames[-1][0].quantize(254, Image.Quantize.FASTOCTREE)
    palette.putpalette(
        [255, 255, 255, 243, 245, 249, *(palette.getpalette() or [])[:762]]
    )  # exact backgrounds
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in frames)
    first.save(
        FOLDER / "split-search.gif",
        save_all=True,
        append_images=rest,
        duration=[ms for _, ms in frames],
        loop=0,
    )


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with live.app() as server, live.chromium() as browser:
        for name, (link, dark) in ({"": ("", False)} | STILLS).items():
            page = live.new_page(browser, dark)
            page.goto(server.url + link)
            live.settle(page)
            snap(page).save(FOLDER / f"{name}.png", optimize=True) if name else animation(page)
            page.context.close()


if __name__ == "__main__":
    main()
