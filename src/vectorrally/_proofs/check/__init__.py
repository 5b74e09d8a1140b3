"""What `verify` trusts, beside the rules."""
