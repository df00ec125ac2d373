package dev.sluice.control.audit;

/** A range of audit entry ids, from {@code start} inclusive to {@code end} exclusive. */
record AuditIdRange(long start, long end) {
    /**
     * A block has 65,536 ids. The trigram index stores block numbers, so changing {@code BLOCK_BITS} requires a new
     * index.
     */
    private static final int BLOCK_BITS = 16;

    /** The SQL expression for an entry's block number. It is an array, because GIN has no built-in support for bigint. */
    static final String BLOCK_SQL = "array[id >> " + BLOCK_BITS + "]";

    /** Returns the range of all ids below {@code end}. */
    static AuditIdRange ofAllBefore(long end) {
        return new AuditIdRange(Long.MIN_VALUE, end);
    }

    /** Returns the range of the ids below {@code end} that are in the same block as {@code end - 1}. */
    static AuditIdRange ofBlockBefore(long end) {
        return new AuditIdRange((end - 1) >> BLOCK_BITS << BLOCK_BITS, end);
    }

    /** Returns the number of the block that contains {@code start}. */
    long getBlockNumber() {
        return start >> BLOCK_BITS;
    }
}
