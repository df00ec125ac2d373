package dev.sluice.httptests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.SidekiqStore;
import dev.sluice.testbed.SqlRunner;
import dev.sluice.testbed.slack.FakeSlack;
import dev.sluice.testbed.slack.SlackUser;
import dev.sluice.testbed.slack.Transport;
import io.quarkus.test.common.QuarkusTestResource;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;

/**
 * Gives access to the application that all test classes share, and resets it after each test.
 *
 * <p>The reset removes all controls, processes, Sidekiq data and unsent Slack messages. Tokens, worker names and the
 * audit log remain, so tests use unique names. The consistency check applies only to production and staging: use canary
 * to avoid it.
 */
@QuarkusTestResource(StoresResource.class)
public abstract class HttpTestBase {
    protected static final String STAGING_ALERT_CHANNEL = "C0STAGING";
    protected static final String ADMIN_TOKEN = StoresResource.ADMIN_TOKEN;
    protected static final URI SERVER_URL = Requests.SERVER_URL;
    protected static final CommandClient ADMIN = new CommandClient(ADMIN_TOKEN);

    /** Sends a path exactly as written, whereas rest-assured normalizes it. */
    protected static final ApiClient RAW_CLIENT = new ApiClient(SERVER_URL, Map.of());

    private static final Map<String, String> PATH_BY_CONTROL_KIND = Map.of(
            "flag",
            "flags/",
            "pause",
            "pauses/",
            "limit",
            "limits/",
            "route",
            "routes/",
            "divert",
            "diversions/",
            "lock",
            "");
    private static final AtomicInteger TOKEN_COUNT = new AtomicInteger();

    protected final DatabaseConfig database = StoresResource.postgres.getDatabase();
    protected final SidekiqStore sidekiq = StoresResource.sidekiq;
    protected final FakeSlack slack = StoresResource.slack;

    @AfterAll
    static void assertNoSlackViolations() {
        StoresResource.slack.assertNoViolations();
    }

    @AfterEach
    void resetServerState() {
        List<String> unfinishedOperationKeys = sidekiq.listWorkKeys();
        sidekiq.redis().flushAll();
        SqlRunner.execute(database, "select concat_ws(' ', lower(kind), environment, name) from controls")
                .forEach(HttpTestBase::deleteControl);
        SqlRunner.execute(database, "delete from outbox");
        assertThat(unfinishedOperationKeys).isEmpty();
    }

    /** Creates a token for all environments, and returns its secret. */
    protected static String createToken(String role) {
        return ADMIN.createToken(role + "-" + TOKEN_COUNT.incrementAndGet() + " --role " + role);
    }

    /** Creates a token that is scoped to {@code environment}, and returns its secret. */
    protected static String createToken(String role, String environment) {
        return ADMIN.createToken(
                role + "-" + TOKEN_COUNT.incrementAndGet() + " --role " + role + " --env " + environment);
    }

    /** Returns the Slack operator, in the channel that is allowed to change production. */
    protected SlackUser getSlackOperator(Transport transport) {
        return slack.getOperator(SERVER_URL, transport);
    }

    /**
     * Runs {@code task} {@code count} times in parallel with the indexes from 0, and returns the results in that order.
     */
    protected static <T> List<T> runConcurrently(int count, int threadCount, IntFunction<T> task) {
        try (ExecutorService executor = Executors.newFixedThreadPool(threadCount)) {
            List<CompletableFuture<T>> results = IntStream.range(0, count)
                    .mapToObj(index -> CompletableFuture.supplyAsync(() -> task.apply(index), executor))
                    .toList();
            return results.stream().map(CompletableFuture::join).toList();
        }
    }

    private static void deleteControl(String row) {
        String[] columns = row.split(" ", 3);
        String path = PATH_BY_CONTROL_KIND.get(columns[0])
                + URLEncoder.encode(columns[2], UTF_8).replace("+", "%20");
        String query = "?env=" + columns[1] + (path.equals("lock") ? "" : "&ignore=production,consistency");
        RAW_CLIENT
                .withHeader("Authorization", "Bearer " + ADMIN_TOKEN)
                .delete("/api/v1/" + path + query)
                .requireSuccess();
    }
}
