package dev.sluice.acceptance.engines;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.SqlRunner;
import java.sql.SQLException;

/**
 * The contract for an engine that stores its jobs in PostgreSQL. Each test gets a new database in the server's cluster.
 */
abstract class PostgresEngineContract extends EngineContract {
    private int databaseCount;

    abstract EngineDriver createEngine(DatabaseConfig database) throws Exception;

    @Override
    EngineDriver createEngine() throws Exception {
        return createEngine(createDatabase());
    }

    DatabaseConfig createDatabase() throws SQLException {
        databaseCount++;
        String name = "jobs" + databaseCount;
        DatabaseConfig database = server.getDatabase().createDatabase(name);
        SqlRunner.execute(database, "alter database " + name + " set synchronous_commit = off");
        return database;
    }
}
