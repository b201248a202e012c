"""A generative head against a logistic probe on frozen image features, by training size.

    pip install torch transformers
    python -m benchmarks.image_features [--cache FOLDER]

PyTorch and Transformers are needed by this script alone, and only until the features are cached.
The images are scikit-learn's digits (Alpaydin and Kaynak, 1998); the network is DINOv2 (Oquab et
al., 2023), which Transformers downloads from Hugging Face.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.datasets import load_digits

from stableqda.analysis.diagnosis import LIGHT
from stableqda.analysis.entries import LOGISTIC
from stableqda.analysis.logistic import Logistic
from stableqda.core.estimation.tail_index import tail_index
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import score_together
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.evidence.claims.real_data import STAND_IN
from stableqda.evidence.experiment import tidy
from stableqda.evidence.methods import METHODS, STANDARD, error_rows
from stableqda.evidence.report import markdown_table, verdict_report
from stableqda.evidence.summary import by_method, intervals
from stableqda.evidence.verdicts import Check, Verdict, check_cases, holds_if

NETWORK = "facebook/dinov2-small"
SIDE = 224
# The ImageNet statistics by which the network's inputs were scaled in training.
CHANNEL_MEANS, CHANNEL_DEVIATIONS = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
SIZES = (2, 5, 10, 20, 50, 100)  # training images of each digit
FEW = 20
SEEDS = 10
POOLED = "LDA, standard"
# With more features than images, no class has a sample covariance, so every head is shrunk.
HEADS = {
    STANDARD: METHODS[STANDARD],
    STAND_IN: Spec(estimator="standard"),
    POOLED: Spec(estimator="standard", pooling=1.0),
}


def extract(images: np.ndarray) -> np.ndarray:
    """(n, 768): the class token beside the mean patch token, of grey images scaled to 0..1."""
    import torch
    from transformers import AutoModel

    network = AutoModel.from_pretrained(NETWORK).eval()
    means, deviations = (
        torch.tensor(v)[:, None, None] for v in (CHANNEL_MEANS, CHANNEL_DEVIATIONS)
    )
    features = []
    with torch.inference_mode():
        for batch in torch.tensor(images, dtype=torch.float32)[:, None].split(8):
            large = torch.nn.functional.interpolate(batch, size=SIDE, mode="bicubic").clamp(0, 1)
            tokens = network(pixel_values=(large - means) / deviations).last_hidden_state
            features.append(torch.cat([tokens[:, 0], tokens[:, 1:].mean(dim=1)], dim=1))
    return torch.cat(features).numpy()


def digit_features(cache: Path) -> tuple[np.ndarray, np.ndarray]:
    digits = load_digits()
    path = cache / "digits-dinov2-small.npy"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, extract(digits.images / 16))
    return np.load(path), digits.target


def trial(X: np.ndarray, codes: np.ndarray, seed: int, rows: int) -> list[dict]:
    """Within a seed, the training sets are nested and the test images are the same."""
    rng = np.random.default_rng(seed)
    shuffled = [rng.permutation(np.flatnonzero(codes == k)) for k in np.unique(codes)]
    train = np.concatenate([each[:rows] for each in shuffled])
    test = np.concatenate([each[SIZES[-1] :] for each in shuffled])
    training = TrainingSet(LabelledRows.of(X[train], codes[train]))
    heads = score_together([training.fit(spec) for spec in HEADS.values()], X[test])
    probe = Logistic.fit(training.rows).scores(X[test])
    scores = {LOGISTIC: probe, **dict(zip(HEADS, heads, strict=True))}
    return error_rows(scores, codes[test], seed=seed, rows=rows)


def class_tail_indices(X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.concatenate([tail_index(X[codes == k]) for k in np.unique(codes)])


def judge(results: pd.DataFrame, indices: np.ndarray, gaussian_indices: np.ndarray) -> Verdict:
    """`gaussian_indices` show what the estimate makes of Gaussian columns of the same length."""
    errors = by_method(results[results["rows"] <= FEW], "rows")
    ahead = {name: intervals(errors[LOGISTIC] - errors[name])["low"] > 0 for name in HEADS}
    median = np.nanmedian(indices)
    checks = (
        Check(
            f"The features are heavy-tailed: their median tail index is at most {LIGHT:g}.",
            f"It is {median:.2f}, and {np.mean(indices <= LIGHT):.0%} are that low. Gaussian "
            f"columns give {np.median(gaussian_indices):.2f} and "
            f"{np.mean(gaussian_indices <= LIGHT):.0%}.",
            holds_if(median <= LIGHT),
        ),
        check_cases(
            f"With up to {FEW} images a class, Stable-QDA clearly beats the logistic probe.",
            ahead[STANDARD],
            "sizes",
        ),
    )
    summary = f"The median tail index is {median:.2f}."
    remark = f"LDA clearly beats the probe at {ahead[POOLED].sum()} of those sizes."
    return Verdict(checks, summary, remark)


def error_table(results: pd.DataFrame) -> pd.DataFrame:
    cells = {}
    for name, errors in by_method(results, "rows").items():
        each = intervals(errors)
        margin = each["high"] - each["value"]
        cells[name] = each["value"].map("{:.1f}".format) + margin.map(" ± {:.1f}".format)
    return pd.DataFrame(cells).reset_index(names="Images a class")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Generative heads on frozen image features.")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache" / "stableqda")
    parser.add_argument("--jobs", type=int, default=-1, help="default: one for each core")
    options = parser.parse_args(arguments)
    try:
        X, codes = digit_features(options.cache)
    except ModuleNotFoundError as error:
        parser.error(f"{error}. Run: pip install torch transformers")
    X = X.astype(float)
    trials = (delayed(trial)(X, codes, seed, rows) for seed in range(SEEDS) for rows in SIZES)
    results = tidy(Parallel(options.jobs)(trials))
    noise = np.random.default_rng(0).standard_normal(X.shape)
    verdict = judge(results, class_tail_indices(X, codes), class_tail_indices(noise, codes))
    print(verdict_report("Image features", verdict))
    print(f"Test error in %, with 95% intervals over {SEEDS} seeds:\n")
    print(markdown_table(error_table(results)))


if __name__ == "__main__":
    main()
