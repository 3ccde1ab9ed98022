"""What is learnt from parallel text."""
