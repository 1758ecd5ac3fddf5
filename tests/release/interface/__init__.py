"""The public interface, as trees that `comparison.breaks` can compare."""
