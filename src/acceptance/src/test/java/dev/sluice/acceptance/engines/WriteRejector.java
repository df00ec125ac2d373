package dev.sluice.acceptance.engines;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SqlRunner;

/** A PostgreSQL trigger that rejects some writes to a table on demand. */
final class WriteRejector {
    private final DatabaseConfig database;
    private final String table;

    /**
     * Creates the trigger, initially disabled, for the rows of an {@code event} such as {@code update} that match
     * {@code condition}.
     */
    WriteRejector(DatabaseConfig database, String event, String table, String condition) {
        this.database = database;
        this.table = table;
        SqlRunner.execute(database, """
                create sequence rejections;
                create function reject() returns trigger language plpgsql
                  as $$ begin perform nextval('rejections'); raise 'disk full'; end $$;
                create trigger reject before %s on %s for each row when (%s) execute function reject();
                """.formatted(event, table, condition));
        setEnabled(false);
    }

    void setEnabled(boolean reject) {
        SqlRunner.execute(database, "alter table " + table + (reject ? " enable" : " disable") + " trigger reject");
    }

    long countRejections() {
        return SqlRunner.queryLong(database, "select case when is_called then last_value else 0 end from rejections");
    }
}
