"""Giving: the incentive function, funds, costs, models of recipients and each giver's gradient."""
