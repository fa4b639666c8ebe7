"""The convergence proof in the course's symbols."""

from dataclasses import dataclass

from perceptron_gui.explain.convergence import Proof
from perceptron_gui.text.numbers import show


@dataclass(frozen=True, slots=True)
class ProofWords:
    proof: Proof

    @property
    def along(self) -> str:
        return self.proof.space.settings.symbols.written("w·w*")

    @property
    def length(self) -> str:
        return self.proof.space.settings.symbols.written("‖w‖")

    @property
    def floor(self) -> str:
        start, gain = self.proof.at_start[0], f"{self._step} kγ".strip()
        return f"{show(start, 3)} + {gain}" if start else gain

    @property
    def ceiling(self) -> str:
        proof, stride = self.proof, f"{self._step} R".strip()
        if proof.is_plain:
            return f"{stride}√k"
        gain, start = f"({stride})²" if self._step else "R²", proof.at_start[1]
        if proof.slack:
            gain = f"({gain} + {show(proof.slack, 3)})"
        return f"√({show(start, 3)}² + {gain} k)" if start else f"√({gain} k)"

    @property
    def crossing(self) -> str:
        updates = self.proof.crossing
        number = f"{int(updates):,}" if 1000 <= updates < 1e9 else show(updates, 4)
        return f"(R/γ)² = {number}" if self.proof.is_plain else f"k = {number}"

    @property
    def argument(self) -> str:
        return (
            f"With {self._target} the widest separator, {self.along} stays above the line, yet "
            f"cannot pass {self.length}, which stays below the curve: so the updates must "
            "stop by the time they cross."
        )

    @property
    def figures(self) -> str:
        proof, settings = self.proof, self.proof.space.settings
        parts = [
            f"‖{self._target}‖ = 1",
            f"R = {show(proof.radius, 4)}",
            f"γ = {show(proof.margin, 3)}",
        ]
        if self._step:
            parts.append(f"{self._step} = {show(proof.step_size, 3)}")
        if settings.standardize:
            parts.append("standardized")
        return ",  ".join(part.replace(" = ", "\N{NBSP}=\N{NBSP}") for part in parts)

    @property
    def _target(self) -> str:
        return self.proof.space.settings.symbols.written("w*")

    @property
    def _step(self) -> str:
        """The symbol for the step size, or nothing if that is 1."""
        settings = self.proof.space.settings
        twice = "2" if settings.gain_multiple == 2 else ""
        return "" if self.proof.step_size == 1 else twice + settings.symbols.rate
