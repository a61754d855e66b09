"""Remake docs/page.png: the page of `wuku serve`, showing its example.

python examples/screenshot.py [MODEL] [-o docs/page.png]

It needs Playwright, Chromium on the PATH, and a font with Chinese characters.
"""

import shutil
import threading
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

import wuku
from wuku.server.listening import listen, server_for, url_of


@click.command()
@click.argument("model", required=False)
@click.option("-o", "--output", type=Path, default=Path(__file__).parents[1] / "docs" / "page.png")
def main(model: str | None, output: Path) -> None:
    server = server_for(wuku.load(model), hosts=())
    with listen("127.0.0.1", 0) as listener, sync_playwright() as playwright:
        url = url_of(listener)
        (serving := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
        )
        page = browser.new_page(locale="en-US", viewport={"width": 1160, "height": 760})
        page.goto(url)
        page.click("#example")
        page.wait_for_selector(".fact")
        page.screenshot(path=output, full_page=True)
        browser.close()
        server.should_exit = True
        serving.join()
    click.echo(f"Wrote {output}.")


if __name__ == "__main__":
    main()
