"""Keep a pool of each template's practice versions, ready for a page that has no Python.

Drawing the whole bank takes several times as long as making the handouts, so `byhand refresh`
stores the pools in the bank's notebooks, as it stores a lesson's keys.
"""

import gzip
import hashlib
import itertools
import json
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

from byhand import display
from byhand.bank.notebooks import Source
from byhand.bank.settings import settings_file
from byhand.bank.versions import Version, versions
from byhand.errors import ByhandError
from byhand.questions.stored import METADATA
from byhand.render import lookup
from byhand.render.markdown import inline_html, markdown_html

POOLS = "pools"
VERSIONS = 12  # in a pool


def pool(source: Source) -> str:
    """Get a template's pool, as base 64 of gzipped JSON. One that is out of date is drawn again."""
    return source.stored.get(POOLS, {}).get(_digest(source)) or _draw(source)


def unpacked(packed: str) -> list[dict[str, Any]]:
    """Read a pool's versions, as static/offline.js does."""
    stored = json.loads(gzip.decompress(b64decode(packed)))
    return [one | {"key": one["key"] | stored["shared"]} for one in stored["versions"]]


def store_pools(notebook: Any, sources: list[Source]) -> None:
    drawn = {_digest(source): _draw(source) for source in sources}
    notebook.metadata.setdefault(METADATA, {})[POOLS] = drawn


def pooled_versions(source: Source) -> list[Version]:
    return list(itertools.islice(versions(source, "practice", "page"), VERSIONS))


def version_data(version: Version, verdicts: lookup.Verdicts | None = None) -> dict[str, Any]:
    """Convert a version to what static/practice.js shows and marks."""
    version.add_slips(every=True)
    question = version.question
    prompt = display.render(
        "drill/templates/prompt.html",
        text=markdown_html(question.text, version.figures),
        options=zip(question.letters, map(inline_html, version.options), strict=True),
    )
    solution = markdown_html(question.solution, version.figures)
    return {"prompt": prompt, "key": lookup.page_key(version.key, verdicts), "solution": solution}


def _draw(source: Source) -> str:
    verdicts = lookup.Verdicts()  # which differ little from one version to the next
    if not (drawn := [version_data(one, verdicts) for one in pooled_versions(source)]):
        raise ByhandError(f"{source.name!r} varies too little to leave any versions for practice.")
    for data in drawn:
        shared = {name: data["key"].pop(name) for name in ("verdicts", "texts")}
    text = json.dumps(
        {"shared": shared, "versions": drawn}, ensure_ascii=False, separators=(",", ":")
    )
    return b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def _digest(source: Source) -> str:
    """Digest a template, its settings, and the module that defines the format of its keys."""
    files = filter(Path.is_file, (settings_file(), Path(lookup.__file__)))
    texts = [file.read_text(encoding="utf-8", errors="replace") for file in files]
    texts += [*source.set_up.code, source.prompt, source.draws, source.answer, source.explanation]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]
