package dev.sluice.testbed;

import dev.sluice.stores.EmbeddedPostgres;
import dev.sluice.stores.HomeDirectory;
import dev.sluice.stores.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An empty PostgreSQL cluster, which is faster to copy than to create with {@code initdb}. */
final class PostgresTemplate {
    private static final String DIRECTORY = "postgres";

    private PostgresTemplate() {}

    /** Copies the cluster and its password file into {@code home}. */
    static void copyTo(HomeDirectory home) {
        copyCluster(FixtureCache.getOrCreate("postgres-template", PostgresTemplate::createCluster), home.path());
    }

    private static void createCluster(Path templateDirectory) throws IOException {
        HomeDirectory home = Checkout.createTempHome();
        EmbeddedPostgres postgres = new EmbeddedPostgres(home);
        try {
            postgres.start(PortAllocator.allocatePort());
            // The default of 4,096 SCRAM iterations uses more CPU time than all other work of a short-lived connection.
            SqlRunner.execute(
                    postgres.getDatabaseConfig(),
                    "set scram_iterations = 1; alter role current_user password '%s'"
                            .formatted(postgres.getDatabaseConfig().password()));
        } finally {
            postgres.stop();
        }
        copyCluster(home.path(), templateDirectory);
        PrivateFiles.deleteTree(home.path());
    }

    private static void copyCluster(Path sourceParent, Path targetParent) {
        List<String> command =
                List.of("cp", "-Rp", sourceParent.resolve(DIRECTORY).toString(), targetParent.toString());
        new ChildProcess(command, Map.of()).awaitExit().requireSuccess();
    }
}
