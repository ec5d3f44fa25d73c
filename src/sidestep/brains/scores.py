"""How well a brain matches examples that it did not learn from."""

from sidestep.model import Model


class HeldOut(Model):
    share: float  # of decisions that match, over all blocks
    baseline: float  # the same for always giving the commonest answer
    commonest: str
    blocks: int
    rows: int
    recall: dict[str, float]  # for each class, or each way of turning, the share of its rows that match
    counts: dict[str, int]

    def __str__(self) -> str:
        lines = [
            f"Held out: {self.share:.1%} of {self.rows:,} decisions match, over {self.blocks} blocks of time. "
            f"Always answering {self.commonest} gives {self.baseline:.1%}."
        ]
        width = max(map(len, self.recall), default=0)
        lines += [
            f"  {name:{width}}  {share:6.1%} recalled, of {self.counts[name]:,}" for name, share in self.recall.items()
        ]
        return "\n".join(lines)
