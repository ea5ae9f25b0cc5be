# Marks this folder as a suite of its own, which the build configures.
