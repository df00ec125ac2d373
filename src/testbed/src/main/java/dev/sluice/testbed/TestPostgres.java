package dev.sluice.testbed;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.stores.EmbeddedPostgres;
import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.PrivateFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A standalone PostgreSQL. Query it with {@link SqlRunner}. */
public final class TestPostgres extends TestStore {
    private final DatabaseConfig database;

    private TestPostgres(HomeDirectory home, EmbeddedPostgres postgres) {
        super(home, postgres);
        restart();
        database = Unchecked.get(postgres::getDatabaseConfig);
    }

    public static TestPostgres start() {
        HomeDirectory home = Checkout.createTempHome();
        PostgresTemplate.copyTo(home);
        return new TestPostgres(home, new EmbeddedPostgres(home));
    }

    public DatabaseConfig getDatabase() {
        return database;
    }

    /** Stops the database, copies its data directory and restarts it. */
    public void backUp() {
        replaceDirectory("backup", "postgres/data");
    }

    /** Restarts the database from the copy that the last {@link #backUp} made. */
    public void restoreBackup() {
        replaceDirectory("postgres/data", "backup");
    }

    private void replaceDirectory(String directory, String source) {
        stop();
        Path target = getHome().path().resolve(directory);
        Unchecked.run(() -> PrivateFiles.deleteTree(target));
        new ChildProcess(List.of("cp", "-Rp", getHome().path().resolve(source).toString(), target.toString()), Map.of())
                .awaitExit()
                .requireSuccess();
        restart();
    }

    @Override
    public String getUrl() {
        return database.getUrlWithCredentials();
    }
}
