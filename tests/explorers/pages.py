"""Explorers in a static page, as a handout holds them."""

from byhand.explorers import static_page


def show_static(page, names, scheme="light"):
    assets = static_page(names)
    pictures = "".join(f'<img alt="{name}" data-explorer="{name}">' for name in names)
    page.set_content(
        f'<!doctype html><html lang="en" style="color-scheme: {scheme}"><title>Explorers</title>'
        f'<meta name="viewport" content="width=device-width"><main>{pictures}</main>'
    )
    page.add_style_tag(content=assets.css)
    page.add_script_tag(content=assets.script, type="module")
    page.locator(".bh-explorer").nth(len(names) - 1).wait_for()
