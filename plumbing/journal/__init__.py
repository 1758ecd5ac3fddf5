"""An append-only record, outside the database, of the decisions that a restore must not undo.

An action stores its decision as a pending row, in its own transaction (`decisions`). After the commit, and
before the action returns, the row is copied to the journal (`sync`). So a decision that was rolled back never
gets there, and one that was acknowledged always has. After a crash between the two, the row is still pending.

The database keeps its position in the journal. A later decision that is not among its pending rows is one
that it lacks, and is replayed.
"""
