"""Finding the article that a log's page stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

_AMP_CACHE = re.compile(r"^(?:https?://)?(?:[\w.-]+\.cdn\.ampproject\.org/[cv]|(?:www\.)?google\.[a-z.]+/amp)/(?:s/)?")
_MIRROR = re.compile(r"^(?:www\d?|m|amp|mobile)\.")
_AMP_PATH = re.compile(r"/amp(?:\.html)?(?=/|$)|[._-]amp(?=\.html?$)|\.amp$")
_INDEX = re.compile(r"(?:/index\.(?:html?|php))?/*$")
# Those that an article's own URL may carry without their being part of its address.
_TRACKING = re.compile(
    r"(?:utm|mc|at|ns|mtm|pk|guce)_\w+|\w*clid|[gw]braid|_\w+|igshid|srsltid|amp\w*|output(?:type)?|guccounter"
    r"|ref|ref_src|referrer|src|source|(?:int)?cmp|cmpid|ocid|ncid|icid|ito|smid|mod|share|xtor|taid"
)
_SHARED = -1  # in place of a number, where several articles have the address


class Address(NamedTuple):
    """The same for every spelling of a page's URL."""

    host: str
    path: str
    parameters: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, url: str) -> Address:
        url = _AMP_CACHE.sub("", url.strip())
        try:
            parts = urlsplit(url if re.match(r"/|\w+://", url) else f"//{url}")
        except ValueError:
            return cls("", url, frozenset())
        host = _MIRROR.sub("", re.sub(r":(?:80|443)$", "", parts.netloc.lower()))
        route = parts.fragment if parts.fragment.startswith(("!", "/")) else ""  # of a single-page site
        path = _INDEX.sub("", _AMP_PATH.sub("", unquote(parts.path + route).lower()), count=1)
        return cls(host, path, frozenset((k.lower(), v) for k, v in parse_qsl(parts.query, keep_blank_values=True)))

    def keeping(self, names: Iterable[str]) -> Address:
        return self._replace(parameters=frozenset(both for both in self.parameters if both[0] in names))


class Pages:
    """A page is an article's if it has its id, or its address with any parameters added.

    No list of tracking parameters could be complete, so the articles' own URLs say which parameters matter.
    """

    def __init__(self, articles: Iterable[tuple[int, str | None, str | None]]) -> None:
        """Each is a number, an id and a URL. Of those that share an id or a URL, the first has it."""
        self._by_name: dict[str, int] = {}
        self._by_address: dict[Address, int] = {}
        looser: dict[Address, int] = {}
        for number, name, url in articles:
            for key in filter(None, (name, url)):
                self._by_name.setdefault(key, number)
            if url := url or (name if name and "://" in name else None):
                whole = Address.of(url)
                owner = self._by_address.setdefault(whole, number)
                bare = whole.keeping({name for name, _ in whole.parameters if not _TRACKING.fullmatch(name)})
                for address in (bare, bare._replace(host="*")):
                    looser[address] = owner if looser.get(address, owner) == owner else _SHARED
        self._by_address = looser | self._by_address
        self._mattering: dict[str, set[frozenset[str]]] = defaultdict(set)
        for address in (address for address in self._by_address if address.parameters):
            self._mattering[address.path].add(frozenset(name for name, _ in address.parameters))

    def find(self, page: str) -> int | None:
        # A table with a gap in its column of ids saves 17 as 17.0.
        if (number := self._by_name.get(page, self._by_name.get(page.removesuffix(".0")))) is not None or not page:
            return number
        asked = Address.of(page)
        choices = sorted(self._mattering.get(asked.path, ()), key=lambda names: (-len(names), sorted(names)))
        telling = {name for name, _ in asked.parameters if any(name in names for names in choices)}
        telling = {name for name in telling if not _TRACKING.fullmatch(name)}
        for address in (asked.keeping(names) for names in (*choices, frozenset[str]()) if names or not telling):
            for host in (asked.host or "*", ""):  # either side may give only a path
                if (number := self._by_address.get(address._replace(host=host))) is not None:
                    return None if number == _SHARED else number
        plain, fragment, _ = page.partition("#")  # it looked like a route, but no article has it
        return self.find(plain) if fragment and Address.of(plain).path else None
