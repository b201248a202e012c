"""The claims of the Stable-QDA poster, each as an experiment and a computed verdict.

claim = CLAIMS["consistency"]
results = claim.run(Settings(alpha=1.2), n_jobs=-1)
claim.judge(results).outcome
"""

from stableqda.evidence.claims import (
    calibration,
    consistency,
    contamination,
    fixed_alpha,
    likelihood_first,
    real_data,
    winners,
)
from stableqda.evidence.settings import Settings

__all__ = ["CLAIMS", "Settings"]

_MODULES = (
    winners,
    likelihood_first,
    consistency,
    fixed_alpha,
    contamination,
    calibration,
    real_data,
)
CLAIMS = {module.CLAIM.key: module.CLAIM for module in _MODULES}
