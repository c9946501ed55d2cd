"""The chance of a false alarm, as an account from which every test must draw."""

from dataclasses import dataclass

FALSE_ALARM = 1e-3
_SHARE = 1 / 16  # of the balance, for one test


@dataclass
class Stake:
    """One test's share of the chance. It can be spent once."""

    level: float
    is_spent: bool = False

    def spend(self) -> float:
        if self.is_spent:
            raise RuntimeError("A second test needs a stake of its own.")
        self.is_spent = True
        return self.level


class Ledger:
    """Each stake is a share of what is left, so the levels of any number of tests add up to less than `FALSE_ALARM`.

    A test is chosen and given its level before its games are played, so the union bound holds for the whole run.
    """

    def __init__(self) -> None:
        self.balance = FALSE_ALARM

    def draw(self) -> Stake:
        stake = Stake(self.balance * _SHARE)
        self.balance -= stake.level
        return stake

    def settle(self, stake: Stake) -> None:
        """Take back one that no test has used."""
        self.balance += 0.0 if stake.is_spent else stake.spend()
