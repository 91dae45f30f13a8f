"""Trial draws of each class, to refuse priors that these sources cannot meet."""

from dataclasses import dataclass

from earmark.core.errors import EarmarkError
from earmark.core.parallel import parallel_map
from earmark.core.seeds import generator
from earmark.distortions.noise import RealNoise
from earmark.synthesis.planning import CROPS, Planner
from earmark.synthesis.priors import Priors
from earmark.synthesis.quotas import Slot

_QUICK_TRIALS = 10
_TRIALS = 40
_REFUSED_SHARE = 0.75


def require_noise(priors: Priors, has_noise: bool) -> None:
    for code in priors.in_use():
        if not has_noise and issubclass(priors.singles[code].entry.effect, RealNoise):
            raise EarmarkError(
                f"class {code} (real noise) needs a folder of noise, and none is given. Give one, "
                f"or put 'classes: {{{code}: {{weight: 0}}}}' in the priors"
            )


@dataclass(frozen=True)
class _Trial:
    planner: Planner

    def __call__(self, code: str) -> bool:
        """Whether every trial draw of the class was audible."""
        rules = self.planner.renderer.priors.rules
        slot = Slot(f"trial-{code}", "train", code, full=rules.full_share == 1)
        inaudible = 0
        for trial in range(1, _TRIALS + 1):
            # The set's seed is left out, so that the verdict on some priors is always the same.
            rng = generator(slot.id, trial)
            drawn = next(self.planner.candidates(slot, (code,), 1, rng), None)
            if drawn is None:
                raise EarmarkError(
                    f"class {code}: spans do not fit. None of {CROPS} crops has "
                    f"{rules.spans.seconds[0]:g} s of unbroken speech"
                )
            inaudible += self.planner.fault(*drawn) == "inaudible"
            if trial == _QUICK_TRIALS and inaudible <= 1:
                return not inaudible
        if inaudible >= _REFUSED_SHARE * _TRIALS:
            through = " through this channel" if rules.channel else ""
            raise EarmarkError(
                f"class {code} is inaudible on this speech{through}: {inaudible} of {_TRIALS} "
                f"trial spans changed by less than {rules.min_damage_db:g} dB. "
                "Give it a weight of zero, or stronger settings"
            )
        return False


def trusted_classes(planner: Planner, jobs: int | None) -> frozenset[str]:
    """Refuse any class that cannot be heard, and return those that the planner need not try."""
    priors = planner.renderer.priors
    codes = priors.in_use()
    always_audible = list(parallel_map(_Trial(planner), codes, jobs))
    return frozenset(
        code
        for code, audible in zip(codes, always_audible, strict=True)
        if audible and priors.singles[code].entry.effect.costly and not priors.rules.channel
    )
