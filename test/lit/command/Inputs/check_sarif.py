"""Checks what the SARIF schema lets through: URIs, indexes, regions and fingerprints."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

URI = re.compile(r"(file:///)?(?!/)([A-Za-z0-9._~/-]|%[0-9A-F]{2})+")


def values(node: Any, key: str) -> Iterator[Any]:
    """Every value of `key`, at any depth."""
    if isinstance(node, dict) and key in node:
        yield node[key]
    if isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from values(child, key)


def text_of(run: Any, location: Any) -> str | None:
    """The artifact's text, or None for a file that is not here."""
    artifact = run["artifacts"][location["index"]]
    if "contents" in artifact:
        return str(artifact["contents"]["text"])
    base = (
        run["originalUriBaseIds"][location["uriBaseId"]]["uri"] if "uriBaseId" in location else ""
    )
    url = urlsplit(urljoin(base, location["uri"]))
    assert url.scheme == "file", f"{location} is neither a file nor embedded"
    path = Path(unquote(url.path, errors="surrogateescape"))
    return path.read_text("utf-8-sig", "replace") if path.is_file() else None


def check_region(run: Any, place: Any) -> None:
    text = text_of(run, place["artifactLocation"])
    if text is not None and "contextRegion" in place:
        line = text.split("\n")[place["region"]["startLine"] - 1].rstrip("\r")
        assert line == place["contextRegion"]["snippet"]["text"], f"{place} is not at {line!r}"
        assert place["region"].get("endColumn", 1) <= len(line.encode("utf-16-le")) // 2 + 1, place


def main() -> None:
    (run,) = json.loads(Path(sys.argv[1]).read_bytes().decode("utf-8"))["runs"]
    assert run["results"], "there is nothing to check"
    for location in values(run, "artifactLocation"):
        assert URI.fullmatch(location["uri"]), location
        assert run["artifacts"][location["index"]]["location"]["uri"] == location["uri"], location
    for place in values(run["results"], "physicalLocation"):
        check_region(run, place)
    prints = set()
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"], result
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
        primary = result["locations"][0]["physicalLocation"]["artifactLocation"]
        assert not primary["uri"].startswith("listings/"), result
        prints.add((result["properties"]["input"], *result["partialFingerprints"].values()))
    assert len(prints) == len(run["results"]), "two findings share a fingerprint"


if __name__ == "__main__":
    main()
