"""What LIO and `lio_auto` differentiate through: incentives, costs, recipients and gradients."""
