"""Coding answers against an analyst's themes: a first guess for each theme, corrected by the coded examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from shared.text.themes.cues import Cues
from shared.text.vectors import Matrix, unit

# An answer has a theme from this score up. It is under a half, since the regression draws scores towards the mean.
THRESHOLD = 0.4
# Turns a score into a confidence, which is a half at the threshold.
STEEPNESS = 6
RIDGE = 2
# What the best theme gains from its lead over the next, and the number of its examples that halves this.
LEAD, SURE = 2.5, 15
MEANING, OTHER_THEMES = 2, 0.5
# How far an answer has to stand out, in standard deviations, to be guessed into a theme by its likeness alone. The
# lower bar is for the likeliest theme of a codebook that is all the analyst's own.
STANDS_OUT, LIKELIEST = 2.0, 0.5
# The number of examples that it takes to halve the trust in a guess by likeness, and in a theme that was found.
LIKENESS_TRUST, FOUND_TRUST = 3, 30
# With this many examples, a theme has half outgrown the guess by likeness.
ENOUGH = 6
LEAST_UNCODED = 0.1


class Answer(NamedTuple):
    """`passages` has a vector for each. `inherited` says which of the codebook's themes it has as found themes."""

    text: str
    vector: Matrix
    passages: Matrix
    inherited: NDArray[np.bool_]


class Coder:
    """`coded` marks each example's themes, and `names` has a vector for each theme's name and description.

    `found` marks the themes that continue one that was found. `sample` is of the other answers.
    """

    def __init__(
        self,
        examples: Sequence[Answer],
        coded: NDArray[np.bool_],
        names: Matrix,
        found: NDArray[np.bool_],
        sample: Sequence[Answer],
    ) -> None:
        everyone = [*examples, *sample]
        self._found = found
        self._subject = np.mean([answer.vector for answer in everyone], axis=0)
        targets = coded.astype(np.float32)
        pulls = self._meanings(examples)
        sums = unit(names - self._subject * (names @ self._subject)[:, None] / (self._subject @ self._subject + 1e-6))
        sums += targets.T @ pulls
        self._models = unit(sums)
        likeness = self._likeness(everyone, self._models)
        self._usual, self._spread = likeness.mean(axis=0), likeness.std(axis=0) + 1e-6
        # An example is compared with the rest of its theme, never with itself.
        for row, example in enumerate(examples):
            likeness[row] = self._likeness([example], unit(sums - targets[row][:, None] * pulls[row]))[0]
        guesses = self._guess(everyone, likeness)
        given = guesses[: len(examples)]
        self._taught = coded.any(axis=0) & (targets != given).any(axis=0)
        # An example that was left as it was found is no judgement on a theme that the analyst added.
        judged = given * (found | (targets != given * found).any(axis=1, keepdims=True))
        doubt = np.where(found, FOUND_TRUST, LIKENESS_TRUST)
        trust = ((judged * targets).sum(axis=0) + doubt) / ((judged**2).sum(axis=0) + doubt)
        outgrown = np.where(found, 1, 1 + (targets.sum(axis=0) / ENOUGH) ** 2)
        self._trust = (trust.clip(0, 1) / outgrown).astype(np.float32)
        self._gains = LEAD * (self._taught & ~found) / (1 + (targets.sum(axis=0) / SURE) ** 2)
        if self._taught.any():
            self._learn(everyone, targets, guesses)

    def scores(self, answers: Sequence[Answer]) -> Matrix:
        """By answer and theme. A found theme that the examples agree with keeps exactly its answers."""
        scores = self._trust * self._guess(answers, self._likeness(answers, self._models))
        if self._taught.any():
            scores[:, self._taught] += self._regression.predict(self._texts(answers), self._meanings(answers))
        # Among many themes with few examples, even the right one scores low. So the best gains from its lead.
        if len(self._found) > 1:
            second, best = np.sort(scores, axis=1)[:, -2:].T
            leaders = scores.argmax(axis=1)
            scores[np.arange(len(scores)), leaders] += (best - second.clip(0)).clip(0) * self._gains[leaders]
        return np.asarray(scores)

    def _learn(self, everyone: Sequence[Answer], targets: Matrix, guesses: Matrix) -> None:
        """A codebook gives no example of an answer with no theme, so the answers least like its examples stand in."""
        count, texts, meanings = len(targets), self._texts(everyone), self._meanings(everyone)
        targets = np.vstack([targets, guesses[count:] * self._found])[:, self._taught]
        errors = targets - (self._trust * guesses)[:, self._taught]

        def fit(rows: NDArray[np.intp]) -> _Regression:
            cues = Cues([texts[row] for row in rows], targets[rows], texts[count:])
            return _Regression(cues, [texts[row] for row in rows], meanings[rows], errors[rows])

        self._regression = fit(np.arange(count))
        if len(everyone) > count:
            scores = (targets - errors)[count:] + self._regression.predict(texts[count:], meanings[count:])
            uncoded = _likely_uncoded(meanings, count, scores.clip(0, 1).sum(axis=1))
            self._regression = fit(np.concatenate([np.arange(count), count + uncoded]))

    def _guess(self, answers: Sequence[Answer], likeness: Matrix) -> Matrix:
        standing = (likeness - self._usual) / self._spread
        bars = np.full(standing.shape, STANDS_OUT)
        if len(self._found) > 1 and not self._found.any():
            bars[np.arange(len(bars)), standing.argmax(axis=1)] = LIKELIEST
        inherited = np.array([answer.inherited for answer in answers])
        return np.where(self._found, inherited, expit(2 * (standing - bars) - 0.4)).astype(np.float32)

    def _likeness(self, answers: Sequence[Answer], models: Matrix) -> Matrix:
        return np.array([(unit(answer.passages - self._subject) @ models.T).max(axis=0) for answer in answers])

    def _meanings(self, answers: Sequence[Answer]) -> Matrix:
        return unit(np.array([answer.vector for answer in answers]).reshape(-1, len(self._subject)) - self._subject)

    @staticmethod
    def _texts(answers: Sequence[Answer]) -> list[str]:
        return [answer.text for answer in answers]


def confidence(score: float) -> float:
    return float(expit(STEEPNESS * (score - THRESHOLD)))


class _Regression:
    """Kernel ridge regression for each theme, on its own cues, those of the other themes, and meaning."""

    def __init__(self, cues: Cues, texts: Sequence[str], meanings: Matrix, targets: Matrix) -> None:
        self._cues, self._meanings, self._mean = cues, meanings, targets.mean(axis=0)
        features = cues.read(texts)
        shares = OTHER_THEMES * targets.var(axis=0) / (targets.var(axis=0).sum() + 1e-9)
        joint = (features * np.sqrt(shares)[:, None]).reshape(len(texts), -1)
        common = joint @ joint.T + self._alike(meanings) + RIDGE * np.eye(len(texts), dtype=np.float32)
        self._duals = np.empty_like(targets)
        for theme, own in enumerate(features.swapaxes(0, 1)):
            self._duals[:, theme] = np.linalg.solve(common + own @ own.T, targets[:, theme] - self._mean[theme])
        weights = np.tensordot(features, self._duals, (0, 0)) * (shares[:, None] + np.eye(len(shares)))[:, None]
        self._weights = weights.reshape(-1, len(shares)).astype(np.float32)

    def predict(self, texts: Sequence[str], meanings: Matrix) -> Matrix:
        by_cues = self._cues.read(texts).reshape(len(texts), -1) @ self._weights
        return np.asarray(self._mean + by_cues + self._alike(meanings) @ self._duals)

    def _alike(self, meanings: Matrix) -> Matrix:
        return np.asarray(MEANING * np.exp(meanings @ self._meanings.T - 1))


def _likely_uncoded(meanings: Matrix, examples: int, scores: Matrix) -> NDArray[np.intp]:
    """Rows of the sample that probably have no theme. They are more, the less the sample is like the examples."""
    is_example = (np.arange(len(meanings)) < examples) - examples / len(meanings)
    inverse = np.linalg.inv(meanings.T @ meanings + 10 * np.eye(meanings.shape[1]))
    leverage = ((meanings @ inverse) * meanings).sum(axis=1)
    # Each answer's likeness to the examples, as a regression that left it out would give it.
    likeness = (meanings @ (inverse @ (meanings.T @ is_example)) - leverage * is_example) / (1 - leverage)
    coded_share = 2 * float((likeness[examples:] >= np.median(likeness[:examples])).mean())
    share = max(LEAST_UNCODED, 0.7 - 0.9 * coded_share)
    rank = likeness[examples:] / (likeness[examples:].std() + 1e-9) + scores / (scores.std() + 1e-9)
    lowest = np.argsort(rank, kind="stable")[: round(share * len(rank))]
    return lowest[:: max(1, round(len(lowest) * (1 - share) / (3 * examples * share)))]
