"""Each figure of the papers beside ours, with what keeps the two apart."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from earmark.analysis.estimates import Record
from earmark.reporting.localization import f1_interval
from earmark.reporting.marks import REHEARSAL
from earmark.reporting.published import MEAN, Claim, Exhibit, Literature
from earmark.reporting.results import Results
from earmark.reporting.standing import (
    Caveat,
    Facts,
    Standing,
    corpus_caveats,
    is_release,
    localizer_caveats,
    model_caveats,
    set_caveats,
)

_UNRELEASED = Standing.REBUILT_DATA, "the authors' set is not released, so ours follows its recipe"


@dataclass(frozen=True)
class Match:
    claim: Claim
    caveats: list[Caveat] = field(default_factory=list)
    ours: Record | None = None
    stand_in: str = ""
    """The corpus that ours was measured on, where it is not the paper's."""

    @property
    def standing(self) -> Standing:
        return max((standing for standing, _ in self.caveats), default=Standing.COMPARABLE)

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(text for _, text in sorted(self.caveats, key=lambda c: -c[0])))


def _withheld(claim: Claim, what: str) -> Match:
    return Match(claim, [(Standing.MISSING_CORPUS, f"this profile has only {what}")])


class Scoreboard:
    def __init__(self, results: Results, literature: Literature) -> None:
        self.results, self.literature, self.params = results, literature, results.params
        self._sets = {
            name: list(set_caveats(stored.description, literature.partial_set))
            for name, stored in results.sets.items()
        }

    def lines(self) -> Iterator[dict[str, Any]]:
        for name, exhibit in self.literature.exhibits.items():
            matches = [self.match(name, claim) for claim in exhibit.claims()]
            matches = list(map(self._as_shown, matches))
            yield {
                "name": name,
                "exhibit": exhibit,
                "headline": next(match for match in matches if exhibit.is_headline(match.claim)),
                "matches": [match for match in matches if match.claim.value is not None],
            }

    def _as_shown(self, match: Match) -> Match:
        """A figure that a rehearsal lacks stays 'not run', since the real run would lack it too."""
        rehearsed = self.params["profile"] == REHEARSAL or match.standing == Standing.REHEARSAL
        if rehearsed and match.ours is not None:
            return Match(match.claim, [(Standing.REHEARSAL, "made from stand-in data")])
        return match

    def match(self, name: str, claim: Claim) -> Match:
        table, exhibit = self.results.tables.get(name), self.literature.exhibits[name]
        if table is None:
            planned = name in self.params["tables"]
            reason = "not built yet" if planned else "not among this profile's tables"
            return Match(claim, [(Standing.NOT_RUN, reason)])
        if "rows" not in table:
            found = self._of_sets(table, claim)
        else:
            found = self._of_models(table, exhibit, claim)
        absent = Match(claim, [(Standing.NOT_RUN, "this profile's table has no such figure")])
        # The choice never looks at the value. The paper's test corpus comes before all else.
        return min(
            found, key=lambda m: (m.ours is None, bool(m.stand_in), m.standing), default=absent
        )

    def _set_caveats(self, name: str) -> list[Caveat]:
        absent = Standing.SCALED_DOWN, f"the set {name} is not here to be checked"
        return self._sets.get(name, [absent])

    def _localizer_caveats(self, name: str) -> list[Caveat]:
        settings = self.params["localizers"].get(name)
        if settings is None:
            return [(Standing.SCALED_DOWN, f"the localizer {name} is not here to be checked")]
        return [*localizer_caveats(settings), *self._set_caveats(settings["set"])]

    def _of_sets(self, table: Facts, claim: Claim) -> Iterator[Match]:
        for record in table["records"]:
            if record["class"] != claim.row or record.get(claim.measure) is None:
                continue
            name, localizer = record["set"], record.get("localizer")
            if self.params["sets"].get(name, {}).get("speech") in self.params["generated"]:
                yield _withheld(claim, "generated speech, which reproduces nothing")
                continue
            caveats = [_UNRELEASED, *self._set_caveats(name)]
            ours = {"value": record[claim.measure]}
            if localizer:
                caveats += self._localizer_caveats(localizer)
                if (claim.row, claim.measure) == ("all", "frame f1"):
                    ours |= f1_interval(self.results.test_frames(localizer, name))
            yield Match(claim, caveats, ours)

    def _of_models(self, table: Facts, exhibit: Exhibit, claim: Claim) -> Iterator[Match]:
        wanted = self.literature.models[claim.row]
        unstated = self.literature.papers[exhibit.paper].unstated_splits
        rows = {(row["row"], row["trained_on"]): row for row in table["rows"]}
        for record in table["records"]:
            measure = "system " * (record.get("level") == "system") + record["measure"]
            if (
                record["row"] not in (claim.row, *wanted.also_called)
                or measure != claim.measure
                or (record["test"] == MEAN) != (claim.test == MEAN)
            ):
                continue
            row = rows[record["row"], record["trained_on"]]
            names = row["tests"] if claim.test == MEAN else [record["test"]]
            trained, *tests = (
                _as_this_paper_has_it(corpus, unstated)
                for corpus in (row["corpus"], *(table["tests"][name] for name in names))
            )
            if any(corpus["labels"] == "proxy" for corpus in (trained, *tests)):
                yield _withheld(claim, "proxy scores, which reproduce nothing")
                continue
            caveats, stand_in = _test_caveats(tests, claim)
            caveats += corpus_caveats("trained", trained, claim.trained_on)
            caveats += model_caveats(row, wanted, exhibit.seeds)
            if row["localizer"]:
                run = self.params["runs"].get(row["run"], {})
                own = self._localizer_caveats(run.get("localizer", ""))
                caveats += [(min(s, Standing.SCALED_DOWN), _of_localizer(t)) for s, t in own]
            match = Match(claim, caveats, record, stand_in)
            yield Match(claim, caveats) if match.standing == Standing.NOT_RUN else match


def _as_this_paper_has_it(corpus: Facts, unstated_splits: list[str]) -> Facts:
    another_papers = corpus["split_origin"] == "paper" and corpus["title"] in unstated_splits
    return {**corpus, "split_origin": "ours"} if another_papers else corpus


def _of_localizer(text: str) -> str:
    return text if "localizer" in text else f"localizer's set: {text}"


def _test_caveats(tests: list[Facts], claim: Claim) -> tuple[list[Caveat], str]:
    """With the titles of our test corpora, if they are not the paper's."""
    pairs = [(test, c) for test in tests for c in claim.corpora if is_release(test["title"], c)]
    if len(pairs) == len(tests) and {corpus for _, corpus in pairs} == claim.corpora:
        return [caveat for pair in pairs for caveat in corpus_caveats("tested", *pair)], ""
    wanted = ", ".join(sorted(claim.corpora))
    titles = ", ".join(test["title"] for test in tests)
    return [(Standing.MISSING_CORPUS, f"not tested on {wanted}")], titles
