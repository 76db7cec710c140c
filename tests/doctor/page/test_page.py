"""The HTML report, in a browser."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pytest
from harness.browser import Browser, chromium
from harness.models import FRONT_VIEW, save, square_before_wall
from harness.program import render
from harness.reports import sample_report
from PIL import Image  # type: ignore[import]

LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text()
# A phone, and the narrowest window of each of the other two layouts.
WIDTHS = (400, 681, 1161)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as started:
        yield started


def texts(browser: Browser, selector: str) -> list[str]:
    return list(browser.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)"))


@pytest.mark.parametrize("name", ["three", "sixty", "hostile", "endless", "empty"])
def test_is_tidy_and_asks_for_nothing(browser: Browser, tmp_path: Path, name: str) -> None:
    page = sample_report(tmp_path, name, ".html")
    assert page.stat().st_size < 1e6
    for width in WIDTHS:
        browser.open(page, width)
        assert browser.evaluate(LAYOUT_FAULTS) == [], width
        assert (browser.console, browser.requests) == ([], [])


def test_shows_the_frame_and_its_waste(browser: Browser, tmp_path: Path) -> None:
    browser.open(sample_report(tmp_path, "three", ".html"))
    assert texts(browser, ".card h3") == ["1 shadows", "2 scene", "3 window"]
    assert texts(browser, ".waste .price") == ["store 8.29 MB, avoidable", "load 8.29 MB, avoidable"]
    assert texts(browser, ".dead .target") == ["scene depth"]
    assert texts(browser, ".sampled .target") == ["shadow map", "scene colour"]
    assert browser.evaluate("[...document.images].map(image => image.naturalHeight)") == [128, 72, 72]
    assert texts(browser, ".plot span") == ["start-up", "budget"]
    assert len(texts(browser, ".plot g")) == 90
    assert texts(browser, "article h3 code") == ["sample-error", "unused-store", "msaa-blit", "sample-note"]
    assert browser.evaluate("[...document.links].every(link => document.querySelector(link.hash))")


def test_labels_stay_text(browser: Browser, tmp_path: Path) -> None:
    browser.open(sample_report(tmp_path, "hostile", ".html"))
    assert texts(browser, "script, #injected, [onerror]") == []
    for selector in ("title", "h1", ".card h3", ".target", ".verdict", ".facts code", ".proof", ".notes"):
        assert any("\"'><img id=injected" in text for text in texts(browser, selector)), selector
    # The policy would stop markup that did get in.
    browser.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert browser.evaluate("window.ran") is None
    assert "Content Security Policy" in str(browser.console)


def test_is_dark_on_request_but_prints_light(browser: Browser, tmp_path: Path) -> None:
    page = sample_report(tmp_path, "sixty", ".html")
    redness = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    browser.open(page, scheme="light")
    assert browser.evaluate(redness) > 200
    browser.open(page, 718, scheme="dark")
    assert browser.evaluate(redness) < 50
    browser.call(
        "Emulation.setEmulatedMedia", media="print", features=[{"name": "prefers-color-scheme", "value": "dark"}]
    )
    assert browser.evaluate(redness) == 255
    assert browser.evaluate(LAYOUT_FAULTS) == []
    assert base64.b64decode(browser.call("Page.printToPDF", pageRanges="2")["data"]).startswith(b"%PDF")


def test_render_writes_the_same_page(browser: Browser, tmp_path: Path) -> None:
    page = tmp_path / "page.html"
    drawing = render(save(tmp_path, square_before_wall()), f"{FRONT_VIEW} --shadows --size 96x48 --report", page)
    browser.open(page)
    assert texts(browser, ".card h3") == [f"{number} {name}" for number, name in enumerate(drawing.passes, 1)]
    shadow, main = (
        np.asarray(Image.open(urlopen(source)).convert("RGB").resize((96, 48), Image.BOX), dtype=float)
        for source in browser.evaluate("[...document.images].map(image => image.src)")
    )
    assert np.ptp(shadow) > 20
    assert np.abs(main - drawing.picture[..., :3]).mean() < 2
    assert len(texts(browser, ".life")) == 2, "the shadow map's line, beside both passes"
    assert (browser.evaluate(LAYOUT_FAULTS), browser.console) == ([], [])
