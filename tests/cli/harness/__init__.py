"""What the tests of the command and of the whole system share."""
