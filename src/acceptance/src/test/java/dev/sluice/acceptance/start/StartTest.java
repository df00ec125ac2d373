package dev.sluice.acceptance.start;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.FaultProxy;
import dev.sluice.testbed.SluiceServer;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.TestPostgres;
import dev.sluice.testbed.TestRedis;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartTest {
    private static TestPostgres postgres;

    @BeforeAll
    static void startPostgres() {
        postgres = TestPostgres.start();
    }

    @AfterAll
    static void stopPostgres() {
        postgres.close();
    }

    @Test
    void reportsAnInvalidSettingInOneLine() {
        assertThat(captureStartupError("SLUICE_PORT", "eighty")).contains("SLUICE_PORT", "eighty");
        assertThat(captureStartupError("SLUICE_DATABASE_URL", "jdbc:postgresql://127.0.0.1?password=hunter2"))
                .contains("SLUICE_DATABASE_URL")
                .doesNotContain("hunter2");
    }

    @Test
    void reportsAPortInUseInOneLine() throws IOException {
        try (ServerSocket occupiedSocket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = Integer.toString(occupiedSocket.getLocalPort());

            assertThat(captureStartupError("SLUICE_PORT", port)).contains(port, "SLUICE_PORT");
        }
    }

    @Test
    void reportsAHomeThatIsAFileInOneLine(@TempDir Path directory) throws IOException {
        assertThat(captureStartupError(
                        "SLUICE_HOME",
                        Files.createFile(directory.resolve("file")).toString()))
                .contains("SLUICE_HOME");
    }

    @Test
    void reportsAnUnreachableDatabaseInOneLine() {
        try (FaultProxy proxy = FaultProxy.start(postgres.getPort())) {
            proxy.disconnect();

            assertThat(captureStartupError("SLUICE_DATABASE_URL", postgres.getProxiedUrl(proxy)))
                    .contains("SLUICE_DATABASE_URL")
                    .doesNotContain(postgres.getDatabase().password());
        }
    }

    @Test
    void reportsAWrongDatabasePasswordInOneLine() {
        assertThat(captureStartupError(
                        "SLUICE_DATABASE_URL", postgres.getDatabase().url() + "?user=sluice&password=hunter2"))
                .contains("password authentication failed")
                .doesNotContain("hunter2");
    }

    @Test
    void reportsAMissingCreatePrivilegeInOneLine() {
        SqlRunner.execute(postgres.getDatabase(), "create role reader login password 'hunter2'");

        assertThat(captureStartupError(
                        "SLUICE_DATABASE_URL", postgres.getDatabase().url() + "?user=reader&password=hunter2"))
                .contains("may not create tables");
    }

    @Test
    void reportsANonEmptySchemaInOneLine() {
        SqlRunner.execute(postgres.getDatabase(), "create role shop login password 'hunter2'");
        SqlRunner.execute(postgres.getDatabase(), "create database shop owner shop");
        String url = "jdbc:postgresql://127.0.0.1:" + postgres.getPort() + "/shop";
        SqlRunner.execute(new DatabaseConfig(url, "shop", "hunter2"), "create table orders (id int)");

        assertThat(captureStartupError("SLUICE_DATABASE_URL", url + "?user=shop&password=hunter2"))
                .contains("non-empty schema")
                .doesNotContain("hunter2");
    }

    @Test
    void usesExternalStoresAndPassesSecretsVerbatim() {
        SqlRunner.execute(postgres.getDatabase(), "create role app login password 'p${a}$$,s&s'");
        SqlRunner.execute(postgres.getDatabase(), "create database own owner app");
        String url = "jdbc:postgresql://127.0.0.1:" + postgres.getPort() + "/own?user=app&password=p${a}$$,s%26s";
        try (TestRedis redis = TestRedis.start();
                SluiceServer server = SluiceServer.start(Map.of(
                        "SLUICE_DATABASE_URL",
                        url,
                        "SLUICE_REDIS_URL",
                        redis.getUrl(),
                        "SLUICE_ADMIN_TOKEN",
                        "t${o}$$k,e\\$n",
                        "SLUICE_ENVIRONMENTS",
                        "Production, Canary"))) {
            server.runCommand("jobs defer MailJob --env canary");

            assertThat(SqlRunner.queryLong(
                            postgres.getDatabase(), "select count(*) from pg_stat_activity where usename = 'app'"))
                    .isPositive();
            assertThat(server.getHome().path().resolve("postgres")).doesNotExist();
            assertThat(server.getHome().path().resolve("redis")).doesNotExist();
            await("the server reads the processes from Redis")
                    .until(() -> server.asAdmin().get("/api/v1/workers").status() == 200);
            assertThat(server.getLog())
                    .doesNotContain(
                            "p${a}", "t${o}", redis.getUrl(), "_URL is unavailable", "PostgreSQL is unavailable");
        }
    }

    @Test
    void startsWarnsAndAcceptsChangesWithoutRedis() {
        try (TestRedis redis = TestRedis.start();
                FaultProxy proxy = FaultProxy.start(redis.getPort())) {
            proxy.disconnect();
            try (SluiceServer server = SluiceServer.start(Map.of("SLUICE_REDIS_URL", redis.getProxiedUrl(proxy)))) {
                assertThat(server.getLog()).contains("SLUICE_REDIS_URL is unavailable");
                assertThat(server.runCommand("jobs defer MailJob").getText()).contains("Deferring");
            }
        }
    }

    @Test
    void startsEvenIfTheEmbeddedRedisFails() throws IOException {
        try (SluiceServer server = new SluiceServer(Map.of())) {
            Path redis = Files.createDirectory(server.getHome().path().resolve("redis"));
            Files.writeString(redis.resolve("appendonly.aof"), "damaged\n");

            server.restart();

            assertThat(server.getLog()).contains("The embedded Redis did not start");
            assertThat(server.runCommand("jobs defer MailJob").getText()).contains("Deferring");
        }
    }

    private static String captureStartupError(String setting, String value) {
        try (SluiceServer server = new SluiceServer(Map.of(setting, value))) {
            ChildProcess.ExitResult exit =
                    SluiceServer.launch(server.getSettings()).awaitExit();
            assertThat(exit.stdout()).isEmpty();
            assertThat(exit.stderr()).hasLineCount(1);
            assertThat(exit.code()).isOne();
            return exit.stderr();
        }
    }
}
